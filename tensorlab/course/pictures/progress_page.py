"""The progress page: a bar for each chapter, which opens to list its exercises."""

from collections.abc import Container, Sequence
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


def passes_in_words(exercises: Exercises, optional: Container[str] = (), word: str = "optional") -> str:
    """Such as "3 of 8 passed, and 1 of 5 optional"."""
    core, others = split_by_path(exercises, optional)
    return f"{passes(core)} passed" + (f", and {passes(others)} {word}" if others else "")


def split_by_path(exercises: Exercises, optional: Container[str]) -> tuple[Exercises, Exercises]:
    """Those on the core path, and the others."""
    core = [(name, status) for name, status in exercises if name not in optional]
    return core, [(name, status) for name, status in exercises if name in optional]


def passes(exercises: Exercises) -> str:
    return f"{sum(status == 'passed' for _, status in exercises)} of {len(exercises)}"


def progress_html(
    chapters: Sequence[tuple[str, Exercises]], advice: str = "", optional: Container[str] = ()
) -> str:
    """Self-contained HTML for a list of (chapter title, [(exercise name, status)]). `advice` is HTML."""
    core, others = split_by_path([each for _, members in chapters for each in members], optional)
    headline = f'<b style="font-size:1.25em">{passes(core)} exercises passed</b>'
    if others:
        headline += f" on the core path, and {passes(others)} optional ones (the circles)"
    rows = "".join(_chapter(title, members, optional) for title, members in chapters if members)
    return f'<div style="max-width:680px">{headline}{advice}{rows}</div>'


def _chapter(title: str, exercises: Exercises, optional: Container[str]) -> str:
    core, others = split_by_path(exercises, optional)
    squares, items = "", ""
    for name, status in (*core, *others):
        sign, words, colour = STATUS_LOOKS[status]
        words, corner = (f"{words} (optional)", 8) if name in optional else (words, 3)
        style = f"display:inline-block;width:16px;margin:1px;border-radius:{corner}px;background:{colour}44"
        squares += f'<span title="{escape(name)}: {words}" style="{style};text-align:center">{sign}</span>'
        items += f"<li>{page.prose(f'`{name}` {words}')}</li>"
    return (
        f'<details style="border-top:1px solid {GREY}44;padding:5px 0"><summary style="cursor:pointer">'
        f'<span style="display:inline-block;width:15em;vertical-align:top">{escape(title)}</span> '
        f'<span style="display:inline-block;width:4.5em">{passes(core)}</span> '
        f'<span aria-hidden="true" style="font-size:11px;line-height:16px">{squares}</span>'
        f'</summary><ul style="margin:6px 0;line-height:1.7">{items}</ul></details>'
    )
