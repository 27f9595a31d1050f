"""Two shapes lined up from the right: what stretches, or which pair clashes."""

import math
from collections.abc import Sequence
from typing import Any

from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.diagrams import sign, table
from tensorlab.course.pictures.drawing import GREY, SMALL, WRONG, Box, Drawing
from tensorlab.course.pictures.excerpts import Index
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, counting, execute, launch
from tensorlab.course.pictures.grids import Look, cell, grid

STORED = Look(opacity=0.34)
STRETCHED = Look(opacity=0, outline=GREY, dashed=True, faded=True)
MAX_DRAWN = 60
CLASH = "✗ clash"


def broadcasting(a: tuple[int, ...] = (4, 1), b: tuple[int, ...] = (3,)) -> None:
    """Line two shapes up, and see each stretch to the shape of their sum. An empty shape is a scalar."""
    inputs = {
        "a": controls.entry("shape of a", entries.shape_text(a), 220),
        "b": controls.entry("shape of b", entries.shape_text(b), 220),
    }
    launch("broadcasting", scene, inputs)


def scene(torch: Any, a: str, b: str) -> Scene:
    first = entries.shape("shape of a", a, limit=10**12, dims=5)
    second = entries.shape("shape of b", b, limit=10**12, dims=5)
    pairs = _aligned(first, second)
    is_small = math.prod(max(m or 1, n or 1) for m, n in pairs) <= MAX_DRAWN
    if is_small:
        code = f"a = {counting(first, 10, 10)}\nb = {counting(second, 1)}\nresult = a + b"
    else:
        code = f"result = torch.broadcast_shapes({first}, {second})"
    names, error = execute(code, torch)
    if error:
        clashes = [f"{m} and {n}" for m, n in pairs if _verdict(m, n) == CLASH]
        note = f"Lined up from the right, {clashes[-1]} differ, and neither is 1." if clashes else ""
        return Scene(code, [[_alignment(pairs, None)]], note, error)

    result = names["result"]
    shape = list(result.shape if is_small else result)
    note = f"The result has shape `{shape}`. "
    if not is_small:
        return Scene(code, [[_alignment(pairs, shape)]], note + "That is too many cells to draw.")
    if first == second:
        note += "The shapes are equal, so nothing stretches."
    else:
        note += "Dashed cells take no memory: they read the solid ones again."
    operands = [_stretched(name, names[name], shape) for name in "ab"]
    grids = [operands[0], sign("+", operands[1]), sign("=", grid(result, "result"))]
    return Scene(code, [[_alignment(pairs, shape)], grids], note)


def _aligned(a: Sequence[int], b: Sequence[int]) -> list[tuple[int | None, int | None]]:
    rank = max(len(a), len(b))
    return list(zip(*([None] * (rank - len(shape)) + list(shape) for shape in (a, b)), strict=True))


def _verdict(a: int | None, b: int | None) -> str:
    a, b = a or 1, b or 1
    if a == b:
        return "same"
    if a == 1:
        return "a stretches"
    return "b stretches" if b == 1 else CLASH


def _alignment(pairs: list[tuple[int | None, int | None]], result: list[int] | None) -> Drawing:
    verdicts = [_verdict(*pair) for pair in pairs]

    def size(value: int | None, dim: int) -> Drawing:
        clash = WRONG if verdicts[dim] == CLASH else None
        look = Look(draw.dimension_colour(dim), 0.3, outline=clash) if value else STRETCHED
        return Drawing(72, 28, cell(Box(0, 0, 72, 28), str(value or 1), look))

    rows: list[list[Drawing | str]] = [["", *(f"dim {dim}" for dim in range(len(pairs)))]]
    for side, name in enumerate("ab"):
        rows.append([draw.label(name, bold=True), *(size(pair[side], d) for d, pair in enumerate(pairs))])
    rows.append(["", *(draw.label(words, size=SMALL, bold=words == CLASH) for words in verdicts)])
    if result is not None:
        rows.append([draw.label("result", bold=True), *(size(n, dim) for dim, n in enumerate(result))])
    words = [f"dim {d}: {m or 'none'} with {n or 'none'}, {verdicts[d]}" for d, (m, n) in enumerate(pairs)]
    return table(rows, gap=12, align=0.5).described("; ".join(words) or "Two scalars")


def _stretched(name: str, tensor: Any, shape: list[int]) -> Drawing:
    sizes = [1] * (len(shape) - tensor.ndim) + list(tensor.shape)

    def look(index: Index) -> Look:
        return STORED if all(i < size for i, size in zip(index, sizes, strict=True)) else STRETCHED

    return grid(tensor.expand(shape), name if list(tensor.shape) == shape else f"{name} stretched", look)
