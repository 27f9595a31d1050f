"""`course.json`: fingerprints of each notebook as it was handed out. They tell our text from a learner's."""

import json
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from tensorlab import __version__
from tensorlab.course.base.definitions import digest
from tensorlab.course.base.disk import COURSE_RECORD, write_atomically
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.folder.notebook_files import Notebook, digests, notebook_text

FORMAT = 1
Edition = list[str]  # A fingerprint of each cell.


@dataclass
class Handout:
    cells: Edition
    file: str
    earlier: list[Edition] = field(default_factory=list)  # An open tab may still save one of these.


class Editions:
    def __init__(self, folder: Path) -> None:
        self._path = folder / COURSE_RECORD
        self.handouts = _read(self._path)

    def record(self, chapter: str, fresh: Notebook, base: Edition | None = None) -> None:
        """Note that `fresh` was handed out, in place of the edition `base`."""
        cells, last = digests(fresh["cells"]), self.handouts.get(chapter)
        known = [last.cells, *last.earlier] if last else [base] if base else []
        earlier = [edition for edition in known if edition != cells]
        self.handouts[chapter] = Handout(cells, digest(notebook_text(fresh)), earlier)
        chapters = {name: asdict(handout) for name, handout in self.handouts.items()}
        whole = {"format": FORMAT, "course_version": __version__, "chapters": chapters}
        write_atomically(self._path, json.dumps(whole) + "\n")

    def behind(self, chapter: str, notebook: Notebook) -> Edition | None:
        """The edition that a learner's notebook grew from, if any is on record."""
        if (handout := self.handouts.get(chapter)) is None:
            return None
        known = [handout.cells, *handout.earlier]
        if stamped := [edition for edition in known if is_stamped(notebook, edition)]:
            return stamped[0]
        theirs = digests(notebook["cells"])  # Version 1.0.0 left no stamp, and some editors drop it.
        return max(known, key=lambda edition: SequenceMatcher(None, edition, theirs, False).ratio())


def stamped(fresh: Notebook) -> Notebook:
    """The notebook names its edition itself, so that an old text is known even if saved over a new one."""
    return fresh | {"metadata": fresh["metadata"] | {"tensorlab": _stamp(digests(fresh["cells"]))}}


def is_stamped(notebook: Notebook, edition: Edition) -> bool:
    return bool(notebook["metadata"].get("tensorlab") == _stamp(edition))


def _stamp(edition: Edition) -> dict[str, object]:
    return {"format": FORMAT, "edition": digest(" ".join(edition))}


def _read(path: Path) -> dict[str, Handout]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise Unusable(f"{path} was written by a newer tensorlab. Update this one to use that folder.")
        return {
            name: Handout(_edition(each["cells"]), each["file"], list(map(_edition, each.get("earlier", []))))
            for name, each in stored["chapters"].items()
        }
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return {}  # It holds nothing of the learner's, and without it no file counts as untouched.


def _edition(stored: list[object]) -> Edition:
    return [str(key) for key in stored]
