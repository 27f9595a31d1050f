"""The command that starts a worker: inside bubblewrap where that works, and otherwise as a plain process."""

import functools
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import tensorlab
from tensorlab.course.records import catalog

PACKAGE = Path(tensorlab.__file__).resolve().parent
SYSTEM_PROGRAMS = ("/usr", "/bin", "/lib", "/lib64", "/nix/store")
SYSTEM_SETTINGS = ("/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts")
MOST_SECRETS = 200  # A class given file by file would overfill the command line.
SCRATCH = "/scratch"
SCRATCH_SIZE = 64_000_000
KEPT_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "SYSTEMROOT")
SETTINGS = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"], "1"),
    "PYTHONHASHSEED": "0",
    "CUDA_VISIBLE_DEVICES": "",
    "MPLBACKEND": "agg",
    "TENSORLAB_PROGRESS": "off",
}
ISOLATED = (
    "Answers ran inside bubblewrap: no network, no writes outside a scratch folder, "
    "and no sight of other submissions or of the solutions."
)
NOT_ISOLATED = (
    "Answers were NOT isolated ({cause}). They ran in separate processes with limits on time, memory and "
    "output, but determined code could use the network, and read or change any file that you can."
)
REFUSAL = re.compile("Permission denied|Operation not permitted|No permissions|namespace failed")
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")  # On since Ubuntu 24.04.
APPARMOR_PROFILE = "/etc/apparmor.d/tensorlab-bwrap"


@dataclass(frozen=True)
class Sandbox:
    secrets: tuple[str, ...]
    bubblewrap: str | None
    obstacle: str  # Why there is no bubblewrap.
    remedy: str = ""

    @property
    def description(self) -> str:
        if self.bubblewrap:
            return ISOLATED
        return f"{NOT_ISOLATED.format(cause=self.obstacle)}\n{self.remedy}".strip()

    def command(self) -> list[str]:
        python = _python(
            f"from tensorlab.course.marking.isolation.worker import main; main({list(self.secrets)!a})"
        )
        return [*_wrapping(self.bubblewrap, self.secrets), *python] if self.bubblewrap else python

    def variables(self, scratch: str) -> dict[str, str]:
        kept = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
        homes = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"]
        return kept | SETTINGS | dict.fromkeys(homes, SCRATCH if self.bubblewrap else scratch)


def make_sandbox(secrets: Iterable[Path] = ()) -> Sandbox:
    """A sandbox that hides these paths, and the course's checks and solutions."""
    ours = [catalog.CONTENT / name for name in ("exercises", "solutions", "tests", ".git")]
    needed = [PACKAGE, *map(Path, _libraries()), Path(sys.prefix)]

    def can_hide(path: Path) -> bool:
        return not any(other.is_relative_to(path) for other in needed)

    hidden = set(filter(can_hide, (path.resolve() for path in [*ours, *secrets])))
    if len(hidden) > MOST_SECRETS:
        hidden = {*ours, *filter(can_hide, (path.parent for path in hidden))}
    return Sandbox(tuple(sorted(map(str, hidden))), *_find_bubblewrap(os.environ.get("PATH", "")))


@functools.cache
def _find_bubblewrap(search_path: str) -> tuple[str | None, str, str]:
    """The program; or else None, with the obstacle and its remedy."""
    if sys.platform != "linux":
        return None, "bubblewrap runs only on Linux", ""
    beside_python = Path(sys.executable).parent  # Where conda puts it.
    program = shutil.which("bwrap", path=search_path) or shutil.which("bwrap", path=beside_python)
    if program is None:
        return (
            None,
            "bubblewrap is not installed",
            "Run `sudo apt install bubblewrap`, or take it from conda-forge.",
        )
    probe = _python("import importlib.util as u; assert u.find_spec('numpy') and u.find_spec('tensorlab')")
    try:
        trial = subprocess.run([*_wrapping(program, ()), *probe], capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        return None, f"bubblewrap does not work here: {error}", ""
    if trial.returncode:
        last_words = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if last_words.startswith("bwrap:") and REFUSAL.search(last_words):
            return None, f"bubblewrap is installed, but not allowed to run: {last_words}", _permit(program)
        return None, f"bubblewrap does not work here: {last_words}", ""
    return program, "", ""


def _permit(program: str) -> str:
    """How an administrator lets bubblewrap make the user namespaces that it needs."""
    if not (APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_bytes().strip() == b"1"):
        return (
            "This system forbids user namespaces. In a container, grade outside it. Otherwise ask an "
            "administrator to look at the settings user.max_user_namespaces and "
            "kernel.unprivileged_userns_clone."
        )
    path = os.path.realpath(program)
    profile = f'abi <abi/4.0>, profile tensorlab-bwrap "{path}" flags=(unconfined) {{ userns, }}'
    return (
        "AppArmor forbids it, as on Ubuntu 24.04 and later. These two commands allow it, for every user:\n"
        f"`echo {shlex.quote(profile)} | sudo tee {APPARMOR_PROFILE}`\n"
        f"`sudo apparmor_parser --replace {APPARMOR_PROFILE}`"
    )


def _python(code: str) -> list[str]:
    paths = [str(PACKAGE.parent), *_libraries()]
    return [sys.executable, "-P", "-c", f"import sys; sys.path += {paths!a}; {code}"]


def _libraries() -> list[str]:
    """Where this Python finds installed packages. A checkout or a class's folder is not among them."""
    numpy = Path(importlib.util.find_spec("numpy").origin).parents[1]  # type: ignore[union-attr, arg-type]
    return [entry for entry in sys.path if entry.endswith("-packages") or Path(entry) == numpy]


def _wrapping(program: str, secrets: Iterable[str]) -> list[str]:
    """The bubblewrap command: Python and the system are read-only, and nothing else is there."""
    python = [sys.prefix, sys.base_prefix, *_libraries()]
    python += [str(link.parent) for link in _links(sys.executable)]
    visible = {*SYSTEM_PROGRAMS, *SYSTEM_SETTINGS, *python, *map(os.path.realpath, python), str(PACKAGE)}
    command = [program, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    for path in sorted(visible):
        command += ["--ro-bind-try", path, path]
    for secret in secrets:
        if not any(Path(secret).is_relative_to(path) for path in visible):
            continue
        if os.path.isdir(secret):
            command += ["--tmpfs", secret, "--remount-ro", secret]
        elif os.path.exists(secret):
            command += ["--ro-bind", os.devnull, secret]
    command += ["--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev", "--remount-ro", "/dev"]
    command += ["--size", str(SCRATCH_SIZE), "--tmpfs", SCRATCH, "--chdir", SCRATCH]
    return [*command, "--remount-ro", "/"]


def _links(file: str) -> list[Path]:
    """A virtual environment's Python may be a link to a link."""
    chain = [Path(file)]
    while chain[-1].is_symlink():
        chain.append(Path(os.path.normpath(chain[-1].parent / chain[-1].readlink())))
    return chain
