"""Arithmetic, element by element. Each operation is its rule on arrays, under its derivatives."""

from __future__ import annotations

from typing import Any

from tensorlab.autograd.derivatives import no_derivative, times, widened, zero_slope
from tensorlab.backends.plain import Array, Namespace
from tensorlab.core import dtypes
from tensorlab.core.dtypes import Kind, dtype
from tensorlab.core.errors import explained
from tensorlab.core.numbers import checked_scalar
from tensorlab.core.tensor import Number, Tensor, is_tensor
from tensorlab.forms.define import operation
from tensorlab.forms.pointwise import FLOAT, pointwise

NO_BOOLS = [Kind.BOOL]


def _scaled(values: Array, scale: Number) -> Array:
    return values if scale == 1 else values * checked_scalar(scale, dtypes.FROM_NUMPY[values.dtype])


def _times_alpha(values: Array, alpha: Number) -> Array:
    if type(alpha) is int and alpha == 1:
        return values
    if isinstance(alpha, float) and values.dtype.kind != "f":
        raise RuntimeError("For integral input tensors, argument alpha must not be a floating point number.")
    if isinstance(alpha, bool) and values.dtype.kind != "b":
        raise RuntimeError("Boolean alpha only supported for Boolean results.")
    return _scaled(values, alpha)


@pointwise(
    input=lambda grad: grad,
    other=lambda grad, alpha: times(grad, alpha),
    numbers=["input", "other"],
    needs_tensor=False,
)
def add(xp: Namespace, input: Array, other: Array, *, alpha: Number = 1) -> Array:
    """`input + alpha * other`.

    >>> torch.add(torch.tensor([1, 2]), torch.tensor([3, 4]), alpha=10)
    tensor([31, 42])
    """
    return input + _times_alpha(other, alpha)


def _check_subtraction(common: dtype, input: Any, other: Any, alpha: Number = 1) -> None:
    for each in (input, other):
        if each._dtype is dtypes.bool if isinstance(each, Tensor) else isinstance(each, bool):
            phrase = "Subtraction, the `-` operator, with a bool tensor is not supported."
            advice = "To invert a mask, use ~mask. To count with one, use mask.int()."
            raise explained(RuntimeError, phrase, advice)


@pointwise(
    input=lambda grad: grad,
    other=lambda grad, alpha: grad * -alpha,
    check=_check_subtraction,
    aliases=["subtract"],
    numbers=["input", "other"],
    needs_tensor=False,
)
def sub(xp: Namespace, input: Array, other: Array, *, alpha: Number = 1) -> Array:
    """`input - alpha * other`.

    >>> torch.tensor([5, 7]) - 2
    tensor([3, 5])
    """
    return input - _times_alpha(other, alpha)


@pointwise(
    input=lambda grad: -grad,
    other=lambda grad: grad,
    node=lambda input, other: f"RsubBackward{0 if is_tensor(other) else 1}",
    check=_check_subtraction,
    numbers=["other"],
)
def _subtracted_from(xp: Namespace, input: Array, other: Array) -> Array:
    return other - input


@pointwise(
    input=lambda grad, other: grad * other,
    other=lambda grad, input: grad * input,
    exact_numbers=True,
    aliases=["multiply"],
    numbers=["input", "other"],
    needs_tensor=False,
)
def mul(xp: Namespace, input: Array, other: Array) -> Array:
    """`input * other`, element by element. The matrix product is `matmul`.

    >>> torch.tensor([1, 2]) * torch.tensor([10, 100])
    tensor([ 10, 200])
    """
    return input * other


@pointwise(
    result=FLOAT,
    input=lambda grad, other: grad / other,
    other=lambda grad, input, other: -grad * (input / other / other),
    node="DivBackward0",
    exact_numbers=True,
    numbers=["input", "other"],
    needs_tensor=False,
)
def true_divide(xp: Namespace, input: Array, other: Array) -> Array:
    """`input / other`. The result is always a float.

    >>> torch.tensor([1, 2]) / 4
    tensor([0.2500, 0.5000])
    """
    return input / other


def _refuse_zero(divisor: Array) -> None:
    if divisor.dtype.kind != "f" and not divisor.all():
        raise explained(RuntimeError, "ZeroDivisionError", "An integer has no inf or nan to give. Floats do.")


@pointwise(
    input=no_derivative("floor_divide"),
    other=no_derivative("floor_divide"),
    node="NotImplemented",
    refuses=NO_BOOLS,
    exact_numbers=True,
    numbers=["input", "other"],
    needs_tensor=False,
)
def floor_divide(xp: Namespace, input: Array, other: Array) -> Array:
    """`input // other`: the quotient, rounded down.

    >>> torch.tensor([7, -7]) // 2
    tensor([ 3, -4])
    """
    _refuse_zero(other)
    return xp.floor_divide(input, other)


@pointwise(
    input=zero_slope,
    other=zero_slope,
    node="DivBackward2",
    refuses=NO_BOOLS,
    exact_numbers=True,
    numbers=["input", "other"],
    needs_tensor=False,
)
def _rounded_divide(xp: Namespace, input: Array, other: Array, *, rounding_mode: str) -> Array:
    _refuse_zero(other)
    if rounding_mode == "floor":
        return xp.floor_divide(input, other)
    return xp.trunc(input / other) if input.dtype.kind == "f" else (input - xp.fmod(input, other)) // other


@operation(in_place=True, out=True, aliases=["divide"])
def div(input: Tensor | Number, other: Tensor | Number, *, rounding_mode: str | None = None) -> Tensor:
    """`input / other`, which can be rounded down ("floor") or towards zero ("trunc").

    >>> torch.div(torch.tensor([7, -7]), 2), torch.div(torch.tensor([7, -7]), 2, rounding_mode="trunc")
    (tensor([ 3.5000, -3.5000]), tensor([ 3, -3]))
    """
    if rounding_mode is None:
        return true_divide(input, other)
    if rounding_mode not in ("trunc", "floor"):
        raise RuntimeError(
            f"div expected rounding_mode to be one of None, 'trunc', or 'floor' but found {rounding_mode!r}"
        )
    return _rounded_divide(input, other, rounding_mode=rounding_mode)


@pointwise(
    input=lambda grad: grad,
    other=lambda grad, input, other: -grad * div(input, other, rounding_mode="trunc"),
    node=lambda input, other: f"FmodBackward{1 if is_tensor(other) else 0}",
    refuses=NO_BOOLS,
    numbers=["other"],
)
def fmod(xp: Namespace, input: Array, other: Array) -> Array:
    """What is left after dividing, with the sign of `input`.

    >>> torch.fmod(torch.tensor([7, -7]), 3)
    tensor([ 1, -1])
    """
    _refuse_zero(other)
    return xp.fmod(input, other)


@pointwise(
    input=lambda grad: grad,
    other=lambda grad, input, other: -grad * div(input, other, rounding_mode="floor"),
    node=lambda input, other: f"RemainderBackward{1 if is_tensor(other) else 0}",
    refuses=NO_BOOLS,
    numbers=["input", "other"],
)
def remainder(xp: Namespace, input: Array, other: Array) -> Array:
    """What is left after dividing, with the sign of `other`. This is `%`.

    >>> torch.tensor([7, -7]) % 3
    tensor([1, 2])
    """
    _refuse_zero(other)
    rest = xp.fmod(input, other)
    return xp.where((rest != 0) & ((rest < 0) != (other < 0)), rest + other, rest)


def _check_negation(common: dtype, input: Tensor) -> None:
    if common is dtypes.bool:
        phrase = "Negation, the `-` operator, on a bool tensor is not supported."
        raise explained(RuntimeError, phrase, "To invert a mask, use ~mask.")


@pointwise(derivative=lambda grad: -grad, check=_check_negation)
def neg(xp: Namespace, input: Array) -> Array:
    """`-input`.

    >>> -torch.tensor([1, -2])
    tensor([-1,  2])
    """
    return -input


@pointwise(derivative=lambda grad, input: grad * input.sign(), refuses=NO_BOOLS)
def abs(xp: Namespace, input: Array) -> Array:
    """The distance of each element from zero.

    >>> torch.tensor([1, -2]).abs()
    tensor([1, 2])
    """
    return xp.abs(input)


@pointwise(derivative=zero_slope)
def sign(xp: Namespace, input: Array) -> Array:
    """1 above zero, -1 below it, and 0 at zero.

    >>> torch.tensor([-3.0, 0.0, 0.5]).sign()
    tensor([-1.,  0.,  1.])
    """
    return (input > 0).astype("int8") - (input < 0)


@pointwise(result=FLOAT, derivative=lambda grad, output: -grad * (output * output))
def reciprocal(xp: Namespace, input: Array) -> Array:
    """`1 / input`.

    >>> torch.tensor([2, 4]).reciprocal()
    tensor([0.5000, 0.2500])
    """
    return 1 / input


@pointwise(
    input=lambda grad: grad,
    tensor1=lambda grad, tensor2, value: widened(grad) * tensor2 * value,
    tensor2=lambda grad, tensor1, value: widened(grad) * tensor1 * value,
    refuses=NO_BOOLS,
)
def addcmul(xp: Namespace, input: Array, tensor1: Array, tensor2: Array, *, value: Number = 1) -> Array:
    """`input + value * tensor1 * tensor2`.

    >>> torch.addcmul(torch.tensor(1.0), torch.tensor(2.0), torch.tensor(4.0), value=10)
    tensor(81.)
    """
    return input + _scaled(tensor1, value) * tensor2


def _check_addcdiv(common: dtype, input: Tensor, tensor1: Tensor, tensor2: Tensor, value: Number) -> None:
    if not (tensor1.is_floating_point() or tensor2.is_floating_point()):
        raise explained(
            RuntimeError, "Integer division with addcdiv is no longer supported", "Use tensor1.float()."
        )


@pointwise(
    input=lambda grad: grad,
    tensor1=lambda grad, tensor2, value: widened(grad) * value / tensor2,
    tensor2=lambda grad, tensor1, tensor2, value: -widened(grad) * value * tensor1 / tensor2 / tensor2,
    check=_check_addcdiv,
)
def addcdiv(xp: Namespace, input: Array, tensor1: Array, tensor2: Array, *, value: Number = 1) -> Array:
    """`input + value * tensor1 / tensor2`.

    >>> torch.addcdiv(torch.tensor(1.0), torch.tensor(2.0), torch.tensor(4.0), value=10)
    tensor(6.)
    """
    return input + _scaled(tensor1, value) / tensor2


def _check_lerp(common: dtype, input: Tensor, end: Tensor, weight: Tensor | Number) -> None:
    if input.dtype is end.dtype and not input.is_floating_point():
        raise dtypes.not_implemented_for("lerp", input.dtype)
    for name, other in (("end", end), ("weight", weight)):
        if isinstance(other, Tensor) and other.dtype is not input.dtype and (name == "end" or other.ndim):
            raise RuntimeError(f"expected dtype {input.dtype} for `{name}` but got dtype {other.dtype}")


@pointwise(
    input=lambda grad, weight: grad * (1 - weight),
    end=lambda grad, weight: grad * weight,
    weight=lambda grad, input, end: grad * (end - input),
    node=lambda input, end, weight: f"LerpBackward{1 if is_tensor(weight) else 0}",
    check=_check_lerp,
    numbers=["weight"],
    exact_numbers=True,
)
def lerp(xp: Namespace, input: Array, end: Array, weight: Array) -> Array:
    """The point that lies `weight` of the way from `input` to `end`.

    >>> torch.lerp(torch.tensor([0.0, 10.0]), torch.tensor([100.0, 20.0]), 0.25)
    tensor([25.0000, 12.5000])
    """
    gap = end - input  # Measured from the nearer end, so that weights of 0 and 1 are exact.
    return xp.where(xp.abs(weight) < 0.5, input + weight * gap, end - gap * (1 - weight))


def _pow_base(grad: Tensor, input: Tensor, exponent: Any) -> Tensor:
    if isinstance(exponent, Tensor):
        return (grad * (exponent * input ** (exponent.to(grad.dtype) - 1))).masked_fill(exponent == 0, 0)
    return grad * (exponent * input ** (exponent - 1)) if exponent else zero_slope(grad)


def _pow_exponent(grad: Tensor, input: Any, exponent: Tensor, output: Tensor) -> Tensor:
    base = input.to(grad.dtype) if isinstance(input, Tensor) else grad.new_full((), input)
    return grad * (output * base.log()).masked_fill((base == 0) & (exponent >= 0), 0)


def _pow_node(input: Any, exponent: Any) -> str:
    if not is_tensor(exponent):
        return "PowBackward0"
    return "PowBackward1" if is_tensor(input) else "PowBackward2"


def _check_pow(common: dtype, input: Any, exponent: Any) -> None:
    if not common.is_floating_point and not isinstance(exponent, Tensor) and exponent < 0:
        raise explained(
            RuntimeError, "Integers to negative integer powers are not allowed.", "Use x.float()."
        )
    if common is dtypes.bool and isinstance(exponent, Tensor):
        raise dtypes.not_implemented_for("pow", common)


@pointwise(
    input=_pow_base,
    exponent=_pow_exponent,
    node=_pow_node,
    check=_check_pow,
    numbers=["input", "exponent"],
)
def pow(xp: Namespace, input: Array, exponent: Array) -> Array:
    """`input ** exponent`. Integers stay integers.

    >>> torch.tensor([1, 2, 3]) ** 2, 2 ** torch.tensor([1, 2, 3])
    (tensor([1, 4, 9]), tensor([2, 4, 8]))
    """
    if input.dtype.kind != "i":
        is_square = xp.isscalar(exponent) and exponent == 2
        return xp.power(input, exponent) if not is_square else input * input
    # A negative power of an integer is a fraction, cut to 0. Of 1 or -1, only odd or even matters.
    negative = exponent < 0
    powers = xp.power(input, xp.where(negative, exponent & 1, exponent))
    return xp.where(negative & (xp.abs(input) != 1), 0, powers)


@operation(in_place=True, out=True)
def square(input: Tensor) -> Tensor:
    """`input ** 2`.

    >>> torch.tensor([3, -4]).square()
    tensor([ 9, 16])
    """
    return pow(input, 2)
