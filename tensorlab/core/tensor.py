"""The Tensor: a view of a storage.

Element `[i, j]` is storage cell `offset + i * strides[0] + j * strides[1]`. That is the whole model.
Only what describes a tensor is here. What can be done with one is in `ops/`.
"""

from __future__ import annotations

import math
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias, overload

from tensorlab.backends.plain import Array, Backend
from tensorlab.core import devices, dtypes, layouts
from tensorlab.core.errors import NamedAsInPyTorch, explained, warn
from tensorlab.core.methods import TensorMethods
from tensorlab.core.missing import missing_attribute
from tensorlab.core.shapes import Shape, Size, is_row_major, wrap_dim
from tensorlab.core.storage import TypedStorage, UntypedStorage

if TYPE_CHECKING:
    from weakref import ref

    from tensorlab.autograd.graph import AccumulateGrad, Hooks, Node

Number: TypeAlias = bool | int | float
NO_DIMENSIONS = "It has no dimensions. x.item() gives its value."


class Tensor(TensorMethods, metaclass=NamedAsInPyTorch):
    """A grid of numbers of one dtype, with any number of dimensions. Make one with `torch.tensor`.

    >>> x = torch.tensor([[1, 2, 3], [4, 5, 6]])
    >>> x.shape, x.stride(), x.dtype
    (torch.Size([2, 3]), (3, 1), torch.int64)
    """

    __slots__ = (  # noqa: RUF023
        "_storage", "_shape", "_strides", "_offset", "_dtype", "_device", "_array",
        "_requires_grad", "_grad_fn", "_base", "_writes", "_history_version", "__dict__", "__weakref__",
    )  # fmt: skip
    _storage: UntypedStorage
    _shape: Shape
    _strides: Shape  # In elements, not bytes.
    _offset: int
    _dtype: dtypes.dtype
    _device: devices.device
    _array: Array  # The same view, as the backend's array.

    _requires_grad: bool
    _grad_fn: Node | None
    _base: Tensor | None  # The tensor that this one is a view of.
    _writes: list[int]  # One counter of in-place writes, shared with the base and its other views.
    _history_version: int  # For a view: the count when its grad_fn was made.

    # Few tensors ever set these.
    _layout = layouts.strided
    _grad: Tensor | None = None
    _output_nr = 0  # Which of its grad_fn's results this is.
    _retains_grad = False
    _write_ban: str | None = None  # For a view: why autograd could not follow a write to it.
    _accumulator: ref[AccumulateGrad] | None = None
    _hooks: Hooks | None = None

    _backend: Backend = property(attrgetter("_device._backend"))  # type: ignore[assignment]
    __array_priority__ = 1000  # So that `numpy_number * tensor` asks the tensor.

    @property
    def shape(self) -> Size:
        """The size of each dimension.

        >>> torch.ones(2, 3).shape
        torch.Size([2, 3])
        """
        return tuple.__new__(Size, self._shape)

    @property
    def ndim(self) -> int:
        """The number of dimensions.

        >>> torch.ones(2, 3).ndim
        2
        """
        return len(self._shape)

    @property
    def dtype(self) -> dtypes.dtype:
        """The type of the elements.

        >>> torch.tensor([1.5]).dtype
        torch.float32
        """
        return self._dtype

    @property
    def device(self) -> devices.device:
        """Where the elements are.

        >>> torch.ones(2).device
        device(type='cpu')
        """
        return self._device

    @property
    def layout(self) -> layouts.layout:
        """How the elements are kept.

        >>> torch.ones(2).layout
        torch.strided
        """
        return self._layout

    @property
    def is_cuda(self) -> bool:
        """Whether the elements are on the GPU.

        >>> torch.ones(2).is_cuda
        False
        """
        return self._device is not devices.CPU

    @property
    def is_cpu(self) -> bool:
        """Whether the elements are in the computer's main memory.

        >>> torch.ones(2).is_cpu
        True
        """
        return self._device is devices.CPU

    @property
    def is_sparse(self) -> bool:
        """Whether only the non-zero elements are stored.

        >>> torch.eye(2).to_sparse().is_sparse
        True
        """
        return self._layout is layouts.sparse_coo

    @property
    def nbytes(self) -> int:
        """The number of elements times the bytes in each.

        >>> torch.ones(2, 3).nbytes
        24
        """
        return math.prod(self._shape) * self._dtype.itemsize

    @overload
    def size(self, dim: None = None) -> Size: ...
    @overload
    def size(self, dim: int) -> int: ...
    def size(self, dim: int | None = None) -> Size | int:
        """The shape, or the size of one dimension.

        >>> torch.ones(2, 3).size(), torch.ones(2, 3).size(-1)
        (torch.Size([2, 3]), 3)
        """
        return self.shape if dim is None else self._shape[self._existing_dim(dim)]

    @overload
    def stride(self, dim: None = None) -> Shape: ...
    @overload
    def stride(self, dim: int) -> int: ...
    def stride(self, dim: int | None = None) -> Shape | int:
        """How many storage cells one step along each dimension skips.

        >>> torch.ones(2, 3).stride(), torch.ones(2, 3).t().stride()
        ((3, 1), (1, 3))
        """
        return self._strides if dim is None else self._strides[self._existing_dim(dim)]

    def _existing_dim(self, dim: int) -> int:
        if not self._shape:
            raise IndexError(f"Dimension specified as {dim} but tensor has no dimensions")
        return wrap_dim(dim, len(self._shape), self._shape)

    def dim(self) -> int:
        """The number of dimensions.

        >>> torch.tensor(7).dim(), torch.tensor([7]).dim()
        (0, 1)
        """
        return len(self._shape)

    ndimension = dim

    def element_size(self) -> int:
        """The bytes in one element.

        >>> torch.ones(2).element_size()
        4
        """
        return self._dtype.itemsize

    itemsize = property(element_size)

    def storage_offset(self) -> int:
        """The storage cell that holds the first element.

        >>> torch.arange(6)[2:].storage_offset()
        2
        """
        return self._offset

    def is_contiguous(self) -> bool:
        """Whether the elements lie in storage in reading order, with no gaps.

        >>> torch.ones(2, 3).is_contiguous(), torch.ones(2, 3).t().is_contiguous()
        (True, False)
        """
        return is_row_major(self._shape, self._strides)

    def untyped_storage(self) -> UntypedStorage:
        """The bytes that this tensor is a view of.

        >>> torch.ones(2, 3)[0].untyped_storage().nbytes()
        24
        """
        return self._storage

    def storage(self) -> TypedStorage:
        """The storage, read as numbers. Deprecated: use `untyped_storage`.

        >>> torch.tensor([[1, 2], [3, 4]]).t().storage().tolist()
        [1, 2, 3, 4]
        """
        warn("TypedStorage is deprecated. Use tensor.untyped_storage() instead of tensor.storage()")
        return TypedStorage(wrap_storage=self._storage, dtype=self._dtype)

    def data_ptr(self) -> int:
        """The memory address of the first element.

        >>> x = torch.ones(3)
        >>> x[1:].data_ptr() - x.data_ptr()
        4
        """
        return 0 if 0 in self._shape else self._storage.data_ptr() + self._offset * self._dtype.itemsize

    def __len__(self) -> int:
        """The size of the first dimension.

        >>> len(torch.ones(4, 3))
        4
        """
        if not self._shape:
            raise explained(TypeError, "len() of a 0-d tensor", NO_DIMENSIONS)
        return self._shape[0]

    def __hash__(self) -> int:
        """A tensor is hashed by identity, not by value.

        >>> len({torch.ones(1), torch.ones(1)})
        2
        """
        return id(self)

    if not TYPE_CHECKING:  # A type checker would take this to mean that every name exists.

        def __getattr__(self, name):
            raise missing_attribute("'Tensor' object", "Tensor", name, dir(Tensor))


def is_tensor(obj: object, /) -> bool:
    """Whether this is a tensor.

    >>> torch.is_tensor(torch.ones(2)), torch.is_tensor([1.0, 1.0])
    (True, False)
    """
    return isinstance(obj, Tensor)
