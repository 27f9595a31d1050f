"""A learner's own copy of the course: making it, and bringing it up to date."""

import json
import shutil
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from tensorlab import __version__
from tensorlab.course.base.decoding import decode
from tensorlab.course.base.definitions import digest
from tensorlab.course.base.disk import (
    COURSE_RECORD,
    NO_SOLUTIONS,
    OUR_FOLDER,
    is_course_copy,
    unused_path,
    write_atomically,
)
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.folder.notebook_files import (
    Cell,
    digests,
    fresh_notebook,
    merged,
    notebook_text,
    read_notebook,
    write_notebook,
)
from tensorlab.course.records.catalog import Catalog, Chapter

FORMAT = 1


class Copy:
    """The folder, and a record of each notebook as it was handed out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._chapters = [chapter for chapter in Catalog().chapters if chapter.cells]
        if any(self.path_of(chapter).resolve() == chapter.notebook for chapter in self._chapters):
            raise Unusable(f"{folder} holds the course's originals. Choose another folder for your copy.")
        if folder.exists() and not folder.is_dir():
            raise Unusable(f"{folder} is a file. Choose a folder for your copy of the course.")
        self._handed_out = _read_record(folder / COURSE_RECORD)

    def path_of(self, chapter: Chapter) -> Path:
        return self.folder / f"{chapter.name}.ipynb"

    def complete(self, withhold_solutions: bool = False) -> Iterator[str]:
        """Add what is missing, and say what has changed. No work is ever written over."""
        is_new = not is_course_copy(self.folder)
        added, refreshed = [], []
        for chapter in self._chapters:
            if not self.path_of(chapter).exists():
                added.append(self.hand_out(chapter))
            elif self._has_changed(chapter) and self._is_untouched(chapter):
                refreshed.append(self.hand_out(chapter))
        if withhold_solutions:
            write_atomically(self.folder / NO_SOLUTIONS, "Delete this file to see the model answers.\n")
        if added and is_new:
            yield f"Copied {len(added)} notebooks to {self.folder}."
        elif added:
            yield f"Added {', '.join(added)}."
        else:
            yield f"Your copy of the course is in {self.folder}."
        if refreshed:
            yield f"Renewed, as they have changed and you had not begun them: {', '.join(refreshed)}."
        if behind := [chapter.name for chapter in self._chapters if self._has_changed(chapter)]:
            yield (
                f"These chapters have changed since you began them: {', '.join(behind)}.\n"
                "To get the new text and keep your answers, close them and run `tensorlab update` "
                "in JupyterLab's terminal."
            )

    def update(self) -> Iterator[str]:
        """Put the learner's own cells into the new text of each chapter that has changed."""
        changed = [c for c in self._chapters if self._has_changed(c) or not self.path_of(c).exists()]
        for chapter in changed:
            path = self.path_of(chapter)
            if not path.exists():
                yield f"Added {self.hand_out(chapter)}."
                continue
            try:
                theirs = read_notebook(path)["cells"]
            except Unusable as error:
                yield f"{error} It was left as it is; `tensorlab reset {chapter.name}` gives a fresh copy."
                continue
            backup = self.back_up(path)
            self.hand_out(chapter, theirs)
            yield f"Updated {chapter.name}, keeping your answers and other cells. Backup: {backup}."
        if not changed:
            yield "Every chapter is up to date."

    def hand_out(self, chapter: Chapter, earlier_cells: list[Cell] | None = None) -> str:
        notebook = fresh_notebook(chapter)
        record = {"cells": digests(notebook["cells"]), "file": digest(notebook_text(notebook))}
        if earlier_cells:
            original = self._handed_out.get(chapter.name, {}).get("cells", [])
            exercises = set(chapter.exercises)
            notebook["cells"] = merged(notebook["cells"], earlier_cells, set(original), exercises)
        write_notebook(self.path_of(chapter), notebook)
        self._handed_out[chapter.name] = record
        whole = {"format": FORMAT, "course_version": __version__, "chapters": self._handed_out}
        write_atomically(self.folder / COURSE_RECORD, json.dumps(whole) + "\n")
        return chapter.name

    def back_up(self, path: Path) -> Path:
        folder = self.folder / OUR_FOLDER / "backups"
        folder.mkdir(parents=True, exist_ok=True)
        backup = unused_path(folder / f"{path.stem}-{datetime.now():%Y%m%d-%H%M%S}.ipynb")
        shutil.copy2(path, backup)
        return backup

    def _has_changed(self, chapter: Chapter) -> bool:
        current = fresh_notebook(chapter)["cells"]
        if chapter.name in self._handed_out:
            return bool(self._handed_out[chapter.name]["cells"] != digests(current))
        try:  # With no record, go by the prose, which learners seldom edit.
            theirs = set(digests(read_notebook(self.path_of(chapter))["cells"]))
        except (Unusable, OSError):
            return False
        prose = [cell for cell in current if cell["cell_type"] == "markdown"]
        return not theirs.issuperset(digests(prose))

    def _is_untouched(self, chapter: Chapter) -> bool:
        now = digest(decode(self.path_of(chapter).read_bytes()).text)
        return bool(now == self._handed_out.get(chapter.name, {}).get("file"))


def _read_record(path: Path) -> dict[str, dict[str, Any]]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise Unusable(f"{path} was written by a newer tensorlab. Update this one to use that folder.")
        chapters = stored["chapters"].items()
        return {name: {"cells": list(record["cells"]), "file": record["file"]} for name, record in chapters}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}  # It holds nothing of the learner's, and without it no file counts as untouched.
