"""The one rule of `reset` and `update`, on the last release's own notebooks, edited at random.

All that the learner wrote, outside the one thing that they reset, stays, in order, with its verdict.
"""

import json
import os
import re
import tarfile
import textwrap
import uuid
from itertools import product
from pathlib import Path
from random import Random

import nbformat
import pytest

from tensorlab.course.base.definitions import definition_in, digest, is_stub, with_helpers
from tensorlab.course.folder.handout import Copy
from tensorlab.course.folder.mending import mended
from tensorlab.course.folder.notebook_files import code_cell, code_of, read_notebook, write_notebook
from tensorlab.course.folder.resetting import reset
from tensorlab.course.records.catalog import Catalog
from tensorlab.course.records.progress import Progress

RELEASE = Path(__file__).parents[2] / "compatibility/course-1.0.0/handout.tar.xz"
with tarfile.open(RELEASE) as _archive:
    FILES = {member.name: _archive.extractfile(member).read() for member in _archive}
CHAPTERS = [chapter for chapter in Catalog().chapters if f"{chapter.name}.ipynb" in FILES]
ATTRIBUTES = Catalog().chapter("01")
WRECKS = {
    "return unindented": lambda source, name: re.sub(r"\n +return", "\nreturn", source),
    "body unindented": lambda source, name: source.replace("\n    ", "\n"),
    "def indented": lambda source, name: source.replace(f"def {name}", f"    def {name}"),
    "all indented": lambda source, name: textwrap.indent(source, "  "),
    "def renamed": lambda source, name: source.replace(f"def {name}", "def my_try"),
    "both renamed": lambda source, name: source.replace(name, f"{name}2"),
    "check deleted": lambda source, name: source.replace(f"check({name})", ""),
    "check broken": lambda source, name: source.replace(f"check({name})", f"check({name}"),
    "bracket open": lambda source, name: source.replace("return ", "return ("),
    "emptied": lambda source, name: "",
}


@pytest.fixture
def old_copy(here):
    for name, data in FILES.items():
        (here / name).parent.mkdir(exist_ok=True)
        (here / name).write_bytes(data)
    return here


def sources(path):
    nbformat.validate(nbformat.read(path, as_version=4))
    return [cell["source"] for cell in read_notebook(path)["cells"]]


def home_of(name, cells):
    return next(cell for cell in cells if f"\ncheck({name})" in code_of(cell))


def answer(chapter, name):
    return f"{with_helpers(chapter.model_answers, name)}\n\n\ncheck({name})"


def edit(path, change):
    notebook = read_notebook(path)
    result = change(notebook["cells"])
    write_notebook(path, notebook)
    return result


def scribble(cells, chapter, random):
    """Work in a notebook as a learner might. Gives what they wrote, by the ids of its cells."""
    lessons = [cell for cell in cells if "check(" not in cell["source"] and "import " not in cell["source"]]
    names = [name for name in chapter.exercises if any(f"\ncheck({name})" in code_of(c) for c in cells)]
    names, written = random.sample(names, min(4, len(names))), []
    for name in names:
        written.append(home_of(name, cells))
        written[-1]["source"] = random.choice(
            [answer(chapter, name), f"def {name}(*_):\n    return 7\ncheck({name})"]
        )
    for _ in range(10):
        lesson = random.choice(lessons)
        own = [code_cell(""), code_cell("mine = 1"), dict(lesson), dict(random.choice(written))]
        own.append(code_cell("\n".join(answer(chapter, name) for name in names[:2])))
        cell = random.choice(own) | {"id": str(uuid.UUID(int=random.getrandbits(128)))}
        cells.insert(random.randrange(4, len(cells) + 1), cell)
        written.append(cell)
    edited, deleted = random.sample(lessons, 2)
    edited["source"] += "\n# My note."
    cells[:] = [cell for cell in cells if cell is not deleted]
    ids = {cell["id"] for cell in [*written, edited]}
    return names, {cell["id"]: cell["source"] for cell in cells if cell["id"] in ids}


def kept(path, written):
    return [(cell["id"], cell["source"]) for cell in read_notebook(path)["cells"] if cell["id"] in written]


def test_update_brings_an_unedited_copy_to_the_present_text(old_copy):
    list(Copy(old_copy).update())
    for chapter in Catalog().chapters:
        assert sources(old_copy / f"{chapter.name}.ipynb") == sources(chapter.notebook)
    assert list(Copy(old_copy).update()) == ["Every chapter is up to date."]


@pytest.mark.parametrize("seed", range(4))
def test_update_and_reset_keep_all_that_was_written_in_order(old_copy, seed):
    random, work = Random(seed), {}
    for chapter in CHAPTERS:
        path = old_copy / f"{chapter.name}.ipynb"
        work[path] = edit(path, lambda cells, chapter=chapter: scribble(cells, chapter, random))
    list(Copy(old_copy).update())
    for path, (names, written) in work.items():
        assert kept(path, written) == list(written.items())
        assert any("hand_in," in source for source in sources(path))
        home = next(id_ for id_, text in written.items() if len(id_) == 10 and f"check({names[0]})" in text)
        list(reset(names[0], old_copy))
        assert dict(kept(path, written))[home] != written.pop(home)
        assert kept(path, written) == list(written.items())


@pytest.mark.parametrize("seed", range(3))
def test_update_and_reset_change_no_other_verdict(old_copy, run, seed):
    chapter = CHAPTERS[seed * 2]
    path = old_copy / f"{chapter.name}.ipynb"
    names, _ = edit(path, lambda cells: scribble(cells, chapter, Random(seed)))
    before = run("check", path, "--json").statuses
    assert "passed" in before.values()
    run("update")
    assert run("check", path, "--json").statuses == before
    run("reset", names[0])
    assert run("check", path, "--json").statuses | {names[0]: ""} == before | {names[0]: ""}


@pytest.mark.parametrize("wreck", WRECKS.values(), ids=WRECKS)
@pytest.mark.parametrize("has_ids", [True, False])
def test_reset_turns_any_wreck_back_into_the_cell_that_was_handed_out(here, wreck, has_ids):
    list(Copy(here).complete())
    path, cell = here / "01_attributes.ipynb", answer(ATTRIBUTES, "brighten")
    wrecked = {"source": wreck(cell, "brighten")} | (
        {} if has_ids or not wreck(cell, "") else {"id": "other"}
    )
    edit(path, lambda cells: home_of("brighten", cells).update(wrecked))
    list(reset("brighten", here))
    assert sources(path) == sources(ATTRIBUTES.notebook)


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_every_stub_comes_back_from_every_wreck_as_a_cell_that_compiles_with_one_check(chapter):
    for name, wreck in product(chapter.exercises, WRECKS.values()):
        original = next(cell for cell in chapter.cells if f"\ncheck({name})" in cell)
        now = mended(wreck(original, name), original, name, [chapter.cells[1]], [])
        compile(now, name, "exec")
        assert (now.count(f"def {name}("), now.count("check(")) == (1, 1), now
        assert is_stub(definition_in(now, name), chapter.stubs[name])


def test_reset_keeps_what_else_is_in_the_cell_and_sets_aside_what_would_stop_it(old_copy):
    path = old_copy / "00_welcome.ipynb"
    cell = "TWO = 2\ndef double(x):\n    return x * TWO\n# Mine.\n"
    cell += "def half(x):\n    return x / 2\ndouble(prices).sum()"
    edit(path, lambda cells: home_of("double", cells).update(source=cell))
    list(reset("double", old_copy))
    now = home_of("double", read_notebook(path)["cells"])["source"]
    assert re.match(
        r"TWO = 2\ndef double\(x\):\n    \.\.\.\s+# Mine.\ndef half.*\n# double\(prices", now, re.S
    )


@pytest.mark.parametrize("count", [1, 2], ids=["cell", "statement too"])
def test_reset_puts_a_deleted_cell_under_its_statement(here, count):
    list(Copy(here).complete())
    path = here / "01_attributes.ipynb"

    def delete(cells):
        end = cells.index(home_of("brighten", cells)) + 1
        del cells[end - count : end]

    edit(path, delete)
    list(reset("brighten", here))
    assert sources(path) == sources(ATTRIBUTES.notebook)


@pytest.mark.parametrize("name", ["", " ", ".ipynb"])
def test_reset_of_nothing_is_a_usage_error(old_copy, run, name):
    assert run("reset", name).code == 2
    assert not (old_copy / "tensorlab-backups").exists()


def test_reset_warns_of_unsaved_answers_before_it_says_to_reload(old_copy, run):
    Progress().record_verdict("to_fahrenheit", "passed", "not in the file")
    assert re.search(r"^Warning: .*`to_fahrenheit`.*Reload Notebook", run("reset", "double").out, re.S)


def test_update_is_offered_again_when_an_open_notebook_is_saved_over_it(old_copy, run):
    path = old_copy / "01_attributes.ipynb"
    edit(path, lambda cells: home_of("brighten", cells).update(source=answer(ATTRIBUTES, "brighten")))
    in_the_browser = path.read_bytes()
    run("update")
    updated = sources(path)
    path.write_bytes(in_the_browser)
    assert "since you began them: 01_attributes." in run("start", "--copy-only").out
    assert "Updated 01_attributes" in run("update").out
    assert sources(path) == updated


def test_an_interrupted_update_is_finished_by_the_next(old_copy, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("tensorlab.course.folder.handout.rewrite_notebook", interrupt)
        list(Copy(old_copy).update())
    list(Copy(old_copy).update())
    assert sources(old_copy / "00_welcome.ipynb") == sources(CHAPTERS[0].notebook)


def test_update_keeps_a_pass_that_leans_on_a_lesson_which_has_gone(old_copy, run):
    path, record = old_copy / "00_welcome.ipynb", old_copy / ".tensorlab/course.json"
    stored = json.loads(record.read_bytes())
    stored["chapters"]["00_welcome"]["cells"].insert(3, digest("factor = 2"))
    record.write_text(json.dumps(stored))
    edit(path, lambda cells: cells.insert(3, code_cell("factor = 2")))
    cell = "def double(x):\n    return x * factor\ncheck(double)"
    edit(path, lambda cells: home_of("double", cells).update(source=cell))
    run("update")
    assert "factor = 2" not in sources(path)
    assert run("check", path, "--json").statuses["double"] == "passed"


def test_update_leaves_the_last_word_to_an_edited_import(old_copy):
    path = old_copy / "00_welcome.ipynb"
    edit(
        path, lambda cells: cells[2].update(source=cells[2]["source"].replace("tensorlab as torch", "torch"))
    )
    list(Copy(old_copy).update())
    imports = [source.splitlines()[0] for source in sources(path) if "tensorlab.course import" in source]
    assert imports == ["import tensorlab as torch", "import torch"]


def test_backups_are_in_sight_and_never_count_as_work_and_files_keep_their_age(old_copy, run):
    path = old_copy / "01_attributes.ipynb"
    edit(path, lambda cells: home_of("brighten", cells).update(source=answer(ATTRIBUTES, "brighten")))
    (old_copy / ".tensorlab/backups").mkdir()
    (old_copy / ".tensorlab/backups/older.ipynb").write_bytes(path.read_bytes())
    os.utime(path, (1e9, 1e9))
    run("reset", "brighten")
    assert path.stat().st_mtime == 1e9
    assert len(list(old_copy.glob("tensorlab-backups/*.ipynb"))) == 2
    assert run("check", old_copy, "--json").statuses["brighten"] == "not_attempted"


def test_a_backup_that_fails_leaves_no_part_of_itself_and_stops_the_reset(old_copy, run, monkeypatch):
    def fill_the_disk(source, target):
        Path(target).write_text("{")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("shutil.copy2", fill_the_disk)
    assert run("reset", "00").code == 2
    assert list(old_copy.glob("tensorlab-backups/*")) == []
    assert (old_copy / "00_welcome.ipynb").read_bytes() == FILES["00_welcome.ipynb"]
