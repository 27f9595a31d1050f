"""Small charts in SVG. Explorers redraw them at every key, which matplotlib is too slow for."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.drawing import GREY, SMALL, Box, Drawing, Point

LEFT, TOP, BOTTOM = 46, 24, 36
MAX_POINTS = 1000
DASHES = (None, "7 4", "2 3")
FAR = 1e4  # Browsers draw nothing at all for coordinates that are very far off the page.


@dataclass(frozen=True)
class Chart:
    """A size in pixels, and the ranges of x and y that fill it."""

    width: float
    height: float
    xs: tuple[float, float]
    ys: tuple[float, float]

    def at(self, x: float, y: float) -> Point:
        across = (x - self.xs[0]) / (self.xs[1] - self.xs[0]) * self.width
        down = (self.ys[1] - y) / (self.ys[1] - self.ys[0]) * self.height
        shrink = max(abs(across) / FAR, abs(down) / FAR, 1)
        return across / shrink, down / shrink

    def line(self, points: Iterable[Point], colour: str, width: float = 2, **attributes: object) -> str:
        return draw.line((self.at(*point) for point in points), colour, width, **attributes)

    def dots(self, points: Iterable[Point], colour: str, radius: float = 3) -> str:
        places = (self.at(*point) for point in points)
        return "".join(
            draw.element("circle", cx=round(x, 1), cy=round(y, 1), r=radius, fill=colour) for x, y in places
        )

    def framed(self, marks: str, title: str, xlabel: str, xticks: Sequence[float] | None = None) -> Drawing:
        """The marks, cut off at the edges, with a title and numbered axes."""
        svg = draw.rectangle(Box(0, 0, self.width, self.height), GREY, 0.08)
        for y in ticks(*self.ys):
            down = self.at(self.xs[0], y)[1]
            svg += draw.line([(0, down), (self.width, down)], GREY, 1, opacity=0.2)
            svg += draw.text(-6, down, f"{y:g}", size=10, anchor="end", muted=True)
        for x in ticks(*self.xs) if xticks is None else xticks:
            svg += draw.text(self.at(x, self.ys[0])[0], self.height + 10, f"{x:g}", size=10, muted=True)
        size = {"width": self.width, "height": self.height}
        svg += draw.element("svg", marks, **size, overflow="hidden", aria_hidden="true")
        svg += draw.text(0, -13, title, anchor="start", bold=True)
        svg += draw.text(self.width / 2, self.height + 27, xlabel, size=SMALL, muted=True)
        return draw.place([(LEFT, TOP, Drawing(self.width + 10, self.height + BOTTOM, svg))])


def ticks(low: float, high: float) -> list[float]:
    """A handful of round numbers in a range."""
    rough = (high - low) / 6
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * multiple for multiple in (1, 2, 5, 10) if power * multiple >= rough)
    return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]


def curves(series: Mapping[str, np.ndarray], count: int, xlabel: str) -> Drawing:
    """Each series against 1, 2, 3…, with room for `count` values, and a key that gives the latest ones."""
    values = np.concatenate(list(series.values()))
    values = values[np.isfinite(values)].clip(-1e300, 1e300)  # The range itself must be finite too.
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    longest = max(count, *map(len, series.values()), 1)
    top = high + (high - low) * 0.05 if high - low > 1e-300 else 1
    chart = Chart(480, 200, (0, longest), (low, top))
    marks, key, words = "", [], []
    for number, (name, ys) in enumerate(series.items()):
        colour, dashes = draw.dimension_colour(number), DASHES[number % len(DASHES)]
        finite = np.flatnonzero(np.isfinite(ys))
        drawn = finite[:: -math.ceil(len(finite) / MAX_POINTS) or 1][::-1]
        points = [(int(i) + 1, float(ys[i])) for i in drawn]
        marks += chart.line(points, colour, stroke_dasharray=dashes) + chart.dots(points[-1:], colour)
        words.append(f"{name} {ys[-1]:.3g}" if len(ys) else f"{name} (empty)")
        if len(finite) < len(ys):
            words[-1] += f" ({len(ys) - len(finite)} nan or inf left out)"
        sample = Drawing(24, 19, draw.line([(0, 10), (24, 10)], colour, 2, stroke_dasharray=dashes))
        key.append(draw.row([sample, draw.label(words[-1])], gap=6))
    whole_ticks = [x for x in ticks(0, longest) if x == int(x)]
    picture = draw.column([draw.flow(key), chart.framed(marks, "", xlabel, whole_ticks)], gap=-14)
    return picture.described(f"Curves{' by ' + xlabel if xlabel else ''}, which end at: {', '.join(words)}")
