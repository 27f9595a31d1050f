"""Sharing memory with other array libraries: NumPy directly, and the rest through DLPack."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.autograd.graph import is_tracked
from tensorlab.autograd.modes import mode
from tensorlab.core import dtypes
from tensorlab.core.arrays import assemble
from tensorlab.core.devices import CPU, DeviceLike, device, usable
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.errors import explained, type_name, warn
from tensorlab.core.shapes import span
from tensorlab.core.storage import storage_of
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, method, plain_method
from tensorlab.ops.creation.from_data import tensor

DLPACK_CPU, DLPACK_CUDA = 1, 2


@function()
def from_numpy(ndarray: np.ndarray, /) -> Tensor:
    """A tensor on the array's own memory: a write to either shows in both.

    >>> import numpy as np
    >>> array = np.zeros(2)
    >>> x = torch.from_numpy(array)
    >>> array[0] = 7
    >>> x
    tensor([7., 0.], dtype=torch.float64)
    """
    if not isinstance(ndarray, np.ndarray):
        raise explained(
            TypeError, f"expected np.ndarray (got {type_name(ndarray)})", "For other data, use torch.tensor."
        )
    if not ndarray.flags.writeable:
        warn(
            "The given NumPy array is not writable, so this tensor is a copy that does not share its memory."
        )
        ndarray = ndarray.copy()
    return _sharing(np.asarray(ndarray), CPU)


def _sharing(array: Any, place: device) -> Tensor:
    found = dtypes.from_numpy_dtype(array.dtype)
    if any(stride % array.itemsize for stride in array.strides):
        raise ValueError(
            "given numpy array strides not a multiple of the element byte size. Use array.copy()."
        )
    if any(stride < 0 for stride in array.strides):
        phrase = "At least one stride in the given numpy array is negative"
        raise explained(ValueError, phrase, "A tensor's strides cannot be. Use array.copy().")
    strides = tuple(stride // array.itemsize for stride in array.strides)
    as_strided = place._backend.xp.lib.stride_tricks.as_strided
    storage = storage_of(as_strided(array, (span(array.shape, strides),), (array.itemsize,)), place)
    storage._resizable = False
    return assemble(storage, found, array.shape, strides, 0)


@function()
def as_tensor(data: Any, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """The data as a tensor, copied only if it has to be.

    >>> x = torch.ones(2)
    >>> torch.as_tensor(x) is x, torch.as_tensor([1, 2])
    (True, tensor([1, 2]))
    """
    if isinstance(data, np.ndarray):
        return from_numpy(data).to(usable(device), dtype)
    if isinstance(data, Tensor):
        return data.to(device, as_dtype(dtype, data._dtype))
    return tensor(data, dtype=dtype, device=device)


@method()
def numpy(self: Tensor, *, force: bool = False) -> np.ndarray:
    """A NumPy array on this tensor's own memory. `force` detaches it and brings it to the CPU first.

    >>> x = torch.zeros(2)
    >>> x.numpy()[0] = 7
    >>> x
    tensor([7., 0.])
    """
    if force:
        return self.detach().cpu().numpy()
    if self.is_cuda:
        phrase = f"can't convert {self._device} device type tensor to numpy."
        raise explained(
            TypeError, phrase, "NumPy cannot read a GPU's memory. Copy it over first: x.cpu().numpy()."
        )
    if is_tracked(self) and mode.recording:
        advice = "Autograd cannot follow what NumPy does. Step outside the graph: x.detach().numpy()."
        raise explained(RuntimeError, "Can't call numpy() on Tensor that requires grad.", advice)
    if self._dtype is dtypes.bfloat16:
        raise explained(
            TypeError, "Got unsupported ScalarType BFloat16", "NumPy has none. Use x.float().numpy()."
        )
    self._storage._resizable = False
    return self._array.view()


@plain_method
def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
    """Lets NumPy and matplotlib read a tensor.

    >>> import numpy as np
    >>> np.asarray(torch.tensor([1, 2]))
    array([1, 2])
    """
    return np.array(self.numpy(), dtype=dtype, copy=copy)


@plain_method
def __array_wrap__(
    self: Tensor, array: np.ndarray, context: Any = None, return_scalar: bool = False
) -> Tensor:
    return from_numpy(array.astype(np.uint8) if array.dtype == bool else array)


@plain_method
def __dlpack__(self: Tensor, **options: Any) -> Any:
    """Lets another array library share this tensor's memory.

    >>> import numpy as np
    >>> np.from_dlpack(torch.tensor([1, 2]))
    array([1, 2])
    """
    if is_tracked(self):
        raise BufferError("Can't export tensors that require gradient, use tensor.detach()")
    self._storage._resizable = False
    return self._array.__dlpack__(**options)


@plain_method
def __dlpack_device__(self: Tensor) -> tuple[int, int]:
    """Where the memory is, in DLPack's numbering.

    >>> tuple(map(int, torch.ones(2).__dlpack_device__()))
    (1, 0)
    """
    return DLPACK_CUDA if self.is_cuda else DLPACK_CPU, 0


@function()
def from_dlpack(ext_tensor: Any) -> Tensor:
    """A tensor on the memory of another library's array.

    >>> import numpy as np
    >>> torch.from_dlpack(np.arange(3))
    tensor([0, 1, 2])
    """
    if not hasattr(ext_tensor, "__dlpack_device__"):
        raise RuntimeError(
            f"from_dlpack received an invalid capsule: {type_name(ext_tensor)} does not offer DLPack."
        )
    if ext_tensor.__dlpack_device__()[0] != DLPACK_CUDA:
        return from_numpy(np.from_dlpack(ext_tensor))
    place = usable("cuda")
    return _sharing(place._backend.xp.from_dlpack(ext_tensor), place)
