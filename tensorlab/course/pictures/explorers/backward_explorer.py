"""The backward pass, one node at a time, and then again, to see `.grad` accumulate."""

import ast
import textwrap
from dataclasses import dataclass
from typing import Any

from tensorlab.course.base.library import is_tensor
from tensorlab.course.pictures import controls, graphs
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch
from tensorlab.course.pictures.graphs import Node, brief, is_leaf

EXAMPLE = "h = w * x + b; loss = h * h"
LEAVES = {"w": 2.0, "x": 3.0, "b": -1.0}
FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos", "tanh", "sigmoid", "relu", "abs")
CALLS = ("sum", "mean", *FUNCTIONS, "detach", "tensor")
MAX_NODES = 16
Held = dict[Node, tuple[str, Any]]  # For each node, the name and the tensor that it made.
Gradients = dict[Node, Any]


@dataclass(frozen=True)
class Moment:
    """What the picture shows at one position of the slider."""

    note: str
    arrived: Gradients  # The sum of the gradients that have reached each node.
    stored: Gradients  # Each leaf's .grad.
    active: Node = None
    flows: tuple[str, ...] = ()  # What the active node sends along each of its edges.
    passes: int = 0  # How many have begun.


def backward(code: str = EXAMPLE, **leaves: Any) -> None:
    """Step through `backward()`, twice. Keywords give the leaves: `backward("y = x * x + x", x=3.0)`."""
    inputs = {
        "code": controls.entry("code", "; ".join(filter(str.strip, code.strip().splitlines())), 310),
        "leaves": controls.entry("leaves", ", ".join(f"{k}={v}" for k, v in (leaves or LEAVES).items()), 250),
        "step": controls.slider("step", 0),
        "clear": controls.switch("clear .grad between passes", False),
    }
    launch("the backward pass", scene, inputs)


def scene(torch: Any, code: str, leaves: str, step: int, clear: bool) -> Scene:
    values = _leaves(leaves)
    setup = "".join(f"{k} = torch.tensor({v}, requires_grad=True)\n" for k, v in values.items())
    program, result = _program(code)
    handles = _handles(list(values), program)
    setup += "".join(
        f"{handle} = {k}  # The name {k} is reused below.\n" for k, handle in handles.items() if handle != k
    )
    forward = setup + ast.unparse(program)
    tensors: list[tuple[str, Any]] = []

    def watch(name: str, value: Any) -> Any:
        tensors.append((name, value))
        return value

    names, error = execute(setup + ast.unparse(_Watched().visit(program)), torch, _watch=watch)
    if error:
        return Scene(forward, error=error)
    output = names[result]
    nodes = graphs.nodes_behind(output) if is_tensor(output) else []
    if not 0 < len(nodes) <= MAX_NODES:
        raise entries.BadEntry(f"code: compute `{result}` from the leaves, in up to {MAX_NODES} nodes.")
    tensors += [(name, names[handle]) for name, handle in handles.items()]
    given = {handle: names[handle] for handle in handles.values()}
    by_node = graphs.tensors_by_node(nodes, [(name, value) for name, value in tensors if is_tensor(value)])
    # Of a tensor's names, the one that it was assigned to comes last, and wins.
    held = {node: members[-1] for node, members in by_node.items()}
    try:
        moments = _moments(torch, output, result, nodes, held, given, clear)
    except RuntimeError as refusal:
        return Scene(f"{forward}\n{result}.backward()", error=refusal)

    now = moments[min(step, len(moments) - 1)]
    calls = _backward_calls(result, list(given) if clear else [], now.passes)
    # Cards keep one size throughout, so that the picture stands still while the slider moves.
    widths = {node: _widest_card(node, held, moments) for node in nodes}
    texts = {node: _text(node, held, now) for node in nodes}
    picture = graphs.graph_picture(texts, now.active, now.flows, widths)
    return Scene(f"{forward}\n{calls}", [[picture]], now.note, slider_lengths={"step": len(moments)})


def _handles(leaves: list[str], program: ast.Module) -> dict[str, str]:
    """For each leaf, a name that still holds it at the end. After `x = x * 2`, `x` does not."""
    names = [node for node in ast.walk(program) if isinstance(node, ast.Name)]
    reused = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    handles = {}
    for leaf in leaves:
        handle = leaf
        while handle in reused or (handle != leaf and handle in {*leaves, *(node.id for node in names)}):
            handle += "_leaf"
        handles[leaf] = handle
        reused.add(handle)
    return handles


def _backward_calls(result: str, cleared: list[str], passes: int) -> str:
    """The code of both passes. One that has not begun is commented out."""
    clearing = "".join(f"{name}.grad = " for name in cleared) + "None\n" if cleared else ""
    calls = [f"{result}.backward(retain_graph=True)", f"{clearing}{result}.backward()"]
    return "\n".join([*calls[:passes], *(textwrap.indent(call, "# ") for call in calls[passes:])])


def _widest_card(node: Node, held: Held, moments: list[Moment]) -> float:
    lines = {line for moment in moments for line in _text(node, held, moment)}
    return 20.0 + max(map(draw.text_width, lines))


def _leaves(text: str) -> dict[str, Any]:
    example = "w=2.0, x=[1.0, 3.0]"
    call = entries.expression("leaves", f"torch.tensor({text})", example, ("tensor",))
    if not isinstance(call, ast.Call) or call.args or not call.keywords:
        raise entries.BadEntry(f"leaves: write something like `{example}`.")
    values = {k.arg: entries.literal("leaves", ast.unparse(k.value), example) for k in call.keywords}
    if any(name in (None, "torch") or value is None for name, value in values.items()):
        raise entries.BadEntry(f"leaves: write something like `{example}`.")
    return {str(name): _floats(value) for name, value in values.items()}


def _floats(value: Any) -> Any:
    return [_floats(item) for item in value] if isinstance(value, list | tuple) else float(value)


def _program(code: str) -> tuple[ast.Module, str]:
    """The code, and the name of its result."""
    program = entries.code("code", code, EXAMPLE, CALLS)
    if program.body and isinstance(program.body[-1], ast.Expr):
        program.body[-1] = ast.parse(f"loss = {ast.unparse(program.body[-1])}").body[0]
    result = ""
    for statement in program.body or [ast.Pass()]:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]):
                result = name
            case _:
                raise entries.BadEntry(f"code: write assignments with `;` between them, as in `{EXAMPLE}`.")
    return program, result


class _Watched(ast.NodeTransformer):
    """Passes every intermediate result to `_watch`, with the code or the name that it goes by."""

    def visit(self, node: ast.AST) -> Any:
        computes = isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Subscript)
        written = ast.unparse(node) if computes else None
        node = self.generic_visit(node)
        if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Name):
            node.value = self._watched(ast.unparse(node.targets[0]), node.value)
        return self._watched(written, node) if written else node

    def _watched(self, name: str, node: Any) -> ast.Call:
        return ast.Call(ast.Name("_watch"), [ast.Constant(name), node], [])


def _moments(
    torch: Any, output: Any, name: str, nodes: list[Node], held: Held, given: dict[str, Any], clear: bool
) -> list[Moment]:
    """Each node is called for what it sends. What the leaves store comes from `backward()` itself."""
    leaves = [node for node in nodes if is_leaf(node)]
    handles = {leaf: name for leaf in leaves for name, tensor in given.items() if tensor is leaf.variable}
    stored: Gradients = dict.fromkeys(leaves)
    note = "The forward pass has recorded this graph. Move the slider to go back through it."
    moments = [Moment(note, {}, stored)]
    for passes in (1, 2):
        if clear:
            stored = stored | dict.fromkeys(handles)
            for leaf in handles:
                leaf.variable.grad = None
        output.backward(retain_graph=True)
        arrived = {nodes[0]: torch.ones_like(output)}
        opening = "`backward()` starts" if passes == 1 else "A second `backward()` starts again"
        note = f"{opening} with a gradient of 1: that is how fast `{name}` changes with itself."
        moments.append(Moment(note, arrived, stored, nodes[0], passes=passes))
        for node in nodes:
            flows: tuple[str, ...] = ()
            if is_leaf(node):
                before, stored = stored[node], stored | {node: node.variable.grad.clone()}
                change = f"was `{brief(before)}`, and `{brief(arrived[node])}` is added"
                holder = handles.get(node) or _name(node, held)
                note = f"`{holder}.grad` {change}: it is now `{brief(stored[node])}`"
            else:
                arrived, flows, note = _send(torch, node, held, arrived)
            moments.append(Moment(note, arrived, stored, node, flows, passes))
    return moments


def _send(torch: Any, node: Node, held: Held, arrived: Gradients) -> tuple[Gradients, tuple[str, ...], str]:
    """Run one node. Gives what has then arrived everywhere, what flowed along each edge, and a note."""
    with torch.no_grad():
        sent = node(arrived[node])
    gradients = sent if isinstance(sent, tuple) else [sent]
    arrived, flows, parts, meets = dict(arrived), [], [], False
    for (source, _), grad in zip(node.next_functions, gradients, strict=True):
        if source is None:
            continue
        if source in held and grad.ndim:  # The engine, not the node, undoes broadcasting.
            grad = grad.sum_to_size(held[source][1].shape)
        meets |= source in arrived
        arrived[source] = arrived[source] + grad if source in arrived else grad
        flows.append(brief(grad))
        parts.append(f"`{brief(grad)}` to `{_name(source, held)}`")
    note = f"`{node.name()}` multiplies its gradient, `{brief(arrived[node])}`, "
    note += f"by its slope for each input, and sends {' and '.join(parts)}."
    if meets:
        note += " Gradients that meet are added."
    return arrived, tuple(flows), note


def _name(node: Node, held: Held) -> str:
    if node in held:
        return held[node][0]
    return "leaf" if is_leaf(node) else node.name()


def _text(node: Node, held: Held, moment: Moment) -> list[str]:
    lines = graphs.node_text(node, [held[node]] if node in held else [])
    lines.append(f"gradient {brief(moment.arrived[node]) if node in moment.arrived else '?'}")
    if is_leaf(node):
        lines.append(f".grad {brief(moment.stored[node])}")
    return lines
