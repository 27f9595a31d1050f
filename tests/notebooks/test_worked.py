"""The notebooks together with their exercises and model answers."""

import doctest
import re
import runpy

from tests.notebooks.outputs import assert_full_marks, verdicts
from tools.notebook import ROOT, execute, exercise_names, with_solutions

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
    assert_full_marks(solved, tmp_path)
