"""Small pieces of the sentences and the code that a learner reads."""

import unicodedata
from collections.abc import Iterable


def commas(values: Iterable[object]) -> str:
    return ", ".join(map(str, values))


def in_words(values: Iterable[str], conjunction: str = "and") -> str:
    """As in "a, b and c"."""
    *others, last = values
    return f"{commas(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def printable(name: str) -> str:
    """One spelling of each letter (macOS splits accents off), and nothing that could drive a terminal."""
    letters = unicodedata.normalize("NFC", name)
    return "".join("?" if unicodedata.category(letter) in ("Cc", "Cs") else letter for letter in letters)
