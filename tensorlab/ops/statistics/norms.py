"""Lengths of vectors, and distances between them."""

from __future__ import annotations

import math

import numpy as np

from tensorlab.autograd.derivatives import widened, zero_slope
from tensorlab.autograd.graph import record
from tensorlab.autograd.modes import mode
from tensorlab.backends.plain import Array, Backend
from tensorlab.core.arrays import result_like, working_array
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.errors import explained
from tensorlab.core.numbers import as_number
from tensorlab.core.promotion import promote_types
from tensorlab.core.shapes import Dims, Shape, one_or_many
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, operation
from tensorlab.ops.statistics.reductions import Reduction


@function(out=True, top_level=False)
def vector_norm(
    x: Tensor, ord: float = 2, dim: Dims | None = None, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """The length `sum(abs(x) ** ord) ** (1 / ord)`. 0 counts the non-zeros, and inf takes the largest.

    >>> torch.linalg.vector_norm(torch.tensor([3.0, -4.0]))
    tensor(5.)
    """
    p = as_number(ord, "ord")
    over = Reduction(x, dim, keepdim)
    dtype = as_dtype(dtype, x._dtype)
    if not x._dtype.is_floating_point or promote_types(x._dtype, dtype) is not dtype:
        phrase = (
            f"linalg.vector_norm: Expected a floating point or complex tensor as input. Got {x._dtype._label}"
        )
        raise explained(
            RuntimeError, phrase, "Cast first: x.float().norm(). A `dtype=` can only widen a float."
        )
    if not over.count and (p < 0 or p == math.inf):
        raise RuntimeError(f"linalg.vector_norm cannot compute the {p} norm on an empty tensor")
    length = _length(x._backend, working_array(x, dtype), p, over.dims)

    def derivative(grad: Tensor, x: Tensor, output: Tensor) -> Tensor | None:
        if p == 0:
            return None  # A count has no slope.
        return over.stretched(grad) * _slopes(x, over.stretched(output), p, over.dims)

    return record(over.result(length, dtype), "LinalgVectorNormBackward0", (x, derivative), x=x)


def _length(backend: Backend, array: Array, p: float, dims: Shape) -> Array:
    if p not in (0, 2, math.inf, -math.inf):
        return backend.sum(abs(array) ** p, dims) ** (1 / p)
    if p == 2:  # The same, but quicker.
        return backend.xp.sqrt(backend.sum_of_squares(array, dims))
    if p == 0:
        return (array != 0).sum(axis=dims)
    return abs(array).max(axis=dims) if p > 0 else abs(array).min(axis=dims)


def _slopes(x: Tensor, length: Tensor, p: float, dims: Dims) -> Tensor:
    if p not in (0, 1, math.inf, -math.inf):
        slopes = x.sign() * (x.abs() / length) ** (p - 1) if p != 2 else x / length
        return slopes.masked_fill((length == 0) | (x == 0) if p < 1 else length == 0, 0)
    if math.isinf(p):
        chosen = (x.abs() == length) | x.isnan()
        return widened(x).sign() * chosen / chosen.sum(dims, keepdim=True)
    return x.sign() if p == 1 else zero_slope(x)


@operation(out=True)
def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Dims | None = None,
    keepdim: bool = False,
    dtype: dtype | None = None,
) -> Tensor:
    """The length of the elements taken as one vector. p=2 is the straight line, and p=1 adds absolute values.

    >>> x = torch.tensor([3.0, -4.0])
    >>> x.norm(), x.norm(1)
    (tensor(5.), tensor(7.))
    """
    if isinstance(p, str) and p != "fro":
        return linalg_norm(input, p, dim, keepdim, dtype=dtype)
    return vector_norm(input, 2 if p is None or isinstance(p, str) else p, dim, keepdim, dtype=dtype)


@function(out=True, top_level=False)
def linalg_norm(
    input: Tensor,
    ord: float | str | None = None,
    dim: Dims | None = None,
    keepdim: bool = False,
    *,
    dtype: dtype | None = None,
) -> Tensor:
    """Like `vector_norm`, except that an `ord` over two dimensions means a norm of a matrix.

    >>> torch.linalg.norm(torch.tensor([[3.0, 4.0], [5.0, 12.0]]), dim=1)
    tensor([ 5., 13.])
    """
    dims = tuple(range(input.ndim)) if dim is None else one_or_many(dim, "dim")
    if (ord is not None or dim is not None) and len(dims) not in (1, 2):
        raise RuntimeError(f"linalg.norm: it takes one dimension or two, but was given {len(dims)}")
    if ord is None or (ord == "fro" and len(dims) == 2):
        return vector_norm(input, 2, dim, keepdim, dtype=dtype)
    if len(dims) == 2 and ord in ("nuc", 2, -2):
        stretches = _singular_values(input.to(as_dtype(dtype, input._dtype)).movedim(dims, (-2, -1)))
        norms = stretches.sum(-1) if ord == "nuc" else stretches.amax(-1) if ord == 2 else stretches.amin(-1)
        return norms.unsqueeze(-1).unsqueeze(-1).movedim((-2, -1), dims) if keepdim else norms
    if isinstance(ord, str) or (len(dims) == 2 and abs(ord) not in (1, math.inf)):
        raise RuntimeError(f"linalg.norm: Order {ord!r} not supported for {len(dims)} dimensions")
    if len(dims) == 1:
        return vector_norm(input, ord, dim, keepdim, dtype=dtype)
    sums = vector_norm(input, 1, dims[0 if abs(ord) == 1 else 1], True, dtype=dtype)
    return sums.amax(dims, keepdim) if ord > 0 else sums.amin(dims, keepdim)


def _singular_values(matrices: Tensor) -> Tensor:
    """How much each matrix stretches space, along each of its own axes."""
    if not matrices.is_floating_point() or matrices.element_size() < 4:
        raise RuntimeError(f"linalg.matrix_norm: Expected float32 or float64, but got {matrices._dtype}")
    backend = matrices._backend
    parts = np.linalg.svd(backend.to_host(matrices._array), full_matrices=False)
    left, values, right = (result_like(matrices, backend.from_host(part)) for part in parts)

    def derivative(grad: Tensor, matrices: Tensor) -> Tensor:
        if mode.recording:
            raise NotImplementedError("tensorlab has no second derivative of this matrix norm")
        return left * grad.unsqueeze(-2) @ right

    return record(values, "LinalgSvdBackward0", (matrices, derivative), matrices=matrices)


@operation()
def dist(input: Tensor, other: Tensor, p: float = 2) -> Tensor:
    """The `norm` of the difference between two tensors.

    >>> torch.dist(torch.tensor([1.0, 1.0]), torch.tensor([4.0, 5.0]))
    tensor(5.)
    """

    p = as_number(p, "p")

    def derivative(grad: Tensor, input: Tensor, other: Tensor, output: Tensor) -> Tensor:
        return grad * _slopes(input - other, output, p, ())

    return record(
        vector_norm(input.detach() - other.detach(), p),
        "DistBackward0",
        (input, derivative),
        (other, lambda grad, input, other, output: -derivative(grad, input, other, output)),
        input=input,
        other=other,
    )
