"""Holding the differences that a suite found against those that are known. Each must be in the other."""

from collections import Counter
from dataclasses import dataclass

from tests.backends.gpu_switch import REAL_GPU


@dataclass(frozen=True)
class Known:
    """Each of the subjects differs in this way, in each of the dtypes."""

    subjects: tuple
    dtypes: tuple
    what: str  # The first line of the difference. In "a != b", PyTorch's is on the left.
    why: str
    cases: int | None = None  # For each subject and dtype, where `what` could also describe a new fault.
    saying: str = ""  # Words from the rest of the difference: the call, or the error's message.
    device: str | None = None

    def covers(self, difference):
        return (
            difference.subject in self.subjects
            and difference.dtype in self.dtypes
            and difference.what == self.what
            and self.saying in difference.detail
        )


def complaints(differences, table, device, subjects=None):
    """The differences that are not in the table, and the table's entries that no longer hold.

    With `subjects`, only those were run, so only their entries are expected.
    """
    table = [entry for entry in table if entry.device in (None, device)]
    new = [each for each in differences if not any(entry.covers(each) for entry in table)]
    if REAL_GPU:
        # The table describes PyTorch's CPU kernels. Its GPU kernels round elsewhere, and differ elsewhere.
        return [f"Not known: {each}" for each in new if not each.what.endswith("rounding")]
    outdated = [text for entry in table for text in _outdated(entry, differences, subjects)]
    return [f"Not known: {each}" for each in new] + outdated


def _outdated(entry, differences, subjects):
    seen = Counter((each.subject, each.dtype) for each in differences if entry.covers(each))
    for subject in entry.subjects:
        for dtype in entry.dtypes if subjects is None or subject in subjects else ():
            name, count = " | ".join(filter(None, (subject, dtype, entry.what))), seen[subject, dtype]
            if not count:
                yield f"No longer applies, so remove it from known.py: {name}"
            elif entry.cases not in (None, count):
                yield f"known.py expects {entry.cases} cases, and there are {count}: {name}"
