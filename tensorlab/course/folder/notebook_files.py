"""Reading, writing and merging the notebooks of a learner's copy. Here a cell's source is one string."""

import json
from pathlib import Path
from typing import Any

from tensorlab.course.base.decoding import decode
from tensorlab.course.base.definitions import digest
from tensorlab.course.base.disk import write_atomically
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.marking.answers.documents import parse_notebook
from tensorlab.course.records.catalog import Chapter

Notebook = dict[str, Any]
Cell = dict[str, Any]


def fresh_notebook(chapter: Chapter) -> Notebook:
    assert chapter.notebook
    notebook = read_notebook(chapter.notebook)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def read_notebook(path: Path) -> Notebook:
    try:
        notebook = parse_notebook(decode(path.read_bytes()).text)
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
            cell.setdefault("cell_type", "raw")
    except Unusable as error:
        raise Unusable(f"{path} {error}.") from error
    except (KeyError, TypeError) as error:
        raise Unusable(f"{path} is damaged, or in a notebook format from before 2015.") from error
    return notebook


def write_notebook(path: Path, notebook: Notebook) -> None:
    write_atomically(path, notebook_text(notebook))


def notebook_text(notebook: Notebook) -> str:
    ids: set[str] = set()
    cells = []
    for position, cell in enumerate(notebook["cells"]):
        cells.append(cell | {"source": cell["source"].splitlines(keepends=True)})
        if notebook.get("nbformat_minor", 0) >= 5:  # From then on, each cell needs an id of its own.
            if cell.get("id") in (None, *ids):
                cells[-1]["id"] = digest(f"{position} {cell['source']}")
            ids.add(cells[-1]["id"])
    return json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def digests(cells: list[Cell]) -> list[str]:
    return [digest(cell["source"].strip()) for cell in cells]


def merged(fresh: list[Cell], earlier: list[Cell], handed_out: set[str], exercises: set[str]) -> list[Cell]:
    """An answer takes its stub's place. Any other cell of the learner's stays before what followed it."""

    def answered(cell: Cell) -> list[str]:
        statements = statements_of(cell["source"]) if cell["cell_type"] == "code" else ()
        return [s.defines for s in statements if s.defines is not None and s.defines in exercises]

    stubs = {name: place for place, cell in enumerate(fresh) for name in answered(cell)}
    keys = digests(fresh)
    slots = [[cell] for cell in fresh]  # What will stand in each fresh cell's place.
    filled: set[int] = set()  # The slots whose stub has given way to an answer.
    waiting: list[Cell] = []  # The learner's cells, until it is known what follows them.
    place = 0
    for cell, key in zip(earlier, digests(earlier), strict=True):
        is_theirs = key not in handed_out and key not in keys and bool(cell["source"].strip())
        if is_theirs and (homes := [stubs[name] for name in answered(cell) if name in stubs]):
            place = homes[0]
            if place not in filled:
                slots[place].pop()
            slots[place] += [*waiting, cell]
            filled.add(place)
            waiting = []
        elif is_theirs:
            waiting.append(cell)
        elif key in keys[place:]:
            place = keys.index(key, place)
            at = len(slots[place]) if place in filled else -1
            slots[place][at:at] = waiting
            waiting = []
    return [cell for slot in slots for cell in slot] + waiting
