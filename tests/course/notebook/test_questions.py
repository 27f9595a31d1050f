"""Predictions and drills, which are marked by running their code."""

from random import Random

import ipywidgets as widgets
import pytest

import tensorlab as torch
from tensorlab.course import drill, predict
from tensorlab.course.notebook import outcomes
from tensorlab.course.notebook.drills.practice import SAME_AGAIN, SIMILAR, TOPICS, Practice, makers_for
from tensorlab.course.notebook.drills.questions import Question

pytestmark = pytest.mark.usefixtures("library")
CODE, CHOICES = "(torch.ones(4, 1) + torch.ones(3)).shape", ["[4, 1]", "[4, 3]", "RuntimeError"]


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        ("torch.ones(2, 3).shape", "[2, 3]", "[3, 2]"),
        ("torch.ones(1)", "[1]", "1"),
        ("torch.tensor(1) / 3", "0.3333", "0.33"),
        ("torch.tensor(1e-6)", "1e-6", "0"),
        ("torch.tensor([1.0]) > 0", "[True]", "[1]"),
        ("torch.tensor([-1.0, 0.0]).log()", "[nan, -inf]", "[nan, inf]"),
        ("torch.arange(2).dtype", "int64", "int32"),
        ("torch.ones(2).view(3)", "RuntimeError", "IndexError"),
        ("print(1, 2)", "1 2", "None"),
    ],
)
def test_an_outcome_matches_only_its_own_description(code, right, wrong):
    outcome = outcomes.run(code, torch)
    assert outcome.matches(right)
    assert not outcome.matches(wrong)


@pytest.mark.parametrize(("choice", "verdict"), [(0, "✗ Not this time"), (1, "✓ Right")])
def test_a_prediction_is_revealed_only_after_a_choice_which_then_stands(shown, choice, verdict):
    predict(CODE, CHOICES, "Both <b> stretch.")
    assert "stretch" not in shown[0].live
    buttons = shown[0].parts(widgets.Button)
    buttons[choice].click()
    buttons[1 - choice].click()
    assert verdict in shown[0].live
    assert "Both &lt;b&gt; stretch." in shown[0].live
    assert buttons[1].description == "✓ [4, 3]"


@pytest.mark.parametrize("choices", [["[4, 1]", "[3]"], ["[4, 3]", "(4, 3)"]])
def test_a_prediction_must_have_exactly_one_right_choice(choices):
    with pytest.raises(ValueError, match="Exactly one"):
        predict(CODE, choices, "")


def test_a_prediction_ignores_the_learners_print_options_and_keeps_them(shown):
    torch.set_printoptions(precision=2)
    try:
        predict("print(torch.ones(1) / 3)", ["tensor([0.3333])", "tensor([0.33])"], "")
        assert repr(torch.ones(1) / 3) == "tensor([0.33])"
    finally:
        torch.set_printoptions(profile="default")
    assert "Answer: tensor([0.3333])" in shown[0].words


@pytest.mark.parametrize("library", ["tensorlab"], indirect=True)
def test_a_prediction_ignores_the_learners_default_device_and_keeps_it(library, cuda, shown):
    torch.set_default_device(cuda)
    predict("print(torch.tensor(0.0) / 0)", ["tensor(nan)", "tensor(0.)"], "")
    assert "Answer: tensor(nan)" in shown[0].words
    assert torch.ones(1).is_cuda


@pytest.mark.parametrize("topic", TOPICS)
def test_drills_are_varied_and_accept_the_true_answer_but_no_other(topic):
    practice, seen, failures = Practice(makers_for(topic), torch, seed=1), set(), 0
    for _ in range(150):
        question, outcome = practice.turn.question, practice.outcome
        truth = question.answer(outcome)
        assert outcome.error is None or type(outcome.error) is RuntimeError, question.code
        for other in {"error", "view", "copy", "[97]", "97", "int16"} - {truth}:
            answer = question.read(other, torch)
            assert answer is None or not outcome.matches(answer), (question.code, other)
        assert practice.mark(question.read(truth, torch)), question.code
        seen.add(question.code)
        failures += truth == "error"
        practice.advance()
    assert len(seen) > 75
    assert failures < 60


@pytest.mark.parametrize("maker", dict.fromkeys(makers_for(list(TOPICS))), ids=lambda maker: maker.__name__)
def test_each_kind_has_more_questions_than_a_drill_remembers(maker):
    random = Random(0)
    assert len({maker(random) for _ in range(200)}) > 16


@pytest.mark.parametrize(
    ("code", "form", "spellings"),
    [
        ("torch.ones(2, 3).shape", "shape", ["2,3", "2 x 3", "(2, 3)", "torch.Size([2, 3])"]),
        ("torch.ones(3).shape", "shape", ["3", "(3,)"]),
        ("torch.ones(()).shape", "shape", ["[]", "()"]),
        ("torch.arange(2).dtype", "dtype", ["long", "torch.int64", "Int64"]),
        ("torch.ones(2)", "value", ["1, 1", "[1., 1.]", "tensor([1., 1.])"]),
        ("torch.ones(3).stride()", "strides", ["(1,)", "[1]", "1"]),
        ("torch.ones(2).is_contiguous()", "value", ["true", "True"]),
        ("torch.ones(2).view(3)", "shape", ["error", "RuntimeError", "an error"]),
        ("x = torch.ones(2)\ny = x[:1]", "sharing", ["View", "a view"]),
    ],
)
def test_every_usual_spelling_of_a_right_answer_counts(code, form, spellings):
    question = Question(code, form, "")
    outcome = outcomes.run(question.program, torch)
    assert [typed for typed in spellings if not outcome.matches(question.read(typed, torch))] == []


@pytest.mark.parametrize("typed", ["", "x", ",", "[", "[[2], [3]]"])
def test_a_stray_key_is_not_read_as_a_shape(typed):
    assert Question("torch.ones(()).shape", "shape", "").read(typed, torch) is None


def test_a_missed_question_returns_and_so_does_its_kind():
    practice = Practice(makers_for("mixed"), torch, seed=2)
    turns = [practice.turn]
    practice.mark(None)
    for _ in range(20):
        practice.advance()
        turns.append(practice.turn)
        question = practice.turn.question
        practice.mark(question.read(question.answer(practice.outcome), torch))
    assert [n for n, turn in enumerate(turns) if turn.question == turns[0].question] == [0, SAME_AGAIN]
    assert turns[SIMILAR].maker is turns[0].maker
    assert (practice.right, practice.answered, practice.to_revisit) == (20, 21, 0)


def test_an_unreadable_answer_is_not_counted(shown):
    drill("broadcasting")
    shown[0].set({"your answer": "<img>"})
    shown[0].control("Check").click()
    assert "does not count yet" in shown[0].live
    assert " right" not in shown[0].live


def test_a_repeated_key_or_click_in_a_drill_counts_once(shown):
    drill("matmul", seed=3)
    (output,) = shown
    entry = output.control("your answer")

    def press_enter():
        entry._handle_custom_msg({"event": "submit"}, [])

    for count in (1, 2, 3):
        press_enter()
        entry.value = "[97]"  # The browser sends the text after the key.
        press_enter()
        output.control("Check").click()
        assert f"0 of {count} right" in output.live and "does not count" not in output.live
    for _ in range(2):
        output.control("Show me").click()
    for _ in range(2):
        output.control("Next").click()
    assert "0 of 4 right" in output.live and not entry.disabled


def test_a_stored_drill_is_the_same_on_every_run(shown):
    drill()
    drill()
    assert (shown[0].html, shown[0].words) == (shown[1].html, shown[1].words)


def test_a_mixed_drill_asks_nothing_about_equations_or_patterns():
    assert not set(makers_for("mixed")) & set(makers_for(["einsum", "einops"]))


def test_an_unknown_topic_lists_the_real_ones():
    with pytest.raises(ValueError, match="'view or copy'"):
        drill("views")


def test_a_mixed_drill_asks_nothing_about_convolution():
    assert not set(makers_for("mixed")) & set(makers_for("convolution"))
