"""Moodle: its downloads of submissions, and the feedback that it takes back."""

import re

from tensorlab.course.classroom.people.claims import Claim
from tensorlab.course.classroom.platforms.handins import Children, Export, HandIn

# A folder, Ann Lee_12_assignsubmission_file, or a file with that in front. A default team has no number.
NAME = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)(?:_(?P<own>.*))?")
match = NAME.fullmatch


def read(children: Children, _: object) -> Export:
    matches = {name: found for name in children if (found := match(name))}
    # Moodle puts the group in front of every name, as in "Team A-Ann Lee", or of none.
    has_groups = all("-" in found["name"] for found in matches.values())
    return {
        name: HandIn([_claim(found, has_groups)], children[name], own_name=found["own"] or "")
        for name, found in matches.items()
    }


def _claim(found: re.Match[str], has_groups: bool) -> Claim:
    name = found["name"]
    readings = [name[dash.end() :] for dash in re.finditer("-", name)] if has_groups else []
    return Claim(name, "moodle", found["id"] or "", readings=readings)


def feedback_name(claim: Claim) -> str:
    """Moodle splits this at underscores, and goes by the participant's number."""
    name = re.sub(r'[_/\\:*?"<>|]', " ", claim.name).lstrip(".~ ")
    return f"{name}_{claim.id}_assignsubmission_file_feedback.html"
