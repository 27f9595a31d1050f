"""Ctrl-C is how a learner stops a loop. It is raised here at each line in turn, ours and the learner's."""

import contextlib
import itertools
import sys
import threading

import pytest

import tensorlab as torch
from tensorlab import nn


def is_stopped(action, at_line):
    """Run `action`, and interrupt it at that line. The traceback is kept, as a notebook keeps it."""
    lines = itertools.count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == at_line:
            raise KeyboardInterrupt
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except KeyboardInterrupt as interrupt:
        return interrupt
    finally:
        sys.settrace(earlier)
    return None


def each_interruption(prepare):
    """`prepare` gives an action and some state. This yields that state after each interrupted run."""
    prepare()[0]()  # Plans and imports are made on the first run.
    for line in itertools.count():
        action, *state = prepare()
        if not (interrupt := is_stopped(action, line)):
            assert line > 10
            return
        yield state
        del interrupt


def assert_modes_are_as_usual():
    assert torch.is_grad_enabled()
    assert torch.get_default_device().type == "cpu"
    assert torch.ones(1)._version == 0  # One that is made in inference_mode has no version.


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_training_step_leaves_no_mode_switched_and_no_write_uncounted():
    x, y = torch.ones(1, 1), torch.zeros(1, 1)

    def prepare():
        model = nn.Linear(1, 1, bias=False)
        optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
        model.weight.grad = torch.ones(1, 1)

        def step():
            nn.functional.mse_loss(model(x), y).backward()
            optimizer.step()
            with torch.no_grad():
                model.weight.mul_(0.5)
            optimizer.zero_grad(set_to_none=False)

        return (
            step,
            model.weight,
            [(each, each.item(), each._version) for each in (model.weight, model.weight.grad)],
        )

    for weight, before in each_interruption(prepare):
        assert_modes_are_as_usual()
        assert weight.is_leaf and weight.requires_grad
        assert all(each.item() == value or each._version > version for each, value, version in before)
    other_thread = threading.Thread(target=prepare()[0], daemon=True)
    other_thread.start()
    other_thread.join(60)
    assert not other_thread.is_alive(), "a lock was left held"


@torch.no_grad()
def decorated():
    return 1


@torch.inference_mode()
def generated():
    yield 1


def nested():
    with torch.no_grad(), torch.enable_grad(), torch.inference_mode(), torch.device("meta"):
        pass


class Double(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: x * 2)
    backward = staticmethod(lambda ctx, grad: grad * 2)


def differentiated():
    x = torch.ones((), requires_grad=True)
    torch.autograd.grad(Double.apply(x), x)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("action", [decorated, lambda: list(generated()), nested, differentiated])
def test_every_kind_of_block_puts_its_mode_back(action):
    for _ in each_interruption(lambda: [action]):
        assert_modes_are_as_usual()


def test_a_block_still_works_by_hand_in_a_stack_and_inside_itself():
    block = torch.no_grad()
    with contextlib.ExitStack() as stack:
        stack.enter_context(block)
        with block:
            assert hasattr(block, "__exit__") and not torch.is_grad_enabled()
        assert not torch.is_grad_enabled()
    block.__enter__()
    assert not torch.is_grad_enabled()
    block.__exit__(None, None, None)
    assert torch.is_grad_enabled()


WRITES = [
    "y.mul_(3)",
    "y[:1].mul_(3)",
    "y.zero_()",
    "y.fill_(5)",
    "y.copy_(three)",
    "y.uniform_(5, 6)",
    "y.index_put_((first,), three[0])",
    "y.scatter_(0, first, 3)",
    "y.index_add_(0, first, three[:1])",
]


def writing(code, y):
    names = {"torch": torch, "y": y, "three": torch.full((2,), 3.0), "first": torch.tensor([0])}
    compiled = compile(code, "<write>", "exec")
    return lambda: exec(compiled, names)


@pytest.mark.parametrize(
    "code", [*WRITES, "torch.add(three, three, out=y)", "y.resize_(1)", "y.unsqueeze_(0)"]
)
def test_a_write_that_has_begun_is_counted(code):
    def prepare():
        y = torch.ones(2)
        return writing(code, y), y

    for (y,) in each_interruption(prepare):
        assert y.tolist() == [1, 1] or y._version == 1
        assert torch.tensor(y.tolist()).shape == y.shape


@pytest.mark.parametrize("code", WRITES)
def test_a_gradient_through_an_interrupted_write_fits_the_values_or_is_refused(code):
    def prepare():
        x = torch.ones(2, requires_grad=True)
        y = x * 2
        return writing(code, y), x, y

    action, x, y = prepare()
    action()
    (after_the_write,) = torch.autograd.grad(y.sum(), x)
    for x, y in each_interruption(prepare):
        try:
            y.sum().backward()
        except RuntimeError as error:
            assert "was interrupted" in str(error)
        else:
            assert x.grad.tolist() == ([2, 2] if y.tolist() == [2, 2] else after_the_write.tolist())


def test_a_refused_write_is_not_counted():
    x = torch.ones(2, dtype=torch.int8)
    for refused in (lambda: x.add_(0.5), lambda: x.fill_(999), lambda: x.scatter_(0, torch.tensor([9]), 1)):
        with pytest.raises(RuntimeError):
            refused()
    assert x._version == 0
