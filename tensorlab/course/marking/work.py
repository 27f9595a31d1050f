"""Marking one learner's files. `check`, `submit` and `grade` all come here, and so agree."""

import importlib.util
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import PurePosixPath

from tensorlab.course.checking.checker import Verdict, checker_for
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.observing.deadline import Limit, OutOfTime, run_within
from tensorlab.course.marking.answers.files import File
from tensorlab.course.marking.answers.finding import Answer, Code
from tensorlab.course.marking.isolation.runner import Runner
from tensorlab.course.marking.isolation.sandbox import Sandbox
from tensorlab.course.records.catalog import Catalog, Chapter

READING_SECONDS = 60  # For all of a learner's files. The whole course takes under one.
NO_PYTORCH = "PyTorch is not installed, so `import torch` was taken to mean tensorlab."


@dataclass
class Mark:
    exercise: Exercise
    verdict: Verdict
    answer: Answer | None = None
    file: str = ""
    outranked: list[str] = field(default_factory=list)  # Older files with another answer.

    def to_json(self) -> dict[str, str]:
        exercise, verdict = self.exercise, self.verdict
        return {
            "name": exercise.name,
            "chapter": exercise.chapter,
            "status": verdict.status,
            "message": verdict.message,
        }


class Work:
    """One learner's files. Where several attempt an exercise, the newest counts."""

    def __init__(self, files: Sequence[File], catalog: Catalog) -> None:
        self.catalog = catalog
        self.files: list[File] = []  # The usable ones, oldest first.
        self.unusable = [file for file in files if file.problem]
        self._codes: list[Code] = []
        self._needs_pytorch = False
        limit = Limit(READING_SECONDS)
        for file in sorted((file for file in files if not file.problem), key=_recency):
            try:
                self._codes.append(limit.run(partial(Code, file.cells)))
                self.files.append(file)
            except (RecursionError, OutOfTime):
                self.unusable.append(File(file.parts, problem="holds too much tangled code to be read"))

    def chapters_met(self) -> list[Chapter]:
        names = {name for code in self._codes for name in code.names}
        homes = {exercise.chapter for exercise in map(self.catalog.find, names) if exercise}
        return [chapter for chapter in self.catalog.chapters if chapter.name in homes]

    def chapters_attempted(self) -> list[Chapter]:
        def is_attempted(chapter: Chapter) -> bool:
            stubs = chapter.stubs
            return any(
                code.attempts(name, stubs.get(name)) for name in chapter.exercises for code in self._codes
            )

        return list(filter(is_attempted, self.chapters_met()))

    def mark(self, chapters: Sequence[Chapter], sandbox: Sandbox) -> Iterator[Mark]:
        with Runner(sandbox) as runner:
            for chapter in chapters:
                for exercise in chapter.exercises.values():
                    yield self._mark(exercise, runner)

    def chapters_of(self, marks: Sequence[Mark]) -> list[Chapter]:
        names = {mark.exercise.chapter for mark in marks}
        return [chapter for chapter in self.catalog.chapters if chapter.name in names]

    def notes(self, marks: Sequence[Mark]) -> list[str]:
        """What whoever reads the marks should know about the files."""
        notes = [file.complaint for file in self.unusable if file.matters or not self.files]
        pairs = dict.fromkeys((mark.file, older) for mark in marks for older in mark.outranked)
        notes += [_outranking(newer, older) for newer, older in pairs]
        if self._needs_pytorch and importlib.util.find_spec("torch") is None:
            notes.append(NO_PYTORCH)
        return notes

    def _mark(self, exercise: Exercise, runner: Runner) -> Mark:
        stub = self.catalog.stub(exercise)

        def find() -> list[Answer | None]:
            return [code.answer(exercise.name, stub) for code in self._codes]

        try:
            answers = run_within(exercise.time_limit, find)
        except (RecursionError, OutOfTime):
            return Mark(exercise, Verdict("error", "Your function depends on too much other code."))
        attempts = [(file, answer) for file, answer in zip(self.files, answers, strict=True) if answer]
        if not attempts:
            return Mark(exercise, Verdict("not_attempted"))
        *older, (file, answer) = attempts
        self._needs_pytorch |= any(module.partition(".")[0] == "torch" for module in answer.imports)
        verdict = runner.check(checker_for(exercise), answer, self._modules_for(answer))
        return Mark(exercise, verdict, answer, file.name, [other.name for other, _ in older])

    def _modules_for(self, answer: Answer) -> dict[str, str]:
        """The learner's own scripts, if the answer imports one."""
        return self._scripts if self._scripts.keys() & set(answer.imports) else {}

    @cached_property
    def _scripts(self) -> dict[str, str]:
        paths = ((PurePosixPath(file.parts[-1]), file) for file in self.files)
        return {
            path.stem: file.cells[0]
            for path, file in paths
            if path.suffix == ".py" and path.stem.isidentifier() and file.cells
        }


def _outranking(newer: str, older: str) -> str:
    folders = [f"{folder}/" for folder in PurePosixPath(newer).parents if older.startswith(f"{folder}/")]
    shared = max(map(len, folders), default=0)
    return f"{newer[shared:]} is newer than {older[shared:]}, so it counts where both have an answer."


def _recency(file: File) -> tuple[int, float, int, str]:
    """Of two files from the same moment, `04 (1).ipynb` and `04-Copy1.ipynb` are newer than `04.ipynb`."""
    copy = re.search(r"(?:\(|-Copy)(\d{1,4})", file.parts[-1])
    return file.upload, file.modified, int(copy[1]) if copy else 0, file.name
