"""Gradient descent on a straight line: the path over the loss, and the fit that it gives."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from tensorlab.course.base.wording import counted
from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.charts import Chart
from tensorlab.course.pictures.drawing import GREY, INK, MARK, SMALL, Drawing, Point
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch

RATES = (0.003, 0.01, 0.03, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.55, 0.6, 0.62, 0.65, 0.7)
MAX_STEPS = 60
SETUP = """\
x = torch.linspace(-1, 2, 7)
y = torch.tensor([-0.7, -0.3, 1.2, 1.7, 3.3, 3.8, 5.1])
w = torch.tensor(-1.5, requires_grad=True)
b = torch.tensor(2.0, requires_grad=True)"""
STEP = """\
    loss = ((w * x + b - y) ** 2).mean()
    loss.backward()
    with torch.no_grad():
        w -= {rate} * w.grad
        b -= {rate} * b.grad
    w.grad = b.grad = None"""


def descent(rate: float = 0.1, steps: int = 10) -> None:
    """Fit a line by gradient descent, and see what the learning rate does to the path."""
    if not (isinstance(rate, int | float) and 0 < rate <= 1 and steps in range(MAX_STEPS + 1)):
        raise ValueError(f"rate must be above 0 and at most 1, and steps from 0 to {MAX_STEPS}.")
    inputs = {
        "rate": controls.slider_over("learning rate", sorted({*RATES, rate}), rate),
        "steps": controls.slider("steps", steps, MAX_STEPS),
    }
    launch("gradient descent", scene, inputs)


def scene(torch: Any, rate: float, steps: int) -> Scene:
    path: list[Point] = []
    losses: list[float] = []
    loop = f"{SETUP}\nfor step in range({{}}):\n{STEP.format(rate=rate)}"
    # One more turn than is shown, to learn the loss at the place where the last step lands.
    watched = loop.format(steps + 1).replace("loss.backward()", "watch(w, b, loss); loss.backward()")

    def watch(w: Any, b: Any, loss: Any) -> None:
        path.append((w.item(), b.item()))
        losses.append(loss.item())

    names, error = execute(watched, torch, watch=watch)
    if error:
        return Scene(loop.format(steps), error=error)
    x, y = np.array(names["x"].tolist()), np.array(names["y"].tolist())
    inputs = np.stack([x, np.ones_like(x)], axis=1)
    best = np.linalg.lstsq(inputs, y)[0]
    least = float(np.mean((inputs @ best - y) ** 2))
    w, b = (f"{value:.3g}" for value in path[-1])
    note = f"After {counted(steps, 'step')}, `w = {w}` and `b = {b}`, and the loss is "
    note += f"{losses[-1]:.3g}. It started at {losses[0]:.3g}. "
    note += _advice(path, losses, least)
    return Scene(loop.format(steps), [[_landscape(inputs, best, path), _fit(x, y, path)]], note)


def _advice(path: list[Point], losses: list[float], least: float) -> str:
    moves = np.diff(path, axis=0)
    if len(losses) > 1 and losses[-1] > losses[-2] * 1.001:
        return "It diverges: each step overshoots by more than the last. Lower the rate."
    if losses[-1] < least * 1.1:
        return "It has converged: no line fits much better."
    if any(first @ second < 0 for first, second in pairwise(moves)):
        return "It overshoots the valley and zigzags, but still goes down."
    return "It is on its way down. Take more steps, or larger ones."


def _landscape(inputs: np.ndarray, best: np.ndarray, path: list[Point]) -> Drawing:
    chart = Chart(208, 195, (-2.5, 5.5), (-2.75, 4.75))
    # The loss is a bowl, so its contours are ellipses round the best line.
    curvatures, directions = np.linalg.eigh(inputs.T @ inputs / len(inputs))
    (x, y), scale = chart.at(*best), chart.width / (chart.xs[1] - chart.xs[0])
    turn = f"rotate({-math.degrees(math.atan(directions[1, 0] / directions[0, 0])):.1f} {x:.1f} {y:.1f})"
    marks, colour = "", draw.dimension_colour(0)
    centre = {"cx": round(x, 1), "cy": round(y, 1)}
    paint = {"fill": colour, "fill_opacity": 0.07, "stroke": colour, "stroke_opacity": 0.35}
    for level in range(8, 0, -1):
        across, down = (round(level * 0.7 * scale / math.sqrt(curvature), 1) for curvature in curvatures)
        marks += draw.element("ellipse", **centre, rx=across, ry=down, transform=turn, **paint)
    marks += draw.text(x, y, "+", size=18) + chart.line(path, MARK, stroke_linejoin="round")
    marks += chart.dots(path, MARK) + chart.dots(path[-1:], INK, 4)
    start = chart.at(*path[0])
    marks += draw.text(start[0], start[1] - 13, "start", size=SMALL)
    picture = chart.framed(marks, "The loss, lowest at +", "w across, b up")
    return picture.described(f"The path over the loss, towards w = {best[0]:.2f} and b = {best[1]:.2f}")


def _fit(x: np.ndarray, y: np.ndarray, path: list[Point]) -> Drawing:
    chart = Chart(208, 195, (-1.3, 2.3), (-2.5, 6.5))
    lines = [[(end, w * end + b) for end in chart.xs] for w, b in path]
    marks = "".join(chart.line(line, GREY, 1, opacity=0.35) for line in lines[:-1][:20])
    marks += chart.line(lines[-1], MARK, 3) + chart.dots(zip(x, y, strict=True), INK, 3.5)
    picture = chart.framed(marks, "The fit, and earlier ones", "x across, y up")
    return picture.described("The line among 7 points")
