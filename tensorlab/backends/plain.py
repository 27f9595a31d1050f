"""What a backend is: an array namespace, and the few primitives that differ or are worth tuning.

The methods here are the plain versions. A tuned backend overrides some, and is tested against these.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

Array: TypeAlias = Any  # A numpy.ndarray or a cupy.ndarray.
Shape: TypeAlias = tuple[int, ...]


class Namespace:
    """NumPy or CuPy under one name, `xp`, with the functions that they lack or disagree on."""

    def __init__(self, module: ModuleType, **extras: Callable[..., Array]) -> None:
        self.__dict__.update(vars(module), **extras)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


class RandomSource(Protocol):
    """A seeded stream of random numbers. Each method gives a flat array of `count` draws."""

    def uniform(self, count: int, bits: int) -> Array: ...
    def normal(self, count: int, bits: int, one_by_one: bool = False) -> Array: ...
    def integers(self, count: int, span: int, wide: bool | None = None) -> Array: ...
    def permutation(self, count: int) -> Array: ...
    def get_state(self) -> bytes: ...
    def set_state(self, state: bytes) -> None: ...

    seed: int


class Backend(ABC):
    xp: Namespace
    scratch_size = 2**28  # How many elements a step may use for its own working. More is done in parts.

    @abstractmethod
    def view(self, memory: Array, dtype: np.dtype, shape: Shape, strides: Shape, offset: int) -> Array:
        """An array that reads `memory` with this geometry, which is counted in elements."""

    @abstractmethod
    def address(self, array: Array) -> int:
        """Where the array's first element is."""

    @abstractmethod
    def to_host(self, array: Array) -> np.ndarray:
        """The array as NumPy's. It is copied only if it has to move."""

    @abstractmethod
    def random_source(self, seed: int) -> RandomSource: ...

    def from_host(self, array: np.ndarray) -> Array:
        return self.xp.asarray(array)

    def copy(self, array: Array, dtype: np.dtype) -> Array:
        """A new row-major array of this dtype."""
        return array.astype(dtype, order="C")

    def assign(self, target: Array, source: Array) -> None:
        target[...] = source

    def fill(self, array: Array, value: Any) -> None:
        array.fill(value)

    def pointwise(
        self, rule: Callable[..., Array], operands: Sequence[Any], options: dict[str, Any], shape: Shape
    ) -> Array:
        """Apply an element-by-element rule to operands that broadcast to `shape`."""
        return rule(self.xp, *operands, **options)

    def sum(self, array: Array, axes: Shape) -> Array:
        """Add up along the axes, in the array's own dtype. They are kept, at size 1."""
        return array.sum(axis=axes, dtype=array.dtype, keepdims=True)

    def variance(self, array: Array, axes: Shape, divisor: float, root: bool = False) -> Array:
        """With `root`, the standard deviation. In float32, squares would overflow long before that does."""
        variance = self.squared_deviations(array.astype(np.float64, copy=False), axes) / float(divisor)
        return (self.xp.sqrt(variance) if root else variance).astype(array.dtype, copy=False)

    def squared_deviations(self, array: Array, axes: Shape) -> Array:
        """The sum of the squared distances from the mean."""
        # A mean is rounded. Measuring from the first value keeps that from giving equal values a spread.
        first = array[tuple(slice(1 if axis in axes else None) for axis in range(array.ndim))]
        shifted = array - first
        count = array.dtype.type(np.prod([array.shape[axis] for axis in axes]))
        return self.sum_of_squares(shifted - self.sum(shifted, axes) / count, axes)

    def sum_of_squares(self, array: Array, axes: Shape) -> Array:
        return self.sum(array * array, axes)

    def arg_extreme(self, array: Array, axis: int, largest: bool) -> Array:
        """Where the first largest or smallest value is. A nan wins. The axis is kept."""
        return (array.argmax if largest else array.argmin)(axis=axis, keepdims=True)

    def cumsum(self, array: Array, axis: int) -> Array:
        # A running total in float32 drifts, so PyTorch keeps it in float64.
        return self.xp.cumsum(array, axis, dtype=np.float64 if array.dtype.kind == "f" else array.dtype)

    def softmax(self, array: Array, axis: int) -> Array:
        weights = self.xp.exp(array - array.max(axis=axis, keepdims=True))
        return weights / self.sum(weights, (axis,))

    def argsort(self, array: Array, axis: int, descending: bool) -> Array:
        """Equal values keep their order, and nan counts as the largest value."""
        xp = self.xp
        if not descending:
            return xp.argsort(array, axis=axis, kind="stable")
        # Reversing an ascending order would reverse equal values too, so the input is reversed first.
        from_the_end = xp.argsort(xp.flip(array, axis), axis=axis, kind="stable")
        return array.shape[axis] - 1 - xp.flip(from_the_end, axis)

    def top(self, array: Array, count: int, axis: int, largest: bool) -> Array:
        """The first `count` positions that `argsort` gives."""
        return self.argsort(array, axis, largest)[(slice(None),) * axis + (slice(count),)]

    def gather(self, array: Array, index: Array, axis: int) -> Array:
        """`index` is in range, and has the array's size along every other axis."""
        return self.xp.take_along_axis(array, index, axis)

    def compress(self, array: Array, mask: Array) -> Array:
        """The elements where a mask of the same shape is True."""
        return array[mask]

    def bounds(self, index: Array) -> tuple[int, int]:
        """The smallest and the largest of some integers."""
        return int(index.min()), int(index.max())

    def add_at(self, target: Array, index: tuple[Any, ...], values: Array) -> None:
        """`target[index] += values`, where a position that is named twice gets both values."""
        if self.adds_in(target.dtype):
            self.xp.add.at(target, index, values)
            return
        wide = target.astype(np.int32 if target.dtype.kind in "biu" else np.float32)
        self.xp.add.at(wide, index, values.astype(wide.dtype))
        target[index] = wide[index].astype(target.dtype)

    def adds_in(self, dtype: np.dtype) -> bool:
        """Whether `add_at` can keep its totals in this dtype. In float16, 2048 + 1 is still 2048."""
        return dtype.kind in "biu" or dtype.itemsize >= 4

    def multiply_at(self, target: Array, index: tuple[Array, ...], values: Array) -> None:
        """The same for `*=`. It is rare, and CuPy lacks it, so it is done on the host."""
        product = self.to_host(target)
        np.multiply.at(product, tuple(map(self.to_host, index)), self.to_host(values))
        target[...] = self.from_host(product)

    def concatenate(self, arrays: Sequence[Array], axis: int) -> Array:
        return self.xp.concatenate(arrays, axis=axis)

    def matmul(self, left: Array, right: Array) -> Array:
        return self.xp.matmul(left, right)

    def require_matmul(self, dtype: np.dtype) -> None:  # noqa: B027
        """Refuse a dtype that PyTorch cannot multiply on this device."""
