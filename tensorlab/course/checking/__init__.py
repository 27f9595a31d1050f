"""Checking answers. A file of exercises is written with the names here. The submodules are private."""

from tensorlab.course.checking.declaration import exercise, outcome, prediction
from tensorlab.course.checking.inputs import (
    bools,
    choice,
    dim,
    floats,
    indices,
    integer,
    ints,
    labels,
    list_of,
    number,
    shape,
    size,
)
from tensorlab.course.checking.operations import RESHAPING
from tensorlab.course.checking.rules import forbid, no_loops, only, smaller_than, uses
from tensorlab.course.checking.values import device, dtype, ndarray, tensor

__all__ = [
    "RESHAPING",
    "bools",
    "choice",
    "device",
    "dim",
    "dtype",
    "exercise",
    "floats",
    "forbid",
    "indices",
    "integer",
    "ints",
    "labels",
    "list_of",
    "ndarray",
    "no_loops",
    "number",
    "only",
    "outcome",
    "prediction",
    "shape",
    "size",
    "smaller_than",
    "tensor",
    "uses",
]


def __dir__() -> list[str]:
    return __all__
