"""Step 3 of a check: compare what an answer did with what it should do. Nothing here runs the answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tensorlab.course.checking.declaration import Exercise, names_used_by
from tensorlab.course.checking.judging.comparing import (
    EXACT,
    TOLERANCES,
    Difference,
    Tolerance,
    differences,
    first_difference,
    mismatches,
    one_line,
)
from tensorlab.course.checking.judging.expectations import Expectation
from tensorlab.course.checking.judging.guesses import as_written, judge_guess
from tensorlab.course.checking.plain_data import (
    FLOATS,
    Case,
    Failure,
    Function,
    Named,
    Observation,
    TensorData,
    leaves,
    map_leaves,
    tensors_in,
    upstream_gradient,
)
from tensorlab.course.checking.values import to_arrays

GRADIENT_TOLERANCE = (1e-3, 1e-3)
LEFT_CHANGED = {
    "set_grad_enabled": "tracking switched off, so nothing after it would get a gradient. "
    "`with torch.no_grad():` switches it back on at the end of the block",
    "set_default_dtype": "the default dtype changed, which affects every tensor that is made later",
    "set_default_device": "the default device changed, which affects every tensor that is made later",
}


@dataclass
class Trial:
    """One case, with what should have happened and what did."""

    exercise: Exercise
    case: Case
    expected: Expectation
    observed: Observation

    @property
    def tolerance(self) -> Tolerance | None:
        return self.case.leeway.tolerance or self.exercise.tolerance


def judge(trial: Trial) -> Difference | None:
    """The first thing wrong: an error, type, shape, dtype, values, sharing, inputs, gradients, settings."""
    observed = trial.observed
    failure, should_raise = observed.failure, trial.expected.raises
    if failure and (should_raise in failure.types or trial.case.leeway.may_raise):
        return None
    if failure and failure.is_complaint:
        return Difference("error", failure.message)
    if failure:
        instead = (f"It should raise {should_raise} here.",) if should_raise else ()
        message = f"Your function raised {explain(failure)}"
        return Difference("error", message, remarks=origin(failure) + instead)
    if should_raise:
        message = f"Your function should raise {should_raise} here, but returned {one_line(observed.result)}."
        return Difference("values", message)
    if trial.exercise.kind == "predict":
        return judge_guess(trial.exercise, trial.expected.result, observed.result)
    steps = (_result, _sharing, _inputs, _tracking, _gradients, _further_tests, _settings)
    return next((difference for step in steps for difference in step(trial)), None)


def explain(failure: Failure) -> str:
    return f"{failure.types[0]}: {failure.message}" if failure.message else failure.types[0]


def origin(failure: Failure) -> tuple[str, ...]:
    """A remark that quotes the learner's line, if that is known."""
    return (f"It came from your line `{failure.line}`",) if failure.line else ()


def behave_alike(exercise: Exercise, case: Case, one: Observation, other: Observation) -> bool:
    """Whether two answers did the same on a case, as far as this exercise cares."""
    if case.leeway.may_raise and (one.failure or other.failure or case.leeway.either_float):
        return True
    if one.failure and other.failure:
        return _gist(one.failure) == _gist(other.failure)
    if one.failure or other.failure or bool(one.backward_failure) != bool(other.backward_failure):
        return False

    def traits(observation: Observation) -> list[Any]:
        if exercise.kind == "predict":
            return [as_written(observation.result)]
        results, inputs = tensors_in(observation.result), tensors_in(observation.arguments)
        found = [observation.result, observation.arguments]
        if exercise.shares or exercise.copies:
            found.append([data.shares for data in results])
        if exercise.tracked is not None or exercise.backward:
            found.append([data.requires_grad for data in results])
        if exercise.expected_gradients or exercise.backward:
            found.append([None if data.grad is None else TensorData(data.grad) for data in inputs])
        return found

    return not any(differences(traits(one), traits(other), "it", case.leeway.tolerance or exercise.tolerance))


def _gist(failure: Failure) -> tuple[str, list[str]]:
    """An error's type and opening words. The numbers are left out, as they vary with the spelling used."""
    return failure.types[0], re.findall(r"[A-Za-z_]+", failure.message.partition("\n")[0])[:12]


def _result(trial: Trial) -> Iterator[Difference]:
    exercise, result = trial.exercise, trial.observed.result
    expected = trial.expected.result
    if trial.case.leeway.either_float:
        expected, result = map_leaves(_widened, expected), map_leaves(_widened, result)
    difference = first_difference(expected, result, "your result", trial.tolerance)
    if exercise.acceptance is None:
        yield from filter(None, [difference])
    elif difference and difference.aspect != "values":
        yield replace(difference, expected=None)  # The reference is only one of the right answers.
    else:
        compact = map_leaves(lambda x: replace(x, strides=None) if isinstance(x, TensorData) else x, result)
        if message := _ask(exercise.acceptance, to_arrays(compact), *to_arrays(trial.case.arguments)):
            yield Difference("values", message, actual=result)


def _widened(leaf: Any) -> Any:
    is_single = isinstance(leaf, TensorData) and leaf.dtype == "float32"
    return replace(leaf, values=leaf.values.astype(float)) if is_single else leaf


def _ask(test: Function, *arguments: Any) -> str | None:
    """Run an author's test, which has not been written for every result that a learner can produce."""
    try:
        with np.errstate(all="ignore"):
            verdict = test(*arguments)
    except (IndexError, ValueError, ArithmeticError) as error:
        return f"Your result does not fit the task ({error})."
    if isinstance(verdict, bool | np.bool_):
        return None if verdict else "Your result is not one of the right answers."
    return verdict


def _right_but(aspect: str, problem: str) -> Difference:
    return Difference(aspect, f"Your result has the right values, but {problem}.")


def _sharing(trial: Trial) -> Iterator[Difference]:
    exercise = trial.exercise
    for data in tensors_in(trial.observed.result):
        shared = [name for position, name in enumerate(exercise.parameters) if position in data.shares]
        if data.values.size and exercise.shares and exercise.shares not in shared:
            yield _right_but("sharing", f"it is a copy. It should share memory with `{exercise.shares}`")
        if data.values.size and exercise.copies and shared:
            problem = f"it shares memory with `{shared[0]}`, so writing to one would change the other"
            yield _right_but("sharing", problem)


def _inputs(trial: Trial) -> Iterator[Difference]:
    states = zip(trial.case.arguments, trial.expected.arguments, trial.observed.arguments, strict=True)
    for name, (before, expected, actual) in zip(trial.exercise.parameters, states, strict=False):
        subject = f"`{name}`"
        change = first_difference(before, actual, subject, EXACT)
        if first_difference(before, expected, subject, EXACT) is None:
            if change:
                message = f"Your function changed its input {subject}, which the caller still needs."
                yield replace(change, aspect="inputs", message=f"{message} {change.message}")
        elif difference := first_difference(expected, actual, subject, trial.tolerance):
            if change:
                message = f"After the call: {difference.message}"
            else:
                message = f"Your function should change {subject} in place, but left it as it was."
            yield replace(difference, aspect="inputs", message=message)


def _tracking(trial: Trial) -> Iterator[Difference]:
    exercise = trial.exercise
    tracked = [data.requires_grad for data in tensors_in(trial.observed.result) if data.dtype in FLOATS]
    if (exercise.tracked and not all(tracked)) or (exercise.backward and not any(tracked)):
        yield _right_but("gradients", "its `requires_grad` is False, so no gradient can flow through it")
    if exercise.tracked is False and any(tracked):
        yield _right_but("gradients", "it is still tracked: its `requires_grad` should be False")
    if trial.observed.is_cut_off:
        problem = "no gradient can reach the inputs through it: it is tracked, but was cut off from them"
        yield _right_but("gradients", problem)
    if failure := trial.observed.backward_failure:
        message = f"Calling backward() on your result raised {explain(failure)}"
        yield Difference("gradients", message, remarks=origin(failure))


def _gradients(trial: Trial) -> Iterator[Difference]:
    exercise = trial.exercise
    for name, gradients in trial.expected.gradients.items():
        inputs = tensors_in(trial.observed.arguments[exercise.parameters.index(name)])
        if len(gradients) == 1 and gradients[0] is None:
            gradients = gradients * len(inputs)
        for position, (stated, data) in enumerate(zip(gradients, inputs, strict=True)):
            subject = f"`{name}[{position}].grad`" if len(inputs) > 1 else f"`{name}.grad`"
            expected = np.broadcast_to(0.0 if stated is None else stated, data.shape).astype(float)
            actual = np.zeros(data.shape) if data.grad is None else data.grad.astype(float)
            tolerance = trial.tolerance or TOLERANCES.get(data.dtype)
            if not exercise.expected_gradients:  # Finite differences are rough, and give nan at a kink.
                expected, tolerance = np.where(np.isnan(expected), actual, expected), GRADIENT_TOLERANCE
            if actual.shape == expected.shape and not mismatches(expected, actual, tolerance).any():
                continue
            if data.grad is None:
                yield Difference("gradients", f"{subject} is None: no gradient reached it.")
            elif stated is None:
                yield Difference("gradients", f"{subject} should be None or zero, but holds a gradient.")
            elif difference := first_difference(TensorData(expected), TensorData(actual), subject, tolerance):
                right, yours = (TensorData(values.astype(data.dtype)) for values in (expected, actual))
                difference = replace(difference, aspect="gradients", expected=right, actual=yours)
                yield _with_what_was_sent(difference, trial)


def _with_what_was_sent(difference: Difference, trial: Trial) -> Difference:
    """A gradient is the slope times what was sent back, so it makes no sense without that."""
    results = [data for data in tensors_in(trial.observed.result) if data.requires_grad]
    if not trial.exercise.backward or not results:
        return difference
    sent = [TensorData(np.asarray(upstream_gradient(data.shape), data.dtype)) for data in results]
    call = "`(result * sent_back).sum().backward()`"
    remark = f"The check ran {call}, so each slope is multiplied by a number of `sent_back`."
    return replace(difference, remarks=(remark,), given={"sent_back": sent[0] if len(sent) == 1 else sent})


def _further_tests(trial: Trial) -> Iterator[Difference]:
    for test in trial.exercise.further_tests:
        if message := _ask(test, trial.observed.result, *trial.observed.arguments):
            yield Difference("further", message)


def _settings(trial: Trial) -> Iterator[Difference]:
    exercise = trial.exercise
    for setter in trial.observed.settings:
        if exercise.call and any(setter[4:] in name for name in names_used_by(exercise.call)):
            continue  # The exercise is about this setting, and judges it in its own way.
        if setter == "set_default_dtype" and _asks_for_a_new_dtype(trial):
            continue
        yield Difference("settings", f"The values are right, but your function left {LEFT_CHANGED[setter]}.")


def _asks_for_a_new_dtype(trial: Trial) -> bool:
    """Whether changing the default dtype may be the very task, or only puts the usual one back."""
    given = {data.dtype for data in tensors_in(trial.case.arguments)}
    wanted = {data.dtype for data in tensors_in(trial.expected.result) if data.dtype in FLOATS}
    is_named = any(isinstance(leaf, Named) for leaf in leaves([trial.case.arguments, trial.expected.result]))
    return trial.case.default_dtype != "float32" or is_named or bool(wanted - given - {"float32"})
