"""Generators: where random numbers come from, and how to make them repeat."""

from __future__ import annotations

import operator
import os

import numpy as np

from tensorlab.backends.plain import RandomSource
from tensorlab.core import dtypes
from tensorlab.core.arrays import from_array
from tensorlab.core.devices import CPU, GPU, DeviceLike, device, usable
from tensorlab.core.errors import type_name
from tensorlab.core.tensor import Tensor

FIRST_SEED = 67280421310721  # What a new Generator starts from in PyTorch.


class Generator:
    """A stream of random numbers of its own, which other draws do not disturb.

    >>> dice = torch.Generator().manual_seed(0)
    >>> torch.randint(1, 7, (5,), generator=dice)
    tensor([3, 4, 6, 1, 2])
    """

    def __init__(self, device: DeviceLike = "cpu") -> None:
        self.device = GPU if device is GPU else usable(device)
        self._seed = FIRST_SEED
        self._started: RandomSource | None = None  # Made at the first draw, so that seeding needs no GPU.

    @property
    def _source(self) -> RandomSource:
        if self._started is None:
            self._started = usable(self.device)._backend.random_source(self._seed)
        return self._started

    def manual_seed(self, seed: int) -> Generator:
        """Start the stream again from a seed.

        >>> torch.Generator().manual_seed(7).initial_seed()
        7
        """
        if not -(2**63) <= operator.index(seed) < 2**64:
            raise ValueError(f"Overflow when unpacking long long: the seed {seed} does not fit in 64 bits")
        self._seed, self._started = int(seed) % 2**64, None
        return self

    def seed(self) -> int:
        return self.manual_seed(int.from_bytes(os.urandom(8))).initial_seed()

    def initial_seed(self) -> int:
        return self._seed

    def get_state(self) -> Tensor:
        return from_array(np.frombuffer(self._source.get_state(), np.uint8).copy(), dtypes.uint8, CPU)

    def set_state(self, new_state: Tensor) -> Generator:
        if not isinstance(new_state, Tensor) or new_state._dtype is not dtypes.uint8 or new_state.is_cuda:
            raise TypeError("RNG state must be a torch.ByteTensor, as get_rng_state() gives")
        self._source.set_state(new_state._array.tobytes())
        self._seed = self._source.seed
        return self


default_generator, gpu_generator = Generator(), Generator(GPU)
default_generator.seed()
gpu_generator.seed()


def source_for(place: device, generator: Generator | None) -> RandomSource:
    if generator is None:
        return (default_generator if place is CPU else gpu_generator)._source
    if not isinstance(generator, Generator):
        raise TypeError(f"argument 'generator' must be torch.Generator, not {type_name(generator)}")
    if generator.device != place:
        raise RuntimeError(
            f"Expected a '{place.type}' device type for generator but found '{generator.device.type}'"
        )
    return generator._source


def manual_seed(seed: int) -> Generator:
    """Make the random numbers that follow repeatable. On the CPU they are the ones that PyTorch gives.

    >>> _ = torch.manual_seed(0)
    >>> torch.rand(3)
    tensor([0.4963, 0.7682, 0.0885])
    """
    gpu_generator.manual_seed(int(seed))
    return default_generator.manual_seed(int(seed))


def seed() -> int:
    """Start again from a seed that cannot be predicted, and return it.

    >>> torch.seed() == torch.initial_seed()
    True
    """
    return manual_seed(default_generator.seed()).initial_seed()


def initial_seed() -> int:
    """The seed that the random numbers last started from.

    >>> _ = torch.manual_seed(7)
    >>> torch.initial_seed()
    7
    """
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    """A bookmark in the CPU's stream of random numbers.

    >>> torch.get_rng_state().dtype
    torch.uint8
    """
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    """Go back to a bookmark from `get_rng_state`.

    >>> bookmark = torch.get_rng_state()
    >>> first = torch.rand(3)
    >>> torch.set_rng_state(bookmark)
    >>> torch.equal(first, torch.rand(3))
    True
    """
    default_generator.set_state(new_state)
