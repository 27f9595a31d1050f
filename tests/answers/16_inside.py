"""Other right answers for chapter 16."""

import math

import tensorlab as torch

nn = torch.nn


class SoftplusFromOutput(torch.autograd.Function):
    @staticmethod
    def forward(x):
        return x.exp().log1p()

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(output)

    @staticmethod
    def backward(ctx, grad):
        return -grad * (-ctx.saved_tensors[0]).expm1()


def softplus_function():
    return SoftplusFromOutput


def matmul_function():
    class Product(torch.autograd.Function):
        @staticmethod
        def forward(ctx, a, b):
            ctx.a, ctx.b = a, b
            return torch.einsum("ij,jk->ik", a, b)

        @staticmethod
        def backward(ctx, grad):
            return torch.einsum("ik,jk->ij", grad, ctx.b), torch.einsum("ik,ij->jk", grad, ctx.a)

    return Product


def reverse_gradient(x, strength):
    class Reverse(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x, strength):
            ctx.strength = strength
            return x

        @staticmethod
        def backward(ctx, grad):
            return grad.neg() * ctx.strength, None

    return Reverse.apply(x, strength)


def gradient_by_nudging(f, x, step):
    nudges = torch.eye(len(x), dtype=x.dtype) * step
    return torch.stack([f(x + nudge) - f(x - nudge) for nudge in nudges]) / step / 2


def has_right_gradient(f, x):
    try:
        torch.autograd.gradcheck(f, x.to(torch.float64).requires_grad_(True))
    except RuntimeError:
        return False
    return True


def silu_function():
    class SiLU(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            s = torch.sigmoid(x)
            ctx.save_for_backward(s * (1 + x - x * s))
            return x * s

        @staticmethod
        def backward(ctx, grad):
            return ctx.saved_tensors[0] * grad

    return SiLU


def limit_gradient(x, limit):
    class Limit(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            return x * 1

        @staticmethod
        def backward(ctx, grad):
            return grad.clamp(min=-limit).clamp(max=limit)

    return Limit.apply(x)


def linear_outputs(model, x):
    outputs, handles = [], []
    for _, layer in model.named_modules():
        if type(layer) is nn.Linear:
            handles.append(layer.register_forward_hook(lambda *arguments: outputs.append(arguments[2])))
    result = model(x)
    while handles:
        handles.pop().remove()
    return result, outputs


def output_sizes(model, x):
    with torch.no_grad():
        return [float(output.abs().sum()) / output.numel() for output in linear_outputs(model, x)[1]]


def gradient_sizes(model, x):
    result, outputs = linear_outputs(model, x)
    return [grad.abs().mean().item() for grad in torch.autograd.grad(result.sum(), outputs)]


def weights_for_relu(noise):
    return noise / math.sqrt(len(noise[0]) / 2)


def run_with_shortcuts(x, weights):
    for weight in weights:
        shortcut = x if len(weight) == len(weight.T) else 0
        x = torch.tanh(nn.functional.linear(x, weight)) + shortcut
    return x


def softsign_parts():
    return lambda xp, input: input / (abs(input) + 1), lambda grad, input: grad * (abs(input) + 1) ** -2
