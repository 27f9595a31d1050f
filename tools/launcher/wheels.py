"""Carry the GPU tests' own packages to a machine that has no network.

python3 -m tools.launcher.wheels FOLDER [PYTHON_VERSION]     download them here (by default, for Python 3.12)
python3 start.py test --gpu --wheels FOLDER                  install them there, and test
"""

import sys
from pathlib import Path

from tools.launcher.environment import LOCK_FILE, Environment, SetupError, capture, say


def _requirements(root: Path) -> list[str]:
    project = Environment(root)
    return [*project.group("test"), *project.group("gpu")]


def _pip(root: Path, advice: str, *arguments: str | Path) -> None:
    result = capture([sys.executable, "-m", "pip", *arguments, *_requirements(root)], cwd=root)
    if result.returncode:
        raise SetupError("\n".join([*result.stdout.strip().splitlines()[-8:], "", advice]))


def download(folder: Path, root: Path, python_version: str = "3.12") -> None:
    options = ["--only-binary=:all:", "--python-version", python_version, "--constraint", LOCK_FILE]
    _pip(root, "The wheels could not be downloaded.", "download", *options, "--dest", folder.resolve())


def install_from_wheels(folder: Path, root: Path) -> None:
    """Into the Python that is running. What it has already is left at its own version."""
    if not any(folder.glob("*.whl")):
        raise SetupError(f"There are no wheels in {folder}. See: python3 -m tools.launcher.wheels")
    say(f"Installing the missing test tools from {folder}.")
    advice = "Download the wheels again, on the same kind of computer, for this version of Python."
    _pip(root, advice, "install", "--no-index", "--no-compile", "--find-links", folder.resolve())


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    try:
        download(Path(sys.argv[1]), Path(__file__).resolve().parents[2], *sys.argv[2:])
    except SetupError as error:
        sys.exit(str(error))
