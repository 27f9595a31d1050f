"""The notebooks together with their exercises and model answers."""

import doctest
import json
import re
import runpy
import subprocess
import sys

from tests.notebooks.outputs import verdicts
from tools.notebook import ROOT, code_cells, execute, exercise_names, plain_text, with_solutions, write

HEADING = re.compile(r"^### Exercise: `(\w+)` (★+)☆*(?: \(optional\))?$", re.MULTILINE)


def statements(notebook):
    """For each exercise: its name, its stars, its statement, and the cell that follows."""
    for cell, following in zip(notebook.cells, notebook.cells[1:], strict=False):
        if cell.cell_type == "markdown" and (heading := HEADING.search(cell.source)):
            yield heading[1], len(heading[2]), cell.source[heading.end() :], following


def test_each_stub_follows_a_statement_marked_with_its_difficulty(chapter, stored):
    declared = runpy.run_path(ROOT / "exercises" / f"{chapter.stem}.py")
    assert [name for name, *_ in statements(stored)] == exercise_names(stored)
    for name, stars, _, following in statements(stored):
        assert stars == declared[name].difficulty, name
        assert f"def {name}(" in following.source


def test_worked_examples_show_what_the_model_answers_give(chapter, stored):
    declared = runpy.run_path(ROOT / "exercises" / f"{chapter.stem}.py")
    answers = runpy.run_path(ROOT / "solutions" / f"{chapter.stem}.py")
    answers.setdefault("nn", answers["torch"].nn)
    runner, report = doctest.DocTestRunner(verbose=False), []
    for name, _, statement, _ in statements(stored):
        examples = "\n".join(re.findall(r"```pycon\n(.*?)```", statement, re.DOTALL))
        assert name in examples or declared[name].kind == "predict", f"{name} has no worked example"
        runner.run(doctest.DocTestParser().get_doctest(examples, answers, name, None, 0), out=report.append)
    assert not report, "".join(report)


def test_stored_notebook_shows_every_exercise_as_not_attempted(stored):
    assert verdicts(stored) == dict.fromkeys(exercise_names(stored), "not_attempted")


def test_solved_notebook_passes_everything_in_the_kernel_and_from_its_file(chapter, stored, tmp_path):
    solved = execute(with_solutions(stored, chapter.stem), tmp_path, save_progress=True)
    full_marks = dict.fromkeys(exercise_names(stored), "passed")
    assert verdicts(solved) == full_marks
    (page,) = [cell for cell in code_cells(solved) if cell.source.endswith("show_progress()")][-1:]
    counts = re.findall(r"(\d+) of \1\b", plain_text(page.outputs[-1]))  # The core path, then the rest.
    assert sum(map(int, counts)) == len(full_marks)

    write(solved, tmp_path / "my work.ipynb")
    command = [sys.executable, "-m", "tensorlab", "check", "my work.ipynb", "--json"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert {entry["name"]: entry["status"] for entry in json.loads(result.stdout)["exercises"]} == full_marks
