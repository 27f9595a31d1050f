"""The short cut: finding an answer in a file, and the few other statements that it needs.

It follows only plain definitions and assignments. `doubts` says when that may not be the whole story.
"""

import ast
import builtins
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tensorlab.course.base import definitions
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.marking.answers.statements import DEFINITIONS, Statement

EVERY_NAME = "*"  # What `from math import *` binds.
MOST_BORROWED = 50


@dataclass
class Answer:
    definition: Statement
    program: list[Statement] = field(default_factory=list)  # What to run, in order, with the definition.
    position: int = 0  # The definition's.
    point: int = 0  # The position of its check, or its own if it has none.
    planned: set[int] = field(default_factory=set)  # The positions of the program.
    needs: set[str] = field(default_factory=set)  # The globals that the program reads.
    missing: set[str] = field(default_factory=set)  # Those that nothing is seen to define.
    borrowed: set[str] = field(default_factory=set)  # Those that are defined only further down.

    @property
    def fingerprint(self) -> str:
        node = self.definition.node
        return definitions.fingerprint(node) if isinstance(node, ast.FunctionDef) else ""

    @property
    def imports(self) -> list[str]:
        return sorted({module for statement in self.program for module in statement.imports})


class Code:
    """The top-level statements of one file. A position is an index into them."""

    def __init__(self, cells: Iterable[str]) -> None:
        numbered = [(number, each) for number, cell in enumerate(cells) for each in statements_of(cell)]
        self.statements = [statement for _, statement in numbered]
        self.cell_of = [number for number, _ in numbered]
        self.last_check = {each.checks: at for at, each in enumerate(self.statements) if each.checks}
        self.modules: set[str] = set()  # The names that imports bind, and other names for parts of them.
        self.touching: dict[str, list[int]] = defaultdict(list)  # What binds or changes each name.
        for position, statement in enumerate(self.statements):
            is_import = statement.imports and not isinstance(statement.node, DEFINITIONS)
            if is_import or statement.alias_of in self.modules:
                self.modules |= statement.binds
            # `torch.manual_seed(0)` in a lesson does not change `torch`.
            for name in statement.binds | statement.writes | (statement.calls_methods_of - self.modules):
                self.touching[name].append(position)
        self._histories: dict[str, tuple[list[int], list[int]]] = {}

    @property
    def names(self) -> set[str]:
        """Every function that it defines or checks."""
        return {name for statement in self.statements for name in statement.functions}.union(self.last_check)

    def changes(self, name: str, stub: ast.FunctionDef | None) -> list[int]:
        """What binds or changes an exercise's name, apart from its stub."""

        def is_stub(position: int) -> bool:
            node = self.statements[position].node
            return isinstance(node, ast.FunctionDef) and definitions.is_stub(node, stub)

        return [position for position in self.touching.get(name, ()) if not is_stub(position)]

    def attempt(self, name: str, stub: ast.FunctionDef | None) -> Answer | None:
        """The last attempted `def` above the last `check` of the name, or else the last in the file."""
        attempts = [at for at in self.changes(name, stub) if self.statements[at].defines == name]
        if not attempts:
            return None
        checked = [position for position in attempts if position < self.last_check.get(name, -1)]
        chosen = (checked or attempts)[-1]
        point = self.last_check[name] if checked else chosen
        return Answer(self.statements[chosen], position=chosen, point=point)

    def answer(self, name: str, stub: ast.FunctionDef | None) -> Answer | None:
        """That attempt, with its program."""
        if answer := self.attempt(name, stub):
            # `torch` says which library the inputs are made with, even if the answer never mentions it.
            needs = [(EVERY_NAME, answer.point), ("torch", answer.point)]
            positions = self._plan([answer.position], needs, answer)
            answer.program, answer.planned = [self.statements[at] for at in positions], set(positions)
        return answer

    def _plan(self, start: list[int], needs: list[tuple[str, int]], answer: Answer) -> list[int]:
        """These statements, and those that give each name the value that it had at its position."""
        chosen: set[int] = set()
        first: list[int] = []
        followed: set[tuple[str, int]] = set()  # No step is taken twice, so a long chain costs its length.

        def choose(positions: Iterable[int]) -> None:
            for at in (position for position in positions if position not in chosen):
                chosen.add(at)
                statement = self.statements[at]
                answer.needs |= statement.uses_now | statement.uses_later
                needs.extend((used, at) for used in sorted(statement.uses_now))
                needs.extend((used, answer.point) for used in sorted(statement.uses_later))

        choose(start)
        while needs:
            name, point = needs.pop()
            touching, binding = self._history(name)
            if name == answer.definition.defines and point >= answer.position:
                continue
            if binding and binding[0] < point:
                choose(self._above(name, point, followed))
            elif hasattr(builtins, name) or name in answer.borrowed:
                continue
            elif binding and (name != EVERY_NAME or answer.missing) and len(answer.borrowed) < MOST_BORROWED:
                # What is defined only further down runs first, so that it disturbs nothing above it.
                answer.borrowed.add(name)
                again = (at for at in binding[1:] if self.statements[at].replaces(name))
                end = next(again, len(self.statements))
                first += self._plan([at for at in touching if binding[0] <= at < end], [], answer)
            elif name in answer.needs:
                answer.missing.add(name)
        return first + sorted(chosen)

    def _above(self, name: str, point: int, followed: set[tuple[str, int]]) -> Iterator[int]:
        """Back from a point, to the statement that made the name afresh."""
        touching, _ = self._history(name)
        for index in reversed(range(bisect_left(touching, point))):
            if (name, at := touching[index]) in followed:
                return
            followed.add((name, at))
            yield at
            if name != EVERY_NAME and self.statements[at].replaces(name):
                return

    def _history(self, name: str) -> tuple[list[int], list[int]]:
        """What touches a name, and what binds it. A cell that cannot run counts only if no other does."""
        if name not in self._histories:
            everything = self.touching.get(name, [])
            for touching in ([at for at in everything if self.statements[at].cell_parses], everything):
                if binding := [at for at in touching if name in self.statements[at].binds]:
                    break
            self._histories[name] = touching, binding
        return self._histories[name]
