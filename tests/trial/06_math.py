"""Model-written answers for chapter 6 that lie close to the line between right and wrong."""

import math

import tensorlab as torch

nn = torch.nn
F = nn.functional


def nudge_weights__wrong_absolute_rate(weights, slopes, rate):
    """The rate may be negative."""
    weights.sub_(slopes, alpha=abs(rate))


def snap_to_grid__wrong_two_decimals(x, step, limit):
    """The step may be finer."""
    return ((x / step).round() * step * 100).round().div(100).clamp(-limit, limit)


def snap_to_grid__right_clamp_first(x, step, limit):
    """The limit is on the grid."""
    return (x.clamp(-limit, limit) / step).round() * step


def wrap_degrees__wrong_turn_by_turn(angles):
    """It takes the last turns off one at a time."""
    angles = angles.fmod(360 * 1000)
    while (outside := (angles >= 180).long() - (angles < -180).long()).any():
        angles = angles - 360 * outside
    return angles


def wrap_degrees__wrong_two_turns(angles):
    """An angle may be many turns."""
    return (angles + 180 + 720).fmod(360) - 180


def wrap_degrees__wrong_floats(angles):
    """Large angles lose digits."""
    return angles - 360 * ((angles + 180) / 360).floor().long()


def wrap_degrees__right_twice(angles):
    """The second fmod sees no negative number."""
    return ((angles + 180).fmod(360) + 360).fmod(360) - 180


def decibels__wrong_epsilon(power, quietest):
    """A tiny power is distorted."""
    return 10 * (power.clamp(min=quietest) + 1e-12).log10()


def decibels__right_after(power, quietest):
    """The logarithm keeps the order."""
    return (10 * power.log10()).clamp(min=10 * math.log10(quietest))


def chance_of_any__wrong_linear(p, n):
    """With many uses, small chances do not simply add."""
    return torch.where(p < 1e-7, n * p, -torch.expm1(n * torch.log1p(-p)))


def chance_of_any__wrong_each_use(p, n):
    """It loops over the uses."""
    safe = torch.ones_like(p).double()
    for _ in range(min(n, 50)):
        safe = safe * (1 - p.double()) ** (n / min(n, 50))
    return (1 - safe).float()


def chance_of_any__right_double(p, n):
    """float64 has enough digits."""
    return (1 - (1 - p.double()) ** n).float()


def to_polar__wrong_epsilon(points):
    """The angle of a near point is distorted."""
    return torch.stack([points.norm(dim=1), torch.atan2(points[:, 1], points[:, 0] + 1e-5)], 1)


def to_polar__right_filled(points):
    """A new tensor has the default dtype."""
    result = torch.zeros(len(points), 2)
    result[:, 0] = points.norm(dim=1)
    result[:, 1] = points[:, 1].atan2(points[:, 0])
    return result


def sigmoid_by_hand__wrong_clamped(x):
    """The tails are cut off."""
    return 1 / (1 + (-x.clamp(-10, 10)).exp())


def sigmoid_by_hand__wrong_layer(x):
    """The layer is the forbidden function."""
    return nn.Sigmoid().forward(x)


def sigmoid_by_hand__right_complement(x):
    """One minus the other side."""
    return 1 - 1 / (1 + x.exp())


def sigmoid_by_hand__right_compares(x):
    """Comparing with the real one is only a test."""
    result = 1 / (1 + (-x).exp())
    assert torch.allclose(result, x.sigmoid(), atol=1e-5)
    return result


def attention_scores__wrong_each_batch(queries, keys):
    """It loops over the batch."""
    q, k = queries.reshape(-1, *queries.shape[-2:]), keys.reshape(-1, *keys.shape[-2:])
    scores = torch.stack([one @ other.T for one, other in zip(q, k, strict=True)])
    return scores.view(*queries.shape[:-1], -1) / queries.shape[-1] ** 0.5


def cosine_table__wrong_epsilon(a, b):
    """Short rows are distorted."""
    return a @ b.T / (a.norm(dim=1)[:, None] * b.norm(dim=1) + 1e-6)


def cosine_table__right_guarded(a, b):
    """A guard that is too small to matter."""
    return (a / (a.norm(dim=1, keepdim=True) + 1e-8)) @ (b / (b.norm(dim=1, keepdim=True) + 1e-8)).T


def squared_distances__wrong_cube(a, b):
    """It makes the table of differences."""
    differences = a[:, None] - b
    return torch.einsum("nmd,nmd->nm", differences, differences)


def squared_distances__right_gram(a, b):
    """One product of all the points."""
    both = torch.cat([a, b])
    gram = both @ both.T
    own = gram.diagonal()
    return (own[:, None] + own - 2 * gram)[: len(a), len(a) :].relu()


def squared_distances__wrong_floor(a, b):
    """A floor above zero."""
    return ((a * a).sum(1)[:, None] - 2 * a @ b.t() + (b * b).sum(1)).clamp(min=1e-4)


def to_polar__right_hypot(points):
    """Uses hypot."""
    x, y = points.t()
    return torch.stack([torch.hypot(x, y), y.atan2(x)]).t()


def cosine_table__right_normalize(a, b):
    """Uses normalize."""
    return F.normalize(a, dim=1) @ F.normalize(b, dim=1).t()


def from_polar__right_deg2rad(distances, degrees):
    """It lets the library convert the angles."""
    angles = torch.deg2rad(degrees)
    return torch.stack([angles.cos(), angles.sin()], 1) * distances[:, None]
