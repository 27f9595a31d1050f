"""The CPU backend: NumPy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.backends.mersenne import MersenneSource
from tensorlab.backends.plain import Array, Backend, Namespace, RandomSource, Shape

APPROXIMATE = (
    "exp", "expm1", "log", "log1p", "log2", "log10",
    "sin", "cos", "tan", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan",
)  # fmt: skip


def _erf(array: Array) -> Array:
    from scipy.special import erf  # SciPy is slow to import, and most programs never need it.

    return erf(array)


def _erfinv(array: Array) -> Array:
    from scipy.special import erfinv

    return erfinv(array)


def _correctly_rounded(function: np.ufunc) -> Callable[[Array], Array]:
    """NumPy's float32 versions are often a last digit off, which prints. So these work in float64."""

    def call(array: Array) -> Array:
        if array.dtype != np.float32:
            return function(array)
        return function(array, dtype=np.float64, out=np.empty_like(array))

    return call


FUNCTIONS: dict[str, Any] = {name: _correctly_rounded(getattr(np, name)) for name in APPROXIMATE}
FUNCTIONS.update(erf=_erf, erfinv=_erfinv)


class CpuBackend(Backend):
    xp = Namespace(np, **FUNCTIONS)

    def view(self, memory: Array, dtype: np.dtype, shape: Shape, strides: Shape, offset: int) -> Array:
        if 0 in shape:
            return np.empty(shape, dtype)
        size = dtype.itemsize
        return np.ndarray(shape, dtype, memory, offset * size, [stride * size for stride in strides])

    def address(self, array: Array) -> int:
        return array.ctypes.data

    def to_host(self, array: Array) -> np.ndarray:
        return array

    def random_source(self, seed: int) -> RandomSource:
        return MersenneSource(seed)
