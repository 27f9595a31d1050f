"""The graph that autograd records: one node for each operation, with edges to where its inputs came from.

An operation calls `record` with one derivative for each input. A derivative turns the gradient of
the result into the gradient of that input. Its other parameters name the values that it needs, and
those are saved until the backward pass: `lambda grad, other: grad * other` saves `other`.
"""

from __future__ import annotations

import itertools
import threading
import weakref
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from tensorlab.autograd.modes import mode
from tensorlab.autograd.saved import SavedTensor, already_freed
from tensorlab.core.arrays import blank_like, transfer
from tensorlab.core.errors import explained
from tensorlab.core.tensor import Tensor

Derivative: TypeAlias = Callable[..., Tensor | None]
Edge: TypeAlias = "tuple[Node | None, int]"  # A node, and which of its outputs.
Gradients: TypeAlias = Sequence[Tensor | None]
Hook: TypeAlias = Callable[[Tensor], Tensor | None]
Hooks: TypeAlias = dict[int, dict[object, Hook]]  # For each result of a node, its hooks.
NodeType = TypeVar("NodeType", bound="Node")

NO_EDGE: Edge = (None, 0)
NO_OPTIONS: dict[str, Any] = {}
_clock = itertools.count()
OUR_NAMES = {"self": "input", "result": "output"}  # For the values that PyTorch's nodes call otherwise.


class Node:
    """One step of a recorded computation. This is what `grad_fn` is."""

    __slots__ = ("__dict__", "__weakref__", "_made_at", "_outputs", "next_functions")
    _saved: Any = ()  # What the backward pass will need. That pass frees it, by setting it to None.
    _hooks: Hooks | None = None
    _retained: dict[int, weakref.ref[Tensor]] | None = None

    def __init__(self, edges: tuple[Edge, ...], outputs: list[tuple[Any, ...]]) -> None:
        self.next_functions = edges
        self._outputs = outputs  # The shape, dtype and device of each.
        self._made_at = next(_clock)  # Always later than the nodes that its edges lead to.

    def name(self) -> str:
        return type(self).__name__

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object at {id(self):#x}>"

    def __call__(self, *grads: Tensor | None) -> Any:
        found = self._backward(grads, [NO_EDGE])
        return found[0] if len(found) == 1 else tuple(found)

    def _backward(self, grads: Gradients, skipped: Container[Edge]) -> Gradients:
        """Given a gradient for each output, give one for each input. Those of `skipped` edges may be None."""
        raise NotImplementedError


class OperationNode(Node):
    """A node for an operation with one differentiable result."""

    __slots__ = ("_derivatives", "_options", "_saved")
    _derivatives: Sequence[Derivative]
    _options: dict[str, Any]
    _saved: dict[str, Any] | None

    def _backward(self, grads: Gradients, skipped: Container[Edge]) -> Gradients:
        if self._saved is None:
            raise already_freed(self.name())
        values = dict(self._options)
        for name, value in self._saved.items():
            values[name] = _unpacked(value, self)
        found: list[Tensor | None] = [None] * len(self.next_functions)
        for at, derivative in enumerate(self._derivatives):
            if self.next_functions[at] not in skipped:
                found[at] = derivative(grads[0], *map(values.get, needs(derivative)))
        return found

    def _saved_value(self, name: str) -> Any:
        """What PyTorch shows as `_saved_self`, `_saved_result` and so on. None if no gradient needs it."""
        if not any(name in needs(derivative) for derivative in self._derivatives):
            raise explained(
                AttributeError,
                f"'{self.name()}' object has saved nothing under that name",
                "PyTorch's nodes keep more than tensorlab's, which keep only what their derivatives ask for.",
            )
        if self._saved is None:
            raise already_freed(self.name())
        return _unpacked((self._options | self._saved).get(name), self)

    if not TYPE_CHECKING:  # A type checker would take this to mean that every name exists.

        def __getattr__(self, name):
            if not name.startswith("_saved_"):
                raise AttributeError(f"'{self.name()}' object has no attribute '{name}'")
            name = name.removeprefix("_saved_")
            return self._saved_value(OUR_NAMES.get(name, name))


class PiecesNode(Node):
    """A node for an operation that cuts one tensor into several. `join` puts their gradients together."""

    join: Callable[[list[Tensor]], Tensor]

    def _backward(self, grads: Gradients, skipped: Container[Edge]) -> Gradients:
        some = next(grad for grad in grads if grad is not None)
        filled = [
            some.new_zeros(shape) if grad is None else grad  # A piece that was never used has no gradient.
            for grad, (shape, _, _) in zip(grads, self._outputs, strict=True)
        ]
        return [self.join(filled)]


class AccumulateGrad(Node):
    """Where the graph ends: it adds what arrives to a leaf's `.grad`."""

    __slots__ = ("variable",)

    variable: Tensor
    _hooks = property(attrgetter("variable._hooks"))  # type: ignore[assignment]  # A leaf outlives its node.

    def name(self) -> str:
        return "torch::autograd::AccumulateGrad"

    def _backward(self, grads: Gradients, skipped: Container[Edge]) -> Gradients:
        if grads[0] is not None and self.variable._requires_grad:
            accumulate(self.variable, grads[0])
        return ()


_accumulating = threading.RLock()  # Threads that share a leaf would lose each other's gradients.


def accumulate(tensor: Tensor, grad: Tensor) -> None:
    if grad._shape != tensor._shape:  # The leaf has been reshaped since it was used.
        grad = grad.expand(tensor._shape)
    # On one line, so that not even a debugger can stop between the work and the release.
    with _accumulating: _add_to_grad(tensor, grad)  # noqa: E701  # fmt: skip


def _add_to_grad(tensor: Tensor, grad: Tensor) -> None:
    if tensor._grad is None:
        # A copy, because other tensors may have been handed the very same gradient.
        tensor._grad = grad.clone() if mode.recording else transfer(blank_like(tensor), grad)
    elif mode.recording:
        tensor._grad = tensor._grad + grad
    else:
        tensor._grad.add_(grad)


def is_tracked(value: object) -> bool:
    """A view is tracked whenever its base is."""
    if not isinstance(value, Tensor):
        return False
    return value._requires_grad or (value._base is not None and value._base._requires_grad)


def edge_to(value: object) -> Edge:
    """Where the gradient of this operand should be sent."""
    if not isinstance(value, Tensor):
        return NO_EDGE
    node = value._grad_fn if value._base is None else value.grad_fn
    if node is not None:
        return node, value._output_nr
    if not value._requires_grad:
        return NO_EDGE
    earlier = value._accumulator
    accumulator = earlier() if earlier else None
    if accumulator is None:
        accumulator = AccumulateGrad((), [(value._shape, value._dtype, value._device)])
        accumulator.variable = value
        value._accumulator = weakref.ref(accumulator)  # Weak, or leaf and node would keep each other alive.
    return accumulator, 0


def needs(derivative: Derivative) -> tuple[str, ...]:
    """The names of a derivative's parameters, after the gradient."""
    code = derivative.__code__
    return code.co_varnames[1 : code.co_argcount]


@cache
def node_class(base: type[NodeType], name: str) -> type[NodeType]:
    """Each operation has a node class of its own name, such as MulBackward0."""
    return type(name, (base,), {"__slots__": (), "__module__": "builtins"})  # So it prints with no module.


def record(result: Tensor, name: str, *inputs: tuple[object, Derivative], **values: Any) -> Tensor:
    """Give `result` a history, if any of the inputs is tracked. `values` are what derivatives may ask for."""
    if mode.recording and result._dtype.is_floating_point:
        for input, _ in inputs:
            if is_tracked(input):
                attach(result, name, inputs, values)
                break
    return result


def attach(
    result: Tensor,
    name: str,
    inputs: Iterable[tuple[object, Derivative]],
    values: dict[str, Any],
    options: dict[str, Any] = NO_OPTIONS,
) -> None:
    """Make the node. `options` are plain settings, which are kept even after the backward pass."""
    edges, derivatives, saved = [], [], {}
    for input, derivative in inputs:
        edge = edge_to(input)
        edges.append(edge)
        derivatives.append(derivative)
        # Nothing is saved for a gradient that will never be asked for.
        if edge is not NO_EDGE and derivative.__code__.co_argcount > 1:
            for needed in needs(derivative):
                if needed not in options:
                    saved[needed] = SavedTensor(result, 0) if needed == "output" else _packed(values[needed])
    outputs = [(result._shape, result._dtype, result._device)]
    node = node_class(OperationNode, name)(tuple(edges), outputs)
    node._derivatives, node._saved, node._options = derivatives, saved, options
    result._grad_fn, result._requires_grad = node, True


def renamed(result: Tensor, name: str) -> Tensor:
    """For a result that was composed from other operations: put the name of the whole on top of its steps."""
    return record(result.detach(), name, (result, lambda grad: grad)) if result.requires_grad else result


def _packed(value: Any) -> Any:
    if type(value) is list:
        return [_packed(each) for each in value]
    return SavedTensor(value) if isinstance(value, Tensor) else value


def _unpacked(value: Any, node: Node) -> Any:
    if type(value) is list:
        return [_unpacked(each, node) for each in value]
    return value.unpack(node) if type(value) is SavedTensor else value


def record_pieces(
    pieces: Sequence[Tensor], name: str, input: Tensor, join: Callable[[list[Tensor]], Tensor]
) -> None:
    """Give several results one node, if their input is tracked."""
    if mode.recording and is_tracked(input):
        outputs = [(piece._shape, piece._dtype, piece._device) for piece in pieces]
        node = node_class(PiecesNode, name)((edge_to(input),), outputs)
        node.join = join
        for number, piece in enumerate(pieces):
            set_history(piece, (node, number))


def set_history(tensor: Tensor, edge: Edge) -> None:
    """Say where a tensor now comes from. If it retains its gradient, it goes on doing so."""
    node, output_nr = edge
    if tensor._retains_grad and node is not None:
        if tensor._grad_fn is not None and tensor._grad_fn._retained:
            tensor._grad_fn._retained.pop(tensor._output_nr, None)
        node._retained = (node._retained or {}) | {output_nr: weakref.ref(tensor)}
    tensor._grad_fn, tensor._requires_grad = node, node is not None
    if output_nr != tensor._output_nr:
        tensor._output_nr = output_nr
