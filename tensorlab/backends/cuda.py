"""The GPU backend: CuPy, which is imported only when a GPU is first asked for."""

from __future__ import annotations

import math
import struct
from functools import cache
from typing import Any

import numpy as np

from tensorlab.backends.plain import Array, Backend, Namespace, RandomSource, Shape

OLDEST_CUPY = (14, 0)  # Colab's.

__all__ = ["matmul"]


class matmul:
    """Tutorials allow a GPU's products to be less exact, for speed. tensorlab does not take up the offer.

    >>> torch.backends.cuda.matmul.allow_tf32 = False
    """

    allow_tf32 = False


@cache
def why_unavailable() -> str | None:
    """None if a GPU works; otherwise the reason and the fix."""
    try:
        import cupy
    except ImportError as error:
        if error.name != "cupy":
            return (
                f"CuPy is installed but does not load ({_first_line(error)}). "
                "Run `tensorlab doctor` for the fix."
            )
        return (
            "CuPy, which tensorlab uses for the GPU, is not installed. "
            "With an NVIDIA GPU, `tensorlab doctor` gives the command that installs it."
        )
    if tuple(map(int, cupy.__version__.split(".")[:2])) < OLDEST_CUPY:
        return (
            f"CuPy {cupy.__version__} is installed, and tensorlab needs {'.'.join(map(str, OLDEST_CUPY))} "
            "or newer. `tensorlab doctor` gives the command that upgrades it."
        )
    try:
        (cupy.zeros(1) + 1).get()  # Compiles and runs a kernel, so a missing CUDA library shows here too.
    except Exception as error:  # CuPy raises a different type for each thing that can be missing.
        return (
            f"CuPy is installed but cannot use a GPU ({_first_line(error)}). "
            "It needs an NVIDIA GPU and its driver; `tensorlab doctor` says what is missing."
        )
    return None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


class CudaBackend(Backend):
    def __init__(self) -> None:
        import cupy
        from cupyx.scipy.special import erf, erfinv

        self._cupy = cupy
        self.xp = Namespace(
            cupy, erf=erf, erfinv=erfinv, clip=self._clip, fmod=self._fmod, floor_divide=self._floor_divide
        )
        self._pool = cupy.get_default_memory_pool()
        self.peak_bytes = 0
        cupy.cuda.set_allocator(self._allocate)

    def _allocate(self, size: int) -> Any:
        memory = self._pool.malloc(size)
        self.peak_bytes = max(self.peak_bytes, self._pool.used_bytes())
        return memory

    def _fmod(self, dividend: Array, divisor: Array) -> Array:
        """CuPy's own takes integers through float64, which cannot hold the largest."""
        if dividend.dtype.kind == "f":
            return self._cupy.fmod(dividend, divisor)
        rest = dividend - self._cupy.floor_divide(dividend, divisor) * divisor
        return self._cupy.where((rest != 0) & ((dividend < 0) != (divisor < 0)), rest - divisor, rest)

    def _floor_divide(self, dividend: Array, divisor: Array) -> Array:
        """CuPy's own rounds the quotient first, so that 1.0 // 0.1 is 10. Only 9 whole times fit."""
        xp = self._cupy
        if dividend.dtype.kind != "f":
            return xp.floor_divide(dividend, divisor)
        rest, quotient = xp.fmod(dividend, divisor), dividend / divisor
        nearly_whole = (dividend - rest) / divisor - ((rest != 0) & ((rest < 0) != (divisor < 0)))
        whole = xp.floor(nearly_whole)
        whole = whole + (nearly_whole - whole > 0.5)
        return xp.where(divisor == 0, quotient, xp.where(whole == 0, xp.copysign(whole, quotient), whole))

    def _clip(self, array: Array, low: Array, high: Array) -> Array:
        """Spelt out, so that crossed or nan bounds give what NumPy's gives."""
        return self._cupy.minimum(self._cupy.maximum(array, low), high)

    def view(self, memory: Array, dtype: np.dtype, shape: Shape, strides: Shape, offset: int) -> Array:
        if 0 in shape:
            return self._cupy.empty(shape, dtype)
        size = dtype.itemsize
        return self._cupy.ndarray(shape, dtype, memory.data + offset * size, tuple(s * size for s in strides))

    def address(self, array: Array) -> int:
        return array.data.ptr

    def to_host(self, array: Array) -> np.ndarray:
        return array.get()

    def from_host(self, array: np.ndarray) -> Array:
        # CuPy moves a 0-d array by `fill`, with the fault below.
        return self._cupy.asarray(array) if array.ndim else self._cupy.asarray(array[None]).reshape(())

    def fill(self, array: Array, value: Any) -> None:
        if value == 0 and math.copysign(1, value) < 0:  # CuPy's `fill` would write plain zeros.
            self._cupy.negative(array.dtype.type(0), out=array)
        else:
            array.fill(value)

    def add_at(self, target: Array, index: tuple[Any, ...], values: Array) -> None:
        if target.dtype == np.int64:  # CuPy 14.0 refuses it. Unsigned sums have the same bits.
            target, values = target.view(np.uint64), values.astype(np.int64).view(np.uint64)
        super().add_at(target, index, values)

    def adds_in(self, dtype: np.dtype) -> bool:
        return dtype.itemsize >= 4  # CuPy's `add.at` refuses the narrow integers too.

    def require_matmul(self, dtype: np.dtype) -> None:
        if dtype.kind in "iu":
            raise NotImplementedError(
                '"addmm_cuda" not implemented for integers\n\nOn a GPU, multiply floats: '
                "a.float() @ b.float()."
            )

    def random_source(self, seed: int) -> RandomSource:
        return CudaSource(self._cupy, seed)

    def synchronize(self) -> None:
        self._cupy.cuda.runtime.deviceSynchronize()

    def version(self) -> str:
        major, rest = divmod(self._cupy.cuda.runtime.runtimeGetVersion(), 1000)
        return f"{major}.{rest // 10}"

    def name(self) -> str:
        return self._cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()

    def used_bytes(self) -> int:
        return self._pool.used_bytes()

    def release_unused(self) -> None:
        self._pool.free_all_blocks()

    def pinned_bytes(self, count: int) -> np.ndarray:
        import cupyx

        return cupyx.empty_pinned(count, dtype=np.uint8)


class CudaSource:
    """CuPy's random numbers. Its state is the seed and the number of calls, so it can be saved."""

    STATE = struct.Struct("<QQ")

    def __init__(self, cupy: Any, seed: int) -> None:
        self._cupy, self.seed, self._calls = cupy, seed, 0
        self._stream = cupy.random.RandomState(0, method=cupy.cuda.curand.CURAND_RNG_PSEUDO_PHILOX4_32_10)

    def _next_stream(self) -> Any:
        self._calls += 1
        (mixed,) = np.random.SeedSequence([self.seed, self._calls]).generate_state(1, np.uint64)
        self._stream.seed(int(mixed))
        return self._stream

    def uniform(self, count: int, bits: int) -> Array:
        draws = self._next_stream().random_sample(count, dtype=np.float64 if bits > 24 else np.float32)
        # Cut to what a narrow float holds, or rounding would reach 1.
        return draws if bits >= 24 else self._cupy.floor(draws * 2**bits) / 2**bits

    def normal(self, count: int, bits: int, one_by_one: bool = False) -> Array:
        return self._next_stream().standard_normal(count, dtype=np.float64 if bits > 24 else np.float32)

    def integers(self, count: int, span: int, wide: bool | None = None) -> Array:
        high, low = (self.uniform(2 * count, 53) * 2**32).astype(np.uint64).reshape(2, count)
        words = high << np.uint64(32) | low
        return (words % np.uint64(span) if span < 2**64 else words).astype(np.int64)

    def permutation(self, count: int) -> Array:
        return self._cupy.argsort(self.uniform(count, 53))

    def get_state(self) -> bytes:
        return self.STATE.pack(self.seed, self._calls)

    def set_state(self, state: bytes) -> None:
        if len(state) != self.STATE.size:
            raise RuntimeError(f"RNG state is wrong size: a GPU generator's has {self.STATE.size} bytes")
        self.seed, self._calls = self.STATE.unpack(state)


@cache
def backend() -> CudaBackend:
    return CudaBackend()
