"""Whose each file is where no platform says: by the way that folders are laid out and files are named."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tensorlab.course.base.disk import COURSE_RECORD
from tensorlab.course.base.wording import printable
from tensorlab.course.classroom.people.claims import Claim
from tensorlab.course.classroom.platforms.handins import Children, Entry, HandIn, grouped
from tensorlab.course.records.catalog import Catalog

EXTENSIONS = re.compile(r"(\.(ipynb|json|txt|py|zip|pdf|html?|docx?|rar|7z|tar|gz))+$", re.IGNORECASE)
COPY_MARK = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy)+$")

MARK = r"(?:[ _-]*\d\w*|[ _-]+\w)?"  # The 3 of week3, or the B of Section B.
SECTION = re.compile(rf"(section|sec|group|class|tutorial|team|cohort){MARK}", re.IGNORECASE)
OCCASION = re.compile(
    rf"(week|wk|hw|homework|assignment|lab|chapter|ch|unit|part|round|submissions?|late|e?-?mail(ed)?"
    rf"|corrections?|corrected|fix(ed)?|final|new|version|v|resubmissions?|work){MARK}",
    re.IGNORECASE,
)
SHORTEST_STUDENT_NUMBER = 5


@dataclass
class Layout:
    catalog: Catalog
    is_known: Callable[[str], bool]  # Whether a roster or an earlier run has someone of this name.

    def labels(self, paths: Sequence[Path]) -> list[str]:
        """The name that each path gives its learner. In `ann/04.ipynb bo/04.ipynb`, it is the folder's."""
        whole = [Path(os.path.abspath(path)) for path in paths]
        stems = [path.name if path.is_dir() else stem(path.name) for path in whole]
        counts, in_several_folders = Counter(stems), len({path.parent for path in whole}) > 1
        labels = []
        for path, name in zip(whole, stems, strict=True):
            is_course = (path / COURSE_RECORD).is_file() and not self.is_known(name) and "course" in name
            is_shared = in_several_folders and (counts[name] > 1 or self._chapter_named(name))
            is_theirs = not self._words_of_a_name(name) and self.is_known(path.parent.name)
            labels.append(printable(path.parent.name if is_course or is_shared or is_theirs else name))
        return labels

    def hand_ins(
        self, entries: list[Entry], depth: int, label: str, is_class: bool = False, section: str = ""
    ) -> Iterator[HandIn]:
        """These entries share their first `depth` parts: a file, one learner's folder, or a class's."""
        first = entries[0].file
        if len(first.parts) == depth or first.submission_depth == depth:
            yield self.hand_in(entries, depth, label, section)
            return
        children = grouped(entries, depth)
        if not is_class and self._is_one_learners(children, depth):
            yield self.hand_in(entries, depth, label, section)
            return
        section = label if SECTION.fullmatch(label) and re.search(r"[\d _-]", label) else section
        is_wrapper = not is_class and len(children) == 1 and sum(map(_may_be_an_answer, entries)) > 1
        for name, members in children.items():
            inner = stem(name) if len(members[0].file.parts) == depth + 1 or _is_zip(name) else name
            if self._holds_several(inner, members, depth + 1):
                is_anyones = self._is_one_learners(_inside(members, depth + 1), depth + 1)
                yield from self.hand_ins(members, depth + 1, label if is_anyones else inner, section=section)
            elif is_wrapper and not self.is_known(inner):
                yield from self.hand_ins(members, depth + 1, inner, section=section)
            else:
                yield self.hand_in(members, depth + 1, inner, section)

    def hand_in(self, entries: list[Entry], depth: int, label: str, section: str = "") -> HandIn:
        file = entries[0].file
        signed = file.submission.name if file.submission and file.submission_depth == depth else ""
        name = printable(signed).strip() or label
        words = self._words_of_a_name(name)
        readings = [
            each for each in dict.fromkeys([COPY_MARK.sub("", name), words]) if each not in ("", name)
        ]
        claim = Claim(name, "section" if section else "", section, readings=readings)
        if self._chapter_named(name) or (not words and re.search(r"[^\W\d_]{2}", name)):
            # Everyone's file may be called this, so two of them are not one person's.
            claim = Claim(name, "file", "+".join(sorted(each.file.content[:8] for each in entries)))
        return HandIn([claim], entries, depth=depth)

    def _words_of_a_name(self, name: str) -> str:
        """What is left of hw3_Ann_Lee_fixed when the words that describe the work are taken out."""
        titles = {word for chapter in self.catalog.chapters for word in chapter.name.lower().split("_")}
        words = [word for word in re.split(r"[\s_-]+", COPY_MARK.sub("", name)) if word]
        named = [
            each
            for each in words
            if not (each.isdigit() or each.lower() in titles or OCCASION.fullmatch(each))
        ]
        numbers = [word for word in words if word.isdigit() and len(word) >= SHORTEST_STUDENT_NUMBER]
        return " ".join(named or numbers[:1])

    def _holds_several(self, name: str, members: list[Entry], depth: int) -> bool:
        """Whether this is the folder of a section or of a week, and not a learner's."""
        inside = _inside(members, depth)
        if not inside or self.is_known(name) or members[0].file.submission_depth == depth:
            return False
        is_named_so = SECTION.fullmatch(name) or OCCASION.fullmatch(name)
        has_people = any(self.is_known(stem(child)) for child in inside)
        return bool(is_named_so) or has_people or _is_signed_by_several(members)

    def _is_one_learners(self, children: Children, depth: int) -> bool:
        """Whether a folder's files are named after different chapters, and not after people."""
        if any(members[0].file.course_depth == depth for members in children.values()):
            return True
        work = [name for name, members in children.items() if any(m.file.matters for m in members)]
        if any(len(children[name][0].file.parts) > depth + 1 for name in work):
            return False
        answers = [name for name in work if _may_be_an_answer(children[name][0])]
        chapters = [self._chapter_named(stem(name)) for name in answers]
        return bool(answers) and all(chapters) and len(set(chapters)) == len(chapters)

    def _chapter_named(self, name: str) -> str | None:
        bare = COPY_MARK.sub("", name).lower()
        for chapter in self.catalog.chapters:
            if bare in (chapter.name.lower(), chapter.name.partition("_")[0]):
                return chapter.name
        return None


def are_parts_of_one_work(entries: list[Entry]) -> bool:
    """Whether these are a folder's own files, and no two of them hold the same exercise."""
    files = [entry.file for entry in entries if entry.file.matters]
    names = [name for entry in entries for name in entry.exercises]
    is_plain = all(len(file.parts) == 2 and not file.submission for file in files)
    return is_plain and len(names) == len(set(names))


def _may_be_an_answer(entry: Entry) -> bool:
    """A script that answers nothing is a helper, whatever it is called."""
    return entry.file.matters and (bool(entry.exercises) or not entry.file.parts[-1].endswith(".py"))


def _inside(members: list[Entry], depth: int) -> Children:
    return grouped([entry for entry in members if len(entry.file.parts) > depth], depth)


def _is_signed_by_several(entries: list[Entry]) -> bool:
    """Ann and Ann Lee may be one person. Ann Lee and Bo Lee are not."""
    names = {entry.file.submission.name for entry in entries if entry.file.submission}
    words = sorted((set(name.casefold().split()) for name in names), key=len)
    return any(not shorter <= words[-1] for shorter in words)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def stem(name: str) -> str:
    return EXTENSIONS.sub("", name) or name
