"""One throw of a loaded die."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

from tensorlab.autograd.modes import enable_grad
from tensorlab.core.dtypes import finfo
from tensorlab.core.tensor import Tensor
from tensorlab.distributions.distribution import Distribution, off_the_ends, only_one
from tensorlab.ops.shapes.expanding import broadcast_tensors


class Categorical(Distribution):
    """One of the classes 0, 1, 2, …. Along the last dimension, give their weights or their `logits`.

    >>> die = torch.distributions.Categorical(torch.tensor([0.0, 1.0, 3.0]))
    >>> die.probs, die.log_prob(torch.tensor(2)).exp()
    (tensor([0.0000, 0.2500, 0.7500]), tensor(0.7500))
    """

    _shown = ("probs", "logits")

    def __init__(
        self, probs: Tensor | None = None, logits: Tensor | None = None, validate_args: bool | None = None
    ) -> None:
        given = only_one(probs, logits)
        if not given.ndim:
            raise ValueError("`probs` or `logits` parameter must be at least one-dimensional.")
        super().__init__(given.shape[:-1], (), validate_args)
        self._classes = given.size(-1)
        if logits is None:
            self.probs = given / given.sum(-1, keepdim=True)
            self._require(self.probs >= 0, "probs", "0 or more, and not all 0. Give scores as logits=")
        else:
            self.logits = given - given.logsumexp(-1, keepdim=True)
            self._require(~self.logits.isnan(), "logits", "free of nan")

    @cached_property
    def probs(self) -> Tensor:
        with enable_grad():  # It is kept, and may be wanted for a gradient later.
            return self.logits.softmax(-1)

    @cached_property
    def logits(self) -> Tensor:
        with enable_grad():
            return off_the_ends(self.probs).log()

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        shape, rows = self._shape_of(sample_shape), self.probs.reshape(-1, self._classes)
        return rows.multinomial(math.prod(sample_shape), replacement=True).t().reshape(shape)

    def log_prob(self, value: Tensor) -> Tensor:
        self._check_value(value)
        classes, logits = broadcast_tensors(value.long().unsqueeze(-1), self.logits)
        return logits.gather(-1, classes[..., :1]).squeeze(-1)

    def entropy(self) -> Tensor:
        finite = self.logits.clamp(min=finfo(self.logits.dtype).min)
        return -(finite * self.probs).sum(-1)

    def _supports(self, value: Tensor) -> Tensor:
        return (value == value.long()) & (value >= 0) & (value < self._classes)
