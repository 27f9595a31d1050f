"""Model-written answers for chapter 2 that lie close to the line between right and wrong."""

import math

import numpy as np

import tensorlab as torch

F = torch.nn.functional


def from_measurements__wrong_lists(array):
    """An empty array loses its shape."""
    return torch.tensor(array.tolist(), dtype=torch.float32)


def from_measurements__wrong_contiguous(array):
    """An array with no dimensions gains one."""
    return torch.tensor(np.ascontiguousarray(array), dtype=torch.float32)


def from_measurements__right_astype(array):
    """astype copies."""
    return torch.from_numpy(array.astype(np.float32))


def snapshot_and_reset__wrong_only_positive(counters):
    """Negative counters stay."""
    saved = counters.clone()
    counters.clamp_(max=0)
    return saved


def snapshot_and_reset__wrong_through_floats(counters):
    """Large counts lose digits."""
    saved = counters.float().long()
    counters.zero_()
    return saved


def snapshot_and_reset__right_subtracts(counters):
    """A number minus itself is 0."""
    saved = counters + 0
    counters -= saved
    return saved


def smoothed_targets__wrong_falsy(classes, smoothing):
    """A smoothing of 0 is allowed."""
    smoothing = smoothing or 0.1
    return torch.eye(classes) * (1 - smoothing) + smoothing / classes


def countdown__wrong_byte(n):
    """It wraps round above 255."""
    return torch.arange(n, 0, -1).byte().long()


def bin_centers__right_edges(low, high, bins):
    """The means of neighbouring edges."""
    edges = torch.linspace(low, high, bins + 1)
    return (edges[1:] + edges[:-1]) / 2


def learning_rates__right_powers(smallest, largest, count):
    """One ratio, raised to each power."""
    return smallest * (largest / smallest) ** torch.linspace(0, 1, count)


def roll_dice__wrong_balanced(count, sides):
    """Each face comes up equally often."""
    return torch.randperm(count) % sides + 1


def roll_dice__wrong_private(count, sides):
    """Every call gives the same rolls."""
    return torch.randint(1, sides + 1, (count,), generator=torch.Generator().manual_seed(0))


def roll_dice__wrong_modulo(count, sides):
    """Low faces come up more often."""
    return torch.randint(0, 256, (count,)) % sides + 1


def roll_dice__right_multinomial(count, sides):
    """Equal weights."""
    return torch.multinomial(torch.ones(sides), count, True) + 1


def roll_dice__right_python(count, sides):
    """Python's own generator is random too."""
    return torch.from_numpy(np.random.randint(1, sides + 1, count)).long()


def uniform_between__wrong_numpy_seed(count, low, high):
    """Every call gives the same numbers."""
    return torch.tensor(np.random.default_rng(0).uniform(low, high, count), dtype=torch.float32)


def uniform_between__wrong_stratified(count, low, high):
    """One number in each equal part is not independent."""
    return low + (high - low) * (torch.randperm(count) + torch.rand(count)) / count


def uniform_between__wrong_rescaled(count, low, high):
    """The ends are always hit."""
    r = torch.rand(count)
    return low + (high - low) * (r - r.min()) / (r.max() - r.min())


def uniform_between__right_downwards(count, low, high):
    """Uniform from the other end."""
    return high - (high - low) * torch.rand(count)


def add_noise__wrong_private(x, std):
    """Every call gives the same noise."""
    return x + std * torch.randn(x.shape, generator=torch.Generator().manual_seed(42), dtype=x.dtype)


def add_noise__wrong_through_float32(x, std):
    """float64 loses its digits."""
    return (x.float() + std * torch.randn(x.shape)).to(x.dtype)


def add_noise__wrong_centred(x, std):
    """Independent noise does not add up to exactly 0."""
    noise = torch.randn_like(x)
    return x + std * (noise - noise.mean())


def add_noise__right_float32_noise(x, std):
    """The sum is float64 if x is."""
    return x + std * torch.randn(*x.shape)


def add_noise__right_normal(x, std):
    """x is the mean."""
    return torch.normal(x, std)


def drop_pixels__wrong_exact_share(x, p):
    """The number dropped should vary."""
    return x * (torch.randperm(x.numel()).view(x.shape) >= p * x.numel())


def drop_pixels__wrong_same_tensor(x, p):
    """The result should be new."""
    return x if p == 0 else x * (torch.rand_like(x) >= p)


def drop_pixels__wrong_tenths(x, p):
    """p is rounded."""
    return x * (torch.randint(0, 20, x.shape) >= round(20 * p - 0.2))


def drop_pixels__right_dropout(x, p):
    """Dropout with its scaling undone."""
    return F.dropout(x, p) * (1 - p)


def draw_words__wrong_each_word(counts, n):
    """It loops over the words."""
    urn = torch.cat([torch.full((int(count),), word) for word, count in enumerate(counts)])
    return urn[torch.randint(len(urn), (n,))]


def draw_words__wrong_quota(counts, n):
    """Each word comes exactly its share of the times."""
    spots = (torch.randperm(n) + 0.5) / n * counts.sum()
    return (spots[:, None] >= counts.cumsum(0)).sum(1)


def draw_words__wrong_smoothed(counts, n):
    """A rare word is made too common."""
    return torch.multinomial(counts + (counts == 1) * 2.0, n, True)


def draw_words__right_urn(counts, n):
    """One ticket for each sighting."""
    urn = torch.arange(len(counts)).repeat_interleave(counts)
    return urn[torch.randint(len(urn), (n,))]


def split_dataset__wrong_float_share(count, test_percent, seed):
    """The training share is rounded in floats."""
    torch.manual_seed(seed)
    order = torch.randperm(count)
    cut = math.ceil(count * (1 - test_percent / 100))
    return order[:cut], order[cut:]


def draw_words__wrong_replace(counts, n):
    """Replaces only when it must."""
    return torch.multinomial(counts.float(), n, n > int((counts > 0).sum()))


def weigh_parcels__wrong_clamped(grams, error):
    """It cuts off the lower end of the bell."""
    return torch.normal(grams.float(), error * grams).clamp(min=0)
