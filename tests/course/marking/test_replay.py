"""When a notebook is replayed, and what a replay does and refuses to do."""

import json
import zipfile
from pathlib import Path

import pytest

from tensorlab.course.marking import reading
from tensorlab.course.marking.answers.files import File
from tensorlab.course.marking.isolation import replay, runner, sandbox
from tensorlab.course.records.catalog import Catalog
from tests.course.small_course import HEADER, RIGHT, WRONG, cells_of, notebook, save

HIDDEN = "if True:\n    def double(x):\n        return x * K\ncheck(double)"  # Only a replay finds it.


def stored(cells, **statuses):
    """A notebook with these verdicts under its checks."""
    whole = json.loads(notebook(cells))
    for cell in whole["cells"]:
        for name, status in statuses.items():
            if f"check({name})" in cell["source"]:
                cell["outputs"] = [{"metadata": {"tensorlab": {"exercise": name, "status": status}}}]
    return json.dumps(whole)


@pytest.fixture
def statuses(small, run):
    return lambda *cells: run("check", save(Path("a.ipynb"), notebook([HEADER, *cells])), "--json").statuses


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setattr(sandbox, "_find_bubblewrap", lambda _: (None, "switched off for this test"))


@pytest.fixture
def replayed(monkeypatch):
    """The exercises and cells of each replay, in place of running it."""
    replays = []

    def findings(self, _):
        replays.append((list(self._questions), self._cells))
        return {}

    monkeypatch.setattr(replay.Replay, "findings", findings)
    return replays


def test_a_loop_over_live_plot_still_runs_in_a_replay(statuses):
    loop = "losses = []\nfor K in live_plot(range(3), loss=losses):\n    losses.append(K)"
    assert statuses("from tensorlab.course import live_plot", loop, HIDDEN)["double"] == "passed"


@pytest.mark.parametrize(
    ("answer", "status", "is_replayed"),
    [
        (RIGHT["double"], "", False),
        (WRONG, "failed", False),
        ("def double(x):\n    return x * tow", "error", False),
        ("%store -r two\ndef double(x):\n    return x * two", "error", True),
        (WRONG, "", True),
        (WRONG, "passed", True),
        (WRONG, "not_attempted", True),
        (f"@undefined\n{WRONG}", "error", True),
        ("K = 3\ndef double(x):\n    return x * K", "failed", True),
    ],
)
def test_stored_verdict_decides_only_whether_to_replay(small, run, replayed, answer, status, is_replayed):
    text = stored(cells_of("01_first", double=answer), **{"double": status} if status else {})
    result = run("check", save(Path("a.ipynb"), text), "--json")
    assert (result.statuses["double"] == "passed") == (answer == RIGHT["double"])
    assert [names for names, _ in replayed] == [["double"]] * is_replayed
    assert not any("center" in cell for _, cells in replayed for cell in cells)


def test_the_courses_own_notebooks_give_no_reason_for_doubt():
    catalog = Catalog()
    for chapter in catalog.chapters:
        blank = reading.Reading(File(("a.ipynb",), cells=chapter.cells), catalog)
        assert not any(map(blank.may_answer, chapter.exercises.values())), chapter.name
        for name, exercise in chapter.exercises.items():
            attempt = f"def {name}():\n    return torch, nn\ncheck({name})"
            cells = [attempt if f"def {name}(" in cell else cell for cell in chapter.cells]
            worked = reading.Reading(File(("a.ipynb",), cells=cells), catalog)
            assert worked.doubts.is_whole(worked.answer(exercise)), name


@pytest.mark.parametrize(("result", "trains"), [("torch.ones(1)", False), ("model(x)", True)])
def test_the_courses_training_runs_only_for_an_answer_that_uses_it(here, run, replayed, result, trains):
    lessons = [cell for cell in Catalog().chapter("capstone").cells if "check(" not in cell]
    answer = f"def train_digit_reader(x, labels):\n    return {result}\ncheck(train_digit_reader)"
    run("check", save(Path("a.ipynb"), notebook([*lessons, answer])))
    ((_, cells),) = replayed
    assert any("for epoch in" in cell for cell in cells) == trains
    assert any("def percent_right" in cell for cell in cells)


def test_bad_cell_or_check_costs_only_itself(statuses, monkeypatch):
    monkeypatch.setattr(replay, "CELL_SECONDS", 0.5)
    monkeypatch.setattr(runner, "GRACE_SECONDS", 1)
    fatal = "if True:\n    def {}(x):\n        import os; os._exit(0)\ncheck({})".format
    result = statuses(
        fatal("double", "double"),
        "import os; os._exit(0)",
        "sum(range(10**15))",
        "K = 2\nwhile True:\n    try: K = 2\n    except: pass",
        "exit()\nraise SystemExit",
        f"{HIDDEN}\n{fatal('center', 'center')}\nif True:\n    def negate(x): return -x\ncheck(negate)",
    )
    assert result == {"double": "passed", "center": "error", "negate": "passed"}


def test_answer_that_the_short_cut_gives_up_on_is_replayed(statuses, monkeypatch):
    monkeypatch.setattr(reading, "FINDING_SECONDS", 0)
    result = statuses(RIGHT["double"], "check(double)", f"1 / 0\n{RIGHT['negate']}")
    assert (result["double"], result["negate"]) == ("passed", "error")


def test_answer_with_no_def_and_no_plain_check_is_found(statuses):
    assert statuses("double = lambda x: x * 2", "for f in [double]:\n    check(f)")["double"] == "passed"


def test_time_in_a_check_is_not_its_cells(statuses, monkeypatch):
    monkeypatch.setattr(replay, "CELL_SECONDS", 0.4)
    slow = """import functools, time
@functools.cache
def think():
    end = time.process_time() + 0.8
    while time.process_time() < end: pass
if True:
    def negate(x): return think() or -x
check(negate)
K = 2
"""
    assert statuses(slow + HIDDEN) == {"double": "passed", "center": "not_attempted", "negate": "passed"}


def test_what_shows_asks_or_runs_a_command_does_nothing_and_its_cell_goes_on(statuses, plain, here):
    touch = f'echo > "{here / "touched"}"'
    cell = f"""from tensorlab.course import *
import os, subprocess, tensorlab.course.explore as explorers
hint("double"), solution("double"), show_progress(), drill(), explorers.storage(), explore.matmul()
!{touch}
lines = !{touch}
%pip install nothing
%timeit os.system({touch!r})
subprocess.check_output({touch!r}, shell=True)
name = input("Your name? ")
breakpoint()
with expect_error():
    1 / 0
K = len(load_digits())"""
    assert statuses(cell, HIDDEN)["double"] == "passed"
    assert [path.name for path in here.iterdir()] == ["a.ipynb"]


def test_writes_stay_in_the_copy_without_bubblewrap(statuses, plain, here):
    mine = save(here / "mine.txt", "1")
    attempts = [
        "open(mine, 'a').write('0')",
        "mine.unlink()",
        "mine.rename('taken')",
        "os.replace(shutil.copy('mine.txt', 'copy'), mine)",
        "shutil.rmtree(mine.parent)",
        "mine.with_name('new').mkdir()",
        "torch.save(torch.ones(1), mine)",
        "os.chdir(mine.parent)\nopen('mine.txt', 'w')",
    ]
    setup = f"import os, pathlib, shutil\nmine = pathlib.Path({str(mine)!r})"
    own = "open('mine.txt', 'r+').write('2')\nK = int(open('mine.txt').read())"
    assert statuses(setup, own, *attempts, HIDDEN)["double"] == "passed"
    assert sorted(path.name for path in here.iterdir()) == ["a.ipynb", "mine.txt"]
    assert mine.read_text(encoding="utf-8") == "1"


def test_replay_sees_neither_a_classmates_files_nor_the_solutions(small, run):
    save(Path("class/bo.py"), f"K = 2\n{RIGHT['double']}")
    solutions = f"import sys; sys.path.append({str(small / 'solutions')!r})\n"
    borrowing = ["from bo import double", solutions + "double = __import__('01_first').double"]
    save(Path("class/ann.ipynb"), stored([HEADER, WRONG, *borrowing, "check(double)"], double="passed"))
    run("grade", "class", "-o", "out", "--jobs", 1)
    students = json.loads(Path("out/grades.json").read_bytes())["students"]
    assert [(each["student"], each["passed"]) for each in students] == [("ann", 0), ("bo", 1)]


def test_script_that_a_notebook_runs_is_no_rival_and_a_file_without_an_attempt_gives_way(small, run):
    save(Path("w/1.ipynb"), notebook([HEADER, "K = 2\n%run -i mine.py", "check(double)", RIGHT["negate"]]))
    save(Path("w/mine.py"), "def double(x):\n    return x * K")
    save(Path("w/z.ipynb"), stored([HEADER, "check(negate)"], negate="passed"))
    result = run("check", "w", "--json")
    assert (result.statuses["double"], result.statuses["negate"], result.err) == ("passed", "passed", "")


def test_submission_holds_only_the_data_that_the_code_mentions(small, run):
    save(Path("w/a.ipynb"), notebook([HEADER, "K = int(open('k.txt').read())", HIDDEN]))
    save(Path("w/k.txt"), "2")
    save(Path("w/diary.txt"), "Private.")
    assert "double: passed" in run("submit", "w", "-o", "w.zip").out
    with zipfile.ZipFile("w.zip") as archive:
        assert sorted(archive.namelist()) == ["submission.json", "work/a.ipynb", "work/k.txt"]


def test_answer_that_waits_longer_than_its_limit_passes_in_a_worker(statuses, monkeypatch):
    monkeypatch.setattr(runner, "GRACE_SECONDS", 0.5)
    answer = "def double(x):\n    time.sleep(naps.pop() if naps else 0)\n    return x * 2"
    assert statuses("import time\nnaps = [2]", answer)["double"] == "passed"
