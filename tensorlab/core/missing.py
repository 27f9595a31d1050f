"""What to say about a name that is not here: a slip of the hand, or a part of PyTorch that we lack."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType

from tensorlab.core.errors import explained, nearest


@cache
def pytorch_names() -> dict[str, set[str]]:
    with open(os.path.join(os.path.dirname(__file__), "pytorch_names.txt"), encoding="utf-8") as file:
        sections = [section.split() for section in file.read().split("\n\n")]
    return {owner.rstrip(":"): set(names) for owner, *names in sections}


def missing_attribute(subject: str, owner: str, name: str, offered: Iterable[str]) -> AttributeError:
    """`owner` is what PyTorch calls the subject: 'torch.nn', or 'Tensor'."""
    advice = "" if name.startswith("_") else _advice(owner, name, offered)
    return explained(AttributeError, f"{subject} has no attribute '{name}'", advice)


def _advice(owner: str, name: str, offered: Iterable[str]) -> str:
    known = pytorch_names()
    if name in known.get(owner, ()):
        lacking = f"PyTorch has {owner}.{name}, but tensorlab, a small part of PyTorch, does not."
        return f"{lacking} {nearest(name, offered)}".strip()
    if owner == "torch" and name in known["Tensor"]:
        return f"It belongs to a tensor, in PyTorch too: write x.{name}."
    if owner == "Tensor" and name in ("astype", "copy"):
        return "That is NumPy's name. Use x.to(dtype) to cast and x.clone() to copy."
    return nearest(name, offered)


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
