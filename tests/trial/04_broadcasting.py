"""Model-written answers for chapter 4 that lie close to the line between right and wrong."""

import tensorlab as torch


def add_exam_bonus__wrong_capped(scores, scale, bonus):
    """Nothing says that scores stop at 100."""
    return (scores * scale + bonus).clamp(max=100)


def broadcast_shape__wrong_identity(a, b):
    """`is` compares objects, not sizes."""
    n = max(len(a), len(b))
    pairs = list(zip([1] * (n - len(a)) + a, [1] * (n - len(b)) + b, strict=True))
    return [max(p) for p in pairs] if all(x is y or 1 in (x, y) for x, y in pairs) else None


def fade_images__wrong_clamped_mask(images, mask, strength):
    """The mask may hold any floats."""
    return images * mask.clamp(0, 1)[:, :, None] * strength[:, None, None, None]


def disc_mask__wrong_centre_inside(height, width, row, col, radius):
    """The centre may be outside."""
    y, x = torch.arange(height)[:, None], torch.arange(width)
    return (y - max(row, 0)) ** 2 + (x - max(col, 0)) ** 2 <= radius**2


def center_rows__wrong_float32(x):
    """float64 is narrowed."""
    return x.float() - x.float().mean(1, keepdim=True)


def center_rows__right_matrix(x):
    """A centring matrix."""
    return x @ (torch.eye(x.shape[1]) - 1 / x.shape[1])


def center_rows__right_prints_rows(x):
    """A loop that only prints is not part of the answer."""
    means = x.mean(1, keepdim=True)
    values = means.tolist()
    for value in values:
        print(value)
    return x - means


def normalize_channels__wrong_epsilon(images, mean, std):
    """A small std is distorted."""
    return (images - mean[:, None, None]) / (std[:, None, None] + 1e-5)


def normalize_channels__right_prints(images, mean, std):
    """Printing is not a loop."""
    print(f"means: {mean.tolist()}")
    return (images - mean[:, None, None]) / std[:, None, None]


def distance_table__wrong_no_clamp(a, b):
    """Rounding gives nan where two points coincide."""
    return ((a * a).sum(1)[:, None] - 2 * a @ b.T + (b * b).sum(1)).sqrt()


def distance_table__right_expanded(a, b):
    """The square, multiplied out."""
    return ((a * a).sum(1)[:, None] - 2 * a @ b.T + (b * b).sum(1)).clamp(min=0).sqrt()
