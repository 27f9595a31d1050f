"""Writing into a tensor that already exists: the in-place forms, and `out=`.

Every write is counted, so that autograd can tell when a tensor that it saved has changed.
"""

from __future__ import annotations

import gc
import math
from collections.abc import Callable, Iterable
from typing import Any

from tensorlab.autograd.aliasing import OVERLAPPING_TARGET, record_write, require_writable
from tensorlab.autograd.derivatives import zero_slope
from tensorlab.autograd.graph import (
    Derivative,
    OperationNode,
    edge_to,
    is_tracked,
    node_class,
    record,
    set_history,
)
from tensorlab.autograd.modes import mode
from tensorlab.core.arrays import alias, assemble, blank_like, common_device, repoint, transfer
from tensorlab.core.errors import cannot_grow, explained, not_a_tensor, table, warn
from tensorlab.core.promotion import can_cast
from tensorlab.core.shapes import Shape, contiguous_strides, is_dense
from tensorlab.core.tensor import Tensor


def begin_write(target: Tensor, *sources: Any, repeats_allowed: bool = False) -> bool:
    """Refuse a write whose outcome would be undefined. Say whether autograd will record it."""
    recorded = mode.recording and (is_tracked(target) or any(map(is_tracked, sources)))
    if recorded:
        require_writable(target)
    if 0 in target._strides and not repeats_allowed:
        _refuse_repeats(target)
    for source in sources:
        shares_storage = isinstance(source, Tensor) and source._storage is target._storage
        if shares_storage and _partly_overlap(target, source):
            raise explained(
                RuntimeError,
                "unsupported operation: some elements of the input tensor and the written-to tensor refer "
                "to a single memory location.",
                "The write would change values before they were read. Read from a copy: other.clone().",
            )
    return recorded


def _refuse_repeats(target: Tensor) -> None:
    if any(size > 1 and not stride for size, stride in zip(target._shape, target._strides, strict=True)):
        raise explained(
            RuntimeError,
            OVERLAPPING_TARGET,
            f"Its strides are {target._strides}: a stride of 0, as expand gives, repeats one cell. "
            "Write to a copy: x.clone().",
        )


def _partly_overlap(first: Tensor, second: Tensor) -> bool:
    """Whether they share cells without being the same elements. Only gapless tensors are judged."""
    if not all(is_dense(each._shape, each._strides) and 0 not in each._shape for each in (first, second)):
        return False
    one, other = (range(each._offset, each._offset + each.numel()) for each in (first, second))
    if one == other:
        return first._strides != second._strides
    return one.start < other.stop and other.start < one.stop


def end_write(target: Tensor, name: str, *inputs: tuple[object, Derivative], **values: Any) -> Tensor:
    """Count a write that has been made, and record it as `graph.record` would."""
    if mode.recording and any(is_tracked(input) for input, _ in inputs):
        result = record(alias(target), name, *inputs, **values)
        if result._grad_fn is not None:
            record_write(target, result)
    target._writes[0] += 1
    return target


def stand_in(tensor: Tensor, values: Tensor) -> Tensor:
    """Give `values` the place of `tensor` in the graph."""
    if mode.recording:
        set_history(values, edge_to(tensor))
    return values


def _copy(tensor: Tensor) -> Tensor:
    return stand_in(tensor, transfer(blank_like(tensor), tensor))


def on_a_copy(writer: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return writer(_copy(input), *args, **kwargs)

    return call


def in_place(definition: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Compute the result as usual, then write it over the input."""

    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        recorded = begin_write(input, *args, *kwargs.values())
        original = _copy(input) if recorded else input  # A derivative may need the values from before.
        result = definition(original, *args, **kwargs)
        if result._shape != input._shape:
            raise cannot_grow(
                input._shape,
                result._shape,
                "An in-place operation cannot change its tensor's shape. "
                "Make a new one: a = a + b, not a += b.",
            )
        _store(input, result)
        node = result._grad_fn
        if node is None:
            return end_write(input, f"{definition.__name__.title()}Backward0", (input, zero_slope))
        record_write(input, result)
        input._writes[0] += 1
        if isinstance(node, OperationNode) and node._saved and "output" in node._saved:
            node._saved["output"].watch(input)  # A later write to the input spoils what was saved.
        return input

    return call


def in_place_view(definition: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Make the view as usual, then let the input read its storage in that way."""

    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        recorded = mode.recording and is_tracked(input)
        if recorded:
            require_writable(input, changes_values=False)
        view = definition(stand_in(input, alias(input)), *args, **kwargs)
        if not recorded and input._grad_fn is not None and _reordered_unnoticeably(input, view):
            raise RuntimeError(
                "Under no_grad, this would put the gradient in the wrong order. Use x.detach()."
            )
        repoint(input, view)
        input._accumulator = None
        input._writes[0] += 1
        if (node := view._grad_fn) is not None:
            # PyTorch numbers an in-place node after the others of its name. Squeeze has three of those.
            number = int(node.name()[-1]) + (3 if definition.__name__ == "squeeze" else 1)
            node.__class__ = node_class(OperationNode, f"{node.name()[:-1]}{number}")
            set_history(input, (node, 0))
            input._history_version = input._writes[0]
        return input

    return call


def _reordered_unnoticeably(before: Tensor, after: Tensor) -> bool:
    """Any other change of shape is caught by the backward pass."""
    steps = [
        [pair for pair in zip(x._shape, x._strides, strict=True) if pair[0] != 1] for x in (before, after)
    ]
    return before._shape == after._shape and steps[0] != steps[1]


def _store(target: Tensor, result: Tensor) -> None:
    if result._dtype is not target._dtype and not can_cast(result._dtype, target._dtype):
        raise explained(
            RuntimeError,
            f"result type {result._dtype._label} can't be cast to the desired output "
            f"type {target._dtype._label}",
            table(result=result._dtype, destination=target._dtype),
            "A write cannot change a tensor's dtype. Make a new tensor: a = a / b, not a /= b. "
            "Or cast first.",
        )
    common_device(target, result)._backend.assign(target._array, result._array)


def into(out: Any, definition: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Compute the result as usual, then write it into `out`, which is resized to fit."""
    name = definition.__name__
    outs = out if isinstance(out, tuple | list) else (out,)
    for each in outs:
        if not isinstance(each, Tensor):
            raise not_a_tensor(name, "out", each)
    sources = list(_flattened([*args, *kwargs.values()]))
    if mode.recording and any(map(is_tracked, [*outs, *sources])):
        raise RuntimeError(
            f"{name}(): functions with out=... "
            "arguments don't support automatic differentiation, but one of the arguments requires grad."
        )
    result = definition(*args, **kwargs)
    results = result if isinstance(result, tuple) else (result,)
    if len(results) != len(outs):
        raise TypeError(f"{name}(): argument 'out' must hold {len(results)} tensors, not {len(outs)}")
    for target, values in zip(outs, results, strict=True):
        _write_result(target, values, sources)
    return type(result)(outs) if isinstance(result, tuple) else out


def _write_result(target: Tensor, values: Tensor, sources: list[Any]) -> None:
    if target._shape != values._shape:
        if 0 not in target._shape:
            warn(
                "An output with one or more elements was resized from "
                f"{list(target._shape)} to {list(values._shape)}"
            )
        resize(target, values._shape)
    begin_write(target, *sources)
    _store(target, values)
    target._writes[0] += 1


def _flattened(values: Iterable[Any]) -> Iterable[Any]:
    for value in values:
        yield from value if isinstance(value, tuple | list) else (value,)


def resize(tensor: Tensor, shape: Shape) -> None:
    """Read the storage row by row in this shape, lengthening the storage if it is too short."""
    storage = tensor._storage
    needed = (tensor._offset + math.prod(shape)) * tensor._dtype.itemsize
    if 0 not in shape and needed > storage.nbytes():
        if not storage._resizable:
            raise explained(
                RuntimeError, "Trying to resize storage that is not resizable", "NumPy shares its memory."
            )
        old = storage._elements()
        storage._memory = tensor._backend.xp.zeros(needed, old.dtype)
        storage._memory[: old.size] = old
        for other in gc.get_referrers(storage) if old.size else ():  # Its other views must follow the move.
            if isinstance(other, Tensor):
                repoint(other, assemble(storage, other._dtype, other._shape, other._strides, other._offset))
    repoint(tensor, assemble(storage, tensor._dtype, shape, contiguous_strides(shape), tensor._offset))
