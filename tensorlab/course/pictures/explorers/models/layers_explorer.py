"""A batch on its way through a model: what each layer returns, and what it owns."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

from tensorlab.course.base.library import callers_library, is_tensor
from tensorlab.course.base.wording import commas, counted
from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.diagrams import table
from tensorlab.course.pictures.drawing import GREY, MARK, Box, Drawing
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch
from tensorlab.course.pictures.grids import shape_chips

EXAMPLE = "model = torch.nn.Sequential(torch.nn.Linear(64, 48), torch.nn.Tanh(), torch.nn.Linear(48, 10))\n"
MAX_ELEMENTS = 500_000
MAX_ROWS = 16
BAR_WIDTH = 50


@dataclass
class Call:
    """One use of a module in the forward pass."""

    name: str
    module: Any
    given: list[int] | None
    returned: list[int] | None = None
    is_finished: bool = False
    calls_others: bool = False

    @property
    def kind(self) -> str:
        return type(self.module).__name__

    @property
    def parameters(self) -> dict[str, Any]:
        """Those that no other row shows."""
        return dict(self.module.named_parameters(recurse=not self.calls_others))

    @property
    def count(self) -> int:
        return sum(parameter.numel() for parameter in self.parameters.values())


def layers(model: Any = None, x: Any = (5, 64)) -> None:
    """Send zeros through a model, in eval mode, and see each layer's result and parameters.

    x: the shape of the input, or a tensor whose shape and dtype to use.
    """
    if model is not None and not isinstance(model, callers_library().nn.Module):
        raise TypeError(f"model must be an nn.Module, such as nn.Linear(3, 2), not {model!r:.60}.")
    inputs = {
        "shape": controls.entry("shape of x", entries.shape_text(x.shape if is_tensor(x) else x), 220),
        "layer": controls.slider("layer", 0),
    }
    dtype = x.dtype if is_tensor(x) else None
    launch("a model's layers", partial(scene, model=model, dtype=dtype), inputs)


def scene(torch: Any, shape: str, layer: int, model: Any = None, dtype: Any = None) -> Scene:
    sizes = entries.shape("shape of x", shape, MAX_ELEMENTS, dims=5)
    setup = EXAMPLE if model is None else ""
    model = execute(setup, torch, model=model)[0]["model"]
    code = f"x = {_zeros(torch, sizes, model, dtype)}\ny = model(x)"
    calls, error = _follow(torch, model, code)
    rows = [call for call in calls if not call.calls_others or call.parameters]
    if not rows:
        return Scene(setup + code, error=error)
    chosen = min(layer, len(rows) - 1)
    total = sum(parameter.numel() for parameter in model.parameters())
    if error:
        failed = next((call for call in reversed(calls) if not call.is_finished), calls[0])
        note = f"`{failed.name}` ({failed.kind}) was given {failed.given}, and raised an error."
    else:
        note = f"{_about(rows[chosen])} The whole model has {total:,}."
    picture = _table(sizes, rows, chosen)
    return Scene(setup + code, [[picture]], note, error, slider_lengths={"layer": len(rows)})


def _zeros(torch: Any, sizes: Sequence[int], model: Any, dtype: Any) -> str:
    """Code for an input that suits the model's parameters."""
    like = next(model.parameters(), torch.zeros(0))
    dtype = dtype or like.dtype
    code = f"torch.zeros({commas(sizes) or '()'}" + (f", dtype={dtype}" if dtype != torch.float32 else "")
    return code + (f', device="{like.device}")' if like.device.type != "cpu" else ")")


def _follow(torch: Any, model: Any, code: str) -> tuple[list[Call], Exception | None]:
    """Run the code, and note each module as it starts. The model gets back its modes, and keeps no hooks."""
    calls: list[Call] = []
    running: list[Call] = []

    def start(name: str, module: Any, arguments: Any) -> None:
        if running:
            running[-1].calls_others = True
        calls.append(Call(name, module, _first_shape(arguments)))
        running.append(calls[-1])

    def finish(module: Any, arguments: Any, result: Any) -> None:
        call = running.pop()
        call.returned, call.is_finished = _first_shape(result), True

    with ExitStack() as stack, torch.no_grad():
        for name, module in model.named_modules():
            stack.callback(setattr, module, "training", module.training)
            stack.callback(module.register_forward_pre_hook(partial(start, name or "model")).remove)
            stack.callback(module.register_forward_hook(finish).remove)
        return calls, execute(code, torch, model=model.eval())[1]


def _first_shape(value: Any) -> list[int] | None:
    values = value if isinstance(value, tuple | list) else [value]
    return next((list(each.shape) for each in values if is_tensor(each)), None)


def _about(call: Call) -> str:
    words = f"`{call.name}` ({call.kind}) turns {call.given} into {call.returned}."
    if not call.parameters:
        return f"{words} It has no numbers to learn."
    owned = " + ".join(f"`{name}` {list(value.shape)}" for name, value in call.parameters.items())
    return f"{words} It owns {owned} = {call.count:,} number{'s' * (call.count != 1)}."


def _table(sizes: Sequence[int], rows: list[Call], chosen: int) -> Drawing:
    first = max(min(chosen - MAX_ROWS // 2, len(rows) - MAX_ROWS), 0)
    largest = max(call.count for call in rows) or 1
    cells: list[list[Drawing | str]] = [["name", "layer", "result", "parameters"]]
    cells.append([draw.chip("x", "none"), "", shape_chips(sizes), ""])
    words = [f"x {list(sizes)}"]
    for position, call in list(enumerate(rows))[first : first + MAX_ROWS]:
        is_chosen = position == chosen
        name = draw.chip(draw.shorten(call.name, 20), MARK if is_chosen else "none")
        outcome = "no tensor" if call.is_finished else "✗ error"
        result = outcome if call.returned is None else shape_chips(call.returned)
        bar = draw.rectangle(Box(0, 4, BAR_WIDTH * call.count / largest, 11), GREY, 0.7, radius=2)
        amount = draw.row([Drawing(BAR_WIDTH, 19, bar), draw.label(f"{call.count:,}")], gap=6)
        cells.append([name, draw.label(draw.shorten(call.kind, 18), bold=is_chosen), result, amount])
        words.append(
            f"{call.name} {call.kind} {call.returned or outcome}, {counted(call.count, 'parameter')}"
        )
    parts = [table(cells, gap=14)]
    if len(rows) > MAX_ROWS:
        words.append(f"{MAX_ROWS} of {len(rows)} layers. Move the slider to see the others.")
        parts.append(draw.label(words[-1], size=draw.SMALL, muted=True))
    return draw.column(parts).described("\n".join(words))
