"""Model answers for chapter 16."""

import tensorlab as torch

nn = torch.nn


def softplus_function():
    """The slope needs `x`, so `forward` saves it. `backward` multiplies what arrived by the slope."""

    class Softplus(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return (1 + x.exp()).log()

        @staticmethod
        def backward(ctx, grad):
            (x,) = ctx.saved_tensors
            return grad * x.sigmoid()

    return Softplus


def matmul_function():
    """Each gradient is `grad` times the other matrix, summed over the letter that its own matrix lacks."""

    class Matmul(torch.autograd.Function):
        @staticmethod
        def forward(ctx, a, b):
            ctx.save_for_backward(a, b)
            return a @ b

        @staticmethod
        def backward(ctx, grad):
            a, b = ctx.saved_tensors
            return grad @ b.T, a.T @ grad

    return Matmul


def reverse_gradient(x, strength):
    """`forward` only copies. `backward` can read `strength` from the function around it."""

    class Reverse(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            return x.clone()

        @staticmethod
        def backward(ctx, grad):
            return -strength * grad

    return Reverse.apply(x)


def gradient_by_nudging(f, x, step):
    """Each nudge is zero except in one place. The two points are two steps apart."""
    slopes = torch.zeros_like(x)
    for i in range(len(x)):
        nudge = torch.zeros_like(x)
        nudge[i] = step
        slopes[i] = (f(x + nudge) - f(x - nudge)) / (2 * step)
    return slopes


def has_right_gradient(f, x):
    """`double` makes a float64 copy, so tracking it does not change `x`."""
    return torch.autograd.gradcheck(f, (x.double().requires_grad_(),), raise_exception=False)


def silu_function():
    """`x` reaches the output along two paths, one through each factor. Their slopes add."""

    class SiLU(torch.autograd.Function):
        @staticmethod
        def forward(ctx, x):
            ctx.save_for_backward(x)
            return x * x.sigmoid()

        @staticmethod
        def backward(ctx, grad):
            (x,) = ctx.saved_tensors
            s = x.sigmoid()
            return grad * (s + x * s * (1 - s))

    return SiLU


def predict_hooks():
    """The gradient of `h` is 12, and the step back to `x` doubles it.

    A hook on `h` acts before that step, and a hook on `x` acts after it. `append` returns None.
    """
    return {
        "no hook": 24,
        "h.register_hook(seen.append)": 24,
        "h.register_hook(lambda grad: grad * 10)": 240,
        "h.register_hook(lambda grad: grad + 1)": 26,
        "x.register_hook(lambda grad: grad + 1)": 25,
        "h.register_hook(lambda grad: grad * 0).remove()": 24,
    }


def limit_gradient(x, limit):
    """The copy is a new step in the graph, so its hook sees only the gradient that comes through it."""
    y = x.clone()
    y.register_hook(lambda grad: grad.clamp(-limit, limit))
    return y


def output_sizes(model, x):
    """The hooks are called as the layers run, so the list is in that order."""
    sizes = []

    def note(layer, inputs, output):
        sizes.append(output.abs().mean().item())

    handles = [layer.register_forward_hook(note) for layer in model.modules() if isinstance(layer, nn.Linear)]
    model(x)
    for handle in handles:
        handle.remove()
    return sizes


def gradient_sizes(model, x):
    """Each forward hook puts a tensor hook on its output. Gradients arrive from the last layer first."""
    sizes = []

    def note(layer, inputs, output):
        output.register_hook(lambda grad: sizes.append(grad.abs().mean().item()))

    handles = [layer.register_forward_hook(note) for layer in model.modules() if isinstance(layer, nn.Linear)]
    model(x).sum().backward()
    for handle in handles:
        handle.remove()
    return sizes[::-1]


def weights_for_relu(noise):
    """Multiplying by a number multiplies the variance by its square, so the number is a square root."""
    return noise * (2 / noise.shape[1]) ** 0.5


def run_with_shortcuts(x, weights):
    """The shortcut goes round the whole layer, activation included, so its slope is exactly 1."""
    for weight in weights:
        output = (x @ weight.T).tanh()
        x = x + output if output.shape == x.shape else output
    return x


def softsign_parts():
    """The rule takes its functions from `xp`. The derivative uses tensor methods, and includes `grad`."""

    def rule(xp, input):
        return input / (1 + xp.abs(input))

    def derivative(grad, input):
        return grad / (1 + input.abs()) ** 2

    return rule, derivative
