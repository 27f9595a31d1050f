"""Finding an answer in a file, and the few other statements that it needs."""

import ast
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from tensorlab.course.base import definitions
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.marking.answers.statements import Statement

EVERY_NAME = "*"  # What `from math import *` binds.


@dataclass
class Answer:
    definition: Statement
    program: list[Statement]  # What to run, in order. The definition is among it.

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
        self._statements = [statement for cell in cells for statement in statements_of(cell)]
        self._definitions: dict[str, list[int]] = defaultdict(list)
        self._last_check: dict[str, int] = {}
        for position, statement in enumerate(self._statements):
            if statement.defines:
                self._definitions[statement.defines].append(position)
            self._last_check |= dict.fromkeys(statement.checks, position)

    @property
    def names(self) -> set[str]:
        """Every function that it defines or checks."""
        return {*self._definitions, *self._last_check}

    def attempts(self, name: str, stub: ast.FunctionDef | None) -> list[int]:
        def is_attempt(position: int) -> bool:
            node = self._statements[position].node
            return not (isinstance(node, ast.FunctionDef) and definitions.is_stub(node, stub))

        return list(filter(is_attempt, self._definitions.get(name, ())))

    def answer(self, name: str, stub: ast.FunctionDef | None) -> Answer | None:
        """The last attempt above the last `check` of the name, or else the last attempt."""
        attempts = self.attempts(name, stub)
        if not attempts:
            return None
        checked = [position for position in attempts if position < self._last_check.get(name, -1)]
        chosen = (checked or attempts)[-1]
        point = self._last_check[name] if checked else chosen + 1
        definition = self._statements[chosen]
        # `torch` says which library the inputs are made with, even if the answer never mentions it.
        needs = [(used, point) for used in (definition.uses_later | {"torch"}) - {name}]
        needs += [(used, chosen) for used in definition.uses_now]
        positions = self._plan([chosen], needs, answer=name, taken=set())
        return Answer(definition, [self._statements[position] for position in positions])

    def _plan(
        self, start: list[int], needs: list[tuple[str, int]], answer: str, taken: set[int]
    ) -> list[int]:
        """The statements that give each name the value that it had at the position paired with it.

        `taken` holds the definitions from further down that have been planned already.
        """
        chosen, first, seen = set(start), [], set()
        while needs:
            needs.sort()  # Sets have no order, and the plan must not vary from run to run.
            name, point = need = needs.pop()
            if need in seen or (name == answer and point > start[0]):
                continue
            seen.add(need)
            above, below = self._history(name, point)
            chosen.update(above)
            needs += [(used, at) for at in above for used in self._statements[at].uses_now]
            needs += [(used, point) for at in above + below for used in self._statements[at].uses_later]
            # What is defined only further down runs first, so that it disturbs nothing above it.
            if below and below[0] not in taken:
                taken.add(below[0])
                own = [(used, at) for at in below for used in self._statements[at].uses_now]
                first += self._plan(below, own, answer, taken)
        return first + sorted(chosen)

    def _history(self, name: str, point: int) -> tuple[list[int], list[int]]:
        """What made the name what it was at a point, or failing that, what first defines it below."""
        everything = sorted(self._touching.get(name, []) + self._touching.get(EVERY_NAME, []))
        ran = [position for position in everything if self._statements[position].cell_parses]
        positions = ran if self._binding(name, ran) else everything
        split = bisect_left(positions, point)
        above, below = positions[:split], positions[split:]
        if self._binding(name, above):
            fresh = [position for position in above if self._statements[position].replaces(name)]
            return above[above.index(fresh[-1]) :] if fresh else above, []
        binding = self._binding(name, below)
        if not binding:
            return [], []
        again = [position for position in binding[1:] if self._statements[position].replaces(name)]
        end = below.index(again[0]) if again else len(below)
        return [], below[below.index(binding[0]) : end]

    def _binding(self, name: str, positions: list[int]) -> list[int]:
        return [position for position in positions if {name, EVERY_NAME} & self._statements[position].binds]

    @cached_property
    def _touching(self) -> dict[str, list[int]]:
        """For each name, the statements that bind or change it."""
        touching: dict[str, list[int]] = defaultdict(list)
        functions: dict[str, Statement] = {}
        imports = [statement for statement in self._statements if statement.imports and not statement.defines]
        modules = {name for statement in imports for name in statement.binds}
        for position, statement in enumerate(self._statements):
            if statement.defines:
                functions[statement.defines] = statement
            if statement.alias_of in modules:
                modules |= statement.binds
            changed = set(statement.may_change)
            for name in statement.calls.keys() & functions.keys():
                effects, parameters = functions[name].side_effects, functions[name].parameters
                changed |= effects - parameters
                if effects & parameters:
                    changed |= statement.calls[name]
            # `torch.ones(3)` in a lesson does not change `torch`.
            for name in statement.binds | statement.sets_attributes_of | (changed - modules):
                touching[name].append(position)
        return touching
