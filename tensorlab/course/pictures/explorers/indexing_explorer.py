"""An index expression, the cells that it picks, and what comes back."""

import ast
from dataclasses import replace
from typing import Any

import numpy as np

from tensorlab.course.base.library import shares_storage
from tensorlab.course.pictures import controls
from tensorlab.course.pictures.diagrams import sign
from tensorlab.course.pictures.excerpts import Index, read
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, counting, execute, launch, nth_index
from tensorlab.course.pictures.grids import FADED, MARKED, Look, grid

EXAMPLE = "1:3, ::2"
CALLS = ("tensor", "sum", "any", "all", "argmax", "argmin")


def indexing(shape: tuple[int, ...] = (4, 5), index: str = EXAMPLE) -> None:
    """Type what goes between the brackets of `x[…]`: integers, slices, None, ..., lists or a mask."""
    inputs = {
        "shape": controls.entry("shape of x", entries.shape_text(shape)),
        "index": controls.entry("index", index, 340),
    }
    launch("indexing", scene, inputs)


def scene(torch: Any, shape: str, index: str) -> Scene:
    sizes = entries.shape("shape of x", shape)
    match entries.expression("index", f"x[{index}]", EXAMPLE, CALLS):
        case ast.Subscript(value=ast.Name()) as picking:
            code = f"x = {counting(sizes)}\ny = {ast.unparse(picking)}"
        case _:
            raise entries.BadEntry(f"index: write only what goes between the brackets, such as `{EXAMPLE}`.")
    names, error = execute(code, torch)
    x = names["x"]
    if error:
        return Scene(code, [[grid(x, "x")]], error=error)
    y = names["y"]
    entries.require_drawable("y", y.shape, dims=5)
    picks = y.reshape(-1).tolist()  # Each element of x is its own position.

    def look(at: Index) -> Look:
        times = picks.count(np.ravel_multi_index(at, sizes) if at else 0)
        return replace(MARKED, tag=f"×{times}" if times > 1 else "") if times else FADED

    if shares_storage(x, y):
        sharing = "It is a view: integers, slices and `None` only change sizes, strides and the offset."
    else:
        sharing = "It is a copy: a list or a mask may pick cells that no strides could reach."
    note = f"{len(set(picks))} of {x.numel()} cells picked, into shape `{list(y.shape)}`. {sharing}"
    source = grid(read(x, *(nth_index(sizes, pick) for pick in picks)), "x", look)
    result = grid(read(y, *np.ndindex(*y.shape)), "y", lambda at: MARKED)
    return Scene(code, [[source, sign("→", result)]], note)
