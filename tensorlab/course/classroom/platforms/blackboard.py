"""Blackboard's download of an assignment's files."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

from tensorlab.course.base.wording import printable
from tensorlab.course.classroom.people.claims import Claim
from tensorlab.course.classroom.platforms.handins import Children, Entry, Export, HandIn

# Week 3_alee_attempt_2025-03-01-12-51-51_work.ipynb. Each attempt has a receipt, with .txt for the file.
NAME = re.compile(r"(?P<front>.+_.+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<own>.+))")
RECEIPT = re.compile(r"^Name: *(?P<name>.+?) \((?P<login>[^()]+)\)\s*$", re.MULTILINE)
match = NAME.fullmatch


def read(children: Children, text_of: Callable[[Entry], str]) -> Export:
    matches = {name: found for name in children if (found := match(name))}
    receipts = {
        found["front"]: RECEIPT.search(text_of(children[name][0]))
        for name, found in matches.items()
        if not found["own"]
    }
    with_files = {found["front"] for found in matches.values() if found["own"]}
    title = _shared_title([found["front"] for found in matches.values()])
    export: Export = {}
    for name, found in matches.items():
        receipt = receipts.get(found["front"])
        login = printable(receipt["login"]) if receipt else found["front"].removeprefix(title)
        claim = Claim(printable(receipt["name"]) if receipt else login, "blackboard", login, {"login": login})
        # A receipt with no file beside it is all that this learner handed in.
        is_work = found["own"] or found["front"] not in with_files
        export[name] = HandIn([claim], children[name], found["own"] or "", _time(found)) if is_work else None
    return export


def _shared_title(fronts: list[str]) -> str:
    """A title and a username may both hold underscores. The title is the part that all the names share."""
    first = fronts[0] if fronts else ""
    ends = [underscore.end() for underscore in re.finditer("_", first)]
    return max((first[:end] for end in ends if all(f.startswith(first[:end]) for f in fronts)), default="")


def _time(found: re.Match[str]) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
    return None
