"""The backward pass: walk the graph from a result to the leaves, applying the chain rule at each node."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, TypeAlias

from tensorlab.autograd.graph import NO_EDGE, AccumulateGrad, Edge, Gradients, Node, accumulate, edge_to
from tensorlab.autograd.modes import GradMode
from tensorlab.autograd.routes import Route, RouteToTargets
from tensorlab.core.arrays import from_array
from tensorlab.core.broadcasting import can_stretch
from tensorlab.core.errors import explained, not_a_tensor, table, warn
from tensorlab.core.tensor import Tensor

Arrived: TypeAlias = dict[Edge, Tensor]  # For each result, the gradient that has reached it so far.


def propagate(roots: Arrived, route: Route) -> None:
    """Send gradients back through the graph. A node runs once all its users have."""
    arrived = dict(roots)
    for node in newest_first(roots):
        if grads := collect(node, arrived):
            for edge, grad in route.through(node, grads):
                grad = fitted(grad, edge, node)
                arrived[edge] = arrived[edge] + grad if edge in arrived else grad


def newest_first(roots: Iterable[Edge]) -> list[Node]:
    """Every node behind the roots. Whatever used a result was made after it, and so comes before it here."""
    seen: set[Node] = set()
    waiting = list(roots)
    while waiting:
        node, _ = waiting.pop()
        if node is not None and node not in seen:
            seen.add(node)
            waiting += node.next_functions
    return sorted(seen, key=attrgetter("_made_at"), reverse=True)


def collect(node: Node, arrived: Arrived) -> Gradients | None:
    """Take the gradient of each of the node's results, after their hooks. None if no gradient came."""
    grads: list[Tensor | None] = [None] * len(node._outputs)
    any_came = False
    for number in range(len(grads)):
        if (grad := arrived.pop((node, number), None)) is not None:
            grads[number] = _after_hooks(node, number, grad) if node._hooks or node._retained else grad
            any_came = True
    return grads if any_came else None


def fitted(grad: Tensor, edge: Edge, sender: Node | None = None) -> Tensor:
    """Undo broadcasting and promotion, so that no derivative has to."""
    receiver, number = edge
    assert receiver is not None
    shape, dtype, device = receiver._outputs[number]
    if grad._shape != shape:
        if not can_stretch(shape, grad._shape):
            raise RuntimeError(
                f"Function {sender.name() if sender else 'backward'} returned an invalid gradient - got "
                f"{list(grad._shape)} but expected shape compatible with {list(shape)}"
            )
        grad = grad.sum_to_size(shape)
    return grad if grad._dtype is dtype and grad._device is device else grad.to(device, dtype)


def _after_hooks(node: Node, number: int, grad: Tensor) -> Tensor:
    """Each hook sees the gradient, and may replace it. A result that retains its gradient then keeps it."""
    for hook in list((node._hooks or {}).get(number, {}).values()):
        changed = hook(grad)
        if changed is not None:
            if not isinstance(changed, Tensor):
                raise not_a_tensor("register_hook", "result", changed)
            if (changed._shape, changed._dtype) != (grad._shape, grad._dtype):
                raise RuntimeError("hook has changed the size or the type of value: it must keep both")
            grad = changed
    retained = (node._retained or {}).get(number)
    if retained and (tensor := retained()) is not None:
        accumulate(tensor, grad)
    return grad


def _listed(values: Any) -> list[Any]:
    return [values] if isinstance(values, Tensor) or not isinstance(values, Iterable) else list(values)


def _roots(outputs: Any, grads: Any) -> Arrived:
    """The gradient that each output starts with: 1 for a single number, unless another is given."""
    outputs = _listed(outputs)
    grads = [None] * len(outputs) if grads is None else _listed(grads)
    if len(grads) != len(outputs):
        raise RuntimeError(f"got {len(outputs)} tensors and {len(grads)} gradients")
    roots: Arrived = {}
    for number, (output, grad) in enumerate(zip(outputs, grads, strict=True)):
        edge = edge_to(output)
        _check_root(number, output, edge, grad)
        if grad is None:
            grad = from_array(output._backend.xp.ones(output._shape), output._dtype, output._device)
        else:
            grad = fitted(grad, edge)
        roots[edge] = roots[edge] + grad if edge in roots else grad
    return roots


def _check_root(number: int, output: Any, edge: Edge, grad: Any) -> None:
    if not isinstance(output, Tensor):
        raise not_a_tensor("backward", "tensors", output)
    if grad is not None and not isinstance(grad, Tensor):
        raise not_a_tensor("backward", "gradient", grad)
    if edge is NO_EDGE:
        raise explained(
            RuntimeError,
            f"element {number} of tensors does not require grad and does not have a grad_fn",
            "Nothing was recorded. Call x.requires_grad_() on an input before computing with it, "
            "and look for no_grad, detach(), item() or an integer result on the way.",
        )
    if grad is None and math.prod(output._shape) != 1:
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
    if NO_EDGE in edges:
        raise RuntimeError("One of the differentiated Tensors does not require grad")
    return edges


def _gradients_at(targets: Sequence[Edge], roots: Arrived, retain_graph: bool) -> Arrived:
    route = RouteToTargets(retain_graph, targets, newest_first(roots))
    propagate(roots, route)
    return route.found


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
    keep = create_graph if retain_graph is None else retain_graph
    with GradMode(create_graph):
        roots = _roots(tensors, grad_tensors)
        if inputs is None:
            return propagate(roots, Route(keep))
        chosen = _listed(inputs)
        edges = _target_edges(chosen)
        for input in chosen:
            input.retain_grad()
        for (node, _), found in _gradients_at(edges, roots, keep).items():
            if isinstance(node, AccumulateGrad):
                accumulate(node.variable, found)


def grad(
    outputs: Tensor | Sequence[Tensor],
    inputs: Tensor | Sequence[Tensor],
    grad_outputs: Tensor | Sequence[Tensor | None] | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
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
    if not only_inputs:
        warn(
            "only_inputs argument is deprecated and is ignored now. Use backward() to fill in .grad.",
            FutureWarning,
        )
    with GradMode(create_graph):
        roots = _roots(outputs, grad_outputs)
        edges = _target_edges(_listed(inputs))
        found = _gradients_at(edges, roots, create_graph if retain_graph is None else retain_graph)
    for number, edge in enumerate(edges):
        if edge not in found and not allow_unused:
            raise RuntimeError(
                f"The differentiated Tensor at index {number} appears to not have been used in the graph. "
                "Pass allow_unused=True to get None for it."
            )
    return tuple(found.get(edge) for edge in edges)
