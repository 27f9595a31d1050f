"""Answers for chapter 13 that are easy to misjudge."""

import copy

import tensorlab as torch

nn = torch.nn
F = torch.nn.functional


def momentum_step__wrong_library(w, grad, velocity, lr, beta):
    """It lets the library take the step."""
    w = w.clone().requires_grad_()
    w.grad = grad.clone()
    optimizer = torch.optim.SGD([w], lr=lr, momentum=beta)
    optimizer.state[w]["momentum_buffer"] = velocity.clone()
    optimizer.step()
    return w.detach(), optimizer.state[w]["momentum_buffer"]


def adam_step__wrong_no_epsilon(w, grad, mean, square, step, lr):
    """A gradient of 0 gives nan."""
    mean, square = 0.9 * mean + 0.1 * grad, 0.999 * square + 0.001 * grad**2
    return w - lr * mean / (1 - 0.9**step) / (square / (1 - 0.999**step)).sqrt(), mean, square


def dropout_by_hand__wrong_layer(x, p, training):
    """It uses the library's layer."""
    return nn.Dropout(p).train(training)(x)


def dropout_by_hand__wrong_shared_mask(x, p, training):
    """Every row loses the same columns."""
    return x * (torch.rand(x.shape[-1]) >= p) / (1 - p) if training else x


def dropout_by_hand__wrong_exact_count(x, p, training):
    """It always drops the same number of elements, so they are not independent."""
    keep = torch.randperm(x.numel()).view(x.shape) >= p * x.numel()
    return x * keep / (1 - p) if training else x


def dropout_by_hand__wrong_gradient(x, p, training):
    """The values are right, but dropped elements still get a gradient."""
    dropped = x * (torch.rand_like(x) >= p) / (1 - p) if training else x
    return x + (dropped - x).detach()


def dropout_by_hand__right_where(x, p, training):
    """It chooses, and does not multiply."""
    return torch.where(torch.rand(x.shape) < p, 0.0, x / (1 - p)) if training else x.clone()


def batch_norm_by_hand__wrong_constant_statistics(x, weight, bias):
    """No gradient flows through the mean and the variance."""
    fixed = x.detach()
    return (x - fixed.mean(0)) / (fixed.var(0, correction=0) + 1e-5).sqrt() * weight + bias


def batch_norm_by_hand__wrong_layer_norm(x, weight, bias):
    """It uses another of the library's normalisations."""
    return F.layer_norm(x.t(), [len(x)]).t() * weight + bias


def batch_norm_by_hand__right_mean_of_squares(x, weight, bias):
    """The variance is the mean square minus the squared mean."""
    return (x - x.mean(0)) / ((x * x).mean(0) - x.mean(0) ** 2 + 1e-5) ** 0.5 * weight + bias


def validation_loss__wrong_full_batches(model, loader):
    """It takes the last batch to be full."""
    model.eval()
    with torch.no_grad():
        total = sum(F.cross_entropy(model(x), y).item() * loader.batch_size for x, y in loader)
    return total / len(loader.dataset)


def keep_best_weights__right_whole_model(model, run_epoch, epochs):
    """It copies the whole model."""
    runs = [(run_epoch(model), copy.deepcopy(model)) for _ in range(epochs)]
    loss, best = min(runs, key=lambda run: run[0])
    model.load_state_dict(best.state_dict())
    return loss


def resume_run__wrong_parameters_only(checkpoint, model, optimizer, scheduler):
    """The model's buffers are not put back."""
    with torch.no_grad():
        for name, parameter in model.named_parameters():
            parameter.copy_(checkpoint["model"][name])
    optimizer.load_state_dict(checkpoint["optimizer"])
    scheduler.load_state_dict(checkpoint["scheduler"])
    torch.set_rng_state(checkpoint["random"])
    return checkpoint["epoch"] + 1


def validation_loss__wrong_tracking_left_off(model, loader):
    """The next epoch could not train."""
    model.eval()
    torch.set_grad_enabled(False)
    return sum(F.cross_entropy(model(x), y).item() * len(y) for x, y in loader) / len(loader.dataset)
