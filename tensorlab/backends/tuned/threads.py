"""The CPU's threads: a small pool that shares out blocks of one operation. NumPy lets go of the GIL."""

from __future__ import annotations

import contextvars
import os
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar

from tensorlab.backends import denormals

T = TypeVar("T")


def _available() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdigit() and int(asked):
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _matrix_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def matrix_library_on_one_thread() -> Iterator[None]:
    """Its own threads spin while they wait for each other, which is very slow on a busy machine."""
    # Not threadpoolctl's `limit`, which costs as much as a small product, and is not undone if interrupted.
    earlier = [(library, count) for library in _matrix_libraries() if (count := library.num_threads) != 1]
    try:
        for library, _ in earlier:
            library.set_num_threads(1)
        yield
    finally:
        for library, count in earlier:
            library.set_num_threads(count)


class Pool:
    def __init__(self) -> None:
        self.size = _available()
        self._forget_workers()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget_workers)  # Threads do not survive a fork.

    def _forget_workers(self) -> None:
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._workers = 0

    def resize(self, size: int) -> None:
        """Use at most this many threads, here and in the matrix library under NumPy."""
        from threadpoolctl import threadpool_limits

        self.size = size
        threadpool_limits(size)

    def _serve(self) -> None:
        while True:
            self._jobs.get()()

    def for_each(self, work: Callable[[T], object], blocks: Sequence[T]) -> None:
        """Call `work` on every block, in any order. The caller helps, and waits for the others."""
        remaining = list(reversed(blocks))
        busy = [threading.Lock() for _ in range(min(self.size, len(blocks)) - 1)]
        errors: list[BaseException] = []
        flushing = denormals.flushing

        def drain() -> None:
            while True:
                try:
                    block = remaining.pop()
                except IndexError:
                    return
                work(block)

        def assist(lock: threading.Lock, context: contextvars.Context) -> None:
            with lock:
                try:
                    denormals.set_for_this_thread(flushing)
                    context.run(drain)
                except BaseException as error:
                    errors.append(error)
                    remaining.clear()

        while self._workers < len(busy):
            threading.Thread(target=self._serve, name="tensorlab", daemon=True).start()
            self._workers += 1
        try:
            for lock in busy:
                self._jobs.put(partial(assist, lock, contextvars.copy_context()))
            drain()
        finally:
            remaining.clear()  # After Ctrl-C, a worker finishes its block and takes no other.
            for lock in busy:
                with lock:
                    pass
        if errors:
            raise errors[0]


pool = Pool()
