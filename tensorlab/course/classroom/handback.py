"""`tensorlab hand-back`: fill in a platform's own sheet with the marks, and pack the feedback for it."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from tensorlab.course.base.disk import safe_stem
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import counted, in_words
from tensorlab.course.classroom.gradebook.learners import Learner
from tensorlab.course.classroom.gradebook.reports import feedback_page
from tensorlab.course.classroom.gradebook.results import Result
from tensorlab.course.classroom.grading import Options, Say, grading
from tensorlab.course.classroom.people.claims import Claim
from tensorlab.course.classroom.people.roster import Roster, read_roster
from tensorlab.course.classroom.people.tables import Row, Table, heading
from tensorlab.course.classroom.platforms import canvas, moodle
from tensorlab.course.records.catalog import Catalog

FOLDER = "hand-back"


@dataclass
class Request:
    gradebook: Path
    sheet: Path
    chapters: list[str]
    assignment: str | None = None
    points: float | None = None
    zero: bool = False
    encoding: str | None = None


class CanvasSheet:
    """Canvas's gradebook: a column for each assignment, and a row that gives each one's maximum."""

    def __init__(self, table: Table, request: Request) -> None:
        self._table = table
        top = next((row for row in table.rows if heading(row.cells[0]) == "points possible"), None)
        columns = {
            at: found
            for at, title in enumerate(table.header)
            if (found := canvas.ASSIGNMENT.fullmatch(title))
        }
        maxima = dict(enumerate(top.cells if top else ()))
        columns = {at: found for at, found in columns.items() if "read only" not in maxima.get(at, "")}
        wanted = heading(request.assignment or "")
        chosen = [
            at
            for at, found in columns.items()
            if not wanted or wanted in map(heading, (found[0], *found.groups()))
        ]
        if len(chosen) != 1:
            titles = (
                in_words((repr(found[0]) for found in columns.values()), "or")
                if columns
                else "none: add one in Canvas"
            )
            raise Unusable(f"Choose the assignment of {request.sheet} with --assignment. It has {titles}.")
        self.column, self.title = chosen[0], columns[chosen[0]]["title"]
        self._maximum = maxima.get(self.column, "")

    def maximum(self, row: Row) -> str:
        return self._maximum

    def fill(self, row: Row, mark: str | None, result: Result) -> None:
        row.cells[self.column] = mark or "EX"

    def feedback_name(self, claim: Claim, result: Result) -> str | None:
        """Canvas attaches feedback to a file that it holds, so a learner who uploaded none can get none."""
        items = [attempt.item for row in result.rows for attempt in row.attempts]
        uploads = [item for item in items or result.learner.items.values() if item.upload]
        own = [
            item.upload
            for item in uploads
            if any(key.startswith(f"canvas:{claim.id}:") for key in item.claims)
        ]
        return canvas.feedback_name(claim, max(own)) if own else None


class MoodleSheet:
    """Moodle's grading worksheet, which is for one assignment."""

    def __init__(self, table: Table, request: Request) -> None:
        self._headings = table.headings
        if "grade" not in self._headings:
            raise Unusable(
                f"{request.sheet} has no column headed Grade. Give the assignment a grade in Moodle."
            )
        self.column, self.title = self._headings.index("grade"), ""
        if any(row.values.get("scale") for row in table.rows):
            raise Unusable(f"{request.sheet} is graded on a scale. Give the assignment points in Moodle.")

    def maximum(self, row: Row) -> str:
        return row.values.get("maximum grade", "")

    def fill(self, row: Row, mark: str | None, result: Result) -> None:
        row.cells[self.column] = mark or row.cells[self.column]  # Moodle's worksheet cannot excuse.
        if "feedback comments" in self._headings:
            at = self._headings.index("feedback comments")
            row.cells[at] = row.cells[at] or f"{result.passed} of {result.possible} exercises passed."

    def feedback_name(self, claim: Claim, result: Result) -> str | None:
        return moodle.feedback_name(claim)


SHEETS: dict[str, type[CanvasSheet | MoodleSheet]] = {"canvas": CanvasSheet, "moodle": MoodleSheet}


def hand_back(request: Request, say: Say) -> None:
    roster = read_roster(request.sheet, request.encoding)
    if roster.table is None or roster.platform not in SHEETS:
        raise Unusable(
            f"{request.sheet} is neither Canvas's gradebook (Grades > Export) nor Moodle's grading worksheet "
            "(Download grading worksheet). Give the file as you downloaded it, with its headings in English."
        )
    sheet = SHEETS[roster.platform](roster.table, request)
    # The sheet is a roster too: it has the ids that marks go back by.
    options = Options([], request.gradebook, rosters=[request.sheet], encoding=request.encoding)
    with grading(options, say) as outcome:
        if request.zero and any(learner.unsettled for learner in outcome.group.learners):
            raise Unusable(
                "Some files are not yet settled as anyone's, so --zero could give their authors a zero. "
                f"See them with: tensorlab grade -o {request.gradebook} --roster {request.sheet}"
            )
        chapters = _chapters(request, outcome.chapters)
        results = {result.learner: result.only(chapters) for result in outcome.results}
        of_row = [(row, claim, results[outcome.group.of_claim(claim)]) for row, claim in roster.rows]
        feedback, lines = _fill(sheet, of_row, request, chapters)
        lines += _not_on_the_sheet(results, {result.learner for *_, result in of_row}, chapters)
        name = safe_stem(sheet.title or request.sheet.stem, 80)
        outcome.changes.write(f"{FOLDER}/{name}.csv", _as_csv(roster))
        outcome.changes.write(f"{FOLDER}/{name}-feedback.zip", _zipped(feedback))
        folder = request.gradebook / FOLDER
        outcome.lines += [
            *lines,
            f"Marks to import: {folder / name}.csv",
            f"Feedback to upload: {folder / name}-feedback.zip",
        ]


def _chapters(request: Request, graded: list[str]) -> list[str]:
    """A teacher's own chapter is named as its file is."""
    parts = [part.strip() for choice in request.chapters for part in choice.split(",")]
    own = [name for name in graded if name in (part.removesuffix(".py") for part in parts)]
    others = Catalog().choose([part for part in parts if part.removesuffix(".py") not in own])
    if lacking := [chapter.name for chapter in others if chapter.name not in graded]:
        raise Unusable(
            f"{request.gradebook} has no marks for {in_words(lacking)}. It has {in_words(graded)}."
        )
    return [*(chapter.name for chapter in others), *own] or graded


def _fill(
    sheet: CanvasSheet | MoodleSheet,
    rows: list[tuple[Row, Claim, Result]],
    request: Request,
    chapters: list[str],
) -> tuple[dict[str, str], list[str]]:
    feedback, unreachable, blank = {}, [], 0
    for row, claim, result in rows:
        row.cells += [""] * (len(row.values) - len(row.cells))
        is_present = any(map(result.is_present_for, chapters))
        gets_zero = (
            request.zero and not row.cells[sheet.column].strip()
        )  # A mark that is there already stays.
        if is_present or gets_zero or not result.possible:
            sheet.fill(row, _scaled(result, request.points, sheet.maximum(row)), result)
        else:
            blank += 1
        if is_present and (name := sheet.feedback_name(claim, result)):
            feedback[name] = feedback_page(result)
        elif is_present:
            unreachable.append(result.student)
    lines = [f"Filled in {counted(len(rows) - blank, 'mark')}, for {in_words(chapters)}."]
    if blank:
        lines.append(f"Left {counted(blank, 'row')} as they were, where none of that work was handed in.")
    if unreachable:
        lines.append(f"Canvas holds no file from {in_words(unreachable)}, so send them their pages yourself.")
    return feedback, lines


def _scaled(result: Result, points: float | None, maximum: str) -> str | None:
    """The share of what was not excused, written as the sheet writes numbers. None if all was excused."""
    if not result.possible:
        return None
    is_number = re.fullmatch(r"\d+([.,]\d+)?", maximum.strip())
    out_of = points or (float(maximum.replace(",", ".")) if is_number else 0) or len(result.rows)
    return f"{result.passed / result.possible * out_of:.2f}".replace(".", "," if "," in maximum else ".")


def _not_on_the_sheet(results: dict[Learner, Result], listed: set[Learner], chapters: list[str]) -> list[str]:
    missing = [
        result.student
        for learner, result in results.items()
        if learner not in listed and any(map(result.is_present_for, chapters))
    ]
    return [f"These have marks, but no row on the sheet: {'; '.join(missing)}."] if missing else []


def _as_csv(roster: Roster) -> str:
    assert roster.table is not None
    writer = csv.writer(text := io.StringIO(), delimiter=roster.table.delimiter)
    writer.writerows([roster.table.header, *(row.cells for row in roster.table.rows)])
    return text.getvalue()


def _zipped(pages: dict[str, str]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, page in pages.items():  # ZipInfo's fixed date makes the same pages give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), page.encode(errors="replace"), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
