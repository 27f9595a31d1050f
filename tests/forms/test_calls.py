"""Which definition runs is decided before it runs."""

import sys

import pytest

import tensorlab as torch


def exceptions_during(call):
    x = torch.ones(2, 2)
    names, raised = {"torch": torch, "x": x, "s": x.to_sparse()}, []

    def trace(frame, event, details):
        if event == "exception" and details[0] is not GeneratorExit and details[0] is not StopIteration:
            raised.append(details[0])
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        eval(call, names)
    finally:
        sys.settrace(earlier)
    return raised


@pytest.mark.filterwarnings("ignore:This overload")
@pytest.mark.parametrize(
    "call",
    [
        "x.sum(axis=0, keepdims=True)",
        "torch.cat([x], axis=1)",
        "x.add_(2, x)",
        "s + s",
        "x + s",
        "s @ x",
        "s.clone()",
    ],
)
def test_another_spelling_or_a_sparse_operand_needs_no_failed_attempt(call):
    assert exceptions_during(call) == []


@pytest.mark.parametrize("call", ["x + x", "x.add(x)", "torch.add(x, x)", "2 * x"])
def test_a_call_that_fails_is_not_made_again(call, monkeypatch):
    x, attempts = torch.ones(2), []

    def fail(*args):
        attempts.append(args)
        raise TypeError("from the backend")

    monkeypatch.setattr(x._backend, "pointwise", fail)
    with pytest.raises(TypeError, match="from the backend"):
        eval(call, {"torch": torch, "x": x})
    assert len(attempts) == 1
