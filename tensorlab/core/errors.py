"""How the library complains: PyTorch's opening phrase, then the operands, the rule and a fix."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Any, TypeVar

Error = TypeVar("Error", bound=Exception)
LIBRARY_FOLDER = os.path.dirname(os.path.dirname(__file__))
PICK_FROM_PAIR = "That holds two tensors. Pick one with .values or .indices."


class AcceleratorError(RuntimeError):
    """The GPU refused a request, such as one for a device number that does not exist.

    >>> issubclass(torch.AcceleratorError, RuntimeError)
    True
    """


class OutOfMemoryError(RuntimeError):
    """The GPU has no room for a tensor. Free some with `del`, and go on.

    >>> issubclass(torch.OutOfMemoryError, RuntimeError)
    True
    """


def explained(kind: type[Error], phrase: str, *paragraphs: str) -> Error:
    """An error that opens with the phrase that people search for, and goes on to teach."""
    return kind("\n\n".join([phrase, *filter(None, paragraphs)]))


def table(**rows: object) -> str:
    """Operands, one to a line, lined up on the right. Shapes are shown as lists."""
    texts = {name: str(list(value) if isinstance(value, tuple) else value) for name, value in rows.items()}
    name_width, width = max(map(len, texts)), max(map(len, texts.values()))
    return "\n".join(f"    {name:<{name_width}}  {text:>{width}}" for name, text in texts.items())


def type_name(value: object) -> str:
    kind = type(value)
    package = kind.__module__.partition(".")[0]
    return f"{package}.{kind.__name__}" if package in ("numpy", "torch", "cupy") else kind.__name__


class NamedAsInPyTorch(type):
    """Has a class print as `torch.Tensor`, as its instances print `torch.Size`. Its source stays findable."""

    def __repr__(cls) -> str:
        return f"<class '{cls._printed_name()}'>"

    def _repr_pretty_(cls, printer: Any, cycle: bool) -> None:
        printer.text(cls._printed_name())

    def _printed_name(cls) -> str:
        module = "torch" if cls.__module__.startswith("tensorlab.core") else cls.__module__
        return f"{module}.{cls.__qualname__}"


def not_a_tensor(function: str, argument: str, value: object) -> TypeError:
    found = type_name(value)
    if found.startswith("torch."):
        advice = (
            "That is a PyTorch object, and this is tensorlab: the two libraries do not mix.\n"
            "Copy a PyTorch tensor across with tensorlab.tensor(x.tolist()), "
            "or restart and import only one."
        )
    elif isinstance(value, tuple) and hasattr(value, "values"):
        advice = PICK_FROM_PAIR
    elif found in ("list", "tuple", "int", "float", "bool", "range", "Series") or found.startswith("numpy."):
        advice = f"Make it a tensor first: torch.tensor({argument})."
    else:
        advice = ""
    return explained(TypeError, f"{function}(): argument '{argument}' must be Tensor, not {found}", advice)


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that suggests the closest of the names, if any is close."""
    from difflib import get_close_matches

    public = sorted(known for known in names if not known.startswith("_"))
    same_letters = [known for known in public if sorted(known.lower()) == sorted(name.lower())]
    matches = same_letters or get_close_matches(name, public, n=1)
    return f"Did you mean '{matches[0]}'?" if matches else ""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn, naming the caller's line and not one of the library's."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_code.co_filename.startswith(LIBRARY_FOLDER):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def cannot_grow(shape: Iterable[int], broadcast: Iterable[int], advice: str = "") -> RuntimeError:
    """For a result that must keep `shape`, when broadcasting has made it larger."""
    phrase = f"output with shape {list(shape)} doesn't match the broadcast shape {list(broadcast)}"
    return explained(RuntimeError, phrase, advice)
