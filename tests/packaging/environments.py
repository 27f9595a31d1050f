"""Making an environment away from the checkout, and running commands in it."""

import os
import shutil
import subprocess
import sys

CONTENT = ("notebooks", "exercises", "solutions")


def run(*command, cwd):
    variables = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "TENSORLAB_PROGRESS")
    }
    result = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


def new_python(folder):
    """The Python of a new environment, which has only pip."""
    run(sys.executable, "-m", "venv", folder, cwd=folder.parent)
    return shutil.which("python", path=folder / ("Scripts" if os.name == "nt" else "bin"))


def uv_install(python, *arguments, cwd):
    run(sys.executable, "-m", "uv", "pip", "install", "--python", python, *arguments, cwd=cwd)
