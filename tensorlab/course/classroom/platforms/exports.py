"""Sorting what a teacher gives into exports. The platform is decided once for each, and not file by file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tensorlab.course.classroom.platforms import blackboard, brightspace, canvas, gradescope_export, moodle
from tensorlab.course.classroom.platforms.folders import OCCASION, SECTION, Layout, are_parts_of_one_work
from tensorlab.course.classroom.platforms.handins import Entry, HandIn, grouped

PLATFORMS = (moodle, blackboard, brightspace, gradescope_export, canvas)  # Canvas's names say the least.


def is_platform_name(name: str) -> bool:
    return any(platform.match(name) for platform in PLATFORMS)


def exports_in(
    walked: Sequence[tuple[Path, list[Entry]]], layout: Layout, text_of: Callable[[Entry], str]
) -> Iterator[list[HandIn]]:
    """The hand-ins of each export that these paths hold, and last those that no platform names."""
    # Files that were named one by one, as by a shell's *, are judged together.
    loose = [entry for _, entries in walked for entry in entries if is_platform_name(entry.file.parts[0])]
    found = list(_platforms_exports(loose, 0, text_of)) if loose else []
    for _, entries in walked:
        found += _platforms_exports(_not_in(found, entries), 1, text_of)
    yield from ([hand_in for hand_in in export if hand_in.claims] for export in found)

    plain: list[HandIn] = []
    labels = layout.labels([path for path, _ in walked])
    for (_, entries), label in zip(walked, labels, strict=True):
        rest = _not_in(found, entries)
        is_class = len(rest) < len(entries)
        is_for_many = SECTION.fullmatch(label) or OCCASION.fullmatch(label)
        if not rest:
            continue
        if len(walked) > 1 and not (is_class or is_for_many) and are_parts_of_one_work(rest):
            plain.append(layout.hand_in(rest, 1, label))  # As in `grade ann/ bo/`.
        else:
            plain += layout.hand_ins(rest, _shared_depth(entries) if is_class else 1, label, is_class)
    yield plain


def _platforms_exports(
    entries: list[Entry], depth: int, text_of: Callable[[Entry], str]
) -> Iterator[list[HandIn]]:
    """Look among the children of this folder or zip, and then inside those that are nobody's hand-in."""
    inside = [entry for entry in entries if len(entry.file.parts) > depth]
    children = grouped([each for each in inside if not 0 < each.file.submission_depth <= depth], depth)
    for platform in PLATFORMS:
        if export := platform.read(children, text_of):
            # The platform's own files, such as receipts, are a hand-in of nobody's.
            hand_ins = [each or HandIn([], children.get(name, [])) for name, each in export.items()]
            yield [replace(each, depth=depth + 1) for each in hand_ins]
            children = {name: members for name, members in children.items() if name not in export}
    for members in children.values():
        yield from _platforms_exports(members, depth + 1, text_of)


def _not_in(exports: list[list[HandIn]], entries: list[Entry]) -> list[Entry]:
    taken = {id(entry) for export in exports for hand_in in export for entry in hand_in.entries}
    return [entry for entry in entries if id(entry) not in taken]


def _shared_depth(entries: list[Entry]) -> int:
    """How many parts lead to the folder that holds them all. A zip often wraps its export in one."""
    depth = 1
    while all(len(entry.file.parts) > depth + 1 for entry in entries) and len(grouped(entries, depth)) == 1:
        depth += 1
    return depth
