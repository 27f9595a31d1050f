"""How the exercises of chapter 8 are checked."""

import math
import statistics
from collections.abc import Callable

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    bools,
    dim,
    exercise,
    floats,
    forbid,
    indices,
    integer,
    ints,
    labels,
    no_loops,
    number,
    outcome,
    prediction,
    size,
    uses,
)

PADDING = -100
BY_GATHER = uses("gather", "take_along_dim")
NO_READY_MADE_LOSS = forbid("cross_entropy", "nll_loss", "NLLLoss")


@exercise(
    inputs=[floats("rows cols", include=[0, 0.5, -0.5]), number(0, 1)],
    special={
        "`slope` is 0 or 1": [(np.array([[2.0, -3.0]]), slope) for slope in (0, 1.0)],
        "the values are tiny or large": [(np.array([[0.002, -0.002, 3e6, -3e6]]), 0.25)],
    },
    more_edges=["other_dtype"],
    rules=[no_loops, forbid("leaky_relu", "LeakyReLU")],
)
def leaky_relu(x: np.ndarray, slope: float) -> np.ndarray:
    return np.array([[value if value > 0 else slope * value for value in row] for row in x])


leaky_relu.hints(
    "The line in the loop has three parts: a condition, a value if it is true, and a value if it does not.",
    "`torch.where` takes the same three for the whole tensor, with the condition first.",
    "`torch.where(x > 0, ___, ___)`",
)
leaky_relu.mistake(
    lambda x, slope: torch.where(x > 0, slope * x, x),
    "The two choices are the wrong way round. `True` picks the first.",
)
leaky_relu.mistake(
    lambda x, slope: torch.where(x > 0, x, slope),
    "The negative elements have become `slope` itself. They should be multiplied by it.",
)


@exercise(
    inputs=[ints("height width 3", 0, 10), ints("height width 3", 100, 200)],
    examples=[
        (
            np.array([[[1, 9, 2], [9, 9, 2], [1, 9, 9], [9, 5, 1], [1, 5, 9]]]),
            np.arange(100, 115).reshape(1, 5, 3),
        )
    ],
    special={
        "the colours are bright, or differ by only 1": [
            (
                np.array([[[254, 255, 254], [255, 255, 0], [0, 1, 0], [0, 0, 0], [200, 130, 10]]]),
                np.array([[[0, 0, 0], [1, 2, 3], [0, 255, 0], [4, 5, 6], [7, 8, 9]]]),
            )
        ]
    },
    difficulty=2,
    rules=[no_loops],
)
def green_screen(actor: np.ndarray, scenery: np.ndarray) -> np.ndarray:
    result = actor.copy()
    for pixel in np.ndindex(actor.shape[:2]):
        red, green, blue = actor[pixel]
        if green > max(red, blue):
            result[pixel] = scenery[pixel]
    return result


def _swapped(
    actor: torch.Tensor, scenery: torch.Tensor, is_cloth: Callable[..., torch.Tensor]
) -> torch.Tensor:
    return torch.where(is_cloth(*actor.unbind(2))[:, :, None], scenery, actor)


green_screen.hints(
    "First make a mask of shape `[height, width]` that marks the cloth. Then let it choose whole pixels.",
    "`unbind(2)` gives the channels, and `&` joins two comparisons. The mask needs a 1 for the channels.",
    "`cloth = (green > red) & (___)`, then `torch.where(cloth[___], ___, ___)`.",
)
green_screen.mistake(
    lambda actor, scenery: torch.where(actor[..., 1] > actor[..., ::2].amax(2), scenery, actor),
    "Lined up on the right, the mask's `[height, width]` meets `[width, 3]`. It needs a 1 for the channels.",
)
green_screen.mistake(
    lambda actor, scenery: _swapped(actor, scenery, lambda r, g, b: (g > r) | (g > b)),
    "Too much is replaced. The green must be greater than both of the other channels.",
)
green_screen.mistake(
    lambda actor, scenery: _swapped(actor, scenery, lambda r, g, b: (g <= r) | (g <= b)),
    "That keeps the cloth, and replaces the actor. `True` picks the first choice.",
)
green_screen.mistake(
    lambda actor, scenery: _swapped(actor, scenery, lambda r, g, b: (g >= r) & (g >= b)),
    "A tie does not count as greater, or every white and grey pixel would be replaced.",
)


@exercise(
    inputs=floats("stations days", include=[math.nan, 0, math.nan]),
    special={"no reading is missing": [np.array([[-999.0, -1, 0]]), np.array([[2.5], [0]])]},
    edges=["size_one:stations", "square", "non_contiguous"],
    more_edges=["other_dtype"],
    where=lambda readings: not np.isnan(readings).all(1).any(),
    kind="repair",
    rules=[no_loops, forbid("nanmean")],
)
def mean_of_known(readings: np.ndarray) -> np.ndarray:
    return np.array([statistics.fmean(value for value in row if not math.isnan(value)) for row in readings])


mean_of_known.hints(
    "The mask and the counts are right. What is `nan * 0`?",
    "Choose between the reading and 0, instead of multiplying.",
    "`torch.where(known, ___, ___).sum(1) / known.sum(1)`",
)
mean_of_known.mistake(
    lambda readings: readings.mean(1),
    "A `nan` has reached the total. Adding or multiplying one gives `nan`.",
)
mean_of_known.mistake(
    lambda readings: torch.where(readings.isnan(), 0.0, readings).mean(1),
    "The `nan`s are gone, but `mean` counts each as a reading of 0.",
)


@exercise(
    inputs=floats("batch n n", -3, 3),
    special={
        "the scores are very large or very small": [
            np.array([[[-5000, 5000, 0], [-5000, -4999, 5000], [5000, 4999, -5000]]], np.float32)
        ],
        "every score is 0": [np.zeros((1, 2, 2))],
    },
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops],
)
def causal_weights(scores: np.ndarray) -> np.ndarray:
    result = np.zeros(scores.shape)
    for sentence, word in np.ndindex(scores.shape[:2]):
        allowed = scores[sentence, word, : word + 1].astype(float)
        result[sentence, word, : word + 1] = np.exp(allowed - np.logaddexp.reduce(allowed))
    return result


def _future(scores: torch.Tensor) -> torch.Tensor:
    return torch.arange(scores.shape[2]) > torch.arange(scores.shape[2])[:, None]


causal_weights.hints(
    "Make an `[n, n]` mask of the pairs that are not allowed, forbid those, and then take the softmax.",
    "A row of positions against a column of positions asks `j > i` for every pair. The mask broadcasts over "
    "the batch.",
    "`future = positions > positions[___]`, then `scores.masked_fill(future, ___).softmax(___)`.",
)
causal_weights.mistake(
    lambda scores: scores.masked_fill(_future(scores), 0).softmax(2),
    "A score of 0 still gets a share, because `exp(0)` is 1.",
)
causal_weights.mistake(
    lambda scores: scores.softmax(2).masked_fill(_future(scores), 0),
    "The zeros are right, but the rows no longer add up to 1. Hide the future before the softmax.",
)
causal_weights.mistake(
    lambda scores: scores.masked_fill(_future(scores).t(), -torch.inf).softmax(2),
    "That hides the past, and shows the future. Row `i` may see the columns up to `i`.",
)
causal_weights.mistake(
    lambda scores: scores.masked_fill(_future(scores), -torch.inf).softmax(1),
    "The columns add up to 1, and the rows should. With a batch in front, a row runs along dimension 2.",
)


@exercise(
    inputs=[ints("2*n"), integer(1, 9)],
    cases=lambda rng, n: (rng.integers(-99, 100, 2 * n), 30),
    examples=[(np.array([1, -9, 0, 5, 4]), 5), (np.array([1, 2, -7]), 6), (np.array([1, 2, -3]), 8)],
    special={
        "`threshold` is 0": [(np.array([0, -2, 0, 1]), 0)],
        "`threshold` is a fraction": [(np.array([2, -3, 3, -2]), 2.5)],
        "the sound is very loud": [(np.array([70_000, -(2**24) - 1, 2**24]), 2**24 + 1)],
        "there is one sample": [(np.array([-4]), 4)],
    },
    count=6,
    rules=[no_loops],
)
def loud_samples(sound: np.ndarray, threshold: int) -> tuple[np.ndarray, np.ndarray]:
    positions = np.array([i for i, value in enumerate(sound) if abs(value) >= threshold], np.int64)
    return positions, sound[positions]


def _marked(sound: torch.Tensor, loud: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    return loud.nonzero()[:, 0], sound[loud]


loud_samples.hints(
    "One mask answers both questions.",
    "`nonzero` gives the positions, with shape `[hits, 1]`. Indexing with the mask gives the values.",
    "`loud = sound.abs() >= threshold`, then `return loud.nonzero()[___], sound[___]`.",
)
loud_samples.mistake(
    lambda sound, threshold: ((sound.abs() >= threshold).nonzero(), sound[sound.abs() >= threshold]),
    "`nonzero` gives a table, with one column for each dimension. The positions should be 1-d.",
)
loud_samples.mistake(
    lambda sound, threshold: (
        (sound.abs() >= threshold).nonzero().squeeze(),
        sound[sound.abs() >= threshold],
    ),
    "With exactly one hit, `squeeze()` with no `dim` removes both dimensions. Say which one should go.",
)
loud_samples.mistake(
    lambda sound, threshold: _marked(sound, sound >= threshold), "A large negative sample is loud too."
)
loud_samples.mistake(
    lambda sound, threshold: _marked(sound, sound.abs() > threshold),
    "A sample that equals the threshold is loud too.",
)


@exercise(
    inputs=bools("height width", 0.25),
    cases=lambda rng, n: np.pad(np.eye(2, dtype=bool), [(n - 1, n), (n, n - 2)]),
    examples=[np.array([[0, 0, 0, 0, 0], [0, 0, 0, 1, 0], [0, 0, 1, 0, 1], [0, 0, 0, 1, 0], [0] * 5], bool)],
    special={
        "there is one `True`": [np.arange(6).reshape(2, 3) == place for place in (0, 5)],
        "there is a gap between the hits": [np.isin(np.arange(20).reshape(4, 5), [1, 19])],
        "the mask is wide": [np.arange(600).reshape(2, 300) % 300 > 280],
    },
    where=lambda mask: mask.any(),
    count=5,
    difficulty=2,
    rules=[no_loops],
)
def bounding_box(mask: np.ndarray) -> np.ndarray:
    rows = [y for y, row in enumerate(mask) if any(row)]
    cols = [x for x, column in enumerate(mask.T) if any(column)]
    return np.array([rows[0], cols[0], rows[-1], cols[-1]])


bounding_box.hints(
    "List the row and column of every `True`. The box's edges are the extremes of that list.",
    "`mask.nonzero()` has shape `[hits, 2]`. Reduce the hits away, once with `amin` and once with `amax`.",
    "`hits = mask.nonzero()`, then `torch.cat([hits.amin(___), ___])`.",
)
bounding_box.mistake(
    lambda mask: torch.cat([mask.nonzero()[0], mask.nonzero()[-1]]),
    "The first and last hits give the right rows, but a hit between them may be further left or right.",
)
bounding_box.mistake(
    lambda mask: torch.stack([mask.nonzero().amin(0), mask.nonzero().amax(0)]),
    "The four numbers are right, but they should be in one line.",
)
bounding_box.mistake(
    lambda mask: torch.cat([mask.nonzero().amin(0), mask.nonzero().amax(0) + 1]),
    "Those would be the ends of slices. Give the last row and column that are inside the box.",
)


@exercise(
    inputs=[ints("a b c"), dim(3)],
    examples=[(np.array([[1, 2, 3], [4, 5, 6]]), 1), (np.array([1, 2, 3]), 0)],
    special={
        "there are many dimensions": [(np.arange(24).reshape(2, 1, 3, 2, 2), dim) for dim in (3, -3)],
        "the dimension is long": [(np.arange(300), -1)],
    },
    more_edges=["other_dtype"],
    rules=[no_loops, forbid("flip", "fliplr", "flipud")],
)
def reverse_along(x: np.ndarray, dim: int) -> np.ndarray:
    return np.flip(x, dim).copy()


reverse_along.hints(
    "Pick every slice along `dim`, starting with the last.",
    "`index_select` takes `dim` and a tensor of positions. `arange` can count down, and leaves its end out.",
    "`x.index_select(dim, torch.arange(x.shape[dim] - 1, ___, ___))`",
)
reverse_along.mistake(
    lambda x, dim: x.index_select(dim, torch.arange(x.shape[dim] - 1, 0, -1)),
    "Position 0 is missing. `arange` stops before its end.",
)
reverse_along.mistake(
    lambda x, dim: x[torch.arange(len(x) - 1, -1, -1)], "That always reverses dimension 0, whatever `dim` is."
)
reverse_along.mistake(
    lambda x, dim: x.index_select(dim, torch.arange(x.shape[dim], 0, -1)),
    "Every position is one too high. With 3 slices, the last is at 2 and the first at 0.",
)


@prediction(difficulty=2)
def predict_selected_shapes() -> dict[str, object]:
    x, i = torch.arange(12).view(3, 4), torch.tensor([2, 0])
    return {
        "x.index_select(0, i)": x.index_select(0, i).shape,
        "x.index_select(1, i)": x.index_select(1, i).shape,
        "x.take(i)": x.take(i).shape,
        "x.masked_select(x >= 4)": x.masked_select(x >= 4).shape,
        "(x >= 9).nonzero()": (x >= 9).nonzero().shape,
        "torch.where(x >= 9, x, 0)": torch.where(x >= 9, x, 0).shape,
        "torch.where(i[:, None] > 0, x[0], 0)": torch.where(i[:, None] > 0, x[0], 0).shape,
        "x.masked_select((x >= 4).byte())": outcome(lambda: x.masked_select((x >= 4).byte()).shape),
    }


predict_selected_shapes.hints(
    "For two of these the shape depends on the values, so write `x` out and count the hits.",
    "`masked_select` gives `[hits]`, and `nonzero` gives `[hits, dimensions]`. `where` broadcasts its three.",
    "`i[:, None]` is `[2, 1]`, and `x[0]` is `[4]`. `.byte()` casts to uint8. What dtype must a mask have?",
)
predict_selected_shapes.mistake(
    {"x.masked_select(x >= 4)": [2, 4]},
    "The hits happen to fill two whole rows, but a masked selection is always 1-d.",
)
predict_selected_shapes.mistake(
    {"torch.where(i[:, None] > 0, x[0], 0)": "RuntimeError"},
    "The condition need not have the shape of the choices. All three broadcast.",
)
predict_selected_shapes.mistake(
    {"x.masked_select((x >= 4).byte())": [8]},
    "That worked in old versions. Today a mask must be bool, and ones and zeros are refused.",
)
predict_selected_shapes.mistake(
    {"(x >= 9).nonzero()": [3]},
    "There are three hits, but each takes a row and a column to locate.",
)


@exercise(
    inputs=[ints("questions options"), indices("questions students", "options")],
    rules=[no_loops, BY_GATHER],
)
def marks_earned(marks: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    return np.array([sum(marks[q, option] for q, option in enumerate(paper)) for paper in chosen.T])


marks_earned.hints(
    "First replace each number in `chosen` by the marks that it is worth. Then add up.",
    "The numbers in `chosen` are options. Which dimension of `marks` is that? It is the `dim` for `gather`.",
    "`marks.gather(___, chosen).sum(___)`",
)
marks_earned.mistake(
    lambda marks, chosen: marks.gather(1, chosen),
    "Those are the marks for each answer. Now add up each student's.",
)
marks_earned.mistake(
    lambda marks, chosen: marks.gather(1, chosen).sum(1),
    "That is a total for each question. It is the questions that should disappear.",
)
marks_earned.mistake(
    lambda marks, chosen: marks.gather(0, chosen).sum(0),
    "With `dim=0`, the numbers in `chosen` are taken for questions. They are options.",
)


@prediction(difficulty=2)
def predict_gathers() -> dict[str, object]:
    def gathered(dim: int, index: list[list[int]]) -> object:
        return outcome(lambda: torch.tensor([[1, 2, 3], [4, 5, 6]]).gather(dim, torch.tensor(index)).tolist())

    calls = [
        (1, [[2], [0]]),
        (1, [[1, 1, 0, 2], [2, 1, 0, 0]]),
        (0, [[1, 0, 1]]),
        (1, [[2, 0]]),
        (0, [[2], [0]]),
        (1, [[-1], [0]]),
    ]
    return {f"{dim}, {index}": gathered(dim, index) for dim, index in calls}


predict_gathers.hints(
    "Copy the brackets of the index. Then replace its numbers, one at a time.",
    "With `dim` 1, a number in row `i` becomes `t[i, number]`. "
    "With 0, one in column `j` becomes `t[number, j]`.",
    "Two of the six are errors, each because of a position that `gather` does not accept.",
)
predict_gathers.mistake(
    {"1, [[2, 0]]": [[3, 1], [6, 4]]},
    "The index is not broadcast. The result has exactly its shape, so it has one row.",
)
predict_gathers.mistake(
    {"1, [[2, 0]]": "RuntimeError"},
    "An index may have fewer rows than the table. Each of its numbers still names an element.",
)
predict_gathers.mistake(
    {"1, [[-1], [0]]": [[3], [4]]},
    "Square brackets count from the end, but `gather` does not.",
)
predict_gathers.mistake(
    {"0, [[2], [0]]": [[3], [4]]},
    "That is the answer for `dim` 1. With 0, each number names a row. How many rows are there?",
)


@exercise(
    inputs=[ints("searches results", 10, 100, distinct=True), floats("searches results")],
    special={
        "the pages are huge or repeated, and two relevances are close": [
            (np.array([[2**40 + 1, 0, 0, -3]]), np.array([[0.999999, 1, -900, 900]]))
        ]
    },
    sizes={"results": (1, 7)},
    difficulty=2,
    rules=[no_loops],
)
def sort_by_key(pages: np.ndarray, relevance: np.ndarray) -> np.ndarray:
    rankings = [sorted(zip(*rows, strict=True), reverse=True) for rows in zip(relevance, pages, strict=True)]
    return np.array([[page for _, page in ranking] for ranking in rankings])


sort_by_key.hints(
    "Sort one tensor to find the order, and apply that order to the other. Each row has an order of its own.",
    "`argsort(descending=True)` gives the positions, in just the form that `gather` wants.",
    "`pages.gather(___, relevance.argsort(___))`",
)
sort_by_key.mistake(
    lambda pages, relevance: pages.gather(1, relevance.argsort()), "That puts the least relevant first."
)
sort_by_key.mistake(
    lambda pages, relevance: pages[:, relevance.argsort(descending=True)],
    "That applies every row's order to every row. Each row should use only its own.",
)
sort_by_key.mistake(
    lambda pages, relevance: relevance.argsort(descending=True),
    "Those are the right positions. Now fetch the pages that are there.",
)
sort_by_key.mistake(
    lambda pages, relevance: pages[relevance.argsort(descending=True)],
    "In square brackets, those positions pick whole rows. Each should pick a column, from its own row.",
)


@exercise(
    inputs=[floats("batch time features"), ints("batch", 1, "time+1")],
    special={"the last real word is all zeros": [(np.array([[[1.0, 2], [0, 0], [3, 4]]]), np.array([2]))]},
    more_edges=["other_dtype"],
    difficulty=3,
    rules=[no_loops, BY_GATHER],
)
def last_real_word(words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return np.array([sentence[:length][-1] for sentence, length in zip(words, lengths, strict=True)])


def _word_at(words: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    return words.gather(1, positions[:, None, None].expand(-1, 1, words.shape[2]))


last_real_word.hints(
    "The result of `gather` has the shape of the index. You want one time step, with all of its features.",
    "So the index needs the shape `[batch, 1, features]`, with the same position for every feature. `gather` "
    "will not stretch it for you.",
    "`index = (lengths - 1)[:, None, None].expand(___)`, then `words.gather(___, index).squeeze(1)`.",
)
last_real_word.mistake(
    lambda words, lengths: words.gather(1, (lengths - 1)[:, None, None]).squeeze(1),
    "That fetches only the first feature. The index is not broadcast, so it needs an entry for each feature.",
)
last_real_word.mistake(
    lambda words, lengths: _word_at(words, lengths).squeeze(1),
    "Positions count from 0, so a sentence of length 3 ends at position 2.",
)
last_real_word.mistake(
    lambda words, lengths: _word_at(words, lengths - 1),
    "The words are right, but the time dimension is still there, with size 1.",
)
last_real_word.mistake(
    lambda words, lengths: _word_at(words, lengths - 1).squeeze(),
    "With no `dim`, `squeeze()` also removes a batch of one sentence, or a single feature. "
    "Name the dimension.",
)


@exercise(
    inputs=[floats("batch words", dtype="float32"), integer(1, "words")],
    special={"a score of 0 is kept, and two scores are close": [(np.array([[0, -1, -1.00001, -3]]), 2)]},
    difficulty=2,
    rules=[no_loops],
)
def keep_top_k(scores: np.ndarray, k: int) -> np.ndarray:
    return np.array([[value if sum(row > value) < k else -math.inf for value in row] for row in scores])


keep_top_k.hints(
    "Start from a tensor in which everything is `-inf`, and write the best scores back into it.",
    "`topk` gives both the values and the index that `scatter` needs. `torch.full_like` makes the start.",
    "`values, indices = scores.topk(k)`, then `torch.full_like(scores, ___).scatter(___, ___, ___)`.",
)
keep_top_k.mistake(
    lambda scores, k: torch.zeros_like(scores).scatter(1, scores.topk(k).indices, scores.topk(k).values),
    "The rest are 0, which is an ordinary score. They should be `-inf`.",
)
keep_top_k.mistake(
    lambda scores, k: torch.full_like(scores, -torch.inf).scatter(1, scores.topk(k).indices, scores),
    "The places are right, but they hold each row's first `k` scores. `scatter` pairs each position with the "
    "value that is at the same place as that position in the index.",
)
keep_top_k.mistake(
    lambda scores, k: scores.scatter(1, scores.topk(k).indices, -torch.inf),
    "That removes the best `k`, and keeps the rest.",
)
keep_top_k.mistake(
    lambda scores, k: scores.topk(k).values,
    "Those are the right scores, but each should stay in its own place, in a tensor of the original shape.",
)


@exercise(
    inputs=[labels("3*n", "classes"), labels("3*n", "classes"), size("classes")],
    examples=[(np.array([0, 0, 0, 1]), np.array([0, 1, 1, 1]), 2), (np.array([1, 1]), np.array([0, 0]), 3)],
    special={
        "a count is large": [(np.ones(300, np.int64), np.zeros(300, np.int64), 2)],
        "there are many classes": [(np.array([19, 3]), np.array([18, 19]), 20)],
        "there is one sample": [(np.array([0]), np.array([1]), 3)],
    },
    difficulty=2,
    rules=[no_loops],
)
def confusion_table(labels: np.ndarray, guesses: np.ndarray, classes: int) -> np.ndarray:
    table = np.zeros((classes, classes), np.int64)
    for label, guess in zip(labels, guesses, strict=True):
        table[label, guess] += 1
    return table


confusion_table.hints(
    "It is an election in which each sample votes for one cell. Number the cells, as if the table were flat.",
    "Cell `[i, j]` is at the flat position `i * classes + j`. Count with `scatter_add_`, and then make rows.",
    "`cells = ___`, then `torch.zeros(classes * classes, dtype=torch.int64).scatter_add_(0, cells, ___)`, "
    "and `view` it.",
)


@confusion_table.mistake("The table is transposed. The label picks the row, and the guess picks the column.")
def _(labels: torch.Tensor, guesses: torch.Tensor, classes: int) -> torch.Tensor:
    return torch.bincount(guesses * classes + labels, minlength=classes**2).view(classes, classes)


@confusion_table.mistake(
    "No count goes above 1. Writes to the same place replace each other, even with `+=`."
)
def _(labels: torch.Tensor, guesses: torch.Tensor, classes: int) -> torch.Tensor:
    table = torch.zeros(classes, classes, dtype=torch.int64)
    table[labels, guesses] += 1
    return table


def _penalty(scores: np.ndarray, label: int) -> float:
    return np.logaddexp.reduce(scores.astype(float)) - scores[label]


@exercise(
    inputs=[floats("n classes", dtype="float32"), labels("n", "classes")],
    examples=[
        (
            np.array([[0, 0, 1], [9, -191, 5], [3000, 2999, 0], [-900, -901, -902]], np.float32),
            np.array([0, 1, 1, 2]),
        ),
        (np.array([[0, 3000, 1], [2, 1, 0]], np.float32), np.array([2, 0])),
    ],
    difficulty=2,
    rules=[no_loops, BY_GATHER, NO_READY_MADE_LOSS],
)
def cross_entropy_by_gather(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.mean([_penalty(row, label) for row, label in zip(scores, labels, strict=True)])


cross_entropy_by_gather.hints(
    "Turn every score into the logarithm of its probability. Then pick one from each row, and average.",
    "`log_softmax` along the classes. `gather` needs the labels as a column.",
    "`-scores.log_softmax(___).gather(___, labels[___]).mean()`",
)
cross_entropy_by_gather.mistake(
    lambda scores, labels: -scores.softmax(1).gather(1, labels[:, None]).log().mean(),
    "That is right until a probability is rounded to 0, and its logarithm is `-inf`. Do both steps in one.",
)
cross_entropy_by_gather.mistake(
    lambda scores, labels: scores.log_softmax(1).gather(1, labels[:, None]).mean(),
    "The sign is wrong. The logarithm of a probability is negative, and a penalty is positive.",
)
cross_entropy_by_gather.mistake(
    lambda scores, labels: -scores.log_softmax(1).gather(1, labels[None]).mean(),
    "The labels are a row, so they all pick from the first sample. They should be a column.",
)
cross_entropy_by_gather.mistake(
    lambda scores, labels: -scores.log_softmax(0).gather(1, labels[:, None]).mean(),
    "That shares the probability out among the samples. Each sample should share it among the classes.",
)


@exercise(
    inputs=[
        floats("batch time words", dtype="float32"),
        ints("batch time", -1, "words").then(lambda codes: np.where(codes < 0, PADDING, codes)),
    ],
    examples=[
        (
            np.array([[[0, 0], [9, -191], [5, 1]], [[2000, 1999], [0, 7], [3, 3]]], np.float32),
            np.array([[0, 1, PADDING], [1, PADDING, PADDING]]),
        ),
        (np.array([[[0, 3000, 1], [2, 1, 0]]], np.float32), np.array([[2, PADDING]])),
    ],
    special={
        "a whole sentence is padding": [
            (np.array([[[1.0, 0], [0, 2]], [[-4000, 4000], [0, 1]]]), np.array([[0, 0], [PADDING, PADDING]]))
        ],
        "there are more than 100 words": [
            (np.sin(np.arange(240.0)).reshape(1, 2, 120), np.array([[PADDING, 100]]))
        ],
    },
    where=lambda scores, targets: (targets != PADDING).any(),
    difficulty=3,
    rules=[no_loops, NO_READY_MADE_LOSS],
)
def padded_loss(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    real = [place for place in np.ndindex(targets.shape) if targets[place] != PADDING]
    return np.mean([_penalty(scores[place], targets[place]) for place in real])


def _penalties(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return -scores.log_softmax(2).gather(2, targets[:, :, None]).squeeze(2)


padded_loss.hints(
    "-100 is not a position, so it must not reach `gather`. And the padding must not count in the mean.",
    "A `[batch, time]` mask can index `scores` too, and picks whole rows of scores: `[hits, words]`.",
    "`real = targets != -100`. Then `scores[real]` and `___` are the inputs of an ordinary cross-entropy.",
)
padded_loss.mistake(
    lambda scores, targets: _penalties(scores, targets).mean(),
    "`gather` was asked for position -100. Remove the padding first, or give it a harmless position.",
)
padded_loss.mistake(
    lambda scores, targets: _penalties(scores, targets.clamp(min=0)).mean(),
    "`gather` accepts that, but the padding is now scored as if it were word 0.",
)
padded_loss.mistake(
    lambda scores, targets: (_penalties(scores, targets.clamp(min=0)) * (targets != PADDING)).mean(),
    "The padding costs nothing now, but `mean` still counts it. Divide by the number of real positions.",
)
padded_loss.mistake(
    lambda scores, targets: _penalties(scores, targets.clamp(min=0))[targets > 0].mean(),
    "Word 0 is a real word. Only -100 is padding.",
)
