"""Adam's older relatives. Each divides the gradient by some measure of how large it has been."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tensorlab.core.tensor import Tensor
from tensorlab.optim.optimizer import Optimizer, Settings, not_negative


class Adagrad(Optimizer):
    """Divides by the root of the sum of all the squared gradients so far, so its steps only ever shrink.

    >>> w = torch.tensor([1.0], requires_grad=True)
    >>> optimizer = torch.optim.Adagrad([w], lr=0.1)
    >>> (1000 * w).backward()
    >>> optimizer.step()
    >>> w
    tensor([0.9000], requires_grad=True)
    """

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        rule = not_negative(
            lr=lr,
            lr_decay=lr_decay,
            eps=eps,
            weight_decay=weight_decay,
            initial_accumulator_value=initial_accumulator_value,
        )
        super().__init__(
            params,
            rule | dict(foreach=foreach, maximize=maximize, differentiable=differentiable, fused=fused),
        )

    def add_param_group(self, param_group: Settings) -> None:
        super().add_param_group(param_group)
        group = self.param_groups[-1]
        for parameter in group["params"]:  # PyTorch expects this state to be there before the first step.
            self._counted(parameter, "sum")["step"].zero_()
            self.state[parameter]["sum"].fill_(group["initial_accumulator_value"])

    def _update(self, parameter: Tensor, grad: Tensor, settings: Settings) -> None:
        state = self._counted(parameter, "sum")
        size = state["sum"].addcmul_(grad, grad).sqrt().add_(settings["eps"])
        rate = settings["lr"] / (1 + (state["step"].item() - 1) * settings["lr_decay"])
        parameter.addcdiv_(grad, size, value=-rate)


class RMSprop(Optimizer):
    """Divides by the root of a running mean of the squared gradients, so old gradients are forgotten.

    >>> w = torch.tensor([1.0], requires_grad=True)
    >>> optimizer = torch.optim.RMSprop([w], lr=0.01)
    >>> (1000 * w).backward()
    >>> optimizer.step()
    >>> w
    tensor([0.9000], requires_grad=True)
    """

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        rule = not_negative(
            lr=lr, momentum=momentum, alpha=alpha, eps=eps, centered=centered, weight_decay=weight_decay
        )
        super().__init__(
            params,
            rule
            | dict(capturable=capturable, foreach=foreach, maximize=maximize, differentiable=differentiable),
        )

    def _update(self, parameter: Tensor, grad: Tensor, settings: Settings) -> None:
        alpha, momentum, centered = settings["alpha"], settings["momentum"], settings["centered"]
        state = self._counted(
            parameter, "square_avg", *["momentum_buffer"] * (momentum > 0), *["grad_avg"] * centered
        )
        spread = state["square_avg"].mul_(alpha).addcmul_(grad, grad, value=1 - alpha)
        if centered:
            mean = state["grad_avg"].lerp_(grad, 1 - alpha)
            spread = spread.addcmul(mean, mean, value=-1)
        step = grad / spread.sqrt().add_(settings["eps"])
        if momentum:
            step = state["momentum_buffer"].mul_(momentum).add_(step)
        parameter.add_(step, alpha=-settings["lr"])


class Adadelta(Optimizer):
    """As RMSprop, but it also multiplies by the size of its own recent steps.

    >>> w = torch.tensor([1.0], requires_grad=True)
    >>> optimizer = torch.optim.Adadelta([w])
    >>> (1000 * w).backward()
    >>> optimizer.step()
    >>> w
    tensor([0.9968], requires_grad=True)
    """

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        *,
        maximize: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
    ) -> None:
        if rho > 1:
            raise ValueError(f"Invalid rho value: {rho}. It is a share, from 0 to 1.")
        rule = not_negative(lr=lr, rho=rho, eps=eps, weight_decay=weight_decay)
        super().__init__(
            params,
            rule
            | dict(maximize=maximize, capturable=capturable, foreach=foreach, differentiable=differentiable),
        )

    def _update(self, parameter: Tensor, grad: Tensor, settings: Settings) -> None:
        state, rho, eps = (
            self._counted(parameter, "square_avg", "acc_delta"),
            settings["rho"],
            settings["eps"],
        )
        mean_square = state["square_avg"].mul_(rho).addcmul_(grad, grad, value=1 - rho)
        step = (state["acc_delta"] + eps).sqrt() / (mean_square + eps).sqrt() * grad
        state["acc_delta"].mul_(rho).addcmul_(step, step, value=1 - rho)
        parameter.add_(step, alpha=-settings["lr"])
