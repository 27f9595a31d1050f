"""A chain of views, and the storage cell that each element ends up reading."""

import ast
import math
from dataclasses import replace
from typing import Any

import numpy as np

from tensorlab.course.base.library import is_tensor, shares_storage
from tensorlab.course.base.wording import commas
from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.diagrams import arrow, table
from tensorlab.course.pictures.drawing import MARK, RIGHT, Box, Drawing
from tensorlab.course.pictures.excerpts import Index, read
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, counting, execute, launch, nth_index, subscript
from tensorlab.course.pictures.grids import CELL_HEIGHT, FADED, MARKED, PLAIN, Look, cell, grid, shape_chips

METHODS = (
    *("view", "reshape", "flatten", "t", "T", "transpose", "permute", "squeeze", "unsqueeze"),
    *("expand", "repeat", "contiguous", "clone", "narrow", "flip"),
)
EXAMPLE = ".t()[1:].reshape(-1)"
CELL_WIDTH, CELLS_IN_A_ROW = 36, 16
LINE_HEIGHT = CELL_HEIGHT + 20  # With room for each cell's position under it.


def storage(shape: tuple[int, ...] = (3, 4), steps: str = ".t()") -> None:
    """Follow a chain such as `.t()[1:].reshape(-1)`: strides, view or copy, and the cells read."""
    inputs = {
        "shape": controls.entry("shape of x", entries.shape_text(shape)),
        "steps": controls.entry("y = x", steps, 360),
        "element": controls.slider("element of y", 1),
    }
    launch("storage and strides", scene, inputs)


def scene(torch: Any, shape: str, steps: str, element: int) -> Scene:
    start = f"x = {counting(entries.shape('shape of x', shape))}"
    chain = _links(steps)
    code = f"{start}\ny = x{''.join(chain)}"
    y = owner = x = execute(start, torch)[0]["x"]
    history, error = [("x", x, "")], None
    for link in chain:
        names, error = execute(f"y = y{link}", torch, y=y)
        if error:
            break
        if not is_tensor(names["y"]):
            raise entries.BadEntry(f"`{link}` needs its parentheses, as in `{link}()`.")
        entries.require_drawable("y", names["y"].shape)
        is_view, y = shares_storage(names["y"], y), names["y"]
        owner = owner if is_view else y
        history.append((link, y, "view" if is_view else "copy"))

    reads = {index: _position(y, index) for index in np.ndindex(*y.shape)}
    focus = nth_index(y.shape, element) if reads and not error else None
    title = "before the refused step" if error else "y"

    def look(at: Index) -> Look:
        return replace(MARKED if at == focus else PLAIN, tag=f"@{reads[at]}")

    elements = grid(y if focus is None else read(y, focus), title, look, wide=True)
    cells = _strip(owner, "storage of x" if owner is x else "a new storage", reads, focus)
    picture = draw.column([elements, cells], gap=34)
    if error:
        note = _refusal(torch, chain[len(history) - 1], y, list(reads.values()))
    elif focus is None:
        note = "`y` has no elements, so it reads nothing."
    else:
        picture = arrow(picture, (title, focus), ("storage", (reads[focus],)))
        note = _arithmetic(y, focus, is_view=owner is x)
    return Scene(code, [[_history(history)], [picture]], note, error, {"element": len(reads)})


def _links(steps: str) -> list[str]:
    """The steps of a chain, one by one: `.t()[1:]` gives `.t()` and `[1:]`."""
    steps = steps.strip()
    written = "x" + ("." if steps[:1].isalpha() else "") + steps
    node, links = entries.expression("y = x", written, EXAMPLE, METHODS), []
    while not (isinstance(node, ast.Name) and node.id == "x"):
        match node:
            case ast.Call(func=ast.Attribute(value=inner)) | ast.Attribute(value=inner):
                pass
            case ast.Subscript(value=inner):
                pass
            case _:
                raise entries.BadEntry(f"y = x: write a chain of methods and indices, such as `{EXAMPLE}`.")
        link = ast.unparse(node).removeprefix(ast.unparse(inner))
        parts = list(ast.walk(ast.parse("x" + link)))
        numbers = [part.value for part in parts if isinstance(part, ast.Constant)]
        is_nested = sum(isinstance(part, ast.Name | ast.BinOp) for part in parts) > 1
        if is_nested or ("repeat" in link and math.prod(n for n in numbers if isinstance(n, int)) > 1000):
            raise entries.BadEntry(f"y = x: give `{link}` small, plain numbers.")
        links.append(link)
        node = inner
    return links[::-1]


def _position(tensor: Any, index: Index) -> int:
    return tensor.storage_offset() + sum(i * step for i, step in zip(index, tensor.stride(), strict=True))


def _history(history: list[tuple[str, Any, str]]) -> Drawing:
    rows: list[list[Drawing | str]] = [["step", "shape", "strides", "offset", "contiguous", ""]]
    words = []
    for link, tensor, kind in history:
        shape, strides, offset = list(tensor.shape), tensor.stride(), tensor.storage_offset()
        contiguous = "yes" if tensor.is_contiguous() else "no"
        badge = draw.chip(kind, RIGHT if kind == "view" else MARK) if kind else ""
        step = draw.label(draw.shorten(link, 22), bold=True)
        rows.append([step, shape_chips(shape), shape_chips(strides, "()"), str(offset), contiguous, badge])
        facts = f"shape {shape}, strides {strides}, offset {offset}, contiguous: {contiguous}"
        words.append(f"{link} {facts}{', a ' + kind if kind else ''}")
    return table(rows).described("\n".join(words))


def _strip(owner: Any, title: str, reads: dict[Index, int], focus: Index | None) -> Drawing:
    """The storage as a line of cells, faded where no element reads it."""
    held = {_position(owner, index): owner[index].item() for index in np.ndindex(*owner.shape)}
    looks = dict.fromkeys(reads.values(), PLAIN)
    if focus is not None:
        looks[reads[focus]] = MARKED
    svg = ""
    boxes: dict[draw.Anchor, Box] = {}
    for position in sorted(held):
        line, place = divmod(position, CELLS_IN_A_ROW)
        box = Box(place * CELL_WIDTH, line * LINE_HEIGHT, CELL_WIDTH, CELL_HEIGHT)
        boxes["storage", (position,)] = box
        svg += cell(box, str(held[position]), looks.get(position, FADED))
        svg += draw.text(box.point()[0], box.y + CELL_HEIGHT + 7, f"@{position}", size=10, muted=True)
    height = math.ceil(len(held) / CELLS_IN_A_ROW) * LINE_HEIGHT
    cells = Drawing(min(len(held), CELLS_IN_A_ROW) * CELL_WIDTH, height, svg, boxes)
    words = f"{title}: {[held[position] for position in sorted(held)]}; cells read: {list(reads.values())}"
    return draw.column([cells, draw.label(title, bold=True)], gap=0).described(words)


def _arithmetic(y: Any, focus: Index, is_view: bool) -> str:
    terms = [str(y.storage_offset()), *(f"{i}×{step}" for i, step in zip(focus, y.stride(), strict=True))]
    sharing = "`y` shares the storage of `x`." if is_view else "`y` has its own storage: a step copied."
    return (
        f"{sharing} `{subscript('y', focus)}` reads cell `{' + '.join(terms)} = {_position(y, focus)}`: "
        "the offset, plus each index times its stride."
    )


def _refusal(torch: Any, link: str, before: Any, positions: list[int]) -> str:
    """If `reshape` can do what `view` would not, the sizes are right and the strides are to blame."""
    _, error = execute(f"y{link.replace('.view(', '.reshape(')}", torch, y=before)
    if error:
        return f"`{link}` is refused for shape {list(before.shape)}."
    return (
        f"`{link}` is refused. In order, the elements lie in cells {draw.shorten(commas(positions), 60)}, "
        "and no fixed stride for each new dim makes those jumps. `reshape` would copy them instead."
    )
