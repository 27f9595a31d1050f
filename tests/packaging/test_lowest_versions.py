"""The course works on the lowest versions that pyproject.toml allows. Needs the network."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.notebooks.outputs import assert_full_marks
from tests.packaging.environments import new_python, run, uv_install
from tools.notebook import ROOT, chapters, execute, read, with_solutions

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
# Between them, these reach every package that the course imports.
TESTS = (
    *("tests/test_docstrings.py", "tests/test_einops.py", "tests/ops/test_accuracy.py"),
    *("tests/course/base", "tests/course/pictures/test_show.py", "tests/course/classroom/test_roster.py"),
)
START_JUPYTERLAB = """
import subprocess, sys
command = [sys.executable, "-m", "tensorlab", "start", "mine", "--no-browser"]
server = subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")
for line in server.stderr:
    print(line)
    if "/lab/tree/00_welcome.ipynb" in line:
        break
server.terminate()
server.communicate()
"""


def requirements():
    """The dependencies, and the extras that are locked. The others need a GPU."""
    locked = re.findall(r"(?m)^([\w-]+)==", (ROOT / "requirements.lock").read_text(encoding="utf-8"))
    extras = (line for extra in PROJECT["optional-dependencies"].values() for line in extra)
    return PROJECT["dependencies"] + [x for x in extras if canonicalize_name(Requirement(x).name) in locked]


@pytest.fixture(scope="module")
def python(source, tmp_path_factory):
    python = new_python(tmp_path_factory.mktemp("lowest") / "environment")
    lowest = ["--resolution=lowest-direct", "--only-binary=:all:", "--group=test"]
    uv_install(python, *lowest, *requirements(), cwd=source)
    uv_install(python, "--no-deps", "--editable", ROOT, cwd=source)
    return python


def test_the_library_the_pictures_and_the_readers_pass_their_tests(python):
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *TESTS, cwd=ROOT)


def test_every_command_has_its_help(python, tmp_path):
    commands = re.findall(r"(?m)^  ([a-z-]+)  ", run(python, "-m", "tensorlab", "--help", cwd=tmp_path))
    assert "grade" in commands
    for command in filter(lambda word: not word.startswith("-"), commands):
        assert "Usage:" in run(python, "-m", "tensorlab", command, "--help", cwd=tmp_path)


def test_the_course_is_started_solved_and_graded(python, tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path / "runtime"))
    log = run(python, "-c", START_JUPYTERLAB, cwd=tmp_path)
    assert "/lab/tree/00_welcome.ipynb" in log and "--upgrade ipywidgets" in log
    welcome, mine = chapters()[0], tmp_path / "mine"
    solved = execute(with_solutions(read(welcome), welcome.stem), mine, save_progress=True, python=python)
    assert_full_marks(solved, mine, python)
    run(python, "-m", "tensorlab", "submit", "mine", "-o", "work.zip", "--name", "Ada", cwd=tmp_path)
    run(python, "-m", "tensorlab", "grade", "work.zip", "-o", "grades", cwd=tmp_path)
    assert "Ada,3,3" in (tmp_path / "grades" / "grades.csv").read_text(encoding="utf-8")
