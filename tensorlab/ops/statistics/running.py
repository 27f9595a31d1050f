"""Operations along a dimension that look at many elements but keep the shape: running totals and softmax."""

from __future__ import annotations

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import record
from tensorlab.backends.plain import Array
from tensorlab.core import dtypes
from tensorlab.core.arrays import at_least_1d, blank_like, result_like, working_array
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.shapes import Dims, as_int, wrap_dim
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation
from tensorlab.ops.shapes.joining import cat, stack
from tensorlab.ops.statistics.reductions import Reduction, accumulating_dtype


def _lines(input: Tensor, dtype: dtype) -> Array:
    """The elements to compute with. A 0-d tensor counts as a line of one."""
    return at_least_1d(working_array(input, dtype))


def _cumsum_backwards(values: Tensor, dim: int) -> Tensor:
    return values.flip(dim).cumsum(dim).flip(dim)


@operation(in_place=True, out=True)
def cumsum(input: Tensor, dim: int, *, dtype: dtype | None = None) -> Tensor:
    """Running totals along a dimension.

    >>> torch.tensor([1, 2, 3, 4]).cumsum(0)
    tensor([ 1,  3,  6, 10])
    """
    dim, dtype = wrap_dim(dim, input.ndim), accumulating_dtype(input, dtype)
    totals = result_like(input, input._backend.cumsum(_lines(input, dtype), dim).reshape(input._shape), dtype)
    return record(totals, "CumsumBackward0", (input, lambda grad: _cumsum_backwards(grad, dim)))


@operation(in_place=True, out=True)
def cumprod(input: Tensor, dim: int, *, dtype: dtype | None = None) -> Tensor:
    """Running products along a dimension.

    >>> torch.tensor([1, 2, 3, 0, 5]).cumprod(0)
    tensor([1, 2, 6, 0, 0])
    """
    dim, dtype = wrap_dim(dim, input.ndim), accumulating_dtype(input, dtype)
    wide = "float64" if dtype.is_floating_point else "int64"
    array = input._backend.xp.cumprod(_lines(input, dtype), dim, dtype=wide)

    def derivative(grad: Tensor, input: Tensor, output: Tensor) -> Tensor:
        """An element is a factor of each product from its own onwards. Its slope is their other factors."""
        if not input._shape:
            return grad
        if input.all():
            return _cumsum_backwards(grad * output, dim) / input
        return _slopes_around_zeros(grad, input, output, dim)

    products = result_like(input, array.reshape(input._shape), dtype)
    return record(products, "CumprodBackward0", (input, derivative), input=input)


def _slopes_around_zeros(grad: Tensor, factors: Tensor, products: Tensor, dim: int) -> Tensor:
    """A zero cannot be divided out, so the factors after each element and those before it are multiplied."""
    after, each_factor = list(grad.unbind(dim)), factors.unbind(dim)
    for at in reversed(range(len(after) - 1)):
        after[at] = after[at] + after[at + 1] * each_factor[at + 1]
    before = (grad.new_ones(()), *products.unbind(dim)[:-1])
    return stack([later * earlier for later, earlier in zip(after, before, strict=True)], dim)


@operation(out=True)
def diff(
    input: Tensor, n: int = 1, dim: int = -1, prepend: Tensor | None = None, append: Tensor | None = None
) -> Tensor:
    """Each element minus the one before it, `n` times over.

    >>> torch.tensor([1, 4, 9, 16]).diff()
    tensor([3, 5, 7])
    """
    if not input._shape or as_int(n, "n") < 0:
        raise RuntimeError(
            "diff expects input to be at least one-dimensional, and an order n that is non-negative"
        )
    if n == 0:
        return blank_like(input).copy_(input)
    if prepend is not None or append is not None:
        input = cat([each for each in (prepend, input, append) if each is not None], dim)
    for _ in range(min(n, input.size(dim))):
        later, earlier = (input.narrow(dim, start, input.size(dim) - 1) for start in (1, 0))
        input = later ^ earlier if input._dtype is dtypes.bool else later - earlier
    return input


def _scores(name: str, input: Tensor, dtype: dtype | None) -> Tensor:
    input = input.to(as_dtype(dtype, input._dtype))
    if not input._dtype.is_floating_point:
        raise dtypes.not_implemented_for(name, input._dtype)
    return input


@operation(out=True)
def softmax(input: Tensor, dim: int, dtype: dtype | None = None) -> Tensor:
    """Turn scores into probabilities: `exp`, then divide so that they add up to 1 along `dim`.

    >>> torch.tensor([1.0, 2.0, 3.0]).softmax(0)
    tensor([0.0900, 0.2447, 0.6652])
    """
    input, dim = _scores("softmax", input, dtype), wrap_dim(dim, input.ndim)
    array = _lines(input, input._dtype)
    array = input._backend.softmax(array, dim) if array.size else array.copy()

    def derivative(grad: Tensor, output: Tensor) -> Tensor:
        return output * (grad - (widened(grad) * output).sum(dim, keepdim=True))

    return record(result_like(input, array.reshape(input._shape)), "SoftmaxBackward0", (input, derivative))


@operation(out=True)
def log_softmax(input: Tensor, dim: int, dtype: dtype | None = None) -> Tensor:
    """The logarithm of `softmax`, computed so that tiny probabilities do not become -inf.

    >>> torch.tensor([0.0, 200.0]).log_softmax(0)
    tensor([-200.,    0.])
    """
    input, dim = _scores("log_softmax", input, dtype), wrap_dim(dim, input.ndim)
    backend, array = input._backend, _lines(input, input._dtype)
    shifted = array - (array.max(axis=dim, keepdims=True) if array.size else 0)
    logs = shifted - backend.xp.log(backend.sum(backend.xp.exp(shifted), (dim,)))

    def derivative(grad: Tensor, output: Tensor) -> Tensor:
        return grad - widened(output).exp() * widened(grad).sum(dim, keepdim=True)

    return record(result_like(input, logs.reshape(input._shape)), "LogSoftmaxBackward0", (input, derivative))


@operation(out=True)
def logsumexp(input: Tensor, dim: Dims, keepdim: bool = False) -> Tensor:
    """`log(sum(exp(x)))`, computed so that large values do not overflow.

    >>> torch.tensor([1000.0, 1000.0]).logsumexp(0)
    tensor(1000.6932)
    """
    over, backend = Reduction(input, dim, keepdim), input._backend
    dtype = input._dtype if input._dtype.is_floating_point else dtypes.get_default_dtype()
    xp, array = backend.xp, working_array(input, dtype)
    largest = array.max(axis=over.dims, keepdims=True) if array.size else xp.zeros(over.kept, array.dtype)
    shift = xp.where(xp.isinf(largest), 0, largest)
    total = over.result(xp.log(backend.sum(xp.exp(array - shift), over.dims)) + shift, dtype)

    def derivative(grad: Tensor, input: Tensor, output: Tensor) -> Tensor:
        return over.stretched(grad) * (input - over.stretched(output)).exp()

    return record(total, "LogsumexpBackward0", (input, derivative), input=input)
