"""On classes full of namesakes and colliding numbers, every file reaches its author or is flagged."""

import random
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.course.classroom.classes import CANVAS_HEADER, GOOD, MOODLE_HEADER, decide, page, scores, students
from tests.course.small_course import save

GIVEN, FAMILY = ("Ann", "Wei", "Zoë", "Wang"), ("Lee", "Wang", "Wei", "O'Neil")


@dataclass
class Someone:
    given: str
    family: str
    number: int  # The institution's.
    id: int  # The platform's. Both are drawn from the same few, so one's is often another's.

    @property
    def name(self):
        return f"{self.given} {self.family}"

    @property
    def email(self):
        return f"u{self.number}@example.org"


def canvas_name(person):
    return "".join(filter(str.isalpha, f"{person.family}{person.given}".lower()))


def gradescope_entry(person):
    facts = f':name: "{person.name}"\n    :sid: {person.number}\n    :email: {person.email}'
    return f"submission_{person.id}:\n  :submitters:\n  - {facts}\n"


FILE_NAMES = {
    "canvas": lambda p: f"{canvas_name(p)}_{p.id}_{p.id + 900}_",
    "moodle": lambda p: f"{p.name}_{p.id}_assignsubmission_file/",
    "blackboard": lambda p: f"Week 1_u{p.number}_attempt_2025-03-01-12-00-00_",
    "brightspace": lambda p: f"{p.id}-7702 - {p.name} - Mar 1, 2025 105 PM/",
    "gradescope": lambda p: f"submission_{p.id}/",
}
ROSTERS = {
    "canvas": (CANVAS_HEADER, lambda p: f'"{p.family}, {p.given}",{p.id},{p.number},u{p.number},A'),
    "moodle": (MOODLE_HEADER, lambda p: f"Participant {p.id},{p.name},{p.email},Submitted,,10.00,"),
    "registry": ("First name,Last name,ID,Email", lambda p: f"{p.given},{p.family},{p.number},{p.email}"),
}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("platform", FILE_NAMES)
def test_every_file_reaches_its_author_or_is_flagged(grade, platform, seed):
    draw = random.Random(f"{platform}{seed}")
    numbers, ids = draw.sample(range(1, 13), 10), draw.sample(range(1, 13), 10)
    people = [
        Someone(draw.choice(GIVEN), draw.choice(FAMILY), *pair) for pair in zip(numbers, ids, strict=True)
    ]
    kind = draw.choice([platform if platform in ROSTERS else "registry", "registry"])
    header, line = ROSTERS[kind]
    save(Path("roster.csv"), "\n".join([header, *map(line, people)]))
    present = draw.sample(people, 7)
    authors = {f"class/{FILE_NAMES[platform](person)}hw.py": person for person in present}
    if platform == "gradescope":
        save(Path("class/submission_metadata.yml"), "".join(map(gradescope_entry, present)))
    authors |= {f"mail{n}/{person.name}.py": person for n, person in enumerate(draw.sample(people, 2))}
    # No file answers anything, so none has to be run.
    contents = {name: f"print({position})" for position, name in enumerate(authors)}
    grade(contents, "class", "--roster", "roster.csv", "--chapters", "1")
    for name in list(authors)[-2:]:
        grade({}, Path(name).parent)

    by_id = {str(person.number if kind == "registry" else person.id): person for person in people}
    flagged = page("index.html").partition("<h2")[0]
    for name, author in authors.items():
        (row,) = [each for each in students() if any(name.endswith(file) for file in each["files"])]
        is_flagged = any(note.startswith(("Several", "Not on")) for note in row["notes"])
        if is_flagged:
            assert quote(row["feedback"]) in flagged and "Whose are these files?" in grade.said
        else:
            assert by_id[row["id"]] is author
        has_namesake = sum({p.given, p.family} == {author.given, author.family} for p in people) > 1
        has_their_id = name.startswith("class") and (
            kind == platform or platform in ("blackboard", "gradescope")
        )
        assert not is_flagged or (has_namesake and not has_their_id)


def test_the_line_that_is_offered_settles_a_file_for_good(grade):
    roster = "Name,ID\nWang Wei,1\nWei Wang,2\n"
    rows = grade({"mail/wangwei.ipynb": GOOD, "r.csv": roster}, "mail/wangwei.ipynb", "--roster", "r.csv")
    assert scores(rows) == {"Wang Wei": "0/3", "wangwei": "3/3", "Wei Wang": "0/3"}
    assert grade.said.startswith("Whose are these files?")
    (line,) = [line.strip() for line in grade.said.splitlines() if line.strip().startswith("NAME,")]
    decide(line.replace("NAME", "2"))
    for arguments in ([], ["mail/wangwei.ipynb"]):
        assert scores(grade({}, *arguments)) == {"Wang Wei": "0/3", "Wei Wang": "3/3"}
        assert "Whose" not in grade.said
    assert "Your teacher counted wangwei.ipynb as yours." in page("feedback/Wei_Wang.html")
    assert not Path("out/feedback/wangwei.html").exists()


def test_two_files_that_only_share_the_chapters_name_are_not_one_persons(grade):
    grade({"class/a_7_1_hw.ipynb": GOOD})
    for number, folder in enumerate(("monday", "tuesday")):
        grade({f"{folder}/01_first.ipynb": GOOD + " " * number}, f"{folder}/01_first.ipynb")
    assert len(students()) == 3 and grade.said.count("NAME,,,,") == 2
