"""Matching submissions to a class list, so that a learner who handed in nothing still gets a row."""

import csv
import io
import itertools
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tensorlab.course.base.decoding import decode
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import printable
from tensorlab.course.classroom.learners import COPY_MARK, Learner
from tensorlab.course.marking.answers.documents import SIGNATURES

FULL_NAME = ("student", "full name", "student name", "name", "learner", "姓名", "学生")
FIRST_NAME = ("first name", "firstname", "given name", "名")
LAST_NAME = ("last name", "lastname", "surname", "family name", "姓")
IDS = ("id", "identifier", "user id", "student id", "id number", "sis user id", "sis login id", "学号")
ALIASES = (*IDS, "username", "login", "email", "email address")
NOT_PEOPLE = ("points possible", "student, test", "test student")  # Rows of Canvas's gradebook.
DELIMITERS = ",;\t|"
LATEST_HEADER = 20  # How many lines are searched for it.
SEVERAL_COLUMNS = re.compile(r"[;\t|]|,.*,|,.*[\d@]|[\d@].*,")  # "Lee, Ann" is only a name.
FENCED_BLOCK = re.compile(r"^ *(```|~~~).*\n(?P<inside>(?:.*\n)*?) *\1", re.MULTILINE)
FENCE_OR_RULE = re.compile(r" *(```|~~~).*|[-=+|: ]+")
DOS_END_OF_FILE = "\x1a"
ENCODING_ADVICE = "If that is wrong, add --encoding cp1252 (Western), --encoding gbk (Chinese) or another."


@dataclass
class Person:
    name: str
    aliases: list[str]  # Ids first.
    platform_id: str = ""


@dataclass
class Roster:
    people: list[Person]
    notice: str = ""  # For the teacher to check, if the file's encoding was not certain.


def read_roster(path: Path, encoding: str | None = None) -> Roster:
    data = path.read_bytes()
    if data.startswith(tuple(SIGNATURES)):
        raise Unusable(f"{path} is not text. Save the roster as CSV.")
    decoded = decode(data, encoding)
    lines = _lines(decoded.text)
    if decoded.is_certain:
        return Roster(_people(lines, path))
    doubt = f"{path} is not UTF-8, and was read as {decoded.encoding}"
    try:
        people = _people(lines, path)
    except Unusable as error:  # A wrong guess garbles the headings too.
        raise Unusable(f"{error}\n{doubt}. {ENCODING_ADVICE}") from error
    affected = next((person for person in people if not person.name.isascii()), people[0])
    return Roster(people, f"{doubt}, which gives the name {affected.name}. {ENCODING_ADVICE}")


def _people(lines: list[str], path: Path) -> list[Person]:
    """A table with a header, such as a gradebook's export, or else a name on each line."""
    for start, line in enumerate(lines[:LATEST_HEADER]):
        for delimiter in DELIMITERS:
            header = [_heading(cell) for row in _rows([line], delimiter, path) for cell in row]
            if {*FULL_NAME, *LAST_NAME} & set(header):
                return _checked(_table(header, lines[start + 1 :], delimiter, path), path)
    if wide := [line for line in lines if SEVERAL_COLUMNS.search(line.strip())]:
        raise Unusable(
            f"{path} has columns, as in {wide[0]!r}, but none is headed Student or Name. "
            "Add such a heading, or put only a name on each line."
        )
    return _checked([Person(_tidy(line).strip('"'), []) for line in lines], path)


def _lines(text: str) -> list[str]:
    """A roster copied from a chat or a wiki has Markdown's fences and rules, which are not people."""
    text = re.sub(r"\r\n?", "\n", text).replace(DOS_END_OF_FILE, "")
    text = "".join(block["inside"] for block in FENCED_BLOCK.finditer(text)) or text
    return [line for line in text.split("\n") if not FENCE_OR_RULE.fullmatch(line)]


def _rows(lines: list[str], delimiter: str, path: Path) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise Unusable(f"{path} cannot be read as CSV: {error}.") from error


def _table(header: list[str], lines: list[str], delimiter: str, path: Path) -> list[Person]:
    rows = _rows(lines, delimiter, path)
    for cell in itertools.chain(*rows):
        inside = cell.strip().split("\n")
        has_swallowed_a_row = any(line.count(delimiter) >= len(header) - 1 for line in inside)
        if len(inside) > 1 and has_swallowed_a_row:
            raise Unusable(f"{path} has a quotation mark that is not closed, before {inside[0]!r}.")
    people = [_person(dict(zip(header, row, strict=False))) for row in rows]
    return [person for person in people if _heading(person.name) not in FULL_NAME]  # A repeated header.


def apply_roster(learners: list[Learner], roster: list[Person]) -> list[Learner]:
    """A row for each person, and one for each submission that matches nobody, or more than one."""
    rows = [Learner(person.name, person.platform_id) for person in roster]
    by_alias, by_name = defaultdict(set), defaultdict(set)
    for position, person in enumerate(roster):
        for alias in person.aliases:
            by_alias[alias.casefold()].add(position)
        for spelling in _spellings(person.name):
            by_name[spelling].add(position)
    strangers = []
    claimed: set[int] = set()
    # Matches by id come first, so that a namesake cannot take a row whose owner is known.
    for learner in sorted(learners, key=lambda learner: learner.platform_id not in by_alias):
        name = COPY_MARK.sub("", learner.name)
        by_id = by_alias.get(learner.platform_id) if learner.platform_id else None
        matches = by_id or by_alias.get(name.casefold()) or by_name.get(_letters(name), set())
        if learner.platform_id and not by_id:
            matches = matches - claimed
        if len(matches) != 1:
            note = "Several people on the roster have this name." if matches else "Not on the roster."
            learner.notes.append(note)
            strangers.append(learner)
            continue
        (position,) = matches
        row = rows[position]
        if learner.platform_id:
            claimed.add(position)
        row.entries += learner.entries
        row.platform_id = row.platform_id or learner.platform_id
        row.late |= learner.late
    return rows + strangers


def _checked(people: list[Person], path: Path) -> list[Person]:
    real = [person for person in people if person.name and person.name.casefold() not in NOT_PEOPLE]
    if not real:
        raise Unusable(f"{path} names nobody.")
    return list({(person.name, *person.aliases): person for person in real}.values())


def _person(row: dict[str, str]) -> Person:
    def values(headings: tuple[str, ...]) -> list[str]:
        return [value for heading in headings if (value := _tidy(row.get(heading, "")))]

    name = values(FULL_NAME) or [" ".join(values(FIRST_NAME)[:1] + values(LAST_NAME)[:1])]
    # Moodle writes "Participant 12", and spreadsheets write '12, ="12" or 12.0.
    aliases = [re.sub(r"^(Participant |'|=\")|(\.0|\")$", "", alias) for alias in values(ALIASES)]
    addresses = [alias.partition("@")[0] for alias in aliases if "@" in alias]
    return Person(name[0], aliases + addresses, aliases[0] if values(IDS) else "")


def _tidy(text: str) -> str:
    return printable(" ".join(re.sub("[\0\u200b\ufeff]", "", text).split()))


def _heading(cell: str) -> str:
    return _tidy(cell.replace("_", " ")).casefold()


def _spellings(name: str) -> set[str]:
    """Canvas writes "Ann Lee" as leeann, and a gradebook writes her as "Lee, Ann"."""
    words = name.replace(",", " ").split()
    return {_letters("".join(words[cut:] + words[:cut])) for cut in range(len(words))} - {""}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))
