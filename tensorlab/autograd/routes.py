"""How much of the graph a backward pass runs: all of it, or only what leads to some chosen tensors."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.autograd.graph import NO_EDGE, Edge, Gradients, Node
from tensorlab.core.tensor import Tensor


class Route:
    """The whole graph, down to the leaves' `.grad`."""

    skipped: frozenset[Edge] = frozenset([NO_EDGE])  # No gradient is computed for these edges.

    def __init__(self, retain_graph: bool) -> None:
        self.retain_graph = retain_graph

    def through(self, node: Node, grads: Gradients) -> list[tuple[Edge, Tensor]]:
        """Run a node: from the gradients of its results to those of its inputs, each with its edge."""
        sent = []
        for edge, grad in zip(node.next_functions, node._backward(grads, self.skipped), strict=True):
            if grad is not None and edge not in self.skipped:
                sent.append((edge, grad))
        if node._saved and not self.retain_graph:
            node._saved = None
        return sent


class RouteToTargets(Route):
    """Only the paths that lead to the targets. Their gradients collect in `found`, and in no leaf."""

    def __init__(self, retain_graph: bool, targets: Sequence[Edge], newest_first: list[Node]) -> None:
        super().__init__(retain_graph)
        self.targets = set(targets)
        self.found: dict[Edge, Tensor] = {}
        useful = set(targets)
        for node in reversed(newest_first):
            if not useful.isdisjoint(node.next_functions):
                useful.update((node, number) for number in range(len(node._outputs)))
        self.skipped = frozenset(edge for node in newest_first for edge in node.next_functions) - useful

    def through(self, node: Node, grads: Gradients) -> list[tuple[Edge, Tensor]]:
        for number, grad in enumerate(grads):
            if grad is not None and (node, number) in self.targets:
                self.found[node, number] = grad
        return [] if self.skipped.issuperset(node.next_functions) else super().through(node, grads)
