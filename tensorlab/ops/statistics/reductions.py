"""Reductions: many elements become one. `dim` names what disappears; `keepdim` leaves it at size 1."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

from tensorlab.autograd.derivatives import unchanged, widened
from tensorlab.autograd.graph import record
from tensorlab.backends.plain import Array
from tensorlab.core import dtypes
from tensorlab.core.arrays import from_array, working_array
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.errors import explained, warn
from tensorlab.core.numbers import as_number
from tensorlab.core.shapes import Dims, Shape, as_int, wrap_dims
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation


class Reduction:
    """The shapes of one reduction. On the way back, a gradient is stretched over what was reduced."""

    def __init__(self, input: Tensor, dim: Dims | None, keepdim: bool, empty_means_all: bool = True) -> None:
        if not isinstance(keepdim, bool):
            phrase = f"argument 'keepdim' must be bool, not {type(keepdim).__name__}"
            raise explained(TypeError, phrase, "Several dims go in a tuple: dim=(0, 1).")
        self.before, self.device = input._shape, input._device
        named = None if dim is None else wrap_dims(dim, len(self.before))
        if empty_means_all and not named:
            named = None
        self.dims, self.kept, dropped = _reduced(self.before, named)
        self.after = self.kept if keepdim else dropped

    @property
    def count(self) -> int:
        """How many elements go into each result."""
        return math.prod([self.before[dim] for dim in self.dims])

    def result(self, array: Array, dtype: dtype) -> Tensor:
        return from_array(array.reshape(self.after), dtype, self.device)

    def stretched(self, reduced: Tensor) -> Tensor:
        lined_up = reduced.reshape(self.kept) if reduced._shape else reduced  # One number stretches anywhere.
        return lined_up.expand(self.before)


@lru_cache(maxsize=1024)
def _reduced(shape: Shape, named: Shape | None) -> tuple[Shape, Shape, Shape]:
    """The dimensions to reduce, then the result's shape with `keepdim` and without it."""
    dims = tuple(dim for dim in range(len(shape)) if named is None or dim in named)
    kept = tuple(1 if dim in dims else size for dim, size in enumerate(shape))
    return dims, kept, tuple(size for dim, size in enumerate(shape) if dim not in dims)


def accumulating_dtype(input: Tensor, requested: dtype | None) -> dtype:
    """Bools and small integers would soon overflow, so they add up as int64."""
    if requested is not None:
        return as_dtype(requested)
    return input._dtype if input._dtype.is_floating_point else dtypes.int64


def require_floats(name: str, found: dtype) -> None:
    if not found.is_floating_point:
        raise explained(
            RuntimeError,
            f"{name}(): could not infer output dtype. "
            f"Input dtype must be either a floating point or complex dtype. Got: {found._label}",
            f"The answer is rarely a whole number, so {found} cannot hold it. "
            f"Cast first: x.float().{name}().",
        )


@operation(out=True)
def sum(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """Add up all the elements, or those along some dimensions.

    >>> x = torch.tensor([[1, 2, 3], [4, 5, 6]])
    >>> x.sum(), x.sum(dim=0), x.sum(dim=1)
    (tensor(21), tensor([5, 7, 9]), tensor([ 6, 15]))
    """
    over = Reduction(input, dim, keepdim)
    dtype = accumulating_dtype(input, dtype)
    total = over.result(input._backend.sum(working_array(input, dtype), over.dims), dtype)
    name = "SumBackward0" if dim is None and not keepdim else "SumBackward1"
    return record(total, name, (input, lambda grad: over.stretched(grad)))


@operation(out=True)
def mean(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """The average of all the elements, or of those along some dimensions. It needs floats.

    >>> torch.tensor([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]).mean(dim=1, keepdim=True)
    tensor([[2.],
            [5.]])
    """
    over = Reduction(input, dim, keepdim)
    dtype = as_dtype(dtype, input._dtype)
    require_floats("mean", dtype)
    average = over.result(input._backend.sum(working_array(input, dtype), over.dims) / over.count, dtype)
    name = "MeanBackward0" if dim is None and not keepdim else "MeanBackward1"
    return record(average, name, (input, lambda grad: over.stretched(grad / over.count)))


@operation(out=True)
def nansum(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """Like `sum`, but a nan counts as 0.

    >>> torch.tensor([1.0, torch.nan, 2.0]).nansum()
    tensor(3.)
    """
    over = Reduction(input, dim, keepdim)
    total = sum(input.detach().masked_fill(input.isnan(), 0), dim, keepdim, dtype=dtype)
    return record(
        total,
        "NansumBackward0",
        (input, lambda grad, input: over.stretched(grad) * ~input.isnan()),
        input=input,
    )


@operation(out=True)
def nanmean(
    input: Tensor, dim: Dims | None = None, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """The average of the elements that are not nan.

    >>> torch.tensor([1.0, torch.nan, 2.0]).nanmean()
    tensor(1.5000)
    """
    if not input._dtype.is_floating_point:
        phrase = f"nanmean(): expected input to have floating point dtype but got {input._dtype._label}"
        raise explained(RuntimeError, phrase, "Only floats can be nan. Use x.float().mean().")
    dtype = as_dtype(dtype, input._dtype)
    total = nansum(input, dim, keepdim, dtype=dtype._working)  # A narrow float cannot count far.
    count = (~input.isnan()).sum(dim, keepdim)
    average = (total.detach() / count).to(dtype)
    return record(average, "DivBackward0", (total, lambda grad: widened(grad) / count), (count, unchanged))


@operation(out=True)
def prod(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """Multiply all the elements, or those along one dimension.

    >>> torch.tensor([[1, 2], [3, 4]]).prod(dim=1)
    tensor([ 2, 12])
    """
    over = Reduction(input, None if dim is None else as_int(dim, "dim"), keepdim)
    dtype = accumulating_dtype(input, dtype)
    array = working_array(input, dtype)

    def derivative(grad: Tensor, input: Tensor) -> Tensor:
        """Each element's slope is the product of the others. Dividing would fail at a zero."""
        line, along = (input.reshape(-1), 0) if dim is None or not input._shape else (input, dim)
        others = _product_before(line, along) * _product_before(line.flip(along), along).flip(along)
        return over.stretched(grad) * others.reshape(over.before)

    product = over.result(array.prod(axis=over.dims, dtype=array.dtype), dtype)
    return record(
        product, "ProdBackward0" if dim is None else "ProdBackward1", (input, derivative), input=input
    )


def _product_before(line: Tensor, dim: int) -> Tensor:
    shifted = line.roll(1, dim)
    shifted.narrow(dim, 0, min(1, line.size(dim))).fill_(1)
    return shifted.cumprod(dim)


def _variance_or_deviation(
    name: str, input: Tensor, dim: Any, unbiased: bool | None, keepdim: bool, correction: float | None
) -> Tensor:
    if isinstance(dim, bool):  # x.var(False) names no dimension: it is `unbiased`.
        dim, unbiased = None, dim
    if unbiased is not None and (correction is not None or not isinstance(unbiased, bool)):
        raise TypeError(f"{name}() takes a bool for `unbiased` or a number for `correction`, and not both")
    over = Reduction(input, dim, keepdim)
    if not input._dtype.is_floating_point:
        raise explained(
            RuntimeError,
            "std and var only support floating point and complex dtypes",
            f"Use x.float().{name}().",
        )
    if correction is None:
        correction = 0 if unbiased is False else 1
    divisor = max(over.count - as_number(correction, "correction"), 0)
    if not divisor:
        warn(f"{name}(): degrees of freedom is <= 0: {over.count} elements are too few to measure a spread.")
    array = input._backend.variance(working_array(input), over.dims, divisor, root=name == "std")
    spread = over.result(array, input._dtype)

    def of_variance(grad: Tensor, input: Tensor) -> Tensor:
        input = widened(input)
        return over.stretched(grad) * (input - input.mean(over.dims, keepdim=True)) * 2 / divisor

    def of_deviation(grad: Tensor, input: Tensor, output: Tensor) -> Tensor:
        return of_variance((grad / (2 * output)).masked_fill(output == 0, 0), input)

    if name == "var":
        return record(spread, "VarBackward0", (input, of_variance), input=input)
    return record(spread, "StdBackward0", (input, of_deviation), input=input)


@operation(out=True)
def var(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The variance: the squared distances from the mean, summed and divided by n - 1, or by n - `correction`.

    >>> x = torch.tensor([1.0, 2.0, 3.0])
    >>> x.var(), x.var(correction=0)
    (tensor(1.), tensor(0.6667))
    """
    return _variance_or_deviation("var", input, dim, unbiased, keepdim, correction)


@operation(out=True)
def std(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The standard deviation: the square root of `var`.

    >>> torch.tensor([2.0, 4.0, 6.0]).std()
    tensor(2.)
    """
    return _variance_or_deviation("std", input, dim, unbiased, keepdim, correction)


def _truth_dtype(input: Tensor) -> dtype:
    return dtypes.uint8 if input._dtype is dtypes.uint8 else dtypes.bool


@operation(out=True)
def any(input: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    """Whether at least one element is non-zero.

    >>> (torch.tensor([[1, 2], [3, 4]]) > 3).any(dim=1)
    tensor([False,  True])
    """
    over = Reduction(input, dim, keepdim, empty_means_all=False)
    return over.result(working_array(input).any(axis=over.dims), _truth_dtype(input))


@operation(out=True)
def all(input: Tensor, dim: Dims | None = None, keepdim: bool = False) -> Tensor:
    """Whether every element is non-zero.

    >>> (torch.tensor([1, 2]) > 0).all()
    tensor(True)
    """
    over = Reduction(input, dim, keepdim, empty_means_all=False)
    return over.result(working_array(input).all(axis=over.dims), _truth_dtype(input))


@operation()
def count_nonzero(input: Tensor, dim: Dims | None = None) -> Tensor:
    """How many elements are not zero.

    >>> torch.tensor([0, 3, 0, 5]).count_nonzero()
    tensor(2)
    """
    return (input != 0).sum(dim)
