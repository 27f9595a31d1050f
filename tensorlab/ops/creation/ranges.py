"""Evenly spaced numbers: by the step (`arange`), or by the count (`linspace`)."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.arrays import from_array
from tensorlab.core.devices import DeviceLike, usable
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.errors import explained, warn
from tensorlab.core.numbers import as_number, checked_scalar
from tensorlab.core.shapes import as_int, checked_shape
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import NOT_GIVEN
from tensorlab.forms.factories import factory


@factory()
def arange(
    start: Number = NOT_GIVEN,
    end: Number = NOT_GIVEN,
    step: Number = 1,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Count from `start` up to, but not including, `end`. One number alone is the end, counted to from 0.

    >>> torch.arange(4), torch.arange(1, 2, 0.25)
    (tensor([0, 1, 2, 3]), tensor([1.0000, 1.2500, 1.5000, 1.7500]))
    """
    if end is NOT_GIVEN:
        start, end = 0, start
    start, end, step = _checked_range(0 if start is NOT_GIVEN else start, end, step)
    whole = all(isinstance(each, int) for each in (start, end, step))
    dtype = as_dtype(dtype, dtypes.int64 if whole else None)
    if whole or dtype is dtypes.int64:
        if not int(step):
            raise explained(ValueError, "step must be nonzero", f"As an int64, a step of {step} is 0.")
        start, end, step = int(start), int(end), int(step)
        count = -((start - end) // step)  # Rounds up without a float, which would lose digits.
    else:
        count = math.ceil((end - start) / step)
    return _counted(start, step, count, dtype, device)


@factory()
def range(
    start: Number,
    end: Number,
    step: Number = 1,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Like `arange`, but `end` is included and the result is float. Deprecated.

    >>> torch.range(1, 3)
    tensor([1., 2., 3.])
    """
    warn("torch.range is deprecated because it includes its end, unlike Python's range. Use torch.arange.")
    start, end, step = _checked_range(start, end, step)
    return _counted(start, step, int((end - start) / step + 1), as_dtype(dtype), device)


def _checked_range(start: Any, end: Any, step: Any) -> tuple[Number, Number, Number]:
    start, end, step = as_number(start, "start"), as_number(end, "end"), as_number(step, "step")
    if not step or step != step:
        raise RuntimeError("step must be nonzero")
    if not (math.isfinite(start) and math.isfinite(end)):
        raise RuntimeError(f"unsupported range: {start} -> {end}")
    if (end - start) * step < 0:
        phrase = "upper bound and lower bound inconsistent with step sign"
        raise explained(RuntimeError, phrase, f"Steps of {step} lead from {start} away from {end}.")
    if abs((end - start) / step) >= 2**60:
        raise RuntimeError("invalid size, possible overflow?")
    return start, end, step


def _counted(start: Number, step: Number, count: int, dtype: dtype, device: DeviceLike | None) -> Tensor:
    if dtype is dtypes.bool:
        raise dtypes.not_implemented_for("arange", dtype, "Count in an integer or float dtype.")
    place = usable(device)
    if dtype.is_floating_point:
        values = start + place._backend.xp.arange(count, dtype=np.float64) * step
    else:
        values = int(start) + place._backend.xp.arange(count, dtype=np.int64) * int(step)
    return from_array(values, dtype, place)


@factory()
def linspace(
    start: Number, end: Number, steps: int, *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, both included.

    >>> torch.linspace(0, 1, 5)
    tensor([0.0000, 0.2500, 0.5000, 0.7500, 1.0000])
    """
    place, dtype = usable(device), as_dtype(dtype)
    start, end = _checked_end(start, steps, dtype), _checked_end(end, steps, dtype)
    spacing = dtype._working if dtype.is_floating_point else dtypes.float64
    return from_array(place._backend.from_host(_spaced(start, end, steps, spacing)), dtype, place)


@factory()
def logspace(
    start: Number,
    end: Number,
    steps: int,
    base: float = 10.0,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """`base` to the power of evenly spaced values: each is the last times a fixed factor.

    >>> torch.logspace(0, 3, 4)
    tensor([   1.,   10.,  100., 1000.])
    """
    place, dtype = usable(device), as_dtype(dtype)
    start, end = _checked_end(start, steps, dtype), _checked_end(end, steps, dtype)
    powers = float(as_number(base, "base")) ** _spaced(start, end, steps, dtypes.float64)
    return from_array(place._backend.from_host(powers), dtype, place)


def _checked_end(value: Any, steps: int, dtype: dtype) -> float:
    if isinstance(value, Tensor) and value._shape:
        raise RuntimeError(
            f"linspace only supports 0-dimensional start and end tensors, not {list(value._shape)}"
        )
    if dtype is dtypes.bool and steps > 1:
        raise dtypes.not_implemented_for("linspace", dtype, "Choose an integer or float dtype.")
    number = as_number(value, "start")
    checked_scalar(number, dtype)
    return checked_scalar(number, dtype._working).item()


def _spaced(start: float, end: float, steps: int, dtype: dtype) -> np.ndarray:
    if as_int(steps, "steps") < 0:
        raise RuntimeError("number of steps must be non-negative")
    checked_shape((steps,))
    rounded = dtype._numpy.type
    gap = float(rounded(rounded(end) - rounded(start)) / rounded(max(steps - 1, 1)))
    position = np.arange(steps)
    # Each half is counted from its own end, so that both ends are exact.
    return np.where(position < max(steps // 2, 1), start + gap * position, end - gap * (steps - 1 - position))
