"""The bell curve."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tensorlab.core.tensor import Tensor
from tensorlab.distributions.distribution import Distribution, as_parameters


class Normal(Distribution):
    """Values around the mean `loc`, with the standard deviation `scale`.

    >>> torch.distributions.Normal(0, 1).cdf(torch.tensor([0.0, 1.96]))
    tensor([0.5000, 0.9750])
    """

    has_rsample = True
    _shown = ("loc", "scale")

    def __init__(self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None) -> None:
        self.loc, self.scale = as_parameters(loc, scale)
        super().__init__(self.loc.shape, (), validate_args)
        self._require(~self.loc.isnan(), "loc", "free of nan")
        self._require(self.scale > 0, "scale", "above 0")

    @property
    def mean(self) -> Tensor:
        return self.loc

    mode = mean

    @property
    def stddev(self) -> Tensor:
        return self.scale

    @property
    def variance(self) -> Tensor:
        return self.scale**2

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.loc + self.loc.new_empty(self._shape_of(sample_shape)).normal_() * self.scale

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_value(value)
        return -0.5 * ((value - self.loc) / self.scale) ** 2 - self.scale.log() - math.log(2 * math.pi) / 2

    def cdf(self, value: Tensor) -> Tensor:
        """The chance of drawing this value or less."""
        self._check_value(value)
        return (1 + ((value - self.loc) / self.scale / math.sqrt(2)).erf()) * 0.5

    def icdf(self, value: Tensor) -> Tensor:
        """The reverse of `cdf`."""
        return self.loc + self.scale * (2 * value - 1).erfinv() * math.sqrt(2)

    def entropy(self) -> Tensor:
        return self.scale.log() + math.log(2 * math.pi * math.e) / 2
