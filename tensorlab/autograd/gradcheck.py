"""Testing a derivative against the slopes that nudging each input reveals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tensorlab.autograd.engine import grad
from tensorlab.autograd.graph import is_tracked
from tensorlab.core import dtypes
from tensorlab.core.errors import explained, warn
from tensorlab.core.tensor import Tensor


class GradcheckError(RuntimeError):
    """A derivative disagrees with the measured slope."""


def gradcheck(
    func: Callable[..., Any],
    inputs: Tensor | Sequence[Any],
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Whether autograd's gradients of `func` match finite differences. Use float64 inputs.

    >>> x = torch.tensor([0.5, 2.0], dtype=torch.float64, requires_grad=True)
    >>> torch.autograd.gradcheck(torch.sin, (x,))
    True
    """
    arguments = [inputs] if isinstance(inputs, Tensor) else list(inputs)
    tracked = [(number, argument) for number, argument in enumerate(arguments) if is_tracked(argument)]
    if not tracked:
        raise ValueError(
            "gradcheck expects at least one input tensor to require gradient, but none of them does."
        )

    def outputs() -> list[Tensor]:
        returned = func(*arguments)
        listed = returned if isinstance(returned, tuple | list) else [returned]
        return [each for each in listed if each.is_floating_point()]

    for number, input in tracked:
        if input._dtype is not dtypes.float64:
            warn(
                f"Input #{number} requires gradient and is not a double precision floating point: "
                "expect a failure."
            )
        for output_number, output in enumerate(outputs()):
            measured = _measured_slopes(outputs, output_number, input, eps)
            derived = _derived_slopes(output, input)
            if not np.allclose(derived, measured, rtol=rtol, atol=atol):
                if not raise_exception:
                    return False
                phrase = f"Jacobian mismatch for output {output_number} with respect to input {number},"
                raise explained(GradcheckError, phrase, f"numerical:\n{measured}", f"analytical:\n{derived}")
    return True


def _flat(tensor: Tensor) -> np.ndarray:
    return np.array(tensor.detach().flatten().tolist(), dtype=np.float64)


def _measured_slopes(
    outputs: Callable[[], list[Tensor]], number: int, input: Tensor, eps: float
) -> np.ndarray:
    """One row for each element of the input, and one column for each element of that output."""
    slopes = np.zeros((input.numel(), outputs()[number].numel()))
    values = input.data
    for row, position in enumerate(np.ndindex(input._shape)):
        original = values[position].item()
        try:
            values[position] = original + eps
            above = _flat(outputs()[number])
            values[position] = original - eps
            below = _flat(outputs()[number])
        finally:
            values[position] = original
        slopes[row] = (above - below) / (2 * eps)
    return slopes


def _derived_slopes(output: Tensor, input: Tensor) -> np.ndarray:
    slopes = np.zeros((input.numel(), output.numel()))
    if output.requires_grad:
        for column, element in enumerate(output.flatten()):
            (found,) = grad(element, input, retain_graph=True, allow_unused=True)
            slopes[:, column] = 0 if found is None else _flat(found)
    return slopes
