"""How the exercises of chapter 3 are checked."""

import math
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    choice,
    exercise,
    floats,
    integer,
    ints,
    labels,
    no_loops,
    number,
    only,
    outcome,
    prediction,
    shape,
    size,
    uses,
)
from tensorlab.course.checking.inputs import Spec

Pair = tuple[int, int]


def _numbered(dims: str) -> Spec:
    """Elements that count up from 1, so that a picture of a wrong answer shows where each one went."""

    def numbered(values: np.ndarray) -> np.ndarray:
        numbers = np.arange(1, values.size + 1).reshape(values.shape)
        return (numbers + 0.1) * (-1) ** numbers if values.dtype.kind == "f" else numbers

    return ints(dims).then(numbered)


@exercise(
    inputs=[_numbered("height width channels"), integer(0, "channels-1"), choice(2, 3, 1)],
    special={
        "`step` is larger than the picture": [(np.arange(10).reshape(1, 2, 5), 4, 5)],
        "the picture is one column": [(np.arange(10).reshape(5, 1, 2), 1, 4)],
    },
    sizes={"height": (3, 7), "width": (3, 7), "channels": (1, 4)},
    more_edges=["other_dtype"],
    rules=[no_loops],
)
def shrink_channel(image: np.ndarray, channel: int, step: int) -> np.ndarray:
    rows, cols = (range(0, length, step) for length in image.shape[:2])
    return np.array([[image[y, x, channel] for x in cols] for y in rows])


shrink_channel.hints(
    "One index is enough, with an entry for each of the three dimensions.",
    "`::step` takes every step-th position. A plain number takes one, and removes its dimension.",
    "`image[___, ___, channel]`",
)
shrink_channel.mistake(
    lambda image, channel, step: image[::step][::step][..., channel],
    "Each new pair of brackets starts again at dimension 0, so the step was applied to the rows twice. "
    "Use commas.",
)
shrink_channel.mistake(
    lambda image, channel, step: image[:step, :step, channel],
    "`:step` stops at `step`. To go in steps, it takes two colons.",
)
shrink_channel.mistake(
    lambda image, channel, step: image[::step, ::step, channel : channel + 1],
    "A slice keeps its dimension. A plain number removes it.",
)


@exercise(
    inputs=[_numbered("... rows cols"), integer(1, "rows"), integer(1, "cols")],
    examples=[
        (np.arange(20).reshape(4, 5), 2, 3),
        (np.arange(20).reshape(4, 5), 1, 2),
        (np.arange(20).reshape(4, 5), 4, 5),
    ],
    special={
        "there are many dimensions, and some have size 1": [(np.arange(24).reshape(2, 1, 1, 2, 1, 6), 1, 1)],
        "the margins are odd and wide": [(np.arange(56).reshape(8, 7), 1, 4)],
    },
    sizes={"rows": (3, 7), "cols": (3, 7)},
    ranks=[0, 1, 2],
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops],
)
def crop_center(images: np.ndarray, height: int, width: int) -> np.ndarray:
    for axis, wanted in ((-2, height), (-1, width)):
        kept = list(range(images.shape[axis]))
        while len(kept) > wanted:  # Trim the two ends in turn, the far one first.
            kept.pop(0 if (images.shape[axis] - len(kept)) % 2 else -1)
        images = images.take(kept, axis)
    return images


def _margins(images: torch.Tensor, height: int, width: int) -> Pair:
    return (images.shape[-2] - height) // 2, (images.shape[-1] - width) // 2


crop_center.hints(
    "Work out how many rows are not needed. Half of them, rounded down, go above the crop. "
    "Columns are the same.",
    "`images.shape[-2]` is the number of rows, and `...` skips the dimensions before it.",
    "`top = (images.shape[-2] - height) // 2`, `left = ___`, then `images[..., top:top + height, ___]`.",
)
crop_center.mistake(
    lambda images, height, width: images[..., :height, :width], "That is the top left corner, not the middle."
)


@crop_center.mistake("That slices the first two dimensions, and the picture is in the last two. Use `...`.")
def _(images: torch.Tensor, height: int, width: int) -> torch.Tensor:
    top, left = _margins(images, height, width)
    return images[top : top + height, left : left + width]


@crop_center.mistake("The two margins can differ, or be 0. Count `height` rows from the top one instead.")
def _(images: torch.Tensor, height: int, width: int) -> torch.Tensor:
    top, left = _margins(images, height, width)
    return images[..., top:-top, left:-left]


@exercise(
    inputs=[
        _numbered("height width channels"),
        integer(0, "height-side"),
        integer(0, "width-side"),
        size("side"),
    ],
    special={"the square is the whole picture": [(np.arange(1, 21).reshape(2, 2, 5), 0, 0, 2)]},
    sizes={"height": (3, 6), "width": (3, 6), "channels": (1, 4), "side": (1, "min(height,width)-1")},
    edges=["size_one:channels", "size_one:side", "square", "non_contiguous"],
    more_edges=["other_dtype"],
    kind="repair",
    rules=[no_loops],
    copies=True,
)
def black_out(image: np.ndarray, top: int, left: int, side: int) -> np.ndarray:
    result = image.copy()
    for y, x in np.ndindex(side, side):
        result[top + y, left + x] = 0
    return result


black_out.hints(
    "`[:]` copies a list. What does it do to a tensor?",
    "Every slice of a tensor is a view, even a slice of the whole thing.",
    "`result = image.___()`",
)


@black_out.mistake("A slice is a view, so the zeros were written into the caller's image.")
def _(image: torch.Tensor, top: int, left: int, side: int) -> torch.Tensor:
    image[top : top + side, left : left + side] = 0
    return image.clone()


black_out.mistake(
    lambda image, top, left, side: image.clone(),
    "The square is missing. Write the zeros into the very copy that you return.",
)


@exercise(
    inputs=shape("..."),
    special={
        "some sizes are equal, or are 1": [((2, 1, 2, 1, 1, 3),)],
        "the sizes are large": [((3, 4097, 4099),)],
    },
    ranks=[2, 3, 1, 4, 0],
    kind="build",
    difficulty=2,
    rules=[only()],
)
def contiguous_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    return np.empty(shape, np.uint8).strides  # NumPy counts bytes, and these elements take one each.


contiguous_strides.hints(
    "One step along a dimension jumps over everything in the dimensions after it.",
    "The last stride is 1. Going left, each is the previous stride times the previous size.",
    "`step = 1`, then `for size in reversed(shape):` put `step` at the front of the result, "
    "and `step *= ___`.",
)
contiguous_strides.mistake(
    lambda shape: [math.prod(shape[d:]) for d in range(len(shape))],
    "A dimension's own size is not part of its stride. Multiply only the sizes after it.",
)
contiguous_strides.mistake(
    lambda shape: [math.prod(shape[:d]) for d in range(len(shape))],
    "That stores the tensor column by column. It is the last dimension whose stride is 1.",
)
contiguous_strides.mistake(
    lambda shape: [*shape[1:], 1][: len(shape)],
    "That works for two dimensions. "
    "With more, a step jumps over all the later dimensions, not only the next.",
)
contiguous_strides.mistake(
    lambda shape: contiguous_strides.reference(shape) or [1],
    "A scalar has no dimensions, so it has no strides either.",
)


@exercise(
    examples=[
        (4, (4, 1), 0, 2, 3, 2),
        (5, (5, 1), 0, 0, 2, 3),
        (6, (6, 1), 0, 1, 4, 1),
        (3, (1, 7), 0, 2, 6, 2),
        (4, (10, 2), 11, 3, 5, 3),
        (7, (20, 3), 4, 1, 2, 4),
        (2, (9, 1), 5, 0, 3, 5),
    ],
    special={
        "`step` divides `cols`, or equals it": [(6, (6, 1), 2, 1, 2, 3), (4, (4, 1), 0, 0, 1, 4)],
        "there is one column": [(1, (3, 1), 2, 1, 3, 2)],
        "a stride is 0": [(5, (0, 1), 3, 2, 4, 2), (5, (1, 0), 3, 2, 4, 2)],
        "the table is a transposed view": [(7, (1, 9), 4, 2, 5, 3)],
    },
    kind="build",
    difficulty=2,
    rules=[only()],
)
def slice_layout(cols: int, strides: Pair, offset: int, top: int, bottom: int, step: int) -> Any:
    positions = np.lib.stride_tricks.as_strided(
        np.arange(200, dtype=np.uint8)[offset:], (bottom, cols), strides
    )
    part = positions[top:bottom, ::step]
    return part.shape, part.strides, int(part[0, 0])


slice_layout.hints(
    "Take the three in turn. How many rows and columns are left? How far is one step? "
    "Where is the first element?",
    "`len(range(0, cols, step))` counts the columns. "
    "Skipping rows moves the offset; `step` changes a stride.",
    "The shape is `(bottom - top, ___)`, the strides are `(strides[0], ___)`, "
    "and the offset is `offset + ___`.",
)


@slice_layout.mistake("`cols // step` rounds down, but 5 columns in steps of 2 are three: 0, 2 and 4.")
def _(cols: int, strides: Pair, offset: int, top: int, bottom: int, step: int) -> Any:
    return (bottom - top, cols // step), (strides[0], strides[1] * step), offset + top * strides[0]


@slice_layout.mistake("The tensor may be a view already, so the new offset is added to the old one.")
def _(cols: int, strides: Pair, offset: int, top: int, bottom: int, step: int) -> Any:
    return slice_layout.reference(cols, strides, 0, top, bottom, step)


@slice_layout.mistake(
    "One row down is `strides[0]` places, which for a view need not be the number of columns."
)
def _(cols: int, strides: Pair, offset: int, top: int, bottom: int, step: int) -> Any:
    return *slice_layout.reference(cols, strides, offset, top, bottom, step)[:2], offset + top * cols


@exercise(
    inputs=[floats("n classes"), labels("n", "classes")],
    special={
        "the scores are integers, and some are equal": [
            (np.array([[3, 3, -1], [0, 7, 0], [2**40 + 1, 2, 2]]), np.array([1, 2, 0]))
        ]
    },
    more_edges=["other_dtype"],
    difficulty=2,
    rules=[no_loops],
)
def true_class_scores(scores: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return np.array([row[label] for row, label in zip(scores, labels, strict=True)])


true_class_scores.hints(
    "You want one element from each row, so you need a row number and a column number for each.",
    "`labels` holds the column numbers. The row numbers are 0, 1, 2 and so on.",
    "`scores[torch.arange(___), labels]`",
)
true_class_scores.mistake(
    lambda scores, labels: scores[:, labels],
    "`:` takes every label's column from every row. To pair each row with its own label, list the rows too.",
)
true_class_scores.mistake(
    lambda scores, labels: scores[labels], "A single index picks rows, and the labels are column numbers."
)


@exercise(
    inputs=[floats("...", -20, 30, include=[-999, -999]), number(1, 9)],
    cases=lambda rng, n: (rng.permutation([-999.0, 4.5] * n), 0.5),
    examples=[(np.array([3.0, -999, -4, 0]), 5.0), (np.array([1.0, 2.0]), 7.0)],
    special={
        "a real reading is very low or very high": [(np.array([-60, -273.15, -998, -999, 999, 5000]), -1.5)],
        "`fill` is 0": [(np.array([-999.0, 2.5]), 0)],
        "the tensor has no dimensions": [(np.array(-999.0), 2.0)],
    },
    ranks=[1, 2, 3],
    more_edges=["empty", "other_dtype"],
    count=4,
    rules=[no_loops],
    copies=True,
)
def replace_missing(readings: np.ndarray, fill: float) -> np.ndarray:
    return np.reshape([fill if value == -999 else value for value in readings.flat], readings.shape)


replace_missing.hints(
    "Make a copy, find the places, and assign to them.",
    "`readings == -999` is a mask, and you can assign to a tensor indexed by a mask.",
    "`result = readings.clone()`, then `result[___] = fill`.",
)
replace_missing.mistake(
    lambda readings, fill: readings[readings != -999],
    "That leaves the missing readings out. They should keep their places, with a new value.",
)
replace_missing.mistake(
    lambda readings, fill: readings.masked_fill(readings < 0, fill),
    "A temperature can be below 0. Only -999 is missing.",
)
replace_missing.mistake(
    lambda readings, fill: readings.masked_fill_(readings == -999, fill),
    "That writes into the caller's tensor. Clone it first.",
)


@exercise(inputs=_numbered("batch channels height width"), more_edges=["other_dtype"], rules=[no_loops])
def flatten_batch(images: np.ndarray) -> np.ndarray:
    return np.array([list(image.flat) for image in images])


flatten_batch.hints(
    "Keep dimension 0, and merge the other three.",
    "`reshape` works out a size given as -1, and unlike `view` it accepts any strides.",
    "`images.reshape(___, -1)`",
)
flatten_batch.mistake(
    lambda images: images.view(len(images), -1),
    "`view` refuses when the input is not laid out in reading order. `reshape` copies if it must.",
)
flatten_batch.mistake(
    lambda images: images.flatten(), "That merges the batch too. Each image needs its own row."
)
flatten_batch.mistake(
    lambda images: images.reshape(-1, len(images)), "The batch is the first dimension, and has to stay first."
)


@prediction()
def predict_squeezes() -> dict[str, Any]:
    x = torch.zeros(1, 4, 1, 2)
    return {
        "x.squeeze(0)": x.squeeze(0).shape,
        "x.squeeze()": x.squeeze().shape,
        "x.squeeze(1)": x.squeeze(1).shape,
        "x.unsqueeze(-1)": x.unsqueeze(-1).shape,
        "x[0, :, None]": x[0, :, None].shape,
        "x.view(2, -1)": x.view(2, -1).shape,
        "x.view(3, -1)": outcome(lambda: x.view(3, -1).shape),
    }


predict_squeezes.hints(
    "None of these changes the number of elements, which is 8.",
    "`squeeze` removes only sizes of 1. "
    "In an index, a number removes a dimension, `:` keeps one, and `None` adds one.",
    "`x[0, :, None]` drops the first 1, keeps the 4, adds a 1, "
    "and then keeps the two dimensions that are left.",
)
predict_squeezes.mistake(
    {"x.squeeze(1)": "RuntimeError"},
    "Squeezing a dimension whose size is not 1 is not an error. Nothing happens.",
)
predict_squeezes.mistake(
    {"x.unsqueeze(-1)": [1, 4, 1, 1, 2]},
    "The argument of `unsqueeze` is a position in the result, so -1 is the very end.",
)
predict_squeezes.mistake(
    {"x[0, :, None]": [4, 1, 2]},
    "`None` adds a dimension and keeps the old ones. The old size of 1 is still there, after the new one.",
)
predict_squeezes.mistake(
    {"x[0, :, None]": [4, 1]},
    "Dimensions that an index does not mention are taken whole, and stay at the end.",
)


@exercise(
    inputs=_numbered("height width channels"),
    more_edges=["other_dtype"],
    kind="repair",
    shares="image",
)
def channels_first(image: np.ndarray) -> np.ndarray:
    return np.stack([image[:, :, channel] for channel in range(image.shape[2])])


channels_first.hints(
    "The dimensions have to change places, and `reshape` never changes the order of anything.",
    "`permute` takes the old dimensions in their new order. Height is 0, width is 1, and channels is 2.",
    "`image.permute(2, ___, ___)`",
)
channels_first.mistake(
    lambda image: image.reshape(image.shape[2], *image.shape[:2]),
    "The shape is right, but `reshape` keeps the elements in their old order, so the channels are mixed.",
)
channels_first.mistake(
    lambda image: image.transpose(0, 2),
    "The channels are first, but the height and width have changed places.",
)
channels_first.mistake(
    lambda image: image.permute(1, 2, 0),
    "That says where each dimension goes. "
    "`permute` wants where each comes from: the channels are dimension 2.",
)


@prediction(difficulty=2)
def predict_views() -> dict[str, str]:
    x = torch.arange(12).view(3, 4)

    def kind(result: torch.Tensor) -> str:
        return "view" if result.untyped_storage().data_ptr() == x.data_ptr() else "copy"

    return {
        "x[1:, ::2]": kind(x[1:, ::2]),
        "x[[1, 2]]": kind(x[[1, 2]]),
        "x[x > 5]": kind(x[x > 5]),
        "x.reshape(2, 6)": kind(x.reshape(2, 6)),
        "x.t()[0]": kind(x.t()[0]),
        "x.t().view(12)": outcome(lambda: kind(x.t().view(12))),
        "x.t().reshape(12)": kind(x.t().reshape(12)),
    }


predict_views.hints(
    "Numbers, slices and transposes always give views. Lists and masks never do.",
    "`view` and `reshape` both give a view when strides can describe the result. "
    "They differ only when strides cannot.",
    "`x.t()` reads positions 0, 4, 8, 1, 5, 9 and so on. Can one stride walk through that?",
)
predict_views.mistake(
    {"x[[1, 2]]": "view"},
    "A slice could have taken those two rows, but a list always copies, whatever is in it.",
)
predict_views.mistake(
    {"x.reshape(2, 6)": "copy"},
    "`reshape` copies only if it must, and `x` is contiguous.",
)
predict_views.mistake(
    {"x.t().reshape(12)": "view"},
    "No single stride reads a transposed table in order, so here `reshape` has to copy.",
)
predict_views.mistake(
    {"x[x > 5]": "view"},
    "A mask could pick any elements at all, so it always copies, even when they happen to be neighbours.",
)
predict_views.mistake(
    {"x.t().view(12)": "copy"},
    "`view` never copies. What does it do when no strides can describe the result?",
)


@exercise(inputs=_numbered("batch height width"), more_edges=["other_dtype"], difficulty=2, shares="images")
def gray_to_color(images: np.ndarray) -> np.ndarray:
    return np.array([[image, image, image] for image in images])


gray_to_color.hints(
    "First make a channel dimension, of size 1. Then stretch it.",
    "`unsqueeze` makes it, and `expand` stretches it without copying. -1 keeps a size.",
    "`images.unsqueeze(___).expand(-1, ___, -1, -1)`",
)
gray_to_color.mistake(
    lambda images: images[:, None].repeat(1, 3, 1, 1),
    "`repeat` makes three real copies. `expand` makes none.",
)
gray_to_color.mistake(
    lambda images: images.expand(3, -1, -1, -1),
    "That puts the channels before the batch. Insert their dimension at position 1.",
)
gray_to_color.mistake(lambda images: images[:, None], "That has one channel. Now stretch it to three.")


@exercise(
    inputs=[_numbered("rows cols channels"), size("height"), size("width")],
    examples=[(np.arange(6).reshape(2, 3, 1), *wall) for wall in [(5, 7), (4, 6), (1, 2), (9, 2), (1, 13)]],
    difficulty=2,
    rules=[no_loops, uses("repeat", "tile")],
    extra=True,
)
def tile_wallpaper(tile: np.ndarray, height: int, width: int) -> np.ndarray:
    rows, cols, _ = tile.shape
    return np.array([[tile[y % rows, x % cols] for x in range(width)] for y in range(height)])


tile_wallpaper.hints(
    "Make enough whole copies to cover the wall, and then cut off what is too much.",
    "`repeat` takes a count for each dimension. "
    "`height // rows + 1` copies are always enough for the height.",
    "`tile.repeat(height // rows + 1, ___, 1)[:height, ___]`",
)
tile_wallpaper.mistake(
    lambda tile, height, width: tile.repeat(height // len(tile), width // tile.shape[1], 1),
    "`//` rounds down, so the last part of the wall is not covered. Make one more copy, and cut it.",
)
tile_wallpaper.mistake(
    lambda tile, height, width: tile.repeat(height, width, 1),
    "`repeat` takes counts of copies, and not sizes. Cut the result to the size of the wall.",
)


@exercise(inputs=_numbered("count height width"), rules=[no_loops], extra=True)
def film_strip(frames: np.ndarray) -> np.ndarray:
    return np.hstack(list(frames))


film_strip.hints(
    "The new width is two things: which frame, and where in that frame. Which of the two changes slowly?",
    "Reorder to `[height, count, width]`, so that the two parts are neighbours. Then merge them.",
    "`frames.permute(___).reshape(height, ___)`",
)
film_strip.mistake(
    lambda frames: frames.reshape(frames.shape[1], -1),
    "The shape is right, but `reshape` merges only neighbours. Move `count` next to `width` first.",
)
film_strip.mistake(
    lambda frames: frames.permute(1, 2, 0).reshape(frames.shape[1], -1),
    "That takes one column from each frame in turn. The frame changes slowly, so it comes before `width`.",
)


@exercise(
    inputs=[_numbered("height width"), size("factor")],
    more_edges=["other_dtype"],
    difficulty=3,
    rules=[no_loops],
)
def enlarge(image: np.ndarray, factor: int) -> np.ndarray:
    rows, cols = (range(length * factor) for length in image.shape)
    return np.array([[image[y // factor, x // factor] for x in cols] for y in rows])


enlarge.hints(
    "Work backwards. The new height splits into which old row, and which copy of it. So does the width.",
    "You want `[height, factor, width, factor]`, with the two `factor` dimensions made by `expand`. "
    "Then merge.",
    "`image[:, None, :, None].expand(___).reshape(height * factor, ___)`",
)
enlarge.mistake(
    lambda image, factor: image.repeat(factor, factor),
    "That tiles whole copies of the picture. The copies of each pixel should be next to each other.",
)
enlarge.mistake(
    lambda image, factor: (
        image[..., None, None].repeat(1, 1, factor, factor).reshape(len(image) * factor, -1)
    ),
    "`reshape` merges neighbours, so each `factor` has to stand right after the dimension that it joins.",
)


@exercise(
    inputs=[_numbered("down*side across*side channels"), size("side")],
    examples=[(np.arange(16).reshape(4, 4, 1), 2), (np.arange(24).reshape(6, 4, 1), 2)],
    sizes={"channels": (1, 3)},
    more_edges=["other_dtype"],
    count=5,
    difficulty=3,
    rules=[no_loops],
)
def cut_patches(image: np.ndarray, side: int) -> np.ndarray:
    tops, lefts = (range(0, length, side) for length in image.shape[:2])
    return np.array([image[top : top + side, left : left + side] for top in tops for left in lefts])


def _split_both_ways(image: torch.Tensor, side: int) -> torch.Tensor:
    height, width, channels = image.shape
    return image.reshape(height // side, side, width // side, side, channels)


cut_patches.hints(
    "The height is two things: which row of patches, and `y` within the patch. The width is two things too.",
    "Split to `[down, y, across, x, channel]`. Reorder so that `down` and `across` are neighbours. "
    "Merge those.",
    "`image.reshape(height // side, side, width // side, side, channels).permute(___).reshape(-1, ___)`",
)
cut_patches.mistake(
    lambda image, side: image.reshape(-1, side, side, image.shape[2]),
    "`reshape` alone fills each patch with a strip from along one row. The pieces have to be reordered too.",
)
cut_patches.mistake(
    lambda image, side: _split_both_ways(image, side).permute(2, 0, 1, 3, 4).flatten(0, 1),
    "The patches are right, but they go down the columns. In reading order, `down` comes before `across`.",
)
cut_patches.mistake(
    lambda image, side: _split_both_ways(image, side).permute(0, 2, 1, 3, 4),
    "That is nearly right. Merge the first two dimensions into one.",
)


@exercise(
    inputs=[_numbered("down*across side side channels"), size("across")],
    examples=[(np.arange(16).reshape(4, 2, 2, 1), 2), (np.arange(24).reshape(6, 2, 2, 1), 3)],
    sizes={"channels": (1, 3)},
    more_edges=["other_dtype"],
    count=5,
    difficulty=3,
    rules=[no_loops],
)
def join_patches(patches: np.ndarray, across: int) -> np.ndarray:
    return np.vstack([np.hstack(patches[first : first + across]) for first in range(0, len(patches), across)])


join_patches.hints(
    "Undo the three steps of `cut_patches`, last one first.",
    "Split to `[down, across, y, x, channel]`. Reorder so that `y` follows `down`. Merge twice.",
    "`patches.reshape(-1, across, side, side, channels).permute(___).reshape(-1, across * side, channels)`",
)
join_patches.mistake(
    lambda patches, across: patches.reshape(-1, across * patches.shape[1], patches.shape[3]),
    "`reshape` alone lays each patch out along one row. The pieces have to be reordered first.",
)


@join_patches.mistake("That lays the patches down the columns. When you split `count`, `down` comes first.")
def _(patches: torch.Tensor, across: int) -> torch.Tensor:
    return patches.unflatten(0, (across, -1)).permute(1, 2, 0, 3, 4).flatten(2, 3).flatten(0, 1)


join_patches.mistake(
    lambda patches, across: (
        patches.unflatten(0, (across, -1))
        .transpose(1, 2)
        .reshape(-1, across * patches.shape[1], patches.shape[3])
    ),
    "`count` is split the wrong way round. The row of patches changes slowly, so it comes first, "
    "and `across` second.",
)
