"""The sizes of the values and the gradients in each layer of a deep network that has not been trained."""

import math
from typing import Any

from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.charts import Chart, ticks
from tensorlab.course.pictures.drawing import INK, MARK, Drawing
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch

ACTIVATIONS = ("sigmoid", "tanh", "relu")
DEPTHS = (2, 4, 8, 12, 16, 24, 32, 48)
SCALES = (0.1, 0.25, 0.58, 1, 1.41, 2, 3, 5)
FAR_FROM_ONE = 100  # A gradient that changes by more than this factor has vanished or exploded.
CODE = """\
torch.manual_seed(0)
h = torch.randn(16, 64, dtype=torch.float64, requires_grad=True)
outputs = []
for layer in range({depth}):
    w = torch.randn(64, 64, dtype=torch.float64) * {scale} / 64**0.5
    h = {shortcut}(h @ w).{activation}()
    h.retain_grad()
    outputs.append(h)
h.backward(torch.randn_like(h))"""


def gradients(
    depth: int = 12, activation: str = "sigmoid", scale: float = 0.58, residual: bool = False
) -> None:
    """See a gradient vanish or explode on its way back through a deep network."""
    if not (depth in range(2, DEPTHS[-1] + 1) and isinstance(scale, int | float) and 0.01 <= scale <= 10):
        raise ValueError(f"depth must be from 2 to {DEPTHS[-1]}, and scale from 0.01 to 10.")
    inputs = {
        "depth": controls.slider_over("depth", sorted({*DEPTHS, int(depth)}), depth),
        "scale": controls.slider_over("weight scale", sorted({*SCALES, scale}), scale),
        "activation": controls.menu("activation", ACTIVATIONS, activation),
        "residual": controls.switch("residual connections", residual),
    }
    launch("gradients in a deep network", scene, inputs)


def scene(torch: Any, depth: int, scale: float, activation: str, residual: bool) -> Scene:
    code = CODE.format(depth=depth, scale=scale, activation=activation, shortcut="h + " if residual else "")
    names, error = execute(code, torch)
    if error:
        return Scene(code, error=error)
    values = [output.abs().mean().item() for output in names["outputs"]]
    grads = [output.grad.abs().mean().item() for output in names["outputs"]]
    change = grads[0] / grads[-1]
    note = f"The gradient of layer 1 is {change:.2g} times that of layer {depth}. "
    note += f"On average, each step back multiplies it by {change ** (1 / (depth - 1)):.2f}. "
    if change < 1 / FAR_FROM_ONE:
        note += "It vanishes: the first layers would learn very slowly."
    elif change > FAR_FROM_ONE:
        note += "It explodes: the first layers would take huge steps."
    else:
        note += "It reaches the first layer with a useful size."
    charts = [
        _chart("Values, going →", values, draw.dimension_colour(0)),
        _chart("Gradients, going ←", grads, MARK),
    ]
    return Scene(code, [charts], note)


def _chart(title: str, sizes: list[float], colour: str) -> Drawing:
    """Sizes as powers of ten, on a scale that changes only when they would leave it."""
    powers = [round(math.log10(size), 2) for size in sizes]
    reach = 6 * math.ceil(max(1, *map(abs, powers)) / 5.5)
    chart = Chart(225, 190, (0, len(sizes) + 1), (-reach, reach))
    points = list(enumerate(powers, 1))
    marks = chart.line([(x, 0) for x in chart.xs], INK, 1, stroke_dasharray="3 3", opacity=0.5)
    marks += chart.line(points, colour) + chart.dots(points, colour, 2.5)
    layers = [x for x in ticks(1, len(sizes)) if x == int(x)]
    picture = chart.framed(marks, title, "layer across, log10(size) up", layers)
    return picture.described(
        f"{title}: size {sizes[0]:.2g} in the first layer, and {sizes[-1]:.2g} in the last"
    )
