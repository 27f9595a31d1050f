"""How the exercises of chapter 2 are checked."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    choice,
    exercise,
    floats,
    forbid,
    integer,
    ints,
    ndarray,
    no_loops,
    number,
    outcome,
    prediction,
    size,
    tensor,
    uses,
)

DRAWS = 400  # For each unit of a case's size, which runs from 2 to 6.
FAIR_DRAWS = [no_loops, forbid("manual_seed", "seed")]


def _is_misshapen(shares_seen: np.ndarray, shares_due: np.ndarray, count: int) -> bool:
    """Whether two cumulative distributions differ. Chance alone does this under once in a million times."""
    return bool(np.abs(shares_seen - shares_due).max() > 2.7 / math.sqrt(count))


def _does_not_follow(draws: np.ndarray, share_below: Callable[[float], float]) -> bool:
    due = np.array([share_below(draw) for draw in np.sort(draws, axis=None)])
    return _is_misshapen(np.arange(1, draws.size + 1) / draws.size, due, draws.size)


def _is_out_of_proportion(draws: np.ndarray, weights: np.ndarray) -> bool:
    seen = np.bincount(draws.ravel(), minlength=len(weights))
    due = draws.size * weights / weights.sum()
    if _is_misshapen(seen.cumsum() / draws.size, due.cumsum() / draws.size, draws.size):
        return True
    # Pearson's test sees a few outcomes that are too rare or too common. Its cube root is nearly normal.
    misses = ((seen - due) ** 2)[due >= 10] / due[due >= 10]
    spread = 2 / (9 * max(misses.size, 1))
    return bool(misses.size and misses.mean() ** (1 / 3) > 1 - spread + 5 * math.sqrt(spread))


def _pattern_in(draws: np.ndarray) -> str | None:
    """Independent draws are unrelated to the draws any fixed distance later."""
    centered = draws.ravel() - draws.mean()
    if not centered.any():
        return None
    echoes = np.correlate(centered, centered, "full")[centered.size :] / (centered @ centered)
    if np.abs(echoes).max() > 7 / math.sqrt(centered.size):
        return "Your values follow a pattern. Each should be drawn independently of the others."
    return None


@exercise(
    inputs=choice(*(floats("...", dtype=name).then(ndarray) for name in ("float64", "float32"))),
    examples=[ndarray([[1, 2, 3], [4, 5, 6]])],
    special={
        "the array has no dimensions": [ndarray(2.5)],
        "the array is empty": [ndarray(np.zeros((0, 3)))],
        "the array has a small dtype": [
            ndarray(np.array([0, 200], np.uint8)),
            ndarray(np.array([0.5], np.float16)),
        ],
        "the integers are large": [ndarray([-(10**12), 70_001])],
    },
    ranks=[1, 2, 3],
    copies=True,
)
def from_measurements(array: np.ndarray) -> np.ndarray:
    return array.astype(np.float32)


from_measurements.hints(
    "Unless you name a dtype, the tensor keeps the ndarray's dtype.",
    "`torch.tensor` always copies, and takes a `dtype`.",
    "`torch.tensor(array, dtype=___)`",
)
from_measurements.mistake(
    lambda array: torch.tensor(array), "An ndarray keeps its own dtype unless you ask for another."
)
from_measurements.mistake(
    lambda array: torch.from_numpy(array).float(),
    "`from_numpy` shares memory, and `.float()` copies only if the dtype has to change.",
)


@prediction(difficulty=2)
def predict_sharing() -> dict[str, list[int]]:
    array = np.array([1, 2])
    a = torch.from_numpy(array)
    tensors = {"b": torch.tensor(array), "a": a, "c": a, "d": a.clone(), "e": a + 0}
    array[0] = 9
    tensors["c"] += 10
    return {name: value.tolist() for name, value in tensors.items()}


predict_sharing.hints(
    "Count the storages. For each line, ask whether it makes a new one or uses an old one.",
    "`from_numpy` and `=` share. `tensor`, `clone` and ordinary arithmetic make new storages.",
    "`array`, `a` and `c` are one storage, and both of the last two lines write to it.",
)
predict_sharing.mistake(
    {"a": [9, 2]},
    "`c += 10` works in place, and `c` is another name for `a`.",
)
predict_sharing.mistake(
    {"a": [11, 12], "c": [11, 12]},
    "`from_numpy` does not copy, so the write to `array` reaches the tensor.",
)
predict_sharing.mistake(
    {"e": [19, 12]},
    "`a + 0` has the values that `a` had, but arithmetic always makes a new tensor.",
)


@exercise(inputs=ints("..."), ranks=[1, 2, 3], kind="repair", copies=True)
def snapshot_and_reset(counters: np.ndarray) -> np.ndarray:
    saved = counters.copy()
    counters[...] = 0
    return saved


snapshot_and_reset.hints(
    "How many tensors are there after `saved = counters`?",
    "`=` gives a second name to the same tensor. You need a second tensor.",
    "`saved = counters.___()`",
)
snapshot_and_reset.mistake(
    lambda counters: counters.fill_(0), "What you return is `counters` itself, so it has been zeroed too."
)
snapshot_and_reset.mistake(
    lambda counters: counters.clone(),
    "The caller's tensor was not reset. `counters = ...` only moves a name; `fill_` writes in place.",
)


@exercise(inputs=[size("height"), size("width"), integer(0, 255)], rules=[no_loops])
def gray_canvas(height: int, width: int, level: int) -> np.ndarray:
    return np.array([[[level] * 3] * width] * height, np.uint8)


gray_canvas.hints(
    "You know the shape, the one value and the dtype.",
    "`torch.full` takes the shape as a tuple, then the value, then `dtype=`.",
    "`torch.full((___), level, dtype=___)`",
)
gray_canvas.mistake(
    lambda height, width, level: torch.full((height, width, 3), level),
    "`full` takes its dtype from the value, and a Python int means int64.",
)
gray_canvas.mistake(
    lambda height, width, level: torch.full((width, height, 3), level, dtype=torch.uint8),
    "A shape counts the rows first, so the height comes before the width.",
)
gray_canvas.mistake(
    lambda height, width, level: torch.ones(height, width, 3) * level,
    "`ones` is float32 unless you ask for another dtype.",
)


@exercise(
    inputs=[size("classes"), number(0.05, 0.9)],
    examples=[(2, 0.5)],
    special={
        "`smoothing` is 0 or 1, or close to it": [(3, 0.0), (3, 1.0), (4, 0.002)],
        "there are many classes": [(17, 0.1)],
    },
    difficulty=2,
    rules=[no_loops],
)
def smoothed_targets(classes: int, smoothing: float) -> np.ndarray:
    table = np.full((classes, classes), smoothing / classes)
    for row in range(classes):
        table[row, row] += 1 - smoothing
    return table


smoothed_targets.hints(
    "The table is a sum of two things: what the diagonal keeps, and a share that everyone gets.",
    "Multiplying `eye` changes only the diagonal. Adding a number changes every element.",
    "`torch.eye(classes) * (___) + ___ / classes`",
)
smoothed_targets.mistake(
    lambda classes, smoothing: torch.eye(classes) * (1 - smoothing) + smoothing,
    "Every class got the whole of `smoothing`. They have to share it.",
)
smoothed_targets.mistake(
    lambda classes, smoothing: torch.eye(classes) + smoothing / classes,
    "The shares are right, but nothing was taken from the diagonal, so the rows add up to more than 1.",
)


@exercise(inputs=size("n"), special={"`n` is large": [23, 300]}, rules=[no_loops])
def countdown(n: int) -> np.ndarray:
    return np.array([n - step for step in range(n)])


countdown.hints(
    "A step can be negative.",
    "`torch.arange(start, end, step)` stops before it reaches `end`, in either direction.",
    "`torch.arange(n, ___, -1)`",
)
countdown.mistake(lambda n: torch.arange(n, 1, -1), "The end is left out, so that stops at 2.")
countdown.mistake(lambda n: torch.arange(1, n + 1), "Those are the right numbers, but they count up.")
countdown.mistake(lambda n: torch.linspace(n, 1, n), "The values are right, but `linspace` gives floats.")


@exercise(
    inputs=[number(-4, 2), number(3, 12), size("bins")],
    examples=[(0.0, 6.0, 3), (1.0, 1.3, 3), (0.0, 2.1, 7)],
    special={
        "both ends are negative": [(-7.0, -1.0, 4)],
        "the ends are ints": [(0, 5, 2)],
        "the bins are narrow": [(0.0, 0.01, 4), (0.0, 1.0, 10), (0.1, 0.4, 3), (-1.0, 1.0, 49)],
        "the range is far from 0": [(1000.0, 5000.0, 3)],
    },
    difficulty=2,
    rules=[no_loops],
)
def bin_centers(low: float, high: float, bins: int) -> np.ndarray:
    return np.array([low + (high - low) * (2 * i + 1) / (2 * bins) for i in range(bins)])


bin_centers.hints(
    "Work out the width of one bin. Where is the first middle, and where is the last?",
    "They lie half a width inside each end, and the others are evenly spaced between them.",
    "`half = (high - low) / bins / 2`, then `torch.linspace(___, ___, bins)`.",
)
bin_centers.mistake(
    lambda low, high, bins: torch.linspace(low, high, bins),
    "That starts at `low` and ends at `high`, which are edges. The middles lie half a bin inside.",
)
bin_centers.mistake(
    lambda low, high, bins: low + torch.arange(bins) * (high - low) / bins,
    "Those are the left edges of the bins. Move them up by half a bin.",
)
bin_centers.mistake(
    lambda low, high, bins: (torch.arange(bins) + 0.5) * (high - low) / bins,
    "The spacing is right, but the bins start at `low`, which need not be 0.",
)
bin_centers.mistake(
    lambda low, high, bins: torch.arange(low, high, (high - low) / bins) + (high - low) / bins / 2,
    "The formula is right, but a float step is rounded, and here that gives `arange` one element too "
    "many. Ask for a count instead of a step.",
)


@prediction()
def predict_ranges() -> dict[str, Any]:
    return {
        "arange(3)": torch.arange(3).tolist(),
        "arange(1, 7, 2)": torch.arange(1, 7, 2).tolist(),
        "linspace(1, 7, 2)": torch.linspace(1, 7, 2).tolist(),
        "linspace(2, 8, 3)": torch.linspace(2, 8, 3).tolist(),
        "logspace(1, 3, 3)": torch.logspace(1, 3, 3).tolist(),
        "linspace(0, 1)": outcome(lambda: torch.linspace(0, 1).tolist()),
    }


predict_ranges.hints(
    "The third argument of `arange` is a step. That of the other two is a count.",
    "`arange` leaves its end out, and the other two include theirs. `logspace` is given exponents.",
    "`linspace(1, 7, 2)` has two points, and both ends are among them. A count has no default.",
)
predict_ranges.mistake({"arange(1, 7, 2)": [1, 3, 5, 7]}, "`arange` leaves its end out.")
predict_ranges.mistake(
    {"linspace(2, 8, 3)": [2, 4, 8]},
    "`linspace` adds the same amount each time. It is `logspace` that multiplies.",
)
predict_ranges.mistake(
    {"linspace(1, 7, 2)": [1, 3, 5, 7]},
    "The third argument of `linspace` is the number of points, not the step.",
)
predict_ranges.mistake(
    {"logspace(1, 3, 3)": [1, 2, 3]},
    "Those are the exponents. `logspace` raises 10 to each of them.",
)
predict_ranges.mistake(
    {"linspace(0, 1)": [0, 1]},
    "Those are the two ends, but nothing says how many points to make.",
)


@exercise(
    inputs=[choice(0.01, 1e-5, 0.002, 0.5), choice(1.0, 100.0, 8.0), size("count")],
    examples=[(0.1, 10.0, 3)],
    special={
        "the ends are far apart": [(1e-9, 1e3, 25)],
        "both ends are above 1": [(2, 50, 3)],
        "both ends are below 1": [(3e-8, 2e-4, 5)],
        "the ends are equal": [(0.1, 0.1, 3)],
    },
    sizes={"count": (2, 7)},
    difficulty=2,
    rules=[no_loops],
    tolerance=(1e-3, 0),
)
def learning_rates(smallest: float, largest: float, count: int) -> np.ndarray:
    multiple = (largest / smallest) ** (1 / (count - 1))
    return np.array([smallest * multiple**step for step in range(count)])


learning_rates.hints(
    "Equal multiples are equal steps in the exponent.",
    "`torch.logspace` wants the exponents of its two ends, not the ends themselves.",
    "`torch.logspace(math.log10(___), ___, count)`",
)
learning_rates.mistake(
    lambda smallest, largest, count: torch.logspace(smallest, largest, count),
    "`logspace` takes exponents, so that starts at 10 to the power of `smallest`.",
)
learning_rates.mistake(
    lambda smallest, largest, count: torch.linspace(smallest, largest, count),
    "Those are equal steps. Each value should be the same multiple of the one before.",
)
learning_rates.mistake(
    lambda smallest, largest, count: torch.logspace(math.log(smallest), math.log(largest), count),
    "`math.log` finds a power of e, but `logspace` raises 10. Use `math.log10`.",
)


@exercise(
    cases=lambda rng, n: (DRAWS * n, [6, 2, 20, 4, 12][(n - 2) % 5]),
    special={
        "there is one roll": [(1, 6)],
        "the die has one face": [(3, 1)],
        "the die has many faces": [(DRAWS * 4, 300)],
    },
    count=5,
    rules=FAIR_DRAWS,
)
def roll_dice(count: int, sides: int) -> np.ndarray:
    return np.random.default_rng(0).integers(sides, size=count) + 1


@roll_dice.accepts
def _(rolls: np.ndarray, count: int, sides: int) -> str | None:
    if rolls.min() < 1 or rolls.max() > sides or (count > 25 * sides and len(set(rolls)) < sides):
        faces = np.unique(rolls).tolist() if sides <= 20 else f"from {rolls.min()} to {rolls.max()}"
        return f"The faces that came up were {faces}. They should be 1 to {sides}."
    if _is_out_of_proportion(rolls - 1, np.ones(sides)):
        times = np.bincount(rolls, minlength=sides + 1)[1:]
        tally = times.tolist() if sides <= 20 else f"from {times.min()} to {times.max()}"
        return f"The die is not fair: its faces came up {tally} times."
    return _pattern_in(rolls)


roll_dice.hints(
    "You want whole numbers, all equally likely.",
    "`torch.randint(low, high, shape)` never reaches `high`, and wants the shape as a tuple.",
    "`torch.randint(1, ___, (count,))`",
)
roll_dice.mistake(
    lambda count, sides: torch.randint(1, sides, (count,)),
    "`high` is left out, so the top face never appears.",
)
roll_dice.mistake(
    lambda count, sides: torch.randint(0, sides, (count,)),
    "Those faces start at 0. The faces of a die start at 1.",
)
roll_dice.mistake(
    lambda count, sides: torch.randint(1, sides + 1, count),
    "The shape must be a tuple, and a tuple of one item needs its comma: `(count,)`.",
)
roll_dice.mistake(
    lambda count, sides: torch.arange(count) % sides + 1,
    "The faces appear equally often, but in turn. Draw each roll at random.",
)


@exercise(
    cases=lambda rng, n: (DRAWS * n, float(rng.integers(-6, 3) - 0.5), float(rng.integers(3, 9))),
    special={
        "there is one number": [(1, -1.0, 1.0)],
        "both ends are negative": [(DRAWS, -300.0, -100.0)],
        "the range is narrow": [(DRAWS, -0.001, 0.002)],
    },
    count=5,
    rules=FAIR_DRAWS,
)
def uniform_between(count: int, low: float, high: float) -> np.ndarray:
    return np.random.default_rng(0).uniform(low, high, count)


@uniform_between.accepts
def _(draws: np.ndarray, count: int, low: float, high: float) -> str | None:
    gaps = np.array([draws.min() - low, high - draws.max()]) / (high - low)
    if not np.all((gaps > -1e-6) & (gaps < 16 / count)):
        return f"Your numbers run from {draws.min():.2f} to {draws.max():.2f}, not from {low} to {high}."
    if _does_not_follow(draws, lambda x: (x - low) / (high - low)) or len(set(draws)) < count * 0.9:
        return "Your numbers cover the range, but not evenly."
    spacing = np.diff(np.sort(draws))
    if (
        count >= DRAWS and spacing.std() < spacing.mean() / 2
    ):  # For independent draws, the two are about equal.
        return "Your numbers are evenly spaced. Independent draws leave groups and gaps."
    return _pattern_in(draws)


uniform_between.hints(
    "Start with numbers from 0 to 1. Stretch that range to the right width, and then move it.",
    "`torch.rand(count)` gives the numbers. Multiplying stretches, and adding moves.",
    "`low + (___) * torch.rand(count)`",
)
uniform_between.mistake(
    lambda count, low, high: low + high * torch.rand(count),
    "The width of the range is not `high`, but `high - low`.",
)
uniform_between.mistake(
    lambda count, low, high: (high - low) * torch.rand(count),
    "The width is right, but the range starts at 0.",
)
uniform_between.mistake(
    lambda count, low, high: low + (high - low) * torch.randn(count),
    "`randn` draws from a bell curve, which has no ends. The uniform one is `rand`.",
)
uniform_between.mistake(
    lambda count, low, high: torch.linspace(low, high, count)[torch.randperm(count)],
    "Only the order is random: every call returns the same numbers. Draw each one.",
)


@exercise(
    cases=lambda rng, n: (rng.integers(1, [20, 100_001][n % 2], DRAWS * n), [0.1, 0.5, 0.01][n % 3]),
    count=5,
    rules=[*FAIR_DRAWS, uses("normal")],
    extra=True,
)
def weigh_parcels(grams: np.ndarray, error: float) -> np.ndarray:
    return np.random.default_rng(0).normal(grams, error * grams)


@weigh_parcels.accepts
def _(readings: np.ndarray, grams: np.ndarray, error: float) -> str | None:
    misses = (readings - grams) / (error * grams)
    if not np.isfinite(misses).all():
        return "Your result holds `nan` or `inf`."
    margin = 5 / math.sqrt(misses.size)
    if abs(misses.mean()) > margin:
        return "On average, your readings are not at the true weights."
    if abs(misses.std() - 1) > margin:
        return f"The std of your readings is {misses.std():.2g} times what it should be."
    lacks_a_tail = misses.size >= DRAWS * 3 and min(-misses.min(), misses.max()) < 2.2
    if lacks_a_tail or _does_not_follow(misses, lambda z: (1 + math.erf(z / math.sqrt(2))) / 2):
        return "Your readings have the right mean and std, but they do not follow a bell curve."
    return _pattern_in(misses)


weigh_parcels.hints(
    "Each parcel has a mean of its own, and a std of its own.",
    "`torch.normal(means, stds)` takes two tensors, and both must hold floats.",
    "`weights = grams.___()`, then `torch.normal(weights, ___ * weights)`.",
)
weigh_parcels.mistake(
    lambda grams, error: torch.normal(grams.float(), error),
    "That gives every parcel the same std. The std should grow with the weight.",
)
weigh_parcels.mistake(
    lambda grams, error: torch.normal(grams, error * grams), "`normal` needs floats. Cast the weights first."
)


def _many_values(rng: np.random.Generator, n: int) -> np.ndarray:
    shape = [(DRAWS * n,), (DRAWS // 4, 4 * n), (n, DRAWS // 10, 10)][n % 3]
    return rng.integers(1, 17, shape) * rng.choice([1.0, -1.0], shape)


@exercise(
    cases=lambda rng, n: (
        tensor(_many_values(rng, n), "float64" if n == 4 else "float32"),
        [0.5, 3.0, 0.1][n % 3],
    ),
    special={
        "`x` is float64, with more digits than float32 can hold": [
            (tensor(np.full(DRAWS, 1e9 + 0.25), "float64"), 0.5)
        ],
        "`x` is 0, and the noise is faint": [(np.zeros((DRAWS, 1)), 1e-4)],
    },
    count=5,
    rules=FAIR_DRAWS,
)
def add_noise(x: np.ndarray, std: float) -> np.ndarray:
    return np.random.default_rng(0).normal(x, std)


@add_noise.accepts
def _(noisy: np.ndarray, x: np.ndarray, std: float) -> str | None:
    noise = (noisy - x) / std
    if not np.isfinite(noise).all():
        return "Your result holds `nan` or `inf`."
    margin = 5 / math.sqrt(noise.size)
    if noise.std() > 0.01 and (pattern := _pattern_in(noise)):  # Less is only the rounding of x.
        return pattern
    if not (abs(noise.mean()) < margin and abs(noise.std() - 1) < margin):
        found = f"mean {noise.mean() * std:.2f} and std {noise.std() * std:.2f}"
        return f"The noise that you added has {found}. It should have mean 0 and std {std}."
    has_no_tails = noise.size >= DRAWS * 2 and np.abs(noise).max() < 2.2
    if has_no_tails or _does_not_follow(noise, lambda z: (1 + math.erf(z / math.sqrt(2))) / 2):
        return "The noise has the right mean and std, but it is not shaped like a bell."
    return None


add_noise.hints(
    "Make a tensor of noise with the shape of `x`, set its width, and add it.",
    "`torch.randn_like(x)` has mean 0 and std 1. Multiplying it changes the std.",
    "`x + ___ * torch.randn_like(x)`",
)
add_noise.mistake(
    lambda x, std: x + std * torch.rand_like(x),
    "`rand` is uniform and never negative, so it only ever adds. The bell curve is `randn`.",
)
add_noise.mistake(
    lambda x, std: x + std * torch.randn(1), "That draws one number, and adds it to every element."
)
add_noise.mistake(lambda x, std: x + torch.randn_like(x), "That noise has std 1, whatever `std` is.")


@exercise(
    cases=lambda rng, n: (_many_values(rng, n), [0.25, 0.7, 0.0, 1.0, 0.4][(n - 2) % 5]),
    special={
        "`p` is small": [(np.linspace(0.001, 0.5, DRAWS * 6), 0.03)],
        "a size is 1": [(np.full((1, 3, 1), -2.5), 0.0)],
    },
    count=5,
    difficulty=2,
    rules=FAIR_DRAWS,
    copies=True,
)
def drop_pixels(x: np.ndarray, p: float) -> np.ndarray:
    return np.where(np.random.default_rng(0).random(x.shape) < p, 0, x)


@drop_pixels.accepts
def _(result: np.ndarray, x: np.ndarray, p: float) -> str | None:
    dropped = result == 0
    if not np.allclose(result[~dropped], x[~dropped], atol=0):
        return "Each element should be either 0 or as it was, and some of yours are neither."
    if abs(dropped.mean() - p) > 5 * math.sqrt(p * (1 - p) / x.size):
        return f"{dropped.mean():.0%} of the elements became 0. It should be about {p:.0%}."
    return _pattern_in(dropped)


drop_pixels.hints(
    "Multiplying by 1 keeps an element, and multiplying by 0 drops it.",
    "`torch.bernoulli` turns a tensor of probabilities into ones and zeros. "
    "`full_like` can make that tensor.",
    "`x * torch.bernoulli(torch.full_like(x, ___))`, where the gap is the chance of being kept.",
)
drop_pixels.mistake(
    lambda x, p: x * torch.bernoulli(torch.full_like(x, p)),
    "That keeps an element with probability `p`. It should be dropped with that probability.",
)
drop_pixels.mistake(
    lambda x, p: x * torch.bernoulli(torch.tensor(1 - p)),
    "That tosses one coin for the whole tensor. Each element needs its own.",
)
drop_pixels.mistake(
    lambda x, p: torch.bernoulli(torch.full_like(x, 1 - p)), "Those are the coins. Now apply them to `x`."
)


@exercise(
    cases=lambda rng, n: (rng.permutation([0, 2, 5, 13, *rng.integers(1, 9, n // 2 - 1)]), DRAWS * n),
    examples=[(np.array([0, 4, 0]), 2)],
    special={
        "there is one word, and one draw": [(np.array([5]), 1)],
        "the counts are large": [(np.array([256, 70_000, 30_000, 0]), DRAWS)],
        "some words are rare": [(np.array([0, 1, 60, 1, 1]), DRAWS * 4)],
        "there are many words": [(np.arange(300) // 290, DRAWS)],
        "there are fewer draws than words": [(np.array([1, 50_000, 1, 1]), 4)],
    },
    count=5,
    difficulty=2,
    rules=FAIR_DRAWS,
)
def draw_words(counts: np.ndarray, n: int) -> np.ndarray:
    return np.random.default_rng(0).choice(len(counts), n, p=counts / counts.sum())


@draw_words.accepts
def _(words: np.ndarray, counts: np.ndarray, n: int) -> str | None:
    if strangers := set(words.tolist()) - set(np.flatnonzero(counts).tolist()):
        return f"You drew {min(strangers)}, which is not the position of a word with a positive count."
    is_usual_word_scarce = counts.max() > 0.9999 * counts.sum() and (words != counts.argmax()).sum() > 2
    if is_usual_word_scarce or _is_out_of_proportion(words, counts):
        seen = np.bincount(words, minlength=len(counts)).tolist()
        return f"The words were drawn {seen} times, which is not in proportion to their counts."
    return _pattern_in(words)


draw_words.hints(
    "It is a lottery in which each word holds as many tickets as its count, and can win many times.",
    "`torch.multinomial` wants float weights, and by default lets each position win only once.",
    "`torch.multinomial(counts.___(), n, ___=True)`",
)
draw_words.mistake(
    lambda counts, n: torch.multinomial(counts, n, replacement=True),
    "The weights must be floats. Cast the counts.",
)
draw_words.mistake(
    lambda counts, n: torch.multinomial(counts.float(), n),
    "By default a word can win only once, so the lottery runs out of words.",
)
draw_words.mistake(
    lambda counts, n: torch.randint(len(counts), (n,)),
    "That makes every word equally likely, whatever its count.",
)


@exercise(
    inputs=[size("count"), choice(50, 34, 75), integer(0, 99)],
    examples=[(10, 20, 1), (6, 0, 2), (6, 100, 3), (9, 10, 4), (100, 29, 5), (99, 50, 6)],
    special={
        "there is one sample": [(1, 50, 7), (1, 100, 7)],
        "the share is not a whole number": [(10, 27, 123_456)],
        "floats would round the share the wrong way": [
            (100, 57, 0),
            (50, 58, 1),
            (10, 90, 2),
            (10, 30, 3),
            (100, 7, 4),
        ],
    },
    sizes={"count": (5, 12)},
    difficulty=3,
    rules=[no_loops],
)
def split_dataset(count: int, test_percent: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    # randperm, spelled out: each place in turn swaps with a later one, chosen by one word of the generator.
    words = np.random.RandomState(seed).randint(2**32, size=count, dtype=np.uint32)
    order = np.arange(count)
    for place in range(count - 1):
        other = place + int(words[place]) % (count - place)
        order[[place, other]] = order[[other, place]]
    is_test = np.arange(count)[::-1] < count * test_percent // 100
    return order[~is_test], order[is_test]


def _shuffled(count: int, seed: int) -> torch.Tensor:
    torch.manual_seed(seed)
    return torch.randperm(count)


split_dataset.hints(
    "One shuffle, cut in two, puts every sample in exactly one set.",
    "Use `manual_seed`, then `randperm`, then two slices. "
    "Work out where the cut is, counting from the front.",
    "`cut = count - ___`, and then `return order[:cut], order[___]`.",
)


@split_dataset.mistake(
    "When the test set is empty, `-0` is just 0, so the slices swap. Count from the front."
)
def _(count: int, test_percent: int, seed: int) -> Any:
    order, held_back = _shuffled(count, seed), count * test_percent // 100
    return order[:-held_back], order[-held_back:]


@split_dataset.mistake(
    "That takes the test set from the front of the shuffle. The recipe takes it from the end."
)
def _(count: int, test_percent: int, seed: int) -> Any:
    order, held_back = _shuffled(count, seed), count * test_percent // 100
    return order[held_back:], order[:held_back]


@split_dataset.mistake("The seed was not set before the shuffle, so the split differs every time.")
def _(count: int, test_percent: int, seed: int) -> Any:
    order, cut = torch.randperm(count), count - count * test_percent // 100
    return order[:cut], order[cut:]


@split_dataset.mistake("Two shuffles put some samples in both sets. Shuffle once, and cut that in two.")
def _(count: int, test_percent: int, seed: int) -> Any:
    cut = count - count * test_percent // 100
    return _shuffled(count, seed)[:cut], torch.randperm(count)[cut:]


@split_dataset.mistake(
    "That rounds the training set down. The recipe rounds the test set down, and trains on the rest."
)
def _(count: int, test_percent: int, seed: int) -> Any:
    order, cut = _shuffled(count, seed), count * (100 - test_percent) // 100
    return order[:cut], order[cut:]
