"""Many throws of a loaded die, counted."""

from __future__ import annotations

import math
from collections.abc import Sequence

from tensorlab.core.tensor import Tensor
from tensorlab.distributions.categorical import Categorical
from tensorlab.distributions.distribution import Distribution


class Multinomial(Distribution):
    """How often each class comes up in `total_count` draws from a `Categorical`.

    >>> torch.distributions.Multinomial(10, torch.tensor([0.0, 1.0])).sample()
    tensor([ 0., 10.])
    """

    def __init__(
        self,
        total_count: int = 1,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("inhomogeneous total_count is not supported: give one int")
        self.total_count, self._one_draw = total_count, Categorical(probs, logits, validate_args)
        super().__init__(self._one_draw.batch_shape, (self._one_draw._classes,), validate_args)

    @property
    def probs(self) -> Tensor:
        return self._one_draw.probs

    @property
    def logits(self) -> Tensor:
        return self._one_draw.logits

    @property
    def mean(self) -> Tensor:
        return self.probs * self.total_count

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape = self._shape_of(sample_shape)
        draws = self._one_draw.sample((self.total_count, *sample_shape)).movedim(0, -1)
        return (
            draws.new_zeros(shape).scatter_add_(-1, draws, draws.new_ones(draws.shape)).to(self.probs.dtype)
        )

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_value(value)
        orders = _log_factorial(value.sum(-1)) - _log_factorial(value).sum(-1)
        one_order = (self.logits.where(value != 0, 0) * value).sum(-1)
        return orders.to(one_order.dtype) + one_order

    def _supports(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & (value.sum(-1) <= self.total_count)


def _log_factorial(counts: Tensor) -> Tensor:
    logarithms = [math.lgamma(count + 1) for count in counts.flatten().tolist()]
    return counts.double().new_tensor(logarithms).view(counts.shape)
