"""Model-written answers for chapter 7 that lie close to the line between right and wrong."""

import math

import tensorlab as torch


def channel_means__wrong_short_total(images):
    """The total overflows."""
    return images.sum((0, 2, 3), dtype=torch.int16) / (images.numel() // images.shape[1])


def masked_mean__wrong_subtracts_padding(words, mask):
    """Huge padding swallows the real words."""
    return (words.sum(1) - (words * ~mask[..., None]).sum(1)) / mask.sum(1, keepdim=True).clamp(min=1)


def masked_mean__wrong_counts_nonzero(words, mask):
    """A real word may hold zeros."""
    real = words * mask[..., None]
    return real.sum(1) / (real != 0).sum(1).clamp(min=1)


def masked_mean__right_weights(words, mask):
    """A product with each word's share."""
    shares = mask / mask.sum(1, keepdim=True).clamp(min=1)
    return (shares[:, None] @ words)[:, 0]


def standardize_rows__wrong_epsilon(x):
    """Rows of small values are distorted."""
    return (x - x.mean(1, keepdim=True)) / (x.var(1, correction=0, keepdim=True) + 1e-5).sqrt()


def standardize_rows__right_moments(x):
    """The mean square minus the squared mean."""
    mean = x.mean(1, keepdim=True)
    return (x - mean) / ((x * x).mean(1, keepdim=True) - mean**2).sqrt()


def rescale_columns__wrong_epsilon(x):
    """Narrow columns are distorted."""
    return (x - x.amin(0)) / (x.amax(0) - x.amin(0) + 1e-5)


def rescale_columns__right_guarded(x):
    """A guard that is too small to matter."""
    return (x - x.amin(0)) / (x.amax(0) - x.amin(0) + 1e-8)


def brightest_pixel__wrong_nearly(maps):
    """A close second is taken for the largest."""
    flat = maps.flatten(1)
    at = torch.isclose(flat, flat.amax(1, keepdim=True)).long().argmax(1)
    return torch.stack([at // maps.shape[2], at % maps.shape[2]], 1)


def max_pool__wrong_floor(images, side):
    """Every value may be very negative."""
    return images.unfold(1, side, side).unfold(2, side, side).amax((3, 4)).clamp(min=-1000)


def fraction_correct__right_softmax(scores, labels):
    """Softmax keeps the order."""
    return (scores.softmax(1).argmax(1) == labels).sum() / len(labels)


def rows_in_range__wrong_floats(x, low, high):
    """Large values lose digits."""
    return x[((x.float() >= low) & (x.float() <= high)).all(1)]


def middle_value__right_two_medians(x):
    """The lower median, and the upper one."""
    return (x.median(1).values - (-x).median(1).values) / 2


def times_seen__wrong_each_code(codes):
    """It loops over the different codes."""
    result = torch.zeros_like(codes)
    for code in codes.unique():
        result[codes == code] = (codes == code).sum()
    return result


def times_seen__wrong_int32(codes):
    """Codes that differ may be cut to the same."""
    return (codes[:, None].int() == codes.int()).sum(1)


def times_seen__wrong_float64(codes):
    """Huge codes lose digits."""
    return (codes[:, None].double() == codes.double()).sum(1)


def moving_average__wrong_decoy(x, window):
    """The running total is only printed."""
    print(x.cumsum(0))
    return x.unfold(0, window, 1).mean(1)


def limit_lengths__wrong_at_least_one(x, limit):
    """The limit may be below 1."""
    lengths = x.norm(dim=1, keepdim=True)
    return torch.where(lengths > limit, x * limit / lengths.clamp(min=1), x)


def limit_lengths__right_guarded(x, limit):
    """The way that gradients are usually clipped."""
    return x * (limit / (x.norm(dim=1, keepdim=True) + 1e-6)).clamp(max=1)


def top_k_accuracy__right_softmax(scores, labels, k):
    """Softmax keeps the order."""
    return (scores.softmax(1).topk(k).indices == labels[:, None]).cumsum(1).float().mean(0)


def percentile_by_rank__wrong_float(times, percent):
    """The float product can be just over a whole number."""
    return times.kthvalue(math.ceil(percent / 100 * times.shape[1]), 1).values
