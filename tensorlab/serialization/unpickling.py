"""The pickle inside a `.pt` file. It may name only what is listed here, and every size in it is checked."""

from __future__ import annotations

import pickle
from collections import Counter, OrderedDict
from collections.abc import Callable
from typing import IO, Any, ClassVar

from tensorlab.core import dtypes, layouts
from tensorlab.core.arrays import assemble
from tensorlab.core.devices import device
from tensorlab.core.errors import explained
from tensorlab.core.shapes import Size, as_ints
from tensorlab.core.storage import TypedStorage, storage_of
from tensorlab.core.tensor import Tensor
from tensorlab.nn.parameter import Parameter
from tensorlab.ops.attributes.sparse import sparse_coo_tensor, sparse_of

DEEPEST = 200  # Hashing a tuple nested far deeper would overflow the C stack.
LARGEST_KEY = 10_000  # Shared parts let a few bytes describe a tuple that would take years to hash.

MAKE_TUPLES = pickle.TUPLE + pickle.TUPLE1 + pickle.TUPLE2 + pickle.TUPLE3
# Where on the stack each finds its container. None: under the last mark.
FILL_CONTAINERS = {
    pickle.SETITEM: -3,
    pickle.APPEND: -2,
    pickle.SETITEMS: None,
    pickle.APPENDS: None,
    pickle.ADDITEMS: None,
}
NEVER_NEEDED = b"".join(
    [
        pickle.BYTEARRAY8,
        pickle.INST,
        pickle.OBJ,
        pickle.NEWOBJ_EX,
        pickle.EXT1,
        pickle.EXT2,
        pickle.EXT4,
    ]
)
Step = Callable[..., None]


class Refused(Exception):
    """Carries an error that needs no further explanation."""

    def __init__(self, error: Exception) -> None:
        self.error = error


def _tensor(
    storage: TypedStorage, offset: int, shape: Any, strides: Any, requires_grad: bool = False, *unused: Any
) -> Tensor:
    whole = assemble(storage.untyped(), storage.dtype, (len(storage),), (1,), 0)
    return whole.as_strided(shape, strides, offset).detach().requires_grad_(requires_grad)


def _sparse(layout: layouts.layout, parts: tuple[Any, ...]) -> Tensor:
    coordinates, entries, shape = parts[:3]
    claimed = max(coordinates.numel(), entries.numel())
    stored = max(len(coordinates.untyped_storage()), len(entries.untyped_storage()))
    if layouts.as_layout(layout) is not layouts.sparse_coo or claimed > 2**10 * stored:
        raise ValueError("a sparse tensor is larger than its storages")
    checked = sparse_coo_tensor(coordinates, entries, shape)
    return sparse_of(coordinates.long(), entries, checked._shape, parts[3:] == (True,))


def _with_attributes(tensor: Tensor, state: Any) -> Tensor:
    """Give a tensor the attributes that a user set on it. None may replace a part of the tensor itself."""
    for each in state if isinstance(state, tuple) else [state]:  # A class with slots saves two dicts.
        for name, value in dict.items(each or {}):
            if not isinstance(tensor, Tensor) or hasattr(type(tensor), name):
                raise ValueError(f"a tensor cannot be given the attribute {name!r}")
            setattr(tensor, name, value)
    return tensor


def _of_type(rebuild: Callable[..., Tensor], kind: Any, args: tuple[Any, ...], state: Any) -> Tensor:
    tensor = rebuild(*args)
    if kind is not PLAIN_TENSOR:
        if not issubclass(kind, Tensor):  # Only weights_only=False lets a file name a subclass.
            raise TypeError("expected a type of tensor")
        tensor.__class__ = kind
    return _with_attributes(tensor, state)


def _part_of(storage: TypedStorage, start: int, count: int) -> TypedStorage:
    """Very old files can describe one storage as a stretch of another."""
    if not 0 <= start <= start + count <= len(storage):
        raise ValueError("a part of a storage is out of bounds")
    cells = storage.untyped()._elements(storage.dtype)[start : start + count]
    return TypedStorage(wrap_storage=storage_of(cells, storage.device), dtype=storage.dtype)


def _listed(values: Any) -> list[Any]:
    if not isinstance(values, list | tuple):
        raise TypeError("expected a list")
    return list(values)


def _text_as_bytes(text: str, encoding: str) -> bytes:
    return text.encode("latin1")


VERSION_TEXT = object()  # What `torch.__version__` is an instance of. It is loaded as a plain string.
PLAIN_TENSOR = object()  # Stands for the class, which a file could call to take any amount of memory.
LAYOUTS = {str(each): each for each in (layouts.strided, layouts.sparse_coo, layouts.sparse_csr)}
ALLOWED: dict[str, Any] = {
    "collections.OrderedDict": lambda pairs=(): OrderedDict(_listed(pairs)),  # Python 2 gave it the pairs.
    "collections.Counter": lambda counts: Counter(dict.copy(counts)),
    "builtins.set": lambda items=(): set(_listed(items)),
    "builtins.bytearray": lambda content=b"": bytearray(b"" + content),
    "builtins.bytes": lambda: b"",
    "builtins.complex": lambda real, imaginary: complex(real, imaginary),
    "_codecs.encode": _text_as_bytes,
    "torch.Size": lambda sizes: Size(as_ints(sizes, "size")),
    "torch.device": lambda *name: device(*name),
    "torch.serialization._get_layout": lambda name: LAYOUTS[name],
    "torch.torch_version.TorchVersion": VERSION_TEXT,
    "torch.Tensor": PLAIN_TENSOR,
    "torch._tensor._rebuild_from_type_v2": _of_type,
    "torch._tensor._rebuild_from_type": _of_type,
    "torch._utils._rebuild_tensor": _tensor,
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch.nn.parameter.Parameter": lambda data, requires_grad=True: Parameter(data, requires_grad),
    "torch._utils._rebuild_parameter_with_state": lambda data, requires_grad, hooks, state: _with_attributes(
        Parameter(data, requires_grad), state
    ),
    "torch._utils._rebuild_parameter": lambda data, requires_grad, hooks: Parameter(data, requires_grad),
    "torch._utils._rebuild_sparse_tensor": _sparse,
    "torch.storage.UntypedStorage": dtypes.uint8,
    **{f"torch.{each._name}": each for each in dtypes.ALL},
    **{f"{home}.{each._label}Storage": each for each in dtypes.ALL for home in ("torch", "torch.cuda")},
}


class Unpickler(pickle._Unpickler):  # The pure-Python one: the fast one allocates whatever a length claims.
    dispatch: ClassVar[dict[int, Callable[..., None]]] = dict(pickle._Unpickler.dispatch)  # type: ignore[misc]
    stack: list[Any]
    metastack: list[list[Any]]

    def __init__(
        self, description: IO[bytes], find_storage: Callable[..., TypedStorage], weights_only: bool
    ) -> None:
        super().__init__(description, encoding="utf-8")  # That is for the strings of Python 2.
        self._find_storage, self._weights_only = find_storage, weights_only
        self._tuples: dict[int, tuple[tuple[Any, ...], int, int]] = {}
        steps = self._careful_steps() if weights_only else {}
        self.dispatch = self.dispatch | steps | {pickle.NEWOBJ[0]: Unpickler._new_object}  # type: ignore[misc]

    def find_class(self, module: str, name: str) -> Any:
        full_name = f"{'builtins' if module == '__builtin__' else module}.{name}"
        if full_name in ALLOWED and (self._weights_only or module.startswith("torch")):
            return ALLOWED[full_name]
        if module.partition(".")[0] == "torch":
            advice = "Save tensors of the dtypes that tensorlab has, and a model as model.state_dict()."
            phrase = f"The file needs {full_name}, which tensorlab lacks."
            raise Refused(explained(pickle.UnpicklingError, phrase, advice))
        if self._weights_only:
            advice = (
                "Loading it could run any code. "
                "Save tensors, numbers and text, in lists and dicts, such as model.state_dict().\n"
                "If you trust the file, use torch.load(file, weights_only=False)."
            )
            phrase = f"Weights only load failed: the file asks for {full_name}."
            raise Refused(explained(pickle.UnpicklingError, phrase, advice))
        return super().find_class(module, name)

    def persistent_load(self, pid: Any) -> TypedStorage:
        if pid[0] == "module":  # The old format kept the source of a model's class beside it.
            return pid[1]
        kind, dtype, key, location, count = pid[:5]
        if (kind, *map(type, pid[1:5])) != ("storage", dtypes.dtype, str, str, int):
            raise ValueError("a storage is described wrongly")
        storage = self._find_storage(key, dtype, count, location)
        return _part_of(storage, *pid[5][1:]) if any(pid[5:]) else storage

    def _new_object(self) -> None:
        kind, args = self.stack[-2:]
        if kind is VERSION_TEXT and list(map(type, args)) == [str]:
            self.stack[-2:] = args
        else:
            (Unpickler._refuse_step if self._weights_only else Unpickler.dispatch[pickle.NEWOBJ[0]])(self)

    def _careful_steps(self) -> dict[int, Step]:
        """Pickle's instructions, with those that could do harm checked or taken away."""
        usual = self.dispatch

        def measured(step: Step) -> Step:
            def careful(unpickler: Unpickler) -> None:
                step(unpickler)
                unpickler._measure_tuple()

            return careful

        def into_containers(step: Step, at: int | None) -> Step:
            def careful(unpickler: Unpickler) -> None:
                target = unpickler.metastack[-1][-1] if at is None else unpickler.stack[at]
                (step if isinstance(target, dict | list | set) else Unpickler._refuse_step)(unpickler)

            return careful

        return (
            {code: measured(usual[code]) for code in MAKE_TUPLES}
            | {code[0]: into_containers(usual[code[0]], at) for code, at in FILL_CONTAINERS.items()}
            | dict.fromkeys(NEVER_NEEDED, Unpickler._refuse_step)
            | {pickle.BUILD[0]: Unpickler._set_metadata}
        )

    def _measure_tuple(self) -> None:
        made = self.stack[-1]
        inner = [self._tuples[id(item)] for item in made if id(item) in self._tuples]
        depth = 1 + max((each[1] for each in inner), default=0)
        weight = 1 + sum(each[2] for each in inner)
        if depth > DEEPEST or weight > LARGEST_KEY + len(made) * DEEPEST:
            raise ValueError("tuples are nested too deeply")
        self._tuples[id(made)] = made, depth, weight

    def _set_metadata(self) -> None:
        """A state dict from PyTorch carries version notes as an attribute. No other state may be set."""
        state = self.stack.pop()
        if type(self.stack[-1]) is not OrderedDict or list(dict.keys(state)) != ["_metadata"]:
            self._refuse_step()
        self.stack[-1]._metadata = state["_metadata"]

    def _refuse_step(self) -> None:
        raise ValueError("it uses a pickle instruction that tensors and containers never need")
