"""What all distributions share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tensorlab.autograd.modes import no_grad
from tensorlab.core.broadcasting import can_broadcast
from tensorlab.core.dtypes import finfo, get_default_dtype
from tensorlab.core.errors import explained, table, type_name
from tensorlab.core.missing import missing_attribute
from tensorlab.core.numbers import is_number
from tensorlab.core.shapes import Size
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.from_data import tensor
from tensorlab.ops.shapes.expanding import broadcast_tensors


class Distribution:
    """The base of every distribution. One object holds a batch of them, and one draw has `event_shape`.

    >>> two = torch.distributions.Normal(torch.zeros(2), 1)
    >>> two.batch_shape, two.sample((5,)).shape
    (torch.Size([2]), torch.Size([5, 2]))
    """

    has_rsample = False
    _shown: Sequence[str] = ()  # The parameters that are printed.

    def __init__(
        self,
        batch_shape: Sequence[int] = (),
        event_shape: Sequence[int] = (),
        validate_args: bool | None = None,
    ) -> None:
        self.batch_shape, self.event_shape = Size(batch_shape), Size(event_shape)
        self._validates = validate_args is not False

    def sample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Draw values. No gradient flows back through them."""
        with no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Sequence[int] = ()) -> Tensor:
        """Draw values as a formula of the parameters and some noise, so that gradients flow back."""
        raise NotImplementedError(f"{type(self).__name__} has no rsample(). Use sample().")

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def __repr__(self) -> str:
        given = {name: vars(self)[name] for name in self._shown if name in vars(self)}
        parts = [f"{name}: {value if value.numel() == 1 else value.shape}" for name, value in given.items()]
        return f"{type(self).__name__}({', '.join(parts)})"

    def __getattr__(self, name: str) -> Any:
        subject = f"'{type(self).__name__}' object"
        raise missing_attribute(subject, "torch.distributions.Distribution", name, dir(self))

    def _shape_of(self, sample_shape: Sequence[int]) -> tuple[int, ...]:
        if isinstance(sample_shape, int):
            phrase = "'int' object is not iterable"
            raise explained(TypeError, phrase, f"A sample's shape is a tuple: sample(({sample_shape},)).")
        return (*sample_shape, *self.batch_shape, *self.event_shape)

    def _require(self, holds: Tensor, name: str, rule: str) -> None:
        if self._validates and not holds.all():
            phrase = f"Expected parameter {name} of distribution {self!r} to satisfy the constraint"
            raise explained(ValueError, phrase, f"{name} must be {rule}.")

    def _supports(self, value: Tensor) -> Tensor:
        """Where the value is one that could be drawn."""
        return ~value.isnan()

    def _check_value(self, value: Tensor) -> None:
        if not isinstance(value, Tensor):
            phrase = f"The value argument to log_prob must be a Tensor, not {type_name(value)}"
            raise explained(ValueError, phrase, "Make it a tensor first: torch.tensor(value).")
        if not self._validates:
            return
        event = value.shape[value.ndim - len(self.event_shape) :]
        if event != self.event_shape or not can_broadcast(value._shape, self._shape_of(())):
            phrase = "Value is not broadcastable with batch_shape+event_shape"
            raise explained(ValueError, phrase, table(value=value._shape, expected=self._shape_of(())))
        if not self._supports(value).all():
            phrase = f"Expected value argument to be within the support of the distribution {self!r}"
            raise explained(ValueError, phrase, f"It can never draw some of these:\n{value}")


def as_parameters(*values: Tensor | float) -> tuple[Tensor, ...]:
    """Tensors of one shape. A number takes the dtype and device of the first tensor."""
    if not all(isinstance(each, Tensor) or is_number(each) for each in values):
        phrase = "Input arguments must all be instances of Number or torch.Tensor."
        raise explained(ValueError, phrase, "Make a list a tensor first: torch.tensor([...]).")
    like = next((each for each in values if isinstance(each, Tensor)), tensor(0, dtype=get_default_dtype()))
    return broadcast_tensors(
        *[each if isinstance(each, Tensor) else like.new_tensor(each) for each in values]
    )


def only_one(probs: Any, logits: Any) -> Tensor:
    if (probs is None) == (logits is None):
        raise ValueError("Either `probs` or `logits` must be specified, but not both.")
    return as_parameters(logits if probs is None else probs)[0]


def off_the_ends(probs: Tensor) -> Tensor:
    """Probabilities kept just inside (0, 1), so that their logarithms are finite."""
    tiny = finfo(probs.dtype).eps
    return probs.clamp(tiny, 1 - tiny)
