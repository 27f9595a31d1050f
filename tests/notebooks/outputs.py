"""Reading what a notebook showed when it was run."""

import re

from nbformat import NotebookNode
from nbval.plugin import get_sanitize_patterns

from tools.notebook import ROOT, code_cells

SANITIZE_FILE = ROOT / "notebooks" / "sanitize.cfg"


def verdicts(notebook: NotebookNode) -> dict[str, str]:
    """The status that each exercise was last shown with."""
    notes = [
        output.get("metadata", {}).get("tensorlab", {})
        for cell in code_cells(notebook)
        for output in cell.outputs
    ]
    return {note["exercise"]: note["status"] for note in notes if "status" in note}


def masked(text: str) -> str:
    """Text as nbval compares it."""
    for pattern, replacement in get_sanitize_patterns(SANITIZE_FILE.read_text(encoding="utf-8")):
        text = re.sub(pattern, replacement, text)
    return text
