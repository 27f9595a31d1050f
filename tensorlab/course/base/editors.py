"""Which editor a notebook is open in, and what the course must say or do differently there."""

import sys
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Editor:
    run_above: str  # Its command that runs every cell above this one.
    themes: tuple[str, str]  # CSS selectors for its light page and its dark one. The first wins.


JUPYTERLAB = Editor(
    "Run > Run All Above Selected Cell", ("[data-jp-theme-light=true]", "[data-jp-theme-light=false]")
)
VS_CODE = Editor(
    "Execute Above Cells, in the cell's toolbar",
    ("body[data-vscode-theme-kind$=light]", "[data-vscode-theme-kind]"),
)
COLAB = Editor("Runtime > Run before", ("html:not([theme=dark])", "html[theme=dark]"))


def running_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def file_open_in_vs_code() -> str | None:
    return getattr(running_shell(), "user_ns", {}).get("__vsc_ipynb_file__")


def on_colab() -> bool:
    """There a learner has one notebook, which lives in Google Drive, and a disk that will be wiped."""
    return "google.colab" in sys.modules


def editor() -> Editor:
    return COLAB if on_colab() else VS_CODE if file_open_in_vs_code() else JUPYTERLAB
