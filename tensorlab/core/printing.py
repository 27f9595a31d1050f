"""How a tensor prints: character for character as in PyTorch."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.devices import get_default_device
from tensorlab.core.tensor import Tensor


@dataclass(frozen=True)
class PrintOptions:
    precision: int = 4
    threshold: float = 1000
    edgeitems: int = 3
    linewidth: int = 80
    sci_mode: bool | None = None


PROFILES = {
    "default": PrintOptions(),
    "short": PrintOptions(precision=2, edgeitems=2),
    "full": PrintOptions(threshold=math.inf),
}
options = PROFILES["default"]
PREFIX = "tensor("


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Choose how tensors print. One with over `threshold` elements shows `edgeitems` at each end.

    >>> torch.set_printoptions(precision=2)
    >>> torch.tensor(torch.pi)
    tensor(3.14)
    >>> torch.set_printoptions(profile="default")
    """
    global options
    if profile is not None and profile not in PROFILES:
        raise ValueError(f"There is no print profile {profile!r}. Choose from {', '.join(PROFILES)}.")
    given: dict[str, Any] = dict(
        precision=precision, threshold=threshold, edgeitems=edgeitems, linewidth=linewidth
    )
    changes = {name: value for name, value in given.items() if value is not None}
    options = replace(PROFILES[profile] if profile else options, sci_mode=sci_mode, **changes)


class NumberFormat:
    """One notation and one width for all the numbers shown, so that columns line up."""

    def __init__(self, shown: np.ndarray, floats: bool) -> None:
        self.floats, self.whole, self.scientific, self.width = floats, True, False, 1
        sample = shown[np.isfinite(shown) & (shown != 0)] if floats else shown.ravel()
        if floats and sample.size:
            smallest, largest = float(np.abs(sample).min()), float(np.abs(sample).max())
            self.whole = bool((sample == np.ceil(sample)).all())
            self.scientific = largest / smallest > 1000 or largest > 1e8 or smallest < 1e-4
        if options.sci_mode is not None and sample.size:
            self.scientific = options.sci_mode
        self.width = max((len(self(number)) for number in sample.tolist()), default=1)

    def __call__(self, number: float) -> str:
        if not self.floats:
            text = str(number)
        elif self.scientific:
            text = f"{number:.{options.precision}e}"
        elif self.whole:
            text = f"{number:.0f}" + ("." if math.isfinite(number) else "")
        else:
            text = f"{number:.{options.precision}f}"
        return text.rjust(self.width)


def elements_text(tensor: Tensor, indent: int) -> str:
    """The nested brackets. Only the elements that will be shown are read."""
    if 0 in tensor._shape:
        return "[]"
    edge, array = options.edgeitems, tensor._array
    summarised = math.prod(tensor._shape) > options.threshold
    cut = [summarised and size > 2 * edge for size in tensor._shape]
    if any(cut):
        kept = [
            np.r_[:edge, size - edge : size] if is_cut else np.arange(size)
            for size, is_cut in zip(tensor._shape, cut, strict=True)
        ]
        array = array[tuple(tensor._backend.from_host(positions) for positions in np.ix_(*kept))]
    floats = tensor._dtype.is_floating_point
    shown = tensor._backend.to_host(array)
    shown = shown.astype(np.float64) if floats else shown
    number_format = NumberFormat(shown, floats)

    def nested(values: Any, dim: int) -> str:
        depth = len(cut) - dim
        if depth == 0:
            return number_format(values)
        parts = [nested(value, dim + 1) for value in values]
        if cut[dim]:
            parts.insert(edge, " ..." if depth == 1 and edge else "...")
        if depth == 1:
            per_line = max(1, (options.linewidth - indent - dim) // (number_format.width + 2))
            parts = [", ".join(parts[start : start + per_line]) for start in range(0, len(parts), per_line)]
        return "[" + ("," + "\n" * max(depth - 1, 1) + " " * (indent + dim + 1)).join(parts) + "]"

    return nested(shown.tolist(), 0)


def device_notes(tensor: Tensor) -> list[str]:
    return [f"device='{tensor._device}'"] if tensor.is_cuda or get_default_device().type != "cpu" else []


def dtype_notes(tensor: Tensor, has_elements: bool = True) -> list[str]:
    """The dtype is left out when the printed numbers give it away."""
    evident = [dtypes.get_default_dtype(), *([dtypes.int64, dtypes.bool] if has_elements else [])]
    return [] if tensor._dtype in evident else [f"dtype={tensor._dtype}"]


def autograd_notes(tensor: Tensor) -> list[str]:
    if tensor._has_lost_history():
        return ["grad_fn=<Invalid>"]
    if (node := tensor.grad_fn) is not None:
        return [f"grad_fn=<{type(node).__name__}>"]
    return ["requires_grad=True"] if tensor.requires_grad else []


def with_notes(text: str, notes: list[str], new_line: bool = False) -> str:
    """Append the notes and the closing bracket, wrapping at the line width."""
    used = len(text) - text.rfind("\n") + 1
    for note in notes:
        if new_line or used + len(note) + 2 > options.linewidth:
            text += f",\n{' ' * len(PREFIX)}{note}"
            used, new_line = len(PREFIX) + len(note), False
        else:
            text += f", {note}"
            used += len(note) + 2
    return text + ")"


def tensor_text(tensor: Tensor) -> str:
    empty = 0 in tensor._shape
    shape_is_hidden = tensor.ndim != 1 if empty else not options.edgeitems
    size_notes = [f"size={tensor._shape}"] if shape_is_hidden else []
    notes = device_notes(tensor) + size_notes + dtype_notes(tensor, not empty) + autograd_notes(tensor)
    return with_notes(PREFIX + elements_text(tensor, len(PREFIX)), notes)
