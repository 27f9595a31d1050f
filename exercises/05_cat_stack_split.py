"""How the exercises of chapter 5 are checked."""

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    dim,
    exercise,
    floats,
    forbid,
    integer,
    ints,
    list_of,
    no_loops,
    only,
    outcome,
    prediction,
    size,
    uses,
)


@exercise(
    inputs=list_of(ints("microphones time"), length=(1, 4), vary="time"),
    special={"the clips are equally long": [([np.array([[1, 2], [3, 4]]), np.array([[5, 6], [7, 8]])],)]},
    more_edges=["other_dtype"],
)
def join_recordings(clips: list[np.ndarray]) -> np.ndarray:
    return np.array([[value for clip in clips for value in clip[row]] for row in range(len(clips[0]))])


join_recordings.hints(
    "What will you have more of: microphones, or time?",
    "`torch.cat` takes a list, and `clips` is one already. `dim` is the dimension that gets longer.",
    "`torch.cat(clips, dim=___)`",
)
join_recordings.mistake(
    lambda clips: torch.cat(clips), "Without a `dim`, `cat` joins along dimension 0, which adds microphones."
)
join_recordings.mistake(
    lambda clips: torch.cat([clips[0], clips[1]], dim=1),
    "That joins exactly two clips. The list may hold any number.",
)


@exercise(inputs=floats("rows cols"), special={"the values are 0": [np.zeros((2, 3))]}, rules=[no_loops])
def add_ones_column(x: np.ndarray) -> np.ndarray:
    return np.array([[1.0, *row] for row in x])


add_ones_column.hints(
    "Make the column first, and then join it to `x`. You will have more columns.",
    "`cat` does not broadcast, so the ones need two dimensions, and as many rows as `x`.",
    "`torch.cat([torch.ones(___, ___), x], dim=1)`",
)
add_ones_column.mistake(
    lambda x: torch.cat([x, torch.ones(len(x), 1)], dim=1),
    "The ones are on the right. The pieces are laid out in the order of the list.",
)
add_ones_column.mistake(
    lambda x: torch.cat([torch.ones(len(x)), x], dim=1),
    "The ones have one dimension, and `x` has two. `cat` will not add the missing one for you.",
)
add_ones_column.mistake(
    lambda x: torch.cat([torch.ones(1, x.shape[1]), x]), "That adds a row of ones, and a column is wanted."
)


@exercise(
    examples=[
        ([[4, 4], [4, 3]], 1),
        ([[4, 4], [4, 3]], 0),
        ([[2, 3], [2, 3]], 0),
        ([[2, 3], [5, 3], [1, 3]], 0),
        ([[2, 3], [5, 3], [1, 4]], 0),
        ([[2, 3], [5, 4], [1, 3]], 0),
        ([[5, 3], [1, 3]], 1),
        ([[1, 3], [5, 3]], 1),
        ([[4, 4], [4]], 1),
        ([[4, 4], [4]], 0),
        ([[4], [4, 4]], 0),
        ([[2, 3], [2, 3, 1]], 1),
        ([[4, 32, 8], [5, 32, 8]], 0),
        ([[2, 3, 4], [2, 6, 4], [2, 1, 4], [2, 2, 4]], 1),
        ([[2, 3, 4], [2, 6, 5]], 1),
        ([[2, 3, 4], [2, 3, 5]], 2),
        ([[2, 3, 4], [3, 2, 4]], 2),
        ([[3], [2], [6]], 0),
        ([[7, 2]], 1),
    ],
    special={
        "only the last shape has another length": [([[2, 3], [2, 3], [2, 3, 1]], 0)],
        "the shapes are the same": [([[3, 3, 3]] * 3, 1)],
        "the other sizes are in another order": [([[2, 3, 4], [2, 4, 3]], 0)],
        "the sizes are large": [([[2, 1000], [3, int("1000")]], 0)],
    },
    kind="build",
    difficulty=2,
    rules=[only()],
)
def cat_shape(shapes: list[list[int]], dim: int) -> list[int] | None:
    try:
        return list(np.concatenate([np.zeros(shape) for shape in shapes], dim).shape)
    except ValueError:
        return None


def _added_up(shapes: list[list[int]], dim: int) -> list[int]:
    return [sum(shape[d] for shape in shapes) if d == dim else n for d, n in enumerate(shapes[0])]


cat_shape.hints(
    "Start from a copy of the first shape, and compare each of the others with it.",
    "Two things make `cat` refuse: another number of dimensions, or another size anywhere but at `dim`.",
    "`result = list(shapes[0])`. For each later shape: return None if its `len` differs. Then, for each `d`: "
    "if `d == dim`, ___; otherwise, return None if ___.",
)
cat_shape.mistake(_added_up, "The sizes add up correctly, but some of these shapes cannot be joined.")
cat_shape.mistake(
    lambda shapes, dim: _added_up(shapes, dim) if all(shape == shapes[0] for shape in shapes) else None,
    "That asks for all the shapes to be equal. Along `dim`, they may differ.",
)
cat_shape.mistake(
    lambda shapes, dim: cat_shape.reference([shapes[0], shapes[1]], dim),
    "That handles exactly two shapes. There may be one, or many.",
)


@exercise(
    inputs=[floats("height width channels", dtype="float32"), size("border")],
    sizes={"border": (1, 4)},
    count=6,
    difficulty=2,
    rules=[no_loops, forbid("pad")],
)
def frame_image(image: np.ndarray, border: int) -> np.ndarray:
    return np.pad(image, [(border, border), (border, border), (0, 0)])


def _with_sides(image: torch.Tensor, border: int) -> torch.Tensor:
    side = torch.zeros(image.shape[0], border, image.shape[2])
    return torch.cat([side, image, side], dim=1)


frame_image.hints(
    "One `cat` can add two opposite sides. You need two.",
    "A side is zeros of shape `[height, border, channels]`. With both sides added, how wide is the picture?",
    "`wide = torch.cat([side, image, side], dim=1)`. Then make `bar = torch.zeros(border, ___, channels)`, "
    "and join `[bar, wide, bar]`.",
)
frame_image.mistake(_with_sides, "The left and right are done. The top and bottom are missing.")


@frame_image.mistake("The top and bottom must cover the corners too: the sides have made the picture wider.")
def _(image: torch.Tensor, border: int) -> torch.Tensor:
    bar = torch.zeros(border, image.shape[1], image.shape[2])
    return torch.cat([bar, _with_sides(image, border), bar])


@exercise(inputs=[ints("height width")] * 3, more_edges=["other_dtype"], rules=[no_loops])
def merge_channels(red: np.ndarray, green: np.ndarray, blue: np.ndarray) -> np.ndarray:
    return np.array([list(zip(*rows, strict=True)) for rows in zip(red, green, blue, strict=True)])


merge_channels.hints(
    "The inputs have two dimensions, and the result has three. Which operation makes a new one?",
    "For `stack`, `dim` is the place of the new dimension in the result. Where is the 3?",
    "`torch.stack([red, green, blue], dim=___)`",
)
merge_channels.mistake(
    lambda red, green, blue: torch.stack([red, green, blue]),
    "That puts the channels first. They should come last.",
)
merge_channels.mistake(
    lambda red, green, blue: torch.cat([red, green, blue], dim=-1),
    "`cat` lays the three pictures side by side. The channels need a dimension of their own.",
)
merge_channels.mistake(
    lambda red, green, blue: torch.stack([red, green, blue]).reshape(*red.shape, 3),
    "The shape is right, but `reshape` cannot move a dimension, so the pixels are mixed.",
)


@prediction()
def predict_joins() -> dict[str, list[int] | str]:
    questions = [
        ("cat", [[5, 3], [5, 3]], 0),
        ("stack", [[3], [3]], 0),
        ("stack", [[5, 4], [5, 4], [5, 4]], 1),
        ("cat", [[5, 3], [1, 3]], 0),
        ("cat", [[5, 3], [1, 3]], 1),
        ("stack", [[5, 3], [1, 3]], 0),
        ("stack", [[], []], 0),
    ]

    def result(name: str, shapes: list[list[int]], dim: int) -> list[int] | str:
        return outcome(lambda: list(getattr(torch, name)([torch.ones(shape) for shape in shapes], dim).shape))

    return {
        f"{name} {' '.join(map(str, shapes))} dim={dim}": result(name, shapes, dim)
        for name, shapes, dim in questions
    }


predict_joins.hints(
    "`cat` keeps the number of dimensions. `stack` adds one.",
    "For `cat`, ignore position `dim`: the rest must be equal. For `stack`, everything must be.",
    "For `stack`, count the tensors, and insert that number at position `dim`, even into an empty shape. "
    "Two of the seven are errors.",
)
predict_joins.mistake(
    {"cat [5, 3] [1, 3] dim=1": [5, 6]},
    "`cat` does not broadcast. A size of 1 is not stretched to match the other tensor.",
)
predict_joins.mistake(
    {"stack [5, 4] [5, 4] [5, 4] dim=1": [5, 12]},
    "That is what `cat` would give. `stack` leaves the old sizes alone, and inserts a new one.",
)
predict_joins.mistake(
    {"stack [] [] dim=0": "RuntimeError"},
    "`cat` would refuse 0-d tensors, as they have no dimension to lengthen. But `stack` makes its own.",
)
predict_joins.mistake(
    {"stack [] [] dim=0": [2, 0]},
    "The shape `[]` has no sizes at all: each tensor is a single number. `stack` inserts just one size.",
)
predict_joins.mistake(
    {"stack [5, 3] [1, 3] dim=0": [2, 5, 3]},
    "`stack` does not broadcast either. All its tensors must have exactly one shape.",
)


@exercise(
    inputs=[list_of(ints("rows cols"), length=(1, 4)), dim(3)],
    examples=[
        ([np.array([1, 2, 3]), np.array([4, 5, 6])], 1),
        ([np.array(7), np.array(8)], 0),
        ([np.arange(6).reshape(1, 2, 3), -np.arange(6).reshape(1, 2, 3)], -2),
    ],
    special={
        "`dim` counts from the end": [
            ([np.array(7), np.array(8)], -1),
            ([np.array([1, 2]), np.array([3, 4])], -2),
        ],
        "the tensors have three dimensions": [([np.arange(6).reshape(1, 2, 3)] * 2, dim) for dim in (3, -4)],
    },
    more_edges=["other_dtype"],
    kind="build",
    difficulty=2,
    rules=[uses("cat"), forbid("stack")],
)
def stack_by_cat(tensors: list[np.ndarray], dim: int) -> np.ndarray:
    return np.stack(tensors, dim)


stack_by_cat.hints(
    "To stack two `[3]` tensors into `[3, 2]`, you could join two columns, each `[3, 1]`.",
    "`unsqueeze(dim)` inserts a size of 1 at `dim`, and understands a negative `dim` just as `stack` does.",
    "`torch.cat([___ for tensor in tensors], dim)`",
)
stack_by_cat.mistake(
    lambda tensors, dim: torch.cat(tensors, dim),
    "That lengthens an old dimension. Each tensor needs the new one first.",
)
stack_by_cat.mistake(
    lambda tensors, dim: torch.cat([tensor.unsqueeze(dim) for tensor in tensors]),
    "The new dimension is in the right place, but `cat` must be told to join along it.",
)
stack_by_cat.mistake(
    lambda tensors, dim: torch.cat([tensor[None] for tensor in tensors]),
    "That always puts the new dimension first. It should go at `dim`.",
)


@exercise(
    inputs=[ints("rows cols"), ints("rows cols")],
    examples=[(np.array([[0, 0, 0], [2, 2, 2]]), np.array([[1, 1, 1], [3, 3, 3]]))],
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops],
)
def interleave_rows(even: np.ndarray, odd: np.ndarray) -> np.ndarray:
    return np.array([row for pair in zip(even, odd, strict=True) for row in pair])


interleave_rows.hints(
    "Think of the result as `rows` pairs of rows. What shape is that, before the pairs are merged?",
    "`stack` can make `[rows, 2, cols]`, and `reshape` can merge neighbouring dimensions.",
    "`torch.stack([even, odd], dim=___).reshape(___, cols)`",
)
interleave_rows.mistake(
    lambda even, odd: torch.cat([even, odd]),
    "All the even rows come first, and then all the odd ones. They should alternate.",
)
interleave_rows.mistake(
    lambda even, odd: torch.stack([even, odd], dim=-1).reshape(-1, even.shape[1]),
    "With the new dimension last, single elements alternate. Whole rows should alternate.",
)
interleave_rows.mistake(
    lambda even, odd: torch.stack([even, odd], dim=1),
    "The order is right. Now merge the first two dimensions.",
)


@exercise(
    inputs=[ints("d"), ints("d"), integer(0, 5)],
    special={
        "the drone stays still": [(np.array([1, 2]), np.array([0, 0]), 2)],
        "there are many steps": [(np.array([1]), np.array([-3]), 13)],
    },
    more_edges=["other_dtype"],
    where=lambda start, velocity, steps: velocity.any(),
    kind="repair",
    difficulty=2,
)
def flight_path(start: np.ndarray, velocity: np.ndarray, steps: int) -> np.ndarray:
    return np.array([start + step * velocity for step in range(steps + 1)])


flight_path.hints(
    "One fault spoils the shape, and the other the values. Correct the shape, and look at the rows.",
    "The steps need a new dimension. And `append` does not copy: how many different tensors are in `path`?",
    "Finish with `torch.___(path)`. In the loop, make a new tensor each time: `position = ___`.",
)
flight_path.mistake(
    lambda start, velocity, steps: torch.stack([start + steps * velocity] * (steps + 1)),
    "The shape is right, but every row is the last position. `+=` changes one tensor in place, "
    "and the list holds that same tensor many times.",
)
flight_path.mistake(
    lambda start, velocity, steps: torch.cat([start + step * velocity for step in range(steps + 1)]),
    "The positions are right, but they are joined in one row. Each should be a row of its own.",
)
flight_path.mistake(
    lambda start, velocity, steps: torch.stack(
        [start + step * velocity for step in [steps, *range(1, steps + 1)]]
    ),
    "Only the first row is wrong. The list began with `position` itself, which `+=` then went on changing.",
)


@exercise(
    inputs=[ints("n features"), ints("n", 0, 10), integer(1, "n+1")],
    special={
        "the samples are floats, and the labels are large": [
            (np.array([[0.5], [-1.25], [2.5]]), np.array([2**40 + 1, -1, 0]), 2)
        ],
        "the labels are floats": [(np.array([[1], [2], [3]]), np.array([0.5, 1.5, -2.5]), 2)],
    },
    sizes={"n": (1, 9)},
    count=8,
)
def cut_batches(samples: np.ndarray, labels: np.ndarray, size: int) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(samples[i : i + size], labels[i : i + size]) for i in range(0, len(labels), size)]


cut_batches.hints(
    "Cut the samples, and cut the labels in the same way. Then pair the pieces.",
    "`x.split(size)` gives a tuple of pieces. Python's `zip` pairs up two tuples, and `list` collects them.",
    "`list(zip(___, ___))`",
)
cut_batches.mistake(
    lambda samples, labels, size: list(zip(samples.chunk(size), labels.chunk(size), strict=True)),
    "`chunk` takes the number of pieces. Here you are given the size of each.",
)
cut_batches.mistake(
    lambda samples, labels, size: [samples.split(size), labels.split(size)],
    "That is all the samples' pieces, and then all the labels'. Each batch should be paired with its labels.",
)
cut_batches.mistake(
    lambda samples, labels, size: [
        (samples[i : i + size], labels[i : i + size]) for i in range(0, len(labels) - size + 1, size)
    ],
    "The short last batch has been dropped.",
)
cut_batches.mistake(
    lambda samples, labels, size: zip(samples.split(size), labels.split(size), strict=True),
    "`zip` gives its pairs only once, and only when asked. `list` collects them.",
)


@prediction()
def predict_pieces() -> dict[str, list[int] | str]:
    def lengths(name: str, argument: int | list[int]) -> list[int] | str:
        return outcome(lambda: [len(piece) for piece in getattr(torch.arange(5), name)(argument)])

    questions = [(name, n) for n in (2, 4) for name in ("split", "chunk")]
    questions += [("split", 9), ("split", [1, 4]), ("split", [2, 2])]
    return {f"x.{name}({argument})": lengths(name, argument) for name, argument in questions}


predict_pieces.hints(
    "`split` is given the size of a piece. `chunk` is given how many pieces to aim for.",
    "`chunk(n)` divides the length by `n`, rounds up, and splits by that size.",
    "With one size, the last piece takes whatever is left, however little. A list of sizes must add up to 5.",
)
predict_pieces.mistake(
    {"x.chunk(4)": [2, 1, 1, 1]},
    "That would be fair, but `chunk` uses one size for every piece but the last, "
    "even if that makes fewer pieces.",
)
predict_pieces.mistake(
    {"x.split(9)": "RuntimeError"},
    "The last piece may be shorter than the size that you ask for, even when it is also the first.",
)
predict_pieces.mistake(
    {"x.split([2, 2])": [2, 2, 1]},
    "A list gives the size of every piece. No extra piece is made for what is left over.",
)


@exercise(
    inputs=[ints("n features"), integer(1, "n")],
    examples=[(np.arange(n).reshape(n, 1), workers) for n, workers in [(6, 4), (7, 3), (11, 4), (8, 2)]],
    special={
        "many workers get an extra row": [
            (np.arange(n).reshape(n, 1), workers) for n, workers in [(10, 6), (14, 5)]
        ]
    },
    more_edges=["other_dtype"],
    kind="repair",
    difficulty=2,
    rules=[forbid("tensor_split")],
    shares="jobs",
)
def share_evenly(jobs: np.ndarray, workers: int) -> list[np.ndarray]:
    return np.array_split(jobs, workers)


share_evenly.hints(
    "Work out the length of every piece yourself, and give `split` the list.",
    "Everyone gets `n // workers` jobs. That leaves `n % workers` over, so that many workers get one more.",
    "With `share` and `extra` for those two numbers: `jobs.split([share + 1] * ___ + [share] * ___)`.",
)
share_evenly.mistake(
    lambda jobs, workers: jobs.chunk(workers),
    "`chunk` rounds the size up, so there may be no jobs left for the last workers.",
)
share_evenly.mistake(
    lambda jobs, workers: jobs.split(len(jobs) // workers),
    "With one size for all, the jobs left over make extra pieces, which have no worker.",
)


@share_evenly.mistake("The last worker gets everything that is left over. Spread it over the first few.")
def _(jobs: torch.Tensor, workers: int) -> tuple[torch.Tensor, ...]:
    share, extra = divmod(len(jobs), workers)
    return jobs.split([share] * (workers - 1) + [share + extra])


@share_evenly.mistake("The lengths are right, but the longer pieces should come first.")
def _(jobs: torch.Tensor, workers: int) -> tuple[torch.Tensor, ...]:
    share, extra = divmod(len(jobs), workers)
    return jobs.split([share] * (workers - extra) + [share + 1] * extra)


share_evenly.mistake(
    lambda jobs, workers: tuple(jobs[first::workers] for first in range(workers)),
    "The lengths are right, but that gives the rows to the workers in turn. "
    "Each piece should hold neighbouring rows.",
)


def _with_sizes_from_zero_up(boxes: np.ndarray) -> np.ndarray:
    return np.concatenate([boxes[..., :2], np.abs(boxes[..., 2:])], axis=-1)


@exercise(
    inputs=floats("... 4").then(_with_sizes_from_zero_up),
    special={"there are four boxes": [np.arange(16.0).reshape(4, 4)]},
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops],
)
def box_corners(boxes: np.ndarray) -> np.ndarray:
    corners = [[x - w / 2, y - h / 2, x + w / 2, y + h / 2] for x, y, w, h in boxes.reshape(-1, 4)]
    return np.reshape(corners, boxes.shape)


def _corners(boxes: torch.Tensor, cut: int, join: int, reach: float) -> torch.Tensor:
    x, y, width, height = boxes.unbind(cut)
    return torch.stack([x - width * reach, y - height * reach, x + width * reach, y + height * reach], join)


box_corners.hints(
    "Take the four numbers apart, work out the four new ones, and put those together.",
    "`unbind` and `stack`, both on the last dimension. `-1` names it, however many there are.",
    "`x, y, width, height = boxes.unbind(-1)`, then `torch.stack([x - width / 2, ___, ___, ___], dim=___)`.",
)
box_corners.mistake(
    lambda boxes: _corners(boxes, -1, 0, 0.5),
    "`stack` puts its new dimension first unless you say otherwise. The four numbers belong last.",
)
box_corners.mistake(
    lambda boxes: _corners(boxes, 1, 1, 0.5),
    "Dimension 1 is the last only in a table. Count from the end, so that any shape works.",
)
box_corners.mistake(
    lambda boxes: _corners(boxes, -1, -1, 1),
    "Each edge is only half the width, or the height, from the centre.",
)


NO_CODES = np.array([], np.int64)
ODD_CODES = np.array([-1, 2**40 + 1, 0])


def _texts(rng: np.random.Generator, n: int) -> list[np.ndarray]:
    return [rng.integers(1, 10, rng.integers(1, n + 3)) for _ in range(n)]


@exercise(
    cases=lambda rng, n: (_texts(rng, n), int(rng.choice([-100, -1, 0, 99]))),
    examples=[
        ([np.array([4]), np.array([7, 2, 5])], -1),
        ([np.array([3, 8])], 0),
        ([np.array([0, 5, 0]), np.array([2, 0])], 0),
    ],
    special={
        "a sentence is empty": [([NO_CODES, np.array([4, 7])], -1)],
        "some codes are negative or huge": [([ODD_CODES, np.array([-1])], -1)],
    },
    difficulty=2,
)
def pad_sentences(sentences: list[np.ndarray], filler: int) -> tuple[np.ndarray, np.ndarray]:
    lengths = [len(sentence) for sentence in sentences]
    rows = [[*sentence, *[filler] * (max(lengths) - len(sentence))] for sentence in sentences]
    return np.array(rows), np.array(lengths)


def _padded(
    sentences: list[torch.Tensor], filler: float, order: int = 1
) -> tuple[torch.Tensor, torch.Tensor]:
    lengths = [len(sentence) for sentence in sentences]
    rows = [torch.cat([row, torch.full((max(lengths) - len(row),), filler)][::order]) for row in sentences]
    return torch.stack(rows), torch.tensor(lengths)


pad_sentences.hints(
    "Find the longest length first. Then bring each sentence up to it, and stack them.",
    "`torch.full((count,), filler)` makes the padding, `cat` joins it on, and `stack` makes the batch.",
    "`lengths = [len(s) for s in sentences]`. Each row is `torch.cat([s, torch.full((___,), filler)])`. "
    "Return `torch.stack(rows), ___`.",
)
pad_sentences.mistake(
    lambda sentences, filler: _padded(sentences, 0), "The padding is always 0. It should be `filler`."
)
pad_sentences.mistake(
    lambda sentences, filler: _padded(sentences, float(filler)),
    "The padding is float, as `zeros` and `ones` are by default, and so the whole batch has become float.",
)
pad_sentences.mistake(
    lambda sentences, filler: _padded(sentences, filler, order=-1),
    "The padding is in front of the words. It belongs after them.",
)


@exercise(
    cases=lambda rng, n: (_texts(rng, n), int(rng.choice([-1, 0, 99])), int(rng.integers(2, 7))),
    examples=[
        ([np.array([4, 7]), np.array([9])], -1, 4),
        ([np.array([4, 7, 2]), np.array([9])], 0, 3),
        ([np.array([4, 7, 2]), np.array([9, 5])], 0, 3),
        ([np.array([3, 8])], 0, 7),
        ([np.array([3, 8])], 99, 1),
    ],
    special={
        "a document is empty": [([np.array([4]), NO_CODES, np.array([7])], 0, 2)],
        "a document holds the code `end`, or a huge one": [([ODD_CODES, ODD_CODES], 0, 3)],
    },
    difficulty=3,
)
def pack_documents(documents: list[np.ndarray], end: int, width: int) -> np.ndarray:
    stream = [code for document in documents for code in [*document, end]]
    while len(stream) % width:
        stream.append(end)
    return np.array([stream[i : i + width] for i in range(0, len(stream), width)])


def _stream(documents: list[torch.Tensor], end: int) -> torch.Tensor:
    return torch.cat([piece for document in documents for piece in (document, torch.tensor([end]))])


def _filled(stream: torch.Tensor, end: int, width: int) -> torch.Tensor:
    return torch.cat([stream, torch.full((-len(stream) % width,), end)]).view(-1, width)


pack_documents.hints(
    "Three steps: make one long stream, lengthen it to a multiple of `width`, and turn it into rows.",
    "The marker is `torch.tensor([end])`. `len(stream) % width` is how full the last row is. "
    "How many are missing, and what if that row is not started at all?",
    "Collect `document` and the marker in a list, and `cat` it. "
    "`missing = (width - len(stream) % width) % ___`. Add that many of `end`, and `reshape(___, width)`.",
)
pack_documents.mistake(
    lambda documents, end, width: _filled(torch.cat(documents), end, width),
    "Nothing marks where one document stops. Each needs an `end` after it.",
)
pack_documents.mistake(
    lambda documents, end, width: _filled(_stream(documents, end)[:-1], end, width),
    "The last document needs its `end` too, even if that starts a new row.",
)
pack_documents.mistake(
    lambda documents, end, width: _filled(
        torch.cat([_stream(documents, end), torch.tensor([end])]), end, width
    ),
    "When the stream already fills its last row, you add a whole row that is not needed.",
)
pack_documents.mistake(
    lambda documents, end, width: _stream(documents, end).reshape(-1, width),
    "That works only when the length is a multiple of `width`. A short last row must be filled up first.",
)
