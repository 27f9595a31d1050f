"""Writing into a tensor that already exists: the in-place forms, and `out=`.

Every write is counted, so that autograd can tell when a tensor that it saved has changed. It is counted
before it is made, because Ctrl-C may stop it half way.
"""

from __future__ import annotations

import gc
import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from tensorlab.autograd.aliasing import OVERLAPPING_TARGET, record_write, require_writable
from tensorlab.autograd.derivatives import zero_slope
from tensorlab.autograd.graph import (
    Derivative,
    OperationNode,
    attach,
    edge_to,
    is_tracked,
    node_class,
    record,
    set_history,
)
from tensorlab.autograd.modes import mode
from tensorlab.autograd.saved import require_inference_mode
from tensorlab.core.arrays import alias, assemble, blank_like, common_device, repoint, transfer
from tensorlab.core.errors import cannot_grow, explained, not_a_tensor, table, warn
from tensorlab.core.promotion import can_cast
from tensorlab.core.shapes import Shape, contiguous_strides, is_dense
from tensorlab.core.tensor import Tensor

Change = Callable[[], object]
SYMBOLS = {
    "add": "+", "sub": "-", "mul": "*", "div": "/", "true_divide": "/", "floor_divide": "//",
    "remainder": "%", "pow": "**", "bitwise_and": "&", "bitwise_or": "|", "bitwise_xor": "^",
}  # fmt: skip


def begin_write(target: Tensor, *sources: Any, repeats_allowed: bool = False) -> bool:
    """Refuse a write whose outcome would be undefined. Say whether autograd will record it."""
    recorded = mode.recording and (is_tracked(target) or any(map(is_tracked, sources)))
    if recorded:
        require_writable(target)
    if target._storage._from_inference:
        require_inference_mode("Inplace update to inference tensor outside InferenceMode is not allowed.")
    if 0 in target._strides and 0 not in target._shape and not repeats_allowed:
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


def write(
    target: Tensor, change: Change, name: str, *inputs: tuple[object, Derivative], **values: Any
) -> Tensor:
    """Make a write that has passed its checks, by calling `change`. Record it as `graph.record` would."""
    is_recorded = mode.recording and any(is_tracked(input) for input, _ in inputs)
    _commit(target, change, record(alias(target), name, *inputs, **values) if is_recorded else None)
    return target


def _commit(target: Tensor, change: Change, result: Tensor | None, take_history: Any = record_write) -> None:
    """Count the write, make it, and give the target the history of `result`, if that has one."""
    if result is None or result._grad_fn is None:
        target._writes[0] += 1
        change()
        return
    try:
        target._writes[0] += 1
        change()
        take_history(target, result)
    except BaseException:  # Neither the old history nor the new one may fit the values now.
        _spoil_history(target if target._base is None else target._base, result)
        raise


def _spoil_history(tensor: Tensor, cause: Tensor) -> None:
    def refuse(grad: Tensor) -> Tensor:
        raise explained(
            RuntimeError,
            "An in-place operation on a tensor in this graph was interrupted.",
            "Its values and its history may no longer agree. Compute the result again.",
        )

    if tensor._grad_fn is not None or not tensor._requires_grad:  # A parameter must stay a leaf.
        spoilt = alias(tensor)
        attach(spoilt, "InterruptedWrite", [(tensor, refuse), (cause, refuse)], {})
        set_history(tensor, (spoilt._grad_fn, 0))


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
    name = definition.__name__
    symbol = SYMBOLS.get(name)
    instead = f"a = a {symbol} b, not a {symbol}= b" if symbol else f"x = x.{name}(...), not x.{name}_(...)"

    def call(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        recorded = begin_write(input, *args, *kwargs.values())
        original = _copy(input) if recorded else input  # A derivative may need the values from before.
        result = definition(original, *args, **kwargs)
        if result._shape != input._shape:
            raise cannot_grow(
                input._shape,
                result._shape,
                f"An in-place operation cannot change its tensor's shape. Make a new one: {instead}.",
            )
        change, node = (
            _storing(input, result, f"Make a new tensor: {instead}. Or cast first."),
            result._grad_fn,
        )
        if node is None:
            return write(input, change, f"{name.title()}Backward0", (input, zero_slope))
        _commit(input, change, result)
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
        if (node := view._grad_fn) is not None:
            # PyTorch numbers an in-place node after the others of its name. Squeeze has three of those.
            number = int(node.name()[-1]) + (3 if definition.__name__ == "squeeze" else 1)
            node.__class__ = node_class(OperationNode, f"{node.name()[:-1]}{number}")
        input._accumulator = None
        _commit(input, lambda: repoint(input, view), view, _take_views_history)
        return input

    return call


def _take_views_history(input: Tensor, view: Tensor) -> None:
    set_history(input, (view._grad_fn, 0))
    input._history_version = input._writes[0]


def _reordered_unnoticeably(before: Tensor, after: Tensor) -> bool:
    """Any other change of shape is caught by the backward pass."""
    steps = [
        [pair for pair in zip(x._shape, x._strides, strict=True) if pair[0] != 1] for x in (before, after)
    ]
    return before._shape == after._shape and steps[0] != steps[1]


def _storing(target: Tensor, result: Tensor, advice: str) -> Change:
    if result._dtype is not target._dtype and not can_cast(result._dtype, target._dtype):
        raise explained(
            RuntimeError,
            f"result type {result._dtype._label} can't be cast to the desired output "
            f"type {target._dtype._label}",
            table(result=result._dtype, destination=target._dtype),
            f"A write cannot change a tensor's dtype. {advice}",
        )
    return partial(common_device(target, result)._backend.assign, target._array, result._array)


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
    _commit(target, _storing(target, values, "Leave out `out=`, and use the tensor that is returned."), None)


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
        longer = tensor._backend.xp.zeros(needed, old.dtype)
        longer[: old.size] = old
        storage._memory = longer
        for other in gc.get_referrers(storage) if old.size else ():  # Its other views must follow the move.
            if isinstance(other, Tensor):
                repoint(other, assemble(storage, other._dtype, other._shape, other._strides, other._offset))
    repoint(tensor, assemble(storage, tensor._dtype, shape, contiguous_strides(shape), tensor._offset))
