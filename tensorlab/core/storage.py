"""A storage: the flat run of bytes that tensors read their elements from."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tensorlab.backends.plain import Array
from tensorlab.core import dtypes
from tensorlab.core.devices import CPU, DeviceLike, device, gpu_named, usable


class _Inference(threading.local):
    is_on = False  # Inside `inference_mode`. Each storage that is made there is marked.


inference = _Inference()


class UntypedStorage:
    """A flat run of bytes on one device. Many tensors can be views of one storage.

    >>> x = torch.ones(2, 3)
    >>> x.untyped_storage().nbytes()
    24
    >>> x.t().untyped_storage().data_ptr() == x.untyped_storage().data_ptr()
    True
    """

    __slots__ = ("__dict__", "_device", "_memory")
    _memory: Array  # A row-major array that owns the bytes. Its own shape and dtype mean nothing.
    _device: device
    _pinned = False
    _from_inference = False
    _resizable = True  # Not once NumPy shares the bytes: it could not be told that they had moved.

    def __init__(self, size: int | Sequence[int] = 0, /, *, device: DeviceLike | None = None) -> None:
        self._device = usable(CPU if device is None else device)
        content = np.zeros(size, np.uint8) if isinstance(size, int) else np.array(size, np.uint8)
        self._memory = self._device._backend.from_host(content)

    @property
    def device(self) -> device:
        return self._device

    @property
    def is_cuda(self) -> bool:
        return self._device is not CPU

    def nbytes(self) -> int:
        return self._memory.nbytes

    size = __len__ = nbytes

    def data_ptr(self) -> int:
        return self._device._backend.address(self._memory) if self.nbytes() else 0

    def _elements(self, dtype: dtypes.dtype = dtypes.uint8) -> Array:
        count = self.nbytes() // dtype.itemsize
        return self._device._backend.view(self._memory, dtype._numpy, (count,), (1,), 0)

    def _host_bytes(self) -> np.ndarray:
        return self._device._backend.to_host(self._elements())

    def tolist(self) -> list[int]:
        return self._host_bytes().tolist()

    def __iter__(self) -> Iterator[int]:
        return iter(self.tolist())

    def __getitem__(self, index: int) -> int:
        return int(self._elements()[range(len(self))[index]])

    def to(self, *, device: DeviceLike) -> UntypedStorage:
        target = usable(device)
        if target is self._device:
            return self
        return storage_of(target._backend.from_host(self._host_bytes()), target)

    def cuda(self, device: DeviceLike | None = None) -> UntypedStorage:
        """These bytes on the GPU.

        >>> storage = torch.ones(2).untyped_storage()
        >>> (storage.cuda() if torch.cuda.is_available() else storage).nbytes()
        8
        """
        return self.to(device=gpu_named(device))

    def cpu(self) -> UntypedStorage:
        return self.to(device=CPU)

    def clone(self) -> UntypedStorage:
        return storage_of(self._elements().copy(), self._device)

    def __deepcopy__(self, memo: dict[int, Any]) -> UntypedStorage:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._host_bytes().tobytes(), str(self._device))

    def __repr__(self) -> str:
        return _listing(self.tolist(), f"UntypedStorage(device={self._device})")


class TypedStorage:
    """A storage read as numbers of one dtype. This is what the deprecated `x.storage()` gives.

    >>> torch.is_storage(torch.Storage())
    True
    """

    def __init__(
        self,
        size: int = 0,
        /,
        *,
        wrap_storage: UntypedStorage | None = None,
        dtype: dtypes.dtype | None = None,
    ) -> None:
        self.dtype = dtypes.as_dtype(dtype)
        self._untyped = UntypedStorage(size * self.dtype.itemsize) if wrap_storage is None else wrap_storage
        self.device = self._untyped.device
        self.data_ptr, self.nbytes = self._untyped.data_ptr, self._untyped.nbytes

    def untyped(self) -> UntypedStorage:
        return self._untyped

    def size(self) -> int:
        return self.nbytes() // self.dtype.itemsize

    __len__ = size

    def tolist(self) -> list[Any]:
        return self.device._backend.to_host(self._untyped._elements(self.dtype)).tolist()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist())

    def __getitem__(self, index: int) -> Any:
        return self._untyped._elements(self.dtype)[range(len(self))[index]].item()

    def __setitem__(self, index: int, value: float) -> None:
        self._untyped._elements(self.dtype)[range(len(self))[index]] = value

    def __repr__(self) -> str:
        return _listing(self.tolist(), f"TypedStorage(dtype={self.dtype}, device={self.device})")


def storage_of(memory: Array, device: device) -> UntypedStorage:
    """A storage that takes over a row-major array."""
    storage = object.__new__(UntypedStorage)
    storage._memory, storage._device = memory, device
    if inference.is_on:
        storage._from_inference = True
    return storage


def is_storage(obj: object, /) -> bool:
    """Whether this is a storage.

    >>> torch.is_storage(torch.ones(2)), torch.is_storage(torch.ones(2).untyped_storage())
    (False, True)
    """
    return isinstance(obj, UntypedStorage | TypedStorage)


def _unpickle(content: bytes, location: str) -> UntypedStorage:
    return storage_of(np.frombuffer(content, np.uint8).copy(), CPU).to(device=location)


def _listing(values: list[Any], kind: str) -> str:
    return "".join(f" {value}\n" for value in values) + f"[torch.storage.{kind} of size {len(values)}]"
