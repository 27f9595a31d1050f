"""More products. Each is built from `*` and the matrix products."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import record, renamed
from tensorlab.core import dtypes
from tensorlab.core.errors import explained, table, warn
from tensorlab.core.shapes import Shape, as_int, wrap_dim, wrap_dims
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import function, operation
from tensorlab.ops.shapes.views import private_view


@function(out=True)
def tensordot(a: Tensor, b: Tensor, dims: int | Sequence[Sequence[int]] | Tensor = 2) -> Tensor:
    """Multiply, and sum over the last `dims` dimensions of a and the first of b, or over two lists of them.

    >>> torch.tensordot(torch.ones(2, 3, 4), torch.ones(3, 4, 5)).shape
    torch.Size([2, 5])
    >>> torch.tensordot(torch.ones(2, 3), torch.ones(2, 5), dims=([0], [0])).shape
    torch.Size([3, 5])
    """
    of_a, of_b = _summed_dims(a, b, dims)
    for here, there in zip(of_a, of_b, strict=True):
        if 1 in (a._shape[here], b._shape[there]):  # A size of 1 is broadcast.
            a, b = a.sum(here, True, dtype=a._dtype), b.sum(there, True, dtype=b._dtype)
        elif a._shape[here] != b._shape[there]:
            phrase = (
                f"contracted dimensions need to match, but first has size {a._shape[here]} in dim {here} "
                f"and second has size {b._shape[there]} in dim {there}"
            )
            raise explained(RuntimeError, phrase, table(a=a._shape, b=b._shape))
    rows = [dim for dim in range(a.ndim) if dim not in of_a]
    columns = [dim for dim in range(b.ndim) if dim not in of_b]
    product = _as_matrix(a, rows, of_a).mm(_as_matrix(b, of_b, columns))
    return product.view([a._shape[dim] for dim in rows] + [b._shape[dim] for dim in columns])


def _summed_dims(a: Tensor, b: Tensor, dims: Any) -> tuple[Shape, Shape]:
    if isinstance(dims, Tensor):
        dims = dims.item() if dims.numel() == 1 else dims.tolist()
    if not isinstance(dims, tuple | list):
        if not 0 <= as_int(dims, "dims") <= min(a.ndim, len(b._shape)):
            raise RuntimeError(f"tensordot expects 0 <= dims <= {min(a.ndim, b.ndim)}, but got dims={dims}")
        dims = list(range(-dims, 0)), list(range(dims))
    of_a, of_b = dims
    of_a, of_b = wrap_dims(of_a, a.ndim), wrap_dims(of_b, len(b._shape))
    if len(of_a) != len(of_b):
        raise RuntimeError("both dimension lists should have same length")
    return of_a, of_b


def _as_matrix(x: Tensor, *groups: Sequence[int]) -> Tensor:
    sizes = [math.prod(x._shape[dim] for dim in group) for group in groups]
    return x.permute([*chain(*groups)]).reshape(sizes)


@operation(out=True)
def inner(input: Tensor, other: Tensor) -> Tensor:
    """The `dot` of each row of one tensor with each row of another.

    >>> torch.inner(torch.tensor([[1, 2], [3, 4]]), torch.tensor([10, 1]))
    tensor([12, 34])
    """
    if not input._shape or not other._shape:
        return input * other
    if input._shape[-1] != other._shape[-1]:
        phrase = "inner() the last dimension must match on both input tensors"
        raise explained(RuntimeError, phrase, table(a=input._shape, b=other._shape))
    return tensordot(input, other, ([-1], [-1]))


@operation(in_place=True, out=True)
def baddbmm(input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`.

    >>> torch.baddbmm(torch.tensor(100), torch.tensor([[[1, 2]]]), torch.tensor([[[10], [1]]]))
    tensor([[[112]]])
    """
    if not input._dtype is batch1._dtype is batch2._dtype:
        dtypes_given = table(input=input._dtype, batch1=batch1._dtype, batch2=batch2._dtype)
        raise explained(RuntimeError, "Input dtypes must be the same", dtypes_given)
    if not input.is_floating_point():
        beta, alpha = int(beta), int(alpha)
    product = widened(batch1).bmm(widened(batch2)) * alpha
    addend = widened(input).expand(product._shape)
    total = product + (addend * beta if beta else addend.nan_to_num() * 0)
    return renamed(total.to(input._dtype), "BaddbmmBackward0")


@operation(out=True)
def kron(input: Tensor, other: Tensor) -> Tensor:
    """The Kronecker product: each element of `input` becomes a block, which is `other` times that element.

    >>> torch.kron(torch.tensor([1, 10]), torch.tensor([1, 2, 3]))
    tensor([ 1,  2,  3, 10, 20, 30])
    """
    ndim = max(input.ndim, len(other._shape))
    blocks, within = ((1,) * (ndim - x.ndim) + x._shape for x in (input, other))
    # Each dimension of the result is seen as two: which block, and where in that block.
    left = input.reshape([n for size in blocks for n in (size, 1)])
    right = other.reshape([n for size in within for n in (1, size)])
    shape = tuple(count * size for count, size in zip(blocks, within, strict=True))
    return private_view((left * right).contiguous(), shape)


@function(out=True, top_level=False)
def linalg_cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    """The cross product of vectors of three elements: a vector at right angles to both.

    >>> torch.linalg.cross(torch.tensor([1, 0, 0]), torch.tensor([0, 1, 0]))
    tensor([0, 0, 1])
    """
    shapes = table(a=input._shape, b=other._shape)
    if input.ndim != other.ndim:
        raise explained(RuntimeError, "linalg.cross: inputs must have the same number of dimensions.", shapes)
    if input.size(dim) != 3 or other.size(dim) != 3:
        raise explained(RuntimeError, f"linalg.cross: inputs dimension {dim} must have length 3.", shapes)
    if input._dtype is not other._dtype:
        raise RuntimeError(f"Found dtype {other._dtype._label} but expected {input._dtype._label}")
    if input._dtype is dtypes.bool:
        raise dtypes.not_implemented_for("cross", input._dtype)
    a, b = (x.detach().to(x._dtype._working) for x in (input, other))
    product = a.roll(-1, dim) * b.roll(1, dim) - a.roll(1, dim) * b.roll(-1, dim)
    return record(
        product.to(input._dtype).contiguous(),
        "LinalgCrossBackward0",
        (input, lambda grad, other: linalg_cross(other, grad, dim=dim)),
        (other, lambda grad, input: linalg_cross(grad, input, dim=dim)),
        input=input,
        other=other,
    )


@operation(out=True)
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    """`linalg.cross`, except that without a `dim` it takes the first dimension of size 3.

    >>> torch.cross(torch.tensor([0, 1, 0]), torch.tensor([1, 0, 0]), dim=0)
    tensor([ 0,  0, -1])
    """
    if dim is None:
        if 3 not in input._shape:
            raise explained(RuntimeError, "no dimension of size 3 in input", table(input=input._shape))
        warn("Using torch.cross without specifying the dim arg is deprecated. Give it, or use linalg.cross.")
        dim = input._shape.index(3)
    return linalg_cross(input, other, dim=wrap_dim(dim, input.ndim))
