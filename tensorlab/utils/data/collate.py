"""Joining a list of examples into one batch."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.errors import explained, type_name
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.from_data import tensor
from tensorlab.ops.creation.interop import as_tensor
from tensorlab.ops.shapes.joining import stack

ONE_SIZE = (
    "The examples of a batch must have one size. Give them that in the dataset, or give the DataLoader a "
    "collate_fn that pads them, for example with nn.utils.rnn.pad_sequence."
)


def default_collate(batch: Sequence[Any]) -> Any:
    """Stack the examples. Where each is a tuple or a dict, each of its parts is stacked by itself.

    >>> torch.utils.data.default_collate([(torch.ones(2), 7), (torch.zeros(2), 8)])
    [tensor([[1., 1.],
            [0., 0.]]), tensor([7, 8])]
    """
    first = batch[0]
    if isinstance(first, str | bytes):
        return batch
    if isinstance(first, Tensor | np.ndarray | np.number | np.bool_):
        return _stacked([as_tensor(each) for each in batch])
    if isinstance(first, int | float):
        return tensor(batch, dtype=dtypes.float64 if isinstance(first, float) else None)
    if isinstance(first, Mapping):
        return {key: default_collate([each[key] for each in batch]) for key in first}
    if not isinstance(first, Sequence):
        phrase = "default_collate: batch must contain tensors, numpy arrays, numbers, dicts or lists"
        advice = "Make the dataset's __getitem__ return a tensor, or give the DataLoader a collate_fn."
        raise explained(TypeError, f"{phrase}; found {type_name(first)}", advice)
    if any(len(each) != len(first) for each in batch):
        raise explained(RuntimeError, "each element in list of batch should be of equal size", ONE_SIZE)
    return _like(first, [default_collate(part) for part in zip(*batch, strict=True)])


def default_convert(example: Any) -> Any:
    """For a loader that makes no batches: NumPy's arrays become tensors, wherever they are in the example."""
    if isinstance(example, np.ndarray | np.number | np.bool_):
        return as_tensor(example)
    if isinstance(example, Mapping):
        return {key: default_convert(part) for key, part in example.items()}
    return (
        _like(example, list(map(default_convert, example))) if isinstance(example, tuple | list) else example
    )


def _like(example: Sequence[Any], parts: list[Any]) -> Any:
    """A named tuple keeps its names. Any other sequence becomes a list."""
    return type(example)(*parts) if hasattr(example, "_fields") else parts


def _stacked(examples: list[Tensor]) -> Tensor:
    for number, each in enumerate(examples):
        if each._shape != examples[0]._shape:
            phrase = (
                "stack expects each tensor to be equal size, "
                f"but got {list(examples[0]._shape)} at entry 0 and {list(each._shape)} at entry {number}"
            )
            raise explained(RuntimeError, phrase, ONE_SIZE)
    return stack(examples)
