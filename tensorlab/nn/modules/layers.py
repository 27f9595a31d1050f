"""Ready-made modules. Each holds its settings and parameters, and leaves the work to `functional`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Self

from tensorlab.core.devices import DeviceLike
from tensorlab.core.dtypes import dtype
from tensorlab.core.tensor import Tensor
from tensorlab.nn import functional, init
from tensorlab.nn.functional.layers import require_probability
from tensorlab.nn.modules.module import Module
from tensorlab.nn.parameter import Parameter
from tensorlab.ops.creation.filled import empty


class Weighted(Module):
    """A layer that multiplies by a weight, whose first dimension is the outputs, and may add a bias."""

    def __init__(
        self, shape: tuple[int, ...], bias: bool, device: DeviceLike | None, dtype: dtype | None
    ) -> None:
        super().__init__()
        self.weight = Parameter(empty(shape, device=device, dtype=dtype))
        self.bias = Parameter(empty(shape[:1], device=device, dtype=dtype)) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Draw values small enough that outputs do not grow with the number of inputs."""
        inputs = self.weight.shape[1:].numel()
        bound = 1 / math.sqrt(inputs) if inputs else 0
        init.uniform_(self.weight, -bound, bound)
        if self.bias is not None:
            init.uniform_(self.bias, -bound, bound)


class Linear(Weighted):
    """`x @ weight.t() + bias`. The weight has a row for each output.

    >>> layer = torch.nn.Linear(784, 10)
    >>> layer.weight.shape, layer(torch.ones(4, 784)).shape
    (torch.Size([10, 784]), torch.Size([4, 10]))
    """

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: DeviceLike | None = None,
        dtype: dtype | None = None,
    ) -> None:
        self.in_features, self.out_features = in_features, out_features
        super().__init__((out_features, in_features), bias, device, dtype)

    def forward(self, input: Tensor) -> Tensor:
        return functional.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        return (
            f"in_features={self.in_features}, out_features={self.out_features}, bias={self.bias is not None}"
        )


class Embedding(Module):
    """A learned table with one vector for each word number.

    >>> torch.nn.Embedding(1000, 8)(torch.tensor([3, 1, 4])).shape
    torch.Size([3, 8])
    """

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        *,
        _weight: Tensor | None = None,
        device: DeviceLike | None = None,
        dtype: dtype | None = None,
    ) -> None:
        super().__init__()
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        if padding_idx is not None and not -num_embeddings <= padding_idx < num_embeddings:
            raise AssertionError("Padding_idx must be within num_embeddings")
        self.padding_idx = None if padding_idx is None else padding_idx % num_embeddings
        if _weight is None:
            self.weight = Parameter(empty(num_embeddings, embedding_dim, device=device, dtype=dtype))
            self.reset_parameters()
        else:
            self.weight = Parameter(_weight)

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        if self.padding_idx is not None:
            self.weight.data[self.padding_idx] = 0

    @classmethod
    def from_pretrained(cls, embeddings: Tensor, freeze: bool = True, padding_idx: int | None = None) -> Self:
        """A table with these rows. Unless `freeze` is False, they are not learned any further."""
        rows, width = embeddings.shape
        return cls(rows, width, padding_idx, _weight=embeddings).requires_grad_(not freeze)

    def forward(self, input: Tensor) -> Tensor:
        return functional.embedding(input, self.weight, self.padding_idx)

    def extra_repr(self) -> str:
        padding = "" if self.padding_idx is None else f", padding_idx={self.padding_idx}"
        return f"{self.num_embeddings}, {self.embedding_dim}{padding}"


class Dropout(Module):
    """While training, zero each element with probability `p`, and scale up the rest to make up for it.

    >>> torch.nn.Dropout(1.0)(torch.ones(3))
    tensor([0., 0., 0.])
    """

    _printed = ("p", "inplace")
    inplace = False

    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        super().__init__()
        require_probability(p)
        self.p, self.inplace = p, inplace

    def forward(self, input: Tensor) -> Tensor:
        return functional.dropout(input, self.p, self.training, self.inplace)


class Dropout2d(Module):
    """While training, zero each whole channel with probability `p`, and scale up the rest.

    >>> torch.nn.Dropout2d(1.0)(torch.ones(1, 2, 1, 1)).flatten()
    tensor([0., 0.])
    """

    _printed = Dropout._printed

    def __init__(self, p: float = 0.5, inplace: bool = False) -> None:
        super().__init__()
        require_probability(p)
        self.p, self.inplace = p, inplace

    def forward(self, input: Tensor) -> Tensor:
        return functional.dropout2d(input, self.p, self.training, self.inplace)


class Flatten(Module):
    """`flatten`, as a layer. By default it keeps the batch dimension.

    >>> torch.nn.Flatten()(torch.zeros(4, 1, 28, 28)).shape
    torch.Size([4, 784])
    """

    _printed = ("start_dim", "end_dim")

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim, self.end_dim = start_dim, end_dim

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)


class Unflatten(Module):
    """`unflatten`, as a layer: it splits one dimension into several.

    >>> torch.nn.Unflatten(1, (1, 28, 28))(torch.zeros(4, 784)).shape
    torch.Size([4, 1, 28, 28])
    """

    _printed = ("dim", "unflattened_size")

    def __init__(self, dim: int, unflattened_size: Sequence[int]) -> None:
        super().__init__()
        self.dim, self.unflattened_size = dim, unflattened_size

    def forward(self, input: Tensor) -> Tensor:
        return input.unflatten(self.dim, self.unflattened_size)


class Identity(Module):
    """A layer that gives back its input. It can stand in for any other, so it accepts any settings.

    >>> torch.nn.Identity()(torch.ones(2))
    tensor([1., 1.])
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input
