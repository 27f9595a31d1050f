"""Model answers for chapter 2."""

import math

import tensorlab as torch


def from_measurements(array):
    """torch.tensor always copies, and dtype= overrides the ndarray's own."""
    return torch.tensor(array, dtype=torch.float32)


def predict_sharing():
    """array, a and c are one storage, which gets both writes. The others were copied before that."""
    return {"b": [1, 2], "a": [19, 12], "c": [19, 12], "d": [1, 2], "e": [1, 2]}


def snapshot_and_reset(counters):
    """A clone has its own storage, which fill_ does not reach."""
    saved = counters.clone()
    counters.fill_(0)
    return saved


def gray_canvas(height, width, level):
    """Without dtype=, full would take int64 from the Python int."""
    return torch.full((height, width, 3), level, dtype=torch.uint8)


def smoothed_targets(classes, smoothing):
    """Multiplying eye shrinks only the diagonal, and adding a number gives every class its share."""
    return torch.eye(classes) * (1 - smoothing) + smoothing / classes


def countdown(n):
    """The end is left out, so an end of 0 makes 1 the last value."""
    return torch.arange(n, 0, -1)


def bin_centers(low, high, bins):
    """The middles are evenly spaced, from half a bin inside one end to half a bin inside the other."""
    half = (high - low) / bins / 2
    return torch.linspace(low + half, high - half, bins)


def predict_ranges():
    """arange takes a step and leaves its end out. The others need a count, and include both ends."""
    return {
        "arange(3)": [0, 1, 2],
        "arange(1, 7, 2)": [1, 3, 5],
        "linspace(1, 7, 2)": [1, 7],
        "linspace(2, 8, 3)": [2, 5, 8],
        "logspace(1, 3, 3)": [10, 100, 1000],
        "linspace(0, 1)": "TypeError",
    }


def learning_rates(smallest, largest, count):
    """logspace takes exponents, and log10 turns each end into its exponent."""
    return torch.logspace(math.log10(smallest), math.log10(largest), count)


def roll_dice(count, sides):
    """randint never reaches its upper end, so that must be one more than the top face."""
    return torch.randint(1, sides + 1, (count,))


def uniform_between(count, low, high):
    """Multiplying stretches the range from 0 to 1 to the right width, and adding moves its start to low."""
    return low + (high - low) * torch.rand(count)


def weigh_parcels(grams, error):
    """With two float tensors, normal gives each element its own mean and its own std."""
    weights = grams.float()
    return torch.normal(weights, error * weights)


def add_noise(x, std):
    """randn_like draws once for each element, in the dtype of x, and multiplying sets the width."""
    return x + std * torch.randn_like(x)


def drop_pixels(x, p):
    """Each coin gives 1, which keeps its element, with probability 1 - p."""
    return x * torch.bernoulli(torch.full_like(x, 1 - p))


def draw_words(counts, n):
    """Counts serve as weights once they are floats, and replacement lets a word be drawn again."""
    return torch.multinomial(counts.float(), n, replacement=True)


def split_dataset(count, test_percent, seed):
    """Cutting one shuffle puts each sample in one set. Counting from the front works for an empty set too."""
    torch.manual_seed(seed)
    order = torch.randperm(count)
    cut = count - count * test_percent // 100
    return order[:cut], order[cut:]
