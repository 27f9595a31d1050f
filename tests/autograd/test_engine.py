import gc
import threading
import tracemalloc
import weakref

import pytest

import tensorlab as torch


@pytest.fixture
def no_cycle_collector():
    gc.collect()
    gc.disable()
    yield
    gc.enable()


@pytest.mark.parametrize(
    "step", [lambda y: y + 1, lambda y: y * y.new_ones((), requires_grad=True)], ids=["plain", "saving"]
)
@pytest.mark.parametrize("differentiate", [True, False])
def test_a_graph_100000_deep_runs_backward_and_is_freed(step, differentiate, no_cycle_collector):
    x = torch.tensor(1.0, requires_grad=True)
    y = x * 2
    first_node = weakref.ref(y.grad_fn)
    for _ in range(100_000):
        y = step(y)
    if differentiate:
        y.backward()
        assert x.grad.item() == 2
    del y
    assert first_node() is None


def test_saved_tensors_are_freed_while_the_backward_pass_runs(no_cycle_collector):
    x = torch.ones(3, requires_grad=True)
    early = x * 2
    late = early + 1
    loss, watched, alive = late.sin().sum(), weakref.ref(late), []
    early.register_hook(lambda grad: alive.append(watched() is not None))
    del late
    assert watched() is not None
    loss.backward()
    assert alive == [False]


def test_a_training_loop_holds_constant_memory_without_the_cycle_collector(no_cycle_collector):
    model = torch.nn.Sequential(torch.nn.Linear(30, 40), torch.nn.ReLU(inplace=True), torch.nn.Linear(40, 5))
    optimiser, x, labels = torch.optim.Adam(model.parameters()), torch.randn(50, 30), torch.randint(5, (50,))

    def memory_after(steps):
        for _ in range(steps):
            optimiser.zero_grad()
            scores = model(x)
            scores[:, 0] *= 2
            torch.nn.functional.cross_entropy(scores, labels).backward()
            optimiser.step()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        early, late = memory_after(60), memory_after(120)
    finally:
        tracemalloc.stop()
    assert gc.collect() == 0
    assert late - early < 120 * x.nbytes / 10


def test_gradients_accumulate_and_never_share_memory(device):
    a, b = torch.ones(2, requires_grad=True), torch.ones(2, requires_grad=True)
    (a + b).sum().backward()
    (a * 3).sum().backward()
    assert (a.grad.tolist(), b.grad.tolist()) == ([4, 4], [1, 1])


def test_grad_mode_belongs_to_a_thread():
    seen = []
    with torch.no_grad():
        thread = threading.Thread(target=lambda: seen.append(torch.is_grad_enabled()))
        thread.start()
        thread.join()
        seen.append(torch.is_grad_enabled())
    assert seen == [True, False]


def test_logistic_regression_fits(device):
    torch.manual_seed(0)
    x = torch.randn(200, 2)
    y = (x @ torch.tensor([2.0, -1.0]) > 0.5).float()
    w, b = torch.zeros(2, requires_grad=True), torch.zeros((), requires_grad=True)
    for _ in range(200):
        p = torch.sigmoid(x @ w + b)
        (-y * p.log() - (1 - y) * (1 - p + 1e-7).log()).mean().backward()
        with torch.no_grad():
            for parameter in (w, b):
                parameter -= parameter.grad
                parameter.grad.zero_()
    assert ((x @ w + b > 0) == y).float().mean() > 0.97


def test_threads_that_share_a_leaf_lose_none_of_its_gradient():
    w = torch.zeros(300_000, requires_grad=True)
    threads = [
        threading.Thread(target=lambda: [(w * 2).sum().backward() for _ in range(30)]) for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert w.grad.unique().tolist() == [240]


def test_generator_under_no_grad_is_thrown_into_and_closed_in_that_mode():
    seen = []

    @torch.no_grad()
    def steps():
        try:
            yield 1
        except KeyError:
            yield torch.is_grad_enabled()
        finally:
            seen.append(torch.is_grad_enabled())

    running = steps()
    assert (next(running), running.throw(KeyError()), running.close()) == (1, False, None)
    assert seen == [False] and torch.is_grad_enabled()
