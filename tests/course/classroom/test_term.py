"""Three weeks of a class that moves from Canvas to Moodle, with all that goes wrong in a term."""

import subprocess
import sys
import zipfile
from pathlib import Path

import psutil

from tests.course.classroom.classes import (
    BAD,
    CANVAS_HEADER,
    GOOD,
    MOODLE_HEADER,
    SECOND,
    decide,
    table,
    visible_files,
)
from tests.course.generated_class import zipped
from tests.course.small_course import save

CANVAS = f"""{CANVAS_HEADER},Week 1 (501)
Points Possible,,,,,6.00
"Lee, Ann",7,s1,ann,A,{{}}
"Lee, Ann",8,s2,alee,A,{{}}
"Wu, Bo",9,s3,bo,A,{{}}
"Ng, Cy",10,s4,cy,A,{{}}
"Orr, Dee",11,s5,dee,A,{{}}
"""
# Moodle numbers its participants afresh for each assignment, and here with Canvas's ids of other people.
MOODLE = f"""{MOODLE_HEADER}
Participant {{}},Ann Lee,ann@example.org,Submitted for grading,,10.00,
Participant {{}},Ann Lee,alee@example.org,Submitted for grading,,10.00,
Participant {{}},Bo Wu,bo@example.org,Submitted for grading,,10.00,
Participant {{}},Cy Ng,cy@example.org,No submission,,10.00,
Participant {{}},Dee Orr,dee@example.org,No submission,,10.00,
"""
OWN = """from tensorlab.course.checking import exercise, floats

@exercise(inputs=floats("n"))
def triple(x):
    return x * 3
"""
KILLED_AT_ITS_SECOND_FILE = """
import os, sys
from pathlib import Path
from tensorlab.course.classroom.gradebook.examiner import Examiner
from tensorlab.course.commands import cli
from tensorlab.course.records import catalog

def once(*arguments, examine=Examiner.examine):
    examine(*arguments)
    print("One is graded.", flush=True)
    input()

catalog.CONTENT, Examiner.examine = Path(sys.argv.pop(1)), once
cli.main()
"""


def from_moodle(*hand_ins):
    return zipped(
        {f"{name}_{number}_assignsubmission_file/{file}": work for name, number, file, work in hand_ins}
    )


def kill_midway(content, *arguments):
    command = [sys.executable, "-c", KILLED_AT_ITS_SECOND_FILE, content, "grade", *arguments, "-o", "out"]
    with psutil.Popen([*command, "--jobs", "1"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"One is graded."
        process.kill()


def test_a_term_ends_with_exactly_the_expected_gradebook_and_uploads(grade, run, small):
    week1 = {"leeann_7_901_hw.ipynb": GOOD, "leeann_8_902_hw.ipynb": BAD, "wubo_9_903_hw.ipynb": BAD}
    grade(
        {"week1.zip": zipped(week1), "canvas.csv": CANVAS.format(*[""] * 5)},
        "week1.zip",
        "--roster",
        "canvas.csv",
    )
    grade({"ngcy_LATE_10_904_hw.ipynb": BAD}, "ngcy_LATE_10_904_hw.ipynb")
    grade({"mail/Bo Wu fixed.ipynb": GOOD}, "mail/Bo Wu fixed.ipynb")
    decide("alee,double,0.5,The idea is right,")

    week2 = from_moodle(("Ann Lee", 7, "hw.ipynb", SECOND), ("Bo Wu", 8, "hw.ipynb", SECOND))
    save(Path("week2.zip"), week2), save(Path("week2.csv"), MOODLE.format(9, 7, 8, 11, 10))
    before = visible_files()
    kill_midway(small, "week2.zip", "--roster", "week2.csv")
    assert visible_files() == before
    grade({}, "week2.zip", "--roster", "week2.csv")
    assert "Ran 1 file." in grade.said  # What the killed run had done was not lost.

    right, wrong = "def triple(x): return x + x + x", "def triple(x): return x + 3"
    week3 = from_moodle(
        ("Ann Lee", 21, "hw.py", right), ("Ann Lee", 21, "week3.py", OWN), ("Bo Wu", 23, "hw.py", wrong)
    )
    contents = {"week3.zip": week3, "week3.csv": MOODLE.format(21, 22, 23, 24, 25), "week3.py": OWN}
    grade(contents, "week3.zip", "--roster", "week3.csv", "--exercises", "week3.py", "--chapters", "2")
    decide("Cy Ng,week3,excused,,")
    grade({}, "week1.zip")

    columns = ("student", "id", "late", "passed", "total", "double", "spread", "triple", "feedback")
    assert [tuple(map(row.get, columns)) for row in table("out/grades.csv")] == [
        ("Lee, Ann", "7", "", "4", "5", "passed", "not_attempted", "passed", "feedback/Lee_Ann.html"),
        ("Lee, Ann", "8", "", "3.5", "5", "0.5", "passed", "not_attempted", "feedback/Lee_Ann-2.html"),
        ("Ng, Cy", "10", "late", "2", "5", "failed", "not_attempted", "excused", "feedback/Ng_Cy.html"),
        ("Orr, Dee", "11", "", "0", "5", *["not_attempted"] * 3, "feedback/Orr_Dee.html"),
        ("Wu, Bo", "9", "", "4", "5", "passed", "passed", "failed", "feedback/Wu_Bo.html"),
    ]

    for sheet, *options in (["canvas.csv", "1"], ["week2.csv", "2", "--zero"], ["week3.csv", "week3"]):
        assert run("hand-back", "out", sheet, "--chapters", *options).code == 0
    uploads = Path("out/hand-back")
    filled = CANVAS.format("6.00", "5.00", "6.00", "4.00", "")
    assert (uploads / "Week_1.csv").read_bytes() == filled.replace("\n", "\r\n").encode()
    assert [row["Grade"] for row in table(uploads / "week2.csv")] == [
        "0.00",
        "10.00",
        "10.00",
        "0.00",
        "0.00",
    ]
    assert [row["Grade"] for row in table(uploads / "week3.csv")] == ["10.00", "", "0.00", "", ""]
    moodle = "_assignsubmission_file_feedback.html"
    assert {path.name: zipfile.ZipFile(path).namelist() for path in uploads.glob("*.zip")} == {
        "Week_1-feedback.zip": [
            f"{name}_feedback.html" for name in ("leeann_7_901", "leeann_8_902", "wubo_9_903", "ngcy_10_904")
        ],
        "week2-feedback.zip": [f"Ann Lee_7{moodle}", f"Bo Wu_8{moodle}"],
        "week3-feedback.zip": [f"Ann Lee_21{moodle}", f"Bo Wu_23{moodle}"],
    }
    pages = zipfile.Path(uploads / "Week_1-feedback.zip")
    assert "The idea is right" in (pages / "leeann_8_902_feedback.html").read_text(encoding="utf-8")
