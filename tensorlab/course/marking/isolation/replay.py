"""The grader's side of a replay: it sends a notebook cell by cell, and judges each check that is reached."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from tensorlab.course.base import definitions
from tensorlab.course.checking.checker import Checker, Verdict
from tensorlab.course.marking.isolation.runner import GARBLED, Worker, WorkerLost, judge_reply
from tensorlab.course.marking.isolation.sandbox import Sandbox
from tensorlab.course.marking.isolation.wire import Opening, Reached, Reply, Step

NOTEBOOK_SECONDS = 60  # Of processor time, for the cells. Each answer in doubt adds to it.
CELL_SECONDS = 10
CELLS_SHARE = 0.25  # Of what is left, so that endless cells always leave time for those below them.
SHORTEST_CELL_SECONDS = 0.25
CHECKS_PAID_FOR = 3  # Of each exercise, at its full limit.
RESTART_SECONDS = 3  # What a lost worker costs the notebook.


@dataclass
class Question:
    """An exercise whose verdict is in doubt."""

    checker: Checker
    stub: ast.FunctionDef | None
    ready: int  # The cell after which the answer is observed, if no check of it has been reached.
    last: int  # The last cell that may hold its check.


@dataclass
class Finding:
    verdict: Verdict
    definition: str  # As the worker reports it. It is only shown.
    is_checked: bool  # Whether the notebook's own `check` asked for it.


class Replay:
    def __init__(self, opening: Opening, cells: Sequence[str], questions: dict[str, Question]) -> None:
        self._opening, self._cells, self._questions = opening, list(cells), questions
        self._findings: dict[str, Finding] = {}
        self._fatal: set[tuple[int, str]] = set()  # The checks that ended a worker, with their cells.
        self._reached = 0  # The cell that the last worker got to. Those above it need no second look.
        limits = (question.checker.task.time_limit for question in questions.values())
        self._seconds = NOTEBOOK_SECONDS + CHECKS_PAID_FOR * sum(limits)

    def findings(self, sandbox: Sandbox) -> dict[str, Finding]:
        """What the last check of each exercise shows. One that is never reached is left out."""
        while self._is_unfinished(self._reached):
            worker = Worker(sandbox)
            try:
                try:
                    worker.prepare(self._opening)
                except WorkerLost:  # One of the imports is to blame. Its own cell will show which.
                    if not self._opening.imports:
                        break
                    self._opening.imports = []
                    raise
                self._run(worker)
                break
            except WorkerLost:
                self._seconds -= RESTART_SECONDS
            finally:
                worker.kill()
        return self._findings

    def _run(self, worker: Worker) -> None:
        for number, source in enumerate(self._cells):
            if not self._is_unfinished(max(number, self._reached)):
                return
            watched = self._watched(number) if number >= self._reached else []
            self._reached = max(number, self._reached)
            due = [name for name in watched if self._questions[name].ready == number]
            seconds = min(CELL_SECONDS, self._seconds * CELLS_SHARE)
            step = Step(source, seconds, watched, [name for name in due if name not in self._findings])
            self._run_cell(worker, number, step)

    def _run_cell(self, worker: Worker, number: int, step: Step) -> None:
        worker.send(step)
        reached = None
        try:
            while (message := self._receive(worker, step.seconds)) is not None:
                if not isinstance(message, Reached) or message.name not in step.watched:
                    raise WorkerLost(Verdict("error", GARBLED))
                reached, checker = message, self._questions[message.name].checker
                reply = self._receive(worker, checker.task.time_limit)
                if not isinstance(reply, Reply):
                    raise WorkerLost(Verdict("error", GARBLED))
                self._note(reached, judge_reply(checker, reply))
                reached = None
        except WorkerLost as lost:
            # The next worker leaves out what ended this one, so that it costs only its own check or cell.
            if reached:
                self._note(reached, lost.verdict)
                self._fatal.add((number, reached.name))
            else:
                self._cells[number] = ""
            raise

    def _receive(self, worker: Worker, seconds: float) -> object:
        if self._seconds <= 0:
            raise WorkerLost(Verdict("timeout"))
        try:
            return worker.receive(seconds)
        finally:
            self._seconds -= worker.last_wait

    def _note(self, reached: Reached, verdict: Verdict) -> None:
        """As in saved progress, a stub erases no verdict."""
        statements = getattr(definitions.parse(reached.definition), "body", None) or [None]
        definition, stub = statements[0], self._questions[reached.name].stub
        if not (isinstance(definition, ast.FunctionDef) and definitions.is_stub(definition, stub)):
            self._findings[reached.name] = Finding(verdict, reached.definition, reached.is_checked)

    def _watched(self, number: int) -> list[str]:
        waiting = (name for name, question in self._questions.items() if question.last >= number)
        return [name for name in waiting if (number, name) not in self._fatal]

    def _is_unfinished(self, number: int) -> bool:
        has_time = self._seconds * CELLS_SHARE >= SHORTEST_CELL_SECONDS
        return has_time and bool(self._watched(number) or self._watched(number + 1))
