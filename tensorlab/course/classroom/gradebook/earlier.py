"""Opening a folder that version 1.0.0 wrote. It kept each verdict, but not the learners' files."""

import json
from pathlib import Path
from typing import Any

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.classroom.gradebook.record import Item, Record
from tensorlab.course.classroom.gradebook.store import fingerprint_of
from tensorlab.course.classroom.people.claims import Claim, Source
from tensorlab.course.classroom.platforms import canvas, moodle


def record_from(grades: Path) -> Record:
    record = Record(runs=1)
    try:
        stored = json.loads(grades.read_bytes())
        if stored["format"] != 1:
            raise ValueError(f"its format is {stored['format']}")
        record.chapters = list(stored["chapters"])
        for row in stored["students"][0]["exercises"] if stored["students"] else ():
            record.chapters_of_old.setdefault(row["chapter"], []).append(row["name"])
        claims = [_add_student(record, student) for student in stored["students"]]
    except (ValueError, KeyError, TypeError) as error:
        advice = "Give -o another folder, or start again with --fresh, which keeps a backup."
        raise Unusable(f"{grades} cannot be read as earlier grades ({error}). {advice}") from error
    record.add_source(Source(claims))
    return record


def _add_student(record: Record, student: dict[str, Any]) -> Claim:
    claim = _claim(student)
    record.pages[claim.key] = student["feedback"]
    attempted = {row["name"]: row for row in student["exercises"] if row["status"] != "not_attempted"}
    if attempted or student["files"]:
        name = ", ".join(student["files"])
        item = Item(name, [name], "", [claim.key], claim.platform, 1, 0, late=student["late"])
        item.marks_of_old = attempted
        record.items[fingerprint_of(claim.key, name)[:12]] = item
    return claim


def _claim(student: dict[str, Any]) -> Claim:
    """The row's id may be a roster's. The names of its files show whether it is a platform's."""
    parts = [part for file in student["files"] for part in file.split("/")]
    for platform, match in (("moodle", moodle.match), ("canvas", canvas.match)):
        ids = {found["id"] for found in map(match, parts) if found}
        if len(ids) == 1 and student["id"] in ids:
            return Claim(student["student"], platform, student["id"])
    aliases = {"number": student["id"]} if student["id"] else {}
    return Claim(student["student"], "earlier", student["id"] or f"#{student['feedback']}", aliases)
