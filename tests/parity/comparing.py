"""Saying how an outcome in tensorlab differs from the outcome in PyTorch.

A difference is a text. Its first line says what differs, and `known.py` quotes that line. The rest is detail.
"""

import numpy as np
import torch

import tensorlab
from tests.parity.bridge import attempt, name_of, tensors_in, values_of

# Relative, then absolute. The narrow floats get one or two units in the last place, as in PyTorch's tests.
# The wide ones get more, because sums are taken in another order here.
TOLERANCES = {
    "float64": (1e-9, 1e-9),
    "float32": (2e-5, 5e-5),
    "float16": (1e-3, 1e-5),
    "bfloat16": (1.6e-2, 1e-5),
}
ROUNDING_UNITS = 4


def node_name(tensor):
    node = attempt(lambda: tensor.grad_fn)
    return node and type(node).__name__


def steps(tensor):
    """The strides that matter: nothing steps along a size of 1, or through an empty tensor."""
    return [
        step for size, step in zip(tensor.shape, tensor.stride(), strict=True) if size > 1 and tensor.numel()
    ]


def is_slight(found):
    return found.startswith(("grad_fn", "strides", "rounding", "gradient rounding"))


def worst(differences):
    """The first, except that a slight one, which may be known, must not hide a wrong value."""
    return min(filter(None, differences), key=is_slight, default=None)


def difference(theirs, ours, *, values=True, strides=True, precision=None):
    """None if the two outcomes agree, and otherwise the first way in which they do not."""
    if isinstance(theirs, Exception) or isinstance(ours, Exception):
        return _different_exceptions(theirs, ours)
    if isinstance(theirs, tuple | list):
        if not isinstance(ours, tuple | list) or len(theirs) != len(ours):
            return f"structure {type(theirs).__name__} != {type(ours).__name__}"
        options = dict(values=values, strides=strides, precision=precision)
        return worst(difference(*pair, **options) for pair in zip(theirs, ours, strict=True))
    if not isinstance(theirs, torch.Tensor) or not isinstance(ours, tensorlab.Tensor):
        return None if repr(theirs) == repr(ours) else f"values\n{theirs!r} != {ours!r}"
    facts = {
        "dtype": lambda x: name_of(x.dtype),
        "shape": lambda x: tuple(x.shape),
        "layout": lambda x: str(x.layout),
        "requires_grad": lambda x: x.requires_grad,
        "grad_fn": node_name,
    }
    if strides and not theirs.is_sparse:
        facts["strides"] = steps
    for name, fact in facts.items():
        if fact(theirs) != fact(ours):
            return f"{name} {fact(theirs)} != {fact(ours)}"
    return different_values(theirs, ours, precision) if values else None


def _different_exceptions(theirs, ours):
    kinds = [type(each).__name__ if isinstance(each, Exception) else "a result" for each in (theirs, ours)]
    messages = [repr(str(each)[:130]) for each in (theirs, ours) if isinstance(each, Exception)]
    return None if kinds[0] == kinds[1] else f"{' != '.join(kinds)}\n{' != '.join(messages)}"


def different_values(theirs, ours, precision=None, exact=None):
    """`precision` is a coarser dtype that the values passed through. `exact` is the result in float64."""
    expected, found = values_of(theirs), values_of(ours)
    if np.array_equal(expected, found, equal_nan=theirs.is_floating_point()):
        return None
    what, wrong = "values", expected != found
    if theirs.is_floating_point():
        tolerance = max(TOLERANCES[name_of(theirs.dtype)], TOLERANCES.get(precision, (0, 0)))
        expected, found = expected.astype(float), found.astype(float)
        wrong = ~np.isclose(found, expected, *tolerance, equal_nan=True)
        if exact is not None:
            # Where the float64 result does not fit the dtype, it says nothing about either library.
            exact = values_of(exact.where(exact.to(theirs.dtype).isfinite(), torch.nan)).astype(float)
            wrong &= ~_as_accurate(expected, found, exact, tolerance)
            what = "rounding" if _only_rounding(found, exact, theirs.dtype)[wrong].all() else what
    return f"{what}\n{expected[wrong][:3]} != {found[wrong][:3]}" if wrong.any() else None


def _as_accurate(expected, found, exact, tolerance):
    """Where our value is within tolerance of the float64 result, or no further from it than PyTorch's is."""
    no_further = np.isfinite(expected) & (abs(found - exact) <= abs(expected - exact))
    return no_further | np.isclose(found, exact, *tolerance)


def _only_rounding(found, exact, dtype):
    """Where terms cancel, an element keeps their rounding errors, which go with the size of the largest.

    That is still a difference. It has a name of its own, so that to list it is not to excuse a wrong value.
    """
    largest = np.nanmax(abs(exact), initial=0)
    return abs(found - exact) <= ROUNDING_UNITS * torch.finfo(dtype).eps * largest


def sharing(outputs, inputs):
    """For each output and input: whether they are one object, share a storage, or neither."""

    def relation(output, input):
        if output is input or output.is_sparse or input.is_sparse or not output.numel():
            return "same" if output is input else "apart"
        shared = output.untyped_storage().data_ptr() == input.untyped_storage().data_ptr()
        return f"view at {output.storage_offset()}" if shared else "apart"

    return [relation(output, input) for output in tensors_in(outputs) for input in tensors_in(inputs)]
