"""How the exercises of chapter 13 are checked."""

import math
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    exercise,
    floats,
    forbid,
    integer,
    labels,
    list_of,
    no_loops,
    number,
    prediction,
    size,
    tensor,
)

nn = torch.nn
F = torch.nn.functional
NO_NORMALISATION = forbid("batch_norm", "native_batch_norm", "instance_norm", "layer_norm", "group_norm")


def _list_the_examples(torch, answer, series, length):
    dataset = answer(series, length)
    if not isinstance(dataset, torch.utils.data.Dataset):
        raise TypeError(f"The result should be a kind of `Dataset`, not {type(dataset).__name__}.")
    answer(series.flip(0) + 1, 1)  # A second dataset must not disturb the first.
    count = len(dataset)
    return {"len(dataset)": count, "examples": [dataset[i] for i in range(min(count, len(series) - length))]}


@exercise(
    examples=[
        *((np.array([11.0, 12, 15, 14, 9]), length) for length in (3, 1, 4)),
        (np.array([0.5, -1.5]), 1),
        (np.cos(np.arange(13.0)), 5),
    ],
    difficulty=2,
    call=_list_the_examples,
)
def next_value_dataset(series: np.ndarray, length: int) -> dict[str, Any]:
    examples = [(series[end - length : end], series[end]) for end in range(length, len(series))]
    return {"len(dataset)": len(examples), "examples": examples}


def _days(series, length, *, extra=0, ahead=0):
    class Days(torch.utils.data.Dataset):
        def __len__(self):
            return len(series) - length + extra

        def __getitem__(self, i):
            return series[i : i + length], series[i + length + ahead]

    return Days()


next_value_dataset.hints(
    "Follow `Digits`: keep `series` and `length` in `self`. Where does the last example start?",
    "`__getitem__` returns a slice and one element. The last example ends with the last element of `series`.",
    "`__len__` gives `len(self.series) - ___`. Example `i` is `self.series[i:___], self.series[___]`.",
)
next_value_dataset.mistake(
    lambda series, length: _days(series, length, extra=1),
    "That counts one example too many. The last `length` values have no value after them.",
)
next_value_dataset.mistake(
    lambda series, length: _days(series, length, ahead=-1),
    "That target is the last of the inputs, so a model could just copy it. Take the value after them.",
)


def _examine_the_block(torch, answer, size, x, gain, weight, bias):
    block = answer(size)
    if not isinstance(block, torch.nn.Module):
        raise TypeError(f"The result should be an object of a kind of `nn.Module`, not {block!r}.")
    found = {name: list(parameter.shape) for name, parameter in block.named_parameters()}
    wanted = {"gain": [size], "layer.weight": [size, size], "layer.bias": [size]}
    assert found == wanted, f"The block's parameters should be {wanted}, but they are {found}."
    at_first = block.gain.detach().clone()
    block.load_state_dict({"gain": gain, "layer.weight": weight, "layer.bias": bias}, strict=False)
    other = answer(size)
    is_shared = other.gain is block.gain or other.layer is block.layer
    assert not is_shared, "Two blocks share their parameters. Make them in `__init__`."
    result = block(x)
    if result.requires_grad:
        result.sum().backward()
    missed = [name for name, parameter in block.named_parameters() if parameter.grad is None]
    assert not missed, f"No gradient reaches {missed}."
    return {"gain at first": at_first, "block(x), with other parameters loaded": result.detach()}


@exercise(
    inputs=[size("size"), *(floats(dims, -1, 1) for dims in ("n size", "size", "size size", "size"))],
    count=3,
    difficulty=2,
    call=_examine_the_block,
)
def residual_block(
    size: int, x: np.ndarray, gain: np.ndarray, weight: np.ndarray, bias: np.ndarray
) -> dict[str, np.ndarray]:
    rows = [row + gain * np.tanh(weight @ row + bias) for row in x]
    return {"gain at first": np.zeros(size), "block(x), with other parameters loaded": np.stack(rows)}


def _block(gain, keeps_input=True):
    class Block(nn.Module):
        def __init__(self):
            super().__init__()
            self.gain, self.layer = gain, nn.Linear(len(gain), len(gain))

        def forward(self, x):
            return x * keeps_input + self.gain * self.layer(x).tanh()

    return Block()


residual_block.hints(
    "Follow `Rescale`: make the two parts in `__init__`, and write the formula in `forward`.",
    "Call `super().__init__()` first. `gain` must be wrapped in `nn.Parameter`.",
    "`self.gain = nn.Parameter(___)` and `self.layer = ___`. The function returns `YourClass(size)`.",
)
residual_block.mistake(
    lambda size: _block(torch.zeros(size, requires_grad=True)),
    "A plain tensor is not a parameter, even if it is tracked. Wrap `gain` in `nn.Parameter`.",
)
residual_block.mistake(
    lambda size: _block(nn.Parameter(torch.zeros(size)), keeps_input=False),
    "That is only the correction. Add it to `x`.",
)
residual_block.mistake(
    lambda size: _block(nn.Parameter(torch.ones(size))),
    "`gain` should start as zeros, so that a new block changes nothing.",
)


@prediction()
def predict_registered() -> dict[str, Any]:
    module = nn.Module()
    module.layer = nn.Linear(4, 3)
    module.gain = nn.Parameter(torch.ones(3))
    module.offset = torch.zeros(3)
    module.register_buffer("mean", torch.zeros(4))
    module.double()
    return {
        "tensors in parameters()": len(list(module.parameters())),
        "tensors in state_dict()": len(module.state_dict()),
        "mean.dtype after double()": module.mean.dtype,
        "offset.dtype after double()": module.offset.dtype,
    }


predict_registered.hints(
    "Sort the tensors into three kinds: parameters, buffers and plain tensors.",
    "A `Linear` has two parameters. `state_dict()` holds the parameters and the buffers.",
    "`double()` changes the tensors that are in `state_dict()`, and does not know about any others.",
)
predict_registered.mistake({"tensors in state_dict()": 5}, "A plain tensor is not saved with the module.")
predict_registered.mistake(
    {"offset.dtype after double()": "float64"},
    "The module does not know about a plain tensor. `double()` and `to(device)` leave it as it is.",
)


def _without_optimizers(torch, answer, *arguments):
    def refuse(*_, **__):
        raise ValueError("Build the step from tensor operations, without `torch.optim`.")

    original, torch.optim.Optimizer.__init__ = torch.optim.Optimizer.__init__, refuse
    try:
        return answer(*arguments)
    finally:
        torch.optim.Optimizer.__init__ = original


@exercise(
    inputs=[*[floats("... n")] * 3, number(0.05, 0.5), number(0, 0.99)],
    kind="build",
    rules=[no_loops],
    call=_without_optimizers,
)
def momentum_step(
    w: np.ndarray, grad: np.ndarray, velocity: np.ndarray, lr: float, beta: float
) -> tuple[np.ndarray, np.ndarray]:
    return w - lr * grad - lr * beta * velocity, grad + beta * velocity


momentum_step.hints(
    "There are two formulas, and the second uses the result of the first.",
    "Work out the new velocity first. Write `w = w - ...`, because `-=` would change the input.",
    "`velocity = beta * ___ + ___`, and then `return w - ___, velocity`.",
)
momentum_step.mistake(
    lambda w, grad, velocity, lr, beta: (w - lr * velocity, beta * velocity + grad),
    "That step follows the old velocity. Update the velocity first.",
)
momentum_step.mistake(
    lambda w, grad, velocity, lr, beta: (w - lr * grad, beta * velocity + grad),
    "The velocity is right, but the step still follows only the gradient.",
)


@momentum_step.mistake("That is a running mean. The velocity is a total, and takes all of the new gradient.")
def _(w, grad, velocity, lr, beta):
    velocity = beta * velocity + (1 - beta) * grad
    return w - lr * velocity, velocity


@exercise(
    inputs=[*[floats("... n", -3, 3)] * 3, floats("... n", 0.01, 2), integer(1, 30), number(0.05, 0.5)],
    special={
        "it is the first step, and the gradients are tiny or 0": [
            (np.ones(4), np.array([0, 1e-8, -1e-6, 1e-3]), np.zeros(4), np.zeros(4), 1, 0.5)
        ],
        "many steps have been taken": [(np.ones(2), np.array([9.0, -20]), np.ones(2), np.ones(2), 2000, 0.5)],
    },
    count=5,
    kind="build",
    difficulty=2,
    rules=[no_loops],
    call=_without_optimizers,
)
def adam_step(
    w: np.ndarray, grad: np.ndarray, mean: np.ndarray, square: np.ndarray, step: int, lr: float
) -> tuple[np.ndarray, ...]:
    mean, square = mean + (grad - mean) / 10, square + (grad * grad - square) / 1000
    usual_size = np.sqrt(square / (1 - 0.999**step))
    return w - lr / (1 - 0.9**step) * mean / (usual_size + 1e-8), mean, square


def _faulty_adam(w, grad, mean, square, step, lr, *, fault):
    mean, square = 0.9 * mean + 0.1 * grad, 0.999 * square + 0.001 * grad**2
    corrected = (mean, square) if fault == "raw" else (mean / (1 - 0.9**step), square / (1 - 0.999**step))
    usual_size = (corrected[1] + 1e-8).sqrt() if fault == "inside" else corrected[1].sqrt() + 1e-8
    return w - lr * corrected[0] / usual_size, *(corrected if fault == "returned" else (mean, square))


adam_step.hints(
    "There are three stages: update the two running means, correct them, and take the step.",
    "Give the corrected values new names. They divide by `1 - 0.9 ** step` and by `1 - 0.999 ** step`.",
    "`return w - lr * corrected_mean / (___.sqrt() + 1e-8), ___, ___`",
)
adam_step.mistake(
    lambda *given: _faulty_adam(*given, fault="raw"),
    "The running means are right, but the step must use their corrected values.",
)
adam_step.mistake(
    lambda *given: _faulty_adam(*given, fault="returned"),
    "The step is right. Return the running means without their correction, or it would be applied again.",
)
adam_step.mistake(
    lambda *given: _faulty_adam(*given, fault="inside"), "Add the `1e-8` after you take the square root."
)


def _features(*shape: int) -> Any:
    count = math.prod(shape)
    values = np.linspace(1, 3, count) * np.resize([1, -1, 1], count)
    return tensor(values.reshape(shape), "float32", requires_grad=True)


def _with_its_gradient(torch, answer, x, p, training):
    result = answer(x, p, training)
    if torch.is_tensor(result) and result.requires_grad and result.shape == x.shape:
        (slopes,) = torch.autograd.grad(result.sum(), x, retain_graph=True, allow_unused=True)
        is_right = slopes is None or torch.allclose(slopes * x, result, rtol=1e-4)
        assert is_right, "Each element's gradient should be multiplied by the same number as its value."
    return result


@exercise(
    examples=[
        (_features(2, 3), 0.25, False),
        (_features(4), 0.0, True),
        (_features(40, 50), 0.25, True),
        (_features(12, 10, 15), 0.8, True),
        (_features(3000), 0.1, True),
    ],
    kind="build",
    tracked=True,
    call=_with_its_gradient,
    rules=[forbid("dropout", "dropout1d", "dropout2d", "dropout3d", "native_dropout", "manual_seed")],
)
def dropout_by_hand(x: np.ndarray, p: float, training: bool) -> np.ndarray:
    return np.where(np.random.random(x.shape) < p, 0, x / (1 - p)) if training else x


@dropout_by_hand.accepts
def _(result: np.ndarray, x: np.ndarray, p: float, training: bool) -> str | None:
    if not training:
        return None if np.allclose(result, x) else "When `training` is False, the values should not change."
    dropped = result == 0
    if not np.allclose(result[~dropped], x[~dropped] / (1 - p), rtol=1e-4):
        return "Each element should be either 0, or its old value divided by `1 - p`."
    if abs(dropped.mean() - p) > 5 * math.sqrt(p * (1 - p) / x.size):
        return f"{dropped.mean():.0%} of the elements are 0, and about {p:.0%} should be."
    if p and any((dropped == dropped.take([0], dim)).all() for dim in range(x.ndim)):
        return "Whole rows or columns are dropped together. Each element needs its own random number."
    return None


dropout_by_hand.hints(
    "Make a random mask of the elements to keep. If `training` is False, there is nothing to do.",
    "`torch.rand_like(x)` is below `p` with chance `p`. Multiplying by a mask sets the other elements to 0.",
    "`keep = torch.rand_like(x) >= ___`, and then `x * keep / ___`.",
)
dropout_by_hand.mistake(
    lambda x, p, training: x * (torch.rand_like(x) >= p) if training else x,
    "The right share is dropped, but the rest must grow, so that the mean stays the same.",
)
dropout_by_hand.mistake(
    lambda x, p, training: x * (torch.rand_like(x) < p) / (1 - p) if training else x,
    "That keeps an element with chance `p`. `p` is the chance of dropping it.",
)
dropout_by_hand.mistake(
    lambda x, p, training: x * (torch.rand_like(x) >= p) / (1 - p),
    "That drops elements in eval mode too. Look at `training` first.",
)


@exercise(
    inputs=[floats(dims, -3, 3, requires_grad=True) for dims in ("n features", "features", "features")],
    sizes={"n": (2, 40)},
    where=lambda x, weight, bias: bool((x.std(0) > 0.2).all()),
    special={
        "a feature hardly varies, or not at all": [
            tuple(
                tensor(values, "float32", requires_grad=True)
                for values in ([[0, 0.002, 1], [0, -0.002, 3]], [1, 2, 3], [0.5, 0, 1])
            )
        ]
    },
    count=4,
    kind="build",
    difficulty=2,
    backward=True,
    tolerance=(1e-3, 2e-4),
    rules=[no_loops, NO_NORMALISATION],
)
def batch_norm_by_hand(x: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    columns = [(column - column.mean()) / np.sqrt(column.var() + 1e-5) for column in x.T]
    return np.stack(columns, axis=1) * weight + bias


def _normalised(x, dim, correction):
    variance = x.var(dim, correction=correction, keepdim=True)
    return (x - x.mean(dim, keepdim=True)) / (variance + 1e-5).sqrt()


batch_norm_by_hand.hints(
    "Each column needs its own mean and variance, so the dimension of the examples disappears.",
    "`var` divides by `n - 1` unless you give `correction=0`. Or take the mean of the squared distances.",
    "`centred = x - x.mean(___)`, `variance = (centred ** 2).mean(___)`, and then the formula.",
)
batch_norm_by_hand.mistake(
    lambda x, weight, bias: _normalised(x, 0, 1) * weight + bias,
    "That variance divides by `n - 1`. Give `var` the argument `correction=0`.",
)
batch_norm_by_hand.mistake(
    lambda x, weight, bias: _normalised(x, 1, 0) * weight + bias,
    "That standardises each example. Batch norm standardises each feature, over the examples.",
)
batch_norm_by_hand.mistake(
    lambda x, weight, bias: (x - x.mean(0)) / (x.std(0, correction=0) + 1e-5) * weight + bias,
    "Add the `1e-5` to the variance, before you take the square root.",
)


@exercise(
    inputs=list_of(floats("n features"), length=(1, 4), vary="n"),
    where=lambda batches: all(len(batch) > 1 for batch in batches),
    kind="build",
    difficulty=2,
    rules=[NO_NORMALISATION],
)
def running_statistics(batches: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    shares = 0.1 * 0.9 ** np.arange(len(batches))[::-1]
    means, variances = [batch.mean(0) for batch in batches], [batch.var(0, ddof=1) for batch in batches]
    return shares @ np.stack(means), shares @ np.stack(variances) + 0.9 ** len(batches)


def _faulty_statistics(batches, *, start=1.0, correction=1, keep=0.9):
    mean, variance = 0.0, start
    for batch in batches:
        mean = keep * mean + (1 - keep) * batch.mean(0)
        variance = keep * variance + (1 - keep) * batch.var(0, correction=correction)
    return mean, variance


running_statistics.hints(
    "These are running means, like Adam's, with no correction. Each has a value for each column.",
    "Loop over the batches. `batch.var(0)` already divides by `n - 1`.",
    "In the loop, `mean = 0.9 * mean + 0.1 * ___`, and the same for the variance.",
)
running_statistics.mistake(
    lambda batches: _faulty_statistics(batches, start=0.0), "The running variance starts at 1, not at 0."
)
running_statistics.mistake(
    lambda batches: _faulty_statistics(batches, correction=0), "Here the variance divides by `n - 1`."
)
running_statistics.mistake(
    lambda batches: _faulty_statistics(batches, keep=0.1), "The 0.9 belongs to the old value."
)


@exercise(
    examples=[
        *((step, 0.1, 2, 6) for step in range(9)),
        *((step, 2.0, 5, 12) for step in (1, 4, 5, 6, 11, 13, 40)),
        *((step, 0.5, 1, 2) for step in range(4)),
    ],
    difficulty=2,
)
def warm_cosine_rate(step: int, peak: float, warmup: int, total: int) -> float:
    rise, angle = np.interp(step, [0, warmup], [0, 1]), np.interp(step, [warmup, total], [0, np.pi / 2])
    return float(peak * rise * np.cos(angle) ** 2)


def _rate(step, peak, warmup, done):
    return peak * step / warmup if step < warmup else peak * (1 + math.cos(math.pi * done)) / 2


warm_cosine_rate.hints(
    "There are three stages: before `warmup`, from `warmup` to `total`, and after `total`.",
    "`done` is the number of steps since the warm-up, divided by the number of steps that the fall takes.",
    "`done = min((step - ___) / (___ - ___), 1)`. During the warm-up, return `peak * ___`.",
)
warm_cosine_rate.mistake(
    lambda step, peak, warmup, total: _rate(step, peak, warmup, min(step / total, 1)),
    "`done` should be 0 at step `warmup`, so that the fall starts from `peak`.",
)
warm_cosine_rate.mistake(
    lambda step, peak, warmup, total: _rate(step, peak, warmup, (step - warmup) / (total - warmup)),
    "After `total`, the cosine rises again. The rate should stay at 0.",
)


def _stop_and_resume(torch, answer, epoch):
    import copy

    def new_run():
        model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.BatchNorm1d(2))
        optimizer = torch.optim.Adam(model.parameters(), lr=0.1)
        scheduler = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, T_max=10)
        return {"model": model, "optimizer": optimizer, "scheduler": scheduler}

    def spelled_out(state):
        if isinstance(state, dict):
            return {name: spelled_out(value) for name, value in state.items()}
        return state.tolist() if torch.is_tensor(state) else state

    old, new = new_run(), new_run()
    for _ in range(epoch + 1):
        old["model"](torch.rand(4, 3))[0].sum().backward()
        old["optimizer"].step()
        old["scheduler"].step()
    states = {name: part.state_dict() for name, part in old.items()} | {"random": torch.get_rng_state()}
    torch.rand(5, device="cpu")
    result = answer(copy.deepcopy(states) | {"epoch": epoch}, *new.values())
    now = {name: part.state_dict() for name, part in new.items()} | {"random": torch.get_rng_state()}
    missed = [name for name in states if spelled_out(now[name]) != spelled_out(states[name])]
    assert not missed, f"These parts of the checkpoint have not been put back: {missed}."
    return result


@exercise(examples=[(2,), (0,)], call=_stop_and_resume)
def resume_run(epoch: int) -> int:
    return epoch + 1


def _faulty_resume(checkpoint, model, optimizer, scheduler, *, forgotten=(), ahead=1):
    for name, part in {"model": model, "optimizer": optimizer, "scheduler": scheduler}.items():
        if name not in forgotten:
            part.load_state_dict(checkpoint[name])
    if "random" not in forgotten:
        torch.set_rng_state(checkpoint["random"])
    return checkpoint["epoch"] + ahead


resume_run.hints(
    "The table has four parts, and says how to put each one back.",
    "Three of them have `load_state_dict`. The random numbers have `torch.set_rng_state`.",
    'Start with `model.load_state_dict(checkpoint["model"])`, and end with `return checkpoint["epoch"] ___`.',
)
resume_run.mistake(
    lambda *given: _faulty_resume(*given, forgotten=["random"]),
    "Without the random state, the next shuffles and dropouts differ from those of the unbroken run.",
)
resume_run.mistake(
    lambda *given: _faulty_resume(*given, ahead=0), "That epoch was finished, so it would be done twice."
)


def _watch_the_measuring(torch, answer, x, labels, w, batch_size):
    model = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(w.shape[1], len(w), bias=False))
    model.load_state_dict({"1.weight": w})
    calls = []
    model[0].register_forward_hook(lambda layer, *_: calls.append((layer.training, torch.is_grad_enabled())))
    loss = answer(model, torch.utils.data.DataLoader(torch.utils.data.TensorDataset(x, labels), batch_size))
    assert not any(training for training, _ in calls), "The model ran in train mode, so its dropout was on."
    assert not any(tracking for _, tracking in calls), "The model ran with tracking on."
    assert torch.is_grad_enabled(), "Tracking is still off afterwards. Use `with torch.no_grad():`."
    return loss


@exercise(
    inputs=[
        floats("n inputs", -2, 2),
        labels("n", "classes"),
        floats("classes inputs", -2, 2),
        integer(1, 4),
    ],
    special={
        "the last batch is short": [(np.array([[0.0, 0], [1, 0], [9, 0]]), np.array([0, 1, 1]), np.eye(2), 2)]
    },
    count=3,
    kind="repair",
    difficulty=2,
    call=_watch_the_measuring,
)
def validation_loss(x: np.ndarray, labels: np.ndarray, w: np.ndarray, batch_size: int) -> float:
    costs = [np.log(np.exp(row).sum()) - row[label] for row, label in zip(x @ w.T, labels, strict=True)]
    return float(np.mean(costs))


def _faulty_measuring(model, loader, *, training=False, tracking=False, count=None):
    model.train(training)
    with torch.set_grad_enabled(tracking):
        return sum(F.cross_entropy(model(x), y).item() for x, y in loader) / (count or len(loader))


validation_loss.hints(
    "Compare it with `loss_on`. Then think of a loader whose last batch has only one example.",
    "It needs `eval()` and `no_grad()`. A batch's mean loss, times its size, is the sum of its losses.",
    "Add up `loss.item() * ___`, count the examples, and divide by that count.",
)
validation_loss.mistake(
    lambda *given: _faulty_measuring(*given, training=True),
    "`no_grad` does not switch off dropout. Call `model.eval()` first.",
)
validation_loss.mistake(
    lambda *given: _faulty_measuring(*given, tracking=True),
    "`eval()` does not stop the tracking. Put the loop inside `with torch.no_grad():`.",
)
validation_loss.mistake(
    lambda *given: _faulty_measuring(*given),
    "That gives each batch an equal share, but the last may be smaller. Give each example an equal share.",
)
validation_loss.mistake(
    lambda model, loader: _faulty_measuring(model, loader, count=len(loader.dataset)),
    "`cross_entropy` gives a batch's mean. Turn it into a sum before you divide by the number of examples.",
)


def _watch_the_training(torch, answer, x, y, w, batch_size, epochs):
    model = torch.nn.Linear(len(w), 1, bias=False).eval()
    model.load_state_dict({"weight": w[None]})
    modes = []
    model.register_forward_hook(lambda layer, *_: modes.append(layer.training))
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(x, y), batch_size)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.2)
    scheduler = torch.optim.lr_scheduler.StepLR(optimizer, 1, gamma=0.5)
    results = answer(
        model, loader, optimizer, scheduler, lambda m: m.eval().weight[0].detach().clone(), epochs
    )
    assert all(modes), "Some training steps ran in eval mode."
    steps = scheduler.last_epoch
    assert steps == epochs, f"The scheduler took {steps} steps. It should take one for each epoch: {epochs}."
    return {"the weights that `measure` saw": results}


@exercise(
    inputs=[
        floats("n inputs", -1, 1),
        floats("n", -2, 2),
        floats("inputs", -1, 1),
        integer(2, 3),
        integer(2, 3),
    ],
    examples=[
        (np.array([[1.0], [-1], [0.5], [0.2], [-0.4]]), np.array([2.0, -2, 0, 1, 1]), np.zeros(1), 2, 3)
    ],
    count=3,
    kind="repair",
    difficulty=2,
    call=_watch_the_training,
)
def train_epochs(x: np.ndarray, y: np.ndarray, w: np.ndarray, batch_size: int, epochs: int) -> dict[str, Any]:
    seen = []
    for epoch in range(epochs):
        for start in range(0, len(x), batch_size):
            rows, targets = x[start : start + batch_size], y[start : start + batch_size]
            w = w - 0.2 * 0.5**epoch * 2 * (rows @ w - targets) @ rows / len(rows)
        seen.append(w)
    return {"the weights that `measure` saw": seen}


def _faulty_epochs(model, loader, optimizer, scheduler, measure, epochs, *, fault):
    results = []
    for epoch in range(epochs):
        model.train(epoch == 0 or fault != "mode")
        for x, y in loader:
            optimizer.zero_grad()
            ((model(x) - (y if fault == "shape" else y[:, None])) ** 2).mean().backward()
            optimizer.step()
            if fault == "schedule":
                scheduler.step()
        if fault != "schedule":
            scheduler.step()
        results.append(measure(model))
    return results


train_epochs.hints(
    "Go through the table of faults. Which mode is the model in during the second epoch?",
    "Two lines are in the wrong loop. And what is the shape of `model(x) - y`?",
    "Start each epoch with `train()`, and end it with `scheduler.step()`. Use `model(x).___(1) - y`.",
)
train_epochs.mistake(
    lambda *given: _faulty_epochs(*given, fault="mode"),
    "`measure` leaves the model in eval mode. Call `train()` at the start of every epoch.",
)
train_epochs.mistake(
    lambda *given: _faulty_epochs(*given, fault="schedule"),
    "The scheduler still takes a step after each batch. Move that line out of the inner loop.",
)
train_epochs.mistake(
    lambda *given: _faulty_epochs(*given, fault="shape"),
    "`[n, 1] - [n]` broadcasts to `[n, n]`. Give the outputs and the targets the same shape.",
)


def _pretend_to_train(torch, answer, losses):
    model, done = torch.nn.BatchNorm1d(1), []

    def run_epoch(model):
        done.append(losses[len(done)])
        model.weight.detach().fill_(len(done))
        model.running_mean.fill_(len(done))
        return done[-1]

    best = answer(model, run_epoch, len(losses))
    assert len(done) == len(losses), f"`run_epoch` should be called {len(losses)} times, not {len(done)}."
    return {
        "the result": best,
        "the epoch that the parameters come from": int(model.weight.item()),
        "the epoch that the buffers come from": int(model.running_mean.item()),
    }


@exercise(
    examples=[([0.9, 0.4, 0.7],), ([0.3, 0.8, 0.5],), ([2.5],), ([7.0, 5.0, 6.0, 4.0, 9.0],), ([0.6, 0.2],)],
    kind="repair",
    difficulty=2,
    call=_pretend_to_train,
)
def keep_best_weights(losses: list[float]) -> dict[str, Any]:
    epoch = int(np.argmin(losses)) + 1
    return {
        "the result": min(losses),
        "the epoch that the parameters come from": epoch,
        "the epoch that the buffers come from": epoch,
    }


def _faulty_stopping(model, run_epoch, epochs, remember):
    runs = [(run_epoch(model), remember(model)) for _ in range(epochs)]
    loss, state = min(runs, key=lambda run: run[0])
    model.load_state_dict(state, strict=False)
    return loss


keep_best_weights.hints(
    "The model always ends with the weights of its last epoch. What happens to `best_state` during training?",
    "`state_dict()` copies no numbers: its tensors share memory with the model. `clone` makes a copy.",
    "`{name: value.___() for name, value in model.state_dict().items()}`",
)
keep_best_weights.mistake(
    lambda *given: _faulty_stopping(*given, lambda model: dict(model.state_dict())),
    "The saved tensors still share memory with the model, even in a new dict. Clone each tensor.",
)
keep_best_weights.mistake(
    lambda *given: _faulty_stopping(
        *given, lambda model: {k: v.clone() for k, v in model.named_parameters()}
    ),
    "The parameters are right, but buffers change during training too. Copy all of `state_dict()`.",
)
