"""From plain data to a library's tensors and back, through the API that tensorlab and PyTorch share."""

import inspect
import math
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from tensorlab.course.base.library import short_name
from tensorlab.course.checking.plain_data import (
    DTYPES,
    UNFILLED,
    Named,
    TensorData,
    leaves,
    map_leaves,
    tensors_in,
)

MOST_ELEMENTS = 200_000
MOST_TENSORS = 300
MOST_ITEMS = 50_000
DEEPEST = 12
LONGEST_TEXT = 10_000
BFLOAT16 = np.dtype("bfloat16")
Span = tuple[int, int]


def to_library(value: Any, library: ModuleType) -> Any:
    def convert(leaf: Any) -> Any:
        if isinstance(leaf, Named):
            return getattr(library, leaf.name) if leaf.kind == "dtype" else library.device(leaf.name)
        if not isinstance(leaf, TensorData):
            return leaf
        if leaf.is_ndarray:
            return leaf.values.copy()
        if leaf.strides is None:
            tensor = _tensor(leaf.values, library)
        else:
            storage = _tensor(leaf.laid_out()[1], library)
            tensor = storage.as_strided(leaf.shape, leaf.strides, leaf.offset).detach()
        if leaf.requires_grad:
            tensor.requires_grad_()
        if leaf.grad is not None:
            tensor.grad = _tensor(leaf.grad, library)
        return tensor

    return map_leaves(convert, value)


def _tensor(array: np.ndarray, library: ModuleType) -> Any:
    if array.dtype == BFLOAT16:
        return library.tensor(array.astype(np.float32)).bfloat16()
    return library.tensor(array)


class Recorder:
    """Turns whatever an answer produced into plain data of a bounded size."""

    def __init__(self, library: ModuleType, arguments: Sequence[Any] = ()) -> None:
        self._library = library
        self._memory = [list(self._spans(argument)) for argument in arguments]
        self._items = self._tensors = self._elements = 0

    def record(self, value: Any, depth: int = 0) -> Any:
        self._items += 1
        if isinstance(value, np.generic):  # Before float, as np.float64 is one.
            return value.item() if value.dtype.kind in "biuf" else _described(value)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int):  # Through the base class, here and below: a subclass could do anything.
            return int.__int__(value) if int.bit_length(value) < 1000 else Named("other", "a huge int")
        if isinstance(value, float):
            return float.__float__(value)
        if isinstance(value, str):
            return str.__getitem__(value, slice(LONGEST_TEXT))
        if isinstance(value, self._library.Tensor | np.ndarray):
            return self._array(value)
        if isinstance(value, self._library.dtype):
            return Named("dtype", short_name(value))
        if isinstance(value, self._library.device):
            return Named("device", str(value))
        if isinstance(value, self._library.layout):
            return Named("layout", short_name(value))
        if isinstance(value, type):
            return Named("class", value.__name__)
        if value is ...:
            return UNFILLED
        if not isinstance(value, list | tuple | dict):
            return _described(value)
        if depth > DEEPEST or self._items + len(value) > MOST_ITEMS:
            return Named("other", f"a {type(value).__name__} that is far too large")
        if isinstance(value, dict):
            return {self._key(key): self.record(item, depth + 1) for key, item in value.items()}
        items = [self.record(item, depth + 1) for item in value]
        return items if isinstance(value, list) else tuple(items)

    def _key(self, key: Any) -> Any:
        recorded = self.record(key, DEEPEST)
        return Named("other", "a tensor") if tensors_in(recorded) else recorded

    def _array(self, value: Any) -> TensorData | Named:
        is_ndarray = isinstance(value, np.ndarray)
        what = "a NumPy array" if is_ndarray else "a tensor"
        dtype = str(value.dtype).removeprefix("torch.")
        self._elements += math.prod(value.shape)
        self._tensors += 1
        if self._tensors > MOST_TENSORS:
            return Named("other", f"{what}, one of far too many")
        if dtype not in DTYPES:
            return Named("other", f"{what} of dtype {dtype}")
        if self._elements > MOST_ELEMENTS:
            return Named("other", f"{what} of shape {list(value.shape)}, which is far too large")
        own = list(self._spans(value)) if self._memory else []
        shares = tuple(
            position
            for position, spans in enumerate(self._memory)
            if any(start < high and low < end for start, end in own for low, high in spans)
        )
        if is_ndarray:
            return TensorData(np.array(value, order="C"), is_ndarray=True, shares=shares)
        strided = value.layout == self._library.strided
        grad = value.grad if value.is_leaf or getattr(value, "retains_grad", False) else None
        return TensorData(
            self._values(value),
            strides=tuple(value.stride()) if strided else None,
            offset=value.storage_offset() if strided else 0,
            contiguous=strided and value.is_contiguous(),
            requires_grad=value.requires_grad,
            is_leaf=value.is_leaf,
            grad=None if grad is None else self._values(grad),
            layout=short_name(value.layout),
            device=value.device.type,
            shares=shares,
        )

    def _values(self, tensor: Any) -> np.ndarray:
        tensor = tensor.detach() if tensor.requires_grad else tensor
        tensor = tensor if tensor.device.type == "cpu" else tensor.cpu()
        if tensor.layout != self._library.strided:
            tensor = tensor.to_dense()
        if tensor.dtype == self._library.bfloat16:
            return tensor.float().numpy().astype("bfloat16", order="C")
        return np.array(tensor.numpy(), order="C")

    def _spans(self, value: Any) -> Iterator[Span]:
        """The addresses of the memory behind each tensor or array in a value."""
        for leaf in leaves(value):
            if isinstance(leaf, np.ndarray):
                yield byte_bounds(leaf)
            elif isinstance(leaf, self._library.Tensor) and leaf.layout == self._library.strided:
                storage = leaf.untyped_storage()
                yield storage.data_ptr(), storage.data_ptr() + storage.nbytes()


def _described(value: Any) -> Named:
    if inspect.isroutine(value):
        return Named("other", "a function or method that was never called (are the parentheses missing?)")
    kind = type(value)
    library = kind.__module__.partition(".")[0]
    if kind.__name__ == "Tensor":
        return Named("other", f"a tensor of another library ({library})")
    return Named("other", f"an object of type {kind.__name__}")
