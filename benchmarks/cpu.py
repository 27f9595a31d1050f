"""tensorlab beside PyTorch on the CPU: python -m benchmarks.cpu [ROW ...]

Each library has a process of its own, and they take turns. A figure is the median of the rounds.
"""

import importlib
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from typing import Any

from benchmarks import workloads
from benchmarks.workloads import action, medians, report

LIBRARIES = ("tensorlab", "torch")
ROWS = workloads.SHARED | {"tanh": "x.tanh()", "erf": "x.erf()"}
SHAPE, WIDTHS, BATCH = (2048, 2048), [784, 256, 10], 128
ROUNDS, THREADS = 7, 2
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
    if kind == "large":
        return workloads.operands(torch, SHAPE, "cpu")
    if kind == "training":
        return {"step": workloads.training_step(torch, WIDTHS, BATCH, "cpu")}
    return workloads.tiny_operands(torch, "cpu", tracked=kind == "tracked")


def measure(library: str, kind: str, code: str) -> float:
    run = action(code, prepared(library, kind))
    run()
    seconds = workloads.seconds_each(run)
    time.sleep(REST)
    return seconds


def in_new_processes(script: str) -> list[float]:
    def once(library: str) -> float:
        return float(subprocess.check_output([sys.executable, "-c", script.format(library)]))

    return medians([[once(library) for library in LIBRARIES] for _ in range(ROUNDS)])


def main(chosen: list[str]) -> None:
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    workers = {library: ProcessPoolExecutor(1, get_context("spawn")) for library in LIBRARIES}

    def row(name: str, kind: str, code: str, unit: str = "ms", scale: float = 1e3) -> list[float]:
        if chosen and not any(name.startswith(each) for each in chosen):
            return []
        rounds = [
            [workers[each].submit(measure, each, kind, code).result() for each in LIBRARIES]
            for _ in range(ROUNDS)
        ]
        ours, theirs = medians(rounds)
        return [report(name, ours, theirs, unit, scale)]

    workloads.heading()
    if ratios := [ratio for name, code in ROWS.items() for ratio in row(name, "large", code)]:
        workloads.summary("Large operations", ratios)
    row("matmul", "large", "x @ y")
    for kind in ("untracked", "tracked"):
        for name, code in workloads.TINY.items():
            row(f"tiny {name}, {kind}", kind, code, "µs", 1e6)
    row("training step", "training", "step()")
    if not chosen or "memory" in chosen:
        ours, theirs = in_new_processes(PEAK)
        report("its peak memory above the import", ours, theirs, "MiB", MAXRSS_IN_MIB)
    if not chosen or "import" in chosen:
        ours, theirs = in_new_processes(IMPORT)
        report("import", ours, theirs)


if __name__ == "__main__":
    main(sys.argv[1:])
