"""The way into every operation. It looks at how a call is written, and chooses what to run."""

from __future__ import annotations

import contextvars
from collections.abc import Sequence
from inspect import signature
from typing import Any, TypeAlias

import numpy as np

from tensorlab.core.errors import warn
from tensorlab.core.layouts import sparse_coo
from tensorlab.core.numbers import is_number
from tensorlab.core.tensor import Tensor
from tensorlab.forms.explaining import NUMPY_KEYWORDS, WORTH_EXPLAINING, explanation
from tensorlab.forms.signatures import Form, described, last_positional, spread_signature

Arguments: TypeAlias = tuple[Any, ...]
Keywords: TypeAlias = dict[str, Any]

SPARSE_FORMS: dict[str, Form] = {}  # The few operations that take sparse tensors. `sparse.py` lists them.
USUAL_OPERANDS = frozenset([Tensor, float, int, bool])
SEQUENCES = (tuple, Sequence)  # A tuple is one too, but is far quicker to recognise.
# In old calls such as add(a, 2, b): the number's name now, and how many arguments there were.
SCALE_CAME_SECOND = {
    "add": ("alpha", 3),
    "sub": ("alpha", 3),
    "addcmul": ("value", 4),
    "addcdiv": ("value", 4),
}

# 1 / 0 is inf, and that is no news. Operations run in a context where NumPy does not warn of such things.
_QUIET = contextvars.Context()
_QUIET.run(np.seterr, all="ignore")


def entrance(definition: Form, name: str, spread: bool = False) -> Form:
    """What a learner calls. With `spread`, a size may be written 2, 3 as well as (2, 3)."""
    scale, old_count = SCALE_CAME_SECOND.get(name.rstrip("_"), ("", 0))
    at = last_positional(definition) if spread else 0  # The size comes first, or after the tensor.

    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs and ("axis" in kwargs or "keepdims" in kwargs):
            kwargs = _from_numpys_spelling(definition, kwargs)
        if scale and len(args) == old_count and is_number(args[1]) and scale not in kwargs:
            args, kwargs = _with_scale_named(name, scale, args, kwargs)
        if spread and len(args) > at:
            is_one_sequence = type(args[at]) is not int and isinstance(args[at], SEQUENCES)
            if len(args) > at + 1 or not is_one_sequence:
                args = (args[0], args[1:]) if at else (args,)
        chosen = SPARSE_FORMS[name] if name in SPARSE_FORMS and _any_sparse(args, kwargs) else definition
        try:
            return _QUIET.copy().run(chosen, *args, **kwargs)
        except WORTH_EXPLAINING as error:
            raise explanation(call, error, args, kwargs) from None

    described(call, definition, shown=spread_signature(definition) if spread else None)
    call.__name__ = call.__qualname__ = name
    return call


def operator_entrance(method: Form, otherwise: Form) -> Form:
    """The same for `a + b`, which has one spelling only. `otherwise` takes any operands but the usual."""
    definition = getattr(method, "__wrapped__", method)

    def operator(self: Tensor, other: Tensor | float) -> Tensor:
        if type(other) not in USUAL_OPERANDS or self._layout is sparse_coo:
            return otherwise(self, other)
        try:
            return _QUIET.copy().run(definition, self, other)
        except WORTH_EXPLAINING as error:
            raise explanation(method, error, (self, other), {}) from None

    return operator


def _from_numpys_spelling(definition: Form, kwargs: Keywords) -> Keywords:
    """If PyTorch's names would not fit either, the call is left as it was written, and refused as that."""
    respelt = {NUMPY_KEYWORDS.get(key, key): value for key, value in kwargs.items()}
    fits = len(respelt) == len(kwargs) and respelt.keys() <= signature(definition).parameters.keys()
    return respelt if fits else kwargs


def _with_scale_named(name: str, scale: str, args: Arguments, kwargs: Keywords) -> tuple[Arguments, Keywords]:
    first, number, *others = args
    warn(
        f"This overload of {name} is deprecated. Give the number by name, last: {name}(..., {scale}={number})"
    )
    return (first, *others), kwargs | {scale: number}


def _any_sparse(args: Arguments, kwargs: Keywords) -> bool:
    for each in (*args, *kwargs.values()) if kwargs else args:
        if isinstance(each, Tensor) and each._layout is sparse_coo:
            return True
    return False
