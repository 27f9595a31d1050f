"""The comparison can fail: each of these breaks one operation in one way, and must be reported."""

from dataclasses import replace

import pytest

import tensorlab as lab
from tests.backends.gpu_switch import REAL_GPU
from tests.parity import known
from tests.parity.operations import complaints_about
from tests.parity.samples import offered, title

pytestmark = pytest.mark.skipif(REAL_GPU, reason="the table of known differences is the CPU's")


def only_in(dtype, spoil):
    """Spoil the result where the input has this dtype."""
    return lambda right, x, *args, **kwargs: (spoil if x.dtype is dtype else lambda y: y)(
        right(x, *args, **kwargs)
    )


def with_values(change):
    def spoil(result):
        result.data.copy_(change(result.detach()))
        return result

    return spoil


def with_gradient(change):
    def spoil(result):
        if result.requires_grad:
            result.register_hook(change)
        return result

    return spoil


def with_indices(change):
    return lambda result: (result.values, change(result.indices))


def another_exception(right, *args, **kwargs):
    try:
        return right(*args, **kwargs)
    except RuntimeError as error:
        raise ValueError from error


def input_overwritten(right, x):
    result = right(x)
    x.data.zero_()
    return result


def last_of_equals(x, *args, **kwargs):
    """Indices that are as right as ours are, but are not where the gradient goes."""
    dim = kwargs.get("dim", args[0] if args else -1)
    if kwargs.get("stable") or not x.ndim:
        return lab.argsort(x, *args, **kwargs)
    return x.size(dim) - 1 - lab.argsort(x.flip(dim), *args, **kwargs)


def first_of_equals_each_time(right, x, *args, **kwargs):
    values, indices = right(x, *args, **kwargs)
    if x.ndim == 1:
        indices = (values[:, None] == x).int().argmax(1)
    return values, indices


FAULTS = {
    "a value": ("exp", only_in(lab.float32, with_values(lambda y: y * 1.0001)), "float32 | values"),
    "one float16 value": (
        "tanh",
        only_in(lab.float16, with_values(lambda y: lab.full_like(y, 7))),
        "float16 | values",
    ),
    "a small float16 error": (
        "sin",
        only_in(lab.float16, with_values(lambda y: y * 1.003)),
        "float16 | rounding",
    ),
    "an int16 value": ("abs", only_in(lab.int16, with_values(lambda y: y + 1)), "int16 | values"),
    "a gradient": ("cos", only_in(lab.float64, with_gradient(lab.abs)), "float64 | gradient values"),
    "a gradient whose rounding is known to differ": (
        "dist",
        only_in(lab.bfloat16, with_gradient(lambda grad: grad * 1.1)),
        "bfloat16 | gradient values",
    ),
    "a dtype": ("sum", only_in(lab.int32, lambda y: y.int()), "int32 | dtype"),
    "a stride": (
        "square",
        only_in(lab.int64, lambda y: y.mT.contiguous().mT if y.ndim > 1 else y),
        "int64 | strides",
    ),
    "a copy in place of a view": ("unsqueeze", only_in(lab.bool, lab.clone), "bool | sharing"),
    "a write to the input": ("floor", input_overwritten, "input values"),
    "an exception's type": ("dot", another_exception, "dot | RuntimeError != ValueError"),
    "a missing refusal": (
        "bitwise_not",
        lambda right, x: x if x.is_floating_point() else right(x),
        "float32 | NotImplementedError != a result",
    ),
    "a wrong index": (
        "sort",
        only_in(lab.uint8, with_indices(lambda at: at.flip(0))),
        "indices pick other values",
    ),
    "a repeated index": ("sort", first_of_equals_each_time, "indices name one position twice"),
    "a gradient that goes to an equal value": (
        "sort",
        lambda right, *args, **kwargs: (right(*args, **kwargs).values, last_of_equals(*args, **kwargs)),
        "gradient values",
    ),
}


def complaints_on_cpu(name):
    return "\n".join(complaints_about(next(op for op in offered() if title(op) == name), "cpu"))


@pytest.mark.parametrize(("name", "broken", "complaint"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_reported(name, broken, complaint, monkeypatch):
    right = getattr(lab, name)
    monkeypatch.setattr(lab, name, lambda *args, **kwargs: broken(right, *args, **kwargs))
    assert complaint in complaints_on_cpu(name)


def test_an_entry_that_no_longer_applies_is_reported(monkeypatch):
    monkeypatch.setattr(known, "OPERATIONS", [known.operations("neg", known.HALF, "values", "Mended since.")])
    assert complaints_on_cpu("neg") == "No longer applies, so remove it from known.py: neg | float16 | values"


def test_an_entry_does_not_cover_more_cases_than_it_names(monkeypatch):
    fewer = [replace(entry, cases=1) for entry in known.OPERATIONS]
    monkeypatch.setattr(known, "OPERATIONS", fewer)
    assert "expects 1 cases, and there are 2" in complaints_on_cpu("mm")
