"""`tensorlab grade`, on the small course: whose each file is, what is refused, and what is written."""

import io
import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tensorlab.course.classroom.gradebook.learners import page_name
from tensorlab.course.marking import work
from tensorlab.course.marking.answers import files
from tests.course.classroom.classes import BAD, BLANK, GOOD, SECOND, scores
from tests.course.generated_class import submission, zipped
from tests.course.small_course import RIGHT, cells_of, notebook, save
from tests.course.verdict_table import SAMPLE_FILE

pytestmark = pytest.mark.usefixtures("small")


LAYOUTS = {
    "a file each": ({"class/a.ipynb": BLANK, "class/b.py": BLANK}, ["class"], ["a", "b"]),
    "a folder each": (
        {"class/a/01.ipynb": BLANK, "class/a/x.py": BLANK, "class/b/c/01.ipynb": BLANK},
        ["class"],
        ["a", "b"],
    ),
    "folders one by one": (
        {"a/01_first.ipynb": BLANK, "a/02.ipynb": BLANK, "b/01.ipynb": BLANK},
        ["a", "b"],
        ["a", "b"],
    ),
    "files one by one": (
        {"a/01.ipynb": BLANK, "b/01.ipynb": BLANK},
        ["a/01.ipynb", "b/01.ipynb"],
        ["a", "b"],
    ),
    "downloads of one name": (
        {"class/01.ipynb": BLANK, "class/01 (1).ipynb": BLANK},
        ["class"],
        ["01", "01 (1)"],
    ),
    "folders one by one, with files of one name": (
        {"a/hw.ipynb": BLANK, "a/util.py": "1", "b/hw.ipynb": BLANK},
        ["a", "b"],
        ["a", "b"],
    ),
    "a folder for each week": (
        {f"{week}/{who}.ipynb": BLANK for week in "12" for who in "ab"},
        ["1", "2"],
        ["a", "b"],
    ),
    "a folder for each group": (
        {f"class/{g}/{n}.zip": submission({"x.py": BLANK}, f"{n} Lee") for g, n in ("1a", "1b", "2c")},
        ["class"],
        ["2", "a Lee", "b Lee"],
    ),
    "numbers that are not Canvas's": (
        {"class/a_101_2025_hw.py": BLANK, "class/b_101_2025_hw.py": BLANK},
        ["class"],
        ["a_101_2025_hw", "b_101_2025_hw"],
    ),
    "a class of one, with any file name": ({"class/a/hw.ipynb": BLANK}, ["class"], ["a"]),
    "a class of one": ({"class/a/01.ipynb": BLANK}, ["class"], ["a"]),
    "a zip of the class": (
        {"c.zip": zipped({"c/a.ipynb": BLANK, "c/b/01.ipynb": BLANK})},
        ["c.zip"],
        ["a", "b"],
    ),
    "signed or not": (
        {"class/1.zip": submission({"x.ipynb": BLANK}, "a"), "class/b.zip": submission({"x.ipynb": BLANK})},
        ["class"],
        ["a", "b"],
    ),
    "a platform outranks a signature": (
        {"class/a_123_456_w.zip": submission({"x.ipynb": BLANK}, "b")},
        ["class"],
        ["a"],
    ),
    "moodle 4": ({"class/A B_12_assignsubmission_file/x.ipynb": BLANK}, ["class"], ["A B"]),
    "names from Chinese Windows": (
        {"c.zip": zipped({"张三/01.ipynb": BLANK, "李玥/1.py": BLANK}, "gbk", "\\")},
        ["c.zip"],
        ["张三", "李玥"],
    ),
    "names from Western Windows": (
        {"c.zip": zipped({"José.py": BLANK, "Müller.py": BLANK}, "cp850")},
        ["c.zip"],
        ["José", "Müller"],
    ),
    "names that are too short to judge one by one": (
        {"c.zip": zipped({"Léa.py": BLANK, "René.py": BLANK, "Zoë.py": BLANK}, "cp850")},
        ["c.zip"],
        ["Léa", "René", "Zoë"],
    ),
    "names from macOS": (
        {"c.zip": zipped({"Jose\u0301.py": BLANK, "__MACOSX/._a.py": ""}, "utf-8")},
        ["c.zip"],
        ["José"],
    ),
    "a stated encoding": (
        {"c.zip": zipped({"Иван.py": BLANK}, "cp866")},
        ["c.zip", "--encoding", "cp866"],
        ["Иван"],
    ),
}


@pytest.mark.parametrize(("contents", "arguments", "students"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_learner_gets_one_row(grade, contents, arguments, students):
    assert list(grade(contents, *arguments)) == students


def test_total_is_what_anyone_attempted_unless_chapters_are_chosen(grade):
    contents = {"class/a.ipynb": BAD, "class/b.ipynb": notebook(cells_of("02_second"))}
    assert scores(grade(contents)) == {"a": "2/3", "b": "0/3"}
    assert scores(grade({"class/b.ipynb": SECOND})) == {"a": "2/4", "b": "1/4"}
    assert scores(grade({}, "class", "--chapters", "2", "--fresh")) == {"a": "0/1", "b": "1/1"}


def test_later_upload_counts_and_the_report_says_so(grade):
    row = grade({"class/a_LATE_123_1000_x.ipynb": BAD, "class/a_123_999_x.ipynb": GOOD})["a"]
    assert (row["passed"], row["id"], row["late"]) == ("2", "123", "late")
    assert "a_LATE_123_1000_x.ipynb is newer than a_123_999_x.ipynb" in row["notes"]


def test_namesakes_on_a_platform_stay_apart(grade):
    grade({"class/a_123_999_x.ipynb": BAD, "class/a_124_998_x.ipynb": GOOD})
    students = json.loads(Path("out/grades.json").read_bytes())["students"]
    assert [(s["id"], s["passed"], s["feedback"]) for s in students] == [
        ("123", 2, "feedback/a.html"),
        ("124", 3, "feedback/a-2.html"),
    ]


def test_recorded_verdicts_and_progress_earn_nothing_and_a_mismatch_is_noted(grade):
    progress = json.dumps({"format": 1, "exercises": {"double": {"status": "passed"}}})
    contents = {"x.ipynb": BAD, ".tensorlab/progress.json": progress}
    row = grade({"class/a.zip": submission(contents, version="0.9", verdicts={"double": "passed"})})["a"]
    assert row["double"] == "failed"
    assert "version 0.9" in row["notes"] and "records double as passed" in row["notes"]


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"01.ipynb": GOOD})


def packed_with(method):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        archive.writestr("01.ipynb", GOOD)
    return buffer.getvalue()


REFUSED = {
    "nested only 4 deep": nested(5),
    "only 20 files": zipped({f"{number}.py": "1" for number in range(21)}),
    "may hold only 20": zipped({f"{n}.zip": zipped({f"{m}.py": "1" for m in range(9)}) for n in range(3)}),
    "unpack to only 3 MB": zipped({f"{number}.py": " " * 900_000 for number in range(4)}),
    "only 1 MB": zipped({"01.ipynb": GOOD + " " * 1_000_000}),
    "unusual way": packed_with(zipfile.ZIP_BZIP2),
    "damaged inside": packed_with(zipfile.ZIP_STORED).replace(b"double", b"triple"),
    "truncated or damaged zip": nested(1)[:100],
    "empty zip": zipped({}),
    "newer tensorlab": zipped({"submission.json": '{"format": 2}', "01.ipynb": GOOD}),
    "RAR archive": b"Rar!\x1a\x07",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refused_archive_gets_a_row_with_its_cause_and_the_run_goes_on(grade, monkeypatch, cause):
    monkeypatch.setattr(files, "LEARNERS_ARCHIVE", (20, 3 * files.MEGABYTE))
    monkeypatch.setattr(files, "LARGEST_FILE", files.MEGABYTE)
    rows = grade({"class/a.zip": REFUSED[cause], "class/b.ipynb": BLANK})
    assert scores(rows) == {"a": "0/3", "b": "0/3"}
    assert cause in rows["a"]["notes"]


def test_monstrous_code_costs_only_its_author(grade, monkeypatch):
    monkeypatch.setattr(work, "READING_SECONDS", 2)
    contents = {
        "class/long sum.py": "def double(x):\n    return x + x" + " + 0" * 400,
        "class/tangle.py": "k = 0\n" + "k += 1\n" * 4000 + "def double(x): return x * 2 + k",
        "class/unclosed.py": "def double(x): " + "(\n" * 300_000,
    }
    rows = grade(contents)
    assert [row["passed"] for row in rows.values()] == ["1", "0", "0"]
    assert "tangled" in rows["unclosed"]["notes"]


def test_names_in_an_archive_write_nothing_outside(grade, here):
    names = ["../../escaped.py", f"{here}/escaped.py", "..\\escaped.py"]
    signed = submission({"x.py": BLANK}, "../../escaped")
    grade({"class/a.zip": zipped(dict.fromkeys(names, BLANK)), "class/b.zip": signed})
    written = [path.relative_to(here).as_posix() for path in here.parent.rglob("*escaped*")]
    assert written == ["out/feedback/escaped.html"]


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege on Windows")
def test_link_to_the_solutions_is_not_followed(grade, small):
    save(Path("class/b.ipynb"), BLANK).with_name("a.py").symlink_to(small / "solutions" / "01_first.py")
    assert "is a link" in grade({})["a"]["notes"]


def test_names_and_messages_stay_text(grade):
    raising = "def double(x):\n    raise ValueError('<script>alert(1)</script>')"
    names = ['=HYPERLINK("x")', "<img src=x onerror=alert(1)>", "a;@b", "李雷"]
    work = {"<i>.py": raising, "-.ipynb": ""}
    rows = grade({f"class/{number}.zip": submission(work, name) for number, name in enumerate(names)})
    assert list(rows) == [names[1], "'" + names[0], "a;'@b", "李雷"]
    assert Path("out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,passed,total,")
    pages = "".join(path.read_text(encoding="utf-8") for path in Path("out").rglob("*.html"))
    assert "&lt;script&gt;" in pages
    assert not any(tag in pages for tag in ("<script", "<img src=x", "<i>"))


def test_pages_names_are_safe_and_distinct_on_any_system():
    pages = []
    for name in ("Ann", "ann", "a/b:c", "..", "CON"):
        pages.append(page_name(name, {page.casefold() for page in pages}))
    assert [Path(page).stem for page in pages] == ["Ann", "ann-2", "a_b_c", "learner", "CON-1"]


def test_reports_show_pictures_mistakes_and_copied_answers(grade):
    grade({"class/a.ipynb": BAD, "class/b.ipynb": BAD, "class/c/01.ipynb": GOOD, "class/c/02.ipynb": SECOND})
    page = Path("out/feedback/a.html").read_text(encoding="utf-8")
    overview = Path("out/index.html").read_text(encoding="utf-8")
    assert "<svg" in page and "That adds &lt;two&gt;." in page
    assert "<b>2×</b> That adds &lt;two&gt;." in overview and "33%" in overview
    assert overview.count("Identical to the model answer: 1</summary><code>spread</code>") == 1


def test_grading_again_gives_the_same_files_and_drops_a_stale_page(grade, tensorlab_command):
    def everything():
        return {path: path.read_bytes() for path in Path("class/out").rglob("*") if path.is_file()}

    save(Path("class/a.ipynb"), BAD)
    tensorlab_command("grade", "class", "-o", "class/out")
    save(Path("class/out/feedback/mine.html"), "A teacher's own.")
    first = everything()
    save(Path("class/out/feedback/gone.html"), Path("class/out/feedback/a.html").read_bytes())
    tensorlab_command("grade", "class", "-o", "class/out")
    assert everything() == first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere", "-o", "out"], "no file or folder"),
        (["empty", "-o", "out"], "empty folder"),
        (["class", "-o", "class"], "folder of its own"),
        (["class", "-o", "out", "--chapters", "7"], "no chapter '7'"),
        (["class", "-o", "out", "--roster", "none.csv"], "none.csv"),
        (["class", "-o", "out", "--encoding", "klingon"], "no encoding"),
        (["class", "-o", "out", "--encoding", "hex"], "no encoding"),
    ],
)
def test_bad_arguments_exit_2_with_the_cause(tensorlab_command, arguments, cause):
    save(Path("class/a.ipynb"), GOOD)
    Path("empty").mkdir()
    result = tensorlab_command("grade", *arguments)
    assert result.code == 2 and cause in result.err


def test_roster_gives_missing_learners_a_row_and_marks_strangers(grade):
    roster = 'Student,ID\n    Points Possible,\n"Lee, Ann",123\n"Wu, Bo",124\n"Ng, Cy",125\n'
    contents = {"class/canvas/x_123_999_a.ipynb": GOOD, "class/Cy Ng (1).ipynb": BAD, "class/dee.ipynb": GOOD}
    rows = grade(contents | {"class/roster.csv": roster}, "class", "--roster", "class/roster.csv")
    assert scores(rows) == {"dee": "3/3", "Lee, Ann": "3/3", "Ng, Cy": "2/3", "Wu, Bo": "0/3"}
    assert (rows["dee"]["notes"], rows["Wu, Bo"]["notes"]) == ("Not on the roster.", "Handed in nothing.")


def test_grading_process_that_dies_stops_the_run_and_keeps_the_old_grades(
    grade, tensorlab_command, monkeypatch
):
    grade({"class/a.ipynb": BLANK, "class/b.ipynb": BLANK})
    before = Path("out/grades.csv").read_bytes()
    dying = "import os, sys\nif 'spawn_main' in str(sys.orig_argv): os._exit(1)"
    monkeypatch.setenv("PYTHONPATH", str(save(Path("fatal/sitecustomize.py"), dying).parent.resolve()))
    save(Path("class/a.ipynb"), GOOD), save(Path("class/b.ipynb"), GOOD)
    result = tensorlab_command("grade", "class", "-o", "out", "--jobs", 2)
    assert result.code == 2 and "grading process died" in result.err
    assert Path("out/grades.csv").read_bytes() == before


def test_own_exercises_are_graded(grade):
    answer = "def sample_apply_twice(f, x): return f(f(x))"
    rows = grade({"class/a.py": answer}, "class", "--exercises", SAMPLE_FILE)
    assert rows["a"]["sample_apply_twice"] == "passed"


@pytest.mark.skipif(os.name != "posix", reason="Gradescope runs Linux")
def test_gradescope_bundle_grades_on_its_own_and_holds_no_solutions(tensorlab_command, here):
    assert "points to 3" in tensorlab_command("gradescope", "-o", "bundle.zip", "--chapters", "1").out
    root = here / "autograder"
    with zipfile.ZipFile("bundle.zip") as bundle:
        assert not any(RIGHT["center"].encode() in bundle.read(name) for name in bundle.namelist())
        bundle.extractall(root / "source")
    (root / "source" / "environment").symlink_to(sys.prefix)  # In place of running setup.sh.
    save(root / "submission" / "anything.ipynb", BAD)
    script = save(root / "run_autograder", (root / "source" / "run_autograder").read_bytes())
    subprocess.run(["bash", script], check=True, capture_output=True)
    results = json.loads((root / "results" / "results.json").read_bytes())
    assert results["score"] == 2
    assert [(test["score"], test["max_score"]) for test in results["tests"]] == [(0, 1), (1, 1), (1, 1)]
    assert "That adds <two>." in results["tests"][0]["output"]


def test_gradescope_bundle_installs_every_dependency_that_grading_needs(tensorlab_command):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text(encoding="utf-8"))
    tensorlab_command("gradescope", "-o", "bundle.zip")
    listed = zipfile.Path("bundle.zip", "requirements.txt").read_text(encoding="utf-8").split()
    ours, theirs = (
        {Requirement(line).name for line in lines} for lines in (project["project"]["dependencies"], listed)
    )
    only_for_notebooks, brought_by_others = {"jupyterlab", "nbformat", "nbval"}, {"markupsafe", "pillow"}
    assert ours - theirs == only_for_notebooks | brought_by_others
