"""What passes between the grader and a worker.

A job is pickled, as the worker trusts the grader. A reply is JSON, checked piece by piece on arrival.
"""

import base64
from dataclasses import dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from tensorlab.course.checking.observing.translation import LONGEST_TEXT
from tensorlab.course.checking.plain_data import DTYPES, Failure, Named, Observation, Run, Task, TensorData

READY = b"ready\n"  # A worker's last line for an opening or a step, and its first for a job.
LONGEST_REPLY = 64_000_000
_DTYPES = {name: np.dtype(name) for name in DTYPES}


@dataclass
class Job:
    number: int
    task: Task
    program: list[str]
    definition: int  # Which statement of the program is the answer.
    imports: list[str]
    modules: dict[str, str]  # The learner's own scripts, by the name that imports them.


@dataclass
class Opening:
    """The start of a replay. Steps follow it."""

    files: dict[tuple[str, ...], bytes]  # The scratch copy, by path.
    notebook: tuple[str, ...]  # Its own path there.
    is_script: bool
    imports: list[str]
    tasks: dict[str, Task]  # Of the exercises in doubt.
    exercises: set[str]  # Every exercise that the notebook names.


@dataclass
class Step:
    """A cell to run. Each observation is reported as a `Reached` and a `Reply`."""

    source: str
    seconds: float
    watched: list[str]  # The exercises whose checks observe.
    due: list[str]  # Those to observe after the cell, if it did not check them.


@dataclass
class Reached:
    name: str
    definition: str
    is_checked: bool


@dataclass
class Reply:
    number: int
    run: Run | None = None
    load_failure: Failure | None = None  # Of the answer's definition, or of a statement that it needs.
    spoiled: bool = False  # The process is no longer as it was, so the next answer gets a new one.


def _outermost_types(annotation: Any) -> tuple[type, ...]:
    """What `isinstance` can check: `list[str] | None` gives list and NoneType."""
    if annotation is Any:
        return (object,)
    options = get_args(annotation) if isinstance(annotation, UnionType) else [annotation]
    return tuple(get_origin(option) or option for option in options)


# The classes that a reply may hold, and the types that each one's fields may have.
FIELDS = {
    cls: {name: _outermost_types(annotation) for name, annotation in get_type_hints(cls).items()}
    for cls in (Reached, Reply, Run, Observation, Failure, Named, TensorData)
}
_CLASSES = {cls.__name__: cls for cls in FIELDS}


def encode(value: Any) -> Any:
    """Anything but a list or a scalar becomes an object with one key, which names its type."""
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if isinstance(value, np.ndarray):
        return {"array": [value.dtype.name, value.shape, base64.b64encode(value.tobytes()).decode()]}
    return {type(value).__name__: [encode(getattr(value, name)) for name in FIELDS[type(value)]]}


def decode_object(tagged: dict[str, Any]) -> Any:
    """For `json.loads(object_hook=...)`. Raises on anything that `encode` would not have made."""
    ((tag, parts),) = tagged.items()
    if tag == "tuple":
        return tuple(parts)
    if tag == "dict":
        return dict(parts)
    if tag == "array":
        dtype, shape, data = parts
        return np.frombuffer(bytearray(base64.b64decode(data)), _DTYPES[dtype]).reshape(shape)
    cls = _CLASSES[tag]
    if not all(isinstance(part, types) for part, types in zip(parts, FIELDS[cls].values(), strict=True)):
        raise ValueError(f"not a {tag}")
    if any(isinstance(part, str) and len(part) > LONGEST_TEXT for part in parts):
        raise ValueError("more text than an observation keeps")
    if cls is Failure and {type(name) for name in parts[0]} != {str}:
        raise ValueError("not the names of exceptions")
    return cls(*parts)
