"""Other right answers for chapter 12."""

import einops

import tensorlab as torch


def shop_costs_by_loops(sold, recipes, prices):
    cakes = torch.stack([(recipe * prices).sum() for recipe in recipes])
    return torch.stack([(shop * cakes).sum() for shop in sold])


def ratings_by_broadcasting(tastes, cakes):
    return (cakes.unsqueeze(2) * tastes).sum(-1).transpose(1, 2)


def daily_ingredients(sold, recipes):
    return einops.einsum(sold, recipes, "day shop cake, cake ingredient -> ingredient day")


def paired_dots(a, b):
    return torch.einsum("ij->i", a * b)


def match_scores(customers, weights, cakes):
    halfway = torch.einsum("wnm, ...m -> ...wn", weights, cakes)
    return (halfway * customers.unsqueeze(-2)).sum(-1)


def einsum_by_matmul(x, w):
    return torch.matmul(x, w.movedim(2, 0)).sum(1)


def own_einsum(equation, a, b):
    first, second, kept = equation.replace("->", ",").split(",")
    order = sorted(set(first + second))
    product = 1
    for x, letters in ((a, first), (b, second)):
        sizes = dict(zip(letters, x.shape, strict=True))
        x = x.permute([letters.index(letter) for letter in sorted(letters)])
        product = product * x.reshape([sizes.get(letter, 1) for letter in order])
    summed = [dim for dim, letter in enumerate(order) if letter not in kept]
    product = product.sum(summed) if summed else product
    return product.permute([sorted(kept).index(letter) for letter in kept])


def sheet_by_hand(images, rows):
    return images.unflatten(0, (rows, -1)).transpose(1, 2).flatten(2).flatten(0, 1)


def separate_microphones(samples, count):
    return einops.rearrange(samples, "(t m) -> t m", t=len(samples) // count).T


def patches_as_rows(images, size):
    grid = einops.rearrange(images, "b c (h p) (w q) -> b h w p q c", p=size, q=size)
    return grid.flatten(3).flatten(1, 2)


def patches_as_rows__many_names(images, size):
    pattern = "(b i j) (c k) (h p l) (w q m) -> (b i j) (h w) (p q c k l m)"
    return einops.rearrange(images, pattern, p=size, q=size, i=1, j=1, k=1, l=1, m=1)


def grey_thumbnails(images, size):
    from einops import reduce

    return reduce(images.mean(1), "... (h a) (w b) -> ... h w", "sum", a=size, b=size) / size**2


def big_colour_pixels(image, size):
    return einops.repeat(image, f"h w -> (h {size}) (w {size}) 3")
