"""Seeding the random numbers, and keeping one's place in them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tensorlab.backends.cuda import why_unavailable
from tensorlab.core.devices import DeviceLike
from tensorlab.core.missing import make_public
from tensorlab.ops.creation.generators import (
    default_generator,
    get_rng_state,
    gpu_generator,
    initial_seed,
    manual_seed,
    seed,
    set_rng_state,
)

__all__ = [
    "default_generator",
    "fork_rng",
    "get_rng_state",
    "initial_seed",
    "manual_seed",
    "seed",
    "set_rng_state",
]
make_public(__name__)


@contextmanager
def fork_rng(devices: Sequence[DeviceLike] | None = None, enabled: bool = True) -> Iterator[None]:
    """After this block, the random numbers go on as if it had drawn none. `devices=[]` leaves out the GPU.

    >>> with torch.random.fork_rng():
    ...     inside = torch.rand(3)
    >>> torch.equal(inside, torch.rand(3))
    True
    """
    generators = [default_generator] if enabled else []
    if enabled and (devices is None or devices) and not why_unavailable():
        generators.append(gpu_generator)
    states = [each.get_state() for each in generators]
    try:
        yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.set_state(state)
