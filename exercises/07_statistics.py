"""How the exercises of chapter 7 are checked."""

import math
import statistics

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    bools,
    choice,
    exercise,
    floats,
    forbid,
    integer,
    ints,
    labels,
    no_loops,
    outcome,
    prediction,
    size,
    uses,
)

WITH_TIES = ["size_one", "square", "non_contiguous", "ties"]


@exercise(
    inputs=ints("batch channels height width", 0, 256, dtype="uint8"),
    special={
        "the images are bright, and not small": [np.full((2, 1, 12, 12), 255, np.uint8)],
        "the images are very dark": [np.array([[[[0, 1]], [[0, 0]]]], np.uint8)],
    },
    count=6,
    rules=[no_loops],
)
def channel_means(images: np.ndarray) -> np.ndarray:
    return np.array([statistics.fmean(images[:, c].ravel().tolist()) for c in range(images.shape[1])])


channel_means.hints(
    "Write `[batch, channels, height, width]`, and cross out everything that the result does not have.",
    "`mean` needs floats, and its `dim` can be a tuple of all the dimensions that should disappear.",
    "`images.float().mean(dim=(___, ___, ___))`",
)
channel_means.mistake(
    lambda images: images.float().mean(1),
    "That removes the channels. `dim` names what disappears, and the channels should be what is left.",
)
channel_means.mistake(
    lambda images: images.float().mean((2, 3)), "That is a mean for each image. The batch should go too."
)
channel_means.mistake(lambda images: images.mean((0, 2, 3)), "`mean` refuses integers. Cast them first.")


@prediction()
def predict_reduced_shapes() -> dict[str, object]:
    x = torch.ones(2, 3, 4)
    return {
        "x.sum(2)": x.sum(2).shape,
        "x.sum(2, keepdim=True)": x.sum(2, keepdim=True).shape,
        "x.prod(0)": x.prod(0).shape,
        "x.mean((0, -1))": x.mean((0, -1)).shape,
        "x.sum()": x.sum().shape,
        "x.sum(0).sum(1)": x.sum(0).sum(1).shape,
        "x - x.mean(1)": outcome(lambda: (x - x.mean(1)).shape),
    }


predict_reduced_shapes.hints(
    "Write `[2, 3, 4]`, and cross out each dimension that is named.",
    "Take a chain one step at a time: after each step, the dimensions are numbered again.",
    "A 0-d tensor has the shape `[]`. In the last, line the two shapes up on the right.",
)
predict_reduced_shapes.mistake(
    {"x.sum(0).sum(1)": [4]},
    "The second `sum` sees a tensor that has already lost a dimension. Which is its dimension 1?",
)
predict_reduced_shapes.mistake(
    {"x - x.mean(1)": [2, 3, 4]},
    "That would need `keepdim=True`. Without it, which sizes meet when the shapes are lined up?",
)
predict_reduced_shapes.mistake(
    {"x.sum()": [1]},
    "With no `dim`, every dimension disappears.",
)


@exercise(
    inputs=[floats("batch time features", dtype="float32"), bools("batch time", 0.6)],
    examples=[
        (
            np.arange(1, 25, dtype=np.float32).reshape(3, 4, 2),
            np.array([[1, 1, 1, 0], [0, 0, 0, 0], [1, 0, 0, 0]], bool),
        )
    ],
    special={
        "the padding is huge, and a real word is all zeros": [
            (np.array([[[1.0, 2], [0, 0], [1e30, -1e30]]]), np.array([[True, True, False]]))
        ],
        "no word is real": [(np.ones((2, 1, 3)), np.zeros((2, 1), bool))],
    },
    difficulty=2,
    rules=[no_loops],
)
def masked_mean(words: np.ndarray, mask: np.ndarray) -> np.ndarray:
    sentences = [sentence[real] for sentence, real in zip(words, mask, strict=True)]
    return np.array([real.mean(0) if len(real) else np.zeros(words.shape[2]) for real in sentences])


masked_mean.hints(
    "A mean is a total divided by a count. Both must leave the padding out.",
    "Multiply by the mask, with a 1 for the features, and sum over time. `mask.sum` gives the counts. "
    "What must you do to a count of 0?",
    "`(words * mask[___]).sum(1) / mask.sum(1, keepdim=True).clamp(___)`",
)
masked_mean.mistake(
    lambda words, mask: (words * mask[:, :, None]).mean(1),
    "The padding is now 0, but `mean` still counts it. Divide by the number of real words.",
)
masked_mean.mistake(
    lambda words, mask: (words * mask[:, :, None]).sum(1) / mask.sum(1, keepdim=True),
    "A sentence with no real words gives 0 / 0, which is `nan`. The other sentences are right.",
)
masked_mean.mistake(
    lambda words, mask: words.sum(1) / mask.sum(1, keepdim=True).clamp(min=1),
    "The counts are right, but the totals include the padding, which need not be zero.",
)
masked_mean.mistake(
    lambda words, mask: (words * mask[:, :, None]).sum(1) / mask.sum(1).clamp(min=1),
    "The counts have shape `[batch]`, which lines up with the features. They should be a column.",
)


@exercise(
    inputs=floats("rows cols"),
    special={"the rows have very different scales": [np.array([[0.001, 0.004, 0.001], [-3000, 0, 9000]])]},
    edges=["size_one:rows", "square", "non_contiguous"],
    more_edges=["other_dtype"],
    where=lambda x: (x.std(1) > 0.04 * np.abs(x).max()).all(),
    kind="repair",
    rules=[no_loops],
)
def standardize_rows(x: np.ndarray) -> np.ndarray:
    return np.array([(row - statistics.fmean(row)) / statistics.pstdev(row.tolist()) for row in x])


standardize_rows.hints(
    "Print the shape of `x.std(1, True)`. What did that `True` really ask for?",
    "`std` needs two keywords here: one to keep the dimension, and one to divide by n.",
    "`x.std(1, correction=___, keepdim=___)`",
)
standardize_rows.mistake(
    lambda x: (x - x.mean(1, keepdim=True)) / x.std(1, keepdim=True),
    "The shapes fit now, but `std` divides by n - 1 unless you tell it otherwise.",
)
standardize_rows.mistake(
    lambda x: (x - x.mean(1, keepdim=True)) / x.std(1, correction=0),
    "The standard deviations have shape `[rows]`, which lines up with the columns.",
)
standardize_rows.mistake(
    lambda x: (x - x.mean(1, keepdim=True)) / x.var(1, correction=0, keepdim=True),
    "That divides by the variance, which is the square of the standard deviation.",
)


@exercise(
    inputs=floats("rows cols"),
    special={
        "the columns have very different scales": [np.array([[2e5, 0.001], [9e5, 0.004], [2e5, 0.002]])]
    },
    edges=["size_one:cols", "square", "non_contiguous"],
    more_edges=["other_dtype"],
    where=lambda x: (np.ptp(x, 0) > 0.1 * np.abs(x).max()).all(),
    rules=[no_loops],
)
def rescale_columns(x: np.ndarray) -> np.ndarray:
    return np.stack([np.interp(column, [min(column), max(column)], [0, 1]) for column in x.T], axis=1)


rescale_columns.hints(
    "Subtract each column's smallest value, so that it starts at 0. What is its largest value then?",
    "One answer for each column means that the rows disappear. `amin` and `amax` give the values alone.",
    "`low = x.amin(___)`, and `high` likewise. Return `(x - low) / (___)`.",
)
rescale_columns.mistake(
    lambda x: (x - x.min()) / (x.max() - x.min()),
    "That uses one range for the whole table. Each column has its own.",
)
rescale_columns.mistake(
    lambda x: (x - x.min(0)) / (x.max(0) - x.min(0)),
    "With a `dim`, `min` and `max` return a pair: the values, and where they were. You need only the values.",
)
rescale_columns.mistake(
    lambda x: (x - x.amin(0)) / x.amax(0),
    "After the subtraction, the largest value is not the old maximum. Divide by the width of the range.",
)
rescale_columns.mistake(
    lambda x: (x - x.amin(1, keepdim=True)) / (x.amax(1, keepdim=True) - x.amin(1, keepdim=True)),
    "That rescales the rows. `dim` names the dimension that disappears.",
)


@exercise(
    inputs=floats("batch height width"),
    special={
        "two values are nearly equal": [np.array([[[0.999999, 0], [0, 1]]])],
        "the maps share values": [np.array([[[0.0, 5], [0, 0]], [[5, 5], [9, 5]], [[-1, -1], [-1, 0]]])],
        "a map is wide": [np.arange(600.0).reshape(1, 2, 300)],
    },
    difficulty=2,
    rules=[no_loops],
)
def brightest_pixel(maps: np.ndarray) -> np.ndarray:
    return np.array([max(np.ndindex(picture.shape), key=picture.__getitem__) for picture in maps])


def _row_and_column(maps: torch.Tensor, row_length: int) -> list[torch.Tensor]:
    position = maps.flatten(1).argmax(1)
    return [position // row_length, position % row_length]


brightest_pixel.hints(
    "`argmax` searches along one dimension, so make each map into one line. Then convert the position back.",
    "In rows of `width`, position `p` has `p // width` whole rows before it, and `p % width` left over.",
    "`position = maps.flatten(1).argmax(___)`, then `torch.stack([___, ___], dim=1)`.",
)
brightest_pixel.mistake(
    lambda maps: torch.stack(_row_and_column(maps, maps.shape[1]), dim=1),
    "That divides by the height. The length of a row is the width.",
)
brightest_pixel.mistake(
    lambda maps: torch.stack(_row_and_column(maps, maps.shape[2])),
    "The numbers are right, but each map should have a row of its own.",
)
brightest_pixel.mistake(
    lambda maps: maps.flatten(1).argmax(1), "Those are flat positions. Turn each into a row and a column."
)


@exercise(
    inputs=[floats("batch down*side across*side"), size("side")],
    special={
        "some values are equal": [(np.array([[[3.0, 3, 0, 0], [3, 1, 0, 0]]]), 2)],
        "`side` is large": [(np.sin(np.arange(50.0)).reshape(1, 5, 10), 5)],
    },
    sizes={"side": (1, 3)},
    more_edges=["other_dtype"],
    count=6,
    difficulty=2,
    rules=[no_loops, forbid("max_pool2d")],
)
def max_pool(images: np.ndarray, side: int) -> np.ndarray:
    result = np.zeros((len(images), images.shape[1] // side, images.shape[2] // side))
    for n, y, x in np.ndindex(result.shape):
        result[n, y, x] = images[n, y * side : (y + 1) * side, x * side : (x + 1) * side].max()
    return result


def _blocks(images: torch.Tensor, side: int, order: str) -> torch.Tensor:
    sizes = {"down": images.shape[1] // side, "across": images.shape[2] // side, "side": side}
    return images.reshape(len(images), *[sizes[name] for name in order.split()])


max_pool.hints(
    "Split the height into blocks, and the rows within a block. Split the width in the same way.",
    "`reshape` to `[batch, down, side, across, side]`. `amax` can remove two dimensions at once.",
    "`images.reshape(batch, height // side, side, ___, ___).amax(dim=(___, ___))`",
)
max_pool.mistake(
    lambda images, side: _blocks(images, side, "down across side side").amax((3, 4)),
    "The shape is right, but each group is a run along a row, not a square. `reshape` can split the height "
    "and the width, but cannot reorder the parts.",
)
max_pool.mistake(
    lambda images, side: _blocks(images, side, "side down side across").amax((1, 3)),
    "Those groups hold pixels that are far apart. In each split, the position within a block comes second.",
)
max_pool.mistake(
    lambda images, side: images[:, ::side, ::side],
    "That keeps the first value of each block, not the largest.",
)


@exercise(
    inputs=[floats("n classes", dtype="float32"), labels("n", "classes")],
    examples=[(np.array([[1, 5, 2], [7, 0, 3], [0, 1, 4], [9, 8, 6]], np.float32), np.array([1, 2, 2, 0]))],
    special={
        "every guess is right": [(np.eye(3) - 2, np.arange(3))],
        "two scores are nearly equal, or very large": [
            (np.array([[0.999999, 1], [40, 50], [3, 0]]), np.array([0, 1, 0]))
        ],
    },
    rules=[no_loops],
)
def fraction_correct(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.mean([row[label] == max(row) for row, label in zip(scores, labels, strict=True)])


fraction_correct.hints(
    "Find each sample's guess, compare the guesses with the labels, and ask how often they agree.",
    "`argmax` should make the classes disappear. The mean of a mask needs a cast first.",
    "`(scores.argmax(___) == labels).___().mean()`",
)
fraction_correct.mistake(
    lambda scores, labels: (scores.argmax(1) == labels).sum(),
    "That is how many are right, not what fraction.",
)
fraction_correct.mistake(
    lambda scores, labels: (scores.argmax() == labels).float().mean(),
    "With no `dim`, `argmax` gives one position in the whole table. Each sample needs its own guess.",
)
fraction_correct.mistake(
    lambda scores, labels: (scores.amax(1) == labels).float().mean(),
    "That compares the highest scores with the labels. The guess is the position of the highest score.",
)


@exercise(
    inputs=[ints("rows cols", 0, 10), ints("cols", 0, 3), ints("cols", 7, 10)],
    examples=[
        (np.array([[1, 7], [5, 6], [0, 7], [3, 9], [2, 8]]), np.array([1, 6]), np.array([5, 8])),
        (np.array([[1, 20, 3], [4, 50, 6]]), np.array([0, 0, 0]), np.array([9, 9, 9])),
    ],
    special={
        "some values are negative or 0, and some rows are equal": [
            (np.array([[0, 0], [-3, -1], [-6, 0], [-3, -1], [1, 2]]), np.array([-5, -1]), np.array([0, 2]))
        ],
        "only one value is allowed": [(np.array([[4], [5], [6]]), np.array([5]), np.array([5]))],
        "the values are huge": [(np.array([[2**40], [2**40 + 1]]), np.array([0]), np.array([2**40]))],
    },
    difficulty=2,
    rules=[no_loops],
)
def rows_in_range(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    kept = [row for row in x if all(a <= value <= b for a, value, b in zip(low, row, high, strict=True))]
    return np.array(kept, np.int64).reshape(-1, x.shape[1])


rows_in_range.hints(
    "Ask the question of every element, reduce that to one answer for each row, and index with it.",
    "Join two comparisons with `&`, each in parentheses. A mask of shape `[rows]` picks whole rows.",
    "`allowed = (x >= low) & (___)`, then `x[allowed.___(dim=___)]`.",
)
rows_in_range.mistake(
    lambda x, low, high: x[((x >= low) & (x <= high)).any(1)],
    "That keeps a row if even one of its values is allowed. Every one must be.",
)
rows_in_range.mistake(
    lambda x, low, high: x[((x > low) & (x < high)).all(1)], "The limits themselves are allowed values."
)
rows_in_range.mistake(
    lambda x, low, high: ((x >= low) & (x <= high)).all(1),
    "That is the right mask. Now use it to pick the rows.",
)
rows_in_range.mistake(
    lambda x, low, high: x[(x >= low) & (x <= high)],
    "A mask with an answer for each element picks elements. To pick rows, reduce it to one "
    "answer for each row.",
)


@exercise(
    inputs=ints("models samples", 0, 4),
    examples=[np.array([[7, 1, 0, 4], [7, 9, 3, 4], [2, 9, 3, 4], [1, 9, 8, 4], [0, 2, 9, 4]])],
    rules=[no_loops, uses("mode")],
    extra=True,
)
def majority_vote(guesses: np.ndarray) -> np.ndarray:
    return np.array([statistics.mode(votes) for votes in guesses.T])


@majority_vote.accepts
def _(winners: np.ndarray, guesses: np.ndarray) -> str | None:
    for sample, votes in enumerate(guesses.T):
        if winners[sample] not in statistics.multimode(votes):
            return f"For sample {sample}, the votes are {votes.tolist()}, and you chose {winners[sample]}."
    return None


majority_vote.hints(
    "You want one answer for each sample, so the models should disappear.",
    "`mode` takes a `dim`, and returns a pair: the values, and where it found them.",
    "`guesses.mode(dim=___).___`",
)
majority_vote.mistake(
    lambda guesses: guesses.mode().values,
    "With no `dim`, `mode` uses the last dimension, which gives one answer for each model.",
)
majority_vote.mistake(
    lambda guesses: guesses.mode(0).indices,
    "Those are the numbers of models that chose the winning class. Return the class itself.",
)


@exercise(
    inputs=[floats("servers requests"), integer(1, 100)],
    examples=[(np.array([[9.0, 1.0, 5.0, 3.0, 7.0]]), percent) for percent in (1, 21, 50, 99, 100)],
    special={
        "the percentage is just over a whole number of requests": [(np.array([[4.0, 8.0, 6.0]]), 67)],
        "the percentage is a whole number of requests": [
            (np.array([[9.0, 1.0, 5.0, 3.0, 7.0]]), 40),
            (np.arange(100.0)[None], 99),
            (np.arange(100.0)[None], 100),
        ],
        "`percent / 100` is slightly too large as a float": [(np.arange(25.0)[None], 28)],
    },
    edges=WITH_TIES,
    difficulty=2,
    rules=[no_loops, uses("kthvalue")],
    extra=True,
)
def percentile_by_rank(times: np.ndarray, percent: int) -> np.ndarray:
    return np.array([min(t for t in row if 100 * (row <= t).sum() >= percent * len(row)) for row in times])


percentile_by_rank.hints(
    "First work out how many of the times are needed, as a Python int `k`. "
    "Part of a request counts as a whole one.",
    "`kthvalue(k)` gives the `k`-th smallest, counting from 1. `(a + 99) // 100` is `a / 100`, rounded up.",
    "`k = (___ * times.shape[1] + 99) // 100`, then `times.kthvalue(k, dim=___).___`.",
)
percentile_by_rank.mistake(
    lambda times, percent: times.kthvalue(max(percent * times.shape[1] // 100, 1)).values,
    "That rounds the count down, so fewer than `percent` percent of the times are included.",
)
percentile_by_rank.mistake(
    lambda times, percent: times.kthvalue(min(percent * times.shape[1] // 100 + 1, times.shape[1])).values,
    "When the percentage is a whole number of requests, that takes one too many.",
)


@exercise(
    inputs=floats("rows cols"),
    edges=WITH_TIES,
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops, forbid("quantile", "nanquantile")],
)
def middle_value(x: np.ndarray) -> np.ndarray:
    return np.array([statistics.median(row) for row in x])


middle_value.hints(
    "Once each row is in order, the middle values are in the same columns for every row.",
    "`x.sort().values` orders the rows. With 4 columns you want positions 1 and 2; with 5, position 2.",
    "Average `ordered[:, cols // 2]` and `ordered[:, ___]`, or use an `if` on `cols % 2`.",
)
middle_value.mistake(
    lambda x: x.median(1).values,
    "With an even number of columns, `median` takes the lower of the two middles.",
)
middle_value.mistake(
    lambda x: (x[:, (x.shape[1] - 1) // 2] + x[:, x.shape[1] // 2]) / 2,
    "Those are the middle columns of the rows as they came. Put each row in order first.",
)
middle_value.mistake(
    lambda x: x.sort().values[:, [x.shape[1] // 2 - 1, x.shape[1] // 2]].mean(1),
    "That is right for an even number of columns. With an odd number, there is only one middle value.",
)


@exercise(
    inputs=ints("3*n", -2, 3).then(lambda codes: codes * 7),
    cases=lambda rng, n: rng.integers(-n, n, 3 * n),
    examples=[
        np.array([907, 12, 907, 55, 12, 907]),
        np.array([10**15, -4, 10**15 + 1, 10**15]),
        np.array([5]),
    ],
    special={
        "two codes differ only in their first or last digits": [
            np.array([5, 2**32 + 5, 2**60, 2**60 + 1, -5, 5])
        ],
        "a code is very common": [np.zeros(260, np.int64)],
    },
    count=4,
    rules=[no_loops],
)
def times_seen(codes: np.ndarray) -> np.ndarray:
    return np.array([codes.tolist().count(code) for code in codes])


times_seen.hints(
    "`unique` gives one count for each different value. Each element needs to look up its own.",
    "`different[inverse]` rebuilt the codes. The counts are in the same order as `different`.",
    "`_, inverse, counts = codes.unique(return_inverse=True, return_counts=True)`, then `___[___]`.",
)
times_seen.mistake(
    lambda codes: codes.unique(return_counts=True)[1],
    "That is one count for each different value. There should be one for each element.",
)
times_seen.mistake(
    lambda codes: codes.unique(return_inverse=True)[1],
    "That is the inverse: each element's position among the different values. Use it to look up the counts.",
)
times_seen.mistake(
    lambda codes: codes.unique(return_counts=True)[1][codes],
    "The counts are looked up by position among the different values, and a code is not such a position.",
)


@exercise(
    inputs=[floats("accounts"), floats("accounts years", -1, 1)],
    rules=[no_loops],
    extra=True,
)
def savings_by_year(start: np.ndarray, rates: np.ndarray) -> np.ndarray:
    money, years = start, []
    for rate in rates.T:
        money = money + money * rate
        years.append(money)
    return np.stack(years, axis=1)


savings_by_year.hints(
    "Each year multiplies the money by a factor. After some years, "
    "it has been multiplied by all their factors.",
    "The factor is `1 + rates`, and `cumprod` multiplies along a dimension. `start` has to be a column.",
    "`start[___] * (1 + rates).cumprod(dim=___)`",
)
savings_by_year.mistake(
    lambda start, rates: start[:, None] * (1 + rates.cumsum(1)),
    "That pays interest on the starting money only. Earlier interest earns interest too, "
    "so factors multiply.",
)
savings_by_year.mistake(
    lambda start, rates: start[:, None] * rates.cumprod(1),
    "A rate of 0.1 multiplies the money by 1.1, and not by 0.1.",
)


@exercise(
    inputs=[floats("n", dtype="float32"), integer(1, "n")],
    examples=[(np.array([3, 0, 6, 3, 9], np.float32), 3)],
    sizes={"n": (1, 12)},
    difficulty=3,
    rules=[no_loops, uses("cumsum")],
)
def moving_average(x: np.ndarray, window: int) -> np.ndarray:
    return np.array([statistics.fmean(x[i : i + window]) for i in range(len(x) - window + 1)])


def _totals_from_zero(x: torch.Tensor) -> torch.Tensor:
    return torch.cat([torch.zeros(1), x.cumsum(0)])


moving_average.hints(
    "Each window's sum is one running total minus an earlier one, and the two are always `window` apart.",
    "The first window needs the total before anything was added, which is 0. `cat` can put that in front.",
    "`totals = torch.cat([torch.zeros(1), x.cumsum(0)])`, then `(totals[window:] - totals[___]) / window`.",
)
moving_average.mistake(
    lambda x, window: (x.cumsum(0)[window:] - x.cumsum(0)[:-window]) / window,
    "The first window is missing. It needs a total from before the first element.",
)
moving_average.mistake(
    lambda x, window: _totals_from_zero(x)[window:] - _totals_from_zero(x)[:-window],
    "Those are the sums of the windows. One step is left.",
)
moving_average.mistake(
    lambda x, window: x.cumsum(0)[window - 1 :] / window,
    "Each total still includes everything before its window. Subtract that.",
)


@exercise(
    inputs=[floats("rows cols"), floats("rows cols"), choice(1, 2, 3)],
    where=lambda changed, original, p: original.any(),
    rules=[no_loops, uses("dist")],
    extra=True,
)
def relative_distance(changed: np.ndarray, original: np.ndarray, p: int) -> np.ndarray:
    return (np.sum(np.abs(changed - original) ** p) / np.sum(np.abs(original) ** p)) ** (1 / p)


relative_distance.hints(
    "You need two lengths: that of the difference, and that of `original`.",
    "`a.dist(b, p)` gives the first, and `norm(p)` gives the second. Without `p`, both use 2.",
    "`changed.dist(___, ___) / original.norm(___)`",
)
relative_distance.mistake(
    lambda changed, original, p: changed.dist(original, p) / original.norm(),
    "The length of `original` is measured with `p=2`. Give the same `p` to both.",
)
relative_distance.mistake(
    lambda changed, original, p: changed.dist(original, p) / changed.norm(p),
    "That divides by the length of `changed`. Divide by the length of `original`.",
)


@exercise(
    inputs=[floats("rows cols"), choice(2.0, 5.0, 6.5)],
    examples=[(np.array([[6, -8], [1, 2], [0, 0]], np.float32), 5.0)],
    special={
        "`limit` is below 1": [
            (np.array([[0.3, -0.4], [0.03, 0.04], [0, 0]]), 0.25),
            (np.array([[0.003, 0.004]]), 0.002),
        ],
        "a row is exactly as long as `limit`, or far longer": [(np.array([[30.0, 40], [-3e6, 4e6]]), 50)],
    },
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops],
)
def limit_lengths(x: np.ndarray, limit: float) -> np.ndarray:
    return np.array([row * limit / math.hypot(*row) if math.hypot(*row) > limit else row for row in x])


limit_lengths.hints(
    "Multiply each row by a factor of its own: `limit / length` if it is too long, and otherwise 1.",
    "`x.norm(dim=1, keepdim=True)` gives the lengths. A `clamp` can take the place of the `if`.",
    "`x * (limit / lengths.clamp(___))`. Which lengths should be treated as if they were `limit`?",
)
limit_lengths.mistake(
    lambda x, limit: x.clamp(-limit, limit),
    "Clamping each element changes a row's direction, and can still leave it too long.",
)
limit_lengths.mistake(
    lambda x, limit: x * limit / x.norm(dim=1, keepdim=True),
    "That gives every row the length `limit`. The short ones should stay as they are.",
)
limit_lengths.mistake(
    lambda x, limit: x / x.norm(dim=1, keepdim=True) * x.norm(dim=1, keepdim=True).clamp(max=limit),
    "A row of zeros has length 0, and 0 / 0 is `nan`. The other rows are right.",
)


@exercise(
    inputs=floats("... classes", dtype="float32"),
    examples=[
        np.array([1001, 1002, 1004], np.float32),
        np.array([[1001, 1002, 1004], [-3000, -3000, -5000]], np.float32),
        np.array([[5000, 0, 4999, 1], [-2, 0, -4000, 1]], np.float32),
    ],
    special={
        "a batch has very large and very small scores": [
            np.array([[[-5000, -4999], [5000, -5000]], [[5000, 5000], [0, 8]]], np.float32)
        ]
    },
    difficulty=2,
    rules=[no_loops, forbid("softmax", "log_softmax", "logsumexp")],
)
def stable_softmax(scores: np.ndarray) -> np.ndarray:
    precise = scores.astype(float)
    return np.exp(precise - np.logaddexp.reduce(precise, axis=-1, keepdims=True))


def _plain_softmax(scores: torch.Tensor) -> torch.Tensor:
    return scores.exp() / scores.exp().sum(-1, keepdim=True)


stable_softmax.hints(
    "The `exp` of a poor score may safely become 0. That of the best score must be an ordinary number.",
    "Shift each row so that its largest score is 0. Both reductions need `dim=-1` and `keepdim=True`.",
    "`positive = (scores - scores.___(-1, keepdim=True)).exp()`, and then divide by ___.",
)
stable_softmax.mistake(
    _plain_softmax,
    "That is the formula, but `exp` of an extreme score is `inf` or 0. Shift the scores first.",
)
stable_softmax.mistake(
    lambda scores: _plain_softmax(scores - scores.max()),
    "One shift for the whole tensor helps only the highest row. A much lower row still gives 0 / 0.",
)
stable_softmax.mistake(
    lambda scores: _plain_softmax(scores - scores.mean(-1, keepdim=True)),
    "A score can be far above its row's mean, and still overflow. Choose a shift that leaves none above 0.",
)


@exercise(
    inputs=[floats("n classes", dtype="float32"), labels("n", "classes"), integer(1, "classes")],
    examples=[(np.array([[1, 5, 2, 0], [7, 0, 3, 4]], np.float32), np.array([1, 2]), 3)],
    difficulty=3,
    rules=[no_loops],
)
def top_k_accuracy(scores: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    places = [sorted(row, reverse=True).index(row[label]) for row, label in zip(scores, labels, strict=True)]
    return np.array([np.mean([place <= last for place in places]) for last in range(k)])


def _hits(scores: torch.Tensor, labels: torch.Tensor, k: int) -> torch.Tensor:
    return (scores.topk(k).indices == labels[:, None]).float()


top_k_accuracy.hints(
    "Make a table of shape `[n, k]` that says whether each sample's first, second, third… guess is right.",
    "Compare `scores.topk(k).indices` with a column of labels. The top-3 accuracy is the fraction that are "
    "right at the first guess, plus those at the second, plus those at the third.",
    "`hits = scores.topk(k).indices == labels[:, None]`, then `hits.float().mean(___).___(0)`.",
)
top_k_accuracy.mistake(
    lambda scores, labels, k: _hits(scores, labels, k).mean(0),
    "That is how often each guess is the right one. Top-2 accuracy counts the first guess too.",
)
top_k_accuracy.mistake(
    lambda scores, labels, k: _hits(scores, labels, k).sum(1).mean(),
    "That is the top-`k` accuracy alone. Return the ones for smaller `k` too.",
)
top_k_accuracy.mistake(
    lambda scores, labels, k: (scores.topk(k).indices == labels).float().mean(0).cumsum(0),
    "The labels line up with the guesses, not with the samples. They should be a column.",
)
