"""A training step of whole networks, beside PyTorch on the CPU: python -m benchmarks.networks [--long]

Each library has a process of its own, and they take turns. A time is the median of the rounds.
With --long, it also watches tensorlab's memory over 1,000 steps of the two smaller networks.
"""

import importlib
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from typing import Any

import psutil

from benchmarks import workloads
from benchmarks.cpu import LIBRARIES, MAXRSS_IN_MIB, REST, ROUNDS, THREADS, clear_settings

# How each is built, the shape of a batch, and its channels or width.
NETWORKS: dict[str, tuple[Any, tuple[int, ...], Any]] = {
    "LeNet, 64 × 1 × 28 × 28": (workloads.convolutional_step, (64, 1, 28, 28), [6, 16]),
    "LeNet, 128 × 3 × 32 × 32": (workloads.convolutional_step, (128, 3, 32, 32), [32, 64]),
    "Transformer, 16 × 64": (workloads.transformer_step, (16, 64), 128),
    "Transformer, 32 × 128": (workloads.transformer_step, (32, 128), 128),
}


def resident() -> float:
    return psutil.Process().memory_info().rss / 2**20


@cache
def prepared(library: str, name: str) -> tuple[Callable[[], None], float]:
    """The step, and the memory in use before it. A batch of two has by then loaded all the code."""
    torch = importlib.import_module(library)
    torch.set_num_threads(THREADS)
    build, shape, size = NETWORKS[name]
    build(torch, (2, *shape[1:]), size, "cpu")()
    before = resident()
    return build(torch, shape, size, "cpu"), before


def measure(library: str, name: str) -> float:
    step, _ = prepared(library, name)
    step()
    seconds = workloads.seconds_each(step, budget=0.3)
    time.sleep(REST)
    return seconds


def peak(library: str, name: str) -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MAXRSS_IN_MIB - prepared(library, name)[1]


def watch_memory(name: str) -> None:
    step, _ = prepared("tensorlab", name)
    for count in range(1, 1001):
        step()
        if count in (100, 500, 1000):
            print(f"{name}: {resident():.1f} MiB after {count} steps", flush=True)


def main(long: bool) -> None:
    clear_settings()
    workloads.heading()
    for name in NETWORKS:
        workers = {library: ProcessPoolExecutor(1, get_context("spawn")) for library in LIBRARIES}
        rounds = [
            [workers[each].submit(measure, each, name).result() for each in LIBRARIES] for _ in range(ROUNDS)
        ]
        ours, theirs = workloads.medians(rounds)
        workloads.report(name, ours, theirs)
        ours, theirs = (workers[each].submit(peak, each, name).result() for each in LIBRARIES)
        workloads.report("its peak memory", ours, theirs, "MiB", 1)
        for worker in workers.values():
            worker.shutdown()
    for name in list(NETWORKS)[::2] if long else ():
        watch_memory(name)


if __name__ == "__main__":
    main("--long" in sys.argv)
