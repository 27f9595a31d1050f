"""Descriptions of arguments, such as `floats("rows cols")`, from which cases are drawn."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any

import numpy as np

from tensorlab.course.checking.plain_data import TensorData
from tensorlab.course.checking.values import tensor

Bound = int | str  # A number, or an expression of named sizes.
LOWEST_CASE, HIGHEST_CASE = 4, 5  # The cases in which `integer` gives its two ends.
ROUND_CASES = 3  # The first cases hold numbers that can be checked by eye.


class Flavour(Enum):
    """A way in which the values of a case differ from the ordinary. Each description follows it if it can."""

    TIES = auto()
    LIMITS = auto()  # Zero, and the ends of the range.
    NEGATIVE = auto()
    POSITIVE = auto()
    SCALED = auto()  # Floats are multiplied by the case's scale.
    WHOLE_SCALED = auto()  # Integers are.
    FIRST = auto()  # Every index is the lowest, and every mask is False.
    LAST = auto()
    FLOAT64 = auto()
    OTHER_DTYPE = auto()  # Integers become float64 too.


@dataclass
class Draw:
    """The circumstances of one case."""

    rng: np.random.Generator
    sizes: dict[str, int]
    batch: tuple[str, ...]  # The names that "..." stands for.
    number: int  # Which case it is, from 0.
    seed: int  # The same in every case, and different for each argument.
    flavour: Flavour | None = None
    scale: float = 1
    probing: bool = False  # The case is for counting work, and its results are not judged.
    avoids_ties: bool = False
    followed: set[Flavour] = field(default_factory=set)  # Empty if the flavour changed nothing.

    def follows(self, *flavours: Flavour) -> bool:
        """Whether the case has one of these flavours. Ask only if a yes will change what is drawn."""
        if self.flavour in flavours:
            self.followed.add(self.flavour)
        return self.flavour in flavours

    def size(self, bound: Bound) -> int:
        return bound if isinstance(bound, int) else int(eval(bound, {}, self.sizes))

    def shape(self, dims: str) -> tuple[int, ...]:
        return tuple(self.size(token) for token in dims.replace("...", " ".join(self.batch)).split())


@dataclass(frozen=True)
class Spec:
    """How to draw one argument."""

    draw: Callable[[Draw], Any]
    dims: str = ""  # Every expression of sizes that it uses.
    options: int = 1  # How many cases it takes to show all its forms.
    is_tensor: bool = False  # Or holds tensors. A plain number may count steps, so it is never made larger.

    def then(self, change: Callable[[Any], Any]) -> "Spec":
        """Pass each drawn value (an ndarray, for a tensor) through a function."""

        def draw(case: Draw) -> Any:
            value = self.draw(case)
            if not isinstance(value, TensorData):
                return change(value)
            changed = change(value.values)
            if not isinstance(changed, np.ndarray | np.generic):
                return changed
            kept = value.dtype if changed.dtype == value.values.dtype else None
            return tensor(changed, kept, requires_grad=value.requires_grad, grad=value.grad)

        return replace(self, draw=draw)


def as_spec(value: Any) -> Spec:
    return value if isinstance(value, Spec) else Spec(lambda _: value)


def names_in(dims: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\b[A-Za-z_]\w*\b(?!\()", dims)))


def floats(
    dims: str,
    low: float | None = None,
    high: float | None = None,
    *,
    dtype: str | None = None,
    nonzero: bool = False,
    include: Sequence[float] = (),
    requires_grad: bool = False,
    grad: bool = False,
) -> Spec:
    """A tensor of different floats in [low, high), with the values of `include` planted among them.

    A bound that is left out is 5 from zero in ordinary cases, and much further in others.
    """
    bottom, top = -5 if low is None else low, 5 if high is None else high
    can_grow = (low is None or low >= 0) and (high is None or high <= 0)
    limits = [value for value in (0, low) if value is not None and bottom <= value < top]
    limits = [value for value in dict.fromkeys(limits) if value or not nonzero]

    def numbers(case: Draw) -> np.ndarray:
        shape, (start, stop) = case.shape(dims), _on_one_side(bottom, top, case)
        no_zero = nonzero or (start, stop) != (bottom, top)
        if case.follows(Flavour.TIES):
            return case.rng.choice(case.rng.choice(_grid(start, stop, 6, no_zero), 3, replace=False), shape)
        if case.number < ROUND_CASES and not case.probing:
            grid = _grid(start, stop, int(np.prod(shape)) * (1 + case.number) + 2, no_zero)
            return np.asarray(case.rng.choice(grid, shape, replace=False))
        return case.rng.uniform(start, stop, shape)

    def draw(case: Draw) -> TensorData:
        values = numbers(case)
        stays_in_range = can_grow if case.scale >= 1 else bottom <= 0 <= top
        is_one_sided = case.flavour in (Flavour.NEGATIVE, Flavour.POSITIVE)
        if stays_in_range and (is_one_sided or case.follows(Flavour.SCALED)):
            values = values * case.scale
        if limits and case.follows(Flavour.LIMITS):
            values = _with_limits(values, limits, case)
        values = _plant(values, include, case)
        old_gradient = numbers(case) if grad else None
        is_wide = dtype is None and case.follows(Flavour.FLOAT64, Flavour.OTHER_DTYPE)
        name = "float64" if is_wide else dtype or "float32"
        return tensor(values, name, requires_grad=requires_grad or grad, grad=old_gradient)

    return Spec(draw, dims, is_tensor=True)


def ints(
    dims: str,
    low: Bound | None = None,
    high: Bound | None = None,
    *,
    dtype: str | None = None,
    include: Sequence[int] = (),
    distinct: bool = False,
) -> Spec:
    """A tensor of integers in [low, high). `distinct` holds along the last dimension.

    With neither bound, they run from -9 to 9 in ordinary cases, and much further in others.
    """
    bottom, top = -9 if low is None else low, 10 if high is None else high
    is_index = isinstance(top, str)

    def numbers(case: Draw) -> np.ndarray:
        shape, (start, stop) = case.shape(dims), _on_one_side(case.size(bottom), case.size(top), case)
        count = int(np.prod(shape))
        if is_index and not distinct and start < stop and case.follows(Flavour.FIRST, Flavour.LAST):
            return np.full(shape, start if case.flavour is Flavour.FIRST else stop - 1)
        if case.avoids_ties and not is_index and count <= stop - start:
            return start + case.rng.choice(stop - start, shape, replace=False)
        if distinct and shape:
            if shape[-1] > stop - start:
                raise ValueError(f"There are no {shape[-1]} distinct integers in [{start}, {stop}).")
            return start + case.rng.random((*shape[:-1], stop - start)).argsort()[..., : shape[-1]]
        if case.follows(Flavour.TIES):
            return case.rng.choice(case.rng.integers(start, stop, 3), shape)
        return case.rng.integers(start, stop, shape)

    def draw(case: Draw) -> TensorData:
        values, start, stop = numbers(case), case.size(bottom), case.size(top)
        if not is_index and case.follows(Flavour.LIMITS):
            values = _with_limits(values, [n for n in (0, start, stop - 1) if start <= n < stop], case)
        if (low, high, dtype) == (None, None, None) and case.follows(Flavour.WHOLE_SCALED):
            values = values * int(case.scale)
        values = _plant(values, include, case)
        if dtype is None and not is_index and case.follows(Flavour.OTHER_DTYPE):
            return tensor(values - 0.1, "float64")
        return tensor(values, dtype or "int64")

    return Spec(draw, f"{dims} {bottom} {top}", is_tensor=True)


def bools(dims: str, p: float = 0.5) -> Spec:
    """A mask in which each element is True with probability p."""

    def draw(case: Draw) -> TensorData:
        if 0 < p < 1 and case.follows(Flavour.FIRST, Flavour.LAST):
            return tensor(np.full(case.shape(dims), case.flavour is Flavour.LAST))
        return tensor(case.rng.random(case.shape(dims)) < p)

    return Spec(draw, dims, is_tensor=True)


def indices(dims: str, below: Bound, *, distinct: bool = False) -> Spec:
    """Positions along a dimension of size `below`."""
    return ints(dims, 0, str(below), dtype="int64", distinct=distinct)


def labels(dims: str, classes: Bound) -> Spec:
    """Class numbers, from 0 to `classes` - 1."""
    return indices(dims, classes)


def size(name: str) -> Spec:
    """A named size, as a Python int."""
    return Spec(lambda case: case.size(name), name)


def shape(dims: str) -> Spec:
    """A tuple of sizes."""
    return Spec(lambda case: case.shape(dims), dims)


def integer(low: Bound, high: Bound) -> Spec:
    """A Python int from low to high. Both ends are included, and both are tried."""

    def draw(case: Draw) -> int:
        start, stop = case.size(low), case.size(high)
        drawn = int(case.rng.integers(start, stop + 1))
        if case.probing or case.number == HIGHEST_CASE:
            return stop
        return start if case.number == LOWEST_CASE else drawn

    return Spec(draw, f"{low} {high}")


def number(low: float, high: float) -> Spec:
    """A Python float in [low, high)."""
    return Spec(lambda case: float(case.rng.choice(_grid(low, high, 8 + 4 * case.number, nonzero=False))))


def choice(*options: Any) -> Spec:
    """Each of these values or specs, in turn."""
    specs = [as_spec(option) for option in options]

    def draw(case: Draw) -> Any:
        # A new order for each round, so that two choices do not move in step.
        round_number, position = divmod(case.number, len(specs))
        order = np.random.default_rng([case.seed, round_number]).permutation(len(specs))
        return specs[order[position]].draw(case)

    return Spec(
        draw, " ".join(spec.dims for spec in specs), len(specs), all(spec.is_tensor for spec in specs)
    )


def dim(rank: int, *, negative: bool = True) -> Spec:
    """Each dimension of a tensor with `rank` dimensions."""
    return choice(*range(-rank if negative else 0, rank))


def list_of(item: Spec, length: int | tuple[int, int] = (2, 4), *, vary: str = "") -> Spec:
    """A list of tensors. The sizes named in `vary` differ from one to the next."""
    shortest, longest = (length, length) if isinstance(length, int) else length

    def draw(case: Draw) -> list[Any]:
        items = []
        for position in range(shortest + case.number % (longest - shortest + 1)):
            extra = int(case.rng.integers(0, 4)) if position else 0
            varied = {name: case.sizes[name] + extra for name in vary.split()}
            items.append(item.draw(replace(case, sizes=case.sizes | varied)))
        return items

    return replace(item, draw=draw)


def _grid(low: float, high: float, count: int, nonzero: bool) -> np.ndarray:
    """At least `count` numbers in [low, high), as round as they can be."""
    if not low < high:
        raise ValueError(f"low ({low}) must be below high ({high}).")
    step = 2.0 ** np.ceil(np.log2((high - low) / 1000)) if high - low > 1000 else 1.0
    while (high - low) / step < count + 2:
        step /= 2
    grid = np.arange(np.ceil(low / step), np.ceil(high / step)) * step
    return grid[grid != 0] if nonzero else grid


def _on_one_side(low: Any, high: Any, case: Draw) -> tuple[Any, Any]:
    """The part of a range that the case's flavour asks for."""
    if low < 0 < high and case.follows(Flavour.NEGATIVE):
        return low, 0
    if low < 0 and high > 1 and case.follows(Flavour.POSITIVE):
        return 1, high
    return low, high


def _with_limits(values: np.ndarray, limits: Sequence[float], case: Draw) -> np.ndarray:
    """Each limit is there at most once, so that values which all differed still do."""
    values = np.array(values)
    places = [place for place in case.rng.permutation(values.size) if values.flat[place] not in limits]
    absent = [limit for limit in dict.fromkeys(limits) if limit not in values]
    for place, limit in zip(places[: values.size - 1], absent, strict=False):
        values.flat[place] = limit
    return values


def _plant(values: np.ndarray, planted: Sequence[float], case: Draw) -> np.ndarray:
    values = np.array(values)
    count = min(len(planted), (values.size + 1) // 2)
    if count:
        places = case.rng.choice(values.size, count, replace=False)
        values.flat[places] = np.roll(planted, case.number)[:count]
    return values
