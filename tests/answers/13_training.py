"""Differently written right answers for chapter 13."""

import copy
import math

import tensorlab as torch

nn = torch.nn
F = torch.nn.functional


def next_value_dataset(series, length):
    return torch.utils.data.TensorDataset(series[:-1].unfold(0, length, 1), series[length:])


def residual_block(size):
    class Block(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_parameter("gain", nn.Parameter(torch.zeros(size)))
            self.layer, self.bend = nn.Linear(size, size), nn.Tanh()

        def forward(self, x):
            return torch.addcmul(x, self.bend(self.layer(x)), self.gain)

    return Block()


def momentum_step(w, grad, velocity, lr, beta):
    faster = grad.add(velocity, alpha=beta)
    return [w.sub(faster, alpha=lr), faster]


def adam_step(w, grad, mean, square, step, lr):
    mean, square = mean.lerp(grad, 0.1), square.lerp(grad * grad, 0.001)
    size = square**0.5 / math.sqrt(1 - 0.999**step) + 1e-8
    return w.addcdiv(mean, size, value=-lr / (1 - 0.9**step)), mean, square


def dropout_by_hand(x, p, training):
    chance = p if training else 0.0
    return (x / (1 - chance)).masked_fill(torch.bernoulli(torch.full(x.shape, chance)).bool(), 0)


def batch_norm_by_hand(x, weight, bias):
    scale = weight * (x.var(0, correction=0) + 1e-5).rsqrt()
    return x * scale + (bias - x.mean(0) * scale)


def running_statistics(batches):
    mean, variance = torch.zeros_like(batches[0][0]), torch.ones_like(batches[0][0])
    for batch in batches:
        mean.lerp_(batch.mean(0), 0.1)
        variance.lerp_(batch.std(0) ** 2, 0.1)
    return mean, variance


def warm_cosine_rate(step, peak, warmup, total):
    if step >= total:
        return 0.0
    angle = math.pi / 2 * max(step - warmup, 0) / (total - warmup)
    return peak * min(step / warmup, 1) * math.cos(angle) ** 2


def resume_run(checkpoint, model, optimizer, scheduler):
    torch.random.set_rng_state(checkpoint["random"])
    for name, part in {"scheduler": scheduler, "optimizer": optimizer, "model": model}.items():
        part.load_state_dict(checkpoint[name])
    return 1 + checkpoint["epoch"]


@torch.inference_mode()
def validation_loss(model, loader):
    model.train(False)
    costs = torch.cat([F.cross_entropy(model(x), y, reduction="none") for x, y in loader])
    model.train()
    return float(costs.mean())


def train_epochs(model, loader, optimizer, scheduler, measure, epochs):
    results = []
    while len(results) < epochs:
        for x, y in loader:
            F.mse_loss(model.train()(x), y[:, None]).backward()
            optimizer.step()
            model.zero_grad()
        results.append(measure(model))
        scheduler.step()
    return results


def keep_best_weights(model, run_epoch, epochs):
    states = {run_epoch(model): copy.deepcopy(model.state_dict()) for _ in range(epochs)}
    model.load_state_dict(states[min(states)])
    return min(states)
