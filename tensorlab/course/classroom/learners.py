"""Working out whose each file is, from the way that a class's files are laid out and named."""

import itertools
import os
import pickle
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path

from tensorlab.course.base.wording import printable
from tensorlab.course.marking.answers.files import File, Walker
from tensorlab.course.records.catalog import Catalog

# As in leeann_LATE_123_4567_work.ipynb, and in Ann Lee_12_assignsubmission_file_work.ipynb.
CANVAS = re.compile(
    r"(?P<name>[^_]*?(?:_[^\d_]+)*?)(?P<late>_(?i:late))?_(?P<id>\d{3,})_(?P<upload>\d{3,})_.+"
)
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_.*)?")
DATE_AND_TIME = re.compile(r"_20\d\d[01]\d[0-3]\d_[0-2]\d[0-5]\d(\d\d)?_")
EXTENSIONS = re.compile(r"(\.(ipynb|json|txt|py|zip|pdf|html?|docx?|rar|7z|tar|gz))+$", re.IGNORECASE)
COPY_MARK = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy)+$")


@dataclass
class Entry:
    """A file whose code has been put aside on disk, so that a large class needs no more memory."""

    file: File
    store: Path
    exercises: tuple[str, ...]  # Those that it defines.

    def load(self) -> File:
        return pickle.loads(self.store.read_bytes())  # type: ignore[no-any-return]  # Written by `gather`.


@dataclass
class Learner:
    name: str
    platform_id: str = ""
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    late: bool = False

    def files(self) -> list[File]:
        """Canvas stamps every file with the time of the download, but numbers uploads in order."""
        files = [entry.load() for entry in self.entries]
        return [replace(file, upload=_upload_number(file)) for file in files]


def platform_name(part: str) -> re.Match[str] | None:
    found = MOODLE.fullmatch(part) or CANVAS.fullmatch(part)
    # `alice_20250301_120000_final.ipynb` is a date and a time, not two of Canvas's numbers.
    is_date = found and found.re is CANVAS and DATE_AND_TIME.search(part)
    return None if is_date else found


def _first_platform_name(parts: Sequence[str]) -> re.Match[str] | None:
    return next(filter(None, map(platform_name, parts)), None)


def gather(
    paths: Sequence[Path], walker: Walker, catalog: Catalog, store: Path, as_one: bool
) -> list[Learner]:
    """The learners whose files these paths hold. `as_one` gives all the files to a single learner."""
    learners: dict[tuple[str, str], Learner] = {}
    numbers = itertools.count()
    paths = list({path.resolve(): path for path in paths}.values())
    names = catalog.exercises.keys()
    for path, label in zip(paths, _labels(paths, catalog), strict=True):
        entries = [_put_aside(file, store / str(next(numbers)), names) for file in walker.walk(path)]
        if as_one:
            owners = [Learner("submission", entries=entries)]
        elif len(paths) > 1 and _are_parts_of_one_work(entries):  # As in `grade ann/ bo/`.
            owners = [Learner(label, entries=entries)]
        else:
            owners = list(_owners(entries, label, catalog))
        for owner in owners:
            key = (owner.name.casefold(), owner.platform_id)
            known = learners.setdefault(key, replace(owner, entries=[]))
            known.entries += owner.entries
            known.late |= owner.late
    return list(learners.values())


def _put_aside(file: File, store: Path, exercises: Set[str]) -> Entry:
    store.write_bytes(pickle.dumps(file))
    defined = exercises & set(re.findall(r"\bdef (\w+)", "\n".join(file.cells)))
    return Entry(file.without_contents(), store, tuple(map(sys.intern, defined)))


def _are_parts_of_one_work(entries: list[Entry]) -> bool:
    """Whether these are a folder's own files, and no two of them hold the same exercise."""
    files = [entry.file for entry in entries if entry.file.matters]
    plain = all(len(file.parts) == 2 and not any(map(platform_name, file.parts)) for file in files)
    names = [name for entry in entries for name in entry.exercises]
    return plain and len(names) == len(set(names)) and not any(file.submission for file in files)


def _labels(paths: Sequence[Path], catalog: Catalog) -> list[str]:
    """The name that each path gives its learner. In `ann/04.ipynb bo/04.ipynb`, it is the folder's."""
    whole = [Path(os.path.abspath(path)) for path in paths]
    stems = [path.name if path.is_dir() else _stem(path.name) for path in whole]
    counts, in_several_folders = Counter(stems), len({path.parent for path in whole}) > 1
    labels = []
    for path, name in zip(whole, stems, strict=True):
        names_nobody = counts[name] > 1 or _chapter_named(name, catalog)
        labels.append(printable(path.parent.name if in_several_folders and names_nobody else name))
    return labels


def _owners(entries: list[Entry], label: str, catalog: Catalog) -> Iterator[Learner]:
    """A platform's name for a learner comes first, then the layout of the folders."""
    rest = []
    for entry in entries:
        parts = entry.file.parts[: entry.file.submission_depth or None]
        if found := _first_platform_name(parts):
            is_late = bool(found.groupdict().get("late"))
            yield Learner(found["name"] or found["id"], found["id"], [entry], late=is_late)
        else:
            rest.append(entry)
    if rest:
        yield from _by_layout(rest, 1, label, catalog, is_class=len(rest) < len(entries))


def _by_layout(
    entries: list[Entry], depth: int, label: str, catalog: Catalog, is_class: bool
) -> Iterator[Learner]:
    """These entries share their first `depth` parts: a file, one learner's folder or zip, or a class's."""
    first = entries[0].file
    if len(first.parts) == depth or first.submission_depth == depth:
        yield _learner(entries, depth, label)
        return
    children = _grouped(entries, depth)
    if not is_class and _is_one_learners(children, depth, catalog):
        yield Learner(label, entries=entries)
    elif not is_class and len(children) == 1 and sum(entry.file.matters for entry in entries) > 1:
        yield from _by_layout(entries, depth + 1, _label(first, depth), catalog, is_class=False)  # A wrapper.
    else:
        for members in children.values():
            if _is_signed_by_several(members):  # A folder for each tutorial group.
                yield from _by_layout(members, depth + 1, label, catalog, is_class=True)
            else:
                yield _learner(members, depth + 1, _label(members[0].file, depth))


def _learner(entries: list[Entry], depth: int, label: str) -> Learner:
    file = entries[0].file
    signed = file.submission.name if file.submission and file.submission_depth == depth else ""
    return Learner(printable(signed).strip() or label, entries=entries)


def _is_signed_by_several(entries: list[Entry]) -> bool:
    """Ann and Ann Lee may be one person. Ann Lee and Bo Lee are not."""
    names = {entry.file.submission.name for entry in entries if entry.file.submission}
    words = sorted((set(name.casefold().split()) for name in names), key=len)
    return any(not shorter <= words[-1] for shorter in words)


def _label(file: File, depth: int) -> str:
    part = file.parts[depth]
    return _stem(part) if len(file.parts) == depth + 1 or part.lower().endswith(".zip") else part


def _grouped(entries: list[Entry], depth: int) -> dict[str, list[Entry]]:
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.file.parts[depth]].append(entry)
    return groups


def _is_one_learners(children: dict[str, list[Entry]], depth: int, catalog: Catalog) -> bool:
    """Whether a folder's files are named after different chapters, and not after people."""
    if any(members[0].file.course_depth == depth for members in children.values()):
        return True
    work = [name for name, members in children.items() if any(m.file.matters for m in members)]
    if any(len(children[name][0].file.parts) > depth + 1 for name in work):
        return False
    chapters = [_chapter_named(_stem(name), catalog) for name in work]
    return bool(work) and all(chapters) and len(set(chapters)) == len(chapters)


def _chapter_named(name: str, catalog: Catalog) -> str | None:
    bare = COPY_MARK.sub("", name).lower()
    for chapter in catalog.chapters:
        if bare in (chapter.name.lower(), chapter.name.partition("_")[0]):
            return chapter.name
    return None


def _upload_number(file: File) -> int:
    found = _first_platform_name(file.parts)
    return int(found.groupdict().get("upload", 0)) if found else 0


def _stem(name: str) -> str:
    return EXTENSIONS.sub("", name) or name
