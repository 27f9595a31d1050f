"""Parts of a matrix: its diagonal, and the triangles on either side."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from tensorlab.autograd.graph import record, renamed
from tensorlab.core import dtypes
from tensorlab.core.arrays import common_device, result_like
from tensorlab.core.promotion import promote_types
from tensorlab.core.shapes import as_int
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import function, method, operation
from tensorlab.ops.creation.filled import zeros
from tensorlab.ops.shapes.joining import checked_tensors


@operation(out=True)
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """A matrix with this vector on its diagonal, or a copy of this matrix's diagonal.

    >>> torch.diag(torch.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    """
    shape = input._shape
    if len(shape) == 1:
        side = shape[0] + abs(as_int(diagonal, "diagonal"))
        matrix = _on_diagonal(input.detach(), (side, side), diagonal)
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
    total = input.detach().diagonal().sum()
    return record(total, "TraceBackward0", (input, lambda grad: _on_diagonal(grad, shape, 0)))


@function()
def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix with these matrices along its diagonal, and zeros elsewhere. A vector counts as a row.

    >>> torch.block_diag(torch.tensor([[1, 2]]), torch.tensor([[3]]))
    tensor([[1, 2, 0],
            [0, 0, 3]])
    """
    if not tensors:
        return zeros((1, 0))
    place = common_device(*checked_tensors("block_diag", tensors))
    if any(each.ndim > 2 for each in tensors):
        raise RuntimeError("torch.block_diag: Input tensors must have 2 or fewer dimensions.")
    blocks = [each if each.ndim == 2 else each.reshape(1, each.numel()) for each in tensors]
    shape = [sum(block._shape[dim] for block in blocks) for dim in (0, 1)]
    matrix = zeros(shape, dtype=reduce(promote_types, [each._dtype for each in blocks]), device=place)
    top = left = 0
    for block in blocks:
        matrix[top : top + block._shape[0], left : left + block._shape[1]] = block
        top, left = top + block._shape[0], left + block._shape[1]
    return renamed(matrix.clone(), "BlockDiagBackward0")


@method()
def fill_diagonal_(self: Tensor, fill_value: Number, wrap: bool = False) -> Tensor:
    """Put one value all along a matrix's diagonal. With `wrap`, it starts again lower down in a tall matrix.

    >>> torch.ones(2, 2).fill_diagonal_(0)
    tensor([[0., 1.],
            [1., 0.]])
    """
    if self.ndim < 2 or (self.ndim > 2 and len(set(self._shape)) > 1):
        raise RuntimeError("fill_diagonal_ needs a matrix, or more dimensions that are all of equal length")
    self.as_strided([min(self._shape)], [sum(self._strides)]).fill_(fill_value)
    for row in range(self._shape[1] + 1, len(self), self._shape[1] + 1) if wrap else ():
        fill_diagonal_(self[row:], fill_value)
    return self


def _on_diagonal(values: Tensor, shape: Sequence[int], offset: int) -> Tensor:
    matrix = values.new_zeros(shape)
    matrix.diagonal(offset).copy_(values)
    return matrix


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


def _triangle(name: str, input: Tensor, diagonal: int) -> Tensor:
    if input.ndim < 2:
        raise RuntimeError(f"{name}: input tensor must have at least 2 dimensions")
    xp, (rows, columns) = input._backend.xp, input._shape[-2:]
    above = xp.arange(columns) - xp.arange(rows)[:, None]
    diagonal = as_int(diagonal, "diagonal")
    kept = above <= diagonal if name == "tril" else above >= diagonal
    result = result_like(input, xp.where(kept, input._array, input._dtype._numpy.type(0)))
    return record(result, f"{name.title()}Backward0", (input, lambda grad: _triangle(name, grad, diagonal)))
