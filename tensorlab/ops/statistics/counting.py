"""Which values occur, and how often."""

from __future__ import annotations

from typing import Any

from tensorlab.autograd.derivatives import no_derivative
from tensorlab.autograd.graph import record
from tensorlab.backends.plain import Array, Backend
from tensorlab.core import dtypes
from tensorlab.core.arrays import common_device, from_permuted_array, result_like, working_array
from tensorlab.core.errors import explained
from tensorlab.core.shapes import as_int
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation


@operation()
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The different values, in order; with a `dim`, the different slices along it.

    `return_inverse` adds each element's place in that list, and `return_counts` how often each occurs.

    >>> torch.tensor([7, 3, 7, 5]).unique(return_inverse=True)
    (tensor([3, 5, 7]), tensor([2, 0, 2, 1]))
    """
    xp = input._backend.xp
    axis = None if dim is None else input._existing_dim(dim)
    if axis is not None and 0 in input._shape and (input._shape[axis] or input._shape.count(0) > 1):
        raise RuntimeError("unique cannot compare slices that have no elements")
    if axis is None:
        array, inverse, counts = xp.unique(
            working_array(input), return_inverse=True, return_counts=True, equal_nan=False
        )
    else:
        array, inverse, counts = _unique_slices(input._backend, working_array(input), axis)
    node = "Unique2Backward0" if dim is None else "UniqueDimBackward0"
    outermost = axis or 0  # So that each slice lies in one piece.
    order = (outermost, *[each for each in range(array.ndim) if each != outermost])
    values = from_permuted_array(array.transpose(order), input._dtype, input._device, order)
    results = [record(values, node, (input, no_derivative("unique", NotImplementedError)))]
    if return_inverse:
        results.append(result_like(input, inverse.reshape(input._shape if dim is None else -1), dtypes.int64))
    if return_counts:
        results.append(result_like(input, counts, dtypes.int64))
    return tuple(results) if len(results) > 1 else results[0]


def _unique_slices(backend: Backend, array: Array, axis: int) -> tuple[Array, Array, Array]:
    """Sort the slices as words are sorted. Equal ones are then neighbours."""
    xp, count = backend.xp, array.shape[axis]
    if not count:
        return array.copy(), xp.arange(0), xp.arange(0)
    rows = xp.moveaxis(array, axis, 0).reshape(count, -1)
    order = xp.arange(count)
    for column in reversed(range(rows.shape[1])):  # The first column is sorted last, and so counts most.
        order = order[backend.argsort(rows[order, column], 0, descending=False)]
    is_first = xp.ones(count, bool)
    is_first[1:] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1)
    starts = xp.flatnonzero(is_first)
    inverse = xp.empty(count, "int64")
    inverse[order] = xp.cumsum(is_first) - 1
    ends = xp.concatenate([starts[1:], xp.asarray([count])])
    return array.take(order[starts], axis), inverse, ends - starts


@operation()
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How many 0s there are, how many 1s, and so on. With `weights`, each counts for its weight.

    >>> torch.tensor([0, 2, 2, 3]).bincount()
    tensor([1, 0, 2, 1])
    """
    if input._dtype._kind is not dtypes.Kind.INTEGER:
        advice = "It counts integers. For whole numbers use x.long(), and else x.unique(return_counts=True)."
        raise dtypes.not_implemented_for("bincount", input._dtype, advice)
    low, high = input._backend.bounds(input._array) if input.numel() else (0, -1)
    if input.ndim != 1 or low < 0 or as_int(minlength, "minlength") < 0:
        raise explained(
            RuntimeError,
            "bincount only supports 1-d non-negative integral inputs.",
            "minlength cannot be negative either.",
        )
    if weights is not None and weights._shape != input._shape:
        raise RuntimeError("weights should be 1-d and have the same length as input")
    if weights is None or not input.numel():
        amounts = input.new_ones(input._shape, dtype=dtypes.int64)
    else:
        common_device(input, weights)
        amounts = weights.detach() if weights._dtype is dtypes.float32 else weights.detach().double()
    counts = amounts.new_zeros(max(high + 1, minlength)).index_add_(0, input.long(), amounts)
    return record(counts, "NotImplemented", (weights, no_derivative("bincount")))
