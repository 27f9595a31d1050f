from pathlib import Path

import pytest

from tests.course.classroom.classes import table
from tests.course.small_course import save


@pytest.fixture
def grade(small, tensorlab_command):
    """Write these files, grade the given paths into `out`, and return the rows of grades.csv by student.

    With no paths, it grades `class` if there is one. `grade.said` is what the last run printed.
    """

    def run(contents, *arguments):
        for name, content in contents.items():
            save(Path(name), content)
        paths = arguments or ["class"] * Path("class").exists()
        result = tensorlab_command("grade", *paths, "-o", "out", "--jobs", 1)
        assert result.code == 0, result.err
        run.said = result.out
        return {row["student"]: row for row in table("out/grades.csv")}

    return run
