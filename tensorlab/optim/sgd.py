"""Gradient descent, with or without momentum."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tensorlab.core.tensor import Tensor
from tensorlab.optim.optimizer import Optimizer, Settings, not_negative


class SGD(Optimizer):
    """Gradient descent: `parameter -= lr * grad`. With momentum, part of each step carries into the next.

    >>> w = torch.tensor([1.0], requires_grad=True)
    >>> optimizer = torch.optim.SGD([w], lr=0.1)
    >>> (w * w).backward()
    >>> optimizer.step()
    >>> w
    tensor([0.8000], requires_grad=True)
    """

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if nesterov and (momentum <= 0 or dampening):
            raise ValueError("Nesterov momentum requires a momentum and zero dampening")
        rule = not_negative(
            lr=lr, momentum=momentum, dampening=dampening, weight_decay=weight_decay, nesterov=nesterov
        )
        super().__init__(
            params,
            rule | dict(maximize=maximize, foreach=foreach, differentiable=differentiable, fused=fused),
        )

    def _update(self, parameter: Tensor, grad: Tensor, settings: Settings) -> None:
        if momentum := settings["momentum"]:
            state = self.state[parameter]
            if (velocity := state.get("momentum_buffer")) is None:
                velocity = state["momentum_buffer"] = grad.clone()
            else:
                velocity.mul_(momentum).add_(grad, alpha=1 - settings["dampening"])
            grad = grad.add(velocity, alpha=momentum) if settings["nesterov"] else velocity
        parameter.add_(grad, alpha=-float(settings["lr"]))
