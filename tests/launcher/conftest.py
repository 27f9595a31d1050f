"""The real start.py in a miniature checkout, which real venv and pip can set up without a network."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PYPROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project]
name = "tensorlab"
version = "1"

[project.optional-dependencies]
cuda12 = ["cupy-for-12"]
cuda13 = ["cupy-for-13"]

[dependency-groups]
start = ["--editable=."]  # In place of uv, the one package that there is.
"""
BACKEND = """
import os, pathlib, zipfile

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if os.environ.get("KILL_THE_LAUNCHER"):
        os.kill(int(pathlib.Path("launcher.pid").read_text()), 9)
        raise SystemExit(1)
    name, info = "tensorlab-1-py3-none-any.whl", "tensorlab-1.dist-info"
    with zipfile.ZipFile(os.path.join(wheel_directory, name), "w") as wheel:
        wheel.writestr("_editable_impl_tensorlab.pth", os.getcwd())
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: tensorlab\\nVersion: 1\\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""
COURSE = "import json, sys; print('course:', json.dumps(sys.argv[1:]))"
START = (
    "import os, pathlib, runpy, sys; script = pathlib.Path(sys.argv.pop(1));"
    "script.with_name('launcher.pid').write_text(str(os.getpid()));"
    "runpy.run_path(str(script), run_name='__main__')"
)


class Checkout:
    def __init__(self, root):
        self.root = root
        shutil.copytree(ROOT / "tools", root / "tools", ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "start.py", root)
        self.write("pyproject.toml", PYPROJECT)
        self.write("backend.py", BACKEND)
        self.write("requirements.lock", "")
        self.write("tensorlab/__init__.py", "")
        self.write("tensorlab/__main__.py", COURSE)

    def write(self, name, text):
        (self.root / name).parent.mkdir(exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def start(self, *arguments, **variables):
        """Run start.py from another folder, with no index of packages unless the test names one."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().startswith(("PIP_", "UV_")) and not name.upper().endswith("_PROXY")
        }
        offline = {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        return subprocess.run(
            [sys.executable, "-c", START, self.root / "start.py", *arguments],
            cwd=self.root.parent,
            env=inherited | offline | variables,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )


@pytest.fixture
def checkout():
    # On Windows, pytest's own temporary folders have longer paths than start.py accepts.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Checkout(Path(folder).resolve() / "my courses 张量")
