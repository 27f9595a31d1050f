"""Convolution as modules. Each holds its kernels and settings, and leaves the work to `functional`."""

from __future__ import annotations

from collections.abc import Callable

from tensorlab.core.devices import DeviceLike
from tensorlab.core.dtypes import dtype
from tensorlab.core.shapes import Shape, one_or_many
from tensorlab.core.tensor import Tensor
from tensorlab.nn import functional
from tensorlab.nn.functional.convolution import kernel_window
from tensorlab.nn.functional.windows import Sizes
from tensorlab.nn.modules.layers import Weighted

PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class _Convolution(Weighted):
    _dims: int
    _convolve: Callable[..., Tensor]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: DeviceLike | None = None,
        dtype: dtype | None = None,
    ) -> None:
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size = self._for_each_dim(kernel_size, "kernel_size")
        self.stride = self._for_each_dim(stride, "stride")
        self.padding = padding if isinstance(padding, str) else self._for_each_dim(padding, "padding")
        self.dilation = self._for_each_dim(dilation, "dilation")
        self.padding_mode = padding_mode
        self._check_settings()
        super().__init__((out_channels, in_channels // groups, *self.kernel_size), bias, device, dtype)

    def _for_each_dim(self, value: Sizes, name: str) -> Shape:
        return one_or_many(value, name) * (1 if isinstance(value, tuple | list) else self._dims)

    def _check_settings(self) -> None:
        if self.groups < 1 or self.in_channels % self.groups or self.out_channels % self.groups:
            raise ValueError("in_channels and out_channels must be divisible by groups, a positive integer")
        if isinstance(self.padding, str) and self.padding not in ("same", "valid"):
            raise ValueError(f"Invalid padding string {self.padding!r}, should be 'same' or 'valid'")
        if self.padding == "same" and max(self.stride) > 1:
            raise ValueError("padding='same' is not supported for strided convolutions")
        if self.padding_mode not in PADDING_MODES:
            raise ValueError(f"padding_mode must be one of {PADDING_MODES}, but got {self.padding_mode!r}")

    def forward(self, input: Tensor) -> Tensor:
        padding: Sizes | str = self.padding
        if self.padding_mode != "zeros":
            window = kernel_window(self.kernel_size, self.stride, padding, self.dilation)
            widths = [width for ends in zip(window.after, window.before, strict=True) for width in ends]
            input, padding = functional.pad(input, widths[::-1], self.padding_mode), 0
        return self._convolve(input, self.weight, self.bias, self.stride, padding, self.dilation, self.groups)

    def extra_repr(self) -> str:
        usual = dict(
            padding=(0,) * self._dims, dilation=(1,) * self._dims, groups=1, bias=True, padding_mode="zeros"
        )
        settings = vars(self) | {"bias": self.bias is not None}
        shown = ["kernel_size", "stride", *(name for name in usual if settings[name] != usual[name])]
        return f"{self.in_channels}, {self.out_channels}, " + ", ".join(
            f"{name}={settings[name]}" for name in shown
        )


class Conv2d(_Convolution):
    """Learned kernels that slide over images: one kernel for each output channel.

    >>> layer = torch.nn.Conv2d(3, 8, kernel_size=5)
    >>> layer.weight.shape, layer(torch.ones(4, 3, 28, 28)).shape
    (torch.Size([8, 3, 5, 5]), torch.Size([4, 8, 24, 24]))
    """

    _dims, _convolve = 2, staticmethod(functional.conv2d)


class Conv1d(_Convolution):
    """Learned kernels that slide along sequences.

    >>> torch.nn.Conv1d(3, 8, kernel_size=5)(torch.ones(4, 3, 100)).shape
    torch.Size([4, 8, 96])
    """

    _dims, _convolve = 1, staticmethod(functional.conv1d)
