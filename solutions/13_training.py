"""Model answers for chapter 13."""

import math

import tensorlab as torch

nn = torch.nn


class NextValues(torch.utils.data.Dataset):
    def __init__(self, series, length):
        self.series = series
        self.length = length

    def __len__(self):
        return len(self.series) - self.length

    def __getitem__(self, i):
        return self.series[i : i + self.length], self.series[i + self.length]


def next_value_dataset(series, length):
    """Every value but the first `length` is the target of one example. Slicing copies nothing."""
    return NextValues(series, length)


class ResidualBlock(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.layer = nn.Linear(size, size)
        self.gain = nn.Parameter(torch.zeros(size))

    def forward(self, x):
        return x + self.gain * self.layer(x).tanh()


def residual_block(size):
    """The module finds the layer and the `nn.Parameter`, because both are stored in `self`."""
    return ResidualBlock(size)


def predict_registered():
    """The layer and `gain` give three parameters. The module also knows `mean`, but not `offset`."""
    return {
        "tensors in parameters()": 3,
        "tensors in state_dict()": 4,
        "mean.dtype after double()": "float64",
        "offset.dtype after double()": "float32",
    }


def momentum_step(w, grad, velocity, lr, beta):
    """The velocity is updated first, so the step already includes the newest gradient."""
    velocity = beta * velocity + grad
    return w - lr * velocity, velocity


def adam_step(w, grad, mean, square, step, lr):
    """The corrected values are used for this step only. The next step continues from the plain ones."""
    mean = 0.9 * mean + 0.1 * grad
    square = 0.999 * square + 0.001 * grad**2
    corrected_mean = mean / (1 - 0.9**step)
    corrected_square = square / (1 - 0.999**step)
    return w - lr * corrected_mean / (corrected_square.sqrt() + 1e-8), mean, square


def dropout_by_hand(x, p, training):
    """A share `1 - p` is kept, so dividing by `1 - p` leaves each element's average unchanged."""
    if not training:
        return x
    keep = torch.rand_like(x) >= p
    return x * keep / (1 - p)


def batch_norm_by_hand(x, weight, bias):
    """A mean over dim 0 has one value for each feature, and broadcasts over the examples."""
    centred = x - x.mean(0)
    variance = (centred**2).mean(0)
    return centred / (variance + 1e-5).sqrt() * weight + bias


def running_statistics(batches):
    """The starting values are plain numbers, which broadcast to one value for each feature."""
    mean, variance = 0, 1
    for batch in batches:
        mean = 0.9 * mean + 0.1 * batch.mean(0)
        variance = 0.9 * variance + 0.1 * batch.var(0)
    return mean, variance


def warm_cosine_rate(step, peak, warmup, total):
    """`done` stops at 1, where the cosine is -1, so the rate stays at 0."""
    if step < warmup:
        return peak * step / warmup
    done = min((step - warmup) / (total - warmup), 1)
    return peak * (1 + math.cos(math.pi * done)) / 2


def resume_run(checkpoint, model, optimizer, scheduler):
    """The next step depends on all four parts. The saved epoch was finished, so the next one follows it."""
    model.load_state_dict(checkpoint["model"])
    optimizer.load_state_dict(checkpoint["optimizer"])
    scheduler.load_state_dict(checkpoint["scheduler"])
    torch.set_rng_state(checkpoint["random"])
    return checkpoint["epoch"] + 1


def validation_loss(model, loader):
    """A batch's mean times its size is its sum, so every example counts equally."""
    model.eval()
    total, count = 0.0, 0
    with torch.no_grad():
        for x, y in loader:
            total += nn.functional.cross_entropy(model(x), y).item() * len(y)
            count += len(y)
    return total / count


def train_epochs(model, loader, optimizer, scheduler, measure, epochs):
    """Each epoch starts in train mode, and ends with a step of the schedule. Both shapes are now [n]."""
    results = []
    for _ in range(epochs):
        model.train()
        for x, y in loader:
            loss = ((model(x).squeeze(1) - y) ** 2).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        scheduler.step()
        results.append(measure(model))
    return results


def keep_best_weights(model, run_epoch, epochs):
    """The tensors of `state_dict()` share memory with the model, so only clones keep the old values."""
    best_loss = float("inf")
    for _ in range(epochs):
        loss = run_epoch(model)
        if loss < best_loss:
            best_loss = loss
            best_state = {name: value.clone() for name, value in model.state_dict().items()}
    model.load_state_dict(best_state)
    return best_loss
