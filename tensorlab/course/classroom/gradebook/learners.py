"""The class as it now stands: each learner with their files, after the teacher's word on whose is whose."""

import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from tensorlab.course.base.disk import safe_stem
from tensorlab.course.classroom.gradebook.decisions import EVERYONE, IGNORE, Decision, Decisions
from tensorlab.course.classroom.gradebook.record import Item, Record
from tensorlab.course.classroom.people.claims import Claim
from tensorlab.course.classroom.people.identity import NOBODY, People, Person

FEEDBACK = "feedback"


@dataclass(eq=False)
class Learner:
    person: Person
    page: str
    items: dict[str, Item] = field(default_factory=dict)
    unsettled: list[str] = field(default_factory=list)  # Items that may be somebody else's.
    decisions: list[Decision] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # On files that the teacher moved or set aside.

    @property
    def handle(self) -> str:
        """A name that no other learner has: that of the feedback page."""
        return PurePosixPath(self.page).name

    @property
    def has_files(self) -> bool:
        return bool(self.items)

    @property
    def to_settle(self) -> list[tuple[str, Item]]:
        """One of the unsettled files for each line that the teacher must write."""
        files = [(key, self.items[key]) for key in self.unsettled]
        return list(
            {tuple(item.claims) if item.platform else item.batch: (key, item) for key, item in files}.values()
        )


class Class:
    def __init__(self, record: Record, decisions: Decisions) -> None:
        self._record, self._people = record, People(record.sources)
        self._learners: dict[Person, Learner] = {}
        self._taken = set[str]()
        for person in sorted(self._people.everyone, key=lambda each: (not each.on_roster, _by_name(each))):
            self._enrol(person)
        owners = self._decided_owners(decisions.about_files)
        has_platform = any(item.platform for item in record.items.values())
        for key, item in record.items.items():
            if key not in owners:
                self._give_by_claims(key, item, has_platform)
            for learner in owners.get(key, ()):
                learner.items[key] = item
        self.learners = sorted(
            filter(self._has_a_row, self._learners.values()), key=lambda x: _by_name(x.person)
        )
        for decision in decisions.about_marks:
            for learner in self.learners if decision.student == EVERYONE else [self._named(decision)]:
                learner.decisions.append(decision)

    def of_claim(self, claim: Claim) -> Learner:
        return self._learners[self._people.by_claim[claim.key][0]]

    def _has_a_row(self, learner: Learner) -> bool:
        """Someone who was known only by files that have gone to others was nobody after all."""
        keys = {claim.key for claim in learner.person.claims}
        had_files = any(not keys.isdisjoint(item.claims) for item in self._record.items.values())
        return bool(learner.items) or learner.person.on_roster or not had_files

    def _enrol(self, person: Person) -> Learner:
        pages = self._record.pages
        known = (pages[claim.key] for claim in person.claims if claim.key in pages)
        page = next((each for each in known if each not in self._taken), None)
        page = page or page_name(person.name, {each.casefold() for each in pages.values()})
        self._taken.add(page)
        pages.update(
            {claim.key: page for claim in person.claims if len(self._people.by_claim[claim.key]) == 1}
        )
        return self._learners.setdefault(person, Learner(person, page))

    def _give_by_claims(self, key: str, item: Item, has_platform: bool) -> None:
        for person in dict.fromkeys(each for claim in item.claims for each in self._people.by_claim[claim]):
            learner = self._learners[person]
            learner.items[key] = item
            is_bare = "/" not in item.name and not any(claim.platform for claim in person.claims)
            if has_platform and is_bare and not person.doubt:
                person.doubt = NOBODY  # It came by itself, and the platform knows no such learner.
            if person.doubt:
                learner.unsettled.append(key)

    def _decided_owners(self, decisions: list[Decision]) -> dict[str, list[Learner]]:
        owners: dict[str, list[Learner]] = {}
        ignored: set[str] = set()
        for decision in decisions:
            keys = self._items_meant(decision)
            names = ", ".join(self._record.items[key].own_path[-1] for key in keys)
            if decision.mark == IGNORE:
                ignored.update(keys)
                claims = self._record.items[keys[0]].claims
                told = [self._learners[each] for claim in claims for each in self._people.by_claim[claim]]
                remark = f"Your teacher set {names} aside."
            else:
                told, remark = [self._named(decision)], f"Your teacher counted {names} as yours."
                for key in self._with_those_of_the_same_id(keys):
                    owners[key] = list(dict.fromkeys(owners.get(key, []) + told))
            for learner in told:
                learner.remarks.append(f"{remark} {decision.comment}".strip())
        return owners | {key: [] for key in ignored}

    def _items_meant(self, decision: Decision) -> list[str]:
        """A fingerprint means one file. A name means a file, a folder or a zip, if it is one person's."""
        items = self._record.items
        if found := re.match(r"#(\w+)", decision.file):
            keys = [key for key in items if key.startswith(found[1])]
            return [decision.only(keys, found[0], (), lambda key: f"#{key}")]
        wanted = decision.file.replace("\\", "/").strip("/").casefold()
        by_owner: dict[tuple[str, ...], list[str]] = {}
        for key, item in items.items():
            if f"/{wanted}/" in f"/{item.name.casefold()}/" or wanted.endswith(f"/{item.name.casefold()}"):
                by_owner.setdefault(tuple(item.claims), []).append(key)
        names = (item.name for item in items.values())
        return decision.only(
            list(by_owner.values()), decision.file, names, lambda keys: f"'#{keys[0]} {items[keys[0]].name}'"
        )

    def _with_those_of_the_same_id(self, keys: list[str]) -> list[str]:
        """What is settled for a file holds for those that came with it, and for all under a platform's id."""
        items = self._record.items
        first = items[keys[0]]
        if first.platform:
            return [key for key, item in items.items() if item.claims == first.claims]
        return self._record.batches.get(first.batch, keys) if len(keys) == 1 else keys

    def _named(self, decision: Decision) -> Learner:
        words, everyone = decision.student, list(self._learners.values())
        found = [
            each for each in everyone if words.casefold() in (each.page.casefold(), each.handle.casefold())
        ]
        found = found or [self._learners[person] for person in self._people.named(words)]
        if not found and decision.file and words != "NAME" and not any(x.person.on_roster for x in everyone):
            return self._enrol(self._people.add(Claim(words, "roster")))  # With no roster, any name will do.
        names = (each.person.name for each in everyone)
        return decision.only(found, words, names, lambda each: f"{each.handle} ({each.person.id or 'no id'})")


def _by_name(person: Person) -> tuple[str, str]:
    return person.name.casefold(), person.id


def page_name(name: str, taken: set[str]) -> str:
    """A file name that is safe, and differs from those that are taken on any file system."""
    storable = os.fsdecode(name.encode(sys.getfilesystemencoding(), errors="replace"))
    stem = safe_stem(storable.replace("-", " "), 50) or "learner"
    options = (f"{FEEDBACK}/{stem if n == 1 else f'{stem}-{n}'}.html" for n in range(1, len(taken) + 2))
    return next(page for page in options if page.casefold() not in taken)
