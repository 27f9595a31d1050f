"""Making one batch from sequences of different lengths."""

from __future__ import annotations

from collections.abc import Iterable

from tensorlab.core.errors import explained, not_a_tensor
from tensorlab.core.missing import make_public
from tensorlab.core.tensor import Tensor


def pad_sequence(
    sequences: Iterable[Tensor],
    batch_first: bool = False,
    padding_value: float = 0.0,
    padding_side: str = "right",
) -> Tensor:
    """Fill each sequence up to the longest, and stack them: [length, batch, ...], unless `batch_first`.

    >>> torch.nn.utils.rnn.pad_sequence([torch.tensor([1, 2, 3]), torch.tensor([4])], batch_first=True)
    tensor([[1, 2, 3],
            [4, 0, 0]])
    """
    if not (listed := list(sequences)):
        raise RuntimeError("received an empty list of sequences")
    if padding_side not in ("left", "right"):
        raise RuntimeError(f"Expected padding_side to be one of left or right, but got {padding_side}.")
    for each in listed:
        if not isinstance(each, Tensor):
            raise not_a_tensor("pad_sequence", "sequence", each)
        if each._shape[1:] != listed[0]._shape[1:]:
            shapes = f"These are {list(listed[0]._shape)} and {list(each._shape)}."
            raise explained(RuntimeError, "Sequences may differ only in their first dimension", shapes)
    longest = max(map(len, listed))
    sizes = (len(listed), longest) if batch_first else (longest, len(listed))
    batch = listed[0].new_full(sizes + listed[0]._shape[1:], padding_value)
    for number, each in enumerate(listed):
        start = 0 if padding_side == "right" else longest - len(each)
        batch.select(0 if batch_first else 1, number)[start : start + len(each)] = each
    return batch


__all__ = ["pad_sequence"]
make_public(__name__)
