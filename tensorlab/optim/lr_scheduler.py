"""Schedules: rules that change an optimiser's learning rate as training goes on.

Most work from the rate as it now is, and not from the first one, so that several can act on one optimiser.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType
from typing import Any

from tensorlab.core.errors import explained, type_name, warn
from tensorlab.core.missing import make_public
from tensorlab.optim.optimizer import Optimizer


class LRScheduler:
    """What every schedule has. For one of your own, write `get_lr`, which gives a rate for each group.

    >>> class Countdown(torch.optim.lr_scheduler.LRScheduler):
    ...     def get_lr(self):
    ...         return [rate - self.last_epoch for rate in self.base_lrs]
    >>> Countdown(torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)).get_last_lr()
    [8.0]
    """

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        self._attach(optimizer)
        for number, group in enumerate(optimizer.param_groups):
            if last_epoch == -1:
                group.setdefault("initial_lr", group["lr"])
            elif "initial_lr" not in group:
                raise KeyError(f"param 'initial_lr' is not specified in param_groups[{number}] when resuming")
        self.base_lrs: list[float] = [group["initial_lr"] for group in optimizer.param_groups]
        self.last_epoch, self._step_count = last_epoch, 0
        # PyTorch's schedules save the second of these, and states must cross.
        self._is_initial, self._get_lr_called_within_step = True, False
        self.step()
        self._is_initial = False

    def _attach(self, optimizer: Optimizer) -> None:
        if not isinstance(optimizer, Optimizer):
            raise explained(
                TypeError, f"{type_name(optimizer)} is not an Optimizer", "Give the optimiser first."
            )
        self.optimizer = optimizer

    def _rates(self) -> list[float]:
        return [group["lr"] for group in self.optimizer.param_groups]

    def _set_rates(self, rates: Iterable[float]) -> None:
        for group, rate in zip(self.optimizer.param_groups, rates, strict=False):
            group["lr"] = rate
        self._last_lr = self._rates()

    def _factor(self) -> float:
        """By how much this epoch multiplies the rate."""
        raise NotImplementedError("A schedule of your own needs a method get_lr(self).")

    def get_lr(self) -> list[float]:
        return [rate * self._factor() for rate in self._rates()]

    def get_last_lr(self) -> list[float]:
        """The rate that each group now has."""
        return self._last_lr

    def step(self) -> None:
        """Go on to the next epoch. Call it after the optimiser's own `step`."""
        if (
            self._step_count == 1
            and not self.optimizer._has_stepped
            and type(self.optimizer).step is Optimizer.step
        ):
            warn(
                "Detected call of `lr_scheduler.step()` before `optimizer.step()`. "
                "Call them the other way round, or the first rate of the schedule is never used."
            )
        self._step_count += 1
        self.last_epoch += 1
        self._set_rates(self.get_lr())

    def state_dict(self) -> dict[str, Any]:
        """What to save. Save the optimiser's too, because it holds the rate itself."""
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)


_LRScheduler = LRScheduler  # Older tutorials use this name.


class StepLR(LRScheduler):
    """Multiply the rate by `gamma` once in every `step_size` epochs.

    >>> optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)
    >>> schedule = torch.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.5)
    >>> for epoch in range(4):
    ...     print(round(schedule.get_last_lr()[0], 2), end=";")
    ...     optimizer.step()
    ...     schedule.step()
    8.0;8.0;4.0;4.0;
    """

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self) -> float:
        return self.gamma if self.last_epoch and self.last_epoch % self.step_size == 0 else 1


class MultiStepLR(LRScheduler):
    """Multiply the rate by `gamma` at each of the epochs in `milestones`.

    >>> optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)
    >>> schedule = torch.optim.lr_scheduler.MultiStepLR(optimizer, [1, 3], gamma=0.5)
    >>> for epoch in range(4):
    ...     print(round(schedule.get_last_lr()[0], 2), end=";")
    ...     optimizer.step()
    ...     schedule.step()
    8.0;4.0;4.0;2.0;
    """

    def __init__(
        self, optimizer: Optimizer, milestones: Iterable[int], gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.milestones, self.gamma = Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self) -> float:
        return self.gamma ** self.milestones[self.last_epoch] if self.last_epoch in self.milestones else 1


class ExponentialLR(LRScheduler):
    """Multiply the rate by `gamma` at every epoch.

    >>> optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)
    >>> schedule = torch.optim.lr_scheduler.ExponentialLR(optimizer, gamma=0.5)
    >>> for epoch in range(4):
    ...     print(round(schedule.get_last_lr()[0], 2), end=";")
    ...     optimizer.step()
    ...     schedule.step()
    8.0;4.0;2.0;1.0;
    """

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self) -> float:
        return 1 if self._is_initial else self.gamma


class LinearLR(LRScheduler):
    """Move in a straight line from one share of the rate to another. It is often used to warm up.

    >>> optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)
    >>> schedule = torch.optim.lr_scheduler.LinearLR(optimizer, start_factor=0.5, total_iters=2)
    >>> for epoch in range(4):
    ...     print(round(schedule.get_last_lr()[0], 2), end=";")
    ...     optimizer.step()
    ...     schedule.step()
    4.0;6.0;8.0;8.0;
    """

    def __init__(
        self,
        optimizer: Optimizer,
        start_factor: float = 1 / 3,
        end_factor: float = 1.0,
        total_iters: int = 5,
        last_epoch: int = -1,
    ) -> None:
        if not (0 < start_factor <= 1 and 0 <= end_factor <= 1):
            raise ValueError("The factors must be between 0 and 1, and start_factor must not be 0.")
        self.start_factor, self.end_factor, self.total_iters = start_factor, end_factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _factor(self) -> float:
        if self.last_epoch == 0:
            return self.start_factor
        if self._is_initial or self.last_epoch > self.total_iters:
            return 1
        rise = self.end_factor - self.start_factor
        return 1 + rise / (self.total_iters * self.start_factor + (self.last_epoch - 1) * rise)


class LambdaLR(LRScheduler):
    """The first rate, times what your function gives for the epoch. Each group may have its own function.

    >>> optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)
    >>> schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda epoch: 1 / (epoch + 1))
    >>> for epoch in range(4):
    ...     print(round(schedule.get_last_lr()[0], 2), end=";")
    ...     optimizer.step()
    ...     schedule.step()
    8.0;4.0;2.67;2.0;
    """

    def __init__(
        self,
        optimizer: Optimizer,
        lr_lambda: Callable[[int], float] | Sequence[Callable[[int], float]],
        last_epoch: int = -1,
    ) -> None:
        self._attach(optimizer)
        groups = len(optimizer.param_groups)
        self.lr_lambdas = list(lr_lambda) if isinstance(lr_lambda, Sequence) else [lr_lambda] * groups
        if len(self.lr_lambdas) != groups:
            raise ValueError(f"Expected {groups} lr_lambdas, but got {len(self.lr_lambdas)}")
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        return [
            rate * share(self.last_epoch) for rate, share in zip(self.base_lrs, self.lr_lambdas, strict=True)
        ]

    def state_dict(self) -> dict[str, Any]:
        """A function is not saved. An object that can be called has its attributes saved."""
        state = super().state_dict()
        shares = state.pop("lr_lambdas")
        return state | {
            "lr_lambdas": [None if isinstance(each, FunctionType) else dict(vars(each)) for each in shares]
        }

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict | {"lr_lambdas": self.lr_lambdas})
        for share, saved in zip(self.lr_lambdas, state_dict["lr_lambdas"], strict=True):
            vars(share).update(saved or {})


class CosineAnnealingLR(LRScheduler):
    """Follow half a cosine wave down to `eta_min`, which is reached after `T_max` epochs.

    >>> optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)
    >>> schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, T_max=3)
    >>> for epoch in range(4):
    ...     print(round(schedule.get_last_lr()[0], 2), end=";")
    ...     optimizer.step()
    ...     schedule.step()
    8.0;6.0;2.0;0.0;
    """

    def __init__(self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1) -> None:
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        if self._is_initial:
            return self._rates()
        before, now = (
            1 + math.cos(math.pi * epoch / self.T_max) for epoch in (self.last_epoch - 1, self.last_epoch)
        )
        if before == 0:  # The rate is at the bottom, and no factor could raise it from there.
            rises = [(first - self.eta_min) * now / 2 for first in self.base_lrs]
            return [rate + rise for rate, rise in zip(self._rates(), rises, strict=True)]
        return [now / before * (rate - self.eta_min) + self.eta_min for rate in self._rates()]


class ReduceLROnPlateau(LRScheduler):
    """Multiply the rate by `factor` when what you give to `step` has not improved for over `patience` epochs.

    >>> optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=8.0)
    >>> schedule = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, factor=0.5, patience=1)
    >>> for loss in [3.0, 2.0, 2.1, 2.2]:
    ...     schedule.step(loss)
    >>> schedule.get_last_lr()
    [4.0]
    """

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float | Sequence[float] = 0,
        eps: float = 1e-8,
    ) -> None:
        if factor >= 1 or mode not in ("min", "max") or threshold_mode not in ("rel", "abs"):
            raise ValueError("factor should be < 1.0, mode 'min' or 'max', and threshold_mode 'rel' or 'abs'")
        self._attach(optimizer)
        self.factor, self.default_min_lr = factor, None if isinstance(min_lr, Sequence) else min_lr
        self.min_lrs = (
            list(min_lr) if isinstance(min_lr, Sequence) else [min_lr] * len(optimizer.param_groups)
        )
        self.patience, self.cooldown, self.eps = patience, cooldown, eps
        self.last_epoch, self._last_lr = 0, self._rates()
        self.mode_worse = math.inf if mode == "min" else -math.inf
        self.mode, self.threshold, self.threshold_mode = mode, threshold, threshold_mode
        self.best, self.cooldown_counter, self.num_bad_epochs = self.mode_worse, 0, 0

    def _is_better(self, value: float) -> bool:
        margin = -self.threshold if self.mode == "min" else self.threshold
        to_beat = self.best * (1 + margin) if self.threshold_mode == "rel" else self.best + margin
        return value < to_beat if self.mode == "min" else value > to_beat

    def step(self, metrics: Any) -> None:  # type: ignore[override]
        self.last_epoch += 1
        self.num_bad_epochs += 1
        if self._is_better(float(metrics)):
            self.best, self.num_bad_epochs = float(metrics), 0
        if self.cooldown_counter:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown_counter - 1, 0
        rates = self._rates()
        if self.num_bad_epochs > self.patience:
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
            lowered = [
                max(rate * self.factor, least) for rate, least in zip(rates, self.min_lrs, strict=True)
            ]
            rates = [new if old - new > self.eps else old for old, new in zip(rates, lowered, strict=True)]
        self._set_rates(rates)


__all__ = [
    "CosineAnnealingLR",
    "ExponentialLR",
    "LRScheduler",
    "LambdaLR",
    "LinearLR",
    "MultiStepLR",
    "ReduceLROnPlateau",
    "StepLR",
]
make_public(__name__)
