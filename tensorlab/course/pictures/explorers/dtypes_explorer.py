"""One value in two dtypes: what each keeps of it, and which dtype their sum takes."""

import math
from typing import Any

from tensorlab.course.base.library import short_name
from tensorlab.course.base.wording import counted
from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.diagrams import table
from tensorlab.course.pictures.drawing import GREY, MARK, RIGHT, WRONG, Box, Drawing
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch

FLOATS = ("float16", "bfloat16", "float32", "float64")
DTYPES = ("bool", "uint8", "int8", "int16", "int32", "int64", *FLOATS)


def dtypes(a: Any = "int8", b: Any = "float16", value: float = 300.7) -> None:
    """Store one value in two dtypes, and add them: rounding, overflow, promotion and bytes used."""
    inputs = {
        "value": controls.entry("value", value),
        "a": controls.menu("a", DTYPES, short_name(a)),
        "b": controls.menu("b", DTYPES, short_name(b)),
    }
    launch("dtypes", scene, inputs)


def scene(torch: Any, value: str, a: str, b: str) -> Scene:
    number = entries.number("value", value)
    written = repr(number) if math.isfinite(number) else f'float("{number}")'
    precision = ", dtype=torch.float64" if isinstance(number, float) else ""
    lines = [f"value = torch.tensor([{written}]{precision})"]
    for name, dtype in {"a": a, "b": b}.items():
        # A float that does not fit an integer dtype becomes whatever the processor likes. An int64 wraps.
        through_long = "int" in dtype and isinstance(number, float)
        if through_long and not abs(number) < 2**63:
            raise entries.BadEntry(f"value: no integer dtype can hold {number}. Choose two float dtypes.")
        source = "value.long()" if through_long else "value"
        lines.append(f"{name} = {source}.to(torch.{dtype})")
    code = "\n".join([*lines, "total = a + b"])
    names, error = execute(code, torch)
    if error:
        return Scene(code, error=error)

    total = names["a"].item() + names["b"].item()
    wanted = {"a": number, "b": number, "total": total if math.isfinite(total) else 2 * number}
    rows: list[list[Drawing | str]] = [["", "dtype", "holds", "", "bytes each"]]
    words = []
    for name, exact in wanted.items():
        tensor = names[name]
        dtype, held, size = short_name(tensor.dtype), _digits(tensor.item()), tensor.element_size()
        fate = _fate(exact, tensor.item(), dtype)
        colour = {"✓": RIGHT, "≈": MARK, "✗": WRONG}[fate[0]]
        rows.append([draw.label(name, bold=True), dtype, held, draw.chip(fate, colour), _bytes(size)])
        words.append(f"{name}: {dtype} holds {held} ({fate[2:]}) in {counted(size, 'byte')}")
    limits = [_limits(torch, dtype) for dtype in dict.fromkeys([a, b])]
    note = " ".join([_promotion(a, b, short_name(names["total"].dtype)), *limits])
    return Scene(code, [[table(rows).described("\n".join(words))]], note)


def _digits(value: float) -> str:
    return repr(float(f"{value:.15g}") if isinstance(value, float) and len(repr(value)) > 19 else value)


def _fate(wanted: float, held: float, dtype: str) -> str:
    if held == wanted or (math.isnan(held) and math.isnan(wanted)):
        return "✓ exact"
    if dtype == "bool":
        return "≈ not zero"
    if dtype not in FLOATS:
        return "≈ fraction cut off" if held == int(wanted) else "✗ wrapped round"
    if math.isinf(held):
        return "✗ overflowed"
    return "✗ underflowed" if held == 0 else "≈ rounded"


def _bytes(count: int) -> Drawing:
    squares = "".join(draw.rectangle(Box(10 * i, 0, 8, 14), GREY, 0.7, radius=2) for i in range(count))
    return draw.row([draw.label(str(count)), Drawing(10 * count, 14, squares)], gap=6, align=0.5)


def _promotion(a: str, b: str, result: str) -> str:
    if a == b:
        reason = "the dtypes agree, so nothing is promoted"
    elif (a in FLOATS) != (b in FLOATS):
        reason = "a float outranks any integer or bool, however many bytes that has"
    elif result not in (a, b):
        reason = "neither dtype holds all of the other's values, so both are widened"
    else:
        reason = "any number outranks a bool" if "bool" in (a, b) else "the wider of the two wins"
    return f"`a + b` is `{result}`: {reason}."


def _limits(torch: Any, dtype: str) -> str:
    if dtype == "bool":
        return "`bool` holds only False and True."
    if dtype in FLOATS:
        info = torch.finfo(getattr(torch, dtype))
        return f"`{dtype}` keeps about {round(-math.log10(info.eps))} digits, up to {info.max:.5g}."
    info = torch.iinfo(getattr(torch, dtype))
    return f"`{dtype}` runs from {info.min:,} to {info.max:,}."
