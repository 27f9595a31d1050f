"""A second look at a call that went wrong: it may be in an older spelling, or deserve a better message."""

from __future__ import annotations

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

from tensorlab.core.errors import OutOfMemoryError, explained, nearest, not_a_tensor, warn
from tensorlab.core.numbers import is_number, no_complex_numbers
from tensorlab.core.tensor import Tensor


class DenseOnly(NotImplementedError):
    """Something asked a sparse tensor for a storage that it does not have."""


WORTH_A_LOOK = (TypeError, AttributeError, MemoryError, DenseOnly)
SPARSE_FORMS: dict[str, Callable[..., Any]] = {}  # Filled by sparse.py.
NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim"}
# In old calls such as add(a, 2, b): the number's name now, and how many arguments there were.
SCALE_CAME_SECOND = {
    "add": ("alpha", 3),
    "sub": ("alpha", 3),
    "addcmul": ("value", 4),
    "addcdiv": ("value", 4),
}
OLD_KEYWORDS = {
    "seq": "tensors",
    "tensor": "input",
    "sizes": "size",
    "shape": "size",
    "full_value": "fill_value",
    "step": "steps",
    "start": "input",
    "input1": "input",
    "input2": "other",
    "divisor": "other",
    "indices": "index",
    "means": "mean",
    "x": "input",
    "y": "other",
}


def second_look(
    form: Callable[..., Any], error: Exception, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """Make the call in the way that was meant, or raise the most helpful error."""
    name = form.__name__
    if isinstance(error, MemoryError):
        raise _out_of_memory(error) from None
    if isinstance(error, DenseOnly):
        if name in SPARSE_FORMS:
            return SPARSE_FORMS[name](*args, **kwargs)
        advice = "Convert it first, with x.to_dense()."
        raise explained(
            NotImplementedError, f"tensorlab cannot run '{name}' on a sparse tensor", advice
        ) from None
    expected = signature(form)
    respelt = {NUMPY_KEYWORDS.get(key, key): value for key, value in kwargs.items()}
    was_numpy = respelt.keys() != kwargs.keys() and len(respelt) == len(kwargs)
    if was_numpy and respelt.keys() <= expected.parameters.keys():
        return form(*args, **respelt)
    scale, count = SCALE_CAME_SECOND.get(name.rstrip("_"), ("", -1))
    if len(args) == count and is_number(args[1]) and scale not in kwargs:
        warn(
            f"This overload of {name} is deprecated. "
            f"Give the number by name, last: {name}(..., {scale}={args[1]})"
        )
        return form(args[0], *args[2:], **kwargs, **{scale: args[1]})
    better = _wrong_keyword(name, expected, kwargs) or _wrong_arguments(name, expected, args, kwargs)
    raise (better or error) from None


def _out_of_memory(error: MemoryError) -> RuntimeError:
    advice = "Check the shapes, since broadcasting can make a result far larger than its operands."
    if type(error).__module__.startswith("cupy"):
        return explained(OutOfMemoryError, f"CUDA out of memory. {error}", advice)
    return explained(RuntimeError, f"DefaultCPUAllocator: can't allocate memory. {error}", advice)


def _wrong_keyword(name: str, expected: Signature, kwargs: dict[str, Any]) -> TypeError | None:
    known = expected.parameters
    for key in kwargs:
        if key not in known:
            successor = OLD_KEYWORDS.get(key)
            advice = f"It is now called '{successor}'." if successor in known else nearest(key, known)
            phrase = f"{name}() got an unexpected keyword argument '{key}'"
            return explained(TypeError, phrase, f"{advice} {_usage(name, expected)}".strip())
    return None


def _wrong_arguments(
    name: str, expected: Signature, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Exception | None:
    spread = {key for key, each in expected.parameters.items() if each.kind is Parameter.VAR_POSITIONAL}
    keywords = {key: value for key, value in kwargs.items() if key not in spread}
    try:
        given = expected.bind(*args, **keywords).arguments
    except TypeError as problem:
        return explained(
            TypeError,
            f"{name}() received an invalid combination of arguments: {problem}",
            _usage(name, expected),
        )
    for key, value in given.items():
        allowed = str(expected.parameters[key].annotation).split(" | ")
        if isinstance(value, complex):
            return no_complex_numbers()
        if allowed[0] == "Tensor" and set(allowed) <= {"Tensor", "Number", "None"}:
            fits = ("Number" in allowed and is_number(value)) or ("None" in allowed and value is None)
            if not fits and not isinstance(value, Tensor):
                return not_a_tensor(name, key, value)
    return None


def _usage(name: str, expected: Signature) -> str:
    bare = [each.replace(annotation=Parameter.empty) for each in expected.parameters.values()]
    return f"The call is {name}{Signature(bare)}."
