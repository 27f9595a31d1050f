"""A learner's folder and a class's grades, as version 1.0.0 wrote them, meet today's larger course."""

import json
import shutil
import tarfile
from pathlib import Path

import pytest

from tensorlab.course.classroom.grading import Options, grade_class
from tensorlab.course.folder.handout import Copy
from tensorlab.course.folder.notebook_files import read_notebook
from tensorlab.course.records.catalog import Catalog, extras_of
from tests.compatibility.test_course_files import attempted, tensorlab
from tests.course.small_course import save

THEN = Path(__file__).with_name("course-1.0.0")
GRADES = THEN.with_name("class-1.0.0") / "grades.json"  # Of that folder's submission, on every chapter.
(STUDENT,) = json.loads(GRADES.read_bytes())["students"]
RELEASED = {row["name"]: row["chapter"] for row in STUDENT["exercises"]}
OLD_CHAPTERS = [chapter for chapter in Catalog().chapters if chapter.name in RELEASED.values()]


def sources(path):
    return [cell["source"] for cell in read_notebook(path)["cells"]]


@pytest.fixture
def folder(tmp_path):
    """The twelve notebooks as they were handed out, with chapter 4 partly worked."""
    with tarfile.open(THEN / "handout.tar.xz") as archive:
        for member in archive:
            save(tmp_path / member.name, archive.extractfile(member).read())
    shutil.copy(THEN / "worked.ipynb", tmp_path / "04_broadcasting.ipynb")
    shutil.copy(THEN / "progress.json", tmp_path / ".tensorlab")
    return tmp_path


def test_the_extras_are_exactly_the_exercises_added_to_released_chapters():
    added = [name for chapter in OLD_CHAPTERS for name in chapter.exercises if name not in RELEASED]
    assert added and extras_of(OLD_CHAPTERS) == added


def test_folder_gains_every_chapter_text_and_exercise_and_loses_nothing(folder):
    worked, verdicts = folder / "04_broadcasting.ipynb", attempted((THEN / "verdicts.json").read_bytes())
    answers = [cell for cell in sources(worked) if any(f"def {name}(" in cell for name in verdicts)]
    assert attempted(tensorlab("check", folder, "--json").stdout) == verdicts  # So no old stub is an attempt.

    list(Copy(folder).update())

    for chapter in Catalog().chapters:
        theirs = sources(folder / f"{chapter.name}.ipynb")
        lacking = [cell for cell in sources(chapter.notebook) if cell not in theirs]
        stubs_answered = [name for name in verdicts if name in chapter.exercises]
        assert [name for cell in lacking for name in verdicts if f"def {name}(" in cell] == stubs_answered
        assert len(lacking) == len(stubs_answered)
    assert [cell for cell in sources(worked) if cell in answers] == answers
    assert (folder / ".tensorlab/progress.json").read_bytes() == (THEN / "progress.json").read_bytes()
    after = tensorlab("check", folder, "--json").stdout
    assert attempted(after) == verdicts
    assert [row["name"] for row in json.loads(after)["exercises"]] == list(Catalog().exercises)


@pytest.mark.parametrize("has_old_grades", [False, True])
def test_class_keeps_its_totals_when_someone_answers_the_extras(tmp_path, has_old_grades):
    output, keen = tmp_path / "grades", tmp_path / "Bo Keen.py"
    extras = {name: chapter.model_answer(name) for chapter in OLD_CHAPTERS for name in extras_of([chapter])}
    save(keen, "\n\n".join(["import tensorlab as torch", *extras.values()]))
    if has_old_grades:
        save(output / "grades.json", GRADES.read_bytes())
        options = Options([keen], output, jobs=1)
    else:
        options = Options([THEN / "submission.zip", keen], output, ["0-11"], jobs=1)
    grade_class(options, print)
    first, second = json.loads((output / "grades.json").read_bytes())["students"]
    assert (first["passed"], first["total"]) == (STUDENT["passed"], STUDENT["total"])
    statuses = [{row["name"]: row["status"] for row in each["exercises"]} for each in (first, STUDENT)]
    assert statuses[0] == statuses[1]
    assert (second["passed"], second["total"]) == (0, STUDENT["total"])
    assert {row["name"]: row["status"] for row in second["extras"]} == dict.fromkeys(extras, "passed")
