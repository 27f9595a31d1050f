"""Every value in a range, with equal chance."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.core.tensor import Tensor
from tensorlab.distributions.distribution import Distribution, as_parameters


class Uniform(Distribution):
    """Values from `low` up to `high`, which is left out.

    >>> torch.distributions.Uniform(0, 4).log_prob(torch.tensor(1.0)).exp()
    tensor(0.2500)
    """

    has_rsample = True
    _shown = ("low", "high")

    def __init__(self, low: Tensor | float, high: Tensor | float, validate_args: bool | None = None) -> None:
        self.low, self.high = as_parameters(low, high)
        super().__init__(self.low.shape, (), validate_args)
        self._require(self.low < self.high, "low", "below high")

    @property
    def mean(self) -> Tensor:
        return (self.low + self.high) / 2

    @property
    def variance(self) -> Tensor:
        return (self.high - self.low) ** 2 / 12

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.low + self.low.new_empty(self._shape_of(sample_shape)).uniform_() * (self.high - self.low)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_value(value)
        inside = (self.low <= value) & (value < self.high)
        return inside.to(self.low.dtype).log() - self.entropy()

    def entropy(self) -> Tensor:
        return (self.high - self.low).log()

    def _supports(self, value: Tensor) -> Tensor:
        return (self.low <= value) & (value <= self.high)
