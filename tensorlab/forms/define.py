"""From one definition, all the forms of an operation: `torch.f(x)`, `x.f()`, `x.f_()` and `f(x, out=y)`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from tensorlab.core.errors import not_a_tensor
from tensorlab.core.tensor import Tensor
from tensorlab.forms import writing
from tensorlab.forms.calls import entrance
from tensorlab.forms.signatures import Form, described, keyword, signature_of

F = TypeVar("F", bound=Callable[..., Any])
NOT_GIVEN: Any = ...  # The default where PyTorch refuses None.
FUNCTIONS: dict[str, Form] = {}  # Each `torch.f`. The package takes its functions from here.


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
        for name in (definition.__name__, *aliases):
            method(name, spread=spread)(definition)
            if in_place:
                writer = (writing.in_place if in_place is True else in_place)(definition)
                setattr(Tensor, f"{name}_", _in_place_form(writer, definition, name))
        return function(out=out, aliases=aliases)(definition)

    return define


def overwriting(definition: F) -> F:
    """For a definition that writes into its input. That is `x.f_()`; `x.f()` hands it a copy."""
    copying = described(writing.on_a_copy(definition), definition)
    return cast(F, operation(in_place=lambda _: definition, out=True)(copying))


def function(
    *, out: bool = False, spread: bool = False, aliases: Sequence[str] = (), top_level: bool = True
) -> Callable[[F], F]:
    """Make a definition a function only. One that is not `top_level` is for a module such as `linalg`."""

    def define(definition: F) -> F:
        name = definition.__name__
        first = next(iter(signature_of(definition).parameters.values()))
        starts_with_tensor = first.annotation == "Tensor"  # As a method does, by its nature.

        def call(*args: Any, **kwargs: Any) -> Any:
            if starts_with_tensor and args and not isinstance(args[0], Tensor):
                raise not_a_tensor(name, first.name, args[0])
            if out and (destination := kwargs.pop("out", None)) is not None:
                return writing.into(destination, definition, args, kwargs)
            return definition(*args, **kwargs)

        described(call, definition, *([keyword("out", "Any", None)] if out else []))
        form = entrance(call, name, spread)
        if top_level:
            FUNCTIONS.update(dict.fromkeys((name, *aliases), form))
        return cast(F, form)

    return define


def method(name: str = "", *, spread: bool = False) -> Callable[[F], F]:
    """Make a definition a method only. It has the definition's name, unless it is given another."""

    def define(definition: F) -> F:
        called = name or definition.__name__
        setattr(Tensor, called, entrance(definition, called, spread))
        return definition

    return define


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


def _in_place_form(writer: Form, definition: Form, name: str) -> Form:
    form = entrance(writer if hasattr(writer, "__signature__") else described(writer, definition), f"{name}_")
    form.__doc__ = f"`{name}` in place: the result is written into this tensor.\n\n    {definition.__doc__}"
    return form
