"""Filling a tensor with random numbers. Each distribution is uniform draws, bent by a formula."""

from __future__ import annotations

import math
from collections.abc import Callable

from tensorlab.autograd.derivatives import zero_slope
from tensorlab.backends.plain import Array, RandomSource
from tensorlab.core import dtypes
from tensorlab.core.errors import explained
from tensorlab.core.shapes import as_int, memory_order
from tensorlab.core.tensor import Tensor
from tensorlab.ops.define import method
from tensorlab.ops.generators import Generator, source_for
from tensorlab.ops.writing import begin_write, end_write

SIGNIFICANT_BITS = {dtypes.bfloat16: 8, dtypes.float16: 11, dtypes.float32: 24, dtypes.float64: 53}
DOUBLE = 53


def _fill(
    name: str, target: Tensor, generator: Generator | None, draw: Callable[[RandomSource, int], Array]
) -> Tensor:
    begin_write(target)
    in_memory_order = target._array.transpose(memory_order(target._shape, [target._strides]))
    draws = draw(source_for(target._device, generator), target.numel())
    target._backend.assign(in_memory_order, draws.reshape(in_memory_order.shape))
    return end_write(target, f"{name}Backward0", (target, zero_slope))


def _bits(name: str, target: Tensor) -> int:
    if not target._dtype.is_floating_point:
        raise dtypes.not_implemented_for(
            name, target._dtype, "It draws floats. For integers, use torch.randint."
        )
    return SIGNIFICANT_BITS[target._dtype]


def _stretched(draws: Array, scale: float, shift: float) -> Array:
    """Rounded once, at the end, as PyTorch's are."""
    return draws if (scale, shift) == (1, 0) else draws.astype("float64") * scale + shift


def _require(holds: object, name: str, rule: str, found: object) -> None:
    if not holds:
        raise RuntimeError(f"{name} expects {rule}, but found {found}")


@method
def uniform_(self: Tensor, low: float = 0, /, to: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill with values spread evenly from `low` up to, but not including, `to`.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(3).uniform_(-1, 1)
    tensor([-0.0075,  0.5364, -0.8230])
    """
    bits = max(_bits("uniform_", self), 24)
    number = self._dtype._working._numpy.type
    _require(
        low <= to and math.isfinite(to - low),
        "uniform_",
        "to return a [from, to) range",
        f"from={low} and to={to}",
    )

    def draw(source: RandomSource, count: int) -> Array:
        values = _stretched(source.uniform(count, bits), number(to) - number(low), number(low)).astype(
            self._dtype._numpy, copy=False
        )
        values[values == self._dtype._numpy.type(to)] = low  # Rounding must not reach the excluded end.
        return values

    return _fill("Uniform", self, generator, draw)


@method
def normal_(self: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill from a bell curve with this centre and width.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(3).normal_(100, 15)
    tensor([123.1149,  95.5986,  67.3182])
    """
    bits, singly = _bits("normal_", self), not self.is_contiguous()
    _require(std >= 0, "normal", "std >= 0.0", f"std {std}")
    return _fill(
        "Normal",
        self,
        generator,
        lambda source, count: _stretched(source.normal(count, bits, singly), float(std), float(mean)),
    )


@method
def log_normal_(
    self: Tensor, mean: float = 1, std: float = 2, *, generator: Generator | None = None
) -> Tensor:
    """Fill with positive values whose logarithms are normal, with this mean and standard deviation.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(3).log_normal_(0, 1)
    tensor([4.6692, 0.7457, 0.1132])
    """
    bits, exp = _bits("log_normal_", self), self._backend.xp.exp
    _require(std > 0, "log_normal_", "std > 0.0", f"std={std}")
    return _fill(
        "LogNormal", self, generator, lambda source, count: exp(source.normal(count, bits, True) * std + mean)
    )


@method
def exponential_(self: Tensor, lambd: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill with waiting times between events that happen `lambd` times in a unit of time.

    >>> bool((torch.empty(100).exponential_() >= 0).all())
    True
    """
    log1p = self._backend.xp.log1p
    _require(
        self.is_floating_point() and lambd > 0,
        "exponential_",
        "floats, and lambda > 0.0",
        f"{self._dtype} and {lambd}",
    )
    return _fill(
        "Exponential", self, generator, lambda source, count: -log1p(-source.uniform(count, DOUBLE)) / lambd
    )


@method
def cauchy_(
    self: Tensor, median: float = 0, sigma: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill from a bell-like curve whose tails are so heavy that it has no mean.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(3).cauchy_()
    tensor([10.5977,  0.7648, -0.1283])
    """
    tan = self._backend.xp.tan
    _require(
        self.is_floating_point() and sigma > 0,
        "cauchy_",
        "floats, and sigma > 0.0",
        f"{self._dtype} and {sigma}",
    )
    return _fill(
        "Cauchy",
        self,
        generator,
        lambda source, count: median + sigma * tan(math.pi * (source.uniform(count, DOUBLE) - 0.5)),
    )


@method
def geometric_(self: Tensor, p: float, *, generator: Generator | None = None) -> Tensor:
    """Fill with the number of tries that it takes to succeed, when each succeeds with probability `p`.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(5).geometric_(0.3)
    tensor([1., 1., 3., 1., 2.])
    """
    xp = self._backend.xp
    _require(0 < p < 1, "geometric_", "p to be in (0, 1)", f"p={p}")
    return _fill(
        "Geometric",
        self,
        generator,
        lambda source, count: xp.ceil(xp.log(source.uniform(count, DOUBLE)) / math.log1p(-p)),
    )


@method
def bernoulli_(self: Tensor, p: Tensor | float = 0.5, *, generator: Generator | None = None) -> Tensor:
    """Fill with coin flips: 1 with probability `p`, and otherwise 0. What the tensor held does not matter.

    >>> torch.zeros(3).bernoulli_(1.0)
    tensor([1., 1., 1.])
    """
    chance, bits = p, DOUBLE
    if isinstance(p, Tensor):
        bits = max(_bits("bernoulli", p), 24)
        chance = (
            p.detach()
            .to(self._device)
            .expand(self._shape)
            .permute(memory_order(self._shape, [self._strides]))
        )
        chance = chance.double()._array.ravel()
    _require(
        ((p >= 0) & (p <= 1)).all() if isinstance(p, Tensor) else 0 <= p <= 1,
        "bernoulli_",
        "p to be in [0, 1]",
        f"p={p}",
    )
    return _fill("Bernoulli", self, generator, lambda source, count: source.uniform(count, bits) < chance)


@method
def random_(
    self: Tensor, low: int | None = None, /, to: int | None = None, *, generator: Generator | None = None
) -> Tensor:
    """Fill with whole numbers from `low` up to, but not including, `to`. One number alone is `to`.

    >>> _ = torch.manual_seed(0)
    >>> torch.empty(5).random_(1, 7)
    tensor([3., 4., 6., 1., 2.])
    """
    if self._dtype.is_floating_point:
        smallest = -dtypes.finfo(self._dtype).max
        largest = dtypes.finfo(self._dtype).max
    else:
        smallest, largest = (
            (0, 1)
            if self._dtype is dtypes.bool
            else (dtypes.iinfo(self._dtype).min, dtypes.iinfo(self._dtype).max)
        )
    exact = 2 ** SIGNIFICANT_BITS[self._dtype] if self._dtype.is_floating_point else int(largest)
    wide = self._dtype.itemsize == 8 if low is None and to is None else None
    start, stop = (0, exact + 1 if low is None else low) if to is None else (low or 0, to)
    start, stop = as_int(start, "from"), as_int(stop, "to")
    if start >= stop:
        phrase = f"random_ expects 'from' to be less than 'to', but got from={start} >= to={stop}"
        raise explained(RuntimeError, phrase, "The upper end is excluded.")
    _require(
        smallest <= start and stop - 1 <= min(largest, 2**63 - 1),
        "random_",
        f"values that fit {self._dtype}",
        f"[{start}, {stop})",
    )
    return _fill(
        "Random", self, generator, lambda source, count: source.integers(count, stop - start, wide) + start
    )
