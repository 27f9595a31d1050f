"""Whether an answer's results are really drawn at random, which no single result can show.

The answer is called several times on one case, and so is the reference, to see how much chance should do.
"""

import math
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from tensorlab.course.checking.declaration import Exercise, names_used_by
from tensorlab.course.checking.judging.comparing import Difference
from tensorlab.course.checking.judging.expectations import Expectation
from tensorlab.course.checking.plain_data import Case, TensorData, leaves
from tensorlab.course.checking.values import to_arrays, to_data

# With these, each test fails a right answer about once in a million times.
SAMPLES = 24  # Of the reference.
CALLS, CALLS_IF_FEW_OUTCOMES = 6, 40
LEAST_VARIANCE = 1 / 500  # Of a total over the calls, as a share of the reference's.
ENOUGH_VALUES = 200  # For patterns to show.
SEEDED = re.compile("seed|state|generator|rng", re.IGNORECASE)
BY_THE_SHARED_GENERATOR = "Draw with the library's own random functions, and set no seed."


@dataclass
class Chance:
    """How the reference's results vary on one case."""

    case: int
    calls: int
    variances: list[float]  # Of each of `_totals`. 0 where it says nothing.
    loudest_echo: float


def reference_draws(exercise: Exercise) -> bool:
    return bool(names_used_by(exercise.reference) & {"random", "default_rng", "RandomState"})


def chance_in(exercise: Exercise, cases: Sequence[Case], expected: Sequence[Expectation]) -> Chance | None:
    """None unless many results are right, the reference draws one of them, and no seed is given."""
    names = [*exercise.parameters, *(names_used_by(exercise.call) if exercise.call else ())]
    if not exercise.acceptance or not reference_draws(exercise) or any(map(SEEDED.search, names)):
        return None
    sizes = [_flat(expectation.result).size for expectation in expected]
    # The smallest that is large enough, or else the largest.
    order = sorted(range(len(cases)), key=lambda i: (sizes[i] < ENOUGH_VALUES, abs(sizes[i] - ENOUGH_VALUES)))
    for position in (position for position in order if not expected[position].raises):
        with _seeds_ignored():
            results = [exercise.reference(*to_arrays(cases[position].arguments)) for _ in range(SAMPLES)]
        samples = [_flat(to_data(result, "float64")) for result in results]
        commonest = max(Counter(sample.tobytes() for sample in samples).values())
        if commonest <= SAMPLES * 0.6:
            calls = CALLS if commonest == 1 else CALLS_IF_FEW_OUTCOMES
            echoes = map(_echo, samples[::2], samples[1::2])
            return Chance(position, calls, _telling_variances(samples), max(echoes))
    return None


def judge_draws(chance: Chance, results: list[Any]) -> Difference | None:
    draws = [_flat(result) for result in results]
    if len({draw.tobytes() for draw in draws}) == 1:
        problem = f"Your function was called {len(draws)} times, and gave the same values every time."
        return Difference("repeats", f"{problem} They should be new at each call. {BY_THE_SHARED_GENERATOR}")
    variances = np.var([_totals(draw) for draw in draws], axis=0, ddof=1)
    if (variances < LEAST_VARIANCE * np.array(chance.variances)).any():
        return Difference(
            "balanced",
            "Your values are too evenly balanced to be independent: their totals hardly change from one "
            "call to the next. Draw each value by itself. Do not shuffle or adjust a fixed set.",
        )
    if _echo(*draws[:2]) > max(2 * chance.loudest_echo, 8 / math.sqrt(draws[0].size or 1)):
        message = "Your values follow a pattern. Each should be drawn independently of the others."
        return Difference("pattern", message)
    return None


def _flat(result: Any) -> np.ndarray:
    parts = (leaf.values if isinstance(leaf, TensorData) else leaf for leaf in leaves(result))
    numbers = [np.ravel(part) for part in parts if isinstance(part, np.ndarray | int | float)]
    return np.nan_to_num(np.concatenate([[], *numbers]).astype(float), posinf=0, neginf=0)


def _totals(draw: np.ndarray) -> list[float]:
    return [draw.sum(), draw @ draw, float(np.count_nonzero(draw))]


def _telling_variances(samples: list[np.ndarray]) -> list[float]:
    """A total says nothing if it has few outcomes, or if only rounding moves it, as in a shuffle."""
    if len({sample.size for sample in samples}) > 1:
        return [0.0] * 3
    table, totals = np.array(samples), np.array([_totals(sample) for sample in samples])
    if_independent = [part.var(0).sum() for part in (table, table**2, table != 0)]
    return [
        float(column.var(ddof=1)) if len(set(column)) >= SAMPLES / 2 and column.var() > 1e-4 * usual else 0.0
        for column, usual in zip(totals.T, if_independent, strict=True)
    ]


def _echo(one: np.ndarray, other: np.ndarray) -> float:
    """The strongest correlation between the random part of a result and itself, some places later."""
    if one.size != other.size or one.size < ENOUGH_VALUES or not (noise := one - other).any():
        return 0.0
    echoes = np.fft.irfft(np.abs(np.fft.rfft(noise, 2 * noise.size)) ** 2)[: noise.size]
    return float(np.abs(echoes[1:]).max() / echoes[0])


@contextmanager
def _seeds_ignored() -> Iterator[None]:
    """A reference often fixes its own seed. Here it must give a new draw each time, the same in each run."""
    generator, legacy = np.random.default_rng(0), np.random.RandomState(0)
    with ExitStack() as stack:
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(random.setstate, random.getstate())
        np.random.seed(0)
        random.seed(0)
        for name, stand_in in (("default_rng", generator), ("RandomState", legacy), ("seed", None)):
            stack.callback(setattr, np.random, name, getattr(np.random, name))
            setattr(np.random, name, lambda *_, stand_in=stand_in, **__: stand_in)
        yield
