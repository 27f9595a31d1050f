"""Limits on gradients, so that one odd batch cannot throw the weights far away."""

from __future__ import annotations

from collections.abc import Iterable

from tensorlab.autograd.modes import no_grad
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.from_data import tensor
from tensorlab.ops.shapes.joining import stack
from tensorlab.ops.statistics.norms import vector_norm


def _gradients(parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    listed = [parameters] if isinstance(parameters, Tensor) else parameters
    return [each.grad for each in listed if each.grad is not None]


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
) -> Tensor:
    """Take all the gradients as one long vector, and shorten it to `max_norm`. Gives the length that it had.

    >>> w = torch.zeros(2, requires_grad=True)
    >>> w.grad = torch.tensor([30.0, 40.0])
    >>> torch.nn.utils.clip_grad_norm_(w, 1.0), w.grad
    (tensor(50.), tensor([0.6000, 0.8000]))
    """
    if not (gradients := _gradients(parameters)):
        return tensor(0.0)
    with no_grad():
        order = float(norm_type)
        length = vector_norm(stack([vector_norm(each, order) for each in gradients]), order)
        if error_if_nonfinite and not length.isfinite():
            raise RuntimeError("The total norm of the gradients is non-finite, so it cannot be clipped.")
        factor = (max_norm / (length + 1e-6)).clamp(max=1.0)
        for each in gradients:
            each.mul_(factor)
    return length


def clip_grad_value_(parameters: Tensor | Iterable[Tensor], clip_value: float) -> None:
    """Hold each element of each gradient between `-clip_value` and `clip_value`.

    >>> w = torch.zeros(2, requires_grad=True)
    >>> w.grad = torch.tensor([-30.0, 0.5])
    >>> torch.nn.utils.clip_grad_value_(w, 1.0)
    >>> w.grad
    tensor([-1.0000,  0.5000])
    """
    with no_grad():
        for each in _gradients(parameters):
            each.clamp_(-clip_value, clip_value)
