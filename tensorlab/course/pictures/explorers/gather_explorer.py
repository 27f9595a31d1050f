"""gather, scatter and where: the path from an index or a condition to a cell."""

import ast
from collections.abc import Collection
from typing import Any

from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.diagrams import arrow
from tensorlab.course.pictures.drawing import MARK, Drawing
from tensorlab.course.pictures.excerpts import Index, read
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, counting, execute, launch, nth_index, subscript
from tensorlab.course.pictures.grids import FADED, MARKED, PLAIN, Look, grid

SOURCE = f"x = {counting((3, 4), 10)}"
INDEX = [[2, 0], [1, 2], [0, 1]]  # Valid along both dims, and never the same cell twice.
LANE = Look(MARK, 0.1, outline=MARK, dashed=True)


def gather(operation: str = "gather", dim: int = 1, index: list[list[int]] | None = None) -> None:
    """Follow one cell through gather, scatter or where. `index` is a nested list, for a [3, 4] tensor."""
    inputs = {
        "operation": controls.menu("operation", ("gather", "scatter", "where"), operation),
        "dim": controls.menu("dim", (0, 1), dim),
        "index": controls.entry("index", INDEX if index is None else index, 300),
        "condition": controls.entry("condition", "x % 3 == 0", 300),
        "cell": controls.slider("cell", 0),
    }
    launch("gather, scatter and where", scene, inputs, _unused)


def _unused(values: dict[str, Any]) -> list[str]:
    return ["dim", "index"] if values["operation"] == "where" else ["condition"]


def scene(torch: Any, operation: str, dim: int, index: str, condition: str, cell: int) -> Scene:
    if operation == "where":
        checked = entries.expression("condition", condition, "x > 15", ("tensor",))
        return _where(torch, ast.unparse(checked), cell)
    call = "x.gather({}, index)" if operation == "gather" else "torch.zeros_like(x).scatter({}, index, x)"
    positions = entries.literal("index", index, str(INDEX))
    code = f"{SOURCE}\nindex = torch.tensor({positions})\ny = {call.format(dim)}"
    names, error = execute(code, torch)
    if error:
        grids = [grid(names[name], name) for name in ("index", "x") if name in names]
        return Scene(code, [grids], error=error)
    indices = names["index"]
    if not indices.numel():
        raise entries.BadEntry(f"index: put some positions in it, as in `{INDEX}`.")
    here = nth_index(indices.shape, cell)
    value = indices[here].item()
    there = (value, here[1]) if dim == 0 else (here[0], value)
    lane = {(i, here[1]) if dim == 0 else (here[0], i) for i in range(4)}
    note = f"`{subscript('index', here)}` is {value}, which replaces the position along dim {dim}. "

    if operation == "gather":
        note += f"So `{subscript('y', here)} = {subscript('x', there)} = {names['y'][here].item()}`."
        parts = [_marked(names, "index", here), _marked(names, "x", there, lane), _marked(names, "y", here)]
        path = [("index", here), ("x", there), ("y", here)]
    else:
        note += f"So `{subscript('x', here)}` goes to `{subscript('y', there)}`."
        same_lane = [target for at, target in read(indices).values.items() if at[1 - dim] == here[1 - dim]]
        if same_lane.count(value) > 1:
            note += " Another cell goes there too, and which of them stays is not defined."
        parts = [_marked(names, "x", here), _marked(names, "index", here), _marked(names, "y", there, lane)]
        path = [("x", here), ("index", here), ("y", there)]
    picture = arrow(arrow(draw.row(parts, gap=34), *path[:2]), *path[1:])
    return Scene(code, [[picture]], note, slider_lengths={"cell": indices.numel()})


def _where(torch: Any, condition: str, cell: int) -> Scene:
    code = f"{SOURCE}\nother = -x\ncondition = {condition}\ny = torch.where(condition, x, other)"
    names, error = execute(code, torch)
    if error:
        return Scene(code, [[grid(names["x"], "x")]], error=error)
    if names["y"].shape != names["x"].shape:
        raise entries.BadEntry("condition: keep to the shape of x, or to one that stretches to it.")
    mask = names["condition"] = names["condition"].expand(3, 4)
    here = nth_index(mask.shape, cell)
    chosen = "x" if mask[here].item() else "other"

    def side(name: str) -> Drawing:
        def look(at: Index) -> Look:
            if mask[at].item() != (name == "x"):
                return FADED
            return MARKED if at == here else PLAIN

        return grid(names[name], name, look)

    columns = [[side("x"), side("other")], [_marked(names, "condition", here), _marked(names, "y", here)]]
    picture = draw.row([draw.column(parts, gap=16) for parts in columns], gap=50)
    picture = arrow(picture, (chosen, here), ("y", here))
    note = f"`{subscript('condition', here)}` is {mask[here].item()}, so `{subscript('y', here)} = "
    note += f"{subscript(chosen, here)} = {names['y'][here].item()}`. Faint cells are not chosen."
    return Scene(code, [[picture]], note, slider_lengths={"cell": mask.numel()})


def _marked(names: dict[str, Any], name: str, focus: Index, lane: Collection[Index] = ()) -> Drawing:
    """`lane` is the row or column that an index chooses from."""
    looks = dict.fromkeys(lane, LANE) | {focus: MARKED}
    return grid(read(names[name], focus), name, lambda at: looks.get(at, PLAIN))
