"""Canvas: its downloads of submissions, its gradebook, and the feedback that it takes back."""

import re
from collections import Counter

from tensorlab.course.classroom.people.claims import Claim, letters
from tensorlab.course.classroom.platforms.handins import Children, Export, HandIn

NUMBER, LATE = r"[1-9]\d*", r"(?P<late>LATE_|late_)?"
UPLOAD_OR_TEXT = rf"_(?:(?P<upload>{NUMBER})_(?P<own>.+)|(?:text|link)\.html)"
FORMS = [
    re.compile(pattern)
    for pattern in (
        # anon_Xk3Fp_4567_work.ipynb
        rf"(?P<name>){LATE}(?P<id>anon_[0-9A-Za-z]{{5}}){UPLOAD_OR_TEXT}",
        # lee_ann123_question_55_4567_work.ipynb
        rf"(?P<name>[-\w]*?)(?P<late>)(?P<id>{NUMBER})_question_{NUMBER}_(?P<upload>{NUMBER})_(?P<own>.+)",
        # leeann_LATE_123_4567_work.ipynb, and leeann_123_text.html
        rf"(?P<name>[^_ ]*?(?:_[^\d_ ]+)*?)_{LATE}(?P<id>{NUMBER}){UPLOAD_OR_TEXT}",
    )
]
DATE_AND_TIME = re.compile(r"_20\d\d[01]\d[0-3]\d_[0-2]\d[0-5]\d(\d\d)?_")
ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)")  # A column of the gradebook.


def match(name: str) -> re.Match[str] | None:
    found = next(filter(None, (form.fullmatch(name) for form in FORMS)), None)
    is_lower_case = found and found["name"] == found["name"].lower()  # Canvas makes it so.
    return found if is_lower_case and not DATE_AND_TIME.search(name) else None


def read(children: Children, _: object) -> Export:
    matches = {name: found for name in children if (found := match(name))}
    work = [name for name, entries in children.items() if any(entry.file.matters for entry in entries)]
    is_mostly_ours = 2 * len(matches.keys() & work) >= len(work)
    if not (matches and is_mostly_ours and _numbers_fit(matches, children)):
        return {}
    return {
        name: HandIn(
            [Claim(found["name"] or found["id"], "canvas", found["id"])],
            children[name],
            own_name=found["own"] or "",
            upload=int(found["upload"] or 0),
            late=bool(found["late"]),
        )
        for name, found in matches.items()
    }


def _numbers_fit(matches: dict[str, re.Match[str]], children: Children) -> bool:
    """Names that people make up, such as cs_101_2025_ann.ipynb, have two numbers too, but not Canvas's."""
    uploads = [found["upload"] for found in matches.values() if found["upload"]]
    owners = {(found["id"], letters(found["name"])) for found in matches.values()}
    if len(set(uploads)) < len(uploads) or len({id for id, _ in owners}) < len(owners):
        return False
    if len(owners) > 1:
        return True
    # One learner, who would have answered the same exercise in files of different names.
    answers = {
        (exercise, re.sub(r"(-\d+| \(\d+\))?(\.\w+)*$", "", found["own"] or ""))
        for name, found in matches.items()
        for entry in children[name]
        for exercise in entry.exercises
    }
    return max(Counter(exercise for exercise, _ in answers).values(), default=0) <= 1


def feedback_name(claim: Claim, upload: int) -> str:
    """Canvas takes the first two numbers for the learner and for one of the files that they uploaded."""
    if claim.id.startswith("anon_"):
        return f"{claim.id}_{upload}_feedback.html"
    return f"{re.sub(r'[0-9]', '', letters(claim.name)) or 'learner'}_{claim.id}_{upload}_feedback.html"
