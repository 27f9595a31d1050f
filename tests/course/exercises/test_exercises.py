"""Every exercise of the course. For one chapter, add `-k 04_`."""

import ast
import re
from collections import Counter

import pytest

import tensorlab
from tensorlab.course import check
from tensorlab.course.base.definitions import definition_in, fingerprint
from tensorlab.course.checking.checker import checker_for
from tensorlab.course.marking.answers.finding import Code
from tensorlab.course.records.catalog import CONTENT, Catalog
from tests.course import exercise_checks as checks
from tests.course.exercise_checks import ANSWERS, CATALOG, EXERCISES, each_chapter, each_exercise


@each_chapter
def test_chapter_loads(chapter):
    assert chapter.exercises


@each_chapter
def test_notebook_checks_each_exercise_in_the_declared_order(chapter):
    called = re.findall(r"^check\((\w+)\)", "\n".join(chapter.cells), re.MULTILINE)
    assert list(dict.fromkeys(called)) == list(chapter.exercises)


@each_chapter
def test_names_are_unique_in_the_course(chapter):
    declared = Counter(exercise.name for exercise in EXERCISES)
    assert [name for name in chapter.exercises if declared[name] > 1] == []
    for other in CATALOG.chapters:  # A lesson's function of that name would be taken for an answer.
        defined = Counter(re.findall(r"^def (\w+)\(", "\n".join(other.cells), re.MULTILINE))
        extra = [name for name in chapter.exercises if defined[name] > (other is chapter)]
        assert not extra, f"{other.name} defines {extra} again"


@pytest.mark.parametrize("chapter", CATALOG.choose(["1-9"]), ids=lambda chapter: chapter.name)
def test_main_chapter_has_twelve_exercises_from_warm_up_to_puzzle(chapter):
    assert len(chapter.exercises) >= 12
    assert {exercise.difficulty for exercise in chapter.exercises.values()} == {1, 2, 3}


def test_course_has_enough_exercises():
    assert len(EXERCISES) >= 140
    assert sum(exercise.kind != "predict" for exercise in EXERCISES) >= 110


@each_exercise
def test_has_three_hints_and_two_mistakes(exercise):
    assert len(set(filter(None, exercise.hint_texts))) == 3
    assert len({mistake.message for mistake in exercise.mistakes}) == len(exercise.mistakes) >= 2


@each_exercise
def test_model_answer_says_why_and_has_a_rival(exercise):
    model = definition_in(CATALOG.chapter(exercise.chapter).model_answers, exercise.name)
    assert model and ast.get_docstring(model), "the model answer needs a docstring on why it works"
    if exercise.kind != "predict":  # A literal has only one spelling worth testing.
        answers = (ANSWERS / f"{exercise.chapter}.py").read_text(encoding="utf-8")
        second = definition_in(answers, exercise.name)
        assert second and fingerprint(second) != fingerprint(model), "tests/answers needs a different answer"


@each_exercise
def test_right_answers_pass(exercise):
    checks.assert_right_answers_pass(exercise, tensorlab)


@each_exercise
def test_mistakes_fail_with_their_own_messages(exercise):
    checks.assert_mistakes_fail_with_their_own_messages(exercise, tensorlab)


@each_chapter
def test_answers_kept_from_trials_get_their_verdicts(chapter):
    checks.assert_trial_answers_get_their_verdicts(chapter, tensorlab)


def test_each_file_of_trial_answers_is_named_after_a_chapter():
    chapters = tuple(chapter.name for chapter in CATALOG.chapters)
    files = list(checks.TRIAL.rglob("*.py"))
    assert files and [file.name for file in files if not file.name.startswith(chapters)] == []


@each_exercise
def test_stub_is_not_attempted_and_would_not_pass(exercise, capsys, monkeypatch):
    monkeypatch.setenv("TENSORLAB_PROGRESS", "off")
    source = f"import tensorlab as torch\nnn = torch.nn\n{ast.unparse(CATALOG.stub(exercise))}\n"
    stub = checks.run(source, f"<stub of {exercise.name}>")[exercise.name]
    check(stub)
    assert f"{exercise.name}: not attempted" in capsys.readouterr().out
    assert checker_for(exercise).check(stub).status != "passed"


@each_chapter
def test_no_lesson_runs_with_an_answer(chapter):
    code = Code([*chapter.cells, "def last():\n    return torch, nn"])
    program = code.answer("last", None).program[:-1]
    assert [s.text for s in program if not s.imports and not s.alias_of] == []


@pytest.mark.parametrize(("folder", "status"), [("solutions", "passed"), ("notebooks", "not_attempted")])
def test_command_gives_the_same_verdicts_from_the_files(tensorlab_command, folder, status):
    result = tensorlab_command("check", CONTENT / folder, "--json")
    assert result.statuses == {exercise.name: status for exercise in EXERCISES}


def test_the_example_in_the_docs_loads_as_a_teachers_own_file(tmp_path):
    page = (CONTENT / "docs" / "exercises.md").read_text(encoding="utf-8")
    (tmp_path / "week3.py").write_text(re.search(r"(?s)```python\n(.*?)```", page)[1], encoding="utf-8")
    (chapter,) = Catalog([tmp_path / "week3.py"]).own
    assert [each.kind for each in chapter.exercises.values()] == ["write", "predict", "repair", "build"]
