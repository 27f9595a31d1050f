"""Reading what a notebook showed when it was run."""

import json
import re
import subprocess
import sys

from nbformat import NotebookNode
from nbval.plugin import get_sanitize_patterns

from tools.notebook import ROOT, code_cells, exercise_names, plain_text, write

SANITIZE_FILE = ROOT / "notebooks" / "sanitize.cfg"


def verdicts(notebook: NotebookNode) -> dict[str, str]:
    """The status that each exercise was last shown with."""
    notes = [
        output.get("metadata", {}).get("tensorlab", {})
        for cell in code_cells(notebook)
        for output in cell.outputs
    ]
    return {note["exercise"]: note["status"] for note in notes if "status" in note}


def assert_full_marks(solved: NotebookNode, folder, python=sys.executable) -> None:
    """In its verdicts, on its progress page, and from its saved file."""
    full_marks = dict.fromkeys(exercise_names(solved), "passed")
    assert verdicts(solved) == full_marks
    (page,) = [cell for cell in code_cells(solved) if cell.source.endswith("show_progress()")][-1:]
    counts = re.findall(r"(\d+) of \1\b", plain_text(page.outputs[-1]))  # The core path, then the rest.
    assert sum(map(int, counts)) == len(full_marks)

    write(solved, folder / "my work.ipynb")
    command = [python, "-m", "tensorlab", "check", "my work.ipynb", "--json"]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert {entry["name"]: entry["status"] for entry in json.loads(result.stdout)["exercises"]} == full_marks


def masked(text: str) -> str:
    """Text as nbval compares it."""
    for pattern, replacement in get_sanitize_patterns(SANITIZE_FILE.read_text(encoding="utf-8")):
        text = re.sub(pattern, replacement, text)
    return text
