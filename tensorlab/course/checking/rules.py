"""Rules on how an answer may be written. Each is judged from plain data about a run."""

import builtins
import difflib
from collections.abc import Callable
from dataclasses import dataclass

from tensorlab.course.base.wording import in_words
from tensorlab.course.checking.operations import EINOPS, WAYS_OUT, canonical, known_operations
from tensorlab.course.checking.plain_data import DTYPES, Case, Run
from tensorlab.course.checking.values import to_arrays

GROWTH_ALLOWED = 7  # A branch, or a loop over dimensions, may run a few more times on a larger input.
LITERAL_NAMES = {
    *DTYPES,
    *("torch", "Size", "device", "float", "double", "half", "long", "int", "short", "strided", "sparse_coo"),
    *("math", "np", "nan", "inf", "pi", "dict", "list", "tuple", "str", "print"),
    *(name for name in vars(builtins) if name.endswith("Error")),
}


@dataclass(frozen=True)
class Breach:
    what: str  # The same for two answers that break a rule in the same way.
    message: str


class Rule:
    counts_work = False
    watches_operations = False
    measures_tensors = False
    statement = ""  # For a notebook that is made from the declarations.

    def breach(self, run: Run, cases: list[Case]) -> Breach | None:
        raise NotImplementedError


class NoLoops(Rule):
    """No Python work for each element or row: no step may run more often on a larger input."""

    counts_work = True
    statement = "Use no loops over elements or rows."

    def breach(self, run: Run, cases: list[Case]) -> Breach | None:
        for small, large in zip(run.work[::2], run.work[1::2], strict=False):
            for step, count in large.items():
                if count - small.get(step, 0) <= GROWTH_ALLOWED:
                    continue
                kind, _, line = step.partition(": ")
                if kind in WAYS_OUT:
                    where = "NumPy" if kind == "numpy" else "a Python list"
                    problem = f"`{line}` moves the elements out to {where}"
                else:
                    problem = f"`{line}` does Python work for each element or row"
                advice = "Let tensor operations handle them all at once."
                return Breach("loop", f"This exercise allows no loops, and {problem}. {advice}")
        return None


class OperationRule(Rule):
    watches_operations = True
    wording = "Use {}."
    conjunction = "or"

    def __init__(self, *operations: str) -> None:
        self.operations = list(dict.fromkeys(map(canonical, operations)))
        listed = _listed(self.operations, self.conjunction) if operations else "no tensor operations"
        self.statement = self.wording.format(listed)
        for name in operations:
            if canonical(name) not in known_operations():
                close = difflib.get_close_matches(canonical(name), sorted(known_operations()), n=1)
                advice = f" Did you mean {close[0]!r}?" if close else ""
                raise ValueError(f"{type(self).__name__.lower()}: there is no operation {name!r}.{advice}")


class Only(OperationRule):
    """Use no operation but these. The operator, the method and the function count as one."""

    wording, conjunction = "Use only these: {}.", "and"

    def breach(self, run: Run, cases: list[Case]) -> Breach | None:
        extra = [name for name in run.operations if name not in (*self.operations, EINOPS)]
        if not extra:
            return None
        allowed = f"only {_listed(self.operations)}" if self.operations else "no tensor operations"
        return Breach(f"used {extra}", f"This exercise allows {allowed}. You used {_listed(extra)}.")


class Forbid(OperationRule):
    """Use none of these operations."""

    wording = "Do not use {}."

    def breach(self, run: Run, cases: list[Case]) -> Breach | None:
        used = [name for name in run.operations if name in self.operations]
        if not used:
            return None
        return Breach(f"used {used}", f"This exercise is to be solved without {_listed(used)}.")


class Uses(OperationRule):
    """Use at least one of these operations."""

    def breach(self, run: Run, cases: list[Case]) -> Breach | None:
        if set(run.operations) & set(self.operations):
            return None
        return Breach("unused", f"This exercise is to be solved with {_listed(self.operations, 'or')}.")


class SmallerThan(Rule):
    """Make no tensor as large as the one that `words` describes, which has `elements(*inputs)` elements."""

    watches_operations = measures_tensors = True

    def __init__(self, words: str, elements: Callable[..., int]) -> None:
        self._words, self._elements = words, elements
        self.statement = f"Solve it without {words}."

    def breach(self, run: Run, cases: list[Case]) -> Breach | None:
        # On some cases even the result is that large, so only an answer that always makes one is in breach.
        for case, seen in zip(cases, run.observations, strict=True):
            if not seen.failure and seen.largest < self._elements(*to_arrays(case.arguments)):
                return None
        return Breach("large", f"This exercise is to be solved without {self._words}, and you made one.")


class WrittenDown(Rule):
    """A prediction is written down, not computed."""

    def breach(self, run: Run, cases: list[Case]) -> Breach | None:
        computed = [name for name in run.names if name not in LITERAL_NAMES]
        if not computed:
            return None
        return Breach(
            "computed",
            'A prediction is a value that you write down, such as `[4, 3]` or `"RuntimeError"`. '
            f"Yours uses {_listed(computed)} to work it out.",
        )


def _listed(names: list[str], conjunction: str = "and") -> str:
    return in_words(["indexing" if name == "index" else f"`{name}`" for name in names], conjunction)


no_loops = NoLoops()
only, forbid, uses, smaller_than = Only, Forbid, Uses, SmallerThan
