"""How the exercises of the welcome are checked."""

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import exercise, floats, ints, prediction


@exercise(
    inputs=ints("n"),
    examples=[np.array([3, 5, 8])],
    special={"the numbers are fractions": [np.array([1.25, -0.5, 0, 300])]},
    sizes={"n": (4, 8)},
    more_edges=["other_dtype"],
)
def double(x: np.ndarray) -> np.ndarray:
    return np.array([value + value for value in x])


double.hints(
    "Twice as large means multiplied by 2.",
    "`*` between a tensor and a number multiplies every number in the tensor.",
    "`return x * ___`",
)
double.mistake(lambda x: x + 2, "That adds 2 to each number. Doubling multiplies.")
double.mistake(lambda x: x**2, "That squares each number. `**` is a power, and `*` multiplies.")
double.mistake(
    lambda x: x.double(), "The method `.double()` has nothing to do with doubling, as chapter 1 will show."
)


@exercise(
    inputs=floats("n", -20, 40),
    special={"it is very cold or very hot": [np.array([-273.15, -40, 100, 5500.5])]},
    more_edges=["other_dtype"],
    kind="repair",
)
def to_fahrenheit(celsius: np.ndarray) -> np.ndarray:
    return np.array([degrees * 9 / 5 + 32 for degrees in celsius])


to_fahrenheit.hints(
    "The two steps are right, but their order is not.",
    "Python does what is in parentheses first. Without them, `*` comes before `+`.",
    "`return celsius * ___ + ___`",
)
to_fahrenheit.mistake(lambda celsius: (celsius + 32) * 1.8, "That adds first. Multiply first, and then add.")
to_fahrenheit.mistake(
    lambda celsius: celsius + 32 * 1.8, "That multiplies the 32. It is `celsius` that should be multiplied."
)


@prediction()
def predict_product() -> torch.Tensor:
    return torch.tensor([1, 2, 3]) * torch.tensor([4, 5, 6])


predict_product.hints(
    "`*` treats two tensors as `+` does.",
    "The numbers are paired by position: first with first, and second with second.",
    "There are three numbers, and the first is 1 × 4: `return [4, ___, ___]`",
)
predict_product.mistake(32, "The three products are not added up. Each keeps its own position.")
predict_product.mistake([5, 7, 9], "Those are the sums, and `*` multiplies.")
