"""Square matrices: determinants, inverses, powers and systems of equations. Each takes batches too.

The arithmetic is LAPACK's, through NumPy. A matrix on the GPU is copied to the CPU for it, and back.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.autograd.derivatives import zero_slope
from tensorlab.autograd.graph import record
from tensorlab.core import dtypes
from tensorlab.core.arrays import common_device, from_permuted_array, result_like
from tensorlab.core.broadcasting import broadcast_pair
from tensorlab.core.errors import explained, table
from tensorlab.core.shapes import as_int
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, operation
from tensorlab.ops.creation.filled import eye

SINGULAR = (
    "the input matrix is singular.\n\n"
    "One of its rows can be made from the others, so its determinant is 0 and nothing undoes it."
)


class LinAlgError(RuntimeError):
    """A matrix does not have what was asked of it, such as an inverse.

    >>> issubclass(torch.linalg.LinAlgError, RuntimeError)
    True
    """


def check_matrices(name: str, A: Tensor, square: bool = True) -> None:
    if len(A._shape) < 2:
        phrase = f"linalg.{name}: The input tensor A must have at least 2 dimensions."
        raise explained(RuntimeError, phrase, table(A=A._shape))
    rows, columns = A._shape[-2:]
    if square and rows != columns:
        raise RuntimeError(
            f"linalg.{name}: A must be batches of square matrices, but they are {rows} by {columns} matrices"
        )


def lapack(name: str, failure: str, *operands: Tensor, **options: Any) -> list[Tensor]:
    """The results of NumPy's function of that name. LAPACK lays a matrix out column by column."""
    A, backend = operands[0], common_device(*operands)._backend
    if A._dtype not in (dtypes.float32, dtypes.float64):
        has_no_kernel = A.is_floating_point() or name == "eigh"
        phrase = f"linalg.{name}: Expected a float32 or float64 tensor as input. Got {A._dtype._label}"
        raise explained(NotImplementedError if has_no_kernel else RuntimeError, phrase, "Use A.float().")
    try:
        results = getattr(np.linalg, name)(*[backend.to_host(each._array) for each in operands], **options)
    except np.linalg.LinAlgError:
        raise LinAlgError(f"linalg.{name}: It could not be completed because {failure}") from None

    def as_tensor(array: Any) -> Tensor:
        if array.ndim < A.ndim:
            return result_like(A, backend.from_host(array))
        order = (*range(array.ndim - 2), array.ndim - 1, array.ndim - 2)
        return from_permuted_array(backend.from_host(array.transpose(order)), A._dtype, A._device, order)

    return [as_tensor(each) for each in (results if isinstance(results, tuple) else [results])]


@operation(out=True)
def det(input: Tensor) -> Tensor:
    """The determinant: how many times larger the matrix makes an area or a volume.

    >>> torch.det(torch.tensor([[2.0, 1.0], [0.0, 3.0]]))
    tensor(6.)
    """
    check_matrices("det", input)

    def derivative(grad: Tensor, input: Tensor, output: Tensor) -> Tensor:
        if output.all():
            return (grad * output)[..., None, None] * inverse(input).mT
        return grad[..., None, None] * _cofactors(input)

    return record(lapack("det", "", input)[0], "LinalgDetBackward0", (input, derivative), input=input)


def _cofactors(A: Tensor) -> Tensor:
    """The slopes of `det` where there is no inverse: a row's are the determinants with it made 0, 1, 0."""
    size = A._shape[-1]
    unit = eye(size, dtype=A._dtype, device=A._device)
    slopes = A.new_zeros(A._shape)
    for row in range(size):
        slopes[..., row, :] = det(A.unsqueeze(-3).where(unit[row, :, None] == 0, unit[:, None]))
    return slopes


@operation(out=True)
def inverse(input: Tensor) -> Tensor:
    """The matrix that undoes this one.

    >>> torch.linalg.inv(torch.tensor([[2.0, 0.0], [0.0, 4.0]]))
    tensor([[0.5000, 0.0000],
            [0.0000, 0.2500]])
    """
    check_matrices("inv", input)
    (result,) = lapack("inv", SINGULAR, input)
    return record(result, "LinalgInvExBackward0", (input, lambda grad, output: -output.mT @ grad @ output.mT))


@function(out=True, top_level=False)
def solve(A: Tensor, B: Tensor) -> Tensor:
    """The X for which `A @ X` is B. It is more exact than `inv(A) @ B`.

    >>> torch.linalg.solve(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), torch.tensor([5.0, 1.0]))
    tensor([3., 2.])
    """
    check_matrices("solve", A)
    is_vector = len(B._shape) == 1 or B._shape == A._shape[:-1]

    def as_matrix(x: Tensor) -> Tensor:
        return x.unsqueeze(-1) if is_vector else x

    columns = as_matrix(B.detach())
    if columns._shape[-2:-1] != A._shape[-1:]:
        phrase = "linalg.solve: Incompatible shapes of A and B for the equation AX = B"
        raise explained(RuntimeError, phrase, table(A=A._shape, B=B._shape), "B needs as many rows as A.")
    if A._dtype is not B._dtype:
        raise RuntimeError(f"linalg.solve: Expected A and B to have the same dtype: {A._dtype} != {B._dtype}")
    broadcast_pair(A._shape[:-2], columns._shape[:-2])
    (X,) = lapack("solve", SINGULAR, A, columns)

    def of_b(grad: Tensor, A: Tensor) -> Tensor:
        grad = as_matrix(grad)
        return solve(A.mT.expand(grad._shape[:-2] + A._shape[-2:]), grad)

    return record(
        X.squeeze(-1).contiguous().detach() if is_vector else X,
        "LinalgSolveExBackward0",
        (A, lambda grad, A, output: -of_b(grad, A) @ as_matrix(output).mT),
        (B, lambda grad, A: of_b(grad, A).reshape(grad._shape)),
        A=A,
    )


@operation(out=True)
def matrix_power(input: Tensor, n: int) -> Tensor:
    """The matrix times itself, n times in all. A negative n uses its inverse.

    >>> torch.linalg.matrix_power(torch.tensor([[1, 1], [1, 0]]), 10)
    tensor([[89, 55],
            [55, 34]])
    """
    check_matrices("matrix_power", input)
    if as_int(n, "n") == 0:
        unit = eye(input._shape[-1], dtype=input._dtype, device=input._device)
        return record(unit.expand(input._shape).clone(), "CopyBackwards", (input, zero_slope))
    if n == 1:
        return input.contiguous().clone()
    return _power(inverse(input) if n < 0 else input, abs(n))


def _power(A: Tensor, n: int) -> Tensor:
    if n == 1:
        return A
    half = _power(A, n // 2)
    return half @ half @ A if n % 2 else half @ half
