"""Making a tensor from Python data, such as nested lists."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.core.arrays import from_array
from tensorlab.core.devices import DeviceLike, usable
from tensorlab.core.dtypes import as_dtype
from tensorlab.core.errors import explained, not_a_tensor, type_name, warn
from tensorlab.core.numbers import checked_scalar, dtype_of_number, no_complex_numbers
from tensorlab.core.promotion import promote_types
from tensorlab.core.shapes import MOST_DIMS
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import method
from tensorlab.forms.factories import factory, with_options

NO_TEXT = "A tensor holds only numbers. Give each word a number, then use one_hot or an embedding."


@factory(out=False)
def tensor(data: Any, *, dtype: dtypes.dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """A tensor with a copy of the data: a number, nested lists, a NumPy array or a pandas column.

    >>> torch.tensor([[1, 2], [3, 4]])
    tensor([[1, 2],
            [3, 4]])
    >>> torch.tensor([1, 2.5]).dtype
    torch.float32
    """
    if isinstance(data, Tensor):
        warn(
            "To copy construct from a tensor, "
            "it is recommended to use x.detach().clone(), not torch.tensor(x)."
        )
        return data.detach().to(device or data._device, as_dtype(dtype, data._dtype), copy=True)
    place = usable(device)
    array, dtype = _read_data(data, None if dtype is None else as_dtype(dtype))
    return from_array(place._backend.from_host(array), dtype, place)


@method()
@with_options
def new_tensor(
    self: Tensor, data: Any, *, dtype: dtypes.dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """A copy of the data, with this tensor's dtype and device.

    >>> torch.tensor([0.5]).new_tensor([1, 2])
    tensor([1., 2.])
    """
    return tensor(data, dtype=as_dtype(dtype, self._dtype), device=device or self._device)


def _read_data(data: Any, dtype: dtypes.dtype | None) -> tuple[np.ndarray, dtypes.dtype]:
    """A new array with the data's values, and its dtype: the one asked for, or the one that they suggest."""
    if is_column(data):
        data = _values_of(data)
    if isinstance(data, np.ndarray):
        found = dtypes.from_numpy_dtype(data.dtype)
        return np.array(data, dtype=(dtype or found)._numpy, order="C"), dtype or found
    shape, items = _flattened(data)
    one_of_each_sort = {_sort_of(item): item for item in items}.values()
    found_dtypes = {_dtype_of(item) for item in one_of_each_sort}
    dtype = dtype or reduce(promote_types, found_dtypes or {dtypes.get_default_dtype()})
    if not set(map(type, items)) <= {bool, int, float}:
        items = [item.item() if hasattr(item, "item") else item for item in items]
    if dtype._kind is dtypes.Kind.INTEGER and items:
        _check_integers(items, dtype)
        array = np.array([int(item) for item in items], np.int64)
    else:
        array = np.array(items, np.float64)
    return array.astype(dtype._numpy).reshape(shape), dtype


def is_column(data: Any) -> bool:
    """Whether this is of pandas or a library like it. We know it by its method, and need not import it."""
    return hasattr(type(data), "to_numpy")


def _values_of(column: Any) -> np.ndarray | list[Any]:
    array = column.to_numpy()
    if array.ndim > 1:
        phrase = f"could not determine the shape of object type '{type_name(column)}'"
        raise explained(ValueError, phrase, "Give a whole table as an array: torch.tensor(table.to_numpy()).")
    return array.tolist() if array.dtype == object or not array.size else array


def _check_integers(items: list[Any], dtype: dtypes.dtype) -> None:
    if any(not -(2**63) <= item < 2**63 for item in items if isinstance(item, int)):
        raise ValueError("Overflow when unpacking long long: an integer here does not fit in 64 bits")
    nans = [item for item in items if item != item]
    for extreme in (min(items), max(items), *nans):
        checked_scalar(extreme, dtype)


def _is_nested(item: Any) -> bool:
    if isinstance(item, np.ndarray):
        return item.ndim > 0
    return (isinstance(item, Sequence) and not isinstance(item, str | bytes)) or is_column(item)


def _flattened(data: Any) -> tuple[list[int], list[Any]]:
    """Peel off one level of nesting at a time. Every list at one level must be as long as the first."""
    shape: list[int] = []
    items = [data]
    while items and _is_nested(items[0]):
        length = len(items[0])
        for item in items:
            if not _is_nested(item):
                raise explained(
                    TypeError, "not a sequence", f"{item!r} stands where its neighbours are lists."
                )
            if len(item) != length:
                raise explained(
                    ValueError,
                    f"expected sequence of length {length} at dim {len(shape)} (got {len(item)})",
                    "A tensor is a full grid, so its rows must be equally long. "
                    "Pad the short ones, for example with row + [0] * (longest - len(row)).",
                )
        shape.append(length)
        if len(shape) > MOST_DIMS:
            raise ValueError("too many dimensions 'list'")
        items = [inner for item in items for inner in (_values_of(item) if is_column(item) else item)]
    if shape and items and isinstance(items[0], str):
        raise explained(ValueError, "too many dimensions 'str'", NO_TEXT)
    return shape, items


def _sort_of(item: Any) -> object:
    """Items of one sort have one dtype, so only one of each need be looked at."""
    return id(item) if isinstance(item, Tensor | np.ndarray) else type(item)


def _dtype_of(item: Any) -> dtypes.dtype:
    if isinstance(item, Tensor):
        if item.numel() != 1:
            phrase = "only one element tensors can be converted to Python scalars"
            raise explained(ValueError, phrase, "To join a list of tensors, use torch.stack(tensors).")
        return item._dtype
    if isinstance(item, str | bytes):
        raise explained(TypeError, f"new(): invalid data type '{type(item).__name__}'", NO_TEXT)
    if isinstance(item, np.generic | np.ndarray):
        return dtypes.from_numpy_dtype(item.dtype)
    if isinstance(item, int | float):
        return dtype_of_number(item)
    if isinstance(item, complex):
        raise no_complex_numbers()
    if _is_nested(item):
        raise explained(
            TypeError, "must be real number, not list", f"{item!r} stands where its neighbours are numbers."
        )
    if type_name(item).startswith("torch."):
        raise not_a_tensor("tensor", "data", item)
    advice = "Give numbers, or lists of them."
    if hasattr(item, "__array_interface__"):  # Such as a picture.
        advice = "Make it an array first: torch.tensor(np.array(data))."
    raise explained(RuntimeError, f"Could not infer dtype of {type_name(item)}", advice)
