"""Adam: gradient descent in which each parameter finds its own size of step."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from tensorlab.core.tensor import Tensor
from tensorlab.optim.optimizer import Optimizer, Settings, not_negative


class Adam(Optimizer):
    """Steps along a running mean of the gradient, divided by a running measure of its size.

    >>> w = torch.tensor([1.0], requires_grad=True)
    >>> optimizer = torch.optim.Adam([w], lr=0.1)
    >>> (1000 * w).backward()
    >>> optimizer.step()
    >>> w
    tensor([0.9000], requires_grad=True)
    """

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        if not all(0 <= beta < 1 for beta in betas):
            raise ValueError(f"Invalid beta parameter in {betas}: each must be in [0, 1)")
        rule = not_negative(
            lr=lr, betas=tuple(betas), eps=eps, weight_decay=weight_decay, amsgrad=amsgrad, maximize=maximize
        )
        manner = dict(foreach=foreach, capturable=capturable, differentiable=differentiable, fused=fused)
        super().__init__(params, rule | manner | dict(decoupled_weight_decay=decoupled_weight_decay))

    def _decayed(self, parameter: Tensor, grad: Tensor, settings: Settings) -> Tensor:
        if not (isinstance(self, AdamW) or settings.get("decoupled_weight_decay")):
            return super()._decayed(parameter, grad, settings)
        if settings["weight_decay"]:
            parameter.mul_(1 - settings["lr"] * settings["weight_decay"])
        return grad

    def _update(self, parameter: Tensor, grad: Tensor, settings: Settings) -> None:
        state, (beta1, beta2) = self._counted(parameter, "exp_avg", "exp_avg_sq"), settings["betas"]
        mean = state["exp_avg"].lerp_(grad, 1 - beta1)
        mean_square = state["exp_avg_sq"].mul_(beta2).addcmul_(grad, grad, value=1 - beta2)
        if settings.get("amsgrad"):  # The measure of size may then never fall.
            mean_square = state["max_exp_avg_sq"] = mean_square.maximum(
                state.get("max_exp_avg_sq", mean_square)
            )
        # Both means start at zero, so early on they are too small, by these known factors.
        steps = state["step"].item()
        size = (mean_square.sqrt() / math.sqrt(1 - beta2**steps)).add_(settings["eps"])
        parameter.addcdiv_(mean, size, value=-float(settings["lr"]) / (1 - beta1**steps))


class AdamW(Adam):
    """Adam, whose weight decay shrinks each parameter directly, and does not pass through the running means.

    >>> w = torch.tensor([1.0], requires_grad=True)
    >>> optimizer = torch.optim.AdamW([w], lr=0.1, weight_decay=0.5)
    >>> (1000 * w).backward()
    >>> optimizer.step()
    >>> w
    tensor([0.8500], requires_grad=True)
    """

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        manner: Settings = dict(
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
        )
        super().__init__(params, lr, betas, eps, weight_decay, amsgrad, **manner, decoupled_weight_decay=True)
