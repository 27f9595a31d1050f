"""The bends between layers. Without them, any number of linear layers would add up to just one."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from tensorlab.autograd.derivatives import widened
from tensorlab.backends.plain import Array, Namespace
from tensorlab.core import dtypes
from tensorlab.core.dtypes import Kind
from tensorlab.core.errors import warn
from tensorlab.core.tensor import Tensor
from tensorlab.forms import writing
from tensorlab.forms.define import function
from tensorlab.forms.pointwise import pointwise

WHOLE = (Kind.BOOL, Kind.INTEGER)
ROOT_HALF, ROOT_2_OVER_PI, CUBIC = math.sqrt(0.5), math.sqrt(2 / math.pi), 0.044715


@function(top_level=False)
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """Replace what is negative with zero.

    >>> torch.nn.functional.relu(torch.tensor([-2.0, 3.0]))
    tensor([0., 3.])
    """
    return input.relu_() if inplace else input.relu()


def _class_dim(name: str, input: Tensor, dim: int | None) -> int:
    if dim is not None:
        return dim
    warn(
        f"Implicit dimension choice for {name} has been deprecated. "
        "Change the call to include dim=X as an argument."
    )
    return 0 if input.ndim in (0, 1, 3) else 1


@function(top_level=False)
def softmax(input: Tensor, dim: int | None = None, *, dtype: dtypes.dtype | None = None) -> Tensor:
    """Turn scores into probabilities that add up to 1 along `dim`.

    >>> torch.nn.functional.softmax(torch.tensor([1.0, 1.0]), dim=0)
    tensor([0.5000, 0.5000])
    """
    return input.softmax(_class_dim("softmax", input, dim), dtype)


@function(top_level=False)
def log_softmax(input: Tensor, dim: int | None = None, *, dtype: dtypes.dtype | None = None) -> Tensor:
    """The logarithm of `softmax`, computed safely.

    >>> torch.nn.functional.log_softmax(torch.tensor([1.0, 1.0]), dim=0)
    tensor([-0.6931, -0.6931])
    """
    return input.log_softmax(_class_dim("log_softmax", input, dim), dtype)


def _applied(rule: Callable[..., Tensor], input: Tensor, inplace: bool, **options: Any) -> Tensor:
    return (writing.in_place(rule) if inplace else rule)(input, **options)


@pointwise(derivative=lambda grad, input, slope: grad.where(input > 0, grad * slope), refuses=WHOLE)
def _leaky_relu(xp: Namespace, input: Array, *, slope: float = 0.01) -> Array:
    return xp.where(input > 0, input, input * slope)


@function(top_level=False)
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """As `relu`, but what is negative keeps a small slope, and so still has a gradient.

    >>> torch.nn.functional.leaky_relu(torch.tensor([-2.0, 3.0]))
    tensor([-0.0200,  3.0000])
    """
    return _applied(_leaky_relu, input, inplace, slope=negative_slope)


def _elu_derivative(grad: Tensor, input: Tensor, alpha: float) -> Tensor:
    return grad.where(input > 0, grad * alpha * widened(input).clamp(max=0).exp())


@pointwise(derivative=_elu_derivative, refuses=WHOLE)
def _elu(xp: Namespace, input: Array, *, alpha: float = 1.0) -> Array:
    return xp.where(input > 0, input, alpha * xp.expm1(input))


@function(top_level=False)
def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """As `relu`, but what is negative curves smoothly down to `-alpha`.

    >>> torch.nn.functional.elu(torch.tensor([-2.0, 3.0]))
    tensor([-0.8647,  3.0000])
    """
    return _applied(_elu, input, inplace, alpha=alpha)


def _silu_derivative(grad: Tensor, input: Tensor) -> Tensor:
    gate = widened(input).sigmoid()
    return grad * gate * (1 + input * (1 - gate))


@pointwise(derivative=_silu_derivative, refuses=WHOLE)
def _silu(xp: Namespace, input: Array) -> Array:
    return input / (1 + xp.exp(-input))


@function(top_level=False)
def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """`x * sigmoid(x)`: a smooth `relu`.

    >>> torch.nn.functional.silu(torch.tensor([-2.0, 3.0]))
    tensor([-0.2384,  2.8577])
    """
    return _applied(_silu, input, inplace)


@pointwise(
    derivative=lambda grad, input: grad * (-0.5 * input**2).exp() * (2 - input**2) * ROOT_2_OVER_PI / 2
)
def _gelu_slope(xp: Namespace, input: Array) -> Array:
    return 0.5 * (1 + xp.erf(input * ROOT_HALF) + ROOT_2_OVER_PI * input * xp.exp(-0.5 * input * input))


@pointwise(derivative=lambda grad, input: grad * _gelu_slope(widened(input)), refuses=WHOLE)
def _gelu(xp: Namespace, input: Array) -> Array:
    return 0.5 * input * (1 + xp.erf(input * ROOT_HALF))


def _tanh_gelu_derivative(grad: Tensor, input: Tensor) -> Tensor:
    x = widened(input)
    square = x * x
    bend = (ROOT_2_OVER_PI * x * (1 + CUBIC * square)).tanh()
    return grad * 0.5 * (1 + bend + x * (1 - bend * bend) * ROOT_2_OVER_PI * (1 + 3 * CUBIC * square))


@pointwise(derivative=_tanh_gelu_derivative, refuses=WHOLE, node="GeluBackward0")
def _tanh_gelu(xp: Namespace, input: Array) -> Array:
    return 0.5 * input * (1 + xp.tanh(ROOT_2_OVER_PI * input * (1 + CUBIC * input * input)))


@function(top_level=False)
def gelu(input: Tensor, *, approximate: str = "none") -> Tensor:
    """`x` times the chance that a normal draw is below `x`: the smooth `relu` of transformers.

    `approximate="tanh"` is a formula that comes close to it. GPT-2 was trained with that one.

    >>> torch.nn.functional.gelu(torch.tensor([-2.0, 1.0]))
    tensor([-0.0455,  0.8413])
    """
    if approximate not in ("none", "tanh"):
        raise RuntimeError("approximate argument must be either none or tanh.")
    return _gelu(input) if approximate == "none" else _tanh_gelu(input)


def _softplus_derivative(grad: Tensor, input: Tensor, beta: float, threshold: float) -> Tensor:
    scaled = widened(input) * beta
    return grad.where(scaled > threshold, grad * scaled.sigmoid())


@pointwise(derivative=_softplus_derivative, refuses=WHOLE)
def _softplus(xp: Namespace, input: Array, *, beta: float = 1.0, threshold: float = 20.0) -> Array:
    return xp.where(input * beta > threshold, input, xp.log1p(xp.exp(input * beta)) / beta)


@function(top_level=False)
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """`log(1 + exp(x))`: a smooth `relu` that is always positive. Above `threshold` it is just `x`.

    >>> torch.nn.functional.softplus(torch.tensor([-2.0, 3.0]))
    tensor([0.1269, 3.0486])
    """
    return _softplus(input, beta=beta, threshold=threshold)


@pointwise(derivative=lambda grad, input: grad * (-widened(input)).sigmoid(), refuses=WHOLE)
def _log_sigmoid(xp: Namespace, input: Array) -> Array:
    return xp.minimum(input, 0) - xp.log1p(xp.exp(-xp.abs(input)))


@function(top_level=False)
def logsigmoid(input: Tensor) -> Tensor:
    """`log(sigmoid(x))`, computed so that no step overflows.

    >>> torch.nn.functional.logsigmoid(torch.tensor([-200.0, 0.0]))
    tensor([-200.0000,   -0.6931])
    """
    return _log_sigmoid(input.contiguous())
