"""Stretching a tensor to a larger shape, and summing it back. `core/broadcasting.py` has the rule."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from tensorlab.autograd.aliasing import view_of
from tensorlab.autograd.derivatives import unchanged
from tensorlab.autograd.graph import record
from tensorlab.core.broadcasting import can_stretch, joint_shape
from tensorlab.core.errors import explained, not_a_tensor, table
from tensorlab.core.shapes import Shape, Size, as_ints, checked_shape, one_or_many
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, method, operation


@method(spread=True)
def expand(self: Tensor, size: Sequence[int]) -> Tensor:
    """Stretch dimensions of size 1, and add new ones in front, without copying. -1 keeps a size.

    >>> column = torch.tensor([[1], [2]])
    >>> column.expand(2, 3)
    tensor([[1, 1, 1],
            [2, 2, 2]])
    >>> column.expand(2, 3).stride()
    (1, 0)
    """
    view = view_of(self, *_expanded(self._shape, self._strides, as_ints(size, "size")))
    return record(view, "ExpandBackward0", (self, unchanged))  # The engine sums over what was stretched.


@lru_cache(maxsize=1024)
def _expanded(before: Shape, old_strides: Shape, size: Shape) -> tuple[Shape, Shape]:
    """The new shape and strides."""
    added = len(size) - len(before)
    if added < 0:
        raise _too_few_sizes(before, size)
    shape, strides = list(size), [0] * added + list(old_strides)
    for dim in reversed(range(len(size))):
        have = before[dim - added] if dim >= added else 1
        if dim < added and before:  # A new dimension starts with the stride that `unsqueeze` gives.
            strides[dim] = shape[dim + 1] * strides[dim + 1]
        if size[dim] == -1 and dim >= added:
            shape[dim] = have
        elif size[dim] < 0 or (size[dim] != have and have != 1):
            raise _cannot_expand(before, size, dim, have)
        elif size[dim] != have:
            strides[dim] = 0
    return checked_shape(tuple(shape)), tuple(strides)


@method()
def expand_as(self: Tensor, other: Tensor) -> Tensor:
    """Stretch to the shape of another tensor, without copying.

    >>> torch.tensor([1, 2]).expand_as(torch.zeros(3, 2))
    tensor([[1, 2],
            [1, 2],
            [1, 2]])
    """
    return expand(self, other._shape)


@operation(spread=True)
def broadcast_to(input: Tensor, size: Sequence[int]) -> Tensor:
    """Stretch to this shape, without copying. The same as `expand`.

    >>> torch.broadcast_to(torch.tensor([1, 2]), (2, 2))
    tensor([[1, 2],
            [1, 2]])
    """
    return expand(input, as_ints(size, "size"))


@function()
def broadcast_shapes(*shapes: int | Sequence[int]) -> Size:
    """The shape that tensors of these shapes would broadcast to.

    >>> torch.broadcast_shapes((4, 1), (3,))
    torch.Size([4, 3])
    """
    sizes = [one_or_many(shape, "shapes") for shape in shapes]
    if any(size < 0 for shape in sizes for size in shape):
        raise ValueError(f"Attempting to broadcast a dimension with negative length: {shapes}")
    return Size(joint_shape(sizes))


@function()
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """The tensors, each stretched to the shape that they share.

    >>> torch.broadcast_tensors(torch.tensor([[1], [2]]), torch.tensor([10, 20]))
    (tensor([[1, 1],
            [2, 2]]), tensor([[10, 20],
            [10, 20]]))
    """
    for each in tensors:
        if not isinstance(each, Tensor):
            raise not_a_tensor("broadcast_tensors", "tensors", each)
    shape = joint_shape([each._shape for each in tensors])
    return tuple(each if each._shape == shape else expand(each, shape) for each in tensors)


@method(spread=True)
def sum_to_size(self: Tensor, size: Sequence[int]) -> Tensor:
    """Undo a broadcast: add up along each dimension that was stretched or added. Autograd does this for you.

    >>> torch.ones(4, 3).sum_to_size(3)
    tensor([4., 4., 4.])
    """
    size = as_ints(size, "size")
    if not can_stretch(size, self._shape):
        raise RuntimeError(f"size {list(size)} is not expandable to size {list(self._shape)}.")
    if not size:
        return self.sum()
    added = self.ndim - len(size)
    dims = [dim for dim, have in enumerate(self._shape) if dim < added or size[dim - added] != have]
    summed = self.sum(dims, keepdim=True) if dims else self
    return summed.view(size) if added else summed


def _cannot_expand(shape: Shape, size: Shape, dim: int, have: int) -> RuntimeError:
    if size[dim] < 0:
        phrase = f"The expanded size of the tensor ({size[dim]}) isn't allowed at dimension {dim}"
        return explained(
            RuntimeError, phrase, "The only negative size is -1, which keeps a dimension that exists."
        )
    return explained(
        RuntimeError,
        f"The expanded size of the tensor ({size[dim]}) must match the existing size ({have}) at "
        f"non-singleton dimension {dim}.",
        table(tensor=shape, target=size),
        "Shapes are lined up from the right, and only a size of 1 can stretch.",
    )


def _too_few_sizes(shape: Shape, size: Shape) -> RuntimeError:
    return explained(
        RuntimeError,
        f"expand: the number of sizes provided ({len(size)}) must be greater or equal "
        f"to the number of dimensions in the tensor ({len(shape)})",
        table(tensor=shape, size=size),
    )
