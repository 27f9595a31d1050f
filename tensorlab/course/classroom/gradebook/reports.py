"""What is derived from the record: a spreadsheet, JSON, and pages for the class and each learner."""

import csv
import functools
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from tensorlab import __version__
from tensorlab.course.classroom.gradebook.decisions import EXCUSED, line_that_settles
from tensorlab.course.classroom.gradebook.learners import FEEDBACK
from tensorlab.course.classroom.gradebook.recency import time_of
from tensorlab.course.classroom.gradebook.results import Attempt, Result, Row, points
from tensorlab.course.classroom.gradebook.store import Changes
from tensorlab.course.marking.isolation.sandbox import Sandbox
from tensorlab.course.pictures import page

FORMAT = 1
COLUMNS = ("student", "passed", "total", "id", "late", "notes", "feedback")
FOR_EXCEL = "utf-8-sig"  # Without a byte-order mark, it takes the file for the local code page.
LONGEST_CELL = 30_000  # Excel holds little more.
GENERATOR = '<meta name="generator" content="tensorlab">'


@dataclass
class Tally:
    """How an exercise went, among those who handed its chapter in and were not excused."""

    name: str
    rows: list[tuple[Result, Row]]

    def having(self, *statuses: str) -> list[tuple[Result, Row]]:
        return [(result, row) for result, row in self.rows if row.status in statuses]

    @property
    def wrong(self) -> list[tuple[Result, Row]]:
        return self.having("failed", "error", "timeout")

    @property
    def mistakes(self) -> list[tuple[str, int]]:
        found = (row.attempt.mistake for _, row in self.wrong if row.attempt)
        return Counter(filter(None, found)).most_common(3)


@dataclass
class Reports:
    results: Sequence[Result]
    exercises: dict[str, list[str]]  # Of each chapter.
    sandbox: Sandbox

    def write_tables(self, changes: Changes) -> None:
        changes.write("grades.csv", self._spreadsheet().encode(FOR_EXCEL, errors="replace"))
        changes.write("grades.json", json.dumps(self._as_json()) + "\n")

    def write_pages(self, changes: Changes, output: Path) -> None:
        values = dict(
            learners=self.results, tallies=self._tallies(), sandbox=self.sandbox, version=__version__
        )
        changes.write("index.html", _render("class.html", **values))
        for result in self.results:
            changes.write(result.learner.page, feedback_page(result))
        # The page of someone who turned out to be someone else must not be handed back.
        kept = {result.learner.page.casefold() for result in self.results}
        for path in (output / FEEDBACK).glob("*.html"):
            if (
                f"{FEEDBACK}/{path.name}".casefold() not in kept
                and GENERATOR.encode() in path.read_bytes()[:500]
            ):
                changes.remove(path)

    def _tallies(self) -> dict[str, list[Tally]]:
        tallies = {name: Tally(name, []) for names in self.exercises.values() for name in names}
        for result in self.results:
            present = set(filter(result.is_present_for, self.exercises))
            for row in result.rows:
                if row.chapter in present and row.status != EXCUSED:
                    tallies[row.name].rows.append((result, row))
        return {chapter: [tallies[name] for name in names] for chapter, names in self.exercises.items()}

    def _spreadsheet(self) -> str:
        table = csv.writer(text := io.StringIO())
        table.writerow(
            [*COLUMNS, *self.exercises, *(name for names in self.exercises.values() for name in names)]
        )
        for result in self.results:
            notes = " ".join(result.notes)[:LONGEST_CELL]
            about = [result.learner.person.id, "late" if result.late else "", notes, result.learner.page]
            by_chapter = [
                points([row for row in result.rows if row.chapter == each]) for each in self.exercises
            ]
            cells = [row.mark if 0 < row.mark < 1 else row.status for row in result.rows]
            start = [_as_text(result.student), result.passed, len(result.rows), *map(_as_text, about)]
            table.writerow([*start, *by_chapter, *cells])
        return text.getvalue()

    def _as_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "course_version": __version__,
            "isolated": bool(self.sandbox.bubblewrap),
            "chapters": list(self.exercises),
            "students": list(map(_student_as_json, self.results)),
        }


def feedback_page(result: Result) -> str:
    chapters: dict[str, list[Row]] = {}
    for row in result.rows:
        chapters.setdefault(row.chapter, []).append(row)
    return _render("learner.html", result=result, chapters=chapters)


def _as_text(words: str) -> str:
    """A spreadsheet would run these as formulas. One that splits at semicolons would find more of them."""
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", words)


def _student_as_json(result: Result) -> dict[str, Any]:
    return {
        "student": result.student,
        "passed": result.passed,
        "total": len(result.rows),
        "id": result.learner.person.id,
        "late": result.late,
        "notes": result.notes,
        "files": result.files,
        "feedback": result.learner.page,
        "comments": result.comments,
        "exercises": list(map(_row_as_json, result.rows)),
        "extras": list(map(_row_as_json, result.extras)),
    }


def _row_as_json(row: Row) -> dict[str, Any]:
    return {
        "name": row.name,
        "chapter": row.chapter,
        "status": row.status,
        "message": row.attempt.message if row.attempt else "",
        "is_model_answer": bool(row.attempt and row.attempt.is_model_answer),
        "mark": row.mark,
        "comments": row.comments,
        "attempts": [
            {
                "file": each.item.name,
                "fingerprint": each.fingerprint,
                "time": _when(each),
                "status": each.status,
            }
            for each in row.attempts
        ],
        "why": row.why,
    }


def _when(attempt: Attempt) -> str:
    try:
        return (
            datetime.fromtimestamp(time).isoformat(" ", "minutes") if (time := time_of(attempt.item)) else ""
        )
    except (OverflowError, OSError, ValueError):  # A learner's clock may say anything.
        return ""


def _render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["prose"] = lambda words: Markup(page.prose(words))
    environment.filters["when"] = _when
    environment.globals.update(points=points, line_that_settles=line_that_settles)
    return environment
