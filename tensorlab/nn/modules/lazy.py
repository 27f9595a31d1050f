"""Layers that wait for their first input to learn how many features or channels it has."""

from __future__ import annotations

from typing import Any

from tensorlab.core.shapes import Shape
from tensorlab.core.tensor import Tensor
from tensorlab.nn.functional.windows import as_batch
from tensorlab.nn.modules.convolution import Conv2d
from tensorlab.nn.modules.layers import Linear
from tensorlab.nn.modules.module import Module
from tensorlab.nn.modules.normalisation import BatchNorm, BatchNorm1d, BatchNorm2d
from tensorlab.nn.parameter import Parameter, Uninitialized, UninitializedBuffer, UninitializedParameter


class _Lazy(Module):
    """It is built as the ordinary layer with a size of 0, and turns into that layer at its first call."""

    _becomes: type[Module]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(0, *args, **kwargs)
        for tensor in self._own_state().values():
            if tensor.ndim:
                tensor.data = tensor.new_empty(0)
                tensor.__class__ = (
                    UninitializedParameter if isinstance(tensor, Parameter) else UninitializedBuffer
                )

    def reset_parameters(self) -> None:
        """There is nothing to draw until the shapes are known."""

    def _learn_shapes(self, input: Tensor) -> dict[str, Shape]:
        raise NotImplementedError

    def __call__(self, input: Tensor) -> Any:  # type: ignore[override]
        shapes = self._learn_shapes(input)
        # A saved state may have been loaded already, and must then be kept.
        waiting = self._attributes(Uninitialized)
        for name, tensor in waiting.items():
            tensor.materialize(shapes[name])
        self.__class__ = self._becomes  # type: ignore[assignment]
        if waiting:
            self.reset_parameters()
        return self(input)


class LazyLinear(_Lazy, Linear):
    """A `Linear` that needs only `out_features`.

    >>> layer = torch.nn.LazyLinear(10)
    >>> layer(torch.ones(4, 784)).shape, layer
    (torch.Size([4, 10]), Linear(in_features=784, out_features=10, bias=True))
    """

    _becomes = Linear

    def _learn_shapes(self, input: Tensor) -> dict[str, Shape]:
        self.in_features = input.size(-1)
        return dict(weight=(self.out_features, self.in_features), bias=(self.out_features,))


class LazyConv2d(_Lazy, Conv2d):
    """A `Conv2d` without `in_channels`.

    >>> layer = torch.nn.LazyConv2d(8, kernel_size=3)
    >>> layer(torch.ones(4, 3, 9, 9)).shape, layer.in_channels
    (torch.Size([4, 8, 7, 7]), 3)
    """

    _becomes = Conv2d

    def _learn_shapes(self, input: Tensor) -> dict[str, Shape]:
        self.in_channels = as_batch("conv2d", input, 2).size(1)
        self._check_settings()
        weight = self.out_channels, self.in_channels // self.groups, *self.kernel_size
        return dict(weight=weight, bias=(self.out_channels,))


class _LazyBatchNorm(_Lazy, BatchNorm):
    def _learn_shapes(self, input: Tensor) -> dict[str, Shape]:
        self.num_features = input.size(1)
        return dict.fromkeys(self._own_state(), (self.num_features,))


class LazyBatchNorm1d(_LazyBatchNorm):
    """A `BatchNorm1d` without `num_features`.

    >>> torch.nn.LazyBatchNorm1d().weight
    <UninitializedParameter>
    """

    _becomes = BatchNorm1d


class LazyBatchNorm2d(_LazyBatchNorm):
    """A `BatchNorm2d` without `num_features`.

    >>> torch.nn.LazyBatchNorm2d().running_mean
    <UninitializedBuffer>
    """

    _becomes = BatchNorm2d
