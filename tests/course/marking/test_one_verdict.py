"""A saved notebook gets the verdicts that a real kernel showed. TENSORLAB_NOTEBOOKS=300 tries more."""

import json
import os
from pathlib import Path

import nbformat
import pytest

from tests.course.kernel import kernel  # noqa: F401
from tests.course.marking import habits
from tests.course.small_course import save

NOTEBOOKS = list(habits.notebooks(int(os.environ.get("TENSORLAB_NOTEBOOKS", 16))))
OUTPUTS = ("saved", "cleared", "forged")
COMMANDS = ("check", "check the folder", "submit and grade", "grade")


@pytest.mark.parametrize("number", range(len(NOTEBOOKS)))
def test_file_gets_the_verdicts_that_the_kernel_showed(kernel, here, run, number):  # noqa: F811
    sources, files = NOTEBOOKS[number]
    own, folder = save(here / "own.py", habits.EXERCISES), here / "class" / "ann"
    notebook = save(folder / "work.ipynb", "")
    for name, text in files.items():
        save(folder / name, text)
    kernel.start_afresh(folder)
    sources = [source.replace("OWN", repr(str(own))) for source in sources]
    cells = [nbformat.v4.new_code_cell(source, outputs=kernel.run(source)) for source in sources]
    shown = [
        output.metadata.tensorlab
        for cell in cells
        for output in cell.outputs
        if "tensorlab" in output.get("metadata", ())
    ]
    expected = {verdict.exercise: verdict.status for verdict in shown}
    assert set(expected.values()) <= {"passed", "failed"} and len(expected) == len(habits.FACTORS)

    outputs, command = OUTPUTS[number % len(OUTPUTS)], COMMANDS[number % len(COMMANDS)]
    for verdict in shown if outputs == "forged" else ():
        verdict.status = "passed"
    for cell in cells if outputs == "cleared" else ():
        cell.outputs = []
    save(notebook, nbformat.writes(nbformat.v4.new_notebook(cells=cells)))
    if command.startswith("check"):
        statuses = run(
            "check", notebook if command == "check" else folder, "--json", "--exercises", own
        ).statuses
    else:
        handed_in = "class"
        save(here / "class" / "bo" / "work.py", "pass")
        if command == "submit and grade":
            assert run("submit", folder, "-o", handed_in := "ann.zip", "--exercises", own).code == 0
        assert run("grade", handed_in, "-o", "out", "--exercises", own).code == 0
        student, *_ = json.loads(Path("out/grades.json").read_bytes())["students"]
        statuses = {row["name"]: row["status"] for row in student["exercises"]}
    assert statuses == expected, "\n# %%\n".join(sources)
