"""The backward pass: walk the graph from a result to the leaves, applying the chain rule at each node."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Sequence
from typing import Any

from tensorlab.autograd.graph import NO_EDGE, AccumulateGrad, Edge, Node, accumulate, edge_to
from tensorlab.autograd.modes import GradMode
from tensorlab.core.errors import explained, not_a_tensor, table
from tensorlab.core.tensor import Tensor


def propagate(
    seeds: Sequence[tuple[Edge, Tensor]], retain_graph: bool, targets: set[Edge] | None
) -> dict[Edge, Tensor]:
    """Send gradients down the graph: into the leaves' `.grad`, or else as far as `targets`, to be returned.

    The newest node always goes next. Whatever used its result is newer still, so has already sent its share.
    """
    arrived: dict[Node, list[Tensor | None]] = {}
    newest_first: list[tuple[int, Node]] = []
    found: dict[Edge, Tensor] = {}
    useful = None if targets is None else _leading_to(targets, [edge for edge, _ in seeds])

    def send(edge: Edge, grad: Tensor | None, sender: Node | None) -> None:
        node, output_nr = edge
        if node is None or grad is None:
            return
        if node not in arrived:
            arrived[node] = [None] * len(node._outputs)
            heapq.heappush(newest_first, (-node._made_at, node))
        grad = _fitted(grad, node._outputs[output_nr], sender)
        so_far = arrived[node][output_nr]
        arrived[node][output_nr] = grad if so_far is None else so_far + grad

    for edge, seed in seeds:
        send(edge, seed, None)
    while newest_first:
        node = heapq.heappop(newest_first)[1]
        grads = [_after_hooks(node, number, grad) for number, grad in enumerate(arrived.pop(node))]
        if targets is not None:
            for output_nr, grad in enumerate(grads):
                if grad is not None and (node, output_nr) in targets:
                    found[node, output_nr] = grad
        wanted = [edge[0] is not None and (useful is None or edge in useful) for edge in node.next_functions]
        if targets is None or any(wanted):
            for edge, grad in zip(node.next_functions, node._backward(grads, wanted), strict=True):
                send(edge, grad, node)
            if not retain_graph:
                node._release()
    return found


def _fitted(grad: Tensor, output: tuple[Any, ...], sender: Node | None) -> Tensor:
    """Undo broadcasting and promotion, so that no derivative has to."""
    shape, dtype, device = output
    if grad._shape != shape:
        try:
            grad = grad.sum_to_size(shape)
        except RuntimeError:
            raise RuntimeError(
                f"Function {sender.name() if sender else 'backward'} returned an invalid gradient - got "
                f"{list(grad._shape)} but expected shape compatible with {list(shape)}"
            ) from None
    return grad if grad._dtype is dtype and grad._device is device else grad.to(device, dtype)


def _after_hooks(node: Node, output_nr: int, grad: Tensor | None) -> Tensor | None:
    if grad is None:
        return None
    for hook in list(node._hooks_for(output_nr).values()):
        changed = hook(grad)
        if changed is not None:
            if not isinstance(changed, Tensor):
                raise not_a_tensor("register_hook", "result", changed)
            if (changed._shape, changed._dtype) != (grad._shape, grad._dtype):
                raise RuntimeError("hook has changed the size or the type of value: it must keep both")
            grad = changed
    retained = node._retained.get(output_nr) if node._retained else None
    if retained and (tensor := retained()) is not None:
        accumulate(tensor, grad)
    return grad


def _leading_to(targets: set[Edge], roots: Sequence[Edge]) -> set[Edge]:
    """The edges that lie on some path from a root to a target."""
    seen: set[Node] = set()
    waiting = [node for node, _ in roots]
    while waiting:
        if (node := waiting.pop()) is not None and node not in seen:
            seen.add(node)
            waiting.extend(child for child, _ in node.next_functions)
    useful = set(targets)
    for node in sorted(seen, key=lambda each: each._made_at):
        if not useful.isdisjoint(node.next_functions):
            useful.update((node, number) for number in range(len(node._outputs)))
    return useful


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, Tensor) else [values]


def _seeds(outputs: Any, grads: Any) -> list[tuple[Edge, Tensor]]:
    """The gradient that each output starts with: 1 for a single number, unless another is given."""
    outputs = _listed(outputs)
    grads = [None] * len(outputs) if grads is None else _listed(grads)
    if len(grads) != len(outputs):
        raise RuntimeError(f"got {len(outputs)} tensors and {len(grads)} gradients")
    seeds = []
    for number, (output, grad) in enumerate(zip(outputs, grads, strict=True)):
        _check_seed(number, output, grad)
        seeds.append((edge_to(output), output.new_ones(output._shape) if grad is None else grad))
    return seeds


def _check_seed(number: int, output: Any, grad: Any) -> None:
    if not isinstance(output, Tensor):
        raise not_a_tensor("backward", "tensors", output)
    if not isinstance(grad, Tensor | None):
        raise not_a_tensor("backward", "gradient", grad)
    if edge_to(output) is NO_EDGE:
        raise explained(
            RuntimeError,
            f"element {number} of tensors does not require grad and does not have a grad_fn",
            "Nothing was recorded. Call x.requires_grad_() on an input before computing with it, "
            "and look for no_grad, detach(), item() or an integer result on the way.",
        )
    if grad is None and output.numel() != 1:
        raise explained(
            RuntimeError,
            "grad can be implicitly created only for scalar outputs",
            f"This result has shape {list(output._shape)}, and a gradient is the slope of one number.\n"
            "Reduce it first: y.sum().backward(). "
            "Or weight its elements: y.backward(torch.ones_like(y)).",
        )
    if grad is not None and grad._shape != output._shape:
        shapes = table(output=output._shape, gradient=grad._shape)
        raise explained(RuntimeError, "Mismatch in shape: a gradient has the shape of its output", shapes)


def _target_edges(inputs: Sequence[Tensor]) -> list[Edge]:
    if not inputs:
        raise RuntimeError("`inputs` argument cannot be empty.")
    edges = [edge_to(input) for input in inputs]
    if any(node is None for node, _ in edges):
        raise RuntimeError("One of the differentiated Tensors does not require grad")
    return edges


def backward(
    tensors: Tensor | Sequence[Tensor],
    grad_tensors: Tensor | Sequence[Tensor | None] | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    inputs: Tensor | Sequence[Tensor] | None = None,
) -> None:
    """Add the gradients of `tensors` to the `.grad` of the leaves that they came from, or only of `inputs`.

    >>> x = torch.tensor(3.0, requires_grad=True)
    >>> torch.autograd.backward([x * x, x * 10])
    >>> x.grad
    tensor(16.)
    """
    seeds = _seeds(tensors, grad_tensors)
    keep = create_graph if retain_graph is None else retain_graph
    with GradMode(create_graph):
        if inputs is None:
            propagate(seeds, keep, None)
            return
        chosen = _listed(inputs)
        edges = _target_edges(chosen)
        for input in chosen:
            input.retain_grad()
        for (node, _), found in propagate(seeds, keep, set(edges)).items():
            if isinstance(node, AccumulateGrad):
                accumulate(node.variable, found)


def grad(
    outputs: Tensor | Sequence[Tensor],
    inputs: Tensor | Sequence[Tensor],
    grad_outputs: Tensor | Sequence[Tensor | None] | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    allow_unused: bool | None = None,
) -> tuple[Any, ...]:
    """Return the gradients of `outputs` with respect to `inputs`. No leaf's `.grad` changes.

    With `create_graph=True` the gradients are recorded too, so that they can be differentiated again.

    >>> x = torch.tensor(2.0, requires_grad=True)
    >>> (slope,) = torch.autograd.grad(x**3, x, create_graph=True)
    >>> slope.item(), torch.autograd.grad(slope, x)
    (12.0, (tensor(12.),))
    """
    seeds = _seeds(outputs, grad_outputs)
    edges = _target_edges(_listed(inputs))
    with GradMode(create_graph):
        found = propagate(seeds, create_graph if retain_graph is None else retain_graph, set(edges))
    for number, edge in enumerate(edges):
        if edge not in found and not allow_unused:
            raise RuntimeError(
                f"The differentiated Tensor at index {number} appears to not have been used in the graph. "
                "Pass allow_unused=True to get None for it."
            )
    return tuple(found.get(edge) for edge in edges)
