"""The limits that a worker sets on itself before any learner's code runs."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

MEMORY = 2_000_000_000
LARGEST_WRITTEN_FILE = 16_000_000
PROCESSOR_SECONDS = 1_800  # For a whole submission. It ends a worker whose grader was killed.
STARTS_A_PROCESS = {
    *("os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.exec", "os.system", "os.startfile"),
    *("subprocess.Popen", "_winapi.CreateProcess"),
}
SIGNALS = {"os.kill", "os.killpg"}


def limit_resources() -> None:
    if sys.platform == "win32":  # The grader watches memory and processes from outside on every system.
        return
    import resource

    limits = {
        resource.RLIMIT_DATA: MEMORY,
        resource.RLIMIT_FSIZE: LARGEST_WRITTEN_FILE,
        resource.RLIMIT_CPU: PROCESSOR_SECONDS,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # The limit is lower already, or this system has none.
            resource.setrlimit(kind, (limit, limit))


def install_guard(secrets: Sequence[str]) -> None:
    """Refuse Python's own ways to start a process or to open a secret. C code can get round it."""
    hidden = tuple(map(_as_prefix, secrets))
    scratch, own_process = _as_prefix(os.getcwd()), os.getpid()

    def is_secret(path: Any) -> bool:
        real = _as_prefix(os.path.realpath(os.fsdecode(path)))
        return real.startswith(hidden) and not real.startswith(scratch)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if isinstance(arguments[0], str | bytes | os.PathLike) and is_secret(arguments[0]):
                raise PermissionError("An answer may not read the solutions, the checks or others' work.")
        elif event in STARTS_A_PROCESS or (event in SIGNALS and arguments[0] != own_process):
            raise PermissionError("An answer may not start or signal another process.")

    sys.addaudithook(audit)


def _as_prefix(path: str) -> str:
    """With a separator at its end, so that `/a/b/` is not taken for the start of `/a/bc/`."""
    return os.path.join(os.path.normcase(path), "")
