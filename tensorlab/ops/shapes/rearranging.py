"""Copies of a tensor with its elements repeated, reversed or shifted."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.autograd.graph import record
from tensorlab.core import dtypes
from tensorlab.core.arrays import blank_like, common_device, result_like
from tensorlab.core.errors import explained, table, warn
from tensorlab.core.shapes import Dims, as_int, as_ints, checked_shape, one_or_many, wrap_dims
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, method, operation
from tensorlab.ops.indexing.positions import INDEX_DTYPES
from tensorlab.ops.shapes.joining import checked_tensors


@method(spread=True)
def repeat(self: Tensor, repeats: Sequence[int]) -> Tensor:
    """Copy the whole tensor so many times along each dimension. The arguments are counts, not sizes.

    >>> torch.tensor([1, 2]).repeat(2, 3)
    tensor([[1, 2, 1, 2, 1, 2],
            [1, 2, 1, 2, 1, 2]])
    """
    counts = checked_shape(as_ints(repeats, "repeats"))
    if len(counts) < self.ndim:
        phrase = "Number of dimensions of repeat dims can not be smaller than number of dimensions of tensor"
        raise explained(
            RuntimeError, phrase, table(shape=self._shape, repeats=counts), "Give 1 for a dimension to keep."
        )
    before = self._shape
    sizes = (1,) * (len(counts) - self.ndim) + before
    # Each dimension of the result is seen as two: which copy, and where in that copy.
    paired = [n for pair in zip(counts, sizes, strict=True) for n in pair]
    result = self.new_zeros([count * size for count, size in zip(counts, sizes, strict=True)])
    result.data.view(paired).copy_(self.detach().reshape([n for size in sizes for n in (1, size)]))

    def derivative(grad: Tensor) -> Tensor:
        return grad.reshape(paired).sum(tuple(range(0, len(paired), 2))).reshape(before)

    return record(result, "RepeatBackward0", (self, derivative))


@operation(spread=True)
def tile(input: Tensor, dims: Sequence[int]) -> Tensor:
    """Like `repeat`, but counts that are missing at the front are taken as 1.

    >>> torch.tensor([[1], [2]]).tile(3)
    tensor([[1, 1, 1],
            [2, 2, 2]])
    """
    counts = as_ints(dims, "dims")
    return repeat(input, (1,) * (input.ndim - len(counts)) + counts)


@operation()
def repeat_interleave(
    input: Tensor,
    repeats: Tensor | int | None = None,
    dim: int | None = None,
    *,
    output_size: int | None = None,
) -> Tensor:
    """Repeat each element next to itself: the same number of times, or as often as a tensor says.

    >>> torch.tensor([1, 2]).repeat_interleave(3)
    tensor([1, 1, 1, 2, 2, 2])
    """
    xp = input._backend.xp
    if repeats is None:  # The input holds the counts, and positions are what is repeated.
        input, repeats = result_like(input, xp.arange(input.numel())), input
    if dim is None:
        input, dim = input.flatten(), 0
    ends = _count_for_each(input, dim, repeats).cumsum(0)
    (total,) = checked_shape((int(ends[-1]) if len(ends) else 0,))
    if output_size not in (None, total):
        raise RuntimeError(f"repeat_interleave: Invalid output_size, expected {total} but got {output_size}")
    sources = xp.searchsorted(ends._array, xp.arange(total), side="right")
    picked = input.index_select(dim, result_like(ends, sources))
    return picked if isinstance(repeats, Tensor) else picked.view(picked._shape)  # For PyTorch's grad_fn.


def _count_for_each(input: Tensor, dim: int, repeats: Tensor | int) -> Tensor:
    size = input.size(dim)
    if not isinstance(repeats, Tensor):
        repeats = input.new_tensor(as_int(repeats, "repeats"), dtype=dtypes.int64)
    fits = repeats._dtype in INDEX_DTYPES and repeats._shape in ((), (1,), (size,))
    if not fits or (repeats < 0).any():
        raise RuntimeError(
            f"repeats must be one count, or {size} of them in a 1-d integer tensor, with none negative"
        )
    common_device(input, repeats)
    return repeats.expand(size)


@operation(spread=True)
def flip(input: Tensor, dims: Sequence[int]) -> Tensor:
    """A copy in reverse order along some dimensions.

    >>> torch.tensor([[1, 2], [3, 4]]).flip(1)
    tensor([[2, 1],
            [4, 3]])
    """
    axes = wrap_dims(as_ints(dims, "dims"), input.ndim)
    backend, flipped = input._backend, blank_like(input)
    backend.assign(flipped._array, backend.xp.flip(input._array, axes) if input._shape else input._array)
    return record(flipped, "FlipBackward0", (input, lambda grad: grad.flip(axes)))


@operation()
def roll(input: Tensor, shifts: Dims, dims: Dims | None = None) -> Tensor:
    """Shift elements along. Those that fall off the end come back at the start.

    >>> torch.arange(5).roll(2)
    tensor([3, 4, 0, 1, 2])
    """
    steps = one_or_many(shifts, "shifts")
    named = () if dims is None else one_or_many(dims, "dims")
    if len(steps) != (len(named) or 1):
        raise RuntimeError(f"shifts and dimensions must align. shifts: {len(steps)}, dims: {len(named)}")
    axes = tuple(input._existing_dim(dim) for dim in named) if input.numel() else ()
    xp = input._backend.xp
    rolled = result_like(
        input, xp.roll(input._array, steps, axes) if axes else xp.roll(input._array, steps[0])
    )
    return record(rolled, "RollBackward0", (input, lambda grad: grad.roll([-step for step in steps], named)))


@function()
def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> tuple[Tensor, ...]:
    """One grid for each vector, holding that coordinate of every point. "xy" swaps the first two dimensions.

    >>> rows, columns = torch.meshgrid(torch.arange(2), torch.arange(3), indexing="ij")
    >>> rows
    tensor([[0, 0, 0],
            [1, 1, 1]])
    """
    listed = tensors[0] if tensors and isinstance(tensors[0], tuple | list) else tensors
    vectors = checked_tensors("meshgrid", listed)
    common_device(*vectors)
    if any(each.ndim > 1 or each._dtype is not vectors[0]._dtype for each in vectors):
        raise RuntimeError("torch.meshgrid: Expected 0D or 1D tensors that all have the same dtype")
    if indexing is None:
        warn(
            "torch.meshgrid: in an upcoming release, "
            'it will be required to pass the indexing argument, such as "ij".'
        )
    elif indexing not in ("ij", "xy"):
        raise RuntimeError(f'torch.meshgrid: indexing must be one of "xy" or "ij", but received: {indexing}')
    dims = list(range(len(vectors)))
    if indexing == "xy":
        dims[:2] = reversed(dims[:2])
    shape = [vectors[dim].numel() for dim in dims]
    lined_up = [
        each.view([size if n == dim else 1 for n, size in enumerate(shape)])
        for each, dim in zip(vectors, dims, strict=True)
    ]
    return tuple(each.expand(shape) for each in lined_up)


@operation()
def fliplr(input: Tensor) -> Tensor:
    """`flip(1)`: the columns in reverse order.

    >>> torch.tensor([[1, 2, 3]]).fliplr()
    tensor([[3, 2, 1]])
    """
    if input.ndim < 2:
        raise RuntimeError("Input must be >= 2-d.")
    return input.flip(1)


@operation()
def flipud(input: Tensor) -> Tensor:
    """`flip(0)`: the rows in reverse order.

    >>> torch.tensor([1, 2, 3]).flipud()
    tensor([3, 2, 1])
    """
    if input.ndim < 1:
        raise RuntimeError("Input must be >= 1-d.")
    return input.flip(0)


@operation()
def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    """Turn a picture to the left by `k` quarter turns.

    >>> torch.tensor([[1, 2], [3, 4]]).rot90()
    tensor([[2, 4],
            [1, 3]])
    """
    dims = as_ints(dims, "dims")
    if len(dims) != 2 or input.ndim < 2 or not all(-input.ndim <= dim < input.ndim for dim in dims):
        phrase = "expected total rotation dims == 2, and both to be dims of the tensor"
        raise explained(RuntimeError, phrase, table(shape=input._shape, dims=dims))
    rows, columns = wrap_dims(dims, input.ndim)
    turns, values = as_int(k, "k") % 4, input.detach()
    turned = (
        values.flip([(), (columns,), (rows, columns), (rows,)][turns])
        if turns
        else values.contiguous().clone()
    )
    if turns % 2:
        turned.transpose_(rows, columns)
    return record(turned, "Rot90Backward0", (input, lambda grad: rot90(grad, -turns, dims)))
