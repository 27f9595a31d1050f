"""Reading a `.pt` file, without running any code that it holds."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Mapping
from typing import IO, Any, TypeAlias

from tensorlab.backends.cuda import why_unavailable
from tensorlab.core import dtypes
from tensorlab.core.devices import CPU, DeviceLike, device, usable
from tensorlab.core.errors import explained, type_name
from tensorlab.core.storage import TypedStorage, UntypedStorage, storage_of
from tensorlab.serialization.archive import Archive, damaged
from tensorlab.serialization.old_format import MARK, OldFile
from tensorlab.serialization.unpickling import Refused, Unpickler

MapLocation: TypeAlias = (
    DeviceLike | Mapping[str, str] | Callable[[UntypedStorage, str], UntypedStorage | None] | None
)
NEWEST_VERSION = 10


def load(
    f: str | os.PathLike[str] | IO[bytes],
    map_location: MapLocation = None,
    *,
    weights_only: bool | None = None,
) -> Any:
    """Read what `save` wrote, here or in PyTorch, old or new.

    `map_location` says where tensors go: a device, a dict from saved devices to others, or a function of
    a storage and its saved device. `weights_only=False` allows any object, and lets the file run code.

    >>> import io
    >>> file = io.BytesIO()
    >>> torch.save({"w": torch.ones(2)}, file)
    >>> torch.load(io.BytesIO(file.getvalue()), map_location="cpu")
    {'w': tensor([1., 1.])}
    """
    if isinstance(f, str | os.PathLike):
        with open(f, "rb") as file:
            return _read(_opened(file, repr(os.fspath(f))), map_location, weights_only is not False)
    if isinstance(f, io.TextIOBase):
        raise explained(
            TypeError,
            "a bytes-like object is required, not 'str'",
            "Open the file with 'rb', or give its path.",
        )
    if not hasattr(f, "seek"):
        raise AttributeError(
            f"'{type_name(f)}' object has no attribute 'seek'. "
            "Give a path, a binary file or io.BytesIO(data)."
        )
    return _read(_opened(f, "the file"), map_location, weights_only is not False)


def _opened(file: IO[bytes], label: str) -> Archive | OldFile:
    start, head = file.tell(), file.read(32)
    file.seek(start)
    return OldFile(file, label) if MARK in head else Archive(file, label)


def _read(archive: Archive | OldFile, map_location: MapLocation, weights_only: bool) -> Any:
    version = archive.read("version").tobytes().strip() if "version" in archive else b"1"
    if not version.isdigit() or len(version) > 4 or int(version) > NEWEST_VERSION:
        raise RuntimeError(
            f"{archive.label} has format version {version[:20]!r}, "
            f"and tensorlab reads up to {NEWEST_VERSION}."
        )
    swapped = "byteorder" in archive and archive.read("byteorder").tobytes() != sys.byteorder.encode()
    storages: dict[str, UntypedStorage] = {}

    def find_storage(key: str, dtype: dtypes.dtype, count: int, location: str) -> TypedStorage:
        try:
            if key not in storages:
                memory = archive.read(f"data/{key}", count * dtype.itemsize)
                if swapped:
                    memory.view(f"u{dtype.itemsize}").byteswap(inplace=True)
                storages[key] = _placed(storage_of(memory, CPU), location, map_location)
        except Exception as error:
            raise Refused(error) from None  # It already says what is wrong.
        return TypedStorage(wrap_storage=storages[key], dtype=dtype)

    description = archive.read("data.pkl").tobytes()
    try:
        return Unpickler(io.BytesIO(description), find_storage, weights_only).load()
    except Refused as refusal:
        raise refusal.error from None
    except Exception as error:
        if not weights_only:
            raise
        raise damaged(
            archive.label, f"its description makes no sense ({type(error).__name__}: {error})"
        ) from None


def _placed(storage: UntypedStorage, location: str, map_location: MapLocation) -> UntypedStorage:
    target: Any = location
    if callable(map_location):
        if (moved := map_location(storage, location)) is not None:
            if not isinstance(moved, UntypedStorage):
                raise TypeError(f"map_location must return a storage or None, not {type_name(moved)}")
            return moved
    elif map_location is not None:
        target = map_location.get(location, location) if isinstance(map_location, Mapping) else map_location
    named = device(target)
    if named.type == "cuda" and why_unavailable():
        phrase = "Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False."
        raise explained(
            RuntimeError, phrase, "Bring the tensors to the CPU: torch.load(file, map_location='cpu')."
        )
    if named.type not in ("cpu", "cuda") or (named.type == "cuda" and named.index):
        raise explained(
            RuntimeError,
            f"Attempting to deserialize object on {target}, which is not here.",
            "Pass map_location='cpu'.",
        )
    return storage.to(device=usable(target))
