"""A matrix product, one output cell at a time."""

from dataclasses import replace
from typing import Any

from tensorlab.course.pictures import controls
from tensorlab.course.pictures.diagrams import sign
from tensorlab.course.pictures.drawing import Drawing, shorten
from tensorlab.course.pictures.excerpts import Index, read
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, counting, execute, launch, nth_index, subscript
from tensorlab.course.pictures.grids import MARKED, PLAIN, grid


def matmul(a: tuple[int, ...] = (2, 3), b: tuple[int, ...] = (3, 4)) -> None:
    """See the row and the column that make each cell of `a @ b`, with vectors and batches too."""
    inputs = {
        "a": controls.entry("shape of a", entries.shape_text(a), 160),
        "b": controls.entry("shape of b", entries.shape_text(b), 160),
        "cell": controls.slider("output cell", 1),
    }
    launch("matrix products", scene, inputs)


def scene(torch: Any, a: str, b: str, cell: int) -> Scene:
    first, second = entries.shape("shape of a", a), entries.shape("shape of b", b)
    code = f"a = {counting(first, 1)}\nb = {counting(second)}\nc = a @ b"
    names, error = execute(code, torch)
    left, right = names["a"], names["b"]
    if error:
        return Scene(code, [[grid(left, "a"), sign("@", grid(right, "b"))]], _mismatch(first, second), error)
    product = names["c"]
    entries.require_drawable("c", product.shape)
    focus = nth_index(product.shape, cell)

    # A vector has no rows or columns of its own to leave in the result.
    batch_rank = product.ndim - (left.ndim > 1) - (right.ndim > 1)
    batch, own = focus[:batch_rank], focus[batch_rank:]
    which_row = own[:1] if left.ndim > 1 else ()
    which_column = own[-1:] if right.ndim > 1 else ()
    row = [(*_member(batch, first), *which_row, k) for k in range(first[-1])]
    column = [(*_member(batch, second), k, *which_column) for k in range(first[-1])]
    terms = " + ".join(f"{left[i].item()}×{right[j].item()}" for i, j in zip(row, column, strict=True))
    note = f"`{subscript('c', focus)} = {shorten(terms, 120)} = {product[focus].item()}`. "
    note += f"The size that `a` and `b` share, {first[-1]}, is summed away."
    if batch:
        note += f" The batch dims {list(first[:-2])} and {list(second[:-2])} broadcast"
        note += f" to {list(product.shape[:batch_rank])}."
    result = grid(read(product, focus), "c", lambda at: MARKED if at == focus else PLAIN)
    pictures = [_operand(left, "a", row), sign("@", _operand(right, "b", column)), sign("=", result)]
    return Scene(code, [pictures], note, slider_lengths={"cell": product.numel()})


def _member(batch: Index, shape: tuple[int, ...]) -> Index:
    """Which of an operand's matrices serves this place in the batch."""
    sizes = shape[:-2]
    lined_up = batch[len(batch) - len(sizes) :]
    return tuple(i if size > 1 else 0 for i, size in zip(lined_up, sizes, strict=True))


def _operand(tensor: Any, title: str, used: list[Index]) -> Drawing:
    looks = {index: replace(MARKED, tag=str(k)) for k, index in enumerate(used)}
    return grid(read(tensor, *used), title, lambda at: looks.get(at, PLAIN))


def _mismatch(a: tuple[int, ...], b: tuple[int, ...]) -> str:
    if not a or not b:
        return "A scalar has no rows or columns. Multiply it with `*`."
    if a[-1] != (down := b[max(len(b) - 2, 0)]):
        return f"A row of `a` has {a[-1]} numbers and a column of `b` has {down}, so they cannot be paired."
    return f"The matrices fit, but the batch dims {list(a[:-2])} and {list(b[:-2])} do not broadcast."
