"""Making, updating, resetting and submitting a learner's copy of the small course."""

import json
import os
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest

from tensorlab.course import check
from tensorlab.course.base.definitions import definition_in, fingerprint
from tensorlab.course.records import catalog
from tensorlab.course.records.fingerprints import checks_fingerprint
from tensorlab.course.records.progress import Progress
from tests.course import exercise_checks
from tests.course.small_course import HEADER, RIGHT, STUBS, WRONG, cells_of, notebook, save, worked

pytestmark = pytest.mark.usefixtures("small")
FIRST = Path("my-course/01_first.ipynb")
ALL_PASSED = dict.fromkeys(["double", "center", "negate"], "passed")


def sources(path):
    document = nbformat.read(path, as_version=4)
    nbformat.validate(document)
    return [cell.source for cell in document.cells]


def test_start_clears_outputs_and_keeps_cell_metadata(started):
    code = [cell for cell in nbformat.read(FIRST, as_version=4).cells if cell.cell_type == "code"]
    assert sources(FIRST) == cells_of("01_first")
    assert code
    for cell in code:
        assert (cell.outputs, cell.execution_count, cell.metadata.tags) == ([], None, ["kept"])


def test_starting_again_overwrites_nothing_and_replaces_what_is_missing(started, run):
    save(FIRST, "half a file")
    Path("my-course/02_second.ipynb").unlink()
    assert "Added 02_second" in run("start", "--copy-only").out
    assert FIRST.read_text() == "half a file"


def test_start_refuses_a_file_and_the_originals(run, small):
    assert "is a file" in run("start", save(Path("notes"), "x"), "--copy-only").err
    assert "originals" in run("start", small / "notebooks", "--copy-only").err


@pytest.fixture
def revised(started, small, tmp_path, monkeypatch):
    """The course moves on: new prose in both chapters, and a new docstring in a stub."""
    content = shutil.copytree(small, tmp_path / "revised")
    for path in content.glob("notebooks/*.ipynb"):
        save(path, path.read_text().replace("# Write", "# Now write").replace("Subtract", "Take away"))
    monkeypatch.setattr(catalog, "CONTENT", content)


def test_start_renews_untouched_chapters_and_only_names_the_others(revised, run):
    before = save(FIRST, worked()).read_bytes()
    words = run("start", "--copy-only").out
    assert "had not begun them: 02_second" in words and "since you began them: 01_first" in words
    assert FIRST.read_bytes() == before
    assert "# Now write `spread`." in sources("my-course/02_second.ipynb")


def test_update_keeps_answers_own_cells_progress_and_a_backup(revised, run):
    cells = cells_of("01_first", double="def double(x):\n    return x * TWO", negate=RIGHT["negate"])
    cells.insert(3, "TWO = 2")
    before = save(FIRST, notebook([*cells, "# My notes"])).read_bytes()
    Progress(FIRST.parent).record_verdict("double", "passed", "")
    assert "Updated 01_first" in run("update").out
    new_text = [cell.replace("# Write", "# Now write").replace("Subtract", "Take away") for cell in cells]
    assert sources(FIRST) == [*new_text, "# My notes"]
    assert run("check", FIRST, "--json").statuses == ALL_PASSED | {"center": "not_attempted"}
    assert Progress(FIRST.parent).statuses() == {"double": "passed"}
    assert [path.read_bytes() for path in FIRST.parent.glob("tensorlab-backups/01_*")] == [before]
    assert "up to date" in run("update").out


def test_update_with_a_damaged_record_loses_no_answer(revised, run):
    save(FIRST, worked())
    save(FIRST.parent / ".tensorlab/course.json", '{"format": 1, "chap')
    assert "Updated 01_first" in run("update").out
    assert "# Now write `double`." in sources(FIRST)
    assert run("check", FIRST, "--json").statuses == ALL_PASSED


def test_update_leaves_a_damaged_notebook_alone(revised, run):
    save(FIRST, worked()[:200])
    assert "left as it is" in run("update").out
    assert FIRST.read_text() == worked()[:200]


@pytest.mark.parametrize("answer", [WRONG, "def double(x):\n    return (x +", "@wraps\ndef double(x): pass"])
def test_reset_restores_one_exercise_and_nothing_else(started, run, answer):
    before = save(FIRST, worked(double=f"helper = 1\n{answer}")).read_bytes()
    for name in ("double", "center"):
        Progress(FIRST.parent).record_verdict(name, "passed", "")
    assert run("reset", "double").code == 0
    assert sources(FIRST) == cells_of("01_first", **RIGHT | {"double": f"helper = 1\n{STUBS['double']}"})
    assert [path.read_bytes() for path in FIRST.parent.glob("tensorlab-backups/*")] == [before]
    assert Progress(FIRST.parent).statuses() == {"center": "passed"}


def test_reset_brings_back_a_deleted_cell(started, run):
    save(FIRST, notebook([cell for cell in cells_of("01_first") if "def center" not in cell]))
    run("reset", "center")
    assert sources(FIRST) == cells_of("01_first")


@pytest.mark.parametrize("name", ["01_first", "1", "01", "first", "01_first.ipynb"])
def test_reset_restores_a_chapter_with_a_backup_each_time(started, run, name):
    for _ in range(2):
        save(FIRST, worked())
        run("reset", name)
    assert sources(FIRST) == cells_of("01_first")
    assert len(list(FIRST.parent.glob("tensorlab-backups/*"))) == 2


def test_reset_of_an_unknown_name_suggests_one(started, run):
    result = run("reset", "doubel")
    assert result.code == 2 and "Did you mean `double`?" in result.err


def test_submission_checks_as_the_folder_did_and_replaces_only_its_own_kind(started, run):
    os.utime(save(FIRST.with_name("z old.ipynb"), worked()), (1e9, 1e9))
    save(FIRST, worked(double=WRONG))
    for _ in range(2):
        assert run("submit", "-o", "my-course/work.zip", "--name", "李雷").code == 0
    with zipfile.ZipFile("my-course/work.zip") as archive:
        record = json.loads(archive.read("submission.json"))
    assert (record["format"], record["name"], len(record["files"])) == (1, "李雷", 3)
    expected = ALL_PASSED | {"double": "failed", "spread": "not_attempted"}
    assert run("check", "my-course/work.zip", "--json").statuses == record["verdicts"] == expected
    before = FIRST.read_bytes()
    assert run("submit", "-o", FIRST).code == 2
    assert FIRST.read_bytes() == before


def test_submit_explains_each_verdict_that_differs_from_saved_progress(started, run):
    lost_helper = "def negate(x):\n    return x * MINUS"
    save(FIRST, notebook([HEADER, WRONG, lost_helper]))
    for name, seen in (RIGHT | {"negate": lost_helper}).items():
        Progress(FIRST.parent).record_verdict(name, "passed", fingerprint(definition_in(seen, name)))
    lines = run("submit", "-o", "w.zip").out.splitlines()
    notes = {line.split(": ")[1]: line for line in lines if line.startswith("Note:")}
    assert "may be unsaved" in notes["double"]
    assert "save the notebook" in notes["center"]
    assert "Restart the kernel" in notes["negate"]


@pytest.mark.parametrize("checks_then", ["1.0.0 an older chapter", None], ids=["older", "not saved"])
def test_submit_says_that_the_check_became_stricter_when_the_same_answer_passed_before(
    started, run, checks_then
):
    save(FIRST, notebook([HEADER, WRONG]))
    entry = {"status": "passed", "answer": fingerprint(definition_in(WRONG, "double"))}
    entry |= {"checks": checks_then} if checks_then else {}
    save(Progress(FIRST.parent).file, json.dumps({"format": 1, "exercises": {"double": entry}}))
    words = run("submit", "-o", "w.zip").out
    assert "has become stricter" in words and "save" not in words


def test_submit_blames_the_notebook_when_the_check_is_the_one_that_passed(started, run, monkeypatch):
    monkeypatch.chdir(FIRST.parent)
    answer = "def double(x):\n    return x * K"
    check(exercise_checks.run(f"K = 2\n{answer}", "<cell with K>")["double"])
    save(Path(FIRST.name), notebook([HEADER, "K = 3", answer]))
    assert "something that it uses has changed" in run("submit", "-o", "w.zip").out


def test_submission_holds_the_fingerprint_that_grading_accepts_for_each_chapter(started, run):
    run("submit", "-o", "w.zip")
    stored = json.loads(zipfile.Path("w.zip", "submission.json").read_bytes())["chapters"]
    first, second = catalog.Catalog().chapters
    assert stored == {chapter.name: checks_fingerprint(chapter.source) for chapter in (first, second)}
    assert first.has_fingerprint(stored[first.name]) and not second.has_fingerprint(stored[first.name])
