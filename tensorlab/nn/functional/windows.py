"""Windows that slide over an image. Convolution and pooling both begin by cutting them out.

An image is [batch, channels, height, width], and a sequence is [batch, channels, length].
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import record, renamed
from tensorlab.core import dtypes
from tensorlab.core.errors import explained, table
from tensorlab.core.shapes import Shape, one_or_many
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import function
from tensorlab.nn.functional.compositions import require_floats

Sizes: TypeAlias = int | Sequence[int]  # One number for all the dimensions, or one for each.


class Window(NamedTuple):
    """Each field has one number for each dimension along which the window slides."""

    size: Shape
    stride: Shape  # How far it moves at each step.
    dilation: Shape  # How far apart its own cells are.
    before: Shape  # The padding at each end.
    after: Shape

    def spans(self) -> Shape:
        return tuple((size - 1) * gap + 1 for size, gap in zip(self.size, self.dilation, strict=True))

    def padded(self, sizes: Shape) -> Shape:
        return tuple(map(sum, zip(self.before, sizes, self.after, strict=True)))

    def counts(self, sizes: Shape) -> Shape:
        """In how many places the window fits."""
        steps = zip(self.padded(sizes), self.spans(), self.stride, strict=True)
        return tuple((padded - span) // stride + 1 for padded, span, stride in steps)

    def unpadded(self, sizes: Shape) -> tuple[slice, ...]:
        return tuple(slice(start, start + size) for start, size in zip(self.before, sizes, strict=True))

    def tracks(self, sizes: Shape) -> Iterator[tuple[slice, ...]]:
        """For each cell of the window, the slices of the padded image that it passes over."""
        along = zip(self.spans(), self.dilation, self.stride, self.counts(sizes), strict=True)
        return itertools.product(
            *[
                [slice(cell, cell + count * stride, stride) for cell in range(0, span, gap)]
                for span, gap, stride, count in along
            ]
        )


def cut(images: Tensor, window: Window, fill: Number = 0) -> Tensor:
    """[batch, channels, *sizes] becomes [channels, cells of a window, *places of the window, batch].

    The batch goes last, so that even a narrow image is copied in long runs.
    """
    (batch, channels), sizes = images._shape[:2], images._shape[2:]
    padded = batch_last(images.detach())
    if any(window.before + window.after):
        inside, padded = padded, images.new_full((channels, *window.padded(sizes), batch), fill)
        padded._array[:, *window.unpadded(sizes)] = inside._array
    windows = images.new_empty((channels, math.prod(window.size), *window.counts(sizes), batch))
    for cell, track in enumerate(window.tracks(sizes)):
        windows._backend.assign(windows._array[:, cell], padded._array[:, *track])
    return record(windows, "Im2ColBackward0", (images, lambda grad: fold_back(grad, window, sizes)))


def fold_back(windows: Tensor, window: Window, sizes: Shape) -> Tensor:
    """Add each window to the place that it was cut from. This and `cut` are each other's derivatives."""
    cells = widened(windows.detach())
    padded = cells.new_zeros((len(windows), *window.padded(sizes), windows._shape[-1]))
    for cell, track in enumerate(window.tracks(sizes)):
        covered = padded._array[:, *track]
        covered += cells._array[:, cell]
    images = batch_first(padded[:, *window.unpadded(sizes)]).to(windows._dtype).detach()
    return record(images, "Col2ImBackward0", (windows, lambda grad: cut(grad, window)))


def batch_last(images: Tensor) -> Tensor:
    return images.flatten(1).t().contiguous().view(*images._shape[1:], len(images))


def batch_first(images: Tensor) -> Tensor:
    return images.flatten(0, -2).t().contiguous().view(images._shape[-1], *images._shape[:-1])


def for_each_dim(value: Sizes, dims: int, name: str, least: int = 1) -> Shape:
    values = one_or_many(value, name)
    if len(values) not in (1, dims):
        raise RuntimeError(f"expected {name} to be a single integer value or a list of {dims}, got {value}")
    if min(values) < least:
        raise RuntimeError(f"{name} should be {'greater than zero' if least else 'non-negative'}: {value}")
    return values * (dims // len(values))


def window_of(dims: int, size: Sizes, stride: Sizes, padding: Sizes, dilation: Sizes) -> Window:
    border = for_each_dim(padding, dims, "padding", least=0)
    named = dict(kernel_size=size, stride=stride, dilation=dilation)
    size, stride, dilation = (for_each_dim(value, dims, name) for name, value in named.items())
    return Window(size, stride, dilation, border, border)


def as_batch(name: str, input: Tensor, dims: int) -> Tensor:
    """One image by itself is a batch of one."""
    if input.ndim in (dims + 1, dims + 2):
        return input if input.ndim == dims + 2 else input.unsqueeze(0)
    phrase = (
        f"Expected {dims + 1}D (unbatched) or {dims + 2}D (batched) input to {name}, "
        f"but got input of size: {list(input._shape)}"
    )
    sizes = "length" if dims == 1 else "height, width"
    advice = f"The layer takes [batch, channels, {sizes}]."
    if input.ndim < dims + 1:
        advice += f" Give it those dimensions, with x.reshape(-1, channels, {sizes})."
    raise explained(RuntimeError, phrase, advice)


def require_fit(phrase: str, window: Window, sizes: Shape) -> None:
    if min(window.counts(sizes)) < 1 or 0 in sizes:
        advice = (
            "The window must fit inside the padded image, and each layer before this one may have made "
            "the image smaller. Use a smaller kernel, more padding, or fewer layers that shrink it."
        )
        raise explained(
            RuntimeError, phrase, table(image=window.padded(sizes), window=window.spans()), advice
        )


@function(top_level=False)
def unfold(
    input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    """Each window of an image as a column: [batch, channels × cells of a window, places].

    >>> torch.nn.functional.unfold(torch.arange(6.0).view(1, 1, 2, 3), 2)
    tensor([[[0., 1.],
             [1., 2.],
             [3., 4.],
             [4., 5.]]])
    """
    images, window = as_batch("unfold", input, 2), window_of(2, kernel_size, stride, padding, dilation)
    _require_floats_or_bools("im2col_out_cpu", input)
    require_fit("The calculated shape of the array of sliding blocks is too small", window, images._shape[2:])
    columns = batch_first(cut(images, window).flatten(2, 3).flatten(0, 1))
    return renamed(columns if input.ndim == 4 else columns[0], "Im2ColBackward0")


@function(top_level=False)
def fold(
    input: Tensor,
    output_size: Sizes,
    kernel_size: Sizes,
    dilation: Sizes = 1,
    padding: Sizes = 0,
    stride: Sizes = 1,
) -> Tensor:
    """Put the columns of `unfold` back into an image. Where windows overlap, their values add up.

    >>> torch.nn.functional.fold(torch.ones(1, 4, 2), (2, 3), 2)
    tensor([[[[1., 2., 1.],
              [1., 2., 1.]]]])
    """
    columns, window = as_batch("fold", input, 1), window_of(2, kernel_size, stride, padding, dilation)
    _require_floats_or_bools("col2im_out_cpu", input)
    sizes = for_each_dim(output_size, 2, "output_size")
    cells, counts = math.prod(window.size), window.counts(sizes)
    if columns._shape[1] % cells or min(counts) < 1 or columns._shape[2] != math.prod(counts):
        phrase = "Expected size of input's dimensions to match the calculated number of sliding blocks"
        rule = f"An image of {list(sizes)} needs [batch, channels × {cells}, {math.prod(counts)}]."
        raise explained(RuntimeError, phrase, table(input=input._shape), rule)
    windows = batch_last(columns).view(columns._shape[1] // cells, cells, *counts, len(columns))
    images = fold_back(windows, window, sizes)
    return renamed(images if input.ndim == 3 else images[0], "Col2ImBackward0")


def _require_floats_or_bools(name: str, input: Tensor) -> None:
    if input._dtype is not dtypes.bool:
        require_floats(name, input)
