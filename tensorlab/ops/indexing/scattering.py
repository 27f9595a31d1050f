"""Writing values to positions: the reverse of `gather` and `index_select`, and so their derivatives."""

from __future__ import annotations

from functools import partial
from operator import setitem
from typing import Any

from tensorlab.autograd.derivatives import no_derivative, unchanged
from tensorlab.autograd.graph import renamed
from tensorlab.core import dtypes
from tensorlab.core.arrays import at_least_1d, common_device
from tensorlab.core.errors import explained, table
from tensorlab.core.numbers import as_number
from tensorlab.core.promotion import cast_to_write
from tensorlab.core.shapes import replaced, wrap_dim
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import operation, overwriting
from tensorlab.forms.writing import Change, begin_write, write
from tensorlab.ops.indexing.positions import check_index_shape, checked_positions


def _require_alike(name: str, input: Tensor, source: Tensor) -> None:
    common_device(input, source)
    if source._dtype is not input._dtype:
        phrase = f"{name}(): Expected self.dtype to be equal to src.dtype"
        raise explained(
            RuntimeError,
            phrase,
            table(self=input._dtype, src=source._dtype),
            cast_to_write("src", source._dtype, input._dtype),
        )


def _scattering(name: str, input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str | None) -> Change:
    begin_write(input, src, index)
    _require_alike(name, input, src)
    if 0 in index._shape:
        return lambda: None
    check_index_shape(name, input, dim, index)
    positions = checked_positions(name, input, dim, index, RuntimeError)
    _require_enough_values(index, src)
    backend = input._backend
    grids = backend.xp.ix_(*map(backend.xp.arange, positions.shape))  # Each place's own coordinates.
    key: tuple[Any, ...] = (*grids[:dim], positions, *grids[dim + 1 :])
    values = at_least_1d(src._array)[tuple(map(slice, positions.shape))]
    put: Any = {None: setitem, "add": backend.add_at, "multiply": backend.multiply_at}[reduce]
    return partial(put, at_least_1d(input._array), key, values)


def _require_enough_values(index: Tensor, src: Tensor) -> None:
    needed, given = index._shape or (1,), src._shape or (1,)
    if len(needed) != len(given) or any(used > size for used, size in zip(needed, given, strict=True)):
        raise explained(
            RuntimeError,
            f"Expected index {list(index._shape)} to be no larger than src {list(src._shape)}, "
            "in as many dimensions",
            "Each place in the index sends the value at the same place in src.",
        )


def _gathered(grad: Tensor, dim: int, index: Tensor, shape: tuple[int, ...]) -> Tensor:
    """The gradient of `src`. Any part of it beyond the index was never used."""
    used = grad.gather(dim, index)
    if used._shape == shape:
        return used
    if not used.numel():
        return grad.new_zeros(shape)
    whole = grad.new_zeros(shape or (1,))
    whole[tuple(map(slice, used._shape or (1,)))] = used
    return whole.view(shape)


@overwriting
def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | None = None,
    reduce: str | None = None,
) -> Tensor:
    """Send each value of `src` to where `index` says. For dim=1, `out[i][index[i][j]] = src[i][j]`.

    With `reduce` set to "add" or "multiply", it is combined with what is there, and has no gradient.

    >>> torch.zeros(2, 3).scatter(1, torch.tensor([[2], [0]]), 1.0)
    tensor([[0., 0., 1.],
            [1., 0., 0.]])
    """
    if (src is None) == (value is None):
        raise TypeError("scatter() needs either a tensor `src` or a number `value`")
    if reduce not in (None, "add", "multiply"):
        raise RuntimeError(f"reduce argument must be either add or multiply, not {reduce!r}")
    dim = wrap_dim(dim, input.ndim)
    if isinstance(src, Tensor):
        source = src
    else:
        source = input.new_full((), as_number(value if src is None else src, "value")).expand(index._shape)
    change = _scattering("scatter", input, dim, index, source, reduce)
    if reduce:
        missing = no_derivative("scatter with reduce")
        return write(input, change, "NotImplemented", (input, missing), (source, missing))
    shape = source._shape
    of_input = (input, lambda grad, index: grad.scatter(dim, index, 0))
    of_source = (source, lambda grad, index: _gathered(grad, dim, index, shape))
    if source is src:
        return write(input, change, "ScatterBackward0", of_input, of_source, index=index)
    return write(input, change, "ScatterBackward1", of_input, index=index)


@overwriting
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """Like `scatter`, but each value is added to what is there.

    >>> torch.zeros(3).scatter_add(0, torch.tensor([0, 0, 2]), torch.tensor([1.0, 10.0, 5.0]))
    tensor([11.,  0.,  5.])
    """
    dim, shape = wrap_dim(dim, input.ndim), src._shape
    change = _scattering("scatter_add", input, dim, index, src, "add")
    derivatives = (input, unchanged), (src, lambda grad, index: _gathered(grad, dim, index, shape))
    return write(input, change, "ScatterAddBackward0", *derivatives, index=index)


@overwriting
def index_add(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1) -> Tensor:
    """Add whole slices of `source` to the slices that a vector of positions names.

    >>> torch.zeros(2, 2).index_add(0, torch.tensor([1, 1]), torch.tensor([[1.0, 2.0], [10.0, 20.0]]))
    tensor([[ 0.,  0.],
            [11., 22.]])
    """
    begin_write(input, source, index)
    dim, shape = wrap_dim(dim, input.ndim), source._shape
    _require_alike("index_add_", input, source)
    if len(index._shape) > 1:
        raise IndexError("index_add_(): Index is supposed to be a vector")
    if (shape or (1,)) != replaced(input._shape or (1,), dim, index.numel()):
        shapes = table(self=input._shape, index=index._shape, source=shape)
        raise explained(
            RuntimeError,
            "source tensor shape must match self tensor shape, with one slice for each index",
            shapes,
        )
    key = (*[slice(None)] * dim, checked_positions("index_add_", input, dim, index, IndexError))
    alpha = as_number(alpha, "alpha")
    scaled = source.detach() if alpha == 1 else source.detach() * source.new_full((), alpha)
    change = partial(input._backend.add_at, at_least_1d(input._array), key, at_least_1d(scaled._array))

    def derivative(grad: Tensor, index: Tensor) -> Tensor:
        return grad.index_select(dim, index).reshape(shape) * alpha

    return write(input, change, "IndexAddBackward0", (input, unchanged), (source, derivative), index=index)


@operation(in_place=True)
def index_fill(input: Tensor, dim: int, index: Tensor, value: Tensor | Number) -> Tensor:
    """Put one value in the whole of each slice that a vector of positions names.

    >>> torch.zeros(2, 3).index_fill(1, torch.tensor([0, 2]), 7)
    tensor([[7., 0., 7.],
            [7., 0., 7.]])
    """
    dim = wrap_dim(dim, input.ndim)
    if len(index._shape) > 1:
        raise RuntimeError("index_fill_(): Index has to be a vector/scalar")
    if index._dtype is not dtypes.int64:
        raise IndexError("index_fill_(): Expected dtype int64 for index.")
    chosen = input.new_zeros((input._shape or (1,))[dim], dtype=dtypes.bool)
    chosen[index] = True
    mask = chosen.view([-1 if each == dim else 1 for each in range(input.ndim)])
    return renamed(input.masked_fill(mask, value), f"IndexFillBackward{int(isinstance(value, Tensor))}")
