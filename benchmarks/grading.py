"""How long `tensorlab grade` takes on a generated class with a fifth of its answers wrong.

python -m benchmarks.grading                                  100 learners, the whole course
python -m benchmarks.grading --learners 100 1000 --chapters 4  time and memory as the class grows
python -m benchmarks.grading --learners 10 --cleared           no stored verdicts, so most are replayed
python -m benchmarks.grading --learners 30 --chapters 4 --nbgrader PATH/TO/nbgrader

nbgrader gets every advantage: notebooks with no lesson cells, our own checks with their expected values
worked out beforehand, no feedback to draw, and a share of the class for each core.
"""

import argparse
import compileall
import csv
import json
import os
import pickle
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import nbformat
import psutil

from tensorlab.course.checking.checker import checker_for
from tensorlab.course.marking.answers.files import Walker
from tensorlab.course.marking.answers.finding import Code
from tensorlab.course.marking.isolation.sandbox import PACKAGE, make_sandbox
from tensorlab.course.records.catalog import Chapter
from tests.course import generated_class
from tests.course.exercise_checks import CATALOG
from tests.course.small_course import save

NBGRADER_SETUP = """{header}
import pickle
from tensorlab.course.records.catalog import Catalog
from tensorlab.course.checking.checker import checker_for
from tensorlab.course.checking.observing.observer import observe
prepared = pickle.load(open({prepared!r}, "rb"))

def passes(answer):
    checker = checker_for(Catalog().find(answer.__name__))
    checker.adopt(prepared[answer.__name__])
    return checker.undiagnosed(observe(answer, checker.task)).status == "passed"
"""
Scores = dict[str, int]


@dataclass
class Cost:
    seconds: float
    megabytes: float  # The most in use at once.


def measured(command: list[str], folders: list[Path], **options: Any) -> Cost:
    """Run a command in each of the folders, side by side."""
    start, peak = time.perf_counter(), 0
    processes = [psutil.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, **options) for cwd in folders]
    while running := [process for process in processes if process.poll() is None]:
        with suppress(psutil.Error):
            children = [child for process in running for child in process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in running + children))
        with suppress(psutil.TimeoutExpired):
            running[0].wait(0.5)
    if any(process.returncode for process in processes):
        sys.exit(f"{shlex.join(command)} failed.")
    return Cost(time.perf_counter() - start, peak / 1e6)


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def with_tensorlab(folder: Path) -> tuple[Cost, Scores]:
    command = [sys.executable, "-m", "tensorlab", "grade", "class", "-o", "out"]
    cost = measured([*command, "--count-extras"], [folder])  # The generated class answers those too.
    return cost, {row["student"]: int(row["passed"]) for row in rows_of(folder / "out" / "grades.csv")}


def adding_one(folder: Path) -> Cost:
    """One more learner hands in, and the whole class is given to `grade` again."""
    first = min((folder / "class").iterdir())
    shutil.copytree(first, first.with_name("Late Comer"))
    cost, scores = with_tensorlab(folder)
    assert scores["Late Comer"] == scores[first.name]
    return cost


def nbgrader_notebook(setup: str, answers: dict[str, str]) -> str:
    def cell(source: str, name: str, **roles: int) -> nbformat.NotebookNode:
        marks = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3}
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": {**marks, "grade_id": name, **roles}})

    cells = [cell(setup, "setup", locked=True)]
    for name, source in answers.items():
        cells += [
            cell(source, name, solution=True),
            cell(f"assert passes({name})", f"test_{name}", grade=True, locked=True, points=1),
        ]
    kernel = {"name": "benchmark", "display_name": "Python", "language": "python"}
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def nbgrader_courses(folder: Path, chapter: Chapter) -> list[Path]:
    """Deal the class out among one nbgrader course for each core."""
    prepared = {name: checker_for(exercise).prepared() for name, exercise in chapter.exercises.items()}
    file = save(folder / "prepared", pickle.dumps(prepared))
    setup = NBGRADER_SETUP.format(header=generated_class.HEADER, prepared=str(file))
    courses = [folder / f"course{core}" for core in range(os.cpu_count() or 1)]
    blank = dict.fromkeys(chapter.exercises, "### BEGIN SOLUTION\n### END SOLUTION")
    for course in courses:
        save(course / "source" / "work" / "chapter.ipynb", nbgrader_notebook(setup, blank))
        save(course / "nbgrader_config.py", 'c.CourseDirectory.course_id = "benchmark"')
    for learner, course in zip(sorted((folder / "class").iterdir()), cycle(courses)):
        code = Code(next(Walker().walk(learner)).cells)
        found = {name: code.answer(name, chapter.stubs[name]) for name in chapter.exercises}
        answers = {name: answer.definition.text for name, answer in found.items() if answer}
        home = course / "submitted" / learner.name.replace(" ", "_")
        save(home / "work" / "chapter.ipynb", nbgrader_notebook(setup, answers))
    return courses


def with_nbgrader(folder: Path, chapter: Chapter, program: str) -> tuple[Cost, Scores]:
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": launch, "display_name": "Python", "language": "python"}
    save(folder / "kernels" / "benchmark" / "kernel.json", json.dumps(kernel))
    search_path = os.pathsep.join([os.path.dirname(program), os.environ["PATH"]])  # For its own alembic.
    variables = os.environ | {"JUPYTER_PATH": str(folder), "PATH": search_path}
    courses = nbgrader_courses(folder, chapter)

    def nbgrader(*arguments: str) -> Cost:
        return measured([program, *arguments], courses, env=variables, stderr=subprocess.DEVNULL)

    nbgrader("generate_assignment", "work")
    cost = nbgrader("autograde", "work")
    nbgrader("export")
    rows = [row for course in courses for row in rows_of(course / "grades.csv")]
    return cost, {row["student_id"].replace("_", " "): int(float(row["score"])) for row in rows}


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--learners", type=int, nargs="+", default=[100])
    parser.add_argument("--chapters", nargs="*", default=[])
    parser.add_argument("--cleared", action="store_true", help="save the notebooks without outputs")
    parser.add_argument("--nbgrader", help="the program, which may be in an environment of its own")
    options = parser.parse_args()
    chapters = CATALOG.choose(options.chapters) or CATALOG.chapters
    if options.nbgrader and len(chapters) > 1:
        parser.error("compare with nbgrader on one chapter")
    compileall.compile_dir(PACKAGE, quiet=1)  # As installing does. A worker cannot write its own cache.
    graders = {"tensorlab": with_tensorlab}
    if options.nbgrader:
        graders["nbgrader"] = lambda folder: with_nbgrader(folder, chapters[0], options.nbgrader)
    print(f"{sum(len(chapter.exercises) for chapter in chapters)} exercises. {make_sandbox().description}")
    for size in options.learners:
        with tempfile.TemporaryDirectory() as folder:
            rows = generated_class.generate(
                Path(folder, "class"), size, chapters, messy=False, cleared=options.cleared
            )
            expected = {name: list(row.statuses.values()).count("passed") for name, row in rows.items()}
            for name, grader in graders.items():
                cost, scores = grader(Path(folder))
                assert scores == expected, f"{name} gave other grades"
                figures = f"{cost.seconds:7.1f} s {cost.megabytes:6.0f} MB at the peak"
                print(f"{name:10}{size:5} learners {figures}", flush=True)
            print(f"Adding one more takes {adding_one(Path(folder)).seconds:.1f} s.", flush=True)


if __name__ == "__main__":
    main()
