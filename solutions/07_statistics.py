"""Model answers for chapter 7."""

import tensorlab as torch


def channel_means(images):
    """Every dimension but the channels has to disappear."""
    return images.float().mean(dim=(0, 2, 3))


def predict_reduced_shapes():
    """dim disappears, and the later dimensions move up. Without keepdim, [2, 4] does not fit [2, 3, 4]."""
    return {
        "x.sum(2)": [2, 3],
        "x.sum(2, keepdim=True)": [2, 3, 1],
        "x.prod(0)": [3, 4],
        "x.mean((0, -1))": [3],
        "x.sum()": [],
        "x.sum(0).sum(1)": [3],
        "x - x.mean(1)": "RuntimeError",
    }


def masked_mean(words, mask):
    """The mask removes the padding from the total, and counts the words. With none, 0 / 1 is 0."""
    totals = (words * mask[:, :, None]).sum(1)
    counts = mask.sum(1, keepdim=True)
    return totals / counts.clamp(min=1)


def standardize_rows(x):
    """For std, a True alone is not keepdim. With both keywords named, it is a column that divides by n."""
    return (x - x.mean(1, keepdim=True)) / x.std(1, correction=0, keepdim=True)


def rescale_columns(x):
    """Removing the rows leaves [cols], which lines up with the columns by itself."""
    low = x.amin(0)
    high = x.amax(0)
    return (x - low) / (high - low)


def brightest_pixel(maps):
    """A flat position is so many whole rows, and then some columns left over."""
    width = maps.shape[2]
    position = maps.flatten(1).argmax(1)
    return torch.stack([position // width, position % width], dim=1)


def max_pool(images, side):
    """Splitting the height and the width gives each block two dimensions of its own, which then disappear."""
    batch, height, width = images.shape
    blocks = images.reshape(batch, height // side, side, width // side, side)
    return blocks.amax(dim=(2, 4))


def fraction_correct(scores, labels):
    """The comparison is 1 for each right guess and 0 for each wrong one, so its mean is the fraction."""
    return (scores.argmax(1) == labels).float().mean()


def rows_in_range(x, low, high):
    """all reduces the columns away, leaving a mask with one answer for each row."""
    allowed = (x >= low) & (x <= high)
    return x[allowed.all(1)]


def majority_vote(guesses):
    """The models disappear, and the most common value is left for each sample."""
    return guesses.mode(dim=0).values


def percentile_by_rank(times, percent):
    """k times are at or below the k-th smallest, so k is the share of the requests, rounded up."""
    k = (percent * times.shape[1] + 99) // 100
    return times.kthvalue(k, dim=1).values


def middle_value(x):
    """When cols is odd, the two positions are the same, and a value's mean with itself is that value."""
    cols = x.shape[1]
    ordered = x.sort().values
    return (ordered[:, (cols - 1) // 2] + ordered[:, cols // 2]) / 2


def times_seen(codes):
    """The inverse is each element's position among the different values, and so among their counts."""
    _, inverse, counts = codes.unique(return_inverse=True, return_counts=True)
    return counts[inverse]


def savings_by_year(start, rates):
    """The running product of the yearly factors says how much each unit of money has become."""
    return start[:, None] * (1 + rates).cumprod(dim=1)


def moving_average(x, window):
    """With a 0 in front, totals[i] is the sum of x[:i], so a window is the difference of two totals."""
    totals = torch.cat([torch.zeros(1), x.cumsum(0)])
    return (totals[window:] - totals[:-window]) / window


def relative_distance(changed, original, p):
    """dist is the norm of the difference, so both parts of the fraction use the same measure."""
    return changed.dist(original, p) / original.norm(p)


def limit_lengths(x, limit):
    """Treating every short row as if it had length limit gives it a factor of 1, and never divides by 0."""
    lengths = x.norm(dim=1, keepdim=True)
    return x * (limit / lengths.clamp(min=limit))


def stable_softmax(scores):
    """With each row's largest score moved to 0, no exp is above 1, and the total is at least 1."""
    positive = (scores - scores.amax(-1, keepdim=True)).exp()
    return positive / positive.sum(-1, keepdim=True)


def top_k_accuracy(scores, labels, k):
    """A label is in at most one place, so the fractions found in each place add up to the top-k accuracy."""
    hits = scores.topk(k).indices == labels[:, None]
    return hits.float().mean(0).cumsum(0)
