"""Version 1.0.0 wrote the submission and the grades in `grading-1.0.0`, with the checks that lie there."""

import json
import zipfile
from pathlib import Path

import pytest

from tensorlab.course.checking.checker import checker_for
from tensorlab.course.classroom.grading import Options, grade_class
from tensorlab.course.records import catalog
from tensorlab.course.records.fingerprints import FROM_WHOLE_TEXT
from tests.course.small_course import save

THEN = Path(__file__).with_name("grading-1.0.0")
MAY_DIFFER = ("course_version", "isolated", "message", "notes")  # In value, though not in type.


@pytest.fixture
def grade(tmp_path, monkeypatch):
    """Grade that submission against those checks, after one edit to them, and return grades.json."""

    def run(old="", new=""):
        files = {"00_welcome": tmp_path / "exercises/00_welcome.py", "own": tmp_path / "own.py"}
        for name, path in files.items():
            save(path, (THEN / f"{name}.py.txt").read_text(encoding="utf-8").replace(old, new))
        assert any(new in path.read_text(encoding="utf-8") for path in files.values())
        monkeypatch.setattr(catalog, "CONTENT", tmp_path)
        paths, output = [THEN / "submission.zip"], tmp_path / "out"
        grade_class(Options(paths, output, ["0,own"], [THEN / "roster.csv"], [files["own"]], jobs=1), print)
        return json.loads((output / "grades.json").read_bytes())

    return run


def assert_holds(then, now):
    """Fields may be added, but none may go or change."""
    assert type(now) is type(then)
    if isinstance(then, dict):
        for key, value in then.items():
            if key in MAY_DIFFER:
                assert type(now[key]) is type(value)
            else:
                assert_holds(value, now[key])
    elif isinstance(then, list):
        for pair in zip(then, now, strict=True):
            assert_holds(*pair)
    else:
        assert now == then


def test_grades_json_has_the_fields_and_values_that_it_had(grade):
    assert_holds(json.loads((THEN / "grades.json").read_bytes()), grade())


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("", "", []),
        ("Twice as large", "Two times as large", []),
        ("That squares each number.", "Those are squares.", []),
        ('{"n": (4, 8)}', '{"n": (4, 9)}', ["00_welcome"]),
        ("x * 3", "x * 4", ["own"]),
    ],
    ids=["as it was", "a hint", "a mistake", "the cases", "a teacher's own check"],
)
def test_fingerprint_from_then_differs_only_where_the_checks_do(grade, old, new, changed):
    notes = [note for student in grade(old, new)["students"] for note in student["notes"]]
    assert [note for note in notes if "another version" in note] == [
        f"submission.zip was checked against another version of {chapter}." for chapter in changed
    ]


def test_folder_of_grades_opens_with_its_marks_whole_and_takes_more(tmp_path):
    then = json.loads((THEN / "grades.json").read_bytes())
    output = save(tmp_path / "out" / "grades.json", (THEN / "grades.json").read_bytes()).parent
    late = save(tmp_path / "李雷.py", "def double(x):\n    return x + x")
    for _ in range(2):
        grade_class(Options([late], output, jobs=1), print)
        now = json.loads((output / "grades.json").read_bytes())
        assert now["chapters"] == then["chapters"]
        assert_holds(then["students"][0], now["students"][0])
        assert [(each["id"], each["passed"]) for each in now["students"]] == [("7", 2), ("8", 1)]
    (backup,) = output.glob("backups/*/grades.json")
    assert json.loads(backup.read_bytes()) == then


def test_every_chapters_fingerprint_from_then_is_known():
    stored = json.loads(zipfile.Path(THEN / "submission.zip", "submission.json").read_bytes())["chapters"]
    del stored["own"]
    assert set(stored.values()) == FROM_WHOLE_TEXT.keys()


def test_hand_out_of_format_1_still_judges():
    (chapter,) = catalog.Catalog([THEN.with_name("hand-out-1") / "thrice.json"]).own
    check = checker_for(chapter.exercises["thrice"]).check
    right, twice, forbidden = map(check, (lambda x: x + x + x, lambda x: x + x, lambda x: x * 3))
    assert (right.status, twice.diagnosis) == ("passed", "That is only twice.")
    assert "without `mul`" in forbidden.message
