"""Normalisation as modules. Each holds a learned scale and shift, and batch norm its running statistics."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.core.devices import DeviceLike
from tensorlab.core.dtypes import dtype, int64
from tensorlab.core.errors import explained
from tensorlab.core.shapes import Shape, one_or_many
from tensorlab.core.tensor import Tensor
from tensorlab.nn import functional, init
from tensorlab.nn.modules.module import Module
from tensorlab.nn.parameter import Parameter
from tensorlab.ops.creation.filled import ones, zeros


class _Scaled(Module):
    def __init__(
        self, shape: Shape, weight: bool, bias: bool, device: DeviceLike | None, dtype: dtype | None
    ) -> None:
        super().__init__()
        self.weight = Parameter(ones(shape, device=device, dtype=dtype)) if weight else None
        self.bias = Parameter(zeros(shape, device=device, dtype=dtype)) if weight and bias else None

    def reset_parameters(self) -> None:
        for parameter, value in ((self.weight, 1), (self.bias, 0)):
            if parameter is not None:
                init.constant_(parameter, value)


class LayerNorm(_Scaled):
    """Normalise each example by itself, over its last dimensions. It is the same in training and in use.

    >>> torch.nn.LayerNorm(3)(torch.tensor([[10.0, 20.0, 60.0]]))
    tensor([[-0.9258, -0.4629,  1.3887]], grad_fn=<NativeLayerNormBackward0>)
    """

    def __init__(
        self,
        normalized_shape: int | Sequence[int],
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: dtype | None = None,
    ) -> None:
        self.normalized_shape = one_or_many(normalized_shape, "normalized_shape")
        self.eps, self.elementwise_affine = eps, elementwise_affine
        super().__init__(self.normalized_shape, elementwise_affine, bias, device, dtype)

    def forward(self, input: Tensor) -> Tensor:
        return functional.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        return (
            f"{self.normalized_shape}, eps={self.eps}, elementwise_affine={self.elementwise_affine}, "
            f"bias={self.bias is not None}"
        )


class BatchNorm(_Scaled):
    _shapes: dict[int, str]  # What it takes, for each number of dimensions.

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: DeviceLike | None = None,
        dtype: dtype | None = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__((num_features,), affine, bias, device, dtype)
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        statistics = dict(
            running_mean=zeros(num_features, device=device, dtype=dtype),
            running_var=ones(num_features, device=device, dtype=dtype),
            num_batches_tracked=zeros((), device=device, dtype=int64),
        )
        for name, tensor in statistics.items():
            self.register_buffer(name, tensor if track_running_stats else None)

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        super().reset_parameters()
        self.reset_running_stats()

    def forward(self, input: Tensor) -> Tensor:
        if input.ndim not in self._shapes:
            phrase = f"expected {' or '.join(f'{n}D' for n in self._shapes)} input (got {input.ndim}D input)"
            rule = f"This layer takes {' or '.join(self._shapes.values())}, and got {list(input._shape)}."
            fix = "Use BatchNorm2d for images, and BatchNorm1d for rows. One example needs x.unsqueeze(0)."
            raise explained(ValueError, phrase, f"{rule} {fix}")
        running, momentum = (self.running_mean, self.running_var), self.momentum or 0.0
        if self.training and not self.track_running_stats:
            running = None, None
        elif self.training and self.num_batches_tracked is not None:
            self.num_batches_tracked.add_(1)
            if self.momentum is None:  # Then every batch so far counts alike.
                momentum = 1 / self.num_batches_tracked.item()
        from_batch = self.training or self.running_mean is None
        return functional.batch_norm(input, *running, self.weight, self.bias, from_batch, momentum, self.eps)

    def extra_repr(self) -> str:
        return (
            f"{self.num_features}, eps={self.eps}, momentum={self.momentum}, affine={self.affine}, "
            f"bias={self.bias is not None}, track_running_stats={self.track_running_stats}"
        )


class BatchNorm1d(BatchNorm):
    """Normalise each feature across the batch. After `eval()` it uses the statistics gathered in training.

    >>> layer = torch.nn.BatchNorm1d(1)
    >>> layer(torch.tensor([[10.0], [20.0], [60.0]])).detach().flatten(), layer.running_mean
    (tensor([-0.9258, -0.4629,  1.3887]), tensor([3.]))
    """

    _shapes = {2: "[batch, features]", 3: "[batch, channels, length]"}  # noqa: RUF012


class BatchNorm2d(BatchNorm):
    """The same for images: each channel is normalised across the batch, the height and the width.

    >>> torch.nn.BatchNorm2d(3).running_var
    tensor([1., 1., 1.])
    """

    _shapes = {4: "[batch, channels, height, width]"}  # noqa: RUF012
