"""Walking folders and zips, within limits. No name from an archive is ever used as a path here."""

import io
import os
import re
import struct
import sys
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import IO

from tensorlab.course.base.decoding import ZIP_NAME_ENCODINGS, decode
from tensorlab.course.base.disk import BACKUPS, is_course_copy
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import printable
from tensorlab.course.marking.answers.documents import Verdicts, is_named_as_code, read_code
from tensorlab.course.records import manifest
from tensorlab.course.records.manifest import Manifest

MEGABYTE = 1_000_000
LARGEST_FILE = 50 * MEGABYTE
LARGEST_DATA_FILE = 5 * MEGABYTE
DEEPEST_NESTING = 4
LEARNERS_ARCHIVE = (2_000, 200 * MEGABYTE)  # Files and bytes, with those of the zips inside it.
PLATFORMS_EXPORT = (100_000, 20_000 * MEGABYTE)
CLUTTER = re.compile(
    rf"\..*|~\$.*|__MACOSX|__pycache__|site-packages|venv|thumbs\.db|desktop\.ini|{BACKUPS}", re.I
)
ZIPS_IN_DISGUISE = re.compile(r"\.(docx|xlsx|pptx|od[tsp]|pages|pth?|npz|whl)$", re.I)
ARCHIVE_FAULTS = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, RuntimeError)
UTF8_NAMES, ENCRYPTED = 0x800, 0x1  # Flags of a zip's member.
Parts = tuple[str, ...]


@dataclass
class File:
    """A notebook or script that was found, with its code, or else with why it cannot be used."""

    parts: Parts  # Its path through folders and archives, starting with the name that was given.
    modified: float = 0
    cells: list[str] = field(default_factory=list)
    problem: str = ""  # Why it cannot be used.
    is_empty_folder: bool = False
    submission: Manifest | None = None
    submission_depth: int = 0  # How many of the parts lead to that submission's zip.
    course_depth: int = 0  # How many lead to the copy of the course that it lies in.
    path: Path | None = None  # On disk: its own, or its archive's.
    verdicts: Verdicts = field(default_factory=dict)  # As its outputs show them. They earn nothing.
    data: bytes | None = None  # The content of a small file that is not code, which a notebook may read.
    content: str = ""  # Its name in a gradebook's store, where its bytes have been put aside.

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def complaint(self) -> str:
        return f"{self.name} {self.problem}."

    @property
    def matters(self) -> bool:
        """Whether it was meant as work. A picture or a saved model beside the notebooks was not."""
        return not self.problem or is_named_as_code(self.parts[-1]) or self.parts[-1].lower().endswith(".zip")


@dataclass
class Budget:
    """How much may be unpacked from a zip and the zips inside it."""

    most_files: int
    most_bytes: int
    files: int = 0
    size: int = 0

    def spend(self, members: Collection[zipfile.ZipInfo]) -> None:
        self.files += len(members)
        self.size += sum(info.file_size for info in members)
        if self.files > self.most_files:
            raise Unusable(f"is refused: a zip may hold only {self.most_files:,} files")
        if self.size > self.most_bytes:
            raise Unusable(f"is refused: a zip may unpack to only {self.most_bytes // MEGABYTE:,} MB")


@dataclass
class Walker:
    encoding: str | None = None  # Of names and text that are not Unicode.
    skip: Collection[Path] = ()
    open_archives: bool = True
    is_platform_name: Callable[[str], object] = lambda _: False

    def walk(self, path: Path) -> Iterator[File]:
        if not path.exists():
            raise Unusable(f"There is no file or folder at {path}.")
        return self._on_disk(path, (printable(Path(os.path.abspath(path)).name),))

    def _on_disk(self, path: Path, parts: Parts) -> Iterator[File]:
        try:
            if path.is_symlink() and len(parts) > 1:
                yield File(parts, problem="is a link, and links are not followed")
            elif path.is_dir():
                yield from self._folder(path, parts)
            elif sys.platform == "win32" and len(os.path.abspath(path)) > 259 and not path.exists():
                yield File(parts, problem="has a path too long for Windows (move it, or give it in a zip)")
            elif not path.is_file():
                yield File(parts, problem="is not an ordinary file")
            else:
                with path.open("rb") as stream:
                    yield from self._stream(stream, File(parts, path.stat().st_mtime, path=path), 0, None)
        except OSError as error:
            yield File(parts, problem=f"cannot be read ({error.strerror})")

    def _folder(self, path: Path, parts: Parts) -> Iterator[File]:
        # A zip in a copy of the course is an earlier submission of the same work.
        is_course = is_course_copy(path)
        zips_count = self.open_archives and not is_course
        children = [
            child
            for child in sorted(path.iterdir())
            if not CLUTTER.fullmatch(child.name)
            and not any(child.name == other.name and child.resolve() == other for other in self.skip)
            and (zips_count or child.suffix.lower() != ".zip")
        ]
        if not children:
            yield File(parts, problem="is an empty folder", is_empty_folder=True)
        for child in children:
            for file in self._on_disk(child, (*parts, printable(child.name))):
                yield replace(file, course_depth=len(parts)) if is_course else file

    def _stream(self, stream: IO[bytes], file: File, depth: int, budget: Budget | None) -> Iterator[File]:
        is_zip = stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
        stream.seek(0)
        try:
            if is_zip and self.open_archives and not ZIPS_IN_DISGUISE.search(file.parts[-1]):
                yield from self._archive(stream, file, depth + 1, budget)
            elif len(data := stream.read(LARGEST_FILE + 1)) > LARGEST_FILE:
                raise Unusable(_too_large())
            else:
                yield self.read(file, data)
        except Unusable as error:
            yield replace(file, problem=str(error))

    def read(self, file: File, data: bytes) -> File:
        """The file with its code, or with why it has none."""
        try:
            cells, verdicts = read_code(file.parts[-1], data, self.encoding)
        except Unusable as error:
            is_data = len(data) <= LARGEST_DATA_FILE and not is_named_as_code(file.parts[-1])
            return replace(file, problem=str(error), data=data if is_data else None)
        return replace(file, cells=cells, verdicts=verdicts)

    def _archive(self, stream: IO[bytes], file: File, depth: int, budget: Budget | None) -> Iterator[File]:
        if depth > DEEPEST_NESTING:
            raise Unusable(f"is refused: zips may be nested only {DEEPEST_NESTING} deep")
        try:
            archive = zipfile.ZipFile(stream)
        except ARCHIVE_FAULTS as error:
            raise Unusable("is a truncated or damaged zip") from error
        members = self._members(archive)
        is_export = (
            depth == 1
            and not any(map(self.is_platform_name, file.parts))
            and any(self.is_platform_name(part) for parts in members for part in parts)
        )
        budget = budget or Budget(*(PLATFORMS_EXPORT if is_export else LEARNERS_ARCHIVE))
        budget.spend(members.values())
        if not members:
            raise Unusable("is an empty zip")
        if info := members.pop((manifest.NAME,), None):
            submission = manifest.parse(_extract(archive, info))
            file = replace(file, submission=submission, submission_depth=len(file.parts))
        for parts, info in members.items():
            member = replace(file, parts=(*file.parts, *parts), modified=_modified(info, file, parts))
            try:
                content = io.BytesIO(_extract(archive, info))
            except Unusable as error:
                yield replace(member, problem=str(error))
            else:
                yield from self._stream(content, member, depth, None if is_export else budget)

    def _members(self, archive: zipfile.ZipFile) -> dict[Parts, zipfile.ZipInfo]:
        members = {}
        for info, name in self._names(archive).items():
            parts = tuple(printable(part) for part in re.split(r"[/\\]", name) if part.strip("."))
            if parts and not name.endswith(("/", "\\")) and not any(map(CLUTTER.fullmatch, parts)):
                members[parts] = info
        return dict(sorted(members.items()))

    def _names(self, archive: zipfile.ZipFile) -> dict[zipfile.ZipInfo, str]:
        """Names that are not marked as UTF-8 are judged together, as one is too short to go by."""
        names = {info: info.orig_filename for info in archive.infolist()}
        unmarked = {
            info: name.encode("cp437")  # zipfile has taken its bytes for an old IBM PC's.
            for info, name in names.items()
            if not info.flag_bits & UTF8_NAMES and not name.isascii()
        }
        encoding = decode(b"\n".join(unmarked.values()), self.encoding, ZIP_NAME_ENCODINGS).encoding
        return names | {info: name.decode(encoding, errors="replace") for info, name in unmarked.items()}


def _extract(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.file_size > LARGEST_FILE:
        raise Unusable(_too_large())
    if info.flag_bits & ENCRYPTED:
        raise Unusable("is protected by a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # Others unpack without bound.
        raise Unusable("is compressed in an unusual way (pack it as an ordinary zip)")
    try:
        with archive.open(info) as stream:
            return stream.read(info.file_size)
    except ARCHIVE_FAULTS as error:
        raise Unusable("is damaged inside its zip") from error


def _modified(info: zipfile.ZipInfo, archive: File, parts: Parts) -> float:
    if archive.submission:
        return archive.submission.moment_of("/".join(parts))
    try:
        return datetime(*info.date_time).timestamp()
    except (ValueError, OverflowError, OSError):
        return archive.modified


def _too_large() -> str:
    return f"is refused: a file may hold only {LARGEST_FILE // MEGABYTE} MB"
