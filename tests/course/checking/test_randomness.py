"""An exercise whose reference draws at random asks for new, independent draws, whatever its own test is."""

import numpy as np
import pytest

import tensorlab as torch
from tensorlab.course.checking import exercise
from tensorlab.course.checking.checker import Checker
from tensorlab.course.checking.judging.randomness import judge_draws
from tensorlab.course.checking.values import tensor


def checker(reference, *examples):
    declared = exercise(examples=examples)(reference)
    declared.accepts(lambda *_: None)
    return Checker(declared)


def dice(count):
    return np.random.default_rng(0).integers(6, size=count)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda count: torch.randint(6, (count,)), ""),
        (lambda count: torch.tensor(np.random.randint(6, size=count)).long(), ""),
        (lambda count: torch.randint(6, (count,), generator=torch.Generator().manual_seed(1)), "same values"),
        (lambda count: torch.randint(6, (count,), generator=torch.manual_seed(count)), "same values"),
        (lambda count: torch.randperm(count) % 6, "too evenly balanced"),
        (lambda count: torch.randint(6, (count // 3,)).repeat(3), "follow a pattern"),
    ],
)
def test_draws_must_be_new_and_independent(answer, words):
    verdict = checker(dice, 3, 600).check(answer)
    assert verdict.status == ("failed" if words else "passed") and words in verdict.message


def test_shuffle_may_be_balanced_as_its_reference_is():
    shuffle = checker(lambda count: np.random.default_rng(0).permutation(count), 600)
    assert shuffle.check(lambda count: torch.randperm(count)).status == "passed"
    assert "same values" in shuffle.check(lambda count: torch.arange(count)).message


def test_draw_with_few_outcomes_is_repeated_more_often():
    one_roll = checker(dice, 1)
    assert one_roll.check(lambda count: torch.randint(6, (count,))).status == "passed"
    assert "called 40 times" in one_roll.check(lambda count: torch.tensor([4])).message


def test_result_may_repeat_when_a_seed_is_given():
    seeded = checker(lambda seed: np.random.default_rng(seed).random(5), 7)
    assert seeded.check(lambda seed: torch.rand(5, generator=torch.manual_seed(seed))).status == "passed"


def test_independent_draws_pass_on_any_seed():
    chance, rng = checker(dice, 600)._chance, np.random.default_rng(1)
    rounds = ([tensor(row) for row in rng.integers(6, size=(chance.calls, 600))] for _ in range(1000))
    assert not any(judge_draws(chance, results) for results in rounds)
