"""Descriptions of arguments, such as `floats("rows cols")`, from which cases are drawn."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tensorlab.course.checking.plain_data import TensorData
from tensorlab.course.checking.values import tensor

Bound = int | str  # A number, or an expression of named sizes.
LOWEST_CASE, HIGHEST_CASE = 4, 5  # The cases in which `integer` gives its two ends.
ROUND_CASES = 3  # The first cases hold numbers that can be checked by eye.


@dataclass
class Draw:
    """The circumstances of one case."""

    rng: np.random.Generator
    sizes: dict[str, int]
    batch: tuple[str, ...]  # The names that "..." stands for.
    number: int  # Which case it is, from 0.
    seed: int  # The same in every case, and different for each argument.
    ties: bool = False
    probing: bool = False  # The case is for counting work, and its results are not judged.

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
    low: float = -5,
    high: float = 5,
    *,
    dtype: str = "float32",
    nonzero: bool = False,
    include: Sequence[float] = (),
    requires_grad: bool = False,
    grad: bool = False,
) -> Spec:
    """A tensor of different floats in [low, high), with the values of `include` planted among them."""

    def numbers(case: Draw) -> np.ndarray:
        shape = case.shape(dims)
        if case.ties:
            return case.rng.choice(case.rng.choice(_grid(low, high, 6, nonzero), 3, replace=False), shape)
        if case.number < ROUND_CASES and not case.probing:
            grid = _grid(low, high, int(np.prod(shape)) * (1 + case.number) + 2, nonzero)
            return np.asarray(case.rng.choice(grid, shape, replace=False))
        return case.rng.uniform(low, high, shape)

    def draw(case: Draw) -> TensorData:
        values = _plant(numbers(case), include, case)
        old_gradient = numbers(case) if grad else None
        return tensor(values, dtype, requires_grad=requires_grad or grad, grad=old_gradient)

    return Spec(draw, dims)


def ints(
    dims: str,
    low: Bound = -9,
    high: Bound = 10,
    *,
    dtype: str = "int64",
    include: Sequence[int] = (),
    distinct: bool = False,
) -> Spec:
    """A tensor of integers in [low, high). `distinct` holds along the last dimension."""

    def draw(case: Draw) -> TensorData:
        shape, start, stop = case.shape(dims), case.size(low), case.size(high)
        if distinct and shape:
            if shape[-1] > stop - start:
                raise ValueError(f"There are no {shape[-1]} distinct integers in [{start}, {stop}).")
            values = start + case.rng.random((*shape[:-1], stop - start)).argsort()[..., : shape[-1]]
        elif case.ties:
            values = case.rng.choice(case.rng.integers(start, stop, 3), shape)
        else:
            values = case.rng.integers(start, stop, shape)
        return tensor(_plant(values, include, case), dtype)

    return Spec(draw, f"{dims} {low} {high}")


def bools(dims: str, p: float = 0.5) -> Spec:
    """A mask in which each element is True with probability p."""
    return Spec(lambda case: tensor(case.rng.random(case.shape(dims)) < p), dims)


def indices(dims: str, below: Bound, *, distinct: bool = False) -> Spec:
    """Positions along a dimension of size `below`."""
    return ints(dims, 0, below, distinct=distinct)


def labels(dims: str, classes: Bound) -> Spec:
    """Class numbers, from 0 to `classes` - 1."""
    return ints(dims, 0, classes)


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

    return Spec(draw, " ".join(spec.dims for spec in specs), len(specs))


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

    return Spec(draw, item.dims, item.options)


def _grid(low: float, high: float, count: int, nonzero: bool) -> np.ndarray:
    """At least `count` numbers in [low, high), as round as they can be."""
    if not low < high:
        raise ValueError(f"low ({low}) must be below high ({high}).")
    step = 2.0 ** np.ceil(np.log2((high - low) / 1000)) if high - low > 1000 else 1.0
    while (high - low) / step < count + 2:
        step /= 2
    grid = np.arange(np.ceil(low / step), np.ceil(high / step)) * step
    return grid[grid != 0] if nonzero else grid


def _plant(values: np.ndarray, planted: Sequence[float], case: Draw) -> np.ndarray:
    values = np.array(values)
    count = min(len(planted), (values.size + 1) // 2)
    if count:
        places = case.rng.choice(values.size, count, replace=False)
        values.flat[places] = np.roll(planted, case.number)[:count]
    return values
