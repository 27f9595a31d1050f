"""Views that may skip or repeat elements: diagonals, sliding windows, and any strides at all."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.autograd.aliasing import through_storage, view_of
from tensorlab.autograd.graph import is_tracked, record
from tensorlab.core.errors import explained, table
from tensorlab.core.shapes import Shape, as_int, as_ints, checked_shape, replaced, span, wrap_dim
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import method, operation
from tensorlab.ops.shapes.views import picked_dims


def _strided_view(input: Tensor, name: str, shape: Shape, strides: Shape, offset: int) -> Tensor:
    result = view_of(input, checked_shape(shape), strides, offset)
    return record(result, name, (input, through_storage(input, result))) if is_tracked(input) else result


@operation()
def as_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """Read the storage with any sizes and strides. Every other view is a special case of this one.

    >>> torch.arange(5).as_strided((3, 3), (1, 1))
    tensor([[0, 1, 2],
            [1, 2, 3],
            [2, 3, 4]])
    """
    size, stride = checked_shape(as_ints(size, "size")), as_ints(stride, "stride")
    offset = input._offset if storage_offset is None else as_int(storage_offset, "storage_offset")
    _check_fits_storage(input, size, stride, offset)
    return _strided_view(input, "AsStridedBackward0", size, stride, offset)


def _check_fits_storage(input: Tensor, size: Shape, stride: Shape, offset: int) -> None:
    if len(size) != len(stride):
        phrase = "mismatch in length of strides and shape"
        raise explained(RuntimeError, phrase, table(size=size, stride=stride))
    if not all(0 <= each < 2**59 for each in (offset, *stride)):
        raise RuntimeError(
            f"as_strided: Negative or huge strides are not supported, got {list(stride)} from {offset}"
        )
    cells = input._storage.nbytes() // input._dtype.itemsize
    if 0 not in size and offset + span(size, stride) > cells:
        raise RuntimeError(
            f"setStorage: sizes {list(size)}, strides {list(stride)} and storage offset {offset} are out of "
            f"bounds: they reach cell {offset + span(size, stride) - 1} of a storage that has {cells}."
        )


@method()
def unfold(self: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """Slide a window along a dimension. The window's contents become a new last dimension.

    >>> torch.arange(6).unfold(0, 3, 2)
    tensor([[0, 1, 2],
            [2, 3, 4]])
    """
    dim = wrap_dim(dimension, self.ndim)
    size = as_int(size, "size")
    step = as_int(step, "step")
    length, stride = (self._shape[dim], self._strides[dim]) if self._shape else (1, 1)
    if not 0 <= size <= length:
        raise RuntimeError(f"maximum size for tensor at dimension {dim} is {length} but size is {size}")
    if not 0 < step * max(stride, 1) < 2**59:
        raise RuntimeError(f"step is {step} but must be > 0, and not huge")
    shape, strides = self._shape, self._strides
    if shape:
        shape = replaced(shape, dim, (length - size) // step + 1)
        strides = replaced(strides, dim, stride * step)
    return _strided_view(self, "UnfoldBackward0", (*shape, size), (*strides, stride), self._offset)


@operation()
def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of the diagonal: one step along it is one step down plus one step across.

    >>> torch.arange(9).view(3, 3).diagonal()
    tensor([0, 4, 8])
    """
    rows = wrap_dim(dim1, input.ndim)
    columns = wrap_dim(dim2, input.ndim)
    offset = as_int(offset, "offset")
    if rows == columns:
        raise RuntimeError(f"diagonal dimensions cannot be identical {dim1}, {dim2}")
    down, across = max(-offset, 0), max(offset, 0)
    length = max(min(input._shape[rows] - down, input._shape[columns] - across), 0)
    skipped = down * input._strides[rows] + across * input._strides[columns] if length else 0
    shape, strides = picked_dims(input, [dim for dim in range(input.ndim) if dim not in (rows, columns)])
    step = input._strides[rows] + input._strides[columns]
    return _strided_view(
        input, "DiagonalBackward0", (*shape, length), (*strides, step), input._offset + skipped
    )
