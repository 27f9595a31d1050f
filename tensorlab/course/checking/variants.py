"""The cases that an exercise gets without asking: other signs, magnitudes and sizes than the ordinary ones.

An author did not have these in mind, so the reference screens each one, and an unfair one is left out.
"""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import Any

import numpy as np

from tensorlab.course.checking.cases import FLOAT64_EDGE, Wish
from tensorlab.course.checking.declaration import TIME_LIMIT, Exercise
from tensorlab.course.checking.inputs import Flavour
from tensorlab.course.checking.judging.comparing import TOLERANCES, Tolerance, mismatches
from tensorlab.course.checking.judging.expectations import Expectation, expect
from tensorlab.course.checking.judging.randomness import reference_draws
from tensorlab.course.checking.plain_data import (
    FLOATS,
    Case,
    Leeway,
    TensorData,
    leaves,
    map_leaves,
    tensors_in,
)
from tensorlab.course.checking.values import to_arrays, to_data

LARGE, SMALL, HUGE = 1e6, 1e-3, 10**12 + 1  # HUGE is for integers: int32 and float32 cannot hold it.
FEWEST_CASES = 4
TRIES = 3  # At finding a fair case of one kind.
NUDGE = 2e-7  # A little more than float32's rounding.
MOST_STEPS = 100_000  # Lines that a reference may run on one case. Its loops may not end on a new kind.


class TooSlow(Exception):
    pass


@dataclass
class Variant:
    wish: Wish
    degree: int = 0  # The results are `wish.scale ** degree` times their ordinary size.
    leeway: Leeway = field(default_factory=Leeway)


def variant_cases(exercise: Exercise, ordinary: Sequence[Case]) -> Iterator[tuple[Case, Expectation]]:
    recipe = exercise.recipe
    is_statistical = exercise.acceptance is not None and reference_draws(exercise)
    is_slow = recipe.count < FEWEST_CASES or exercise.time_limit > TIME_LIMIT
    if not recipe.specs or is_slow or is_statistical:
        return
    seen = set(map(_content, ordinary))
    for position, variant in enumerate(_variants(exercise)):
        for turn in range(TRIES):
            try:
                with _quietly():
                    case = recipe.drawn((position + turn) % 2, replace(variant.wish, turn=turn))
                    if case is None or _content(case) in seen:  # `.then` may undo what was special.
                        break
                    fair = _screened(exercise, case, variant)
            except Exception:  # The declaration does not cope with this kind of case.
                break
            if fair:
                seen.add(_content(case))
                yield fair
                break


def _content(case: Case) -> tuple[Any, ...]:
    tensors = tensors_in(case.arguments)
    return (
        tuple((data.shape, data.values.tobytes()) for data in tensors) if tensors else (repr(case.arguments),)
    )


def _variants(exercise: Exercise) -> Iterator[Variant]:
    recipe = exercise.recipe
    roomy = dict.fromkeys(recipe.free_sizes()[-1:], 5)
    yield Variant(Wish("some values are 0, or at an end of their range", roomy, Flavour.LIMITS))

    # Results that grow with the inputs show that the task has no scale of its own, as a sigmoid has.
    growth = _degree(exercise, Flavour.SCALED, 2)
    for flavour, sign in ((Flavour.NEGATIVE, "negative"), (Flavour.POSITIVE, "positive")):
        if growth:
            yield Variant(Wish(f"the values are large and {sign}", {}, flavour, LARGE), growth)
        else:
            yield Variant(Wish(f"the values are {sign}", flavour=flavour))
    shrinkage = _degree(exercise, Flavour.SCALED, 0.5)
    if shrinkage is not None:
        yield Variant(Wish("the values are close to 0", {}, Flavour.SCALED, SMALL), shrinkage)
    if _degree(exercise, Flavour.WHOLE_SCALED, 7) == 1:
        yield Variant(Wish("the integers are too large for 32 bits", {}, Flavour.WHOLE_SCALED, HUGE), 1)

    # A statement may promise a True, or a second class, so an answer may refuse these.
    refusable = Leeway(may_raise=True)
    for flavour in (Flavour.FIRST, Flavour.LAST):
        yield Variant(
            Wish("the indices, labels or mask values are all the same", flavour=flavour), 0, refusable
        )

    if longer := recipe.longer_sizes():
        yield Variant(Wish("the sizes are larger", longer))
    if "size_one" in recipe.edges and len(ones := recipe.free_sizes()) > 1:
        yield Variant(Wish("several sizes are 1", dict.fromkeys(ones[: max(len(ones) - 1, 2)], 1)))
    if "other_dtype" not in recipe.edges and not reference_draws(exercise):
        # The statement may say float32, so only a wrong value counts.
        yield Variant(Wish(FLOAT64_EDGE, flavour=Flavour.FLOAT64), 0, Leeway(True, either_float=True))


def _degree(exercise: Exercise, flavour: Flavour, factor: float) -> int | None:
    """The k for which `factor` times the inputs gives `factor ** k` times the results, if there is one."""
    if exercise.acceptance or exercise.further_tests or exercise.backward or exercise.expected_gradients:
        return None  # These judge by tolerances of their own.
    possible: dict[int, set[int]] = {}  # For each part of the result.
    try:
        for number in (1, 2, 4):
            with _quietly():
                wish = Wish("", {}, flavour, factor, heeds_where=False)
                scaled = exercise.recipe.drawn(number, wish)
                plain = scaled and exercise.recipe.drawn(number, replace(wish, scale=1))
                if not scaled or not plain:
                    return None
                pairs = zip(_numbers(exercise, plain), _numbers(exercise, scaled), strict=True)
                for part, (before, after) in enumerate(pairs):
                    fitting = {k for k in range(4) if _are_close(before * factor**k, after, (1e-5, 1e-5))}
                    possible[part] = possible.get(part, fitting) & fitting
            if not all(possible.values()):
                return None
    except Exception:
        return None
    return max(map(min, possible.values()), default=None)


def _screened(exercise: Exercise, case: Case, variant: Variant) -> tuple[Case, Expectation] | None:
    """The case, with a tolerance that suits its magnitude, unless its right result is in doubt."""
    results = _numbers(exercise, case)
    if any(np.isnan(part).any() or np.isposinf(part).any() for part in results):
        return None
    magnitude = max((np.abs(part[np.isfinite(part)]).max(initial=0) for part in results), default=0)
    unit = variant.wish.scale**variant.degree
    relative, absolute = exercise.tolerance or _usual_tolerance(case)
    tolerance = relative, absolute * max(unit, float(magnitude) / 10)
    for direction in (1, -1):  # A tie, a jump or a loss of digits: two right answers could differ.
        nudged = _numbers(exercise, _nudged(case, direction))
        if len(nudged) != len(results) or not all(
            map(_are_close, results, nudged, [tolerance] * len(results))
        ):
            return None
    case = replace(case, leeway=replace(variant.leeway, tolerance=tolerance))
    expectation = expect(exercise, case)
    if exercise.acceptance:
        verdict = exercise.acceptance(to_arrays(expectation.result), *to_arrays(case.arguments))
        if not verdict if isinstance(verdict, bool | np.bool_) else verdict:
            return None
    return case, expectation


def _usual_tolerance(case: Case) -> Tolerance:
    dtypes = [data.dtype for data in tensors_in(case.arguments)]
    return TOLERANCES[next(name for name in FLOATS if name in dtypes or name == "float32")]


def _nudged(case: Case, direction: int) -> Case:
    """Each float moved by a rounding error, and held in the other precision."""
    rng = np.random.default_rng(0)

    def nudge(leaf: Any) -> Any:
        if not isinstance(leaf, TensorData) or leaf.dtype not in FLOATS:
            return leaf
        values = leaf.values.astype(float)
        is_a_code = np.isin(values, (0, 1)).all()  # Labels and masks that are held as floats.
        stays = is_a_code | (values == values.min(initial=np.inf))  # The lowest may be at its stated bound.
        moved = values * (1 + direction * ~stays * NUDGE * rng.uniform(-1, 1, leaf.shape))
        return replace(leaf, values=np.asarray(moved, "float32" if leaf.dtype == "float64" else "float64"))

    return Case(map_leaves(nudge, case.arguments))


def _numbers(exercise: Exercise, case: Case) -> list[np.ndarray]:
    """The numbers in the reference's result or, if it works in place, in its arguments afterwards."""
    arguments = to_arrays(case.arguments)
    result = _within_steps(exercise.reference, arguments)
    parts = leaves(to_data(arguments if result is None else result, "float64"))
    numbers = (part.values if isinstance(part, TensorData) else part for part in parts)
    return [np.asarray(part, float) for part in numbers if isinstance(part, np.ndarray | int | float)]


def _are_close(expected: np.ndarray, actual: np.ndarray, tolerance: Tolerance) -> bool:
    return expected.shape == actual.shape and not mismatches(expected, actual, tolerance).any()


def _within_steps(reference: Callable[..., Any], arguments: list[Any]) -> Any:
    """Steps are counted, not seconds, so that every machine has the same cases."""
    steps, namespace = 0, getattr(reference, "__globals__", None)

    def count(frame: FrameType, *_: Any) -> Any:
        nonlocal steps
        steps += 1
        if steps > MOST_STEPS:
            raise TooSlow
        return count

    previous = sys.gettrace()
    sys.settrace(lambda frame, *_: count if frame.f_globals is namespace else None)
    try:
        return reference(*arguments)
    finally:
        sys.settrace(previous)


@contextmanager
def _quietly() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield
