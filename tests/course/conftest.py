"""A small course of its own, so that tests of the tools do not depend on the real chapters' wording."""

import io
import json
import os
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

import pytest

from tensorlab.course.commands import cli
from tensorlab.course.records import catalog
from tests.course import small_course
from tests.course.outputs import library, shown  # noqa: F401


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def statuses(self):
        return {row["name"]: row["status"] for row in json.loads(self.out)["exercises"]}

    @property
    def messages(self):
        return {row["name"]: row["message"] for row in json.loads(self.out)["exercises"]}


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder, with saved progress on."""
    folder = tmp_path / "我的 work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("TENSORLAB_PROGRESS", raising=False)
    return folder


@pytest.fixture(scope="session")
def small_content(tmp_path_factory):
    return small_course.write(tmp_path_factory.mktemp("content"))


@pytest.fixture
def small(small_content, here, monkeypatch):
    """Put the small course in place of the real one, in this process."""
    monkeypatch.setattr(catalog, "CONTENT", small_content)
    return small_content


@pytest.fixture
def tensorlab_command(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tensorlab", *map(str, arguments)])
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ending:
            cli.main()
        return Outcome(int(ending.value.code or 0), out.getvalue(), err.getvalue())

    return run


@pytest.fixture
def run(tensorlab_command):
    """A short name, for tests that give many commands."""
    return tensorlab_command


@pytest.fixture
def started(small, tensorlab_command):
    """A learner's copy of the small course, in `my-course`."""
    assert tensorlab_command("start", "--copy-only").code == 0


@pytest.fixture
def bubblewrap():
    if shutil.which("bwrap") is None:
        stop = pytest.fail if os.environ.get("TENSORLAB_TEST_ALL") else pytest.skip
        stop("This test needs bubblewrap (`bwrap`) on PATH.")
