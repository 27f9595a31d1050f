"""A better message for a call that failed. Arguments are looked at closely only once that has happened."""

from __future__ import annotations

from inspect import Parameter, Signature, signature
from typing import Any

from tensorlab.core.errors import OutOfMemoryError, explained, nearest, not_a_tensor, table
from tensorlab.core.numbers import is_number, no_complex_numbers
from tensorlab.core.shapes import NO_SUCH_DIM
from tensorlab.core.tensor import Tensor
from tensorlab.forms.signatures import Form


class DenseOnly(NotImplementedError):
    """Something asked a sparse tensor for a storage that it does not have."""


WORTH_EXPLAINING = (TypeError, AttributeError, IndexError, MemoryError, DenseOnly)
NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim"}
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


def explanation(form: Form, error: Exception, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Exception:
    """The most helpful error for this call, which may be the one that it raised."""
    name = form.__name__
    if isinstance(error, MemoryError):
        return _out_of_memory(error)
    if isinstance(error, DenseOnly):
        advice = "Convert it first, with x.to_dense()."
        return explained(NotImplementedError, f"tensorlab cannot run '{name}' on a sparse tensor", advice)
    if isinstance(error, IndexError):
        return _with_shape(error, args)
    expected = signature(form)
    return _wrong_keyword(name, expected, kwargs) or _wrong_arguments(name, expected, args, kwargs) or error


def _with_shape(error: IndexError, args: tuple[Any, ...]) -> IndexError:
    """For a dim that does not exist, show the shape of the tensor that the caller gave."""
    phrase, *paragraphs = str(error).split("\n\n")
    if not (phrase.startswith(NO_SUCH_DIM) and args and isinstance(args[0], Tensor)):
        return error
    others = [each for each in paragraphs if not each.startswith("    shape")]
    return explained(IndexError, phrase, table(shape=args[0]._shape), *others)


def _out_of_memory(error: MemoryError) -> RuntimeError:
    advice = "Check the shapes, since broadcasting can make a result far larger than its operands."
    if type(error).__module__.startswith("cupy"):
        return explained(OutOfMemoryError, f"CUDA out of memory. {error}", advice)
    return explained(RuntimeError, f"DefaultCPUAllocator: can't allocate memory. {error}", advice)


def _wrong_keyword(name: str, expected: Signature, kwargs: dict[str, Any]) -> TypeError | None:
    known = expected.parameters
    for key in kwargs:
        if key not in known and (NUMPY_KEYWORDS.get(key) not in known or NUMPY_KEYWORDS[key] in kwargs):
            successor = OLD_KEYWORDS.get(key)
            advice = f"It is now called '{successor}'." if successor in known else nearest(key, known)
            if "axis" in kwargs and "out" in kwargs:  # That is how np.mean(x) hands its work to x.mean.
                advice = f"NumPy's functions need an array: np.{name}(x.detach().cpu().numpy())."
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
