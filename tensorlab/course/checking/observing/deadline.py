"""Stopping code that runs too long, without ending the process that it runs in.

What counts is processor time, so a busy machine changes no verdict. The clock only catches code that waits.
"""

import _thread
import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from tensorlab.course.base.library import LIBRARIES

Result = TypeVar("Result")
PATIENCE = 10  # The limit on the clock, as a multiple of the limit on processor time.
TICK_SECONDS = 0.05  # Between looks at the time. Code may catch the exception, so each look raises it again.
LONGEST_TICK = 1.0  # In a longer gap on the clock, the whole process was held up.
STANDARD_LIBRARY = (os.path.dirname(os.__file__), "<frozen ")


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


def run_within(seconds: float, work: Callable[[], Result]) -> Result:
    """Return `work()`, or raise OutOfTime once it has had this much processor time."""
    return Limit(seconds).run(work)


class Limit:
    """An allowance of time, which each `run` draws on. Importing an installed package is free."""

    def __init__(self, seconds: float) -> None:
        self._processor_left, self._clock_left = seconds, seconds * PATIENCE
        self._is_paused = False
        self._start_counting()

    def run(self, work: Callable[[], Result]) -> Result:
        self._start_counting()
        if self._is_spent():
            raise OutOfTime
        with self._heeding_interrupts():
            result = (self._with_alarm if _is_main_thread() else self._with_watchdog)(work)
        if self._is_spent():
            raise OutOfTime
        return result

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a part of the work that has a limit of its own."""
        self._is_paused = True
        try:
            yield
        finally:
            self._start_counting()
            self._is_paused = False

    def _start_counting(self) -> None:
        self._counted_to = time.process_time(), time.monotonic()

    def _is_spent(self, running: list[FrameType] | None = None) -> bool:
        """Charge for the time since the last look, going by the frames that are running now."""
        if self._is_paused:
            return False
        processor, clock = self._counted_to
        self._start_counting()
        if not any(frame.f_code.co_name == "<module>" and _is_installed(frame) for frame in running or ()):
            self._processor_left -= self._counted_to[0] - processor
        self._clock_left -= min(self._counted_to[1] - clock, LONGEST_TICK)
        return min(self._processor_left, self._clock_left) <= 0

    @contextmanager
    def _heeding_interrupts(self) -> Iterator[None]:
        """An interrupt ends the work as an interrupt, even if a bare `except:` swallows it."""
        if not _is_main_thread() or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        was_interrupted = False

        def interrupt(*_: object) -> None:
            nonlocal was_interrupted
            was_interrupted = True
            self._start_counting()
            self._clock_left = 2 * TICK_SECONDS  # Enough to unwind in peace.
            raise KeyboardInterrupt

        signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            if was_interrupted:
                raise KeyboardInterrupt from None

    def _with_alarm(self, work: Callable[[], Result]) -> Result:
        here = sys._getframe()

        def refuse_next_line(frame: FrameType, event: str, _: Any) -> Any:
            if event == "line":
                raise OutOfTime
            return refuse_next_line

        def ring(_: int, frame: FrameType | None) -> None:
            running = _frames_inside(here, frame)
            if not running or not self._is_spent(running):
                return
            # A bare `except:` would swallow the exception, so its first line is made to raise again.
            sys.settrace(lambda *_: None)
            for each in running:
                if not _is_installed(each):
                    each.f_trace = refuse_next_line
            raise OutOfTime

        if not hasattr(signal, "setitimer"):
            return _rung_by_a_thread(work, ring)
        tracer = sys.gettrace()
        handler = signal.signal(signal.SIGALRM, ring)
        timer = signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)
        try:
            return work()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            sys.settrace(tracer)
            signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, *timer)

    def _with_watchdog(self, work: Callable[[], Result]) -> Result:
        """For other threads than the main one. It cannot cut a `sleep` short."""
        raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
        here, thread = sys._getframe(), threading.get_ident()
        working = threading.Lock()

        def watch() -> None:
            while not working.acquire(timeout=TICK_SECONDS):
                if self._is_spent(_frames_inside(here, sys._current_frames().get(thread))):
                    raise_in(ctypes.c_ulong(thread), ctypes.py_object(OutOfTime))

        watchdog = threading.Thread(target=watch, daemon=True)
        try:
            with working:
                watchdog.start()
                return work()
        finally:
            watchdog.join()


def _rung_by_a_thread(work: Callable[[], Result], ring: Callable[[int, FrameType | None], None]) -> Result:
    """Windows has no alarm, so a thread acts one, with a signal that Windows itself never sends."""
    working, tracer = threading.Lock(), sys.gettrace()

    def tick() -> None:
        while not working.acquire(timeout=TICK_SECONDS):
            _thread.interrupt_main(signal.SIGTERM)

    is_over = False
    clock = threading.Thread(target=tick, daemon=True)
    handler = signal.signal(signal.SIGTERM, lambda number, frame: None if is_over else ring(number, frame))
    try:
        with working:
            clock.start()
            return work()
    finally:
        is_over = True
        sys.settrace(tracer)
        clock.join()
        signal.signal(signal.SIGTERM, handler or signal.SIG_DFL)


def _frames_inside(outer: FrameType, frame: FrameType | None) -> list[FrameType]:
    frames = []
    while frame is not None and frame is not outer:
        frames.append(frame)
        frame = frame.f_back
    return frames


def _is_installed(frame: FrameType) -> bool:
    file, package = frame.f_code.co_filename, str(frame.f_globals.get("__name__")).partition(".")[0]
    return package in LIBRARIES or f"-packages{os.sep}" in file or file.startswith(STANDARD_LIBRARY)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
