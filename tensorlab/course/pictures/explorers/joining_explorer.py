"""Joining tensors and cutting them up: where each piece goes."""

from typing import Any

from tensorlab.course.base.wording import commas
from tensorlab.course.pictures import controls
from tensorlab.course.pictures.diagrams import sign
from tensorlab.course.pictures.drawing import Drawing
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, counting, execute, launch
from tensorlab.course.pictures.grids import Look, grid, group_look

JOINS = ("cat", "stack")
CUTS = ("split", "chunk", "unbind")
MAX_PIECES = 12
START_OF_B = 100  # Above every value of a, so that a value tells where it came from.


def joining(
    operation: str = "cat",
    dim: int = 0,
    a: tuple[int, ...] = (2, 3),
    b: tuple[int, ...] = (2, 3),
    size: int | list[int] = 2,
) -> None:
    """Join a and b with cat or stack, or cut a with split, chunk or unbind. `size` is for split and chunk."""
    inputs = {
        "operation": controls.menu("operation", JOINS + CUTS, operation),
        "dim": controls.menu("dim", range(-4, 5), dim),
        "a": controls.entry("shape of a", entries.shape_text(a), 150),
        "b": controls.entry("shape of b", entries.shape_text(b), 150),
        "size": controls.entry("size or count", size, 190),
    }
    launch("joining and cutting", scene, inputs, _unused)


def _unused(values: dict[str, Any]) -> list[str]:
    if values["operation"] in JOINS:
        return ["size"]
    return ["b", "size"] if values["operation"] == "unbind" else ["b"]


def scene(torch: Any, operation: str, dim: int, a: str, b: str, size: str) -> Scene:
    if operation in JOINS:
        shapes = [entries.shape(f"shape of {name}", text, 60, 3) for name, text in [("a", a), ("b", b)]]
        return _join(torch, operation, dim, *shapes)
    amount = "" if operation == "unbind" else f"{entries.literal('size or count', size, '2')}, "
    return _cut(torch, operation, dim, entries.shape("shape of a", a), amount)


def _join(torch: Any, operation: str, dim: int, first: tuple[int, ...], second: tuple[int, ...]) -> Scene:
    code = f"a = {counting(first)}\nb = {counting(second, START_OF_B)}\n"
    code += f"result = torch.{operation}([a, b], dim={dim})"
    names, error = execute(code, torch)
    looks = [group_look(0, "a"), group_look(1, "b")]
    pictures = [_piece(names[name], name, look) for name, look in zip("ab", looks, strict=True)]
    if error:
        return Scene(code, [pictures], error=error)
    result = names["result"]
    joined = grid(result, "result", lambda at: looks[result[at].item() >= START_OF_B], wide=True)
    pictures.append(sign("→", joined))
    if operation == "cat":
        change = f"`cat` makes dim {dim % result.ndim} longer: {first[dim]} + {second[dim]}."
        change += " The other sizes must match."
    else:
        change = f"`stack` adds a new dim {dim % result.ndim}, with one place for `a` and one for `b`."
    return Scene(code, [pictures], f"The result has shape `{list(result.shape)}`. {change}")


def _cut(torch: Any, operation: str, dim: int, shape: tuple[int, ...], amount: str) -> Scene:
    code = f"a = {counting(shape)}\npieces = a.{operation}({amount}dim={dim})"
    names, error = execute(code, torch)
    a = names["a"]
    if error:
        return Scene(code, [[grid(a, "a")]], error=error)
    pieces = names["pieces"]
    if len(pieces) > MAX_PIECES:
        raise entries.BadEntry(f"That makes {len(pieces)} pieces. There is room here for {MAX_PIECES}.")
    looks = [group_look(number, str(number)) for number in range(len(pieces))]
    goes_to = {value: n for n, piece in enumerate(pieces) for value in piece.reshape(-1).tolist()}
    whole = grid(a, "a", lambda at: looks[goes_to[a[at].item()]], wide=True)
    parts = [_piece(piece, f"pieces[{n}]", looks[n]) for n, piece in enumerate(pieces)]
    rule = {
        "split": "`split` is told how long the pieces are.",
        "chunk": "`chunk` is told how many pieces to make, and may make fewer.",
        "unbind": f"`unbind` makes a piece for each position, and dim {dim % a.ndim} disappears.",
    }[operation]
    shapes = commas([list(piece.shape) for piece in pieces])
    return Scene(code, [[whole], parts], f"{rule} The pieces are views, with shapes {shapes}.")


def _piece(tensor: Any, title: str, look: Look) -> Drawing:
    return grid(tensor, title, lambda at: look, wide=True)
