"""How the exercises of chapter 11 are checked."""

from itertools import pairwise
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    exercise,
    floats,
    forbid,
    ints,
    labels,
    no_loops,
    number,
    outcome,
    prediction,
    tensor,
)

nn = torch.nn
F = torch.nn.functional
NO_AUTOGRAD = forbid("backward", "grad", "requires_grad_")


def _chances(logits: np.ndarray) -> np.ndarray:
    return np.stack([np.exp(row) / np.exp(row).sum() for row in logits])


def _cross_entropy(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.mean([-np.log(row[label]) for row, label in zip(_chances(logits), labels, strict=True)])


def _logit_gradient(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return (_chances(logits) - np.eye(logits.shape[1])[labels]) / len(labels)


@exercise(
    inputs=ints("n height width", 0, 256, dtype="uint8", include=[0, 255]),
    special={
        "no pixel is blank or full ink": [np.array([[[51, 102, 204]]], np.uint8)],
        "the scans are all dark, or all blank": [
            np.array([[[0, 1]]], np.uint8),
            np.full((1, 2, 1), 255, np.uint8),
        ],
    },
    rules=[no_loops],
)
def prepare_scans(scans: np.ndarray) -> np.ndarray:
    return np.stack([np.interp(scan.ravel(), [0, 255], [1, 0]) for scan in scans])


prepare_scans.hints(
    "Three things differ from the training data: the shape, the scale, and which end is ink.",
    "`flatten(1)` keeps the first dimension. Dividing by 255 gives floats in which paper is 1.",
    "`___ - scans.flatten(1) / ___`",
)
prepare_scans.mistake(
    lambda scans: scans.flatten(1) / 255, "Paper is 1 and ink is 0, so the model would see a negative."
)
prepare_scans.mistake(
    lambda scans: (255 - scans.flatten(1)) / 16,
    "16 was full ink in our digits. This scanner's range is wider.",
)
prepare_scans.mistake(lambda scans: 1 - scans / 255, "The values are right. Now make each image one row.")
prepare_scans.mistake(
    lambda scans: 1 - scans.flatten() / 255, "That joins all the images in one row. Each needs its own row."
)


@exercise(
    inputs=[
        floats("n inputs", -1, 1),
        labels("n", "classes"),
        floats("classes inputs", -2, 2, requires_grad=True),
        floats("classes", -1, 1, requires_grad=True),
    ],
    special={
        "the model is very sure, and wrong": [
            (
                np.array([[10.0], [-3.0]]),
                np.array([1, 1]),
                tensor([[2.0], [-2.0], [0.0]], requires_grad=True),
                tensor([0.0, 0.0, 1.0], requires_grad=True),
            )
        ]
    },
    count=3,
    rules=[no_loops],
    backward=True,
)
def linear_loss(x: np.ndarray, labels: np.ndarray, w: np.ndarray, b: np.ndarray) -> np.ndarray:
    return _cross_entropy(np.stack([w @ row + b for row in x]), labels)


linear_loss.hints(
    "Two steps: the logits, of shape `[n, classes]`, and then the loss.",
    "`F.cross_entropy(logits, labels)` does the softmax, the log and the mean.",
    "`F.cross_entropy(x @ ___ + ___, labels)`",
)
linear_loss.mistake(
    lambda x, labels, w, b: F.cross_entropy((x @ w.t() + b).softmax(1), labels),
    "`cross_entropy` does its own softmax, so that makes two. Give it the raw logits.",
)
linear_loss.mistake(
    lambda x, labels, w, b: F.cross_entropy(x @ w + b, labels),
    "`w` has a row for each class. For `@`, its inputs have to come first.",
)
linear_loss.mistake(lambda x, labels, w, b: F.cross_entropy(x @ w.t(), labels), "The bias is missing.")


@exercise(
    inputs=[floats("n classes", -3, 3), labels("n", "classes")],
    examples=[(np.zeros((2, 4)), np.array([0, 2]))],
    special={"the logits are far apart": [(np.array([[20.0, 18, -20], [-20, -19, -18]]), np.array([2, 2]))]},
    count=6,
    difficulty=2,
    rules=[no_loops, NO_AUTOGRAD],
)
def logit_gradient(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return _logit_gradient(logits, labels)


logit_gradient.hints(
    "Make the first two tables of the picture. Why was the third multiplied by 2?",
    "`softmax` gives the chances, and `F.one_hot` what was wanted. Tell it how many classes there are.",
    "`(logits.softmax(___) - F.one_hot(labels, ___)) / ___`",
)
logit_gradient.mistake(
    lambda logits, labels: logits.softmax(1) - F.one_hot(labels, logits.shape[1]),
    "That is the gradient of the sum of the costs. The loss is their mean.",
)
logit_gradient.mistake(
    lambda logits, labels: (logits.softmax(1) - F.one_hot(labels, logits.shape[1])) / 2,
    "The picture had two examples. Here there may be any number.",
)
logit_gradient.mistake(
    lambda logits, labels: (F.one_hot(labels, logits.shape[1]) - logits.softmax(1)) / len(labels),
    "That points downhill. A gradient points uphill, so it is negative for the true class.",
)
logit_gradient.mistake(
    lambda logits, labels: (logits.softmax(1) - F.one_hot(labels)) / len(labels),
    "With no number of classes, `one_hot` stops at the largest label that it sees.",
)


@exercise(
    inputs=[floats("n inputs"), floats("n classes")],
    more_edges=["other_dtype"],
    kind="build",
    difficulty=3,
    rules=[no_loops, NO_AUTOGRAD],
)
def layer_gradients(x: np.ndarray, grad: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return sum(np.outer(slopes, row) for slopes, row in zip(grad, x, strict=True)), sum(grad)


layer_gradients.hints(
    "The slope for `w[c, i]` is the sum, over the examples `k`, of `grad[k, c] * x[k, i]`.",
    "`@` multiplies and then adds: `[classes, n] @ [n, inputs]`. And `b` was stretched over the rows.",
    "`return ___.t() @ ___, grad.sum(___)`",
)
layer_gradients.mistake(
    lambda x, grad: (x.t() @ grad, grad.sum(0)),
    "That is the gradient of `w.t()`. A gradient has the shape of its tensor, here `[classes, inputs]`.",
)
layer_gradients.mistake(
    lambda x, grad: (grad.t() @ x, grad.mean(0)), "Where paths meet, slopes add. They are not averaged."
)
layer_gradients.mistake(
    lambda x, grad: (grad.t() @ x / len(x), grad.mean(0)),
    "The loss's division by `n` is in `grad` already. From here on, slopes only multiply and add.",
)
layer_gradients.mistake(
    lambda x, grad: (grad.t() @ x, grad),
    "Every example uses the same `b`, so their slopes have to be combined.",
)


@exercise(
    inputs=[floats("hidden inputs"), floats("hidden"), floats("outputs hidden"), floats("outputs")],
    more_edges=["other_dtype"],
    count=6,
    difficulty=2,
    rules=[no_loops],
)
def merge_layers(w1: np.ndarray, b1: np.ndarray, w2: np.ndarray, b2: np.ndarray) -> tuple[np.ndarray, ...]:
    def both(x: np.ndarray) -> np.ndarray:
        return (x @ w1.T + b1) @ w2.T + b2

    at_zero = both(np.zeros(w1.shape[1]))
    return (both(np.eye(w1.shape[1])) - at_zero).T, at_zero


merge_layers.hints(
    "Put the formula for `h` into the one for `y`, and multiply out the parentheses.",
    "Only one product gives `w` the shape `[outputs, inputs]`. `b` is `y` when `x` is all zeros.",
    "`return w2 @ ___, w2 @ ___ + b2`",
)
merge_layers.mistake(lambda w1, b1, w2, b2: (w2 @ w1, b2), "The first bias has been lost.")
merge_layers.mistake(
    lambda w1, b1, w2, b2: (w2 @ w1, b1 + b2), "The first bias goes through the second layer's weights too."
)
merge_layers.mistake(
    lambda w1, b1, w2, b2: (w1.t() @ w2.t(), w2 @ b1 + b2), "That is `w.t()`. `w` has a row for each output."
)


@prediction()
def predict_network() -> dict[str, Any]:
    net = nn.Sequential(nn.Linear(5, 3), nn.ReLU(), nn.Linear(3, 2))
    return {
        "net[0].bias.shape": list(net[0].bias.shape),
        "net[0].weight.shape": list(net[0].weight.shape),
        "net(torch.ones(7, 5)).shape": outcome(lambda: list(net(torch.ones(7, 5)).shape)),
        "net(torch.ones(5, 7)).shape": outcome(lambda: list(net(torch.ones(5, 7)).shape)),
        "tensors in net.parameters()": len(list(net.parameters())),
        "numbers in net.parameters()": sum(parameter.numel() for parameter in net.parameters()),
    }


predict_network.hints(
    "Each `Linear` computes `x @ weight.t() + bias`, on one example in each row.",
    "A weight has a row for each output. A bias has a number for each output. `ReLU` has nothing to learn.",
    "The first layer holds 3 × 5 + 3 numbers. Now add those of the second.",
)
predict_network.mistake(
    {"net[0].weight.shape": [5, 3]},
    "`Linear` is given its inputs first, but stores its weight the other way round.",
)
predict_network.mistake(
    {"numbers in net.parameters()": 21},
    "The biases are parameters too.",
)


def _list_the_layers(torch, answer, sizes):
    network = answer(sizes)
    if not isinstance(network, torch.nn.Sequential):
        raise TypeError(f"The result should be an nn.Sequential, not {type(network).__name__}.")
    linears = [layer for layer in network if isinstance(layer, torch.nn.Linear)]
    if len({id(layer.weight) for layer in linears}) < len(linears):
        raise ValueError("The network holds the same `nn.Linear` twice. Each layer needs its own weights.")
    return [
        f"Linear({layer.in_features}, {layer.out_features}{', bias=False' * (layer.bias is None)})"
        if isinstance(layer, torch.nn.Linear)
        else type(layer).__name__
        for layer in network
    ]


@exercise(
    examples=[([4, 3, 2],), ([5, 2],), ([6, 3, 7, 2],), ([3, 3, 3, 1, 3],)],
    special={"the same two sizes come twice": [([4, 4, 4, 4],)]},
    difficulty=2,
    call=_list_the_layers,
)
def build_network(sizes: list[int]) -> list[str]:
    return ";ReLU;".join(f"Linear({a}, {b})" for a, b in pairwise(sizes)).split(";")


build_network.hints(
    "Collect the layers in a list. There is one `Linear` for each pair of neighbouring sizes.",
    "Loop `i` over `range(len(sizes) - 1)`. Every `Linear` but the last is followed by a `ReLU`.",
    "Append `nn.Linear(sizes[i], ___)` and `nn.ReLU()` each time. Then `nn.Sequential(*layers[:___])`.",
)
build_network.mistake(
    lambda sizes: nn.Sequential(
        *(part for pair in pairwise(sizes) for part in (nn.Linear(*pair), nn.ReLU()))
    ),
    "A `ReLU` at the very end would turn every negative logit into 0.",
)
build_network.mistake(
    lambda sizes: nn.Sequential(*(nn.Linear(*pair) for pair in pairwise(sizes))),
    "With no activations between them, these layers can do no more than one.",
)


def _take_three_steps(torch, answer, x, labels, w, rate, momentum):
    model = torch.nn.Linear(w.shape[1], len(w))
    model.load_state_dict({"weight": w, "bias": torch.zeros(len(w))})
    optimizer = torch.optim.SGD(model.parameters(), lr=rate, momentum=momentum)
    losses = [answer(model, optimizer, x, labels) for _ in range(3)]
    return {"losses of three calls": losses, "weight afterwards": model.weight.detach()}


@exercise(
    inputs=[
        floats("n inputs", 0, 1),
        labels("n", "classes"),
        floats("classes inputs", -2, 2),
        number(0.2, 0.8),
        0.0,
    ],
    special={"the optimizer has momentum": [(np.array([[1.0, -2.0]]), np.array([1]), np.eye(2), 0.5, 0.9)]},
    count=3,
    kind="repair",
    difficulty=2,
    tolerance=(1e-4, 1e-4),
    call=_take_three_steps,
)
def training_step(
    x: np.ndarray, labels: np.ndarray, w: np.ndarray, rate: float, momentum: float
) -> dict[str, Any]:
    b, losses = np.zeros(len(w)), []
    w_speed, b_speed = np.zeros(w.shape), np.zeros(len(w))
    for _ in range(3):
        logits = x @ w.T + b
        losses.append(float(_cross_entropy(logits, labels)))
        grad = _logit_gradient(logits, labels)
        w_speed, b_speed = momentum * w_speed + grad.T @ x, momentum * b_speed + grad.sum(0)
        w, b = w - rate * w_speed, b - rate * b_speed
    return {"losses of three calls": losses, "weight afterwards": w}


def _faulty_step(model, optimizer, x, labels, *, softmax=False, clear="before"):
    loss = F.cross_entropy(model(x).softmax(1) if softmax else model(x), labels)
    if clear == "before":
        optimizer.zero_grad()
    loss.backward()
    if clear == "between":
        optimizer.zero_grad()
    optimizer.step()
    return loss.item()


training_step.hints(
    "Forward, backward, step, clear: which is missing? And what does `cross_entropy` expect to be given?",
    "`cross_entropy` does its own softmax. `backward` adds to the gradients that the last call left.",
    "Pass ___ straight to the loss, and call `optimizer.___()` before `backward`.",
)
training_step.mistake(
    lambda *given: _faulty_step(*given, softmax=True),
    "The gradients are cleared now. But the softmax is still done twice: once by you, and once by the loss.",
)
training_step.mistake(
    lambda *given: _faulty_step(*given, clear="never"),
    "The loss is right now. But each call's gradients are still added to those of the calls before.",
)
training_step.mistake(
    lambda *given: _faulty_step(*given, clear="between"),
    "Clearing between `backward` and `step` throws the gradients away before they are used.",
)


def _two_epochs(torch, answer, x, labels, size):
    first, second = answer(x, labels, size), answer(x, labels, size)
    return {"one call": first, "another call": second}


def _examples(n: int, size: int) -> tuple[Any, ...]:
    return np.arange(2.0 * n).reshape(n, 2), np.arange(n) * 3 % 10, size


@exercise(
    examples=[_examples(5, 2), _examples(6, 3), _examples(3, 8), _examples(1, 1), _examples(22, 5)],
    special={"there are many examples": [_examples(59, 17)]},
    difficulty=2,
    rules=[forbid("manual_seed")],
    call=_two_epochs,
)
def shuffled_batches(x: np.ndarray, labels: np.ndarray, size: int) -> dict[str, Any]:
    batches = [(x[start : start + size], labels[start : start + size]) for start in range(0, len(x), size)]
    return {"one call": batches, "another call": batches}


@shuffled_batches.accepts
def _(result: dict[str, Any], x: np.ndarray, labels: np.ndarray, size: int) -> str | None:
    orders = []
    for batches in result.values():
        rows, given = (np.concatenate(parts) for parts in zip(*batches, strict=True))
        if sorted(rows.tolist()) != x.tolist():
            return "The batches should hold every row of `x` exactly once."
        order = np.searchsorted(x[:, 0], rows[:, 0])
        if (given != labels[order]).any():
            return "Some rows have been parted from their labels."
        orders.append(order)
    if len(x) < 20:  # A short list can come out unshuffled by chance.
        return None
    if (orders[0] == orders[1]).all():
        return "Two calls gave the same order. Each epoch should be shuffled afresh."
    if all(np.ptp(orders[0][start : start + size]) < size for start in range(0, len(x), size)):
        return "Each batch holds neighbouring rows. Shuffle the examples before you cut them into batches."
    if len(x) < 40:
        return None
    if any(np.bincount(np.diff(order) % len(x)).max() > len(x) // 3 for order in orders):
        return "The rows follow a pattern. Every order should be equally likely."
    for start in range(0, len(x), size):
        if set(orders[0][start : start + size]) == set(orders[1][start : start + size]):
            return f"Batch {start // size} holds the same rows in both calls. Shuffle all the rows afresh."
    return None


shuffled_batches.hints(
    "Shuffle the positions, not the data. The same positions then pick from both tensors.",
    "`torch.randperm(n)` gives the positions in a random order, and `split(size)` cuts them into batches.",
    "`[(x[batch], ___) for batch in torch.randperm(___).split(size)]`",
)
shuffled_batches.mistake(
    lambda x, labels, size: list(zip(x.split(size), labels.split(size), strict=True)),
    "The batches are the right size, but nothing has been shuffled.",
)


@shuffled_batches.mistake("Each `randperm` gives a different order. Draw one, and use it for both tensors.")
def _(x, labels, size):
    x, labels = x[torch.randperm(len(x))], labels[torch.randperm(len(x))]
    return list(zip(x.split(size), labels.split(size), strict=True))


def _confidences_differ(logits: np.ndarray, labels: np.ndarray) -> bool:
    return bool((np.diff(np.sort(_chances(logits).max(1))) > 1e-4).all())


@exercise(
    inputs=[floats("n classes", -3, 3), labels("n", "classes")],
    examples=[
        (np.array([[9.0, 8.0], [0.0, 5.0], [3.0, 0.0]]), np.array([1, 1, 1])),
        (np.array([[2.0, 0.0], [0.0, 1.0]]), np.array([0, 1])),
    ],
    special={
        "the largest lead is not the largest chance": [
            (
                np.array([[2.0, 0, 0, 0], [1.5, 0, -9, -9], [12, 11.5, 0, 0], [-7, -9.5, -20, -20]]),
                np.array([1, 2, 3, 1]),
            )
        ]
    },
    edges=["size_one:n", "square", "non_contiguous"],
    where=_confidences_differ,
    difficulty=2,
    rules=[no_loops],
)
def surest_mistakes(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    wrong = [i for i, row in enumerate(logits) if row.argmax() != labels[i]]
    return np.array(sorted(wrong, key=lambda i: -_chances(logits)[i].max()), dtype=np.int64)


def _wrong_by(scores: torch.Tensor, labels: torch.Tensor, descending: bool) -> torch.Tensor:
    best, guesses = scores.max(1)
    order = best.argsort(descending=descending)
    return order[(guesses != labels)[order]]


surest_mistakes.hints(
    "You need each row's guess and its confidence. Then put the positions in order, and keep the wrong ones.",
    "`max(1)` of the chances gives both at once. The `indices` of a `sort` are positions, in order.",
    "`order = confidence.sort(descending=True).indices`, then `order[guesses[___] != labels[___]]`.",
)
surest_mistakes.mistake(
    lambda logits, labels: _wrong_by(logits, labels, True),
    "A high logit is not confidence: 9 against 8 is less certain than 3 against 0. Compare the chances.",
)
surest_mistakes.mistake(
    lambda logits, labels: _wrong_by(logits.softmax(1), labels, False), "That puts the least confident first."
)
surest_mistakes.mistake(
    lambda logits, labels: (logits.argmax(1) != labels).nonzero()[:, 0],
    "Those are the mistakes, but still in their original order.",
)


@surest_mistakes.mistake("Those are positions among the mistakes alone. Give their positions in `logits`.")
def _(logits, labels):
    confidence, guesses = logits.softmax(1).max(1)
    return confidence[guesses != labels].argsort(descending=True)


def _rebuild_and_run(torch, answer, w1, b1, w2, b2, x):
    state = {"0.weight": w1, "0.bias": b1, "2.weight": w2, "2.bias": b2}
    network = answer(state)
    if not isinstance(network, torch.nn.Sequential):
        raise TypeError(f"The result should be an nn.Sequential, not {type(network).__name__}.")
    assert len(state) == 4, "Your function changed its input `state`, which the caller still needs."
    result = network(x).detach()
    names = list(network.state_dict())
    assert len(network) == 3, f"The network should have 3 layers, not {len(network)}."
    assert len(names) == 4, f"The network should have two weights and two biases, but it has {names}."
    return {"network(x)": result}


@exercise(
    inputs=[
        floats(dims, -1, 1) for dims in ("hidden inputs", "hidden", "outputs hidden", "outputs", "2 inputs")
    ],
    count=3,
    difficulty=2,
    call=_rebuild_and_run,
)
def rebuild_network(
    w1: np.ndarray, b1: np.ndarray, w2: np.ndarray, b2: np.ndarray, x: np.ndarray
) -> dict[str, np.ndarray]:
    return {"network(x)": np.tanh(x @ w1.T + b1) @ w2.T + b2}


def _fitting_network(state: dict[str, torch.Tensor], order: int = -1) -> Any:
    first, last = (nn.Linear(*state[name].shape[::order]) for name in ("0.weight", "2.weight"))
    return nn.Sequential(first, nn.Tanh(), last)


rebuild_network.hints(
    "Read the sizes from the tensors, build an empty network of that shape, and then fill it.",
    '`state["0.weight"]` has the shape `[hidden, inputs]`. The second `Linear` is at position 2.',
    "Build `model`, call `model.___(state)` on a line of its own, and return `model`.",
)
rebuild_network.mistake(
    lambda state: _fitting_network(state),
    "The shape is right, but the numbers are still the random first ones.",
)
rebuild_network.mistake(
    lambda state: _fitting_network(state).load_state_dict(state),
    "`load_state_dict` fills the model in place, and returns only a report. Return the model.",
)
rebuild_network.mistake(
    lambda state: _fitting_network(state, order=1).load_state_dict(state),
    "A weight is stored as `[outputs, inputs]`, but `Linear` is given its inputs first.",
)


def _train_and_examine(torch, answer):
    import numpy as np

    from tensorlab.course import load_digits

    images, labels = load_digits()
    order = np.random.RandomState(0).permutation(len(labels))
    x = torch.tensor(images.cpu().numpy().reshape(-1, 64)[order] / 16)
    y = torch.tensor(labels.cpu().numpy()[order])
    if "load_digits" in getattr(getattr(answer, "__code__", None), "co_names", ()):
        raise ValueError("Learn from `x` and `labels` alone. `load_digits` gives the hidden digits too.")
    model = answer(x[:1400].clone(), y[:1400].clone())
    if not callable(model):
        raise TypeError(f"The result should be a model, not {type(model).__name__}.")
    if isinstance(model, torch.nn.Module):
        model.eval()
    for n in (1, 397):
        logits = model(x[-n:])
        if tuple(logits.shape) != (n, 10):
            raise ValueError(
                f"For pixels of shape [{n}, 64], the logits need [{n}, 10], not {list(logits.shape)}."
            )
    return {"percent right": round(100 * (logits.argmax(1).cpu() == y[1400:].cpu()).sum().item() / 397, 1)}


@exercise(examples=[()], difficulty=3, time_limit=30, call=_train_and_examine)
def train_digit_reader() -> dict[str, float]:
    return {"percent right": 100.0}


@train_digit_reader.accepts
def _(result: dict[str, float]) -> str | None:
    percent = result["percent right"]
    score = f"Your model read {percent}% of the hidden digits, and needs more than 95%."
    if percent < 30:
        return f"{score} That is little better than guessing: print the loss, and see whether it falls."
    if percent <= 95:
        return f"{score} It is learning. Try more epochs, another learning rate, or more hidden units."
    return None


train_digit_reader.hints(
    "You need a model, an optimiser, and a loop over epochs with a loop over batches inside it.",
    "One hidden layer of about 50 units is enough, with `SGD` at a rate of 0.5, batches of 50, "
    "and 20 epochs.",
    "In each epoch, for each pair from `shuffled_batches(___)`, call `training_step(___)`. Return the model.",
)
train_digit_reader.mistake(lambda x, labels: None, "Nothing came back. After the loops, return the model.")
train_digit_reader.mistake(
    lambda x, labels: nn.Linear(64, 1), "The last layer needs ten outputs: a logit for each digit."
)
