"""Choosing elements by a mask or by their positions. `scattering.py` writes them back."""

from __future__ import annotations

from typing import Any

from tensorlab.autograd.graph import record
from tensorlab.backends.plain import Array, Namespace
from tensorlab.core import dtypes
from tensorlab.core.arrays import at_least_1d, common_device, from_permuted_array, result_like, working_array
from tensorlab.core.broadcasting import broadcast_pair
from tensorlab.core.errors import explained, warn
from tensorlab.core.numbers import as_number, checked_scalar
from tensorlab.core.shapes import Dims, contiguous_strides, one_or_many, replaced, wrap_dim
from tensorlab.core.tensor import Number, Tensor, is_tensor
from tensorlab.forms.define import function, method, operation
from tensorlab.forms.pointwise import pointwise
from tensorlab.ops.indexing.positions import check_index_shape, checked_positions


def _check_condition(common: dtypes.dtype, condition: Tensor, *values: Any) -> None:
    if condition._dtype is dtypes.uint8:
        warn(
            "where received a uint8 condition tensor. "
            "This behavior is deprecated: use a boolean condition instead."
        )
    elif condition._dtype is not dtypes.bool:
        phrase = (
            "where expected condition to be a boolean tensor, "
            f"but got a tensor with dtype {condition._dtype._label}"
        )
        raise explained(RuntimeError, phrase, "Make a mask with a comparison, such as condition != 0.")


@pointwise(
    input=lambda grad, condition: grad.where(condition.bool(), 0),
    other=lambda grad, condition: grad.masked_fill(condition.bool(), 0),
    check=_check_condition,
    numbers=["input", "other"],
    mask="condition",
)
def _where(xp: Namespace, condition: Array, input: Array, other: Array) -> Array:
    return xp.where(condition, input, other)


@function(out=True)
def where(
    condition: Tensor, input: Tensor | Number | None = None, other: Tensor | Number | None = None
) -> Any:
    """Take `input` where the condition is True and `other` where it is False. All three broadcast.

    The condition alone gives its True positions, as one tensor for each dimension.

    >>> x = torch.tensor([-1, 2, -3])
    >>> torch.where(x > 0, x, 0)
    tensor([0, 2, 0])
    """
    if input is not None or other is not None:
        return _where(condition, input, other)
    return nonzero(condition, as_tuple=True)


@method("where")
def _where_method(self: Tensor, condition: Tensor, other: Tensor | Number) -> Tensor:
    """This tensor where the condition is True, and `other` elsewhere.

    >>> x = torch.tensor([-1, 2, -3])
    >>> x.where(x > 0, 0)
    tensor([0, 2, 0])
    """
    return _where(condition, self, other)


def _require_mask(name: str, mask: Tensor) -> None:
    if mask._dtype is not dtypes.bool:
        raise explained(
            RuntimeError,
            f"{name}: expected BoolTensor for mask",
            f"This one is {mask._dtype}. Use mask.bool().",
        )


@pointwise(
    input=lambda grad, mask: grad.masked_fill(mask, 0),
    value=lambda grad, mask: grad.where(mask, 0),
    node=lambda mask, input, value: f"MaskedFillBackward{1 if is_tensor(value) else 0}",
    numbers=["value"],
    mask="mask",
)
def _masked_fill(xp: Namespace, mask: Array, input: Array, value: Array) -> Array:
    return xp.where(mask, value, input)


@operation(in_place=True)
def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """Put one value wherever the mask is True.

    >>> x = torch.tensor([1.0, 2.0, 3.0])
    >>> x.masked_fill(x > 1.5, -torch.inf)
    tensor([1., -inf, -inf])
    """
    _require_mask("masked_fill", mask)
    if not isinstance(value, Tensor):
        return _masked_fill(mask, input, checked_scalar(as_number(value, "value"), input._dtype).item())
    if value._shape:
        raise RuntimeError(
            f"masked_fill_ only supports a 0-dimensional value tensor, but got {value.ndim} dimension(s)."
        )
    return _masked_fill(mask, input, value.to(input._dtype))


@operation(out=True)
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    """The elements where the mask is True, as a vector.

    >>> x = torch.tensor([[1, 5], [7, 2]])
    >>> x.masked_select(x >= 5)
    tensor([5, 7])
    """
    _require_mask("masked_select", mask)
    xp = common_device(input, mask)._backend.xp
    shape = broadcast_pair(mask._shape, input._shape) or (1,)

    def derivative(grad: Tensor, mask: Tensor) -> Tensor:
        return grad.new_zeros(shape).index_put_([mask.expand(shape)], grad)

    picked = input._backend.compress(
        xp.broadcast_to(input._array, shape), xp.broadcast_to(mask._array, shape)
    )
    return record(result_like(input, picked), "MaskedSelectBackward0", (input, derivative), mask=mask)


@operation(out=True)
def nonzero(input: Tensor, *, as_tuple: bool = False) -> Any:
    """The positions of the non-zero elements: one row for each, or with `as_tuple` one tensor a dimension.

    >>> torch.tensor([[0, 5], [7, 0]]).nonzero()
    tensor([[0, 1],
            [1, 0]])
    """
    xp = input._backend.xp
    columns = xp.stack(xp.nonzero(at_least_1d(working_array(input))))
    positions = from_permuted_array(
        columns if as_tuple else columns[: input.ndim], dtypes.int64, input._device, (1, 0)
    )
    return positions.unbind(1) if as_tuple else positions


@operation()
def argwhere(input: Tensor) -> Tensor:
    """NumPy's name for `nonzero`.

    >>> torch.tensor([0, 5, 7]).argwhere().tolist()
    [[1], [2]]
    """
    return nonzero(input)


@function()
def unravel_index(indices: Tensor, shape: Dims) -> tuple[Tensor, ...]:
    """From positions in a flattened tensor, as `argmax` gives, to a position along each dimension.

    >>> torch.unravel_index(torch.tensor(5), (2, 4))
    (tensor(1), tensor(1))
    """
    if indices._dtype._kind is not dtypes.Kind.INTEGER:
        raise TypeError(f"expected 'indices' to be integer dtype, but got {indices._dtype}")
    sizes = one_or_many(shape, "shape")
    if any(size < 0 for size in sizes):
        raise ValueError(f"'shape' cannot have negative values, but got {sizes}")
    steps, limits = (
        indices.new_tensor(each, dtype=dtypes.int64) for each in (contiguous_strides(sizes), sizes)
    )
    return (indices.unsqueeze(-1) // steps % limits).unbind(-1)


@operation(out=True)
def gather(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """Look up one element for each place in `index`. For dim=1, `out[i][j] = input[i][index[i][j]]`.

    >>> torch.tensor([[10, 20, 30], [40, 50, 60]]).gather(1, torch.tensor([[2], [0]]))
    tensor([[30],
            [40]])
    """
    whole, dim = input._shape, wrap_dim(dim, input.ndim)
    if 0 in index._shape:
        picked = input._backend.xp.empty(index._shape, input._dtype._numpy)
    else:
        check_index_shape("gather", input, dim, index)
        positions = checked_positions("gather", input, dim, index, RuntimeError)
        corner = tuple(slice(None if n == dim else size) for n, size in enumerate(positions.shape))
        covered = at_least_1d(input._array)[corner]  # The index may be smaller than the input.
        picked = input._backend.gather(covered, positions, dim).reshape(index._shape)

    def derivative(grad: Tensor, index: Tensor) -> Tensor:
        return grad.new_zeros(whole).scatter_add_(dim, index, grad)

    return record(result_like(input, picked), "GatherBackward0", (input, derivative), index=index)


@operation(out=True)
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    """Like `gather`, but the other dimensions broadcast.

    >>> x = torch.tensor([[30, 10, 20]])
    >>> x.take_along_dim(x.argsort(dim=1), dim=1)
    tensor([[10, 20, 30]])
    """
    if dim is None:
        return gather(input.reshape(-1), 0, indices.reshape(-1))
    if input.ndim != len(indices._shape) or indices._dtype is not dtypes.int64:
        raise RuntimeError(
            "torch.take_along_dim(): indices should be Long, with as many dimensions as the input"
        )
    dim = input._existing_dim(dim)
    joint = broadcast_pair(replaced(input._shape, dim, 1), indices._shape)
    size = input._shape[dim]
    from_start = indices.where(indices >= 0, indices + size)
    return gather(input.expand(replaced(joint, dim, size)), dim, from_start.expand(joint))


@operation(out=True)
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """Whole slices along a dimension, in the order that a vector of positions gives.

    >>> torch.tensor([[1, 2], [3, 4], [5, 6]]).index_select(0, torch.tensor([2, 0]))
    tensor([[5, 6],
            [1, 2]])
    """
    whole, dim = input._shape, wrap_dim(dim, input.ndim)
    if len(index._shape) > 1:
        raise explained(
            IndexError, "index_select(): Index is supposed to be a vector", "For any shape, use x[index]."
        )
    if not whole and index.numel() != 1:
        raise RuntimeError(
            f"index_select(): Index to scalar can have only 1 value, got {index.numel()} value(s)"
        )
    error = IndexError if input.ndim <= 1 or dim == 0 else RuntimeError
    positions = checked_positions("index_select", input, dim, index, error)
    picked = at_least_1d(input._array).take(positions, axis=dim)

    def derivative(grad: Tensor, index: Tensor) -> Tensor:
        return grad.new_zeros(whole).index_add_(dim, index, grad)

    result = result_like(input, picked if whole else picked.reshape(()))
    return record(result, "IndexSelectBackward0", (input, derivative), index=index)


@operation(out=True)
def take(input: Tensor, index: Tensor) -> Tensor:
    """Elements by their position in the flattened tensor. The result has the shape of `index`.

    >>> torch.tensor([[10, 20], [30, 40]]).take(torch.tensor([3, 0]))
    tensor([40, 10])
    """
    if index._dtype is not dtypes.int64:
        raise RuntimeError(f"take(): Expected a long tensor for index, but got {index._dtype._label}")
    whole, count = input._shape, input.numel()
    common_device(input, index)

    def derivative(grad: Tensor, index: Tensor) -> Tensor:
        return grad.new_zeros(count).index_put_([index], grad, accumulate=True).view(whole)

    picked = input.detach().reshape(-1)[index.reshape(-1)]
    result = result_like(input, picked._array.reshape(index._shape))
    return record(result, "TakeBackward0", (input, derivative), index=index)
