"""Estimate how long each chapter takes, on its core path and in its optional parts.

python -m tools.pacing [NOTEBOOK_OR_TEXT ...]      with one file, also list its sections
"""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from tensorlab.course.records.catalog import OPTIONAL
from tools.notebook import chapters, code_cells, read

WORDS_A_MINUTE = 100  # Of prose and of lesson code, for someone who runs each cell and looks at its output.
MINUTES_BY_STARS = {1: 4, 2: 8, 3: 14}
HEADING = re.compile(r"(?m)^(?=###? )")
EXERCISE = re.compile(r"### Exercise: `(\w+)` (★+)")


@dataclass
class Piece:
    """A code cell, or the prose between two headings or cells."""

    text: str
    is_code: bool
    is_optional: bool
    section: str

    @property
    def minutes(self) -> float:
        exercise = EXERCISE.match(self.text)
        reading = len(re.findall(r"\S*\w\S*", self.text)) / WORDS_A_MINUTE
        return reading + (MINUTES_BY_STARS[len(exercise[2])] if exercise else 0)


def pieces(notebook: NotebookNode) -> Iterator[Piece]:
    """A `##` or `###` heading holds until the next of its level or above. An exercise ends with its stub."""
    section = subsection = exercise = ""
    for cell in notebook.cells:
        if cell is code_cells(notebook)[0]:  # It only says whether the course is installed.
            continue
        is_code = cell.cell_type == "code"
        for text in [cell.source] if is_code else filter(None, HEADING.split(cell.source)):
            line = "" if is_code else text.partition("\n")[0]
            if EXERCISE.match(line):
                exercise = line
            elif line.startswith("### "):
                subsection = line
            elif line.startswith("## "):
                section, subsection = line, ""
            is_optional = any(heading.endswith(OPTIONAL) for heading in (section, subsection, exercise))
            yield Piece(text, is_code, is_optional, exercise or subsection or section)
        if is_code:
            exercise = ""


def minutes(parts: Iterable[Piece]) -> tuple[float, float]:
    """On the core path, and off it."""
    totals = [0.0, 0.0]
    for piece in parts:
        totals[piece.is_optional] += piece.minutes
    return totals[0], totals[1]


def main(arguments: list[str]) -> None:
    paths = [Path(argument) for argument in arguments] or chapters()
    everything = {path.stem: list(pieces(read(path))) for path in paths}
    if len(paths) == 1:
        sections: Counter[str] = Counter()
        for piece in everything[paths[0].stem]:
            sections[piece.section] += round(piece.minutes * 60)
        for heading, seconds in sections.items():
            print(f"{seconds / 60:5.1f}  {heading or 'The opening'}")
    print(f"{'Minutes':22}{'core':>6}{'optional':>10}")
    everything["In all"] = [piece for parts in everything.values() for piece in parts]
    for name, parts in everything.items():
        print("{:22}{:6.0f}{:10.0f}".format(name, *minutes(parts)))


if __name__ == "__main__":
    main(sys.argv[1:])
