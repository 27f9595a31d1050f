"""Broadcasting: how tensors of different shapes meet, without either being copied.

Line the shapes up from the right. A missing dimension counts as size 1, and a size of 1 stretches to
match the other. Stretching is a stride of 0: each step along that dimension stays on the same cell.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from tensorlab.autograd.aliasing import view_of
from tensorlab.autograd.derivatives import unchanged
from tensorlab.autograd.graph import record
from tensorlab.core.errors import explained, not_a_tensor, table
from tensorlab.core.shapes import Shape, Size, as_ints, checked_shape, one_or_many
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, method, operation, spreading


@lru_cache(maxsize=1024)
def broadcast_pair(a: Shape, b: Shape) -> Shape:
    """The broadcast rule."""
    ndim = max(len(a), len(b))
    padded_a = (1,) * (ndim - len(a)) + a
    padded_b = (1,) * (ndim - len(b)) + b
    for dim in reversed(range(ndim)):
        if padded_a[dim] != padded_b[dim] and 1 not in (padded_a[dim], padded_b[dim]):
            raise _clash(a, b, dim - ndim)
    return checked_shape(tuple(n if m == 1 else m for m, n in zip(padded_a, padded_b, strict=True)))


def joint_shape(shapes: Sequence[Shape]) -> Shape:
    joint: Shape = shapes[0] if shapes else ()
    for shape in shapes:
        if shape != joint:
            joint = broadcast_pair(joint, shape)
    return joint


def can_stretch(shape: Shape, target: Shape) -> bool:
    pairs = zip(reversed(shape), reversed(target), strict=False)
    return len(shape) <= len(target) and all(size in (1, wanted) for size, wanted in pairs)


def stretched_strides(input: Tensor, shape: Shape) -> Shape:
    added = len(shape) - len(input._shape)
    dims = zip(input._shape, input._strides, shape[added:], strict=True)
    return (0,) * added + tuple([stride if size == wanted else 0 for size, stride, wanted in dims])


@method
@spreading
def expand(self: Tensor, size: Sequence[int]) -> Tensor:
    """Stretch dimensions of size 1, and add new ones in front, without copying. -1 keeps a size.

    >>> column = torch.tensor([[1], [2]])
    >>> column.expand(2, 3)
    tensor([[1, 1, 1],
            [2, 2, 2]])
    >>> column.expand(2, 3).stride()
    (1, 0)
    """
    size = as_ints(size, "size")
    added = len(size) - len(self._shape)
    if added < 0:
        raise _too_few_sizes(self._shape, size)
    shape, strides = list(size), [0] * added + list(self._strides)
    for dim in reversed(range(len(size))):
        have = self._shape[dim - added] if dim >= added else 1
        if dim < added and self._shape:  # A new dimension starts with the stride that `unsqueeze` gives.
            strides[dim] = shape[dim + 1] * strides[dim + 1]
        if size[dim] == -1 and dim >= added:
            shape[dim] = have
        elif size[dim] < 0 or (size[dim] != have and have != 1):
            raise _cannot_expand(self._shape, size, dim, have)
        elif size[dim] != have:
            strides[dim] = 0
    view = view_of(self, checked_shape(tuple(shape)), tuple(strides))
    return record(view, "ExpandBackward0", (self, unchanged))  # The engine sums over what was stretched.


@method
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


@method
@spreading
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


def _clash(a: Shape, b: Shape, dim: int) -> RuntimeError:
    """`dim` is counted from the right."""
    ndim = max(len(a), len(b))
    widths = [max(len(str(shape[n])) for shape in (a, b) if -n <= len(shape)) for n in range(-ndim, 0)]
    rows = [
        ", ".join(str(size).rjust(widths[n - len(shape)]) for n, size in enumerate(shape)) for shape in (a, b)
    ]
    drawn = table(a=f"[{rows[0]}]", b=f"[{rows[1]}]")
    column = len(drawn.partition("\n")[0]) - 2 - sum(width + 2 for width in widths[ndim + dim + 1 :])
    return explained(
        RuntimeError,
        f"The size of tensor a ({a[dim]}) must match the size of tensor b ({b[dim]}) at "
        f"non-singleton dimension {ndim + dim}",
        f"{drawn}\n{' ' * column}^  {a[dim]} and {b[dim]} differ, and neither is 1",
        f"Shapes are lined up from the right. {_way_to_fit(a, b)}",
    )


def _way_to_fit(a: Shape, b: Shape) -> str:
    name, short, other, long = ("b", b, "a", a) if len(b) <= len(a) else ("a", a, "b", b)
    for extra in range(1, len(long) - len(short) + 1):
        if can_stretch(short + (1,) * extra, long):
            fix = "".join(f".unsqueeze({len(short) + n})" for n in range(extra))
            return (
                f"To line {name} up with dimension {len(long) - len(short) - extra} of {other}, "
                f"use {name}{fix}."
            )
    if len(short) == 2 and can_stretch(short[::-1], long):
        return f"If {name} has its rows and columns the other way round, use {name}.t()."
    if len(short) == len(long) == 1:
        return "To pair every element of a with every element of b, use a.unsqueeze(1)."
    return "Each pair of sizes must be equal, or include a 1."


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
