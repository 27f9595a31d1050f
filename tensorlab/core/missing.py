"""What to say about a name that is not here: a slip of the hand, or a part of PyTorch that we lack."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import FrameType, ModuleType
from typing import Any

from tensorlab.core.errors import explained, nearest

# Names of PyTorch's that we lack, each with one of ours that gives the same result from the same call.
SUBSTITUTES = {
    "absolute": "abs", "arccos": "acos", "arcsin": "asin", "arctan": "atan", "arctan2": "atan2",
    "asarray": "as_tensor", "fix": "trunc", "ger": "outer", "greater": "gt", "greater_equal": "ge",
    "less": "lt", "less_equal": "le", "moveaxis": "movedim", "negative": "neg", "not_equal": "ne",
    "row_stack": "vstack", "sgn": "sign", "split_with_sizes": "split", "swapdims": "transpose", "vdot": "dot",
}  # fmt: skip
NUMPYS_NAMES = {"array": "tensor", "expand_dims": "unsqueeze", "power": "pow"}


@cache
def pytorch_names() -> dict[str, set[str]]:
    with open(os.path.join(os.path.dirname(__file__), "pytorch_names.txt"), encoding="utf-8") as file:
        sections = [section.split() for section in file.read().split("\n\n")]
    return {owner.rstrip(":"): set(names) for owner, *names in sections}


def missing_attribute(subject: str, owner: str, name: str, offered: Iterable[str]) -> AttributeError:
    """`owner` is what PyTorch calls the subject: 'torch.nn', or 'Tensor'."""
    advice = "" if name.startswith("_") else _advice(owner, name, list(offered))
    error = explained(AttributeError, f"{subject} has no attribute '{name}'", advice)
    error.name, error.obj = name, None  # Or Python would add a guess of its own, from the spelling alone.
    return error


def _advice(owner: str, name: str, offered: list[str]) -> str:
    known = pytorch_names()
    theirs = known.get(owner, set())
    if name in theirs:
        substitute = SUBSTITUTES.get(name.removesuffix("_"), "") + "_" * name.endswith("_")
        instead = f" Use '{substitute}', which does the same." if substitute in offered else ""
        return f"PyTorch has {owner}.{name}, but tensorlab, a small part of PyTorch, does not.{instead}"
    if owner == "torch" and name in known["Tensor"]:
        return f"It belongs to a tensor, in PyTorch too: write x.{name}."
    if owner == "Tensor" and name in ("astype", "copy"):
        return "That is NumPy's name. Use x.to(dtype) to cast and x.clone() to copy."
    if NUMPYS_NAMES.get(name) in offered:
        return f"That is NumPy's name. Use '{NUMPYS_NAMES[name]}'."
    # A slip for a name that we lack must not be taken for a slip for another one that we have.
    guess = nearest(name, offered)
    closest = nearest(name, {*offered, *theirs})
    return guess if closest == guess else ""


def make_public(module_name: str) -> None:
    """Have tab completion offer only the module's `__all__`, and have a name that it lacks explained.

    A name in `__all__` that the module does not define is a submodule, which is imported when first used.
    """
    module = sys.modules[module_name]
    owner = module_name.replace("tensorlab", "torch")

    def __dir__() -> list[str]:
        return [*module.__all__, *(name for name in vars(module) if name.startswith("__"))]

    def __getattr__(name: str) -> ModuleType:
        if name in module.__all__:
            return import_module(f"{module_name}.{name}")
        raise missing_attribute(f"module '{module_name}'", owner, name, module.__all__)

    vars(module).update(__dir__=__dir__, __getattr__=__getattr__)
    vars(module).setdefault("__path__", [])  # So that `from module import name` reaches ImportExplainer.


class ImportExplainer:
    """Python asks this last, about a module that it cannot find, or a name that it cannot import."""

    def find_spec(self, fullname: str, path: Any, target: Any = None) -> None:
        parent, _, name = fullname.rpartition(".")
        owner = parent.replace("tensorlab", "torch")
        if owner == parent or owner not in pytorch_names():
            return
        steps = _import_steps()
        if "_find_and_load" not in steps:  # Someone only asks whether it exists.
            return
        advice = _advice(owner, name, sys.modules[parent].__all__)
        if "_handle_fromlist" in steps:
            raise explained(ImportError, f"cannot import name '{name}' from '{parent}'", advice)
        if name in sys.modules[parent].__all__:
            advice = f"It is not a module. Write: from {parent} import {name}"
        error = explained(ModuleNotFoundError, f"No module named '{fullname}'", advice)
        error.name = fullname
        raise error


def _import_steps() -> list[str]:
    """The functions of Python's import machinery that led to a finder's `find_spec`."""
    frame: FrameType | None = sys._getframe(2)
    steps = []
    while frame is not None and frame.f_globals.get("__name__") == "importlib._bootstrap":
        steps.append(frame.f_code.co_name)
        frame = frame.f_back
    return steps


def explain_failed_imports() -> None:
    sys.meta_path.append(ImportExplainer())
