"""Where the course keeps its own files in a learner's folder, and how it writes them safely."""

import itertools
import os
import secrets
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

OUR_FOLDER = ".tensorlab"
COURSE_RECORD = Path(OUR_FOLDER, "course.json")  # What was handed out. It marks a copy of the course.
NO_SOLUTIONS = Path(OUR_FOLDER, "no-solutions")
BACKUPS = "tensorlab-backups"  # Not hidden, so that JupyterLab can open it. It is never taken for work.


def is_course_copy(folder: Path) -> bool:
    return os.path.isfile(folder / COURSE_RECORD)  # Unlike Path.is_file, it raises no PermissionError.


def course_folder(start: Path | None = None) -> Path:
    """The copy of the course that holds this folder, or else the folder itself."""
    start = (start or Path.cwd()).resolve()
    return next(filter(is_course_copy, (start, *start.parents)), start)


def solutions_withheld(folder: Path) -> bool:
    return os.environ.get("TENSORLAB_SOLUTIONS", "").lower() == "off" or os.path.exists(folder / NO_SOLUTIONS)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
    try:
        yield draft
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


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


def unused_path(path: Path) -> Path:
    """This path, or the first of `name-2.ext`, `name-3.ext`… that is free."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(option for option in itertools.chain([path], numbered) if not os.path.lexists(option))
