"""What Windows does differently. Elsewhere, the parts that the system would play are acted."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tensorlab.course.base import disk
from tensorlab.course.records.progress import Progress
from tests.course.small_course import save, worked

FIRST = Path("my-course/01_first.ipynb")


@pytest.fixture
def held_open(monkeypatch):
    """Holds a file open for a block, or until the program has paused so many times."""

    @contextmanager
    def hold(path, pauses=float("inf")):
        replace, paused = os.replace, []

        def as_on_windows(source, target):
            if not file.closed and path.resolve() in (Path(source).resolve(), Path(target).resolve()):
                raise PermissionError(13, "Access is denied")
            replace(source, target)

        def pause(seconds):
            paused.append(seconds)
            if len(paused) >= pauses:
                file.close()

        with path.open("rb") as file, monkeypatch.context() as patch:
            patch.setattr(disk, "time", type("Clock", (), {"sleep": pause}))
            if sys.platform != "win32":
                patch.setattr(os, "replace", as_on_windows)
            yield

    return hold


@pytest.mark.parametrize(
    ("command", "held"),
    [("reset double", FIRST), ("reset 01", FIRST), ("submit -o work.zip", Path("work.zip"))],
)
def test_a_file_that_is_held_open_is_named_and_kept(started, run, held_open, command, held):
    save(FIRST, worked())
    assert run("submit", "-o", "work.zip").code == 0
    before = held.read_bytes()
    with held_open(held):
        result = run(*command.split())
    assert result.code == 2 and f"{held} cannot be replaced" in result.err and "close it" in result.err
    assert held.read_bytes() == before
    assert not list(Path().rglob("*.tmp"))
    assert run(*command.split()).code == 0


def test_progress_waits_for_a_reader_and_keeps_what_it_could_not_save(here, held_open):
    progress = Progress()
    progress.record_hints("double", 1)
    with held_open(progress.file, pauses=2):
        progress.record_hints("double", 2)
    assert (progress.notices(), Progress().hints_seen("double")) == ([], 2)
    with held_open(progress.file):
        progress.record_hints("double", 3)
    assert "close it" in progress.notices()[0]
    progress.record_hints("center", 1)
    assert Progress().hints_seen("double") == 3


def test_an_outdated_page_that_is_held_open_stops_the_run_whole(small, run, held_open):
    assert run("grade", save(Path("class/ann.ipynb"), worked()), "-o", "out").code == 0
    (page,) = Path("out/feedback").iterdir()
    stale, before = save(page.with_stem("nobody"), page.read_bytes()), Path("out/grades.csv").read_bytes()
    with held_open(stale):
        result = run("grade", save(Path("class/bo.ipynb"), worked()), "-o", "out")
    assert "nobody.html cannot be replaced" in result.err
    assert Path("out/grades.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("encoding", "signs", "folder"),
    [
        ("", "✓✗·", "我的"),
        ("cp437", "+x·", r"\u6211\u7684"),
        ("gbk", "+x·", "我的"),
        ("ascii", "+x.", r"\u6211"),
    ],
)
def test_signs_and_names_are_legible_in_any_encoding(here, encoding, signs, folder):
    Progress().record_verdict("double", "passed", "")
    Progress().record_verdict("to_fahrenheit", "failed", "")

    def output(*arguments):
        command = [sys.executable, "-m", "tensorlab", *arguments]
        result = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": encoding}, capture_output=True)
        return (result.stdout + result.stderr).decode(encoding or "utf-8")

    assert output("progress").splitlines()[0].endswith(signs)
    assert folder in output("progress", here / "nowhere")


@pytest.mark.parametrize("name", ["Con", "aux", "NUL", "com1", "LPT²", "Prn.", " aux "])
def test_no_file_is_given_a_name_that_windows_keeps_for_a_device(name):
    assert disk.safe_stem(name, 50) == f"{name.strip(' .')}-1"


def test_a_learner_and_a_helper_script_may_be_named_as_devices(small, run):
    with disk.writing_zip(Path("class.zip")) as archive:
        archive.writestr("Con/aux.py", "TWO = 2")
        archive.writestr("Con/nul.py", "from aux import TWO\ndef double(x): return x * TWO")
        archive.writestr("Bo/a.ipynb", worked())
    assert run("grade", "class.zip", "-o", "out", "--jobs", "1").code == 0
    assert "Con,1,3" in Path("out/grades.csv").read_text(encoding="utf-8")
    assert Path("out/feedback/Con-1.html").is_file()
