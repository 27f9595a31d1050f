"""Broadcasting: how tensors of different shapes meet, without either being copied.

Line the shapes up from the right. A missing dimension counts as size 1, and a size of 1 stretches to
match the other. Stretching is a stride of 0: each step along that dimension stays on the same cell.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from tensorlab.core.errors import explained, table
from tensorlab.core.shapes import Shape, checked_shape


@lru_cache(maxsize=1024)
def broadcast_pair(a: Shape, b: Shape) -> Shape:
    """The broadcast rule."""
    ndim = max(len(a), len(b))
    padded_a = (1,) * (ndim - len(a)) + a
    padded_b = (1,) * (ndim - len(b)) + b
    if any(map(_clash, padded_a, padded_b)):
        advice = f"Shapes are lined up from the right. {_way_to_fit(a, b)}"
        raise explained(RuntimeError, *describe_clash(a, b), advice)
    return checked_shape(tuple(n if m == 1 else m for m, n in zip(padded_a, padded_b, strict=True)))


def _clash(size: int, other: int) -> bool:
    return size != other and 1 not in (size, other)


def can_broadcast(a: Shape, b: Shape) -> bool:
    return not any(map(_clash, reversed(a), reversed(b)))


def joint_shape(shapes: Sequence[Shape]) -> Shape:
    joint: Shape = shapes[0] if shapes else ()
    for shape in shapes:
        if shape != joint:
            joint = broadcast_pair(joint, shape)
    return joint


def can_stretch(shape: Shape, target: Shape) -> bool:
    pairs = zip(reversed(shape), reversed(target), strict=False)
    return len(shape) <= len(target) and all(size in (1, wanted) for size, wanted in pairs)


def stretched_strides(shape: Shape, strides: Shape, target: Shape) -> Shape:
    added = len(target) - len(shape)
    dims = zip(shape, strides, target[added:], strict=True)
    return (0,) * added + tuple([stride if size == wanted else 0 for size, stride, wanted in dims])


def describe_clash(a: Shape, b: Shape) -> tuple[str, str]:
    """For shapes that do not broadcast: PyTorch's phrase, and a drawing that marks the sizes at fault."""
    ndim = max(len(a), len(b))
    dim = next(dim for dim in range(-1, -ndim - 1, -1) if _clash(a[dim], b[dim]))
    widths = [max(len(str(shape[n])) for shape in (a, b) if -n <= len(shape)) for n in range(-ndim, 0)]
    rows = [
        ", ".join(str(size).rjust(widths[n - len(shape)]) for n, size in enumerate(shape)) for shape in (a, b)
    ]
    drawn = table(a=f"[{rows[0]}]", b=f"[{rows[1]}]")
    column = len(drawn.partition("\n")[0]) - 2 - sum(width + 2 for width in widths[ndim + dim + 1 :])
    return (
        f"The size of tensor a ({a[dim]}) must match the size of tensor b ({b[dim]}) at "
        f"non-singleton dimension {ndim + dim}",
        f"{drawn}\n{' ' * column}^  {a[dim]} and {b[dim]} differ, and neither is 1",
    )


def _way_to_fit(a: Shape, b: Shape) -> str:
    name, short, other, long = ("b", b, "a", a) if len(b) <= len(a) else ("a", a, "b", b)
    for extra in range(1, len(long) - len(short) + 1):
        if can_stretch(short + (1,) * extra, long):
            fix = "".join(f".unsqueeze({len(short) + n})" for n in range(extra))
            return (
                f"To line {name} up with dimension {len(long) - len(short) - extra} of {other}, "
                f"use {name}{fix}."
            )
    if len(short) == 2 and can_stretch(short[::-1], long):
        return f"If {name} has its rows and columns the other way round, use {name}.t()."
    if len(short) == len(long) == 1:
        return "To pair every element of a with every element of b, use a.unsqueeze(1)."
    return "Each pair of sizes must be equal, or include a 1."
