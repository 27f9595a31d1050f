"""Pooling: cut the image into windows, and keep one number for each."""

from __future__ import annotations

import math
from typing import Any

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import record, renamed
from tensorlab.core import dtypes
from tensorlab.core.arrays import result_like
from tensorlab.core.shapes import Shape, as_int
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.nn.functional.compositions import laid_out_as, require_floats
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
from tensorlab.ops.creation.ranges import arange
from tensorlab.ops.shapes.joining import stack


def _largest(input: Tensor, window: Window) -> tuple[Tensor, Tensor]:
    """The largest value of each window, and which cell of the window holds it."""
    images, sizes = _images(input.detach()), input._shape[-2:]
    lowest = -math.inf if input.is_floating_point() else dtypes.iinfo(input._dtype).min
    windows = cut(images, window, lowest)
    winners = result_like(input, input._backend.arg_extreme(widened(windows)._array, 1, True), dtypes.int64)
    if any(window.before):  # Where the padding ties with the image, the image wins.
        winners = winners.maximum(cut(images.new_ones(1, 1, *sizes), window).argmax(1, keepdim=True))
    cells = arange(math.prod(window.size), device=input._device).view(-1, 1, 1, 1)

    def derivative(grad: Tensor, winners: Tensor) -> Tensor:
        shares = batch_last(_images(grad)).unsqueeze(1).where(winners == cells, 0)
        return _like(grad, fold_back(shares, window, sizes))

    largest = _like(input, batch_first(windows.amax(1))).detach()
    return record(largest, "MaxPool2DWithIndicesBackward0", (input, derivative), winners=winners), winners


def _images(input: Tensor) -> Tensor:
    return as_batch("pooling", input, 2)


def _like(input: Tensor, images: Tensor) -> Tensor:
    return laid_out_as(input, images) if input.ndim == 4 else images[0]


@function(top_level=False)
def max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The largest value of each window. Unless `stride` says otherwise, windows do not overlap.

    >>> torch.nn.functional.max_pool2d(torch.arange(8.0).view(1, 2, 4), 2)
    tensor([[[5., 7.]]])
    """
    window = _window("max_pool2d", input, kernel_size, stride, padding, dilation, ceil_mode)
    if input._dtype is dtypes.bool:
        raise dtypes.not_implemented_for("max_pool2d", input._dtype)
    largest, winners = _largest(input, window)
    if not return_indices:
        return largest
    positions = arange(math.prod(input._shape[-2:]), device=input._device).view(1, 1, *input._shape[-2:])
    choices = cut(positions, window).expand(len(winners), -1, -1, -1, winners._shape[-1])
    return largest, _like(input, batch_first(choices.gather(1, winners).squeeze(1)))


@function(top_level=False)
def max_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The largest value of each window of a sequence.

    >>> torch.nn.functional.max_pool1d(torch.tensor([[1.0, 5.0, 3.0, 2.0]]), 2)
    tensor([[5., 3.]])
    """
    if not return_indices:
        require_floats("max_pool1d", input)
    line, window = _as_row("max_pool1d", input, kernel_size, stride, padding, dilation)
    found = max_pool2d(
        line, window.size, window.stride, window.before, window.dilation, ceil_mode, return_indices
    )
    return tuple(each.squeeze(-2) for each in found) if return_indices else found.squeeze(-2)


@function(top_level=False)
def avg_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window.

    >>> torch.nn.functional.avg_pool2d(torch.arange(8.0).view(1, 2, 4), 2)
    tensor([[[2.5000, 4.5000]]])
    """
    window, sizes = (
        _window("avg_pool2d", input, kernel_size, stride, padding, 1, ceil_mode),
        input._shape[-2:],
    )
    if input._dtype is not dtypes.int64:
        require_floats("avg_pool2d", input)
    if divisor_override == 0:
        raise RuntimeError("divisor must be not zero")
    images = widened(_images(input))
    counted = images.new_ones(1, 1, *sizes)
    cells = _cells_counted(counted, window, count_include_pad)
    means = batch_first(cut(images, window).sum(1) / (divisor_override or cells))
    return renamed(_like(input, means.to(input._dtype)), "AvgPool2DBackward0")


def _cells_counted(ones: Tensor, window: Window, with_padding: bool) -> Tensor:
    """How many values each window holds. What `ceil_mode` adds at the end is never counted."""
    if with_padding:
        ones = ones.new_ones(1, 1, *window._replace(after=window.before).padded(ones._shape[2:]))
        overhang = tuple(after - before for before, after in zip(window.before, window.after, strict=True))
        window = window._replace(before=(0, 0), after=overhang)
    return cut(ones, window).sum(1)


@function(top_level=False)
def avg_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """The mean of each window of a sequence.

    >>> torch.nn.functional.avg_pool1d(torch.tensor([[1.0, 5.0, 3.0, 2.0]]), 2)
    tensor([[3.0000, 2.5000]])
    """
    line, window = _as_row("avg_pool1d", input, kernel_size, stride, padding, 1)
    return avg_pool2d(line, window.size, window.stride, window.before, ceil_mode, count_include_pad).squeeze(
        -2
    )


@function(top_level=False)
def adaptive_avg_pool2d(input: Tensor, output_size: int | tuple[int | None, int | None]) -> Tensor:
    """Take means so that the result has this height and width, whatever the image's. None keeps a size.

    >>> torch.nn.functional.adaptive_avg_pool2d(torch.arange(8.0).view(1, 2, 4), 1)
    tensor([[[3.5000]]])
    """
    asked = output_size if isinstance(output_size, tuple | list) else (output_size, output_size)
    if len(asked) != 2:
        raise RuntimeError("adaptive_avg_pool2d: output_size must be 2")
    if input.ndim < 3:
        raise ValueError("Input dimension should be at least 3: [channels, height, width]")
    counts = [
        size if n is None else as_int(n, "output_size")
        for n, size in zip(asked, input._shape[-2:], strict=True)
    ]
    if counts == [1, 1]:
        return input.mean((-2, -1), keepdim=True)
    require_floats("adaptive_avg_pool2d", _images(input))
    if min(counts) < 1 or 0 in input._shape[-2:]:
        raise RuntimeError(f"adaptive_avg_pool2d: cannot pool {list(input._shape[-2:])} to {counts}")
    means = _means_of_parts(_means_of_parts(widened(input), -1, counts[1]), -2, counts[0])
    return renamed(laid_out_as(input, means.to(input._dtype)), "AdaptiveAvgPool2DBackward0")


def _means_of_parts(input: Tensor, dim: int, count: int) -> Tensor:
    """Where the size does not divide evenly, neighbouring parts share an element."""
    size = input._shape[dim]
    ends = [(part * size // count, math.ceil((part + 1) * size / count)) for part in range(count)]
    return stack([input.narrow(dim, start, stop - start).mean(dim) for start, stop in ends], dim)


def _window(
    name: str,
    input: Tensor,
    size: Sizes,
    stride: Sizes | None,
    padding: Sizes,
    dilation: Sizes,
    ceil_mode: bool,
) -> Window:
    if 0 in as_batch(name, input, 2)._shape[1:]:
        raise RuntimeError(
            f"{name}: Expected non-zero sizes, except for the batch, but got {list(input._shape)}"
        )
    window, sizes = (
        window_of(2, size, stride if stride or stride == 0 else size, padding, dilation),
        input._shape[-2:],
    )
    if any(border > cells // 2 for border, cells in zip(window.before, window.size, strict=True)):
        raise RuntimeError(f"pad should be at most half of effective kernel size, but got pad={padding}")
    if ceil_mode:
        window = window._replace(after=_room_for_a_last_window(window, sizes))
    require_fit("Output size is too small", window, sizes)
    return window


def _room_for_a_last_window(window: Window, sizes: Shape) -> Shape:
    """More padding at the end, so that what is left over gets a window too, if it starts in the image."""
    after = []
    for size, span, stride, border in zip(sizes, window.spans(), window.stride, window.before, strict=True):
        last_start = math.ceil((size + 2 * border - span) / stride) * stride
        fits = 0 <= last_start < border + size
        after.append(last_start + span - border - size if fits else border)
    return tuple(after)


def _as_row(
    name: str, input: Tensor, size: Sizes, stride: Sizes | None, padding: Sizes, dilation: Sizes
) -> tuple[Tensor, Window]:
    """A sequence is an image of height 1."""
    as_batch(name, input, 1)
    line = window_of(1, size, stride if stride or stride == 0 else size, padding, dilation)
    flat = Window((1,), (1,), (1,), (0,), (0,))
    return input.contiguous().unsqueeze(-2), Window(
        *(height + width for height, width in zip(flat, line, strict=True))
    )
