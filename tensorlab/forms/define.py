"""From one definition, all the forms of an operation: `torch.f(x)`, `x.f()`, `x.f_()` and `f(x, out=y)`."""

from __future__ import annotations

import contextvars
from collections.abc import Callable, Sequence
from inspect import Parameter, Signature, signature
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

from tensorlab.core.errors import not_a_tensor
from tensorlab.core.tensor import Tensor
from tensorlab.forms import calls, writing

F = TypeVar("F", bound=Callable[..., Any])
Form: TypeAlias = Callable[..., Any]
NOT_GIVEN: Any = ...  # The default where PyTorch refuses None.

# 1 / 0 is inf, and that is no news. Operations run in a context where NumPy does not warn of such things.
_QUIET = contextvars.Context()
_QUIET.run(np.seterr, all="ignore")
quiet = _QUIET.copy


def operation(
    *,
    in_place: bool | Callable[[Form], Form] = False,
    out: bool = False,
    spread: bool = False,
    aliases: Sequence[str] = (),
) -> Callable[[F], F]:
    """Make a definition both a function and a method.

    `in_place` adds `x.f_()`, `out` adds `out=`, and `spread` lets the method take (2, 3) as 2, 3.
    """

    def define(definition: F) -> F:
        for each in (definition.__name__, *aliases):
            setattr(Tensor, each, guarded(spreading(definition) if spread else definition, each))
            if in_place:
                writer = (writing.in_place if in_place is True else in_place)(definition)
                setattr(Tensor, f"{each}_", _in_place_form(writer, definition, each))
        return function(out=out)(definition)

    return define


def overwriting(definition: F) -> F:
    """For a definition that writes into its input. That is `x.f_()`; `x.f()` hands it a copy."""
    copying = described(writing.on_a_copy(definition), definition)
    return cast(F, operation(in_place=lambda _: definition, out=True)(copying))


def function(*, out: bool = False, spread: bool = False) -> Callable[[F], F]:
    """Make a definition a function only."""

    def define(definition: F) -> F:
        name = definition.__name__
        first = next(iter(signature(definition).parameters.values()))

        def call(*args: Any, **kwargs: Any) -> Any:
            if first.annotation == "Tensor" and args and not isinstance(args[0], Tensor):
                raise not_a_tensor(name, first.name, args[0])
            if out and (destination := kwargs.pop("out", None)) is not None:
                return writing.into(destination, definition, args, kwargs)
            return definition(*args, **kwargs)

        form = described(call, definition, *([keyword("out", "Any", None)] if out else []))
        return cast(F, guarded(spreading(form) if spread else form, name))

    return define


def method(definition: F, name: str = "") -> F:
    """Make a definition a method only. `name` is for one whose own name is taken in its module."""
    name = name or definition.__name__
    setattr(Tensor, name, guarded(definition, name))
    return definition


def plain_method(definition: F) -> F:
    """A method with no wrapper: one that runs the user's own code, or does no arithmetic."""
    setattr(Tensor, definition.__name__, definition)
    return definition


def attribute(setter: Form | None = None) -> Callable[[F], F]:
    """Make a definition an attribute, which is read without brackets."""

    def define(getter: F) -> F:
        setattr(Tensor, getter.__name__, property(getter, setter))
        return getter

    return define


def guarded(definition: Form, name: str) -> Form:
    """Run a definition quietly. Arguments are looked at closely only once a call has gone wrong."""

    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return quiet().run(definition, *args, **kwargs)
        except calls.WORTH_A_LOOK as error:
            return calls.second_look(call, error, args, kwargs)

    described(call, definition)
    call.__name__ = call.__qualname__ = name
    return call


def spreading(definition: F) -> F:
    """Let a sequence of ints, which comes first or after the tensor, also be given as separate ints."""
    parameters = list(signature(definition).parameters.values())
    at = max(n for n, each in enumerate(parameters) if each.kind is not Parameter.KEYWORD_ONLY)

    def call(*args: Any, **kwargs: Any) -> Any:
        ints = args[at:]
        if not ints or (len(ints) == 1 and type(ints[0]) is not int and isinstance(ints[0], Sequence)):
            return definition(*args, **kwargs)
        return definition(args[0], ints, **kwargs) if at else definition(ints, **kwargs)

    form: Any = described(call, definition)
    parameters[at] = Parameter(
        parameters[at].name, Parameter.VAR_POSITIONAL, annotation="int | Sequence[int]"
    )
    form.__signature__ = signature(definition).replace(parameters=parameters)
    return form


def keyword(name: str, annotation: str, default: Any) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def described(form: Form, definition: Form, *extra: Parameter, shown: Signature | None = None) -> Form:
    """Give a wrapper its definition's name, help and signature, so that `x.sum??` shows the real thing."""
    shown = shown or signature(definition)
    if extra:
        shown = shown.replace(parameters=[*shown.parameters.values(), *extra])
    for name in ("__name__", "__qualname__", "__module__", "__doc__"):
        setattr(form, name, getattr(definition, name))
    vars(form).update(__wrapped__=definition, __signature__=shown)
    # Slow to work out, and often asked for.
    vars(definition).setdefault("__signature__", signature(definition))
    return form


def _in_place_form(writer: Form, definition: Form, name: str) -> Form:
    form = guarded(writer if hasattr(writer, "__signature__") else described(writer, definition), f"{name}_")
    form.__doc__ = f"`{name}` in place: the result is written into this tensor.\n\n    {definition.__doc__}"
    return form
