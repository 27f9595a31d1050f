"""Giving each form the name, help and signature of its definition, so that `x.sum??` shows the real thing."""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any, TypeAlias

Form: TypeAlias = Callable[..., Any]


def signature_of(definition: Form) -> Signature:
    """It is slow to work out, and each form asks for it while the library is imported. So it is kept."""
    known = vars(definition)
    return known.get("__signature__") or known.setdefault("__signature__", signature(definition))


def described(form: Form, definition: Form, *extra: Parameter, shown: Signature | None = None) -> Form:
    """`extra` are keywords that the form adds. `shown` replaces the definition's signature."""
    shown = shown or signature_of(definition)
    if extra:
        shown = shown.replace(parameters=[*shown.parameters.values(), *extra])
    for name in ("__name__", "__qualname__", "__module__", "__doc__"):
        setattr(form, name, getattr(definition, name))
    vars(form).update(__wrapped__=definition, __signature__=shown)
    return form


def keyword(name: str, annotation: str, default: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def last_positional(definition: Form) -> int:
    kinds = [each.kind for each in signature_of(definition).parameters.values()]
    return len(kinds) - kinds.count(Parameter.KEYWORD_ONLY) - 1


def spread_signature(definition: Form) -> Signature:
    """The signature with its last positional parameter shown as `*size`."""
    parameters, at = list(signature_of(definition).parameters.values()), last_positional(definition)
    name = parameters[at].name
    parameters[at] = Parameter(name, Parameter.VAR_POSITIONAL, annotation="int | Sequence[int]")
    return signature_of(definition).replace(parameters=parameters)
