"""The part of a tensor that faces autograd: `requires_grad`, `grad`, `grad_fn`, `backward`, `detach`."""

from __future__ import annotations

from tensorlab.autograd import engine
from tensorlab.autograd.aliasing import is_stale, refresh_history
from tensorlab.autograd.graph import Hook, Node, is_tracked, set_history
from tensorlab.autograd.saved import require_inference_mode
from tensorlab.core.arrays import alias, repoint
from tensorlab.core.errors import explained, not_a_tensor, table, type_name, warn
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import attribute, method, operation, plain_method


def _set_requires_grad(self: Tensor, value: bool) -> None:
    if not isinstance(value, bool):
        raise RuntimeError(f"requires_grad must be a bool, not {type_name(value)}")
    if not self.is_leaf:
        advice = "This tensor is the result of a tracked operation. x.detach() gives its values untracked."
        raise explained(RuntimeError, "you can only change requires_grad flags of leaf variables.", advice)
    if value and not self._dtype.is_floating_point:
        raise explained(
            RuntimeError,
            "Only Tensors of floating point and complex dtype can require gradients",
            f"A slope needs tiny changes, and {self._dtype} has none. "
            "Write 1.0 for 1, or cast with x.float().",
        )
    if value and self._storage._from_inference:
        require_inference_mode(
            "Setting requires_grad=True on inference tensor outside InferenceMode is not allowed."
        )
    self._requires_grad = value


@attribute(setter=_set_requires_grad)
def requires_grad(self: Tensor) -> bool:
    """Whether operations on this tensor are recorded, so that it can have a gradient.

    >>> (torch.ones(2, requires_grad=True) * 2).requires_grad
    True
    """
    return is_tracked(self)


@method()
def requires_grad_(self: Tensor, requires_grad: bool = True) -> Tensor:
    """Start or stop tracking this tensor, and return it.

    >>> torch.ones(2).requires_grad_()
    tensor([1., 1.], requires_grad=True)
    """
    if requires_grad is not True or self.is_leaf:
        self.requires_grad = requires_grad
    return self


@attribute()
def grad_fn(self: Tensor) -> Node | None:
    """The node of the operation that made this tensor, or None for a leaf.

    >>> (torch.ones(2, requires_grad=True) * 2).grad_fn.name()
    'MulBackward0'
    """
    if self._base is not None and is_stale(self, self._base):
        refresh_history(self, self._base)
    return self._grad_fn


@plain_method
def _has_lost_history(self: Tensor) -> bool:
    """Whether this is a view whose `grad_fn` would be refused. It must still print."""
    return self._base is not None and self._write_ban is not None and is_stale(self, self._base)


@attribute()
def is_leaf(self: Tensor) -> bool:
    """Whether this tensor has no recorded history. Gradients collect in tracked leaves.

    >>> w = torch.ones(2, requires_grad=True)
    >>> w.is_leaf, (w * 2).is_leaf
    (True, False)
    """
    return self.grad_fn is None


def _set_grad(self: Tensor, value: Tensor | None) -> None:
    if value is not None:
        if not isinstance(value, Tensor):
            raise not_a_tensor("grad", "value", value)
        mine, given = (f"{list(each._shape)} {each._dtype} {each._device}" for each in (self, value))
        if mine != given or value is self:
            phrase = "an assigned grad must be another tensor of the same size, dtype and device"
            raise explained(RuntimeError, phrase, table(tensor=mine, grad=given))
    self._grad = value


@attribute(setter=_set_grad)
def grad(self: Tensor) -> Tensor | None:
    """The sum of the gradients that `backward` has found for this tensor. None until the first.

    >>> w = torch.tensor([1.0, 2.0], requires_grad=True)
    >>> (w * w).sum().backward()
    >>> w.grad
    tensor([2., 4.])
    """
    if self._grad is None and self._grad_fn is not None and not self._retains_grad:
        warn(
            "The .grad attribute of a Tensor that is not a leaf Tensor is being accessed. "
            f"This one came from {self._grad_fn.name()}, and only leaves keep their gradients. "
            "To keep it, call y.retain_grad() before backward()."
        )
    return self._grad


@attribute()
def retains_grad(self: Tensor) -> bool:
    """Whether `retain_grad` was called on this result.

    >>> (torch.ones(2, requires_grad=True) * 2).retains_grad
    False
    """
    return self._retains_grad


@attribute()
def _version(self: Tensor) -> int:
    if self._storage._from_inference:
        raise RuntimeError("Inference tensors do not track version counter.")
    return self._writes[0]


def _set_data(self: Tensor, value: Tensor) -> None:
    if not isinstance(value, Tensor):
        raise not_a_tensor("data", "value", value)
    if self._requires_grad and not value._dtype.is_floating_point:
        raise RuntimeError(
            "data set to a tensor that requires gradients must be floating point or complex dtype"
        )
    if (self._shape, self._dtype, self._device) != (value._shape, value._dtype, value._device):
        self._accumulator = None
    repoint(self, value)


@attribute(setter=_set_data)
def data(self: Tensor) -> Tensor:
    """The same elements, untracked. Autograd does not notice writes through it, so prefer `detach`.

    >>> torch.ones(2, requires_grad=True).data
    tensor([1., 1.])
    """
    return alias(self)


@operation()
def detach(input: Tensor) -> Tensor:
    """The same elements, cut off from the graph. The memory is shared.

    >>> (torch.ones(2, requires_grad=True) * 2).detach()
    tensor([2., 2.])
    """
    result = alias(input)
    result._writes = input._writes
    return result


@method()
def detach_(self: Tensor) -> Tensor:
    """Cut this tensor itself off from the graph.

    >>> (torch.ones(2, requires_grad=True) * 2).detach_()
    tensor([2., 2.])
    """
    if self._base is not None:
        raise RuntimeError("Can't detach views in-place. Use detach() instead.")
    set_history(self, (None, 0))
    return self


@plain_method
def backward(
    self: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Tensor | list[Tensor] | None = None,
) -> None:
    """Find how this number changes with each tracked leaf behind it, and add that to the leaf's `.grad`.

    >>> x = torch.tensor(3.0, requires_grad=True)
    >>> (x * x).backward()
    >>> x.grad
    tensor(6.)
    """
    engine.backward(self, None if gradient is None else [gradient], retain_graph, create_graph, inputs=inputs)


@method()
def retain_grad(self: Tensor) -> None:
    """Keep this result's gradient in its `.grad`, as a leaf does.

    >>> y = torch.ones(2, requires_grad=True) * 2
    >>> y.retain_grad()
    >>> (y * y).sum().backward()
    >>> y.grad
    tensor([4., 4.])
    """
    if not self.requires_grad:
        raise RuntimeError("can't retain_grad on Tensor that has requires_grad=False")
    if self.grad_fn is not None:
        self._retains_grad = True
        set_history(self, (self._grad_fn, self._output_nr))


class RemovableHandle:
    """What `register_hook` returns."""

    def __init__(self, hooks: dict[object, Hook], hook: Hook) -> None:
        self._hooks, self._key = hooks, object()
        hooks[self._key] = hook

    def remove(self) -> None:
        self._hooks.pop(self._key, None)


@method()
def register_hook(self: Tensor, hook: Hook) -> RemovableHandle:
    """Call `hook` with this tensor's gradient when it is found. A tensor that it returns replaces that.

    >>> x = torch.ones(2, requires_grad=True)
    >>> handle = x.register_hook(print)
    >>> (x * 3).sum().backward()
    tensor([3., 3.])
    >>> handle.remove()
    """
    if not self.requires_grad:
        raise RuntimeError("cannot register a hook on a tensor that doesn't require gradient")
    owner = self.grad_fn or self  # A leaf keeps its own.
    owner._hooks = owner._hooks or {}
    return RemovableHandle(owner._hooks.setdefault(self._output_nr, {}), hook)
