"""Small charts in SVG. Explorers redraw them at every key, which matplotlib is too slow for."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.drawing import GREY, SMALL, Box, Drawing, Point

LEFT, TOP, BOTTOM = 46, 24, 36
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
