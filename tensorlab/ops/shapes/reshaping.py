"""The arithmetic behind `view`: working out a size of -1, and finding strides for a new shape."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache

from tensorlab.core.errors import explained
from tensorlab.core.shapes import Shape, checked_shape, contiguous_strides


@lru_cache(maxsize=1024)
def viewed_as(wanted: Shape, shape: Shape, strides: Shape) -> tuple[Shape, Shape | None]:
    """The shape that is wanted, and strides that give it without a copy, if there are any."""
    wanted = inferred_shape(wanted, shape)
    return wanted, _strides_for(wanted, shape, strides)


def inferred_shape(wanted: Shape, shape: Shape) -> Shape:
    """`wanted` with its -1 worked out, so that it has as many elements as `shape`."""
    count, known = math.prod(shape), math.prod(size for size in wanted if size != -1)
    if wanted.count(-1) > 1:
        raise explained(
            RuntimeError, "only one dimension can be inferred", f"{list(wanted)} has more than one -1."
        )
    if wanted and min(wanted) < -1:
        raise RuntimeError(f"invalid shape dimension {min(wanted)}: the only negative size is -1")
    if -1 in wanted and known == count == 0:
        raise RuntimeError(
            f"cannot reshape tensor of 0 elements into shape {list(wanted)}: -1 could be any size"
        )
    if -1 in wanted and known and count % known == 0:
        return checked_shape(tuple(count // known if size == -1 else size for size in wanted))
    if -1 in wanted or known != count:
        raise _wrong_count(wanted, shape, known)
    return checked_shape(wanted)


def _wrong_count(wanted: Shape, shape: Shape, known: int) -> RuntimeError:
    count = math.prod(shape)
    needs = f"a multiple of {known}" if -1 in wanted else known
    fits = [size for size in wanted[:1] + shape[:1] if size > 0 and count % size == 0]
    return explained(
        RuntimeError,
        f"shape '{list(wanted)}' is invalid for input of size {count}",
        f"The tensor has shape {list(shape)}, which is {count} elements, and {list(wanted)} needs {needs}.\n"
        "A new shape must hold the same number."
        + (f" Let -1 stand for one size, as in x.reshape({fits[0]}, -1)." if fits else ""),
    )


def _strides_for(wanted: Shape, shape: Shape, strides: Shape) -> Shape | None:
    """Strides that read the same cells in the same order, in the wanted shape. None if there are none.

    The old dimensions fall into runs that each step evenly through storage. A run can be cut up in any
    way, but no new dimension can span two runs.
    """
    if 0 in shape or not shape:
        return strides if wanted == shape else contiguous_strides(wanted)
    left, found = list(wanted), []
    for length, step in _runs(shape, strides):
        covered = 1
        while left and (covered < length or left[-1] == 1):
            found.append(covered * step)
            covered *= left.pop()
        if covered != length:
            return None
    return tuple(reversed(found))


def _runs(shape: Shape, strides: Shape) -> Iterator[tuple[int, int]]:
    """The length and the step of each run, innermost first."""
    length, step = 1, strides[-1]
    for size, stride in zip(reversed(shape), reversed(strides), strict=True):
        if size != 1 and stride != length * step:
            yield length, step
            length, step = 1, stride
        length *= size
    yield length, step
