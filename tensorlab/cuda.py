"""Asking about the GPU, and waiting for it."""

from __future__ import annotations

from tensorlab.backends import cuda as _cuda
from tensorlab.core import dtypes
from tensorlab.core.devices import DeviceLike, gpu_named, usable
from tensorlab.core.errors import OutOfMemoryError
from tensorlab.core.missing import make_public
from tensorlab.core.tensor import Tensor
from tensorlab.ops.attributes.tensor_types import tensor_type
from tensorlab.ops.creation.generators import gpu_generator

__all__ = [
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CharTensor",
    "DoubleTensor",
    "FloatTensor",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "OutOfMemoryError",
    "ShortTensor",
    "current_device",
    "device_count",
    "empty_cache",
    "get_device_name",
    "get_rng_state",
    "is_available",
    "manual_seed",
    "manual_seed_all",
    "max_memory_allocated",
    "memory_allocated",
    "reset_peak_memory_stats",
    "set_rng_state",
    "synchronize",
]
make_public(__name__)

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
) = (tensor_type(each, "torch.cuda") for each in dtypes.ALL)


def _gpu(device: DeviceLike | None) -> _cuda.CudaBackend:
    usable(gpu_named(device))
    return _cuda.backend()


def is_available() -> bool:
    """Whether there is a GPU that works.

    >>> device = "cuda" if torch.cuda.is_available() else "cpu"
    """
    return _cuda.why_unavailable() is None


def device_count() -> int:
    """How many GPUs can be used. tensorlab uses at most one.

    >>> (torch.cuda.device_count() > 0) == torch.cuda.is_available()
    True
    """
    return int(is_available())


def current_device() -> int:
    """The number of the GPU that "cuda" stands for.

    >>> torch.cuda.current_device() if torch.cuda.is_available() else 0
    0
    """
    _gpu(None)
    return 0


def get_device_name(device: DeviceLike | None = None) -> str:
    """The model of the GPU.

    >>> name = torch.cuda.get_device_name() if torch.cuda.is_available() else "no GPU"
    """
    return _gpu(device).name()


def synchronize(device: DeviceLike | None = None) -> None:
    """Wait until the GPU has finished the work that it was given. Call it before you read a clock.

    >>> if torch.cuda.is_available():
    ...     torch.cuda.synchronize()
    """
    _gpu(device).synchronize()


def manual_seed(seed: int) -> None:
    """Seed the GPU's random numbers only. `torch.manual_seed` seeds both devices.

    >>> torch.cuda.manual_seed(0)
    """
    gpu_generator.manual_seed(int(seed))


manual_seed_all = manual_seed


def get_rng_state(device: DeviceLike = "cuda") -> Tensor:
    """A bookmark in the GPU's stream of random numbers. The bookmark itself is on the CPU.

    >>> bookmark = torch.cuda.get_rng_state() if torch.cuda.is_available() else None
    """
    _gpu(device)
    return gpu_generator.get_state()


def set_rng_state(new_state: Tensor, device: DeviceLike = "cuda") -> None:
    """Go back to a bookmark from `cuda.get_rng_state`.

    >>> if torch.cuda.is_available():
    ...     torch.cuda.set_rng_state(torch.cuda.get_rng_state())
    """
    _gpu(device)
    gpu_generator.set_state(new_state)


def memory_allocated(device: DeviceLike | None = None) -> int:
    """The bytes that tensors now take on the GPU.

    >>> torch.cuda.memory_allocated() >= 0
    True
    """
    return _gpu(device).used_bytes() if is_available() else 0


def max_memory_allocated(device: DeviceLike | None = None) -> int:
    """The most that `memory_allocated` has been.

    >>> torch.cuda.max_memory_allocated() >= torch.cuda.memory_allocated()
    True
    """
    return _gpu(device).peak_bytes if is_available() else 0


def reset_peak_memory_stats(device: DeviceLike | None = None) -> None:
    """Start `max_memory_allocated` again from now.

    >>> if torch.cuda.is_available():
    ...     torch.cuda.reset_peak_memory_stats()
    """
    _gpu(device).peak_bytes = memory_allocated(device)


def empty_cache() -> None:
    """Give back to the system the GPU memory that was being kept for reuse.

    >>> torch.cuda.empty_cache()
    """
    if is_available():
        _gpu(None).release_unused()
