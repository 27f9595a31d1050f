"""Tables, signs and arrows that go between grids."""

from collections.abc import Sequence

from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.drawing import GREY, MARK, SMALL, Anchor, Box, Drawing


def table(rows: Sequence[Sequence[Drawing | str]], gap: float = 18, align: float = 0) -> Drawing:
    """Rows under a line of headings. The first column keeps to the left, and the others follow `align`."""
    headings, *body = rows
    cells = [[_as_drawing(cell, size=SMALL, muted=True) for cell in headings]]
    cells += [[_as_drawing(cell) for cell in row] for row in body]
    widths = [max(cell.width for cell in column) for column in zip(*cells, strict=True)]
    placed, y = [], 0.0
    for r, row in enumerate(cells):
        height, x = max(cell.height for cell in row), 0.0
        for cell, width in zip(row, widths, strict=True):
            indent = (width - cell.width) * align if x else 0
            placed.append((x + indent, y + (height - cell.height) / 2, cell))
            x += width + gap
        y += height + 5
        if r == 0:
            rule = draw.rectangle(Box(0, 0, x - gap, 1), GREY, 0.5, radius=0)
            placed.append((0, y - 3, Drawing(x - gap, 1, rule)))
            y += 3
    return draw.place(placed)


def _as_drawing(cell: Drawing | str, size: float = draw.FONT_SIZE, muted: bool = False) -> Drawing:
    return draw.label(cell, size=size, muted=muted) if isinstance(cell, str) else cell


def sign(symbol: str, before: Drawing) -> Drawing:
    """An operator in front of a grid, level with its first cells."""
    operator = Drawing(16, 80, draw.text(8, 70, symbol, size=20))
    return draw.row([operator, before], gap=10)


def arrow(picture: Drawing, start: Anchor, end: Anchor) -> Drawing:
    """The picture with an arrow from a cell of one grid to a cell of another, to its right or below it.

    Inside a grid the arrow keeps to the gaps between cells, so that it strikes out no number.
    """
    if start not in picture.anchors or end not in picture.anchors:
        return picture
    first, last = picture.anchors[start], picture.anchors[end]
    (_, _, right, bottom), (left, top, _, _) = _bounds(picture, start[0]), _bounds(picture, end[0])
    tail = first.point(1, 1)
    if top >= bottom:
        tip, towards, middle = last.point(down=0), (0, 1), (bottom + top) / 2 - 4
        bend = [(tail[0], bottom), (tail[0], middle + 10), (tip[0], middle - 10), (tip[0], top - 8)]
    else:
        tip, towards, middle = last.point(0, 1), (1, 0), (right + left) / 2 - 12
        bend = [(right, tail[1]), (middle, tail[1]), (middle, tip[1]), (left - 24, tip[1])]
    stop = (tip[0] - 6 * towards[0], tip[1] - 6 * towards[1])
    path = "M{}L{}C{} {} {}L{}".format(*(f"{x:.0f} {y:.0f}" for x, y in [tail, *bend, stop]))
    svg = draw.element("path", d=path, fill="none", stroke=MARK, stroke_width=2.5)
    svg += draw.element("circle", cx=tail[0], cy=tail[1], r=3.5, fill=MARK)
    return picture.overlaid(svg + draw.arrowhead(tip, towards, MARK, size=11))


def _bounds(picture: Drawing, title: str) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of a grid's cells."""
    boxes = [box for (name, _), box in picture.anchors.items() if name == title]
    xs, ys = zip(*(box.point(corner, corner) for box in boxes for corner in (0, 1)), strict=True)
    return min(xs), min(ys), max(xs), max(ys)
