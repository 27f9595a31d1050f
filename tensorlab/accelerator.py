"""Asking about the GPU without naming its maker. Here it can only be NVIDIA's."""

from tensorlab.core.devices import device
from tensorlab.core.missing import make_public
from tensorlab.cuda import device_count, is_available, synchronize

__all__ = ["current_accelerator", "device_count", "is_available", "synchronize"]
make_public(__name__)


def current_accelerator(check_available: bool = False) -> device | None:
    """The kind of GPU that works here, or None. tensorlab always checks.

    >>> device = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else "cpu"
    """
    return device("cuda") if is_available() else None
