"""Checking that two results agree, allowing for rounding."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tensorlab.core import dtypes
from tensorlab.core.errors import explained
from tensorlab.core.missing import make_public
from tensorlab.core.promotion import promote_types
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.interop import as_tensor

__all__ = ["assert_close"]
make_public(__name__)

TOLERANCES = {  # Relative, then absolute.
    dtypes.float16: (1e-3, 1e-5),
    dtypes.bfloat16: (1.6e-2, 1e-5),
    dtypes.float32: (1.3e-6, 1e-5),
    dtypes.float64: (1e-7, 1e-7),
}


def assert_close(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    msg: str | None = None,
) -> None:
    """Raise an AssertionError unless the two agree in shape and dtype, and in values up to rounding.

    They may be tensors, arrays, numbers, or lists and dicts of those.

    >>> torch.testing.assert_close(torch.tensor(0.1) * 3, torch.tensor(0.3))
    """
    if (rtol is None) != (atol is None):
        raise ValueError("Both 'rtol' and 'atol' must be either specified or omitted")
    attributes = ["shape", "layout", *["device"] * check_device, *["dtype"] * check_dtype]
    for one, other in _pairs(actual, expected):
        for name in attributes:
            if getattr(one, name) != getattr(other, name):
                values = f"{getattr(one, name)} != {getattr(other, name)}"
                raise AssertionError(msg or f"The values for attribute '{name}' do not match: {values}.")
        relative, absolute = _looser_tolerances(one, other) if rtol is None or atol is None else (rtol, atol)
        dtype = promote_types(one.dtype, other.dtype)
        one, other = (each.detach().to_dense().to("cpu", dtype) for each in (one, other))
        apart = ~one.isclose(other, relative, absolute, equal_nan)
        if apart.any():
            raise AssertionError(msg) if msg else _mismatch(one, other, apart)


def _looser_tolerances(one: Tensor, other: Tensor) -> tuple[float, float]:
    return max(TOLERANCES.get(each.dtype, (0, 0)) for each in (one, other))


def _pairs(actual: Any, expected: Any) -> list[tuple[Tensor, Tensor]]:
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        if actual.keys() != expected.keys():
            raise AssertionError(f"The keys of the mappings do not match: {list(actual)} != {list(expected)}")
        return [pair for key in actual for pair in _pairs(actual[key], expected[key])]
    if isinstance(actual, tuple | list) and isinstance(expected, tuple | list):
        if len(actual) != len(expected):
            raise AssertionError(f"The length of the sequences mismatch: {len(actual)} != {len(expected)}")
        return [pair for both in zip(actual, expected, strict=True) for pair in _pairs(*both)]
    if isinstance(actual, int | float) and isinstance(expected, int | float):
        return [(as_tensor(actual, dtypes.float64), as_tensor(expected, dtypes.float64))]
    if not (isinstance(actual, type(expected)) or isinstance(expected, type(actual))):
        raise TypeError(
            f"No comparison pair was able to handle inputs of type {type(actual)} and {type(expected)}."
        )
    return [] if actual is None else [(as_tensor(actual), as_tensor(expected))]


def _mismatch(actual: Tensor, expected: Tensor, apart: Tensor) -> AssertionError:
    at = tuple(apart.nonzero()[0].tolist())
    return explained(
        AssertionError,
        f"{'Tensor-likes' if actual.ndim else 'Scalars'} are not "
        f"{'close' if actual.is_floating_point() else 'equal'}!",
        f"Mismatched elements: {int(apart.sum())} / {apart.numel()}\n"
        f"The first is at index {at}: {actual[at].item()}, where {expected[at].item()} was expected.",
    )
