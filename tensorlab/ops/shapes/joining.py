"""Joining tensors (a copy) and cutting them apart (views). Each is the other's derivative."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any

from tensorlab.autograd.aliasing import ONE_OF_SEVERAL, view_of
from tensorlab.autograd.graph import Derivative, record, record_pieces
from tensorlab.core.arrays import common_device, from_array
from tensorlab.core.errors import explained, not_a_tensor, table, type_name
from tensorlab.core.promotion import promote_types
from tensorlab.core.shapes import Shape, as_int, as_ints, checked_shape, replaced, wrap_dim
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, method, operation


def checked_tensors(name: str, tensors: Sequence[Any]) -> Sequence[Tensor]:
    if not isinstance(tensors, tuple | list):
        phrase = f"{name}(): argument 'tensors' must be tuple of Tensors, not {type_name(tensors)}"
        raise explained(TypeError, phrase, f"Put the tensors in one list: torch.{name}([a, b]).")
    for each in tensors:
        if not isinstance(each, Tensor):
            raise not_a_tensor(name, "tensors", each)
    if not tensors:
        error = ValueError if name == "cat" else RuntimeError
        raise error(f"torch.{name}(): expected a non-empty list of Tensors")
    return tensors


@function(out=True, aliases=["concat", "concatenate"])
def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """Join tensors along a dimension that they already have. All their other sizes must match.

    >>> torch.cat([torch.zeros(2, 1), torch.ones(2, 2)], dim=1)
    tensor([[0., 1., 1.],
            [0., 1., 1.]])
    """
    place = common_device(*checked_tensors("cat", tensors))
    parts = [each for each in tensors if each._shape != (0,)]  # An empty vector joins anything.
    dim = _joinable_dim(parts, dim) if parts else 0
    dtype = reduce(promote_types, [each._dtype for each in tensors])
    arrays = [each._array.astype(dtype._numpy, copy=False) for each in parts or tensors]
    joined = from_array(place._backend.concatenate(arrays, dim), dtype, place)

    def its_part(tensor: Tensor, start: int, length: int) -> tuple[Tensor, Derivative]:
        if tensor._shape == (0,):
            return tensor, lambda grad: grad.new_zeros(0)
        return tensor, lambda grad: grad.narrow(dim, start, length)

    lengths = [0 if each._shape == (0,) else each._shape[dim] for each in tensors]
    starts = accumulate(lengths, initial=0)
    return record(joined, "CatBackward0", *map(its_part, tensors, starts, lengths))


def _joinable_dim(parts: list[Tensor], dim: int) -> int:
    if not all(each._shape for each in parts):
        phrase = "zero-dimensional tensor cannot be concatenated"
        raise explained(RuntimeError, phrase, "Use torch.stack(tensors).")
    first, widest = parts[0], max(parts, key=Tensor.dim)
    if first.ndim == as_int(dim, "dim") < widest.ndim:
        phrase = f"Dimension out of range: a has no dimension {dim}"
        raise explained(IndexError, phrase, str(_cannot_cat(first, widest, dim)))
    dim = wrap_dim(dim, first.ndim)
    for each in parts:
        if each.ndim != first.ndim or replaced(each._shape, dim) != replaced(first._shape, dim):
            raise _cannot_cat(first, each, dim)
    return dim


def _cannot_cat(first: Tensor, other: Tensor, dim: int) -> RuntimeError:
    shapes = table(a=first._shape, b=other._shape)
    if first.ndim != other.ndim:
        phrase = f"Tensors must have same number of dimensions: got {first.ndim} and {other.ndim}"
        name = "b" if other.ndim < first.ndim else "a"
        advice = f"cat does not broadcast. Add the missing dimension: {name}.unsqueeze({dim})."
        return explained(RuntimeError, phrase, shapes, advice)
    differing = _differing_dims(first, other)
    clash = next(each for each in differing if each != dim)
    phrase = (
        f"Sizes of tensors must match except in dimension {dim}. "
        f"Expected size {first._shape[clash]} but got size {other._shape[clash]}"
    )
    advice = "Only the joined dimension may differ."
    if len(differing) == 1:
        advice += f" These differ only in dimension {clash}, so they join with dim={clash}."
    return explained(RuntimeError, phrase, shapes, advice)


def _differing_dims(first: Tensor, other: Tensor) -> list[int]:
    return [dim for dim in range(first.ndim) if first._shape[dim] != other._shape[dim]]


@function(out=True)
def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """Join tensors of one shape along a new dimension.

    >>> torch.stack([torch.tensor([1, 2]), torch.tensor([3, 4])])
    tensor([[1, 2],
            [3, 4]])
    """
    first = checked_tensors("stack", tensors)[0]
    dim = wrap_dim(dim, first.ndim + 1)
    for number, each in enumerate(tensors):
        if each._shape != first._shape:
            raise _cannot_stack(first, each, number)

    def its_part(number: int) -> tuple[Tensor, Derivative]:
        return tensors[number], lambda grad: grad.select(dim, number)

    stacked = cat([each.detach().unsqueeze(dim) for each in tensors], dim)
    return record(stacked, "StackBackward0", *map(its_part, range(len(tensors))))


def _cannot_stack(first: Tensor, other: Tensor, number: int) -> RuntimeError:
    phrase = (
        "stack expects each tensor to be equal size, "
        f"but got {list(first._shape)} at entry 0 and {list(other._shape)} at entry {number}"
    )
    if first.ndim == other.ndim and len(differing := _differing_dims(first, other)) == 1:
        advice = f"To lay them end to end, use torch.cat(tensors, dim={differing[0]})."
        return explained(RuntimeError, phrase, advice)
    return RuntimeError(phrase)


@function(out=True)
def hstack(tensors: Sequence[Tensor]) -> Tensor:
    """Join side by side: vectors end to end, and anything larger along dimension 1.

    >>> torch.hstack([torch.tensor([1, 2]), torch.tensor([3])])
    tensor([1, 2, 3])
    """
    parts = [each if each._shape else each.reshape(1) for each in checked_tensors("hstack", tensors)]
    return cat(parts, 1 if parts[0].ndim > 1 else 0)


@function(out=True)
def vstack(tensors: Sequence[Tensor]) -> Tensor:
    """Join one above the other. A vector counts as a row.

    >>> torch.vstack([torch.tensor([1, 2]), torch.tensor([3, 4])])
    tensor([[1, 2],
            [3, 4]])
    """
    tensors = checked_tensors("vstack", tensors)
    return cat([each if each.ndim > 1 else each.reshape(1, each.numel()) for each in tensors])


@function(out=True)
def dstack(tensors: Sequence[Tensor]) -> Tensor:
    """Join along dimension 2, as the colours of an image are.

    >>> torch.dstack([torch.ones(4, 5), torch.ones(4, 5)]).shape
    torch.Size([4, 5, 2])
    """
    rows = [each if each.ndim > 1 else each.reshape(1, -1) for each in checked_tensors("dstack", tensors)]
    return cat([each if each.ndim > 2 else each.unsqueeze(2) for each in rows], 2)


@function(out=True)
def column_stack(tensors: Sequence[Tensor]) -> Tensor:
    """Join side by side. A vector counts as a column.

    >>> torch.column_stack([torch.tensor([1, 2]), torch.tensor([3, 4])])
    tensor([[1, 3],
            [2, 4]])
    """
    tensors = checked_tensors("column_stack", tensors)
    return cat([each if each.ndim > 1 else each.reshape(each.numel(), 1) for each in tensors], 1)


def _pieces(
    views: list[Tensor], name: str, input: Tensor, join: Callable[[list[Tensor]], Tensor]
) -> tuple[Tensor, ...]:
    for view in views:
        view._write_ban = view._write_ban or ONE_OF_SEVERAL
    record_pieces(views, name, input, join)
    return tuple(views)


@function()
def split(tensor: Tensor, split_size_or_sections: int | Sequence[int], dim: int = 0) -> tuple[Tensor, ...]:
    """Cut into views: each of one length (the last may be shorter), or of the lengths listed.

    >>> torch.split(torch.arange(5), 2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    >>> torch.split(torch.arange(5), [1, 4])
    (tensor([0]), tensor([1, 2, 3, 4]))
    """
    if not tensor._shape:
        raise RuntimeError("split expects at least a 1-dimensional tensor")
    dim = wrap_dim(dim, tensor.ndim)
    if isinstance(split_size_or_sections, tuple | list):
        name = "SplitWithSizesBackward0"
        lengths = _listed_lengths(split_size_or_sections, tensor._shape[dim], dim)
    else:
        name = "SplitBackward0"
        lengths = _even_lengths(as_int(split_size_or_sections, "split_size"), tensor._shape[dim])
    views, offset = [], tensor._offset
    for length in lengths:
        views.append(view_of(tensor, replaced(tensor._shape, dim, length), tensor._strides, offset))
        offset += length * tensor._strides[dim]
    return _pieces(views, name, tensor, lambda grads: cat(grads, dim))


def _even_lengths(length: int, size: int) -> Shape:
    if length < 0 or (length == 0 and size):
        raise RuntimeError(f"split expects split_size be positive, but got split_size={length}")
    return tuple(min(length, size - start) for start in range(0, size, length)) if size else (0,)


def _listed_lengths(listed: Sequence[int], size: int, dim: int) -> Shape:
    lengths = as_ints(listed, "split_sizes")
    if sum(lengths) != size or any(length < 0 for length in lengths):
        raise RuntimeError(
            f"split_with_sizes expects split_sizes to sum exactly to {size} (input tensor's size at "
            f"dimension {dim}), with none negative, but got split_sizes={list(lengths)}"
        )
    return lengths


@method("split")
def _split_method(self: Tensor, split_size: int | Sequence[int], dim: int = 0) -> tuple[Tensor, ...]:
    """Cut into views: each of one length (the last may be shorter), or of the lengths listed.

    >>> torch.arange(3).split(2)
    (tensor([0, 1]), tensor([2]))
    """
    return split(self, split_size, dim)


@operation()
def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    """Cut into at most `chunks` views of equal length. The last may be shorter.

    >>> torch.arange(6).chunk(4)
    (tensor([0, 1]), tensor([2, 3]), tensor([4, 5]))
    """
    if not input._shape or as_int(chunks, "chunks") <= 0:
        raise RuntimeError(
            f"chunk expects at least a 1-dimensional tensor, and `chunks` greater than 0 (got {chunks})"
        )
    size, (chunks,) = input.size(dim), checked_shape((chunks,))
    length = (size + chunks - 1) // chunks
    return split(input, length if size else [0] * chunks, dim)


@operation()
def tensor_split(
    input: Tensor, indices_or_sections: int | Sequence[int] | Tensor, dim: int = 0
) -> tuple[Tensor, ...]:
    """Cut into exactly so many views, of nearly equal length; or cut at the positions listed.

    >>> torch.arange(6).tensor_split(4)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]), tensor([5]))
    >>> torch.arange(6).tensor_split([1, 4])
    (tensor([0]), tensor([1, 2, 3]), tensor([4, 5]))
    """
    if not input._shape:
        raise RuntimeError("tensor_split expected at least a 1-dimensional tensor")
    dim, cuts = wrap_dim(dim, input.ndim), indices_or_sections
    if isinstance(cuts, Tensor):
        if cuts.ndim > 1 or cuts.is_floating_point():
            raise RuntimeError(
                "tensor_split expected a zero-dimensional or one-dimensional tensor of integers"
            )
        cuts = cuts.tolist()
    if not isinstance(cuts, Sequence):
        if (count := as_int(cuts, "sections")) <= 0:
            raise RuntimeError(f"number of sections must be larger than 0, got {count}")
        length, longer = divmod(input._shape[dim], count)
        cuts = [piece * length + min(piece, longer) for piece in range(1, count)]
    ends = pairwise([0, *as_ints(list(cuts), "indices"), input._shape[dim]])
    spans = [range(input._shape[dim])[start:stop] for start, stop in ends]
    return tuple(input.narrow(dim, span.start, len(span)) for span in spans)


@operation()
def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    """One view for each position along a dimension, which disappears. It undoes `stack`.

    >>> torch.tensor([[1, 2], [3, 4]]).unbind(1)
    (tensor([1, 3]), tensor([2, 4]))
    """
    dim = input._existing_dim(dim)
    shape = replaced(input._shape, dim)
    strides = replaced(input._strides, dim)
    step = input._strides[dim]
    views = [
        view_of(input, shape, strides, input._offset + position * step)
        for position in range(input._shape[dim])
    ]
    return _pieces(views, "UnbindBackward0", input, lambda grads: stack(grads, dim))
