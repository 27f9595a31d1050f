"""Between tensors and the backend's arrays: how an operation reads its operands and wraps its result."""

from __future__ import annotations

from operator import attrgetter

from tensorlab.backends.plain import Array
from tensorlab.core import devices, dtypes
from tensorlab.core.shapes import Shape, contiguous_strides, inverse_order, is_dense, memory_order
from tensorlab.core.storage import UntypedStorage, storage_of
from tensorlab.core.tensor import Tensor


def assemble(
    storage: UntypedStorage,
    dtype: dtypes.dtype,
    shape: Shape,
    strides: Shape,
    offset: int,
    array: Array = None,
) -> Tensor:
    """A tensor with no history that reads `storage` in this way. The geometry must fit the storage."""
    if array is None:
        array = storage._device._backend.view(storage._memory, dtype._numpy, shape, strides, offset)
    tensor = object.__new__(Tensor)
    tensor._storage, tensor._dtype, tensor._device = storage, dtype, storage._device
    tensor._shape, tensor._strides, tensor._offset = shape, strides, offset
    tensor._array = array
    tensor._requires_grad, tensor._grad_fn = False, None
    tensor._base, tensor._writes = None, [0]
    return tensor


def from_array(array: Array, dtype: dtypes.dtype, device: devices.device) -> Tensor:
    """A tensor whose storage is this newly computed array."""
    array = device._backend.xp.asarray(array, dtype._numpy, "C")
    shape = array.shape
    return assemble(storage_of(array, device), dtype, shape, contiguous_strides(shape), 0, array)


def from_permuted_array(array: Array, dtype: dtypes.dtype, device: devices.device, order: Shape) -> Tensor:
    """The same, for an array that was computed with its dimensions in `order`, outermost first."""
    permuted, back = from_array(array, dtype, device), inverse_order(order)
    shape = tuple([permuted._shape[dim] for dim in back])
    strides = tuple([permuted._strides[dim] for dim in back])
    return assemble(permuted._storage, dtype, shape, strides, 0)


def blank_like(
    like: Tensor, dtype: dtypes.dtype | None = None, device: devices.device | None = None
) -> Tensor:
    """An uninitialised tensor of this shape, with its dimensions in the same order in memory."""
    shape, strides = like._shape, like._strides
    dtype, device = dtype or like._dtype, device or like._device
    empty = device._backend.xp.empty
    if is_dense(shape, strides):
        memory = empty(shape, dtype._numpy)
        ready = memory if strides == contiguous_strides(shape) else None
        return assemble(storage_of(memory, device), dtype, shape, strides, 0, ready)
    order = memory_order(shape, [strides])
    return from_permuted_array(empty([shape[dim] for dim in order], dtype._numpy), dtype, device, order)


def transfer(target: Tensor, source: Tensor) -> Tensor:
    """Put the elements of `source` into `target`, on whichever device. Autograd is not told."""
    array = source._array
    if source._device is not target._device:
        array = target._backend.from_host(source._backend.to_host(array))
    target._backend.assign(target._array, array)
    return target


def result_like(like: Tensor, array: Array, dtype: dtypes.dtype | None = None) -> Tensor:
    """A newly computed array as a tensor on the device of `like`, and by default of its dtype."""
    return from_array(array, dtype or like._dtype, like._device)


def alias(tensor: Tensor) -> Tensor:
    """The same elements with no history, and a write counter of their own."""
    return assemble(
        tensor._storage, tensor._dtype, tensor._shape, tensor._strides, tensor._offset, tensor._array
    )


def repoint(x: Tensor, source: Tensor) -> None:
    """Make `x` read what `source` reads, in one step that Ctrl-C cannot split. Its history stays."""
    x._storage, x._shape, x._strides, x._offset, x._dtype, x._device, x._array = _reading(source)


_reading = attrgetter("_storage", "_shape", "_strides", "_offset", "_dtype", "_device", "_array")


def working_array(tensor: Tensor, dtype: dtypes.dtype | None = None) -> Array:
    """The elements, cast to `dtype` if one is given, ready for arithmetic: narrow floats become float32."""
    dtype = dtype or tensor._dtype
    array = tensor._array if dtype is tensor._dtype else tensor._array.astype(dtype._numpy)
    return array if dtype._working is dtype else array.astype(dtype._working._numpy)


def at_least_1d(array: Array) -> Array:
    """A 0-d array as a line of one, so that it can be indexed. It is a view."""
    return array if array.ndim else array[None]


def common_device(*tensors: Tensor) -> devices.device:
    """The one device that all the tensors are on."""
    first = tensors[0]._device
    for tensor in tensors:
        if tensor._device is not first:
            raise devices.mixed_devices(first, tensor._device)
    return first
