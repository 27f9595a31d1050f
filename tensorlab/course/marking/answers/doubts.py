"""When the short cut may not give the notebook's verdict, so that the notebook is replayed.

A wrong guess here that there is doubt costs a second. So these tests are rough, and lean that way.
"""

import ast
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from tensorlab.course.base.library import LIBRARIES
from tensorlab.course.marking.answers.files import File
from tensorlab.course.marking.answers.finding import EVERY_NAME, Answer, Code
from tensorlab.course.marking.answers.statements import Statement

UNSEEN_CODE = re.compile(r"%run\b|%%(write)?file\b|run_line_magic\(.run|(?<!\.)\b(exec|globals|setattr)\(")
FROM_IPYTHON = re.compile(r"_+|_i*\d*|In|Out|get_ipython|display")
WORD = re.compile(r"\w+")
KNOWN_PACKAGES = {*sys.stdlib_module_names, *LIBRARIES, "numpy", "scipy", "einops"}
FAILURES = ("failed", "error", "timeout")


class Doubts:
    def __init__(self, file: File, code: Code, is_exercise: Callable[[str], object]) -> None:
        self._file, self._code = file, code
        self._unseen = [number for number, cell in enumerate(file.cells) if UNSEEN_CODE.search(cell)]
        # As in a loop, in a function, or under another name. Then any cell may hold the last check.
        hiding = [statement.text for statement in code.statements if _hides_a_check(statement, is_exercise)]
        self._hides_checks = bool(self._unseen or hiding)
        self.names = set(WORD.findall("\n".join(hiding))) | file.verdicts.keys()  # Perhaps checked.

    def may_hold(self, name: str, stub: ast.FunctionDef | None) -> bool:
        """Whether the name may hold an attempt, by a `def` or in any other way."""
        code = self._code
        _, shown = self._file.verdicts.get(name, (0, "not_attempted"))
        changes = code.changes(name, stub)
        if shown != "not_attempted" or any(name in code.statements[at].functions for at in changes):
            return True
        is_checked = name in code.last_check or (self._hides_checks and name in self.words)
        # Code that is not seen may replace a stub, unless the check comes straight after it.
        is_open = self._unseen or code.touching[EVERY_NAME] or name in self._written_later
        is_prompt = code.last_check.get(name, 0) - 1 in code.touching[name] and not self._hides_checks
        return is_checked and bool(changes or (is_open and not is_prompt))

    def is_whole(self, answer: Answer) -> bool:
        """Whether nothing that the short cut leaves out can change the answer. If so, its pass stands."""
        code, name = self._code, str(answer.definition.defines)
        others = [at for at in code.touching[name] if at != answer.position]
        is_rebound = any(answer.position < at < answer.point for at in others + code.touching[EVERY_NAME])
        if is_rebound or any(code.statements[at].defines != name and at < answer.point for at in others):
            return False
        if not answer.definition.cell_parses or self._written_later & {name, *answer.needs}:
            return False
        if self._hides_checks:
            is_followed = bool(self._unseen) and self._unseen[-1] >= code.cell_of[answer.position]
            return not others and not is_followed and self.stands_alone(answer)
        return not self._shares_state(answer)

    def stands_alone(self, answer: Answer) -> bool:
        """Whether it needs nothing from the file but imports of well-known packages."""
        others = (statement for statement in answer.program if statement is not answer.definition)
        is_plain = _are_known(answer.imports) and all(map(self._is_known_import, others))
        return is_plain and all(self._is_a_slip(name, answer) for name in answer.missing)

    def shows_failure(self, answer: Answer) -> bool:
        """Whether a failure is stored under its check. That earns nothing, so it needs no proof."""
        cell, status = self._file.verdicts.get(str(answer.definition.defines), (None, ""))
        return status in FAILURES and cell == self._code.cell_of[answer.point]

    def cells_of(self, name: str, stub: ast.FunctionDef | None, answer: Answer | None) -> tuple[int, int]:
        """The cell that completes its last attempted `def`, or -1, and the last that may check it."""
        code = self._code
        defined = [at for at in code.changes(name, stub) if name in code.statements[at].functions]
        points = [answer.point] if answer else defined[-1:]
        ready = code.cell_of[points[0]] if points else -1
        checked = code.cell_of[code.last_check[name]] if name in code.last_check else 0
        shown, _ = self._file.verdicts.get(name, (0, ""))
        return ready, len(self._file.cells) - 1 if self._hides_checks else max(ready, checked, shown)

    def _is_a_slip(self, name: str, answer: Answer) -> bool:
        """Whether nothing at all can have defined a name: only the answer has that word."""
        if self._unseen or self._code.touching[EVERY_NAME] or FROM_IPYTHON.fullmatch(name):
            return False
        return self.words[name] == WORD.findall(answer.definition.text).count(name)

    def _shares_state(self, answer: Answer) -> bool:
        """Whether the answer's program makes an object, which a statement that is left out can reach."""
        own = [statement for statement in answer.program if not self._is_known_import(statement)]
        if all(map(_makes_no_object, own)):
            return False
        held = {name for statement in own for name in statement.binds} - answer.definition.binds
        above = enumerate(self._code.statements[: answer.point])
        left_out = (statement for at, statement in above if at not in answer.planned)
        return any(held & (statement.uses_now | statement.uses_later) for statement in left_out)

    def _is_known_import(self, statement: Statement) -> bool:
        is_import = bool(statement.binds) and statement.binds <= self._code.modules
        return is_import and _are_known(statement.imports)

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(WORD.findall("\n".join(self._file.cells)))

    @cached_property
    def _written_later(self) -> set[str]:
        return {name for statement in self._code.statements for name in statement.writes_later}


def _makes_no_object(statement: Statement) -> bool:
    if isinstance(statement.node, ast.Assign):
        return isinstance(statement.node.value, ast.Constant)
    return isinstance(statement.node, ast.FunctionDef) and not statement.uses_now


def _are_known(modules: Iterable[str]) -> bool:
    return all(module.partition(".")[0] in KNOWN_PACKAGES for module in modules)


def _hides_a_check(statement: Statement, is_exercise: Callable[[str], object]) -> bool:
    if statement.checks is not None:
        return not is_exercise(statement.checks)
    if "check" not in statement.text or statement.node is None:
        return False
    return any(
        getattr(node, "id", None) == "check"
        or getattr(node, "attr", None) == "check"
        or (isinstance(node, ast.alias) and node.name == "check" and node.asname is not None)
        for node in ast.walk(statement.node)
    )
