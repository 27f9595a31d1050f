"""Where the course keeps its own files in a learner's folder, and how it writes them safely."""

import itertools
import os
import re
import secrets
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tensorlab.course.base.editors import file_open_in_vs_code
from tensorlab.course.base.unusable import Unusable

OUR_FOLDER = ".tensorlab"
COURSE_RECORD = Path(OUR_FOLDER, "course.json")  # What was handed out. It marks a copy of the course.
NO_SOLUTIONS = Path(OUR_FOLDER, "no-solutions")
BACKUPS = "tensorlab-backups"  # Not hidden, so that JupyterLab can open it. It is never taken for work.
RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)  # With any extension.
LITERAL = "\\\\?\\"
PAUSES = (0.05, 0.1, 0.25, 0.5, 1)  # In seconds, between tries at a file that is held open.


class HeldOpen(Unusable, PermissionError):
    def __init__(self, path: Path, consequence: str = "It is as it was.") -> None:
        super().__init__(
            f"{path} cannot be replaced. If a spreadsheet has it open, or any other program, close it there. "
            f"If it is read-only, allow writing. {consequence}"
        )


def is_course_copy(folder: Path) -> bool:
    return os.path.isfile(folder / COURSE_RECORD)  # Unlike Path.is_file, it raises no PermissionError.


def course_folder(start: Path | None = None) -> Path:
    """The copy of the course that holds this folder, or else the folder itself."""
    notebook = None if start else file_open_in_vs_code()  # Its kernel may be set to start somewhere else.
    start = (start or Path.cwd()).resolve()
    around_notebook = Path(notebook).resolve().parents if notebook else ()
    return next(filter(is_course_copy, (*around_notebook, start, *start.parents)), start)


def solutions_withheld(folder: Path) -> bool:
    return os.environ.get("TENSORLAB_SOLUTIONS", "").lower() == "off" or os.path.exists(folder / NO_SOLUTIONS)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
    try:
        yield draft
        try:
            replace_patiently(draft, path)
        except PermissionError:
            raise HeldOpen(path) from None
    finally:
        draft.unlink(missing_ok=True)


def replace_patiently(source: Path, target: Path) -> None:
    """Windows refuses while either is open. A virus scanner, OneDrive or another notebook soon lets go."""
    for pause in PAUSES:
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    os.replace(source, target)


def write_atomically(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="")


@contextmanager
def writing_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        yield archive


def is_zip_with(path: Path, member: str) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return member in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False


def safe_stem(words: str, longest: int) -> str:
    """The words as the start of a file's name, on any system. It may be empty."""
    stem = re.sub(r"[^\w-]+", "_", words).strip("_")[:longest]
    return f"{stem}-1" if RESERVED_ON_WINDOWS.fullmatch(stem) else stem


def literally(folder: Path) -> Path:
    """The spelling of a folder under which Windows takes `aux.py` for a file, and not for a device."""
    return Path(LITERAL + str(folder)) if sys.platform == "win32" and folder.drive[1:] == ":" else folder


def unused_path(path: Path) -> Path:
    """This path, or the first of `name-2.ext`, `name-3.ext`… that is free."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(option for option in itertools.chain([path], numbered) if not os.path.lexists(option))
