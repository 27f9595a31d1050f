"""Dtypes: what kind of number each element is, and how many bytes it takes."""

from __future__ import annotations

import builtins
from enum import IntEnum
from typing import Any

import ml_dtypes
import numpy as np

from tensorlab.core.errors import NamedAsInPyTorch, explained, type_name


class Kind(IntEnum):
    """Each kind can hold the one before it."""

    BOOL = 0
    INTEGER = 1
    FLOAT = 2


class dtype(metaclass=NamedAsInPyTorch):
    """The type of a tensor's elements.

    >>> torch.tensor([1, 2]).dtype, torch.float16.itemsize
    (torch.int64, 2)
    """

    __slots__ = (
        "_kind",
        "_label",
        "_name",
        "_numpy",
        "_working",
        "is_floating_point",
        "is_signed",
        "itemsize",
    )
    is_complex = False

    def __init__(self, name: str, label: str, kind: Kind, working: dtype | None = None) -> None:
        self._name, self._kind = name, kind
        self._label = label  # Its older name, which errors use.
        self._numpy = np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name)
        self._working: dtype = working or self  # Narrow floats are stored narrow, but computed in float32.
        self.itemsize = self._numpy.itemsize
        self.is_floating_point = kind is Kind.FLOAT
        self.is_signed = name not in ("bool", "uint8")

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> str:
        return self._name


bool = dtype("bool", "Bool", Kind.BOOL)
uint8 = dtype("uint8", "Byte", Kind.INTEGER)
int8 = dtype("int8", "Char", Kind.INTEGER)
int16 = dtype("int16", "Short", Kind.INTEGER)
int32 = dtype("int32", "Int", Kind.INTEGER)
int64 = dtype("int64", "Long", Kind.INTEGER)
float32 = dtype("float32", "Float", Kind.FLOAT)
float64 = dtype("float64", "Double", Kind.FLOAT)
float16 = dtype("float16", "Half", Kind.FLOAT, working=float32)
bfloat16 = dtype("bfloat16", "BFloat16", Kind.FLOAT, working=float32)

ALL = (bool, uint8, int8, int16, int32, int64, float16, bfloat16, float32, float64)
FROM_NUMPY = {each._numpy: each for each in ALL}
FROM_PYTHON = {builtins.bool: bool, int: int64, float: float64}

_default = float32


def get_default_dtype() -> dtype:
    """The dtype that Python floats become.

    >>> torch.get_default_dtype()
    torch.float32
    """
    return _default


def set_default_dtype(d: dtype, /) -> None:
    """Choose the dtype that Python floats become.

    >>> torch.set_default_dtype(torch.float64)
    >>> torch.tensor([1.2, 3]).dtype
    torch.float64
    >>> torch.set_default_dtype(torch.float32)
    """
    global _default
    if not isinstance(d, dtype) or not d.is_floating_point:
        raise TypeError(f"only floating-point types are supported as the default type, and {d!r} is not one")
    _default = d


def as_dtype(value: Any, default: dtype | None = None) -> dtype:
    """Read a `dtype=` argument."""
    if isinstance(value, dtype):
        return value
    if value is None:
        return default or _default
    if isinstance(value, type) and value in FROM_PYTHON:
        return FROM_PYTHON[value]
    phrase = f"argument 'dtype' must be torch.dtype, not {type_name(value)}"
    raise explained(TypeError, phrase, "Use one of tensorlab's dtypes, such as torch.float32 or torch.int64.")


def from_numpy_dtype(numpy_dtype: np.dtype) -> dtype:
    if numpy_dtype in FROM_NUMPY:
        return FROM_NUMPY[numpy_dtype]
    if not numpy_dtype.isnative:
        raise ValueError("given numpy array has byte order different from the native byte order")
    names = ", ".join(each._name for each in ALL)
    fix = 'If it holds only numbers, use array.astype("float64").' if numpy_dtype.kind == "O" else ""
    phrase = f"can't convert np.ndarray of type {numpy_dtype}"
    raise explained(TypeError, phrase, f"tensorlab has {names}.", fix)


def not_implemented_for(operation: str, refused: dtype, advice: str = "") -> NotImplementedError:
    advice = advice or f"{operation} does not take {refused}. Cast first, for example with x.float()."
    return explained(NotImplementedError, f"\"{operation}\" not implemented for '{refused._label}'", advice)


class finfo(metaclass=NamedAsInPyTorch):
    """The limits of a floating-point dtype.

    >>> torch.finfo(torch.float16).max, torch.finfo(torch.float16).eps
    (65504.0, 0.0009765625)
    """

    def __init__(self, type: dtype | None = None) -> None:
        described = as_dtype(type)
        if not described.is_floating_point:
            raise TypeError(
                f"torch.finfo() requires a floating point input type. Use torch.iinfo for {described}"
            )
        limits = ml_dtypes.finfo(described._numpy)
        self.dtype, self.bits = described._name, 8 * described.itemsize
        self.min, self.max, self.eps = float(limits.min), float(limits.max), float(limits.eps)
        self.tiny = self.smallest_normal = float(limits.tiny)
        self.resolution = 10.0 ** -int(limits.precision)

    def __repr__(self) -> str:
        names = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        return f"finfo({', '.join(f'{name}={getattr(self, name):g}' for name in names)}, dtype={self.dtype})"


class iinfo(metaclass=NamedAsInPyTorch):
    """The limits of an integer dtype.

    >>> torch.iinfo(torch.int8)
    iinfo(min=-128, max=127, dtype=int8)
    """

    def __init__(self, type: dtype) -> None:
        described = as_dtype(type)
        if described._kind is not Kind.INTEGER:
            raise TypeError(f"torch.iinfo() requires an integer input type, and {described} is not one")
        limits = np.iinfo(described._numpy)
        self.dtype, self.bits, self.min, self.max = described._name, limits.bits, limits.min, limits.max

    def __repr__(self) -> str:
        return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"
