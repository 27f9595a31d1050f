"""One learner's result: the attempt that counts at each exercise, and all that their teacher should know."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath

from tensorlab import __version__
from tensorlab.course.classroom.gradebook.decisions import EVERYONE, EXCUSED, Decision
from tensorlab.course.classroom.gradebook.jobs import Job
from tensorlab.course.classroom.gradebook.learners import Learner
from tensorlab.course.classroom.gradebook.recency import oldest_first, why_newer
from tensorlab.course.classroom.gradebook.record import Item, Record
from tensorlab.course.classroom.gradebook.store import Store
from tensorlab.course.marking.answers.documents import is_named_as_code
from tensorlab.course.records.catalog import Catalog, extras_of

MEANT_AS_WORK = re.compile(r"\.(zip|pdf|html?|docx?|odt|rtf|pages|rar|7z|gz|tar)$", re.IGNORECASE)


@dataclass
class Attempt:
    item: Item
    status: str
    message: str
    mistake: str = ""  # The same for everyone who went wrong in the same way.
    fingerprint: str = ""  # Of the answer.
    is_model_answer: bool = False
    is_further: bool = False  # It failed only on a case that learners are not given.
    text: str = ""
    html: str = ""


@dataclass
class Row:
    name: str
    chapter: str
    attempts: list[Attempt]  # Oldest first. The last one counts.
    decided: float | str | None = None  # The teacher's mark.
    comments: list[str] = field(default_factory=list)

    @property
    def attempt(self) -> Attempt | None:
        return self.attempts[-1] if self.attempts else None

    @property
    def checked(self) -> str:
        return self.attempt.status if self.attempt else "not_attempted"

    @property
    def status(self) -> str:
        if self.decided is None:
            return self.checked
        return EXCUSED if self.decided == EXCUSED else "passed" if self.decided == 1 else "failed"

    @property
    def mark(self) -> float:
        return self.decided if isinstance(self.decided, float) else float(self.status == "passed")

    @property
    def why(self) -> str:
        """Why the last attempt counts, if there were others."""
        return why_newer(self.attempts[-1].item, self.attempts[-2].item) if len(self.attempts) > 1 else ""


@dataclass
class Result:
    learner: Learner
    rows: list[Row]
    handed_in: set[str]  # The chapters that a file of theirs holds.
    files: list[str]
    notes: list[str]
    comments: list[str]
    late: bool
    extras: list[Row] = field(default_factory=list)  # Attempted, and shown, but not counted.

    @property
    def student(self) -> str:
        return self.learner.person.name

    @property
    def passed(self) -> float:
        return points(self.rows)

    @property
    def possible(self) -> int:
        return sum(row.status != EXCUSED for row in self.rows)

    @property
    def copied(self) -> list[str]:
        return [row.name for row in self.rows if row.attempt and row.attempt.is_model_answer]

    def is_present_for(self, chapter: str) -> bool:
        rows = (row for row in self.rows if row.chapter == chapter)
        return chapter in self.handed_in or any(isinstance(row.decided, float) for row in rows)

    def only(self, chapters: Sequence[str]) -> "Result":
        rows = [row for row in self.rows if row.chapter in chapters]
        files = list(dict.fromkeys(each.item.name for row in rows for each in row.attempts))
        extras = [row for row in self.extras if row.chapter in chapters]
        return replace(self, rows=rows, files=files, extras=extras)


def points(rows: Sequence[Row]) -> float:
    """A whole number, unless the teacher has given part of a mark."""
    total = round(sum(row.mark for row in rows), 4)
    return int(total) if total == int(total) else total


@dataclass
class Assessor:
    record: Record
    store: Store
    catalog: Catalog
    exercises: dict[str, list[str]]  # Of each chapter in the gradebook.

    def result_of(self, learner: Learner, jobs: list[Job]) -> Result:
        attempts, handed_in, notes = self._attempts(learner, jobs)
        rows = [
            Row(name, chapter, _in_order(attempts.get(name, []), jobs))
            for chapter, names in self.exercises.items()
            for name in names
        ]
        extras = [
            Row(name, chapter.name, _in_order(attempts[name], jobs))
            for chapter in self.catalog.chapters
            if chapter.name in self.exercises
            for name in extras_of([chapter])
            if name in attempts and name not in self.exercises[chapter.name]
        ]
        comments = [*learner.remarks, *self._apply(learner.decisions, rows + extras)]
        items = oldest_first(list(learner.items.values()))
        notes = [*_about_files(learner, items, rows + extras), *notes, *self._about_submissions(rows)]
        late = any(item.late for item in items) or any(claim.late for claim in learner.person.claims)
        files = list(dict.fromkeys(item.name for item in items if not item.problem))
        return Result(learner, rows, handed_in, files, list(dict.fromkeys(notes)), comments, late, extras)

    def _attempts(
        self, learner: Learner, jobs: list[Job]
    ) -> tuple[dict[str, list[Attempt]], set[str], list[str]]:
        attempts: dict[str, list[Attempt]] = {}
        handed_in, notes = set(), []
        for item in learner.items.values():
            for name, old in item.marks_of_old.items():
                attempt = Attempt(item, old["status"], old["message"], is_model_answer=old["is_model_answer"])
                attempt.mistake = old["message"].partition("\n")[0]
                attempts.setdefault(name, []).append(attempt)
                handed_in.add(old["chapter"])
        for job in jobs:
            for chapter in filter(job.verdicts.__contains__, self.exercises):
                stored = self.store.facts(job.verdicts[chapter])
                handed_in.add(chapter)
                notes += stored["notes"]
                for name, described in stored["exercises"].items():
                    attempts.setdefault(name, []).append(Attempt(job.item, **described))
        return attempts, handed_in, notes

    def _apply(self, decisions: list[Decision], rows: list[Row]) -> Iterator[str]:
        """A decision on one learner, or one exercise, outranks a wider one. Yields general comments."""
        yield from (decision.comment for decision in decisions if not decision.exercise)
        made: dict[tuple[str, tuple[bool, bool]], Decision] = {}
        scoped = [(self._exercises_meant(each), each) for each in decisions if each.exercise]
        for names, decision in sorted(scoped, key=lambda pair: _narrowness(*pair)):
            for row in (row for row in rows if row.name in names):
                if decision.comment and decision.comment not in row.comments:
                    row.comments.append(decision.comment)
                if decision.mark is not None:
                    other = made.setdefault((row.name, _narrowness(names, decision)), decision)
                    if other.mark != decision.mark:
                        raise decision.refusal(
                            f"{other.where} gives {row.name} another mark. Delete one of them."
                        )
                    row.decided = decision.mark

    @cached_property
    def _every_chapter(self) -> dict[str, list[str]]:
        return {chapter.name: list(chapter.exercises) for chapter in self.catalog.chapters} | self.exercises

    def _exercises_meant(self, decision: Decision) -> list[str]:
        words, chapters = decision.exercise.casefold(), self._every_chapter
        exercises = [name for names in chapters.values() for name in names]
        found = [[name] for name in exercises if name.casefold() == words]
        found = found or [names for chapter, names in chapters.items() if _is_called(chapter, words)]
        return decision.only(found, decision.exercise, [*chapters, *exercises], str)

    def _about_submissions(self, rows: list[Row]) -> Iterator[str]:
        for row in rows:
            if row.attempt and row.attempt.item.submission:
                said = self.record.submissions[row.attempt.item.submission]
                name, theirs = said["zip"], said["chapters"].get(row.chapter)
                if (version := said["course_version"]) != __version__:
                    yield f"{name} is from version {version} of the course; this is {__version__}."
                if theirs and not self.catalog.chapter(row.chapter).has_fingerprint(theirs):
                    yield f"{name} was checked against another version of {row.chapter}."
                is_lost = row.checked != "passed" and not row.attempt.is_further
                if said["verdicts"].get(row.name) == "passed" and is_lost:
                    yield f"{name} records {row.name} as passed, but it does not pass here."


def _in_order(attempts: list[Attempt], jobs: list[Job]) -> list[Attempt]:
    """A script that a notebook brings in is part of that notebook's attempt, and not one of its own."""
    if len(attempts) < 2:
        return attempts
    by_item = {id(attempt.item): attempt for attempt in attempts}
    parts = {id(each) for job in jobs if id(job.item) in by_item for each in job.companions}
    whole = [each.item for each in attempts if id(each.item) not in parts] or [each.item for each in attempts]
    return [by_item[id(item)] for item in oldest_first(whole)]


def _narrowness(names: list[str], decision: Decision) -> tuple[bool, bool]:
    return decision.student != EVERYONE, [decision.exercise.casefold()] == [name.casefold() for name in names]


def _is_called(chapter: str, words: str) -> bool:
    number, _, title = chapter.casefold().partition("_")
    return words == chapter.casefold() or (number.isdigit() and words.zfill(2) in (number, title))


def _about_files(learner: Learner, items: list[Item], rows: list[Row]) -> Iterator[str]:
    """A picture or a saved model beside a notebook is no news. A PDF may be meant as part of the work."""
    if learner.unsettled:
        yield learner.person.doubt
    if not items:
        yield "Handed in nothing."
    usable = [item for item in items if not item.problem]
    for item in items:
        name = item.own_path[-1]
        if item.problem and (not usable or is_named_as_code(name) or MEANT_AS_WORK.search(name)):
            yield item.complaint
    if usable and not any(row.attempts for row in rows):
        yield "None of these exercises is attempted in the files."
    for row in rows:
        if len(row.attempts) > 1 and row.attempts[-1].fingerprint != row.attempts[-2].fingerprint:
            newer, older = _apart(row.attempts[-1].item.name, row.attempts[-2].item.name)
            yield f"{newer} is newer than {older}, as {row.why}. It counts where both have an answer."


def _apart(newer: str, older: str) -> tuple[str, str]:
    """Two paths without the folders that they share."""
    folders = [f"{folder}/" for folder in PurePosixPath(newer).parents if older.startswith(f"{folder}/")]
    shared = max(map(len, folders), default=0)
    return newer[shared:], "its earlier version" if newer == older else older[shared:]
