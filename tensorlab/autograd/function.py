"""Operations of your own, with a derivative that you write."""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Any

from tensorlab.autograd.aliasing import FROM_CUSTOM_FUNCTION
from tensorlab.autograd.graph import Edge, Gradients, Node, edge_to, is_tracked, node_class, set_history
from tensorlab.autograd.modes import GradMode, mode
from tensorlab.autograd.saved import SavedTensor, already_freed
from tensorlab.core.errors import not_a_tensor
from tensorlab.core.tensor import Tensor


class FunctionCtx(Node):
    """The `ctx` that carries values from `forward` to `backward`. It is also the result's `grad_fn`."""

    def __init__(self, function: type[Function], args: Sequence[Any]) -> None:
        super().__init__(tuple(edge_to(arg) for arg in args if isinstance(arg, Tensor)), [])
        self.needs_input_grad = tuple(map(is_tracked, args))
        self._function = function
        self._is_tensor = [isinstance(arg, Tensor) for arg in args]
        self._to_save: Sequence[Tensor | None] = ()
        self._saved: list[SavedTensor | None] | None = []
        self._constants: Sequence[Tensor] = ()

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        for tensor in tensors:
            if not isinstance(tensor, Tensor | None):
                raise not_a_tensor("save_for_backward", "tensors", tensor)
        self._to_save = tensors

    def mark_non_differentiable(self, *outputs: Tensor) -> None:
        self._constants = outputs

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        if self._saved is None:
            raise already_freed(self.name())
        return tuple(saved and saved.unpack(self) for saved in self._saved)

    def _adopt(self, returned: Sequence[Any], args: Sequence[Any]) -> list[Any]:
        """Become the history of what `forward` returned."""
        outputs, numbers = list(returned), {}
        for number, output in enumerate(returned):
            if not isinstance(output, Tensor):
                self._outputs.append(())
                continue
            self._outputs.append((output._shape, output._dtype, output._device))
            if output._dtype.is_floating_point and not any(output is each for each in self._constants):
                if output._requires_grad or any(output is arg for arg in args):
                    outputs[number] = output = output.view(output._shape)  # An input keeps its own history.
                if output._base is not None:
                    output._write_ban, output._history_version = FROM_CUSTOM_FUNCTION, output._writes[0]
                set_history(output, (self, number))
                numbers[id(output)] = number
        self._saved = [
            None if each is None else SavedTensor(each, numbers.get(id(each))) for each in self._to_save
        ]
        self._to_save = self._constants = ()
        return outputs

    def _backward(self, grads: Gradients, skipped: Container[Edge]) -> Gradients:
        some = next(grad for grad in grads if grad is not None)
        filled = [
            some.new_zeros(output[0], dtype=output[1]) if grad is None and output else grad
            for grad, output in zip(grads, self._outputs, strict=True)
        ]
        returned = self._function.backward(self, *filled)
        found = list(returned) if isinstance(returned, tuple) else [returned]
        expected = len(self._is_tensor)
        if len(found) < expected or any(extra is not None for extra in found[expected:]):
            raise RuntimeError(
                f"function {self.name()} returned an incorrect number of gradients (expected {expected}, "
                f"got {len(found)}). Return one for each argument of forward, with None where there is none."
            )
        for grad in found:
            if not isinstance(grad, Tensor | None):
                raise not_a_tensor(self.name(), "gradient", grad)
        return [grad for grad, is_tensor in zip(found, self._is_tensor, strict=False) if is_tensor]


class Function:
    """Subclass this to define an operation by its `forward` and `backward`. Call it through `apply`.

    >>> class Cube(torch.autograd.Function):
    ...     @staticmethod
    ...     def forward(ctx, x):
    ...         ctx.save_for_backward(x)
    ...         return x**3
    ...
    ...     @staticmethod
    ...     def backward(ctx, grad):
    ...         (x,) = ctx.saved_tensors
    ...         return grad * 3 * x**2
    >>> x = torch.tensor(2.0, requires_grad=True)
    >>> Cube.apply(x).backward()
    >>> x.grad
    tensor(12.)
    """

    setup_context: Any = None
    forward: Any = None
    backward: Any = None

    def __call__(self, *args: Any) -> Any:
        raise RuntimeError(
            f"Legacy autograd function is deprecated. Call {type(self).__name__}.apply(...) instead."
        )

    @classmethod
    def apply(cls, *args: Any) -> Any:
        recording = mode.recording and any(map(is_tracked, args))
        if cls.forward is None or (recording and cls.backward is None):
            raise NotImplementedError(
                f"You must implement the forward and backward functions of {cls.__name__}."
            )
        versions = [(arg, arg._writes[0]) for arg in args if isinstance(arg, Tensor)]
        ctx = node_class(FunctionCtx, f"{cls.__name__}Backward")(cls, args)
        with GradMode(False):
            returned = cls.forward(*args) if cls.setup_context else cls.forward(ctx, *args)
            if cls.setup_context:
                cls.setup_context(ctx, args, returned)
            if not recording:
                return returned
            if any(is_tracked(arg) and arg._writes[0] != version for arg, version in versions):
                raise RuntimeError(
                    f"{cls.__name__}.forward wrote to a tracked input. Write to x.clone() instead."
                )
            if isinstance(returned, tuple):
                return tuple(ctx._adopt(returned, args))
            return ctx._adopt([returned], args)[0]
