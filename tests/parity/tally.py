"""Counting the cases of a suite that agree, and keeping those that do not."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Difference(NamedTuple):
    subject: str
    dtype: str | None
    what: str
    detail: str

    def __str__(self):
        return " | ".join(filter(None, self))


@dataclass
class Tally:
    agreed: int = 0
    differences: list = field(default_factory=list)
    left_out: Counter = field(default_factory=Counter)
    judged_by: Counter = field(default_factory=Counter)  # Of those that agreed, the ones that needed a rule.

    def count(self, subject, found, dtype=None, case=""):
        if found is None:
            self.agreed += 1
        else:
            what, _, detail = found.partition("\n")
            self.differences.append(Difference(subject, dtype, what, f"{case} {detail}".strip()))

    @property
    def total(self):
        return self.agreed + len(self.differences)
