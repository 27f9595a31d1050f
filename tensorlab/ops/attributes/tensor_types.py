"""Tensor types such as `FloatTensor`: the older way of naming a dtype and a device together."""

from __future__ import annotations

from typing import Any

import numpy as np

from tensorlab.backends.cuda import why_unavailable
from tensorlab.core import dtypes
from tensorlab.core.devices import CPU, DeviceLike, device, set_default_device, usable
from tensorlab.core.dtypes import dtype
from tensorlab.core.errors import explained, type_name, warn
from tensorlab.core.shapes import Size
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import method, plain_method
from tensorlab.ops.creation.filled import empty
from tensorlab.ops.creation.from_data import tensor
from tensorlab.ops.creation.interop import from_numpy
from tensorlab.ops.shapes.views import same_view

TENSOR_TYPES: dict[str, TensorType] = {}


class TensorType(type):
    dtype: dtypes.dtype
    is_cuda: bool

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor) and TENSOR_TYPES.get(instance.type()) is cls

    def _available_device(cls) -> str:
        if cls.is_cuda and (reason := why_unavailable()):
            raise explained(TypeError, f"type torch.cuda.{cls.__name__} not available.", reason)
        return "cuda" if cls.is_cuda else "cpu"

    def __call__(cls, *args: Any, device: DeviceLike | None = None, **others: Any) -> Tensor:
        _refuse_keywords(others, cls.dtype)
        place = usable(cls._available_device())
        if device is not None and usable(device) is not place:
            raise RuntimeError(f"legacy constructor expects device type: {place.type} but got {device}")
        return construct(args, cls.dtype, place)


def tensor_type(of: dtype, module: str = "torch") -> TensorType:
    name = f"{of._label}Tensor"
    doc = (
        f"The type of {of} tensors on the {'CPU' if module == 'torch' else 'GPU'}. "
        "Prefer `dtype=` and `device=`.\n"
        "\n"
        f">>> isinstance(torch.ones(2, dtype={of}), {module}.{name})\n"
        f"{module == 'torch'}\n"
    )
    made = TensorType(
        name, (), {"dtype": of, "is_cuda": module != "torch", "__module__": module, "__doc__": doc}
    )
    return TENSOR_TYPES.setdefault(f"{module}.{name}", made)


def _refuse_keywords(given: dict[str, Any], dtype: dtype) -> None:
    if given:
        options = ", ".join(f"{name}={value!r}" for name, value in ({"dtype": dtype} | given).items())
        raise explained(
            TypeError,
            f"new() received an invalid combination of arguments: it takes no {', '.join(given)}",
            f"Use the function with a small t: torch.tensor(data, {options}).",
        )


def construct(args: tuple[Any, ...], dtype: dtype, place: device) -> Tensor:
    """Whole numbers are sizes, and give uninitialised memory. One list is data. An array may be shared."""
    if len(args) == 1 and isinstance(args[0], Tensor):
        if (args[0]._dtype, args[0]._device) != (dtype, place):
            raise explained(
                TypeError,
                f"expected {dtype._label} (got {args[0]._dtype._label})",
                "To cast, use x.to(dtype).",
            )
        return same_view(args[0])
    if len(args) == 1 and isinstance(args[0], float):
        raise explained(
            TypeError, "new(): data must be a sequence (got float)", f"Write torch.tensor({args[0]})."
        )
    if len(args) == 1 and place is CPU and _can_share(args[0], dtype):
        return from_numpy(args[0])
    if len(args) == 1 and hasattr(args[0], "__len__") and not isinstance(args[0], Size):
        return tensor(args[0], dtype=dtype, device=place)
    return empty(*(args or (0,)), dtype=dtype, device=place)


def _can_share(data: Any, dtype: dtype) -> bool:
    if not isinstance(data, np.ndarray) or data.dtype != dtype._numpy:
        return False
    return all(stride >= 0 and not stride % data.itemsize for stride in data.strides)


@plain_method
def __new__(cls: Any, *args: Any, device: DeviceLike | None = None, **others: Any) -> Tensor:
    """`Tensor(...)` is the constructor of the default tensor type."""
    _refuse_keywords(others, dtypes.get_default_dtype())
    made = construct(args, dtypes.get_default_dtype(), usable(device))
    made.__class__ = cls
    return made


@method()
def new(self: Tensor, *args: Any, device: DeviceLike | None = None) -> Tensor:
    """The older way to make a tensor of this dtype and device, from data or from sizes. See `new_tensor`.

    >>> torch.ones(2).new([1, 2, 3])
    tensor([1., 2., 3.])
    """
    if device is not None and usable(device) is not self._device:
        raise RuntimeError(f"legacy constructor expects device type: {self._device.type} but got {device}")
    return construct(args, self._dtype, self._device)


def _named_type(request: Any) -> TensorType:
    if request is Tensor:
        return tensor_type(dtypes.get_default_dtype())
    if isinstance(request, str):
        if request not in TENSOR_TYPES:
            raise ValueError(f"invalid type: '{request}'. A type is named like 'torch.FloatTensor'.")
        return TENSOR_TYPES[request]
    if not isinstance(request, TensorType):
        raise TypeError(f"dtype must be a type, str, or dtype object, not {type_name(request)}")
    return request


@method("type")
def _type(self: Tensor, dtype: Any = None, non_blocking: bool = False) -> Any:
    """The name of this tensor's type. Given a type or a dtype, this tensor cast to that.

    >>> torch.ones(2).type(), torch.ones(2).type(torch.LongTensor)
    ('torch.FloatTensor', tensor([1, 1]))
    """
    if dtype is None:
        return f"torch{'.cuda' * self.is_cuda}{'.sparse' * self.is_sparse}.{self._dtype._label}Tensor"
    if isinstance(dtype, dtypes.dtype):
        return self.to(dtype)
    named = _named_type(dtype)
    return self.to("cuda" if named.is_cuda else "cpu", named.dtype)


def set_default_tensor_type(t: Any, /) -> None:
    """Choose the default dtype and device at once. Deprecated: each now has a setter of its own.

    >>> torch.set_default_tensor_type(torch.FloatTensor)
    """
    warn(
        "torch.set_default_tensor_type() is deprecated. "
        "Use torch.set_default_dtype() and torch.set_default_device()."
    )
    named = _named_type(t)
    place = named._available_device()
    dtypes.set_default_dtype(named.dtype)
    set_default_device(place)


(
    BoolTensor,
    ByteTensor,
    CharTensor,
    ShortTensor,
    IntTensor,
    LongTensor,
    HalfTensor,
    BFloat16Tensor,
    FloatTensor,
    DoubleTensor,
) = map(tensor_type, dtypes.ALL)
