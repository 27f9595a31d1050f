"""The largest and the smallest. Each finds positions, and the gradient goes back to those positions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import record
from tensorlab.backends.plain import Array
from tensorlab.core import dtypes, return_types
from tensorlab.core.arrays import at_least_1d, result_like, working_array
from tensorlab.core.errors import explained
from tensorlab.core.return_types import ValuesAndIndices
from tensorlab.core.shapes import Dims, as_int, replaced, wrap_dim
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation
from tensorlab.ops.statistics.reductions import Reduction

Finder = Callable[[Array, int], Array]  # From an array and an axis to positions along that axis.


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


def _extreme(name: str, input: Tensor, dim: Any, keepdim: bool, other: Tensor | None) -> Any:
    largest = name == "max"
    if isinstance(dim, Tensor) or other is not None:
        return (Tensor.maximum if largest else Tensor.minimum)(input, dim if other is None else other)
    if dim is None:
        require_elements(name, input, None)
        return extreme_values(input, (), False, largest, f"{name.title()}Backward1")
    if isinstance(dim, tuple | list | float):
        advice = f"Use x.a{name}(dims) for several dimensions, or x.clamp to compare with a number."
        raise explained(
            TypeError, f"{name}() received an invalid combination of arguments: dim is one int", advice
        )
    require_elements(name, input, dim)
    return values_at(name, input, dim, partial(input._backend.arg_extreme, largest=largest), keepdim)


@operation(out=True)
def amax(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    """The largest values over any dimensions, without their positions.

    >>> torch.arange(8).view(2, 2, 2).amax(dim=(1, 2))
    tensor([3, 7])
    """
    require_elements("amax", input, None if dim in ((), []) else dim)
    return extreme_values(input, dim, keepdim, True, "AmaxBackward0")


@operation(out=True)
def amin(input: Tensor, dim: Dims = (), keepdim: bool = False) -> Tensor:
    """The smallest values over any dimensions, without their positions.

    >>> torch.arange(8).view(2, 2, 2).amin(dim=(1, 2))
    tensor([0, 4])
    """
    require_elements("amin", input, None if dim in ((), []) else dim)
    return extreme_values(input, dim, keepdim, False, "AminBackward0")


def extreme_values(input: Tensor, dim: Dims, keepdim: bool, largest: bool, node: str) -> Tensor:
    over, array = Reduction(input, dim, keepdim), working_array(input)

    def derivative(grad: Tensor, input: Tensor, output: Tensor) -> Tensor:
        return shared_by_ties(over.stretched(grad), input, over.stretched(output), over.dims)

    values = over.result((array.max if largest else array.min)(axis=over.dims), input._dtype)
    return record(values, node, (input, derivative), input=input)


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


def _position_of_extreme(name: str, input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    if input._dtype is dtypes.bool:
        raise explained(RuntimeError, f"{name}(): does not support bool input", f"Use mask.int().{name}().")
    over = Reduction(input, None if dim is None else as_int(dim, "dim"), keepdim)
    array = working_array(input)
    require_elements(name, input, dim)
    array, axis = (array.reshape(-1), 0) if dim is None or not input._shape else (array, over.dims[0])
    return over.result(input._backend.arg_extreme(array, axis, name == "argmax"), dtypes.int64)


def values_at(
    name: str, input: Tensor, dim: int, find: Finder, keepdim: bool = True, node: int = 0
) -> ValuesAndIndices:
    """The values at the positions that `find` gives, and those positions. `node` numbers the `grad_fn`."""
    whole, dim = input._shape, wrap_dim(dim, input.ndim)
    array = at_least_1d(working_array(input))
    positions = find(array, dim)
    found = positions.shape
    shape = found if keepdim and whole else replaced(found, dim)
    values = result_like(input, input._backend.gather(array, positions, dim).reshape(shape))
    indices = result_like(input, positions.reshape(shape), dtypes.int64)

    def derivative(grad: Tensor, indices: Tensor) -> Tensor:
        zeros = grad.new_zeros(whole or (1,))
        return zeros.scatter_(dim, indices.reshape(found), grad.reshape(found)).view(whole)

    record(values, f"{name.title()}Backward{node}", (input, derivative), indices=indices)
    return getattr(return_types, name)((values, indices))


def shared_by_ties(grad: Tensor, input: Tensor, chosen: Tensor, dims: Dims) -> Tensor:
    ties = (input == chosen) | input.isnan()
    return widened(grad) / ties.sum(dims, keepdim=True) * ties


def require_elements(name: str, input: Tensor, dim: Any) -> None:
    if 0 not in input._shape:
        return
    if dim is None:
        error = IndexError if name.startswith("arg") else RuntimeError
        raise error(
            f"{name}(): Expected reduction dim to be specified for input.numel() == 0. It has no {name}."
        )
    if not Reduction(input, dim, False).count:
        raise IndexError(f"{name}(): Expected reduction dim {dim} to have non-zero size.")
