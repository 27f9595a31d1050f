"""Keeping each element within limits. The gradient goes to whichever value was chosen."""

from __future__ import annotations

import math
from typing import Any

from tensorlab.backends.plain import Array, Namespace
from tensorlab.core import dtypes
from tensorlab.core.dtypes import Kind, dtype
from tensorlab.core.numbers import as_number, checked_scalar
from tensorlab.core.tensor import Tensor, is_tensor
from tensorlab.forms.define import operation
from tensorlab.forms.pointwise import pointwise


def _share(grad: Tensor, tied: Tensor, lost: Tensor) -> Tensor:
    return (grad / 2).where(tied, grad).masked_fill(lost, 0)


@pointwise(
    input=lambda grad, input, other: _share(grad, input == other, input < other),
    other=lambda grad, input, other: _share(grad, input == other, input > other),
    in_place=False,
)
def maximum(xp: Namespace, input: Array, other: Array) -> Array:
    """The larger of each pair of elements.

    >>> torch.maximum(torch.tensor([1, 5]), torch.tensor([3, 2]))
    tensor([3, 5])
    """
    return xp.maximum(input, other)


@pointwise(
    input=lambda grad, input, other: _share(grad, input == other, input > other),
    other=lambda grad, input, other: _share(grad, input == other, input < other),
    in_place=False,
)
def minimum(xp: Namespace, input: Array, other: Array) -> Array:
    """The smaller of each pair of elements.

    >>> torch.minimum(torch.tensor([1, 5]), torch.tensor([3, 2]))
    tensor([1, 2])
    """
    return xp.minimum(input, other)


def _check_clamp(common: dtype, input: Tensor, min: Any, max: Any) -> None:
    bounds = [each for each in (min, max) if each is not None]
    if not bounds:
        raise RuntimeError("torch.clamp: At least one of 'min' or 'max' must not be None")
    if common is dtypes.bool and len(bounds) == 2:
        raise dtypes.not_implemented_for("clamp", common)
    for bound in bounds:
        if not isinstance(bound, Tensor):
            checked_scalar(bound, common)


def _within(grad: Tensor, input: Tensor, min: Any, max: Any) -> Tensor:
    grad = grad if min is None else grad.where(input >= min, 0)
    return grad if max is None else grad.where(input <= max, 0)


def _raised(grad: Tensor, input: Tensor, min: Any, max: Any) -> Tensor:
    return grad.where(input < min if max is None else (input < min) & (min < max), 0)


def _lowered(grad: Tensor, input: Tensor, min: Any, max: Any) -> Tensor:
    """Where the limits cross, `max` wins."""
    return grad.where(input > max if min is None else (input > max) | (max < min), 0)


@pointwise(
    input=_within,
    min=_raised,
    max=_lowered,
    node=lambda input, min, max: f"ClampBackward{0 if is_tensor(min) or is_tensor(max) else 1}",
    check=_check_clamp,
    aliases=["clip"],
    numbers=["min", "max"],
)
def clamp(xp: Namespace, input: Array, min: Array = None, max: Array = None) -> Array:
    """Raise what is below `min`, and lower what is above `max`. Either may be left out.

    >>> torch.tensor([-5, 3, 20]).clamp(0, 10)
    tensor([ 0,  3, 10])
    """
    if min is not None and max is not None:
        return xp.clip(input, min, max)
    return xp.minimum(input, max) if min is None else xp.maximum(input, min)


@pointwise(
    input=lambda grad, input, min: _within(grad, input, min, None),
    min=lambda grad, input, min: _raised(grad, input, min, None),
    node=lambda input, min: f"ClampMinBackward{int(is_tensor(min))}",
    check=lambda common, input, min: _check_clamp(common, input, min, None),
    numbers=["min"],
)
def clamp_min(xp: Namespace, input: Array, min: Array) -> Array:
    """Raise what is below `min`.

    >>> torch.tensor([-5, 3]).clamp_min(0)
    tensor([0, 3])
    """
    return xp.maximum(input, min)


@pointwise(
    input=lambda grad, input, max: _within(grad, input, None, max),
    max=lambda grad, input, max: _lowered(grad, input, None, max),
    node=lambda input, max: f"ClampMaxBackward{int(is_tensor(max))}",
    check=lambda common, input, max: _check_clamp(common, input, None, max),
    numbers=["max"],
)
def clamp_max(xp: Namespace, input: Array, max: Array) -> Array:
    """Lower what is above `max`.

    >>> torch.tensor([3, 20]).clamp_max(10)
    tensor([ 3, 10])
    """
    return xp.minimum(input, max)


def _check_relu(common: dtype, input: Tensor) -> None:
    if common is dtypes.bool:
        raise RuntimeError("Boolean inputs not supported for relu")


@pointwise(derivative=lambda grad, output: grad.masked_fill(output <= 0, 0), check=_check_relu, out=False)
def relu(xp: Namespace, input: Array) -> Array:
    """Replace what is negative with zero.

    >>> torch.tensor([-2.0, 3.0]).relu()
    tensor([0., 3.])
    """
    return xp.maximum(input, 0)


@pointwise(derivative=lambda grad, input: grad * input.isfinite(), node="NanToNumBackward0")
def _replace_non_finite(xp: Namespace, input: Array, *, nan: float, posinf: float, neginf: float) -> Array:
    finite = xp.where(input == math.inf, posinf, xp.where(input == -math.inf, neginf, input))
    return xp.where(xp.isnan(input), nan, finite)


@operation(in_place=True, out=True)
def nan_to_num(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """Replace nan with zero and infinities with the dtype's extremes, or with values of your choice.

    >>> torch.tensor([1.0, torch.nan, torch.inf]).nan_to_num(posinf=99)
    tensor([ 1.,  0., 99.])
    """
    if input._dtype._kind is not Kind.FLOAT:
        return input.clone()
    largest = dtypes.finfo(input._dtype).max
    return _replace_non_finite(
        input,
        nan=0.0 if nan is None else as_number(nan, "nan"),
        posinf=largest if posinf is None else as_number(posinf, "posinf"),
        neginf=-largest if neginf is None else as_number(neginf, "neginf"),
    )
