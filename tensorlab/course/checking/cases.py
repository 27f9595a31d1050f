"""Step 1 of a check: the cases, which are plain data from a seed fixed by the exercise's name."""

import itertools
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np

from tensorlab.course.checking.inputs import Bound, Draw, Flavour, Spec, names_in
from tensorlab.course.checking.plain_data import Case, Leeway, TensorData, map_leaves, tensors_in
from tensorlab.course.checking.values import to_arrays, to_data

EDGES = ("size_one", "square", "non_contiguous", "empty", "ties", "other_dtype")
DEFAULT_EDGES = ("size_one", "square", "non_contiguous")
ATTEMPTS = 200  # At drawing one case that the exercise's limits allow.
PROBE_SIZE = 40  # What a size grows to, to see whether an answer's work grows with it.
PROBE_ELEMENTS = 5_000  # A case-maker is not asked for a larger n once a case has this many.
LONGER_SIZES = (12, 9)
FLOAT64_EDGE = "the input is float64, and so is the default dtype"


@dataclass(frozen=True)
class Wish:
    """What is to be special about one drawn case."""

    edge: str = ""
    sizes: Mapping[str, int] = field(default_factory=dict)
    flavour: Flavour | None = None
    scale: float = 1
    probing: bool = False
    highest: str = ""  # A size with limits that is to take the upper one.
    heeds_where: bool = True
    turn: int | None = None  # Which try at a variant this is. None for a case that the author asked for.


@dataclass
class Recipe:
    """Everything that decides an exercise's cases."""

    name: str
    specs: Sequence[Spec] = ()
    sizes: Mapping[str, Bound | tuple[Bound, Bound]] = field(default_factory=dict)
    ranks: Sequence[int] = ()
    edges: Sequence[str] = ()
    count: int = 1
    where: Callable[..., Any] | None = None
    maker: Callable[[np.random.Generator, int], Any] | None = None  # The declaration's `cases=`.
    examples: Sequence[Any] = ()
    special: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # Examples, by what is special.
    held_back: Sequence[Any] = ()  # Examples that are never handed out.

    def __post_init__(self) -> None:
        self._seed = zlib.crc32(self.name.encode())
        self._dims = " ".join(spec.dims for spec in self.specs)
        self._limits = {
            name: limit if isinstance(limit, tuple) else (limit, limit) for name, limit in self.sizes.items()
        }
        bounds = " ".join(str(bound) for limit in self._limits.values() for bound in limit)
        self._names = names_in(f"{self._dims} {bounds}")
        for edge in self.edges:
            kind, _, name = edge.partition(":")
            if kind not in EDGES or (name and name not in self._names):
                raise ValueError(f"{self.name}: unknown edge {edge!r}. Choose from {EDGES}.")
        if unused := set(self.sizes) - set(self._names):
            raise ValueError(f"{self.name}: sizes names {sorted(unused)}, which no input uses.")

    def cases(self) -> list[Case]:
        """The ordinary cases, smallest first, and then the edge cases."""
        ordinary = [Case(_arguments(example)) for example in self.examples]
        edges: list[Case] = []
        if self.maker:
            ordinary += [self._made(number, 2 + number % 5) for number in range(self.count)]
        if self.specs:
            for number in range(max(self.count, *(spec.options for spec in self.specs))):
                ordinary.append(self.drawn(number, Wish()) or self._give_up())
            edges = [case for edge in self.edges for case in self._edge_cases(edge) if case]
        edges += [
            Case(_arguments(each), edge) for edge, examples in self.special.items() for each in examples
        ]
        return [*sorted(ordinary, key=_clarity), *edges] or [Case([])]

    def further_cases(self) -> list[Case]:
        """Those that are held back, and a second draw of the same kinds from another seed."""
        drawn: list[Case] = []
        if self.specs or self.maker:
            with suppress(ValueError):  # The limits are so tight that only the first seed finds a case.
                drawn = replace(self, name=f"{self.name}, further", examples=(), special={}).cases()
        return [*(Case(_arguments(example)) for example in self.held_back), *drawn]

    def probes(self) -> list[Case]:
        """Pairs of cases that differ only in size, small then large, for seeing whether work grows."""
        pairs = []
        if self.maker:
            n = 12
            large = self._made(0, n)
            while n < PROBE_SIZE and large.elements < PROBE_ELEMENTS:
                n *= 2
                large = self._made(0, n)
            pairs += [self._made(0, 2), large]
        if self.specs:
            # Where the first case has no leading dimensions, a loop over a batch would not show in it.
            batched = next((number for number in range(len(self.ranks)) if self._batch(number)), 0)
            for number, names in ((0, self._names), (batched, self._batch(batched))):
                pairs += self._grown(number, names)
        return pairs

    def _grown(self, number: int, names: Sequence[str]) -> Iterator[Case]:
        if names and (small := self.drawn(number, Wish(probing=True))):
            for name in names:
                low, high = self._limits.get(name, (0, 1))
                # With k up to n, k grows by taking its highest value when n is large. On n's own turn,
                # k stays small, so that n - k grows too.
                sizes = dict.fromkeys(names_in(str(high)) or [name], PROBE_SIZE)
                if low != high and (grown := self.drawn(number, Wish("", sizes, probing=True, highest=name))):
                    yield from (small, grown)

    def free_sizes(self) -> list[str]:
        """The sizes of tensors on which the author has set no limits."""
        in_tensors = names_in(" ".join(spec.dims for spec in self.specs if spec.is_tensor))
        return [name for name in in_tensors if name not in self._limits]

    def longer_sizes(self) -> dict[str, int]:
        """Sizes that ordinary cases are too small to have, and the upper limits that they may miss."""
        free = self.free_sizes()
        longest = LONGER_SIZES if len(free) <= 2 and "..." not in self._dims else LONGER_SIZES[:1]
        highest = {name: high for name, (low, high) in self._limits.items() if high != low}
        sizes = {name: high for name, high in highest.items() if isinstance(high, int)}
        return sizes | dict(zip(free[::-1], longest, strict=False))

    def _give_up(self) -> NoReturn:
        raise ValueError(f"{self.name}: found no case that fits its inputs, sizes= and where=.")

    def _made(self, number: int, n: int) -> Case:
        assert self.maker
        for attempt in range(ATTEMPTS):
            arguments = _arguments(self.maker(np.random.default_rng([self._seed, number, attempt]), n))
            if self._allowed(arguments):
                return Case(arguments)
        self._give_up()

    def _allowed(self, arguments: list[Any]) -> bool:
        return self.where is None or bool(self.where(*to_arrays(arguments)))

    def _edge_cases(self, edge: str) -> Iterator[Case | None]:
        kind, _, only = edge.partition(":")
        names = [only] if only else [*self._names, *self._batch(0)]
        if kind == "size_one":
            for name in names:
                yield self.drawn(0, Wish("a size is 1", {name: 1}))
        elif kind == "empty":
            for name in names:
                yield self.drawn(0, Wish("a size is 0", {name: 0}))
        elif kind == "square" and len(names) > 1:
            yield self.drawn(0, Wish("the sizes are equal", dict.fromkeys(names, 3)))
        elif kind == "ties":
            for number in range(4):
                yield self.drawn(number, Wish("some values are equal", flavour=Flavour.TIES))
        elif kind == "other_dtype":
            yield self._in_another_dtype()
        elif kind == "non_contiguous":
            layouts = {
                "not contiguous": _scattered,
                "a slice of a larger tensor, and not contiguous": _cropped,
            }
            for number, (words, layout) in enumerate(layouts.items()):
                case = self.drawn(number, Wish())
                if case and any(data.shape for data in tensors_in(case.arguments)):
                    yield Case(map_leaves(layout, case.arguments), f"the input is {words}")

    def _in_another_dtype(self) -> Case | None:
        if not self.drawn(1, Wish(flavour=Flavour.FLOAT64)):
            return self.drawn(1, Wish("the input holds floats (float64)", flavour=Flavour.OTHER_DTYPE))
        # `mask.float() @ x` is refused loudly, and `mask.float().mean()` has only float32's digits.
        case = self.drawn(1, Wish(FLOAT64_EDGE, flavour=Flavour.FLOAT64))
        return case and replace(case, leeway=Leeway(may_raise=True, tolerance=(1e-4, 5e-5)))

    def _batch(self, number: int) -> tuple[str, ...]:
        """Names for the sizes that "..." stands for in this case."""
        rank = self.ranks[number % len(self.ranks)] if "..." in self._dims else 0
        return tuple(f"_batch{position}" for position in range(rank))

    def drawn(self, number: int, wish: Wish) -> Case | None:
        """One case, or None where the exercise's limits rule the wish out, or no input can follow it."""
        is_variant = wish.turn is not None
        for attempt in range(ATTEMPTS // 10 if is_variant else ATTEMPTS):
            salt = zlib.crc32(wish.edge.encode()) + (wish.turn or 0)
            rng = np.random.default_rng([self._seed, number, attempt, salt])
            draw = Draw(rng, {}, self._batch(number), number, self._seed, wish.flavour, wish.scale)
            draw.probing, draw.avoids_ties = wish.probing, is_variant
            if not self._choose_sizes(draw, wish, spread=min(number // 2 + attempt // 10, 3)):
                continue
            try:
                arguments = [
                    to_data(spec.draw(replace(draw, seed=self._seed + position)))
                    for position, spec in enumerate(self.specs)
                ]
            except ValueError:  # These sizes leave nothing to draw from, as for an index below 0.
                if wish.sizes or attempt < ATTEMPTS - 1:
                    continue
                raise
            if wish.flavour not in (None, Flavour.TIES, *draw.followed):
                return None
            if not wish.heeds_where or self._allowed(arguments):
                is_wide = wish.flavour in (Flavour.FLOAT64, Flavour.OTHER_DTYPE)
                return Case(arguments, wish.edge, "float64" if is_wide else "float32")
        return None

    def _choose_sizes(self, draw: Draw, wish: Wish, spread: int) -> bool:
        """Fill in `draw.sizes`, all different if they can be. False means that the limits rule the wish out.

        `spread` is how many more sizes there are to choose from than there are names.
        """
        names, wanted = [*draw.batch, *self._names], wish.sizes
        fixed = {int(token) for token in self._dims.split() if token.isdigit()}
        free = [name for name in names if name not in self._limits]
        unused = (size for size in itertools.count(2) if size not in fixed)
        pool = list(itertools.islice(unused, len(names) + spread))

        def is_bound_by_another(name: str) -> bool:
            return any(isinstance(bound, str) for bound in self._limits[name])

        limited = [name for name in self._limits if not is_bound_by_another(name)]
        for name in [*limited, *free, *filter(is_bound_by_another, self._limits)]:
            if name in free:
                options = pool
            else:
                low, high = map(draw.size, self._limits[name])
                options = list(range(low, high + 1))
            if name in wanted and (name in free or wanted[name] in (0, *options) or draw.probing):
                draw.sizes[name] = wanted[name]
            elif not options or (name in wanted and len(wanted) == 1):
                return False
            elif name == wish.highest:
                draw.sizes[name] = options[-1]
            else:
                fresh = [size for size in options if size not in draw.sizes.values()] or options
                if draw.number < 2 and not spread:  # Small enough to read, and not a special case.
                    fresh = [size for size in fresh if size > 1][: max(len(free), 2)] or fresh
                draw.sizes[name] = int(draw.rng.choice(fresh))
        return True


def _arguments(values: Any) -> list[Any]:
    return list(to_data(values if isinstance(values, tuple) else (values,)))


def _clarity(case: Case) -> tuple[bool, int]:
    """Small cases come first, but one with hardly any elements shows little."""
    return case.elements < 2, case.elements


def _has_free_layout(value: Any) -> bool:
    return isinstance(value, TensorData) and not (value.is_ndarray or value.strides or value.values.size < 2)


def _scattered(value: Any) -> Any:
    """The same tensor, stored column by column, or with gaps if it has only one dimension."""
    if not _has_free_layout(value):
        return value
    strides = [int(np.prod(value.shape[:position])) for position in range(len(value.shape))]
    gap = 2 if sum(size > 1 for size in value.shape) == 1 else 1
    return replace(value, strides=tuple(stride * gap for stride in strides), contiguous=False)


def _cropped(value: Any) -> Any:
    """The same tensor, as a slice of a larger one: it has gaps, and does not start its storage."""
    if not _has_free_layout(value):
        return value
    outer = [size + 1 for size in value.shape]
    strides = tuple(2 * int(np.prod(outer[position + 1 :])) for position in range(len(outer)))
    return replace(value, strides=strides, offset=3, contiguous=False)
