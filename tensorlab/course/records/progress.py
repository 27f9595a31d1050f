"""Saved progress: the latest verdict on each exercise, and how many of its hints have been seen."""

import json
import os
from collections.abc import Callable, Container, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from tensorlab import __version__
from tensorlab.course.base.disk import OUR_FOLDER, course_folder, unused_path, write_atomically
from tensorlab.course.base.editors import on_colab
from tensorlab.course.checking.plain_data import STATUSES
from tensorlab.course.records.catalog import Catalog, Chapter

FORMAT = 1
LOCK_SECONDS = 5  # How long to wait for another notebook that is saving.
Entries = dict[str, dict[str, Any]]


class NewerFormat(Exception):
    """The file is from a later version of the course, and must be left as it is."""


class Progress:
    """The progress of one folder. What cannot be saved is still kept for as long as this object lives."""

    def __init__(self, folder: Path | None = None) -> None:
        self.file = course_folder(folder) / OUR_FOLDER / "progress.json"
        self._unsaved: Entries = {}
        self._notices: list[str] = []
        self._told: set[str] = set()

    def entries(self) -> Entries:
        saved: Entries = {}
        if is_saved() and os.path.lexists(self.file):
            try:
                saved = _parse(self.file.read_bytes())
            except (ValueError, NewerFormat, OSError):
                self._change(lambda _: None)  # Which deals with the fault, under the lock.
        return {name: saved.get(name, {}) | self._unsaved.get(name, {}) for name in saved | self._unsaved}

    def statuses(self) -> dict[str, str]:
        return {name: entry["status"] for name, entry in self.entries().items() if "status" in entry}

    def record_verdict(self, name: str, status: str, fingerprint: str, checks: str = "") -> None:
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        self._record(name, {"status": status, "answer": fingerprint, "checks": checks, "checked": now})

    def hints_seen(self, name: str) -> int:
        return int(self.entries().get(name, {}).get("hints", 0))

    def record_hints(self, name: str, seen: int) -> None:
        if seen > self.hints_seen(name):
            self._record(name, {"hints": seen})

    def forget(self, names: Iterable[str]) -> None:
        def remove(entries: Entries) -> None:
            for name in names:
                entries.pop(name, None)

        if self.file.exists():
            self._change(remove)

    def notices(self) -> list[str]:
        """What the learner should be told about the file. Each thing is said once."""
        fresh = [notice for notice in dict.fromkeys(self._notices) if notice not in self._told]
        self._told.update(fresh)
        self._notices.clear()
        return fresh

    def _record(self, name: str, facts: dict[str, Any]) -> None:
        self._unsaved.setdefault(name, {}).update(facts)

        def merge(entries: Entries) -> None:
            entries.update({key: entries.get(key, {}) | new for key, new in self._unsaved.items()})

        if self._change(merge):
            self._unsaved.clear()

    def _change(self, change: Callable[[Entries], None]) -> bool:
        """Read, change and write under a lock, so that two notebooks lose nothing of each other's."""
        if not is_saved():
            return False
        try:
            self.file.parent.mkdir(exist_ok=True)
            with FileLock(self.file.with_suffix(".lock"), timeout=LOCK_SECONDS):
                entries = self._read_or_set_aside()
                change(entries)
                text = json.dumps({"format": FORMAT, "exercises": entries}, indent=1, ensure_ascii=False)
                write_atomically(self.file, text + "\n")
            return True
        except NewerFormat:
            cause = "it was written by a newer tensorlab, so update the course"
        except (OSError, NotImplementedError) as error:  # Some network drives cannot lock.
            cause = getattr(error, "strerror", None) or str(error)
        self._notices.append(f"Progress is not being saved in {self.file}: {cause}. Checks still work.")
        return False

    def _read_or_set_aside(self) -> Entries:
        try:
            return _parse(self.file.read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError:
            aside = self.file.rename(unused_path(self.file.with_stem("progress-damaged")))
            self._notices.append(
                f"Your progress file was damaged, and has been set aside as {aside}. Your answers are "
                "safe in your notebooks: run their checks again to get the ticks back."
            )
            return {}


def checks_version(chapter: Chapter) -> str:
    """What a verdict was reached with. The cases come from the course's code as well as the chapter's."""
    return f"{__version__} {chapter.fingerprint}"


def next_exercise(entries: Entries, names: Sequence[str], skipped: Container[str] = ()) -> str | None:
    """The first that is not passed or skipped, from the one last checked onwards, and then from the start."""
    last = last_checked(entries, names)
    start = names.index(last) if last else 0
    onwards = (name for name in (*names[start:], *names[:start]) if name not in skipped)
    return next((name for name in onwards if entries.get(name, {}).get("status") != "passed"), None)


def next_in_course(entries: Entries, catalog: Catalog) -> str | None:
    """An optional exercise comes next only when the whole core path is passed."""
    names = list(catalog.exercises)
    return next_exercise(entries, names, catalog.optional) or next_exercise(entries, names)


def last_checked(entries: Entries, names: Sequence[str]) -> str | None:
    checked = [name for name in reversed(names) if "status" in entries.get(name, {})]
    return max(checked, key=lambda name: moment_of(entries[name]), default=None)


def moment_of(entry: dict[str, Any]) -> float:
    try:
        return datetime.fromisoformat(entry["checked"]).timestamp()
    except (KeyError, TypeError, ValueError):
        return 0


def is_saved() -> bool:
    return os.environ.get("TENSORLAB_PROGRESS", "").lower() != "off" and not on_colab()


def _parse(data: bytes) -> Entries:
    try:
        stored = json.loads(data)
        if stored["format"] > FORMAT:
            raise NewerFormat
        is_valid = all(
            entry.get("status", "passed") in STATUSES and type(entry.get("hints", 0)) is int
            for entry in stored["exercises"].values()
        )
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("not a progress file") from error
    if not is_valid:
        raise ValueError("not a progress file")
    return dict(stored["exercises"])
