"""What must hold of every exercise, on either library."""

import functools
import linecache
from pathlib import Path

import pytest

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.checker import checker_for
from tensorlab.course.pictures.verdicts import verdict_html, verdict_text
from tensorlab.course.records.catalog import Catalog
from tools import trial

ANSWERS = Path(__file__).resolve().parents[1] / "answers"
TRIAL = ANSWERS.with_name("trial")
CATALOG = Catalog()


def _loadable_exercises():
    for chapter in CATALOG.chapters:
        try:
            yield from chapter.exercises.values()
        except Unusable:  # test_chapter_loads reports it, and the other chapters are still tested.
            continue


EXERCISES = list(_loadable_exercises())
each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: f"{e.chapter}-{e.name}")
each_chapter = pytest.mark.parametrize("chapter", CATALOG.chapters, ids=lambda chapter: chapter.name)


@functools.cache
def load(path, library):
    """The names that a file of answers defines, with `torch` meaning the given library."""
    source = path.read_text(encoding="utf-8")
    assert "import tensorlab as torch" in source
    return run(source.replace("import tensorlab as torch", f"import {library.__name__} as torch"), str(path))


def run(source, filename):
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    names = {"__name__": "answers"}
    exec(compile(source, filename, "exec"), names)
    return names


def assert_right_answers_pass(exercise, library):
    """The model answer, the second answer, and any further ones named like `center_rows__einsum`."""
    models = load(CATALOG.chapter(exercise.chapter).solutions, library)
    others = load(ANSWERS / f"{exercise.chapter}.py", library)
    answers = {"the model answer": models[exercise.name]}
    rivals = [name for name in others if name.split("__")[0] == exercise.name]
    answers |= {f"{name} in tests/answers": others[name] for name in rivals}
    for which, answer in answers.items():
        verdict = checker_for(exercise, library).check(answer)
        assert verdict.status == "passed", f"{which}:\n{verdict_text(exercise.name, verdict)}"


def assert_mistakes_fail_with_their_own_messages(exercise, library):
    checker = checker_for(exercise, library)
    for mistake in exercise.mistakes:
        verdict = checker.judge(checker.observe_own(mistake.function))
        report = f"The mistake {mistake.message!r} got:\n{verdict_text(exercise.name, verdict)}"
        assert verdict.status in ("failed", "error"), report
        assert verdict.diagnosis == mistake.message, f"It behaves as an earlier mistake does. {report}"
        assert "raised NameError" not in verdict.problem, report
        assert_is_drawn(exercise.name, verdict)


def assert_trial_answers_get_their_verdicts(chapter, library):
    """Those that were kept from trials: each wrong one fails, and each right one passes."""
    files = sorted(TRIAL.rglob(f"{chapter.name}*.py"))
    misjudged = []
    for answer in (answer for file in files for answer in trial.answers_in(file, library)):
        assert answer.why, f"{answer.name} needs a docstring"
        verdict = answer.verdict()
        is_accident = "NameError" in verdict.problem or verdict.status == "timeout"
        if (verdict.status == "passed") != answer.is_right or is_accident:
            misjudged.append(f"{answer.name}: {verdict_text(answer.exercise.name, verdict)}")
        assert_is_drawn(answer.exercise.name, verdict)
    assert not misjudged, "\n".join(misjudged)


def assert_is_drawn(name, verdict):
    difference = verdict.difference
    has_values = difference and (difference.expected is not None or difference.actual is not None)
    has_picture = has_values or (verdict.status == "error" and verdict.inputs)
    assert ("<svg" in verdict_html(name, verdict)) == bool(has_picture)
