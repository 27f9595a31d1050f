"""Convolution: cut the image into windows, and multiply each window by each kernel."""

from __future__ import annotations

import math

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import Gradients, renamed
from tensorlab.autograd.joint import record_together
from tensorlab.core.errors import explained, table
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.nn.functional.compositions import channels_advice, laid_out_as, require_one_dtype
from tensorlab.nn.functional.windows import (
    Sizes,
    Window,
    as_batch,
    batch_first,
    batch_last,
    cut,
    fold_back,
    require_fit,
    window_of,
)
from tensorlab.ops.shapes.joining import cat


def _convolve(input: Tensor, weight: Tensor, bias: Tensor | None, window: Window, groups: int) -> Tensor:
    """The channels are divided into groups, and each group has kernels of its own. Usually there is one."""
    batch, channels, sizes = len(input), input._shape[1], input._shape[2:]
    cells, counts = math.prod(window.size), window.counts(sizes)
    rows, length, places = len(weight) // groups, channels // groups * cells, math.prod(counts) * batch

    def kernels(weight: Tensor) -> Tensor:
        return widened(weight).reshape(groups, rows, length)  # A row for each kernel.

    def windows(input: Tensor) -> Tensor:
        return cut(widened(input), window).view(groups, length, places)  # A column for each window.

    def derivative(grad: Tensor, wanted: list[bool], input: Tensor, weight: Tensor) -> Gradients:
        grad = batch_last(widened(grad)).view(groups, rows, places)
        of_input = of_weight = None
        if wanted[0]:
            of_input = kernels(weight).mT.bmm(grad).view(channels, cells, *counts, batch)
            of_input = fold_back(of_input, window, sizes)
        if wanted[1]:  # The windows are far larger than the input, so they are cut again and not saved.
            of_weight = grad.bmm(windows(input).mT).view(weight._shape)
        return of_input, of_weight, grad.sum(2).view(-1) if wanted[2] else None

    products = kernels(weight.detach()).bmm(windows(input.detach()))
    if bias is not None:
        products += bias.detach().reshape(groups, rows, 1)
    result = (
        laid_out_as(input, batch_first(products.view(len(weight), *counts, batch))).to(input._dtype).detach()
    )
    inputs = input, weight, bias
    return record_together(result, "ConvolutionBackward0", inputs, derivative, input=input, weight=weight)


@function()
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Slide kernels over images. `weight` is [out channels, in channels, height, width].

    `padding` is a width, or "same" to keep the image's size, or "valid" for none.

    >>> torch.nn.functional.conv2d(torch.arange(6.0).view(1, 1, 2, 3), torch.ones(1, 1, 2, 2))
    tensor([[[[ 8., 12.]]]])
    """
    return _convolution(2, input, weight, bias, stride, padding, dilation, groups)


@function()
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Slide kernels along sequences. `weight` is [out channels, in channels, length].

    >>> torch.nn.functional.conv1d(torch.tensor([[[1.0, 4.0, 9.0]]]), torch.tensor([[[-1.0, 1.0]]]))
    tensor([[[3., 5.]]])
    """
    return _convolution(1, input, weight, bias, stride, padding, dilation, groups)


def _convolution(
    dims: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    padding: Sizes | str,
    dilation: Sizes,
    groups: int,
) -> Tensor:
    images = as_batch(f"conv{dims}d", input, dims)
    _check_weight(dims, weight, bias, groups)
    if images._shape[1] != (expected := weight._shape[1] * groups):
        phrase = (
            f"Given groups={groups}, weight of size {list(weight._shape)}, expected input"
            f"{list(images._shape)} to have {expected} channels, but got {images._shape[1]} channels instead"
        )
        advice = channels_advice(input, expected, input.ndim - dims - 1, "in_channels")
        raise explained(RuntimeError, phrase, advice)
    require_one_dtype("Input type ({}) and weight type ({}) should be the same", input, weight, bias)
    window = kernel_window(weight._shape[2:], stride, padding, dilation)
    require_fit("Kernel size can't be greater than actual input size", window, images._shape[2:])
    result = _in_parts(images, weight, bias, window, groups)
    return result if images is input else result.squeeze(0)


def _in_parts(images: Tensor, weight: Tensor, bias: Tensor | None, window: Window, groups: int) -> Tensor:
    """The windows of a whole batch can be huge, so a large batch is done a few images at a time."""
    per_image = images._shape[1] * math.prod(window.size + window.counts(images._shape[2:]))
    at_once = max(images._backend.scratch_size // max(per_image, 1), 1)
    if len(images) <= at_once:
        return _convolve(images, weight, bias, window, groups)
    parts = [_convolve(part, weight, bias, window, groups) for part in images.split(at_once)]
    return renamed(laid_out_as(images, cat(parts)), "ConvolutionBackward0")


def kernel_window(size: tuple[int, ...], stride: Sizes, padding: Sizes | str, dilation: Sizes) -> Window:
    window = window_of(len(size), size, stride, 0 if isinstance(padding, str) else padding, dilation)
    if not isinstance(padding, str) or padding == "valid":
        return window
    if padding != "same":
        raise RuntimeError(f"Invalid padding string: '{padding}'. Choose 'same', 'valid' or a number.")
    if max(window.stride) > 1:
        raise RuntimeError("padding='same' is not supported for strided convolutions")
    spans = window.spans()
    return window._replace(before=tuple((n - 1) // 2 for n in spans), after=tuple(n // 2 for n in spans))


def _check_weight(dims: int, weight: Tensor, bias: Tensor | None, groups: int) -> None:
    if len(weight._shape) != dims + 2:
        rule = f"The weight is [out channels, in channels, {'length' if dims == 1 else 'height, width'}]."
        advice = (
            f"For one kernel on one channel, use kernel[None, None]. {rule}" if weight.ndim == dims else rule
        )
        raise explained(
            RuntimeError, f"weight should have {dims + 2} dimensions", table(weight=weight._shape), advice
        )
    if groups < 1 or not len(weight) or len(weight) % groups:
        raise RuntimeError(f"Given groups={groups}, expected weight to be divisible by groups at dimension 0")
    if bias is not None and bias._shape != weight._shape[:1]:
        shapes = table(weight=weight._shape, bias=bias._shape)
        raise explained(
            RuntimeError, f"expected bias to be 1-dimensional with {len(weight)} elements", shapes
        )
