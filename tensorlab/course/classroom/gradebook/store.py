"""The gradebook's folder on disk. A run changes it in one step at its end, or not at all."""

import gzip
import hashlib
import json
import os
import shutil
import signal
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tensorlab.course.base.disk import HeldOpen, replace_patiently, replacing
from tensorlab.course.base.unusable import Unusable

HIDDEN = ".gradebook"


def fingerprint_of(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:20]


@dataclass
class Store:
    """Learners' files, and the facts found from them, such as verdicts.

    Each is named after what it depends on, and so never changes. Nothing here counts until the record
    names it. What an interrupted run leaves, the next one can use.
    """

    folder: Path

    def keep_file(self, name: str, data: bytes) -> None:
        self._keep(self.folder / "files" / f"{name}.gz", data)

    def file(self, name: str) -> bytes:
        return self._read(self.folder / "files" / f"{name}.gz")

    def keep_facts(self, name: str, facts: dict[str, Any]) -> None:
        self._keep(self.folder / "facts" / f"{name}.gz", json.dumps(facts).encode())

    def facts(self, name: str) -> dict[str, Any]:
        return json.loads(self._read(self.folder / "facts" / f"{name}.gz"))

    def has_facts(self, name: str) -> bool:
        return (self.folder / "facts" / f"{name}.gz").is_file()

    def keep_exercises(self, file: Path) -> str:
        """A copy of a teacher's own file, under its own name, so that later runs need not be given it."""
        data = file.read_bytes()
        copy = self.folder / "exercises" / hashlib.sha256(data).hexdigest()[:20] / file.name
        if not copy.is_file():
            with replacing(copy) as draft:
                draft.write_bytes(data)
        return copy.relative_to(self.folder).as_posix()

    def _read(self, path: Path) -> bytes:
        try:
            return gzip.decompress(path.read_bytes())
        except (OSError, EOFError, zlib.error) as error:
            advice = "Delete it if it is there, and give the learners' files to `grade` again."
            raise Unusable(f"The gradebook has lost one of its files ({path}). {advice}") from error

    def _keep(self, path: Path, data: bytes) -> None:
        if not path.is_file():
            with replacing(path) as draft:
                draft.write_bytes(gzip.compress(data, compresslevel=1, mtime=0))


class Changes:
    """New versions of a folder's files. All are written in full before the first takes its place."""

    def __init__(self, folder: Path, drafts: Path) -> None:
        self._folder, self._drafts = folder, drafts
        self._written: dict[Path, Path] = {}
        self._removed: list[Path] = []

    def write(self, name: str, data: str | bytes) -> None:
        data = data.encode(errors="replace") if isinstance(data, str) else data
        target = self._folder / name
        if not (target.is_file() and target.read_bytes() == data):
            draft = self._written[target] = self._drafts / str(len(self._written))
            with draft.open("wb") as file:
                file.write(data)
                os.fsync(file.fileno())

    def remove(self, path: Path) -> None:
        self._removed.append(path)

    def apply(self) -> None:
        """If another program holds a file open, those already replaced are put back."""
        replaced: list[tuple[Path, Path]] = []
        for target in self._written:
            target.parent.mkdir(exist_ok=True)
            if target.is_file():
                shutil.copy2(target, self._written[target].with_suffix(".old"))
        with _uninterrupted():
            try:
                for number, target in enumerate(self._removed):
                    replace_patiently(target, aside := self._drafts / f"removed-{number}")
                    replaced.append((target, aside))
                for target, draft in self._written.items():
                    replace_patiently(draft, target)
                    replaced.append((target, draft.with_suffix(".old")))
            except OSError as error:
                for done, old in reversed(replaced):
                    replace_patiently(old, done) if old.exists() else done.unlink()
                raise held_open(target) if isinstance(error, PermissionError) else error from None


@contextmanager
def changing(folder: Path, store: Store) -> Iterator[Changes]:
    drafts = store.folder / "drafts"
    shutil.rmtree(drafts, ignore_errors=True)  # Those of a run that was killed.
    drafts.mkdir(parents=True)
    try:
        changes = Changes(folder, drafts)
        yield changes
        changes.apply()
    finally:
        shutil.rmtree(drafts, ignore_errors=True)


def held_open(path: Path) -> Unusable:
    return HeldOpen(path, "Nothing has changed.")


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C and kill wait for the moment that it takes to rename the files."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    came: list[int] = []
    earlier = {
        each: signal.signal(each, lambda number, _: came.append(number))
        for each in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for each, handler in earlier.items():
            signal.signal(each, handler)
        if came:
            signal.raise_signal(came[0])
