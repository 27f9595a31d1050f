"""Model answers for chapter 12."""

from einops import rearrange, reduce, repeat

import tensorlab as torch


def shop_costs_by_loops(sold, recipes, prices):
    """There is a loop for each letter. The result has only `s`, so `c` and `i` are added up."""
    costs = torch.zeros(len(sold))
    for s in range(len(sold)):
        for c in range(len(recipes)):
            for i in range(len(prices)):
                costs[s] += sold[s, c] * recipes[c, i] * prices[i]
    return costs


def ratings_by_broadcasting(tastes, cakes):
    """Both are lined up as [d, c, k, f]. The result has no `f`, so that dimension is summed."""
    return (tastes[None, :, None, :] * cakes[:, None, :, :]).sum(3)


def daily_ingredients(sold, recipes):
    """The cakes meet through `c`. The result has neither `s` nor `c`, so both are summed away."""
    return torch.einsum("dsc,ci->id", sold, recipes)


def predict_einsum_shapes():
    """Give each letter its size, and read the letters after the arrow.

    In the fifth, `i` would be both 2 and 3. In the last, `x` has three dimensions but only two letters.
    """
    return {
        "einsum('ij,jk->ik', a, b)": [2, 4],
        "einsum('ij,jk->kj', a, b)": [4, 3],
        "einsum('ij,kl->il', a, b)": [2, 4],
        "einsum('ij,ij->', a, a)": [],
        "einsum('ij,ik->jk', a, b)": "RuntimeError",
        "einsum('bij,jk->kb', x, b)": [4, 5],
        "einsum('ij,jk->ik', x, b)": "RuntimeError",
    }


def paired_dots(a, b):
    """With the same letter for the rows of both, row `p` meets only row `p`."""
    return torch.einsum("pf,pf->p", a, b)


def match_scores(customers, weights, cakes):
    """These are the letters of the formula. The dots keep each customer with their own cake."""
    return torch.einsum("...i,wij,...j->...w", customers, weights, cakes)


def einsum_by_matmul(x, w):
    """`h` and `d` are summed, so they merge into the inner dimension, in the same order on both sides."""
    b, h, t, d = x.shape
    left = x.permute(0, 2, 1, 3).reshape(b, t, h * d)
    right = w.permute(2, 0, 1).reshape(h * d, -1)
    return left @ right


def lined_up(x, letters, order):
    for letter in order:
        if letter not in letters:
            x, letters = x.unsqueeze(-1), letters + letter
    return x.permute([letters.index(letter) for letter in order])


def own_einsum(equation, a, b):
    """The order starts with the letters of the result, so the ones to sum away are always the last."""
    operands, kept = equation.split("->")
    first, second = operands.split(",")
    order = kept
    for letter in first + second:
        if letter not in order:
            order += letter
    result = lined_up(a, first, order) * lined_up(b, second, order)
    while result.ndim > len(kept):
        result = result.sum(-1)
    return result


def sheet_by_hand(images, rows):
    """Split the images into rows and columns, put each height beside its row, and merge the pairs."""
    _, height, width = images.shape
    grid = images.reshape(rows, -1, height, width)
    return grid.permute(0, 2, 1, 3).reshape(rows * height, -1)


def separate_microphones(samples, count):
    """Neighbouring values come from different microphones. That name changes fastest, so it is last."""
    return rearrange(samples, "(time microphone) -> microphone time", microphone=count)


def patches_as_rows(images, size):
    """`down` and `across` say which patch, and `y` and `x` say where in it. The channel changes fastest."""
    return rearrange(images, "b c (down y) (across x) -> b (down across) (y x c)", y=size, x=size)


def grey_thumbnails(images, size):
    """`y` and `x` count neighbouring pixels. They and `c` are not on the right, so the mean is over them."""
    return reduce(images, "b c (h y) (w x) -> b h w", "mean", y=size, x=size)


def big_colour_pixels(image, size):
    """The new names come last in their parentheses, so the copies of a pixel are neighbours."""
    return repeat(image, "h w -> (h y) (w x) colour", y=size, x=size, colour=3)
