"""Verdicts and progress, printed in a terminal."""

import itertools
import textwrap
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from tensorlab.course.base.wording import in_words
from tensorlab.course.marking.work import Mark
from tensorlab.course.pictures.progress_page import STATUS_LOOKS
from tensorlab.course.records.catalog import Catalog
from tensorlab.course.records.progress import Entries, next_exercise

COLOURS = {"passed": "green", "not_attempted": "dim"}


def say(*parts: str | Text, error: bool = False) -> None:
    """Print text as it is: a learner's square brackets are not markup, and escape codes are not obeyed."""
    safe = (part if isinstance(part, Text) else part.replace("\x1b", "?") for part in parts)
    Console(stderr=error, markup=False, highlight=False, emoji=False, soft_wrap=True).print(*safe)


def print_marks(marks: Sequence[Mark]) -> None:
    untouched = []
    for chapter, group in itertools.groupby(marks, lambda mark: mark.exercise.chapter):
        members = list(group)
        if all(mark.answer is None for mark in members):
            untouched.append(chapter)
            continue
        say(Text(f"{chapter}: {_passed(members)} of {len(members)} passed", "bold"))
        for mark in members:
            status = mark.verdict.status
            say(" ", _sign(status), f"{mark.exercise.name}: {status.replace('_', ' ')}")
            if mark.verdict.message:
                say(textwrap.indent(mark.verdict.message, " " * 6))
    if untouched:
        say(f"Nothing is attempted in {in_words(untouched)}.")
    say(f"\n{_passed(marks)} of {len(marks)} passed.")


def print_progress(catalog: Catalog, entries: Entries) -> None:
    saved = {name: entry["status"] for name, entry in entries.items() if "status" in entry}
    width = max(len(chapter.name) for chapter in catalog.chapters)
    for chapter in catalog.chapters:
        statuses = [saved.get(name, "not_attempted") for name in chapter.exercises]
        count = f"{statuses.count('passed'):2} of {len(statuses):2}"
        say(f"{chapter.name:{width}}  {count} ", Text().join(map(_sign, statuses)))
    exercises = catalog.exercises
    following = next_exercise(entries, list(exercises))
    advice = f" Next: {following}, in {exercises[following].chapter}." if following else ""
    say(f"\n{sum(saved.get(name) == 'passed' for name in exercises)} of {len(exercises)} passed.{advice}")


def _passed(marks: Sequence[Mark]) -> int:
    return sum(mark.verdict.status == "passed" for mark in marks)


def _sign(status: str) -> Text:
    return Text(STATUS_LOOKS[status].sign, COLOURS.get(status, "red"))
