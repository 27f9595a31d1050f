"""A worker's side of a replay: it runs the cells that it is sent, and reports on each `check` in doubt."""

import ast
import importlib
import os
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tensorlab.course.base import definitions
from tensorlab.course.base.library import callers_globals
from tensorlab.course.base.naming import name_meant
from tensorlab.course.checking.observing.deadline import Limit, OutOfTime
from tensorlab.course.checking.observing.observer import observe
from tensorlab.course.checking.observing.translation import LONGEST_TEXT
from tensorlab.course.marking.isolation.shell import start_shell
from tensorlab.course.marking.isolation.wire import Opening, Reached, Reply, Step

MOST_CHECKS = 20  # Of one exercise in one cell, which may be an endless loop.


class Replaying:
    def __init__(self, opening: Opening, send: Callable[[Reached | Reply], None]) -> None:
        self._opening, self._send = opening, send
        self._step, self._limit = Step("", 0, [], []), Limit(0)
        self._checks: Counter[str] = Counter()
        _lay_out(opening)
        self._shell = start_shell(self._check)
        if opening.is_script:
            self._shell.user_ns["__file__"] = os.path.abspath(opening.notebook[-1])

    def run(self, step: Step) -> None:
        self._step, self._limit = step, Limit(step.seconds)
        self._checks.clear()
        importlib.invalidate_caches()  # The cell before may have written a module a moment ago.
        with suppress(OutOfTime):
            self._limit.run(lambda: self._shell.run_cell(step.source, store_history=True))
        for name in step.due:
            if not self._checks[name]:
                self._observe(name, self._shell.user_ns.get(name), is_checked=False)

    def _check(self, answer: object, *, exercises: object = None) -> None:
        name = name_meant(answer, self._opening.exercises.__contains__)
        if name in self._step.watched and self._checks[name] < MOST_CHECKS:
            self._checks[name] += 1
            function = callers_globals().get(name) if isinstance(answer, str) else answer
            with self._limit.paused():
                self._observe(name, function, is_checked=True)

    def _observe(self, name: str, function: object, is_checked: bool) -> None:
        if callable(function):
            definition, text = definitions.definition_of(function, name), ""
            with suppress(RecursionError, ValueError):
                text = ast.unparse(definition) if definition else ""
            self._send(Reached(name, text[:LONGEST_TEXT], is_checked))
            self._send(Reply(0, observe(function, self._opening.tasks[name])))


def _lay_out(opening: Opening) -> None:
    """Make the scratch copy, and work in the notebook's folder, as a kernel does."""
    scratch = Path.cwd()
    for parts, content in opening.files.items():
        with suppress(OSError, ValueError):  # A name that this system refuses, or that leads outside.
            path = scratch.joinpath("work", *parts)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    with suppress(OSError, ValueError):
        home = scratch.joinpath("work", *opening.notebook[:-1])
        home.mkdir(parents=True, exist_ok=True)
        os.chdir(home)
    sys.path[sys.path.index(str(scratch))] = ""
