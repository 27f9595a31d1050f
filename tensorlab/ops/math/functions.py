"""Functions of one number, applied to each element. Input outside a domain gives nan or inf, not an error."""

from __future__ import annotations

import math
from typing import Any

from tensorlab.autograd.derivatives import widened, zero_slope
from tensorlab.backends.plain import Array, Namespace
from tensorlab.core.dtypes import Kind, dtype, not_implemented_for
from tensorlab.core.tensor import Tensor
from tensorlab.forms.pointwise import FLOAT, pointwise


@pointwise(result=FLOAT, derivative=lambda grad, output: grad / (2 * output))
def sqrt(xp: Namespace, input: Array) -> Array:
    """The square root.

    >>> torch.tensor([4.0, 2.0, -1.0]).sqrt()
    tensor([2.0000, 1.4142,    nan])
    """
    return xp.sqrt(input)


@pointwise(result=FLOAT, derivative=lambda grad, output: -0.5 * grad * output**3)
def rsqrt(xp: Namespace, input: Array) -> Array:
    """One over the square root.

    >>> torch.tensor([4.0, 100.0]).rsqrt()
    tensor([0.5000, 0.1000])
    """
    return 1 / xp.sqrt(input)


@pointwise(result=FLOAT, derivative=lambda grad, output: grad * output)
def exp(xp: Namespace, input: Array) -> Array:
    """e to the power of each element.

    >>> torch.tensor([0.0, 1.0]).exp()
    tensor([1.0000, 2.7183])
    """
    return xp.exp(input)


@pointwise(result=FLOAT, derivative=lambda grad, output: grad * output * math.log(2))
def exp2(xp: Namespace, input: Array) -> Array:
    """2 to the power of each element.

    >>> torch.tensor([-1.0, 3.0]).exp2()
    tensor([0.5000, 8.0000])
    """
    return xp.exp2(input)


@pointwise(result=FLOAT, derivative=lambda grad, output: grad * (output + 1))
def expm1(xp: Namespace, input: Array) -> Array:
    """`exp(x) - 1`, without losing a tiny x.

    >>> torch.tensor(1e-10).expm1(), torch.tensor(1e-10).exp() - 1
    (tensor(1.0000e-10), tensor(0.))
    """
    return xp.expm1(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad / input)
def log(xp: Namespace, input: Array) -> Array:
    """The natural logarithm, which undoes `exp`.

    >>> torch.tensor([1.0, 0.0, -1.0]).log()
    tensor([0., -inf, nan])
    """
    return xp.log(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad / (input * math.log(2)))
def log2(xp: Namespace, input: Array) -> Array:
    """The logarithm to base 2.

    >>> torch.tensor([1, 8]).log2()
    tensor([0., 3.])
    """
    return xp.log2(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad / (input * math.log(10)))
def log10(xp: Namespace, input: Array) -> Array:
    """The logarithm to base 10.

    >>> torch.tensor([0.1, 1000]).log10()
    tensor([-1.,  3.])
    """
    return xp.log10(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad / (input + 1))
def log1p(xp: Namespace, input: Array) -> Array:
    """`log(1 + x)`, without losing a tiny x.

    >>> torch.tensor(1e-10).log1p()
    tensor(1.0000e-10)
    """
    return xp.log1p(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad * input.cos())
def sin(xp: Namespace, input: Array) -> Array:
    """The sine of angles in radians.

    >>> torch.tensor([0, torch.pi / 6]).sin()
    tensor([0.0000, 0.5000])
    """
    return xp.sin(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad * -input.sin())
def cos(xp: Namespace, input: Array) -> Array:
    """The cosine of angles in radians.

    >>> torch.tensor([0, torch.pi]).cos()
    tensor([ 1., -1.])
    """
    return xp.cos(input)


@pointwise(result=FLOAT, derivative=lambda grad, output: grad * (1 + output**2))
def tan(xp: Namespace, input: Array) -> Array:
    """The tangent of angles in radians.

    >>> torch.tensor([0, 1]).tan()
    tensor([0.0000, 1.5574])
    """
    return xp.tan(input)


@pointwise(result=FLOAT, derivative=lambda grad: grad * (math.pi / 180))
def deg2rad(xp: Namespace, input: Array) -> Array:
    """Turn degrees into radians.

    >>> torch.tensor([90, 180]).deg2rad()
    tensor([1.5708, 3.1416])
    """
    return input * (math.pi / 180)


@pointwise(result=FLOAT, derivative=lambda grad: grad * (180 / math.pi))
def rad2deg(xp: Namespace, input: Array) -> Array:
    """Turn radians into degrees.

    >>> torch.tensor([1.0, torch.pi]).rad2deg()
    tensor([ 57.2958, 180.0000])
    """
    return input * (180 / math.pi)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad * (1 - input * input).rsqrt())
def asin(xp: Namespace, input: Array) -> Array:
    """The angle that has this sine.

    >>> torch.tensor([0, 1, 2]).asin()
    tensor([0.0000, 1.5708,    nan])
    """
    return xp.arcsin(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: -grad * (1 - input * input).rsqrt())
def acos(xp: Namespace, input: Array) -> Array:
    """The angle that has this cosine.

    >>> torch.tensor([1, -1]).acos()
    tensor([0.0000, 3.1416])
    """
    return xp.arccos(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad / (input * input + 1))
def atan(xp: Namespace, input: Array) -> Array:
    """The angle that has this tangent.

    >>> torch.tensor([0, 1]).atan()
    tensor([0.0000, 0.7854])
    """
    return xp.arctan(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad * input.cosh())
def sinh(xp: Namespace, input: Array) -> Array:
    """The hyperbolic sine: half of `exp(x) - exp(-x)`.

    >>> torch.tensor([0, 1]).sinh()
    tensor([0.0000, 1.1752])
    """
    return xp.sinh(input)


@pointwise(result=FLOAT, derivative=lambda grad, input: grad * input.sinh())
def cosh(xp: Namespace, input: Array) -> Array:
    """The hyperbolic cosine: half of `exp(x) + exp(-x)`.

    >>> torch.tensor([0, 1]).cosh()
    tensor([1.0000, 1.5431])
    """
    return xp.cosh(input)


@pointwise(result=FLOAT, derivative=lambda grad, output: grad * (1 - widened(output) * output))
def tanh(xp: Namespace, input: Array) -> Array:
    """Squash each element into (-1, 1).

    >>> torch.tensor([-1, 0, 10]).tanh()
    tensor([-0.7616,  0.0000,  1.0000])
    """
    return xp.tanh(input)


@pointwise(result=FLOAT, derivative=lambda grad, output: grad * (1 - output) * output)
def sigmoid(xp: Namespace, input: Array) -> Array:
    """Squash each element into (0, 1).

    >>> torch.sigmoid(torch.tensor([-1.0, 0.0, 1.0]))
    tensor([0.2689, 0.5000, 0.7311])
    """
    return 1 / (1 + xp.exp(-input))


@pointwise(result=FLOAT, derivative=lambda grad, input: grad * (-(input**2)).exp() * (2 / math.sqrt(math.pi)))
def erf(xp: Namespace, input: Array) -> Array:
    """The error function: the area under a bell curve from -x to x.

    >>> torch.tensor([0, 1]).erf()
    tensor([0.0000, 0.8427])
    """
    return xp.erf(input)


@pointwise(result=FLOAT, derivative=lambda grad, output: grad * (output**2).exp() * (math.sqrt(math.pi) / 2))
def erfinv(xp: Namespace, input: Array) -> Array:
    """The inverse of `erf`.

    >>> torch.tensor([0, 0.5, 1]).erfinv()
    tensor([0.0000, 0.4769,    inf])
    """
    return xp.erfinv(input)


@pointwise(derivative=zero_slope, refuses=[Kind.BOOL])
def floor(xp: Namespace, input: Array) -> Array:
    """Round down.

    >>> torch.tensor([1.5, -1.5]).floor()
    tensor([ 1., -2.])
    """
    return xp.floor(input) if input.dtype.kind == "f" else input.copy()


@pointwise(derivative=zero_slope, refuses=[Kind.BOOL])
def ceil(xp: Namespace, input: Array) -> Array:
    """Round up.

    >>> torch.tensor([1.5, -1.5]).ceil()
    tensor([ 2., -1.])
    """
    return xp.ceil(input) if input.dtype.kind == "f" else input.copy()


@pointwise(derivative=zero_slope, refuses=[Kind.BOOL])
def trunc(xp: Namespace, input: Array) -> Array:
    """Round towards zero.

    >>> torch.tensor([1.5, -1.5]).trunc()
    tensor([ 1., -1.])
    """
    return xp.trunc(input) if input.dtype.kind == "f" else input.copy()


def _check_round(common: dtype, input: Any, decimals: int | None) -> None:
    if decimals is not None and not common.is_floating_point:
        raise not_implemented_for("round", common)


@pointwise(
    derivative=zero_slope,
    refuses=[Kind.BOOL],
    check=_check_round,
    node=lambda input, decimals: f"RoundBackward{0 if decimals is None else 1}",
)
def round(xp: Namespace, input: Array, *, decimals: int | None = None) -> Array:
    """Round to the nearest whole number, or to some decimal places. A half goes to the even neighbour.

    >>> torch.tensor([0.5, 1.5, 2.5, 2.6]).round()
    tensor([0., 2., 2., 3.])
    """
    if not decimals:
        return xp.rint(input) if input.dtype.kind == "f" else input.copy()
    scale = input.dtype.type(f"1e{abs(decimals)}")
    return xp.rint(input * scale) / scale if decimals > 0 else xp.rint(input / scale) * scale


@pointwise(derivative=lambda grad: grad, refuses=[Kind.BOOL, Kind.INTEGER])
def frac(xp: Namespace, input: Array) -> Array:
    """The part after the decimal point, with its sign.

    >>> torch.tensor([1.25, -1.25]).frac()
    tensor([ 0.2500, -0.2500])
    """
    return input - xp.trunc(input)


@pointwise(
    result=FLOAT,
    input=lambda grad, input, other: grad * other * _inverse_square_length(input, other),
    other=lambda grad, input, other: -grad * input * _inverse_square_length(input, other),
)
def atan2(xp: Namespace, input: Array, other: Array) -> Array:
    """The angle of the point whose y is `input` and whose x is `other`.

    >>> torch.atan2(torch.tensor([1.0, 1.0]), torch.tensor([1.0, -1.0]))
    tensor([0.7854, 2.3562])
    """
    return xp.arctan2(input, other)


def _inverse_square_length(y: Tensor, x: Tensor) -> Tensor:
    square = y * y + x * x
    return square.reciprocal().masked_fill(square == 0, 0)


def _check_hypot(common: dtype, input: Tensor, other: Tensor) -> None:
    if not common.is_floating_point:
        raise not_implemented_for("hypot_cpu", common)


@pointwise(
    input=lambda grad, input, output: grad * input / output,
    other=lambda grad, other, output: grad * other / output,
    check=_check_hypot,
)
def hypot(xp: Namespace, input: Array, other: Array) -> Array:
    """The long side of a right triangle that has these two short sides.

    >>> torch.hypot(torch.tensor([3.0, 5.0]), torch.tensor([4.0, 12.0]))
    tensor([ 5., 13.])
    """
    return xp.hypot(input, other)


@pointwise(
    input=lambda grad, input, other: grad * (widened(input) - other).sigmoid(),
    other=lambda grad, input, other: grad * (widened(other) - input).sigmoid(),
    refuses=[Kind.BOOL, Kind.INTEGER],
    in_place=False,
)
def logaddexp(xp: Namespace, input: Array, other: Array) -> Array:
    """`log(exp(input) + exp(other))`, which adds two probabilities that are kept as logarithms.

    >>> torch.logaddexp(torch.tensor([1000.0]), torch.tensor([1000.0]))
    tensor([1000.6932])
    """
    return xp.logaddexp(input, other)
