"""An optional exercise is off the core path, and still counts. An extra one counts only when asked for."""

import json
import zipfile
from pathlib import Path

import pytest

from tensorlab.course import show_progress
from tensorlab.course.records import catalog
from tensorlab.course.records.progress import Progress
from tests.course import small_course
from tests.course.classroom.classes import table
from tests.course.small_course import RIGHT, cells_of, notebook, save

EXTRA = '@exercise(inputs=floats("n"), extra=True)\ndef halve(x):\n    return x / 2\n'
WRONG_EXTRA = "def halve(x):\n    return x"
CORE = f"{RIGHT['double']}\n{RIGHT['negate']}\n"
COUNTED = f"{CORE}{RIGHT['center']}\n"


@pytest.fixture(autouse=True)
def course(here, tmp_path, monkeypatch):
    """The small course, in whose first chapter `center` is optional and `halve` is an extra."""
    root = small_course.write(tmp_path / "content")
    declarations = root / "exercises" / "01_first.py"
    save(declarations, declarations.read_text() + EXTRA)
    cells = json.loads(notebook([*cells_of("01_first"), "def halve(x):\n    ...\n\n\ncheck(halve)"]))
    cells["cells"][4]["source"] = "### Exercise: `center` ★☆☆ (optional)"
    save(root / "notebooks" / "01_first.ipynb", json.dumps(cells))
    monkeypatch.setattr(catalog, "CONTENT", root)


def test_next_leaves_optional_exercises_until_the_core_path_is_passed(run, shown):
    run("start", ".", "--copy-only")
    Progress().record_verdict("double", "passed", "")
    assert "1 of 3 passed, and 0 of 2 optional. Next: negate" in run("progress").out
    Progress().record_verdict("center", "failed", "")
    Progress().record_verdict("negate", "passed", "")
    assert "Next: spread" in run("progress").out
    Progress().record_verdict("spread", "passed", "")
    show_progress()
    assert "3 of 3 exercises passed</b> on the core path, and 0 of 2 optional" in shown[-1].html
    assert '#cell-id=cell4"' in shown[-1].html and "center</code> (optional)" in shown[-1].html
    assert "01 First: 2 of 2 passed, and 0 of 2 optional" in shown[-1].words


def test_check_exits_by_the_optional_exercises_but_not_by_the_extras(run):
    assert run("check", save(Path("core.py"), CORE)).code == 1
    work = save(Path("work.py"), COUNTED + WRONG_EXTRA)
    result = run("check", work)
    assert result.code == 0
    assert "halve (extra): failed" in result.out and "3 of 3 passed, and 0 of 1 extra" in result.out
    rows = json.loads(run("check", work, "--json").out)["exercises"]
    assert [(row["name"], row["status"]) for row in rows if row.get("extra")] == [("halve", "failed")]
    asked = run("check", work, "--count-extras")
    assert asked.code == 1 and "3 of 4 passed." in asked.out


def graded(run, *arguments):
    result = run("grade", *arguments, "-o", "out", "--jobs", 1)
    assert result.code == 0, result.err
    (row,) = table("out/grades.csv")
    return row["passed"], row["total"]


def test_an_extra_is_shown_in_the_grades_and_is_not_counted(run):
    assert graded(run, save(Path("Ann Lee.py"), CORE + WRONG_EXTRA)) == ("2", "3")
    (student,) = json.loads(Path("out/grades.json").read_bytes())["students"]
    assert [(row["name"], row["status"]) for row in student["extras"]] == [("halve", "failed")]
    assert "halve" in Path("out", student["feedback"]).read_text(encoding="utf-8")


def test_an_extra_alone_does_not_bring_its_chapter_into_the_total(run):
    assert graded(run, save(Path("Ann Lee.py"), f"{RIGHT['spread']}\n{WRONG_EXTRA}")) == ("1", "1")


@pytest.mark.parametrize("asking", [["--count-extras"], ["--chapters", "1,halve"], ["--chapters", "halve"]])
def test_a_teacher_can_count_an_extra_and_the_gradebook_remembers(run, asking):
    work = save(Path("Ann Lee.py"), CORE + "def halve(x):\n    return x * 0.5")
    assert graded(run, work) == ("2", "3")
    assert graded(run, *asking) == ("3", "4")
    assert graded(run, work) == ("3", "4")


@pytest.mark.parametrize(
    ("asking", "points"), [([], 3), (["--count-extras"], 4), (["--chapters", "halve"], 4)]
)
def test_gradescope_gives_points_for_an_extra_only_when_asked(run, asking, points):
    assert f"points to {points}." in run("gradescope", "-o", "a.zip", "--chapters", 1, *asking).out
    arguments = zipfile.Path("a.zip", "run_autograder").read_text().rpartition("--gradescope")[2].split()
    graded(run, save(Path("work.py"), CORE + WRONG_EXTRA), "--gradescope", *arguments)
    tests = json.loads(Path("out/results.json").read_bytes())["tests"]
    assert (len(tests), sum(test["max_score"] for test in tests)) == (4, points)
