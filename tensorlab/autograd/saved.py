"""Tensors that a node keeps for the backward pass, and the check that they have not changed since."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tensorlab.autograd.modes import mode
from tensorlab.core.arrays import alias
from tensorlab.core.errors import explained
from tensorlab.core.tensor import Tensor

if TYPE_CHECKING:
    from tensorlab.autograd.graph import Node


class SavedTensor:
    __slots__ = ("output_nr", "tensor", "version", "writes")

    def __init__(self, tensor: Tensor, output_nr: int | None = None) -> None:
        """`output_nr` is given when a node saves one of its own results."""
        # A result holds its node. If the node held the result too, neither would ever be freed.
        self.tensor = tensor if output_nr is None else alias(tensor)
        self.output_nr = output_nr
        self.watch(tensor)

    def watch(self, tensor: Tensor) -> None:
        self.writes, self.version = tensor._writes, tensor._writes[0]

    def unpack(self, node: Node) -> Tensor:
        if self.writes[0] != self.version:
            raise self._changed(node.name())
        if self.output_nr is None or not mode.recording:
            return self.tensor
        result = alias(self.tensor)  # The backward pass is itself being recorded, so history matters.
        result._grad_fn, result._output_nr, result._requires_grad = node, self.output_nr, True
        result._writes = self.writes
        return result

    def _changed(self, saver: str) -> RuntimeError:
        role = "an input" if self.output_nr is None else "its result"
        return explained(
            RuntimeError,
            "one of the variables needed for gradient computation has been modified by an inplace "
            f"operation: [{self.tensor.type()} {list(self.tensor._shape)}] is at version {self.writes[0]}; "
            f"expected version {self.version} instead.",
            f"{saver} saved {role} to compute its gradient, and that tensor was then written to.\n"
            "Make a new tensor instead: y = y + 1, not y += 1 or y.add_(1). Or write to y.clone().",
        )


def already_freed(saver: str) -> RuntimeError:
    return explained(
        RuntimeError,
        "Trying to backward through the graph a second time (or directly access saved tensors after they "
        "have already been freed).",
        f"The first backward pass freed what {saver} had saved. Compute the result again before each "
        "backward pass, or make the first one loss.backward(retain_graph=True).",
    )
