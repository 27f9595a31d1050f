"""Normalisation: shift and scale some values so that their mean is 0 and their variance is 1.

Layer norm does it within each example. Batch norm does it for each channel, across the batch.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import Gradients
from tensorlab.autograd.joint import record_together
from tensorlab.autograd.modes import mode
from tensorlab.backends.plain import Array, Namespace
from tensorlab.core.errors import explained, table
from tensorlab.core.shapes import Shape, as_ints
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.forms.pointwise import pointwise
from tensorlab.nn.functional.compositions import (
    channels_advice,
    is_channels_last,
    require_floats,
    require_one_dtype,
)

Statistics = tuple[Tensor, Tensor]  # The mean and the variance.


def _statistics(input: Tensor, dims: Shape) -> Statistics:
    mean = widened(input).mean(dims, keepdim=True)
    return mean, _squared_distance(input, mean).mean(dims, keepdim=True)


@pointwise(
    input=lambda grad, input, mean: 2 * grad * (input - mean),
    mean=lambda grad, input, mean: 2 * grad * (mean - input),
)
def _squared_distance(xp: Namespace, input: Array, mean: Array) -> Array:
    return (input - mean) ** 2


@pointwise(numbers=["weight", "bias"])
def _rescaled(xp: Namespace, input: Array, mean: Array, scale: Array, weight: Array, bias: Array) -> Array:
    return (input - mean) * scale * weight + bias


def _normalised(
    name: str,
    input: Tensor,
    statistics: Statistics,
    dims: Shape | None,
    eps: float,
    weight: Tensor | None,
    bias: Tensor | None,
    lined_up: Shape,
) -> Tensor:
    """`dims` are those over which the statistics were taken from the input. None, if they were given."""

    def derivative(grad: Tensor, wanted: list[bool], input: Tensor, weight: Tensor | None) -> Gradients:
        # A second derivative has to see where the statistics came from.
        mean, variance = _statistics(input, dims) if dims and mode.recording else statistics
        grad, scale = widened(grad), (variance + eps).rsqrt()
        scores = (input - mean) * scale
        along_scores = grad * scores
        of_weight = along_scores.sum_to_size(lined_up).view(shape) if wanted[1] else None
        of_bias = grad.sum_to_size(lined_up).reshape(shape) if wanted[2] else None
        if weight is not None and input.ndim - len(lined_up) in (dims or ()):
            grad, along_scores = grad * weight.view(lined_up), along_scores * weight.view(lined_up)
        elif weight is not None:  # It is the same for all the values that share a mean, so it can come last.
            scale = scale * weight.view(lined_up)
        if not dims:
            return grad * scale, of_weight, of_bias
        # Each value also moves the mean and the variance.
        by_mean, by_variance = (-scale * each.mean(dims, keepdim=True) for each in (grad, along_scores))
        return by_mean.addcmul(scores, by_variance).addcmul(grad, scale), of_weight, of_bias

    shape = next((each._shape for each in (weight, bias) if each is not None), ())
    learned = [
        plain if each is None else each.detach().view(lined_up) for each, plain in ((weight, 1), (bias, 0))
    ]
    result = _rescaled(input.detach(), statistics[0], (statistics[1] + eps).rsqrt(), *learned)
    inputs = input, weight, bias
    return record_together(result.to(input._dtype), name, inputs, derivative, input=input, weight=weight)


@function(top_level=False)
def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Normalise over the last dimensions, which have this shape. Then multiply by `weight` and add `bias`.

    >>> torch.nn.functional.layer_norm(torch.tensor([[1.0, 3.0], [10.0, 50.0]]), (2,))
    tensor([[-1.0000,  1.0000],
            [-1.0000,  1.0000]])
    """
    shape = as_ints(normalized_shape, "normalized_shape")
    if not shape or input._shape[-len(shape) :] != shape:
        phrase = (
            f"Given normalized_shape={list(shape)}, expected input with shape "
            f"[*, {', '.join(map(str, shape))}], but got input of size{list(input._shape)}"
        )
        advice = f"It works on the last dimensions. For this input: nn.LayerNorm({list(input._shape[-1:])})."
        raise explained(RuntimeError, phrase, advice)
    for name, each in dict(weight=weight, bias=bias).items():
        if each is not None and each._shape != shape:
            shapes = table(**{name: each._shape}, normalized_shape=shape)
            raise explained(RuntimeError, f"Expected {name} to be of same shape as normalized_shape", shapes)
    _check_dtypes("layer_norm", input, weight, bias)
    input = input.contiguous()
    dims = tuple(range(input.ndim - len(shape), input.ndim))
    statistics = _statistics(input.detach(), dims)
    return _normalised("NativeLayerNormBackward0", input, statistics, dims, eps, weight, bias, shape)


@function(top_level=False)
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Normalise each channel. In training it uses the batch's statistics, and updates the running ones.

    >>> torch.nn.functional.batch_norm(torch.tensor([[1.0, 10.0], [3.0, 50.0]]), None, None, training=True)
    tensor([[-1.0000, -1.0000],
            [ 1.0000,  1.0000]])
    """
    if not input.numel():
        return input.clone() if weight is None else input * weight[0] + (0 if bias is None else bias[0])
    input = input if is_channels_last(input) else input.contiguous()
    _check_batch(
        input, training, eps, running_mean=running_mean, running_var=running_var, weight=weight, bias=bias
    )
    lined_up, dims = (input._shape[1],) + (1,) * (input.ndim - 2), (0, *range(2, input.ndim))
    if training:
        mean, variance = _statistics(input.detach(), dims)
        if running_mean is not None and running_var is not None:
            count = _per_channel(input)
            running_mean.data.lerp_(mean.view(-1).to(running_mean), momentum)
            running_var.data.lerp_((variance.view(-1) * (count / (count - 1))).to(running_var), momentum)
    elif running_mean is None or running_var is None:
        raise RuntimeError("running_mean and running_var must be defined in evaluation mode")
    else:
        mean, variance = (
            widened(each.detach()).view(lined_up).clone() for each in (running_mean, running_var)
        )
    name, over = "NativeBatchNormBackward0", dims if training else None
    return _normalised(name, input, (mean, variance), over, eps, weight, bias, lined_up)


def _per_channel(input: Tensor) -> int:
    return math.prod(input._shape[:1] + input._shape[2:])


def _check_batch(input: Tensor, training: bool, eps: float, **per_channel: Tensor | None) -> None:
    if training and _per_channel(input) == 1:
        phrase = f"Expected more than 1 value per channel when training, got input size {input.shape}"
        advice = (
            "One value has no spread to divide by. To predict for one example, call model.eval() first. "
            "If this is the last batch of an epoch, give the DataLoader drop_last=True."
        )
        raise explained(ValueError, phrase, advice)
    if eps < 0 or (training and eps == 0):
        raise ValueError(f"batch_norm eps must be positive, but got {eps}")
    for name, each in per_channel.items():
        if each is not None and each.numel() != input.size(1):
            phrase = f"{name} should contain {input.size(1)} elements not {each.numel()}"
            raise explained(RuntimeError, phrase, channels_advice(input, each.numel(), 1, "num_features"))
    _check_dtypes("batch_norm", input, *per_channel.values())


def _check_dtypes(name: str, input: Tensor, *parameters: Tensor | None) -> None:
    """A narrow float may have float32 parameters."""
    require_floats(name, input)
    others = [each for each in parameters if each is not None and each._dtype is not input._dtype._working]
    require_one_dtype("mixed dtype: the input is {} and the parameters are {}", input, *others)
