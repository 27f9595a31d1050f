"""Finding where values belong among others, and counting how many fall in each bin."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tensorlab.core import dtypes, return_types
from tensorlab.core.arrays import common_device, result_like, working_array
from tensorlab.core.errors import explained, table
from tensorlab.core.numbers import as_number
from tensorlab.core.promotion import common_dtype
from tensorlab.core.return_types import NamedTensors
from tensorlab.core.shapes import as_int
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import function, operation
from tensorlab.ops.creation.ranges import linspace


def _comparable(name: str, first: Tensor | Number, second: Tensor | Number) -> list[Tensor]:
    """Both as tensors, of one dtype. One of them may be a number."""
    tensors = [each for each in (first, second) if isinstance(each, Tensor)]
    if not tensors:
        raise TypeError(f"{name}() needs a tensor as one of its arguments")
    common_device(*tensors)
    both = [each if isinstance(each, Tensor) else as_number(each, "input") for each in (first, second)]
    dtype = common_dtype(*both)
    return [
        each.detach().to(dtype) if isinstance(each, Tensor) else tensors[0].new_tensor(each, dtype=dtype)
        for each in both
    ]


@function(out=True)
def searchsorted(
    sorted_sequence: Tensor,
    input: Tensor | Number,
    *,
    out_int32: bool = False,
    right: bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
) -> Tensor:
    """Where each value would go in a sorted row: before its equals, or with `right` after them.

    >>> torch.searchsorted(torch.tensor([10, 20, 30]), torch.tensor([5, 20, 25]))
    tensor([0, 1, 2])
    """
    if side not in ((None, "right") if right else (None, "left", "right")):
        raise RuntimeError("torch.searchsorted(): side can only be 'left' or 'right', and agree with `right`")
    rows, values = _comparable("searchsorted", sorted_sequence, input)
    if not rows._shape or (rows.ndim > 1 and rows._shape[:-1] != values._shape[:-1]):
        phrase = (
            "torch.searchsorted(): boundaries tensor should be 1 dimension, or have a row for each of input"
        )
        raise explained(RuntimeError, phrase, table(boundaries=rows._shape, input=values._shape))
    if sorter is not None:
        if sorter._shape != rows._shape:
            raise RuntimeError("torch.searchsorted(): boundary and sorter must have the same size")
        rows = rows.gather(-1, sorter)
    if rows._dtype is dtypes.bool and values.numel():
        raise dtypes.not_implemented_for("searchsorted", rows._dtype)
    xp, count = rows._backend.xp, math.prod(rows._shape[:-1])
    lines = working_array(rows).reshape(count, rows._shape[-1])
    sought = working_array(values).reshape(count, values.numel() // max(count, 1))
    places = xp.empty(sought.shape, "int64")
    for row in range(count):
        places[row] = xp.searchsorted(lines[row], sought[row], side="right" if right else side or "left")
    return result_like(rows, places.reshape(values._shape), dtypes.int32 if out_int32 else dtypes.int64)


@function(out=True)
def bucketize(
    input: Tensor | Number, boundaries: Tensor, *, out_int32: bool = False, right: bool = False
) -> Tensor:
    """The number of the bucket that each value falls in. The boundaries must be sorted.

    >>> torch.bucketize(torch.tensor([35, 72, 90]), torch.tensor([50, 80]))
    tensor([0, 1, 2])
    """
    if len(boundaries._shape) != 1:
        raise RuntimeError(f"boundaries tensor must be 1 dimension, but got dim({boundaries.ndim})")
    return searchsorted(boundaries, input, out_int32=out_int32, right=right)


@function(out=True)
def isin(
    elements: Tensor | Number,
    test_elements: Tensor | Number,
    *,
    assume_unique: bool = False,
    invert: bool = False,
) -> Tensor:
    """Whether each element is one of `test_elements`.

    >>> torch.isin(torch.tensor([1, 2, 3]), torch.tensor([3, 1]))
    tensor([ True, False,  True])
    """
    values, known = _comparable("isin", elements, test_elements)
    if values._dtype is dtypes.bool:
        raise RuntimeError("Unsupported input type encountered for isin(): Bool")
    arrays = working_array(values), working_array(known)
    return result_like(values, values._backend.xp.isin(*arrays, assume_unique, invert), dtypes.bool)


def _range_of(name: str, values: Tensor, given: Sequence[float] | None, margin: float) -> tuple[float, float]:
    """By default, from the smallest value to the largest. An empty range is widened by the margin."""
    if not values.is_floating_point():
        raise dtypes.not_implemented_for(name, values._dtype, f"Use x.float().{name}().")
    low, high = given or ((values.min().item(), values.max().item()) if values.numel() else (0.5, 0.5))
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise RuntimeError(f"torch.{name}: range of [{low}, {high}] is not finite, or max is less than min")
    return (low, high) if low < high else (low - margin, high + margin)


def _bin_count(bins: int) -> int:
    if as_int(bins, "bins") <= 0:
        raise RuntimeError(f"bins must be > 0, but got {bins}")
    return bins


def _totals(places: Tensor, inside: Tensor, bins: int, weights: Tensor | None = None) -> Tensor:
    """The last bin takes in its right edge too."""
    places = places[inside].long().clamp_max(bins - 1)
    return places.bincount(None if weights is None else weights.detach()[inside], bins)


@operation(out=True)
def histc(input: Tensor, bins: int = 100, min: float = 0, max: float = 0) -> Tensor:
    """How many values fall in each of some equal bins from `min` to `max`, which by default fit the values.

    >>> torch.histc(torch.tensor([1.0, 2.0, 1.0]), bins=4, min=0, max=3)
    tensor([0., 2., 1., 0.])
    """
    values = input.detach().reshape(-1).to(input._dtype._working)
    low, high = _range_of("histc", values, None if min == max else (min, max), 1)
    places = (values - low) * _bin_count(bins) / (high - low)
    return _totals(places, (values >= low) & (values <= high), bins).to(input._dtype)


@operation(out=True)
def histogram(
    input: Tensor,
    bins: int | Tensor = 100,
    *,
    range: Sequence[float] | None = None,
    weight: Tensor | None = None,
    density: bool = False,
) -> NamedTensors:
    """How many values fall in each bin, and the bins' edges. Give the number of bins, or their edges.

    With `density`, the bars are scaled so that their area is 1.

    >>> torch.histogram(torch.tensor([1.0, 2.0, 1.0]), bins=2, range=(0, 4))
    torch.return_types.histogram(
    hist=tensor([2., 1.]),
    bin_edges=tensor([0., 2., 4.]))
    """
    values = input.detach().contiguous()
    if not isinstance(bins, Tensor):
        low, high = _range_of("histogram", values, range, 0.5)
        edges = linspace(low, high, _bin_count(bins) + 1, dtype=input._dtype, device=input._device)
    elif range is not None:
        raise TypeError("histogram() takes the edges of the bins or a range, and not both")
    else:
        edges = bins.detach().clone()
    is_too_narrow = input.element_size() < 4 and input.numel() and not isinstance(bins, Tensor)
    if is_too_narrow or not input.is_floating_point():
        raise dtypes.not_implemented_for("histogram", input._dtype, "Use x.float().histogram().")
    if edges._dtype is not input._dtype or (weight is not None and weight._dtype is not input._dtype):
        raise RuntimeError("torch.histogram: input, bins and weight should have the same dtype")
    if weight is not None and weight.numel() != input.numel():
        raise RuntimeError("torch.histogram: weight should have one element for each of input")
    values, weight = values.view(-1), None if weight is None else weight.reshape(-1)
    places, count = bucketize(values, edges, right=True) - 1, _bin_count(len(edges) - 1)
    hist = _totals(places, (values >= edges[0]) & (values <= edges[-1]), count, weight)
    if density:
        hist = hist.double() / hist.sum() / edges.double().diff()
    return return_types.histogram((hist.to(input._dtype), edges))
