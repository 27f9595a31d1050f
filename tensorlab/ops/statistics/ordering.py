"""Sorting, and picking by rank. Each finds positions, and the gradient goes back to those positions."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from tensorlab.autograd.graph import record
from tensorlab.backends.plain import Array
from tensorlab.core import dtypes
from tensorlab.core.errors import explained
from tensorlab.core.return_types import ValuesAndIndices
from tensorlab.core.shapes import as_int, wrap_dim
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation
from tensorlab.ops.statistics.extremes import Finder, require_elements, shared_by_ties, values_at


@operation(out=True)
def sort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = None
) -> ValuesAndIndices:
    """The values in order, and where each came from. Equal values always keep their order.

    >>> torch.tensor([30, 10, 20]).sort()
    torch.return_types.sort(
    values=tensor([10, 20, 30]),
    indices=tensor([1, 2, 0]))
    """
    find = partial(input._backend.argsort, descending=descending)
    return values_at("sort", input, dim, find, node=0 if stable is None else 1)


@operation(out=True)
def argsort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Tensor:
    """The positions that would put the values in order.

    >>> torch.tensor([30, 10, 20]).argsort()
    tensor([1, 2, 0])
    """
    return sort(input.detach(), dim, descending).indices


def _length_along(name: str, input: Tensor, dim: int) -> int:
    if input._dtype is dtypes.bool:
        error = RuntimeError if name == "topk" else NotImplementedError
        raise explained(error, f"{name} does not support bool dtypes", "Use mask.int().")
    return (input._shape or (1,))[wrap_dim(dim, input.ndim)]


@operation(out=True)
def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> ValuesAndIndices:
    """The `k` largest values, best first, and where they are. Of equal values, the earliest comes first.

    >>> torch.tensor([1, 9, 3, 7]).topk(2)
    torch.return_types.topk(
    values=tensor([9, 7]),
    indices=tensor([1, 3]))
    """
    length = _length_along("topk", input, dim)
    if not 0 <= as_int(k, "k") <= length:
        raise explained(
            RuntimeError,
            "selected index k out of range",
            f"k is {k}, and that dimension has {length} elements.",
        )
    count = k if input._shape else 1  # A 0-d tensor gives its element even for k=0.
    return values_at("topk", input, dim, lambda array, axis: input._backend.top(array, count, axis, largest))


def _ranked(input: Tensor, rank: int) -> Finder:
    def find(array: Array, axis: int) -> Array:
        order = input._backend.argsort(array, axis, False)
        return order[(slice(None),) * axis + (slice(rank, rank + 1),)]

    return find


@operation(out=True)
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> ValuesAndIndices:
    """The k-th smallest value, counting from 1, and where it is.

    >>> torch.tensor([1, 9, 3, 7]).kthvalue(2)
    torch.return_types.kthvalue(
    values=tensor(3),
    indices=tensor(2))
    """
    require_elements("kthvalue", input, dim)
    if not 1 <= as_int(k, "k") <= _length_along("kthvalue", input, dim):
        raise RuntimeError(
            f"kthvalue(): selected number k out of range for dimension {dim}. It counts from 1."
        )
    return values_at("kthvalue", input, dim, _ranked(input, k - 1), keepdim)


@operation(out=True)
def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The middle value: of two, the lower. With a `dim`, the middle values along it and where they are.

    >>> torch.tensor([1.0, 2.0, 3.0, 4.0]).median()
    tensor(2.)
    """
    if dim is None:
        return _median_of_all(input)
    require_elements("median", input, dim)
    backend = input._backend
    find_middle = _ranked(input, (_length_along("median", input, dim) - 1) // 2)

    def find(array: Array, axis: int) -> Array:
        """A nan makes the median nan."""
        nans = array != array
        first_nan = backend.arg_extreme(nans, axis, True)
        return backend.xp.where(nans.any(axis, keepdims=True), first_nan, find_middle(array, axis))

    return values_at("median", input, dim, find, keepdim, node=1)


def _median_of_all(input: Tensor) -> Tensor:
    if input.numel():
        middle = median(input.detach().reshape(-1), 0).values
    else:
        middle = input.new_full((), math.nan if input.is_floating_point() else 0)

    def derivative(grad: Tensor, input: Tensor, output: Tensor) -> Tensor:
        return shared_by_ties(grad, input, output, ())

    return record(middle, "MedianBackward0", (input, derivative), input=input)


@operation(out=True)
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> ValuesAndIndices:
    """The commonest value (of several, the smallest), and the last place where it occurs.

    >>> torch.tensor([5, 2, 5, 2, 9]).mode()
    torch.return_types.mode(
    values=tensor(2),
    indices=tensor(3))
    """
    require_elements("mode", input, dim)
    backend, xp = input._backend, input._backend.xp

    def find(array: Array, axis: int) -> Array:
        """Once sorted, equal values lie in runs. Find the end of the longest."""
        order = backend.argsort(array, axis, False)
        lines = xp.moveaxis(backend.gather(array, order, axis), axis, -1)
        starts_run = xp.ones(lines.shape, bool)
        starts_run[..., 1:] = lines[..., 1:] != lines[..., :-1]
        run = xp.cumsum(starts_run.ravel()) - 1
        place_in_run = xp.arange(run.size) - xp.flatnonzero(starts_run)[run]
        place_in_run = xp.moveaxis(place_in_run.reshape(lines.shape), -1, axis)
        return backend.gather(order, backend.arg_extreme(place_in_run, axis, True), axis)

    return values_at("mode", input, dim, find, keepdim)
