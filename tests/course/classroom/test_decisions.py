"""A teacher's decisions outlast every run, show in the feedback, and are never misread."""

from pathlib import Path

import pytest

from tests.course.classroom.classes import BAD, GOOD, decide, page, scores, visible_files
from tests.course.small_course import save

HEADER = "student,exercise,mark,comment,file"


@pytest.fixture(autouse=True)
def graded(grade):
    grade({"class/Ann Léa.ipynb": BAD, "class/Bo Wu.ipynb": GOOD})


@pytest.mark.parametrize(
    ("lines", "ann", "bo"),
    [
        (["Ann Léa,double,passed,,"], "3/3", "3/3"),
        (["ann lea,double,50%,,", '"Wu, Bo",center,0,,'], "2.5/3", "2/3"),
        (["Ann Léa,01_first,1,,", "Ann Léa,center,failed,,"], "2/3", "3/3"),
        (["Bo Wu,double,0,,", "*,double,1,,"], "3/3", "2/3"),
        ([",,ignore,,Bo Wu.ipynb"], "2/3", None),
    ],
)
def test_decision_holds_on_every_later_run(grade, lines, ann, bo):
    decide(*lines)
    written = Path("out/decisions.csv").read_bytes()
    for _ in range(2):
        found = scores(grade({}))
        assert (found["Ann Léa"], found.get("Bo Wu")) == (ann, bo)
    assert Path("out/decisions.csv").read_bytes() == written


def test_mark_comment_and_excuse_show_in_the_feedback(grade):
    decide(
        'Ann Léa,double,0.5,"Close, but <check> the sign",', "Ann Léa,center,excused,,", "*,,,See you Monday,"
    )
    row = grade({})["Ann Léa"]
    assert (row["double"], row["center"], row["passed"]) == ("0.5", "excused", "1.5")
    feedback = page("feedback/Ann_Léa.html")
    assert all(
        words in feedback for words in ("Close, but &lt;check&gt; the sign", "xcused", "See you Monday")
    )


@pytest.mark.parametrize(
    "content",
    [
        "student;exercise;mark;comment;file\r\nAnn Léa;double;0,5;;\r\n;;;;\r\n".encode("cp1252"),
        "Student\tExercise\tMark\nAnn Léa\tdouble\t.5\n".encode("utf-16"),
        "sep=;\nmark;student;exercise\n0.5; Ann\u00a0Léa ;Double\n",
    ],
    ids=["European Excel", "Unicode text", "columns moved"],
)
def test_file_reads_alike_however_it_was_saved(grade, content):
    assert grade({"out/decisions.csv": content})["Ann Léa"]["passed"] == "2.5"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["Anne Léa,double,1,,"], "line 2: the gradebook has no 'Anne Léa'. Did you mean 'Ann Léa'?"),
        (["Ann Léa,dubble,1,,"], "Did you mean 'double'?"),
        (["Ann Léa,double,7,,"], "a number from 0 to 1"),
        (["Ann Léa,,1,,"], "needs an exercise"),
        (["Ann Léa,double,1,Good, but late,"], "line 2"),
        (["Ann Léa,double,1,,", "Ann Léa,double,0,,"], "another mark"),
        (["Ann Léa,,,,nothing.ipynb"], "no 'nothing.ipynb'"),
    ],
)
def test_unclear_decision_stops_the_run_and_changes_nothing(run, lines, cause):
    save(Path("out/decisions.csv"), "\n".join([HEADER, *lines]))
    before = visible_files()
    result = run("grade", "-o", "out")
    assert result.code == 2 and cause in result.err and visible_files() == before
