"""Model-written answers for chapter 9 that lie close to the line between right and wrong."""

import tensorlab as torch


def slope_by_nudging__wrong_rounded(f, x, step):
    """A small slope is lost."""
    return round((f(x + step) - f(x - step)) / (2 * step), 3)


def gradient_at__wrong_nudging(f, x):
    """It does not use autograd."""
    nudges = torch.eye(x.numel()).double().view(x.numel(), *x.shape) * 1e-5
    return torch.stack([(f(x + n) - f(x - n)) / 2e-5 for n in nudges]).view(x.shape).to(x.dtype)


def gradient_at__wrong_leaves_grad(f, x):
    """The gradient stays in the caller's tensor."""
    f(x.requires_grad_()).backward()
    x.requires_grad_(False)
    return x.grad


def gradient_at__right_detached(f, x):
    """A detached tensor is a new leaf."""
    leaf = x.detach().requires_grad_()
    return torch.autograd.grad(f(leaf), leaf)[0]


def chain_by_hand__wrong_absolute(w, x, b, paid):
    """The inputs may be negative."""
    slope = 2 * (w * x + b - paid)
    return slope * abs(x), slope * abs(w), slope


def score_batch__wrong_cut_off(x, w, is_train):
    """No gradient reaches w."""
    return (x @ w).detach().requires_grad_(is_train)


def score_batch__wrong_freezes(x, w, is_train):
    """It changes the caller's w."""
    with torch.enable_grad():
        return x @ w.requires_grad_(is_train)


def score_batch__right_detaches(x, w, is_train):
    """It detaches what is not to be tracked."""
    with torch.enable_grad():
        return x @ (w if is_train else w.detach())


def round_straight_through__right_zero_added(x):
    """x minus itself is 0, with a slope of 1."""
    return x.detach().round() + (x - x.detach())


def descent_step__wrong_tracking_off(parameters, rate):
    """Tracking stays off afterwards."""
    torch.set_grad_enabled(False)
    for p in parameters:
        p -= rate * p.grad
        p.grad = None


def descent_step__right_switches_back(parameters, rate):
    """Tracking is put back as it was."""
    was_on = torch.is_grad_enabled()
    torch.set_grad_enabled(False)
    for p in parameters:
        p -= rate * p.grad
        p.grad.zero_()
    torch.set_grad_enabled(was_on)


def descent_step__right_data(parameters, rate):
    """The old way to write without tracking."""
    for p in parameters:
        p.data -= rate * p.grad
        p.grad = None


def pass_fail_loss__wrong_clamped(p, passed):
    """A chance may be smaller."""
    return -torch.where(passed == 1, p, 1 - p).clamp(min=1e-4).log().mean()


def pass_fail_loss__wrong_product(p, passed):
    """The product of the chances underflows."""
    return -torch.where(passed == 1, p, 1 - p).prod().log() / len(p)


def pass_fail_loss__right_guarded(p, passed):
    """A guard that is too small to matter."""
    return -(passed * (p + 1e-8).log() + (1 - passed) * (1 - p + 1e-8).log()).mean()


def fit_logistic__wrong_at_least_one_step(hours, passed, steps, rate):
    """There may be no steps."""
    w = b = 0.0
    for _ in range(max(steps, 1)):
        miss = (w * hours + b).sigmoid() - passed
        w, b = w - rate * (miss * hours).mean().item(), b - rate * miss.mean().item()
    return w, b


def safe_ratio__wrong_epsilon(top, bottom):
    """The small number spoils a tiny divisor."""
    return torch.where(bottom != 0, top / (bottom + 1e-08), 0.0)
