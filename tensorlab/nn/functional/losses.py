"""Losses: one number for how wrong some predictions are."""

from __future__ import annotations

from typing import Any

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import is_tracked, record
from tensorlab.autograd.modes import mode
from tensorlab.core import dtypes
from tensorlab.core.arrays import common_device, result_like, working_array
from tensorlab.core.broadcasting import broadcast_pair
from tensorlab.core.errors import cannot_grow, explained, table, warn
from tensorlab.core.promotion import common_dtype
from tensorlab.core.shapes import replaced
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function


def _checked(reduction: str) -> str:
    if reduction not in ("none", "sum", "mean"):
        raise ValueError(f"{reduction} is not a valid value for reduction. Choose 'mean', 'sum' or 'none'.")
    return reduction


def _reduced(losses: Tensor, reduction: str, count: int) -> Tensor:
    if _checked(reduction) == "none":
        return losses
    return losses.sum() if reduction == "sum" else losses.sum() / count


def _share_of_each(grad: Tensor, reduction: str, count: int) -> Tensor:
    """The derivative of `_reduced`."""
    return grad / count if reduction == "mean" else grad


def _require_fixed(name: str, **weights: Tensor | None) -> None:
    for argument, weight in weights.items():
        if mode.recording and is_tracked(weight):
            phrase = f"The function '{name}' is not differentiable with respect to argument '{argument}'."
            advice = (
                f"Give {argument}.detach(). To learn it, use reduction='none' and multiply by it yourself."
            )
            raise explained(RuntimeError, phrase, advice)


@function(top_level=False)
def mse_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """The mean of the squared differences.

    >>> torch.nn.functional.mse_loss(torch.tensor([1.0, 2.0]), torch.tensor([1.0, 4.0]))
    tensor(2.)
    """
    if input._shape != target._shape:
        warn(
            f"Using a target size ({target.shape}) that is different to the input size ({input.shape}). "
            "They will broadcast, which is rarely what is meant."
        )
    if not (input._dtype.is_floating_point or target._dtype.is_floating_point):
        raise dtypes.not_implemented_for("mse_loss", common_dtype(input, target))
    squares = (input.detach() - target.detach()).square()
    count = squares.numel()

    def derivative(grad: Tensor, input: Tensor, target: Tensor) -> Tensor:
        return 2 * (input - target) * _share_of_each(grad, reduction, count)

    return record(
        _reduced(squares, reduction, count),
        "MseLossBackward0",
        (input, derivative),
        (target, lambda grad, input, target: -derivative(grad, input, target)),
        input=input,
        target=target,
    )


@function(top_level=False)
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    """Minus the log-probability given to each right class. `input` is [batch, classes], `target` is [batch].

    >>> torch.nn.functional.nll_loss(torch.tensor([[-0.1, -2.3]]), torch.tensor([1]))
    tensor(2.3000)
    """
    shape, dim = input._shape, _class_dim(input)
    _check_classes(input, target, dim, weight)
    _require_fixed("nll_loss_forward", weight=weight)
    backend = common_device(input, target, input if weight is None else weight)._backend
    xp, scores = backend.xp, working_array(input)
    classes = target._array.astype("int64").reshape(replaced(shape, dim, 1))
    counted = classes != ignore_index
    classes = classes * counted
    for extreme in backend.bounds(classes) if classes.size else ():
        if not 0 <= extreme < shape[dim]:
            raise explained(
                IndexError, f"Target {extreme} is out of bounds.", f"The classes are 0 to {shape[dim] - 1}."
            )
    weights = counted.astype(scores.dtype) if weight is None else working_array(weight)[classes] * counted
    losses = xp.where(counted, -backend.gather(scores, classes, dim) * weights, 0)
    divisor = weights.sum() if _checked(reduction) == "mean" else 1

    def derivative(grad: Tensor, target: Tensor, weight: Tensor | None) -> Tensor:
        """The last two are named only so that a later write to them is noticed."""
        is_right = counted & (classes == xp.arange(shape[dim]).reshape(-1, *[1] * (len(shape) - dim - 1)))
        slopes = result_like(grad, xp.where(is_right, -weights / divisor, 0))
        return slopes * (grad.unsqueeze(dim) if reduction == "none" else grad)

    loss = losses.reshape(replaced(shape, dim)) if reduction == "none" else losses.sum() / divisor
    name = "NllLossBackward0" if len(shape) <= 2 else "NllLoss2DBackward0"
    return record(result_like(input, loss), name, (input, derivative), target=target, weight=weight)


def _class_dim(scores: Tensor) -> int:
    return 1 if scores.ndim > 1 else 0


def _check_classes(input: Tensor, target: Tensor, dim: int, weight: Tensor | None) -> None:
    expected = input._shape[:dim] + input._shape[dim + 1 :]
    if not input._shape or (target._shape != expected and (dim or target._shape != (1,))):
        error = ValueError if not dim or target._shape[:1] != expected[:1] else RuntimeError
        shapes = table(input=input._shape, target=target._shape)
        raise explained(
            error,
            "Expected input batch_size to match target batch_size",
            shapes,
            "The target has one class number for each row of scores.",
        )
    if not input.is_floating_point():
        raise dtypes.not_implemented_for("nll_loss", input._dtype)
    if target._dtype not in (dtypes.int64, dtypes.uint8):
        raise explained(
            RuntimeError,
            f"expected target dtype to be Long or Byte, but got {target._dtype._label}",
            "Use target.long().",
        )
    if weight is not None and weight._dtype is not input._dtype:
        phrase = f"expected scalar type {input._dtype._label} but found {weight._dtype._label}"
        raise explained(
            RuntimeError, phrase, "Give the weights the dtype of the scores: weight.to(input.dtype)."
        )
    if weight is not None and weight._shape != (input._shape[dim],):
        raise RuntimeError(
            f"weight tensor should be defined either for all {input._shape[dim]} classes or no classes"
        )


@function(top_level=False)
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    """`log_softmax`, then `nll_loss`. The target is class numbers, or probabilities shaped like the scores.

    >>> torch.nn.functional.cross_entropy(torch.tensor([[2.0, 0.0, 0.0]]), torch.tensor([0]))
    tensor(0.2395)
    """
    dim = _class_dim(input)
    if input._shape != target._shape:
        return nll_loss(
            input.log_softmax(dim), target, weight, ignore_index=ignore_index, reduction=reduction
        )
    if not target.is_floating_point():
        raise RuntimeError(
            f"Expected floating point type for target with class probabilities, got {target._dtype._label}"
        )
    terms = input.log_softmax(dim) * target
    if weight is not None:
        terms = terms * weight.view(-1, *[1] * (input.ndim - dim - 1))
    if reduction == "mean":
        total = -terms.sum()
        count = input.numel() // max(input._shape[dim], 1)
        return record(total.detach() / count, "DivBackward1", (total, lambda grad: grad / count))
    return -_reduced(terms.sum(dim), reduction, 1)


@function(top_level=False)
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """The loss for yes-or-no answers, from scores before the sigmoid. Large scores do not overflow.

    >>> scores, answers = torch.tensor([3.0, 3.0]), torch.tensor([1.0, 0.0])
    >>> torch.nn.functional.binary_cross_entropy_with_logits(scores, answers)
    tensor(1.5486)
    """
    if input._shape != target._shape:
        raise ValueError(f"Target size ({target.shape}) must be the same as input size ({input.shape})")
    if not input.is_floating_point():
        raise dtypes.not_implemented_for("binary_cross_entropy_with_logits", input._dtype)
    if not target.is_floating_point():
        raise explained(
            RuntimeError,
            f"result type Float can't be cast to the desired output type {target._dtype._label}",
            "Use target.float().",
        )
    _require_fixed("binary_cross_entropy_with_logits", weight=weight, pos_weight=pos_weight)
    scale, yes_scale = _scale_for(input, weight), _scale_for(input, pos_weight)
    count = input.numel()

    def of_input(grad: Tensor, input: Tensor, target: Tensor, scale: Any, yes_scale: Any) -> Tensor:
        input, target = widened(input), widened(target)
        slopes = (1 - target + yes_scale * target) * input.sigmoid() - yes_scale * target
        return slopes * scale * _share_of_each(grad, reduction, count)

    def of_target(grad: Tensor, input: Tensor, scale: Any, yes_scale: Any) -> Tensor:
        slopes = yes_scale * _surprise(widened(input)) - _surprise(-widened(input))
        return slopes * scale * _share_of_each(grad, reduction, count)

    scores, answers = widened(input.detach()), widened(target.detach())
    losses = (yes_scale * answers * _surprise(scores) + (1 - answers) * _surprise(-scores)) * scale
    return record(
        _reduced(losses, reduction, count).to(common_dtype(input, target)),
        "BinaryCrossEntropyWithLogitsBackward0",
        (input, of_input),
        (target, of_target),
        input=input,
        target=target,
        scale=scale,
        yes_scale=yes_scale,
    )


def _scale_for(input: Tensor, weight: Tensor | None) -> Tensor | int:
    if weight is None:
        return 1
    if (joint := broadcast_pair(input._shape, weight._shape)) != input._shape:
        raise cannot_grow(input._shape, joint, "Weights may stretch to the scores' shape, but not beyond it.")
    return weight.to(input._dtype)


def _surprise(score: Tensor) -> Tensor:
    """`-log(sigmoid(score))`, written so that no step overflows."""
    return (-score.abs()).exp().log1p() - score.clamp(max=0)
