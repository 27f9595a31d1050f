"""Lay out a directed graph in layers, with the root at the bottom, and draw its cards and edges."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.drawing import GREY, MARK, SMALL, Box, Drawing, Point

GAP = 18
LAYER_GAP = 36


@dataclass(frozen=True)
class Edge:
    user: Hashable
    source: Hashable
    label: str = ""  # What flows back along it. An edge with a label is drawn as active.


def card(title: str, lines: Sequence[str], colour: str, *, active: bool = False, width: float = 0) -> Drawing:
    words = [draw.label(title, bold=True), *(draw.label(line, size=SMALL + 1) for line in lines)]
    content = draw.column(words, gap=-2)
    box = Box(0, 0, max(content.width + 20, width), content.height + 10)
    outline = {"stroke": MARK, "stroke_width": 3} if active else {"stroke": colour}
    paper = Drawing(box.width, box.height, draw.rectangle(box, colour, 0.14, 7, **outline))
    return draw.place([(0, 0, paper), (10, 5, content)])


def network(cards: Mapping[Hashable, Drawing], edges: Sequence[Edge]) -> Drawing:
    """`cards` lists each node before the nodes that it uses."""
    depth = dict.fromkeys(cards, 0)
    for node in cards:
        for edge in edges:
            if edge.user == node:
                depth[edge.source] = max(depth[edge.source], depth[node] + 1)

    # An edge that skips layers gets a place of its own in each, so that it passes between the cards.
    routes, pictures = [], dict(cards)
    for number, edge in enumerate(edges):
        between = {("via", number, level): level for level in range(depth[edge.user] + 1, depth[edge.source])}
        depth.update(between.items())
        pictures.update(dict.fromkeys(between, Drawing(2, 0)))
        routes.append([edge.user, *between, edge.source])
    boxes = _positions(pictures, depth, [link for route in routes for link in pairwise(route)])

    lines, labels = "", []
    for number, (edge, route) in enumerate(zip(edges, routes, strict=True)):
        points = [_port(boxes, routes, number, 0)]
        for stop in route[1:-1]:
            points += [boxes[stop].point(down=1), boxes[stop].point(down=0)]
        points.append(_port(boxes, routes, number, -1))
        # Each end runs straight for the length of an arrowhead.
        (x0, y0), (x1, y1) = points[0], points[-1]
        if edge.label:
            lines += draw.curve([*points[:-1], (x1, y1 + 8), (x1, y1 + 6)], MARK, 2.5)
            lines += draw.arrowhead((x1, y1), (0, -1), MARK, size=10)
            # The label goes on the side that the line does not come from.
            rival = points[-2][0] if abs(points[-2][0] - x1) > 4 else boxes[edge.source].point()[0]
            labels.append(_flow_label(edge.label, (x1, y1), is_left=x1 < rival))
        else:
            lines += draw.curve([(x0, y0 - 5), (x0, y0 - 7), *points[1:]], GREY)
            lines += draw.arrowhead((x0, y0), (0, 1), GREY)
    placed = [(boxes[node].x, boxes[node].y, picture) for node, picture in pictures.items()]
    return draw.place([(0, 0, Drawing(0, 0, lines)), *placed, *labels])


def _flow_label(words: str, tip: Point, is_left: bool) -> tuple[float, float, Drawing]:
    label = draw.label(words, size=SMALL + 1, bold=True)
    return max(tip[0] - label.width - 8, 0) if is_left else tip[0] + 8, tip[1] + 1, label


def _positions(
    pictures: Mapping[Hashable, Drawing],
    depth: Mapping[Hashable, int],
    links: Sequence[tuple[Hashable, Hashable]],
) -> dict[Hashable, Box]:
    boxes: dict[Hashable, Box] = {}
    bottom = 0.0
    for level in range(max(depth.values()) + 1):
        # Each node wants to sit above the middle of those that use it. Ties keep the order of the operands.
        members = list(dict.fromkeys([source for _, source in links] + list(pictures)))
        members = [node for node in members if depth[node] == level]
        wanted = {}
        for node in members:
            middles = [boxes[user].point()[0] for user, source in links if source == node]
            wanted[node] = fmean(middles or [0])
        members.sort(key=wanted.__getitem__)
        lefts, free = {}, -math.inf
        for node in members:
            lefts[node] = max(wanted[node] - pictures[node].width / 2, free)
            free = lefts[node] + pictures[node].width + GAP
        drift = fmean(lefts[node] + pictures[node].width / 2 - wanted[node] for node in members)
        tallest = max(pictures[node].height for node in members)
        for node in members:
            height = pictures[node].height or tallest
            top = bottom - (tallest + height) / 2
            boxes[node] = Box(lefts[node] - drift, top, pictures[node].width, height)
        bottom -= tallest + LAYER_GAP
    left, top = min(box.x for box in boxes.values()), min(box.y for box in boxes.values())
    return {node: box._replace(x=round(box.x - left), y=round(box.y - top)) for node, box in boxes.items()}


def _port(
    boxes: Mapping[Hashable, Box], routes: Sequence[Sequence[Hashable]], number: int, end: int
) -> Point:
    """Where an edge meets a card. Those that share a side are spread out, in the order that they leave."""
    node, neighbour = routes[number][end], 1 if end == 0 else -2
    sharing = sorted((boxes[route[neighbour]].x, n) for n, route in enumerate(routes) if route[end] == node)
    rank = [n for _, n in sharing].index(number)
    return boxes[node].point((rank + 1) / (len(sharing) + 1), down=0 if end == 0 else 1)
