"""tensorlab beside PyTorch on the CPU: python -m benchmarks.cpu [ROW ...]

Each library has a process of its own, and they take turns. A figure is the median of the rounds.
For tiny operations it is the best round, as a shared machine can double their time from one to the next.
"""

import importlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from typing import Any

from benchmarks import workloads
from benchmarks.workloads import action, medians, report

LIBRARIES = ("tensorlab", "torch")
ROWS = workloads.SHARED | {"tanh": "x.tanh()", "erf": "x.erf()"}
SHAPES = {"square": (2048, 2048), "awkward": (1900, 2300)}
TINY_KINDS = ("untracked", "tracked")
WIDTHS, BATCH = [784, 256, 10], 128
ROUNDS, TINY_ROUNDS, THREADS = 7, 21, 2
REST = 0.15  # Both libraries' threads spin for a while after their work. Let them settle.
IMPORT = "import time; start = time.perf_counter(); import {0}; print(time.perf_counter() - start)"
MAXRSS_IN_MIB = 2**-20 if sys.platform == "darwin" else 2**-10
PEAK = """
import resource, {0} as torch
from benchmarks import cpu, workloads
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
step = workloads.training_step(torch, cpu.WIDTHS, cpu.BATCH, "cpu")
for _ in range(50):
    step()
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before)
"""


@cache
def prepared(library: str, kind: str) -> dict[str, Any]:
    torch = importlib.import_module(library)
    torch.set_num_threads(THREADS)
    if kind in SHAPES:
        return workloads.operands(torch, SHAPES[kind], "cpu")
    if kind == "training":
        return {"step": workloads.training_step(torch, WIDTHS, BATCH, "cpu")}
    return workloads.tiny_operands(torch, "cpu", tracked=kind == "tracked")


def measure(library: str, kind: str, code: str) -> float:
    run = action(code, prepared(library, kind))
    run()
    seconds = workloads.seconds_each(run)
    time.sleep(0 if kind in TINY_KINDS else REST)
    return seconds


def in_new_processes(script: str) -> list[float]:
    def once(library: str) -> float:
        return float(subprocess.check_output([sys.executable, "-c", script.format(library)]))

    return medians([[once(library) for library in LIBRARIES] for _ in range(ROUNDS)])


def large_operations(rows: dict[str, str], timed: Callable[[str, str], list[float]]) -> None:
    """Each operation at both shapes, so that a trick which suits only one of them shows."""
    titles = "".join(f"{height} × {width}|Ratio|" for height, width in SHAPES.values())
    print(f"|Operation|{titles}\n|-|{'-|-|' * len(SHAPES)}")
    ratios: dict[str, list[float]] = {kind: [] for kind in SHAPES}
    for name, code in rows.items():
        cells = ""
        for kind in SHAPES:
            ours, theirs = timed(kind, code)
            ratios[kind].append(ours / theirs)
            cells += f"{ours * 1e3:.3g} ms|{ours / theirs:.2f}|"
        print(f"|{name}|{cells}", flush=True)
    for title, summarise in (("Median", statistics.median), ("Worst", max)):
        print(f"|**{title}**|" + "".join(f"|**{summarise(each):.2f}**|" for each in ratios.values()))
    print()


def clear_settings() -> None:
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)


def main(chosen: list[str]) -> None:
    clear_settings()
    workers = {library: ProcessPoolExecutor(1, get_context("spawn")) for library in LIBRARIES}

    def is_chosen(name: str) -> bool:
        return not chosen or name.startswith(tuple(chosen))

    def timed(kind: str, code: str) -> list[float]:
        rounds = [
            [workers[each].submit(measure, each, kind, code).result() for each in LIBRARIES]
            for _ in range(TINY_ROUNDS if kind in TINY_KINDS else ROUNDS)
        ]
        return list(map(min, zip(*rounds, strict=True))) if kind in TINY_KINDS else medians(rounds)

    def row(name: str, kind: str, code: str, unit: str = "ms", scale: float = 1e3) -> None:
        if is_chosen(name):
            ours, theirs = timed(kind, code)
            report(name, ours, theirs, unit, scale)

    if large := {name: code for name, code in ROWS.items() if is_chosen(name)}:
        large_operations(large, timed)
    workloads.heading()
    row("matmul", "square", "x @ y")
    for kind in TINY_KINDS:
        for name, code in workloads.TINY.items():
            row(f"tiny {name}, {kind}", kind, code, "µs", 1e6)
    row("training step", "training", "step()")
    if is_chosen("memory"):
        ours, theirs = in_new_processes(PEAK)
        report("its peak memory above the import", ours, theirs, "MiB", MAXRSS_IN_MIB)
    if is_chosen("import"):
        ours, theirs = in_new_processes(IMPORT)
        report("import", ours, theirs)


if __name__ == "__main__":
    main(sys.argv[1:])
