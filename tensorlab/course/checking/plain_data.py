"""The plain data that passes between the steps of a check.

A value is None, a bool, a number, a string, a `TensorData`, a `Named`, or a list, tuple or dict of values.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from types import CodeType
from typing import Any, Literal, get_args

import ml_dtypes  # noqa: F401  (teaches NumPy the name "bfloat16")
import numpy as np

from tensorlab.course.base.library import LIBRARIES

Function = Callable[..., Any]
Status = Literal["passed", "failed", "error", "timeout", "not_attempted"]
STATUSES = get_args(Status)
FLOATS = ("bfloat16", "float16", "float32", "float64")
DTYPES = (*FLOATS, "bool", "uint8", "int8", "int16", "int32", "int64")
GAP_FILLER = 77  # What lies between the elements of a strided input: reading it gives a wrong answer.


@dataclass(eq=False)
class TensorData:
    """All that a check knows of one tensor, or of one NumPy array."""

    values: np.ndarray
    strides: tuple[int, ...] | None = None  # In elements. None means row by row.
    offset: int = 0
    contiguous: bool = True
    requires_grad: bool = False
    is_leaf: bool = True
    grad: np.ndarray | None = None
    layout: str = "strided"
    device: str = "cpu"
    is_ndarray: bool = False
    shares: tuple[int, ...] = ()  # The positions of the arguments whose memory it overlaps.

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def dtype(self) -> str:
        return _name_of(self.values.dtype)

    def laid_out(self) -> tuple[np.ndarray, np.ndarray]:
        """A fresh copy with these strides, and the flat storage behind it."""
        if self.strides is None:
            storage = self.values.flatten()
            return storage.reshape(self.shape), storage
        span = 1 + sum((size - 1) * stride for size, stride in zip(self.shape, self.strides, strict=True))
        storage = np.full(self.offset + span, GAP_FILLER).astype(self.values.dtype)
        steps = [stride * storage.itemsize for stride in self.strides]
        array = np.ndarray(self.shape, storage.dtype, storage, self.offset * storage.itemsize, steps)
        array[...] = self.values
        return array, storage


@cache
def _name_of(dtype: np.dtype) -> str:
    return dtype.name  # NumPy works this out afresh each time, and slowly.


@dataclass(frozen=True)
class Named:
    """A dtype, a device, a class, or some other object of which only a description is kept."""

    kind: str
    name: str


UNFILLED = Named("other", "`...`")


@dataclass(frozen=True)
class Leeway:
    """How a case is judged, where that differs from the rest of its exercise."""

    may_raise: bool = False
    either_float: bool = False  # A result may be float32 or float64.
    tolerance: tuple[float, float] | None = None


@dataclass
class Case:
    arguments: list[Any]
    edge: str = ""  # What is special about it, in words for the learner.
    default_dtype: str = "float32"
    leeway: Leeway = Leeway()
    is_further: bool = False  # It is used in grading, and never handed out.

    @property
    def elements(self) -> int:
        return sum(data.values.size for data in tensors_in(self.arguments))


@dataclass
class Task:
    """What observing needs. It holds no expected value, so it may be sent to a learner's process."""

    name: str
    cases: list[Case]
    probes: list[Case] = field(default_factory=list)  # Pairs of a small and a large case, for counting work.
    watch_operations: bool = False
    backward: bool = False
    driver: bytes | None = None  # The marshalled code of the exercise's `call`.
    time_limit: float = 5.0
    measure_tensors: bool = False
    find_sharing: bool = True
    follow_graph: bool = False  # See whether a tracked result leads back to an input.
    repeats: list[int] = field(default_factory=list)  # Cases to run again, with no new seed in between.


@dataclass
class Failure:
    """An exception, and where in the learner's code it came from."""

    types: list[str]  # Its class, then that class's bases.
    message: str
    line: str = ""
    is_complaint: bool = False  # The exercise's `call` raised it, to say what the answer did wrong.


@dataclass
class Observation:
    """What an answer did on one case."""

    result: Any = None
    arguments: list[Any] = field(default_factory=list)  # As they were afterwards.
    failure: Failure | None = None
    backward_failure: Failure | None = None
    printed: str = ""
    settings: list[str] = field(default_factory=list)  # Those that it left changed, named by their setters.
    is_cut_off: bool = False  # The result is tracked, and no tracked input is in its graph.
    largest: int = 0  # The elements in the largest tensor that it made, if that was measured.


@dataclass
class Run:
    """What an answer did on a whole task."""

    observations: list[Observation] = field(default_factory=list)
    work: list[dict[str, int]] = field(default_factory=list)  # For each probe, how often each step ran.
    operations: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # The global names and attributes in its code.
    timed_out: bool = False
    repeats: list[Any] = field(default_factory=list)  # The results of the task's repeats.


def exception_names(error: BaseException) -> list[str]:
    """Its class and that class's bases, leaving out those that only one of the libraries has."""
    return [cls.__name__ for cls in type(error).__mro__ if not cls.__module__.startswith(LIBRARIES)]


def names_in_code(code: CodeType | None) -> list[str]:
    """The global names and attributes that it uses, with those of the functions inside it."""
    if code is None:
        return []
    inner = [name for value in code.co_consts if isinstance(value, CodeType) for name in names_in_code(value)]
    return [*code.co_names, *inner]


def map_leaves(change: Callable[[Any], Any], value: Any) -> Any:
    """The same nest of lists, tuples and dicts, with each thing inside them changed."""
    if isinstance(value, dict):
        return {key: map_leaves(change, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        items = [map_leaves(change, item) for item in value]
        return items if isinstance(value, list) else tuple(items)
    return change(value)


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def tensors_in(value: Any) -> list[TensorData]:
    return [leaf for leaf in leaves(value) if isinstance(leaf, TensorData)]


def upstream_gradient(shape: tuple[int, ...]) -> np.ndarray:
    """What is sent back through a result. It is uneven, as all ones would hide the gradient of a softmax."""
    return (np.arange(int(np.prod(shape))) * 3 % 7 / 4 + 0.5).reshape(shape)
