"""The IPython shell in which a notebook is replayed. Whatever shows, asks or reaches out does nothing."""

import builtins
import getpass
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.interactiveshell import InteractiveShell
from traitlets import Type
from traitlets.config import Config

import tensorlab.course as course

STILL_WORKING = ("expect_error", "load_digits", "load_photo", "load_text")  # Cells depend on these.
IDLE_MAGICS = {
    *("autosave", "clear", "connect_info", "edit", "less", "man", "more", "qtconsole"),  # A kernel's own.
    *("conda", "mamba", "micromamba", "pip", "uv", "debug", "pdb", "pinfo", "pinfo2"),
}


def nothing(*_: object, **__: object) -> None:
    return None


class Unshown(DisplayHook):
    """Keeps a cell's result as `_`, without the work of showing it."""

    def compute_format_data(self, result: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return {}, {}


class Shell(InteractiveShell):
    displayhook_class = Type(Unshown)
    system = showtraceback = showsyntaxerror = enable_gui = ask_exit = nothing

    def getoutput(self, *_: Any, **__: Any) -> Any:
        from IPython.utils.text import SList

        return SList()

    def enable_matplotlib(self, gui: object = None) -> tuple[None, str]:
        return None, "agg"

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in IDLE_MAGICS:
            return None
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in ("writefile", "file") and line.strip():  # Its folder may come from `!mkdir`.
            Path(line.split()[-1].strip("\"'")).parent.mkdir(parents=True, exist_ok=True)
        return super().run_cell_magic(magic_name, _once(magic_name, line), cell)


def start_shell(check: Callable[..., None]) -> InteractiveShell:
    for name in set(course.__all__) - set(STILL_WORKING):
        setattr(course, name, nothing)
    explore = sys.modules[f"{course.__name__}.explore"] = ModuleType("explore")
    vars(explore)["__getattr__"] = _an_explorer
    vars(course).update(check=check, explore=explore, live_plot=_only_the_steps)
    vars(builtins)["input"] = vars(getpass)["getpass"] = lambda *_, **__: ""
    sys.breakpointhook = nothing
    vars(os)["system"] = vars(subprocess)["call"] = lambda *_, **__: 0
    vars(subprocess)["run"] = _no_command
    return Shell.instance(config=Config(HistoryManager={"enabled": False}))


def _an_explorer(name: str) -> Callable[..., None]:
    if name.startswith("_"):
        raise AttributeError(name)
    return nothing


def _only_the_steps(steps: object, /, **_: object) -> object:
    return steps


def _no_command(*command: Any, **options: Any) -> subprocess.CompletedProcess[Any]:
    output = "" if any(map(options.get, ("text", "encoding", "universal_newlines"))) else b""
    return subprocess.CompletedProcess(command, 0, output, output)


def _once(magic_name: str, line: str) -> str:
    """Left to itself, `%timeit` repeats a statement for several seconds."""
    return f"-n 1 -r 1 {line}" if magic_name == "timeit" and not re.search(r"(^|\s)-[nr]", line) else line
