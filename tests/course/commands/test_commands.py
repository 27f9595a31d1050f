"""The commands that list, check and diagnose, on the small course."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tensorlab.course.commands import doctor
from tensorlab.course.commands.launching import jupyterlab_command
from tensorlab.course.records.progress import Progress
from tests.backends.gpu_switch import cupy_replaced
from tests.course.small_course import RIGHT, WRONG, cells_of, notebook, save, worked
from tests.course.verdict_table import SAMPLE_FILE

pytestmark = pytest.mark.usefixtures("small")
FIRST = Path("my-course/01_first.ipynb")
ALL_PASSED = dict.fromkeys(["double", "center", "negate"], "passed")


def test_module_is_the_same_program():
    command = [sys.executable, "-m", "tensorlab", "--help"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0 and "Usage: tensorlab" in result.stdout


def test_exercises_lists_the_fixed_fields(run):
    listing = json.loads(run("exercises", "--json").out)
    assert listing["format"] == 1
    assert listing["exercises"][0] == {"name": "double", "chapter": "01_first", "kind": "write", "hints": 3}


def test_learners_options_reach_jupyterlab_and_win():
    command = jupyterlab_command(Path(), ["--port", "9000", "--LabApp.default_url=/lab"])
    assert command[-3:] == ["--port", "9000", "--LabApp.default_url=/lab"]
    assert sum("default_url" in word for word in command) == 1


def test_progress_counts_each_chapter_and_names_the_next_exercise(started, run):
    Progress(FIRST.parent).record_verdict("double", "passed", "")
    words = run("progress").out
    assert "1 of  3" in words and "1 of 4 passed. Next: center" in words


def test_check_lists_the_chapters_met_and_exits_by_the_result(run):
    assert run("check", save(Path("a.ipynb"), worked())).code == 0
    result = run("check", save(Path("a.py"), WRONG), "--json")
    assert result.code == 1
    assert result.statuses == {"double": "failed", "center": "not_attempted", "negate": "not_attempted"}
    assert list(json.loads(result.out)["exercises"][0]) == ["name", "chapter", "status", "message"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", "", "is empty"),
        ("a.ipynb", "<!DOCTYPE html><html>", "web page"),
        ("a.ipynb", worked()[:300], "truncated"),
        ("a.ipynb", "{\n<<<<<<< HEAD\n", "merge conflict"),
        ("a.ipynb", '{"a": 1}', "not a notebook"),
        ("a.ipynb", '{"cells": [3]}', "damaged"),
        ("a.ipynb", '{"cells":' + "[" * 100_000, "damaged"),
        ("a.ipynb", "%PDF-1.7", "is a PDF"),
        ("a.zip", "PK\x03\x04 and then nothing", "damaged zip"),
        ("a.py", "print(1)", "No exercise was found"),
    ],
    ids=lambda value: value[:12],
)
def test_unusable_input_names_its_cause_and_exits_2(run, name, content, cause):
    result = run("check", save(Path(name), content), "--json")
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_missing_path_exits_2(run):
    assert run("check", "nowhere").code == run("progress", "nowhere").code == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_script_reads_alike_in_any_encoding(run, encoding):
    script = "# 我的答案\n两倍 = 2\ndef double(x):\n    return x * 两倍\n".replace("\n", "\r\n")
    assert run("check", save(Path("a.py"), script.encode(encoding)), "--json").statuses["double"] == "passed"


def test_files_merge_by_exercise_and_the_newest_attempt_counts(run):
    os.utime(save(Path("w/b.ipynb"), worked(double=WRONG)), (1e9, 1e9))
    save(Path("w/a.ipynb"), notebook(cells_of("01_first", double=RIGHT["double"])))
    save(Path("w/.ipynb_checkpoints/a.ipynb"), worked(double=WRONG))
    result = run("check", "w", "--json")
    assert result.statuses == ALL_PASSED
    assert "a.ipynb is newer than b.ipynb" in result.err


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("helpers", "TWO = 2"),
        ("helpers", "# -*- coding: latin-1 -*-\nTWO = len('éé')".encode("latin-1")),
        ("helpers", "# coding: hex\nTWO = 2  # é".encode("latin-1")),
        ("nbformat", "TWO = 2"),
        ("helpers", "import sys\nassert 'colorsys' in sys.modules\nimport colorsys\nTWO = 2"),
    ],
    ids=[
        "plain",
        "declared encoding",
        "declared nonsense",
        "named as an installed package",
        "its imports are off the clock",
    ],
)
def test_answer_may_import_the_learners_own_script(run, name, script):
    save(Path(f"w/{name}.py"), script)
    save(Path("w/a.py"), f"from {name} import TWO\ndef double(x): return x * TWO")
    assert run("check", "w", "--json").statuses["double"] == "passed"


def test_errors_show_the_learners_own_line_and_what_would_not_load(run):
    answers = {
        "double": "def double(x):\n    return x *",
        "center": "ONE = int(input())\ndef center(x):\n    return x - x.mean(ONE, True)",
        "negate": "def negate(x):\n    %time y = -x\n    !ls\n    return y / undefined",
    }
    result = run("check", save(Path("a.ipynb"), worked(**answers)), "--json")
    assert set(result.statuses.values()) == {"error"}
    assert "SyntaxError" in result.messages["double"] and "`return x *`" in result.messages["double"]
    assert "`ONE = int(input())`" in result.messages["center"]
    assert "`return y / undefined`" in result.messages["negate"]


@pytest.mark.parametrize("line", ["TWO\u00a0= 2", "TWO = (2", "from\u00a0math import e as TWO"])
def test_syntax_error_in_what_an_answer_needs_is_named(run, line):
    result = run("check", save(Path("a.ipynb"), notebook([line, "def double(x): return x * TWO"])), "--json")
    assert "needs other code of yours, which raised SyntaxError" in result.messages["double"]


def test_own_exercises_are_listed_and_checked(run):
    assert "sample_center" in run("exercises", "--exercises", SAMPLE_FILE).out
    answer = save(Path("a.py"), "def sample_apply_twice(f, x): return f(f(x))")
    result = run("check", answer, "--json", "--exercises", SAMPLE_FILE)
    assert result.statuses["sample_apply_twice"] == "passed"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "declares no exercise"),
        ("x = 1\ny = 1 / 0", "line 2: ZeroDivisionError"),
        ("from tensorlab.course.checking import *\n@exercise()\ndef double(): pass", "double already"),
        (
            "from tensorlab.course.checking import *\n@exercise()\ndef mine(): return 1 / 0",
            "mine cannot be checked",
        ),
    ],
)
def test_faulty_file_of_exercises_is_named_as_the_cause(run, source, cause):
    answer, own = save(Path("a.py"), "def mine(): return 1"), save(Path("own.py"), source)
    result = run("check", answer, "--exercises", own)
    assert result.code == 2 and cause in result.err


def test_doctor_gives_the_command_that_fits_the_driver(run, monkeypatch):
    monkeypatch.setattr(doctor.cuda, "why_unavailable", lambda: "CuPy is not installed")
    monkeypatch.setattr(doctor, "_drivers_cuda_version", lambda: 12)
    result = run("doctor")
    assert result.code == 0
    assert f'"{sys.executable}" -m pip install --upgrade "cupy-cuda12x[ctk]"' in result.out
    monkeypatch.setattr(doctor, "_drivers_cuda_version", lambda: None)
    assert "runs on the CPU" in run("doctor").out


def test_doctor_says_that_an_old_cupy_must_be_upgraded(run, monkeypatch):
    monkeypatch.setattr(doctor, "_drivers_cuda_version", lambda: 13)
    with cupy_replaced({"cupy": SimpleNamespace(__version__="13.6.0")}):
        report = " ".join(run("doctor").out.split())
    assert "CuPy 13.6.0 is installed, and tensorlab needs 14.0" in report
    assert 'install --upgrade "cupy-cuda13x[ctk]"' in report


def test_chapters_with_no_attempt_share_one_line(started, run):
    lines = run("check", "my-course").out.splitlines()
    assert lines == ["Nothing is attempted in 01_first and 02_second.", "", "0 of 4 passed."]
