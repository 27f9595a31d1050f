"""Each platform's export, named as the platform names it, gives each mark to its author."""

from pathlib import Path

import pytest

from tests.course.classroom.classes import (
    BAD,
    CANVAS_HEADER,
    GOOD,
    MOODLE_HEADER,
    SECOND,
    marks,
    scores,
    table,
)
from tests.course.generated_class import zipped
from tests.course.small_course import save, worked

METADATA = """---
submission_11:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
    :email: ann@example.org
  - :name: Cy Ng
    :sid: '009'
    :email: cy@example.org
  :created_at: 2025-03-01 20:51:51.123456000 Z
submission_12:
  :submitters:
  - :name: Bo Wu
    :sid:
    :email: bo@example.org
  :created_at: 2025-03-01 21:00:00.000000000 Z
"""
EXPORTS = {
    "canvas, small ids": (
        {"leeann_7_1_hw.ipynb": GOOD, "wubo_LATE_8_2_hw.ipynb": BAD},
        [("leeann", "7", 3), ("wubo", "8", 2)],
    ),
    "canvas, anonymous": (
        {"anon_Xk3Fp_901_hw.ipynb": GOOD, "LATE_anon_b7Qq2_902_hw.ipynb": BAD},
        [("anon_b7Qq2", "anon_b7Qq2", 2), ("anon_Xk3Fp", "anon_Xk3Fp", 3)],
    ),
    "canvas, a text entry and a link": (
        {"leeann_7_1_hw.ipynb": GOOD, "wubo_8_text.html": "<html>Sorry</html>", "ngcy_9_link.html": "<html>"},
        [("leeann", "7", 3), ("ngcy", "9", 0), ("wubo", "8", 0)],
    ),
    "canvas, a quiz": (
        {"lee_ann123_question_55_901_hw.ipynb": GOOD, "wu_bo124_question_55_902_hw.ipynb": BAD},
        [("lee_ann", "123", 3), ("wu_bo", "124", 2)],
    ),
    "a course's number and year, which are not Canvas's": (
        {"CS_101_2025_ann.ipynb": GOOD, "CS_101_2025_bo.ipynb": BAD},
        [("CS_101_2025_ann", "", 3), ("CS_101_2025_bo", "", 2)],
    ),
    "the same in lower case": (
        {"cs_101_2025_ann.ipynb": GOOD, "cs_101_2025_bo.ipynb": BAD},
        [("cs_101_2025_ann", "", 3), ("cs_101_2025_bo", "", 2)],
    ),
    "moodle, without folders": (
        {"Ann Lee_12_assignsubmission_file_hw.ipynb": GOOD, "Ann Lee_13_assignsubmission_file_hw.ipynb": BAD},
        [("Ann Lee", "12", 3), ("Ann Lee", "13", 2)],
    ),
    "moodle, several weeks": (
        {
            "week1/Ann Lee_12_assignsubmission_file/hw.ipynb": GOOD,
            "week1/Bo Wu_13_assignsubmission_file/hw.ipynb": BAD,
            "week2/Bo Wu_12_assignsubmission_file/hw.ipynb": SECOND,
        },
        [("Ann Lee", "12", 3), ("Bo Wu", "13", 3)],
    ),
    "gradescope, with a pair": (
        {
            "assignment_5_export/submission_metadata.yml": METADATA,
            "assignment_5_export/submission_11/hw.ipynb": GOOD,
            "assignment_5_export/submission_12/hw.ipynb": BAD,
        },
        [("Ann Lee", "007", 3), ("Bo Wu", "bo@example.org", 2), ("Cy Ng", "009", 3)],
    ),
    "blackboard, with a second attempt": (
        {
            "Week_3_alee_attempt_2025-03-01-12-51-51.txt": "Name: Ann Lee (alee)\nAssignment: Week_3\n",
            "Week_3_alee_attempt_2025-03-01-12-51-51_z.ipynb": BAD,
            "Week_3_alee_attempt_2025-03-02-09-00-00_a.ipynb": GOOD,
            "Week_3_b_wu_attempt_2025-03-01-13-00-00_hw.ipynb": BAD,
        },
        [("Ann Lee", "alee", 3), ("b_wu", "b_wu", 2)],
    ),
    "brightspace, with a second attempt": (
        {
            "5501-7702 - Ann Lee - Mar 1, 2025 105 PM/hw.ipynb": GOOD,
            "5501-7702 - Ann Lee - Mar 1, 2025 1251 PM/hw.ipynb": BAD,
            "5502-7702 - Bo Wu-Ng - Mar 1, 2025 900 AM - hw.ipynb": BAD,
            "index.html": "<html></html>",
        },
        [("Ann Lee", "5501", 3), ("Bo Wu-Ng", "5502", 2)],
    ),
    "folders by section": (
        {"Section A/ann/01.ipynb": GOOD, "Section B/ann/01.ipynb": BAD, "Section B/bo.ipynb": GOOD},
        [("ann", "", 3), ("ann", "", 2), ("bo", "", 3)],
    ),
    "folders by week": (
        {"week1/ann.ipynb": GOOD, "week1/bo.ipynb": BAD, "week2/ann.ipynb": SECOND},
        [("ann", "", 4), ("bo", "", 2)],
    ),
    "a folder for each learner, by week inside": (
        {"ann/week1/hw.ipynb": GOOD, "ann/week2/hw.ipynb": SECOND, "bo/week1/hw.ipynb": BAD},
        [("ann", "", 4), ("bo", "", 2)],
    ),
}


@pytest.mark.parametrize("is_zipped", [True, False], ids=["as downloaded", "unpacked"])
@pytest.mark.parametrize(("files", "expected"), EXPORTS.values(), ids=EXPORTS)
def test_export_gives_each_mark_to_its_author(grade, files, expected, is_zipped):
    if is_zipped:
        grade({"export.zip": zipped(files)}, "export.zip")
    else:
        grade({f"class/{name}": content for name, content in files.items()})
    assert marks() == expected
    assert "Whose" not in grade.said


def test_moodles_number_is_not_the_rosters_id(grade):
    contents = {
        "class/Ann Lee_2_assignsubmission_file/hw.ipynb": GOOD,
        "r.csv": "Name,ID\nAnn Lee,1\nBo Wu,2\n",
    }
    assert scores(grade(contents, "class", "--roster", "r.csv")) == {"Ann Lee": "3/3", "Bo Wu": "0/3"}


def test_moodles_worksheet_gives_lateness_and_tells_namesakes_apart(grade):
    sheet = f"""{MOODLE_HEADER}
Participant 12,Ann Lee,a@example.org,Submitted for grading - 2 hours late,,10.00,
Participant 13,Ann Lee,b@example.org,Submitted for grading,,10.00,
"""
    files = {f"class/Ann Lee_{n}_assignsubmission_file/x.ipynb": work for n, work in ((13, BAD), (12, GOOD))}
    grade(files | {"sheet.csv": sheet}, "class", "--roster", "sheet.csv")
    assert marks() == [("Ann Lee", "12", 3), ("Ann Lee", "13", 2)]
    assert [row["late"] for row in table("out/grades.csv")] == ["late", ""]


@pytest.mark.parametrize(
    "folders",
    [
        ["Team A_40_assignsubmission_file"],
        ["Team A-Ann Lee_1_assignsubmission_file", "Team A-Bo Wu-Ng_2_assignsubmission_file"],
    ],
)
def test_moodle_groups_mark_reaches_every_member(grade, folders):
    sheet = "Identifier,Full name,Group\nParticipant 1,Ann Lee,Team A\nParticipant 2,Bo Wu-Ng,Team A\n"
    files = {f"class/{folder}/x.ipynb": GOOD for folder in folders}
    rows = grade(files | {"s.csv": sheet + "Participant 40,Cy Ng,Team B\n"}, "class", "--roster", "s.csv")
    assert scores(rows) == {"Ann Lee": "3/3", "Bo Wu-Ng": "3/3", "Cy Ng": "0/3"}


def test_canvas_id_reaches_someone_whose_name_has_changed(grade):
    roster = f'{CANVAS_HEADER}\n"Park, Ann",7,s1,ann,A\n"Wu, Bo",8,s2,bo,A\n'
    rows = grade({"class/leeann_7_1_hw.ipynb": GOOD, "r.csv": roster}, "class", "--roster", "r.csv")
    assert scores(rows) == {"Park, Ann": "3/3", "Wu, Bo": "0/3"}


def test_pdf_beside_a_notebook_gets_a_note(grade):
    row = grade({"class/a_7_1_hw.ipynb": GOOD, "class/a_7_2_report.pdf": b"%PDF-1.4"})["a"]
    assert row["passed"] == "3" and "report.pdf" in row["notes"]


def test_damaged_gradescope_metadata_stops_the_run(small, tensorlab_command):
    save(Path("class/submission_metadata.yml"), "submission_11: [")
    save(Path("class/submission_11/hw.ipynb"), GOOD)
    result = tensorlab_command("grade", "class", "-o", "out")
    assert result.code == 2 and "submission_metadata.yml is damaged" in result.err


@pytest.mark.parametrize(
    "names",
    [
        ("a_7_1_hw.ipynb", "a_7_2_tools.py"),
        ("a_7_assignsubmission_file_hw.ipynb", "a_7_assignsubmission_file_tools.py"),
        ("a/work/hw.ipynb", "a/work/tools.py"),
    ],
)
def test_helper_is_imported_by_the_name_that_its_author_gave_it(grade, names):
    work = worked(double="from tools import twice\ndef double(x):\n    return twice(x)")
    contents = zip(names, (work, "def twice(x):\n    return x + x"), strict=True)
    assert scores(grade({f"class/{name}": content for name, content in contents})) == {"a": "3/3"}
