"""How the library complains: PyTorch's opening phrase, then the operands, the rule and a fix."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from types import FrameType
from typing import Any, TypeVar

Error = TypeVar("Error", bound=Exception)
LIBRARY_FOLDER = os.path.dirname(os.path.dirname(__file__))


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


def pick_one(fields: Sequence[str]) -> str:
    """For what `max` or `svd` returns, where one of its tensors was meant."""
    names = " or ".join(f".{name}" for name in fields)
    return f"That holds {'two' if len(fields) == 2 else 'several'} tensors. Pick one with {names}."


def not_a_tensor(function: str, argument: str, value: object) -> TypeError:
    found = type_name(value)
    if found.startswith("torch."):
        advice = (
            "That is a PyTorch object, and this is tensorlab: the two libraries do not mix.\n"
            "Copy a PyTorch tensor across with tensorlab.tensor(x.tolist()), "
            "or restart and import only one."
        )
    elif type(value).__module__ == "tensorlab.return_types":
        advice = pick_one(value._fields)  # type: ignore[attr-defined]
    elif found in ("list", "tuple", "int", "float", "bool", "range", "Series") or found.startswith("numpy."):
        advice = f"Make it a tensor first: torch.tensor({argument})."
    else:
        advice = ""
    return explained(TypeError, f"{function}(): argument '{argument}' must be Tensor, not {found}", advice)


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that suggests one of the names, if this could be a slip of the hand for it."""
    from difflib import SequenceMatcher

    def slips(known: str) -> int:
        typed, meant = (each.lower().replace("_", "") for each in (name, known))
        if abs(len(typed) - len(meant)) > 2 or (len(meant) < 3 and typed != meant):
            return len(name)
        if sorted(typed) == sorted(meant) and sum(map(str.__ne__, typed, meant)) <= 2:
            return int(typed != meant)  # Two letters have changed places.
        edits = SequenceMatcher(None, typed, meant).get_opcodes()
        return sum(max(to - at, end - start) for kind, at, to, start, end in edits if kind != "equal")

    allowed = 0 if len(name) < 3 else 1 if len(name) < 8 else 2
    ranked = [
        (slips(known), known.endswith("_") != name.endswith("_"), known) for known in names if known[0] != "_"
    ]
    count, _, best = min(ranked, default=(allowed + 1, False, ""))
    return f"Did you mean '{best}'?" if count <= allowed else ""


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
