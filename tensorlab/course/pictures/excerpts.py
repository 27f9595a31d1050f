"""Read the part of a tensor that fits in a picture, through the API that both libraries share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tensorlab.course.base.library import short_name

Index = tuple[int, ...]
DIGITS = 4
MAX_CELLS = 200
MAX_SIDE = 12
MAX_WITH_FOCUS = 600  # Cells. The explorers' tensors are smaller, so all that they mark is drawn.
# When a tensor is too large, how many positions are kept along its last dims, from the right.
KEPT_POSITIONS = {3: (6, 4, 3), 4: (3, 3, 2, 2), 5: (3, 3, 2, 2, 2)}


@dataclass(frozen=True)
class Excerpt:
    shape: tuple[int, ...]
    kept: list[list[int]]  # For each dim, the positions that were read.
    values: dict[Index, Any]
    facts: str  # dtype, device and the like.

    @property
    def is_whole(self) -> bool:
        return len(self.values) == math.prod(self.shape)


def read(tensor: Any, *focus: Index) -> Excerpt:
    """Read a tensor or an ndarray: all of a small one, the corners of a large one, and the `focus`.

    The first cell of the focus is always read, and the others while there is room.
    """
    shape = tuple(tensor.shape)
    kept = _kept_positions(shape)
    if any(i not in positions for index in focus for i, positions in zip(index, kept, strict=True)):
        kept = _around(focus, kept, shape)
    if 0 in shape:
        return Excerpt(shape, kept, {}, facts(tensor))
    if isinstance(tensor, np.ndarray):
        block = tensor[np.ix_(*kept)] if shape else tensor
    elif is_sparse(tensor):
        block = _read_sparse(tensor.detach(), kept)
    else:
        block = _read_strided(tensor.detach(), kept)
    indices = (tuple(kept[dim][i] for dim, i in enumerate(place)) for place in np.ndindex(block.shape))
    return Excerpt(shape, kept, dict(zip(indices, block.ravel().tolist(), strict=True)), facts(tensor))


def is_sparse(tensor: Any) -> bool:
    return "sparse" in str(getattr(tensor, "layout", ""))


def facts(tensor: Any) -> str:
    if isinstance(tensor, np.ndarray):
        return tensor.dtype.name
    words = [short_name(tensor.dtype), str(tensor.device)]
    if is_sparse(tensor):
        words.append(short_name(tensor.layout))
    if tensor.requires_grad:
        words.append("requires_grad")
    return " · ".join(words)


def _kept_positions(shape: tuple[int, ...]) -> list[list[int]]:
    small = math.prod(shape) <= MAX_CELLS
    limits = KEPT_POSITIONS.get(min(len(shape), 5), (8, 8))
    kept = []
    for from_right, size in enumerate(reversed(shape)):
        limit = limits[from_right] if from_right < len(limits) else 1
        if size <= (MAX_SIDE if small or len(shape) <= 2 else limit):
            kept.append(list(range(size)))
        else:
            tail = max(limit // 3, 1) if limit > 1 else 0
            kept.append([*range(limit - tail), *range(size - tail, size)])
    return kept[::-1]


def _around(focus: Sequence[Index], kept: list[list[int]], shape: tuple[int, ...]) -> list[list[int]]:
    """The corners give way to the focus, so that the picture stays narrow enough to see it."""
    chosen = [
        {*ends[:2], ends[-1]} if len(ends) < size else {*ends} for ends, size in zip(kept, shape, strict=True)
    ]
    for count, index in enumerate(focus):
        wider = [{*positions, i} for positions, i in zip(chosen, index, strict=True)]
        if count == 0 or math.prod(map(len, wider)) <= MAX_WITH_FOCUS:
            chosen = wider
    return [sorted(positions) for positions in chosen]


def _read_strided(tensor: Any, kept: list[list[int]], dim: int = 0) -> np.ndarray:
    # Slices are views, so nothing but the cells that are drawn is copied, or leaves the GPU.
    if dim == len(kept):
        return np.array(tensor.tolist(), dtype=object)
    runs = np.split(kept[dim], np.flatnonzero(np.diff(kept[dim]) > 1) + 1)
    pieces = [tensor[(slice(None),) * dim + (slice(int(run[0]), int(run[-1]) + 1),)] for run in runs]
    return np.concatenate([_read_strided(piece, kept, dim + 1) for piece in pieces], axis=dim)


def _read_sparse(tensor: Any, kept: list[list[int]]) -> np.ndarray:
    if tensor.numel() <= 1_000_000:
        return _read_strided(tensor.to_dense(), kept)
    entries = tensor.to_sparse().coalesce()
    indices, values = (np.array(part.tolist()) for part in (entries.indices(), entries.values()))
    block = np.zeros([len(positions) for positions in kept], values.dtype)
    visible = np.all([np.isin(along, kept[dim]) for dim, along in enumerate(indices)], axis=0)
    for index, value in zip(indices.T[visible], values[visible], strict=True):
        place = tuple(kept[dim].index(position) for dim, position in enumerate(index))
        block[place] = value[np.ix_(*kept[len(index) :])] if value.ndim else value
    return block


def number(value: Any, digits: int = DIGITS) -> str:
    """A value in few characters. A whole float keeps its point, as it does when a tensor is printed."""
    if isinstance(value, complex):
        return f"{value:.{digits}g}"
    if not isinstance(value, float) or not math.isfinite(value):
        return str(value)
    if value and not 1e-3 <= abs(value) < 10 ** (digits + 2):
        return f"{value:.{digits - 2}e}"
    whole_digits = len(str(int(abs(value)))) if abs(value) >= 1 else 0
    return f"{value + 0.0:#.{max(digits - whole_digits, 0)}f}".rstrip("0")


def as_text(excerpt: Excerpt, digits: int = DIGITS, prefix: Index = ()) -> str:
    """The values as nested lists, for those who cannot see the picture."""
    dim = len(prefix)
    if not excerpt.values:
        return "no elements"
    if dim == len(excerpt.shape):
        return number(excerpt.values[prefix], digits)
    items = ["…" if i is None else as_text(excerpt, digits, (*prefix, i)) for i in with_gaps(excerpt, dim)]
    return f"[{', '.join(items)}]"


def with_gaps(excerpt: Excerpt, dim: int) -> list[int | None]:
    """The kept positions along a dim, with None wherever some are left out."""
    positions: list[int | None] = []
    for position, following in pairwise([*excerpt.kept[dim], excerpt.shape[dim]]):
        positions += [position] if following == position + 1 else [position, None]
    return positions
