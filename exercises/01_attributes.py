"""How the exercises of chapter 1 are checked."""

import ast
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import choice, exercise, floats, ints, no_loops, only, prediction, tensor

INTEGER_DTYPES = ("uint8", "int8", "int16", "int32", "int64")
LETTERS = list("abcdefghijklmnopqrstuvwxyz .")


EVERY_LEVEL = np.arange(256, dtype=np.uint8)


def _bytes(*values: int) -> np.ndarray:
    return np.array(values, np.uint8)


def _pixels(dims: str) -> Any:
    return ints(dims, 0, 256, dtype="uint8", include=[255, 0])


@exercise(inputs=_pixels("height width channels"))
def image_size(image: np.ndarray) -> tuple[int, int]:
    return len(image[0]), len(image)


image_size.hints(
    "Both numbers are in the shape, in the other order.",
    "A shape unpacks like any tuple, and `image.shape[1]` picks one size out of it.",
    "`height, width, channels = image.shape`, then return ___.",
)
image_size.mistake(
    lambda image: image.shape[:2], "That is height, then width: a shape counts the rows first. Swap them."
)
image_size.mistake(
    lambda image: (image.shape[2], image.shape[1]),
    "Dimensions are numbered from 0, so `shape[2]` is the number of channels.",
)


@exercise(
    inputs=floats("samples ..."),
    special={
        "a sample is empty": [np.zeros((3, 0)), np.zeros((2, 4, 0))],
        "there are many dimensions": [np.zeros((2, 3, 1, 2, 2, 5))],
    },
)
def values_per_sample(batch: np.ndarray) -> int:
    return batch[0].size


values_per_sample.hints(
    "All the samples are the same size, so you can count any one of them.",
    "`numel()` counts elements, and indexing with one position picks out one sample.",
    "`batch[___].numel()`",
)
values_per_sample.mistake(lambda batch: batch.numel(), "That counts the whole batch, not one sample.")
values_per_sample.mistake(
    lambda batch: batch.numel() / len(batch),
    "The count is right, but `/` always gives a float. `//` gives an int.",
)
values_per_sample.mistake(
    lambda batch: len(batch[0]),
    "`len` is the size of one dimension, and a sample may have any number of them.",
)
values_per_sample.mistake(
    lambda batch: batch.shape[1] * batch.shape[2] * batch.shape[3],
    "That works for a batch of photos. A sample may have any number of dimensions, or none.",
)


@prediction()
def predict_shapes() -> dict[str, list[int]]:
    questions = ["[7, 8, 9]", "7", "[7]", "[[7], [8], [9]]", "[[[7, 8]]]", "[]"]
    return {data: list(torch.tensor(ast.literal_eval(data)).shape) for data in questions}


predict_shapes.hints(
    "Each level of brackets is one dimension, so count the opening brackets at the start.",
    "From the outside in, each size is the length of the list at that level.",
    "No brackets means no sizes at all. An empty list is still one level, with a length of ___.",
)
predict_shapes.mistake(
    {"7": [1]},
    "A number alone has no brackets, so it has no dimensions, and its shape has no sizes in it.",
)
predict_shapes.mistake(
    {"[]": []},
    "The shape `[]` belongs to a scalar, which holds one number. "
    "An empty list has one dimension, with nothing in it.",
)
predict_shapes.mistake(
    {"[[7], [8], [9]]": [1, 3]},
    "Read from the outside in. The outer list has three items, and each of them has one.",
)
predict_shapes.mistake(
    {"[7]": []},
    "It holds one number, but inside brackets. Each level of brackets is a dimension, even of size 1.",
)
predict_shapes.mistake(
    {"[[[7, 8]]]": [2]},
    "The outer brackets count too, even though each holds only one item.",
)


@exercise(
    cases=lambda rng, n: (rng.integers(0, 9, rng.permutation(3)[np.arange(n) % 3] + 1).tolist(),),
    examples=[([4, 5, 6],), ([[1, 2, 3], [4, 5, 6]],), (7,), (2.5,), ([0],), ([[[0]]],), ([],), ([[], []],)],
    special={
        "an inner list is empty": [([[[]]],), ([[[], [], []], [[], [], []]],)],
        "the numbers are floats or zeros": [(0,), ([[0.0, 1.5]],)],
        "the lists are nested deeply": [(np.ones((2, 1, 1, 1, 1, 1, 1, 1, 3)).tolist(),)],
    },
    kind="build",
    difficulty=2,
    rules=[only()],
)
def nested_shape(data: Any) -> list[int]:
    return list(np.shape(data))


def _lengths_while_not_empty(data: Any) -> list[int]:
    return [len(data), *_lengths_while_not_empty(data[0])] if isinstance(data, list) and data else []


def _lengths_of_first_items(data: Any) -> list[int]:
    return [len(data), *_lengths_of_first_items(data[0])] if isinstance(data, list) else []


nested_shape.hints(
    "Nothing is ragged, so the first item of each list has the same shape as the others.",
    "Note the length, step into `data[0]`, and repeat for as long as you are looking at a list.",
    "`while isinstance(data, list):` append `len(data)`; stop if ___; otherwise `data = data[0]`.",
)
nested_shape.mistake(_lengths_while_not_empty, "An empty list is still a dimension. Its size is 0.")
nested_shape.mistake(_lengths_of_first_items, "An empty list has no first item. Note its length, and stop.")
nested_shape.mistake(
    lambda data: nested_shape.reference(data)[::-1],
    "The sizes are backwards. The outermost list comes first.",
)


def _as_part_of_a_larger_tensor(torch, answer, x):
    return answer(torch.stack([x, x], -1)[..., 1] if x.ndim == 2 else torch.stack([x, x])[1])


@exercise(
    inputs=choice(
        *(ints("...", 0, 2, dtype=name) for name in (*INTEGER_DTYPES, "float16", "float32", "float64"))
    ),
    examples=[np.array([True, False, True]), np.zeros((0, 3))],
    special={"the dtype is bfloat16": [tensor([1, 2, 3], "bfloat16")]},
    edges=["size_one"],
    call=_as_part_of_a_larger_tensor,
)
def memory_bytes(x: np.ndarray) -> int:
    return len(x.tobytes())


memory_bytes.hints(
    "Every element takes the same number of bytes.",
    "`numel()` counts the elements, and `element_size()` gives the bytes in each.",
    "`x.numel() * ___`",
)
memory_bytes.mistake(lambda x: x.numel(), "That counts the elements. Most dtypes take more than a byte each.")
memory_bytes.mistake(lambda x: x.numel() * 4, "Four bytes is right for float32, but `x` may have any dtype.")
memory_bytes.mistake(lambda x: x.numel() * x.element_size() * 8, "That counts bits. Eight bits make a byte.")
memory_bytes.mistake(
    lambda x: x.untyped_storage().nbytes(),
    "That measures the whole storage. Here `x` is a part of a larger tensor, and uses only some of it.",
)


def _ranges_at_the_limits() -> list[tuple[int, int]]:
    ranges = [(0, 100), (-5, 5), (-5, 200), (1000, 2000), (-300, -200), (-(2**63), 2**63 - 1)]
    for limits in map(np.iinfo, INTEGER_DTYPES[:-1]):
        ranges += [(limits.min, limits.max), (limits.min - 1, 0), (limits.min, limits.max + 1)]
        ranges += [(0, limits.max), (0, limits.max + 1), (limits.max + 1,) * 2, (limits.min - 1,) * 2]
    return [*ranges, (0, 0), (-1, -1), (-1, 128), (0, 2**16 - 1), (0, 2**32 - 1), (0, 2**63 - 1)]


@exercise(examples=_ranges_at_the_limits(), difficulty=2)
def smallest_int_dtype(low: int, high: int) -> np.dtype:
    survives = (name for name in INTEGER_DTYPES if np.array([low, high]).astype(name).tolist() == [low, high])
    return np.dtype(next(survives))


def _first_dtype(fits: Any) -> Any:
    dtypes = [getattr(torch, name) for name in INTEGER_DTYPES]
    return next((dtype for dtype in dtypes if fits(torch.iinfo(dtype))), None)


smallest_int_dtype.hints(
    "Try the dtypes in order, and stop at the first whose limits include both ends.",
    "Dtypes can go in a list like any other values. `torch.iinfo(dtype)` has `.min` and `.max`.",
    "`for dtype in [...]:` get its limits, and `if limits.min <= low and ___: return dtype`.",
)
smallest_int_dtype.mistake(
    lambda low, high: _first_dtype(lambda limits: high <= limits.max),
    "Only `high` is tested. `low` must fit too, and uint8 has no negative numbers.",
)
smallest_int_dtype.mistake(
    lambda low, high: _first_dtype(lambda limits: limits.min < low and high < limits.max),
    "A dtype can hold its own limits: 0 and 255 both fit in uint8.",
)
smallest_int_dtype.mistake(
    lambda low, high: _first_dtype(lambda limits: limits.min <= low and high < limits.max),
    "Unlike the end of a `range`, `max` is included: 255 fits in uint8.",
)


@exercise(
    inputs=_pixels("..."),
    special={
        "the picture has no 0 and no 255": [_bytes(51, 102, 204)],
        "the picture is very dark": [_bytes(0, 1, 1), _bytes(0, 0)],
    },
    more_edges=["empty"],
)
def to_unit_range(image: np.ndarray) -> np.ndarray:
    return np.interp(image, [0, 255], [0, 1])


to_unit_range.hints(
    "One division takes 0 to 0, and 255 to 1.",
    "`.float()` casts to float32, and `/` divides every element.",
    "`image.float() / ___`",
)
to_unit_range.mistake(lambda image: image / 256, "There are 256 levels, but the brightest is 255.")
to_unit_range.mistake(
    lambda image: image.float(), "A cast changes the dtype, and keeps the values. Scale them too."
)
to_unit_range.mistake(
    lambda image: image.double() / 255, "`.double()` gives float64. The float32 cast is `.float()`."
)


@prediction(difficulty=2)
def predict_casts() -> dict[str, list[Any]]:
    return {
        "[1, 2].float()": torch.tensor([1, 2]).float().tolist(),
        "[0.9, -1.9].long()": torch.tensor([0.9, -1.9]).long().tolist(),
        "[0.9, 5.5].int().float()": torch.tensor([0.9, 5.5]).int().float().tolist(),
        "[255, 256, 257].byte()": torch.tensor([255, 256, 257]).byte().tolist(),
        "[0.0, 0.1, -3.0].bool()": torch.tensor([0.0, 0.1, -3.0]).bool().tolist(),
    }


predict_casts.hints(
    "For each cast, ask what the new dtype cannot hold.",
    "An integer dtype drops the fraction. `.byte()` is uint8, in which 0 comes after 255.",
    "What one cast has dropped, the next cannot bring back. Write the last answer with `True` and `False`.",
)
predict_casts.mistake(
    {"[0.9, -1.9].long()": [0, -2]},
    "Cutting the fraction off moves a negative number up, towards zero.",
)
predict_casts.mistake(
    {"[255, 256, 257].byte()": [255, 255, 255]},
    "A cast does not stop at the limit. It wraps round.",
)
predict_casts.mistake(
    {"[0.0, 0.1, -3.0].bool()": [False, True, False]},
    "A negative number is not zero, and only zero is False.",
)


def _away_from_halves(levels: np.ndarray) -> np.ndarray:
    """Fractions of 255 with one nearest whole number, however halves are rounded."""
    return (levels + np.where(levels % 2, 0.3, -0.3)) / 255


@exercise(
    inputs=ints("...", -40, 300).then(_away_from_halves),
    examples=[np.array([0.0, 0.999, 1.0]), np.array([1.2, -0.1, 0.25, 3.0])],
    special={
        "a value is far outside the range": [np.array([200, -200, 1000, -1e6, 1e6])],
        "a value is nearly halfway between two levels": [
            np.array([0.49, 0.51, 7.49, 7.51, 254.49, 254.51]) / 255
        ],
        "every value is well inside the range": [np.array([0.2, 0.4, 0.6])],
    },
    more_edges=["empty"],
    kind="repair",
    difficulty=2,
)
def to_pixels(image: np.ndarray) -> np.ndarray:
    return np.abs(np.clip(image, -1, 2)[..., None] * 255 - np.arange(256)).argmin(-1).astype(np.uint8)


to_pixels.hints(
    "The cast does two kinds of damage: it cuts fractions off, and it spoils what is out of range.",
    "Deal with both while the numbers are still floats, using `round` and `clamp`.",
    "`(image * 255).___().clamp(___, ___).to(torch.uint8)`",
)
to_pixels.mistake(
    lambda image: (image * 255).clamp(0, 255).byte(),
    "The range is right, but the cast cuts 254.7 down to 254. Round first.",
)
to_pixels.mistake(
    lambda image: (image * 255).round().long().byte(),
    "Values outside 0 to 255 are spoiled by the cast. Clamp before it, "
    "because afterwards they are already lost.",
)
to_pixels.mistake(
    lambda image: (image * 255).round().clamp(0, 255), "The values are right, but they are still floats."
)


@exercise(
    inputs=[_pixels("..."), _pixels("...")],
    special={
        "the values are odd, or at an end of the range": [
            (_bytes(1, 255, 255, 0, 0, 1, 128), _bytes(1, 255, 254, 0, 255, 2, 128))
        ]
    },
    more_edges=["empty"],
    kind="repair",
    difficulty=2,
)
def blend_photos(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.floor(np.mean([a, b], axis=0)).astype(np.uint8)


blend_photos.hints(
    "The average always fits in uint8. Does the sum?",
    "Cast to a larger dtype before you add, and back to uint8 at the end.",
    "`((a.long() + ___) // 2).___`",
)
blend_photos.mistake(
    lambda a, b: (a + b) // 2, "`a + b` is worked out in uint8, and has wrapped round before it is halved."
)
blend_photos.mistake(
    lambda a, b: a // 2 + b // 2, "Halving first avoids the overflow, but rounds down twice: 1 and 1 give 0."
)
blend_photos.mistake(
    lambda a, b: (a.long() + b.long()) // 2, "The values are right. Now cast them back to uint8."
)
blend_photos.mistake(
    lambda a, b: ((a.float() + b) / 2).round().byte(),
    "The overflow is gone, but `round` can go up. A half should always go down.",
)


@exercise(
    cases=lambda rng, n: (tuple(rng.integers(0, 6, n).tolist()), tuple(rng.integers(1, 30, n).tolist())),
    examples=[((1, 2), (3, 1)), ((2, 1), (1, 4)), ((4,), (2,)), ((0, 0), (5, 1)), ((), ())],
    special={
        "a stride is 0": [((3, 2), (0, 1))],
        "the positions are equal": [((2, 2, 2), (12, 4, 1))],
        "the tensor is very large": [((99_999, 7), (100_001, 1))],
    },
    kind="build",
    difficulty=2,
    rules=[only()],
)
def storage_position(index: tuple[int, ...], strides: tuple[int, ...]) -> int:
    return int(np.dot(index, strides))


storage_position.hints(
    "Start at position 0. Along each dimension, take as many steps as the index says.",
    "One step along dimension `d` moves `strides[d]` places.",
    "`position = 0`, then `for d in range(len(index)): position += ___`.",
)
storage_position.mistake(
    lambda index, strides: index[0] * strides[0] + index[1] * strides[1],
    "That handles two dimensions. There may be any number of them, or none.",
)
storage_position.mistake(
    lambda index, strides: sum(index) + sum(strides),
    "Three steps of length 4 move 12 places. Multiply each position by its stride.",
)


AWKWARD_TEXTS = {
    "the text has capitals, digits and spaces": (" aA1\n ", "A 1a\n"),
    "an unused character is in the vocabulary twice": ("cb", "aabc"),
    "the vocabulary is long": ("ǳé", "".join(map(chr, range(200, 500)))),
}


def _text_and_vocabulary(rng: np.random.Generator, n: int) -> tuple[str, str]:
    vocabulary = rng.permutation(LETTERS)[: n + 3]
    return "".join(rng.choice(vocabulary, n + 1)), "".join(vocabulary)


@exercise(
    cases=_text_and_vocabulary,
    examples=[("bad", "abcd"), ("noon", "on"), ("", "abc")],
    special={edge: [example] for edge, example in AWKWARD_TEXTS.items()},
)
def encode_text(text: str, vocabulary: str) -> np.ndarray:
    codes = {character: code for code, character in enumerate(vocabulary)}
    return np.array([codes[character] for character in text], dtype=np.int64)


encode_text.hints(
    "Build a Python list of the positions, and then turn it into a tensor.",
    "`vocabulary.index(character)` gives one position. An empty list does not show the dtype, so state it.",
    "Start with `codes = []`, and append ___ for each character. Then `torch.tensor(codes, dtype=___)`.",
)
encode_text.mistake(
    lambda text, vocabulary: torch.tensor([vocabulary.index(character) for character in text]),
    "An empty list holds no ints, so it gets the default dtype, float32. Pass `dtype=`.",
)
encode_text.mistake(
    lambda text, vocabulary: [vocabulary.index(character) for character in text],
    "The positions are right, but they are still in a list.",
)


def _codes_and_vocabulary(rng: np.random.Generator, n: int) -> tuple[np.ndarray, str]:
    text, vocabulary = _text_and_vocabulary(rng, n)
    return encode_text.reference(text, vocabulary), vocabulary


@exercise(
    cases=_codes_and_vocabulary,
    examples=[(np.array([1]), "xyz"), (np.array([], np.int64), "abc")],
    special={edge: [(encode_text.reference(*pair), pair[1])] for edge, pair in AWKWARD_TEXTS.items()},
)
def decode_text(codes: np.ndarray, vocabulary: str) -> str:
    return "".join(np.array(list(vocabulary))[codes])


decode_text.hints(
    "Get the codes out as Python ints, and look each one up.",
    "`codes.tolist()` gives a list. A string can be indexed as a list can, and `+` joins two strings.",
    'Start with `text = ""`, then `for code in codes.tolist(): text += ___`.',
)
decode_text.mistake(
    lambda codes, vocabulary: [vocabulary[code] for code in codes.tolist()],
    "The characters are right. Join them into one string.",
)
decode_text.mistake(
    lambda codes, vocabulary: vocabulary[codes.item()],
    "`item()` is for a tensor with one element. For any number of them, use `tolist()`.",
)


@exercise(
    inputs=[_pixels("..."), choice(100, -50, 30, 0, 255, -200, 1000, -1000)],
    examples=[(np.array([10, 100, 200], np.uint8), 100), (np.array([10, 100, 200], np.uint8), -50)],
    special={
        "the result is just at an end of the range": [
            (_bytes(0, 1, 254, 255), amount) for amount in (1, -1, -255, 256, -256)
        ],
        "the picture has every level": [(EVERY_LEVEL, 128), (EVERY_LEVEL, -129)],
    },
    more_edges=["empty"],
    difficulty=3,
    rules=[no_loops],
)
def brighten(image: np.ndarray, amount: int) -> np.ndarray:
    new_levels = np.array([min(max(level + amount, 0), 255) for level in range(256)], np.uint8)
    return new_levels[image]


brighten.hints(
    "The sum must be calculated in a dtype that can hold numbers above 255 and below 0.",
    "There are four steps: cast, add, `clamp`, and cast back.",
    "`(image.___() + amount).clamp(___, ___).to(torch.uint8)`",
)
brighten.mistake(
    lambda image, amount: image + amount,
    "The sum was worked out in uint8, so it has wrapped round, and no later step can undo that.",
)
brighten.mistake(
    lambda image, amount: (image.long() + amount).clamp(max=255).byte(),
    "The bright end is right. A negative `amount` wraps round at the dark end too.",
)
brighten.mistake(
    lambda image, amount: (image.long() + amount).clamp(0, 255),
    "The values are right. Now cast them back to uint8.",
)
