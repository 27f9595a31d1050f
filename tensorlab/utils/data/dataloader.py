"""The loader: it asks a sampler for positions, fetches those examples, and joins them into a batch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Generic

from tensorlab.ops.creation.generators import Generator
from tensorlab.utils.data.collate import default_collate, default_convert
from tensorlab.utils.data.dataset import Example, IterableDataset
from tensorlab.utils.data.sampler import BatchSampler, RandomSampler, SequentialSampler, new_seed


class DataLoader(Generic[Example]):
    """A dataset's examples, in batches. Each loop over it is one epoch, and with `shuffle` has a new order.

    It loads in the calling process. So `num_workers`, `pin_memory` and the other settings for PyTorch's
    worker processes are accepted, but change nothing.

    >>> list(torch.utils.data.DataLoader(range(5), batch_size=2))
    [tensor([0, 1]), tensor([2, 3]), tensor([4])]
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[list[Any]] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        multiprocessing_context: object = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
    ) -> None:
        if num_workers < 0 or timeout < 0:
            raise ValueError("num_workers and timeout should be non-negative")
        if not num_workers and (prefetch_factor is not None or persistent_workers):
            raise ValueError("prefetch_factor and persistent_workers need num_workers > 0")
        if sampler is not None and shuffle:
            raise ValueError("sampler option is mutually exclusive with shuffle: a sampler sets the order")
        is_ordered = shuffle or sampler is not None
        if batch_sampler is not None and (batch_size != 1 or is_ordered or drop_last):
            raise ValueError(
                "batch_sampler option is mutually exclusive with batch_size, shuffle, sampler, and drop_last"
            )
        if isinstance(dataset, IterableDataset):
            if is_ordered or batch_sampler is not None:
                raise ValueError("DataLoader with IterableDataset: it has no positions to shuffle or sample")
            sampler = dataset  # type: ignore[assignment]  # It gives the examples themselves.
        elif sampler is None:
            sampler = RandomSampler(dataset, generator=generator) if shuffle else SequentialSampler(dataset)
        assert sampler is not None
        self.dataset, self.sampler, self.generator = dataset, sampler, generator
        self.batch_size, self.drop_last = batch_size if batch_sampler is None else None, drop_last
        self.batch_sampler = (
            batch_sampler if self.batch_size is None else BatchSampler(sampler, self.batch_size, drop_last)
        )
        self.collate_fn = collate_fn or (default_convert if self.batch_sampler is None else default_collate)
        self.num_workers, self.pin_memory = num_workers, pin_memory

    def _draws(self) -> Any:
        return self.sampler if self.batch_sampler is None else self.batch_sampler

    def _fetch(self, drawn: Any) -> Any:
        if isinstance(self.dataset, IterableDataset):
            return self.collate_fn(drawn)
        return self.collate_fn(
            self.dataset[drawn] if self.batch_sampler is None else [self.dataset[at] for at in drawn]
        )

    def __iter__(self) -> Iterator[Any]:
        draws = iter(self._draws())
        new_seed(self.generator)  # PyTorch draws one for its workers. The numbers after it must be the same.
        return _Epoch(self, draws)

    def __len__(self) -> int:
        return len(self._draws())


class _Epoch(Iterator[Any]):
    def __init__(self, loader: DataLoader[Any], draws: Iterator[Any]) -> None:
        self._loader, self._draws = loader, draws

    def __next__(self) -> Any:
        return self._loader._fetch(next(self._draws))

    def __len__(self) -> int:
        return len(self._loader)
