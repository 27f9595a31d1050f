"""Arithmetic on shapes and strides. Nothing here touches an element."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NoReturn, TypeAlias

from tensorlab.core.errors import NamedAsInPyTorch, explained, table, type_name

Shape: TypeAlias = tuple[int, ...]
Dims: TypeAlias = int | Sequence[int]
MOST_DIMS = 64
NO_SUCH_DIM = "Dimension out of range"


class Size(tuple[int, ...], metaclass=NamedAsInPyTorch):
    """A tensor's shape: a tuple of sizes.

    >>> shape = torch.ones(2, 3, 4).shape
    >>> shape, shape[1:], shape.numel()
    (torch.Size([2, 3, 4]), torch.Size([3, 4]), 24)
    """

    __slots__ = ()

    def __new__(cls, sizes: Iterable[int] = (), /) -> Size:
        return super().__new__(cls, map(operator.index, sizes))

    def numel(self) -> int:
        """The number of elements in a tensor of this shape.

        >>> torch.Size([2, 3]).numel()
        6
        """
        return math.prod(self)

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"

    def __call__(self, *dims: object) -> NoReturn:
        advice = "x.shape takes no round brackets. Write x.shape, or x.shape[0] for one size."
        raise explained(TypeError, "'torch.Size' object is not callable", advice)

    def __getitem__(self, key: Any) -> Any:
        picked = tuple.__getitem__(self, key)
        return Size(picked) if isinstance(key, slice) else picked

    def __add__(self, other: tuple[int, ...]) -> Size:  # type: ignore[override]
        return Size(tuple(self) + tuple(other)) if isinstance(other, tuple) else NotImplemented

    def __radd__(self, other: tuple[int, ...]) -> Size:
        return Size(tuple(other) + tuple(self)) if isinstance(other, tuple) else NotImplemented

    def __mul__(self, times: Any) -> Size:
        return Size(tuple(self) * times)


def as_int(value: Any, name: str) -> int:
    if type(value) is int:
        return value
    try:
        if not isinstance(value, bool):
            return operator.index(value)
    except TypeError:
        pass
    advice = "Dividing with / always gives a float; // gives an int." if isinstance(value, float) else ""
    raise explained(TypeError, f"argument '{name}' must be int, not {type_name(value)}", advice)


def as_ints(values: Any, name: str) -> Shape:
    if not isinstance(values, (tuple, list)):
        raise TypeError(f"argument '{name}' must be tuple of ints, not {type_name(values)}")
    for value in values:
        if type(value) is not int:
            return tuple([as_int(each, name) for each in values])
    return tuple(values)


def one_or_many(values: Any, name: str) -> Shape:
    return as_ints(values, name) if isinstance(values, tuple | list) else (as_int(values, name),)


def checked_shape(shape: Shape) -> Shape:
    """Refuse a shape that no tensor can have."""
    if shape and min(shape) < 0:
        raise RuntimeError(f"Trying to create tensor with negative dimension {min(shape)}: {list(shape)}")
    if math.prod(filter(None, shape)) >= 2**60:
        raise RuntimeError(f"Storage size calculation overflowed with sizes={list(shape)}")
    if len(shape) > MOST_DIMS:
        raise RuntimeError(f"only tensors with up to {MOST_DIMS} dims are supported")
    return shape


def wrap_dim(dim: Any, ndim: int, shape: Shape | None = None) -> int:
    """Count a negative dim from the end. A 0-d tensor answers to dims 0 and -1."""
    dim, count = as_int(dim, "dim"), ndim or 1
    if -count <= dim < count:
        return dim % count
    raise explained(
        IndexError,
        f"{NO_SUCH_DIM} (expected to be in range of [{-count}, {count - 1}], but got {dim})",
        "" if shape is None else table(shape=shape),
        f"Dimensions are counted from 0, so the last one here is dim={count - 1}, also called dim=-1.",
    )


def wrap_dims(dims: Any, ndim: int) -> Shape:
    wrapped = tuple([wrap_dim(dim, ndim) for dim in one_or_many(dims, "dim")])
    if len(set(wrapped)) < len(wrapped):
        raise RuntimeError(
            f"dim {max(wrapped, key=wrapped.count)} appears multiple times in the list of dims"
        )
    return wrapped


def replaced(values: Shape, dim: int, *new: int) -> Shape:
    """The tuple with its entry at `dim` replaced by any number of others."""
    return values[:dim] + new + values[dim + 1 :]


@lru_cache(maxsize=4096)
def contiguous_strides(shape: Shape) -> Shape:
    """Row-major strides: a step along a dimension skips one block of all the dimensions after it."""
    strides, block = [], 1
    for size in reversed(shape):
        strides.append(block)
        block *= max(size, 1)
    return tuple(reversed(strides))


@lru_cache(maxsize=4096)
def is_row_major(shape: Shape, strides: Shape) -> bool:
    expected = contiguous_strides(shape)
    if strides == expected or 0 in shape:
        return True
    # Nothing ever steps along a dimension of size 1, so its stride does not matter.
    return all(size == 1 or have == want for size, have, want in zip(shape, strides, expected, strict=True))


def span(shape: Shape, strides: Shape) -> int:
    """How many storage cells lie from a tensor's first element to its last."""
    if 0 in shape:
        return 0
    return 1 + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))


def may_overlap(shape: Shape, strides: Shape) -> bool:
    """Whether two elements might read the same storage cell."""
    reach = 0
    for stride, size in sorted(zip(strides, shape, strict=True)):
        if size > 1 and stride <= reach:
            return 0 not in shape
        reach += stride * max(size - 1, 0)
    return False


@lru_cache(maxsize=4096)
def is_dense(shape: Shape, strides: Shape) -> bool:
    """Whether the elements fill a block of storage, in any order, with no gaps or repeats."""
    return span(shape, strides) == math.prod(shape) and not may_overlap(shape, strides)


def memory_order(shape: Shape, operand_strides: Sequence[Shape]) -> Shape:
    """The dimensions from outermost to innermost, as the operands have them. A result is laid out alike."""

    def is_outside(dim: int, other: int) -> bool | None:
        for strides in operand_strides:
            if strides[dim] and strides[other]:
                if strides[dim] != strides[other]:
                    return strides[dim] > strides[other]
                if shape[dim] > shape[other]:
                    return True
        return None  # No operand steps along both, so none has an opinion.

    # An insertion sort, which looks past a pair that no operand has an opinion on.
    inward = list(reversed(range(len(shape))))
    for start in range(1, len(shape)):
        here = start
        for before in reversed(range(start)):
            verdict = is_outside(inward[before], inward[here])
            if verdict:
                inward[before], inward[here], here = inward[here], inward[before], before
            elif verdict is not None:
                break
    return tuple(reversed(inward))


def inverse_order(order: Shape) -> Shape:
    return tuple(sorted(range(len(order)), key=order.__getitem__))
