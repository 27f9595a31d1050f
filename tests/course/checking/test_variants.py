"""The cases that an exercise gets without asking catch more, and are fair to an author who never saw them."""

import numpy as np
import pytest

import tensorlab as torch
from tensorlab.course.checking import bools, exercise, floats, ints, labels, no_loops, size, tensor
from tensorlab.course.checking.checker import Checker


def checker(reference, inputs, **options):
    return Checker(exercise(inputs=inputs, **options)(reference))


def all_values(checker):
    return np.concatenate([case.arguments[0].values.ravel() for case in checker.task.cases])


@pytest.mark.parametrize(
    ("inputs", "reference", "wrong", "words"),
    [
        (floats("n"), lambda x: x.max(), lambda x: x.max().clamp(min=-999), "large and negative"),
        (floats("n"), lambda x: x.min(), lambda x: x.min().clamp(max=999), "large and positive"),
        (floats("n"), lambda x: x / np.abs(x).sum(), lambda x: x / (x.abs().sum() + 1e-5), "close to 0"),
        (floats("n", 1, 900), lambda x: x >= 1, lambda x: x > 1, "at an end of their range"),
        (ints("n", 0, 900), lambda x: x < 899, lambda x: x < 900, "at an end of their range"),
        (ints("n"), lambda x: 2 * x, lambda x: (2 * x.float()).long(), "too large for 32 bits"),
        (floats("n"), lambda x: x + 1, lambda x: x[:9] + 1, "the sizes are larger"),
        (floats("a b"), lambda x: x + 1, lambda x: x + (x.numel() > 1), "several sizes are 1"),
        (bools("9*n"), lambda m: m.sum(), lambda m: m.sum().clamp(min=1), "all the same"),
        (labels("9*n", 3), lambda y: y.min(), lambda y: y.min().clamp(max=1), "all the same"),
    ],
)
def test_wrong_answer_is_caught_by_a_case_that_nobody_asked_for(inputs, reference, wrong, words):
    verdict = checker(reference, inputs).check(wrong)
    assert verdict.status == "failed" and words in verdict.message


def test_stated_bounds_and_planted_values_hold_in_every_case():
    bounded = checker(lambda x: 2 * x, floats("n", -2, 3, include=[1.5], nonzero=True))
    assert all_values(bounded).min() == -2 and all_values(bounded).max() < 3 and all_values(bounded).all()
    assert all(1.5 in case.arguments[0].values for case in bounded.task.cases)


def test_floats_still_all_differ():
    for case in checker(lambda x: 2 * x, floats("rows cols")).task.cases:
        assert np.unique(case.arguments[0].values).size == case.elements


def test_task_with_a_scale_of_its_own_gets_no_values_that_would_overflow_a_plain_answer():
    softplus = checker(lambda x: np.logaddexp(0, x), floats("n"))
    assert np.abs(all_values(softplus)).max() <= 5
    assert softplus.check(lambda x: (1 + x.exp()).log()).status == "passed"


def test_case_in_which_two_answers_are_right_is_left_out():
    def nearest_to_zero(x):
        return np.abs(x).argmin()

    ordinary = len(exercise(inputs=floats("6*n"))(nearest_to_zero).recipe.cases())
    variants = checker(nearest_to_zero, floats("6*n")).task.cases[ordinary:]
    distances = [np.sort(np.abs(case.arguments[0].values)) for case in variants]
    assert variants and all(first < second for first, second, *_ in distances)


def collatz_steps(x):
    value, steps = int(x[0]), 0
    while value != 1:  # It never ends for 0.
        value, steps = 3 * value + 1 if value % 2 else value // 2, steps + 1
    return steps


def refuses_long_inputs(x):
    assert len(x) < 9
    return x


@pytest.mark.parametrize(
    ("inputs", "reference", "right"),
    [
        (ints("n", 0, 10**6).then(np.sort), collatz_steps, collatz_steps),
        (floats("n"), refuses_long_inputs, lambda x: x),
        (floats("n", 0, 1000), lambda x: 1 / x, lambda x: x / x**2),
        (floats("n"), lambda x: x.nbytes, lambda x: 4 * x.numel()),
        (floats("n"), lambda x: x.sum(), lambda x: x @ torch.ones(len(x), dtype=torch.float32)),
    ],
    ids=["endless", "raising", "infinite", "float32 by its statement", "float32 in its answer"],
)
def test_exercise_that_cannot_cope_with_a_new_kind_of_case_goes_without_it(inputs, reference, right):
    assert checker(reference, inputs).check(right).status == "passed"


def test_plain_number_is_never_made_larger():
    assert max(case.arguments[0] for case in checker(lambda n: n, size("n")).task.cases) < 9


def test_other_dtype_must_be_kept_once_it_is_asked_for():
    for inputs, narrowed in ((floats("n"), lambda x: x.float()), (ints("n"), lambda x: x.long())):
        assert checker(lambda x: x, inputs).check(narrowed).status == "passed"
        strict = checker(lambda x: x, inputs, more_edges=["other_dtype"])
        assert "should have float64" in strict.check(narrowed).message
        assert strict.check(lambda x: x * 1).status == "passed"


def test_special_example_is_named_and_comes_after_the_ordinary_cases():
    doubling = checker(lambda x: 2 * x, ints("n", 0, 9), special={"a value is 99": [np.array([99])]})
    assert doubling.check(lambda x: 2 * x.clamp(max=9)).edge == "a value is 99"
    assert doubling.check(lambda x: x).edge == ""


def test_tracked_result_must_lead_back_to_an_input():
    scaling = checker(lambda x: 2 * x, floats("n", requires_grad=True), tracked=True)
    assert "cut off" in scaling.check(lambda x: (2 * x).detach().requires_grad_()).message
    assert scaling.check(lambda x: 2 * x).status == "passed"
    leaf = checker(lambda x: x, floats("n", requires_grad=True), tracked=True, copies=True)
    assert leaf.check(lambda x: x.detach().clone().requires_grad_()).status == "passed"


def test_setting_may_stay_changed_where_that_is_the_task():
    def switch_off(x):
        torch.set_grad_enabled(False)

    def make_float64_the_default(n):
        torch.set_default_dtype(torch.float64)
        return torch.ones(n)

    asks = checker(lambda x: False, floats("n"), call=lambda torch, f, x: f(x) or torch.is_grad_enabled())
    assert asks.check(switch_off).status == "passed"
    wide = checker(lambda n: tensor(np.ones(n), "float64"), size("n"))
    assert wide.check(make_float64_the_default).status == "passed"


def test_loop_is_seen_over_a_batch_that_the_first_case_lacks_and_over_a_bounded_size():
    def each_row(x):
        return torch.stack([*x]) if x.ndim > 1 else x

    def k_times(x, k):
        for _ in range(k):
            x = x + 0
        return x

    batched = checker(lambda x: x, floats("... n"), ranks=[0, 1], rules=[no_loops])
    assert "no loops" in batched.check(each_row).message
    bounded = checker(
        lambda x, k: x, [floats("a b"), size("k")], sizes={"k": (1, "min(a,b)")}, rules=[no_loops]
    )
    assert "no loops" in bounded.check(k_times).message


def test_loop_is_seen_over_the_room_that_a_bounded_size_leaves():
    def each_window(x, k):
        return torch.stack([x[start : start + k].sum() for start in range(len(x) - k + 1)])

    def window_sums(x, k):
        return np.convolve(x, np.ones(k), "valid")

    sums = checker(window_sums, [floats("n"), size("k")], sizes={"k": (1, "n")}, rules=[no_loops])
    assert "no loops" in sums.check(each_window).message
    assert sums.check(lambda x, k: x.unfold(0, k, 1).sum(1)).status == "passed"
