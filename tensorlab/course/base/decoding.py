"""Turning the bytes of a roster, a script or a zip's names into text."""

from collections.abc import Sequence
from typing import NamedTuple

from charset_normalizer import from_bytes

TEXT_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "gb18030")
ZIP_NAME_ENCODINGS = ("utf_8", "cp850", "gb18030")  # Western Windows packs names in DOS's code page.


class Decoded(NamedTuple):
    text: str
    encoding: str
    is_certain: bool  # It is valid UTF-8, or starts with a byte-order mark.


def decode(data: bytes, stated: str | None = None, among: Sequence[str] = TEXT_ENCODINGS) -> Decoded:
    """Unicode as it is. Anything else in the stated encoding, or with none, in the likeliest."""
    # Code looks messier than prose, and may name an encoding that is not its own, as in open(encoding=…).
    readings = from_bytes(data, cp_isolation=list(among), threshold=1.0, preemptive_behaviour=False)
    # A short UTF-8 text can score better as Chinese, but other text is hardly ever valid UTF-8.
    for reading in readings:
        if reading.bom or reading.encoding == "utf_8":
            return Decoded(str(reading), reading.encoding, is_certain=True)
    likeliest = readings.best()
    encoding = stated or (likeliest.encoding if likeliest else "utf_8")
    return Decoded(data.decode(encoding, errors="replace"), encoding, is_certain=False)


def is_text_encoding(name: str) -> bool:
    """Python also has codecs that are not for files, such as hex and idna."""
    try:
        b"\xff".decode(name, errors="replace")
    except (LookupError, ValueError):
        return False
    return True
