"""What passes between the grader and a worker.

A job is pickled, as the worker trusts the grader. A reply is JSON, checked piece by piece on arrival.
"""

from dataclasses import dataclass, is_dataclass
from typing import Any

from tensorlab.course.checking.codec import Codec
from tensorlab.course.checking.observing.translation import LONGEST_TEXT
from tensorlab.course.checking.plain_data import Failure, Named, Observation, Run, Task, TensorData

READY = b"ready\n"  # A worker's last line for an opening or a step, and its first for a job.
LONGEST_REPLY = 64_000_000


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


_CODEC = Codec(Reached, Reply, Run, Observation, Failure, Named, TensorData)
encode = _CODEC.encode


def decode_object(tagged: dict[str, Any]) -> Any:
    """For `json.loads(object_hook=...)`. Raises on anything that an honest worker would not have sent."""
    value = _CODEC.decode_object(tagged)
    parts = vars(value).values() if is_dataclass(value) else ()
    if any(isinstance(part, str) and len(part) > LONGEST_TEXT for part in parts):
        raise ValueError("more text than an observation keeps")
    if isinstance(value, Failure) and {type(name) for name in value.types} != {str}:
        raise ValueError("not the names of exceptions")
    return value
