"""Sparse tensors: only the non-zero elements are stored, each with its coordinates.

They can be built, printed, coalesced, converted, added, and multiplied by a dense matrix. Nothing else.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

from tensorlab.autograd.graph import is_tracked
from tensorlab.autograd.modes import mode
from tensorlab.core import dtypes, layouts, printing
from tensorlab.core.arrays import common_device
from tensorlab.core.devices import DeviceLike
from tensorlab.core.errors import explained, table
from tensorlab.core.promotion import promote_types
from tensorlab.core.shapes import Shape, as_ints, checked_shape, contiguous_strides
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.calls import SPARSE_FORMS
from tensorlab.forms.define import function, method
from tensorlab.forms.explaining import DenseOnly
from tensorlab.ops.creation.interop import as_tensor
from tensorlab.ops.shapes.joining import cat


class SparseTensor(Tensor):
    __slots__ = ("_coalesced", "_coordinates", "_entries")
    _coordinates: Tensor  # One column for each stored element.
    _entries: Tensor
    _coalesced: bool  # Whether the coordinates are in order, with none repeated.

    def _refuse(self) -> NoReturn:
        raise explained(
            DenseOnly, "tensorlab cannot do that with a sparse tensor", "Convert it first, with x.to_dense()."
        )

    # An operation that is not in SPARSE_FORMS, below, asks for one of these, and so is refused.
    _array = _storage = _strides = _offset = property(_refuse)  # type: ignore[assignment]
    _layout = layouts.sparse_coo

    def __repr__(self) -> str:
        parts = []
        for name, part in (("indices", self._coordinates), ("values", self._entries)):
            indent = len(f"{printing.PREFIX}{name}={printing.PREFIX}")
            size = "" if part.numel() else f", size={part._shape}"
            parts.append(f"{name}=tensor({printing.elements_text(part, indent)}{size})")
        notes = [
            *printing.device_notes(self),
            f"size={self._shape}",
            f"nnz={self._nnz()}",
            *printing.dtype_notes(self),
        ]
        text = printing.PREFIX + f",\n{' ' * len(printing.PREFIX)}".join(parts)
        return printing.with_notes(text, [*notes, f"layout={self.layout}"], new_line=True)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return sparse_of, (self._coordinates, self._entries, self._shape, self._coalesced)

    __deepcopy__ = None  # type: ignore[assignment]

    def _nnz(self) -> int:
        return len(self._entries)

    def _indices(self) -> Tensor:
        return self._coordinates

    def _values(self) -> Tensor:
        return self._entries

    def _with(self, entries: Tensor) -> SparseTensor:
        return sparse_of(self._coordinates.to(entries._device), entries, self._shape, self._coalesced)

    def _set_tracking(self, value: bool) -> None:
        if value:
            raise _no_gradients()

    requires_grad = property(lambda self: False, _set_tracking)


def _no_gradients() -> NotImplementedError:
    return explained(
        NotImplementedError, "tensorlab has no gradients for sparse tensors", "Use x.detach(), or stay dense."
    )


def sparse_of(coordinates: Tensor, entries: Tensor, shape: Shape, coalesced: bool) -> SparseTensor:
    if is_tracked(entries) and mode.recording:
        raise _no_gradients()
    made = object.__new__(SparseTensor)
    made._coordinates = coordinates
    made._entries = entries.detach()
    made._coalesced = coalesced
    made._shape = shape
    made._dtype = entries._dtype
    made._device = common_device(coordinates, entries)
    made._requires_grad, made._grad_fn, made._base, made._writes = False, None, None, [0]
    return made


@function()
def sparse_coo_tensor(
    indices: Any,
    values: Any,
    size: Sequence[int] | None = None,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    check_invariants: bool | None = None,
) -> Tensor:
    """A sparse tensor. `indices`, which is always checked, has a column of coordinates for each value.

    >>> torch.sparse_coo_tensor([[0, 1], [2, 0]], [3.0, 4.0], (2, 3)).to_dense()
    tensor([[0., 0., 3.],
            [4., 0., 0.]])
    """
    entries = as_tensor(values, dtype, device)
    coordinates = as_tensor(indices, dtypes.int64, entries._device)
    if coordinates.ndim != 2 or entries._shape[:1] != coordinates._shape[1:]:
        shapes = table(indices=coordinates._shape, values=entries._shape)
        raise explained(
            RuntimeError, "indices must be sparse_dim x nnz, with one column for each value", shapes
        )
    needed = (*[int(row.max()) + 1 if len(row) else 0 for row in coordinates], *entries._shape[1:])
    shape = needed if size is None else checked_shape(as_ints(size, "size"))
    split = len(coordinates)
    too_small = any(size < least for size, least in zip(shape, needed, strict=False))
    if len(shape) != len(needed) or shape[split:] != needed[split:] or too_small:
        raise explained(RuntimeError, "size is inconsistent with indices", table(size=shape, needed=needed))
    if (coordinates < 0).any():
        raise RuntimeError(f"found negative index {int(coordinates.min())}")
    return sparse_of(coordinates, entries, checked_shape(shape), len(entries) < 2)


def _sparse(name: str, tensor: Tensor, coalesced: bool = False) -> SparseTensor:
    if not isinstance(tensor, SparseTensor):
        raise RuntimeError(f"{name} expected sparse coordinate tensor layout but got Strided")
    if coalesced and not tensor._coalesced:
        raise RuntimeError(f"Cannot get {name} on an uncoalesced tensor, please call .coalesce() first")
    return tensor


@method()
def to_sparse(self: Tensor, sparse_dim: int | None = None, *, layout: layouts.layout | None = None) -> Tensor:
    """This tensor with only its non-zero elements stored; with `sparse_dim`, its non-zero slices.

    >>> torch.tensor([[0, 5], [7, 0]]).to_sparse()
    tensor(indices=tensor([[0, 1],
                           [1, 0]]),
           values=tensor([5, 7]),
           size=(2, 2), nnz=2, layout=torch.sparse_coo)
    """
    if layouts.as_layout(layout or layouts.sparse_coo) is layouts.strided:
        return self.to_dense()
    if self.is_sparse:
        return self
    if sparse_dim is not None and not min(self.ndim, 1) <= sparse_dim <= self.ndim:
        raise RuntimeError(f"to_sparse: sparse_dim must be from 1 to {self.ndim}, but got {sparse_dim}")
    dense_dims = () if sparse_dim is None else tuple(range(sparse_dim, self.ndim))
    stored = self.bool().any(dense_dims)
    return sparse_of(stored.nonzero().t().contiguous(), self[stored].contiguous(), self._shape, True)


@method()
def to_dense(self: Tensor) -> Tensor:
    """This tensor with every element stored. Values at the same coordinates add up.

    >>> torch.eye(2).to_sparse().to_dense()
    tensor([[1., 0.],
            [0., 1.]])
    """
    if not isinstance(self, SparseTensor):
        return self
    dense = self._entries.new_zeros(self._shape)
    if not len(self._coordinates):
        return dense + self._entries.sum(0, dtype=self._dtype)
    return dense.index_put_(self._coordinates.unbind(), self._entries, accumulate=True)


@method()
def coalesce(self: Tensor) -> Tensor:
    """A sparse tensor with its coordinates in order, and the values of repeated ones added up.

    >>> torch.sparse_coo_tensor([[2, 0, 2]], [1, 5, 10], (3,)).coalesce().values()
    tensor([ 5, 11])
    """
    sparse = _sparse("coalesce", self)
    if sparse._coalesced:
        return sparse
    coordinates, entries = sparse._coordinates, sparse._entries
    strides = coordinates.new_tensor(contiguous_strides(sparse._shape[: len(coordinates)])).unsqueeze(1)
    cells, group = (coordinates * strides).sum(0).unique(return_inverse=True)
    merged = coordinates.new_zeros(len(coordinates), len(cells)).index_put_([None, group], coordinates)
    totals = entries.new_zeros(len(cells), *entries._shape[1:]).index_add_(0, group, entries)
    return sparse_of(merged, totals, sparse._shape, coalesced=True)


@method()
def is_coalesced(self: Tensor) -> bool:
    """Whether a sparse tensor is known to have its coordinates in order, with none repeated.

    >>> torch.eye(2).to_sparse().is_coalesced()
    True
    """
    return _sparse("is_coalesced", self)._coalesced


@method()
def indices(self: Tensor) -> Tensor:
    """The coordinates that a coalesced sparse tensor stores, a column for each value.

    >>> torch.tensor([[0, 5], [7, 0]]).to_sparse().indices()
    tensor([[0, 1],
            [1, 0]])
    """
    return _sparse("indices", self, coalesced=True)._coordinates


@method()
def values(self: Tensor) -> Tensor:
    """The values that a coalesced sparse tensor stores.

    >>> torch.tensor([[0, 5], [7, 0]]).to_sparse().values()
    tensor([5, 7])
    """
    return _sparse("values", self, coalesced=True)._entries


@function(top_level=False)
def mm(mat1: Tensor, mat2: Tensor, /) -> Tensor:
    """A sparse matrix times a dense one. Only the stored elements cost any work.

    >>> torch.sparse.mm(torch.tensor([[0.0, 2.0], [1.0, 0.0]]).to_sparse(), torch.tensor([[1.0], [10.0]]))
    tensor([[20.],
            [ 1.]])
    """
    return mat1.mm(mat2)


def _product(input: Tensor, mat2: Tensor) -> Tensor:
    if not isinstance(input, SparseTensor):
        return input.to_dense().mm(mat2.to_dense())
    if mat2.is_sparse or len(input._coordinates) != 2:
        raise NotImplementedError(
            "tensorlab multiplies a sparse matrix only by a dense one. Use x.to_dense()."
        )
    sizes_match = input.ndim == 2 and mat2.ndim in (1, 2) and input._shape[1] == mat2._shape[0]
    if not sizes_match or input._dtype is not mat2._dtype:
        operands = table(
            mat1=f"{list(input._shape)} {input._dtype}", mat2=f"{list(mat2._shape)} {mat2._dtype}"
        )
        raise explained(
            RuntimeError, "mat1 and mat2 cannot be multiplied: inner sizes and dtypes must match", operands
        )
    rows, columns = input._coordinates
    terms = input._entries.view(-1, *[1] * (mat2.ndim - 1)) * mat2[columns]
    return mat2.new_zeros(input._shape[0], *mat2._shape[1:]).index_add(0, rows, terms)


def _add(input: Any, other: Any, *, alpha: Number = 1) -> Tensor:
    if not isinstance(other, SparseTensor):
        raise RuntimeError("add(sparse, dense) is not supported. Use add(dense, sparse) instead.")
    if input._shape != other._shape:
        raise explained(
            RuntimeError, "add: sparse tensors do not broadcast", table(a=input._shape, b=other._shape)
        )
    if not isinstance(input, SparseTensor):
        return input.add(other.to_dense(), alpha=alpha)
    dtype = promote_types(input._dtype, other._dtype)
    scaled = other._entries.new_zeros((), dtype=dtype).add(other._entries.to(dtype), alpha=alpha)
    entries = cat([input._entries.to(dtype), scaled])
    joined = sparse_of(cat([input._coordinates, other._coordinates], 1), entries, input._shape, False)
    return joined.coalesce() if input._coalesced and other._coalesced else joined


def _to(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    def dense(value: Any) -> Any:
        return value._entries if isinstance(value, SparseTensor) else value

    # The sparse tensor may be the one to match, as in x.to(sparse).
    moved = dense(input).to(*map(dense, args), **{name: dense(each) for name, each in kwargs.items()})
    if moved is dense(input):
        return input
    return input._with(moved) if isinstance(input, SparseTensor) else moved


def _clone(input: SparseTensor) -> Tensor:
    return sparse_of(input._coordinates.clone(), input._entries.clone(), input._shape, input._coalesced)


SPARSE_FORMS.update(
    add=_add, mm=_product, to=_to, clone=_clone, detach=lambda input: input._with(input._entries)
)
