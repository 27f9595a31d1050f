"""Ready-made modules. Each holds its settings and parameters, and leaves the work to `functional`."""

from __future__ import annotations

import math

from tensorlab.core.devices import DeviceLike
from tensorlab.core.dtypes import dtype
from tensorlab.core.tensor import Tensor
from tensorlab.nn import functional
from tensorlab.nn.functional.layers import require_probability
from tensorlab.nn.modules.module import Module
from tensorlab.nn.parameter import Parameter
from tensorlab.ops.creation.filled import empty


class Linear(Module):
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
        super().__init__()
        self.in_features, self.out_features = in_features, out_features
        # Small enough that outputs do not grow with the number of inputs.
        bound = 1 / math.sqrt(in_features) if in_features > 0 else 0

        def drawn(*shape: int) -> Parameter:
            return Parameter(empty(shape, device=device, dtype=dtype).uniform_(-bound, bound))

        self.weight = drawn(out_features, in_features)
        self.bias = drawn(out_features) if bias else None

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
        device: DeviceLike | None = None,
        dtype: dtype | None = None,
    ) -> None:
        super().__init__()
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.weight = Parameter(empty(num_embeddings, embedding_dim, device=device, dtype=dtype).normal_())
        if padding_idx is not None:
            self.weight.data[padding_idx] = 0
        self.padding_idx = None if padding_idx is None else padding_idx % num_embeddings

    def forward(self, input: Tensor) -> Tensor:
        return functional.embedding(input, self.weight, self.padding_idx)

    def extra_repr(self) -> str:
        padding = "" if self.padding_idx is None else f", padding_idx={self.padding_idx}"
        return f"{self.num_embeddings}, {self.embedding_dim}{padding}"


class Sigmoid(Module):
    """`sigmoid`, as a layer.

    >>> torch.nn.Sigmoid()(torch.tensor([0.0]))
    tensor([0.5000])
    """

    def forward(self, input: Tensor) -> Tensor:
        return functional.sigmoid(input)


class Tanh(Module):
    """`tanh`, as a layer.

    >>> torch.nn.Tanh()(torch.tensor([1.0]))
    tensor([0.7616])
    """

    def forward(self, input: Tensor) -> Tensor:
        return functional.tanh(input)


class ReLU(Module):
    """`relu`, as a layer.

    >>> torch.nn.ReLU()(torch.tensor([-1.0, 2.0]))
    tensor([0., 2.])
    """

    def __init__(self, inplace: bool = False) -> None:
        super().__init__()
        self.inplace = inplace

    def forward(self, input: Tensor) -> Tensor:
        return functional.relu(input, self.inplace)

    def extra_repr(self) -> str:
        return "inplace=True" if self.inplace else ""


class Softmax(Module):
    """`softmax`, as a layer.

    >>> torch.nn.Softmax(dim=1)(torch.zeros(1, 4))
    tensor([[0.2500, 0.2500, 0.2500, 0.2500]])
    """

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Tensor:
        return functional.softmax(input, self.dim)

    def extra_repr(self) -> str:
        return f"dim={self.dim}"


class Dropout(Module):
    """While training, zero each element with probability `p`, and scale up the rest to make up for it.

    >>> torch.nn.Dropout(1.0)(torch.ones(3))
    tensor([0., 0., 0.])
    """

    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        require_probability(p)
        self.p = p

    def forward(self, input: Tensor) -> Tensor:
        return functional.dropout(input, self.p, self.training)

    def extra_repr(self) -> str:
        return f"p={self.p}, inplace=False"


class Flatten(Module):
    """`flatten`, as a layer. By default it keeps the batch dimension.

    >>> torch.nn.Flatten()(torch.zeros(4, 1, 28, 28)).shape
    torch.Size([4, 784])
    """

    def __init__(self, start_dim: int = 1, end_dim: int = -1) -> None:
        super().__init__()
        self.start_dim, self.end_dim = start_dim, end_dim

    def forward(self, input: Tensor) -> Tensor:
        return input.flatten(self.start_dim, self.end_dim)

    def extra_repr(self) -> str:
        return f"start_dim={self.start_dim}, end_dim={self.end_dim}"
