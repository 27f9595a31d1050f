"""Seeing which operations an answer uses, and how often each of its lines runs.

While an answer runs, the library's public functions and methods are swapped for ones that take a note
first. That sees through helpers, `map` and operators, and works alike on tensorlab and on PyTorch.
"""

import functools
import inspect
import linecache
import operator
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from types import FrameType, FunctionType, ModuleType
from typing import Any

from tensorlab.course.base.library import LIBRARIES, is_tensor
from tensorlab.course.checking.observing.debugging import debugging_offsets
from tensorlab.course.checking.operations import EINOPS, WAYS_OUT, canonical, is_operation

INHERITED = object()  # Stands for the original of a method that a class did not define itself.
DRIVER_MODULE = "tensorlab.driver"
ENOUGH_WORK = 2_000  # No need to wait for a loop that has already run this often.
LONGEST_SEARCHED = 32  # A longer list is data, not a table of operations.


class SeenEnough(BaseException):
    """Stops an answer whose loop is beyond doubt."""


class Activity:
    """The operations that an answer has used and, while they are counted, how often each step has run."""

    def __init__(self) -> None:
        self.operations: set[str] = set()
        self.work: Counter[str] | None = None
        self.largest: int | None = None  # The elements in the largest result, while that is measured.
        self._debugging = functools.cache(lambda code, file: debugging_offsets(code))

    def is_debugging(self, frame: FrameType | None) -> bool:
        """Whether this frame, or one that called it, is only showing something."""
        while frame is not None and frame.f_globals.get("__name__") != DRIVER_MODULE:
            code = frame.f_code
            if is_learners(frame) and frame.f_lasti in self._debugging(code, code.co_filename):
                return True
            frame = frame.f_back
        return False

    def measure(self, result: Any, frame: FrameType) -> None:
        if self.largest is not None and is_tensor(result) and not self.is_debugging(frame):
            self.largest = max(self.largest, result.numel())

    def note(self, name: str, arguments: tuple[Any, ...], frame: FrameType) -> None:
        if package_of(frame) == EINOPS and not self.is_debugging(frame):
            self.operations.add(EINOPS)
            while (
                package_of(frame) == EINOPS and frame.f_back
            ):  # A loop is blamed on the line that called it.
                frame = frame.f_back
        if (self.work is None and name in self.operations) or self.is_debugging(frame):
            return
        if name != "iter":
            self.operations.add(name)
        if self.work is not None:
            if name in WAYS_OUT:
                self.work[f"{name}: {source_line(frame)}"] += arguments[0].numel()
            elif name == "iter":
                self.work[f"rows: {source_line(frame)}"] += sum(arguments[0].shape[:1])
            else:
                self.work[f"calls of {name}: {source_line(frame)}"] += 1


_listening: list[Activity] = []


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_learners(frame: FrameType) -> bool:
    return package_of(frame) not in LIBRARIES


def source_line(frame: FrameType, number: int | None = None) -> str:
    number = number or frame.f_lineno or 0
    return linecache.getline(frame.f_code.co_filename, number).strip() or f"line {number}"


@contextmanager
def watch_operations(library: ModuleType, namespace: dict[str, Any]) -> Iterator[Activity]:
    """Note the operations that are called from outside the library."""
    swaps = _swaps(library, tuple(map(id, vars(library.Tensor).values())))

    def restore() -> None:
        _listening.pop()
        for owner, attribute, original, _ in swaps:
            if original is INHERITED:
                delattr(owner, attribute)
            else:
                setattr(owner, attribute, original)

    with ExitStack() as stack:
        _listening.append(Activity())
        for owner, attribute, _, spy in swaps:
            setattr(owner, attribute, spy)
        stack.callback(restore)
        spies = {id(spy.__wrapped__): spy for *_, spy in swaps if not isinstance(spy, property)}
        _swap_held(namespace, spies, stack)
        stack.enter_context(_watch_pytorch_indexing(library))
        yield _listening[-1]


def _swap_held(namespace: dict[str, Any], spies: dict[int, Any], stack: ExitStack) -> None:
    """`from torch import softmax`, a `partial` or a default argument already holds the real function."""
    for name, value in list(namespace.items()):
        if (spied := _spied(value, spies)) is not value:
            stack.callback(namespace.__setitem__, name, value)
            namespace[name] = spied
        elif type(value) is FunctionType and value.__globals__ is namespace:
            for attribute in ("__defaults__", "__kwdefaults__"):
                defaults = getattr(value, attribute)
                stack.callback(setattr, value, attribute, defaults)
                setattr(value, attribute, _spied(defaults, spies))


def _spied(value: Any, spies: dict[int, Any], depth: int = 3) -> Any:
    """A copy of the value with a spy for each operation in it. If it holds none, the value itself."""
    kind = type(value)
    if kind is functools.partial and id(value.func) in spies:
        return functools.partial(spies[id(value.func)], *value.args, **value.keywords)
    if kind not in (list, tuple, dict) or len(value) > LONGEST_SEARCHED or not depth:
        return spies.get(id(value), value)
    items = list(value.values() if kind is dict else value)
    spied = [_spied(item, spies, depth - 1) for item in items]
    if all(map(operator.is_, spied, items)):
        return value
    return dict(zip(value, spied, strict=True)) if kind is dict else kind(spied)


@contextmanager
def count_work(activity: Activity) -> Iterator[Counter[str]]:
    """Count how often each line outside the library runs, and each operation on that line."""
    work = activity.work = Counter()

    def on_line(frame: FrameType, event: str, _: Any) -> Any:
        if event == "line" and not activity.is_debugging(frame):
            step = f"line {frame.f_lineno}: {source_line(frame)}"
            work[step] += 1
            if work[step] > ENOUGH_WORK:
                raise SeenEnough
        return on_line

    def on_call(frame: FrameType, *_: Any) -> Any:
        caller = frame.f_back
        # einops loops over a pattern's names, and only for a shape that it has not met before.
        if caller is None or not is_learners(frame) or package_of(frame) == EINOPS:
            return None
        # What the library itself asks of NumPy is not the learner's work.
        entered = caller.f_trace is on_line or caller.f_globals.get("__name__") == DRIVER_MODULE
        return on_line if entered else None

    previous = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield work
    finally:
        sys.settrace(previous)
        activity.work = None


def _spy(function: Callable[..., Any], name: str | None) -> Callable[..., Any]:
    """The function, noting each call from a learner's code. It has no name if it calls a layer."""

    @functools.wraps(function)
    def spy(*arguments: Any, **keywords: Any) -> Any:
        caller = sys._getframe(1)
        if not _listening or not is_learners(caller):
            return function(*arguments, **keywords)
        for operation in [name] if name else _layer_operations(arguments[0]):
            _listening[-1].note(operation, arguments, caller)
        result = function(*arguments, **keywords)
        _listening[-1].measure(result, caller)
        return result

    return spy


def _layer_operations(module: Any) -> Iterator[str]:
    """A layer counts as the operation that it, or the class that it extends, is named after."""
    for cls in type(module).__mro__:
        if cls.__module__.partition(".")[0] in LIBRARIES:
            if cls.__name__ != "Module":
                yield canonical(cls.__name__)
            break
    for child in module.children():
        yield from _layer_operations(child)


@functools.lru_cache(maxsize=4)
def _swaps(library: ModuleType, methods: tuple[int, ...]) -> list[tuple[Any, str, Any, Any]]:
    """For each thing to replace: its owner, its name, what the owner held, and its replacement.

    `methods` only renews the cache. A learner may add or redefine one, and must not get the old one back.
    """
    swaps: list[tuple[Any, str, Any, Any]] = []
    modules = [library, library.nn.functional, library.linalg, library.autograd]
    if hasattr(library, "special"):
        modules.append(library.special)
    for module in modules:
        for attribute, value in vars(module).items():
            if inspect.isroutine(value) and is_operation(attribute):
                swaps.append((module, attribute, value, _spy(value, canonical(attribute))))
    tensor = library.Tensor
    for attribute in filter(is_operation, dir(tensor)):
        value = inspect.getattr_static(tensor, attribute)
        original = vars(tensor).get(attribute, INHERITED)
        if attribute in ("T", "mT"):
            swaps.append((tensor, attribute, original, property(_spy(value.__get__, canonical(attribute)))))
        elif library.__name__ == "torch" and attribute in ("__getitem__", "__setitem__"):
            continue
        elif callable(value) and not isinstance(value, staticmethod | type):
            swaps.append((tensor, attribute, original, _spy(value, canonical(attribute))))
    layer = library.nn.Module
    for cls in {value for value in vars(library.nn).values() if isinstance(value, type)}:
        if issubclass(cls, layer) and inspect.isfunction(forward := vars(cls).get("forward")):
            swaps.append((cls, "forward", forward, _spy(forward, None)))
    return [*swaps, (layer, "__call__", layer.__call__, _spy(layer.__call__, None))]


def _watch_pytorch_indexing(library: ModuleType) -> AbstractContextManager[Any]:
    """Replacing `__getitem__` would make PyTorch take its tensors for sequences, for good."""
    if library.__name__ != "torch":
        return nullcontext()

    class Indexing(library.overrides.TorchFunctionMode):  # type: ignore[name-defined]
        def __torch_function__(self, function: Any, _: Any, arguments: Any = (), keywords: Any = None) -> Any:
            caller = sys._getframe(1)
            if getattr(function, "__name__", "") in ("__getitem__", "__setitem__") and is_learners(caller):
                _listening[-1].note("index", arguments, caller)
            return function(*arguments, **keywords or {})

    return Indexing()
