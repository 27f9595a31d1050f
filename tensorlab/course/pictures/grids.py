"""Draw a tensor of any rank as grids of cells, with each dimension labelled in its own colour."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.drawing import GREY, MARK, SMALL, WRONG, Box, Drawing
from tensorlab.course.pictures.excerpts import DIGITS, Excerpt, Index, as_text, number, read, with_gaps

CELL_HEIGHT = 30
GAP_WIDTH = 22
GROUP_COLOURS = ("#8fbf26", "#6f7ff2", "#c9825a")


@dataclass(frozen=True)
class Look:
    """How a cell is drawn. Whatever its colour says, its outline or its tag must say too."""

    fill: str = GREY
    opacity: float = 0.16
    outline: str | None = None
    dashed: bool = False
    faded: bool = False
    tag: str = ""  # A character or two in the corner.


PLAIN = Look()
MARKED = Look(MARK, 0.32, outline=MARK)
DIFFERENT = Look(WRONG, 0.22, outline=WRONG, tag="✗")
FADED = Look(opacity=0.04, faded=True)

Looks = Callable[[Index], Look]


def cell(box: Box, words: str, look: Look = PLAIN) -> str:
    inset = 2 if look.outline else 1
    inner = Box(box.x + inset, box.y + inset, box.width - 2 * inset, box.height - 2 * inset)
    svg = draw.rectangle(
        inner,
        look.fill,
        look.opacity,
        stroke=look.outline,
        stroke_width=2 if look.outline and not look.dashed else None,
        stroke_dasharray="3 2" if look.dashed else None,
    )
    x, y = box.point()
    content = draw.text(x, y + (3 if look.tag else 0), words, bold=look.outline == MARK and not look.dashed)
    svg += draw.element("g", content, opacity=0.55) if look.faded else content
    if look.tag:
        svg += draw.text(box.x + 4, box.y + 8, look.tag, size=9, anchor="start")
    return svg


def shaded(excerpt: Excerpt) -> Looks:
    """Larger values are darker, so that the eye can follow a pattern through a reshape."""
    finite = {i: v for i, v in excerpt.values.items() if isinstance(v, int | float) and math.isfinite(v)}
    low, high = min(finite.values(), default=0) / 2, max(finite.values(), default=0) / 2

    def look(index: Index) -> Look:
        if index not in finite:
            return Look(opacity=0, outline=GREY, dashed=True)
        share = (finite[index] / 2 - low) / (high - low) if high > low else 0.2
        return Look(opacity=round(0.1 + 0.3 * share, 2))

    return look


def group_look(number: int, tag: str) -> Look:
    """For cells that belong together. These colours are not those of any dimension."""
    return Look(GROUP_COLOURS[number % len(GROUP_COLOURS)], 0.3, tag=tag)


def shape_chips(shape: Sequence[int], brackets: str = "[]") -> Drawing:
    chips = [draw.chip(str(size), draw.dimension_colour(dim)) for dim, size in enumerate(shape)]
    return draw.row([draw.label(brackets[0]), *chips, draw.label(brackets[1])], gap=3)


def heading(title: str, shape: Sequence[int], facts: str) -> Drawing:
    name = [draw.label(draw.shorten(title, 48), bold=True)] if title else []
    top = draw.row([*name, shape_chips(shape)], gap=8)
    return draw.column([top, draw.label(facts, size=SMALL, muted=True)], gap=2) if facts else top


def grid(
    tensor: Any,
    title: str = "",
    looks: Looks | None = None,
    *,
    names: Sequence[str] | None = None,
    wide: bool = False,
    facts: bool = False,
    digits: int = DIGITS,
) -> Drawing:
    """A tensor, ndarray or excerpt under its heading. Each cell is an anchor: (title, index).

    `wide` leaves room in each cell for a tag.
    """
    excerpt = tensor if isinstance(tensor, Excerpt) else read(tensor)
    dims = range(len(excerpt.shape))
    words = {index: number(value, digits) for index, value in excerpt.values.items()}
    cells = _Cells(
        excerpt,
        title,
        words,
        width=max(42 if wide else 34, 12 + max(map(draw.text_width, set(words.values())), default=0)),
        looks=looks or (lambda index: PLAIN),
        names=[draw.shorten(str(name), 16) for name in names] if names else [f"dim {dim}" for dim in dims],
        colours=[draw.dimension_colour(dim) for dim in dims],
    )
    body = cells.blocks(()) if words else draw.label("no elements", muted=True)
    shown_facts = excerpt.facts if facts else ""
    about = " ".join(filter(None, [title, str(list(excerpt.shape)), shown_facts]))
    about += f" ({', '.join(cells.names)})" if names else ""
    picture = draw.column([heading(title, excerpt.shape, shown_facts), body])
    return picture.described(f"{about}: {as_text(excerpt, digits)}")


@dataclass(frozen=True)
class _Cells:
    excerpt: Excerpt
    title: str
    words: dict[Index, str]
    width: int
    looks: Looks
    names: list[str]
    colours: list[str]

    def blocks(self, prefix: Index) -> Drawing:
        """The last two dims make a table. The one before runs across the page, and the others down it."""
        dim = len(prefix)
        remaining = len(self.excerpt.shape) - dim
        if remaining <= 2:
            return self.table(prefix)
        across, parts = remaining == 3, []
        for position in with_gaps(self.excerpt, dim):
            if position is None:
                parts.append(draw.label("…" if across else "⋮", bold=True))
                continue
            name = draw.chip(f"{self.names[dim]}: {position}", self.colours[dim], size=SMALL)
            block = draw.column([name, self.blocks((*prefix, position))], gap=4)
            if not across:
                bar = draw.rectangle(Box(0, 0, 3, block.height), self.colours[dim], 1, radius=1.5)
                block = draw.row([Drawing(3, block.height, bar), block], gap=7)
            parts.append(block)
        return draw.flow(parts, 12, draw.PAGE_WIDTH - 10 * dim) if across else draw.column(parts, gap=10)

    def table(self, prefix: Index) -> Drawing:
        rank = len(self.excerpt.shape)
        columns = with_gaps(self.excerpt, rank - 1) if rank else [0]
        rows = with_gaps(self.excerpt, rank - 2) if rank > 1 else [0]
        width = max(self.width, draw.text_width(str(columns[-1]), 10) + 6)
        left = 23 + draw.text_width(str(rows[-1]), 10) if rank > 1 else 0
        top = 31 if rank else 0
        edges = list(accumulate((GAP_WIDTH if column is None else width for column in columns), initial=left))
        area = Box(left, top, edges[-1] - left, CELL_HEIGHT * len(rows))
        svg = []
        anchors: dict[draw.Anchor, Box] = {}
        for r, row in enumerate(rows):
            for c, column in enumerate(columns):
                box = Box(edges[c], top + r * CELL_HEIGHT, edges[c + 1] - edges[c], CELL_HEIGHT)
                if row is None or column is None:
                    svg.append(draw.text(*box.point(), "⋮" if row is None else "…", muted=True))
                    continue
                index = (*prefix, row, column) if rank > 1 else (column,)[:rank]  # A scalar's is ().
                svg.append(cell(box, self.words[index], self.looks(index)))
                anchors[self.title, index] = box
        right, bottom = area.point(1, 1)
        if rank:
            svg.append(self._column_axis(area, columns, edges))
            right = max(right, left + 2 + draw.text_width(self.names[-1], SMALL))
        if rank > 1:
            svg.append(self._row_axis(area, rows))
            bottom = max(bottom, top + 2 + draw.text_width(self.names[-2], SMALL))
        return Drawing(right, bottom, "".join(svg), anchors)

    def _column_axis(self, area: Box, columns: Sequence[int | None], edges: Sequence[int]) -> str:
        svg = draw.text(area.x + 1, 6, self.names[-1], size=SMALL, anchor="start", muted=True)
        svg += draw.rectangle(Box(area.x + 1, area.y - 4, area.width - 2, 3), self.colours[-1], 1, 1.5)
        for c, column in enumerate(columns):
            if column is not None:
                svg += draw.text((edges[c] + edges[c + 1]) / 2, area.y - 11, str(column), size=10, muted=True)
        return svg

    def _row_axis(self, area: Box, rows: Sequence[int | None]) -> str:
        name = draw.text(-area.y - 1, 6, self.names[-2], size=SMALL, anchor="end", muted=True)
        svg = draw.element("g", name, transform="rotate(-90)")
        svg += draw.rectangle(Box(area.x - 4, area.y + 1, 3, area.height - 2), self.colours[-2], 1, 1.5)
        for r, row in enumerate(rows):
            if row is not None:
                _, y = area.point(down=(r + 0.5) / len(rows))
                svg += draw.text(area.x - 7, y, str(row), size=10, anchor="end", muted=True)
        return svg
