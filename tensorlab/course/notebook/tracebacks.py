"""Errors in a notebook: deliberate ones that do not stop it, and tracebacks that end in the cell."""

import linecache
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType, TracebackType
from typing import Any

from tensorlab.course.base.editors import on_colab, running_shell
from tensorlab.course.notebook.reopening import which_cell_to_run
from tensorlab.course.pictures import page
from tensorlab.course.pictures.drawing import MARK, WRONG

_show_everything = False


@contextmanager
def expect_error(*types: type[BaseException]) -> Iterator[None]:
    """Show the error that a block raises, and carry on. If types are given, other errors pass through.

    with expect_error():
        torch.ones(4, 3) + torch.ones(4)
    """
    if not all(isinstance(kind, type) and issubclass(kind, BaseException) for kind in types):
        raise TypeError("expect_error takes exception classes, as in expect_error(RuntimeError), or nothing.")
    expected = types or (Exception,)
    try:
        yield
    except expected as error:
        kind = type(error).__name__
        words = f"{kind}: {error}"
        body = page.code_block(words)
        html = page.callout(f"{_failing_line(error)} raised an error, as expected", body, WRONG)
        page.publish(html, words, metadata={"tensorlab": {"error": kind}})
    else:
        words = "An error was expected here, but the code ran without one."
        page.publish(page.callout(words, "", MARK), words)


def _failing_line(error: BaseException) -> str:
    # The first frame is expect_error's own, and the second holds the with block.
    frame, number = list(traceback.walk_tb(error.__traceback__))[1]
    source = linecache.getline(frame.f_code.co_filename, number).partition("  #")[0].strip()
    return f"`{source}`" if source and source[-1] not in "([{,:" else "This code"


def full_tracebacks(on: bool = True) -> None:
    """Show the library's own lines in tracebacks too. `full_tracebacks(False)` hides them again."""
    global _show_everything
    _show_everything = on
    install()


def install() -> None:
    """Shorten the tracebacks of the running notebook, unless something else already handles them."""
    shell = running_shell()
    # Colab's own handler only adds a link to an ImportError.
    if shell is not None and (on_colab() or not shell.custom_exceptions):
        shell.set_custom_exc((Exception,), _show_traceback)


def _show_traceback(
    shell: Any, kind: type, error: BaseException, trace: TracebackType | None, tb_offset: int | None = None
) -> None:
    if not _show_everything:
        link: BaseException | None = error
        seen = set()
        while link is not None and id(link) not in seen:
            seen.add(id(link))
            link.__traceback__ = _without_library(link.__traceback__)
            link = link.__cause__ or link.__context__
    shell.showtraceback((kind, error, error.__traceback__), tb_offset=tb_offset)
    if isinstance(error, NameError) and error.name and (advice := which_cell_to_run(error.name)):
        page.publish(page.callout(advice, "", MARK), advice)


def _without_library(trace: TracebackType | None) -> TracebackType | None:
    """Drop the library's frames and whatever it called, except the learner's own code, such as a forward."""
    kept, inside = [], False
    while trace is not None:
        package = _package(trace.tb_frame)
        inside = package == "tensorlab" or (inside and _is_installed(package, trace.tb_frame))
        if not inside:
            kept.append(trace)
        trace = trace.tb_next
    for entry in reversed(kept):
        trace = TracebackType(trace, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return trace


def _package(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "").partition(".")[0]


def _is_installed(package: str, frame: FrameType) -> bool:
    return package in sys.stdlib_module_names or "-packages" in frame.f_code.co_filename
