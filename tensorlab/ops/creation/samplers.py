"""Filling a tensor with random numbers. Each distribution is uniform draws, bent by a formula."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from tensorlab.autograd.derivatives import zero_slope
from tensorlab.backends.plain import Array, RandomSource
from tensorlab.core import dtypes
from tensorlab.core.errors import explained
from tensorlab.core.numbers import as_number
from tensorlab.core.shapes import Shape, as_int, memory_order
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import NOT_GIVEN, method
from tensorlab.forms.writing import begin_write, write
from tensorlab.ops.creation.generators import Generator, source_for

SIGNIFICANT_BITS = {dtypes.bfloat16: 8, dtypes.float16: 11, dtypes.float32: 24, dtypes.float64: 53}
SINGLE, DOUBLE = 24, 53


def _fill(
    name: str, target: Tensor, generator: Generator | None, draw: Callable[[RandomSource, int], Array]
) -> Tensor:
    begin_write(target)
    in_memory_order = target._array.transpose(_memory_order(target))
    draws = draw(source_for(target._device, generator), target.numel())
    change = partial(target._backend.assign, in_memory_order, draws.reshape(in_memory_order.shape))
    return write(target, change, f"{name}Backward0", (target, zero_slope))


def _memory_order(tensor: Tensor) -> Shape:
    return memory_order(tensor._shape, [tensor._strides])


def _bits(name: str, target: Tensor) -> int:
    if not target._dtype.is_floating_point:
        raise dtypes.not_implemented_for(
            name, target._dtype, "It draws floats. For integers, use torch.randint."
        )
    return SIGNIFICANT_BITS[target._dtype]


def _stretched(draws: Array, scale: float, shift: float) -> Array:
    """Rounded once, at the end, as PyTorch's are."""
    return draws if (scale, shift) == (1, 0) else draws.astype("float64") * scale + shift


@method()
def uniform_(self: Tensor, low: float = 0, /, to: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill with values spread evenly from `low` up to, but not including, `to`.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(3).uniform_(-1, 1)
    tensor([-0.0075,  0.5364, -0.8230])
    """
    bits = max(_bits("uniform_", self), SINGLE)
    low, to = as_number(low, "from"), as_number(to, "to")
    if not (low <= to and math.isfinite(to - low)):
        raise RuntimeError(f"uniform_ expects to return a [from, to) range, but found from={low} and to={to}")
    stored, working = self._dtype._numpy, self._dtype._working._numpy.type

    def draw(source: RandomSource, count: int) -> Array:
        values = _stretched(source.uniform(count, bits), working(to) - working(low), working(low))
        values = values.astype(stored, copy=False)
        values[values == stored.type(to)] = low  # Rounding must not reach the excluded end.
        return values

    return _fill("Uniform", self, generator, draw)


@method()
def normal_(self: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill from a bell curve with this centre and width.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(3).normal_(100, 15)
    tensor([123.1149,  95.5986,  67.3182])
    """
    bits = _bits("normal_", self)
    mean, std = float(as_number(mean, "mean")), float(as_number(std, "std"))
    if not std >= 0:
        raise RuntimeError(f"normal expects std >= 0.0, but found std {std:g}")

    def draw(source: RandomSource, count: int) -> Array:
        return _stretched(source.normal(count, bits, one_by_one=not self.is_contiguous()), std, mean)

    return _fill("Normal", self, generator, draw)


@method()
def log_normal_(
    self: Tensor, mean: float = 1, std: float = 2, *, generator: Generator | None = None
) -> Tensor:
    """Fill with positive values whose logarithms are normal, with this mean and standard deviation.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(3).log_normal_(0, 1)
    tensor([4.6692, 0.7457, 0.1132])
    """
    bits = _bits("log_normal_", self)
    mean, std = as_number(mean, "mean"), as_number(std, "std")
    if not std > 0:
        raise RuntimeError(f"log_normal_ expects std > 0.0, but found std={std}")

    def draw(source: RandomSource, count: int) -> Array:
        return self._backend.xp.exp(source.normal(count, bits, one_by_one=True) * std + mean)

    return _fill("LogNormal", self, generator, draw)


@method()
def exponential_(self: Tensor, lambd: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill with waiting times between events that happen `lambd` times in a unit of time.

    >>> bool((torch.empty(100).exponential_() >= 0).all())
    True
    """
    lambd = as_number(lambd, "lambd")
    if not (self.is_floating_point() and lambd > 0):
        raise RuntimeError(
            f"exponential_ expects floats, and lambda > 0.0, but found {self._dtype} and {lambd}"
        )

    def draw(source: RandomSource, count: int) -> Array:
        return -self._backend.xp.log1p(-source.uniform(count, DOUBLE)) / lambd

    return _fill("Exponential", self, generator, draw)


@method()
def cauchy_(
    self: Tensor, median: float = 0, sigma: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill from a bell-like curve whose tails are so heavy that it has no mean.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(3).cauchy_()
    tensor([10.5977,  0.7648, -0.1283])
    """
    median, sigma = as_number(median, "median"), as_number(sigma, "sigma")
    if not (self.is_floating_point() and sigma > 0):
        raise RuntimeError(f"cauchy_ expects floats, and sigma > 0.0, but found {self._dtype} and {sigma}")

    def draw(source: RandomSource, count: int) -> Array:
        return median + sigma * self._backend.xp.tan(math.pi * (source.uniform(count, DOUBLE) - 0.5))

    return _fill("Cauchy", self, generator, draw)


@method()
def geometric_(self: Tensor, p: float, *, generator: Generator | None = None) -> Tensor:
    """Fill with the number of tries that it takes to succeed, when each succeeds with probability `p`.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(5).geometric_(0.3)
    tensor([1., 1., 3., 1., 2.])
    """
    xp, p = self._backend.xp, as_number(p, "p")
    if not 0 < p < 1:
        raise RuntimeError(f"geometric_ expects p to be in (0, 1), but found p={p}")

    def draw(source: RandomSource, count: int) -> Array:
        return xp.ceil(xp.log(source.uniform(count, DOUBLE)) / math.log1p(-p))

    return _fill("Geometric", self, generator, draw)


@method()
def bernoulli_(self: Tensor, p: Tensor | float = 0.5, *, generator: Generator | None = None) -> Tensor:
    """Fill with coin flips: 1 with probability `p`, and otherwise 0. What the tensor held does not matter.

    >>> torch.zeros(3).bernoulli_(1.0)
    tensor([1., 1., 1.])
    """
    if isinstance(p, Tensor):
        bits, is_valid = max(_bits("bernoulli", p), SINGLE), bool(((p >= 0) & (p <= 1)).all())
        chances = p.detach().to(self._device, dtypes.float64).expand(self._shape)
        chance = chances._array.transpose(_memory_order(self)).ravel()
    else:
        chance = as_number(p, "p")
        bits, is_valid = DOUBLE, 0 <= chance <= 1
    if not is_valid:
        raise RuntimeError(f"bernoulli_ expects p to be in [0, 1], but found p={p}")
    return _fill("Bernoulli", self, generator, lambda source, count: source.uniform(count, bits) < chance)


@method()
def random_(
    self: Tensor, low: int | None = None, /, to: int | None = NOT_GIVEN, *, generator: Generator | None = None
) -> Tensor:
    """Fill with whole numbers from `low` up to, but not including, `to`. One number alone is `to`.

    Without an upper end, it goes as far as the dtype counts exactly.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(5).random_(1, 7)
    tensor([3., 4., 6., 1., 2.])
    """
    smallest, largest, last_exact = _whole_numbers_of(self._dtype)
    if to is NOT_GIVEN:
        low, to = None, low
    start = 0 if low is None else as_int(low, "from")
    stop = last_exact + 1 if to is None else as_int(to, "to")
    if start >= stop:
        phrase = f"random_ expects 'from' to be less than 'to', but got from={start} >= to={stop}"
        raise explained(RuntimeError, phrase, "The upper end is excluded.")
    if start < smallest or stop - 1 > min(largest, 2**63 - 1):
        raise RuntimeError(f"random_ expects values that fit {self._dtype}, but found [{start}, {stop})")
    wide = self._dtype.itemsize == 8 if low is None and to is None else None

    def draw(source: RandomSource, count: int) -> Array:
        if start == -(2**63) and to is None:  # All 64 bits, read as they are.
            return source.integers(count, 2**64)
        return source.integers(count, stop - start, wide) + start

    return _fill("Random", self, generator, draw)


def _whole_numbers_of(dtype: dtypes.dtype) -> tuple[float, float, int]:
    """The smallest, the largest, and how far the dtype counts without skipping one."""
    if dtype is dtypes.bool:
        return 0, 1, 1
    if dtype.is_floating_point:
        return dtypes.finfo(dtype).min, dtypes.finfo(dtype).max, 2 ** SIGNIFICANT_BITS[dtype]
    return dtypes.iinfo(dtype).min, dtypes.iinfo(dtype).max, dtypes.iinfo(dtype).max
