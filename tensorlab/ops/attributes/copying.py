"""Copying elements: to a new tensor, to another dtype or device, or over an existing tensor."""

from __future__ import annotations

from collections.abc import Callable

from tensorlab.autograd.derivatives import unchanged, zero_slope
from tensorlab.autograd.graph import record
from tensorlab.backends import cuda as cuda_backend
from tensorlab.core import dtypes
from tensorlab.core.arrays import assemble, blank_like, result_like, transfer
from tensorlab.core.broadcasting import broadcast_pair
from tensorlab.core.devices import CPU, DeviceLike, gpu_named, require_accelerator, usable
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.errors import cannot_grow
from tensorlab.core.numbers import as_number, checked_scalar
from tensorlab.core.shapes import span
from tensorlab.core.storage import storage_of
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import method, operation, overwriting
from tensorlab.forms.writing import begin_write, write


@operation()
def clone(input: Tensor) -> Tensor:
    """A copy with memory of its own. Gradients still flow back through it.

    >>> a = torch.zeros(2)
    >>> b = a.clone()
    >>> b[0] = 9
    >>> a
    tensor([0., 0.])
    """
    return record(transfer(blank_like(input), input), "CloneBackward0", (input, unchanged))


@method()
def contiguous(self: Tensor) -> Tensor:
    """This tensor if its elements lie in reading order, and otherwise a copy where they do.

    >>> torch.zeros(2, 3).t().contiguous().stride()
    (2, 1)
    """
    if self.is_contiguous():
        return self
    copy = result_like(self, self._backend.copy(self._array, self._dtype._numpy))
    return record(copy, "CloneBackward0", (self, unchanged))


@method()
def copy_(self: Tensor, other: Tensor, non_blocking: bool = False) -> Tensor:
    """Overwrite this tensor's elements with another's, which are broadcast, cast and moved as needed.

    >>> torch.zeros(2, 2).copy_(torch.tensor([1, 2]))
    tensor([[1., 2.],
            [1., 2.]])
    """
    begin_write(self, other)
    if other._shape != self._shape and (joint := broadcast_pair(self._shape, other._shape)) != self._shape:
        raise cannot_grow(self._shape, joint)
    return write(self, lambda: transfer(self, other), "CopyBackwards", (self, zero_slope), (other, unchanged))


@overwriting
def fill(input: Tensor, value: Tensor | Number) -> Tensor:
    """Put one value in every element.

    >>> torch.empty(3).fill_(7)
    tensor([7., 7., 7.])
    """
    if isinstance(value, Tensor) and value._storage is input._storage:
        value = value.clone()  # As in x[:] = x[0].
    begin_write(input, value, repeats_allowed=not isinstance(value, Tensor))
    if not isinstance(value, Tensor):
        number = checked_scalar(as_number(value, "value"), input._dtype)
        return write(
            input, lambda: input._backend.fill(input._array, number), "FillBackward2", (input, zero_slope)
        )
    if value._shape:
        raise RuntimeError(
            f"fill_ only supports 0-dimension value tensor but got tensor with {value.ndim} dimensions."
        )
    return write(
        input, lambda: transfer(input, value), "FillBackward3", (input, zero_slope), (value, unchanged)
    )


delattr(Tensor, "fill")  # PyTorch has torch.fill and x.fill_, but no x.fill.


@method()
def zero_(self: Tensor) -> Tensor:
    """Set every element to zero. This is how a gradient is cleared.

    >>> torch.ones(3).zero_()
    tensor([0., 0., 0.])
    """
    begin_write(self, repeats_allowed=True)
    return write(self, lambda: self._array.fill(0), "ZeroBackward0", (self, zero_slope))


@method()
def to(
    self: Tensor,
    device: DeviceLike | dtype | Tensor | None = None,
    dtype: dtype | None = None,
    non_blocking: bool = False,
    copy: bool = False,
) -> Tensor:
    """This tensor on another device, in another dtype, or both. If nothing would change, it is not copied.

    Give a device, a dtype, both in that order, or a tensor to match.

    >>> torch.tensor([1.9, -1.9]).to(torch.int64)
    tensor([ 1, -1])
    """
    if isinstance(device, Tensor):
        return self.to(device._device, device._dtype, copy=copy)
    if isinstance(device, dtypes.dtype | type):
        device, dtype = None, as_dtype(device)
    place = self._device if device is None else usable(device)
    dtype = as_dtype(dtype, self._dtype)
    if place is self._device and dtype is self._dtype and not copy:
        return self
    return record(transfer(blank_like(self, dtype, place), self), "ToCopyBackward0", (self, unchanged))


@method()
def type_as(self: Tensor, other: Tensor) -> Tensor:
    """This tensor with the dtype and device of another.

    >>> torch.tensor([1, 2]).type_as(torch.zeros(1))
    tensor([1., 2.])
    """
    return self.to(other._device, other._dtype)


@method()
def cpu(self: Tensor) -> Tensor:
    """This tensor in the computer's main memory.

    >>> torch.ones(2).cpu().device
    device(type='cpu')
    """
    return self.to(CPU)


@method()
def cuda(self: Tensor, device: DeviceLike | None = None, non_blocking: bool = False) -> Tensor:
    """This tensor on the GPU.

    >>> x = torch.ones(2)
    >>> (x.cuda() if torch.cuda.is_available() else x).tolist()
    [1.0, 1.0]
    """
    return self.to(gpu_named(device))


@method()
def pin_memory(self: Tensor) -> Tensor:
    """A copy in main memory that the system may not move, which a GPU can read faster. It needs a GPU.

    >>> x = torch.ones(2)
    >>> (x.pin_memory() if torch.cuda.is_available() else x).tolist()
    [1.0, 1.0]
    """
    if self.is_cuda:
        raise RuntimeError(f"cannot pin '{self.type()}' only dense CPU tensors can be pinned")
    require_accelerator()
    if self._storage._pinned:
        return self
    nbytes = span(self._shape, self._strides) * self.element_size()
    storage = storage_of(cuda_backend.backend().pinned_bytes(nbytes), CPU)
    storage._pinned = True
    pinned = transfer(assemble(storage, self._dtype, self._shape, self._strides, 0), self)
    return record(pinned, "CopyBackwards", (self, unchanged))


@method()
def is_pinned(self: Tensor) -> bool:
    """Whether this tensor is in pinned memory.

    >>> torch.ones(2).is_pinned()
    False
    """
    return self._storage._pinned


def _cast(name: str, target: dtype) -> Callable[[Tensor], Tensor]:
    def cast(self: Tensor) -> Tensor:
        return self.to(target)

    cast.__name__ = name
    cast.__doc__ = f"This tensor as {target}.\n\n>>> torch.tensor([0.0, 1.5]).{name}().dtype\n{target}\n"
    return cast


for _each in dtypes.ALL:
    method()(_cast(_each._label.lower(), _each))
