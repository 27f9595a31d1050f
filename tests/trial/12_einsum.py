"""Answers that show how rules treat einops."""

import einops

import tensorlab as torch


def sheet_by_hand__wrong_einops(images, rows):
    """The right values, from the package that the exercise forbids."""
    return einops.rearrange(images, "(r c) h w -> (r h) (c w)", r=rows)


def sheet_by_hand__right_prints_einops(images, rows):
    """It only prints what einops gives, to compare."""
    print(einops.rearrange(images, "(r c) h w -> (r h) (c w)", r=rows))
    return images.unflatten(0, (rows, -1)).transpose(1, 2).flatten(2).flatten(0, 1)


def ratings_by_broadcasting__wrong_einops_einsum(tastes, cakes):
    """einops calls the library's einsum."""
    return einops.einsum(tastes, cakes, "c f, d k f -> d c k")


def ratings_by_broadcasting__right_lined_up_by_einops(tastes, cakes):
    """einops only adds the dimensions and sums."""
    products = einops.rearrange(tastes, "c f -> c 1 f") * einops.rearrange(cakes, "d k f -> d 1 k f")
    return einops.reduce(products, "d c k f -> d c k", "sum")


def separate_microphones__wrong_no_pattern(samples, count):
    """The right values, without einops."""
    return samples.reshape(-1, count).T


def grey_thumbnails__wrong_loop_over_images(images, size):
    """One call of einops for each image."""
    return torch.stack([einops.reduce(x, "c (h y) (w x) -> h w", "mean", y=size, x=size) for x in images])
