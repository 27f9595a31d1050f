"""What one source, such as an export or a roster, says about one person."""

import re
import unicodedata
from dataclasses import dataclass, field


@dataclass
class Claim:
    name: str
    platform: str = ""  # Whose id that is. A file with no platform has only a name.
    id: str = ""
    aliases: dict[str, str] = field(default_factory=dict)  # Its "email", "login" and "number".
    readings: list[str] = field(default_factory=list)  # What the name may be, less a group or "hw3".
    group: str = ""  # On a roster: the team that this person hands in with.
    late: bool = False

    @property
    def key(self) -> str:
        return f"{self.platform}:{self.id}:{self.name.casefold()}"


@dataclass
class Source:
    """The people of one export or roster. Two claims in it are two people, however alike their names."""

    claims: list[Claim]
    is_roster: bool = False


def spellings(name: str) -> set[str]:
    """Canvas writes "Ann Lee" as leeann, and a gradebook writes her as "Lee, Ann"."""
    words = re.split(r"[\s,_]+", name)
    return {letters("".join(words[cut:] + words[:cut])) for cut in range(len(words))} - {""}


def letters(name: str) -> str:
    """The name without its case, spaces, punctuation and Latin accents, as platforms leave those out."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    return "".join(letter for letter in bare if unicodedata.category(letter)[0] in "LNM")
