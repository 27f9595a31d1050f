"""`gradebook.json`: every file that was handed in, and all that was said about whose it is."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.classroom.people.claims import Claim, Source

NAME = "gradebook.json"
FORMAT = 1


@dataclass
class Item:
    """One file that was handed in. The same file from the same person is recorded only once."""

    name: str  # Its path as the teacher gave it, through folders and zips.
    own_path: list[str]  # Its path as the learner had it.
    content: str  # Its name in the store.
    claims: list[str]  # The keys of the claims that say whose it is.
    platform: str
    run: int  # Of `grade`, when it first came.
    modified: float
    stated_time: float = 0  # When it was handed in, if its platform or its submission says.
    upload: int = 0
    late: bool = False
    problem: str = ""  # Why it cannot be graded.
    submission: str = ""  # The zip from `tensorlab submit` that held it.
    batch: str = ""  # The files that it last came with.
    encoding: str | None = None  # As the teacher stated it.
    marks_of_old: dict[str, dict[str, Any]] = field(default_factory=dict)  # Version 1.0.0 kept no files.

    @property
    def complaint(self) -> str:
        return f"{self.name} {self.problem}."


@dataclass
class Record:
    runs: int = 0  # How many have brought new files.
    chapters: list[str] = field(default_factory=list)
    own_files: dict[str, str] = field(default_factory=dict)  # A teacher's chapters, and each one's content.
    sources: list[Source] = field(default_factory=list)
    items: dict[str, Item] = field(default_factory=dict)  # By fingerprint.
    contents: dict[str, dict[str, Any]] = field(default_factory=dict)  # What reading each one showed.
    batches: dict[str, list[str]] = field(default_factory=dict)
    submissions: dict[str, dict[str, Any]] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)  # By claim. A page keeps its name for good.
    chapters_of_old: dict[str, list[str]] = field(default_factory=dict)  # With their exercises.
    extras: list[str] = field(default_factory=list)  # Those that the teacher has asked to count.

    def add_source(self, source: Source) -> None:
        if source.claims and source not in self.sources:
            self.sources.append(source)

    def to_json(self) -> str:
        fields = vars(self) | {"items": {key: vars(item) for key, item in self.items.items()}}
        return json.dumps({"format": FORMAT, **fields}, default=asdict) + "\n"


def read(path: Path) -> Record:
    try:
        stored = json.loads(path.read_bytes())
        if stored.pop("format") > FORMAT:
            raise Unusable(f"{path} was written by a newer tensorlab. Update this one to add to it.")
        record = Record(**stored)
        record.items = {key: Item(**item) for key, item in stored["items"].items()}
        record.sources = [
            Source([Claim(**claim) for claim in source["claims"]], source["is_roster"])
            for source in stored["sources"]
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        advice = "Put back a copy of it, or start again with --fresh, which keeps a backup."
        raise Unusable(f"{path} is damaged ({error}). {advice}") from error
    return record
