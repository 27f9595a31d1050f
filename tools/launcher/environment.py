"""Make the virtual environment, and keep it in step with the lock file."""

import ast
import hashlib
import json
import math
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

RECORD_FORMAT = 1
UNFINISHED = "unfinished"
LOCK_FILE = "requirements.lock"
LONGEST_WINDOWS_PATH = 259
DEEPEST_FILE = 170  # The most characters that a locked package's file adds to the checkout's path.
NETWORK_SYMPTOMS = (
    "connection",
    "dns error",
    "failed to fetch",
    "name resolution",
    "network",
    "proxy",
    "timed out",
)


class SetupError(Exception):
    """Set-up cannot go on. The message says why, and what to do."""


def say(message: str) -> None:
    print(message, flush=True)


def capture(command: Sequence[str | Path], **options: Any) -> subprocess.CompletedProcess[str]:
    """Run a command quietly. One that cannot even start counts as one that failed."""
    # On Windows, pip would otherwise fail to print a folder's name that the code page lacks.
    options["env"] = {**options.get("env", os.environ), "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8"}
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            **options,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, str(error))


def explain_failed_install(output: str) -> str:
    lowered = output.lower()
    if "no space left" in lowered or "not enough space" in lowered:
        advice = "The disk is full. Free about 1 GB, then run start.py again."
    elif any(symptom in lowered for symptom in NETWORK_SYMPTOMS):
        advice = (
            "The packages could not be downloaded: the network seems to be down.\n"
            "Connect, then run start.py again. Behind a proxy, set HTTPS_PROXY first;\n"
            "to use a mirror, set PIP_INDEX_URL. Once installed, the course needs no network."
        )
    else:
        advice = (
            "The installation failed, for the reason above. Run start.py again to retry.\n"
            "If it fails again, delete the .venv folder (none of your work is in it) and use\n"
            "a 64-bit Python 3.12 or 3.13, for which every package comes ready-made."
        )
    return "\n".join([*output.strip().splitlines()[-12:], "", advice])


def longest_path_allowed() -> float:
    if sys.platform == "win32":
        import winreg

        settings = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, settings) as key:
            if winreg.QueryValueEx(key, "LongPathsEnabled")[0]:
                return math.inf
        return LONGEST_WINDOWS_PATH
    return math.inf


def require_short_path(root: Path) -> None:
    """Otherwise the install fails half way, and says only that some file was not found."""
    length, room = len(str(root)), longest_path_allowed() - DEEPEST_FILE
    if length > room:
        raise SetupError(
            f"This folder's path is too long for Windows:\n    {root}\n"
            f"It has {length} characters, and may have {room}: Windows allows {LONGEST_WINDOWS_PATH} for a "
            "whole path, and JupyterLab needs the rest.\n"
            "Move the folder to a shorter place, such as C:\\tensorlab, and run start.py there.\n"
            "Or ask an administrator to turn on Windows' setting LongPathsEnabled."
        )


class Environment:
    """The `.venv` of a checkout, with a record of which steps of its set-up have finished."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = root / ".venv"
        self.python = self.folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self._record_file = self.folder / "tensorlab-setup.json"
        self._repairing = False
        self._project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))

    def prepare(self, groups: Sequence[str] = ()) -> None:
        """Install the course and the named dependency groups. What is already there costs nothing."""
        if not self.has("course"):
            require_short_path(self.root)
        if capture([self.python, "-S", "-c", "import sys; sys.exit(sys.version_info < (3, 11))"]).returncode:
            self._create()
        if not self.has("course"):
            say("Installing the course into .venv. This happens once, and needs the network.")
            self._install_course()
        for group in groups:
            if not self.has(group):
                say(f"Installing the {group} tools.")
                with self.step(group):
                    self.install(self.group(group))

    def has(self, step: str) -> bool:
        """Whether `step` finished here, under the present lock file."""
        return self._read_record().get(step) == self._fingerprint()

    def was_interrupted(self, step: str) -> bool:
        return self._read_record().get(step) == UNFINISHED

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Record `name` as done only if the block ends well, so that an interrupted step is taken again."""
        self._repairing = self.was_interrupted(name) or self._has_moved()
        self._update_record({name: UNFINISHED})
        yield
        self._update_record({name: self._fingerprint(), "root": str(self.root)})

    def group(self, name: str) -> list[str]:
        return self._project["dependency-groups"][name]

    def extra(self, name: str) -> list[str]:
        return self._project["project"]["optional-dependencies"][name]

    def install(self, requirements: Sequence[str], *, fast: bool = True) -> None:
        """Install at the locked versions: with uv, which takes seconds, or else with pip."""
        if self._repairing:
            # An install that was cut short leaves half-written packages that look whole, and a folder
            # that has moved leaves scripts that point to its old place.
            requirements = ["--force-reinstall", *requirements]
        if not (fast and self._run_uv(requirements)):
            self._run_pip(requirements)
        self._link_checkout()  # At once, as Python may not even start with the link that pip wrote.

    def _run_pip(self, requirements: Sequence[str]) -> None:
        command: list[str | Path] = [self.python, "-m", "pip", "install", "--no-compile", "--retries", "2"]
        # The lock file is named from the root, as uv splits a path that has spaces.
        result = capture([*command, "--constraint", LOCK_FILE, *requirements], cwd=self.root)
        if result.returncode:
            raise SetupError(explain_failed_install(result.stdout))

    def _run_uv(self, requirements: Sequence[str]) -> bool:
        command: list[str | Path] = [self.python, "-m", "uv", "pip", "install", "--python", self.python]
        variables = dict(os.environ)
        if mirror := self._pip_mirror():
            variables.setdefault("UV_DEFAULT_INDEX", mirror)
        result = capture([*command, "--constraint", LOCK_FILE, *requirements], cwd=self.root, env=variables)
        return result.returncode == 0

    def _pip_mirror(self) -> str | None:
        """The index that pip is set to use. uv does not read pip's settings."""
        lines = capture([self.python, "-m", "pip", "config", "list"]).stdout.splitlines()
        settings = dict(line.split("=", 1) for line in lines if "=" in line)
        for section in (":env:", "install", "global"):
            if quoted := settings.get(f"{section}.index-url"):
                return ast.literal_eval(quoted)
        return None

    def _create(self) -> None:
        say("Making a virtual environment in .venv.")
        if not os.access(self.root, os.W_OK):
            raise SetupError(f"{self.root} is read-only. Copy it to a folder of your own, and start there.")
        # When started by the environment's own Python, that one is about to be deleted.
        python = getattr(sys, "_base_executable", sys.executable)
        result = capture([python, "-m", "venv", "--clear", self.folder])
        if result.returncode == 0:
            return
        if "ensurepip" in result.stdout or "No module named venv" in result.stdout:
            raise SetupError(
                "This Python cannot make virtual environments: its venv module is missing or incomplete.\n"
                f"On Debian and Ubuntu: sudo apt install python3.{sys.version_info.minor}-venv\n"
                "Elsewhere, install Python from https://www.python.org/downloads/. Then run start.py again."
            )
        raise SetupError(f"{result.stdout.strip()}\n\nCould not make {self.folder}, for the reason above.")

    def _install_course(self) -> None:
        if capture([self.python, "-m", "pip", "--version"]).returncode:
            self._create()
        with self.step("course"):
            self.install(self.group("start"), fast=False)
            self.install(["--editable", "."])

    def _has_moved(self) -> bool:
        return self._read_record().get("root", str(self.root)) != str(self.root)

    def _link_checkout(self) -> None:
        """Name the checkout by a relative path, as Python may read a .pth file in the locale's encoding."""
        for pattern in ("lib/*/site-packages/*tensorlab.pth", "Lib/site-packages/*tensorlab.pth"):
            for link in self.folder.glob(pattern):
                relative = os.path.relpath(self.root, link.parent.resolve())
                link.unlink()  # It may be a hard link into uv's cache.
                link.write_text(relative + "\n", encoding="utf-8")

    def _fingerprint(self) -> str:
        lock = (self.root / LOCK_FILE).read_text(encoding="utf-8")
        inputs = [str(self.root), lock, self._project["project"], self._project["dependency-groups"]]
        return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()

    def _read_record(self) -> dict[str, Any]:
        try:
            record = json.loads(self._record_file.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return {}
        return record if isinstance(record, dict) and record.get("format") == RECORD_FORMAT else {}

    def _update_record(self, changes: dict[str, Any]) -> None:
        record = {**self._read_record(), **changes, "format": RECORD_FORMAT}
        self._record_file.write_text(json.dumps(record, indent=1), encoding="utf-8")
