"""Indexing. Integers, slices, `None` and `...` give views. Lists, tensors and masks give copies."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tensorlab.autograd.aliasing import view_of
from tensorlab.autograd.graph import record
from tensorlab.core.errors import explained, type_name
from tensorlab.core.numbers import is_number
from tensorlab.core.shapes import as_int, replaced
from tensorlab.core.tensor import NO_DIMENSIONS, Tensor
from tensorlab.forms.define import method, operation, plain_method
from tensorlab.ops.creation.filled import full
from tensorlab.ops.creation.from_data import tensor
from tensorlab.ops.indexing.keys import dims_used, read_key
from tensorlab.ops.indexing.lookup import look_up
from tensorlab.ops.indexing.positions import out_of_range
from tensorlab.ops.shapes.views import same_view

ONE_STEP = (int, slice)  # Such a key is so common that it goes straight to its view.


@operation()
def select(input: Tensor, dim: int, index: int) -> Tensor:
    """One position along a dimension, which disappears. `x.select(1, 2)` is `x[:, 2]`.

    >>> torch.tensor([[1, 2, 3], [4, 5, 6]]).select(1, 2)
    tensor([3, 6])
    """
    if not input._shape:
        raise IndexError("select() cannot be applied to a 0-dim tensor.")
    return _select(input, input._existing_dim(dim), as_int(index, "index"), dim)


def _select(input: Tensor, dim: int, index: int, dim_as_written: int) -> Tensor:
    shape, strides = input._shape, input._strides
    if not -shape[dim] <= index < shape[dim]:
        raise out_of_range(index, dim_as_written, shape[dim])

    def derivative(grad: Tensor) -> Tensor:
        whole = grad.new_zeros(shape)
        whole.select(dim, index).copy_(grad)
        return whole

    offset = input._offset + index % shape[dim] * strides[dim]
    array = None if dim else input._array[index, ...]  # Quicker than having it built from the strides.
    view = view_of(input, shape[:dim] + shape[dim + 1 :], strides[:dim] + strides[dim + 1 :], offset, array)
    return record(view, "SelectBackward0", (input, derivative))


def _slice(input: Tensor, dim: int, key: slice) -> Tensor:
    shape, strides = input._shape, input._strides
    if key.step is not None and key.step <= 0:
        raise explained(ValueError, "step must be greater than zero", f"To reverse, use x.flip({dim}).")
    start, stop, step = key.indices(shape[dim])

    def derivative(grad: Tensor) -> Tensor:
        whole = grad.new_zeros(shape)
        _slice(whole, dim, slice(start, stop, step)).copy_(grad)
        return whole

    length = len(range(start, stop, step))
    stride = strides[dim] * min(step, 2**32)  # A larger step picks one element, and could overflow.
    offset = input._offset + start * strides[dim]
    view = view_of(input, replaced(shape, dim, length), replaced(strides, dim, stride), offset)
    return record(view, "SliceBackward0", (input, derivative))


@operation()
def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """A run of positions along a dimension. `x.narrow(1, 1, 2)` is `x[:, 1:3]`.

    >>> torch.tensor([[1, 2, 3], [4, 5, 6]]).narrow(1, 1, 2)
    tensor([[2, 3],
            [5, 6]])
    """
    if not input._shape:
        raise RuntimeError("narrow() cannot be applied to a 0-dim tensor.")
    start, length = as_int(start, "start"), as_int(length, "length")
    if length < 0:
        raise RuntimeError("narrow(): length must be non-negative.")
    dim, size = input._existing_dim(dim), input.size(dim)
    if not -size <= start <= size:
        raise IndexError(
            f"start out of range (expected to be in range of [{-size}, {size}], but got {start})"
        )
    start += size if start < 0 else 0
    if start + length > size:
        raise RuntimeError(f"start ({start}) + length ({length}) exceeds dimension size ({size}).")
    return _slice(input, dim, slice(start, start + length))


@method()
def __getitem__(self: Tensor, key: Any) -> Tensor:
    """Pick elements: `x[0]`, `x[:, 1:3]`, `x[None]`, `x[[2, 0]]`, `x[x > 0]`.

    >>> x = torch.tensor([[1, 2, 3], [4, 5, 6]])
    >>> x[0], x[:, -1], x[x > 4]
    (tensor([1, 2, 3]), tensor([3, 6]), tensor([5, 6]))
    """
    if type(key) not in ONE_STEP or not self._shape:
        view, indices = _apply_views(self, key)
        if indices:
            return look_up(view, indices)
        return same_view(self) if view is self else view
    return _select(self, 0, key, 0) if type(key) is int else _slice(self, 0, key)


@method()
def __setitem__(self: Tensor, key: Any, value: Tensor | float) -> None:
    """Write into the elements that `x[key]` picks. The value is broadcast to fit them.

    >>> x = torch.zeros(2, 3)
    >>> x[:, 0] = torch.tensor([1.0, 2.0])
    >>> x[x == 0] = -1
    >>> x
    tensor([[ 1., -1., -1.],
            [ 2., -1., -1.]])
    """
    if not isinstance(value, Tensor):
        if not is_number(value):
            advice = "Make it a tensor first: x[...] = torch.tensor(values)."
            raise explained(TypeError, f"can't assign a {type_name(value)} to a {self.type()}", advice)
        value = full((), value, dtype=self._dtype, device="cpu")
    if key is False:
        return
    view, indices = _apply_views(self, key)
    while value.ndim > (0 if indices else view.ndim) and value._shape[0] == 1:
        value = value.view(value._shape[1:])
    if indices:
        view.index_put_(indices, value)
    elif view._shape == value._shape or value._shape:
        view.copy_(value)
    else:
        view.fill_(value)


@plain_method
def __iter__(self: Tensor) -> Iterator[Tensor]:
    """Go through the first dimension. Each item is a view.

    >>> list(torch.tensor([[1, 2], [3, 4]]))
    [tensor([1, 2]), tensor([3, 4])]
    """
    if not self._shape:
        raise explained(TypeError, "iteration over a 0-d tensor", NO_DIMENSIONS)
    return iter(self.unbind(0))


@plain_method
def __reversed__(self: Tensor) -> Tensor:
    return self.flip(0) if self._shape else self


def _apply_views(input: Tensor, key: Any) -> tuple[Tensor, list[Tensor | None]]:
    """Apply the parts of an index that are views. What is left is a tensor, or None, for each dimension."""
    parts = read_key(key, input._shape)
    skipped = input.ndim - sum(map(dims_used, parts))
    view, dim = input, 0
    indices: list[Tensor | None] = []
    for position, part in enumerate(parts):
        if type(part) is int:
            view = _select(view, dim, part, position)
        elif type(part) is slice:
            if not _takes_everything(part, view._shape[dim]):
                view = _slice(view, dim, part)
            indices.append(None)
            dim += 1
        elif part is ...:
            indices += [None] * skipped
            dim, skipped = dim + skipped, 0
        elif isinstance(part, Tensor):
            indices.append(part)
            dim += dims_used(part)
        else:  # None adds a dimension. So do True and False, which then keep its one position or drop it.
            view = view.unsqueeze(dim)
            indices.append(None if part is None else tensor([part], device="cpu"))
            dim += 1
    while indices and indices[-1] is None:
        indices.pop()
    return view, indices


def _takes_everything(key: slice, size: int) -> bool:
    return not key.start and key.step in (None, 1) and (key.stop is None or key.stop >= size)
