"""Derivatives that many operations share."""

from __future__ import annotations

from tensorlab.autograd.graph import Derivative
from tensorlab.core.tensor import Number, Tensor


def unchanged(grad: Tensor) -> Tensor:
    """For values that pass straight through. The engine casts, moves and sums the gradient to fit."""
    return grad


def times(values: Tensor, scale: Number) -> Tensor:
    """`values * scale`, with no work when the scale is 1."""
    return values if scale == 1 else values * scale


def widened(values: Tensor) -> Tensor:
    """Narrow floats as float32, for a formula that would magnify the rounding of its own steps."""
    return values if values._dtype is values._dtype._working else values.float()


def zero_slope(grad: Tensor) -> Tensor:
    """For values that were overwritten, or whose small changes do not show in the result."""
    return grad.new_zeros(grad._shape)


def no_derivative(name: str, error: type[Exception] = RuntimeError) -> Derivative:
    """For an operation that has none. Asking for it is an error."""

    def derivative(grad: Tensor) -> Tensor:
        raise error(f"derivative for {name} is not implemented")

    return derivative
