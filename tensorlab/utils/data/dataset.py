"""Datasets: anything that has a length, and gives an example for each position."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from tensorlab.core.errors import explained, not_a_tensor, warn
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.generators import Generator
from tensorlab.utils.data.sampler import shuffled

Example = TypeVar("Example", covariant=True)


class Dataset(Generic[Example]):
    """Subclass this, and write `__len__` and `__getitem__`.

    >>> class Squares(torch.utils.data.Dataset):
    ...     def __len__(self):
    ...         return 10
    ...
    ...     def __getitem__(self, position):
    ...         return position, position**2
    >>> Squares()[3]
    (3, 9)
    """

    def __getitem__(self, index: Any) -> Example:
        advice = "Write `def __getitem__(self, position)`, with two underscores on each side."
        raise explained(NotImplementedError, "Subclasses of Dataset should implement __getitem__.", advice)

    def __add__(self, other: Dataset[Any]) -> ConcatDataset:
        return ConcatDataset([self, other])


class IterableDataset(Dataset[Example]):
    """For examples that come one after another, and cannot be picked by position. Write `__iter__`.

    >>> class Stream(torch.utils.data.IterableDataset):
    ...     def __iter__(self):
    ...         return iter(range(3))
    >>> list(torch.utils.data.DataLoader(Stream(), batch_size=2))
    [tensor([0, 1]), tensor([2])]
    """


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Example `i` is row `i` of each tensor.

    >>> torch.utils.data.TensorDataset(torch.eye(2), torch.tensor([7, 8]))[1]
    (tensor([0., 1.]), tensor(8))
    """

    def __init__(self, *tensors: Tensor) -> None:
        for each in tensors:
            if not isinstance(each, Tensor):
                raise not_a_tensor("TensorDataset", "data", each)
        if len(set(lengths := [each.size(0) for each in tensors])) > 1:
            advice = f"Each tensor needs one row for each example, and these have {lengths} rows."
            raise explained(AssertionError, "Size mismatch between tensors", advice)
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple([each[index] for each in self.tensors])

    def __len__(self) -> int:
        return len(self.tensors[0])


class Subset(Dataset[Any]):
    """The examples of a dataset at these positions. Nothing is copied.

    >>> list(torch.utils.data.Subset("abcd", [3, 0]))
    ['d', 'a']
    """

    def __init__(self, dataset: Any, indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, index: Any) -> Any:
        return self.dataset[
            [self.indices[each] for each in index] if isinstance(index, list) else self.indices[index]
        ]

    def __len__(self) -> int:
        return len(self.indices)


class ConcatDataset(Dataset[Any]):
    """Several datasets, one after another.

    >>> list(torch.utils.data.ConcatDataset(["ab", "c"]))
    ['a', 'b', 'c']
    """

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = list(datasets)

    def __getitem__(self, index: int) -> Any:
        position = range(len(self))[index]
        for dataset in self.datasets:
            if position < len(dataset):
                return dataset[position]
            position -= len(dataset)

    def __len__(self) -> int:
        return sum(map(len, self.datasets))


def random_split(dataset: Any, lengths: Sequence[float], generator: Generator | None = None) -> list[Subset]:
    """Shuffle the examples, and cut them into parts of these lengths, or of these fractions that add up to 1.

    >>> [len(part) for part in torch.utils.data.random_split(range(10), [0.75, 0.25])]
    [8, 2]
    """
    total, counts = len(dataset), [int(each) for each in lengths]
    if math.isclose(sum(lengths), 1) and sum(lengths) <= 1:
        counts = _shares_of(total, lengths)
    if sum(counts) != total or min(counts) < 0:
        advice = f"Give whole numbers that add up to {total}, or fractions such as [0.8, 0.2]."
        raise explained(
            ValueError, "Sum of input lengths does not equal the length of the input dataset!", advice
        )
    order, ends = shuffled(total, generator), itertools.accumulate(counts)
    return [Subset(dataset, order[end - count : end]) for count, end in zip(counts, ends, strict=True)]


def _shares_of(total: int, fractions: Sequence[float]) -> list[int]:
    """Each is rounded down, and what is left over goes to the first parts."""
    counts = [math.floor(total * fraction) for fraction in fractions]
    for extra in range(total - sum(counts)):
        counts[extra % len(counts)] += 1
    if 0 in counts:
        warn(f"Length of split at index {counts.index(0)} is 0. This might result in an empty dataset.")
    return counts
