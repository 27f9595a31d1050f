"""`show_graph`: what autograd has recorded, read from `grad_fn` and `next_functions`."""

import gc
import re
from collections.abc import Mapping, Sequence
from graphlib import TopologicalSorter
from typing import Any

from tensorlab.course.base.library import is_tensor, library_of, variable_name
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures import page
from tensorlab.course.pictures.drawing import GREY, RIGHT, Drawing
from tensorlab.course.pictures.excerpts import is_sparse, number
from tensorlab.course.pictures.networks import Edge, card, network

MAX_NODES = 40
ARROWS = "Arrows follow the forward pass."
LEAF, OPERATION = RIGHT, "#6f7ff2"
Node = Any  # A `grad_fn` of either library.
NamedTensors = Sequence[tuple[str, Any]]


def show_graph(output: Any, /, **named: Any) -> None:
    """Draw the graph behind a result: `show_graph(loss, x=x, h=h)`.

    Leaves and named tensors show their value, and the gradient that `backward()` would give them.
    No `.grad` changes, and the graph can still be used. Hooks run, as in any backward pass.
    """
    for name, value in {"the first argument": output, **named}.items():
        if not is_tensor(value):
            raise TypeError(f"show_graph draws tensors, but {name} is a {type(value).__name__}.")
    nodes = nodes_behind(output)
    shown = nodes[:MAX_NODES]
    tensors = list(named.items())
    for tensor in [output, *(node.variable for node in shown if is_leaf(node))]:
        if not any(tensor is other for _, other in tensors):
            tensors.append((variable_name(tensor) or ("output" if tensor is output else "leaf"), tensor))
    held = tensors_by_node(nodes, tensors)
    gradients, note = _gradients(output, [tensor for members in held.values() for _, tensor in members])

    texts = {node: node_text(node, held.get(node, [])) for node in shown}
    for node in shown:
        for _, tensor in held.get(node, []):
            if id(tensor) in gradients:
                texts[node].append(f"gradient {brief(gradients[id(tensor)])}")
            if tensor.is_leaf or tensor.retains_grad:
                texts[node].append(f".grad {brief(tensor.grad)}")
    drawings = [graph_picture(texts)] if shown else []
    inside = {id(tensor) for node in shown for _, tensor in held.get(node, [])}
    for name, tensor in tensors:
        if id(tensor) not in inside:
            reason = "not in this picture" if tensor.requires_grad else "not tracked"
            title = _title(name, tensor)
            drawings.append(card(title, [reason], GREY).described(f"{title}: {reason}"))
    if len(nodes) > len(shown):
        note += f" These are the last {len(shown)} of {len(nodes):,} nodes."
    words = "\n".join([*(drawing.description for drawing in drawings), note])
    page.publish(page.still(drawings) + page.paragraph(note), words)


def is_leaf(node: Node) -> bool:
    return node.name().endswith("AccumulateGrad")


def sources(node: Node) -> list[Node]:
    return [source for source, _ in node.next_functions if source is not None]


def nodes_behind(output: Any) -> list[Node]:
    """Every node of the graph, each before all those that it uses."""
    if output.grad_fn is None:
        return []
    order: TopologicalSorter[Node] = TopologicalSorter({output.grad_fn: ()})
    seen, waiting = set(), [output.grad_fn]
    while waiting:
        if (user := waiting.pop()) not in seen:
            seen.add(user)
            waiting += sources(user)
            for source in sources(user):
                order.add(source, user)
    return list(order.static_order())


def tensors_by_node(nodes: Sequence[Node], tensors: NamedTensors) -> dict[Node, list[tuple[str, Any]]]:
    leaves = {id(node.variable): node for node in nodes if is_leaf(node)}
    known = set(nodes)
    held: dict[Node, list[tuple[str, Any]]] = {}
    for name, tensor in tensors:
        if (node := leaves.get(id(tensor), tensor.grad_fn)) in known:
            held.setdefault(node, []).append((name, tensor))
    return held


def brief(tensor: Any) -> str:
    """A tensor's values if they are few, or else its shape."""
    if tensor is None:
        return "None"
    return _few_values(tensor) or f"of shape {list(tensor.shape)}"


def _few_values(tensor: Any) -> str:
    values = _written(tensor.tolist()) if 0 < tensor.numel() <= 6 and not is_sparse(tensor) else ""
    return values if len(values) <= 44 else ""


def _written(value: Any) -> str:
    return f"[{', '.join(map(_written, value))}]" if isinstance(value, list) else number(value)


def _title(name: str, tensor: Any) -> str:
    joint = " = " if _few_values(tensor) else " "
    return draw.shorten(name, 24) + joint + brief(tensor)


def node_text(node: Node, tensors: NamedTensors) -> list[str]:
    """The first lines on a node's card: its tensors and their values, and what made them."""
    titles = [_title(name, tensor) for name, tensor in tensors]
    return titles if is_leaf(node) else [*titles, node.name()]


def graph_picture(
    texts: Mapping[Node, list[str]],
    active: Node = None,
    flows: Sequence[str] = (),
    widths: Mapping[Node, float] | None = None,
) -> Drawing:
    """The nodes, with their lines. `flows` label the edges of the active node."""
    cards = {}
    for node, (title, *lines) in texts.items():
        colour = LEAF if is_leaf(node) else OPERATION
        cards[node] = card(title, lines, colour, active=node is active, width=widths[node] if widths else 0)
    edges = [
        Edge(node, source, flows[position] if node is active and flows else "")
        for node in texts
        for position, source in enumerate(sources(node))
        if source in texts
    ]
    numbers = {node: count for count, node in enumerate(reversed(list(texts)), 1)}
    words = []
    for node, count in numbers.items():
        used = ", ".join(f"({numbers[source]})" for source in sources(node) if source in numbers)
        lines = [*texts[node], f"from {used}"] if used else texts[node]
        words.append(f"({count}) {'; '.join(lines)}")
    return network(cards, edges).described("\n".join(words))


def _gradients(output: Any, tensors: list[Any]) -> tuple[dict[int, Any], str]:
    if output.grad_fn is None:
        reason = "is a leaf" if output.requires_grad else "does not require grad"
        return {}, f"There is no graph: this tensor {reason}, so it has no `grad_fn`."
    if output.numel() != 1:
        return {}, f"{ARROWS} Gradients are shown when the result is a single number."
    torch = library_of(output)
    tensors = list({id(tensor): tensor for tensor in tensors if tensor.requires_grad}.values())
    # Any backward pass adds to the .grad of tensors that retain it, and the graph does not list those.
    retaining = [t for t in gc.get_objects() if issubclass(type(t), torch.Tensor) and t.retains_grad]
    before = [tensor.grad for tensor in retaining]
    try:
        for tensor in retaining:
            tensor.grad = None
        found = torch.autograd.grad(output, tensors, retain_graph=True, allow_unused=True)
    except RuntimeError as error:
        # PyTorch has no type or field that tells a freed graph from a changed tensor, so quote its phrase.
        phrase = re.split(r"[:\n]|\.\s", str(error))[0].rstrip(".")
        return {}, f"{ARROWS} No gradients are shown, as `backward()` would fail now: {phrase}."
    finally:
        for tensor, grad in zip(retaining, before, strict=True):
            tensor.grad = grad
    note = f"{ARROWS} Each gradient is what `backward()` would send back along them."
    return {id(tensor): grad for tensor, grad in zip(tensors, found, strict=True)}, note
