"""Changing a tensor's dimensions. A view is arithmetic on sizes and strides: no element moves."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tensorlab.autograd.aliasing import view_of
from tensorlab.autograd.graph import is_tracked, record
from tensorlab.core.arrays import assemble
from tensorlab.core.dtypes import dtype
from tensorlab.core.errors import explained, table, warn
from tensorlab.core.shapes import (
    Dims,
    Shape,
    as_ints,
    checked_shape,
    inverse_order,
    replaced,
    wrap_dim,
    wrap_dims,
)
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import NOT_GIVEN, attribute, method, operation
from tensorlab.forms.writing import in_place_view, resize
from tensorlab.ops.shapes.reshaping import inferred_shape, viewed_as


def reshaped_view(input: Tensor, name: str, shape: Shape, strides: Shape) -> Tensor:
    """A view that keeps the elements in reading order, so that its derivative is a reshape.

    Strides for it exist, so the backend's own `reshape` gives a view too.
    """
    before = input._shape
    reshaped = view_of(input, shape, strides, None, input._array.reshape(shape))
    return record(reshaped, name, (input, lambda grad: grad.reshape(before)))


@method(spread=True)
def view(self: Tensor, size: Sequence[int]) -> Tensor:
    """The same elements in another shape, without copying. One size may be -1, to be worked out.

    Given a dtype instead, it reads the same bytes as numbers of that dtype.

    >>> torch.arange(6).view(2, -1)
    tensor([[0, 1, 2],
            [3, 4, 5]])
    """
    if not size or type(size[0]) is not dtype:
        shape, strides = viewed_as(as_ints(size, "size"), self._shape, self._strides)
        if strides is None:
            raise _cannot_view(self, shape)
        return reshaped_view(self, "ViewBackward0", shape, strides)
    return _reinterpreted(self, size[0])


def _cannot_view(input: Tensor, shape: Shape) -> RuntimeError:
    return explained(
        RuntimeError,
        "view size is not compatible with input tensor's size and stride",
        table(shape=input._shape, strides=input._strides, wanted=shape),
        "No strides can walk this storage in the wanted order, as often happens after a transpose.\n"
        f"Use x.reshape({', '.join(map(str, shape))}), which copies when it must.",
    )


def _reinterpreted(input: Tensor, target: dtype) -> Tensor:
    old, new, shape, strides = input._dtype.itemsize, target.itemsize, input._shape, input._strides
    if old != new:  # The last dimension grows or shrinks to cover the same bytes.
        counts = (*shape[-1:], *strides[:-1], input._offset)
        if strides[-1:] != (1,) or any(count * old % new for count in counts):
            raise RuntimeError(
                f"To view {input._dtype} as {target}, the last dimension must be whole runs of {new} bytes"
            )
        shape = (*shape[:-1], shape[-1] * old // new)
        strides = (*[each * old // new for each in strides[:-1]], 1)
    result = assemble(input._storage, target, shape, strides, input._offset * old // new)
    result._writes = input._writes
    return result


@operation(spread=True)
def reshape(input: Tensor, shape: Sequence[int]) -> Tensor:
    """The same elements in another shape: a view if strides can do it, and otherwise a copy.

    >>> torch.arange(6).view(2, 3).t().reshape(6)
    tensor([0, 3, 1, 4, 2, 5])
    """
    shape, strides = viewed_as(as_ints(shape, "shape"), input._shape, input._strides)
    if strides is None:
        return private_view(input.contiguous(), shape)
    name = "ViewBackward0" if not is_tracked(input) or input.is_contiguous() else "ReshapeAliasBackward0"
    return reshaped_view(input, name, shape, strides)


def private_view(fresh: Tensor, shape: Shape) -> Tensor:
    """Reshape a new row-major tensor that nobody else has seen. The result need not count as a view."""
    shape, strides = viewed_as(shape, fresh._shape, fresh._strides)
    assert strides is not None
    result = reshaped_view(fresh, "UnsafeViewBackward0", shape, strides)
    result._base = result._write_ban = None
    return result


@method()
def view_as(self: Tensor, other: Tensor) -> Tensor:
    """`view`, with the shape of another tensor.

    >>> torch.arange(4).view_as(torch.zeros(2, 2))
    tensor([[0, 1],
            [2, 3]])
    """
    return view(self, other._shape)


@method()
def reshape_as(self: Tensor, other: Tensor) -> Tensor:
    """`reshape`, with the shape of another tensor.

    >>> torch.arange(4).reshape_as(torch.zeros(2, 2))
    tensor([[0, 1],
            [2, 3]])
    """
    return self.reshape(other._shape)


@operation()
def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """Merge a run of dimensions into one: by default, all of them.

    >>> torch.zeros(4, 1, 28, 28).flatten(1).shape
    torch.Size([4, 784])
    """
    shape = input._shape
    start = wrap_dim(start_dim, input.ndim)
    end = wrap_dim(end_dim, input.ndim)
    if start > end:
        raise RuntimeError("flatten() has invalid args: start_dim cannot come after end_dim")
    if shape and start == end:
        return input
    return input.reshape((*shape[:start], math.prod(shape[start : end + 1]), *shape[end + 1 :]))


@operation()
def ravel(input: Tensor) -> Tensor:
    """All the elements as one contiguous vector.

    >>> torch.tensor([[1, 2], [3, 4]]).ravel()
    tensor([1, 2, 3, 4])
    """
    return input.contiguous().view(-1)


@operation()
def unflatten(input: Tensor, dim: int, sizes: Sequence[int]) -> Tensor:
    """Split one dimension into several.

    >>> torch.zeros(4, 6).unflatten(1, (2, -1)).shape
    torch.Size([4, 2, 3])
    """
    dim, sizes = wrap_dim(dim, input.ndim), as_ints(sizes, "sizes")
    if not sizes:
        raise RuntimeError("unflatten: sizes must be non-empty")
    return view(input, replaced(input._shape, dim, *inferred_shape(sizes, (input.size(dim),))))


@operation(in_place=in_place_view)
def squeeze(input: Tensor, dim: Dims = NOT_GIVEN) -> Tensor:
    """Drop every dimension of size 1, or only those named. A named one of another size stays.

    >>> torch.zeros(1, 3, 1).squeeze().shape, torch.zeros(1, 3, 1).squeeze(0).shape
    (torch.Size([3]), torch.Size([3, 1]))
    """
    named = range(input.ndim) if dim is NOT_GIVEN else wrap_dims(dim, input.ndim)
    kept = [n for n, size in enumerate(input._shape) if size != 1 or n not in named]
    overload = 0 if dim is NOT_GIVEN else 2 if isinstance(dim, Sequence) else 1
    return reshaped_view(input, f"SqueezeBackward{overload}", *picked_dims(input, kept))


@operation(in_place=in_place_view)
def unsqueeze(input: Tensor, dim: int) -> Tensor:
    """Add a dimension of size 1, which will be number `dim` of the result.

    >>> torch.tensor([1, 2]).unsqueeze(1)
    tensor([[1],
            [2]])
    """
    shape, strides = input._shape, input._strides
    dim = wrap_dim(dim, len(shape) + 1)
    stride = shape[dim] * strides[dim] if dim < len(shape) else 1  # Any would do: it is never stepped along.
    shape = checked_shape((*shape[:dim], 1, *shape[dim:]))
    strides = (*strides[:dim], stride, *strides[dim:])
    return reshaped_view(input, "UnsqueezeBackward0", shape, strides)


def picked_dims(input: Tensor, dims: Sequence[int]) -> tuple[Shape, Shape]:
    """The sizes and the strides of these dimensions, in this order."""
    shape, strides = input._shape, input._strides
    return tuple([shape[dim] for dim in dims]), tuple([strides[dim] for dim in dims])


@operation(spread=True)
def permute(input: Tensor, dims: Sequence[int]) -> Tensor:
    """Put the dimensions in a new order. `dims` lists, for each new dimension, the old one that it was.

    >>> torch.zeros(32, 48, 3).permute(2, 0, 1).shape
    torch.Size([3, 32, 48])
    """
    if len(as_ints(dims, "dims")) != input.ndim:
        raise explained(
            RuntimeError,
            "permute(): number of dimensions in the tensor input "
            "does not match the length of the desired ordering",
            table(shape=input._shape, dims=tuple(dims)),
            "Name every dimension once.",
        )
    order = wrap_dims(dims, input.ndim)
    permuted = view_of(input, *picked_dims(input, order))
    return record(permuted, "PermuteBackward0", (input, lambda grad: grad.permute(inverse_order(order))))


@operation(in_place=in_place_view)
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """Swap two dimensions. No data moves: only sizes and strides change places.

    >>> x = torch.zeros(2, 3, 4)
    >>> x.transpose(0, 2).shape, x.stride(), x.transpose(0, 2).stride()
    (torch.Size([4, 3, 2]), (12, 4, 1), (1, 4, 12))
    """
    first, second = wrap_dim(dim0, input.ndim), wrap_dim(dim1, input.ndim)
    order = [second if dim == first else first if dim == second else dim for dim in range(input.ndim)]
    swapped = view_of(input, *picked_dims(input, order))
    return record(swapped, "TransposeBackward0", (input, lambda grad: grad.transpose(first, second)))


@operation()
def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """NumPy's name for `transpose`.

    >>> torch.zeros(2, 3).swapaxes(0, 1).shape
    torch.Size([3, 2])
    """
    return transpose(input, axis0, axis1)


@operation(in_place=in_place_view)
def t(input: Tensor) -> Tensor:
    """Swap the rows and columns of a matrix.

    >>> torch.tensor([[1, 2, 3], [4, 5, 6]]).t()
    tensor([[1, 4],
            [2, 5],
            [3, 6]])
    """
    if len(input._shape) > 2:
        phrase = f"t() expects a tensor with <= 2 dimensions, but self is {input.ndim}D"
        raise explained(RuntimeError, phrase, "Say which two to swap: x.transpose(-2, -1).")
    swapped = view_of(input, input._shape[::-1], input._strides[::-1])
    return record(swapped, "TBackward0", (input, lambda grad: grad.t()))


@attribute()
def T(self: Tensor) -> Tensor:
    """A matrix with its rows and columns swapped.

    >>> torch.zeros(2, 3).T.shape
    torch.Size([3, 2])
    """
    if self.ndim > 2:
        warn(
            "The use of `x.T` on tensors of dimension other than 2 is deprecated. Use x.mT or x.permute(...)."
        )
    return self.permute(tuple(reversed(range(self.ndim))))


@attribute()
def mT(self: Tensor) -> Tensor:
    """A batch of matrices, each with its rows and columns swapped.

    >>> torch.zeros(5, 2, 3).mT.shape
    torch.Size([5, 3, 2])
    """
    if self.ndim == 1:
        raise RuntimeError("tensor.mT is only supported on matrices or batches of matrices. Got 1-D tensor.")
    return self.transpose(-2, -1) if self._shape else self


@operation()
def movedim(input: Tensor, source: Dims, destination: Dims) -> Tensor:
    """Move dimensions to new places. The others keep their order.

    >>> torch.zeros(32, 48, 3).movedim(-1, 0).shape
    torch.Size([3, 32, 48])
    """
    sources, destinations = wrap_dims(source, input.ndim), wrap_dims(destination, input.ndim)
    if len(sources) != len(destinations):
        raise RuntimeError(
            "movedim: Invalid source or destination dims: they should contain the same number of dims"
        )
    if not input._shape:
        return same_view(input)
    order = [dim for dim in range(input.ndim) if dim not in sources]
    for place, dim in sorted(zip(destinations, sources, strict=True)):
        order.insert(place, dim)
    return input.permute(order)


def same_view(input: Tensor) -> Tensor:
    """A view that changes nothing, as `x[...]` is."""
    return reshaped_view(input, "AliasBackward0", input._shape, input._strides)


@method(spread=True)
def resize_(self: Tensor, size: Sequence[int]) -> Tensor:
    """Give this very tensor a new shape, of any size. Elements are cut off the end, or added uninitialised.

    >>> torch.arange(6).resize_(2, 2)
    tensor([[0, 1],
            [2, 3]])
    """
    shape = checked_shape(as_ints(size, "size"))
    if is_tracked(self):
        raise explained(RuntimeError, "cannot resize variables that require grad", "Use x.reshape(...).")
    if shape != self._shape:
        self._writes[0] += 1
        resize(self, shape)
    return self


@method()
def resize_as_(self: Tensor, the_template: Tensor) -> Tensor:
    """`resize_` to the shape of another tensor.

    >>> torch.arange(6).resize_as_(torch.ones(2, 3)).shape
    torch.Size([2, 3])
    """
    return self.resize_(the_template._shape)
