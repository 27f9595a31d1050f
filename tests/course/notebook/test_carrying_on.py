"""Coming back to a notebook: missing names, hints, what is next, fresh stubs and handing in."""

import json
import os
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tensorlab.course import hand_in
from tensorlab.course.commands.launching import jupyterlab_command
from tensorlab.course.notebook import reopening
from tensorlab.course.records.progress import Progress
from tests.course.small_course import HEADER, RIGHT, STUBS, WRONG, notebook, save, worked

pytestmark = pytest.mark.usefixtures("started")
FOLDER = Path("my-course")
FIRST = Path("01_first.ipynb")
USES_DOUBLE = "def negate(x):\n    return x - double(x)"


@pytest.fixture
def cell(started, shown, monkeypatch):
    """Runs a cell of the first chapter in a new kernel, and gives the words that the course shows."""
    monkeypatch.chdir(FOLDER)
    monkeypatch.setenv("JPY_SESSION_NAME", str(FIRST.resolve()))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it.
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    reopening.watch()

    def run(source):
        shown.clear()
        shell.run_cell(source, store_history=True).raise_error()
        return "\n".join(output.words for output in shown)

    yield run
    InteractiveShell.clear_instance()


def test_an_exercise_cell_can_be_the_first_to_run(cell):
    assert "double: passed" in cell("def double(x):\n    return torch.mul(x, 2)\ncheck(double)")


@pytest.mark.parametrize(
    ("saved", "earlier", "advice"),
    [
        (worked(negate=USES_DOUBLE), "", "Run the cell with `def double(x):`"),
        ("not saved yet", "", "Run the cell that defines it"),
        (worked(negate=USES_DOUBLE), STUBS["double"], "Answer that one first"),
    ],
    ids=["saved", "no file", "stub"],
)
def test_a_missing_earlier_answer_is_named_and_leaves_the_pass(cell, saved, earlier, advice):
    save(FIRST, saved)
    Progress().record_verdict("negate", "passed", "")
    cell(f"{HEADER}\n{earlier}")
    assert advice in cell(f"{USES_DOUBLE}\n\n\ncheck(negate)")
    assert Progress().statuses() == {"negate": "passed"}


def test_a_slip_of_the_learners_own_is_still_their_error(cell):
    cell(f"{RIGHT['double']}\ncheck(double)")
    assert "raised an error" in cell("def double(x):\n    return y * 2\ncheck(double)")
    assert Progress().statuses() == {"double": "error"}


def test_running_again_gives_no_further_hint_and_those_asked_for_stay_open(cell, shown):
    for _ in range(3):
        words = cell("hint('double')")
        assert "Idea." in words and "Tool." not in words
    assert "Tool." in cell("hint('double', 2)") and "Tool." in cell("hint('double')")
    assert "numbers 1 to 3" in cell("hint('double', 4)")
    assert "Shape." not in cell(f"{WRONG}\ncheck(double)")
    in_sight, folded = shown[0].html.split("<details>")
    assert "Idea." in in_sight and "Tool." in in_sight and "Shape." in folded


def test_next_is_counted_from_the_last_check_and_wraps_round(cell, shown, run):
    cell(f"{RIGHT['center']}\ncheck(center)")
    assert 'href="01_first.ipynb#cell-id=cell6"' in shown[0].html
    assert "Next: negate, in 01_first" in run("progress").out
    cell(f"{RIGHT['spread']}\ncheck(spread)\nfrom tensorlab.course import *\nshow_progress()")
    assert ">double</code>, in 01 First" in shown[1].html


def test_a_fresh_stub_comes_in_a_new_cell_but_not_at_every_run_all(cell):
    shell, call = InteractiveShell.instance(), "fresh_stub('negate')"
    cell("from tensorlab.course import fresh_stub")
    offered = []
    shell.set_next_input = lambda text, replace: offered.append((text, replace))
    cell(call)
    save(FIRST, notebook([call, offered[0][0]]))
    assert STUBS["negate"] in cell(call)
    assert offered == [(f"{STUBS['negate']}\n\n\ncheck(negate)", False)]


def test_an_answer_that_was_checked_but_not_saved_is_noticed_at_the_same_status(cell, run):
    save(FIRST, worked())
    cell("def double(x):\n    return x + x\ncheck(double)")
    words = run("submit", "-o", "w.zip").out
    assert "double: passed in your notebook, and passed here. The saved answer is not" in words
    assert "Hand that file in" not in words


def test_an_unreadable_notebook_is_named_first_and_the_earlier_zip_stays(cell, run):
    save(FIRST, worked())
    save(Path("untitled.py"), "")
    assert run("submit", "-o", "my-work.zip").code == 0
    earlier = Path("my-work.zip").read_bytes()
    save(FIRST, worked()[:-20])
    result = run("submit", "-o", "my-work.zip")
    assert result.code == 2 and result.out.startswith("Missing: my-course/01_first.ipynb")
    words = cell("from tensorlab.course import hand_in\nhand_in()")
    assert words.startswith("Some of your work is missing\nMissing: ")
    assert "Hand that file in" not in result.out + words
    assert Path("my-work.zip").read_bytes() == earlier
    assert "work/02_second.ipynb" in zipfile.ZipFile("my-work-incomplete.zip").namelist()


@pytest.mark.parametrize("opening", ["", "for _ in [0]:\n    "], ids=["short cut", "replay"])
def test_marking_takes_the_notebooks_commands_to_do_nothing(run, opening):
    # With too many arguments, the real ones would raise.
    calls = "from tensorlab.course import fresh_stub, hand_in\ntwo = hand_in(1, 2) or fresh_stub(1, 2) or 2"
    save(FIRST, notebook([HEADER, calls, f"{opening}def double(x): return x * two", "check(double)"]))
    assert run("check", FIRST, "--json").statuses["double"] == "passed"


def test_on_colab_the_notebook_comes_from_the_page_and_the_zip_is_downloaded(shown, monkeypatch):
    downloads = []
    messages = SimpleNamespace(blocking_request=lambda *_, **__: {"ipynb": json.loads(worked())})
    colab = SimpleNamespace(_message=messages, files=SimpleNamespace(download=downloads.append))
    monkeypatch.setitem(sys.modules, "google.colab", colab)
    hand_in("Ada")
    record = json.loads(zipfile.Path(downloads[0], "submission.json").read_bytes())
    assert (record["name"], set(record["verdicts"].values())) == ("Ada", {"passed"})


def test_in_vs_code_the_notebooks_folder_counts_wherever_the_kernel_starts(cell, shown, monkeypatch):
    folder = Path.cwd()
    save(FIRST, worked())
    monkeypatch.delenv("JPY_SESSION_NAME")
    monkeypatch.chdir(folder.parent)
    cell(f"__vsc_ipynb_file__ = {str(folder / FIRST)!r}\n{HEADER}")
    cell("from tensorlab.course import hand_in, show\nshow(torch.ones(2))")
    assert "vscode-theme" in shown[0].html
    for name in ("double", "center", "negate"):
        cell(f"{RIGHT[name]}\ncheck({name})")
    assert 'href="02_second.ipynb"' in shown[0].html
    assert len(Progress(folder).statuses()) == 3
    cell("hand_in('Ada')")
    assert str(folder / "my-work.zip") in shown[0].html and "href" not in shown[0].html
    assert os.listdir() == ["my-course"]


def test_start_opens_the_notebook_last_worked_in_at_its_next_exercise():
    def address():
        return next(word for word in jupyterlab_command(FOLDER, []) if "default_url" in word).split("=")[1]

    assert address() == "/lab/tree/00_welcome.ipynb"
    os.utime(save(FOLDER / FIRST, worked()), (1e9, 1e9))
    os.utime(save(FOLDER / "my 2.ipynb", worked("02_second")), (1.1e9, 1.1e9))
    assert address() == "/lab/tree/my%202.ipynb"
    Progress(FOLDER).record_verdict("center", "passed", "")
    assert address() == "/at/cell6/lab/tree/01_first.ipynb"
