"""The picture of a failed check: what went in, what was expected, and what came out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures import page
from tensorlab.course.pictures.drawing import RIGHT, Drawing
from tensorlab.course.pictures.excerpts import DIGITS, number, read
from tensorlab.course.pictures.grids import DIFFERENT, PLAIN, Look, grid

WANTED = Look(RIGHT, 0.2, outline=RIGHT)
MAX_PARTS = 8


def comparison_html(
    inputs: Mapping[str, Any],
    expected: Any,
    yours: Any,
    differs: np.ndarray | None = None,
    render: page.Render = page.inline,
) -> str:
    """Self-contained HTML. Values are ndarrays, lists or tuples of them, or plain values.

    `differs` marks the cells that are wrong. Without it, cells are compared wherever the shapes agree.
    An `expected` of None is left out, for tasks that have many right answers.
    """
    given = [_picture(*part) for name, value in inputs.items() for part in _parts(str(name), value)]
    wanted = [] if expected is None else _parts("expected", expected)
    got = _parts("yours", yours)
    if len(wanted) == len(got):
        pairs = [_pair(*a, *b, differs if len(got) == 1 else None) for a, b in zip(wanted, got, strict=True)]
        results = [picture for pair in pairs for picture in pair]
    elif not wanted and _has_shape_of(differs, yours):
        results = [_marked(yours, "yours", np.asarray(differs), DIFFERENT, DIGITS)]
    else:
        results = [_picture(*part) for part in wanted + got]
    return (render(given) if given else "") + render(results)


def _parts(title: str, value: Any) -> list[tuple[str, Any]]:
    if isinstance(value, list | tuple) and any(isinstance(item, np.ndarray) for item in value):
        return [(f"{title}[{i}]", item) for i, item in enumerate(value[:MAX_PARTS])]
    return [(title, value)]


def _picture(title: str, value: Any) -> Drawing:
    if isinstance(value, np.ndarray):
        return grid(value, title, facts=True)
    words = draw.shorten(repr(value.item() if isinstance(value, np.generic) else value), 280)
    lines = [draw.label(words[start : start + 70]) for start in range(0, len(words), 70)]
    return draw.column([draw.label(title, bold=True), *lines], gap=2).described(f"{title}: {words}")


def _has_shape_of(first: Any, second: Any) -> bool:
    arrays = all(isinstance(value, np.ndarray | np.bool_) for value in (first, second))
    return arrays and first.shape == second.shape


def _pair(wanted_title: str, wanted: Any, got_title: str, got: Any, differs: Any) -> list[Drawing]:
    if not _has_shape_of(wanted, got):
        return [_picture(wanted_title, wanted), _picture(got_title, got)]
    differs = np.asarray(differs if _has_shape_of(differs, got) else _differences(wanted, got))
    digits = DIGITS
    if differs.any():
        first = tuple(np.argwhere(differs)[0])
        # Two cells that are marked as different must not read the same.
        a, b = wanted[first].item(), got[first].item()
        digits = next((d for d in range(DIGITS, 18) if number(a, d) != number(b, d)), DIGITS)
    return [
        _marked(wanted, wanted_title, differs, WANTED, digits),
        _marked(got, got_title, differs, DIFFERENT, digits),
    ]


def _differences(wanted: np.ndarray, got: np.ndarray) -> np.ndarray:
    if wanted.dtype.kind in "biu" and got.dtype.kind in "biu":
        return wanted != got
    with np.errstate(all="ignore"):
        return ~np.isclose(got.astype(complex), wanted.astype(complex), rtol=1e-5, atol=1e-7, equal_nan=True)


def _marked(array: np.ndarray, title: str, differs: np.ndarray, look: Look, digits: int) -> Drawing:
    first = tuple(np.argwhere(differs)[0].tolist()) if differs.any() else None
    excerpt = read(array) if first is None else read(array, first)
    picture = grid(excerpt, title, lambda at: look if differs[at] else PLAIN, facts=True, digits=digits)
    if first is None or look is WANTED:
        return picture
    count = f"{np.count_nonzero(differs)} of {differs.size} wrong"
    picture = draw.column([picture, draw.label(f"✗ {count}", size=draw.SMALL)], gap=4)
    return picture.described(f"{picture.description}; {count}, the first at {list(first)}")
