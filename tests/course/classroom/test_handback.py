"""`tensorlab hand-back` fills in a platform's own sheet, and names the feedback as the platform reads it."""

import zipfile
from pathlib import Path

import pytest

from tests.course.classroom.classes import BAD, CANVAS_HEADER, GOOD, MOODLE_HEADER, decide, table
from tests.course.small_course import save

CANVAS = f"""{CANVAS_HEADER},Week 1 (501),Essay (502),Current Score
    Points Possible,,,,,30.00,5.00,(read only)
"Lee, Ann",7,007,ann,A,,4.00,80
"Wu, Bo",8,008,bo,A,,,
"Ng, Cy",9,009,cy,A,,,
"Orr, Dee",10,010,dee,A,12.00,,
"Student, Test",99,,abc,A,,,
"""
MOODLE = f"""\ufeff{MOODLE_HEADER}
Participant 12,Ann Lee,a@example.org,Submitted for grading,,"10,00",
Participant 13,Bo_Wu,b@example.org,Submitted for grading,,"10,00",Well done
Participant 14,Cy Ng,c@example.org,No submission,,"10,00",
"""


@pytest.fixture
def hand_back(grade, run):
    grade({"class/leeann_7_901_hw.ipynb": BAD, "class/wubo_8_902_hw.ipynb": GOOD})
    return lambda sheet, *options: run("hand-back", "out", save(Path("sheet.csv"), sheet), *options)


def column(name, heading):
    return [row[heading] for row in table(f"out/hand-back/{name}.csv")]


def test_canvas_gradebook_changes_only_in_that_assignments_column(hand_back):
    assert hand_back(CANVAS, "--assignment", "week 1").code == 0
    expected = CANVAS.replace("ann,A,,", "ann,A,20.00,").replace("bo,A,,", "bo,A,30.00,")
    lines = Path("out/hand-back/Week_1.csv").read_text(encoding="utf-8").splitlines()
    assert lines == [
        line.lstrip() for line in expected.splitlines()
    ]  # Canvas searches for "Points Possible".
    with zipfile.ZipFile("out/hand-back/Week_1-feedback.zip") as feedback:
        assert feedback.namelist() == ["leeann_7_901_feedback.html", "wubo_8_902_feedback.html"]
        assert b"That adds" in feedback.read("leeann_7_901_feedback.html")


def test_zero_is_given_only_when_asked_for_and_never_over_a_mark(hand_back):
    hand_back(CANVAS, "--assignment", "501", "--zero", "--points", "6")
    assert column("Week_1", "Week 1 (501)") == ["30.00", "4.00", "6.00", "0.00", "12.00", ""]


def test_excused_exercises_count_neither_way(hand_back):
    decide("leeann,double,excused,,", "wubo,1,excused,,")
    hand_back(CANVAS, "--assignment", "501")
    assert column("Week_1", "Week 1 (501)")[1:3] == ["30.00", "EX"]


def test_moodle_worksheet_keeps_its_decimal_commas_and_the_teachers_comments(hand_back):
    assert hand_back(MOODLE).code == 0
    assert column("sheet", "Grade") == ["6,67", "10,00", ""]
    assert column("sheet", "Feedback comments") == ["2 of 3 exercises passed.", "Well done", ""]
    assert zipfile.ZipFile("out/hand-back/sheet-feedback.zip").namelist() == [
        "Ann Lee_12_assignsubmission_file_feedback.html",
        "Bo Wu_13_assignsubmission_file_feedback.html",
    ]


def test_someone_with_marks_and_no_row_is_named_and_gets_nobody_a_zero(hand_back):
    sheet = MOODLE.replace("Ann Lee", "Ann Park")
    assert "no row on the sheet: leeann" in hand_back(sheet).out
    result = hand_back(sheet, "--zero")
    assert result.code == 2 and "not yet settled" in result.err


@pytest.mark.parametrize(
    ("sheet", "options", "cause"),
    [
        (CANVAS, [], "It has 'Week 1 (501)' or 'Essay (502)'"),
        (CANVAS, ["--assignment", "501", "--chapters", "2"], "no marks for 02_second"),
        ("Name,Grade\nAnn Lee,\n", [], "neither Canvas's gradebook"),
        ("Identifier,Full name\nParticipant 1,Ann Lee\n", [], "no column headed Grade"),
        ("Identifier,Full name,Grade,Scale\nParticipant 1,Ann Lee,,Poor Good\n", [], "on a scale"),
    ],
    ids=["which assignment", "not graded", "no platform's", "no grade", "a scale"],
)
def test_sheet_that_cannot_be_filled_in_says_why(hand_back, sheet, options, cause):
    result = hand_back(sheet, *options)
    assert result.code == 2 and cause in result.err and not Path("out/hand-back").exists()
