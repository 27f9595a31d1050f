"""Largest, smallest and in between. Each finds positions; the gradient goes back to those positions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tensorlab import return_types
from tensorlab.autograd.graph import record
from tensorlab.backends.plain import Array
from tensorlab.core import dtypes
from tensorlab.core.arrays import result_like, working_array
from tensorlab.core.errors import explained
from tensorlab.core.shapes import Dims, as_int, replaced, wrap_dim
from tensorlab.core.tensor import Tensor
from tensorlab.ops.define import operation
from tensorlab.ops.reductions import Reduction
from tensorlab.return_types import ValuesAndIndices

Finder = Callable[[Array, int], Array]  # From an array and an axis to positions along that axis.


def _chosen(
    name: str, input: Tensor, dim: int, find: Finder, keepdim: bool = True, node: int = 0
) -> ValuesAndIndices:
    """The values at the positions that `find` gives, and those positions."""
    whole, dim = input._shape, wrap_dim(dim, input.ndim)
    array = working_array(input).reshape(whole or (1,))
    positions = find(array, dim)
    found = positions.shape
    shape = found if keepdim and whole else replaced(found, dim)
    values = result_like(input, input._backend.gather(array, positions, dim).reshape(shape))
    indices = result_like(input, positions.reshape(shape), dtypes.int64)

    def derivative(grad: Tensor, indices: Tensor) -> Tensor:
        return (
            grad.new_zeros(whole or (1,))
            .scatter_(dim, indices.reshape(found), grad.reshape(found))
            .view(whole)
        )

    record(values, f"{name.title()}Backward{node}", (input, derivative), indices=indices)
    return getattr(return_types, name)((values, indices))


def _require_elements(name: str, input: Tensor, dim: Any) -> None:
    if dim is None and 0 in input._shape:
        error = IndexError if name.startswith("arg") else RuntimeError
        raise error(
            f"{name}(): Expected reduction dim to be specified for input.numel() == 0. It has no {name}."
        )
    if (
        dim is not None
        and input._shape
        and any(input._shape[n] == 0 for n in Reduction(input, dim, False).dims)
    ):
        raise IndexError(f"{name}(): Expected reduction dim {dim} to have non-zero size.")


def _extreme(name: str, input: Tensor, dim: Any, keepdim: bool, other: Tensor | None) -> Any:
    largest = name == "max"
    if isinstance(dim, Tensor) or other is not None:
        return (Tensor.maximum if largest else Tensor.minimum)(input, dim if other is None else other)
    if dim is None:
        _require_elements(name, input, None)
        return _extreme_values(input, (), False, largest, f"{name.title()}Backward1")
    if isinstance(dim, tuple | list | float):
        advice = f"Use x.a{name}(dims) for several dimensions, or x.clamp to compare with a number."
        raise explained(
            TypeError, f"{name}() received an invalid combination of arguments: dim is one int", advice
        )
    _require_elements(name, input, dim)
    return _chosen(
        name, input, dim, lambda array, axis: input._backend.arg_extreme(array, axis, largest), keepdim
    )


def _extreme_values(input: Tensor, dim: Dims, keepdim: bool, largest: bool, node: str) -> Tensor:
    over, array = Reduction(input, dim, keepdim), working_array(input)

    def derivative(grad: Tensor, input: Tensor, output: Tensor) -> Tensor:
        return _shared_by_ties(over.stretched(grad), input, over.stretched(output), over.dims)

    values = over.result((array.max if largest else array.min)(axis=over.dims), input._dtype)
    return record(values, node, (input, derivative), input=input)


def _shared_by_ties(grad: Tensor, input: Tensor, chosen: Tensor, dims: Dims) -> Tensor:
    ties = (input == chosen) | input.isnan()
    return grad / ties.sum(dims, keepdim=True) * ties


@operation(out=True)
def max(
    input: Tensor, dim: int | Tensor | None = None, keepdim: bool = False, *, other: Tensor | None = None
) -> Any:
    """The largest element; with a `dim`, the largest along it and where they are; with a tensor, `maximum`.

    >>> x = torch.tensor([[1, 9, 3], [7, 2, 5]])
    >>> x.max()
    tensor(9)
    >>> x.max(dim=1)
    torch.return_types.max(
    values=tensor([9, 7]),
    indices=tensor([1, 0]))
    """
    return _extreme("max", input, dim, keepdim, other)


@operation(out=True)
def min(
    input: Tensor, dim: int | Tensor | None = None, keepdim: bool = False, *, other: Tensor | None = None
) -> Any:
    """The smallest element; with a `dim`, the smallest along it and where they are; with a tensor, `minimum`.

    >>> torch.tensor([[1, 9, 3], [7, 2, 5]]).min(dim=0).values
    tensor([1, 2, 3])
    """
    return _extreme("min", input, dim, keepdim, other)


@operation(out=True)
def amax(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    """The largest values over any dimensions, without their positions.

    >>> torch.arange(8).view(2, 2, 2).amax(dim=(1, 2))
    tensor([3, 7])
    """
    _require_elements("amax", input, None if dim in ((), []) else dim)
    return _extreme_values(input, dim, keepdim, True, "AmaxBackward0")


@operation(out=True)
def amin(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    """The smallest values over any dimensions, without their positions.

    >>> torch.arange(8).view(2, 2, 2).amin(dim=(1, 2))
    tensor([0, 4])
    """
    _require_elements("amin", input, None if dim in ((), []) else dim)
    return _extreme_values(input, dim, keepdim, False, "AminBackward0")


def _position_of_extreme(name: str, input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    if input._dtype is dtypes.bool:
        raise explained(RuntimeError, f"{name}(): does not support bool input", f"Use mask.int().{name}().")
    over = Reduction(input, None if dim is None else as_int(dim, "dim"), keepdim)
    array = working_array(input)
    _require_elements(name, input, dim)
    array, axis = (array.reshape(-1), 0) if dim is None or not input._shape else (array, over.dims[0])
    return over.result(input._backend.arg_extreme(array, axis, name == "argmax"), dtypes.int64)


@operation(out=True)
def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """Where the first largest value is. Without `dim`, the position in the flattened tensor.

    >>> x = torch.tensor([[1, 2, 3], [7, 9, 5]])
    >>> x.argmax(), x.argmax(dim=1)
    (tensor(4), tensor([2, 1]))
    """
    return _position_of_extreme("argmax", input, dim, keepdim)


@operation(out=True)
def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """Where the first smallest value is. Without `dim`, the position in the flattened tensor.

    >>> torch.tensor([4, 1, 1]).argmin()
    tensor(1)
    """
    return _position_of_extreme("argmin", input, dim, keepdim)


@operation(out=True)
def sort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool | None = None
) -> ValuesAndIndices:
    """The values in order, and where each came from. Equal values always keep their order.

    >>> torch.tensor([30, 10, 20]).sort()
    torch.return_types.sort(
    values=tensor([10, 20, 30]),
    indices=tensor([1, 2, 0]))
    """
    node = int(stable is not None)
    return _chosen(
        "sort", input, dim, lambda array, axis: input._backend.argsort(array, axis, descending), node=node
    )


@operation(out=True)
def argsort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Tensor:
    """The positions that would put the values in order.

    >>> torch.tensor([30, 10, 20]).argsort()
    tensor([1, 2, 0])
    """
    return sort(input.detach(), dim, descending).indices


def _length_along(name: str, input: Tensor, dim: int) -> int:
    if input._dtype is dtypes.bool:
        error = RuntimeError if name == "topk" else NotImplementedError
        raise explained(error, f"{name} does not support bool dtypes", "Use mask.int().")
    return (input._shape or (1,))[wrap_dim(dim, input.ndim)]


@operation(out=True)
def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> ValuesAndIndices:
    """The `k` largest values, best first, and where they are. Of equal values, the earliest comes first.

    >>> torch.tensor([1, 9, 3, 7]).topk(2)
    torch.return_types.topk(
    values=tensor([9, 7]),
    indices=tensor([1, 3]))
    """
    length = _length_along("topk", input, dim)
    if not 0 <= as_int(k, "k") <= length:
        raise explained(
            RuntimeError,
            "selected index k out of range",
            f"k is {k}, and that dimension has {length} elements.",
        )
    return _chosen(
        "topk",
        input,
        dim,
        lambda array, axis: input._backend.top(array, k or int(not input._shape), axis, largest),
    )


def _ranked(input: Tensor, rank: int) -> Finder:
    return lambda array, axis: input._backend.argsort(array, axis, False)[
        (slice(None),) * axis + (slice(rank, rank + 1),)
    ]


@operation(out=True)
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> ValuesAndIndices:
    """The k-th smallest value, counting from 1, and where it is.

    >>> torch.tensor([1, 9, 3, 7]).kthvalue(2)
    torch.return_types.kthvalue(
    values=tensor(3),
    indices=tensor(2))
    """
    _require_elements("kthvalue", input, dim)
    if not 1 <= as_int(k, "k") <= _length_along("kthvalue", input, dim):
        raise RuntimeError(
            f"kthvalue(): selected number k out of range for dimension {dim}. It counts from 1."
        )
    return _chosen("kthvalue", input, dim, _ranked(input, k - 1), keepdim)


@operation(out=True)
def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The middle value: of two, the lower. With a `dim`, the middle values along it and where they are.

    >>> torch.tensor([1.0, 2.0, 3.0, 4.0]).median()
    tensor(2.)
    """
    if dim is None:
        flat = input.detach().reshape(-1)
        middle = (
            median(flat, 0).values
            if len(flat)
            else input.new_full((), float("nan") if flat.is_floating_point() else 0)
        )
        derivative = lambda grad, input, output: _shared_by_ties(grad, input, output, ())  # noqa: E731
        return record(middle, "MedianBackward0", (input, derivative), input=input)
    _require_elements("median", input, dim)
    backend = input._backend
    middle_of = _ranked(input, (_length_along("median", input, dim) - 1) // 2)

    def find(array: Array, axis: int) -> Array:
        nans = array != array
        return backend.xp.where(
            nans.any(axis, keepdims=True), backend.arg_extreme(nans, axis, True), middle_of(array, axis)
        )

    return _chosen("median", input, dim, find, keepdim, node=1)


@operation(out=True)
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> ValuesAndIndices:
    """The commonest value (of several, the smallest), and the last place where it occurs.

    >>> torch.tensor([5, 2, 5, 2, 9]).mode()
    torch.return_types.mode(
    values=tensor(2),
    indices=tensor(3))
    """
    _require_elements("mode", input, dim)
    backend, xp = input._backend, input._backend.xp

    def find(array: Array, axis: int) -> Array:
        order = backend.argsort(array, axis, False)
        lines = xp.moveaxis(backend.gather(array, order, axis), axis, -1)
        starts_run = xp.ones(lines.shape, bool)
        starts_run[..., 1:] = lines[..., 1:] != lines[..., :-1]
        run = xp.cumsum(starts_run.ravel()) - 1
        so_far = (
            xp.arange(run.size) - xp.flatnonzero(starts_run)[run]
        )  # Largest at the end of the longest run.
        return backend.gather(
            order, backend.arg_extreme(xp.moveaxis(so_far.reshape(lines.shape), -1, axis), axis, True), axis
        )

    return _chosen("mode", input, dim, find, keepdim)
