"""Adding a border to a tensor: of one value, or of its own elements."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import record
from tensorlab.core.numbers import as_number
from tensorlab.core.shapes import as_ints, replaced
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import function
from tensorlab.ops.creation.ranges import arange

Borders = dict[int, tuple[int, int]]  # For each padded dimension, the widths before and after.


@function(top_level=False)
def pad(input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None) -> Tensor:
    """Add a border. `pad` is (before, after) for the last dimension, then for the one before it, and so on.

    The border holds `value`, or with another `mode` it will "reflect", "replicate" or be "circular".

    >>> torch.nn.functional.pad(torch.tensor([1, 2]), (1, 2))
    tensor([0, 1, 2, 0, 0])
    """
    widths = as_ints(pad, "pad")
    if len(widths) % 2 or len(widths) > 2 * input.ndim:
        raise RuntimeError(
            "Padding length must be divisible by 2, "
            f"and at most twice the {input.ndim} dimensions of the input"
        )
    borders = {input.ndim - 1 - n: (widths[2 * n], widths[2 * n + 1]) for n in range(len(widths) // 2)}
    if mode == "constant":
        return _padded_with(0 if value is None else as_number(value, "value"), input, borders)
    if mode not in ("reflect", "replicate", "circular") or not _has_batch_and_image(input, borders):
        raise NotImplementedError(
            f"Padding mode {mode!r} is unknown, or needs one or two leading dimensions that are not padded"
        )
    if value:
        raise RuntimeError(f'Padding mode "{mode}" doesn\'t take in value argument')
    return _padded_from_itself(input, borders, mode)


def _has_batch_and_image(input: Tensor, borders: Borders) -> bool:
    return 1 <= len(borders) <= 3 and input.ndim - len(borders) in (1, 2)


def _padded_with(value: Number, input: Tensor, borders: Borders) -> Tensor:
    """A negative width cuts. So the derivative is padding too, with each width negated."""
    kept = input.detach()
    for dim, (before, after) in borders.items():
        kept = kept.narrow(dim, max(-before, 0), kept.size(dim) + min(before, 0) + min(after, 0))
    padded = input.new_full(
        [size + sum(borders.get(dim, ())) for dim, size in enumerate(input._shape)], value
    )
    middle = padded.data
    for dim, (before, _) in borders.items():
        middle = middle.narrow(dim, max(before, 0), kept.size(dim))
    middle.copy_(kept)
    negated = {dim: (-before, -after) for dim, (before, after) in borders.items()}
    return record(padded, "ConstantPadNdBackward0", (input, lambda grad: _padded_with(0, grad, negated)))


def _padded_from_itself(input: Tensor, borders: Borders, mode: str) -> Tensor:
    sources = {dim: _sources(input, dim, *widths, mode) for dim, widths in borders.items()}
    padded, shape = input.detach(), input._shape
    for dim, positions in sources.items():
        padded = padded.index_select(dim, positions)

    def derivative(grad: Tensor) -> Tensor:
        grad = widened(grad)
        for dim, positions in sources.items():
            grad = grad.new_zeros(replaced(grad._shape, dim, shape[dim])).index_add_(dim, positions, grad)
        return grad

    kind = {"reflect": "Reflection", "replicate": "Replication"}.get(mode)
    return record(padded, f"{kind}Pad{len(borders)}DBackward0" if kind else "CopySlices", (input, derivative))


def _sources(input: Tensor, dim: int, before: int, after: int, mode: str) -> Tensor:
    """For each position along the padded dimension, the input's position that it copies."""
    size = input._shape[dim]
    widest = {"replicate": math.inf, "reflect": size - 1, "circular": size}[mode]
    if size + before + after < 1 or max(before, after) > widest:
        raise RuntimeError(f"Padding size ({before}, {after}) does not suit dimension {dim}, of size {size}")
    positions, last = arange(-before, size + after, device=input._device), size - 1
    if mode == "replicate":
        return positions.clamp(0, last)
    if mode == "reflect":
        return last - (last - positions.abs()).abs()
    start = max(-before, 0)
    return (positions - start) % (size - start + min(after, 0)) + start
