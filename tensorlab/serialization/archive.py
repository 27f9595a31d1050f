"""The zip archive of a `.pt` file. Nothing that it claims about its own size is taken on trust."""

from __future__ import annotations

import io
import pickle
from typing import IO

import numpy as np

from tensorlab.core.errors import explained

MOST_EXPANSION = 100  # A .pt file is not compressed, but one that was zipped again may be.
PIECE = 2**24
TAR_MARKS = (b"././@PaxHeader", b"sys_info\0")


def damaged(label: str, how: str) -> RuntimeError:
    advice = "It may have been cut short. Save or download it again."
    return explained(RuntimeError, f"{label} is damaged: {how}.", advice)


class Archive:
    def __init__(self, file: IO[bytes], label: str) -> None:
        import zipfile  # Slow to import, and most programs never load.

        self.label, start = label, file.tell()
        head = file.read(32)
        size = file.seek(0, io.SEEK_END) - start
        file.seek(start)
        if not head:
            advice = "If it is a buffer that was just written to, rewind it first: buffer.seek(0)."
            raise explained(EOFError, f"Ran out of input: there is nothing to read in {label}.", advice)
        if head.startswith(TAR_MARKS):
            advice = "Load it in PyTorch, with weights_only=False if you trust it, and save it again."
            phrase = f"{label} is in the tar format of PyTorch's first releases, which tensorlab cannot read."
            raise explained(RuntimeError, phrase, advice)
        if not head.startswith(b"PK\x03\x04"):
            raise pickle.UnpicklingError(
                f"{label} is not a file from torch.save: it is not a zip archive. It begins {head[:16]!r}."
            )
        try:
            self._zip = zipfile.ZipFile(file)
        except Exception as error:  # zipfile has no one type for a bad archive.
            raise damaged(self.label, f"its list of contents is missing or broken ({error})") from None
        entries = self._zip.infolist()
        if sum(entry.file_size for entry in entries) > MOST_EXPANSION * size:
            raise damaged(self.label, "it claims to hold far more than its own size")
        if not any(entry.CRC for entry in entries):  # PyTorch can be told to write no checksums.
            for entry in entries:
                del entry.CRC
        self._entries = {entry.filename.partition("/")[2]: entry for entry in entries}
        if "data.pkl" not in self._entries or "constants.pkl" in self._entries:
            raise RuntimeError(f"{label} is a zip archive, but not one from torch.save.")

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def read(self, name: str, expected: int | None = None) -> np.ndarray:
        entry = self._entries.get(name)
        if entry is None or expected not in (None, entry.file_size):
            found = "is missing" if entry is None else f"has {entry.file_size} bytes, not {expected}"
            raise damaged(self.label, f"its record {name!r} {found}")
        content = bytearray()  # It grows only as bytes really arrive.
        try:
            with self._zip.open(entry) as record:
                while piece := record.read(PIECE):
                    content += piece
        except Exception as error:
            raise damaged(self.label, f"its record {name!r} cannot be read ({error})") from None
        if len(content) != entry.file_size:
            raise damaged(self.label, f"its record {name!r} ends early")
        return np.frombuffer(content, np.uint8)
