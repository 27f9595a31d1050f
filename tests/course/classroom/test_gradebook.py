"""Marks accumulate from run to run, and no accident leaves the gradebook half written."""

import errno
import json
import os
import re
import shutil
import signal
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock

from tensorlab.course.classroom.gradebook import store
from tensorlab.course.classroom.gradebook.examiner import Examiner
from tensorlab.course.classroom.grading import Options, grade_class
from tensorlab.course.records import catalog
from tests.course.classroom.classes import BAD, GOOD, SECOND, page, scores, students, visible_files
from tests.course.small_course import save

WEEK = {"class/leeann_7_1_hw.ipynb": BAD, "class/wubo_8_2_hw.ipynb": GOOD}
LATE = "late/ngcy_LATE_9_3_hw.ipynb"


def test_late_work_is_added_and_only_it_is_run(grade):
    grade(WEEK)
    before = page("feedback/leeann.html")
    assert scores(grade({LATE: GOOD}, LATE)) == {"leeann": "2/3", "ngcy": "3/3", "wubo": "3/3"}
    assert "Ran 1 file." in grade.said and "Added 1 learner: ngcy." in grade.said
    assert page("feedback/leeann.html") == before


def test_another_weeks_chapter_is_added_to_the_first(grade):
    grade(WEEK, "class", "--chapters", "1")
    shutil.rmtree("class")
    rows = grade({"week2/wubo_8_5_hw.ipynb": SECOND}, "week2", "--chapters", "2")
    assert scores(rows) == {"leeann": "2/4", "wubo": "4/4"}
    assert (
        "Added 1 chapter: 02_second." in grade.said and "wubo: 3 -> 4 passed (spread passed)." in grade.said
    )


def test_same_input_again_runs_nothing_and_changes_nothing(grade, monkeypatch):
    grade(WEEK)
    before = visible_files()
    monkeypatch.delattr(Examiner, "_file")
    grade(WEEK)  # Written again, as a second download would be.
    assert visible_files() == before and "No mark has changed." in grade.said


def test_files_are_run_again_when_their_checks_change(grade, small, here, monkeypatch):
    grade(WEEK | {"class/wubo_8_3_more.ipynb": SECOND})
    shutil.rmtree("class")
    checks = shutil.copytree(small, here / "content") / "exercises" / "01_first.py"
    save(checks, checks.read_text(encoding="utf-8").replace("return x * 2", "return x + 2"))
    monkeypatch.setattr(catalog, "CONTENT", here / "content")
    assert scores(grade({})) == {"leeann": "3/4", "wubo": "3/4"}
    assert "Ran 2 files." in grade.said


@pytest.mark.parametrize(
    "order", [["class", "mail"], ["mail", "class"], ["class", "mail", "class"], ["both"]]
)
def test_correction_by_mail_counts_over_the_platforms_file(grade, order):
    os.utime(save(Path("mail/Ann Lee.ipynb"), GOOD), (1e9, 1e9))  # A download is stamped with its own time.
    paths = {"class": ["class"], "mail": ["mail/Ann Lee.ipynb"], "both": ["mail/Ann Lee.ipynb", "class"]}
    for step in order:
        rows = grade(WEEK, *paths[step])
    assert scores(rows) == {"leeann": "3/3", "wubo": "3/3"}
    double = students()[0]["exercises"][0]
    assert [each["status"] for each in double["attempts"]] == ["failed", "passed"]
    assert "as a correction" in double["why"] and "as a correction" in rows["leeann"]["notes"]


def test_new_upload_counts_over_an_earlier_correction(grade):
    grade(WEEK)
    grade({"Ann Lee.ipynb": GOOD}, "Ann Lee.ipynb")
    assert grade({"class/leeann_7_9_hw.ipynb": BAD + " "})["leeann"]["double"] == "failed"


def test_page_keeps_its_name_when_a_namesake_joins(grade):
    grade({"class/a_8_1_hw.ipynb": GOOD})
    grade({"class/a_7_2_hw.ipynb": BAD})
    assert {each["id"]: each["feedback"] for each in students()} == {
        "8": "feedback/a.html",
        "7": "feedback/a-2.html",
    }


def test_fresh_starts_again_and_keeps_a_backup(grade):
    grade(WEEK)
    before = visible_files()
    assert scores(grade({LATE: GOOD}, LATE, "--fresh")) == {"ngcy": "3/3"}
    (backup,) = Path("out/backups").iterdir()
    assert {name: (backup / name.removeprefix("out/")).read_bytes() for name in before} == before
    shutil.copy(backup / "gradebook.json", "out")
    shutil.rmtree("class")
    assert scores(grade({})) == {"leeann": "2/3", "wubo": "3/3"}


def failing_at(call, function, error):
    """The same function, except on that call."""
    calls = iter(range(1000))

    def fail(*arguments):
        if next(calls) == call:
            raise error
        return function(*arguments)

    return fail


@pytest.mark.parametrize("call", range(4))
@pytest.mark.parametrize(
    ("step", "error", "cause"),
    [
        ("fsync", OSError(errno.ENOSPC, "No space left on device"), "No space left"),
        ("fsync", KeyboardInterrupt(), ""),
        ("replace", PermissionError(errno.EACCES, "In use"), "If a spreadsheet has it open"),
    ],
    ids=["full disk", "ctrl-c", "open in a spreadsheet"],
)
def test_accident_changes_nothing_and_the_next_run_works(grade, run, monkeypatch, step, error, cause, call):
    grade(WEEK)
    before = visible_files()
    save(Path(LATE), GOOD)
    with monkeypatch.context() as patch:
        if step == "replace":
            patch.setattr(store, "replace_patiently", failing_at(call, os.replace, error))
        else:
            patch.setattr(
                store, "os", SimpleNamespace(**vars(os) | {step: failing_at(call, os.fsync, error)})
            )
        result = run("grade", LATE, "-o", "out")
    assert result.code != 0 and cause in result.err and "Traceback" not in result.err
    assert visible_files() == before
    assert scores(grade({}, LATE)) == {"leeann": "2/3", "ngcy": "3/3", "wubo": "3/3"}


def test_ctrl_c_waits_until_every_file_is_in_its_place(grade, run, monkeypatch, request):
    def interrupted(*paths):
        signal.raise_signal(signal.SIGINT)
        os.replace(*paths)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, earlier))
    grade(WEEK)
    with monkeypatch.context() as patch:
        patch.setattr(store, "replace_patiently", interrupted)
        assert run("grade", save(Path(LATE), GOOD), "-o", "out").code != 0
    after = visible_files()
    grade({})
    assert visible_files() == after and "out/feedback/ngcy.html" in after


def test_second_run_at_once_waits_for_the_first(grade):
    grade(WEEK)
    before, waiting = visible_files(), threading.Event()
    options = Options([save(Path(LATE), GOOD)], Path("out"), jobs=1)
    second = threading.Thread(target=grade_class, args=(options, lambda line: waiting.set()))
    with FileLock("out/.gradebook/lock"):
        second.start()
        assert waiting.wait(60) and visible_files() == before
    second.join()
    assert len(students()) == 3


@pytest.mark.parametrize(
    ("record", "cause"), [("{", "is damaged"), ("[]", "is damaged"), (json.dumps({"format": 2}), "newer")]
)
def test_unreadable_record_stops_the_run_and_changes_nothing(grade, run, record, cause):
    grade(WEEK)
    save(Path("out/gradebook.json"), record)
    before = visible_files()
    result = run("grade", "class", "-o", "out")
    assert result.code == 2 and cause in result.err and visible_files() == before


def test_pass_rate_leaves_out_the_absent_and_an_exercise_opens_to_who_failed(grade):
    grade(WEEK | {"r.csv": "Ann Lee\nBo Wu\nCy Ng\nDee Orr\n"}, "class", "--roster", "r.csv")
    (double,) = [part for part in page("index.html").split("<details") if "That adds &lt;two&gt;." in part][
        :1
    ]
    assert "50%" in double and 'href="feedback/Ann_Lee.html' in double


def test_feedback_shows_the_helpers_that_an_answer_used(grade):
    answer = "from tools import plus\ndef bump(x):\n    return plus(x, 2)\ndef double(x):\n    return bump(x)"
    grade({"class/a/hw.py": answer, "class/a/tools.py": "def plus(a, b):\n    return a + b  # Here."})
    text = re.sub("<[^>]*>", "", page("feedback/a.html"))
    assert "def bump(x):" in text and "# From tools.py:" in text and "# Here." in text
