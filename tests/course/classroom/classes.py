"""Learners' notebooks for the small course, and ways to read the gradebook in `out`."""

import csv
import json
from pathlib import Path

from tests.course.small_course import WRONG, cells_of, notebook, worked

GOOD, BAD, SECOND = worked(), worked(double=WRONG), worked("02_second")
BLANK = notebook(cells_of("01_first"))
CANVAS_HEADER = "Student,ID,SIS User ID,SIS Login ID,Section"
MOODLE_HEADER = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Feedback comments"


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def scores(rows):
    return {student: f"{row['passed']}/{row['total']}" for student, row in rows.items()}


def students():
    return json.loads(Path("out/grades.json").read_bytes())["students"]


def marks():
    return [(student["student"], student["id"], student["passed"]) for student in students()]


def page(name):
    return Path("out", name).read_text(encoding="utf-8")


def visible_files():
    """All that a teacher sees in the gradebook, with the record."""
    paths = (path for path in Path("out").rglob("*") if path.is_file() and ".gradebook" not in path.parts)
    return {path.as_posix(): path.read_bytes() for path in paths}


def decide(*lines):
    with open("out/decisions.csv", "a", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
