"""How the exercises of chapter 4 are checked."""

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    exercise,
    floats,
    forbid,
    indices,
    integer,
    ints,
    labels,
    no_loops,
    only,
    outcome,
    prediction,
    size,
)


@exercise(
    inputs=[ints("students exams"), ints("exams"), ints("exams")],
    examples=[(np.array([[1, 2], [3, 4]]), np.array([10, 2]), np.array([5, 1]))],
    special={"the scores are high": [(np.array([[90, 2**31 + 1]]), np.array([3, 5]), np.array([20, 1]))]},
    more_edges=["other_dtype"],
    rules=[no_loops],
)
def add_exam_bonus(scores: np.ndarray, scale: np.ndarray, bonus: np.ndarray) -> np.ndarray:
    result = scores.copy()
    for student, exam in np.ndindex(scores.shape):
        result[student, exam] = scores[student, exam] * scale[exam] + bonus[exam]
    return result


add_exam_bonus.hints(
    "`scale` and `bonus` each hold one row, which every student should get.",
    "`*` and `+` both use a single row for every row of a table, automatically.",
    "Take the line inside the loops, and delete the indices: `scores * ___ + ___`.",
)
add_exam_bonus.mistake(
    lambda scores, scale, bonus: (scores + bonus) * scale, "That scales the bonus too. Scale first, then add."
)
add_exam_bonus.mistake(lambda scores, scale, bonus: scores + bonus, "The scores have not been scaled.")
add_exam_bonus.mistake(
    lambda scores, scale, bonus: scores * scale[:, None] + bonus[:, None],
    "A column gives each student a number. These numbers belong to the exams, which run along a row.",
)


def _shape_of_sum(a: list[int], b: list[int]) -> list[int] | str:
    return outcome(lambda: list((torch.ones(a) + torch.ones(b)).shape))


@prediction()
def predict_broadcasts() -> dict[str, list[int] | str]:
    pairs = [([4, 32, 8], b) for b in ([], [1, 8], [32], [32, 1])] + [([6, 2], [3, 2]), ([5], [1, 1, 5])]
    return {f"{a} + {b}": _shape_of_sum(a, b) for a, b in pairs}


predict_broadcasts.hints(
    "Write one shape under the other, so that their last sizes line up.",
    "Fill the gaps on the left with 1. Then each pair must be equal, or hold a 1.",
    "In the third, 32 sits under 8. "
    "Two of the six are errors, and no result has fewer dimensions than an input.",
)
predict_broadcasts.mistake(
    {"[4, 32, 8] + [32]": [4, 32, 8]},
    "Broadcasting does not search for a size that matches. It lines the shapes up on the right.",
)
predict_broadcasts.mistake(
    {"[6, 2] + [3, 2]": [6, 2]},
    "6 is a multiple of 3, but that is not enough. Only a size of 1 stretches.",
)
predict_broadcasts.mistake(
    {"[5] + [1, 1, 5]": [5]},
    "Dimensions of size 1 are never dropped. The result has as many dimensions as the longer shape.",
)


@exercise(
    cases=lambda rng, n: tuple(rng.choice([1, 1, 2, 3], rng.integers(1, n + 1)).tolist() for _ in "ab"),
    examples=[
        ([4, 3], [4, 3]),
        ([4, 3], [3]),
        ([3], [4, 3]),
        ([4, 3], [4]),
        ([4, 1], [3]),
        ([1, 5], [2, 1]),
        ([6, 2], [3, 2]),
        ([4, 3, 8], [2, 8]),
        ([2, 8], [4, 3, 8]),
        ([5], [1, 1, 5]),
        ([7, 1, 6, 1], [2, 1, 5]),
        ([2, 1, 1], [9, 2, 7, 5]),
        ([], [2, 3]),
        ([2, 3], []),
        ([], []),
    ],
    special={
        "every size is 1": [([1], [1, 1])],
        "only the first sizes clash": [([2, 3, 4], [5, 3, 4])],
        "the sizes are in another order": [([2, 3], [3, 2])],
        "the sizes are large": [([1000, 1], [int("1000"), 300])],
    },
    kind="build",
    difficulty=2,
    rules=[only()],
)
def broadcast_shape(a: list[int], b: list[int]) -> list[int] | None:
    try:
        return list(np.broadcast_shapes(tuple(a), tuple(b)))
    except ValueError:
        return None


def _padded_pairs(a: list[int], b: list[int]) -> list[tuple[int, int]]:
    return list(zip([1] * (len(b) - len(a)) + a, [1] * (len(a) - len(b)) + b, strict=True))


broadcast_shape.hints(
    "Follow the three steps. Once the two lists are equally long, you can walk through them together.",
    "`[1] * 2 + [4, 3]` is `[1, 1, 4, 3]`, and `[1] * -2` is `[]`. `zip(a, b)` gives the pairs.",
    "Pad both lists on the left. For each pair `m, n`: if they differ and neither is 1, return None; "
    "otherwise append ___ to the result.",
)
broadcast_shape.mistake(
    lambda a, b: [max(pair) for pair in _padded_pairs(a, b)],
    "Some shapes do not fit. Two sizes that differ, where neither is 1, should give None.",
)
broadcast_shape.mistake(
    lambda a, b: (shape := broadcast_shape.reference(a[::-1], b[::-1])) and shape[::-1],
    "That lines the shapes up on the left. The 1s go in front of the shorter shape.",
)
broadcast_shape.mistake(
    lambda a, b: a if broadcast_shape.reference(a, b) == a else None,
    "That lets only `b` stretch. A 1 in either shape stretches.",
)


@exercise(
    inputs=[ints("students terms exams"), ints("students")],
    more_edges=["other_dtype"],
    rules=[no_loops],
)
def add_student_bonus(scores: np.ndarray, bonus: np.ndarray) -> np.ndarray:
    return np.stack([sheet + extra for sheet, extra in zip(scores, bonus, strict=True)])


add_student_bonus.hints(
    "The bonus varies with the student, and is the same for every term and every exam.",
    "It needs the shape `[students, 1, 1]`. Each `None` in an index adds a dimension of size 1.",
    "`scores + bonus[:, ___, ___]`",
)
add_student_bonus.mistake(
    lambda scores, bonus: scores + bonus, "Lined up on the right, the students' bonuses meet the exams."
)
add_student_bonus.mistake(
    lambda scores, bonus: scores + bonus[:, None],
    "`[students, 1]` lines up with `[terms, exams]`. Two dimensions follow the students here.",
)


@exercise(
    inputs=[floats("batch height width channels"), floats("height width"), floats("batch")],
    more_edges=["other_dtype"],
    count=6,
    difficulty=2,
    rules=[no_loops],
)
def fade_images(images: np.ndarray, mask: np.ndarray, strength: np.ndarray) -> np.ndarray:
    return np.einsum("nhwc,hw,n->nhwc", images, mask, strength)


fade_images.hints(
    "Write `[batch, height, width, channels]`, and under it the shape that each of the others needs.",
    "The mask needs a 1 for the channels. The strength needs a 1 for everything but the batch.",
    "`images * mask[:, :, ___] * strength[:, ___]`, with as many `None` as each one needs.",
)
fade_images.mistake(
    lambda images, mask, strength: images * mask * strength[:, None, None, None],
    "Lined up on the right, the mask's `[height, width]` meets `[width, channels]`.",
)
fade_images.mistake(
    lambda images, mask, strength: images * mask[:, :, None] * strength,
    "Lined up on the right, the strengths meet the channels. They belong to the first dimension.",
)
fade_images.mistake(
    lambda images, mask, strength: images * mask[:, :, None], "The mask is right, but `strength` is not used."
)


@exercise(
    inputs=[size("rows"), size("cols")],
    special={"the table is large": [(17, 20), (1, 300)], "both sizes are 1": [(1, 1)]},
    rules=[no_loops],
)
def times_table(rows: int, cols: int) -> np.ndarray:
    return np.array([[(row + 1) * (col + 1) for col in range(cols)] for row in range(rows)])


times_table.hints(
    "The table holds every pair of a row number and a column number.",
    "`torch.arange(1, n + 1)` counts from 1 to n. A column times a row gives every pair.",
    "`torch.arange(1, rows + 1)[___] * torch.arange(___)`",
)
times_table.mistake(
    lambda rows, cols: torch.arange(rows)[:, None] * torch.arange(cols),
    "`arange(n)` starts at 0, and this table starts at 1.",
)
times_table.mistake(
    lambda rows, cols: torch.arange(1, rows + 1) * torch.arange(1, cols + 1)[:, None],
    "The table is transposed. It is the row numbers that should be a column.",
)
times_table.mistake(
    lambda rows, cols: torch.arange(1, rows + 1) * torch.arange(1, cols + 1),
    "Two rows are paired position by position. For every pair, one of them must be a column.",
)


@exercise(
    inputs=[labels("n", "classes"), size("classes")],
    special={"there are many classes": [(np.array([299, 43]), 300)]},
    difficulty=2,
    rules=[no_loops, forbid("one_hot")],
)
def one_hot_labels(labels: np.ndarray, classes: int) -> np.ndarray:
    return np.array([[float(label == column) for column in range(classes)] for label in labels])


one_hot_labels.hints(
    "Position `[i, j]` answers a question about a pair: is label `i` equal to `j`?",
    "Compare a column of labels with a row of all the class numbers, from `torch.arange`.",
    "`(labels[___] == torch.arange(___))` is bool. Then cast it.",
)
one_hot_labels.mistake(
    lambda labels, classes: labels[:, None] == torch.arange(classes),
    "The pattern is right, but a comparison gives bool. Cast it to float32.",
)
one_hot_labels.mistake(
    lambda labels, classes: (labels == torch.arange(classes)[:, None]).float(),
    "That gives each label a column. Each should have a row.",
)
one_hot_labels.mistake(
    lambda labels, classes: (labels == torch.arange(classes)).float(),
    "Two rows are compared position by position. To compare every pair, make the labels a column.",
)


@exercise(
    inputs=[indices("sentences", "width+1"), size("width")],
    examples=[(np.array([4, 0, 2]), 4)],
    special={"the sentences are long": [(np.array([257, 1]), 300)]},
    difficulty=2,
    rules=[no_loops],
)
def padding_mask(lengths: np.ndarray, width: int) -> np.ndarray:
    return np.array([[True] * length + [False] * (width - length) for length in lengths])


padding_mask.hints(
    "Position `[i, j]` answers a question about a pair: does sentence `i` reach position `j`?",
    "Compare a row of positions, from `torch.arange`, with a column of lengths.",
    "`torch.arange(width) ___ lengths[:, None]`. A sentence of length 3 fills positions 0, 1 and 2.",
)
padding_mask.mistake(
    lambda lengths, width: torch.arange(width) <= lengths[:, None],
    "Each row has one True too many. Positions count from 0, so a length of 3 ends at position 2.",
)
padding_mask.mistake(
    lambda lengths, width: torch.arange(width) >= lengths[:, None],
    "That marks the padding. True should mark the real words.",
)
padding_mask.mistake(
    lambda lengths, width: torch.arange(width)[:, None] < lengths,
    "That gives each sentence a column. Each should have a row.",
)


@exercise(
    inputs=[size("height"), size("width"), integer(0, "height-1"), integer(0, "width-1"), integer(0, 3)],
    examples=[(4, 5, 1, 3, 1), (7, 9, 3, 5, 3), (12, 11, 6, 4, 5)],
    special={
        "the centre is outside the picture": [(3, 4, -1, 5, 3), (3, 4, 4, -2, 3)],
        "the disc is wider than the picture": [(2, 3, 0, 1, 9)],
        "the disc is large": [(2, 300, 1, 10, 250)],
    },
    difficulty=2,
    rules=[no_loops],
)
def disc_mask(height: int, width: int, row: int, col: int, radius: int) -> np.ndarray:
    return np.array(
        [[(y - row) ** 2 + (x - col) ** 2 <= radius**2 for x in range(width)] for y in range(height)]
    )


def _squared_distances(height: int, width: int, row: int, col: int) -> torch.Tensor:
    return (torch.arange(height)[:, None] - row) ** 2 + (torch.arange(width) - col) ** 2


disc_mask.hints(
    "The formula is written for one pixel. Give it every `y` and every `x` at once.",
    "`y` is a column of row numbers, `[height, 1]`, and `x` is a row of column numbers, `[width]`.",
    "`y = torch.arange(height)[___]` and `x = torch.arange(width)`. Then return the comparison, with `<=`.",
)
disc_mask.mistake(
    lambda height, width, row, col, radius: _squared_distances(height, width, row, col) < radius**2,
    "The edge is missing. A pixel at exactly `radius` is in the disc.",
)
disc_mask.mistake(
    lambda height, width, row, col, radius: _squared_distances(height, width, row, col) <= radius,
    "That compares a squared distance with a radius that is not squared.",
)
disc_mask.mistake(
    lambda height, width, row, col, radius: _squared_distances(height, width, col, row) <= radius**2,
    "The centre is in the wrong place. `row` goes with the height, and `col` with the width.",
)


@exercise(
    examples=[
        ([3], [1], [4, 3]),
        ([4, 1], [1, 1], [4, 3]),
        ([2, 3], [3, 1], [2, 3]),
        ([3, 2], [1, 3], [5, 3, 2]),
        ([3], [2], [3, 3]),
        ([1, 5], [5, 1], [2, 4, 5]),
        ([6, 1, 1], [7, 1, 1], [2, 6, 3, 4]),
        ([2, 1, 3], [12, 6, 2], [7, 6, 2, 5, 3]),
        ([1], [1], [2]),
        ([], [], [2, 3]),
    ],
    special={
        "a stride is 0 already": [([3, 2], [0, 1], [3, 2])],
        "the sizes are equal": [([3, 1, 3], [3, 3, 1], [3, 3, 3, 3]), ([2, 2], [1, 2], [2, 2, 2])],
        "the shapes are empty": [([], [], [])],
    },
    kind="build",
    difficulty=2,
    rules=[only()],
)
def stretched_strides(shape: list[int], strides: list[int], target: list[int]) -> list[int]:
    one_byte_elements = np.lib.stride_tricks.as_strided(np.zeros(100, np.uint8), shape, strides)
    return list(np.broadcast_to(one_byte_elements, target).strides)


stretched_strides.hints(
    "Along a dimension that is stretched, every step must stay in the same place in memory.",
    "Two kinds of dimension get a stride of 0: those added on the left, and those that had size 1.",
    "Start with `[0] * (len(target) - len(shape))`. Then, for each size and stride, append ___.",
)
stretched_strides.mistake(
    lambda shape, strides, target: [0] * (len(target) - len(shape)) + strides,
    "The new dimensions are right. A dimension that had size 1 is stretched too.",
)
stretched_strides.mistake(
    lambda shape, strides, target: [0 if n == 1 else step for n, step in zip(shape, strides, strict=True)],
    "The dimensions that are added on the left need strides too.",
)


@prediction(difficulty=2)
def predict_in_place() -> dict[str, list[int] | str]:
    methods = {"+=": "add_", "*": "mul", "*=": "mul_", "/": "div"}
    questions = [
        ([4, 3], "+=", [3]),
        ([3], "+=", [4, 3]),
        ([4, 1], "*", [1, 4]),
        ([4, 1], "*=", [1, 4]),
        ([4, 4], "/", [4]),
        ([3], "+=", [1, 3]),
    ]

    def result(a: list[int], sign: str, b: list[int]) -> list[int] | str:
        return outcome(lambda: list(getattr(torch.ones(a), methods[sign])(torch.ones(b)).shape))

    return {f"{a} {sign} {b}": result(a, sign, b) for a, sign, b in questions}


predict_in_place.hints(
    "First work out the broadcast shape, as if there were no `=`.",
    "An in-place operation works only if that shape is exactly the shape of the left tensor.",
    "`[3]` and `[1, 3]` broadcast to `[1, 3]`. Is that the same shape as `[3]`?",
)
predict_in_place.mistake(
    {"[3] += [1, 3]": [3]},
    "The three numbers would fit, but the broadcast shape has two dimensions, and the left tensor has one.",
)
predict_in_place.mistake(
    {"[4, 1] *= [1, 4]": [4, 4]},
    "`*=` writes into the left tensor, which has room for 4 numbers, and cannot grow to hold 16.",
)
predict_in_place.mistake(
    {"[3] += [4, 3]": [4, 3]},
    "That is what `+` would give. With `+=`, only the right tensor may stretch.",
)


@exercise(
    inputs=floats("rows cols"),
    special={"some values are equal": [np.array([[2.0, 2, 2], [1, 1, 7]])]},
    more_edges=["other_dtype"],
    kind="repair",
    rules=[no_loops],
)
def center_rows(x: np.ndarray) -> np.ndarray:
    return np.stack([row - row.mean() for row in x])


center_rows.hints(
    "The means are right. What is their shape, and which dimension of `x` does it line up with?",
    "One number for each row has to be a column, of shape `[rows, 1]`.",
    "`x - x.mean(1, ___=True)`",
)
center_rows.mistake(
    lambda x: x - x.mean(1), "The means have shape `[rows]`, which lines up with the columns of `x`."
)
center_rows.mistake(
    lambda x: x - x.mean(0), "That fits, but centres the columns: `dim` names the dimension that disappears."
)
center_rows.mistake(lambda x: x - x.mean(), "That is one mean for the whole table, not one for each row.")


@exercise(
    inputs=[floats("n 1"), floats("n")],
    more_edges=["other_dtype"],
    kind="repair",
    difficulty=2,
    rules=[no_loops],
)
def mean_squared_miss(predicted: np.ndarray, actual: np.ndarray) -> np.ndarray:
    return np.mean([(row[0] - value) ** 2 for row, value in zip(predicted, actual, strict=True)])


mean_squared_miss.hints(
    "What is the shape of `predicted - actual`? There should be only `n` differences.",
    "Give the two tensors the same shape before you subtract: both `[n]`, or both `[n, 1]`.",
    "`((predicted.___(1) - actual) ** 2).mean()`",
)
mean_squared_miss.mistake(
    lambda predicted, actual: ((predicted - actual) ** 2).mean(),
    "A column against a row makes an `[n, n]` table: every prediction is compared with every actual value.",
)
mean_squared_miss.mistake(
    lambda predicted, actual: ((predicted[0] - actual) ** 2).mean(),
    "`predicted[0]` is the first row, so only the first prediction is used.",
)
mean_squared_miss.mistake(
    lambda predicted, actual: (predicted[:, 0] - actual).mean() ** 2,
    "Square first, then take the mean. Otherwise misses in opposite directions cancel.",
)


@exercise(
    inputs=[floats("batch channels height width"), floats("channels"), floats("channels", 0.5, 4)],
    special={
        "`std` is tiny or huge": [
            (np.array([[[[0.001, 0.004]], [[900, -300]]]]), np.array([0.002, 100]), np.array([0.001, 500]))
        ]
    },
    more_edges=["other_dtype"],
    count=6,
    difficulty=2,
    rules=[no_loops],
)
def normalize_channels(images: np.ndarray, mean: np.ndarray, std: np.ndarray) -> np.ndarray:
    return np.stack([(images[:, c] - mean[c]) / std[c] for c in range(len(mean))], axis=1)


normalize_channels.hints(
    "`mean` and `std` vary with the channel, and are the same for every image, row and column.",
    "Both need the shape `[channels, 1, 1]`. The rule supplies the 1 for the batch.",
    "`(images - mean[___]) / std[___]`",
)
normalize_channels.mistake(
    lambda images, mean, std: (images - mean) / std,
    "Lined up on the right, `[channels]` meets the width. It needs 1s after it.",
)
normalize_channels.mistake(
    lambda images, mean, std: images - mean[:, None, None] / std[:, None, None],
    "Division comes before subtraction, so only the mean was divided. Add parentheses.",
)
normalize_channels.mistake(
    lambda images, mean, std: (images - mean[:, None, None, None]) / std[:, None, None, None],
    "`[channels, 1, 1, 1]` lines the channels up with the batch. Only two dimensions follow the channels.",
)


# A right answer may expand the square, which loses digits where two points are close.
POINTS = np.random.default_rng(0).uniform(-1, 1, (16, 3))


@exercise(
    inputs=[floats("n d"), floats("m d")],
    special={"a house and a shop are in the same place": [(POINTS, POINTS)]},
    more_edges=["other_dtype"],
    difficulty=3,
    rules=[no_loops, forbid("cdist")],
    tolerance=(1e-4, 3e-3),
)
def distance_table(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.array([[np.linalg.norm(house - shop) for shop in b] for house in a])


distance_table.hints(
    "First get every difference `a[i] - b[j]` into one tensor, of shape `[n, m, d]`.",
    "It is a column against a row, where each item is a whole point: `[n, 1, d]` against `[m, d]`.",
    "`differences = a[:, None] - b`. Square them, `sum` along dimension ___, and take the square root.",
)
distance_table.mistake(
    lambda a, b: ((a[:, None] - b) ** 2).sum(2), "Those are the squared distances. One step is left."
)
distance_table.mistake(
    lambda a, b: ((a - b[:, None]) ** 2).sum(2).sqrt(),
    "The table is transposed. Each point of `a` should have a row.",
)
distance_table.mistake(
    lambda a, b: ((a - b) ** 2).sum(1).sqrt(),
    "`a - b` pairs row 0 with row 0, and row 1 with row 1. For every pair, `a` needs a new dimension.",
)
distance_table.mistake(
    lambda a, b: ((a[:, None] - b) ** 2).sum(1).sqrt(),
    "The differences have shape `[n, m, d]`. It is the coordinates that should be added up, not the points.",
)
