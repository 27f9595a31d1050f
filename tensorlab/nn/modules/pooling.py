"""Pooling as modules. Each holds its settings, and leaves the work to `functional`."""

from __future__ import annotations

from tensorlab.core.shapes import one_or_many
from tensorlab.core.tensor import Tensor
from tensorlab.nn import functional
from tensorlab.nn.functional.windows import Sizes
from tensorlab.nn.modules.module import Module


class _MaxPool(Module):
    _printed = ("kernel_size", "stride", "padding", "dilation", "ceil_mode")

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        dilation: Sizes = 1,
        return_indices: bool = False,
        ceil_mode: bool = False,
    ) -> None:
        super().__init__()
        self.kernel_size = kernel_size
        self.stride = kernel_size if stride is None else stride
        self.padding = padding
        self.dilation = dilation
        self.return_indices = return_indices
        self.ceil_mode = ceil_mode


class MaxPool2d(_MaxPool):
    """`max_pool2d`, as a layer.

    >>> torch.nn.MaxPool2d(2)(torch.ones(4, 3, 28, 28)).shape
    torch.Size([4, 3, 14, 14])
    """

    def forward(self, input: Tensor) -> Tensor:
        return functional.max_pool2d(
            input,
            self.kernel_size,
            self.stride,
            self.padding,
            self.dilation,
            self.ceil_mode,
            return_indices=self.return_indices,
        )


class MaxPool1d(_MaxPool):
    """`max_pool1d`, as a layer.

    >>> torch.nn.MaxPool1d(2)(torch.ones(4, 3, 10)).shape
    torch.Size([4, 3, 5])
    """

    def forward(self, input: Tensor) -> Tensor:
        return functional.max_pool1d(
            input,
            self.kernel_size,
            self.stride,
            self.padding,
            self.dilation,
            self.ceil_mode,
            return_indices=self.return_indices,
        )


class AvgPool2d(Module):
    """`avg_pool2d`, as a layer.

    >>> torch.nn.AvgPool2d(2)(torch.ones(4, 3, 28, 28)).shape
    torch.Size([4, 3, 14, 14])
    """

    _printed = ("kernel_size", "stride", "padding")

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size = kernel_size
        self.stride = kernel_size if stride is None else stride
        self.padding = padding
        self.ceil_mode = ceil_mode
        self.count_include_pad = count_include_pad
        self.divisor_override = divisor_override

    def forward(self, input: Tensor) -> Tensor:
        return functional.avg_pool2d(
            input,
            self.kernel_size,
            self.stride,
            self.padding,
            self.ceil_mode,
            self.count_include_pad,
            self.divisor_override,
        )


class AvgPool1d(Module):
    """`avg_pool1d`, as a layer.

    >>> torch.nn.AvgPool1d(2)(torch.ones(4, 3, 10)).shape
    torch.Size([4, 3, 5])
    """

    _printed = ("kernel_size", "stride", "padding")

    def __init__(
        self,
        kernel_size: Sizes,
        stride: Sizes | None = None,
        padding: Sizes = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
    ) -> None:
        super().__init__()
        self.kernel_size = one_or_many(kernel_size, "kernel_size")
        self.stride = self.kernel_size if stride is None else one_or_many(stride, "stride")
        self.padding = one_or_many(padding, "padding")
        self.ceil_mode = ceil_mode
        self.count_include_pad = count_include_pad

    def forward(self, input: Tensor) -> Tensor:
        return functional.avg_pool1d(
            input, self.kernel_size, self.stride, self.padding, self.ceil_mode, self.count_include_pad
        )


class AdaptiveAvgPool2d(Module):
    """`adaptive_avg_pool2d`, as a layer.

    >>> torch.nn.AdaptiveAvgPool2d(1)(torch.ones(4, 3, 28, 20)).shape
    torch.Size([4, 3, 1, 1])
    """

    _printed = ("output_size",)

    def __init__(self, output_size: int | tuple[int | None, int | None]) -> None:
        super().__init__()
        self.output_size = output_size

    def forward(self, input: Tensor) -> Tensor:
        return functional.adaptive_avg_pool2d(input, self.output_size)
