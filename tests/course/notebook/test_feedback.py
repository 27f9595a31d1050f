"""`check`, `hint` and `solution` as a notebook calls them, and the progress that they save."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

import tensorlab as torch
from tensorlab.course import check, hint, show_progress, solution
from tensorlab.course.records.progress import Progress
from tests.course.exercise_checks import run
from tests.course.small_course import RIGHT, STUBS, WRONG, save
from tests.course.verdict_table import SAMPLE_FILE

pytestmark = pytest.mark.usefixtures("small")
PROGRESS = Path(".tensorlab/progress.json")
_numbers = itertools.count()


def function(source):
    return list(run(source, f"<cell {next(_numbers)}>").values())[-1]


@pytest.fixture
def shown(capsys):
    def call(tool, *arguments, **keywords):
        assert tool(*arguments, **keywords) is None
        return capsys.readouterr().out

    return call


def test_wrong_answer_gets_its_diagnosis_and_the_failing_case(shown):
    words = shown(check, function(WRONG))
    assert words.startswith("✗ double: not right yet\nThat adds <two>.")
    assert all(f"  {label} = tensor([" in words for label in ("x", "expected", "yours"))


def test_stub_is_not_attempted_whatever_its_comments_and_saves_nothing(shown, here):
    assert "not attempted" in shown(check, function("def negate( x ):\n  # Hmm.\n  return (x.abs())"))
    assert list(here.iterdir()) == []


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        (torch.ones(2), "the function itself, not its result"),
        (None, "the function itself, not its result"),
        (lambda x: x, "with `def`"),
        (function("def doubel(x): return x * 2"), "Did you mean `double`?"),
        ("double", "Run the cell that defines it"),
    ],
)
def test_check_explains_a_wrong_argument_and_does_not_raise(shown, argument, words):
    assert words in shown(check, argument)


def test_hints_come_one_at_a_time_and_stop_at_the_last(shown):
    outputs = [shown(hint, function(STUBS["double"])) for _ in range(4)]
    hints_shown = [sum(word in output for word in ("Idea.", "Tool.", "Shape.")) for output in outputs]
    assert hints_shown == [1, 2, 3, 3]
    assert "solution(double)" in outputs[2]
    assert Progress().entries()["double"]["hints"] == 3


def test_model_answer_is_shown_on_request_unless_withheld(shown, tensorlab_command):
    assert RIGHT["double"] in shown(solution, "double")
    tensorlab_command("start", ".", "--copy-only", "--no-solutions")
    assert "kept the model answer" in shown(solution, "double")
    assert "solution(" not in "".join(shown(hint, "double") for _ in range(3))


def test_teachers_own_exercises_are_checked_and_hinted(shown):
    answer = function("def sample_center(x): return x - x.mean(1, keepdim=True)")
    assert "sample_center: passed" in shown(check, answer, exercises=SAMPLE_FILE)
    assert "Each row needs" in shown(hint, answer, exercises=SAMPLE_FILE)
    assert "not attempted" in shown(check, function("def sample_center(x): ..."), exercises=SAMPLE_FILE)
    assert "no file of exercises" in shown(check, answer, exercises="missing.py")


def test_progress_keeps_the_latest_verdict_and_a_stub_does_not_erase_it(shown):
    for source in (WRONG, RIGHT["double"], STUBS["double"]):
        shown(check, function(source))
    assert json.loads(PROGRESS.read_bytes())["format"] == 1
    assert Progress().statuses() == {"double": "passed"}
    assert shown(show_progress) == "01 First: 1 of 3 passed\n"


def test_progress_from_a_subfolder_goes_to_the_copy_of_the_course(
    shown, here, monkeypatch, tensorlab_command
):
    tensorlab_command("start", ".", "--copy-only")
    (here / "drafts").mkdir()
    monkeypatch.chdir("drafts")
    shown(check, function(RIGHT["double"]))
    assert (here / PROGRESS).exists()


def test_progress_switched_off_writes_nothing(shown, here, monkeypatch):
    monkeypatch.setenv("TENSORLAB_PROGRESS", "off")
    assert "passed" in shown(check, function(RIGHT["double"]))
    assert "Hint 1" in shown(hint, "double") and "Hint 2" in shown(hint, "double")
    assert list(here.iterdir()) == []


def test_notebooks_saving_at_once_lose_nothing_of_each_others():
    script = (
        "import sys; from tensorlab.course.records.progress import Progress; print(flush=True); input()\n"
        "for n in range(30): Progress().record_verdict(f'{sys.argv[1]}{n}', 'passed', '')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", script, "a"], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", script, "b"], **pipes) as other,
    ):
        for process in (one, other):  # Both are ready before either starts.
            process.stdout.readline()
        for process in (one, other):
            process.stdin.write(b"\n")
            process.stdin.flush()
    assert len(Progress().statuses()) == 60


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"format": 1, "exer',
        b"\xff\xfe\x00",
        b"[]",
        b'{"format": 1, "exercises": {"double": {"hints": 1.5}}}',
        b'{"format": 1, "exercises": {"a": {"status": 3}}}',
    ],
)
def test_damaged_progress_is_set_aside_with_a_message(shown, damage):
    save(PROGRESS, damage)
    words = shown(check, function(RIGHT["double"]))
    assert "double: passed" in words and "set aside" in words
    assert PROGRESS.with_stem("progress-damaged").read_bytes() == damage
    assert Progress().statuses() == {"double": "passed"}


def test_progress_of_a_newer_version_is_left_alone(shown):
    newer = save(PROGRESS, '{"format": 2}').read_bytes()
    assert "newer tensorlab" in shown(check, function(RIGHT["double"]))
    assert PROGRESS.read_bytes() == newer


def test_folder_that_cannot_be_written_still_checks_and_says_so_once(shown, monkeypatch):
    def refuse(*_, **__):  # Permissions would not stop root.
        raise PermissionError(13, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    first, second = (shown(check, function(RIGHT["double"])) for _ in range(2))
    assert "double: passed" in first and "not being saved" in first
    assert second == "✓ double: passed\n"
    assert "1 of 3" in shown(show_progress)


def test_failed_write_keeps_the_earlier_progress_and_leaves_no_draft(shown, monkeypatch):
    def fill_the_disk(path, text, **_):
        path.write_bytes(text[:9].encode())
        raise OSError(28, "No space left on device")

    shown(check, function(RIGHT["double"]))
    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    assert "No space left" in shown(check, function(RIGHT["center"]))
    assert Progress().statuses() == {"double": "passed"}
    assert not list(PROGRESS.parent.glob("*.tmp"))
