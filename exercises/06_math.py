"""How the exercises of chapter 6 are checked."""

import cmath
import decimal
import math
from collections.abc import Callable

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    choice,
    exercise,
    floats,
    forbid,
    ints,
    no_loops,
    number,
    outcome,
    prediction,
    size,
    smaller_than,
    uses,
)

PRODUCTS = (
    "matmul",
    "mm",
    "bmm",
    "addmm",
    "einsum",
    "linear",
    "inner",
    "tensordot",
    "addbmm",
    "baddbmm",
    "multi_dot",
)


@exercise(
    inputs=[floats("... n"), floats("... n"), number(0.1, 0.9)],
    special={
        "`rate` is 0, negative or above 1": [
            (np.array([1.0, 2.0]), np.array([4.0, -2.0]), rate) for rate in (0, -0.5, 3)
        ]
    },
    ranks=[1, 0, 2],
    more_edges=["other_dtype"],
    count=6,
    kind="repair",
    rules=[no_loops],
)
def nudge_weights(weights: np.ndarray, slopes: np.ndarray, rate: float) -> None:
    for position in np.ndindex(weights.shape):
        weights[position] -= rate * slopes[position]


nudge_weights.hints(
    "The arithmetic is right. Where does its result go, and can the caller see it there?",
    "`=` points a name at a new tensor. You need a form that writes into the old one.",
    "`weights ___ rate * slopes`, with no `return`.",
)
nudge_weights.mistake(
    lambda weights, slopes, rate: None,
    "The caller's tensor has not changed. `weights = ...` only moves the name inside the function.",
)
nudge_weights.mistake(
    lambda weights, slopes, rate: weights - rate * slopes,
    "That returns a new tensor. This function should change the one that it was given, and return nothing.",
)
nudge_weights.mistake(
    lambda weights, slopes, rate: weights.sub_(rate * slopes),
    "The weights are changed correctly. Now leave out the `return`.",
)


@exercise(
    inputs=[floats("height width", dtype="float32"), floats("height width", dtype="float32"), size("frames")],
    special={
        "there are many frames": [
            (np.array([[0.0, 8.0]]), np.array([[4.0, 8.0]]), frames) for frames in (11, 50)
        ]
    },
    sizes={"frames": (2, 6)},
    difficulty=2,
    rules=[no_loops],
)
def cross_fade(first: np.ndarray, last: np.ndarray, frames: int) -> np.ndarray:
    return np.stack([first + (last - first) * frame / (frames - 1) for frame in range(frames)])


cross_fade.hints(
    "The weight varies with the frame, and is the same for every pixel.",
    "`torch.linspace(0, 1, frames)` makes the weights. `lerp` accepts a tensor of them, and broadcasts.",
    "`first.lerp(last, torch.linspace(0, 1, frames)[___])`, where the weights have three dimensions.",
)
cross_fade.mistake(
    lambda first, last, frames: first + (last - first) * torch.arange(frames)[:, None, None] / frames,
    "The fade stops one step before `last`. There is one step fewer than there are frames.",
)
cross_fade.mistake(
    lambda first, last, frames: last.lerp(first, torch.linspace(0, 1, frames)[:, None, None]),
    "The frames are in reverse order. A weight of 0 should give `first`.",
)
cross_fade.mistake(
    lambda first, last, frames: first.lerp(last, torch.linspace(0, 1, frames)),
    "Lined up on the right, the weights meet the width. They need a dimension of their own, in front.",
)


@prediction(difficulty=2)
def predict_result_dtypes() -> dict[str, object]:
    def of(name: str) -> torch.Tensor:
        return torch.ones(2, dtype=getattr(torch, name))

    return {
        "int64 + float32": (of("int64") + of("float32")).dtype,
        "int64 / int64": (of("int64") / of("int64")).dtype,
        "int32 * float16": (of("int32") * of("float16")).dtype,
        "uint8 * 100": (of("uint8") * 100).dtype,
        "uint8 * 1.0": (of("uint8") * 1.0).dtype,
        "float16 + 0.1": (of("float16") + 0.1).dtype,
        "bool + int16": (of("bool") + of("int16")).dtype,
        "int64 *= 0.5": outcome(lambda: of("int64").mul_(0.5).dtype),
    }


predict_result_dtypes.hints(
    "Ask first which kind wins: bool, integer or float. The values never matter.",
    "If a tensor of the winning kind is there, its dtype is the answer. If floats are needed and no float "
    "tensor is there, you get the default dtype.",
    "Only one is an error. It is the one whose result has to go into a storage of a lower kind.",
)
predict_result_dtypes.mistake(
    {"int64 / int64": "float64"},
    "`/` does give floats, but the size of the integers does not matter. You get the default float dtype.",
)
predict_result_dtypes.mistake(
    {"int32 * float16": "float32"},
    "Widths are compared only within a kind. Here just one of the two is a float.",
)
predict_result_dtypes.mistake(
    {"uint8 * 100": "int64"},
    "A Python int is of the same kind as uint8, so it does not widen it, even if the result overflows.",
)
predict_result_dtypes.mistake(
    {"int64 *= 0.5": "float32"},
    "That is what `*` would give. `*=` must write into the storage that is already there.",
)


@exercise(
    inputs=[floats("... n", -6, 6), choice(0.25, 0.5, 2.0), choice(2.0, 4.0)],
    examples=[(np.array([0.2, 0.3, -1.4, 9.0, -9.0, 0.25, 0.75], np.float32), 0.5, 2.0)],
    special={
        "a value is halfway between two multiples": [(np.array([-5.0, -3, -1, 1, 3, 5]), 2, 10)],
        "`step` is not a power of 2": [
            (np.array([0.26, -0.44, 0.04, 3]), 0.1, 0.7),
            (np.array([7.0, -8, 1400]), 5.0, 1000.0),
        ],
        "`step` is tiny": [(np.array([0.0126, -50.0004]), 0.001, 100.0)],
        "a value is far beyond `limit`": [(np.array([1e6, -1e6, 0.4]), 1.0, 1.0)],
    },
    ranks=[1, 0, 2],
    more_edges=["other_dtype"],
    rules=[no_loops],
)
def snap_to_grid(x: np.ndarray, step: float, limit: float) -> np.ndarray:
    snapped = [max(-limit, min(limit, round(value / step) * step)) for value in x.ravel().tolist()]
    return np.reshape(snapped, x.shape).astype(float)


snap_to_grid.hints(
    "`round` knows only whole numbers. So measure `x` in steps, round, and convert back.",
    "`x / step` is how many steps each element is from 0. `clamp(low, high)` deals with the limits.",
    "`((x / step).round() * ___).clamp(___, ___)`",
)
snap_to_grid.mistake(
    lambda x, step, limit: (x / step).round().clamp(-limit, limit),
    "Those are numbers of steps. Convert them back before you apply the limits.",
)
snap_to_grid.mistake(
    lambda x, step, limit: ((x / step).floor() * step).clamp(-limit, limit),
    "That always goes down, as `floor` and `//` do. The nearest multiple may be above.",
)
snap_to_grid.mistake(
    lambda x, step, limit: ((x / step).round() * step).clamp(limit),
    "A single number is the lower end for `clamp`, so everything was raised to `limit`. Give it both ends.",
)
snap_to_grid.mistake(
    lambda x, step, limit: ((x / step + 0.5).floor() * step).clamp(-limit, limit),
    "Only the ties are wrong. Adding a half sends them all up, and `round` sends each to its even neighbour.",
)


@exercise(
    inputs=[floats("objects 2", -1000, 1000)] * 2,
    examples=[(np.array([[2.7, -0.5], [-3.2, 0.1]]), np.array([[4.2, 0.5], [-1.7, 0.9]]))],
    special={"a coordinate is whole already": [(np.array([[-2.0, 3.0]]), np.array([[-1.0, 4.0]]))]},
    rules=[no_loops],
    extra=True,
)
def pixel_box(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.vectorize(math.floor)(low), np.vectorize(math.ceil)(high)


pixel_box.hints(
    "The box may only grow. So one corner always goes down, and the other always goes up.",
    "`floor` goes down and `ceil` goes up. Their results are still floats.",
    "`return low.___().long(), high.___().long()`",
)
pixel_box.mistake(
    lambda low, high: (low.long(), high.ceil().long()),
    "A cast goes towards zero, which moves a negative coordinate up. `floor` always goes down.",
)
pixel_box.mistake(
    lambda low, high: (low.floor().long(), high.floor().long() + 1),
    "Adding 1 is too much for a coordinate that is whole already. `ceil` leaves such a number as it is.",
)
pixel_box.mistake(
    lambda low, high: (low.floor(), high.ceil()), "The values are right, but they are still floats."
)


@exercise(
    inputs=ints("n", -800, 800),
    cases=lambda rng, n: rng.integers(-800 * n, 800 * n, (2, 3)) * n,
    examples=[np.array([350, -350, 90, -90]), np.array([180, -180, 179, -181, 0, 360, 540, -540])],
    special={"an angle is very many turns": [np.array([10**5 + 1, -(10**5) - 1, 10**12 + 7, -(10**12) - 7])]},
    count=4,
    kind="repair",
    difficulty=2,
    rules=[no_loops],
)
def wrap_degrees(angles: np.ndarray) -> np.ndarray:
    in_range = {angle % 360: angle for angle in range(-180, 180)}
    return np.reshape([in_range[angle % 360] for angle in angles.flat], angles.shape)


wrap_degrees.hints(
    "A whole turn is 360, so that is the number to divide by. Which remainder ignores the angle's sign?",
    "`% 360` gives 0 to 359. That range has the right width, but starts 180 too high.",
    "Shift up, wrap, and shift back: `(angles + ___) % 360 - ___`.",
)
wrap_degrees.mistake(
    lambda angles: angles % 360,
    "Those are the right directions, but from 0 to 359. Half of them are too high.",
)
wrap_degrees.mistake(
    lambda angles: (angles + 180).fmod(360) - 180,
    "That works down to -180. Below it, `fmod` keeps the minus sign, and the result is out of range.",
)
wrap_degrees.mistake(
    lambda angles: angles % 360 - 180,
    "The range is right, but every angle now points the opposite way. Undo the shift before you wrap.",
)


@exercise(
    inputs=[floats("... n", 0, 100, include=[0, 0.004]), choice(0.001, 0.01, 2.0)],
    special={
        "the powers are tiny or huge": [(np.array([0, 1e-25, 1e-20, 1e-15, 1e-9, 1e12]), 1e-20)],
        "nothing is silent": [(np.array([0.5, 40]), 1)],
    },
    ranks=[0, 1],
    more_edges=["other_dtype"],
    rules=[no_loops],
)
def decibels(power: np.ndarray, quietest: float) -> np.ndarray:
    return np.reshape([10 * math.log10(max(value, quietest)) for value in power.flat], power.shape)


decibels.hints(
    "Deal with the silence before you take the logarithm.",
    "`clamp(min=...)` raises whatever is too small. There are three logarithms: choose the one for base 10.",
    "`10 * power.clamp(___).___()`",
)
decibels.mistake(
    lambda power, quietest: 10 * power.clamp(min=quietest).log(), "Plain `log` has the base e, not 10."
)
decibels.mistake(
    lambda power, quietest: 10 * (power + quietest).log10(),
    "Adding `quietest` avoids `-inf`, but makes every sound louder. Only the quiet ones should change.",
)
decibels.mistake(
    lambda power, quietest: (10 * power.log10()).clamp(min=quietest),
    "`quietest` is a power, and you have compared it with decibels.",
)


CHANCES = np.array([*np.logspace(-10, -0.5, 20), 0.5], np.float32)


@exercise(
    inputs=[
        floats("parts", -10, -0.31, dtype="float32").then(lambda exponent: 10**exponent),
        choice(1, 3, 50, 1000),
    ],
    cases=lambda rng, n: (10 ** rng.uniform(-10, -0.31, (2, 3)), n),
    examples=[(np.array([1e-9, 0.5], np.float32), 2)],
    special={"there is one use, or very many": [(CHANCES, n) for n in (1, 10**4, 10**6)]},
    count=4,
    kind="repair",
    difficulty=2,
    rules=[no_loops],
    tolerance=(1e-4, 0),
)
def chance_of_any(p: np.ndarray, n: int) -> np.ndarray:
    # The first failure comes at exactly one use, and adding those chances up subtracts nothing.
    with decimal.localcontext(prec=40):  # With enough digits, the plain formula is exact.
        chances = [float(1 - (1 - decimal.Decimal(risk)) ** n) for risk in p.ravel().tolist()]
    return np.reshape(chances, p.shape)


chance_of_any.hints(
    "Digits are lost twice: when `1 - p` is stored, and when a result near 1 is subtracted from 1.",
    "The formula is `1 - exp(n * log(1 - p))`. One function replaces `log(1 + x)`, and one `exp(x) - 1`.",
    "`-torch.expm1(n * torch.log1p(___))`",
)
chance_of_any.mistake(
    lambda p, n: 1 - torch.exp(n * torch.log1p(-p)),
    "Tiny chances are still lost. A number very near 1 is stored somewhere, and then subtracted from 1.",
)
chance_of_any.mistake(
    lambda p, n: -torch.expm1(n * torch.log(1 - p)),
    "Tiny chances are still lost: `1 - p` is rounded before the logarithm sees it.",
)
chance_of_any.mistake(
    lambda p, n: torch.expm1(n * torch.log1p(-p)),
    "The digits are right, and the sign is wrong. `expm1(x)` is `exp(x) - 1`, and you need `1 - exp(x)`.",
)
chance_of_any.mistake(
    lambda p, n: n * p, "`n * p` is close for tiny chances, but too large for others. It can even pass 1."
)
chance_of_any.mistake(
    lambda p, n: (n * p).clamp(max=1),
    "`n * p` is close only for tiny chances. It counts a run with two failures twice.",
)


@exercise(
    inputs=[floats("n", 0, 10), floats("n", -360, 360)],
    tolerance=(1e-4, 1e-4),
    rules=[no_loops],
    extra=True,
)
def from_polar(distances: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    points = (
        cmath.rect(distance, math.radians(angle)) for distance, angle in zip(distances, degrees, strict=True)
    )
    return np.array([[point.real, point.imag] for point in points])


from_polar.hints(
    "`cos` and `sin` give the point on a circle of radius 1. Multiply that point by the distance.",
    "They need radians. 180 degrees are `torch.pi` radians. `stack` puts two results together.",
    "`angles = degrees * ___`, then `torch.stack([distances * angles.cos(), ___], dim=___)`.",
)
from_polar.mistake(
    lambda distances, degrees: distances[:, None] * torch.stack([degrees.cos(), degrees.sin()], 1),
    "`cos` and `sin` take radians, and these angles are in degrees.",
)


@from_polar.mistake("x and y have changed places. `cos` gives x, and `sin` gives y.")
def _(distances, degrees):
    angles = degrees * torch.pi / 180
    return distances[:, None] * torch.stack([angles.sin(), angles.cos()], 1)


@exercise(
    inputs=floats("n 2"),
    examples=[np.array([[3, 4], [0, -2], [-1, 0], [-3, -3], [0, 0]], np.float32)],
    special={
        "a point is on an axis": [np.array([[0.0, 3], [2, 0], [-7, 0]])],
        "a point is very near or very far": [np.array([[0.003, 0.004], [-3e6, 4e6]])],
    },
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops],
)
def to_polar(points: np.ndarray) -> np.ndarray:
    return np.array([[math.hypot(x, y), math.atan2(y, x)] for x, y in points])


def _polar(points: torch.Tensor, angle: Callable[..., torch.Tensor], dim: int = 1) -> torch.Tensor:
    x, y = points.unbind(1)
    return torch.stack([(x**2 + y**2).sqrt(), angle(x, y)], dim)


to_polar.hints(
    "Take the two columns apart, work out the two new ones, and put those together.",
    "`unbind` and `stack` from chapter 5. The distance is the square root of `x**2 + y**2`.",
    "`x, y = points.unbind(1)`, then `torch.stack([distance, torch.atan2(___, ___)], dim=___)`.",
)
to_polar.mistake(
    lambda points: _polar(points, lambda x, y: torch.atan2(x, y)),
    "The distances are right. `atan2` takes y first.",
)
to_polar.mistake(
    lambda points: _polar(points, lambda x, y: torch.atan(y / x)),
    "Dividing loses the signs, so a point on the left gets the angle of the opposite point, on the right.",
)
to_polar.mistake(
    lambda points: _polar(points, lambda x, y: torch.atan2(y, x), dim=0),
    "That is a row of distances and a row of angles. Each point should have a row.",
)


@exercise(
    inputs=floats("... n"),
    examples=[np.array([-200, -100, 0, 1, 100, 200], np.float32)],
    special={"a result is close to 0 or to 1": [np.array([-20.0, -13, -9, -7, 7, 9, 20])]},
    ranks=[1, 0, 2],
    more_edges=["other_dtype"],
    kind="build",
    rules=[no_loops, forbid("sigmoid", "tanh", "expit")],
    tolerance=(1e-4, 1e-6),
)
def sigmoid_by_hand(x: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(x.astype(float) / 2)) / 2


sigmoid_by_hand.hints(
    "Write the sentence as a formula, from the inside out: the power, the sum, and then the division.",
    "e to the power `y` is `torch.exp(y)`.",
    "`1 / (___ + torch.exp(___))`",
)
sigmoid_by_hand.mistake(
    lambda x: 1 / (1 + torch.exp(x)), "The curve is reversed: large scores give 0. Look at the exponent."
)
sigmoid_by_hand.mistake(
    lambda x: x.exp() / (1 + x.exp()),
    "In exact maths that is the same. But a large score overflows both parts, and `inf / inf` is `nan`.",
)
sigmoid_by_hand.mistake(
    lambda x: 1 / 1 + torch.exp(-x), "Division comes before addition, so the sum needs parentheses."
)


def _use_the_switch(torch, answer, threshold, sharpness, x):
    switch = answer(threshold, sharpness)
    if not isinstance(switch, torch.nn.Module):
        found = "the class itself" if isinstance(switch, type) else type(switch).__name__
        raise TypeError(f"The result should be an object of a class that is an `nn.Module`, not {found}.")
    answer(threshold + 1, sharpness + 1)  # Making a second switch must not change the first.
    used = []
    for part in switch.modules():
        if isinstance(part, torch.nn.Sigmoid):
            part.forward = lambda input, own=part.forward: used.append(True) or own(input)
    result = switch(x)
    if not used:
        raise ValueError("The model should store an `nn.Sigmoid` in `self`, and call it in `forward`.")
    return result


@exercise(
    inputs=[number(-3, 3), number(-2, 2), floats("...")],
    difficulty=2,
    call=_use_the_switch,
    extra=True,
)
def soft_switch(threshold: float, sharpness: float, x: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(sharpness * (x - threshold) / 2)) / 2


soft_switch.hints(
    "Start from a copy of `CatDetector`. Like `Scaler`, "
    "your class also has to keep the numbers that it is given.",
    "`__init__(self, threshold, sharpness)` stores both numbers and an `nn.Sigmoid()`. "
    "`forward` uses all three.",
    "In `forward`: `return self.squash(___)`. In the function: `return Switch(___, ___)`, "
    "to make one object.",
)
soft_switch.mistake(
    lambda threshold, sharpness: lambda x: torch.sigmoid(sharpness * (x - threshold)),
    "That is a plain function. Write a class that is a kind of `nn.Module`, and return an object of it.",
)
soft_switch.mistake(
    lambda threshold, sharpness: torch.nn.Sigmoid(),
    "That is only the sigmoid. Your own class must apply `threshold` and `sharpness` before it.",
)


@exercise(
    inputs=[floats("customers cakes", 0), floats("cakes ingredients", 0), floats("ingredients", 1, 9)],
    special={
        "a cost is negative, and a customer wants nothing": [
            (np.array([[0.0, 0], [1.5, 2]]), np.array([[1.0, 2], [0, 3]]), np.array([1.0, -4]))
        ]
    },
    more_edges=["other_dtype"],
    rules=[no_loops],
)
def shopping_bills(orders: np.ndarray, recipes: np.ndarray, costs: np.ndarray) -> np.ndarray:
    cake_costs = [sum(recipe * costs) for recipe in recipes]
    return np.array([sum(order * cake_costs) for order in orders])


shopping_bills.hints(
    "Write the three shapes in a row, with names. Which names meet, and which should be left?",
    "`[customers, cakes] @ [cakes, ingredients]` is how much of each ingredient each customer needs.",
    "Two products: `orders @ ___ @ ___`.",
)
shopping_bills.mistake(
    lambda orders, recipes, costs: orders @ recipes * costs,
    "That is the cost of each ingredient for each customer. `*` multiplies, but does not add up.",
)
shopping_bills.mistake(
    lambda orders, recipes, costs: recipes @ costs,
    "That is the cost of one of each cake. Now use the orders.",
)


@exercise(
    inputs=[floats("n k"), floats("k m")],
    more_edges=["other_dtype"],
    kind="build",
    difficulty=2,
    rules=[no_loops, forbid(*PRODUCTS, "mv", "addmv", "dot", "vdot", "vecdot")],
)
def matmul_by_hand(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.array([[sum(row * column) for column in b.T] for row in a])


matmul_by_hand.hints(
    "Three loops need three dimensions. First get every `a[i, step] * b[step, j]` into one tensor.",
    "Aim for the shape `[n, k, m]`. `b` already lines up with its last two sizes, and `a` needs a 1.",
    "`(a[:, :, ___] * b).sum(___)`",
)
matmul_by_hand.mistake(
    lambda a, b: a * b, "`*` pairs elements in the same position. Here every row must meet every column."
)
matmul_by_hand.mistake(
    lambda a, b: (a[:, :, None] * b).sum(2),
    "The products are right, and have shape `[n, k, m]`. It is `k` that should disappear.",
)
matmul_by_hand.mistake(
    lambda a, b: (a[:, None] * b).sum(2),
    "`[n, 1, k]` against `[k, m]` lines `k` up with `m`. The two `k` dimensions must meet.",
)


@exercise(
    inputs=[floats("batch inputs"), floats("outputs inputs"), floats("outputs", nonzero=True)],
    special={
        "the values are large": [
            (np.array([[300.0, -20]]), np.array([[50.0, 1], [-50, 1], [0, 0]]), np.array([0.5, 7, 0]))
        ]
    },
    more_edges=["other_dtype"],
    rules=[no_loops, forbid("linear")],
)
def dense_layer(x: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    return np.array(
        [[max(0.0, sum(sample * row) + b) for row, b in zip(weight, bias, strict=True)] for sample in x]
    )


dense_layer.hints(
    "Three steps: a product, a sum that broadcasts, and an activation.",
    "The two `in` sizes must meet in the middle, so one matrix needs `t()`. `relu` removes the negatives.",
    "`(x @ ___ + bias).___()`",
)
dense_layer.mistake(
    lambda x, weight, bias: (x @ weight + bias).relu(),
    "`@` uses the columns of its right side, and each output's weights are stored as a row.",
)
dense_layer.mistake(lambda x, weight, bias: x @ weight.t() + bias, "The negative results are still there.")
dense_layer.mistake(
    lambda x, weight, bias: (x @ weight.t()).relu() + bias,
    "The bias should be added before the negatives are removed.",
)


@prediction(difficulty=2)
def predict_matmul_shapes() -> dict[str, list[int] | str]:
    def shape(name: str, a: list[int], b: list[int]) -> list[int] | str:
        return outcome(lambda: list(getattr(torch, name)(torch.ones(a), torch.ones(b)).shape))

    pairs = [
        ([2, 3], [3, 4]),
        ([3, 4], [2, 3]),
        ([2, 3], [3]),
        ([3], [3]),
        ([2, 3], [1, 4]),
        ([7, 2, 3], [3, 4]),
        ([7, 1, 2, 3], [5, 3, 4]),
    ]
    products = {f"{a} @ {b}": shape("matmul", a, b) for a, b in pairs}
    return products | {"mm([7, 2, 3], [3, 4])": shape("mm", [7, 2, 3], [3, 4])}


predict_matmul_shapes.hints(
    "Find the two inner sizes. They must be equal, and they disappear.",
    "A vector has only an inner size, so it leaves nothing behind. Sizes before the last two broadcast.",
    "A 0-d result has the shape `[]`. Three of the eight are errors.",
)
predict_matmul_shapes.mistake(
    {"[2, 3] @ [1, 4]": [2, 4]},
    "The inner sizes do not broadcast. They must be equal, even if one of them is 1.",
)
predict_matmul_shapes.mistake(
    {"[3] @ [3]": [1]},
    "A dot product is a single number, with no dimension left at all.",
)
predict_matmul_shapes.mistake(
    {"mm([7, 2, 3], [3, 4])": [7, 2, 4]},
    "`@` would give that. `mm` takes only matrices, with exactly two dimensions.",
)
predict_matmul_shapes.mistake(
    {"[2, 3] @ [3]": [2, 1]},
    "A vector has no outer size to leave behind, not even a 1. Two baskets gave a plain list of two bills.",
)


@exercise(
    inputs=[floats("... n d"), floats("... m d")],
    ranks=[0, 1, 2],
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops],
)
def attention_scores(queries: np.ndarray, keys: np.ndarray) -> np.ndarray:
    return np.einsum("...id,...jd->...ij", queries, keys) / math.sqrt(queries.shape[-1])


attention_scores.hints(
    "It is the viewers and the films again, with batch dimensions in front, which `@` handles by itself.",
    "The keys need the shape `[..., d, m]`. Count from the end, both to transpose and to find `d`.",
    "`queries @ keys.transpose(___, ___) / queries.shape[___] ** 0.5`",
)
attention_scores.mistake(
    lambda queries, keys: queries @ keys.t() / queries.shape[-1] ** 0.5,
    "`t()` works only on two dimensions. Name the two that you want to swap.",
)
attention_scores.mistake(
    lambda queries, keys: queries @ keys.transpose(-2, -1), "The dot products are right, but not scaled."
)
attention_scores.mistake(
    lambda queries, keys: queries @ keys.transpose(-2, -1) / queries.shape[-1],
    "That divides by `d`, not by its square root.",
)
attention_scores.mistake(
    lambda queries, keys: queries @ keys.transpose(1, 2) / queries.shape[-1] ** 0.5,
    "Dimensions 1 and 2 are the last two only if there is exactly one batch dimension. Count from the end.",
)


@exercise(
    inputs=[floats("n d", nonzero=True), floats("m d", nonzero=True)],
    special={
        "some elements are 0, or the rows are long": [
            (np.array([[0.0, 3], [3e5, -4e5]]), np.array([[2.0, 0], [0, 3], [-6e5, 8e5]]))
        ]
    },
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops, forbid("cosine_similarity")],
)
def cosine_table(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.array([[sum(p * q) / math.hypot(*p) / math.hypot(*q) for q in b] for p in a])


def _unit_rows(x: torch.Tensor) -> torch.Tensor:
    return x / (x**2).sum(1, keepdim=True).sqrt()


cosine_table.hints(
    "Divide every row by its own length first. Then it is every row against every row.",
    "The lengths of the rows of `a`, as a column, are `(a**2).sum(1, keepdim=True).sqrt()`.",
    "`a = a / ___`, the same for `b`, and then `a @ ___`.",
)
cosine_table.mistake(
    lambda a, b: a @ _unit_rows(b).t(), "The lengths of `b` are used, but those of `a` are not."
)
cosine_table.mistake(
    lambda a, b: a @ b.t() / (a**2).sum(1, keepdim=True) / (b**2).sum(1),
    "Those are the squares of the lengths. Take their square roots.",
)
cosine_table.mistake(
    lambda a, b: a @ b.t() / (a**2).sum().sqrt() / (b**2).sum().sqrt(),
    "That is one length for each whole table. Each row has its own.",
)
cosine_table.mistake(
    lambda a, b: a @ b.t() / ((a**2).sum(1).sqrt() * (b**2).sum(1).sqrt()),
    "The lengths of `a` belong to the rows of the table, so they have to be a column.",
)


def _points_and_neighbors(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Points that nearly coincide, so that rounding makes some distances negative."""
    points = rng.uniform(-5, 5, (4 * n, 3))
    return points.astype(np.float32), (points + rng.normal(0, 1e-5, points.shape)).astype(np.float32)


# Expanding the square loses digits where two points are close.
@exercise(
    inputs=[floats("n d", dtype="float32"), floats("m d", dtype="float32")],
    cases=_points_and_neighbors,
    special={
        "the points have many coordinates": [(np.eye(4, 16), np.eye(5, 16, 2) * 3)],
        "the points are at the origin": [(np.zeros((2, 3)), np.zeros((4, 3)))],
        "the points are far apart": [(np.array([[300.0, 0]]), np.array([[0.0, 400], [-500, 0]]))],
    },
    count=5,
    difficulty=3,
    rules=[
        no_loops,
        uses(*PRODUCTS),
        forbid("cdist"),
        smaller_than("a tensor of shape `[n, m, d]`", lambda a, b: len(a) * b.size),
    ],
    tolerance=(1e-4, 3e-4),
)
def squared_distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.array([[math.dist(p, q) ** 2 for q in b] for p in a])


@squared_distances.also
def _(result, a, b) -> str | None:
    if (result.values < 0).any():
        return "Rounding has left a squared distance just below 0, and its square root would be `nan`."
    if not (a.values.any() or b.values.any()) and (result.values > 1e-6).any():
        return "These points are in the same place, so their distance should be 0, and not just small."
    return None


squared_distances.hints(
    "Summed over the coordinates, a² is a point's dot product with itself, and ab is that of two points.",
    "The three terms have the shapes `[n, 1]`, `[n, m]` and `[m]`. Only the middle one needs `@`.",
    "`(a**2).sum(1, keepdim=True) - 2 * ___ + ___`, and then `clamp`.",
)
squared_distances.mistake(
    lambda a, b: ((a**2).sum(1) - 2 * a @ b.t() + (b**2).sum(1)).clamp(min=0),
    "The squares of `a` belong to the rows of the result, so they must be a column.",
)
squared_distances.mistake(
    lambda a, b: ((a**2).sum(1, keepdim=True) - a @ b.t() + (b**2).sum(1)).clamp(min=0),
    "The middle term has lost its 2.",
)
squared_distances.mistake(
    lambda a, b: ((a**2).sum(1, keepdim=True) - 2 * a @ b.t() + (b**2).sum(1)).clamp(min=0).sqrt(),
    "Those are the distances. This exercise asks for their squares.",
)
