"""What earlier versions wrote and promised still holds. Never rewrite a version's folder: add another."""

import importlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tensorlab.course.records.progress import Progress
from tools import snapshot

each_version = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("course-*")), ids=lambda f: f.name
)


def tensorlab(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "tensorlab", *arguments], capture_output=True, encoding="utf-8"
    )


def attempted(output):
    return {
        row["name"]: row["status"]
        for row in json.loads(output)["exercises"]
        if row["status"] != "not_attempted"
    }


def test_no_public_name_parameter_flag_or_exercise_has_disappeared():
    assert sorted(snapshot.recorded() - snapshot.promises()) == []


def test_every_promise_is_recorded():
    assert sorted(snapshot.promises() - snapshot.recorded()) == [], "run `python -m tools.snapshot`"


@each_version
@pytest.mark.parametrize("file", ["submission.zip", "worked.ipynb"])
def test_work_gets_the_verdicts_that_it_got_then(folder, file):
    assert attempted(tensorlab("check", folder / file, "--json").stdout) == attempted(
        (folder / "verdicts.json").read_bytes()
    )


@each_version
def test_progress_is_read_and_kept(folder, tmp_path, monkeypatch):
    monkeypatch.delenv("TENSORLAB_PROGRESS", raising=False)
    progress = Progress(tmp_path)
    progress.file.parent.mkdir()
    shutil.copy(folder / "progress.json", progress.file)
    progress.record_verdict("a_new_exercise", "passed", "")
    assert Progress(tmp_path).statuses() == attempted((folder / "verdicts.json").read_bytes()) | {
        "a_new_exercise": "passed"
    }
    assert progress.notices() == []


@each_version
def test_copy_of_the_course_updates_with_its_answers(folder, tmp_path):
    (tmp_path / ".tensorlab").mkdir()
    shutil.copy(folder / "course.json", tmp_path / ".tensorlab")
    notebook = shutil.copy(folder / "worked.ipynb", tmp_path / "04_broadcasting.ipynb")
    assert tensorlab("update", tmp_path).returncode == 0
    assert attempted(tensorlab("check", notebook, "--json").stdout) == attempted(
        (folder / "verdicts.json").read_bytes()
    )


@pytest.mark.parametrize(
    ("line", "home"),
    [
        ("from tensorlab.course.cli import main", "commands.cli"),
        ("from tensorlab.course.catalog import CONTENT", "records.catalog"),
        ("from tensorlab.course.commands.launching import CONFIGURATION, WELCOME", "commands.launching"),
        ("from tensorlab.course.checking.data import TensorData", "checking.plain_data"),
        ("from tensorlab.course.checking.inputs import Spec", "checking.inputs"),
    ],
)
def test_imports_of_an_installed_script_a_hub_and_copied_exercises_still_work(line, home):
    names = {}
    exec(line, names)
    del names["__builtins__"]
    module = importlib.import_module(f"tensorlab.course.{home}")
    assert all(value is getattr(module, name) for name, value in names.items())
