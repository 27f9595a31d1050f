"""Losses: one number for how wrong some predictions are. Those for classes are in `classification.py`."""

from __future__ import annotations

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import record, renamed
from tensorlab.core import dtypes
from tensorlab.core.errors import warn
from tensorlab.core.promotion import common_dtype
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function


def checked(reduction: str) -> str:
    if reduction not in ("none", "sum", "mean"):
        raise ValueError(f"{reduction} is not a valid value for reduction. Choose 'mean', 'sum' or 'none'.")
    return reduction


def reduced(losses: Tensor, reduction: str, count: int | Tensor) -> Tensor:
    if checked(reduction) == "none":
        return losses
    return losses.sum() if reduction == "sum" else (widened(losses).sum() / count).to(losses._dtype)


def share_of_each(grad: Tensor, reduction: str, count: int) -> Tensor:
    """The derivative of `reduced`."""
    return widened(grad) / count if reduction == "mean" else grad


def _warn_of_broadcasting(input: Tensor, target: Tensor) -> None:
    if input._shape != target._shape:
        same_count = input.numel() == target.numel()
        warn(
            f"Using a target size ({target.shape}) that is different to the input size ({input.shape}). "
            "They will broadcast, which is rarely what is meant."
            + " Give them one shape: target.view_as(input)."
            * same_count
        )


def _check_pair(name: str, input: Tensor, target: Tensor) -> None:
    _warn_of_broadcasting(input, target)
    if not (input._dtype.is_floating_point or target._dtype.is_floating_point):
        raise dtypes.not_implemented_for(name, common_dtype(input, target))


@function(top_level=False)
def mse_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """The mean of the squared differences.

    >>> torch.nn.functional.mse_loss(torch.tensor([1.0, 2.0]), torch.tensor([1.0, 4.0]))
    tensor(2.)
    """
    _check_pair("mse_loss", input, target)
    squares = (input.detach() - target.detach()).square()
    count = squares.numel()

    def derivative(grad: Tensor, input: Tensor, target: Tensor) -> Tensor:
        return 2 * (input - target) * share_of_each(grad, reduction, count)

    return record(
        reduced(squares, reduction, count),
        "MseLossBackward0",
        (input, derivative),
        (target, lambda grad, input, target: -derivative(grad, input, target)),
        input=input,
        target=target,
    )


@function(top_level=False)
def l1_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """The mean of the absolute differences. One very wrong prediction matters less than in `mse_loss`.

    >>> torch.nn.functional.l1_loss(torch.tensor([1.0, 2.0]), torch.tensor([1.0, 5.0]))
    tensor(1.5000)
    """
    _warn_of_broadcasting(input, target)
    distances = (input - target).abs()
    return distances.mean() if reduction == "mean" else reduced(distances, reduction, 1)


def _square_then_straight(input: Tensor, target: Tensor, bend: float, reduction: str) -> Tensor:
    distances = (widened(input) - widened(target)).abs()
    losses = (0.5 * distances * distances).where(distances < bend, bend * (distances - 0.5 * bend))
    return reduced(losses, reduction, losses.numel())


@function(top_level=False)
def huber_loss(input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0) -> Tensor:
    """Half the squared difference up to `delta`, and a straight line beyond it.

    >>> torch.nn.functional.huber_loss(torch.tensor([1.0, 10.0]), torch.zeros(2), "none", delta=2)
    tensor([ 0.5000, 18.0000])
    """
    _check_pair("huber_loss", input, target)
    if delta <= 0:
        raise RuntimeError("huber_loss does not support non-positive values for delta.")
    loss = _square_then_straight(input, target, delta, reduction)
    return renamed(loss.to(common_dtype(input, target)), "HuberLossBackward0")


@function(top_level=False)
def smooth_l1_loss(input: Tensor, target: Tensor, *, reduction: str = "mean", beta: float = 1.0) -> Tensor:
    """`l1_loss`, with its corner rounded off where the difference is below `beta`.

    >>> torch.nn.functional.smooth_l1_loss(torch.tensor([0.5, 10.0]), torch.zeros(2), reduction="none")
    tensor([0.1250, 9.5000])
    """
    if beta == 0:
        return l1_loss(input, target, reduction=reduction)
    _check_pair("smooth_l1_loss", input, target)
    if beta < 0:
        raise RuntimeError("smooth_l1_loss does not support negative values for beta.")
    loss = _square_then_straight(input, target, beta, reduction) / beta
    return renamed(loss.to(common_dtype(input, target)), "SmoothL1LossBackward0")
