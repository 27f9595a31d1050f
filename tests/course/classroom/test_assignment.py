"""A teacher's own exercises: what is handed out holds no answer, and grading knows more than it does."""

import contextlib
import json
import re
from pathlib import Path

import nbformat
import pytest

import tensorlab
from tensorlab import course
from tensorlab.course.checking.checker import PROVISIONAL, Checker, checker_for
from tensorlab.course.records import samples
from tensorlab.course.records.catalog import Catalog
from tests.course.classroom.classes import GOOD, page, scores
from tests.course.small_course import notebook, save
from tests.course.verdict_table import SAMPLE_FILE, TABLE, define

WEEK3 = '''"""Due on Friday."""
import numpy as np
import tensorlab as torch
from tensorlab.course.checking import exercise, floats, forbid, no_loops, prediction

@exercise(inputs=floats("n"), rules=[no_loops, forbid("abs")], held_back=[np.array([123456.0])])
def fold(x):
    """Return the size of each value of `x`."""
    return np.absolute(x)

fold.hints("Idea.", "Tool.", "Shape.")
fold.mistake(lambda x: torch.stack([max(v, v * -1.00) for v in x]), "That is a loop.")

@exercise(inputs=floats("n"), kind="repair")
def halve(x):
    """This should halve `x`."""
    return np.divide(x, 2)

@halve.mistake("That rounds down.")
def _(x):
    return x // 2

@prediction()
def guess():
    """What shape has `torch.ones(2, 3).T`?"""
    return {"shape": torch.ones(2, 3).T.shape}
'''
RIGHT = "def fold(x):\n    return torch.maximum(x, -x)"
RIGHT_ON_THE_SAMPLES = (
    "def fold(x):\n    print(x)\n    assert (x != 123400 + 56).all(), x\n    return torch.maximum(x, -x)"
)


@pytest.fixture
def hand_out(small, run):
    def make(source=WEEK3):
        return run("hand-out", save(Path("week3.py"), source), "-o", "given")

    return make


def answered(answer):
    cells = nbformat.read("given/week3.ipynb", 4).cells
    return notebook(
        [cell.source.replace("def fold(x):\n    ...", answer) for cell in cells if "outputs" in cell]
    )


def test_notebook_has_statements_rules_stubs_and_checks_and_no_file_has_reference_code(hand_out):
    assert hand_out().code == 0
    given = nbformat.read("given/week3.ipynb", 4)
    nbformat.validate(given)
    sources = [cell.source for cell in given.cells]
    assert "Due on Friday." in sources[0] and "provisional" in sources[0]
    assert sources[2].endswith("of `x`.\n\nUse no loops over elements or rows. Do not use `abs`.")
    assert [source.partition("\n\n")[0] for source in sources[3::2]] == [
        "def fold(x):\n    ...",
        "def halve(x):\n    return x // 2",
        "def guess():\n    return {\n        'shape': ...,\n    }",
    ]
    everything = "".join(path.read_text(encoding="utf-8") for path in Path("given").iterdir())
    assert not re.search(r"absolute|divide|-1\.00", everything)
    fold = Catalog([Path("given/week3.json")]).exercises["fold"]
    assert not any(123456 in case.arguments[0].values for case in checker_for(fold).task.cases)


def test_learner_needs_only_the_hand_out_and_is_told_that_a_pass_is_provisional(hand_out, run):
    hand_out()
    Path("week3.py").unlink()
    save(Path("given/week3.ipynb"), answered(RIGHT))
    result = run("check", "given", "--exercises", "given/week3.json", "--json")
    assert result.statuses == {"fold": "passed", "halve": "not_attempted", "guess": "not_attempted"}
    assert result.messages["fold"] == PROVISIONAL


def test_notebooks_calls_work_with_the_hand_out(hand_out, capsys):
    hand_out()
    save(Path("given/week3.ipynb"), answered(RIGHT))
    with contextlib.chdir("given"):
        course.fresh_stub("halve", exercises="week3.json")
        course.hint("fold", exercises="week3.json")
        course.hand_in("Ann", exercises="week3.json")
    printed = capsys.readouterr().out
    assert all(
        words in printed for words in ("x // 2\n\n\ncheck(halve,", "1. Idea.", "week3: 1 of 3 passed.")
    )


def test_grading_uses_further_cases_and_does_not_show_them(hand_out, grade, run):
    hand_out()
    save(Path("ann/week3.ipynb"), answered(RIGHT_ON_THE_SAMPLES))
    assert run("submit", "ann", "-o", "class/ann.zip", "--exercises", "given/week3.json").code == 0
    rows = grade({"class/bo.ipynb": answered(RIGHT)}, "class", "--exercises", "week3.py")
    assert [(row["fold"], row["halve"], row["notes"]) for row in rows.values()] == [
        ("error", "not_attempted", ""),
        ("passed", "not_attempted", ""),
    ]
    assert "on one that was not handed out" in page("feedback/ann.html")
    assert not any("123456" in page(name) for name in ("feedback/ann.html", "index.html", "grades.json"))


def test_further_cases_are_drawn_anew_even_if_none_is_held_back(hand_out):
    hand_out()
    cases = checker_for(Catalog([Path("week3.py")]).exercises["halve"]).task.cases
    given, further = (
        {c.arguments[0].values.tobytes() for c in cases if c.is_further is kind} for kind in (False, True)
    )
    assert len(further - given) >= 8


def test_declarations_beside_a_notebook_are_nobodys_answer_and_chapters_do_not_drop_them(grade):
    contents = {"week3.py": WEEK3, "class/ann/week3.py": WEEK3, "class/ann/01.ipynb": GOOD}
    rows = grade(contents, "class", "--exercises", "week3.py", "--chapters", "1")
    assert scores(rows) == {"ann": "3/6"} and rows["ann"]["fold"] == "not_attempted"


def test_each_kind_of_exercise_judges_its_samples_as_the_declaration_does():
    (chapter,) = Catalog([SAMPLE_FILE]).own
    declared = list(chapter.exercises.values())
    stored = samples.to_json(declared, dict.fromkeys(chapter.exercises, ""), chapter.source, "")
    handed = {sample.name: samples.exercise_of(sample) for sample in samples.from_json(stored)[0]}
    statuses = set()
    for name, body in ((name, row[0]) for name, rows in TABLE.items() for row in rows if row[1] != "timeout"):
        answer = define(tensorlab, name, body)
        theirs = checker_for(handed[name]).check(answer)
        ours = Checker(chapter.exercises[name], with_further_cases=False).check(answer)
        if not samples.is_judged_only_in_part(chapter.exercises[name]):
            assert (theirs.status, theirs.message.replace(PROVISIONAL, "")) == (ours.status, ours.message)
        assert theirs.status == "passed" or ours.status != "passed"
        statuses.add(theirs.status)
    assert statuses >= {"passed", "failed", "error"}


def test_second_hand_out_replaces_the_first_unless_it_was_edited(hand_out):
    hand_out()
    assert hand_out(WEEK3.replace("Friday", "Monday")).code == 0
    edited = Path("given/week3.ipynb").read_text(encoding="utf-8").replace("Monday", "Sunday")
    save(Path("given/week3.ipynb"), edited)
    assert "has been edited" in hand_out().err
    assert "Sunday" in Path("given/week3.ipynb").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"""This should halve `x`."""', "", "Give halve a docstring"),
        ('@halve.mistake("That rounds down.")', "", "halve is a repair"),
        ('inputs=floats("n"), kind', "examples=[np.ones(2)], kind", "no further cases for halve"),
        ("@prediction()", "fold.accepts(lambda result, x: None)\n@prediction()", "only grading applies them"),
    ],
)
def test_teacher_is_told_what_is_lacking(hand_out, old, new, words):
    result = hand_out(WEEK3.replace(old, new))
    assert words in result.out + result.err


def test_samples_cannot_be_graded_with_and_a_damaged_or_newer_file_says_so(hand_out, run):
    hand_out()
    save(Path("a.py"), RIGHT)
    assert "Give week3.py instead" in run("grade", "a.py", "-o", "out", "--exercises", "given/week3.json").err
    for name, text, cause in (
        ("cut", '{"format"', "cannot be read"),
        ("new", json.dumps({"format": 2}), "newer"),
    ):
        assert cause in run("check", "a.py", "--exercises", save(Path(f"{name}.json"), text)).err
