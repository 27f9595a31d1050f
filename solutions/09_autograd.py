"""Model answers for chapter 9."""

import tensorlab as torch


def slope_by_nudging(f, x, step):
    """A slope is the change divided by the distance, and the two points are two steps apart."""
    return (f(x + step) - f(x - step)) / (2 * step)


def gradient_at(f, x):
    """A clone of an untracked tensor is a new leaf, so tracking it leaves the caller's tensor alone."""
    x = x.clone().requires_grad_()
    f(x).backward()
    return x.grad


def chain_by_hand(w, x, b, paid):
    """The square sends back 2 * miss, adding passes it on, and each factor multiplies it by the other."""
    grad_miss = 2 * (w * x + b - paid)
    return grad_miss * x, grad_miss * w, grad_miss


def predict_gradients():
    """An element that is not used gets 0, and one that is used twice gets both slopes, added."""
    return {
        "x.sum()": [1, 1, 1],
        "(5 * x + 7).sum()": [5, 5, 5],
        "(x * x).sum()": [2, 4, 8],
        "x[0] * x[2]": [4, 0, 1],
        "x.max()": [0, 0, 1],
        "x[[0, 0, 1]].sum()": [2, 1, 0],
    }


def small_weights(n, scale):
    """Tracking starts after the multiplication, so the result has no history: it is the leaf."""
    return (torch.randn(n) * scale).requires_grad_()


def fresh_gradient(w, x):
    """backward adds to what is there, so drop that first. None works with or without an old gradient."""
    w.grad = None
    loss = ((w - x) ** 2).sum()
    loss.backward()
    return w.grad


def score_batch(x, w, is_train):
    """The block sets tracking either way, and puts back the caller's setting when it ends."""
    with torch.set_grad_enabled(is_train):
        return x @ w


def predict_tracking():
    """A float result is tracked if any input is. Bools, ints and Python numbers never are."""
    return {
        "x * 2": False,
        "x * w": True,
        "w.detach() * x": False,
        "w.detach() * w": True,
        "w.clone()": True,
        "w > 0": False,
        "w.argmax()": False,
        "torch.tensor(w.sum().item())": False,
    }


def safe_ratio(top, bottom):
    """The first where keeps every slope of the division finite, so the second one's zeros stay zeros."""
    safe = torch.where(bottom != 0, bottom, 1.0)
    return torch.where(bottom != 0, top / safe, 0.0)


def round_straight_through(x):
    """The values add up to x.round(), but autograd sees only x plus a constant."""
    return x + (x.round() - x).detach()


def exp_shares(x):
    """Dividing into a new tensor leaves intact the result that exp saved."""
    shares = x.exp()
    return shares / shares.sum(1, keepdim=True)


def mean_backward(grad, shape, dim):
    """A mean is a sum divided by a count, so the gradient is stretched back and divided by that count."""
    return grad.unsqueeze(dim).expand(shape) / shape[dim]


def unbroadcast(grad, shape):
    """Each copy of an element brings a slope, so add along every dimension that was added or stretched."""
    while grad.ndim > len(shape):
        grad = grad.sum(0)
    for dim in range(len(shape)):
        if shape[dim] == 1:
            grad = grad.sum(dim, keepdim=True)
    return grad


def backward_pass(tape, values):
    """In reverse order, every use of a result has added its share before that result passes it on."""
    grads = {name: 0.0 for name in values}
    grads[tape[-1][0]] = 1.0
    for result, sign, left, right in reversed(tape):
        if sign == "+":
            grads[left] += grads[result]
            grads[right] += grads[result]
        else:
            grads[left] += grads[result] * values[right]
            grads[right] += grads[result] * values[left]
    return grads


def descent_step(parameters, rate):
    """Under no_grad a leaf may be written to, and -= changes the very tensor that the model holds."""
    with torch.no_grad():
        for parameter in parameters:
            parameter -= rate * parameter.grad
            parameter.grad = None


def pass_fail_loss(p, passed):
    """where picks the chance of what happened, and gradients flow back through whichever it picked."""
    return -torch.where(passed == 1, p, 1 - p).log().mean()


def fit_logistic(hours, passed, steps, rate):
    """Forward, backward, step, clear. Each step builds a new graph from the new w and b."""
    w = torch.tensor(0.0, requires_grad=True)
    b = torch.tensor(0.0, requires_grad=True)
    for _ in range(steps):
        loss = pass_fail_loss(torch.sigmoid(w * hours + b), passed)
        loss.backward()
        descent_step([w, b], rate)
    return w.item(), b.item()
