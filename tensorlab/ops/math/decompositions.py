"""A matrix as a product of simpler ones: turns, and a stretch along each axis.

A column's sign is arbitrary, as its opposite serves equally well. Each derivative decomposes the matrix
again, so that it can be differentiated in its turn.
"""

from __future__ import annotations

import math

from tensorlab.autograd.graph import record
from tensorlab.core import return_types
from tensorlab.core.return_types import NamedTensors
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, operation
from tensorlab.ops.math.matrices import check_matrices, lapack

NOT_FINITE = "the input matrix contained non-finite values."


@function(out=True, top_level=False)
def linalg_svd(A: Tensor, full_matrices: bool = True) -> NamedTensors:
    """The singular value decomposition. With `full_matrices=False`, A is `U @ diag(S) @ Vh`.

    >>> torch.linalg.svd(torch.tensor([[0.0, 2.0], [3.0, 0.0]])).S
    tensor([3., 2.])
    """
    check_matrices("svd", A, square=False)

    def of_u(grad: Tensor, A: Tensor) -> Tensor:
        U, S, Vh = linalg_svd(A, False)
        return _through_vectors(grad, U, S) @ Vh

    def of_s(grad: Tensor, A: Tensor) -> Tensor:
        U, _, Vh = linalg_svd(A, False)
        return U * grad.unsqueeze(-2) @ Vh

    def of_vh(grad: Tensor, A: Tensor) -> Tensor:
        U, S, Vh = linalg_svd(A, False)
        return U @ _through_vectors(grad.mT, Vh.mT, S).mT

    parts = lapack("svd", NOT_FINITE, A, full_matrices=full_matrices)
    for part, derivative in zip(parts, (of_u, of_s, of_vh), strict=True):
        record(part, "LinalgSvdBackward0", (A, derivative), A=A)
    return return_types.linalg_svd(parts)


def _through_vectors(grad: Tensor, U: Tensor, S: Tensor) -> Tensor:
    """Singular vectors can turn towards each other and, in a tall matrix, out of the space that they span."""
    grad, stretch = grad[..., : S.size(-1)], S.unsqueeze(-2)
    turning = U @ (_turns(U, grad, S * S) * stretch)
    return turning if U.size(-2) == U.size(-1) else turning + (grad - U @ (U.mT @ grad)) / stretch


def _turns(vectors: Tensor, grad: Tensor, values: Tensor) -> Tensor:
    """How much each vector turns towards each other one. The closer their values, the more it does."""
    overlaps, gaps = vectors.mT @ grad, values.unsqueeze(-2) - values.unsqueeze(-1)
    gaps.diagonal(0, -2, -1).fill_(math.inf)
    return (overlaps - overlaps.mT) / gaps


@operation(out=True)
def svd(input: Tensor, some: bool = True, compute_uv: bool = True) -> NamedTensors:
    """The older spelling of `linalg.svd`. It gives V, where that gives V transposed.

    >>> U, S, V = torch.svd(torch.ones(3, 2))
    >>> torch.allclose(U @ S.diag() @ V.t(), torch.ones(3, 2))
    True
    """
    U, S, Vh = linalg_svd(input, not (some and compute_uv))
    if not compute_uv:
        return return_types.svd((U.new_zeros(U._shape), S, Vh.new_zeros(Vh._shape)))
    return return_types.svd((U, S, Vh.mT))


@function(out=True, top_level=False)
def eigh(A: Tensor, UPLO: str = "L") -> NamedTensors:
    """The eigenvalues of a symmetric matrix, smallest first, and its eigenvectors as columns.

    Only the lower triangle is read, or with `UPLO="U"` the upper one.

    >>> torch.linalg.eigh(torch.tensor([[2.0, 1.0], [1.0, 2.0]])).eigenvalues
    tensor([1., 3.])
    """
    check_matrices("eigh", A)
    if UPLO.upper() not in ("L", "U"):
        raise RuntimeError(f"Expected UPLO argument to be 'L' or 'U', but got {UPLO}")

    def of_values(grad: Tensor, A: Tensor) -> Tensor:
        _, V = eigh(A, UPLO)
        return V * grad.unsqueeze(-2) @ V.mT

    def of_vectors(grad: Tensor, A: Tensor) -> Tensor:
        L, V = eigh(A, UPLO)
        return V @ (_turns(V, grad, L) / 2) @ V.mT

    parts = lapack("eigh", NOT_FINITE, A, UPLO=UPLO)
    for part, derivative in zip(parts, (of_values, of_vectors), strict=True):
        record(part, "LinalgEighBackward0", (A, derivative), A=A)
    return return_types.linalg_eigh(parts)
