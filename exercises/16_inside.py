"""How the exercises of chapter 16 are checked."""

from itertools import pairwise
from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import exercise, floats, forbid, number, prediction, tensor

nn = torch.nn


def _apply_the_class(torch, answer, *inputs):
    function = answer()
    if not (isinstance(function, type) and issubclass(function, torch.autograd.Function)):
        raise TypeError("Return the class itself, which must be a kind of `torch.autograd.Function`.")
    result = function.apply(*inputs)
    function.apply(*[x / 2 for x in inputs])  # A second call must not disturb what the first one saved.
    return result


def _function(forward, backward):
    class Mistaken(torch.autograd.Function):
        @staticmethod
        def forward(ctx, *inputs):
            ctx.save_for_backward(*inputs)
            return forward(*inputs)

        @staticmethod
        def backward(ctx, grad):
            return backward(grad, *ctx.saved_tensors)

    return Mistaken


@exercise(
    inputs=floats("... n", -10, 10, requires_grad=True),
    kind="build",
    difficulty=2,
    backward=True,
    call=_apply_the_class,
)
def softplus_function(x: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, x)


def _softplus(x):
    return x.exp().log1p()


softplus_function.hints(
    "Follow `Cube`. Only the two formulas change, and the class is indented inside the function.",
    "`forward` saves `x`. `backward` takes it out again, and multiplies `grad` by the slope.",
    "`backward` ends with `return grad * ___`. The last line of the function is `return Softplus`.",
)
softplus_function.mistake(
    lambda: _function(_softplus, lambda grad, x: x.sigmoid()),
    "That is only the slope. Multiply it by `grad`, the gradient that arrived.",
)
softplus_function.mistake(
    lambda: _function(_softplus, lambda grad, x: grad * _softplus(x).sigmoid()),
    "That takes the sigmoid of the output. The slope is the sigmoid of the input, so save the input.",
)
softplus_function.mistake(
    lambda: _function(_softplus, lambda grad, x: grad.sigmoid()),
    "That takes the sigmoid of `grad`. Take the sigmoid of the saved `x`, and multiply `grad` by it.",
)


@exercise(
    inputs=[floats("n m", requires_grad=True), floats("m p", requires_grad=True)],
    kind="build",
    difficulty=2,
    backward=True,
    call=_apply_the_class,
)
def matmul_function(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.array([[row @ column for column in b.T] for row in a])


matmul_function.hints(
    "Write the line for `grad_b` as the text does for `grad_a`. Each line is an einsum equation.",
    "`grad` is `[n, p]`. Which product with `b` has the shape of `a`? Which with `a` has the shape of `b`?",
    "`return grad @ ___, ___ @ grad`. Each gap is a transpose.",
)
matmul_function.mistake(
    lambda: _function(torch.matmul, lambda grad, a, b: (grad @ b.T, None)),
    "`b` gets no gradient. Return one for each input.",
)
matmul_function.mistake(
    lambda: _function(torch.matmul, lambda grad, a, b: (grad @ b.T, grad.T @ a)),
    "The gradient of `b` is transposed. It must have the shape of `b`, which is `[m, p]`.",
)


def _use_x_twice(torch, answer, x, number, through, beside):
    x = x.clone().requires_grad_()
    result = answer(x, number)
    if not (isinstance(result, torch.Tensor) and result.requires_grad):
        raise TypeError("The result should be a tracked tensor.")
    (result * through + x * beside).sum().backward()
    return {"result": result.detach(), "x.grad, from (result * through + x * beside).sum()": x.grad}


def _used_twice(x: np.ndarray, gradient: np.ndarray) -> dict[str, np.ndarray]:
    return {"result": x, "x.grad, from (result * through + x * beside).sum()": gradient}


def _hooked(x, hook):
    x.register_hook(hook)
    return x


TWO_USES = [floats("... n"), number(0.5, 3), floats("... n"), floats("... n")]


@exercise(inputs=TWO_USES, call=_use_x_twice)
def reverse_gradient(
    x: np.ndarray, strength: float, through: np.ndarray, beside: np.ndarray
) -> dict[str, np.ndarray]:
    return _used_twice(x, beside - strength * through)


reverse_gradient.hints(
    "The two halves need not agree. What should each of them do?",
    "`forward` returns `x.clone()`. A class inside a function can read that function's `strength`.",
    "`backward` returns `___ * grad`, and the function ends with `return Reverse.apply(x)`.",
)
reverse_gradient.mistake(
    lambda x, strength: -strength * x, "The gradient is right, but the values must stay as they were."
)
reverse_gradient.mistake(
    lambda x, strength: _function(torch.clone, lambda grad, x: strength * grad).apply(x),
    "The gradient is scaled, but it is not turned round. It needs a minus sign.",
)


@exercise(
    inputs=[floats("n", -3, 3, dtype="float64"), number(0.01, 0.5)],
    kind="build",
    difficulty=2,
    rules=[forbid("backward", "grad")],
    call=lambda torch, answer, x, step: answer(lambda x: x.cumsum(0).sin().sum(), x, step),
)
def gradient_by_nudging(x: np.ndarray, step: float) -> np.ndarray:
    # sin(t + step) - sin(t - step) is 2 cos(t) sin(step), and x[i] is in each running total from i on.
    return np.array([np.cos(np.cumsum(x)[i:]).sum() * np.sin(step) / step for i in range(len(x))])


def _nudges(x, step):
    return torch.eye(len(x), dtype=x.dtype) * step


gradient_by_nudging.hints(
    "Measure one element at a time. All the others must have their first values.",
    "Make a `nudge` of zeros, with `step` in place `i`. Then `x + nudge` is a new tensor.",
    "`slopes[i] = (f(x + nudge) - f(___)) / ___`, with `slopes = torch.zeros_like(x)`.",
)
gradient_by_nudging.mistake(
    lambda f, x, step: torch.stack([f(x + nudge) - f(x - nudge) for nudge in _nudges(x, step)]) / step,
    "The two points are two steps apart, so divide by `2 * step`.",
)
gradient_by_nudging.mistake(
    lambda f, x, step: torch.stack([f(x + nudge) - f(x) for nudge in _nudges(x, step)]) / step,
    "That nudges only upwards. Compare a step above with a step below.",
)
gradient_by_nudging.mistake(
    lambda f, x, step: (f(x + step) - f(x - step)) / (2 * step) * torch.ones_like(x),
    "That moves all the elements together. Move one at a time.",
)


def _judge_five_functions(torch, answer, x):
    def cube(backward):
        class Cube(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                ctx.save_for_backward(x)
                return x**3

            @staticmethod
            def backward(ctx, grad):
                return backward(grad, *ctx.saved_tensors)

        return Cube.apply

    verdicts = {
        "a right cube": answer(cube(lambda grad, x: grad * 3 * x**2), x),
        "softmax": answer(lambda x: x.softmax(0), x),
        "a cube with the wrong slope": answer(cube(lambda grad, x: grad * 2 * x), x),
        "a cube whose slope is 2% too large": answer(cube(lambda grad, x: grad * 3.06 * x**2), x),
        "a cube that forgets grad": answer(cube(lambda grad, x: 3 * x**2), x),
    }
    assert not x.requires_grad, "Your function switched tracking on for `x` itself. Track the float64 copy."
    return verdicts


@exercise(
    examples=[np.array([1.0, 2.0]), np.array([-3.3, 0.7, 2.9]), np.array([[1.1, -0.4], [2.3, 0.6]])],
    call=_judge_five_functions,
)
def has_right_gradient(x: np.ndarray) -> dict[str, bool]:
    wrong = ("a cube with the wrong slope", "a cube whose slope is 2% too large", "a cube that forgets grad")
    return {"a right cube": True, "softmax": True} | dict.fromkeys(wrong, False)


has_right_gradient.hints(
    "`gradcheck` needs two things of its input, and `x` has neither.",
    "Make a float64 copy, and track it. Ask `gradcheck` not to raise an error.",
    "`torch.autograd.gradcheck(f, (x.double().___(),), raise_exception=___)`.",
)
has_right_gradient.mistake(
    lambda f, x: torch.autograd.gradcheck(f, (x.double().requires_grad_(),)),
    "`gradcheck` raises an error for a wrong gradient, unless you pass `raise_exception=False`.",
)
has_right_gradient.mistake(
    lambda f, x: torch.autograd.gradcheck(f, (x.double(),), raise_exception=False),
    "`gradcheck` tests only the inputs that are tracked. Call `requires_grad_()` on your copy.",
)


@has_right_gradient.mistake(
    "Even the right functions fail. In float32, rounding spoils the step: use float64."
)
def _(f, x):
    return False


@exercise(inputs=floats("... n", requires_grad=True), kind="repair", backward=True, call=_apply_the_class)
def silu_function(x: np.ndarray) -> np.ndarray:
    return x * (1 + np.tanh(x / 2)) / 2


def _silu_with(backward):
    return _function(lambda x: x * x.sigmoid(), lambda grad, x: backward(grad, x, x.sigmoid()))


silu_function.hints(
    "`x` reaches the output along two paths. Which one does `backward` follow?",
    "The slope of a product is each factor times the slope of the other, added. The slope of `x` is 1.",
    "`return grad * (___ + x * s * (1 - s))`.",
)
silu_function.mistake(
    lambda: _silu_with(lambda grad, x, s: grad * x * s * (1 - s)),
    "That follows only the path through the sigmoid. The first factor, `x`, has a slope too.",
)
silu_function.mistake(
    lambda: _silu_with(lambda grad, x, s: s + grad * x * s * (1 - s)),
    "Both paths are there, but only one is multiplied by `grad`. Put parentheses round their sum.",
)


@prediction(difficulty=2)
def predict_hooks() -> dict[str, Any]:
    def gradient_with(line):
        x = torch.tensor(3.0, requires_grad=True)
        h = x * 2
        line(x, h)
        (h * h).backward()
        return x.grad.item()

    return {
        "no hook": gradient_with(lambda x, h: None),
        "h.register_hook(seen.append)": gradient_with(lambda x, h: h.register_hook([].append)),
        "h.register_hook(lambda grad: grad * 10)": gradient_with(
            lambda x, h: h.register_hook(lambda grad: grad * 10)
        ),
        "h.register_hook(lambda grad: grad + 1)": gradient_with(
            lambda x, h: h.register_hook(lambda grad: grad + 1)
        ),
        "x.register_hook(lambda grad: grad + 1)": gradient_with(
            lambda x, h: x.register_hook(lambda grad: grad + 1)
        ),
        "h.register_hook(lambda grad: grad * 0).remove()": gradient_with(
            lambda x, h: h.register_hook(lambda grad: grad * 0).remove()
        ),
    }


predict_hooks.hints(
    "`h` is 6, so its gradient is 12. The step from `h` back to `x` multiplies that by 2.",
    "A hook on `h` acts before that step. A hook on `x` acts after it.",
    "A hook that returns None changes nothing, and a hook that was removed is never called.",
)
predict_hooks.mistake(
    {"h.register_hook(lambda grad: grad + 1)": 25},
    "The hook on `h` adds 1 first, and the step back to `x` then doubles the result.",
)
predict_hooks.mistake(
    {"h.register_hook(lambda grad: grad * 0).remove()": 0},
    "A hook runs during `backward`. This one was removed before that.",
)


@exercise(inputs=TWO_USES, call=_use_x_twice)
def limit_gradient(
    x: np.ndarray, limit: float, through: np.ndarray, beside: np.ndarray
) -> dict[str, np.ndarray]:
    return _used_twice(x, beside + np.clip(through, -limit, limit))


limit_gradient.hints(
    "You need a new tensor with the same values, so that the hook has a place of its own.",
    "`x.clone()` stays in the graph. A hook that returns a tensor replaces the gradient.",
    "`y = x.clone()`, then `y.register_hook(lambda grad: ___)`, and return `y`.",
)
limit_gradient.mistake(
    lambda x, limit: _hooked(x, lambda grad: grad.clamp(-limit, limit)),
    "A hook on `x` itself limits the gradient from all its uses. Put the hook on a clone.",
)
limit_gradient.mistake(
    lambda x, limit: x.clamp(-limit, limit), "That clamps the values. Only the gradient should be clamped."
)
limit_gradient.mistake(
    lambda x, limit: _hooked(x.clone(), lambda grad: grad.clamp(max=limit)),
    "A large negative gradient must be limited too.",
)


def _measure_a_model(torch, answer, x, first, second, third):
    def linear(weight):
        layer = torch.nn.Linear(weight.shape[1], weight.shape[0], bias=False)
        layer.weight = torch.nn.Parameter(weight.clone())
        return layer

    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.head = linear(third)
            self.body = torch.nn.Sequential(linear(first), torch.nn.Tanh(), linear(second))

        def forward(self, x):
            return self.head(self.body(x).tanh()).tanh()

    model = Model()
    sizes = answer(model, x)
    return {"sizes": sizes, "hooks left": sum(len(layer._forward_hooks) for layer in model.modules())}


THREE_LAYERS = [floats(dims, -1, 1) for dims in ("batch a", "b a", "c b", "d c")]


def _outputs(x: np.ndarray, *weights: np.ndarray) -> list[np.ndarray]:
    outputs = []
    for weight in weights:
        outputs.append(x @ weight.T)
        x = np.tanh(outputs[-1])
    return outputs


def _measured(tensors: list[np.ndarray]) -> dict[str, Any]:
    return {"sizes": [float(np.abs(each).mean()) for each in tensors], "hooks left": 0}


def _watch(model, x, layers=None, removes=True):
    outputs = []
    linears = [layer for layer in layers or model.modules() if isinstance(layer, nn.Linear)]
    handles = [
        layer.register_forward_hook(lambda _, inputs, output: outputs.append(output)) for layer in linears
    ]
    total = model(x).sum()
    for handle in handles if removes else ():
        handle.remove()
    return outputs, torch.autograd.grad(total, outputs)


def _sizes(tensors):
    return [each.abs().mean().item() for each in tensors]


HOOKS_LEFT = "The sizes are right, but the hooks are still on the model. Keep each handle, and remove it."


@exercise(inputs=THREE_LAYERS, difficulty=2, call=_measure_a_model, tolerance=(1e-4, 1e-5))
def output_sizes(x: np.ndarray, first: np.ndarray, second: np.ndarray, third: np.ndarray) -> dict[str, Any]:
    return _measured(_outputs(x, first, second, third))


output_sizes.hints(
    "Follow the cell above: add the hooks, run the model, and remove the hooks.",
    "Define the list and the hook inside your function, so that each call starts with an empty list.",
    "The hook does `sizes.append(output.abs().mean().item())`. Look for the layers in `model.modules()`.",
)
output_sizes.mistake(lambda model, x: _sizes(_watch(model, x, removes=False)[0]), HOOKS_LEFT)
output_sizes.mistake(
    lambda model, x: _sizes(_watch(model, x, model.children())[0]),
    "That misses the layers inside other modules. `model.modules()` finds them all.",
)


@exercise(inputs=THREE_LAYERS, difficulty=2, call=_measure_a_model, tolerance=(1e-4, 1e-5))
def gradient_sizes(x: np.ndarray, first: np.ndarray, second: np.ndarray, third: np.ndarray) -> dict[str, Any]:
    slopes = [1 - np.tanh(output) ** 2 for output in _outputs(x, first, second, third)]
    middle = slopes[2] @ third * slopes[1]
    return _measured([middle @ second * slopes[0], middle, slopes[2]])


gradient_sizes.hints(
    "Start from `output_sizes`. When the forward hook runs, the gradient does not exist yet.",
    "Inside the forward hook, call `output.register_hook(...)`. In which order do the gradients arrive?",
    "`output.register_hook(lambda grad: sizes.append(___))`. After `backward`, return `sizes[::-1]`.",
)
gradient_sizes.mistake(
    lambda model, x: _sizes(_watch(model, x)[1])[::-1],
    "The gradients arrive from the last layer first. Reverse the list.",
)
gradient_sizes.mistake(lambda model, x: _sizes(_watch(model, x, removes=False)[1]), HOOKS_LEFT)
gradient_sizes.mistake(
    lambda model, x: [], "No gradient arrived. Tensor hooks run only when you call `backward`."
)


@exercise(inputs=floats("outputs inputs"), kind="build")
def weights_for_relu(noise: np.ndarray) -> np.ndarray:
    return np.stack([row * np.sqrt(2 / len(row)) for row in noise])


weights_for_relu.hints(
    "If you multiply values by 3, their variance is multiplied by 9.",
    "The number of inputs is `noise.shape[1]`. You need a square root.",
    "`noise * (2 / ___) ** 0.5`.",
)
weights_for_relu.mistake(
    lambda noise: noise * 2 / noise.shape[1], "That factor is the variance. Multiply by its square root."
)
weights_for_relu.mistake(
    lambda noise: noise * (2 / len(noise)) ** 0.5, "That counts the outputs. The inputs are dimension 1."
)


def _layers_of(*widths: int) -> tuple[Any, ...]:
    rng = np.random.default_rng(sum(widths))
    weights = [rng.uniform(-1, 1, (after, before)).round(1) for before, after in pairwise(widths)]
    return tensor(rng.uniform(-2, 2, (2, widths[0])).round(1), "float32", requires_grad=True), weights


@exercise(
    examples=[
        _layers_of(*widths)
        for widths in ((3, 3), (3, 4), (3, 3, 3), (3, 4, 4, 4, 1), (1, 3, 3, 5), (4, 2, 4, 4), (1, 1, 1))
    ],
    backward=True,
)
def run_with_shortcuts(x: np.ndarray, weights: list[np.ndarray]) -> np.ndarray:
    for weight in weights:
        x = np.tanh(x @ weight.T) + (x if weight.shape[0] == weight.shape[1] else 0)
    return x


run_with_shortcuts.hints(
    "Loop over the matrices. Keep the layer's output under another name, because you still need its input.",
    "Compare `output.shape` with `x.shape`. Write `x = x + ...`, because `+=` would change the input.",
    "`output = (x @ weight.T).tanh()`, and then `x = ___ if output.shape == x.shape else ___`.",
)


@run_with_shortcuts.mistake("The input is added before `tanh`, so its slope shrinks the shortcut too.")
def _(x, weights):
    for weight in weights:
        output = x @ weight.T
        x = (x + output if output.shape == x.shape else output).tanh()
    return x


@run_with_shortcuts.mistake("That always adds the first input. Each layer adds its own input.")
def _(x, weights):
    h = x
    for weight in weights:
        h = (h @ weight.T).tanh()
        h = h + x if h.shape == x.shape else h
    return h


def _try_both_parts(torch, answer, input, grad):
    import numpy

    parts = answer()
    if not (isinstance(parts, tuple | list) and len(parts) == 2 and all(map(callable, parts))):
        raise TypeError("Return two functions, `rule, derivative`, with no parentheses after their names.")
    array = numpy.array(input.tolist())
    values = parts[0](xp=numpy, input=array)
    if not isinstance(values, numpy.ndarray):
        raise TypeError("The rule should return a NumPy array.")
    if array.tolist() != input.tolist():
        raise ValueError("The rule should leave its input unchanged.")
    return {
        "rule": torch.tensor(values.tolist(), dtype=input.dtype),
        "derivative": parts[1](grad=grad, input=input),
    }


@exercise(inputs=[floats("... n")] * 2, kind="build", difficulty=2, call=_try_both_parts)
def softsign_parts(input: np.ndarray, grad: np.ndarray) -> dict[str, np.ndarray]:
    shrink = 1 / (1 + np.sign(input) * input)
    return {"rule": input * shrink, "derivative": grad * shrink * shrink}


softsign_parts.hints(
    "Define two small functions inside `softsign_parts`, and return both.",
    "An array has no method `abs`, so the rule uses `xp.abs(input)`. The derivative can use `input.abs()`.",
    "The rule returns `input / (1 + ___)`, and the derivative returns `grad / (___) ** 2`.",
)
softsign_parts.mistake(
    lambda: (lambda xp, input: input / (1 + input.abs()), lambda grad, input: grad / (1 + input.abs()) ** 2),
    "The rule gets an array, which does not have the methods of a tensor. Use `xp.abs(input)`.",
)
softsign_parts.mistake(
    lambda: (lambda xp, input: input / (1 + xp.abs(input)), lambda grad, input: 1 / (1 + input.abs()) ** 2),
    "That is only the slope. Multiply it by `grad`.",
)
