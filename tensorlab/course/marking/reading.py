"""One file of a learner's: what the short cut finds in it, and what a replay of it shows."""

import ast
import functools
import itertools
from collections.abc import Collection, Sequence
from pathlib import Path

from tensorlab.course.checking.checker import checker_for
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.observing.deadline import Limit, OutOfTime
from tensorlab.course.marking.answers import companions
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.marking.answers.doubts import Doubts
from tensorlab.course.marking.answers.files import File
from tensorlab.course.marking.answers.finding import Answer, Code
from tensorlab.course.marking.answers.statements import Statement
from tensorlab.course.marking.isolation.replay import Finding, Question, Replay
from tensorlab.course.marking.isolation.sandbox import Sandbox
from tensorlab.course.marking.isolation.wire import Opening
from tensorlab.course.records.catalog import Catalog, Chapter

FINDING_SECONDS = 10  # For all the answers in a file. A chapter takes milliseconds.


class Reading:
    def __init__(self, file: File, catalog: Catalog) -> None:
        self.file, self._catalog = file, catalog
        self.code = Code(file.cells)
        self.doubts = Doubts(file, self.code, catalog.find)
        self.names = self.code.names | self.doubts.names
        self._limit = Limit(FINDING_SECONDS)
        self._answers: dict[Exercise, Answer | None] = {}

    def answer(self, exercise: Exercise) -> Answer | None:
        """It has no program if the short cut gave up."""
        if exercise not in self._answers:
            name, stub = exercise.name, self._catalog.stub(exercise)
            try:
                self._answers[exercise] = self._limit.run(lambda: self.code.answer(name, stub))
            except OutOfTime:
                self._answers[exercise] = self.code.attempt(name, stub)
        return self._answers[exercise]

    def may_answer(self, exercise: Exercise) -> bool:
        is_named = exercise.name in self.doubts.words or exercise.name in self.file.verdicts
        return is_named and self.doubts.may_hold(exercise.name, self._catalog.stub(exercise))

    def shows_attempt(self, exercise: Exercise) -> bool:
        """As far as can be told without a replay."""
        name, stub = exercise.name, self._catalog.stub(exercise)
        _, shown = self.file.verdicts.get(name, (0, "not_attempted"))
        is_only_a_stub = self.code.touching[name] and not self.code.changes(name, stub)
        return self.may_answer(exercise) and (shown != "not_attempted" or not is_only_a_stub)

    def uses(self, other: "Reading") -> bool:
        """Whether it imports or runs that file."""
        return other is not self and companions.is_mentioned(other.file.parts[-1:], self._mentions)

    @functools.cached_property
    def _mentions(self) -> set[str]:
        return companions.mentions(self.file.cells)

    def replay(
        self, exercises: Sequence[Exercise], files: Sequence[File], sandbox: Sandbox, look_beside: bool
    ) -> dict[str, Finding]:
        """Run the file from the top among the learner's other files, as far as these exercises need."""
        questions = {exercise.name: self._question(exercise) for exercise in exercises}
        if look_beside:
            files = [*companions.neighbours(self.file, set(map(Path, sandbox.secrets))), *files]
        copy = dict(companions.contents(self.file, files))
        # What leads to all of the files is left out, as Windows allows only short paths.
        levels = zip(*(parts[:-1] for parts in (self.file.parts, *copy)), strict=False)
        shared = len(list(itertools.takewhile(lambda folders: len(set(folders)) == 1, levels)))
        cells = self.file.cells[: max(question.last for question in questions.values()) + 1]
        scripts = [file.cells[0] for file in files if companions.is_script(file)]
        opening = Opening(
            files={parts[shared:]: content for parts, content in copy.items()},
            notebook=self.file.parts[shared:],
            is_script=companions.is_script(self.file),
            imports=_installed_imports([*cells, *scripts], copy),
            tasks={name: question.checker.task for name, question in questions.items()},
            exercises=set(filter(self._catalog.find, self.names)) | questions.keys(),
        )
        return Replay(opening, self._without_training(cells, exercises), questions).findings(sandbox)

    def _question(self, exercise: Exercise) -> Question:
        checker, stub = checker_for(exercise), self._catalog.stub(exercise)
        checker.validate()
        return Question(checker, stub, *self.doubts.cells_of(exercise.name, stub, self.answer(exercise)))

    def _without_training(self, cells: list[str], exercises: Sequence[Exercise]) -> list[str]:
        """Leave out the course's own training loops, unless an answer may use what they train."""
        answers = [self.answer(exercise) for exercise in exercises]
        if not all(answer and answer.program for answer in answers):
            return cells
        needs = {name for answer in answers if answer for name in answer.needs}
        variables = {name for name in needs if self.code.touching.get(name)} - self.code.modules
        chapters = {self._catalog.chapter(exercise.chapter) for exercise in exercises}
        for loop in (loop for chapter in chapters for loop in _training_loops(chapter)):
            if not variables & (loop.binds | loop.uses_now):
                cells = [f"\n{cell}\n".replace(f"\n{loop.text}\n", "\npass\n")[1:-1] for cell in cells]
        return cells


@functools.cache
def _training_loops(chapter: Chapter) -> list[Statement]:
    """They are known by their text, which needs no tag in a learner's copy."""
    statements = (statement for cell in chapter.cells for statement in statements_of(cell))
    loops = (statement for statement in statements if isinstance(statement.node, ast.For | ast.While))
    return [loop for loop in loops if ".backward(" in loop.text]


def _installed_imports(cells: Sequence[str], own_files: Collection[tuple[str, ...]]) -> list[str]:
    own = {part.removesuffix(".py") for parts in own_files for part in parts}
    modules = {module for cell in cells for statement in statements_of(cell) for module in statement.imports}
    return sorted(module for module in modules if module.partition(".")[0] not in own)
