"""Right answers for chapter 9 that are written differently from the model ones."""

import tensorlab as torch


def slope_by_nudging(f, x, step):
    low, high = x - step, x + step
    return (f(low) - f(high)) / (low - high)


def gradient_at(f, x):
    point = x.detach()
    point.requires_grad = True
    return torch.autograd.grad(f(point), point)[0]


def chain_by_hand(w, x, b, paid):
    return [2 * factor * (b - paid + x * w) for factor in (x, w, 1)]


def small_weights(n, scale):
    weights = torch.randn(n, requires_grad=True)
    with torch.no_grad():
        weights *= scale
    return weights


def small_weights__detached(n, scale):
    return (torch.randn(n, requires_grad=True) * scale).detach().requires_grad_(True)


def fresh_gradient(w, x):
    if w.grad is not None:
        w.grad.zero_()
    (w - x).square().sum().backward()
    return w.grad.clone()


def score_batch(x, w, is_train):
    with torch.enable_grad():
        scores = (x * w).sum(1)
    return scores if is_train else scores.detach()


def round_straight_through(x):
    return x.round().detach() + (x - x.detach())


def round_straight_through__in_place(x):
    y = x.clone()
    with torch.no_grad():
        y.round_()
    return y


def exp_shares(x):
    shares = x.exp().clone()
    shares *= 1 / x.exp().sum(1)[:, None]
    return shares


def mean_backward(grad, shape, dim):
    kept = list(shape)
    kept[dim] = 1
    return torch.full(shape, 1 / shape[dim]) * grad.reshape(kept)


def unbroadcast(grad, shape):
    padded = (1,) * (grad.ndim - len(shape)) + tuple(shape)
    dims = [dim for dim, size in enumerate(padded) if size != grad.shape[dim]]
    return (grad.sum(dims) if dims else grad).reshape(shape)


def backward_pass(tape, values):
    def slope_for(name):
        moved = dict.fromkeys(values, 0) | {name: 1}
        for result, sign, a, b in tape:
            moved[result] += (
                moved[a] + moved[b] if sign == "+" else moved[a] * values[b] + moved[b] * values[a]
            )
        return float(moved[tape[-1][0]])

    return {name: slope_for(name) for name in sorted(values)}


def descent_step(parameters, rate):
    for parameter in parameters:
        parameter.detach().add_(parameter.grad, alpha=-rate)
        parameter.grad.zero_()


def pass_fail_loss(p, passed):
    return -(passed * p.log() + (1 - passed) * (1 - p).log()).sum() / len(p)


def fit_logistic(hours, passed, steps, rate):
    w = b = 0.0
    for _ in range(steps):
        misses = (w * hours + b).sigmoid() - passed
        w, b = w - rate * (misses * hours).mean().item(), b - rate * misses.mean().item()
    return w, b


def safe_ratio(top, bottom):
    return top * bottom.reciprocal().masked_fill(bottom == 0, 0)
