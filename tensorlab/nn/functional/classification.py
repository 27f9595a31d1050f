"""Losses for choosing among classes, and for answering yes or no."""

from __future__ import annotations

from typing import Any

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import is_tracked, record, renamed
from tensorlab.autograd.modes import mode
from tensorlab.core import dtypes
from tensorlab.core.arrays import common_device, result_like, working_array
from tensorlab.core.broadcasting import broadcast_pair
from tensorlab.core.errors import cannot_grow, explained, table
from tensorlab.core.promotion import common_dtype
from tensorlab.core.shapes import replaced
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.nn.functional.activations import logsigmoid
from tensorlab.nn.functional.compositions import require_floats
from tensorlab.nn.functional.losses import checked, reduced, share_of_each


def _require_fixed(name: str, **weights: Tensor | None) -> None:
    for argument, weight in weights.items():
        if mode.recording and is_tracked(weight):
            phrase = f"The function '{name}' is not differentiable with respect to argument '{argument}'."
            advice = (
                f"Give {argument}.detach(). To learn it, use reduction='none' and multiply by it yourself."
            )
            raise explained(RuntimeError, phrase, advice)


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
    divisor = weights.sum() if checked(reduction) == "mean" else 1

    def derivative(grad: Tensor, target: Tensor, weight: Tensor | None) -> Tensor:
        """The last two are named only so that a later write to them is noticed."""
        is_right = counted & (classes == xp.arange(shape[dim]).reshape(-1, *[1] * (len(shape) - dim - 1)))
        slopes = result_like(grad, xp.where(is_right, -weights / divisor, 0))
        return slopes * (grad.unsqueeze(dim) if reduction == "none" else grad)

    loss = losses.reshape(replaced(shape, dim)) if reduction == "none" else losses.sum() / divisor
    name = "NllLossBackward0" if len(shape) <= 2 else "NllLoss2DBackward0"
    loss = record(result_like(input, loss), name, (input, derivative), target=target, weight=weight)
    # PyTorch computes these as images, and then views the result.
    return loss.view(loss._shape) if reduction == "none" and len(shape) not in (1, 2, 4) else loss


def _class_dim(scores: Tensor) -> int:
    return 1 if scores.ndim > 1 else 0


def _target_does_not_fit(input: Tensor, target: Tensor, dim: int) -> Exception:
    error: type[Exception] = RuntimeError
    phrase, fix = f"Expected target size {list(replaced(input._shape, dim))}, got {list(target._shape)}", ""
    if not dim or target._shape[:1] != input._shape[:1]:
        error, phrase = ValueError, "Expected input batch_size to match target batch_size"
    elif target._shape == (len(input), 1) and input.ndim == 2:
        phrase, fix = "0D or 1D target tensor expected, multi-target not supported", " Use target.squeeze(1)."
    elif target._shape == input._shape[:-1]:
        fix = " The classes must be dimension 1, and yours seem to be last: use scores.movedim(-1, 1)."
    rule = "The target has one class number for each row of scores."
    return explained(error, phrase, table(input=input._shape, target=target._shape), rule + fix)


def _check_classes(input: Tensor, target: Tensor, dim: int, weight: Tensor | None) -> None:
    expected = input._shape[:dim] + input._shape[dim + 1 :]
    if not input._shape or (target._shape != expected and (dim or target._shape != (1,))):
        raise _target_does_not_fit(input, target, dim)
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
    label_smoothing: float = 0.0,
) -> Tensor:
    """`log_softmax`, then `nll_loss`. The target is class numbers, or probabilities shaped like the scores.

    `label_smoothing` takes that share of the target, and spreads it evenly over all the classes.

    >>> torch.nn.functional.cross_entropy(torch.tensor([[2.0, 0.0, 0.0]]), torch.tensor([0]))
    tensor(0.2395)
    """
    if label_smoothing > 1:
        raise RuntimeError(f"label_smoothing must be between 0.0 and 1.0. Got: {label_smoothing}")
    dim = _class_dim(input)
    if input._shape == target._shape:
        return _against_probabilities(input, target, weight, reduction, label_smoothing)
    logs = input.log_softmax(dim)
    loss = nll_loss(logs, target, weight, ignore_index=ignore_index, reduction=reduction)
    if label_smoothing <= 0:
        return loss
    counted = target != ignore_index
    of_all = -_weighted(logs, weight).sum(dim).masked_fill(~counted, 0)
    count = counted.sum() if weight is None else weight[target[counted].long()].sum()
    return (1 - label_smoothing) * loss + reduced(of_all, reduction, count) * (
        label_smoothing / logs.size(dim)
    )


def _weighted(terms: Tensor, weight: Tensor | None) -> Tensor:
    return terms if weight is None else terms * weight.view(-1, *[1] * (terms.ndim - _class_dim(terms) - 1))


def _against_probabilities(
    scores: Tensor, target: Tensor, weight: Tensor | None, reduction: str, smoothing: float
) -> Tensor:
    if not target.is_floating_point():
        phrase = (
            f"Expected floating point type for target with class probabilities, got {target._dtype._label}"
        )
        advice = (
            "For one-hot rows, use target.float(). Class numbers have one dimension less than the scores."
        )
        raise explained(RuntimeError, phrase, advice)
    dim = _class_dim(scores)
    logs = scores.log_softmax(dim)
    if smoothing > 0:
        target = target * (1 - smoothing) + smoothing / logs.size(dim)
    terms = _weighted(logs * target, weight)
    if reduction == "mean":
        total = -widened(terms).sum()
        count = logs.numel() // max(logs._shape[dim], 1)
        return renamed((total / count).to(terms._dtype), "DivBackward1")
    return -reduced(terms.sum(dim), reduction, 1)


@function(top_level=False)
def binary_cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, *, reduction: str = "mean"
) -> Tensor:
    """The loss for yes-or-no answers, from probabilities. One answer costs at most 100.

    >>> torch.nn.functional.binary_cross_entropy(torch.tensor([0.9, 0.9]), torch.tensor([1.0, 0.0]))
    tensor(1.2040)
    """
    _check_answers("binary_cross_entropy", input, target)
    if target._dtype is not input._dtype:
        phrase = f"Found dtype {target._dtype._label} but expected {input._dtype._label}"
        raise explained(RuntimeError, phrase, f"Use target.to({input._dtype}).")
    chances, answers = widened(input.detach()), widened(target.detach())
    _require_probabilities("input", chances, "For raw scores, use nn.BCEWithLogitsLoss, or sigmoid first.")
    _require_probabilities("target", answers, "Yes is 1, and no is 0.")
    _require_fixed("binary_cross_entropy", weight=weight)
    scale, count = _scale_for(input, weight), input.numel()

    def of_input(grad: Tensor, input: Tensor, target: Tensor, scale: Any) -> Tensor:
        input = widened(input)
        slopes = (input - target) / (input * (1 - input)).clamp(min=1e-12)
        return slopes * scale * share_of_each(grad, reduction, count)

    def of_target(grad: Tensor, input: Tensor, scale: Any) -> Tensor:
        return (
            ((-widened(input)).log1p() - widened(input).log()) * scale * share_of_each(grad, reduction, count)
        )

    yes, no = chances.log().clamp(min=-100), (-chances).log1p().clamp(min=-100)
    loss = reduced(((answers - 1) * no - answers * yes) * scale, reduction, count).to(input._dtype)
    inputs = (input, of_input), (target, of_target)
    return record(loss, "BinaryCrossEntropyBackward0", *inputs, input=input, target=target, scale=scale)


def _require_probabilities(name: str, values: Tensor, advice: str) -> None:
    if not ((values >= 0) & (values <= 1)).all():
        found = f"They run from {values.min().item():.4g} to {values.max().item():.4g}."
        raise explained(
            RuntimeError, f"all elements of {name} should be between 0 and 1", f"{found} {advice}"
        )


def _check_answers(name: str, input: Tensor, target: Tensor) -> None:
    if input._shape != target._shape:
        phrase = f"Target size ({target.shape}) must be the same as input size ({input.shape})"
        fix = "Give them one shape: target.view_as(input)."
        if input.numel() != target.numel():
            fix = "To choose one of several classes, use nn.CrossEntropyLoss."
        raise explained(ValueError, phrase, f"Each output has one yes-or-no answer. {fix}")
    require_floats(name, input)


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
    _check_answers("binary_cross_entropy_with_logits", input, target)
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
        return slopes * scale * share_of_each(grad, reduction, count)

    def of_target(grad: Tensor, input: Tensor, scale: Any, yes_scale: Any) -> Tensor:
        slopes = logsigmoid(-widened(input)) - yes_scale * logsigmoid(widened(input))
        return slopes * scale * share_of_each(grad, reduction, count)

    scores, answers = widened(input.detach()), widened(target.detach())
    losses = ((answers - 1) * logsigmoid(-scores) - yes_scale * answers * logsigmoid(scores)) * scale
    return record(
        reduced(losses, reduction, count).to(common_dtype(input, target)),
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
