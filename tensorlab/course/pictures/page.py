"""Put drawings and words into HTML, and HTML into a notebook. All text is escaped on its way in."""

import base64
import math
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from tensorlab.course.base.editors import editor
from tensorlab.course.pictures.drawing import FONT_SIZE, GREY, Drawing, element

MONOSPACE = "Menlo,Consolas,DejaVu Sans Mono,monospace"
MARGIN = 4
STILL = "tensorlab-still jp-mod-unconfined"  # The second keeps JupyterLab from shrinking it, trusted or not.
RUN_TO_USE = "run this cell to use it"
# A picture in an <img> cannot see the page's colours, so it brings its own paper and ink.
PAPER_AND_INK = (
    "<style>svg{color:#212121;background:#fff}"
    "@media(prefers-color-scheme:dark){svg{color:#eee;background:#111}}</style>"
)
FOLLOW_THEME = "<style>%s .tensorlab-still{color-scheme:light}%s .tensorlab-still{color-scheme:dark}</style>"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
Render = Callable[[Iterable[Drawing]], str]  # `inline` or `still`.


def inline(drawings: Iterable[Drawing]) -> str:
    """Drawings as part of the page: for what is only ever seen live."""
    style = "display:block;max-width:none"
    return _side_by_side(
        _svg(drawing, role="img", aria_label=drawing.description, style=style) for drawing in drawings
    )


def still(drawings: Iterable[Drawing]) -> str:
    """Drawings as images: for stored outputs, as viewers that strip style, script and SVG keep <img>."""
    images = []
    for drawing in drawings:
        source = _svg(drawing, PAPER_AND_INK, xmlns="http://www.w3.org/2000/svg")
        address = "data:image/svg+xml;base64," + base64.b64encode(source.encode()).decode()
        alt = escape(drawing.description)
        images.append(
            f'<img class="{STILL}" style="max-width:none;display:block" alt="{alt}" src="{address}"> '
        )
    return FOLLOW_THEME % editor().themes + _side_by_side(images)


def _svg(drawing: Drawing, head: str = "", **attributes: object) -> str:
    width, height = (math.ceil(size) + 2 * MARGIN for size in (drawing.width, drawing.height))
    return element(
        "svg",
        head + drawing.svg,
        width=width,
        height=height,
        viewBox=f"{-MARGIN} {-MARGIN} {width} {height}",
        font_family=MONOSPACE,
        font_size=FONT_SIZE,
        text_anchor="middle",
        fill="currentColor",
        **attributes,
    )


def _side_by_side(parts: Iterable[str]) -> str:
    style = "display:flex;flex-wrap:wrap;gap:10px 12px;align-items:flex-start;margin:6px 0"
    # A wide picture scrolls. Shrunk to fit, it could not be read.
    frames = (f'<div style="max-width:100%;overflow:auto">{part}</div>' for part in parts)
    return f'<div style="{style}">{"".join(frames)}</div>'


def prose(words: str) -> str:
    """Text in which `backticks` mark code."""
    pieces = escape(words).split("`")
    if len(pieces) % 2 == 0:
        return escape(words)
    style = f"font-family:{MONOSPACE};font-size:0.93em;background:{GREY}26;padding:1px 4px;border-radius:3px"
    style += ";color:inherit;display:inline-block;line-height:1.3;white-space:pre-wrap"
    return "".join(f'<code style="{style}">{p}</code>' if i % 2 else p for i, p in enumerate(pieces))


def paragraph(words: str) -> str:
    return f'<p style="margin:6px 0;line-height:1.5">{prose(words)}</p>'


def code_block(code: str) -> str:
    style = (
        f"font:13px/1.45 {MONOSPACE};margin:6px 0;padding:7px 10px;border-radius:5px;"
        f"background:{GREY}1f;color:inherit;white-space:pre-wrap;overflow-wrap:anywhere;word-break:normal"
    )
    return f'<pre style="{style}">{escape(code)}</pre>'


def callout(heading: str, body: str, colour: str) -> str:
    """A box with a heading (text) and a body (HTML)."""
    style = f"border-left:4px solid {colour};background:{colour}14;padding:7px 12px;margin:6px 0"
    return f'<div style="{style};border-radius:4px;line-height:1.5"><b>{prose(heading)}</b>{body}</div>'


def folded(summary: str, body: str) -> str:
    """A body (HTML) that stays hidden until its summary (text) is clicked."""
    return f'<details><summary style="cursor:pointer">{escape(summary)}</summary>{body}</details>'


def publish(html: str, words: str, widget: Any = None, metadata: dict[str, Any] | None = None) -> None:
    """Show one output in up to three forms. The viewer takes the richest that it can run."""
    from IPython import get_ipython  # Not at the top: the grader draws pictures too, with no notebook.
    from IPython.display import display

    if get_ipython() is None:
        print(words)
        return
    forms: dict[str, Any] = {"text/plain": words, "text/html": html}
    if widget is not None:  # Written out, as ipywidgets 7, which Colab has, offers no method that gives it.
        forms[WIDGET_VIEW] = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display(forms, raw=True, metadata=metadata)
