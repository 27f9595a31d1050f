"""Comparing two pieces of plain data, and saying in words how they differ."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tensorlab.course.base.wording import commas, counted
from tensorlab.course.checking.plain_data import FLOATS, Named, TensorData

Tolerance = tuple[float, float]  # Relative, absolute.
EXACT = (0, 0)
TOLERANCES = {
    "float64": (1e-8, 1e-9),
    "float32": (1e-4, 5e-5),
    "float16": (4e-3, 4e-3),
    "bfloat16": (3e-2, 3e-2),
}
ORDER = ("type", "shape", "dtype", "values")
LONGEST_LINE = 300


@dataclass
class Difference:
    aspect: str  # One of ORDER, or "error", "sharing", "inputs", "gradients", "settings" and so on.
    message: str
    expected: Any = None
    actual: Any = None
    where: np.ndarray | None = None  # True for each wrong element.
    remarks: tuple[str, ...] = ()  # Sentences that follow the message.
    given: dict[str, Any] = field(default_factory=dict)  # What the check supplied, besides the inputs.


def first_difference(
    expected: Any, actual: Any, subject: str, tolerance: Tolerance | None = None
) -> Difference | None:
    """The most basic way in which `actual` differs: type, then shape, then dtype, then values."""
    found = differences(expected, actual, subject, tolerance)
    return min(found, key=lambda difference: ORDER.index(difference.aspect), default=None)


def differences(
    expected: Any, actual: Any, subject: str, tolerance: Tolerance | None, path: str = ""
) -> Iterator[Difference]:
    if _is_same_tensor(expected, actual):  # As most inputs and many results are.
        return

    def differ(aspect: str, problem: str, where: np.ndarray | None = None) -> Difference:
        name = f"Item {path} of {subject}" if path else subject[0].upper() + subject[1:]
        return Difference(aspect, f"{name} {problem}", expected, actual, where)

    if _kind(expected) != _kind(actual) and (_kind(expected), _kind(actual)) != ("float", "int"):
        advice = _advice(expected, actual)
        yield differ("type", f"is {describe(actual)}, but should be {describe(expected)}.{advice}")
    elif isinstance(expected, TensorData):
        if expected.shape != actual.shape:
            yield differ("shape", f"has shape {list(actual.shape)}, but should have {list(expected.shape)}.")
        elif expected.dtype != actual.dtype:
            yield differ("dtype", f"has dtype {actual.dtype}, but should have {expected.dtype}.")
        elif (wrong := mismatches(expected.values, actual.values, tolerance)).any():
            yield differ("values", _wrong_values(expected.values, actual.values, wrong), wrong)
    elif isinstance(expected, list | tuple):
        if len(expected) != len(actual):
            problem = f"has {counted(len(actual), 'item')}, but should have {len(expected)}."
            if all(isinstance(item, int) for item in (*expected, *actual)):
                problem = f"is {one_line(actual)}, but should be {one_line(expected)}."
            yield differ("shape", problem)
        else:
            for position, item in enumerate(expected):
                yield from differences(item, actual[position], subject, tolerance, f"{path}[{position}]")
    elif isinstance(expected, dict):
        if expected.keys() != actual.keys():
            yours, needed = one_line(list(actual)), one_line(list(expected))
            yield differ("shape", f"has the keys {yours}, but needs {needed}.")
        else:
            for key in expected:
                yield from differences(expected[key], actual[key], subject, tolerance, f"{path}[{key!r}]")
    elif not _equal(expected, actual, tolerance):
        yield differ("values", f"is {one_line(actual)}, but should be {one_line(expected)}.")


def _is_same_tensor(one: Any, other: Any) -> bool:
    if not (isinstance(one, TensorData) and isinstance(other, TensorData)):
        return False
    is_alike = (one.is_ndarray, one.shape, one.dtype) == (other.is_ndarray, other.shape, other.dtype)
    return is_alike and one.values.tobytes() == other.values.tobytes()


def mismatches(expected: np.ndarray, actual: np.ndarray, tolerance: Tolerance | None) -> np.ndarray:
    if expected.dtype.name not in FLOATS:
        return np.asarray(expected != actual)
    relative, absolute = tolerance or TOLERANCES[expected.dtype.name]
    expected, actual = expected.astype(float), actual.astype(float)
    with np.errstate(all="ignore"):
        close = (np.abs(actual - expected) <= absolute + relative * np.abs(expected)) & np.isfinite(expected)
        if not close.all():
            close |= (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    return np.asarray(~close)


def describe(value: Any) -> str:
    """What sort of thing a value is."""
    if isinstance(value, TensorData):
        what = "NumPy array" if value.is_ndarray else "tensor"
        return f"a {what} of shape {list(value.shape)}" if value.shape else f"a 0-d {what}"
    if isinstance(value, Named):
        return value.name if value.kind == "other" else f"a {value.kind}"
    if isinstance(value, list | tuple | dict):
        return f"a {type(value).__name__} of {counted(len(value), 'item')}"
    return "None" if value is None else f"a Python {type(value).__name__}"


def one_line(value: Any) -> str:
    """A value on one line, the same whatever the library and its print options."""
    text = _text(value)
    return text if len(text) <= LONGEST_LINE else text[:LONGEST_LINE] + "…"


def _text(value: Any) -> str:
    if isinstance(value, TensorData):
        if value.values.size > 60 or value.values.size == 0:
            return describe(value)
        dtype = "" if value.dtype in ("float32", "int64", "bool") else f", dtype={value.dtype}"
        return f"{'array' if value.is_ndarray else 'tensor'}({_text(value.values.tolist())}{dtype})"
    if isinstance(value, Named):
        return f"torch.{value.name}" if value.kind in ("dtype", "layout") else value.name
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_text(key)}: {_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{commas(map(_text, value[:100]))}]"
    if isinstance(value, tuple):
        return f"({_text(value[0])},)" if len(value) == 1 else f"({commas(map(_text, value[:100]))})"
    return repr(float(f"{value:.6g}")) if isinstance(value, float) else repr(value)


def _kind(value: Any) -> str:
    if isinstance(value, TensorData):
        return "ndarray" if value.is_ndarray else "tensor"
    if isinstance(value, Named):
        return f"named {value.kind}"
    return "sequence" if isinstance(value, list | tuple) else type(value).__name__


def _equal(expected: Any, actual: Any, tolerance: Tolerance | None) -> bool:
    if isinstance(expected, float):  # It has probably been a float32 on its way.
        return not mismatches(np.array(expected), np.array(float(actual)), tolerance or TOLERANCES["float32"])
    return bool(expected == actual)


def _advice(expected: Any, actual: Any) -> str:
    if actual is None:
        return " Is a `return` missing?"
    if _kind(actual) == "tensor" and _kind(expected) in ("int", "float", "bool"):
        return " `.item()` gives the Python value of a tensor with one element."
    if _kind(expected) == "tensor" and _kind(actual) in ("int", "float", "bool"):
        return " Keep it a tensor: `.item()`, `float()` and `int()` give Python numbers."
    if _kind(expected) == "tensor" and _kind(actual) == "ndarray":
        return " Use the library's own operations, not NumPy's."
    return ""


def _wrong_values(expected: np.ndarray, actual: np.ndarray, wrong: np.ndarray) -> str:
    position = tuple(int(index) for index in np.argwhere(wrong)[0])
    yours, right = actual[position].item(), expected[position].item()
    spell = repr if one_line(yours) == one_line(right) else one_line  # Rounding must not hide the difference.
    values = f"is {spell(yours)}, but should be {spell(right)}."
    if not position:
        return values
    return f"is wrong in {wrong.sum()} of {wrong.size} places. The value at {list(position)} {values}"
