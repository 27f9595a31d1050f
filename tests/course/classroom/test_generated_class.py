"""A messy class gets exactly the expected grades. TENSORLAB_CLASS_SIZE=100 makes it a full one."""

import json
import os
import subprocess
import sys

from tests.course import generated_class
from tests.course.exercise_checks import CATALOG

SIZE = int(os.environ.get("TENSORLAB_CLASS_SIZE", 24))


def test_messy_class_gets_exactly_the_expected_grades(tmp_path):
    chapters = CATALOG.chapters if SIZE >= 100 else CATALOG.choose(["4"])
    expected = generated_class.generate(tmp_path / "class", SIZE, chapters)
    command = [sys.executable, "-m", "tensorlab", "grade", tmp_path / "class", "-o", tmp_path / "grades"]
    command.append("--count-extras")  # The generated class answers those too.
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert result.returncode == 0, result.stderr

    students = json.loads((tmp_path / "grades" / "grades.json").read_bytes())["students"]
    assert sorted(student["student"] for student in students) == sorted(expected)
    for student in students:
        row = expected[student["student"]]
        statuses = {exercise["name"]: exercise["status"] for exercise in student["exercises"]}
        assert statuses == row.statuses, student["files"]
        assert student["total"] == len(row.statuses)
        if row.note:
            assert row.note in " ".join(student["notes"])
        else:
            assert student["notes"] == []
    met = {status for row in expected.values() for status in row.statuses.values()}
    assert met >= {"passed", "failed", "error", "not_attempted"}
