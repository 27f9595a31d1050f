"""Pieces of SVG that know their size, and ways to lay them out.

Ink is `currentColor` and fills are translucent, so one drawing suits a light page and a dark one.
All text is monospaced, so its width is known without a font.
"""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import pairwise
from typing import NamedTuple

INK = "currentColor"
GREY = "#8590a0"
MARK = "#e6a700"
RIGHT = "#1f9d55"
WRONG = "#e5484d"
DIMENSION_COLOURS = ("#2f86eb", "#ec7211", "#12a594", "#a463f2", "#e5509f")
PAGE_WIDTH = 610  # What JupyterLab leaves for an output in a window 800 px wide.
FONT_SIZE = 13
SMALL = 11
MUTED = 0.72  # An opacity.
LETTER_WIDTH = 0.61  # As a share of the font's size.

Point = tuple[float, float]
Anchor = tuple[str, tuple[int, ...]]  # A cell that an arrow can point at: its grid's title, and its index.


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def point(self, across: float = 0.5, down: float = 0.5) -> Point:
        return self.x + across * self.width, self.y + down * self.height


@dataclass(frozen=True)
class Drawing:
    """SVG with its top left corner at (0, 0). The description is for those who cannot see it."""

    width: float
    height: float
    svg: str = ""
    anchors: dict[Anchor, Box] = field(default_factory=dict)
    description: str = ""

    def overlaid(self, svg: str) -> "Drawing":
        return replace(self, svg=self.svg + svg)

    def described(self, description: str) -> "Drawing":
        return replace(self, description=description)


def dimension_colour(dim: int) -> str:
    return DIMENSION_COLOURS[dim % len(DIMENSION_COLOURS)]


def text_width(words: str, size: float = FONT_SIZE) -> int:
    columns = len(words)
    if not words.isascii():  # A Chinese letter, or an emoji, takes two.
        columns += sum(unicodedata.east_asian_width(letter) in "WF" for letter in words)
    return math.ceil(columns * size * LETTER_WIDTH)


def shorten(words: str, limit: int) -> str:
    return words if len(words) <= limit else words[: limit - 1] + "…"


def element(tag: str, content: str = "", /, **attributes: object) -> str:
    """An SVG element. `stroke_width` becomes `stroke-width`, and None is left out."""
    written = "".join(
        f' {name.replace("_", "-")}="{_attribute(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def _attribute(value: object) -> str:
    # Adding 0 turns -0.0 into 0.0.
    return f"{round(value, 2) + 0:g}" if isinstance(value, float) else escape(str(value))


def text(
    x: float,
    y: float,
    words: str,
    *,
    size: float = FONT_SIZE,
    anchor: str | None = None,
    bold: bool = False,
    muted: bool = False,
) -> str:
    """Words whose middle is at height y. They are centred on x unless `anchor` is "start" or "end"."""
    # A control character would make the whole picture invalid XML.
    printable = "".join(letter if letter.isprintable() else " " for letter in words)
    return element(
        "text",
        escape(printable, quote=False),
        x=round(x),
        y=round(y + size * 0.35),
        font_size=None if size == FONT_SIZE else size,
        text_anchor=anchor,
        font_weight="bold" if bold else None,
        opacity=MUTED if muted else None,
    )


def rectangle(box: Box, fill: str, opacity: float, radius: float = 4, **attributes: object) -> str:
    return element("rect", **box._asdict(), rx=radius, fill=fill, fill_opacity=opacity, **attributes)


def line(points: Iterable[Point], colour: str, width: float = 1, **attributes: object) -> str:
    path = _points(points)
    return element("polyline", points=path, fill="none", stroke=colour, stroke_width=width, **attributes)


def arrowhead(tip: Point, towards: Point, colour: str, size: float = 8) -> str:
    """A head at `tip`, pointing in the direction `towards`."""
    angle = math.atan2(towards[1], towards[0])
    sides = (angle - 0.45, angle + 0.45)
    corners = [(tip[0] - size * math.cos(side), tip[1] - size * math.sin(side)) for side in sides]
    return element("polygon", points=_points([tip, *corners]), fill=colour)


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def curve(points: Sequence[Point], colour: str, width: float = 1.5, **attributes: object) -> str:
    """A smooth line that passes vertically through each point."""
    path = f"M{points[0][0]:.0f} {points[0][1]:.0f}"
    for (x0, y0), (x1, y1) in pairwise(points):
        middle = (y0 + y1) / 2
        path += f"C{x0:.0f} {middle:.0f} {x1:.0f} {middle:.0f} {x1:.0f} {y1:.0f}"
    return element("path", d=path, fill="none", stroke=colour, stroke_width=width, **attributes)


def label(words: str, *, size: float = FONT_SIZE, bold: bool = False, muted: bool = False) -> Drawing:
    height = size + 6
    svg = text(0, height / 2, words, size=size, anchor="start", bold=bold, muted=muted)
    return Drawing(text_width(words, size), height, svg)


def chip(words: str, colour: str, *, size: float = FONT_SIZE) -> Drawing:
    box = Box(0, 0, text_width(words, size) + 10, size + 6)
    return Drawing(box.width, box.height, rectangle(box, colour, 0.3) + text(*box.point(), words, size=size))


def place(placed: Iterable[tuple[float, float, Drawing]]) -> Drawing:
    """One drawing from several, each with its top left corner at (x, y)."""
    width = height = 0.0
    parts, descriptions = [], []
    anchors: dict[Anchor, Box] = {}
    for left, top, drawing in placed:
        x, y = round(left), round(top)
        width, height = max(width, x + drawing.width), max(height, y + drawing.height)
        moved = drawing.svg and (x or y)
        parts.append(f'<g transform="translate({x} {y})">{drawing.svg}</g>' if moved else drawing.svg)
        descriptions.append(drawing.description)
        anchors |= {key: Box(x + b.x, y + b.y, b.width, b.height) for key, b in drawing.anchors.items()}
    return Drawing(width, height, "".join(parts), anchors, "\n".join(filter(None, descriptions)))


def row(drawings: Sequence[Drawing], gap: float = 16, align: float = 0) -> Drawing:
    """Side by side. `align` runs from 0 (tops level) to 1 (bottoms level)."""
    height = max((drawing.height for drawing in drawings), default=0)
    placed, x = [], 0.0
    for drawing in drawings:
        placed.append((x, (height - drawing.height) * align, drawing))
        x += drawing.width + gap
    return place(placed)


def column(drawings: Sequence[Drawing], gap: float = 6, align: float = 0) -> Drawing:
    """One above another. `align` runs from 0 (left) to 1 (right)."""
    width = max((drawing.width for drawing in drawings), default=0)
    placed, y = [], 0.0
    for drawing in drawings:
        placed.append(((width - drawing.width) * align, y, drawing))
        y += drawing.height + gap
    return place(placed)


def flow(drawings: Sequence[Drawing], gap: float = 16, width: float = PAGE_WIDTH) -> Drawing:
    """Side by side, starting a new row when one is full."""
    rows: list[list[Drawing]] = [[]]
    for drawing in drawings:
        if rows[-1] and sum(other.width + gap for other in rows[-1]) + drawing.width > width:
            rows.append([])
        rows[-1].append(drawing)
    return column([row(members, gap) for members in rows], gap)
