"""Verdicts and progress, printed in a terminal."""

import codecs
import io
import itertools
import os
import sys
import textwrap
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from tensorlab.course.base.wording import in_words
from tensorlab.course.folder.submitting import score_in_words
from tensorlab.course.marking.work import Mark
from tensorlab.course.pictures.progress_page import STATUS_LOOKS, Exercises, passes_in_words, split_by_path
from tensorlab.course.records.catalog import Catalog
from tensorlab.course.records.progress import Entries, next_in_course

COLOURS = {"passed": "green", "not_attempted": "dim"}
PLAIN_SIGNS = str.maketrans(
    {"✓": "+", "✗": "x", "·": ".", "…": "...", "⋮": ":", "×": "x", "÷": "/", "−": "-", "≈": "~", "→": "->"}
)


def suit_the_terminal() -> None:
    """Where the output's encoding lacks one of our signs, write a plain one. Other letters are escaped."""

    def spell(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        lacking = error.object[error.start : error.end].translate(PLAIN_SIGNS)
        return lacking.encode("ascii", "backslashreplace").decode(), error.end

    codecs.register_error("tensorlab", spell)
    # Windows' console takes any letter. For a pipe, as in Git Bash, Python would choose an old code page.
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="tensorlab")


def say(*parts: str | Text, error: bool = False) -> None:
    """Print text as it is: a learner's square brackets are not markup, and escape codes are not obeyed."""
    safe = (part if isinstance(part, Text) else part.replace("\x1b", "?") for part in parts)
    Console(stderr=error, markup=False, highlight=False, emoji=False, soft_wrap=True).print(*safe)


def print_marks(marks: Sequence[Mark], count_extras: bool = False) -> None:
    untouched = []
    for chapter, group in itertools.groupby(marks, lambda mark: mark.exercise.chapter):
        members = list(group)
        if all(mark.answer is None for mark in members):
            untouched.append(chapter)
            continue
        say(Text(f"{chapter}: {score_in_words(members, count_extras)}", "bold"))
        for mark in members:
            status, extra = mark.verdict.status, " (extra)" if mark.exercise.extra else ""
            say(" ", _sign(status), f"{mark.exercise.name}{extra}: {status.replace('_', ' ')}")
            if mark.verdict.message:
                say(textwrap.indent(mark.verdict.message, " " * 6))
    if untouched:
        say(f"Nothing is attempted in {in_words(untouched)}.")
    say(f"\n{score_in_words(marks, count_extras)}.")


def print_progress(catalog: Catalog, entries: Entries) -> None:
    width = max(len(chapter.name) for chapter in catalog.chapters)
    statuses = {name: entries.get(name, {}).get("status", "not_attempted") for name in catalog.exercises}
    for chapter in catalog.chapters:
        core, others = split_by_path([(name, statuses[name]) for name in chapter.exercises], chapter.optional)
        count = f"{sum(status == 'passed' for _, status in core):2} of {len(core):2}"
        optional: list[str | Text] = [" optional:", _signs(others)] if others else []
        say(f"{chapter.name:{width}}  {count} ", _signs(core), *optional)
    following = next_in_course(entries, catalog)
    advice = f" Next: {following}, in {catalog.exercises[following].chapter}." if following else ""
    say(f"\n{passes_in_words(list(statuses.items()), catalog.optional)}.{advice}")


def _signs(exercises: Exercises) -> Text:
    return Text().join(_sign(status) for _, status in exercises)


def _sign(status: str) -> Text:
    return Text(STATUS_LOOKS[status].sign, COLOURS.get(status, "red"))
