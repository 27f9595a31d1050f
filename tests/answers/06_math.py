"""Right answers for chapter 6 that are written differently from the model ones."""

import math

import tensorlab as torch


def nudge_weights(weights, slopes, rate):
    weights.add_(slopes, alpha=-rate)


def nudge_weights__assign(weights, slopes, rate):
    weights[:] = weights - slopes * rate


def cross_fade(first, last, frames):
    share = torch.arange(frames).view(-1, 1, 1) / (frames - 1)
    return (1 - share) * first + share * last


def snap_to_grid(x, step, limit):
    return torch.round(torch.clamp(x, min=-limit, max=limit) / step).mul(step)


def pixel_box(low, high):
    return (low // 1).to(torch.int64), -(-high // 1).to(torch.int64)


def wrap_degrees(angles):
    turn = angles.remainder(360)
    turn[turn >= 180] -= 360
    return turn


def decibels(power, quietest):
    return (power.log() * (10 / math.log(10))).clamp(10 * math.log10(quietest))


def chance_of_any(p, n):
    return (1 - (1 - p.double()) ** n).float()


def from_polar(distances, degrees):
    turns = (degrees[:, None] + torch.tensor([90, 0])) / 360
    return torch.sin(2 * math.pi * turns) * distances[:, None]


def to_polar(points):
    x, y = points[:, :1], points[:, 1:]
    return torch.cat([points.norm(dim=1, keepdim=True), y.atan2(x)], -1)


def sigmoid_by_hand(x):
    return x.neg().exp().add(1).reciprocal()


def soft_switch(threshold, sharpness):
    class Shift(torch.nn.Module):
        def forward(self, x):
            return x * sharpness - threshold * sharpness

    return torch.nn.Sequential(Shift(), torch.nn.Sigmoid())


def shopping_bills(orders, recipes, costs):
    return (orders * torch.mv(recipes, costs)).sum(1)


def matmul_by_hand(a, b):
    return torch.sum(a.unsqueeze(1) * b.t().unsqueeze(0), dim=-1)


def dense_layer(x, weight, bias):
    return torch.clamp(torch.mm(weight, x.T).T + bias[None], min=0)


def attention_scores(queries, keys):
    return (queries.unsqueeze(-2) * keys.unsqueeze(-3)).sum(-1) / math.sqrt(keys.size(-1))


def cosine_table(a, b):
    return torch.mm(a, b.T) * (a * a).sum(1).rsqrt()[:, None] * (b * b).sum(1).rsqrt()


def squared_distances(a, b):
    return torch.relu(a.pow(2).sum(1)[:, None] + b.pow(2).sum(1)[None] - 2 * torch.mm(a, b.T))
