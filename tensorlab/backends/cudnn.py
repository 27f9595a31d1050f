"""NVIDIA's library of layers. Tutorials set these switches; tensorlab does not use it, so they do nothing."""

__all__ = ["allow_tf32", "benchmark", "deterministic", "enabled", "is_available"]

allow_tf32, benchmark, deterministic, enabled = True, False, False, True


def is_available() -> bool:
    """Whether cuDNN runs the layers. In tensorlab, it does not.

    >>> torch.backends.cudnn.is_available()
    False
    """
    return False
