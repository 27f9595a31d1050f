"""A Parameter: a tensor that a Module counts among the things to be learned."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NoReturn

from tensorlab.core.errors import explained, not_a_tensor
from tensorlab.core.shapes import Shape
from tensorlab.core.tensor import Tensor

CALL_FIRST = "A lazy layer learns its shapes from its first input. Call the model on one batch first."


class Parameter(Tensor):
    """A tracked leaf. Assigned to a Module's attribute, it is listed by that module's `parameters()`.

    >>> torch.nn.Parameter(torch.zeros(2))
    Parameter containing:
    tensor([0., 0.], requires_grad=True)
    """

    __slots__ = ()

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Parameter:
        if not isinstance(data, Tensor | None):
            raise not_a_tensor("Parameter", "data", data)
        if data is not None and data.is_sparse:
            raise NotImplementedError("tensorlab has no sparse parameters. Use x.to_dense().")
        leaf = (Tensor() if data is None else data.detach()).requires_grad_(requires_grad)
        leaf.__class__ = cls
        assert isinstance(leaf, Parameter)
        return leaf

    def __deepcopy__(self, memo: dict[int, Any]) -> Tensor:
        """A copy of a model starts with no gradients, or its first step would add to the old ones."""
        twin = super().__deepcopy__(memo)
        twin._grad = None
        return twin

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"


class Uninitialized(Tensor):
    """A lazy layer's tensor, before the first input has shown what its shape must be."""

    __slots__ = ()
    _becomes: type[Tensor] = Tensor

    def materialize(self, shape: Shape) -> None:
        """It stays the same object, because an optimiser may already hold it."""
        self.data = self.new_empty(shape)
        self.__class__ = self._becomes  # type: ignore[assignment]

    @property
    def shape(self) -> NoReturn:
        raise explained(
            RuntimeError, "Can't access the shape of an uninitialized parameter or buffer.", CALL_FIRST
        )

    def _refuse(self, *args: Any) -> NoReturn:
        raise explained(ValueError, "Attempted to use an uninitialized parameter", CALL_FIRST)

    numel = size = dim = _refuse  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class UninitializedParameter(Uninitialized, Parameter):
    __slots__ = ()
    _becomes = Parameter


class UninitializedBuffer(Uninitialized):
    __slots__ = ()


def clear_gradients(parameters: Iterable[Tensor], set_to_none: bool) -> None:
    for parameter in parameters:
        if set_to_none:
            parameter.grad = None
        elif parameter.grad is not None:
            parameter.grad = parameter.grad.detach().zero_()
