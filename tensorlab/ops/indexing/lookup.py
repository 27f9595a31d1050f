"""Indexing with tensors. The index tensors broadcast together, and each place in them picks one element."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from operator import setitem
from typing import Any

from tensorlab.autograd.graph import record
from tensorlab.core import dtypes
from tensorlab.core.arrays import common_device, from_permuted_array, result_like
from tensorlab.core.broadcasting import can_stretch, joint_shape
from tensorlab.core.devices import CPU
from tensorlab.core.errors import explained, table, warn
from tensorlab.core.promotion import cast_to_write
from tensorlab.core.shapes import Shape, contiguous_strides, memory_order
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import overwriting
from tensorlab.forms.writing import begin_write, write
from tensorlab.ops.indexing.positions import INDEX_DTYPES, MASK_DTYPES, out_of_range

EVERY = slice(None)


def look_up(input: Tensor, indices: Sequence[Tensor | None]) -> Tensor:
    """`indices` has a tensor, a mask or None (keep it whole) for each leading dimension."""
    key, shape = _positions(input, indices)
    array, whole = input._array[key], input._shape
    if len(shape) < 2 or input.is_contiguous():
        result = result_like(input, array)
    else:
        order = _order(input, key, shape)
        result = from_permuted_array(array.transpose(order), input._dtype, input._device, order)

    def derivative(grad: Tensor, indices: list[Tensor]) -> Tensor:
        """An element that was picked twice gets both gradients."""
        return grad.new_zeros(whole).index_put_(indices, grad, accumulate=True)

    return record(result, "IndexBackward0", (input, derivative), indices=list(indices))


@overwriting
def index_put(
    input: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False
) -> Tensor:
    """What `x[indices] = values` does. With `accumulate`, a position that is named twice gets the sum.

    >>> torch.zeros(3).index_put((torch.tensor([0, 0, 2]),), torch.tensor(1.0), accumulate=True)
    tensor([2., 0., 1.])
    """
    if not isinstance(indices, tuple | list) or not all(isinstance(each, Tensor | None) for each in indices):
        raise TypeError("index_put(): argument 'indices' must be a tuple of Tensors")
    begin_write(input, values, repeats_allowed=True)
    key, shape = _positions(input, indices)
    if not can_stretch(values._shape, shape):
        raise RuntimeError(
            f"shape mismatch: value tensor of shape {list(values._shape)} cannot be broadcast to indexing "
            f"result of shape {list(shape)}"
        )
    if values._dtype is not input._dtype and (values._shape or not _is_one_mask(indices) or accumulate):
        phrase = "Index put requires the source and destination dtypes match"
        raise explained(
            RuntimeError,
            phrase,
            table(destination=input._dtype, source=values._dtype),
            cast_to_write("values", values._dtype, input._dtype),
        )
    source = values.detach() if values._shape else values.detach().to(input._device, input._dtype)
    backend = common_device(input, source)._backend
    change = partial(backend.add_at if accumulate else setitem, input._array, key, source._array)

    def kept(grad: Tensor, indices: list[Tensor]) -> Tensor:
        return grad if accumulate else grad.index_put(indices, grad.new_zeros(()))

    def written(grad: Tensor, indices: list[Tensor]) -> Tensor:
        return look_up(grad, indices)

    return write(input, change, "IndexPutBackward0", (input, kept), (values, written), indices=list(indices))


def _is_one_mask(indices: Sequence[Tensor | None]) -> bool:
    return [index._dtype in MASK_DTYPES for index in indices if index is not None] == [True]


def _positions(input: Tensor, indices: Sequence[Tensor | None]) -> tuple[tuple[Any, ...], Shape]:
    """The indices as a checked key for the backend's array, and the shape of what they pick."""
    key: list[Any] = []
    from_masks: set[int] = set()
    for index in indices:
        if index is None:
            key.append(EVERY)
            continue
        array = index._array if index._device is input._device else _moved(index, input)._array
        if index._dtype in MASK_DTYPES:
            _check_mask(index, input._shape, len(key))
            from_masks.update(range(len(key), len(key) + index.ndim))
            key.extend(input._backend.xp.nonzero(array))
        elif index._dtype in INDEX_DTYPES:
            key.append(array)
        else:
            phrase = "tensors used as indices must be long, int, byte or bool tensors"
            advice = "If it holds positions, use index.long(). If it is a mask of 0 and 1, use index.bool()."
            raise explained(IndexError, phrase, f"This one is {index._dtype}. {advice}")
    if len(key) > input.ndim:
        raise IndexError(f"too many indices for tensor of dimension {input.ndim} (got {len(key)})")
    dims = [dim for dim, part in enumerate(key) if part is not EVERY]
    joint = _joint_shape_of([key[dim].shape for dim in dims])
    shape = _arranged(input._shape, dims, joint)
    for dim in dims:
        size = input._shape[dim]
        if 0 in shape and (0 in joint or size):  # Nothing is picked, so no position is checked.
            key[dim] = input._backend.xp.zeros(joint, key[dim].dtype)
        elif dim not in from_masks:  # CuPy would wrap a stray index round without a word.
            for extreme in input._backend.bounds(key[dim]):
                if not -size <= extreme < size:
                    raise out_of_range(extreme, dim, size)
    return tuple(key), shape


def _joint_shape_of(index_shapes: list[Shape]) -> Shape:
    try:
        return joint_shape(index_shapes)
    except RuntimeError:
        shapes = ", ".join(str(list(shape)) for shape in index_shapes)
        raise IndexError(
            f"shape mismatch: indexing tensors could not be broadcast together with shapes {shapes}"
        ) from None


def _arranged(values: Shape, dims: list[int], picked: Shape) -> Shape:
    """Indexed dimensions that are neighbours are replaced where they stand. If not, the picks go first."""
    rest = tuple(value for dim, value in enumerate(values) if dim not in dims)
    at = dims[0] if dims and dims[-1] - dims[0] == len(dims) - 1 else 0
    return rest[:at] + picked + rest[at:]


def _order(input: Tensor, key: tuple[Any, ...], shape: Shape) -> Shape:
    """The result is laid out like the dimensions that were kept whole."""
    dims = [dim for dim, part in enumerate(key) if part is not EVERY]
    picks = joint_shape([key[dim].shape for dim in dims])
    kept_whole = _arranged(input._strides, dims, (0,) * len(picks))
    return memory_order(shape, [kept_whole, _arranged((0,) * input.ndim, dims, contiguous_strides(picks))])


def _moved(index: Tensor, input: Tensor) -> Tensor:
    if index._device is not CPU:
        raise RuntimeError(
            "indices should be either on cpu or on the same device as the indexed tensor (cpu)"
        )
    return index.to(input._device)


def _check_mask(mask: Tensor, shape: Shape, dim: int) -> None:
    if mask._dtype is dtypes.uint8:
        warn("indexing with dtype torch.uint8 is now deprecated, please use a dtype torch.bool instead.")
    if not mask._shape or mask._shape != shape[dim : dim + mask.ndim]:
        raise explained(
            IndexError,
            f"The shape of the mask {list(mask._shape)} does not match the shape of the indexed tensor "
            f"{list(shape)} at index {dim}",
            "A mask has one True or False for each position that it covers. It does not broadcast.",
        )
