"""From a tensor to plain Python: numbers, lists, truth and text."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from tensorlab.autograd.graph import is_tracked
from tensorlab.autograd.modes import mode
from tensorlab.core.errors import explained, warn
from tensorlab.core.printing import tensor_text
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import method, operation, plain_method


@operation()
@method("nelement")
def numel(input: Tensor) -> int:
    """The number of elements: the product of the sizes.

    >>> torch.zeros(2, 3, 4).numel()
    24
    """
    return math.prod(input._shape)


@operation()
def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is a float.

    >>> torch.tensor([1, 2]).is_floating_point()
    False
    """
    return input._dtype.is_floating_point


@operation()
def is_complex(input: Tensor) -> bool:
    """Whether the dtype is complex. In tensorlab, none is.

    >>> torch.ones(2).is_complex()
    False
    """
    return False


@operation()
def get_device(input: Tensor) -> int:
    """The number of the GPU that holds the tensor, or -1 on the CPU.

    >>> torch.ones(2).get_device()
    -1
    """
    return 0 if input.is_cuda else -1


@method()
def item(self: Tensor) -> Any:
    """The one element, as a Python number.

    >>> torch.tensor([2.5]).item()
    2.5
    """
    if self._array.size != 1:
        raise explained(
            RuntimeError,
            f"a Tensor with {self._array.size} elements cannot be converted to Scalar",
            f"item() needs exactly one, and this has shape {list(self._shape)}. "
            "Use x.tolist() for all of them, or reduce first: x.sum().item().",
        )
    return self._backend.to_host(self._array).item()


@method()
def tolist(self: Tensor) -> Any:
    """The elements as nested Python lists.

    >>> torch.tensor([[1, 2], [3, 4]]).tolist()
    [[1, 2], [3, 4]]
    """
    return self._backend.to_host(self._array).tolist()


@method()
def __bool__(self: Tensor) -> bool:
    """Whether the one element is non-zero. This is what `if x:` asks.

    >>> bool(torch.tensor(3) > 2)
    True
    """
    if self._array.size != 1:
        raise explained(
            RuntimeError,
            "Boolean value of Tensor with "
            f"{'more than one value' if self._array.size else 'no values'} is ambiguous",
            f"`if`, `and`, `or` and `not` need one answer, and this has shape {list(self._shape)}.\n"
            "Ask x.any() or x.all(). To combine masks element by element, use & and |.",
        )
    return bool(self.item())


def _only_element(tensor: Tensor) -> Any:
    if tensor.numel() != 1:
        advice = (
            f"This has shape {list(tensor._shape)}. "
            "For every element, use a tensor method, such as x.float()."
        )
        raise explained(ValueError, "only one element tensors can be converted to Python scalars", advice)
    return tensor.item()


@plain_method
def __int__(self: Tensor) -> int:
    """The one element as an int.

    >>> int(torch.tensor(2.9))
    2
    """
    return int(_only_element(self))


@plain_method
def __float__(self: Tensor) -> float:
    """The one element as a float.

    >>> float(torch.tensor(2))
    2.0
    """
    if mode.recording and is_tracked(self):
        warn(
            "Converting a tensor with requires_grad=True to a scalar may lead to unexpected behavior. "
            "Use x.item()."
        )
    return float(_only_element(self))


@plain_method
def __index__(self: Tensor) -> int:
    """Lets one integer stand as a position or a size.

    >>> ["a", "b", "c"][torch.tensor(1)]
    'b'
    """
    if self._dtype.is_floating_point or self.numel() != 1:
        raise TypeError("only integer tensors of a single element can be converted to an index")
    return int(self.item())


@method()
def __repr__(self: Tensor) -> str:
    """The elements, then whatever they do not give away.

    >>> torch.tensor([1, 2], dtype=torch.int8)
    tensor([1, 2], dtype=torch.int8)
    """
    return tensor_text(self)


@plain_method
def __format__(self: Tensor, format_spec: str) -> str:
    """A 0-d tensor is formatted as its number.

    >>> f"{torch.tensor(0.256):.1f}"
    '0.3'
    """
    if not self._shape and type(self) is Tensor:
        return format(self.item(), format_spec)
    if format_spec:
        advice = "Only a 0-d tensor formats as a number. Use x.item(), or torch.set_printoptions."
        raise explained(TypeError, "unsupported format string passed to Tensor.__format__", advice)
    return str(self)


@plain_method
def apply_(self: Tensor, callable: Callable[[Any], Any]) -> Tensor:
    """Replace each element with what a Python function makes of it. That is slow, and has no gradient.

    >>> torch.tensor([1, 2]).apply_(lambda number: number * 10)
    tensor([10, 20])
    """
    if self.requires_grad:
        raise RuntimeError(
            "Can't call apply_() on Variable that requires grad. Use var.detach().apply_() instead."
        )
    if self.is_cuda:
        raise TypeError("apply_ is only implemented on CPU tensors")
    return self.copy_(self.new_tensor([callable(each) for each in self.flatten().tolist()]).view(self._shape))
