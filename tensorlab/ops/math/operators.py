"""Python's operators, each of which is an operation under another name: `a + b` is `a.add(b)`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from tensorlab.autograd.modes import mode
from tensorlab.core.dtypes import bfloat16
from tensorlab.core.errors import explained, not_a_tensor, pick_one, type_name, warn
from tensorlab.core.numbers import is_number, no_complex_numbers
from tensorlab.core.return_types import NamedTensors
from tensorlab.core.tensor import Tensor
from tensorlab.forms.calls import entrance, operator_entrance
from tensorlab.forms.define import FUNCTIONS, plain_method
from tensorlab.forms.signatures import Form
from tensorlab.ops.creation.from_data import tensor
from tensorlab.ops.math import arithmetic
from tensorlab.ops.statistics import comparisons

# Python's name, the symbol, the operation, and what `number <symbol> x` does.
BINARY: list[tuple[str, str, str, Callable[[Tensor, Any], Tensor] | None]] = [
    ("add", "+", "add", lambda x, number: x.add(number)),
    ("sub", "-", "sub", entrance(arithmetic._subtracted_from, "rsub")),
    ("mul", "*", "mul", lambda x, number: x.mul(number)),
    ("truediv", "/", "true_divide", lambda x, number: x.reciprocal().mul(number)),
    ("floordiv", "//", "floor_divide", lambda x, number: arithmetic.floor_divide(number, x)),
    ("mod", "%", "remainder", lambda x, number: arithmetic.remainder(number, x)),
    ("pow", "**", "pow", lambda x, number: arithmetic.pow(number, x)),
    ("and", "&", "bitwise_and", lambda x, number: x.bitwise_and(number)),
    ("or", "|", "bitwise_or", lambda x, number: x.bitwise_or(number)),
    ("xor", "^", "bitwise_xor", lambda x, number: x.bitwise_xor(number)),
    ("lshift", "<<", "bitwise_left_shift", lambda x, number: comparisons.bitwise_left_shift(number, x)),
    ("rshift", ">>", "bitwise_right_shift", lambda x, number: comparisons.bitwise_right_shift(number, x)),
    ("matmul", "@", "matmul", None),
    ("lt", "<", "lt", None),
    ("le", "<=", "le", None),
    ("gt", ">", "gt", None),
    ("ge", ">=", "ge", None),
    ("eq", "==", "eq", None),
    ("ne", "!=", "ne", None),
]
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
UNARY = {"neg": "neg", "abs": "abs", "invert": "bitwise_not"}
# The in-place methods that PyTorch also has as functions: `torch.sin_(x)` is `x.sin_()`.
IN_PLACE_FUNCTIONS = (
    "abs acos asin atan ceil clamp clamp_max clamp_min clip cos cosh detach erf exp exp2 expm1 fill floor "
    "frac log log10 log1p log2 nan_to_num neg reciprocal relu round rsqrt sigmoid sin sinh sqrt square tan "
    "tanh trunc zero"
)


def _add_operator(name: str, symbol: str, method: Form, doc: str | None, is_reflected: bool = False) -> None:
    def with_any_operand(self: Tensor, other: Any) -> Any:
        if isinstance(other, Tensor) or is_number(other):
            return method(self, other)
        if not isinstance(other, np.ndarray):
            return _declined(symbol, other, is_reflected)
        if not is_reflected:
            return _with_array(symbol, method, self, other)
        return self.reciprocal() * other if symbol == "/" else _declined(symbol, other, is_reflected)

    operator = operator_entrance(method, with_any_operand)
    operator.__name__, operator.__doc__ = f"__{name}__", doc
    plain_method(operator)


def _with_array(symbol: str, method: Form, x: Tensor, array: np.ndarray) -> Any:
    """PyTorch leaves `x + array` to NumPy, which computes it by its own rules and hands back a tensor."""
    numpy_can_read = not (x.is_cuda or x._dtype is bfloat16 or (x.requires_grad and mode.recording))
    if numpy_can_read and symbol not in COMPARISONS:
        return NotImplemented  # Python now asks the array.
    if symbol != "==":
        warn(
            f"In PyTorch, {symbol} does not work between this tensor and a NumPy array. "
            "Make the array a tensor first: torch.tensor(array)."
        )
    return method(x, tensor(array, device="cpu"))


def _declined(symbol: str, other: object, is_reflected: bool) -> Any:
    if type_name(other).startswith("torch."):
        raise not_a_tensor(symbol, "other", other)
    if isinstance(other, complex):
        raise no_complex_numbers()
    if isinstance(other, list | tuple | np.ndarray) and symbol not in ("==", "!="):
        left, right = (type_name(other), "Tensor") if is_reflected else ("Tensor", type_name(other))
        phrase = f"unsupported operand type(s) for {symbol}: '{left}' and '{right}'"
        advice = "Make it a tensor first: torch.tensor(...)."
        if isinstance(other, NamedTensors):
            advice = pick_one(other._fields)
        raise explained(TypeError, phrase, advice)
    return NotImplemented


for _name, _symbol, _operation, _reflected in BINARY:
    _method = getattr(Tensor, _operation)
    _add_operator(_name, _symbol, _method, _method.__doc__)
    if _reflected is not None:
        _add_operator(f"r{_name}", _symbol, _reflected, _method.__doc__, is_reflected=True)
        _add_operator(f"i{_name}", _symbol, getattr(Tensor, f"{_operation}_"), _method.__doc__)
for _name, _operation in UNARY.items():
    setattr(Tensor, f"__{_name}__", getattr(Tensor, _operation))
FUNCTIONS.update({f"{name}_": getattr(Tensor, f"{name}_") for name in IN_PLACE_FUNCTIONS.split()})


@plain_method
def __pos__(self: Tensor) -> Tensor:
    return self


@plain_method
def __contains__(self: Tensor, element: Tensor | float) -> bool:
    """Whether any element equals this one.

    >>> 2 in torch.tensor([[1, 2], [3, 4]])
    True
    """
    if not isinstance(element, Tensor) and not is_number(element):
        raise RuntimeError(
            f"Tensor.__contains__ only supports Tensor or scalar, but you passed in a {type_name(element)}."
        )
    return bool(self.eq(element).any())
