"""Reading what stands between the square brackets of `x[...]`."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from tensorlab.core.errors import explained, not_a_tensor, type_name, warn
from tensorlab.core.shapes import Shape
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.from_data import is_column, tensor
from tensorlab.ops.indexing.positions import INDEX_DTYPES, MASK_DTYPES


def read_key(key: Any, shape: Shape) -> list[Any]:
    """Each part as an int, a bool, a slice, None, `...` or a tensor with dimensions."""
    parts = [_read_part(part) for part in _as_tuple(key)]
    used = sum(map(dims_used, parts))
    if used > len(shape):
        if not shape and isinstance(key, int):
            raise IndexError("invalid index of a 0-dim tensor. Use `tensor.item()` to convert it to a number")
        raise explained(
            IndexError,
            f"too many indices for tensor of dimension {len(shape)}",
            f"It has shape {list(shape)}, and this index needs {used} dimensions.",
        )
    return parts


def dims_used(part: Any) -> int:
    if isinstance(part, Tensor):
        return part.ndim if part._dtype in MASK_DTYPES else 1
    return int(type(part) in (int, slice))


def _as_tuple(key: Any) -> Sequence[Any]:
    if isinstance(key, tuple):
        return key
    # Older code writes x[[rows, columns]] for x[rows, columns]. PyTorch allows that of a short list.
    nested = (Tensor, Sequence, np.ndarray, slice, type(None), type(...))
    if isinstance(key, list) and len(key) < 32 and any(isinstance(part, nested) for part in key):
        warn(
            "Using a non-tuple sequence for multidimensional indexing is deprecated; "
            "use x[tuple(seq)], not x[seq]."
        )
        return key
    return (key,)


def _read_part(part: Any) -> Any:
    if part is None or part is ... or type(part) in (int, bool, slice):
        return part
    if isinstance(part, list | tuple | range | np.ndarray) or is_column(part):
        part = tensor(part, device="cpu")
        return part if part._dtype in (*INDEX_DTYPES, *MASK_DTYPES) else part.long()
    if isinstance(part, Tensor):
        if part._shape or part._dtype.is_floating_point:
            return part
        return bool(part) if part._dtype in MASK_DTYPES else int(part)
    if isinstance(part, np.integer):
        return operator.index(part)
    if type_name(part).startswith("torch."):
        raise not_a_tensor("__getitem__", "index", part)
    raise explained(
        IndexError,
        "only integers, slices (`:`), ellipsis (`...`), "
        f"None and long or byte Variables are valid indices (got {type_name(part)})",
        "A position is a whole number. Use x[int(i)], or divide with // in place of /.",
    )
