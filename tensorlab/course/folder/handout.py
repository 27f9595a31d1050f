"""A learner's own copy of the course: making it, and bringing it up to date."""

from collections.abc import Iterator
from pathlib import Path

from tensorlab.course.base.decoding import decode
from tensorlab.course.base.definitions import digest
from tensorlab.course.base.disk import NO_SOLUTIONS, is_course_copy, write_atomically
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.folder.backups import back_up, uncover_backups
from tensorlab.course.folder.editions import Editions, is_stamped, stamped
from tensorlab.course.folder.merging import merged, origins_of
from tensorlab.course.folder.notebook_files import (
    Notebook,
    digests,
    fresh_notebook,
    read_notebook,
    rewrite_notebook,
    write_notebook,
)
from tensorlab.course.records.catalog import Catalog, Chapter

IF_OPEN = (
    "Is one of these open in JupyterLab, with changes that you have not saved? Then do not reload it: "
    "save it (choose Overwrite), and give this command again.\n"
    "If it is open and has no such changes, choose File > Reload Notebook from Disk."
)


class Copy:
    """The folder, and a record of each notebook as it was handed out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._chapters = [chapter for chapter in Catalog().chapters if chapter.cells]
        if any(self.path_of(chapter).resolve() == chapter.notebook for chapter in self._chapters):
            raise Unusable(f"{folder} holds the course's originals. Choose another folder for your copy.")
        if folder.exists() and not folder.is_dir():
            raise Unusable(f"{folder} is a file. Choose a folder for your copy of the course.")
        self._editions = Editions(folder)
        uncover_backups(folder)

    def path_of(self, chapter: Chapter) -> Path:
        return self.folder / f"{chapter.name}.ipynb"

    def complete(self, withhold_solutions: bool = False) -> Iterator[str]:
        """Add what is missing, and say what has changed. No work is ever written over."""
        is_new = not is_course_copy(self.folder)
        added, refreshed = [], []
        for chapter in self._chapters:
            if not self.path_of(chapter).exists():
                added.append(self.hand_out(chapter))
            elif self._has_changed(chapter) and self.is_untouched(chapter):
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
                "To get the new text and keep your answers, save and close them. Then run "
                "`!tensorlab update` in a cell of another notebook, or `tensorlab update` in a terminal."
            )

    def update(self) -> Iterator[str]:
        """Put the new text of each chapter that has changed round the learner's own cells."""
        changed = [c for c in self._chapters if not self.path_of(c).exists() or self._has_changed(c)]
        has_rewritten = False
        for chapter in changed:
            path = self.path_of(chapter)
            if not path.exists():
                yield f"Added {self.hand_out(chapter)}."
                continue
            try:
                theirs = read_notebook(path)
            except Unusable as error:
                yield f"{error} It was left as it is; `tensorlab reset {chapter.name}` gives a fresh copy."
                continue
            backup, has_rewritten = back_up(path, self.folder), True
            self._bring_up_to_date(chapter, theirs)
            yield f"Updated {chapter.name}, keeping your answers and other cells. Backup: {backup}."
        if has_rewritten:
            yield IF_OPEN
        if not changed:
            yield "Every chapter is up to date."

    def hand_out(self, chapter: Chapter) -> str:
        notebook = stamped(fresh_notebook(chapter))
        write_notebook(self.path_of(chapter), notebook)
        self._editions.record(chapter.name, notebook)
        return chapter.name

    def is_untouched(self, chapter: Chapter) -> bool:
        handout = self._editions.handouts.get(chapter.name)
        return handout is not None and handout.file == digest(decode(self.path_of(chapter).read_bytes()).text)

    def _bring_up_to_date(self, chapter: Chapter, theirs: Notebook) -> None:
        fresh = stamped(fresh_notebook(chapter))
        base = self._editions.behind(chapter.name, theirs)
        if base is None:  # Only what has not changed can be known for ours.
            keys = digests(fresh["cells"])
            base = [keys[place] for place in origins_of(theirs["cells"], keys).values()]
        cells = merged(theirs["cells"], base, fresh["cells"], chapter)
        metadata = fresh["metadata"] | theirs["metadata"] | {"tensorlab": fresh["metadata"]["tensorlab"]}
        # The record comes first: if we are stopped between the two, it still lists the notebook's edition.
        self._editions.record(chapter.name, fresh, base)
        rewrite_notebook(self.path_of(chapter), fresh | {"cells": cells, "metadata": metadata})

    def _has_changed(self, chapter: Chapter) -> bool:
        current = fresh_notebook(chapter)["cells"]
        handout = self._editions.handouts.get(chapter.name)
        try:
            theirs = read_notebook(self.path_of(chapter))
        except (Unusable, OSError):
            return handout is not None and handout.cells != digests(current)
        if handout is not None:
            return self._editions.behind(chapter.name, theirs) != digests(current)
        prose = [cell for cell in current if cell["cell_type"] == "markdown"]  # Learners seldom edit it.
        has_all_prose = set(digests(theirs["cells"])).issuperset(digests(prose))
        return not (has_all_prose or is_stamped(theirs, digests(current)))
