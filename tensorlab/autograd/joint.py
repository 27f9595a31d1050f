"""For an operation whose derivatives share most of their work: one function gives them all together."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import Any

from tensorlab.autograd.graph import Edge, Gradients, Node, edge_to, is_tracked, node_class
from tensorlab.autograd.modes import mode
from tensorlab.autograd.saved import SavedTensor, already_freed
from tensorlab.core.tensor import Tensor


class JointNode(Node):
    derivative: Callable[..., Gradients]

    def _backward(self, grads: Gradients, skipped: Container[Edge]) -> Gradients:
        if self._saved is None:
            raise already_freed(self.name())
        wanted = [edge not in skipped for edge in self.next_functions]
        saved = {name: value and value.unpack(self) for name, value in self._saved.items()}
        return self.derivative(grads[0], wanted, **saved)


def record_together(
    result: Tensor, name: str, inputs: Sequence[Any], derivative: Callable[..., Any], **saved: Tensor | None
) -> Tensor:
    """As `record`. `derivative(grad, wanted, **saved)` gives a gradient for each input that is wanted."""
    if mode.recording and any(map(is_tracked, inputs)):
        outputs = [(result._shape, result._dtype, result._device)]
        node = node_class(JointNode, name)(tuple(map(edge_to, inputs)), outputs)
        node.derivative = derivative
        node._saved = {key: None if value is None else SavedTensor(value) for key, value in saved.items()}
        result._grad_fn, result._requires_grad = node, True
    return result
