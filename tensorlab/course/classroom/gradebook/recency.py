"""Which of a learner's attempts at an exercise counts, and why. It is the newest, as far as can be told."""

import re
from collections.abc import Callable, Sequence

from tensorlab.course.classroom.gradebook.record import Item


def oldest_first(items: Sequence[Item]) -> list[Item]:
    """In the order of their arrival, except where two can be compared by a clock that can be trusted."""
    first_from_platform = min((item.run for item in items if item.platform), default=0)

    def arrival(item: Item) -> tuple[int, float, float, int, str]:
        # A file that came by itself corrects the platform's first, even if it was graded before that.
        run = item.run if item.platform else max(item.run, first_from_platform)
        copy = re.search(r"(?:\(|-Copy)(\d{1,4})", item.own_path[-1])
        return run, time_of(item), item.modified, int(copy[1]) if copy else 0, item.name

    ordered = sorted(items, key=arrival)
    return _reordered(_reordered(ordered, lambda item: item.stated_time), lambda item: item.upload)


def time_of(item: Item) -> float:
    """0 if it is not known: Canvas and Moodle stamp their files with the time of the download."""
    return item.stated_time or (0 if item.platform else item.modified)


def _reordered(items: list[Item], clock: Callable[[Item], float]) -> list[Item]:
    """Those that have this clock change places among themselves. The others stay where they are."""
    by_clock = iter(sorted(filter(clock, items), key=clock))
    return [next(by_clock) if clock(item) else item for item in items]


def why_newer(newer: Item, older: Item) -> str:
    if newer.upload > older.upload > 0:
        return "it was uploaded later"
    if newer.stated_time > older.stated_time > 0:
        return "it was handed in later"
    if older.platform and not newer.platform:
        return "it was sent outside the platform, as a correction"
    if newer.run > older.run:
        return "it came after the other had been graded"
    return "it was saved later" if newer.modified > older.modified else "its name comes later"
