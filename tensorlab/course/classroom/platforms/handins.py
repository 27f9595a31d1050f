"""What a platform's reader is given, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeAlias

from tensorlab.course.classroom.people.claims import Claim
from tensorlab.course.marking.answers.files import File


@dataclass
class Entry:
    """A file whose content has been put aside on disk, so that a large class needs no more memory."""

    file: File
    exercises: frozenset[str]  # Those that it defines or checks.


@dataclass
class HandIn:
    """One file or folder of an export, with whose it is."""

    claims: list[Claim]  # A team has several.
    entries: list[Entry]
    own_name: str = ""  # What the learner called it, if the platform has put more in front.
    time: datetime | None = None  # If the platform says.
    upload: int = 0  # The platform's count of uploads, if it keeps one.
    late: bool = False
    depth: int = 1  # How many parts of each file's path lead to it.


Children: TypeAlias = dict[str, list[Entry]]  # The files and folders that lie side by side, by name.
# A reader judges them as a whole. It gives the hand-in that each one is, or None for the platform's own
# files. If the export is not its platform's, it gives nothing.
Export: TypeAlias = dict[str, HandIn | None]
Reader: TypeAlias = Callable[[Children, Callable[[Entry], str]], Export]


def grouped(entries: list[Entry], depth: int) -> Children:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.file.parts[depth]].append(entry)
    return dict(groups)
