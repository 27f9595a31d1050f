"""Parts of a matrix: its diagonal, and the triangles on either side."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.autograd.graph import record
from tensorlab.core import dtypes
from tensorlab.core.arrays import result_like
from tensorlab.core.shapes import as_int
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation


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
