"""Reading a class list however it was saved, and matching names to it."""

import json
from pathlib import Path

import pytest

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.classroom.people.roster import read_roster
from tests.course.small_course import save

pytestmark = pytest.mark.usefixtures("small")


def names_in(content):
    return [claim.name for claim in read_roster(save(Path("r.csv"), content)).source.claims]


@pytest.mark.parametrize(
    "content",
    [
        "Ann Léa\nBo Wu\n",
        "Class 7\n\nfull_name;Email\r\nAnn Léa;a@example.org\r\n;\r\nBo Wu;b@example.org".encode("cp1252"),
        "First name\tSurname\nAnn\tLéa\n Bo \tWu\n".encode("utf-16"),
        '\ufeffIdentifier,"Full name"\nParticipant 1,Ann\u00a0Léa\nParticipant 2,Bo Wu\n',
        "```csv\r\nName,ID\r\nAnn Léa,1\r\nBo Wu,2\r\n```\r\n",
        "Here is the class:\n\n```\nAnn Léa\nBo Wu\n```\nThat is everyone.",
        "```text\nAnn Léa\nBo Wu\n",
        "| Name | ID |\n|:---|--:|\n| Ann Léa | 1 |\n| Bo Wu | 2 |\n",
        "Name,Surname,ID\nAnn,Léa,1\nBo,Wu,2\n",
        "Last name,Name\nLéa,Ann\nWu,Bo\n",
        "Student,Quiz\n    Points Possible,10\nAnn Léa,9\nBo Wu,7\nClass average,8\nTotal,16\n",
        "Name,ID\nAnn Léa,1\nBo Wu,2\nAnn Léa,1\n",
        'Name,ID,Notes\nAnn Léa,1,"Two\nlines, here"\nBo Wu,2,\n',
    ],
)
def test_roster_reads_alike_however_it_was_saved(content):
    assert names_in(content) == ["Ann Léa", "Bo Wu"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "names nobody"),
        ("1,Ann\n", "headed"),
        ("| 1 | Ann |\n", "headed"),
        ("Фамилия,Номер\nПетров,1\n".encode("cp1251"), "--encoding"),
        ("PK\x03\x04", "as CSV"),
        ('Name,ID\n"Lee, Ann,1\nBo Wu,2\n', "not closed, before 'Lee, Ann,1'"),
        ('Name,ID\n"Lee, Ann,1\n"Wu, Bo",2\n', "not closed"),
        ("Name\n" + "x" * 200_000, "cannot be read as CSV"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_unusable_roster_says_why(content, cause):
    with pytest.raises(Unusable, match=cause):
        read_roster(save(Path("r.csv"), content))


@pytest.fixture
def grade_with(tensorlab_command):
    """Grade with this roster, and return the names in the gradebook and what was printed."""

    def run(roster, *options):
        save(Path("r.csv"), roster)
        save(Path("class/Ana Ruiz.py"), "def double(x): ...")
        result = tensorlab_command("grade", "class", "-o", "out", "--roster", "r.csv", "--jobs", 1, *options)
        students = json.loads(Path("out/grades.json").read_bytes())["students"]
        return [student["student"] for student in students], result.out

    return run


@pytest.mark.parametrize(("name", "encoding"), [("Maria Conceição", "cp1252"), ("欧阳娜娜", "gb18030")])
def test_roster_that_is_not_unicode_is_read_and_the_guess_is_shown(grade_with, name, encoding):
    names, printed = grade_with(f"Name\nAna Ruiz\n{name}\n".encode(encoding))
    assert names == ["Ana Ruiz", name]
    assert f"read as {encoding}, which gives the name {name}." in printed and "--encoding" in printed


@pytest.mark.parametrize(
    ("name", "encoding"), [("Ann Léa", "cp1252"), ("Иван", "cp1251"), ("山田", "shift_jis")]
)
def test_stated_encoding_wins_over_the_guess(grade_with, name, encoding):
    names, _ = grade_with(f"Ana Ruiz\n{name}\n".encode(encoding), "--encoding", encoding)
    assert names == ["Ana Ruiz", name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_roster_needs_no_notice_and_ignores_an_encoding_meant_for_other_files(grade_with, encoding):
    names, printed = grade_with("Ana Ruiz\nZoë Côté\n".encode(encoding), "--encoding", "gbk")
    assert names == ["Ana Ruiz", "Zoë Côté"]
    assert "--encoding" not in printed


def test_plain_ascii_roster_needs_no_notice():
    assert read_roster(save(Path("r.csv"), "Ann Lee\nBo Wu\n")).notice == ""
