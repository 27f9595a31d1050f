"""Lengths of vectors, and distances between them."""

from __future__ import annotations

import math

from tensorlab.autograd.derivatives import widened, zero_slope
from tensorlab.autograd.graph import record, renamed
from tensorlab.backends.plain import Array, Backend
from tensorlab.core.arrays import working_array
from tensorlab.core.dtypes import as_dtype, dtype, float32, float64, not_implemented_for
from tensorlab.core.errors import explained, table
from tensorlab.core.numbers import as_number
from tensorlab.core.promotion import promote_types
from tensorlab.core.shapes import Dims, Shape, one_or_many, wrap_dim
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, operation
from tensorlab.ops.statistics.reductions import Reduction

MOST_ROWS_WITHOUT_MM = {
    "use_mm_for_euclid_dist_if_necessary": 25,
    "use_mm_for_euclid_dist": -1,
    "donot_use_mm_for_euclid_dist": math.inf,
}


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
        matrices = input.to(as_dtype(dtype, input._dtype)).movedim(dims, (-2, -1))
        if matrices._dtype not in (float32, float64):
            raise RuntimeError(f"linalg.matrix_norm: Expected float32 or float64, but got {matrices._dtype}")
        stretches = matrices.svd().S
        norms = stretches.sum(-1) if ord == "nuc" else stretches.amax(-1) if ord == 2 else stretches.amin(-1)
        return norms.unsqueeze(-1).unsqueeze(-1).movedim((-2, -1), dims) if keepdim else norms
    if isinstance(ord, str) or (len(dims) == 2 and abs(ord) not in (1, math.inf)):
        raise RuntimeError(f"linalg.norm: Order {ord!r} not supported for {len(dims)} dimensions")
    if len(dims) == 1:
        return vector_norm(input, ord, dim, keepdim, dtype=dtype)
    sums = vector_norm(input, 1, dims[0 if abs(ord) == 1 else 1], True, dtype=dtype)
    return sums.amax(dims, keepdim) if ord > 0 else sums.amin(dims, keepdim)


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


@function()
def cdist(
    x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary"
) -> Tensor:
    """The distance from each row of x1 to each row of x2: [n, d] and [m, d] give [n, m].

    For more than 25 rows, p=2 uses a matrix product. That is quicker, but less exact for near points.

    >>> torch.cdist(torch.tensor([[0.0, 0.0]]), torch.tensor([[3.0, 4.0], [0.0, 1.0]]))
    tensor([[5., 1.]])
    """
    _check_cdist(x1, x2, as_number(p, "p"), compute_mode)
    rows = max(x1.size(-2), x2.size(-2))
    if p == 2 and x1.numel() and x2.numel() and rows > MOST_ROWS_WITHOUT_MM[compute_mode]:
        a, b = widened(x1), widened(x2)
        squares = a.square().sum(-1).unsqueeze(-1) + b.square().sum(-1).unsqueeze(-2) - 2 * a @ b.mT
        touching = squares <= 0  # The square root has no slope there.
        roots = squares.masked_fill(touching, 1).sqrt().masked_fill(touching, 0)
        return roots.to(x1._dtype).view(roots._shape)
    if x1._dtype not in (float32, float64) and x1.numel() and x2.numel():
        raise not_implemented_for("cdist", x1._dtype)
    gaps = x1.unsqueeze(-2) - x2.unsqueeze(-3)
    distances = vector_norm(gaps, p, -1) if p and gaps.size(-1) else gaps.sign().abs().sum(-1)
    return renamed(distances, "CdistBackward0")


def _check_cdist(x1: Tensor, x2: Tensor, p: float, compute_mode: str) -> None:
    if compute_mode not in MOST_ROWS_WITHOUT_MM:
        raise ValueError(f"{compute_mode} is not a valid value for compute_mode")
    if min(x1.ndim, len(x2._shape)) < 2 or x1.size(-1) != x2.size(-1):
        phrase = "cdist only supports at least 2D tensors, with the same number of columns"
        raise explained(RuntimeError, phrase, table(x1=x1._shape, x2=x2._shape), "Each row is one point.")
    if not x1.is_floating_point() or x1._dtype is not x2._dtype:
        phrase = f"cdist only supports floating-point dtypes, both the same. Got {x1._dtype} and {x2._dtype}"
        raise explained(RuntimeError, phrase, "Use torch.cdist(x1.float(), x2.float()).")
    if p < 0:
        raise RuntimeError("cdist only supports non-negative p values")


@operation(in_place=True, out=True)
def renorm(input: Tensor, p: float, dim: int, maxnorm: float) -> Tensor:
    """Shrink each slice along `dim` whose `norm` is above `maxnorm`, until it is `maxnorm`.

    >>> torch.tensor([[6.0, 8.0], [0.0, 1.0]]).renorm(2, 0, 5)
    tensor([[3., 4.],
            [0., 1.]])
    """
    if input.ndim < 2:
        raise RuntimeError(f"renorm: input needs at least 2 dimensions, got {input.ndim} dimensions")
    if as_number(p, "p") <= 0 or as_number(maxnorm, "maxnorm") < 0:
        raise RuntimeError(f"renorm: expected p > 0 and maxnorm >= 0, but got {p} and {maxnorm}")
    others = [each for each in range(input.ndim) if each != wrap_dim(dim, input.ndim)]
    wide = widened(input)
    lengths = vector_norm(wide, p, others, True)
    factors = (maxnorm / (lengths + 1e-7)).where(lengths > maxnorm, 1)
    return renamed((wide * factors).to(input._dtype).contiguous(), "RenormBackward0")
