"""Reading a table however it was saved: a roster, a platform's gradebook, or the teacher's decisions."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tensorlab.course.base.decoding import decode
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import printable
from tensorlab.course.marking.answers.documents import SIGNATURES

DELIMITERS = ",;\t|"
LATEST_HEADER = 20  # How many lines are searched for it.
FENCED_BLOCK = re.compile(r"^ *(```|~~~).*\n(?P<inside>(?:.*\n)*?) *\1", re.MULTILINE)
FENCE_OR_RULE = re.compile(r" *(```|~~~).*|[-=+|: ]+")
DOS_END_OF_FILE = "\x1a"
ENCODING_ADVICE = "If that is wrong, add --encoding cp1252 (Western), --encoding gbk (Chinese) or another."


@dataclass
class Row:
    line: int
    cells: list[str]  # As they were written.
    values: dict[str, str]  # Tidied, by heading.


@dataclass
class Table:
    header: list[str]  # As it was written.
    rows: list[Row]
    delimiter: str

    @property
    def headings(self) -> list[str]:
        return list(map(heading, self.header))


class TextFile:
    def __init__(self, path: Path, encoding: str | None = None) -> None:
        data = path.read_bytes()
        if data.startswith(tuple(SIGNATURES)):
            raise Unusable(f"{path} is not text. Save it as CSV.")
        decoded = decode(data, encoding)
        self.path, self.lines = path, _lines(decoded.text)
        self.doubt = "" if decoded.is_certain else f"{path} is not UTF-8, and was read as {decoded.encoding}"

    def refusal(self, words: str) -> Unusable:
        """A wrong guess at the encoding garbles the headings too, so it may be the real cause."""
        cause = f"\n{self.doubt}. {ENCODING_ADVICE}" if self.doubt else ""
        return Unusable(f"{self.path} {words}{cause}")

    def notice(self, what: str, texts: list[str]) -> str:
        """For the teacher to check, if the encoding was not certain."""
        if not self.doubt or not texts:
            return ""
        affected = next((text for text in texts if not text.isascii()), texts[0])
        return f"{self.doubt}, which gives the {what} {affected}. {ENCODING_ADVICE}"

    def table(self, is_header: Callable[[set[str]], bool]) -> Table | None:
        for start, line in enumerate(self.lines[:LATEST_HEADER]):
            for delimiter in DELIMITERS:
                header = [cell for _, cells in self._split([line], delimiter) for cell in cells]
                if is_header(set(map(heading, header))):
                    return Table(header, self._rows(header, start + 1, delimiter), delimiter)
        return None

    def _rows(self, header: list[str], start: int, delimiter: str) -> list[Row]:
        headings, rows = list(map(heading, header)), []
        for line, cells in self._split(self.lines[start:], delimiter):
            for inside in (cell.strip().split("\n") for cell in cells):
                has_swallowed_a_row = any(each.count(delimiter) >= len(header) - 1 for each in inside)
                if len(inside) > 1 and has_swallowed_a_row:
                    raise self.refusal(f"has a quotation mark that is not closed, before {inside[0]!r}.")
            is_header_again = list(map(heading, cells)) == headings
            if any(map(tidy, cells)) and not is_header_again:
                # Of two columns with one heading, the first counts.
                values = dict(reversed(list(zip(headings, map(tidy, cells), strict=False))))
                rows.append(Row(start + line, cells, values))
        return rows

    def _split(self, lines: list[str], delimiter: str) -> list[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=delimiter, skipinitialspace=True)
        try:
            return [(reader.line_num, cells) for cells in reader]
        except csv.Error as error:
            raise self.refusal(f"cannot be read as CSV: {error}.") from error


def _lines(text: str) -> list[str]:
    """A table copied from a chat or a wiki has Markdown's fences and rules, which are not rows."""
    text = re.sub(r"\r\n?", "\n", text).replace(DOS_END_OF_FILE, "")
    text = "".join(block["inside"] for block in FENCED_BLOCK.finditer(text)) or text
    return ["" if FENCE_OR_RULE.fullmatch(line) else line for line in text.split("\n")]


def tidy(text: str) -> str:
    return printable(" ".join(re.sub("[\0\u200b\ufeff]", "", text).split()))


def heading(cell: str) -> str:
    return tidy(cell.replace("_", " ")).casefold()


def unguarded(value: str) -> str:
    """An id as it was before a spreadsheet wrote it as '12, ="12" or 12.0."""
    return re.sub(r"^'|^=\"(.*)\"$|^(\d+)[.,]0+$", r"\1\2", value)
