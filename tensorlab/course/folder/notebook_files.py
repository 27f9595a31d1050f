"""Reading and writing the notebooks of a learner's copy. Here a cell's source is one string."""

import json
import os
import re
from pathlib import Path
from typing import Any

from tensorlab.course.base.decoding import decode
from tensorlab.course.base.definitions import digest
from tensorlab.course.base.disk import replacing, write_atomically
from tensorlab.course.base.unusable import Unusable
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
        notebook["metadata"] = {**notebook.get("metadata", {})}
    except Unusable as error:
        raise Unusable(f"{path} {error}.") from error
    except (KeyError, TypeError) as error:
        raise Unusable(f"{path} is damaged, or in a notebook format from before 2015.") from error
    return notebook


def write_notebook(path: Path, notebook: Notebook) -> None:
    write_atomically(path, notebook_text(notebook))


def rewrite_notebook(path: Path, notebook: Notebook) -> None:
    """The file keeps its age, because of two files that answer one exercise the newer counts."""
    before = path.stat()
    with replacing(path) as draft:
        draft.write_text(notebook_text(notebook), encoding="utf-8", errors="replace", newline="")
        os.utime(draft, ns=(before.st_atime_ns, before.st_mtime_ns))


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


def code_of(cell: Cell) -> str:
    return str(cell["source"]) if cell["cell_type"] == "code" else ""


def code_cell(source: str) -> Cell:
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


def has_course_id(cell: Cell) -> bool:
    """Whether its id has the form that the course gives. Editors give new cells other forms."""
    return bool(re.fullmatch(r"[0-9a-f]{10}", str(cell.get("id"))))
