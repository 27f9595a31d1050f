"""Reading a class list, so that a learner who handed in nothing still gets a row."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tensorlab.course.classroom.people.claims import Claim, Source
from tensorlab.course.classroom.people.tables import Row, Table, TextFile, tidy, unguarded

FULL_NAME = ("full name", "fullname", "student name", "student", "learner", "姓名", "学生")
FIRST_NAME = ("first name", "firstname", "given name", "forename", "first", "名")
MIDDLE_NAME = ("middle name", "middlename")
LAST_NAME = ("last name", "lastname", "surname", "family name", "last", "姓")
ALIASES = {
    "number": ("sis user id", "id number", "student id", "student number", "sid", "orgdefinedid", "学号"),
    "login": ("sis login id", "username", "user name", "login"),
    "email": ("email", "email address", "e-mail", "e-mail address"),
}
OTHER_IDS = ("id", "user id", "identifier")  # The institution's, unless the table is a platform's.
NOT_A_PERSON = re.compile(
    r"(points possible|student, test|test student|sum|count|min(imum)?|max(imum)?|合计|总计|平均分?"
    r"|((class|overall|group|grand) )?(totals?|averages?|mean|median))( \(.*\))?:?|#.*"
)
SEVERAL_COLUMNS = re.compile(r"[;\t|]|,.*,|,.*[\d@]|[\d@].*,")  # "Lee, Ann" is only a name.
PARTICIPANT = re.compile(r"Participant ?(\d+)")


@dataclass
class Roster:
    source: Source
    notice: str  # For the teacher to check, if the file's encoding was not certain.
    table: Table | None
    rows: list[tuple[Row, Claim]]  # The table's rows that are people.

    @property
    def platform(self) -> str:
        return self.source.claims[0].platform


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    """A table with a header, such as a gradebook's export, or else a name on each line."""
    file = TextFile(path, encoding)
    table = file.table(
        lambda headings: not headings.isdisjoint({*FULL_NAME, *LAST_NAME, "name", "identifier"})
    )
    if table:
        rows = [(row, _claim(row.values, table.headings)) for row in table.rows]
    elif wide := [line for line in file.lines if SEVERAL_COLUMNS.search(line.strip())]:
        raise file.refusal(
            f"has columns, as in {wide[0]!r}, but none is headed Student or Name. "
            "Add such a heading, or put only a name on each line."
        )
    else:
        rows = [(Row(0, [], {}), Claim(tidy(line).strip('"'), "roster")) for line in file.lines]
    rows = [
        (row, claim) for row, claim in rows if claim.name and not NOT_A_PERSON.fullmatch(claim.name.lower())
    ]
    if not rows:
        raise file.refusal("names nobody.")
    claims = _each_once([claim for _, claim in rows])
    return Roster(Source(claims, is_roster=True), file.notice("name", [c.name for c in claims]), table, rows)


def _each_once(claims: list[Claim]) -> list[Claim]:
    """A row that is repeated with its ids is one person. A name that is repeated with none may be two."""
    seen: Counter[str] = Counter()
    for claim in claims:
        if not claim.id:
            seen[claim.key] += 1
            claim.id = f"#{seen[claim.key]}"
    return list({claim.key: claim for claim in claims}.values())


def _claim(row: dict[str, str], headings: list[str]) -> Claim:
    def first_of(names: tuple[str, ...]) -> str:
        return next((value for name in names if (value := row.get(name))), "")

    aliases = {kind: value for kind, names in ALIASES.items() if (value := unguarded(first_of(names)))}
    claim = Claim(_name(row, headings), "roster", aliases=aliases, group=row.get("group", ""))
    other_id = unguarded(first_of(OTHER_IDS))
    if participant := PARTICIPANT.fullmatch(row.get("identifier", "")):
        claim.platform, claim.id, claim.name = "moodle", participant[1], claim.name or participant[0]
        claim.late = bool(re.search(r"\blate\b", row.get("status", "")))
    elif headings[:2] == ["student", "id"] or headings[:3] == ["lastname", "firstname", "id"]:
        claim.platform, claim.id = "canvas", other_id
        if "sis user id" not in headings and other_id:  # It may be a list that was made by hand.
            aliases.setdefault("number", other_id)
    else:
        if other_id:
            aliases.setdefault("number", other_id)
        claim.id = next(iter(sorted(aliases.items(), key=lambda pair: pair[0] != "number")), ("", ""))[1]
    return claim


def _name(row: dict[str, str], headings: list[str]) -> str:
    """Beside a column for one half of the name, a column called "Name" is the other half."""
    has_first, has_last = (not set(names).isdisjoint(headings) for names in (FIRST_NAME, LAST_NAME))
    first, middle, last, whole = (
        next((row[name] for name in names if row.get(name)), "")
        for names in (FIRST_NAME, MIDDLE_NAME, LAST_NAME, FULL_NAME)
    )
    name = row.get("name", "")
    if (
        whole
        or (name and has_first == has_last)
        or {first, last} & {name, *name.replace(",", " ").split()} - {""}
    ):
        return whole or name
    if "姓" in headings:
        return last + first
    return " ".join(filter(None, [first if has_first else name, middle, last if has_last else name]))
