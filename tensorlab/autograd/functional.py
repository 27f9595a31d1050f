"""Derivatives of a whole function, found by running the backward pass as often as it takes.

Inputs and outputs are each one tensor or a tuple of them, and the answer is arranged as they are.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from tensorlab.autograd.engine import grad
from tensorlab.autograd.modes import enable_grad
from tensorlab.core.errors import explained, type_name
from tensorlab.core.missing import make_public
from tensorlab.core.tensor import Tensor

__all__ = ["hessian", "jacobian", "jvp", "vjp"]
make_public(__name__)

Tensors: TypeAlias = Tensor | tuple[Tensor, ...]


def jacobian(
    func: Callable[..., Tensors],
    inputs: Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
) -> Any:
    """The slope of each output element with respect to each input element. Its shape is theirs, joined.

    `strict` refuses an output that does not depend on an input. `vectorize` does not change the answer.

    >>> torch.autograd.functional.jacobian(lambda x: x * x, torch.tensor([1.0, 3.0]))
    tensor([[2., 0.],
            [0., 6.]])
    """
    with enable_grad():
        sources, returned, outputs = _run("jacobian", func, inputs, create_graph)
        blocks = []
        for output in outputs:
            slopes = [source.new_zeros((output.numel(), *source.shape)) for source in sources]
            for row, element in enumerate(output.reshape(-1)):
                found = _pulled_back([element], sources, [None], create_graph, strict)
                for rows, slope in zip(slopes, found, strict=True):
                    rows[row] = slope
            blocks.append(_as(inputs, [rows.view((*output.shape, *rows.shape[1:])) for rows in slopes]))
        return _as(returned, blocks)


def hessian(
    func: Callable[..., Tensor],
    inputs: Tensors,
    create_graph: bool = False,
    strict: bool = False,
    vectorize: bool = False,
) -> Any:
    """The second derivatives of a function that gives one number: the `jacobian` of its gradient.

    >>> torch.autograd.functional.hessian(lambda x: x[0] ** 2 * x[1], torch.tensor([1.0, 3.0]))
    tensor([[6., 2.],
            [2., 0.]])
    """

    def gradient(*sources: Tensor) -> Tensors:
        output = func(*sources)
        _as_tuple("hessian", "outputs", output)
        if not isinstance(output, Tensor) or output.numel() != 1:
            phrase = "The function given to hessian should return a Tensor that contains a single element"
            raise explained(RuntimeError, phrase, "Reduce its result first, for example with .sum().")
        return _as(inputs, _pulled_back([output], sources, [None], True, strict))

    return jacobian(gradient, inputs, create_graph, strict, vectorize)


def vjp(
    func: Callable[..., Tensors],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and `v` times its Jacobian: what one backward pass from `v` gives.

    >>> torch.autograd.functional.vjp(lambda x: x * x, torch.tensor([1.0, 3.0]), torch.tensor([1.0, 10.0]))
    (tensor([1., 9.]), tensor([ 2., 60.]))
    """
    with enable_grad():
        sources, returned, outputs = _run("vjp", func, inputs, create_graph)
        product = _pulled_back(outputs, sources, _vectors("vjp", v, outputs), create_graph, strict)
    return _as(returned, outputs, create_graph), _as(inputs, product, create_graph)


def jvp(
    func: Callable[..., Tensors],
    inputs: Tensors,
    v: Tensors | None = None,
    create_graph: bool = False,
    strict: bool = False,
) -> tuple[Any, Any]:
    """The function's result, and its Jacobian times `v`: how fast it changes as the inputs move along `v`.

    >>> torch.autograd.functional.jvp(torch.prod, torch.tensor([2.0, 3.0]), torch.tensor([1.0, 0.0]))
    (tensor(6.), tensor(3.))
    """
    with enable_grad():
        sources, returned, outputs = _run("jvp", func, inputs, create_graph)
        # A backward pass multiplies by the Jacobian from the left. A backward pass through that one
        # multiplies from the right.
        weights = [each.new_zeros(each.shape).requires_grad_() for each in outputs]
        backwards = _pulled_back(outputs, sources, weights, True, strict)
        product = _pulled_back(backwards, weights, _vectors("jvp", v, sources), create_graph, strict)
    return _as(returned, outputs, create_graph), _as(returned, product, create_graph)


def _run(
    name: str, func: Callable[..., Tensors], inputs: Tensors, create_graph: bool
) -> tuple[list[Tensor], Tensors, tuple[Tensor, ...]]:
    """Call the function on tracked stand-ins for the inputs, so that the inputs themselves are left alone."""
    sources = [
        each.view_as(each) if create_graph and each.requires_grad else each.detach().requires_grad_()
        for each in _as_tuple(name, "inputs", inputs)
    ]
    returned = func(*sources)
    return sources, returned, _as_tuple(name, "outputs", returned)


def _pulled_back(
    outputs: Sequence[Tensor], sources: Sequence[Tensor], weights: Sequence[Any], keep: bool, strict: bool
) -> list[Tensor]:
    """One backward pass. A source that the outputs do not depend on has a slope of zero."""
    pairs = [(each, weight) for each, weight in zip(outputs, weights, strict=True) if each.requires_grad]
    found = grad(
        [each for each, _ in pairs], sources, [each for _, each in pairs], True, keep, allow_unused=True
    )
    if strict and any(each is None for each in found):
        raise RuntimeError(
            "The output of the user-provided function is independent of an input. "
            "This is not allowed in strict mode."
        )
    return [x.new_zeros(x.shape) if slope is None else slope for x, slope in zip(sources, found, strict=True)]


def _vectors(name: str, v: Tensors | None, like: Sequence[Tensor]) -> Sequence[Tensor]:
    if v is None and len(like) == 1 and like[0].numel() == 1:
        return [like[0].new_ones(like[0].shape)]
    vectors = () if v is None else _as_tuple(name, "v", v)
    expected, given = ([list(each.shape) for each in group] for group in (like, vectors))
    if given != expected:
        raise RuntimeError(f"v has invalid size: {name} needs tensors of shapes {expected}, but got {given}")
    return vectors


def _as_tuple(name: str, role: str, values: Any) -> tuple[Tensor, ...]:
    values = values if isinstance(values, tuple) else (values,)
    for each in values:
        if not isinstance(each, Tensor):
            phrase = f"The {role} given to {name} must be either a Tensor or a tuple of Tensors"
            raise TypeError(f"{phrase}, not {type_name(each)}")
    return values


def _as(model: Tensors, values: Sequence[Any], tracked: bool = True) -> Any:
    """One value or a tuple, as the model is."""
    values = values if tracked else [each.detach() for each in values]
    return tuple(values) if isinstance(model, tuple) else values[0]
