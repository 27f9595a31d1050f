"""Matrix products. Each element of a product is a row of the left times a column of the right, summed."""

from __future__ import annotations

import math

from tensorlab.autograd.derivatives import times, widened
from tensorlab.autograd.graph import is_tracked, record
from tensorlab.core import dtypes
from tensorlab.core.arrays import common_device, result_like, working_array
from tensorlab.core.broadcasting import broadcast_pair, can_broadcast, can_stretch, describe_clash
from tensorlab.core.errors import explained, table
from tensorlab.core.numbers import as_number
from tensorlab.core.promotion import cast_to_meet
from tensorlab.core.shapes import Shape
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import operation
from tensorlab.ops.shapes.views import private_view


def _product(
    name: str, a: Tensor, b: Tensor, ndims: tuple[int, int], dtype: dtypes.dtype | None = None
) -> Tensor:
    if (len(a._shape), len(b._shape)) != ndims:
        phrase = f"{name} expects a {ndims[0]}D and a {ndims[1]}D tensor, but got {a.ndim}D and {b.ndim}D"
        raise explained(
            RuntimeError, phrase, table(a=a._shape, b=b._shape), "a @ b takes any number of dimensions."
        )
    backend = common_device(a, b)._backend
    if a._shape[-1] != b._shape[-min(2, b.ndim)] or a._shape[:-2] != b._shape[:-2]:
        raise _mismatch(name, a, b)
    if a._dtype is not b._dtype:
        raise explained(
            RuntimeError,
            f"expected m1 and m2 to have the same dtype, but got: {a._dtype} != {b._dtype}",
            "A matrix product does not promote. "
            f"Cast one operand: {' @ '.join(cast_to_meet(a._dtype, b._dtype))}, or use .float() on both.",
        )
    if a._dtype is dtypes.bool:
        raise dtypes.not_implemented_for(name, a._dtype)
    backend.require_matmul(a._dtype._numpy)
    return result_like(a, backend.matmul(working_array(a), working_array(b)), dtype)


@operation(out=True)
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    """The product of two matrices: [n, m] by [m, p] gives [n, p].

    >>> torch.mm(torch.tensor([[1, 2], [3, 4]]), torch.tensor([[10], [1]]))
    tensor([[12],
            [34]])
    """
    product = _product("mm", input, mat2, (2, 2))
    column_major = mat2._strides[0] == 1
    return record(
        product,
        "MmBackward0",
        (input, lambda grad, mat2: grad.mm(mat2.t())),
        (mat2, lambda grad, input: _of_right_operand(grad, input, column_major)),
        input=input,
        mat2=mat2,
    )


def _of_right_operand(grad: Tensor, left: Tensor, column_major: bool) -> Tensor:
    """`left.t() @ grad`. For the `w.t()` of a linear layer it is laid out as that is, which saves a copy."""
    return grad.t().mm(left).t() if column_major else left.t().mm(grad)


@operation(in_place=True, out=True)
def addmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
    """`beta * input + alpha * mat1 @ mat2`: a whole linear layer as one step of the graph.

    >>> torch.addmm(torch.tensor([100]), torch.tensor([[1, 2]]), torch.tensor([[10], [1]]))
    tensor([[112]])
    """
    product = _product("addmm", mat1, mat2, (2, 2), mat1._dtype._working)  # A narrow float is rounded once.
    _check_addend(input, product, mat1._dtype)
    beta, alpha = as_number(beta, "beta"), as_number(alpha, "alpha")
    if not product.is_floating_point():
        beta, alpha = int(beta), int(alpha)
    result = times(product, alpha)
    if beta:
        result._array += times(widened(input.detach()), beta)._array
    column_major = mat2._strides[0] == 1
    return record(
        result if result._dtype is input._dtype else result.to(input._dtype),
        "AddmmBackward0",
        (input, lambda grad: times(grad, beta)),
        (mat1, lambda grad, mat2: times(grad.mm(mat2.t()), alpha)),
        (mat2, lambda grad, mat1: times(_of_right_operand(grad, mat1, column_major), alpha)),
        mat1=mat1,
        mat2=mat2,
    )


def _check_addend(input: Tensor, product: Tensor, dtype: dtypes.dtype) -> None:
    if input._dtype is not dtype:
        raise RuntimeError(f"self and mat2 must have the same dtype, but got {input._dtype} and {dtype}")
    if not can_stretch(input._shape, product._shape):
        shapes = table(input=input._shape, product=product._shape)
        raise explained(RuntimeError, "The expanded size of the tensor must match", shapes)
    common_device(input, product)


@operation(out=True)
def mv(input: Tensor, vec: Tensor) -> Tensor:
    """A matrix times a vector: [n, m] by [m] gives [n].

    >>> torch.mv(torch.tensor([[1, 2], [3, 4]]), torch.tensor([10, 1]))
    tensor([12, 34])
    """
    return record(
        _product("mv", input, vec, (2, 1)),
        "MvBackward0",
        (input, lambda grad, vec: grad.outer(vec)),
        (vec, lambda grad, input: input.t().mv(grad)),
        input=input,
        vec=vec,
    )


@operation(out=True)
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    """Multiply two vectors element by element, and add up.

    >>> torch.dot(torch.tensor([1, 2]), torch.tensor([10, 1]))
    tensor(12)
    """
    return record(
        _product("dot", input, tensor, (1, 1)),
        "DotBackward0",
        (input, lambda grad, tensor: grad * tensor),
        (tensor, lambda grad, input: grad * input),
        input=input,
        tensor=tensor,
    )


@operation(out=True)
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    """A batch of matrix products: [b, n, m] by [b, m, p] gives [b, n, p].

    >>> torch.bmm(torch.ones(5, 2, 3), torch.ones(5, 3, 4)).shape
    torch.Size([5, 2, 4])
    """
    return record(
        _product("bmm", input, mat2, (3, 3)),
        "BmmBackward0",
        (input, lambda grad, mat2: grad.bmm(mat2.mT)),
        (mat2, lambda grad, input: input.mT.bmm(grad)),
        input=input,
        mat2=mat2,
    )


@operation(out=True)
def outer(input: Tensor, vec2: Tensor) -> Tensor:
    """Every element of one vector times every element of another.

    >>> torch.outer(torch.tensor([1, 2]), torch.tensor([1, 10, 100]))
    tensor([[  1,  10, 100],
            [  2,  20, 200]])
    """
    if (input.ndim, len(vec2._shape)) != (1, 1):
        raise RuntimeError(f"outer: Expected 1-D arguments, but got {input.ndim}-D and {vec2.ndim}-D")
    return input.reshape(input._shape[0], 1) * vec2


@operation(out=True)
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """`input @ other`. The last two dimensions multiply as matrices, and the rest broadcast.

    A vector acts as one row on the left or one column on the right, and that dimension is then dropped.

    >>> (torch.ones(4, 3, 2, 5) @ torch.ones(4, 1, 5, 6)).shape
    torch.Size([4, 3, 2, 6])
    """
    if _is_batch_by_batch(input, other):
        batch = _batch_shape(input, other)
        left, right = (
            x.expand(batch + x._shape[-2:]).reshape(math.prod(batch), *x._shape[-2:]) for x in (input, other)
        )
        return private_view(bmm(left, right), (*batch, input._shape[-2], other._shape[-1]))
    return _single_product(input, other)


def _is_batch_by_batch(a: Tensor, b: Tensor) -> bool:
    """A matrix on the left counts as a batch, unless it is tracked: each copy would need a gradient."""
    return len(b._shape) > 2 and (a.ndim > 2 or (a.ndim == 2 and not is_tracked(a)))


def _single_product(a: Tensor, b: Tensor) -> Tensor:
    """One side at most is a batch, so one product does it all."""
    ndims = len(a._shape), len(b._shape)
    if ndims in PLAIN_PRODUCTS:
        return PLAIN_PRODUCTS[ndims](a, b)
    if 0 in ndims:
        phrase = f"both arguments to matmul need to be at least 1D, but they are {ndims[0]}D and {ndims[1]}D"
        raise explained(RuntimeError, phrase, "To scale by a number, use *.")
    if a._shape[-1] != b._shape[-min(2, b.ndim)]:
        raise _mismatch("mm", a, b)
    if a.ndim > 2:  # All the batches share the right operand, so they are just more rows.
        rows = a.reshape(math.prod(a._shape[:-1]), a._shape[-1])
        return private_view(matmul(rows, b), a._shape[:-1] + b._shape[1:])
    if b.ndim > 2:  # Transposed, `a` is the shared right operand of the case above.
        return matmul(b.mT, a) if a.ndim == 1 else matmul(b.mT, a.t()).mT.contiguous()
    return mm(a.unsqueeze(0), b).squeeze_(0)


PLAIN_PRODUCTS = {(2, 2): mm, (2, 1): mv, (1, 1): dot}


def _batch_shape(a: Tensor, b: Tensor) -> Shape:
    if a._shape[-1] != b._shape[-2]:
        raise _mismatch("mm", a, b)
    batches = a._shape[:-2], b._shape[:-2]
    if can_broadcast(*batches):
        return broadcast_pair(*batches)
    phrase, drawing = describe_clash(*batches)
    raise explained(
        RuntimeError,
        phrase,
        table(a=a._shape, b=b._shape),
        "The last two dimensions multiply as matrices. Those before them are the batch, and must broadcast:",
        drawing,
    )


def _mismatch(name: str, a: Tensor, b: Tensor) -> RuntimeError:
    row, column = a._shape[-1], b._shape[-min(2, b.ndim)]
    sizes = " and ".join("x".join(map(str, each._shape)) for each in (a, b))
    phrases = {"mv": "size mismatch", "dot": "inconsistent tensor size"}
    phrase = phrases.get(name, "mat1 and mat2 shapes cannot be multiplied")
    advice = (
        f"Each row of a ({row} long) is paired with each column of b ({column} long), so those must be equal."
    )
    if row == column:
        advice = "bmm needs equal batch sizes. a @ b broadcasts them."
    elif b.ndim > 1 and b._shape[-1] == row:
        advice += f"\nb fits the other way round: a @ b.{'t()' if b.ndim == 2 else 'mT'}."
    elif a.ndim > 1 and a._shape[-2] == column:
        advice += f"\na fits the other way round: a.{'t()' if a.ndim == 2 else 'mT'} @ b."
    return explained(RuntimeError, f"{phrase} ({sizes})", table(a=a._shape, b=b._shape), advice)
