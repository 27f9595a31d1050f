"""Keeping gradients right when tensors share memory and one of them is written to.

A write through a view changes part of its base, so the base gets a new history (CopySlices).
Every view then rebuilds its own history from the base's, when it is next used (AsStridedBackward0).
Where that cannot be done, the write is refused: a gradient is right or absent, never wrong.
"""

from __future__ import annotations

from typing import NamedTuple

from tensorlab.autograd.graph import Derivative, attach, edge_to, is_tracked, set_history
from tensorlab.autograd.modes import mode
from tensorlab.backends.plain import Array
from tensorlab.core.arrays import alias, assemble, from_array
from tensorlab.core.dtypes import int64
from tensorlab.core.errors import explained
from tensorlab.core.shapes import Shape, may_overlap, span
from tensorlab.core.tensor import Tensor

OVERLAPPING_TARGET = (
    "unsupported operation: "
    "more than one element of the written-to tensor refers to a single memory location."
)
MADE_UNTRACKED = "A view was created in no_grad mode"
ONE_OF_SEVERAL = "This view is the output of a function that returns multiple views"
FROM_CUSTOM_FUNCTION = "This view was created inside a custom Function"


class Geometry(NamedTuple):
    shape: Shape
    strides: Shape
    offset: int

    def read(self, cells: Tensor) -> Tensor:
        return cells.as_strided(*self)


def view_of(
    input: Tensor, shape: Shape, strides: Shape, offset: int | None = None, array: Array = None
) -> Tensor:
    """Another way of reading the storage of `input`. The two count their writes together."""
    offset = input._offset if offset is None else offset
    view = assemble(input._storage, input._dtype, shape, strides, offset, array)
    base = input._base  # A view of a view has the same base, unless the first was made a tracked leaf.
    view._base = input if base is None or (input._requires_grad and input._grad_fn is None) else base
    view._writes = writes = input._writes
    view._history_version = writes[0]
    if not mode.recording:
        view._write_ban = MADE_UNTRACKED
    elif base is not None and input._write_ban:
        view._write_ban = input._write_ban
    return view


def is_stale(view: Tensor, base: Tensor) -> bool:
    """Whether the storage was written to since this view's history was made."""
    return view._history_version != view._writes[0] and (view._grad_fn is not None or base._requires_grad)


def refresh_history(view: Tensor, base: Tensor) -> None:
    """Make a stale view's history again, from the base's."""
    if view._write_ban:
        raise _banned(view, "its base or another view of its base has been modified inplace")
    rebuilt = alias(view)
    attach(rebuilt, "AsStridedBackward0", [(base, through_storage(base, view))], {})
    set_history(view, (rebuilt._grad_fn, 0))
    view._history_version = view._writes[0]


def through_storage(source: Tensor, view: Tensor) -> Derivative:
    """The derivative of any view: put the gradient in a blank storage, and read that as `source` does."""
    whole, part, size = _shifted(source, view)

    def derivative(grad: Tensor) -> Tensor:
        cells = _summed_into_cells(grad, part, size)
        if may_overlap(whole.shape, whole.strides):  # Elements that share a cell share its gradient.
            cells = cells / _summed_into_cells(grad.new_ones(whole.shape), whole, size).clamp(min=1)
        return whole.read(cells)

    return derivative


def _shifted(first: Tensor, second: Tensor) -> tuple[Geometry, Geometry, int]:
    """Both geometries, moved to the start of the shortest storage that holds them, and its length."""
    start = min(first._offset, second._offset)
    one, other = (Geometry(each._shape, each._strides, each._offset - start) for each in (first, second))
    return one, other, max(each.offset + span(each.shape, each.strides) for each in (one, other))


def _summed_into_cells(values: Tensor, where: Geometry, size: int) -> Tensor:
    cells = values.new_zeros(size)
    if not may_overlap(where.shape, where.strides):
        where.read(cells).copy_(values)
        return cells
    positions = where.read(from_array(values._backend.xp.arange(size), int64, values._device))
    return cells.index_add(0, positions.flatten(), values.flatten())


def require_writable(target: Tensor, changes_values: bool = True) -> None:
    """Refuse a recorded write that would leave some gradient with nowhere right to go."""
    base = target._base
    if base is not None and target._write_ban:
        raise _banned(target, "is being modified inplace with grad mode enabled")
    owner = target if base is None or (target._requires_grad and target._grad_fn is None) else base
    if is_tracked(target) and owner._grad_fn is None:
        subject = "a leaf Variable" if owner is target else "a view of a leaf Variable"
        raise explained(
            RuntimeError,
            f"{subject} that requires grad is being used in an in-place operation.",
            "A gradient belongs to the values that a leaf had, and this would overwrite them.\n"
            "To update a parameter, write inside `with torch.no_grad():`. "
            "To compute with it, write to x.clone().",
        )
    if base is None or not changes_values:
        return
    if may_overlap(base._shape, base._strides) or may_overlap(target._shape, target._strides):
        advice = "The gradient of such a write is not defined. Write to a copy: x.clone()."
        raise explained(RuntimeError, OVERLAPPING_TARGET, advice)


def _banned(view: Tensor, event: str) -> RuntimeError:
    advice = "Autograd cannot rebuild the history of such a view. Work on a copy of it: view.clone()."
    return explained(RuntimeError, f"{view._write_ban} and {event}.", advice)


def record_write(target: Tensor, result: Tensor) -> None:
    """`target` now holds the values of `result`, so it takes over that history."""
    base = target._base
    if base is None:
        set_history(target, edge_to(result))
        return
    whole, part, size = _shifted(base, target)

    def outside_the_view(grad: Tensor) -> Tensor:
        cells = _summed_into_cells(grad, whole, size)
        part.read(cells).zero_()
        return whole.read(cells)

    def inside_the_view(grad: Tensor) -> Tensor:
        return part.read(_summed_into_cells(grad, whole, size))

    rewritten = alias(base)
    attach(rewritten, "CopySlices", [(base, outside_the_view), (result, inside_the_view)], {})
    set_history(base, (rewritten._grad_fn, 0))
