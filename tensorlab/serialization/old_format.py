"""The `.pt` files of PyTorch before 1.6: five pickles in a row, and then the bytes of each storage.

The pickles are a mark, a version, notes on the computer, the description, and the keys of the storages.
Such a file is read as if it were an archive with the same records, so the same checks protect it.
"""

from __future__ import annotations

import io
import pickle
from typing import IO, Any

import numpy as np

from tensorlab.core import dtypes
from tensorlab.serialization.archive import damaged
from tensorlab.serialization.unpickling import ALLOWED, Refused, Unpickler

MARK = b"\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19"
VERSION = 1001
COUNT_BYTES = 8  # Each storage starts with its number of elements.


class OldFile:
    def __init__(self, file: IO[bytes], label: str) -> None:
        self.label, start = label, file.tell()
        content = file.read()
        self._records = {"byteorder": memoryview(b"little")}
        try:
            length = self._find_records(content)
        except Refused as refusal:
            raise refusal.error from None
        except Exception as error:  # Unpickling has no one type for a bad pickle.
            raise damaged(label, f"its parts cannot be found ({type(error).__name__}: {error})") from None
        file.seek(start + length)  # Another object may have been saved after this one.

    def _find_records(self, content: bytes) -> int:
        stream, whole = io.BytesIO(content), memoryview(content)
        _, version, _ = (Survey(stream).load() for _ in range(3))
        if version != VERSION:
            raise ValueError(f"its version is not {VERSION}")
        start, survey = stream.tell(), Survey(stream)
        survey.load()
        self._records["data.pkl"] = whole[start : stream.tell()]
        keys, at = Survey(stream).load(), stream.tell()
        for key in keys:
            start = at + COUNT_BYTES
            at = start + int.from_bytes(whole[at:start], "little") * survey.dtypes[key].itemsize
            if at > len(content):
                raise ValueError("a storage ends early")
            self._records[f"data/{key}"] = whole[start:at]
        return at

    def __contains__(self, name: str) -> bool:
        return name in self._records

    def read(self, name: str, expected: int | None = None) -> np.ndarray:
        if name not in self._records or expected not in (None, len(self._records[name])):
            raise damaged(self.label, f"its record {name!r} is missing, or does not have {expected} bytes")
        return np.array(self._records[name], np.uint8)


class Inert(dict[Any, Any]):
    """Stands for every class and function that a pickle names, and does nothing."""

    __hash__ = object.__hash__  # type: ignore[assignment]

    def __init__(self, *args: Any, **kwargs: Any) -> None: ...

    def extend(self, items: Any) -> None: ...

    append = extend


class Survey(Unpickler):
    """Goes through a pickle without building its objects, to find its end and each storage's dtype."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream, Inert, weights_only=True)  # type: ignore[arg-type]
        self.dtypes: dict[str, dtypes.dtype] = {}
        self.dispatch[pickle.BUILD[0]] = lambda survey: survey.stack.pop()
        self.dispatch[pickle.NEWOBJ[0]] = Unpickler.dispatch[pickle.NEWOBJ[0]]

    def find_class(self, module: str, name: str) -> Any:
        found = ALLOWED.get(f"{module}.{name}")
        if name.endswith("Storage") and found is None:
            return super().find_class(module, name)  # It says which dtype is lacking.
        return found if isinstance(found, dtypes.dtype) else Inert

    def persistent_load(self, pid: Any) -> Any:
        if pid[0] == "storage":
            self.dtypes[pid[2]] = pid[1]
        return Inert()
