"""The other files that a notebook may need as it runs: its helpers and its data."""

import itertools
import json
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from tensorlab.course.base.library import LIBRARIES
from tensorlab.course.marking.answers.documents import SCRIPT_NAME
from tensorlab.course.marking.answers.files import CLUTTER, MEGABYTE, File, Parts, Walker

MOST_FILES = 500
MOST_DATA = 30 * MEGABYTE
IMPORTED = re.compile(r"(?m)\b(?:import|from) +([\w., ]+)")
QUOTED = re.compile(r"""(?m)"([^"\n]*)"|'([^'\n]*)'|^[ \t]*%\w+ (.*)""")


def mentions(cells: Sequence[str]) -> set[str]:
    """The names that code may mean files by: its imports, and the parts of its strings and magics."""
    text = "\n".join(cells)
    names = {word for found in IMPORTED.findall(text) for word in re.findall(r"\w+", found)}
    for quoted in map("".join, QUOTED.findall(text)):
        names.update(re.split(r"[/\\]", quoted), re.split(r"[/\\\s\"']", quoted))
    return names - {"", *LIBRARIES}


def is_mentioned(parts: Parts, names: Collection[str]) -> bool:
    """Whether a file, or a folder that holds it, goes by one of these names."""
    return any(part in names for part in (*parts, parts[-1].removesuffix(".py")))


def data_files(files: Sequence[File]) -> list[File]:
    """The files that are not code, but that the code mentions. Only these are handed in or copied."""
    data = [file for file in files if file.data is not None]
    names = mentions([cell for file in files for cell in file.cells]) if data else set()
    wanted = [file for file in data if is_mentioned(file.parts[-2:], names)][:MOST_FILES]
    totals = itertools.accumulate(len(file.data or b"") for file in wanted)
    return [file for file, total in zip(wanted, totals, strict=True) if total <= MOST_DATA]


def neighbours(file: File, skip: Collection[Path]) -> list[File]:
    """What a file that was given alone mentions in its own folder, and what that mentions in turn."""
    if file.path is None or len(file.parts) > 1:
        return []
    beside: list[Path] = []
    with suppress(OSError):
        beside = [path for path in sorted(file.path.parent.iterdir()) if path.resolve() not in skip]
    beside = [path for path in beside if path.name != file.path.name and not CLUTTER.fullmatch(path.name)]
    found = [file]
    for known in found:
        names = mentions(known.cells)
        for path in [path for path in beside if is_mentioned((path.name,), names) and path.exists()]:
            beside.remove(path)
            inside = Walker(skip=skip, open_archives=False).walk(path)
            found += itertools.islice(inside, max(MOST_FILES - len(found), 0))
    return found[1:]


def contents(notebook: File, files: Sequence[File]) -> Iterator[tuple[Parts, bytes]]:
    """What the scratch copy for a replay holds. Notebooks are there only for `%run`."""
    names = mentions(notebook.cells)
    for file in files:
        if is_script(file):
            yield file.parts, as_saved(file.cells[0])
        elif file.cells and file.parts[-1] in names:
            blank: dict[str, object] = {
                "cell_type": "code",
                "metadata": {},
                "outputs": [],
                "execution_count": None,
            }
            cells = [blank | {"source": cell} for cell in file.cells]
            whole = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
            yield file.parts, json.dumps(whole).encode()
    yield from ((file.parts, file.data or b"") for file in data_files(files))


def is_script(file: File) -> bool:
    return len(file.cells) == 1 and bool(SCRIPT_NAME.search(file.parts[-1]))


def as_saved(script: str) -> bytes:
    """The script may declare the encoding that it was first saved in. The first declaration wins."""
    return f"# coding: utf-8\n{script}".encode()
