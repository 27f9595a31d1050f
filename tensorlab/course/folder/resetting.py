"""Restoring one exercise or one chapter, after making a backup."""

import re
from collections.abc import Iterator
from pathlib import Path

from tensorlab.course.base import definitions
from tensorlab.course.base.disk import OUR_FOLDER
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import in_words
from tensorlab.course.folder.backups import back_up
from tensorlab.course.folder.handout import Copy
from tensorlab.course.folder.mending import mended
from tensorlab.course.folder.merging import origins_of
from tensorlab.course.folder.notebook_files import (
    Cell,
    code_of,
    digests,
    fresh_notebook,
    has_course_id,
    read_notebook,
    rewrite_notebook,
)
from tensorlab.course.marking.answers.finding import Code
from tensorlab.course.records.catalog import Catalog, Chapter
from tensorlab.course.records.progress import Progress

UNSAVED = (
    "Warning: if the notebook is open with changes that you have not saved, reloading it would lose them. "
    "Save it first (choose Overwrite), and give this command again."
)
RELOAD = "If it is open in JupyterLab, choose File > Reload Notebook from Disk."


def reset(name: str, folder: Path) -> Iterator[str]:
    if not name.strip():
        raise Unusable(
            "Name an exercise or a chapter, as in `tensorlab reset double` or `tensorlab reset 04`."
        )
    catalog, copy = Catalog(), Copy(folder)
    if not (folder / OUR_FOLDER).is_dir() and not any(folder.glob("*.ipynb")):
        raise Unusable(f"{folder} holds no copy of the course. `tensorlab start` makes one.")
    if exercise := catalog.find(name):
        yield from _reset_exercise(name, catalog.chapter(exercise.chapter), copy)
    else:
        try:
            chapter = catalog.chapter(name)
        except Unusable as error:
            raise Unusable(f"There is no exercise {name!r}.{catalog.suggestion(name)} {error}") from error
        if copy.path_of(chapter).exists():
            yield UNSAVED
            yield f"Your old notebook is kept as {back_up(copy.path_of(chapter), folder)}."
        copy.hand_out(chapter)
        Progress(folder).forget(chapter.exercises)
        yield f"Restored {copy.path_of(chapter)}."
    yield RELOAD


def _reset_exercise(name: str, chapter: Chapter, copy: Copy) -> Iterator[str]:
    path, progress = _notebook_with(name, chapter, copy), Progress(copy.folder)
    notebook = read_notebook(path)
    yield UNSAVED
    if unsaved := [f"`{other}`" for other in _unsaved(notebook["cells"], chapter, progress) if other != name]:
        yield f"The saved file lacks what you last checked for {in_words(unsaved)}, so do save it first."
    backup = back_up(path, copy.folder)
    _restore(name, notebook["cells"], fresh_notebook(chapter)["cells"])
    rewrite_notebook(path, notebook)
    progress.forget([name])
    yield f"Restored `{name}` in {path}. Your old notebook is kept as {backup}."
    if Code(map(code_of, notebook["cells"])).answer(name, chapter.stubs[name]):
        yield f"Another cell also defines `{name}`. It was kept, and it may count as your answer."


def _notebook_with(name: str, chapter: Chapter, copy: Copy) -> Path:
    """The chapter's own file, or if that has been renamed, the newest that has the exercise."""
    if copy.path_of(chapter).exists():
        return copy.path_of(chapter)
    mention = re.compile(rf"def {name}\(|check\({name}\)|Exercise: `{name}`".encode())
    holders = [path for path in copy.folder.glob("*.ipynb") if mention.search(path.read_bytes())]
    if not holders:
        advice = f"`tensorlab reset {chapter.name}` restores its chapter"
        raise Unusable(f"No notebook in {copy.folder} has `{name}`. {advice}.")
    return max(holders, key=lambda path: path.stat().st_mtime)


def _unsaved(cells: list[Cell], chapter: Chapter, progress: Progress) -> Iterator[str]:
    code, entries = Code(map(code_of, cells)), progress.entries()
    for name in chapter.exercises:
        if checked := entries.get(name, {}).get("answer"):
            saved = code.answer(name, chapter.stubs.get(name))
            if saved is None or saved.fingerprint != checked:
                yield name


def _restore(name: str, cells: list[Cell], fresh: list[Cell]) -> None:
    place = next(at for at, cell in enumerate(fresh) if definitions.definition_in(code_of(cell), name))
    stub, origins = fresh[place], origins_of(cells, digests(fresh))
    heading = re.compile(rf"(?m)^#+ (Exercise: )?`{name}`")
    prose = (at for at, cell in enumerate(cells) if cell["cell_type"] == "markdown")
    statements = [at for at, origin in origins.items() if origin == place - 1]
    statements += [at for at in prose if heading.search(cells[at]["source"])]  # Edited, or an older text.
    earlier = [at for at, origin in origins.items() if origin < place]
    start = (statements[0] if statements else max(earlier, default=-1)) + 1
    later = (at for at, origin in origins.items() if origin > place and at >= start)
    home = _home(name, stub, cells, range(start, min(later, default=len(cells))), bool(statements))
    if home is None:
        at = start if statements or earlier else len(cells)
        cells[at:at] = [stub] if statements else fresh[max(place - 1, 0) : place + 1]
    else:
        code = list(map(code_of, cells))
        source = mended(code[home], stub["source"], name, code[:home], code[home + 1 :])
        cells[home] |= {"source": source, "outputs": [], "execution_count": None}


def _home(name: str, stub: Cell, cells: list[Cell], section: range, has_statement: bool) -> int | None:
    """The exercise's own cell. A spare copy of the answer has another id, or lies somewhere else."""
    code = [at for at, cell in enumerate(cells) if cell["cell_type"] == "code"]
    checking = [at for at in code if re.search(rf"\bcheck\(\W*{name}\b", cells[at]["source"])]
    defining = [at for at in code if re.search(rf"\bdef\s+{name}\b", cells[at]["source"])]
    same_id = [at for at in code if has_course_id(stub) and cells[at].get("id") == stub["id"]]
    # An older edition's stub has another id, but it is still the next cell of ours after the statement.
    next_of_ours = [at for at in section if has_statement and has_course_id(cells[at])][:1]
    is_stubs = [at for at in next_of_ours if at in code]
    renamed = [at for at in section[:1] if has_statement and "check(" in code_of(cells[at])]
    likely = [*(at for at in defining if at in checking), *defining, *checking, *renamed]
    return next(iter([*same_id, *is_stubs, *(at for at in likely if at in section)]), None)
