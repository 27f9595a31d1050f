"""Which cells a reduction collapses together."""

import math
from dataclasses import replace
from string import ascii_letters
from typing import Any

import numpy as np

from tensorlab.course.base.wording import commas
from tensorlab.course.pictures import controls
from tensorlab.course.pictures.diagrams import sign
from tensorlab.course.pictures.drawing import shorten
from tensorlab.course.pictures.excerpts import Index, number, read
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch, nth_index, subscript
from tensorlab.course.pictures.grids import MARKED, Look, grid, group_look

OPERATIONS = ("sum", "mean", "prod", "max", "min", "argmax", "argmin", "median", "std", "cumsum")


def reductions(
    operation: str = "sum",
    dim: int | tuple[int, ...] | None = 1,
    keepdim: bool = False,
    shape: tuple[int, ...] = (3, 4),
) -> None:
    """See which cells collapse into each cell of the result. `dim` may be None, or several dims."""
    inputs = {
        "operation": controls.menu("operation", OPERATIONS, operation),
        "dim": controls.entry("dim", dim, 110),
        "keepdim": controls.switch("keepdim", keepdim),
        "shape": controls.entry("shape of x", entries.shape_text(shape)),
        "cell": controls.slider("output cell", 0),
    }
    launch("reductions", scene, inputs, _unused)


def _unused(values: dict[str, Any]) -> list[str]:
    return ["keepdim"] if values["operation"] == "cumsum" or values["dim"].strip() in ("", "None") else []


def scene(torch: Any, operation: str, dim: str, keepdim: bool, shape: str, cell: int) -> Scene:
    sizes = entries.shape("shape of x", shape, limit=len(ascii_letters))
    dims = entries.literal("dim", dim.strip() or "None", "1")
    if not sizes or dims in ((), []):
        raise entries.BadEntry("Give x at least one dim, and name at least one, or write `None` for all.")
    keepdim = keepdim and not _unused({"operation": operation, "dim": dim})
    arguments = "" if dims is None else f"dim={dims}"
    if keepdim and arguments:
        arguments += ", keepdim=True"
    # Multiples of 7, wrapped round at 11, look shuffled and repeat late.
    code = f"x = (torch.arange({math.prod(sizes)}.0) * 7 % 11).view({commas(sizes)})"
    code += f"\ny = x.{operation}({arguments})"
    names, error = execute(code, torch)
    x, y = names["x"], names.get("y")
    if error or y is None:
        return Scene(code, [[grid(x, "x")]], error=error)
    results = {"y.values": y[0], "y.indices": y[1]} if isinstance(y, tuple) else {"y": y}
    title, result = next(iter(results.items()))
    chosen = range(x.ndim) if dims is None else sorted(d % x.ndim for d in np.ravel(dims).tolist())
    focus = nth_index(result.shape, cell)

    def group(at: Index) -> int:
        """The position among the results that this cell of x goes to."""
        kept = [1 if d in chosen else size for d, size in enumerate(sizes)]
        return int(np.ravel_multi_index(at, kept, mode="clip"))

    def look(position: int, is_marked: bool) -> Look:
        tag = ascii_letters[position]
        return replace(MARKED, tag=tag) if is_marked else group_look(position, tag)

    if operation == "cumsum":
        members = [at for at in np.ndindex(*sizes) if group(at) == group(focus) and at <= focus]
        groups = {at: group(at) for at in np.ndindex(*sizes)}
        fate = "Nothing collapses: each cell is the total so far."
    else:
        groups = {at: position for position, at in enumerate(np.ndindex(*result.shape))}
        members = [at for at in np.ndindex(*sizes) if group(at) == groups[focus]]
        which = f"Dim {chosen[0]}" if len(chosen) == 1 else f"Each of dims {commas(chosen)}"
        change = "stays, at size 1" if keepdim else "disappears"
        fate = f"Cells with one letter go together. {which} {change}: `{list(sizes)} → {list(result.shape)}`."
    values = shorten(commas([int(x[at].item()) for at in members]), 80)
    note = f"`{subscript(title, focus)} = {operation}({values}) = {number(result[focus].item())}` {fate}"
    source = grid(read(x, *members), "x", lambda at: look(group(at), at in members), wide=True)
    after = [
        grid(read(tensor, focus), name, lambda at: look(groups[at], at == focus), wide=True)
        for name, tensor in results.items()
    ]
    pictures = [source, sign("→", after[0]), *after[1:]]
    return Scene(code, [pictures], note, slider_lengths={"cell": result.numel()})
