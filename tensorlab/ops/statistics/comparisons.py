"""Comparing and combining, element by element. A comparison gives a mask: a tensor of bools."""

from __future__ import annotations

from collections.abc import Callable

from tensorlab.backends.plain import Array, Namespace
from tensorlab.core.arrays import common_device
from tensorlab.core.dtypes import Kind, dtype, not_implemented_for
from tensorlab.core.errors import explained
from tensorlab.core.numbers import as_number
from tensorlab.core.promotion import cast_to_meet
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation
from tensorlab.forms.pointwise import BOOL, pointwise


@pointwise(result=BOOL, numbers=["other"])
def lt(xp: Namespace, input: Array, other: Array) -> Array:
    """Where `input < other`.

    >>> torch.tensor([1, 2, 3]) < 2
    tensor([ True, False, False])
    """
    return input < other


@pointwise(result=BOOL, numbers=["other"])
def le(xp: Namespace, input: Array, other: Array) -> Array:
    """Where `input <= other`.

    >>> torch.tensor([1, 2, 3]) <= 2
    tensor([ True,  True, False])
    """
    return input <= other


@pointwise(result=BOOL, numbers=["other"])
def gt(xp: Namespace, input: Array, other: Array) -> Array:
    """Where `input > other`.

    >>> torch.tensor([1, 2, 3]) > 2
    tensor([False, False,  True])
    """
    return input > other


@pointwise(result=BOOL, numbers=["other"])
def ge(xp: Namespace, input: Array, other: Array) -> Array:
    """Where `input >= other`.

    >>> torch.tensor([1, 2, 3]) >= 2
    tensor([False,  True,  True])
    """
    return input >= other


@pointwise(result=BOOL, numbers=["other"])
def eq(xp: Namespace, input: Array, other: Array) -> Array:
    """Where `input == other`.

    >>> torch.tensor([1, 2, 3]) == 2
    tensor([False,  True, False])
    """
    return input == other


@pointwise(result=BOOL, numbers=["other"])
def ne(xp: Namespace, input: Array, other: Array) -> Array:
    """Where `input != other`.

    >>> torch.tensor([1, 2, 3]) != 2
    tensor([ True, False,  True])
    """
    return input != other


@operation()
def equal(input: Tensor, other: Tensor) -> bool:
    """One answer: whether the shapes and all the elements are the same.

    >>> torch.equal(torch.tensor([1, 2]), torch.tensor([1, 2]))
    True
    """
    common_device(input, other)
    return input._shape == other._shape and bool(eq(input, other).all())


@pointwise(result=BOOL)
def _within(xp: Namespace, input: Array, other: Array, *, rtol: float, atol: float, equal_nan: bool) -> Array:
    close = input == other
    if input.dtype.kind != "f":
        input, other = input.astype("float32"), other.astype("float32")
    if equal_nan:
        close = close | (xp.isnan(input) & xp.isnan(other))
    gap = xp.abs(input - other)
    return close | (xp.isfinite(gap) & (gap <= atol + xp.abs(rtol * other)))


@operation()
def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Tensor:
    """Where `input` is within `atol + rtol * abs(other)` of `other`. Use it in place of == for floats.

    >>> torch.isclose(torch.tensor([1.0, 1.0]), torch.tensor([1.000001, 1.1]))
    tensor([ True, False])
    """
    rtol, atol = as_number(rtol, "rtol"), as_number(atol, "atol")
    if input._dtype is not other._dtype:
        phrase = f"{input._dtype._label} did not match {other._dtype._label}"
        a, b = cast_to_meet(input._dtype, other._dtype)
        raise explained(RuntimeError, phrase, f"Give them one dtype: compare {a} with {b}.")
    if rtol < 0 or atol < 0:
        raise RuntimeError(f"rtol and atol must be greater than or equal to zero, but got {rtol} and {atol}")
    return _within(input, other, rtol=rtol, atol=atol, equal_nan=equal_nan)


@operation()
def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """One answer: whether every pair of elements `isclose`.

    >>> torch.allclose(torch.tensor([0.1]) * 3, torch.tensor([0.3]))
    True
    """
    return bool(isclose(input, other, rtol, atol, equal_nan).all())


@pointwise(result=BOOL, in_place=False, out=False)
def isnan(xp: Namespace, input: Array) -> Array:
    """Where an element is nan, "not a number". A nan is not even equal to itself.

    >>> torch.tensor([1.0, torch.inf, torch.nan]).isnan()
    tensor([False, False,  True])
    """
    return xp.isnan(input)


@pointwise(result=BOOL, in_place=False, out=False)
def isinf(xp: Namespace, input: Array) -> Array:
    """Where an element is inf or -inf.

    >>> torch.tensor([1.0, torch.inf, torch.nan]).isinf()
    tensor([False,  True, False])
    """
    return xp.isinf(input)


@pointwise(result=BOOL, in_place=False, out=False)
def isfinite(xp: Namespace, input: Array) -> Array:
    """Where an element is neither infinite nor nan.

    >>> torch.tensor([1.0, torch.inf, torch.nan]).isfinite()
    tensor([ True, False, False])
    """
    return xp.isfinite(input)


@pointwise(result=BOOL)
def logical_and(xp: Namespace, input: Array, other: Array) -> Array:
    """Where both are non-zero.

    >>> torch.logical_and(torch.tensor([0, 0, 5]), torch.tensor([0, 3, 3]))
    tensor([False, False,  True])
    """
    return xp.logical_and(input, other)


@pointwise(result=BOOL)
def logical_or(xp: Namespace, input: Array, other: Array) -> Array:
    """Where at least one is non-zero.

    >>> torch.logical_or(torch.tensor([0, 0, 5]), torch.tensor([0, 3, 3]))
    tensor([False,  True,  True])
    """
    return xp.logical_or(input, other)


@pointwise(result=BOOL)
def logical_xor(xp: Namespace, input: Array, other: Array) -> Array:
    """Where exactly one is non-zero.

    >>> torch.logical_xor(torch.tensor([0, 0, 5]), torch.tensor([0, 3, 3]))
    tensor([False,  True, False])
    """
    return xp.logical_xor(input, other)


@pointwise(result=BOOL)
def logical_not(xp: Namespace, input: Array) -> Array:
    """Where an element is zero.

    >>> torch.logical_not(torch.tensor([0, 5]))
    tensor([ True, False])
    """
    return xp.logical_not(input)


def _no_floats(name: str, advice: str) -> Callable[..., None]:
    """A float in an operation on bits means that something else was meant, so casting would not help."""

    def check(common: dtype, *operands: object) -> None:
        if common.is_floating_point:
            raise not_implemented_for(name, common, f"{name} takes masks and integers. {advice}")

    return check


BRACKETS = "Put each comparison in brackets: (x > 0) {} (x < 2). Without them, Python works out {} first."


@pointwise(check=_no_floats("bitwise_and", BRACKETS.format("&", "0 & x")), numbers=["input", "other"])
def bitwise_and(xp: Namespace, input: Array, other: Array) -> Array:
    """`input & other`: for masks, where both hold. Integers combine bit by bit.

    >>> torch.tensor([True, True, False]) & torch.tensor([True, False, False])
    tensor([ True, False, False])
    """
    return input & other


@pointwise(check=_no_floats("bitwise_or", BRACKETS.format("|", "0 | x")), numbers=["input", "other"])
def bitwise_or(xp: Namespace, input: Array, other: Array) -> Array:
    """`input | other`: for masks, where either holds. Integers combine bit by bit.

    >>> torch.tensor([True, True, False]) | torch.tensor([True, False, False])
    tensor([ True,  True, False])
    """
    return input | other


@pointwise(
    check=_no_floats("bitwise_xor", "In Python, ^ is not a power. For that, write x ** 2."),
    numbers=["input", "other"],
)
def bitwise_xor(xp: Namespace, input: Array, other: Array) -> Array:
    """`input ^ other`: for masks, where exactly one holds. Integers combine bit by bit.

    >>> torch.tensor([True, True, False]) ^ torch.tensor([True, False, False])
    tensor([False,  True, False])
    """
    return input ^ other


@pointwise(check=_no_floats("bitwise_not", "Invert a comparison as ~(x > 0). Find zeros with x == 0."))
def bitwise_not(xp: Namespace, input: Array) -> Array:
    """`~input`: a mask turned inside out. In an integer, each bit flips.

    >>> ~torch.tensor([True, False])
    tensor([False,  True])
    """
    return ~input


@pointwise(refuses=[Kind.BOOL, Kind.FLOAT], numbers=["input", "other"])
def bitwise_left_shift(xp: Namespace, input: Array, other: Array) -> Array:
    """`input << other`: each integer is doubled, `other` times.

    >>> 1 << torch.arange(4)
    tensor([1, 2, 4, 8])
    """
    return input << other


@pointwise(refuses=[Kind.BOOL, Kind.FLOAT], numbers=["input", "other"])
def bitwise_right_shift(xp: Namespace, input: Array, other: Array) -> Array:
    """`input >> other`: each integer is halved and rounded down, `other` times.

    >>> torch.tensor([8, 5]) >> 1
    tensor([4, 2])
    """
    return input >> other
