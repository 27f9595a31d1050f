"""First values for weights. Each function fills a tensor in place, and autograd does not record it.

A layer's "fan in" is how many inputs each output sums, and its "fan out" is how many outputs each input
reaches. The more there are, the smaller the weights must be, for values to keep their size through the layer.
"""

from __future__ import annotations

import math
from typing import TypeVar

from tensorlab.autograd.modes import no_grad
from tensorlab.core.errors import explained, not_a_tensor
from tensorlab.core.missing import make_public
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.generators import Generator

T = TypeVar("T", bound=Tensor)
STRAIGHT = ("linear", "sigmoid", "conv1d", "conv2d", "conv3d", "conv_transpose1d", "conv_transpose2d")
GAINS = dict.fromkeys(STRAIGHT, 1) | {"tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4}


def _filled(tensor: T, method: str, *args: float, **options: object) -> T:
    if not isinstance(tensor, Tensor):
        raise not_a_tensor(method, "tensor", tensor)
    if tensor.numel():
        with no_grad():
            getattr(tensor, method)(*args, **options)
    return tensor


def uniform_(tensor: T, a: float = 0.0, b: float = 1.0, generator: Generator | None = None) -> T:
    """Draws that are spread evenly from `a` to `b`.

    >>> torch.nn.init.uniform_(torch.empty(100), 2, 3).floor().unique()
    tensor([2.])
    """
    return _filled(tensor, "uniform_", a, b, generator=generator)


def normal_(tensor: T, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None) -> T:
    """Draws from a bell curve.

    >>> torch.nn.init.normal_(torch.empty(2), mean=5, std=0.001).round()
    tensor([5., 5.])
    """
    return _filled(tensor, "normal_", mean, std, generator=generator)


def constant_(tensor: T, val: float) -> T:
    """One value everywhere.

    >>> torch.nn.init.constant_(torch.empty(2), 0.5)
    tensor([0.5000, 0.5000])
    """
    return _filled(tensor, "fill_", val)


def zeros_(tensor: T) -> T:
    """0 everywhere. It suits a bias. Weights that all start equal would stay equal.

    >>> torch.nn.init.zeros_(torch.empty(2))
    tensor([0., 0.])
    """
    return constant_(tensor, 0)


def ones_(tensor: T) -> T:
    """1 everywhere.

    >>> torch.nn.init.ones_(torch.empty(2))
    tensor([1., 1.])
    """
    return constant_(tensor, 1)


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """By how much to widen the weights, to make up for what this activation takes away.

    >>> round(torch.nn.init.calculate_gain("relu"), 4)
    1.4142
    """
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in GAINS:
        raise explained(
            ValueError, f"Unsupported nonlinearity {nonlinearity}", f"Choose from {[*GAINS, 'leaky_relu']}."
        )
    return GAINS[nonlinearity]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if tensor.dim() < 2:
        phrase = "Fan in and fan out can not be computed for tensor with fewer than 2 dimensions"
        raise explained(ValueError, phrase, "This is for a layer's weight. For a bias, use nn.init.zeros_.")
    outputs, inputs, *kernel = tensor.shape
    return inputs * math.prod(kernel), outputs * math.prod(kernel)


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / sum(_calculate_fan_in_and_fan_out(tensor)))


def _kaiming_std(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    fans = dict(zip(("fan_in", "fan_out"), _calculate_fan_in_and_fan_out(tensor), strict=True))
    if mode.lower() not in fans:
        raise ValueError(f"Mode {mode} not supported, please use one of {list(fans)}")
    return calculate_gain(nonlinearity, a) / math.sqrt(fans[mode.lower()] or 1)


def _uniform_with_std(tensor: T, std: float, generator: Generator | None) -> T:
    return uniform_(tensor, -math.sqrt(3) * std, math.sqrt(3) * std, generator)


def xavier_uniform_(tensor: T, gain: float = 1.0, generator: Generator | None = None) -> T:
    """Even draws with a variance of 2 / (fan in + fan out). It suits `tanh`.

    >>> torch.nn.init.xavier_uniform_(torch.empty(150, 50)).std().round(decimals=2)
    tensor(0.1000)
    """
    return _uniform_with_std(tensor, _xavier_std(tensor, gain), generator)


def xavier_normal_(tensor: T, gain: float = 1.0, generator: Generator | None = None) -> T:
    """Normal draws with a variance of 2 / (fan in + fan out).

    >>> torch.nn.init.xavier_normal_(torch.empty(150, 50)).std().round(decimals=2)
    tensor(0.1000)
    """
    return normal_(tensor, 0, _xavier_std(tensor, gain), generator)


def kaiming_uniform_(
    tensor: T,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> T:
    """Even draws with a variance of 2 / fan in. It suits `relu`. `a` is the slope of a `leaky_relu`.

    >>> torch.nn.init.kaiming_uniform_(torch.empty(50, 200)).std().round(decimals=2)
    tensor(0.1000)
    """
    return _uniform_with_std(tensor, _kaiming_std(tensor, a, mode, nonlinearity), generator)


def kaiming_normal_(
    tensor: T,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> T:
    """Normal draws with a variance of 2 / fan in.

    >>> torch.nn.init.kaiming_normal_(torch.empty(50, 200)).std().round(decimals=2)
    tensor(0.1000)
    """
    return normal_(tensor, 0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


__all__ = [
    "calculate_gain",
    "constant_",
    "kaiming_normal_",
    "kaiming_uniform_",
    "normal_",
    "ones_",
    "uniform_",
    "xavier_normal_",
    "xavier_uniform_",
    "zeros_",
]
make_public(__name__)
