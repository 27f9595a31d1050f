"""Model-written answers for chapter 11 that lie close to the line between right and wrong."""

import random
from itertools import pairwise

import tensorlab as torch
from tensorlab.course import load_digits

nn = torch.nn
F = torch.nn.functional


def prepare_scans__wrong_by_maximum(scans):
    """A scan may have no blank pixel."""
    return 1 - scans.flatten(1) / scans.max()


def linear_loss__wrong_epsilon(x, labels, w, b):
    """A sure mistake costs too little."""
    return -((x @ w.T + b).softmax(1).gather(1, labels[:, None]) + 1e-8).log().mean()


def linear_loss__right_plain(x, labels, w, b):
    """The logits are small enough for the plain formula."""
    positive = (x @ w.T + b).exp()
    return -(positive / positive.sum(1, keepdim=True)).gather(1, labels[:, None]).log().mean()


def build_network__wrong_shared(sizes):
    """Two layers of the same sizes share their weights."""
    made, layers = {}, []
    for i in range(len(sizes) - 1):
        layers += [made.setdefault((sizes[i], sizes[i + 1]), nn.Linear(sizes[i], sizes[i + 1])), nn.ReLU()]
    return nn.Sequential(*layers[:-1])


def build_network__right_one_relu(sizes):
    """A ReLU has no weights, so one can serve everywhere."""
    relu = nn.ReLU()
    return nn.Sequential(
        *[m for i in range(len(sizes) - 1) for m in (nn.Linear(*sizes[i : i + 2]), relu)][:-1]
    )


def training_step__wrong_own_optimizer(model, optimizer, x, labels):
    """The given optimizer may have momentum."""
    own = torch.optim.SGD(model.parameters(), lr=optimizer.param_groups[0]["lr"])
    loss = F.cross_entropy(model(x), labels)
    own.zero_grad()
    loss.backward()
    own.step()
    return loss.item()


def training_step__right_clears_after(model, optimizer, x, labels):
    """The gradients are clear for the next call."""
    loss = F.cross_entropy(model(x), labels)
    loss.backward()
    optimizer.step()
    optimizer.zero_grad()
    return loss.item()


def shuffled_batches__wrong_rotation(x, labels, size):
    """A rotation is not a shuffle."""
    order = torch.arange(len(x)).roll(int(torch.randint(len(x), ())))
    return [(x[part], labels[part]) for part in order.split(size)]


def shuffled_batches__wrong_fixed_tail(x, labels, size):
    """The last rows are never shuffled."""
    full = len(x) // size * size
    order = torch.cat([torch.randperm(full), torch.arange(full, len(x))])
    return [(x[part], labels[part]) for part in order.split(size)]


def shuffled_batches__right_python(x, labels, size):
    """Python's own shuffle."""
    order = random.sample(range(len(x)), len(x))
    return [(x[order[i : i + size]], labels[order[i : i + size]]) for i in range(0, len(x), size)]


def surest_mistakes__wrong_sorted(logits, labels):
    """Python sorts the mistakes one by one."""
    confidence, guesses = logits.softmax(1).max(1)
    wrong = (guesses != labels).nonzero()[:, 0].tolist()
    return torch.tensor(sorted(wrong, key=lambda i: -confidence[i]), dtype=torch.int64)


def surest_mistakes__wrong_margin(logits, labels):
    """The lead over the second guess is not the chance."""
    top = logits.topk(2)
    order = (top.values[:, 0] - top.values[:, 1]).argsort(descending=True)
    return order[(top.indices[:, 0] != labels)[order]]


def train_digit_reader__wrong_sees_hidden(x, labels):
    """It learns from the hidden digits too."""
    images, truth = load_digits()
    known = images.flatten(1) / 16
    return lambda pixels: F.one_hot(truth[(2 * pixels @ known.T - (known**2).sum(1)).argmax(1)], 10).float()


def train_digit_reader__right_nearest(x, labels):
    """The nearest known digit decides."""
    return lambda pixels: F.one_hot(labels[(2 * pixels @ x.T - (x**2).sum(1)).argmax(1)], 10).float()


def build_network__right_append(sizes):
    """Appends to the model."""
    m = nn.Sequential(nn.Linear(*sizes[:2]))
    for a, b in pairwise(sizes[1:]):
        m.append(nn.ReLU())
        m.append(nn.Linear(a, b))
    return m
