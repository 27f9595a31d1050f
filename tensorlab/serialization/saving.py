"""Writing a `.pt` file."""

from __future__ import annotations

import io
import os
import pickle
import struct
import sys
from collections import OrderedDict
from types import ModuleType
from typing import IO, Any, NamedTuple

from tensorlab._version import VersionText
from tensorlab.core import dtypes, layouts
from tensorlab.core.devices import device
from tensorlab.core.errors import explained, type_name
from tensorlab.core.shapes import Size
from tensorlab.core.storage import TypedStorage, UntypedStorage
from tensorlab.core.tensor import Tensor
from tensorlab.nn.parameter import Parameter
from tensorlab.ops.attributes.sparse import SparseTensor

FORMAT_VERSION = "3"
ALIGNMENT = 64  # Each record starts at a multiple of this, so that PyTorch can map the file into memory.
HEADER_BYTES, LARGE_HEADER_BYTES = 30, 50  # Before a record of a zip, besides its name and its padding.


class Name:
    """Stands for one of PyTorch's names in a pickle. It need not exist here."""

    def __init__(self, module: str, name: str) -> None:
        self.line = f"{module}\n{name}\n".encode()

    def __call__(self) -> None:
        """Pickle insists that whatever rebuilds an object can be called."""


class StorageRecord(NamedTuple):
    storage: UntypedStorage
    dtype: dtypes.dtype | None


class Pickler(pickle._Pickler):
    """The pure-Python pickler, as the fast one cannot write a name that is not importable."""

    def __init__(self, file: IO[bytes], protocol: int) -> None:
        super().__init__(file, protocol)
        self.storages: dict[int, tuple[str, StorageRecord]] = {}

    def save(self, obj: Any, save_persistent_id: bool = True) -> None:
        if isinstance(obj, dtypes.dtype):
            obj = Name("torch", obj._name)
        if isinstance(obj, VersionText):  # As plain text, which any loader accepts.
            obj = str(obj)
        if isinstance(obj, Name):
            self.write(pickle.GLOBAL + obj.line)  # type: ignore[attr-defined]
        else:
            super().save(obj, save_persistent_id)  # type: ignore[misc]

    def persistent_id(self, obj: Any) -> Any:
        """A storage's bytes go in a file of their own. The pickle holds only this note of it."""
        if isinstance(obj, TypedStorage):
            obj = StorageRecord(obj.untyped(), obj.dtype)
        elif isinstance(obj, UntypedStorage):
            obj = StorageRecord(obj, None)
        elif not isinstance(obj, StorageRecord):
            return None
        storage, dtype = obj
        key, first = self.storages.setdefault(id(storage), (str(len(self.storages)), obj))
        if first.dtype is not dtype:
            raise RuntimeError(
                "Cannot save multiple tensors or storages that view the same data as different types"
            )
        kind = Name("torch", f"{dtype._label}Storage") if dtype else Name("torch.storage", "UntypedStorage")
        count = storage.nbytes() // (dtype or dtypes.uint8).itemsize
        return "storage", kind, key, str(storage.device), count

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Parameter):
            return Name("torch._utils", "_rebuild_parameter"), (obj.data, obj.requires_grad, OrderedDict())
        if isinstance(obj, SparseTensor):
            parts = (obj._coordinates, obj._entries, obj.shape, obj._coalesced)
            return Name("torch._utils", "_rebuild_sparse_tensor"), (obj.layout, parts)
        if isinstance(obj, Tensor):
            geometry = (StorageRecord(obj._storage, obj._dtype), obj._offset, obj._shape, obj._strides)
            return Name("torch._utils", "_rebuild_tensor_v2"), (*geometry, obj.requires_grad, OrderedDict())
        if isinstance(obj, Size):
            return Name("torch", "Size"), (tuple(obj),)
        if isinstance(obj, device):
            return Name("torch", "device"), (str(obj),)
        if isinstance(obj, layouts.layout):
            return Name("torch.serialization", "_get_layout"), (str(obj),)
        return NotImplemented


def save(
    obj: object,
    f: str | os.PathLike[str] | IO[bytes],
    pickle_module: ModuleType = pickle,
    pickle_protocol: int = 2,
) -> None:
    """Write tensors, or lists and dicts of them, to a path or a binary file. PyTorch can load the result.

    A file that is already at the path is replaced only once the new one is complete.

    >>> import io
    >>> file = io.BytesIO()
    >>> torch.save({"w": torch.ones(2)}, file)
    >>> file.getvalue()[:2]
    b'PK'
    """
    if pickle_module is not pickle:
        raise NotImplementedError("tensorlab saves with Python's own pickle module only")
    if isinstance(f, str | os.PathLike):
        _replace(os.path.realpath(f), obj, pickle_protocol)
    elif isinstance(f, io.TextIOBase):
        raise explained(
            TypeError, "write() argument must be str, not bytes", "Open the file with 'wb', not 'w'."
        )
    elif not hasattr(f, "write"):
        phrase = (
            "expected 'f' to be string, path, "
            f"or a file-like object with a 'write' attribute, not {type_name(f)}"
        )
        raise explained(AttributeError, phrase, "The object comes first: torch.save(x, 'x.pt').")
    else:
        _write(f, obj, pickle_protocol)


def _replace(path: str, obj: object, protocol: int) -> None:
    folder = os.path.dirname(path)
    if not os.path.isdir(folder) or os.path.isdir(path):
        raise RuntimeError(
            f"File {path} cannot be opened: it is a folder, or its parent directory does not exist."
        )
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device must be written to, not replaced.
        with open(path, "wb") as stream:
            return _write(stream, obj, protocol)
    unfinished = os.path.join(folder, f".{os.urandom(6).hex()}.unfinished")
    try:
        with open(unfinished, "xb") as file:
            _write(file, obj, protocol)
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(path):
            os.chmod(unfinished, os.stat(path).st_mode)
        os.replace(unfinished, path)
    finally:
        if os.path.exists(unfinished):
            os.remove(unfinished)


def _write(file: IO[bytes], obj: object, protocol: int) -> None:
    import zipfile  # Slow to import, and most programs never save.

    description = io.BytesIO()
    pickler = Pickler(description, protocol)
    pickler.dump(obj)
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, content: bytes | memoryview) -> None:
            entry = zipfile.ZipInfo(f"archive/{name}")  # Its fixed date makes one object give one file.
            is_large = len(content) > 2**30
            header = (LARGE_HEADER_BYTES if is_large else HEADER_BYTES) + len(entry.filename)
            entry.extra = _padding(archive.start_dir + header)
            with archive.open(entry, "w", force_zip64=is_large) as record:
                record.write(content)

        add("data.pkl", description.getvalue())
        add("byteorder", sys.byteorder.encode())
        for key, record in pickler.storages.values():
            add(f"data/{key}", record.storage._host_bytes().data)
        add("version", f"{FORMAT_VERSION}\n".encode())


def _padding(position: int) -> bytes:
    """A field of a zip's header that says nothing, and ends at the next aligned position."""
    length = -(position + 4) % ALIGNMENT
    return struct.pack("<2sH", b"FB", length) + bytes(length)
