"""Which checks each form of `start.py test` runs."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tools.launcher.environment import SetupError, capture, say

REFERENCE_PYTORCH = "2.13.0"
NEEDS_MORE = ("parity", "browser", "packaging")  # PyTorch, Chromium and the network.
NO_TENSORS = ("launcher", "browser", "packaging")
# A file stays on one worker, as the cells of a notebook share a kernel.
PYTEST = ("-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile")
# With everything, the chapters are solved on Colab's versions instead. Both would take minutes more.
SOLVED_CHAPTERS = "tests/notebooks/test_worked.py::test_solved_notebook"
IMPORT_LINTER = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports())"
PROBE_GPU = "import tensorlab; tensorlab.ones(1, device='cuda').sum().item()"


@dataclass(frozen=True)
class Check:
    name: str
    python_arguments: tuple[str, ...]


def choose_checks(*, everything: bool, gpu: bool) -> list[Check]:
    left_out = () if everything else NO_TENSORS if gpu else NEEDS_MORE
    skipped = [f"--deselect={SOLVED_CHAPTERS}"] if everything else []
    skipped += [f"--ignore=tests/{folder}" for folder in left_out]
    static = [
        Check("lint", ("-m", "ruff", "check", ".")),
        Check("format", ("-m", "ruff", "format", "--check", ".")),
        Check("types", ("-m", "mypy")),
        Check("imports", ("-c", IMPORT_LINTER)),
    ]
    return [
        *(static if everything else []),
        Check("notebooks", (*PYTEST, "--nbval", "notebooks")),
        Check("tests", (*PYTEST, "tests", *skipped)),
    ]


def require_chromium() -> None:
    if shutil.which("chromium") is None:
        raise SetupError(
            "The browser tests need `chromium` on PATH. On Debian: sudo apt install chromium\n"
            "`start.py test`, without --all, needs no browser."
        )


def require(python: Path, root: Path, probe: str, problem: str) -> None:
    """Fail now, so that tests which cannot run are never mistaken for tests which passed."""
    result = capture([python, "-c", probe], cwd=root)
    if result.returncode:
        raise SetupError("\n".join([*result.stdout.strip().splitlines()[-8:], "", problem]))


def run_checks(checks: list[Check], python: Path, root: Path, variables: dict[str, str]) -> int:
    """Run every check, even after one fails, and return the exit status."""
    failed = []
    for check in checks:
        say(f"\n== {check.name}")
        if subprocess.run([python, *check.python_arguments], cwd=root, env=os.environ | variables).returncode:
            failed.append(check.name)
    say(f"\nFailed: {', '.join(failed)}." if failed else "\nEvery check passed.")
    return 1 if failed else 0
