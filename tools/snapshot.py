"""Record what the course promises: its public names and signatures, its flags and its exercises' names.

python -m tools.snapshot

This only ever adds lines. To withdraw a promise, delete its line by hand.
"""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer.main

from tensorlab import course
from tensorlab.course import checking
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.commands import cli
from tensorlab.course.records.catalog import Catalog

SNAPSHOT = Path(__file__).resolve().parents[1] / "tests" / "compatibility" / "course_promises.txt"


def promises() -> set[str]:
    lines = {line for module in (course, course.explore, checking) for line in _names(module)}
    for method in ("hints", "mistake", "accepts", "gradients", "also"):
        lines.update(_signature(f"exercise.{method}", getattr(Exercise, method)))
    for name, command in typer.main.get_command(cli.app).commands.items():  # type: ignore[attr-defined]
        flags = [flag for parameter in command.params for flag in parameter.opts if flag.startswith("-")]
        lines.update(f"command {name} {flag}".strip() for flag in ["", *flags])
    return lines | {f"exercise {e.chapter} {e.name}" for e in Catalog().exercises.values()}


def recorded() -> set[str]:
    return set(SNAPSHOT.read_text(encoding="utf-8").splitlines()) if SNAPSHOT.exists() else set()


def _names(module: Any) -> Iterator[str]:
    for name in module.__all__:
        yield from _signature(f"{module.__name__}.{name}", getattr(module, name))


def _signature(name: str, value: Any) -> Iterator[str]:
    """A line for each parameter, so that adding one breaks nothing, but moving or renaming one does."""
    yield f"name {name}"
    if inspect.isfunction(value):
        for position, parameter in enumerate(inspect.signature(value).parameters.values()):
            place = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else position
            yield f"name {name} {place} {parameter.name}"
            if parameter.default is not parameter.empty:
                yield f"name {name} {place} {parameter.name} is optional"


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join(sorted(recorded() | promises())) + "\n", encoding="utf-8", newline="\n")
    print(f"Wrote {SNAPSHOT}")
