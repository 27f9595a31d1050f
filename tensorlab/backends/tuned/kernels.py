"""What `blocks.py` does to one block. These are tricks for speed; the plain versions say what is meant."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.backends.cpu import CpuBackend
from tensorlab.backends.plain import Array

# erf(x) = tanh(x * P(x * x)) to within 3e-7 of its value. P was fitted on [0, 4]; highest power first.
ERF_POLYNOMIAL = np.array(
    [1.4186011e-07, -5.668598e-06, 8.763798e-05, -6.197861e-04, -1.9182955e-04, 0.102769054, 1.1283792],
    np.float32,
)
ERF_FLAT_FROM = 4
RUN = 8
GROUP = 2048


def erf(array: Array) -> Array:
    if array.dtype != np.float32:
        return CpuBackend.xp.erf(array)
    square = np.clip(array * array, 0, ERF_FLAT_FROM**2)
    factor = square * ERF_POLYNOMIAL[0]
    for coefficient in ERF_POLYNOMIAL[1:-1]:
        factor += coefficient
        factor *= square
    factor += ERF_POLYNOMIAL[-1]
    factor *= array
    return np.tanh(factor)


def where(condition: Array, if_true: Any, if_false: Any) -> Array:
    """A mask that cannot be predicted makes NumPy's own slow, so float32 values are chosen by their bits."""
    if condition.size < 2**12 or condition.dtype != bool:
        return np.where(condition, if_true, if_false)
    if any(getattr(each, "dtype", None) != np.float32 for each in (if_true, if_false)):
        return np.where(condition, if_true, if_false)
    true_bits, false_bits = if_true.view(np.int32), if_false.view(np.int32)
    chosen = (true_bits ^ false_bits) * condition
    chosen ^= false_bits
    return chosen.view(np.float32)


def transpose_tile(target: Array, source: Array) -> None:
    """Rows a power of two apart fight for one cache line, so the tile is read into padded rows first."""
    rows, columns = source.shape
    padded = np.empty((columns, rows + 16), source.dtype)[:, :rows]
    padded[...] = source.T
    target[...] = padded.T


def in_groups(rows: Array) -> tuple[Array, Array]:
    """Views of each row's whole groups, and of what is left over."""
    whole = rows.shape[1] - rows.shape[1] % GROUP
    return rows[:, :whole].reshape(len(rows), -1, GROUP), rows[:, whole:]


def row_sums(rows: Array, squares: bool) -> Array:
    """`einsum` is quick, but its rounding grows with the length. So a long row is added up in groups."""
    if rows.shape[-1] <= 2 * GROUP:
        return np.einsum("...j,...j->...", rows, rows) if squares else np.einsum("...j->...", rows)
    groups, rest = in_groups(rows)
    return row_sums(groups, squares).sum(1) + row_sums(rest, squares)


def row_spreads(rows: Array) -> Array:
    """Each row's sum of squared distances from its mean."""
    shifted = rows - rows[:, :1]
    shifted -= (row_sums(shifted, squares=False) / rows.shape[1])[:, None]
    return row_sums(shifted, squares=True)[:, None]


def row_softmax(rows: Array) -> Array:
    weights = rows - rows.max(1, keepdims=True)
    np.exp(weights, out=weights)
    weights /= row_sums(weights, squares=False)[:, None]
    return weights


def row_cumsums(rows: Array) -> Array:
    """NumPy's own goes one element at a time. Here rows are cut into short runs, all summed at once."""
    count, length = rows.shape
    run = RUN if length > 4 * RUN else length
    if length % run:
        rows = np.concatenate([rows, np.zeros((count, -length % run), rows.dtype)], axis=1)
    runs = rows.reshape(-1, run).T.astype(np.float64, order="C")
    for step in range(1, run):
        runs[step] += runs[step - 1]
    by_row = runs.reshape(run, count, -1)
    by_row[:, :, 1:] += np.cumsum(by_row[-1], 1)[:, :-1]  # Each run starts from the total of those before.
    return runs.T.astype(rows.dtype, order="C").reshape(count, -1)[:, :length]


def row_argsort(rows: Array, descending: bool) -> Array:
    """Each float32 becomes an integer that sorts alike, with its position in the low bits to break ties."""
    bits = rows.view(np.int32)
    sign, size = bits >> 31, bits & 0x7FFFFFFF
    ranks = (size ^ sign) - sign
    ranks[np.isnan(rows)] = 0x7FFFFFFF
    keys = (-ranks if descending else ranks).astype(np.int64)
    keys <<= 32
    keys |= np.arange(rows.shape[1])
    keys.sort(1)
    keys &= 0xFFFFFFFF
    return keys


def row_top(rows: Array, count: int, largest: bool) -> Array | None:
    """Pick the best, strike it out, and repeat. None if an infinity or a nan would confuse that."""
    left, each_row = rows.copy() if largest else -rows, np.arange(len(rows))
    found = np.empty((len(rows), count), np.int64)
    for rank in range(count):
        best = found[:, rank] = left.argmax(1)
        left[each_row, best] = -np.inf
    repeats = (np.diff(np.sort(found, 1)) == 0).any()
    return None if repeats or not np.isfinite(rows[each_row[:, None], found]).all() else found


def first_extreme(layers: Array, largest: bool) -> Array | None:
    """Count the layers that come before the best, for all places at once. None if there is a nan."""
    best = layers.max(0) if largest else layers.min(0)
    if (best != best).any():
        return None
    missed = layers[0] != best
    count = missed.astype(np.uint8)
    for layer in layers[1:-1]:
        missed &= layer != best
        count += missed.view(np.uint8)
    return count.astype(np.int64)


def row_gather(target: Array, rows: Array, positions: Array) -> None:
    starts = np.arange(0, rows.size, rows.shape[1])[:, None]
    rows.reshape(-1).take(positions + starts, out=target, mode="clip")
