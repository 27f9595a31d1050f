"""Gradescope's export of submissions: a folder for each, and one file that says whose they are."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

import yaml

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import printable
from tensorlab.course.classroom.people.claims import Claim
from tensorlab.course.classroom.platforms.handins import Children, Entry, Export, HandIn

METADATA = "submission_metadata.yml"
match = re.compile(r"submission_\d+").fullmatch


def read(children: Children, text_of: Callable[[Entry], str]) -> Export:
    if METADATA not in children:
        return {}
    entry = children[METADATA][0]
    try:
        # Every value stays text, so that a student's number keeps its leading zeros.
        listed = yaml.load(text_of(entry), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        export: Export = {
            name: HandIn(list(map(_claim, facts[":submitters"])), children[name], time=_time(facts))
            for name, facts in listed.items()
            if name in children and facts[":submitters"]
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise Unusable(f"{entry.file.name} is damaged, so nobody knows whose the files are.") from error
    return export | {METADATA: None}


def _claim(submitter: dict[str, str]) -> Claim:
    given = {
        kind: printable(submitter.get(key, "")) for kind, key in (("number", ":sid"), ("email", ":email"))
    }
    aliases = {kind: value for kind, value in given.items() if value}
    return Claim(printable(submitter[":name"]), "gradescope", next(iter(aliases.values()), ""), aliases)


def _time(facts: dict[str, Any]) -> datetime | None:
    """Ruby writes 2025-03-01 20:51:51.123456789 Z."""
    found = re.fullmatch(r"(\S+ [\d:]+)[.\d]* ?(Z|[-+]\d\d:\d\d)?", facts.get(":created_at", ""))
    try:
        return found and datetime.fromisoformat(found[1] + (found[2] or ""))  # type: ignore[return-value]
    except ValueError:
        return None
