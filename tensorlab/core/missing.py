"""What to say about a name that is not here: a slip of the hand, or a part of PyTorch that we lack."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from functools import cache
from typing import NoReturn

from tensorlab.core.errors import explained, nearest


@cache
def _pytorch_names() -> dict[str, set[str]]:
    with open(os.path.join(os.path.dirname(__file__), "pytorch_names.txt"), encoding="utf-8") as file:
        sections = [section.split() for section in file.read().split("\n\n")]
    return {owner.rstrip(":"): set(names) for owner, *names in sections}


def missing_attribute(owner: str, name: str, offered: Iterable[str]) -> AttributeError:
    """`owner` is spelt as in PyTorch: 'torch.nn', or 'Tensor'."""
    subject = "'Tensor' object" if owner == "Tensor" else f"module '{owner.replace('torch', 'tensorlab')}'"
    phrase = f"{subject} has no attribute '{name}'"
    if name.startswith("_"):
        return AttributeError(phrase)
    known = _pytorch_names()
    if name in known.get(owner, ()):
        lacking = f"PyTorch has {owner}.{name}, but tensorlab, a small part of PyTorch, does not."
        return explained(AttributeError, phrase, f"{lacking} {nearest(name, offered)}".strip())
    if owner == "torch" and name in known["Tensor"]:
        return explained(AttributeError, phrase, f"It belongs to a tensor, in PyTorch too: write x.{name}.")
    if owner == "Tensor" and name in ("astype", "copy"):
        return explained(
            AttributeError, phrase, "That is NumPy's name. Use x.to(dtype) to cast and x.clone() to copy."
        )
    return explained(AttributeError, phrase, nearest(name, offered))


def explain_missing_names(module_name: str) -> Callable[[str], NoReturn]:
    """A module's `__getattr__`, which Python calls when a name is not found."""

    def __getattr__(name: str) -> NoReturn:
        owner = module_name.replace("tensorlab", "torch")
        raise missing_attribute(owner, name, sys.modules[module_name].__all__)

    return __getattr__
