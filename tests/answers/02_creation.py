"""Right answers for chapter 2 that are written differently from the model ones."""

import tensorlab as torch


def from_measurements(array):
    return torch.from_numpy(array).float().clone()


def snapshot_and_reset(counters):
    before = counters + 0
    counters *= 0
    return before


def gray_canvas(height, width, level):
    return torch.empty([height, width, 3]).fill_(level).byte()


def smoothed_targets(classes, smoothing):
    one_hot = torch.nn.functional.one_hot(torch.arange(classes))
    return one_hot + smoothing * (torch.ones(classes, classes) / classes - one_hot)


def countdown(n):
    return n - torch.arange(n)


def bin_centers(low, high, bins):
    edges = torch.linspace(low, high, bins + 1)
    return (edges[:-1] + edges[1:]) / 2


def learning_rates(smallest, largest, count):
    return smallest * (largest / smallest) ** torch.linspace(0, 1, count)


def roll_dice(count, sides):
    return (torch.rand(count) * sides).long() + 1


def roll_dice__as_a_lottery(count, sides):
    return torch.ones(sides).multinomial(count, True) + 1


def uniform_between(count, low, high):
    return torch.empty(count).uniform_(low, high)


def weigh_parcels(grams, error):
    return grams * torch.normal(torch.ones(len(grams)), error)


def add_noise(x, std):
    return torch.normal(x, std)


def add_noise__with_float32_noise(x, std):
    return x - torch.randn(x.shape) * std


def drop_pixels(x, p):
    return x * (torch.rand_like(x) >= p)


def drop_pixels__in_place_coins(x, p):
    return x - x * torch.empty_like(x).bernoulli_(p)


def draw_words(counts, n):
    tickets = torch.randint(counts.sum().item(), (n, 1))
    return (tickets >= counts.cumsum(0)).sum(1)


def split_dataset(count, test_percent, seed):
    held_back = count * test_percent // 100
    order = torch.randperm(count, generator=torch.Generator().manual_seed(seed))
    return order.split([count - held_back, held_back])
