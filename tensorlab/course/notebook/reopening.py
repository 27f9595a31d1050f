"""A notebook that is opened again looks as it did, but its kernel knows none of its names."""

import builtins
import dis
import inspect
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

from tensorlab.course.base.editors import editor, file_open_in_vs_code, running_shell
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.folder.notebook_files import Cell, code_of, read_notebook
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.pictures.drawing import shorten


def notebook_path() -> Path | None:
    """The running notebook's file, where JupyterLab or VS Code has said which it is."""
    given = file_open_in_vs_code() or os.environ.get("JPY_SESSION_NAME")
    return Path(given) if given and os.path.isfile(given) else None


def saved_cells() -> list[Cell]:
    with suppress(Unusable, OSError):
        if path := notebook_path():
            return list(read_notebook(path)["cells"])
    return []


def watch() -> None:
    """Until the notebook's opening imports have run, run them for any cell that needs them."""
    shell = running_shell()

    def supply(cell: Any) -> None:
        if "check" in shell.user_ns:
            shell.events.unregister("pre_run_cell", supply)
            return
        statements = statements_of(cell.raw_cell or "")
        wanted = {name for each in statements for name in each.uses_now | each.uses_later}
        wanted -= {name for each in statements for name in each.binds} | shell.user_ns.keys()
        for source in map(code_of, saved_cells()):
            opening = [each for each in statements_of(source) if each.imports or each.alias_of]
            if any("tensorlab.course" in each.imports for each in opening):
                if any(each.binds & wanted for each in opening):
                    _run(
                        [each.text for each in opening if not each.binds & shell.user_ns.keys()],
                        shell.user_ns,
                    )
                return

    shell.events.register("pre_run_cell", supply)


def _run(lines: list[str], names: dict[str, Any]) -> None:
    with suppress(Exception):  # The cell's own NameError then says which cell to run.
        exec("\n".join(lines), names)


def which_cell_to_run(name: str) -> str:
    """One line for a name that a cell further up the saved notebook defines; nothing for any other name."""
    for source in map(code_of, split_at_running_cell()[0]):
        if line := next((each.text for each in statements_of(source) if name in each.binds), None):
            start = shorten(line.partition("\n")[0], 60)
            advice = f"Run the cell with `{start}`, or choose {editor().run_above}."
            return f"`{name}` is not defined yet. {advice}"
    return ""


def split_at_running_cell() -> tuple[list[Cell], list[Cell]]:
    """The saved cells above the running one, and below it. If it is not saved yet, all count as above."""
    cells, shell = saved_cells(), running_shell()
    cell_id = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId", 0)
    source = getattr(shell, "user_ns", {}).get("In", [""])[-1].strip()
    places = [at for at, cell in enumerate(cells) if cell.get("id") == cell_id]
    places += [at for at, cell in enumerate(cells) if source and code_of(cell).strip() == source]
    return (cells[: places[0]], cells[places[0] + 1 :]) if places else (cells, [])


def globals_used(function: Any) -> dict[str, Any]:
    """The globals that a function reads, through the learner's helpers too. `...` marks an undefined one."""
    found: dict[str, Any] = {}
    functions = [function] if inspect.isfunction(function) else []
    for each in functions:
        for name in _names_read(each.__code__):
            if name not in found:
                value = found[name] = each.__globals__.get(name, getattr(builtins, name, ...))
                if inspect.isfunction(value) and value.__globals__ is each.__globals__:
                    functions.append(value)
    return found


def _names_read(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_read(inner)
