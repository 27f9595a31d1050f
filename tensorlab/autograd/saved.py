"""Tensors that a node keeps for the backward pass, and the check that they have not changed since."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tensorlab.autograd.modes import mode
from tensorlab.core.arrays import alias
from tensorlab.core.errors import explained
from tensorlab.core.storage import inference
from tensorlab.core.tensor import Tensor

if TYPE_CHECKING:
    from tensorlab.autograd.graph import Node


class SavedTensor:
    __slots__ = ("had_history", "output_nr", "tensor", "version", "writes")

    def __init__(self, tensor: Tensor, output_nr: int | None = None) -> None:
        """`output_nr` is given when a node saves one of its own results."""
        if tensor._storage._from_inference:
            require_inference_mode("Inference tensors cannot be saved for backward.")
        # A result holds its node. If the node held the result too, neither would ever be freed.
        self.tensor = tensor if output_nr is None else alias(tensor)
        self.output_nr, self.had_history = output_nr, self.tensor._grad_fn is not None
        self.watch(tensor)

    def watch(self, tensor: Tensor) -> None:
        self.writes, self.version = tensor._writes, tensor._writes[0]

    def unpack(self, node: Node) -> Tensor:
        if self.writes[0] != self.version:
            raise self._changed(node.name())
        if not mode.recording:
            return self.tensor
        # The backward pass is itself being recorded, so history matters.
        if self.had_history and self.tensor._grad_fn is None:
            phrase = "Trying to use a saved tensor that has been detached in-place, i.e. with .detach_()."
            raise explained(RuntimeError, phrase, "Make a new tensor instead: y = y.detach().")
        if self.output_nr is None:
            return self.tensor
        result = alias(self.tensor)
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


def require_inference_mode(phrase: str) -> None:
    """For what a tensor that was made in `inference_mode` may not do outside it."""
    if not inference.is_on:
        advice = "This tensor was made in inference_mode. Use x.clone(), or make it under no_grad instead."
        raise explained(RuntimeError, phrase, advice)


def already_freed(saver: str) -> RuntimeError:
    return explained(
        RuntimeError,
        "Trying to backward through the graph a second time (or directly access saved tensors after they "
        "have already been freed).",
        f"The first backward pass freed what {saver} had saved. Compute the result again before each "
        "backward pass, or make the first one loss.backward(retain_graph=True).",
    )
