"""Brightspace's download of an assignment's files."""

import re
from contextlib import suppress
from datetime import datetime

from tensorlab.course.classroom.people.claims import Claim
from tensorlab.course.classroom.platforms.handins import Children, Export, HandIn

# A folder, 5501-7702 - Ann Lee - Mar 1, 2025 1251 PM, or a file with that in front.
# The first number is the learner's, and the second is the assignment's.
NAME = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\b20\d\d\b[^-]*?)(?: - (?P<own>.+))?")
match = NAME.fullmatch


def read(children: Children, _: object) -> Export:
    export: Export = {
        name: HandIn(
            [Claim(found["name"], "brightspace", found["id"])],
            children[name],
            found["own"] or "",
            _time(found),
        )
        for name in children
        if (found := match(name))
    }
    return export | {"index.html": None} if export else {}


def _time(found: re.Match[str]) -> datetime | None:
    """The colon is left out, so 1:05 is written 105. A date in another language is not read."""
    with_colon = re.sub(r"(\d{1,2})(\d\d) ([AP]M)$", r"\1:\2 \3", found["time"])
    for layout in ("%b %d, %Y %I:%M %p", "%d %B %Y %I:%M %p", "%d %b %Y %I:%M %p"):
        with suppress(ValueError):
            return datetime.strptime(with_colon, layout)
    return None
