"""How the exercises of chapter 9 are checked."""

from collections.abc import Callable
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    bools,
    choice,
    exercise,
    floats,
    forbid,
    integer,
    list_of,
    no_loops,
    number,
    only,
    prediction,
    size,
    tensor,
)
from tensorlab.course.checking.plain_data import TensorData

Step = tuple[str, str, str, str]
NO_AUTOGRAD = ("backward", "grad", "requires_grad_")


@exercise(
    inputs=[choice("x ** 2", "x ** 3", "5 - 4 * x"), number(1, 4), choice(0.5, 0.25, 0.125, 0.01)],
    special={
        "`x` is negative or 0": [("x ** 3", -2.0, 0.5), ("x ** 3", 0.0, 2.0)],
        "`step` is tiny": [("x ** 2", 1.2345, 1e-6)],
        "the slope is small": [("x ** 2", 0.0013, 0.5)],
    },
    count=9,
    call=lambda torch, answer, f, x, step: answer(
        {"x ** 2": lambda x: x**2, "x ** 3": lambda x: x**3, "5 - 4 * x": lambda x: 5 - 4 * x}[f], x, step
    ),
)
def slope_by_nudging(f: str, x: float, step: float) -> float:
    return {"x ** 2": 2.0 * x, "x ** 3": 3.0 * x**2 + step**2, "5 - 4 * x": -4.0}[f]


slope_by_nudging.hints(
    "A slope is how far the result moved, divided by how far the input moved.",
    "Call `f` twice. How far apart are `x - step` and `x + step`?",
    "`(f(x + step) - f(___)) / (___)`",
)
slope_by_nudging.mistake(
    lambda f, x, step: (f(x + step) - f(x - step)) / step,
    "That is twice the slope. The two points are more than one `step` apart.",
)
slope_by_nudging.mistake(
    lambda f, x, step: (f(x + step) - f(x)) / step,
    "That nudges one way only. Use a point on each side of `x`.",
)
slope_by_nudging.mistake(
    lambda f, x, step: (f(x + step) - f(x - step)) / 2 * step,
    "`/ 2 * step` divides by 2 and then multiplies by `step`. Add parentheses.",
)


@exercise(
    inputs=[choice("(x * x).sum()", "x.sin().sum()", "x.mean()"), floats("... n")],
    special={
        "only autograd can know the gradient": [("(x.detach() * x).sum()", np.array([1.0, -3.0]))],
        "`x` has no dimensions": [("(x * x).sum()", np.array(300.0))],
    },
    ranks=[0, 1],
    more_edges=["other_dtype"],
    call=lambda torch, answer, f, x: answer(
        {
            "(x * x).sum()": lambda x: (x * x).sum(),
            "x.sin().sum()": lambda x: x.sin().sum(),
            "x.mean()": lambda x: x.mean(),
            "(x.detach() * x).sum()": lambda x: (x.detach() * x).sum(),
        }[f],
        x,
    ),
)
def gradient_at(f: str, x: np.ndarray) -> np.ndarray:
    slopes = {"(x * x).sum()": 2 * x, "x.sin().sum()": np.cos(x), "x.mean()": np.ones_like(x) / x.size}
    return (slopes | {"(x.detach() * x).sum()": x})[f]


@gradient_at.also
def _(result: TensorData, f: str, x: TensorData) -> str | None:
    if x.requires_grad:
        return "The gradient is right, but the caller's `x` is now tracked."
    return None if x.grad is None else "The gradient is right, but it was left in the caller's `x.grad`."


gradient_at.hints(
    "The three steps: track, compute, ask. The answer is then on the tensor that you tracked.",
    "`clone()` makes a copy, and `requires_grad_()` tracks it.",
    "`point = x.clone().___()`, then `f(point).___()`, then return `point.___`.",
)
gradient_at.mistake(
    lambda f, x: f(x.clone().requires_grad_()).backward(),
    "That gives None. `backward()` returns nothing: it leaves the gradient on the tensor that you tracked.",
)
gradient_at.mistake(lambda f, x: f(x).backward(), "`f` was given a tensor that is not tracked.")


@gradient_at.mistake("`requires_grad_()` changes the tensor itself. Make the copy first, and track that.")
def _(f, x):
    f(x.requires_grad_()).backward()
    return x.grad


@exercise(
    inputs=[number(1, 4), number(5, 9), number(1, 3), number(5, 20)],
    examples=[(2.0, 3.0, 1.0, 12.0)],
    special={
        "some values are negative or 0": [
            (-1.5, -2.0, -0.25, -4.0),
            (0.0, 3.0, 1.0, 5.0),
            (2.0, 0.0, 0.0, 1.0),
        ],
        "the fare is exactly right": [(2.0, 3.0, 1.0, 7.0)],
    },
    difficulty=2,
    rules=[only()],
    tolerance=(1e-4, 1e-4),
)
def chain_by_hand(w: float, x: float, b: float, paid: float) -> tuple[float, ...]:
    # For a square, nudging both ways is exact at any distance.
    def loss(w: float, x: float, b: float) -> float:
        return (w * x + b - paid) ** 2

    point = np.array([w, x, b])
    return tuple(float(loss(*(point + nudge)) - loss(*(point - nudge))) / 2 for nudge in np.eye(3))


chain_by_hand.hints(
    "Go forward to find the miss. Then start at the loss, and go back one operation at a time.",
    "The slope for the miss is `2 * miss`. Adding passes that on unchanged, to `b` and to `w * x`.",
    "With `g = 2 * miss`, return `(g * ___, g * ___, g)`. A factor's slope is the other factor.",
)
chain_by_hand.mistake(
    lambda w, x, b, paid: tuple(2 * (w * x + b - paid) * factor for factor in (w, x, 1)),
    "Nudge `w`, and `w * x` moves `x` times as far. Each factor's slope is the other factor.",
)
chain_by_hand.mistake(
    lambda w, x, b, paid: tuple((w * x + b - paid) * factor for factor in (x, w, 1)),
    "All three are half as large as they should be. Look up the slope of `a ** 2`.",
)
chain_by_hand.mistake(
    lambda w, x, b, paid: tuple(2 * (w * x + b - paid) * factor for factor in (x, w, b)),
    "`b` is added, not multiplied, so its own size makes no difference to its slope.",
)
chain_by_hand.mistake(
    lambda w, x, b, paid: (x, w, 1.0), "Those are the slopes of the miss. The square is on the path too."
)


@prediction(difficulty=2)
def predict_gradients() -> dict[str, list[float]]:
    def gradient(f: Callable[[torch.Tensor], torch.Tensor]) -> list[float]:
        x = torch.tensor([1.0, 2.0, 4.0], requires_grad=True)
        f(x).backward()
        return x.grad.tolist()

    return {
        "x.sum()": gradient(lambda x: x.sum()),
        "(5 * x + 7).sum()": gradient(lambda x: (5 * x + 7).sum()),
        "(x * x).sum()": gradient(lambda x: (x * x).sum()),
        "x[0] * x[2]": gradient(lambda x: x[0] * x[2]),
        "x.max()": gradient(lambda x: x.max()),
        "x[[0, 0, 1]].sum()": gradient(lambda x: x[[0, 0, 1]].sum()),
    }


predict_gradients.hints(
    "Every answer has three numbers. An element that makes no difference to the result gets 0.",
    "Write the result out in terms of the elements: the last one is `x[0] + x[0] + x[1]`.",
    "For `x.max()`, raise each element by 0.001 in turn. Which nudge changes the maximum, and by how much?",
)
predict_gradients.mistake(
    {"(5 * x + 7).sum()": [12, 12, 12]},
    "The 7 is there before the nudge and after it, so it adds nothing to the slope.",
)
predict_gradients.mistake(
    {"(x * x).sum()": [1, 2, 4]},
    "`x * x` uses `x` twice, so there are two paths, and their slopes add.",
)
predict_gradients.mistake(
    {"x.max()": [0, 0, 4]},
    "A gradient is not the value. It is how far the result moves for each unit that the element moves.",
)
predict_gradients.mistake(
    {"x[[0, 0, 1]].sum()": [1, 1, 0]},
    "`x[0]` is picked twice, so a nudge to it counts twice.",
)


def _small_weights_and_their_draws(torch, answer, n, scale):
    torch.manual_seed(n)
    weights = answer(n, scale)
    torch.manual_seed(n)
    if isinstance(weights, torch.Tensor) and weights.shape == (n,):
        assert torch.allclose(weights, torch.randn(n) * scale), "The values are not `torch.randn(n) * scale`."
    return weights


@exercise(
    inputs=[size("n"), choice(0.1, 0.01, 0.5, 2.0)],
    kind="repair",
    tracked=True,
    call=_small_weights_and_their_draws,
)
def small_weights(n: int, scale: float) -> np.ndarray:
    return np.zeros(n)


small_weights.accepts(lambda result, n, scale: None)  # The call has compared the values, on the same seed.
small_weights.also(
    lambda result, n, scale: None if result.is_leaf else "Your result is tracked, but it is not a leaf."
)
small_weights.hints(
    "Whatever is computed from a tracked tensor is a result, not a leaf. Here the leaf is what `randn` made.",
    "Do the arithmetic first, on untracked numbers. Switch tracking on last.",
    "`(torch.randn(n) * scale).___()`",
)
small_weights.mistake(
    lambda n, scale: torch.randn(n, requires_grad=True) * scale,
    "The multiplication is recorded, so gradients pass through your result to a leaf that nobody holds.",
)
small_weights.mistake(lambda n, scale: torch.randn(n) * scale, "That is a leaf, but nothing tracks it yet.")
small_weights.mistake(lambda n, scale: torch.randn(n, requires_grad=True), "`scale` has gone missing.")


@exercise(
    inputs=[floats("... n", requires_grad=True, grad=True), floats("... n")],
    examples=[(tensor([1.0, 2.0], requires_grad=True), np.array([0.0, 5.0]))],
    ranks=[0, 1],
    more_edges=["other_dtype"],
    count=6,
    kind="repair",
)
def fresh_gradient(w: np.ndarray, x: np.ndarray) -> np.ndarray:
    return 2 * (np.asarray(w) - x)


fresh_gradient.gradients(lambda w, x: {"w": 2 * (w - x)})
fresh_gradient.hints(
    "`backward` adds to whatever `w.grad` already holds.",
    "Clear it before the backward pass, in the way that also works when there is no gradient yet.",
    "Start the function with `w.grad = ___`.",
)


def _gradient_added_on(w: torch.Tensor, x: torch.Tensor) -> torch.Tensor:
    ((w - x) ** 2).sum().backward()
    return w.grad


fresh_gradient.mistake(_gradient_added_on, "The new gradient has been added to the old one.")


@fresh_gradient.mistake("Before the first backward pass, `w.grad` is None, and None has no `zero_`.")
def _(w, x):
    w.grad.zero_()
    return _gradient_added_on(w, x)


@fresh_gradient.mistake("Clearing afterwards is too late: the old gradient has already been added in.")
def _(w, x):
    gradient = _gradient_added_on(w, x)
    w.grad = None
    return gradient


def _score_with_tracking_on_and_off(torch, answer, x, w, is_train):
    report = {}
    for setting, enabled in (("on", True), ("off", False)):
        torch.set_grad_enabled(enabled)
        scores = answer(x, w, is_train)
        assert w.requires_grad, "Your function switched tracking off for the caller's `w`."
        report[f"called with tracking {setting}"] = {
            "scores": scores,
            "tracked": getattr(scores, "requires_grad", None),
            "tracking afterwards": torch.is_grad_enabled(),
        }
        if is_train and getattr(scores, "requires_grad", False):
            (gradient,) = torch.autograd.grad(scores, w, torch.ones_like(scores), allow_unused=True)
            assert gradient is not None, "Your result is tracked, but no gradient can reach `w` through it."
    return report


@exercise(
    inputs=[floats("n d"), floats("d", requires_grad=True), choice(True, False)],
    more_edges=["other_dtype"],
    count=4,
    call=_score_with_tracking_on_and_off,
)
def score_batch(x: np.ndarray, w: np.ndarray, is_train: bool) -> dict[str, Any]:
    return {
        f"called with tracking {setting}": {
            "scores": x @ w,
            "tracked": is_train,
            "tracking afterwards": enabled,
        }
        for setting, enabled in (("on", True), ("off", False))
    }


score_batch.hints(
    "`is_train` alone should decide whether the product is recorded, and only for that one line.",
    "One of the three switches takes a bool. As a `with` block, it restores the setting at the end.",
    "`with torch.___(is_train):`, and return the product from inside the block.",
)
score_batch.mistake(lambda x, w, is_train: x @ w, "`is_train` makes no difference yet.")
score_batch.mistake(
    lambda x, w, is_train: x @ w if is_train else (x @ w).detach(),
    "If the caller has switched tracking off, `is_train=True` has to switch it on again.",
)


@score_batch.mistake("As a plain call, the switch stays set after your function returns. Use a block.")
def _(x, w, is_train):
    torch.set_grad_enabled(is_train)
    return x @ w


@score_batch.mistake("That always leaves tracking on, but the caller may have had it off. Use a block.")
def _(x, w, is_train):
    torch.set_grad_enabled(is_train)
    scores = x @ w
    torch.set_grad_enabled(True)
    return scores


@prediction(difficulty=2)
def predict_tracking() -> dict[str, bool]:
    w, x = torch.ones(3, requires_grad=True), torch.ones(3)
    results = {
        "x * 2": x * 2,
        "x * w": x * w,
        "w.detach() * x": w.detach() * x,
        "w.detach() * w": w.detach() * w,
        "w.clone()": w.clone(),
        "w > 0": w > 0,
        "w.argmax()": w.argmax(),
        "torch.tensor(w.sum().item())": torch.tensor(w.sum().item()),
    }
    return {code: result.requires_grad for code, result in results.items()}


predict_tracking.hints(
    "One tracked input is enough to make a result tracked.",
    "But only floats can be tracked. What dtype does each result have?",
    "`item()` gives a plain Python number, which remembers nothing. Three of the eight are True.",
)
predict_tracking.mistake(
    {"w.clone()": False},
    "`clone` copies the numbers, but it is an operation like any other, and gradients flow back through it.",
)
predict_tracking.mistake(
    {"w.detach() * w": False},
    "`detach` returns a new tensor. It does nothing to `w`, which is the other factor.",
)
predict_tracking.mistake(
    {"w > 0": True},
    "A bool cannot move by a tiny amount, so it has no slope.",
)
predict_tracking.mistake(
    {"w.argmax()": True},
    "A position is a whole number, and only floats can be tracked.",
)


@exercise(
    inputs=[floats("n", requires_grad=True), floats("n", include=[0])],
    special={
        "an element of `bottom` is tiny, but not 0": [
            (tensor([3.0, 2.0, -1.0, 5.0], requires_grad=True), np.array([1e-12, 0.0, -1e-7, 0.5]))
        ]
    },
    kind="repair",
    difficulty=2,
    backward=True,
    rules=[no_loops],
    extra=True,
)
def safe_ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.array([a / b if b else 0.0 for a, b in zip(top, bottom, strict=True)])


@safe_ratio.gradients
def _(grad: np.ndarray, top: np.ndarray, bottom: np.ndarray) -> dict[str, np.ndarray]:
    # Finite differences would lose the ordinary slopes beside the huge ones.
    return {"top": safe_ratio.reference(grad, bottom)}


safe_ratio.hints(
    "The division by 0 is in the graph, even where its result is not chosen. It must not happen at all.",
    "Use `where` twice: first to replace each 0 in `bottom` by a harmless number, and then on the result.",
    "`safe = torch.where(bottom != 0, bottom, ___)`, then `torch.where(bottom != 0, ___, 0.0)`.",
)
safe_ratio.mistake(
    lambda top, bottom: torch.where(bottom != 0, top / bottom, 0.0),
    "The choice that is not taken gets a gradient of 0, and the division turns that into 0 / 0, "
    "which is `nan`.",
)
safe_ratio.mistake(
    lambda top, bottom: top / torch.where(bottom != 0, bottom, 1.0),
    "The division is safe now, but where `bottom` is 0 the result is `top`. Keep the second `where` too.",
)


@exercise(
    inputs=floats("... n", requires_grad=True),
    special={
        "a value is halfway between two whole numbers": [
            tensor([-1.5, -0.5, 0.5, 1.5, 2.5], requires_grad=True)
        ],
        "a value is whole already, or large": [tensor([0, 3, -70_000.25], requires_grad=True)],
    },
    ranks=[0, 1],
    more_edges=["other_dtype"],
    difficulty=3,
    backward=True,
)
def round_straight_through(x: np.ndarray) -> np.ndarray:
    return np.round(x)


round_straight_through.gradients(lambda upstream, x: {"x": upstream})
round_straight_through.hints(
    "`x` plus a constant has a slope of 1, whatever the constant is.",
    "Which amount, added to `x`, gives `x.round()`? `detach` makes autograd treat it as a constant.",
    "`x + (___ - ___).detach()`",
)
round_straight_through.mistake(
    lambda x: x.round(), "The values are right, but autograd still sees the rounding, whose slope is 0."
)
round_straight_through.mistake(
    lambda x: x.round().detach(), "That cuts every path to `x`. One path, with a slope of 1, has to stay."
)
round_straight_through.mistake(
    lambda x: x.round().detach().requires_grad_(),
    "That starts a new leaf, so the gradient stops there. It has to travel on to `x`.",
)
round_straight_through.mistake(
    lambda x: x + x.round().detach(), "The slope is right, but the values now have an extra `x` in them."
)


@exercise(
    inputs=floats("rows cols", -2, 2, requires_grad=True),
    special={
        "the values are far apart": [tensor([[20.0, 18, 0], [-20, -19, -18]], requires_grad=True)],
        "the values are equal": [tensor([[0.0, 0.0]], requires_grad=True)],
    },
    more_edges=["other_dtype"],
    count=5,
    kind="repair",
    difficulty=2,
    backward=True,
)
def exp_shares(x: np.ndarray) -> np.ndarray:
    return np.stack([np.exp(row) / np.exp(row).sum() for row in x])


exp_shares.hints(
    "`exp` saved its result for the backward pass. What happens to that result next?",
    "`/=` writes in place. `/` makes a new tensor.",
    "`return shares ___ shares.sum(1, keepdim=True)`",
)


@exp_shares.mistake("Writing in place destroys the result that `exp` saved.")
def _(x):
    shares = x.exp()
    shares /= shares.sum(1, keepdim=True)
    return shares


exp_shares.mistake(
    lambda x: x.exp() / x.exp().sum(1, keepdim=True).detach(),
    "The total depends on `x` too. `detach` or `.data` hides that path from the gradient.",
)
exp_shares.mistake(
    lambda x: x.detach().softmax(1),
    "Detaching removes the error by cutting the graph, so nothing reaches `x`.",
)


def _mean_case(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    sizes = tuple(rng.permutation([n, n + 1, n + 2]).tolist())
    axis = int(rng.integers(-3, 3))
    return rng.integers(1, 30, np.delete(sizes, axis)).astype(float), sizes, axis


@exercise(
    cases=_mean_case,
    examples=[
        (np.array([8.0, 20.0]), (2, 4), 1),
        (np.array([2.0, 4.0, 8.0]), (2, 3), 0),
        (np.array([3.0, 6.0, 12.0]), (3, 3), -1),
        (np.array([3.0, 6.0]), (2, 1), 1),
        (np.array(10.0), (5,), 0),
    ],
    special={
        "the gradient is negative, 0 or a fraction": [(np.array([-1.5, 0, 0.25]), (2, 3), -2)],
        "the sizes are equal": [(np.arange(4.0).reshape(2, 2), (2, 2, 2), dim) for dim in (0, 1)],
        "there are many dimensions, and some have size 1": [
            (np.arange(6.0).reshape(1, 2, 3), (1, 2, 4, 3), 2)
        ],
    },
    kind="build",
    difficulty=2,
    rules=[no_loops, forbid(*NO_AUTOGRAD)],
)
def mean_backward(grad: np.ndarray, shape: tuple[int, ...], dim: int) -> np.ndarray:
    return np.stack([grad / shape[dim]] * shape[dim], axis=dim)


mean_backward.hints(
    "Nudge one of four numbers, and their mean moves a quarter as far.",
    "Put the lost dimension back with size 1, and stretch it. `shape[dim]` numbers went into each mean.",
    "`grad.unsqueeze(___).expand(___) / ___`",
)
mean_backward.mistake(
    lambda grad, shape, dim: grad.unsqueeze(dim).expand(shape),
    "That is the backward step of `sum`. A mean also divides.",
)
mean_backward.mistake(
    lambda grad, shape, dim: grad.expand(shape) / shape[dim],
    "`expand` adds dimensions on the left only. The lost dimension has to go back at `dim`.",
)
mean_backward.mistake(
    lambda grad, shape, dim: grad.unsqueeze(dim) / shape[dim],
    "Every element of `x` needs its own slope, so the result must be stretched to the whole `shape`.",
)


def _counting(*sizes: int) -> np.ndarray:
    return np.arange(1.0, np.prod(sizes) + 1).reshape(sizes)


def _broadcast_case(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    sizes = rng.permutation([2, n, n + 1]).tolist()
    original = tuple(int(rng.choice([1, length])) for length in sizes[rng.integers(0, 3) :])
    return rng.integers(-9, 10, sizes).astype(float), original


@exercise(
    cases=_broadcast_case,
    examples=[
        *((_counting(2, 3), original) for original in [(3,), (2, 1), (1, 3), (2, 3), (1, 1), (1,), ()]),
        (_counting(3, 3), (3,)),
        (_counting(1, 3), (3,)),
        (_counting(2, 3, 4), (4,)),
        (_counting(2, 3, 2, 4), (3, 1, 1)),
    ],
    special={
        "`grad` has no dimensions": [(np.array(2.5), ())],
        "a size is 1 in `grad` too": [(_counting(2, 1, 3) / 4, (1, 3)), (_counting(1, 1), (1,))],
        "the sizes are equal": [(_counting(2, 2, 2), shape) for shape in [(2, 1), (1, 2), (2, 1, 2)]],
    },
    kind="build",
    difficulty=3,
    rules=[forbid("sum_to_size", *NO_AUTOGRAD)],
)
def unbroadcast(grad: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    total = np.zeros(shape).ravel()
    source = np.broadcast_to(np.arange(total.size).reshape(shape), grad.shape)
    for position in np.ndindex(grad.shape):
        total[source[position]] += grad[position]
    return total.reshape(shape)


def _leading_summed(grad: torch.Tensor, shape: tuple[int, ...]) -> torch.Tensor:
    while grad.ndim > len(shape):
        grad = grad.sum(0)
    return grad


unbroadcast.hints(
    "Undo the two things one after the other, each with a sum.",
    "A dimension that was added must disappear. One that was stretched must stay, with size 1.",
    "While `grad.ndim > len(shape)`, sum dimension ___. Then sum, with ___, each one where `shape` has a 1.",
)
unbroadcast.mistake(
    _leading_summed, "The added dimensions are gone. Those that were stretched from 1 need adding up too."
)
unbroadcast.mistake(
    lambda grad, shape: grad.sum_to_size(shape) * torch.ones(shape).numel() / grad.numel(),
    "Where paths meet, slopes add. They are not averaged.",
)


@unbroadcast.mistake("Given an empty list of dimensions, `sum` adds up everything. Skip it in that case.")
def _(grad, shape):
    padded = (1,) * (grad.ndim - len(shape)) + shape
    return grad.sum([dim for dim, length in enumerate(padded) if length == 1], keepdim=True).reshape(shape)


def _played(tape: list[Step], leaves: dict[str, float]) -> tuple[list[Step], dict[str, float]]:
    values = dict(leaves)
    for result, sign, left, right in tape:
        values[result] = values[left] * values[right] if sign == "*" else values[left] + values[right]
    return tape, values


def _tape_case(rng: np.random.Generator, n: int) -> tuple[list[Step], dict[str, float]]:
    names, tape = ["a", "b", "c"], []
    for result in "pqrst"[: max(n, 3)]:
        left, right = (str(name) for name in rng.permutation([names[-1], rng.choice(names)]))
        tape.append((result, str(rng.choice(["+", "*"])), left, right))
        names.append(result)
    return _played(tape, {"a": 2.0, "b": -1.5, "c": 0.5})


def _in_another_order(tape: list[Step], values: dict[str, float]) -> tuple[list[Step], dict[str, float]]:
    return tape, dict(reversed(values.items()))


@exercise(
    cases=_tape_case,
    examples=[
        _played([("y", "+", "a", "b")], {"a": 2.0, "b": 3.0}),
        _played([("y", "*", "a", "b")], {"a": 2.0, "b": 3.0}),
        _played([("y", "*", "x", "x")], {"x": 3.0}),
        _played([("y", "+", "x", "x")], {"x": 3.0}),
        _played([("h", "*", "w", "x"), ("y", "+", "h", "w")], {"w": 2.0, "x": 3.0}),
        _played([("unused", "*", "a", "c"), ("y", "*", "a", "b")], {"a": 2.0, "b": 0.0, "c": 5.0}),
        _played([("h", "+", "a", "b"), ("g", "*", "h", "h"), ("f", "*", "g", "h")], {"a": 2.0, "b": 3.0}),
    ],
    special={
        "a name is in no step": [_played([("y", "*", "a", "b")], {"a": 0.125, "spare": 1.0, "b": -0.0625})],
        "two names have the same value": [
            _played([("h", "*", "a", "b"), ("y", "*", "h", "a")], {"a": 1.0, "b": 1.0})
        ],
        "`values` is not in the order of the tape": [
            _in_another_order(*_played([("z", "*", "w", "x"), ("a", "*", "z", "z")], {"w": 2.0, "x": 3.0}))
        ],
    },
    kind="build",
    difficulty=3,
    rules=[only()],
)
def backward_pass(tape: list[Step], values: dict[str, float]) -> dict[str, float]:
    # An imaginary nudge measures a slope with no subtraction, and so with no loss of digits.
    def slope_for(name: str) -> float:
        nudged = {key: complex(value, 1e-20 * (key == name)) for key, value in values.items()}
        for result, sign, left, right in tape:
            value = nudged[left] * nudged[right] if sign == "*" else nudged[left] + nudged[right]
            nudged[result] = value + 1e-20j * (result == name)
        return round(nudged[tape[-1][0]].imag * 1e20, 9)

    return {name: slope_for(name) for name in values}


def _faulty_pass(
    tape: list[Step], values: dict[str, float], *, order: int = -1, keep: int = 1, chain: bool = True
) -> dict[str, float]:
    grads = dict.fromkeys(values, 0.0) | {tape[-1][0]: 1.0}
    for result, sign, left, right in tape[::order]:
        for name, other in ((left, right), (right, left)):
            slope = values[other] if sign == "*" else 1.0
            grads[name] = keep * grads[name] + slope * (grads[result] if chain else 1.0)
    return grads


backward_pass.hints(
    "Start every slope at 0.0, and the last result's at 1.0. Then go through the tape backwards.",
    "A step passes its result's slope to both inputs: as it is for `+`, times the other's value for `*`.",
    "Loop over `reversed(tape)`. For `*`: `grads[left] += grads[result] * values[___]`. So too `right`.",
)
backward_pass.mistake(
    lambda tape, values: _faulty_pass(tape, values, keep=0),
    "A name that is used twice keeps only one of its slopes. Where paths meet, slopes add.",
)
backward_pass.mistake(
    lambda tape, values: _faulty_pass(tape, values, order=1),
    "The tape is being read forwards, so the early steps pass on a slope that has not arrived yet.",
)
backward_pass.mistake(
    lambda tape, values: _faulty_pass(tape, values, chain=False),
    "Each step passes on only its own slope. Multiply it by the slope that has reached its result.",
)


def _parameter(values: Any, gradient: Any) -> TensorData:
    return tensor(values, requires_grad=True, grad=gradient)


@exercise(
    inputs=[list_of(floats("n", requires_grad=True, grad=True), length=(2, 3), vary="n"), number(0.1, 0.9)],
    special={
        "the parameters have different shapes": [
            ([_parameter(1.0, 200.0), _parameter([[1.0, 2], [3, 4]], [[0, -1], [2, 0]])], 3.0)
        ],
        "a gradient is 0, or `rate` is": [
            ([_parameter([1.0], [0.0]), _parameter([2.0], [1.0])], rate) for rate in (0.5, 0.0)
        ],
        "there is one parameter": [([_parameter([1.0], [4.0])], 0.001)],
    },
    count=5,
    difficulty=2,
)
def descent_step(parameters: list[np.ndarray], rate: float) -> None:
    for parameter in parameters:
        parameter -= rate * parameter.grad


@descent_step.also
def _(result: None, parameters: list[TensorData], rate: float) -> str | None:
    return None if all(each.requires_grad for each in parameters) else "The parameters must stay tracked."


descent_step.gradients(lambda parameters, rate: {"parameters": None})
descent_step.hints(
    "It is the end of the taxi loop, done for each tensor in the list.",
    "A tracked leaf can be written to only under `no_grad`, and only `-=` changes the tensor itself.",
    "Under `with torch.no_grad():`, for each `p`: `p -= ___`, and then `p.grad = ___`.",
)


@descent_step.mistake("Autograd refuses to overwrite a tracked leaf while it is recording.")
def _(parameters, rate):
    for parameter in parameters:
        parameter -= rate * parameter.grad


@descent_step.mistake(
    "`p = p - ...` makes a new tensor and points the name at it. The parameter does not change."
)
def _(parameters, rate):
    with torch.no_grad():
        for parameter in parameters:
            parameter = parameter - rate * parameter.grad
            parameter.grad = None


@descent_step.mistake("The step is right, but the next backward pass would add to these old gradients.")
def _(parameters, rate):
    with torch.no_grad():
        for parameter in parameters:
            parameter -= rate * parameter.grad


@descent_step.mistake("That raises the loss, because the gradient points uphill.")
def _(parameters, rate):
    with torch.no_grad():
        for parameter in parameters:
            parameter += rate * parameter.grad
            parameter.grad = None


OUTCOMES = bools("n").then(lambda passed: passed.astype(np.float32))


@exercise(
    inputs=[floats("n", 0.05, 0.95, dtype="float32", requires_grad=True), OUTCOMES],
    special={
        "a chance is very close to 0 or to 1": [
            (tensor([0.00001, 0.99999], requires_grad=True), np.array([1.0, 0.0])),
            (tensor([0.00001] * 12, requires_grad=True), np.ones(12)),
        ],
        "everyone failed": [(tensor([0.25, 0.5], requires_grad=True), np.zeros(2))],
    },
    count=6,
    difficulty=2,
    rules=[no_loops],
    backward=True,
)
def pass_fail_loss(p: np.ndarray, passed: np.ndarray) -> np.ndarray:
    return np.mean([-np.log(chance if did else 1 - chance) for chance, did in zip(p, passed, strict=True)])


pass_fail_loss.hints(
    "First make one tensor that holds, for each student, the chance given to what really happened.",
    "`torch.where` chooses between `p` and `1 - p`. Its condition has to be bool.",
    "`-torch.where(passed == 1, ___, ___).log().mean()`",
)
pass_fail_loss.mistake(
    lambda p, passed: -(passed * p.log()).mean(),
    "Students who failed cost nothing here, so a model that says everyone passes would be perfect.",
)
pass_fail_loss.mistake(
    lambda p, passed: torch.where(passed == 1, p, 1 - p).log().mean(),
    "The log of a chance is negative. The cost is minus that.",
)
pass_fail_loss.mistake(
    lambda p, passed: -torch.where(passed == 1, p, 1 - p).mean().log(),
    "Take the log of each student's chance, and the mean afterwards.",
)


@exercise(
    inputs=[floats("n", 0, 3, dtype="float32"), OUTCOMES, integer(2, 6), number(0.1, 0.5)],
    special={
        "there is one step, or none": [
            (np.array([1.0, 3.0]), np.array([0.0, 1.0]), steps, 2.0) for steps in (0, 1)
        ],
        "there are many steps, and some hours are negative": [
            (np.array([-2.0, 0, 1]), np.array([1.0, 0, 0]), 12, 0.05)
        ],
    },
    edges=["size_one"],
    count=3,
    difficulty=3,
    tolerance=(1e-4, 1e-4),
)
def fit_logistic(hours: np.ndarray, passed: np.ndarray, steps: int, rate: float) -> tuple[float, float]:
    w = b = 0.0
    for _ in range(steps):
        misses = 1 / (1 + np.exp(-(w * hours + b))) - passed
        w, b = w - rate * float(np.mean(misses * hours)), b - rate * float(np.mean(misses))
    return w, b


def _faulty_fit(
    hours: torch.Tensor, passed: torch.Tensor, steps: int, rate: float, *, clear: bool = True, learn: int = 2
) -> tuple[float, float]:
    w, b = (torch.tensor(0.0, requires_grad=True) for _ in range(2))
    for _ in range(steps):
        torch.nn.functional.binary_cross_entropy_with_logits(w * hours + b, passed).backward()
        with torch.no_grad():
            for parameter in [w, b][:learn]:
                parameter -= rate * parameter.grad
                if clear:
                    parameter.grad = None
    return w.item(), b.item()


fit_logistic.hints(
    "It is the taxi loop, with two parameters and another loss: forward, backward, step, clear.",
    "Make `w` and `b` once, before the loop, with `requires_grad=True`. Compute the loss inside it.",
    "At each step: `pass_fail_loss(___, passed).backward()`, then `descent_step([w, b], rate)`. "
    "At the end, use `item()`.",
)
fit_logistic.mistake(
    lambda *arguments: _faulty_fit(*arguments, clear=False),
    "The gradients are never cleared, so each step also repeats all the earlier ones.",
)
fit_logistic.mistake(
    lambda *arguments: _faulty_fit(*arguments, learn=1), "`b` never moves. It is a parameter too."
)
fit_logistic.mistake(
    lambda hours, passed, steps, rate: _faulty_fit(hours, passed, steps, rate * len(hours)),
    "The steps are `n` times too large. The loss is the mean of the costs, not their sum.",
)


@fit_logistic.mistake("`w = b = ...` gives one tensor two names. Each parameter needs a tensor of its own.")
def _(hours, passed, steps, rate):
    w = b = torch.tensor(0.0, requires_grad=True)
    for _ in range(steps):
        torch.nn.functional.binary_cross_entropy_with_logits(w * hours + b, passed).backward()
        with torch.no_grad():
            w -= rate * w.grad
            b -= rate * b.grad
        w.grad = None
    return w.item(), b.item()
