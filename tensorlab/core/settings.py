"""Settings for computing on the CPU."""

from __future__ import annotations

from tensorlab.backends import denormals
from tensorlab.backends.tuned.threads import pool
from tensorlab.core.errors import type_name, warn


def get_num_threads() -> int:
    """How many threads one operation may use on the CPU.

    >>> torch.get_num_threads() >= 1
    True
    """
    return pool.size


def set_num_threads(count: int, /) -> None:
    """Limit how many threads one operation may use on the CPU.

    >>> torch.set_num_threads(torch.get_num_threads())
    """
    if type(count) is not int or count < 1:
        raise RuntimeError(f"set_num_threads expects a positive integer, but got {count!r}")
    pool.resize(count)


def set_flush_denormal(mode: bool, /) -> bool:
    """Have the CPU treat the very smallest floats as zero, which is faster. Says whether this CPU can.

    It is a setting of the processor, so NumPy and Python itself follow it too.

    >>> supported = torch.set_flush_denormal(False)
    """
    if not isinstance(mode, bool):
        raise RuntimeError(f"flush_denormal expects a bool, but got {type_name(mode)}")
    return denormals.set_flushing(mode)


def set_float32_matmul_precision(precision: str) -> None:
    """Allow matrix products to be less exact, for speed. tensorlab always keeps the "highest" precision.

    >>> torch.set_float32_matmul_precision("high")
    """
    if precision not in ("highest", "high", "medium"):
        warn(f"{precision} is not one of 'highest', 'high', or 'medium'")
