"""How the exercises of chapter 12 are checked."""

import itertools
from typing import Any

import numpy as np
from einops import rearrange, reduce, repeat

import tensorlab as torch
from tensorlab.course.checking import exercise, floats, forbid, no_loops, outcome, prediction, size, uses

MATRIX_PRODUCTS = ("matmul", "mm", "bmm")
NO_PRODUCTS = forbid(
    *(*MATRIX_PRODUCTS, "einsum", "tensordot", "mv", "dot", "vdot", "vecdot", "inner", "linear"),
    *("addmm", "addmv", "addbmm", "baddbmm", "multi_dot"),
)
WITH_EINSUM = [uses("einsum"), no_loops]
WITH_EINOPS = [uses("einops"), no_loops]


@exercise(
    inputs=[floats("shops cakes"), floats("cakes ingredients"), floats("ingredients")],
    kind="build",
    rules=[NO_PRODUCTS],
    sizes={"shops": (1, 4), "cakes": (1, 5), "ingredients": (1, 6)},
    tolerance=(1e-4, 5e-4),
)
def shop_costs_by_loops(sold: np.ndarray, recipes: np.ndarray, prices: np.ndarray) -> np.ndarray:
    return sold @ recipes @ prices


shop_costs_by_loops.hints(
    "Follow the loops above. The result has one element for each shop, and there are three factors.",
    "Start from `torch.zeros(len(sold))`. Loop over the shops, the cakes and the ingredients.",
    "The line inside the loops is `costs[s] += sold[s, c] * recipes[___] * prices[___]`.",
)
shop_costs_by_loops.mistake(
    lambda sold, recipes, prices: sold[:, -1] * recipes[-1, -1] * prices[-1],
    "Only the last product is left. `=` replaces the total, and `+=` adds to it.",
)
shop_costs_by_loops.mistake(
    lambda sold, recipes, prices: (sold[:, :, None] * recipes).sum((1, 2)),
    "That is the amount of the ingredients. Multiply each by its price.",
)
shop_costs_by_loops.mistake(
    lambda sold, recipes, prices: (sold[:, :, None] * recipes * prices).sum(1),
    "That keeps a cost for each ingredient. The result should have only the letter of the shop.",
)


@exercise(
    inputs=[floats("customers flavours"), floats("days kinds flavours")],
    kind="build",
    difficulty=2,
    rules=[NO_PRODUCTS, no_loops],
)
def ratings_by_broadcasting(tastes: np.ndarray, cakes: np.ndarray) -> np.ndarray:
    return np.stack([tastes @ day.T for day in cakes])


ratings_by_broadcasting.hints(
    "Choose the order `d, c, k, f`. Which of those letters does each tensor not have?",
    "`None` in an index adds a dimension of size 1. `tastes` needs two of them, and `cakes` needs one.",
    "`(tastes[None, :, None, :] * cakes[___]).sum(___)`.",
)
ratings_by_broadcasting.mistake(
    lambda tastes, cakes: (cakes[:, :, None] * tastes).sum(3),
    "That is `[d, k, c]`. In the result, the customer comes before the kind.",
)
ratings_by_broadcasting.mistake(
    lambda tastes, cakes: tastes[:, None] * cakes[:, None],
    "Those are all the products. Now add them up over `f`, the letter that the result does not have.",
)


@exercise(inputs=[floats("days shops cakes"), floats("cakes ingredients")], rules=WITH_EINSUM)
def daily_ingredients(sold: np.ndarray, recipes: np.ndarray) -> np.ndarray:
    return np.stack([day.sum(0) @ recipes for day in sold], axis=1)


daily_ingredients.hints(
    "Give each kind of thing a letter. The cakes get the same letter in both operands.",
    "After the arrow, write only the letters of the result, in its order. The others are summed.",
    '`torch.einsum("dsc,___->___", sold, recipes)`.',
)
daily_ingredients.mistake(
    lambda sold, recipes: torch.einsum("dsc,ci->di", sold, recipes),
    "That is `[days, ingredients]`. The order of the letters after the arrow is the order of the result.",
)
daily_ingredients.mistake(
    lambda sold, recipes: torch.einsum("dsc,ki->id", sold, recipes),
    "Each cake meets every recipe. Give the cakes the same letter in both operands.",
)
daily_ingredients.mistake(
    lambda sold, recipes: torch.einsum("dsc,ci->is", sold, recipes),
    "That keeps the shops, and sums over the days. The days are the first dimension of `sold`.",
)


@prediction(difficulty=2)
def predict_einsum_shapes() -> dict[str, Any]:
    a, b, x = torch.ones(2, 3), torch.ones(3, 4), torch.ones(5, 2, 3)

    def shape_of(equation, *operands):
        return outcome(lambda: list(torch.einsum(equation, *operands).shape))

    return {
        "einsum('ij,jk->ik', a, b)": shape_of("ij,jk->ik", a, b),
        "einsum('ij,jk->kj', a, b)": shape_of("ij,jk->kj", a, b),
        "einsum('ij,kl->il', a, b)": shape_of("ij,kl->il", a, b),
        "einsum('ij,ij->', a, a)": shape_of("ij,ij->", a, a),
        "einsum('ij,ik->jk', a, b)": shape_of("ij,ik->jk", a, b),
        "einsum('bij,jk->kb', x, b)": shape_of("bij,jk->kb", x, b),
        "einsum('ij,jk->ik', x, b)": shape_of("ij,jk->ik", x, b),
    }


predict_einsum_shapes.hints(
    "For each call, write down the size of each letter. Then read the letters after the arrow.",
    "A call fails if one letter gets two sizes, or if an operand does not have a letter for each dimension.",
    "Two of the calls fail. Operands do not have to share a letter.",
)
predict_einsum_shapes.mistake(
    {"einsum('ij,kl->il', a, b)": "RuntimeError"},
    "Operands do not have to share a letter. `j` and `k` are each summed away.",
)
predict_einsum_shapes.mistake(
    {"einsum('ij,ik->jk', a, b)": [3, 4]}, "`i` is 2 in `a`, but 3 in `b`. A letter needs one size."
)
predict_einsum_shapes.mistake(
    {"einsum('ij,jk->ik', x, b)": [5, 2, 4]},
    "`@` accepts extra batch dimensions, but `einsum` needs a letter for each of the three in `x`.",
)


@exercise(inputs=[floats("pairs features")] * 2, kind="repair", rules=WITH_EINSUM)
def paired_dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.array([first @ second for first, second in zip(a, b, strict=True)])


paired_dots.hints(
    "Write the equation as loops. Which rows of `b` does row `p` of `a` meet?",
    "Different letters are different loops. The same letter keeps two dimensions in step.",
    "The rows of `b` need the same letter as the rows of `a`.",
)
paired_dots.mistake(
    lambda a, b: torch.einsum("pf,qf->p", a, b),
    "Each row of `a` meets every row of `b`, because their letters differ. Those products are then summed.",
)
paired_dots.mistake(
    lambda a, b: torch.einsum("pf,qf->pq", a, b),
    "That is a table of every row with every row. Only its diagonal is wanted, so use one letter for both.",
)


@exercise(
    inputs=[floats("... n", -2, 2), floats("ways n m", -2, 2), floats("... m", -2, 2)],
    difficulty=2,
    rules=WITH_EINSUM,
)
def match_scores(customers: np.ndarray, weights: np.ndarray, cakes: np.ndarray) -> np.ndarray:
    return np.stack([(customers @ table * cakes).sum(-1) for table in weights], axis=-1)


match_scores.hints(
    "The formula already has the letters. There are three operands, so the equation has two commas.",
    "`...` goes before the letter of `customers`, before that of `cakes`, and in the result.",
    '`torch.einsum("...i,___,___->...w", customers, weights, cakes)`.',
)
match_scores.mistake(
    lambda customers, weights, cakes: torch.einsum("bi,wij,bj->bw", customers, weights, cakes),
    "One letter serves exactly one batch dimension. `...` serves any number of them.",
)
match_scores.mistake(
    lambda customers, weights, cakes: torch.einsum("...i,wij,...j->...", customers, weights, cakes),
    "The ways were summed away too. Keep their letter in the result.",
)
match_scores.mistake(
    lambda customers, weights, cakes: torch.einsum("...i,wij,...j->w...", customers, weights, cakes),
    "The ways come last in the result, after the batch dimensions.",
)


@exercise(
    inputs=[floats("b h t d", -2, 2), floats("d e h", -2, 2)],
    kind="build",
    difficulty=2,
    rules=[forbid("einsum", "tensordot", "einops"), uses(*MATRIX_PRODUCTS), no_loops],
)
def einsum_by_matmul(x: np.ndarray, w: np.ndarray) -> np.ndarray:
    return sum(x[:, h] @ w[:, :, h] for h in range(x.shape[1]))


einsum_by_matmul.hints(
    "`h` and `d` are in both operands, and not in the result. Together they are the inner dimension.",
    "Permute `x` to `[b, t, h, d]`, and `w` to `[h, d, e]`. Then merge `h` and `d` in each.",
    "`x.permute(0, 2, 1, 3).reshape(b, t, h * d) @ w.permute(___).reshape(___)`.",
)
einsum_by_matmul.mistake(
    lambda x, w: x.transpose(1, 2).flatten(2) @ w.transpose(1, 2).flatten(0, 1),
    "One side merges `h` and then `d`, and the other merges `d` and then `h`. Use one order for both.",
)
einsum_by_matmul.mistake(
    lambda x, w: x.reshape(len(x), x.shape[2], -1) @ w.permute(2, 0, 1).flatten(0, 1),
    "`reshape` cannot move `h` past `t`. Permute `x` first, so that `h` and `d` are side by side.",
)

EQUATIONS = (
    *("ij,jk->ik", "ij,kj->ki", "i,j->ji", "i,i->", "ij,ij->ij", "ij,ji->i", "ij,k->k", "bij,bjk->bik"),
    *("abc,ca->b", "cab,d->bdca", "zyx,xwy->wz", "ij,kl->", "ij,jk->jki"),
)


def _operands_for(equation: str, n: int) -> tuple[Any, ...]:
    terms = equation.partition("->")[0].split(",")
    sizes = dict(zip(dict.fromkeys("".join(terms)), (n, 3, 4, 5), strict=False))
    rng = np.random.default_rng(n)
    return equation, *(rng.uniform(-2, 2, [sizes[letter] for letter in term]).round(1) for term in terms)


@exercise(
    examples=[_operands_for(equation, n) for n in (2, 1) for equation in EQUATIONS],
    cases=lambda rng, n: _operands_for("bij,kjb->kib", n),
    kind="build",
    difficulty=3,
    rules=[forbid("einsum", "einops"), no_loops],
)
def own_einsum(equation: str, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum(equation, a, b)


def _summed_in_order_of_appearance(equation, a, b):
    operands, kept = equation.split("->")
    return torch.einsum(f"{operands}->{''.join(sorted(kept, key=operands.index))}", a, b)


def _everything_summed_when_nothing_should_be(equation, a, b):
    operands, kept = equation.split("->")
    result = torch.einsum(equation, a, b)
    return result.sum() if set(operands) == {*kept, ","} else result


own_einsum.hints(
    "Choose one order for all the letters. It helps to put the letters of the result first.",
    "Write a helper that lines one operand up: `unsqueeze` for each letter that it lacks, then `permute`.",
    "`x.permute([letters.index(letter) for letter in order])`. Multiply, and sum the last dimensions away.",
)
own_einsum.mistake(
    _summed_in_order_of_appearance, "The dimensions of the result must follow the order after the arrow."
)
own_einsum.mistake(
    _everything_summed_when_nothing_should_be,
    "`sum` with an empty list of dimensions adds up everything. If no letter is summed, do not call it.",
)


@exercise(
    inputs=[floats("rows*columns height width"), size("rows")],
    difficulty=2,
    rules=[forbid("einops"), no_loops],
)
def sheet_by_hand(images: np.ndarray, rows: int) -> np.ndarray:
    return np.vstack([np.hstack(list(row)) for row in np.split(images, rows)])


sheet_by_hand.hints(
    "Split the first dimension in two. Which dimensions must then be side by side, to be merged?",
    "From `[rows, columns, height, width]`, go to `[rows, height, columns, width]`.",
    "`images.reshape(rows, -1, height, width).permute(___).reshape(rows * height, -1)`.",
)
sheet_by_hand.mistake(
    lambda images, rows: images.reshape(rows * images.shape[1], -1),
    "`reshape` alone keeps the order of the pixels. The height must move in front of the columns first.",
)
sheet_by_hand.mistake(
    lambda images, rows: images.unflatten(0, (-1, rows)).permute(1, 2, 0, 3).flatten(2).flatten(0, 1),
    "That fills the sheet column by column. Split the images as `[rows, columns]`.",
)


@exercise(inputs=[floats("time*count"), size("count")], kind="repair", rules=WITH_EINOPS)
def separate_microphones(samples: np.ndarray, count: int) -> np.ndarray:
    return np.stack([samples[first::count] for first in range(count)])


separate_microphones.hints(
    "From one value to the next, which changes: the microphone, or the time?",
    "Inside parentheses, the last name changes fastest.",
    "Only the left side of the pattern is wrong.",
)
separate_microphones.mistake(
    lambda samples, count: rearrange(samples, "(m t) -> m t", m=count),
    "That pattern says that all of one microphone's values come first. But the microphones take turns.",
)
separate_microphones.mistake(
    lambda samples, count: rearrange(samples, "(t m) -> t m", m=count),
    "The split is right, but the result should have a row for each microphone.",
)

PICTURES = [floats("batch channels down*size across*size"), size("size")]
SMALL_PICTURES = {"batch": (1, 3), "channels": (1, 4), "size": (1, 4)}


def _squares(image: np.ndarray, size: int) -> list[np.ndarray]:
    corners = itertools.product(range(0, image.shape[1], size), range(0, image.shape[2], size))
    return [image[:, top : top + size, left : left + size] for top, left in corners]


@exercise(inputs=PICTURES, sizes=SMALL_PICTURES, difficulty=2, rules=WITH_EINOPS)
def patches_as_rows(images: np.ndarray, size: int) -> np.ndarray:
    return np.array([[np.dstack(list(patch)).ravel() for patch in _squares(image, size)] for image in images])


patches_as_rows.hints(
    "Split the height and the width, as for the tiles of the photograph.",
    "The right side has three dimensions. One merges two names, and one merges three.",
    '`rearrange(images, "b c (down y) (across x) -> b (___) (___)", y=size, x=size)`.',
)
patches_as_rows.mistake(
    lambda images, size: rearrange(images, "b c (h y) (w x) -> b (h w) (c y x)", y=size, x=size),
    "That gives one whole channel after another. The channel should change fastest, so it comes last.",
)
patches_as_rows.mistake(
    lambda images, size: rearrange(images, "b c (y h) (x w) -> b (h w) (y x c)", y=size, x=size),
    "Those pixels are far apart. The position inside a patch changes fastest, so it comes last in a split.",
)


@exercise(inputs=PICTURES, sizes=SMALL_PICTURES, rules=WITH_EINOPS)
def grey_thumbnails(images: np.ndarray, size: int) -> np.ndarray:
    means = np.array([[patch.mean() for patch in _squares(image, size)] for image in images])
    return means.reshape(len(images), images.shape[2] // size, -1)


grey_thumbnails.hints(
    "Split the height and the width, as for patches. Which names should disappear?",
    "Three names are only on the left: the channel, and the two positions inside a square.",
    '`reduce(images, "b c (h y) (w x) -> ___", "mean", y=size, x=size)`.',
)
grey_thumbnails.mistake(
    lambda images, size: reduce(images, "b c (y h) (x w) -> b h w", "mean", y=size, x=size),
    "That averages pixels that are far apart. The position inside a square comes last in its parentheses.",
)
grey_thumbnails.mistake(
    lambda images, size: reduce(images, "b c (h y) (w x) -> b c h w", "mean", y=size, x=size),
    "The channels are still there. Leave their name out of the right side.",
)


@exercise(inputs=[floats("height width"), size("size")], sizes={"size": (1, 4)}, rules=WITH_EINOPS)
def big_colour_pixels(image: np.ndarray, size: int) -> np.ndarray:
    return np.dstack([np.kron(image, np.ones((size, size), image.dtype))] * 3)


big_colour_pixels.hints(
    "Three new names appear: the copies down, the copies across, and the colour.",
    "The copies of one pixel are neighbours, so their names come last in the parentheses.",
    '`repeat(image, "h w -> (___) (___) colour", y=size, x=size, colour=3)`.',
)
big_colour_pixels.mistake(
    lambda image, size: repeat(image, "h w -> (y h) (x w) 3", y=size, x=size),
    "That repeats the whole picture, like tiles on a wall. Put each new name last in its parentheses.",
)
big_colour_pixels.mistake(
    lambda image, size: repeat(image, "h w -> 3 (h y) (w x)", y=size, x=size),
    "The colours should be the last dimension.",
)
