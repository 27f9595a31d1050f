"""Apple's GPUs, which tutorials ask about when they choose a device."""

__all__ = ["is_available", "is_built"]


def is_available() -> bool:
    """Whether tensors can live on an Apple GPU. In tensorlab, they cannot.

    >>> torch.backends.mps.is_available()
    False
    """
    return False


is_built = is_available
