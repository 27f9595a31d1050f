"""Noticing that a `def` was renamed, while the kernel still holds the function of the old name."""

import re
from dataclasses import dataclass
from typing import Any

from IPython import get_ipython

DEFINITION = re.compile(r"^def\s+(\w+)\s*(\(.*(?:\n[ \t].*|\n(?=\n))*)", re.MULTILINE)


@dataclass
class Rename:
    function: object  # What the old name still held.
    new_name: str
    is_certain: bool  # Not every editor tells the kernel which cell it runs.


class Renames:
    def __init__(self) -> None:
        self._cells: dict[str, str | None] = {}  # The id of the cell that last defined each name.
        self._texts: dict[str, str] = {}  # What followed the name there.
        self._last_run: dict[str | None, set[str]] = {}  # The names that each cell defined.
        self._renames: dict[str, Rename] = {}

    def watch(self) -> None:
        if shell := get_ipython():
            shell.events.register("pre_run_cell", lambda cell: self._note(cell, shell.user_ns))

    def of(self, name: str, function: object) -> Rename | None:
        rename = self._renames.get(name)
        return rename if rename and rename.function is function else None

    def _note(self, cell: Any, variables: dict[str, Any]) -> None:
        source, cell_id = cell.raw_cell or "", cell.cell_id
        texts = {name: text.strip() for name, text in DEFINITION.findall(source)}
        for old in self._cells.keys() - texts.keys() if texts else ():
            if cell_id and self._cells[old]:
                # Splitting a cell also takes a `def` out of it, but brings no other in.
                arrived = [new for new in texts if new not in self._last_run.get(cell_id, ())]
                successors = arrived if self._cells[old] == cell_id else []
            else:
                successors = [new for new in texts if self._resembles(old, new, texts[new], source)]
            if successors:
                self._renames[old] = Rename(variables.get(old), successors[-1], bool(cell_id))
        self._cells |= dict.fromkeys(texts, cell_id)
        self._texts |= texts
        self._last_run[cell_id] = set(texts)

    def _resembles(self, old: str, new: str, text: str, source: str) -> bool:
        """The same code, or the same parameters above the old `check` line. A helper is neither."""
        before = self._texts[old]
        if new in self._texts or re.search(rf"\b{new}\b", before):
            return False
        is_alike = text.partition(")")[0] == before.partition(")")[0]
        return text == before or (is_alike and f"check({old}" in source)
