"""Plain Python numbers, as arguments and as elements."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.dtypes import Kind, dtype
from tensorlab.core.errors import explained, type_name
from tensorlab.core.tensor import Number, Tensor

_LARGEST = {each: dtypes.finfo(each).max for each in dtypes.ALL if each.is_floating_point}


def is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_)


def dtype_of_number(number: Any) -> dtype:
    if isinstance(number, bool | np.bool_):
        return dtypes.bool
    return dtypes.int64 if isinstance(number, int | np.integer) else dtypes.get_default_dtype()


def as_number(value: Any, name: str) -> Number:
    """Read an argument that is one number. An untracked 0-d tensor will do."""
    is_plain_0d = isinstance(value, Tensor) and not value._shape and not value.requires_grad
    if is_plain_0d or isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, complex):
        raise no_complex_numbers()
    if not isinstance(value, int | float):
        raise TypeError(f"argument '{name}' must be Number, not {type_name(value)}")
    return value


def no_complex_numbers() -> NotImplementedError:
    return NotImplementedError("tensorlab has no complex numbers. PyTorch does.")


def wrapped_scalar(number: Number, target: dtype) -> Any:
    """The number as a NumPy scalar. An integer that does not fit wraps round, as it does in a tensor."""
    if target._kind is Kind.INTEGER:
        if not -(2**63) <= number < 2**64:
            raise OverflowError(f"int too big to convert: {number} does not fit in 64 bits")
        return np.uint64(int(number) % 2**64).astype(target._numpy)
    return target._numpy.type(float(number))


def checked_scalar(number: Number, target: dtype) -> Any:
    """The number as a NumPy scalar, or an error if it is out of the dtype's range."""
    if target._kind is Kind.INTEGER:
        limits = np.iinfo(target._numpy)
        lowest = -limits.max if target is dtypes.uint8 and isinstance(number, int) else limits.min
        fits = lowest <= number <= limits.max
    else:
        fits = target is dtypes.bool or not math.isfinite(number) or abs(number) <= _LARGEST[target]
    if not fits:
        phrase = f"value cannot be converted to type {target._name} without overflow"
        raise explained(
            RuntimeError, phrase, f"{number} is outside the range of {target}. Use a wider dtype."
        )
    return wrapped_scalar(number, target)
