"""One learner's result, with everything about their files that a teacher should be told."""

import ast
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tensorlab import __version__
from tensorlab.course.base import definitions
from tensorlab.course.classroom.learners import Learner
from tensorlab.course.marking.work import Mark, Work
from tensorlab.course.records.catalog import Catalog, Chapter

TRIVIAL = 40  # In syntax nodes. Two people may well write the same answer of this size or less.


@dataclass(slots=True)  # A class has one for each learner and exercise.
class Row:
    name: str
    chapter: str
    status: str
    message: str
    mistake: str  # The same for everyone who went wrong in the same way.
    is_model_answer: bool


@dataclass
class Result:
    student: str
    platform_id: str
    late: bool
    page: str
    files: list[str]
    notes: list[str]
    rows: list[Row]

    @property
    def passed(self) -> int:
        return sum(row.status == "passed" for row in self.rows)

    @property
    def copied(self) -> list[str]:
        return [row.name for row in self.rows if row.is_model_answer]


def assess(learner: Learner, work: Work, marks: Sequence[Mark], page: str) -> Result:
    notes = [*learner.notes, *work.notes(marks), *_about_submissions(work, marks)]
    if not learner.entries:
        notes.append("Handed in nothing.")
    elif work.files and not any(mark.answer for mark in marks):
        notes.append("None of these exercises is attempted in the files.")
    rows = [
        Row(**mark.to_json(), mistake=_mistake(mark), is_model_answer=_is_model_answer(mark, work.catalog))
        for mark in marks
    ]
    files = [file.name for file in work.files]
    notes = list(dict.fromkeys(notes))
    return Result(learner.name, learner.platform_id, learner.late, page, files, notes, rows)


def _about_submissions(work: Work, marks: Sequence[Mark]) -> Iterator[str]:
    zips = {
        "/".join(file.parts[: file.submission_depth]): file.submission
        for file in work.files
        if file.submission
    }
    if len(zips) > 1:
        yield f"Handed in {len(zips)} times. Each exercise's newest attempt counts."
    for name, submission in zips.items():
        if submission.course_version != __version__:
            yield f"{name} is from version {submission.course_version} of the course; this is {__version__}."
        theirs = submission.chapters
        shared = [chapter for chapter in work.chapters_of(marks) if chapter.name in theirs]
        if changed := [
            chapter.name for chapter in shared if not chapter.has_fingerprint(theirs[chapter.name])
        ]:
            yield f"{name} was checked against another version of {', '.join(changed)}."
    for mark in marks:
        for name, submission in zips.items():
            claimed = submission.verdicts.get(mark.exercise.name)
            if mark.file.startswith(f"{name}/") and claimed == "passed" and mark.verdict.status != "passed":
                yield f"{name} records {mark.exercise.name} as passed, but it does not pass here."


def _mistake(mark: Mark) -> str:
    verdict = mark.verdict
    if verdict.status in ("passed", "not_attempted"):
        return ""
    if verdict.diagnosis:
        return verdict.diagnosis.partition("\n")[0]
    if verdict.status == "failed":
        aspect = verdict.difference.aspect if verdict.difference else "rule"
        named = {"rule": "Broke a rule.", "inputs": "Left an input wrong.", "further": verdict.problem}
        return named.get(aspect, f"Wrong {aspect}.")
    return "Took too long." if verdict.status == "timeout" else "Raised an error, or would not run."


def _is_model_answer(mark: Mark, catalog: Catalog) -> bool:
    chapter = catalog.chapter(mark.exercise.chapter)
    return mark.answer is not None and mark.answer.fingerprint in _distinctive(chapter)


@functools.cache
def _distinctive(chapter: Chapter) -> set[str]:
    """The fingerprints of the model answers that are too long to be written alike by chance."""
    names = [name for name, exercise in chapter.exercises.items() if exercise.kind in ("write", "build")]
    models = (definitions.definition_in(chapter.model_answers, name) for name in names)
    return {definitions.fingerprint(model) for model in models if model and _node_count(model) > TRIVIAL}


def _node_count(definition: ast.FunctionDef) -> int:
    return sum(1 for statement in definitions.body_of(definition) for _ in ast.walk(statement))
