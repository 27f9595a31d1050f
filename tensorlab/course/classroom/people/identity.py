"""Deciding which claims are about the same person: on evidence, and never on resemblance."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tensorlab.course.classroom.people.claims import Claim, Source, letters, spellings

# These give a person one id for good. Moodle numbers its participants afresh for each assignment.
LASTING_IDS = ("canvas", "blackboard", "brightspace", "section")
# Why a row may really be somebody else's. Each is the note that the teacher reads.
NOT_ON_ROSTER = "Not on the roster."
NOBODY = "Nobody in the class has this name."
SEVERAL = "Several people have this name."


@dataclass(eq=False)
class Person:
    claims: list[Claim]
    on_roster: bool = False
    doubt: str = ""
    candidates: list["Person"] = field(default_factory=list)  # The several.

    @property
    def name(self) -> str:
        return self.claims[0].name

    @property
    def id(self) -> str:
        shown = (claim for claim in self.claims if claim.platform not in ("section", "file"))
        return next((claim.id for claim in shown if claim.id and not claim.id.startswith("#")), "")


class People:
    """The class, built up from its sources: the rosters first, and bare files, which say least, last."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.everyone: list[Person] = []
        self.by_claim: dict[str, list[Person]] = {}  # A team's claim belongs to all its members.
        self._has_roster = any(source.is_roster for source in sources)
        self._index: dict[tuple[str, str], list[Person]] = defaultdict(list)
        for source in sorted(sources, key=_weakness):
            self._add(source.claims, source.is_roster)

    def named(self, words: str) -> list[Person]:
        """Whoever a teacher may mean by a name, an id, a login or an e-mail address."""
        kinds = ("email", "login", "number", "id")
        found = self._with_name(words) + self._find([("bare", words.casefold())])
        found = found or self._find((kind, words.casefold()) for kind in kinds)
        found = found or [person for person in self.everyone if spellings(person.name) & spellings(words)]
        return [person for person in found if not person.doubt] or found

    def add(self, claim: Claim, on_roster: bool = False, doubt: str = "") -> Person:
        person = Person([], on_roster, doubt)
        self.everyone.append(person)
        self.join(claim, person)
        return person

    def join(self, claim: Claim, person: Person) -> None:
        person.claims.append(claim)
        self.by_claim.setdefault(claim.key, []).append(person)
        if person.doubt == SEVERAL or claim.platform == "file":
            return  # Nothing more may be matched to a row that is itself in question.
        facts = [("name", spelling) for spelling in spellings(claim.name)]
        facts += [*_identifiers(claim), ("id", claim.id.casefold()), ("group", letters(claim.group))]
        if not claim.platform and person.claims[0] is claim:
            facts = [("bare", claim.name.casefold())]
        for fact in facts:
            if fact[1] and person not in self._index[fact]:
                self._index[fact].append(person)

    def _add(self, claims: list[Claim], is_roster: bool) -> None:
        taken = {person for claim in claims for person in self.by_claim.get(claim.key, ())}
        new = [claim for claim in claims if claim.key not in self.by_claim]
        for claim in claims:
            for person in self.by_claim.get(claim.key, ()):
                if claim not in person.claims:  # A later worksheet may add an address, or lateness.
                    self.by_claim[claim.key].remove(person)
                    self.join(claim, person)
                    break
        unplaced = []
        for claim in new:
            owners = self._by_identifier(claim)
            if len(owners) == 1:
                self.join(claim, owners[0])
                taken.update(owners)
            else:
                unplaced.append(claim)
        self._add_by_name(unplaced, taken, is_roster)

    def _add_by_name(self, claims: list[Claim], taken: set[Person], is_roster: bool) -> None:
        matches = [self._by_name(claim, taken) for claim in claims]
        # A person whom two different people of this source could be is neither's, until we are told.
        rivals = Counter(
            person for claim, found in zip(claims, matches, strict=True) if claim.platform for person in found
        )
        for claim, found in zip(claims, matches, strict=True):
            team = self._find([("group", letters(claim.name))]) if claim.platform == "moodle" else []
            if len(found) == 1 and rivals[found[0]] <= 1:
                self.join(claim, found[0])
            elif team and not found:
                for member in team:
                    self.join(claim, member)
            elif is_roster:
                self.add(claim, on_roster=True)
            elif found:
                self.add(claim, doubt=SEVERAL).candidates = found
            elif twins := self._find([("bare", claim.name.casefold())] if not claim.platform else []):
                self.join(claim, twins[0])
            else:
                self.add(
                    claim,
                    doubt=NOT_ON_ROSTER if self._has_roster else NOBODY if claim.platform == "file" else "",
                )

    def _by_identifier(self, claim: Claim) -> list[Person]:
        """An id does not win against a name that is somebody else's."""
        wanted = _identifiers(claim)
        if not claim.platform:  # A file may be named with any of its author's ids.
            words = [each.casefold() for each in (claim.name, *claim.readings)]
            wanted = [(kind, word) for kind in ("email", "login", "number") for word in words]
        namesakes = self._with_name(claim.name, *claim.readings)
        found = [person for person in self._find(wanted) if person in namesakes or not namesakes]
        if claim.platform == "moodle":  # A team's number, or another site's, may equal a participant's.
            by_address = self._find(fact for fact in wanted if fact[0] != "moodle")
            return [person for person in found if person in namesakes + by_address or _is_unnamed(person)]
        return found

    def _by_name(self, claim: Claim, taken: set[Person]) -> list[Person]:
        if claim.platform == "file":
            return []
        found = self._with_name(claim.name) or self._with_name(*claim.readings)
        if not claim.platform:
            return found
        return [person for person in found if person not in taken and not _is_someone_else(person, claim)]

    def _with_name(self, *names: str) -> list[Person]:
        return self._find(("name", spelling) for name in names for spelling in sorted(spellings(name)))

    def _find(self, facts: Iterable[tuple[str, str]]) -> list[Person]:
        return list(dict.fromkeys(person for fact in facts for person in self._index.get(fact, ())))


def _weakness(source: Source) -> int:
    platforms = {claim.platform for claim in source.claims}
    return 0 if source.is_roster else 1 if platforms - {"", "file", "section"} else 2


def _identifiers(claim: Claim) -> list[tuple[str, str]]:
    """An id means something only within its platform."""
    facts = [(kind, value.casefold()) for kind, value in claim.aliases.items()]
    if "login" not in claim.aliases and "@" in claim.aliases.get("email", ""):
        facts.append(("login", claim.aliases["email"].casefold().partition("@")[0]))
    is_platforms = claim.platform not in ("", "roster", "section", "file", "earlier")
    return [*facts, (claim.platform, claim.id)] if is_platforms and claim.id else facts


def _is_unnamed(person: Person) -> bool:
    """Under blind marking, Moodle's worksheet and its files both say only "Participant"."""
    return person.name.startswith("Participant")


def _is_someone_else(person: Person, claim: Claim) -> bool:
    for known in person.claims:
        if known.platform == claim.platform in LASTING_IDS and known.id != claim.id:
            return True
        for kind in known.aliases.keys() & claim.aliases.keys() - {"login"}:
            if known.aliases[kind].casefold() != claim.aliases[kind].casefold():
                return True
    return False
