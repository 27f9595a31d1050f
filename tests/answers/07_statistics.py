"""Right answers for chapter 7 that are written differently from the model ones."""

import tensorlab as torch


def channel_means(images):
    by_channel = images.transpose(0, 1).flatten(1)
    return by_channel.sum(1) / by_channel.shape[1]


def masked_mean(words, mask):
    weights = (mask / mask.sum(1)[:, None]).nan_to_num(0.0)
    return (weights[:, None] @ words).squeeze(1)


def standardize_rows(x):
    centered = x - x.mean(-1)[:, None]
    return centered * (centered**2).mean(-1, True).rsqrt()


def rescale_columns(x):
    shifted = x - x.min(dim=0, keepdim=True).values
    return shifted / torch.max(shifted, 0)[0]


def brightest_pixel(maps):
    return torch.stack((maps.amax(2).argmax(1), maps.amax(1).argmax(1))).t()


def max_pool(images, side):
    narrow = images.unflatten(2, (-1, side)).max(-1).values
    return narrow.unflatten(1, (-1, side)).max(2).values


def fraction_correct(scores, labels):
    return scores[torch.arange(len(labels)), labels].eq(scores.amax(1)).sum() / len(labels)


def rows_in_range(x, low, high):
    return x[~(x.clamp(low, high) != x).any(dim=-1)]


def majority_vote(guesses):
    winners, _ = torch.mode(-guesses.t())
    return -winners


def percentile_by_rank(times, percent):
    slower = (100 - percent) * times.size(1) // 100
    return -torch.kthvalue(-times, slower + 1)[0]


def middle_value(x):
    return (x.median(1).values - (-x).median(1).values) / 2


def times_seen(codes):
    return (codes[:, None] == codes).sum(1)


def savings_by_year(start, rates):
    factors = torch.cat([start.unsqueeze(0), rates.t() + 1])
    return torch.cumprod(factors, 0)[1:].t()


def moving_average(x, window):
    totals = torch.cumsum(x / window, dim=0)
    result = totals[window - 1 :].clone()
    result[1:] -= totals[: len(x) - window]
    return result


def relative_distance(changed, original, p):
    return torch.dist(original, changed, p=p) / torch.dist(original, torch.zeros_like(original), p=p)


def limit_lengths(x, limit):
    return x * (limit * (x * x).sum(1).rsqrt()).clamp(max=1)[:, None]


def stable_softmax(scores):
    return 1 / (scores.unsqueeze(-2) - scores.unsqueeze(-1)).exp().sum(-1)


def top_k_accuracy(scores, labels, k):
    beaten_by = (scores > scores[torch.arange(len(labels)), labels][:, None]).sum(1)
    return (beaten_by[:, None] <= torch.arange(k)).sum(0) / len(labels)
