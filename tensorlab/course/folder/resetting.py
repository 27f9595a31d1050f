"""Restoring one exercise or one chapter, after making a backup."""

import re
from collections.abc import Iterator
from pathlib import Path

from tensorlab.course.base import definitions
from tensorlab.course.base.disk import OUR_FOLDER
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.folder.handout import Copy
from tensorlab.course.folder.notebook_files import Cell, fresh_notebook, read_notebook, write_notebook
from tensorlab.course.marking.answers.cells import defined_name, pieces
from tensorlab.course.records.catalog import Catalog, Chapter
from tensorlab.course.records.progress import Progress

RELOAD = "If it is open in JupyterLab, choose File > Reload Notebook from Disk."


def reset(name: str, folder: Path) -> Iterator[str]:
    catalog, copy = Catalog(), Copy(folder)
    if not (folder / OUR_FOLDER).is_dir() and not any(folder.glob("*.ipynb")):
        raise Unusable(f"{folder} holds no copy of the course. `tensorlab start` makes one.")
    if exercise := catalog.find(name):
        yield from _reset_exercise(name, catalog.chapter(exercise.chapter), copy)
        Progress(folder).forget([name])
    else:
        try:
            chapter = catalog.chapter(name)
        except Unusable as error:
            raise Unusable(f"There is no exercise {name!r}.{catalog.suggestion(name)} {error}") from error
        if copy.path_of(chapter).exists():
            yield f"Your old notebook is kept as {copy.back_up(copy.path_of(chapter))}."
        copy.hand_out(chapter)
        Progress(folder).forget(chapter.exercises)
        yield f"Restored {copy.path_of(chapter)}."
    yield RELOAD


def _reset_exercise(name: str, chapter: Chapter, copy: Copy) -> Iterator[str]:
    original = next(cell for cell in fresh_notebook(chapter)["cells"] if _defines(cell, name))
    stub = definitions.text_of(chapter.stubs[name], original["source"].split("\n"))
    path = _notebook_with(name, chapter, copy)
    notebook = read_notebook(path)
    cells = notebook["cells"]
    backup = copy.back_up(path)
    holders = [cell for cell in cells if _defines(cell, name)]
    for cell in holders:
        source = "".join(_restored(piece, name, stub) for piece in pieces(cell["source"]))
        cell.update(source=source, outputs=[], execution_count=None)
    if not holders:  # The cell was deleted. It goes back after the one that stated the exercise.
        mentions = [i for i, cell in enumerate(cells) if re.search(rf"\b{name}\b", cell["source"])]
        cells.insert(mentions[0] + 1 if mentions else len(cells), original)
    write_notebook(path, notebook)
    yield f"Restored `{name}` in {path}. Your old notebook is kept as {backup}."


def _notebook_with(name: str, chapter: Chapter, copy: Copy) -> Path:
    """The chapter's own file, or if that has been renamed, the newest that defines the exercise."""
    if copy.path_of(chapter).exists():
        return copy.path_of(chapter)
    holders = [path for path in copy.folder.glob("*.ipynb") if f"def {name}(".encode() in path.read_bytes()]
    if not holders:
        advice = f"`tensorlab reset {chapter.name}` restores its chapter"
        raise Unusable(f"No notebook in {copy.folder} has `{name}`. {advice}.")
    return max(holders, key=lambda path: path.stat().st_mtime)


def _defines(cell: Cell, name: str) -> bool:
    is_likely = cell["cell_type"] == "code" and name in cell["source"]
    return is_likely and name in map(defined_name, pieces(cell["source"]))


def _restored(piece: str, name: str, stub: str) -> str:
    if defined_name(piece) != name:
        return piece
    definition = definitions.definition_in(piece, name)
    length = definition.end_lineno if definition else piece.rstrip().count("\n") + 1
    return "\n".join([stub, *piece.split("\n")[length:]])
