"""Where a learner stopped: the notebook, and the cell to carry on from."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.folder.notebook_files import Cell, code_of, read_notebook
from tensorlab.course.records.catalog import Catalog
from tensorlab.course.records.progress import Entries, Progress, last_checked, moment_of, next_exercise


@dataclass
class Place:
    notebook: str
    cell: str = ""  # Its id.


def last_place(folder: Path) -> Place | None:
    """The notebook that was last worked in, going by its checks and by when it was saved."""
    catalog, entries = Catalog(), Progress(folder).entries()
    notebooks: dict[Path, list[Cell]] = {}
    for path in folder.glob("[!.]*.ipynb"):
        with suppress(Unusable, OSError):
            notebooks[path] = read_notebook(path)["cells"]
    begun = [path for path, cells in notebooks.items() if any(cell.get("execution_count") for cell in cells)]
    moments = {path: path.stat().st_mtime for path in begun}
    if name := last_checked(entries, list(catalog.exercises)):
        holders = [path for path, cells in notebooks.items() if _cell_of(name, cells) is not None]
        if newest := max(holders, key=lambda path: moments.get(path, 0), default=None):
            moments[newest] = max(moments.get(newest, 0), moment_of(entries[name]))
    if not moments:
        return None
    path = max(moments, key=moments.__getitem__)
    cell = _cell_to_open(notebooks[path], catalog, entries)
    return Place(path.name, cell if re.fullmatch(r"[\w-]+", cell, re.ASCII) else "")


def statement_of(name: str, notebook: Path) -> str:
    """The id of the cell above an exercise's, or nothing if there is none to be read."""
    with suppress(Unusable, OSError):
        cells = read_notebook(notebook)["cells"]
        if at := _cell_of(name, cells):
            return str(cells[at - 1].get("id", ""))
    return ""


def _cell_to_open(cells: list[Cell], catalog: Catalog, entries: Entries) -> str:
    """The last exercise that was checked, if its verdict links to the next. Otherwise the next itself."""
    code = "\n".join(map(code_of, cells))
    names = [name for name in catalog.exercises if f"check({name})" in code]
    last = last_checked(entries, names)
    if last is None:
        return ""
    at = _cell_of(last, cells) or 0
    verdicts = (output.get("metadata", {}).get("tensorlab", {}) for output in cells[at].get("outputs", ()))
    if not any("next" in verdict for verdict in verdicts):
        following = next_exercise(entries, names[names.index(last) :], catalog.optional)
        # The cell above an exercise's is its statement, and the last cell links to the next chapter.
        at = max((_cell_of(following, cells) or 0) - 1, 0) if following else len(cells) - 1
    return str(cells[at].get("id", ""))


def _cell_of(name: str, cells: list[Cell]) -> int | None:
    return max((at for at, cell in enumerate(cells) if f"check({name})" in code_of(cell)), default=None)
