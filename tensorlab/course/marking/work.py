"""Marking one learner's files. `check`, `submit` and `grade` all come here, and so agree."""

import ast
import importlib.util
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import PurePosixPath

from tensorlab.course.base import definitions
from tensorlab.course.base.library import LIBRARIES
from tensorlab.course.checking.checker import Verdict, checker_for
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.observing.deadline import Limit, OutOfTime
from tensorlab.course.marking.answers import companions
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.marking.answers.files import File
from tensorlab.course.marking.answers.finding import Answer
from tensorlab.course.marking.answers.statements import Statement
from tensorlab.course.marking.isolation.replay import Finding
from tensorlab.course.marking.isolation.runner import Runner
from tensorlab.course.marking.isolation.sandbox import Sandbox
from tensorlab.course.marking.reading import Reading
from tensorlab.course.records.catalog import Catalog, Chapter

READING_SECONDS = 60  # For all of a learner's files. The whole course takes under one.
DECLARING = (
    re.compile(r"\btensorlab\.course\b.*\bchecking\b"),
    re.compile(r"(?m)^@(\w+\.)*(exercise|prediction)\("),
)
NO_PYTORCH = "PyTorch is not installed, so `import torch` was taken to mean tensorlab."


@dataclass
class Mark:
    exercise: Exercise
    verdict: Verdict
    answer: Answer | None = None
    file: str = ""
    outranked: list[str] = field(default_factory=list)  # Older files with another answer.

    def to_json(self) -> dict[str, object]:
        exercise, verdict = self.exercise, self.verdict
        return {
            "name": exercise.name,
            "chapter": exercise.chapter,
            "status": verdict.status,
            "message": verdict.message,
            **({"extra": True} if exercise.extra else {}),
        }


class Work:
    """One learner's files. Where several attempt an exercise, the newest counts.

    With `look_beside`, a file that was given alone may use the files in its folder that it mentions.
    The files `beside` are there to be used in that way too, and are not marked.
    """

    def __init__(
        self, files: Sequence[File], catalog: Catalog, look_beside: bool = False, beside: Sequence[File] = ()
    ) -> None:
        self.catalog = catalog
        files = [file for file in files if not _declares_exercises(file)]
        self.unusable = [file for file in files if file.problem]
        self._everything, self._look_beside = [*files, *beside], look_beside
        self._beside = beside
        self._readings: list[Reading] = []
        self._needs_pytorch = False
        limit = Limit(READING_SECONDS)
        for file in sorted((file for file in files if not file.problem), key=_recency):
            try:
                self._readings.append(limit.run(partial(Reading, file, catalog)))
            except (RecursionError, OutOfTime):
                self.unusable.append(File(file.parts, problem="holds too much tangled code to be read"))
        self.files = [reading.file for reading in self._readings]  # The usable ones, oldest first.

    @property
    def data(self) -> list[File]:
        """The files that are not code, but that the code may read."""
        return companions.data_files(self._everything)

    def chapters_met(self) -> list[Chapter]:
        names = {name for reading in self._readings for name in reading.names}
        homes = {exercise.chapter for exercise in map(self.catalog.find, names) if exercise}
        return [chapter for chapter in self.catalog.chapters if chapter.name in homes]

    def chapters_attempted(self) -> list[Chapter]:
        def is_attempted(exercise: Exercise) -> bool:
            return any(reading.shows_attempt(exercise) for reading in self._readings)

        return [each for each in self.chapters_met() if any(map(is_attempted, each.exercises.values()))]

    def mark(
        self, chapters: Sequence[Chapter], sandbox: Sandbox, runner: Runner | None = None
    ) -> Iterator[Mark]:
        """A `runner` may be shared by several pieces of one learner's work, which saves starting each."""
        exercises = [exercise for chapter in chapters for exercise in chapter.exercises.values()]
        marks = {exercise: Mark(exercise, Verdict("not_attempted")) for exercise in exercises}
        waiting = {exercise: self._candidates(exercise) for exercise in exercises}
        # A file that turns out to hold no attempt gives way to the next.
        while waiting := {each: left for each, left in waiting.items() if left and not marks[each].answer}:
            in_doubt: dict[Reading, list[Exercise]] = defaultdict(list)
            tried = {exercise: candidates.pop() for exercise, candidates in waiting.items()}
            with nullcontext(runner) if runner else Runner(sandbox) as running:
                for exercise, reading in tried.items():
                    marks[exercise], is_settled = self._by_short_cut(exercise, reading, running)
                    if not is_settled:
                        in_doubt[reading].append(exercise)
            for reading, doubted in in_doubt.items():
                marks |= self._by_replay([marks[exercise] for exercise in doubted], reading, sandbox)
            for exercise, reading in tried.items():
                if marks[exercise].answer:
                    rivals = (other for other in waiting[exercise] if not reading.uses(other))
                    marks[exercise].outranked = [each.file.name for each in rivals if each.answer(exercise)]
        return iter(marks.values())

    def code_of(self, mark: Mark) -> str:
        """The answer, after the statements and the scripts' functions that it uses."""
        if mark.answer is None:
            return ""
        program = mark.answer.program or [mark.answer.definition]
        own = [
            each.text for each in program if each is mark.answer.definition or not _only_imports_ours(each)
        ]
        words = set(re.findall(r"\w+", "\n".join(own)))
        borrowed = [
            f"# From {name}.py:\n{definitions.with_helpers(source, function)}"
            for name, source in self._modules_for(mark.answer).items()
            for function in dict.fromkeys(re.findall(r"(?m)^def (\w+)", source))
            if function in words and definitions.parse(source)
        ]
        return "\n\n".join([*borrowed, *own])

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

    def _candidates(self, exercise: Exercise) -> list[Reading]:
        """The files that may hold an attempt, with the one that counts last."""
        found = [reading for reading in self._readings if reading.may_answer(exercise)]
        # A script that a notebook brings in is part of that notebook's answer, however new it is.
        checking = [reading for reading in found if exercise.name in reading.code.last_check]
        return sorted(found, key=lambda reading: not any(other.uses(reading) for other in checking))

    def _by_short_cut(self, exercise: Exercise, reading: Reading, runner: Runner) -> tuple[Mark, bool]:
        """The mark, and whether there is no reason to doubt it."""
        answer, doubts = reading.answer(exercise), reading.doubts
        if answer is None:
            return Mark(exercise, Verdict("not_attempted")), False
        if not answer.program:
            verdict = Verdict("error", "Your function depends on too much other code.")
            return Mark(exercise, verdict, answer, reading.file.name), False
        self._note_imports(answer.program)
        verdict, has_loaded = runner.check(checker_for(exercise), answer, self._modules_for(answer))
        # Nothing else in a notebook can speed up an answer that stands alone.
        is_confirmed = verdict.status == "timeout" or doubts.shows_failure(answer)
        is_believed = verdict.status == "passed" or (is_confirmed and doubts.stands_alone(answer))
        is_settled = is_believed and has_loaded and doubts.is_whole(answer)
        return Mark(exercise, verdict, answer, reading.file.name), is_settled

    def _by_replay(self, marks: list[Mark], reading: Reading, sandbox: Sandbox) -> dict[Exercise, Mark]:
        exercises = [mark.exercise for mark in marks]
        findings = reading.replay(exercises, self._everything, sandbox, self._look_beside)
        if findings:
            self._note_imports(reading.code.statements)
        found = ((mark, findings.get(mark.exercise.name)) for mark in marks)
        return {
            mark.exercise: Mark(mark.exercise, finding.verdict, _answer(mark, finding), reading.file.name)
            for mark, finding in found
            if finding and _overrules(finding, mark)
        }

    def _note_imports(self, statements: Sequence[Statement]) -> None:
        modules = (module for statement in statements for module in statement.imports)
        self._needs_pytorch |= any(module.partition(".")[0] == "torch" for module in modules)

    def _modules_for(self, answer: Answer) -> dict[str, str]:
        """The learner's own scripts, if the answer imports one."""
        return self._scripts if self._scripts.keys() & set(answer.imports) else {}

    @cached_property
    def _scripts(self) -> dict[str, str]:
        paths = ((PurePosixPath(file.parts[-1]), file) for file in (*self._beside, *self.files))
        return {
            path.stem: file.cells[0]
            for path, file in paths
            if path.suffix == ".py" and path.stem.isidentifier() and file.cells
        }


def _declares_exercises(file: File) -> bool:
    """A teacher's file, lying beside the notebook. Its functions state the tasks, and answer nothing."""
    return companions.is_script(file) and all(each.search(file.cells[0]) for each in DECLARING)


def _only_imports_ours(statement: Statement) -> bool:
    is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
    return is_import and all(module.partition(".")[0] in LIBRARIES for module in statement.imports)


def _overrules(finding: Finding, mark: Mark) -> bool:
    """The notebook has the last word, except that an answer which cannot run in order is still marked."""
    if mark.answer is None or finding.verdict.status == "passed":
        return True
    if mark.answer.borrowed or not mark.answer.definition.cell_parses:
        return False
    if not finding.is_checked and finding.verdict.status == "error":
        return False  # An error may have cut its cell short.
    # Of two accounts of one fault, the short cut's also says which other statement raised.
    return (finding.verdict.status, finding.verdict.problem) != (mark.verdict.status, mark.verdict.problem)


def _answer(mark: Mark, finding: Finding) -> Answer:
    """The function that the replay found, which is not always the `def` that the short cut did."""
    statements = statements_of(finding.definition)
    found = Answer(statements[0] if statements else Statement(None, ""))
    return mark.answer if mark.answer and found.fingerprint in ("", mark.answer.fingerprint) else found


def _outranking(newer: str, older: str) -> str:
    folders = [f"{folder}/" for folder in PurePosixPath(newer).parents if older.startswith(f"{folder}/")]
    shared = max(map(len, folders), default=0)
    return f"{newer[shared:]} is newer than {older[shared:]}, so it counts where both have an answer."


def _recency(file: File) -> tuple[float, int, str]:
    """Of two files from the same moment, `04 (1).ipynb` and `04-Copy1.ipynb` are newer than `04.ipynb`."""
    copy = re.search(r"(?:\(|-Copy)(\d{1,4})", file.parts[-1])
    return file.modified, int(copy[1]) if copy else 0, file.name
