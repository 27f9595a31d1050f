"""Type promotion: which dtype a result has when its operands' dtypes differ."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.dtypes import Kind, dtype
from tensorlab.core.errors import explained, not_a_tensor, type_name
from tensorlab.core.tensor import Number, Tensor


def promote_types(type1: dtype, type2: dtype) -> dtype:
    """The dtype that two dtypes meet in: the higher kind, and within a kind the one that holds both.

    >>> torch.promote_types(torch.int64, torch.float16), torch.promote_types(torch.uint8, torch.int8)
    (torch.float16, torch.int16)
    """
    if type1 is type2:
        return type1
    type1, type2 = dtypes.as_dtype(type1), dtypes.as_dtype(type2)
    if type1._kind != type2._kind:
        return type1 if type1._kind > type2._kind else type2
    if type1.itemsize != type2.itemsize:
        return type1 if type1.itemsize > type2.itemsize else type2
    # The same size, yet neither holds the other: uint8 with int8, or float16 with bfloat16.
    return dtypes.float32 if type1.is_floating_point else dtypes.int16


def common_dtype(*operands: Tensor | Number) -> dtype:
    """Tensors with dimensions decide. 0-d tensors, then Python numbers, count only if of a higher kind."""
    ranks: list[dtype | None] = [None, None, None]
    for operand in operands:
        if isinstance(operand, Tensor):
            rank, found = (0 if operand._shape else 1), operand._dtype
        else:
            rank, found = 2, dtype_of_number(operand)
        ranks[rank] = promote_types(ranks[rank] or found, found)
    return max(filter(None, ranks), key=lambda candidate: candidate._kind)


def result_type(tensor: Tensor | Number, other: Tensor | Number) -> dtype:
    """The dtype of `tensor + other`.

    >>> torch.result_type(torch.tensor([1, 2]), 0.5)
    torch.float32
    """
    for name, value in (("tensor", tensor), ("other", other)):
        if not isinstance(value, Tensor) and not is_number(value):
            raise not_a_tensor("result_type", name, value)
    return common_dtype(tensor, other)


def can_cast(from_: dtype, to: dtype) -> bool:
    """Whether a result may be written into a tensor of another dtype: not if that is of a lower kind.

    >>> torch.can_cast(torch.float64, torch.float32), torch.can_cast(torch.float32, torch.int64)
    (True, False)
    """
    return from_._kind <= to._kind


def is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_)


def dtype_of_number(number: Any) -> dtype:
    if isinstance(number, bool | np.bool_):
        return dtypes.bool
    return dtypes.int64 if isinstance(number, int | np.integer) else dtypes.get_default_dtype()


def as_number(value: Any, name: str) -> Number:
    """Read an argument that is one number. An untracked 0-d tensor will do."""
    if isinstance(value, np.generic) or (
        isinstance(value, Tensor) and not value._shape and not value.requires_grad
    ):
        value = value.item()
    if isinstance(value, complex):
        raise no_complex_numbers()
    if not isinstance(value, int | float):
        raise TypeError(f"argument '{name}' must be Number, not {type_name(value)}")
    return value


def no_complex_numbers() -> NotImplementedError:
    return NotImplementedError("tensorlab has no complex numbers. PyTorch does.")


def wrapped(number: Number, target: dtype) -> Any:
    """The number as a NumPy scalar. An integer that does not fit wraps round, as it does in a tensor."""
    if target._kind is Kind.INTEGER:
        if not -(2**63) <= number < 2**64:
            raise OverflowError(f"int too big to convert: {number} does not fit in 64 bits")
        return np.uint64(int(number) % 2**64).astype(target._numpy)
    return target._numpy.type(float(number))


def fitted(number: Number, target: dtype) -> Any:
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
    return wrapped(number, target)


_LARGEST = {each: dtypes.finfo(each).max for each in dtypes.ALL if each.is_floating_point}
