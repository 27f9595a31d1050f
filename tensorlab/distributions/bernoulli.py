"""One toss of a bent coin."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from tensorlab.autograd.modes import enable_grad
from tensorlab.core.tensor import Tensor
from tensorlab.distributions.distribution import Distribution, as_parameters, off_the_ends, only_one
from tensorlab.nn.functional import binary_cross_entropy_with_logits


class Bernoulli(Distribution):
    """1 with the chance `probs`, which is the `sigmoid` of `logits`, and otherwise 0.

    >>> torch.distributions.Bernoulli(torch.tensor([0.0, 1.0])).sample()
    tensor([0., 1.])
    """

    _shown = ("probs", "logits")

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        given = only_one(probs, logits)
        super().__init__(given.shape, (), validate_args)
        if logits is None:
            self.probs = given
            self._require((given >= 0) & (given <= 1), "probs", "from 0 to 1. Give scores as logits=")
        else:
            self.logits = given
            self._require(~given.isnan(), "logits", "free of nan")

    @cached_property
    def probs(self) -> Tensor:
        with enable_grad():  # It is kept, and may be wanted for a gradient later.
            return self.logits.sigmoid()

    @cached_property
    def logits(self) -> Tensor:
        with enable_grad():
            probs = off_the_ends(self.probs)
            return probs.log() - (-probs).log1p()

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        return self.probs.detach().expand(self._shape_of(sample_shape)).bernoulli()

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_value(value)
        logits, value = as_parameters(self.logits, value)
        return -binary_cross_entropy_with_logits(logits, value, reduction="none")

    def entropy(self) -> Tensor:
        return binary_cross_entropy_with_logits(self.logits, self.probs, reduction="none")

    def _supports(self, value: Tensor) -> Tensor:
        return (value == 0) | (value == 1)
