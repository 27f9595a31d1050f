"""The files that grading writes: a spreadsheet, JSON, a page for each learner and one for the class."""

import csv
import functools
import json
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from tensorlab import __version__
from tensorlab.course.base.disk import replacing, write_atomically
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import counted
from tensorlab.course.classroom.learners import Learner
from tensorlab.course.classroom.results import Result
from tensorlab.course.marking.isolation.sandbox import Sandbox
from tensorlab.course.marking.work import Mark
from tensorlab.course.pictures import page
from tensorlab.course.pictures.verdicts import verdict_html
from tensorlab.course.records.catalog import Chapter

FORMAT = 1
COLUMNS = ("student", "passed", "total", "id", "late", "notes", "feedback")
FOR_EXCEL = "utf-8-sig"  # Without a byte-order mark, it takes the file for the local code page.
LONGEST_CELL = 30_000  # Excel holds little more.
LONGEST_ANSWER = 5_000  # Characters that a learner's page shows.
FEEDBACK = "feedback"
GENERATOR = '<meta name="generator" content="tensorlab">'
RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


@dataclass
class Tally:
    """How the class did on one exercise."""

    statuses: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)


def require_usable(output: Path, inputs: Sequence[Path]) -> None:
    """Fail before the work, not after it."""
    if output.resolve() in [path.resolve() for path in inputs]:
        raise Unusable(f"{output} holds the submissions. Give -o a folder of its own.")
    if output.exists() and not output.is_dir():
        raise Unusable(f"{output} is a file. Give -o a folder.")
    if (output / "grades.csv").exists():
        (output / "grades.csv").open("ab").close()  # Windows refuses while a spreadsheet has it open.


def page_names(learners: Sequence[Learner]) -> list[str]:
    """A file name for each learner that is safe, and differs from the rest on any file system."""
    taken: Counter[str] = Counter()
    names = []
    for learner in learners:
        storable = os.fsdecode(learner.name.encode(sys.getfilesystemencoding(), errors="replace"))
        name = re.sub(r"\W+", "_", storable).strip("_")[:50] or "learner"
        taken[name.casefold()] += 1
        number = taken[name.casefold()]
        suffix = f"-{number}" if number > 1 or RESERVED_ON_WINDOWS.fullmatch(name) else ""
        names.append(f"{FEEDBACK}/{name}{suffix}.html")
    return names


def write_learners_page(output: Path, result: Result, marks: Sequence[Mark]) -> None:
    chapters: dict[str, list[Mark]] = {}
    for mark in marks:
        chapters.setdefault(mark.exercise.chapter, []).append(mark)
    write_atomically(output / result.page, _render("learner.html", result=result, chapters=chapters))


def write_class(
    output: Path, results: Iterable[Result], chapters: Sequence[Chapter], sandbox: Sandbox
) -> str:
    """Write the files about the whole class, once every result is in. Returns a summary."""
    results = list(results)
    tallies = {name: Tally() for chapter in chapters for name in chapter.exercises}
    for result in results:
        for row in result.rows:
            tallies[row.name].statuses[row.status] += 1
            tallies[row.name].mistakes.update(filter(None, [row.mistake]))
    with replacing(output / "grades.csv") as table, replacing(output / "grades.json") as record:
        _write_spreadsheet(table, results, chapters)
        _write_json(record, results, chapters, sandbox)
    html = _render(
        "class.html",
        learners=results,
        chapters=chapters,
        tallies=tallies,
        sandbox=sandbox,
        version=__version__,
    )
    write_atomically(output / "index.html", html)
    _remove_stale_pages(output, {result.page for result in results})
    noted = sum(bool(result.notes) for result in results)
    learners = counted(len(results), "learner")
    return (
        f"Graded {learners} on {len(tallies)} exercises; {noted} with notes to read.\n"
        f"Grades: {output / 'grades.csv'}\nClass page: {output / 'index.html'}"
    )


def _write_spreadsheet(path: Path, results: Sequence[Result], chapters: Sequence[Chapter]) -> None:
    exercises = [name for chapter in chapters for name in chapter.exercises]
    with path.open("w", encoding=FOR_EXCEL, errors="replace", newline="") as file:
        table = csv.writer(file)
        table.writerow([*COLUMNS, *(chapter.name for chapter in chapters), *exercises])
        table.writerows(_spreadsheet_row(result, chapters) for result in results)


def _write_json(path: Path, results: list[Result], chapters: Sequence[Chapter], sandbox: Sandbox) -> None:
    grades = {
        "format": FORMAT,
        "course_version": __version__,
        "isolated": bool(sandbox.bubblewrap),
        "chapters": [chapter.name for chapter in chapters],
        "students": results,
    }
    with path.open("w", encoding="utf-8") as file:
        json.dump(grades, file, indent=1, default=_as_json)  # It converts one learner at a time.
        file.write("\n")


def _spreadsheet_row(result: Result, chapters: Sequence[Chapter]) -> list[object]:
    passed = Counter(row.chapter for row in result.rows if row.status == "passed")
    notes = " ".join(result.notes)[:LONGEST_CELL]
    about = [result.platform_id, "late" if result.late else "", notes, result.page]
    return [
        _as_text(result.student),
        result.passed,
        len(result.rows),
        *map(_as_text, about),
        *(passed[chapter.name] for chapter in chapters),
        *(row.status for row in result.rows),
    ]


def _as_text(words: str) -> str:
    """A spreadsheet would run these as formulas. One that splits at semicolons would find more of them."""
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@＝＋－＠])", r"\1'", words)


def _as_json(result: Result) -> dict[str, Any]:
    return {
        "student": result.student,
        "passed": result.passed,
        "total": len(result.rows),
        "id": result.platform_id,
        "late": result.late,
        "notes": result.notes,
        "files": result.files,
        "feedback": result.page,
        "exercises": [
            {key: getattr(row, key) for key in ("name", "chapter", "status", "message", "is_model_answer")}
            for row in result.rows
        ],
    }


def _remove_stale_pages(output: Path, current: set[str]) -> None:
    """An earlier run's page for someone who is no longer here must not be handed back as this run's."""
    kept = {name.casefold() for name in current}
    for path in (output / FEEDBACK).glob("*.html"):
        if f"{FEEDBACK}/{path.name}".casefold() not in kept and GENERATOR.encode() in path.read_bytes()[:500]:
            path.unlink()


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
    environment.filters["verdict"] = _verdict_with_answer
    return environment


def _verdict_with_answer(mark: Mark) -> Markup:
    answer = page.code_block(mark.answer.definition.text[:LONGEST_ANSWER]) if mark.answer else ""
    return Markup(verdict_html(mark.exercise.name, mark.verdict, answer))
