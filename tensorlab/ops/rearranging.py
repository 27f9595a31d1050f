"""Copies of a tensor with its elements repeated, reversed, shifted or cut to a triangle."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.autograd.graph import record
from tensorlab.core import dtypes
from tensorlab.core.arrays import blank_like, common_device, result_like
from tensorlab.core.errors import explained, table, warn
from tensorlab.core.shapes import Dims, as_int, as_ints, checked_shape, one_or_many, wrap_dims
from tensorlab.core.tensor import Tensor
from tensorlab.ops.define import function, method, operation, spreading
from tensorlab.ops.joining import checked_tensors
from tensorlab.ops.lookup import INDEX_DTYPES


@method
@spreading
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
    sizes = (1,) * (len(counts) - self.ndim) + self._shape
    paired = [
        n for pair in zip(counts, sizes, strict=True) for n in pair
    ]  # A new dimension before each old one.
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
    size = input.size(dim)
    counts = (
        repeats
        if isinstance(repeats, Tensor)
        else input.new_tensor(as_int(repeats, "repeats"), dtype=dtypes.int64)
    )
    if (
        counts._dtype not in INDEX_DTYPES
        or counts.ndim > 1
        or counts.numel() not in (1, size)
        or (counts < 0).any()
    ):
        raise RuntimeError(
            f"repeats must be one count, or {size} of them in a 1-d integer tensor, with none negative"
        )
    common_device(input, counts)
    ends = counts.expand(size).cumsum(0)
    total = checked_shape((int(ends[-1]) if size else 0,))[0]
    if output_size not in (None, total):
        raise RuntimeError(f"repeat_interleave: Invalid output_size, expected {total} but got {output_size}")
    picked = input.index_select(
        dim, result_like(ends, xp.searchsorted(ends._array, xp.arange(total), side="right"))
    )
    return picked if isinstance(repeats, Tensor) else picked.view(picked._shape)


@operation(spread=True)
def flip(input: Tensor, dims: Sequence[int]) -> Tensor:
    """A copy in reverse order along some dimensions.

    >>> torch.tensor([[1, 2], [3, 4]]).flip(1)
    tensor([[2, 1],
            [4, 3]])
    """
    axes = wrap_dims(as_ints(dims, "dims"), input.ndim)
    flipped = blank_like(input)
    input._backend.assign(
        flipped._array, input._backend.xp.flip(input._array, axes) if input._shape else input._array
    )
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
    rolled = result_like(input, input._backend.xp.roll(input._array, *((steps, axes) if axes else steps[:1])))
    return record(rolled, "RollBackward0", (input, lambda grad: grad.roll([-step for step in steps], named)))


def _triangle(name: str, input: Tensor, diagonal: int) -> Tensor:
    if input.ndim < 2:
        raise RuntimeError(f"{name}: input tensor must have at least 2 dimensions")
    xp, (rows, columns) = input._backend.xp, input._shape[-2:]
    above = xp.arange(columns) - xp.arange(rows)[:, None]
    kept = above <= as_int(diagonal, "diagonal") if name == "tril" else above >= as_int(diagonal, "diagonal")
    result = result_like(input, xp.where(kept, input._array, input._dtype._numpy.type(0)))
    return record(result, f"{name.title()}Backward0", (input, lambda grad: _triangle(name, grad, diagonal)))


@operation(in_place=True, out=True)
def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    """The lower triangle of a matrix, with zeros above it.

    >>> torch.ones(3, 3).tril()
    tensor([[1., 0., 0.],
            [1., 1., 0.],
            [1., 1., 1.]])
    """
    return _triangle("tril", input, diagonal)


@operation(in_place=True, out=True)
def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    """The upper triangle of a matrix, with zeros below it.

    >>> torch.ones(3, 3).triu(1)
    tensor([[0., 1., 1.],
            [0., 0., 1.],
            [0., 0., 0.]])
    """
    return _triangle("triu", input, diagonal)


def _on_diagonal(values: Tensor, shape: Sequence[int], offset: int) -> Tensor:
    matrix = values.new_zeros(shape)
    matrix.diagonal(offset).copy_(values)
    return matrix


@operation(out=True)
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """A matrix with this vector on its diagonal, or a copy of this matrix's diagonal.

    >>> torch.diag(torch.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    """
    shape = input._shape
    if len(shape) == 1:
        matrix = _on_diagonal(input.detach(), (shape[0] + abs(as_int(diagonal, "diagonal")),) * 2, diagonal)
        return record(matrix, "DiagEmbedBackward0", (input, lambda grad: grad.diagonal(diagonal)))
    if len(shape) != 2:
        raise RuntimeError(f"diag(): Supports 1D or 2D tensors. Got {input.ndim}D")
    vector = input.detach().diagonal(diagonal).clone()
    return record(vector, "DiagonalBackward0_copy", (input, lambda grad: _on_diagonal(grad, shape, diagonal)))


@operation()
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal.

    >>> torch.tensor([[1, 2], [3, 4]]).trace()
    tensor(5)
    """
    if len(shape := input._shape) != 2:
        raise RuntimeError(f"trace: expected a matrix, but got tensor with dim {input.ndim}")
    if input._dtype is dtypes.bool:
        raise dtypes.not_implemented_for("trace", input._dtype)
    return record(
        input.detach().diagonal().sum(), "TraceBackward0", (input, lambda grad: _on_diagonal(grad, shape, 0))
    )


@function()
def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> tuple[Tensor, ...]:
    """One grid for each vector, holding that coordinate of every point. "xy" swaps the first two dimensions.

    >>> rows, columns = torch.meshgrid(torch.arange(2), torch.arange(3), indexing="ij")
    >>> rows
    tensor([[0, 0, 0],
            [1, 1, 1]])
    """
    vectors = checked_tensors(
        "meshgrid", tensors[0] if tensors and isinstance(tensors[0], tuple | list) else tensors
    )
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
        dims[:2] = dims[1::-1]
    shape = [vectors[dim].numel() for dim in dims]
    lined_up = [
        each.view([size if n == dim else 1 for n, size in enumerate(shape)])
        for each, dim in zip(vectors, dims, strict=True)
    ]
    return tuple(each.expand(shape) for each in lined_up)
