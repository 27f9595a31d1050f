"""Faster paths for large arrays on the CPU. Each gives what its plain version in `plain.py` gives.

The idea is always the same: cut the work into blocks that fit the cache, and share them among threads.
The blocks depend only on the shape, so results do not depend on the number of threads.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tensorlab.backends.cpu import FUNCTIONS, CpuBackend
from tensorlab.backends.plain import Array, Namespace, Shape
from tensorlab.backends.tuned import kernels
from tensorlab.backends.tuned.threads import matrix_library_on_one_thread, pool

BLOCK = 2**16  # Elements.
LARGE = 4 * BLOCK  # Below this, waking a thread costs more than it saves.
PRODUCT_BLOCK = 2**23  # Multiplications.
LONG_SUM = 256
TILE = 256
BAND = 256
FEW_ROWS = 8  # Too few to share out, or to spend one on finding the result's dtype.
FEW_PICKS = 16
SMALLEST_SOUND_SQUARES = 1e-20


def row_blocks(rows: int, row_size: int, block: int = BLOCK) -> list[slice]:
    step = max(block // max(row_size, 1), 1)
    return [slice(start, start + step) for start in range(0, rows, step)]


def by_rows(compute: Callable[[slice], Array], rows: int, row_size: int, block: int = BLOCK) -> Array:
    """Assemble a result from the blocks of rows that `compute` gives."""
    if rows <= FEW_ROWS:
        return compute(slice(None))
    sample = compute(slice(0, 1))
    result = np.empty((rows, *sample.shape[1:]), sample.dtype)
    pool.for_each(lambda part: result.__setitem__(part, compute(part)), row_blocks(rows, row_size, block))
    return result


def is_large_along_rows(array: Array, axis: int) -> bool:
    return array.size >= LARGE and axis == array.ndim - 1 and array.flags.c_contiguous


def along_rows(compute: Callable[[Array], Array], array: Array, block: int = BLOCK) -> Array:
    """Apply a function of a matrix's rows to the last axis of a row-major array."""
    matrix = array.reshape(-1, array.shape[-1])
    result = by_rows(lambda part: compute(matrix[part]), len(matrix), matrix.shape[1], block)
    return result.reshape(*array.shape[:-1], -1)


def product_blocks(left: Array, right: Array, result: Array) -> list[tuple[Array, Array, Array]]:
    """Smaller products that fill `result`: some matrices of a stack, or a band of rows or of columns."""
    if result.ndim == 3:
        if len(result) == 1:
            return product_blocks(left[0], right[0], result[0])
        parts = row_blocks(len(result), result[0].size * left.shape[-1], PRODUCT_BLOCK)
        return [(left[part], right[part], result[part]) for part in parts]
    if len(result) < result.shape[1]:
        return [(b.T, a.T, c.T) for a, b, c in product_blocks(right.T, left.T, result.T)]
    # Each band reads all of `right`, so thin bands would be slow.
    height = max(PRODUCT_BLOCK // right.size, min(BAND, -(-len(left) // 2)))
    return [(left[part], right, result[part]) for part in row_blocks(len(left), 1, height)]


class TunedCpuBackend(CpuBackend):
    xp = Namespace(np, **dict(FUNCTIONS, erf=kernels.erf, where=kernels.where))
    scratch_size = 2**21

    def pointwise(
        self, rule: Callable[..., Array], operands: Sequence[Any], options: dict[str, Any], shape: Shape
    ) -> Array:
        if (size := math.prod(shape)) < LARGE:
            return rule(self.xp, *operands, **options)
        arrays = {at: each for at, each in enumerate(operands) if each is not None and each.ndim}
        if all(each.shape == shape and each.flags.c_contiguous for each in arrays.values()):
            rows, arrays = size, {at: each.reshape(-1) for at, each in arrays.items()}
        else:
            rows, arrays = shape[0], {at: np.broadcast_to(each, shape) for at, each in arrays.items()}

        def compute(part: slice) -> Array:
            block = [arrays[at][part] if at in arrays else each for at, each in enumerate(operands)]
            return rule(self.xp, *block, **options)

        return by_rows(compute, rows, size // rows).reshape(shape)

    def copy(self, array: Array, dtype: np.dtype) -> Array:
        result = np.empty(array.shape, dtype)
        self.assign(result, array)
        return result

    def assign(self, target: Array, source: Array) -> None:
        if target.size < 2 * LARGE or source.shape != target.shape or np.may_share_memory(target, source):
            target[...] = source
            return
        order = np.argsort(target.strides)[::-1]
        target = target.transpose(order).squeeze()
        source = source.transpose(order).squeeze()
        if target.ndim == 2 and source.strides[0] == source.itemsize and min(target.shape) > FEW_ROWS:
            height, width = target.shape  # A tile of a narrow matrix is longer, to hold as much.
            tiles = [
                (rows, columns)
                for rows in row_blocks(height, min(width, TILE), TILE * TILE)
                for columns in row_blocks(width, min(height, TILE), TILE * TILE)
            ]
            pool.for_each(lambda tile: kernels.transpose_tile(target[tile], source[tile]), tiles)
        else:
            blocks = row_blocks(len(target), target.size // len(target), LARGE)
            pool.for_each(lambda part: target.__setitem__(part, source[part]), blocks)

    def concatenate(self, arrays: Sequence[Array], axis: int) -> Array:
        if sum(each.size for each in arrays) < LARGE * len(arrays):
            return super().concatenate(arrays, axis)
        shape = list(arrays[0].shape)
        ends = np.cumsum([each.shape[axis] for each in arrays])
        shape[axis] = ends[-1]
        result = np.empty(shape, arrays[0].dtype)
        for part, array in zip(np.split(result, ends[:-1], axis), arrays, strict=True):
            self.assign(part, array)
        return result

    def matmul(self, left: Array, right: Array) -> Array:
        multiplications = left.size * (right.shape[-1] if right.ndim > 1 else 1)
        if multiplications <= LARGE:
            return np.matmul(left, right)
        with matrix_library_on_one_thread():
            if multiplications < 2 * PRODUCT_BLOCK or right.ndim == 1:
                return np.matmul(left, right)
            result = np.empty((*left.shape[:-1], right.shape[-1]), left.dtype)
            pool.for_each(lambda block: np.matmul(*block), product_blocks(left, right, result))
            return result

    def sum(self, array: Array, axes: Shape) -> Array:
        if array.size <= LONG_SUM or array.dtype.kind != "f" or not axes:
            return np.add.reduce(array, axes, array.dtype, keepdims=True)
        return self._total(array, axes, squares=False)

    def sum_of_squares(self, array: Array, axes: Shape) -> Array:
        if array.size < LARGE or not axes:
            return super().sum_of_squares(array, axes)
        return self._total(array, axes, squares=True)

    def _total(self, array: Array, axes: Shape, squares: bool) -> Array:
        """Long sums are added in groups, then the groups are added: that is faster, and rounds less."""
        if not array.flags.c_contiguous:
            order = np.argsort(array.strides)[::-1].tolist()
            if not array.transpose(order).flags.c_contiguous:
                terms = array * array if squares else array
                return terms.sum(axes, np.float64, keepdims=True).astype(array.dtype)
            total = self._total(array.transpose(order), tuple(sorted(map(order.index, axes))), squares)
            return total.transpose(np.argsort(order))
        first = last = axes[-1]
        while first - 1 in axes:
            first -= 1
        shape = array.shape
        outer = math.prod(shape[:first])
        length = math.prod(shape[first : last + 1])
        inner = math.prod(shape[last + 1 :])
        if inner == 1:
            total = self._row_totals(array.reshape(outer, length), squares)
        else:
            total = self._column_totals((array * array if squares else array).reshape(outer, length, inner))
        total = total.reshape(shape[:first] + (1,) * (last + 1 - first) + shape[last + 1 :])
        return self.sum(total, tuple(axis for axis in axes if axis < first)) if axes[0] < first else total

    def _row_totals(self, matrix: Array, squares: bool) -> Array:
        rows, length = matrix.shape
        if matrix.size < 2 * LARGE:
            return kernels.row_sums(matrix, squares)
        if rows > FEW_ROWS:
            return by_rows(lambda part: kernels.row_sums(matrix[part], squares), rows, length, 2 * LARGE)
        groups, rest = kernels.in_groups(matrix)  # The threads share out these instead.
        totals = by_rows(
            lambda part: kernels.row_sums(groups[:, part], squares).T,
            groups.shape[1],
            groups[:, 0].size,
            2 * LARGE,
        )
        return np.ascontiguousarray(totals.T).sum(1) + kernels.row_sums(rest, squares)

    def _column_totals(self, stack: Array) -> Array:
        outer, length, inner = stack.shape
        if length <= LONG_SUM:
            if stack.size < LARGE:
                return stack.sum(1)
            return by_rows(lambda part: stack[part].sum(1), outer, length * inner, LARGE)
        group = LONG_SUM // 2
        whole = length - length % group
        if outer == 1:
            groups = self._column_totals(stack[0, :whole].reshape(-1, group, inner))[None]
        else:
            groups = stack[:, :whole].reshape(outer, -1, group, inner).sum(2)
        return self._column_totals(groups) + stack[:, whole:].sum(1)

    def variance(self, array: Array, axes: Shape, divisor: float, root: bool = False) -> Array:
        if array.size >= LARGE:  # Stay in the array's own dtype, unless its squares left that dtype's range.
            totals = self.squared_deviations(array, axes)
            if totals.min() > SMALLEST_SOUND_SQUARES and totals.max() < np.inf:
                variance = totals / array.dtype.type(divisor)
                return np.sqrt(variance) if root else variance
        return super().variance(array, axes, divisor, root)

    def squared_deviations(self, array: Array, axes: Shape) -> Array:
        if len(axes) != 1 or not is_large_along_rows(array, axes[0]):
            return super().squared_deviations(array, axes)
        return along_rows(kernels.row_spreads, array, 2 * BLOCK)

    def arg_extreme(self, array: Array, axis: int, largest: bool) -> Array:
        plain = super().arg_extreme
        if array.size >= BLOCK and array.shape[axis] <= FEW_PICKS and axis < array.ndim - 1:
            found = kernels.first_extreme(np.moveaxis(array, axis, 0), largest)
            return plain(array, axis, largest) if found is None else np.expand_dims(found, axis)
        if not is_large_along_rows(array, axis):
            return plain(array, axis, largest)
        if array.ndim > 1:
            return along_rows(lambda rows: plain(rows, 1, largest), array, 2 * LARGE)
        blocks = row_blocks(len(array), 1, 2 * LARGE)
        best = np.empty(len(blocks), np.int64)

        def search(n: int) -> None:
            best[n] = blocks[n].start + plain(array[blocks[n]], 0, largest)[0]

        pool.for_each(search, range(len(blocks)))
        return best[plain(array[best], 0, largest)]

    def cumsum(self, array: Array, axis: int) -> Array:
        if array.dtype != np.float32 or not is_large_along_rows(array, axis):
            return super().cumsum(array, axis)
        return along_rows(kernels.row_cumsums, array, LARGE)

    def softmax(self, array: Array, axis: int) -> Array:
        if not is_large_along_rows(array, axis):
            return super().softmax(array, axis)
        return along_rows(kernels.row_softmax, array)

    def argsort(self, array: Array, axis: int, descending: bool) -> Array:
        if array.dtype != np.float32 or not 2**10 <= array.size < 2**32:
            return super().argsort(array, axis, descending)
        lines = np.ascontiguousarray(np.moveaxis(array, axis, -1))
        return np.moveaxis(along_rows(lambda rows: kernels.row_argsort(rows, descending), lines), -1, axis)

    def top(self, array: Array, count: int, axis: int, largest: bool) -> Array:
        plain = super().top
        few_of_many = 0 < count <= min(FEW_PICKS, array.shape[axis] // FEW_PICKS)  # Or sorting is quicker.
        if not (few_of_many and array.dtype.kind == "f" and is_large_along_rows(array, axis)):
            return plain(array, count, axis, largest)

        def compute(rows: Array) -> Array:
            found = kernels.row_top(rows, count, largest)
            return CpuBackend().top(rows, count, 1, largest) if found is None else found

        return along_rows(compute, array, 2 * BLOCK)

    def gather(self, array: Array, index: Array, axis: int) -> Array:
        if not (is_large_along_rows(index, axis) and array.flags.c_contiguous):
            return super().gather(array, index, axis)
        matrix = array.reshape(-1, array.shape[-1])
        positions = index.reshape(-1, index.shape[-1])
        result = np.empty(positions.shape, array.dtype)
        pool.for_each(
            lambda part: kernels.row_gather(result[part], matrix[part], positions[part]),
            row_blocks(*positions.shape),
        )
        return result.reshape(index.shape)

    def compress(self, array: Array, mask: Array) -> Array:
        if array.size < LARGE or not (array.flags.c_contiguous and mask.flags.c_contiguous):
            return super().compress(array, mask)
        values = array.reshape(-1)
        flags = mask.reshape(-1)
        blocks = row_blocks(array.size, 1)
        ends = np.cumsum([0, *[np.count_nonzero(flags[part]) for part in blocks]])
        result = np.empty(ends[-1], array.dtype)

        def pick(n: int) -> None:
            (positions,) = flags[blocks[n]].nonzero()
            values[blocks[n]].take(positions, out=result[ends[n] : ends[n + 1]], mode="clip")

        pool.for_each(pick, range(len(blocks)))
        return result

    def bounds(self, index: Array) -> tuple[int, int]:
        plain = super().bounds
        if index.size < LARGE or not index.flags.c_contiguous:
            return plain(index)
        flat = index.reshape(-1)
        found: list[int] = []
        pool.for_each(lambda part: found.extend(plain(flat[part])), row_blocks(flat.size, 1))
        return min(found), max(found)
