"""A Parameter: a tensor that a Module counts among the things to be learned."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from tensorlab.core.errors import not_a_tensor
from tensorlab.core.tensor import Tensor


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


def clear_gradients(parameters: Iterable[Tensor], set_to_none: bool) -> None:
    for parameter in parameters:
        if set_to_none:
            parameter.grad = None
        elif parameter.grad is not None:
            parameter.grad = parameter.grad.detach().zero_()
