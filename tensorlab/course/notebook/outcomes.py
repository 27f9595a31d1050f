"""Run a few lines of code on their own, and say what they give. Predictions and drills are marked by this."""

import ast
import io
import math
import re
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from tensorlab.course.base.library import is_tensor, short_name
from tensorlab.course.base.surroundings import default_settings


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    printed: str | None = None  # Set when the code prints its result instead of ending in one.
    error: Exception | None = None

    def __str__(self) -> str:
        if self.error is not None:
            return f"{type(self.error).__name__}: {self.error}"
        return repr(self.value) if self.printed is None else self.printed

    def matches(self, answer: str) -> bool:
        """Whether an answer such as "[4, 3]", "float32" or "RuntimeError" describes this outcome."""
        answer = answer.strip()
        if self.error is not None:
            return answer.lower() in ("error", "an error") or answer == type(self.error).__name__
        spellings = {str(self)} if self.printed is not None else {repr(self.value), str(self.value)}
        if type(self.value).__name__ == "dtype":
            spellings.add(short_name(self.value))
        if _unspaced(answer) in map(_unspaced, spellings):
            return True
        try:
            return self.printed is None and _equal(_literal(answer), self.value)
        except (SyntaxError, ValueError, TypeError):
            return False


def run(code: str, torch: Any) -> Outcome:
    """Run code that sees only torch, nn, np and math. Its result is its last expression."""
    statements = ast.parse(code).body
    last = statements.pop() if statements and isinstance(statements[-1], ast.Expr) else None
    names = {"torch": torch, "nn": torch.nn, "np": np, "math": math, "__name__": "__main__"}
    printed, value = io.StringIO(), None
    with default_settings(torch), redirect_stdout(printed):
        try:
            exec(compile(ast.Module(statements, []), "<question>", "exec"), names)
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), "<question>", "eval"), names)
        except Exception as error:
            return Outcome(error=error)
    if value is None and printed.getvalue():
        return Outcome(printed=printed.getvalue().rstrip())
    return Outcome(value)


def _unspaced(words: str) -> str:
    return "".join(words.split())


def _literal(answer: str) -> Any:
    # Python has no literal for these two, so they are compared as words.
    return ast.literal_eval(re.sub(r"(?<![\w'\"])(-?inf|nan)\b", r"'\1'", answer))


def _equal(answer: Any, value: Any) -> bool:
    if is_tensor(value) or isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        same_length = isinstance(answer, list | tuple) and len(answer) == len(value)
        return same_length and all(map(_equal, answer, value))
    if isinstance(value, bool) or isinstance(answer, bool):
        return answer is value
    if isinstance(value, float):
        if not math.isfinite(value):
            return answer == str(value)
        tolerance = 0 if answer == 0 else 5.1e-5 * min(1, abs(value) * 100)  # Four decimals, as printed.
        is_number = isinstance(answer, int | float)
        return is_number and math.isclose(answer, value, rel_tol=1e-7, abs_tol=tolerance)
    return type(answer) in (type(value), float) and bool(answer == value)
