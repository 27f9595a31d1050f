"""The limits that a worker sets on itself before any learner's code runs."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

from tensorlab.course.base.disk import LITERAL

MEMORY = 2_000_000_000
LARGEST_WRITTEN_FILE = 16_000_000
PROCESSOR_SECONDS = 1_800  # For a whole submission. It ends a worker whose grader was killed.
STARTS_A_PROCESS = {
    *("os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.exec", "os.system", "os.startfile"),
    *("subprocess.Popen", "_winapi.CreateProcess"),
}
SIGNALS = {"os.kill", "os.killpg"}
# The events that change a file, and how many of each one's first arguments are paths.
WRITES = {
    **dict.fromkeys(["os.remove", "os.mkdir", "os.rmdir", "os.truncate", "os.utime", "os.chmod"], 1),
    **dict.fromkeys(["os.chown", "shutil.rmtree", "sqlite3.connect"], 1),
    **dict.fromkeys(["os.rename", "os.link", "os.symlink", "_winapi.CopyFile2"], 2),
}
WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
NOT_FILES = (os.devnull, ":memory:")
DOWNLOADS = {"urllib.Request", "http.client.connect", "socket.getaddrinfo"}


def limit_resources() -> None:
    if sys.platform == "win32":  # There, only the grader's watch limits memory, files and time.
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
    """Refuse Python's own ways to start a process, to open a secret, or to write outside the scratch folder.

    C code can get round it.
    """
    hidden = tuple(map(_as_prefix, secrets))
    scratch, own_process = _as_prefix(os.path.realpath(os.getcwd())), os.getpid()

    def outside(paths: Iterable[Any]) -> list[str]:
        names = [os.fsdecode(path) for path in paths if isinstance(path, str | bytes | os.PathLike)]
        real = [_as_prefix(os.path.realpath(name)) for name in names if name not in NOT_FILES]
        return [path for path in real if not path.startswith(scratch)]

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" or event in WRITES:
            paths = outside(arguments[: WRITES.get(event, 1)])
            if any(path.startswith(hidden) for path in paths):
                raise PermissionError("An answer may not read the solutions, the checks or others' work.")
            # `makedirs` expects to be told that a folder is there already.
            if paths and event == "os.mkdir" and os.path.isdir(paths[0]):
                raise FileExistsError(paths[0])
            if paths and (event in WRITES or arguments[2] & WRITING):
                raise PermissionError("An answer may not write outside its own folder.")
        elif event in STARTS_A_PROCESS or (event in SIGNALS and arguments[0] != own_process):
            raise PermissionError("An answer may not start or signal another process.")

    sys.addaudithook(audit)


def guard_saving(library: ModuleType) -> None:
    """PyTorch opens the file for `save` in C, where the guard would not see it."""
    save = library.save
    if library.__name__ != "torch" or save.__module__ == __name__:
        return

    def guarded(obj: Any, f: Any, *options: Any, **keywords: Any) -> Any:
        sys.audit("open", f, "w", os.O_WRONLY)
        return save(obj, f, *options, **keywords)

    vars(library)["save"] = guarded


def refuse_downloads() -> None:
    def audit(event: str, _: tuple[Any, ...]) -> None:
        if event in DOWNLOADS:
            raise PermissionError("Nothing is downloaded while a notebook is checked.")

    sys.addaudithook(audit)


def _as_prefix(path: str) -> str:
    """With a separator at its end, so that `/a/b/` is not taken for the start of `/a/bc/`."""
    return os.path.join(os.path.normcase(path.removeprefix(LITERAL)), "")
