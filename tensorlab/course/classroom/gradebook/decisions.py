"""`decisions.csv`: what the teacher has decided. It is theirs to edit, and no run ever changes it."""

import difflib
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import in_words
from tensorlab.course.classroom.people.tables import Row, TextFile, unguarded

NAME = "decisions.csv"
COLUMNS = ("student", "exercise", "mark", "comment", "file")
BLANK = "\ufeff" + ",".join(COLUMNS) + "\r\n"
EVERYONE = "*"
EXCUSED, IGNORE = "excused", "ignore"
WORDS = {"passed": "1", "pass": "1", "failed": "0", "fail": "0", "excuse": EXCUSED, "ex": EXCUSED}
Found = TypeVar("Found")


@dataclass
class Decision:
    where: str  # The file and the line, for a complaint.
    student: str
    exercise: str  # Or a chapter.
    mark: float | str | None  # From 0 to 1, or EXCUSED, or for a file IGNORE.
    comment: str
    file: str

    def refusal(self, words: str) -> Unusable:
        return Unusable(f"{self.where}: {words} Nothing has changed.")

    def only(
        self, found: list[Found], words: str, names: Iterable[str], describe: Callable[[Found], str]
    ) -> Found:
        """The one thing that a cell stands for. If it is not one, the teacher is told what it could be."""
        if len(found) > 1:
            raise self.refusal(
                f"{words!r} could be {in_words(map(describe, found[:5]), 'or')}. Write one of those."
            )
        if not found:
            close = difflib.get_close_matches(words, list(names), n=1)
            guess = f" Did you mean {close[0]!r}?" if close else ""
            raise self.refusal(f"the gradebook has no {words!r}.{guess}")
        return found[0]


@dataclass
class Decisions:
    about_files: list[Decision] = field(default_factory=list)
    about_marks: list[Decision] = field(default_factory=list)
    notice: str = ""


def read_decisions(path: Path, encoding: str | None = None) -> Decisions:
    if not path.exists():
        return Decisions()
    file = TextFile(path, encoding)
    if not "".join(file.lines).strip():
        return Decisions()
    table = file.table(lambda headings: len(headings.intersection(COLUMNS)) > 1)
    if table is None:
        raise file.refusal(f"needs this first line: {','.join(COLUMNS)}")
    for row in table.rows:
        # A comma in a comment that was typed without quotation marks would cut it short.
        strays = [cell for at, cell in enumerate(row.cells) if table.headings[at : at + 1] in ([], [""])]
        if stray := next(filter(str.strip, strays), ""):
            advice = "If a cell holds a comma, put quotation marks round it."
            raise file.refusal(f"has {stray.strip()!r} under no heading, in line {row.line}. {advice}")
    if repeated := [name for name in COLUMNS if table.headings.count(name) > 1]:
        raise file.refusal(f"has two columns headed {repeated[0]}.")
    found = [_decision(f"{path}, line {row.line}", row) for row in table.rows]
    texts = [text for each in found for text in (each.student, each.comment) if text]
    about_files = [each for each in found if each.file]
    return Decisions(about_files, [each for each in found if not each.file], file.notice("text", texts))


def _decision(where: str, row: Row) -> Decision:
    student, exercise, mark, comment, file = (row.values.get(column, "") for column in COLUMNS)
    decision = Decision(where, unguarded(student), unguarded(exercise), None, comment, file.removeprefix("'"))
    mark = unguarded(mark).casefold()
    if file:
        if exercise or mark not in ("", IGNORE) or not (student or mark):
            raise decision.refusal(
                f"beside a file, give either a student or the mark {IGNORE!r}, and no exercise."
            )
        decision.mark = mark or None
    elif not student:
        raise decision.refusal(f"there is no student. Write {EVERYONE} for the whole class.")
    elif mark and not exercise:
        raise decision.refusal("a mark needs an exercise or a chapter.")
    elif not (mark or comment):
        raise decision.refusal("there is no mark, comment or file, so nothing is decided.")
    elif mark:
        decision.mark = _mark(WORDS.get(mark, mark), decision)
    return decision


def _mark(text: str, decision: Decision) -> float | str:
    if text == EXCUSED:
        return text
    number = re.fullmatch(r"(\d+[.,]?\d*|[.,]\d+) ?(%?)", text)
    value = float(number[1].replace(",", ".")) / (100 if number[2] else 1) if number else -1
    if not 0 <= value <= 1:
        raise decision.refusal(f"the mark {text!r} is not passed, failed, {EXCUSED} or a number from 0 to 1.")
    return value


def line_that_settles(fingerprint: str, name: str) -> str:
    """The fingerprint comes first, so that a spreadsheet cannot take the learner's text for a formula."""
    cell = f"#{fingerprint} {name}"
    return "NAME,,,," + (f'"{cell.replace(chr(34), chr(34) * 2)}"' if re.search(r'[",;]', cell) else cell)
