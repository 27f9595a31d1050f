"""Samplers: the order in which a dataset's positions are visited."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Any, Generic, TypeVar

from tensorlab.core import dtypes
from tensorlab.core.errors import explained
from tensorlab.ops.creation.filled import empty
from tensorlab.ops.creation.generators import Generator
from tensorlab.ops.creation.interop import as_tensor
from tensorlab.ops.creation.random import randint, randperm

Drawn = TypeVar("Drawn", covariant=True)
DRAWS_AT_ONCE = 32  # As in PyTorch, so that a generator is left at the same place.


def shuffled(count: int, generator: Generator | None) -> list[int]:
    return randperm(count, generator=generator, device="cpu").tolist()


def new_seed(generator: Generator | None = None) -> int:
    return int(empty((), dtype=dtypes.int64, device="cpu").random_(generator=generator))


def require_count(name: str, value: object, advice: str = "") -> None:
    if not isinstance(value, int) or isinstance(value, bool) or value < 1:
        raise explained(
            ValueError, f"{name} should be a positive integer value, but got {name}={value}", advice
        )


class Sampler(Generic[Drawn]):
    """Subclass this, and write an `__iter__` that gives positions.

    >>> class Backwards(torch.utils.data.Sampler):
    ...     def __iter__(self):
    ...         return iter([1, 0])
    >>> list(torch.utils.data.DataLoader([10, 20], sampler=Backwards()))
    [tensor([20]), tensor([10])]
    """

    def __iter__(self) -> Iterator[Drawn]:
        raise NotImplementedError


class SequentialSampler(Sampler[int]):
    """Each position, in order.

    >>> list(torch.utils.data.SequentialSampler("abc"))
    [0, 1, 2]
    """

    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    """Each position, in a new random order every time. With `replacement`, a position may come up again.

    >>> sorted(torch.utils.data.RandomSampler("abc"))
    [0, 1, 2]
    """

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Generator | None = None,
    ) -> None:
        self.data_source, self.replacement = data_source, replacement
        self._num_samples, self.generator = num_samples, generator
        require_count("num_samples", self.num_samples, "" if len(data_source) else "The dataset is empty.")

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        count, generator = len(self.data_source), self.generator or Generator().manual_seed(new_seed())
        at_once = DRAWS_AT_ONCE if self.replacement else count
        for done in range(0, self.num_samples + 1, at_once):
            wanted = min(at_once, self.num_samples - done)
            if self.replacement:
                yield from randint(count, (wanted,), generator=generator, device="cpu").tolist()
            else:
                yield from shuffled(count, generator)[:wanted]

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int]):
    """These positions, in a new random order every time.

    >>> sorted(torch.utils.data.SubsetRandomSampler([7, 2]))
    [2, 7]
    """

    def __init__(self, indices: Sequence[int], generator: Generator | None = None) -> None:
        self.indices, self.generator = indices, generator

    def __iter__(self) -> Iterator[int]:
        for place in shuffled(len(self), self.generator):
            yield self.indices[place]

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int]):
    """Positions drawn with chances that follow their weights. It can make a rare class come up more often.

    >>> list(torch.utils.data.WeightedRandomSampler([0, 0, 1], num_samples=2))
    [2, 2]
    """

    def __init__(
        self, weights: Any, num_samples: int, replacement: bool = True, generator: Generator | None = None
    ) -> None:
        require_count("num_samples", num_samples)
        self.weights = as_tensor(weights, dtype=dtypes.float64, device="cpu")
        self.num_samples, self.replacement, self.generator = num_samples, replacement, generator

    def __iter__(self) -> Iterator[int]:
        yield from self.weights.multinomial(
            self.num_samples, self.replacement, generator=self.generator
        ).tolist()

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[Any]]):
    """Another sampler's positions, in lists of `batch_size`. `drop_last` leaves out a short last list.

    >>> list(torch.utils.data.BatchSampler(range(5), batch_size=2, drop_last=False))
    [[0, 1], [2, 3], [4]]
    """

    def __init__(self, sampler: Iterable[Any], batch_size: int, drop_last: bool) -> None:
        require_count("batch_size", batch_size)
        self.sampler, self.batch_size, self.drop_last = sampler, batch_size, drop_last

    def __iter__(self) -> Iterator[list[Any]]:
        positions = iter(self.sampler)
        while batch := list(itertools.islice(positions, self.batch_size)):
            if len(batch) == self.batch_size or not self.drop_last:
                yield batch

    def __len__(self) -> int:
        batches = len(self.sampler) / self.batch_size  # type: ignore[arg-type]
        return math.floor(batches) if self.drop_last else math.ceil(batches)
