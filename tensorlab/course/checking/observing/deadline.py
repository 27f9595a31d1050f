"""Stopping an answer that runs too long, without ending the process that it runs in."""

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

from tensorlab.course.checking.observing.watching import is_learners

Result = TypeVar("Result")
RETRY_SECONDS = 0.05  # An answer may catch the exception, so it is raised again and again.


class OutOfTime(BaseException):
    """Not an Exception, so that `except Exception` lets it through."""


def run_until(deadline: float, work: Callable[[], Result]) -> Result:
    """Return `work()`, or raise OutOfTime once `time.monotonic()` passes the deadline."""
    seconds = deadline - time.monotonic()
    if seconds <= 0:
        raise OutOfTime
    has_alarm = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    result = (_with_alarm if has_alarm else _with_watchdog)(seconds, work)
    if time.monotonic() > deadline:
        raise OutOfTime
    return result


def _with_alarm(seconds: float, work: Callable[[], Result]) -> Result:
    here = sys._getframe()

    def refuse_next_line(frame: FrameType, event: str, _: Any) -> Any:
        if event == "line":
            raise OutOfTime
        return refuse_next_line

    def ring(_: int, frame: FrameType | None) -> None:
        if frame is here:  # The work is over.
            return
        # A bare `except:` would swallow the exception, so its first line is made to raise again.
        sys.settrace(lambda *_: None)
        while frame is not None and frame is not here:
            if is_learners(frame):
                frame.f_trace = refuse_next_line
            frame = frame.f_back
        raise OutOfTime

    tracer = sys.gettrace()
    handler = signal.signal(signal.SIGALRM, ring)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds, RETRY_SECONDS)
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        sys.settrace(tracer)
        signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_REAL, *timer)


def _with_watchdog(seconds: float, work: Callable[[], Result]) -> Result:
    """For Windows, and for other threads than the main one. It cannot cut a `sleep` short."""
    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
    thread = ctypes.c_ulong(threading.get_ident())
    running = threading.Lock()

    def watch() -> None:
        finished = running.acquire(timeout=seconds)
        while not finished:
            raise_in(thread, ctypes.py_object(OutOfTime))
            finished = running.acquire(timeout=RETRY_SECONDS)

    watchdog = threading.Thread(target=watch, daemon=True)
    try:
        with running:
            watchdog.start()
            return work()
    finally:
        watchdog.join()
