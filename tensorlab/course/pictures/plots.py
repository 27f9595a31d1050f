"""`plot`: lines and points, for losses and timings."""

import base64
import io
import reprlib
from collections.abc import Collection
from itertools import cycle
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib.figure import Figure

from tensorlab.course.base.library import is_tensor
from tensorlab.course.pictures.drawing import DIMENSION_COLOURS

INK = "#7b7b7b"  # A PNG cannot follow the theme. This grey stands out equally on white and on black.
WIDTH, HEIGHT = 560, 300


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
