"""What a right answer does on each case, worked out from the exercise's reference."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.plain_data import (
    FLOATS,
    Case,
    Observation,
    TensorData,
    leaves,
    map_leaves,
    tensors_in,
    upstream_gradient,
)
from tensorlab.course.checking.values import to_arrays, to_data

STEP = 1e-6


@dataclass
class Expectation:
    result: Any = None
    arguments: list[Any] = field(default_factory=list)  # As they should be afterwards.
    raises: str | None = None
    gradients: dict[str, list[np.ndarray | None]] = field(default_factory=dict)  # One for each tensor.


def expect(exercise: Exercise, case: Case) -> Expectation:
    arrays = to_arrays(case.arguments)
    tensors = [data for data in tensors_in(case.arguments) if not data.is_ndarray]
    floats = [data.dtype for data in tensors if data.dtype in FLOATS]
    natural_float = max(floats, key=FLOATS.index, default="float32")
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            result = to_data(exercise.reference(*arrays), natural_float)
        except Exception as error:
            if exercise.raises is None or not isinstance(error, exercise.raises):
                raise
            return Expectation(raises=exercise.raises.__name__)
        afterwards = [_afterwards(*pair) for pair in zip(case.arguments, arrays, strict=True)]
        return Expectation(result, afterwards, gradients=_gradients(exercise, case, result))


def expect_prediction(truth: Observation) -> Expectation:
    """The literal that describes what the code did."""
    if truth.failure:
        return Expectation(truth.failure.types[0])

    def as_literal(leaf: Any) -> Any:
        return leaf.values.tolist() if isinstance(leaf, TensorData) else leaf

    return Expectation(map_leaves(as_literal, truth.result))


def _afterwards(before: Any, after: Any) -> Any:
    """An argument as the reference left it, each tensor keeping its dtype."""
    originals = {id(array): data for data, array in zip(leaves(before), leaves(after), strict=False)}

    def convert(leaf: Any) -> Any:
        original = originals.get(id(leaf))
        if isinstance(leaf, np.ndarray) and isinstance(original, TensorData):
            return replace(original, values=np.array(leaf, order="C"))
        return original if isinstance(leaf, str) and original is not None else to_data(leaf)

    return map_leaves(convert, after)


def _gradients(exercise: Exercise, case: Case, result: Any) -> dict[str, list[np.ndarray | None]]:
    if exercise.expected_gradients:
        arguments = to_arrays(case.arguments)
        if exercise.backward:
            upstream = map_leaves(lambda leaf: upstream_gradient(getattr(leaf, "shape", ())), result)
            arguments = [upstream, *arguments]
        stated = exercise.expected_gradients(*arguments)
        return {
            name: [None if leaf is None else np.asarray(leaf) for leaf in leaves(gradient)]
            for name, gradient in stated.items()
        }
    if not exercise.backward:
        return {}
    arrays = to_arrays(case.arguments, precise=True)

    def loss() -> float:
        fresh = map_leaves(lambda leaf: leaf.copy() if isinstance(leaf, np.ndarray) else leaf, arrays)
        parts = tensors_in(to_data(exercise.reference(*fresh), "float64"))
        return sum((p.values * upstream_gradient(p.shape)).sum() for p in parts if p.dtype in FLOATS)

    def gradient_of(data: TensorData, array: np.ndarray) -> np.ndarray | None:
        if not data.requires_grad:
            return None
        return _finite_differences(loss, array) + (0 if data.grad is None else data.grad)

    gradients = {}
    for name, argument, values in zip(exercise.parameters, case.arguments, arrays, strict=False):
        pairs = zip(leaves(argument), leaves(values), strict=True)
        gradients[name] = [gradient_of(data, array) for data, array in pairs if isinstance(data, TensorData)]
    return gradients


def _finite_differences(loss: Callable[[], float], array: np.ndarray) -> np.ndarray:
    """The slope of the loss for each element; nan at a kink, where more than one gradient is right."""
    slopes, middle = np.zeros(array.shape), loss()
    for position in np.ndindex(array.shape):
        value = array[position]
        array[position] = value + STEP
        right = (loss() - middle) / STEP
        array[position] = value - STEP
        left = (middle - loss()) / STEP
        array[position] = value
        slopes[position] = (left + right) / 2 if np.isclose(left, right, rtol=1e-3, atol=1e-3) else np.nan
    return slopes
