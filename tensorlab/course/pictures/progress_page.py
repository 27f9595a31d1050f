"""The progress page: a bar for each chapter, which opens to list its exercises."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from tensorlab.course.pictures import page
from tensorlab.course.pictures.drawing import GREY, RIGHT, WRONG

Exercises = Sequence[tuple[str, str]]


class StatusLook(NamedTuple):
    sign: str
    words: str
    colour: str


STATUS_LOOKS = {
    "passed": StatusLook("✓", "passed", RIGHT),
    "failed": StatusLook("✗", "not right yet", WRONG),
    "error": StatusLook("!", "raised an error", WRONG),
    "timeout": StatusLook("…", "took too long", WRONG),
    "not_attempted": StatusLook("·", "not attempted", GREY),
}


def progress_html(chapters: Sequence[tuple[str, Exercises]], advice: str = "") -> str:
    """Self-contained HTML for a list of (chapter title, [(exercise name, status)]). `advice` is HTML."""
    statuses = [status for _, members in chapters for _, status in members]
    headline = f"{statuses.count('passed')} of {len(statuses)} exercises passed"
    rows = "".join(_chapter(title, members) for title, members in chapters if members)
    return f'<div style="max-width:680px"><b style="font-size:1.25em">{headline}</b>{advice}{rows}</div>'


def _chapter(title: str, exercises: Exercises) -> str:
    passed = sum(status == "passed" for _, status in exercises)
    squares, items = "", ""
    for name, status in exercises:
        sign, words, colour = STATUS_LOOKS[status]
        style = f"display:inline-block;width:16px;margin:1px;border-radius:3px;background:{colour}44"
        squares += f'<span title="{escape(name)}: {words}" style="{style};text-align:center">{sign}</span>'
        items += f"<li>{page.prose(f'`{name}` {words}')}</li>"
    return (
        f'<details style="border-top:1px solid {GREY}44;padding:5px 0"><summary style="cursor:pointer">'
        f'<span style="display:inline-block;width:15em;vertical-align:top">{escape(title)}</span> '
        f'<span style="display:inline-block;width:4.5em">{passed} of {len(exercises)}</span> '
        f'<span aria-hidden="true" style="font-size:11px;line-height:16px">{squares}</span>'
        f'</summary><ul style="margin:6px 0;line-height:1.7">{items}</ul></details>'
    )
