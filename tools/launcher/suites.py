"""Which checks each form of `start.py test` runs."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tools.launcher.environment import SetupError, capture, say

REFERENCE_PYTORCH = "2.13.0"
NEEDS_MORE = ("parity", "browser", "packaging")  # PyTorch, Chromium and the network.
HUNG_SECONDS = 1200
PYTEST = (
    *("-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "4"),
    *("--dist", "loadfile"),  # A file stays on one worker, as the cells of a notebook share a kernel.
    # A test that hangs shows where, and ends the run. A new worker would only try it again.
    *("-o", f"faulthandler_timeout={HUNG_SECONDS}", "-o", "faulthandler_exit_on_timeout=true"),
    "--max-worker-restart=0",
)
# With everything, the chapters are solved on Colab's versions instead. Both would take minutes more.
SOLVED_CHAPTERS = "tests/notebooks/test_worked.py::test_solved_notebook"
IMPORT_LINTER = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports())"
# PyTorch's idle threads would spin, and take a core from another worker.
IDLE_THREADS_SLEEP = {"OMP_WAIT_POLICY": "PASSIVE"}
PROBE_GPU = "import tensorlab; tensorlab.ones(1, device='cuda').sum().item()"


@dataclass(frozen=True)
class Check:
    name: str
    python_arguments: tuple[str, ...]
    seconds: float | None = None


# A GPU is often rented by the minute, so its tests come in short parts, the most telling first.
GPU_PART_SECONDS = 470
SPREAD = ("-m", "pytest", "-q", "-n", "auto", "--maxprocesses", "8")
ON_CUDA = ("-k", "cuda or gpu")
LIBRARY = ("backends/test_cuda.py", "autograd", "forms", "nn", "ops", "serialization", "test_einops.py")
PROGRAMS = ("test_programs.py", "test_files.py", "test_small_modules.py")
GPU_PARTS = {
    "library": (*SPREAD, *ON_CUDA, *(f"tests/{each}" for each in LIBRARY)),
    "operations": (*SPREAD, "tests/parity/test_operations_on_gpu.py"),
    "course": (*SPREAD, "tests/backends/test_course_on_gpu.py"),
    "programs": (*SPREAD, *(f"tests/parity/{each}" for each in PROGRAMS)),
    "notebooks": (*SPREAD, "--dist", "loadfile", "--nbval", "notebooks"),
}


def gpu_checks(parts: list[str] | None) -> list[Check]:
    return [Check(name, GPU_PARTS[name], GPU_PART_SECONDS) for name in parts or GPU_PARTS]


def choose_checks(*, everything: bool) -> list[Check]:
    left_out = () if everything else NEEDS_MORE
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
        if not _passes(check, python, root, os.environ | IDLE_THREADS_SLEEP | variables):
            failed.append(check.name)
    say(f"\nFailed: {', '.join(failed)}." if failed else "\nEvery check passed.")
    return 1 if failed else 0


def _passes(check: Check, python: Path, root: Path, variables: dict[str, str]) -> bool:
    with subprocess.Popen([python, *check.python_arguments], cwd=root, env=variables) as process:
        try:
            return process.wait(check.seconds) == 0
        except subprocess.TimeoutExpired:
            say(f"\nStopping {check.name}: it has run for {check.seconds} seconds.")
            # As for Ctrl-C, pytest then stops its workers, and reports what had failed so far.
            process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(8)
            process.kill()
            return False
