"""`submission.json`: what a zip from `tensorlab submit` says about itself."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime

from tensorlab.course.base.unusable import Unusable

NAME = "submission.json"
FORMAT = 1


@dataclass
class Manifest:
    name: str  # The learner's. It may be empty.
    created: str
    course_version: str
    chapters: dict[str, str]  # A fingerprint of each chapter's checks.
    files: list[str]  # Oldest first.
    verdicts: dict[str, str]  # As the learner saw them. Grading works them out afresh.

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1, ensure_ascii=False) + "\n"

    def moment_of(self, file: str) -> float:
        """When a file was handed in. Those of one submission keep the order that they had on disk."""
        rank = self.files.index(file) if file in self.files else 0
        return datetime.fromisoformat(self.created).timestamp() + rank * 1e-6


def parse(data: bytes) -> Manifest:
    try:
        stored = json.loads(data)
        if stored["format"] > FORMAT:
            raise Unusable("was made by a newer tensorlab, so update this one to read it")
        manifest = Manifest(
            name=str(stored["name"] or "")[:200],
            created=stored["created"],
            course_version=str(stored["course_version"])[:40],
            chapters={name: str(value) for name, value in stored["chapters"].items()},
            files=[str(file) for file in stored["files"]],
            verdicts={name: str(status) for name, status in stored["verdicts"].items()},
        )
        manifest.moment_of("")  # Raises if `created` is not a time.
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, OSError, RecursionError) as error:
        raise Unusable(f"is damaged: its {NAME} cannot be read") from error
    return manifest
