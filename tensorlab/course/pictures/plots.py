"""`plot` and `live_plot`: lines and points, for losses and timings."""

import base64
import io
import reprlib
import time
from collections.abc import Collection, Iterable, Iterator
from itertools import cycle
from operator import length_hint
from typing import Any, TypeVar

import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from tensorlab.course.base.library import is_tensor
from tensorlab.course.pictures import page
from tensorlab.course.pictures.charts import curves
from tensorlab.course.pictures.drawing import DIMENSION_COLOURS, Drawing

INK = "#7b7b7b"  # A PNG cannot follow the theme. This grey stands out equally on white and on black.
WIDTH, HEIGHT = 560, 300
REDRAW_SECONDS = 0.15
NOTHING = {"text/plain": ""}
Step = TypeVar("Step")


def plot(
    x: Any = None,
    *,
    title: str = "",
    xlabel: str = "",
    ylabel: str = "",
    logx: bool = False,
    logy: bool = False,
    points: bool | Collection[str] = False,
    **series: Any,
) -> None:
    """Plot each named series against x, or against 0, 1, 2…: `plot(loss=losses, xlabel="step")`.

    points: True, or the names of the series to draw as dots rather than as lines.
    """
    if not series:
        raise TypeError("Name what you want plotted, as in plot(loss=losses) or plot(x, y=y).")
    figure = Figure(figsize=(WIDTH / 100, HEIGHT / 100), layout="constrained")
    axes = figure.subplots()
    styles = zip(cycle(DIMENSION_COLOURS), cycle(["-", "--", "-.", ":"]), cycle("os^D"), strict=False)
    for (name, values), (colour, dashes, marker) in zip(series.items(), styles, strict=False):
        ys = _numbers(name, values)
        xs = np.arange(len(ys)) if x is None else _numbers("x", x)
        if len(xs) != len(ys):
            raise ValueError(f"x has {len(xs)} values, but {name} has {len(ys)}.")
        dotted = points if isinstance(points, bool) else name in points
        style = marker if dotted else dashes + (marker if len(ys) <= 12 else "")
        axes.plot(xs, ys, style, color=colour, label=_literal(name), linewidth=2, markersize=4)

    ylabel = ylabel or (next(iter(series)) if len(series) == 1 else "")
    axes.set(xscale="log" if logx else "linear", yscale="log" if logy else "linear")
    axes.set_title(_literal(title), color=INK, loc="left", fontsize=11, fontweight="bold")
    axes.set_xlabel(_literal(xlabel), color=INK)
    axes.set_ylabel(_literal(ylabel), color=INK)
    axes.tick_params(which="both", colors=INK, labelsize=9)
    axes.grid(color=INK, alpha=0.2)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["bottom", "left"]].set_color(INK)
    if len(series) > 1:
        axes.legend(frameon=False, labelcolor=INK)
    words = f"{title + ': a' if title else 'A'} plot of {', '.join(series)}"
    _publish(figure, words + (f" against {xlabel}" if xlabel else ""))


def live_plot(steps: Iterable[Step], /, *, xlabel: str = "", **series: list[Any]) -> Iterator[Step]:
    """Go through `steps`, and draw each named list while the loop appends to it.

    Write `for epoch in live_plot(range(40), loss=losses):`. Each list is drawn against 1, 2, 3…
    """
    if not series:
        raise TypeError("Name the lists that the loop fills, as in live_plot(range(40), loss=losses).")
    for name, values in series.items():
        if not isinstance(values, list):
            raise TypeError(f"{name} must be a list that the loop appends to, not {reprlib.repr(values)}.")
    return _redrawing(iter(steps), length_hint(steps), xlabel, series)


def _redrawing(steps: Iterator[Step], count: int, xlabel: str, series: dict[str, Any]) -> Iterator[Step]:
    def picture() -> Drawing:
        return curves({name: _numbers(name, values) for name, values in series.items()}, count, xlabel)

    # nbval sees no update of an output. So this one starts and ends empty, and the last picture follows it.
    passing = display(NOTHING, raw=True, display_id=True) if get_ipython() else None
    due = 0.0
    try:
        for step in steps:
            yield step
            if time.monotonic() >= due:
                so_far = picture()  # Outside a notebook too, so that a bad value is reported at once.
                if passing:
                    passing.update(
                        {"text/plain": so_far.description, "text/html": page.still([so_far])}, raw=True
                    )
                due = time.monotonic() + REDRAW_SECONDS
    except GeneratorExit:  # The loop was left early, by `break` or by an error. What it did is still drawn.
        pass
    if passing:
        passing.update(NOTHING, raw=True)
    last = picture()
    page.publish(page.still([last]), last.description)


def _literal(words: str) -> str:
    return words.replace("$", r"\$")  # Or matplotlib would read it as mathematics.


def _numbers(name: str, values: Any) -> np.ndarray:
    try:
        items = values.tolist() if is_tensor(values) else [v.tolist() if is_tensor(v) else v for v in values]
        array = np.asarray(items, dtype=float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must be one row of numbers, but it is {reprlib.repr(values)}.") from error
    if array.ndim == 0 or array.size != len(array):
        raise ValueError(f"{name} must be one row of numbers, but its shape is {list(array.shape)}.")
    return array.ravel()


def _publish(figure: Figure, words: str) -> None:
    if get_ipython() is None:
        print(words)
        return
    # A PNG, which nbval does not compare: plots often hold measured times.
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=150, transparent=True, metadata={"Software": None})
    forms = {"text/plain": words, "image/png": base64.b64encode(file.getvalue()).decode()}
    display(forms, raw=True, metadata={"image/png": {"width": WIDTH, "alt": words}})
