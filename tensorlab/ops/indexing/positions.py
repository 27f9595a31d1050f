"""Checking a tensor of positions before it is used. A stray one must never reach the backend."""

from __future__ import annotations

from tensorlab.backends.plain import Array
from tensorlab.core import dtypes
from tensorlab.core.arrays import at_least_1d, common_device
from tensorlab.core.errors import explained, table
from tensorlab.core.tensor import Tensor

INDEX_DTYPES = (dtypes.int64, dtypes.int32)
MASK_DTYPES = (dtypes.bool, dtypes.uint8)


def checked_positions(name: str, input: Tensor, dim: int, index: Tensor, error: type[Exception]) -> Array:
    """The index as an array, once each of its values is known to be a position along `dim`."""
    if index._dtype not in INDEX_DTYPES and index.numel():
        phrase = f"{name}(): Expected dtype int32/int64 for index"
        raise explained(
            RuntimeError, phrase, f"This one is {index._dtype}. Positions are whole: use index.long()."
        )
    backend = common_device(input, index)._backend
    if not index.numel():
        return index._array.astype("int64")
    size = (input._shape or (1,))[dim]
    lowest, highest = backend.bounds(index._array)
    if lowest < 0:
        phrase = f"index {lowest} is out of bounds for dimension {dim} with size {size}"
        raise explained(error, phrase, f"{name} does not count from the end.")
    if highest >= size:
        raise out_of_range(highest, dim, size, error)
    return at_least_1d(index._array)


def check_index_shape(name: str, input: Tensor, dim: int, index: Tensor) -> None:
    shape, wanted = input._shape or (1,), index._shape or (1,)
    if len(shape) != len(wanted):
        phrase = "Index tensor must have the same number of dimensions as input tensor"
        advice = f"{name} does not broadcast."
        if len(wanted) == len(shape) - 1:
            advice += f" For one pick along dimension {dim}, use index.unsqueeze({dim})."
        raise explained(RuntimeError, phrase, table(input=input._shape, index=index._shape), advice)
    for other, (size, used) in enumerate(zip(shape, wanted, strict=True)):
        if other != dim and used > size:
            raise explained(
                RuntimeError,
                f"Size does not match at dimension {other} expected index {list(wanted)} "
                f"to be no larger than self {list(shape)} apart from dimension {dim}",
                table(input=input._shape, index=index._shape),
                f"The index supplies the position along dimension {dim}. "
                "Along the others, an element keeps its own.",
            )


def out_of_range(index: int, dim: int, size: int, error: type[Exception] = IndexError) -> Exception:
    phrase = f"index {index} is out of bounds for dimension {dim} with size {size}"
    if not size:
        return explained(error, phrase, "That dimension is empty.")
    return explained(error, phrase, f"Positions are counted from 0, so the last one there is {size - 1}.")
