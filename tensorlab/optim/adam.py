"""Adam: gradient descent in which each parameter finds its own size of step."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.filled import zeros_like
from tensorlab.ops.creation.from_data import tensor
from tensorlab.optim.optimizer import Optimizer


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
    ) -> None:
        if not all(0 <= beta < 1 for beta in betas):
            raise ValueError(f"Invalid beta parameter in {betas}: each must be in [0, 1)")
        super().__init__(params, dict(lr=lr, betas=betas, eps=eps, weight_decay=weight_decay))

    def _update(self, parameter: Tensor, grad: Tensor, settings: dict[str, Any]) -> None:
        state, (beta1, beta2) = self.state[parameter], settings["betas"]
        if not state:
            state.update(
                step=tensor(0.0, device="cpu"),
                exp_avg=zeros_like(parameter),
                exp_avg_sq=zeros_like(parameter),
            )
        steps = state["step"].add_(1).item()
        mean = state["exp_avg"].lerp_(grad, 1 - beta1)
        mean_square = state["exp_avg_sq"].mul_(beta2).addcmul_(grad, grad, value=1 - beta2)
        # Both means start at zero, so early on they are too small, by these known factors.
        size = (mean_square.sqrt() / math.sqrt(1 - beta2**steps)).add_(settings["eps"])
        parameter.addcdiv_(mean, size, value=-settings["lr"] / (1 - beta1**steps))
