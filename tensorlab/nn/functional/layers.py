"""What each layer computes, as a function of its input and its parameters."""

from __future__ import annotations

from tensorlab.autograd.graph import record
from tensorlab.core import dtypes
from tensorlab.core.arrays import blank_like
from tensorlab.core.errors import explained, warn
from tensorlab.core.shapes import Dims, as_int
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.ops.creation.ranges import arange


@function(top_level=False)
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.t() + bias`.

    >>> torch.nn.functional.linear(torch.ones(4, 3), torch.ones(2, 3)).shape
    torch.Size([4, 2])
    """
    if bias is None or not _suits_addmm(input, weight, bias):
        product = input @ weight.t()
        return product if bias is None else product + bias
    # The same, as one step of the graph.
    if input.ndim == 2:
        return bias.addmm(input, weight.t())
    rows = input.reshape(input.shape[:-1].numel(), input._shape[-1])
    return bias.addmm(rows, weight.t()).view(*input._shape[:-1], len(weight))


def _suits_addmm(input: Tensor, weight: Tensor, bias: Tensor) -> bool:
    return weight.ndim == 2 and (input.ndim == 2 or (input.ndim > 0 and bias.ndim == 1))


@function(top_level=False)
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """Replace what is negative with zero.

    >>> torch.nn.functional.relu(torch.tensor([-2.0, 3.0]))
    tensor([0., 3.])
    """
    return input.relu_() if inplace else input.relu()


def _class_dim(name: str, input: Tensor, dim: int | None) -> int:
    if dim is not None:
        return dim
    warn(
        f"Implicit dimension choice for {name} has been deprecated. "
        "Change the call to include dim=X as an argument."
    )
    return 0 if input.ndim in (0, 1, 3) else 1


@function(top_level=False)
def softmax(input: Tensor, dim: int | None = None, *, dtype: dtypes.dtype | None = None) -> Tensor:
    """Turn scores into probabilities that add up to 1 along `dim`.

    >>> torch.nn.functional.softmax(torch.tensor([1.0, 1.0]), dim=0)
    tensor([0.5000, 0.5000])
    """
    return input.softmax(_class_dim("softmax", input, dim), dtype)


@function(top_level=False)
def log_softmax(input: Tensor, dim: int | None = None, *, dtype: dtypes.dtype | None = None) -> Tensor:
    """The logarithm of `softmax`, computed safely.

    >>> torch.nn.functional.log_softmax(torch.tensor([1.0, 1.0]), dim=0)
    tensor([-0.6931, -0.6931])
    """
    return input.log_softmax(_class_dim("log_softmax", input, dim), dtype)


@function(top_level=False)
def dropout(input: Tensor, p: float = 0.5, training: bool = True) -> Tensor:
    """Zero each element with probability `p`, and scale up the rest so that the mean stays.

    >>> torch.nn.functional.dropout(torch.ones(3), p=1.0)
    tensor([0., 0., 0.])
    """
    require_probability(p)
    if not training or p == 0:
        return input
    return input * (input.new_zeros(()) if p == 1 else blank_like(input).bernoulli_(1 - p).div_(1 - p))


def require_probability(p: float) -> None:
    if not 0 <= p <= 1:
        raise ValueError(f"dropout probability has to be between 0 and 1, but got {p}")


@function(top_level=False)
def one_hot(input: Tensor, num_classes: int = -1) -> Tensor:
    """Turn each class number into a row of zeros with a 1 in that place.

    >>> torch.nn.functional.one_hot(torch.tensor([2, 0]), 4)
    tensor([[0, 0, 1, 0],
            [1, 0, 0, 0]])
    """
    if input._dtype is not dtypes.int64:
        raise explained(
            RuntimeError, "one_hot is only applicable to index tensor of type LongTensor.", "Use x.long()."
        )
    if not input.numel() and num_classes <= 0:
        raise RuntimeError("Can not infer total number of classes from empty tensor.")
    low, high = input._backend.bounds(input._array) if input.numel() else (0, 0)
    count = high + 1 if num_classes == -1 else as_int(num_classes, "num_classes")
    if low < 0 or high >= count:
        rule = "non-negative" if low < 0 else "smaller than num_classes"
        advice = f"They run from {low} to {high}, and {count} classes are numbered 0 to {count - 1}."
        raise explained(RuntimeError, f"Class values must be {rule}.", advice)
    return (input.unsqueeze(-1) == arange(count, device=input._device)).long().contiguous()


@function(top_level=False)
def embedding(input: Tensor, weight: Tensor, padding_idx: int | None = None) -> Tensor:
    """Replace each number with that row of `weight`. The row `padding_idx` gets no gradient.

    >>> torch.nn.functional.embedding(torch.tensor([1, 1]), torch.tensor([[0.1, 0.2], [0.3, 0.4]]))
    tensor([[0.3000, 0.4000],
            [0.3000, 0.4000]])
    """
    if len(shape := weight._shape) != 2:
        raise RuntimeError("'weight' must be 2-D")
    if padding_idx is not None and not -shape[0] <= padding_idx < shape[0]:
        raise AssertionError("Padding_idx must be within num_embeddings")

    def derivative(grad: Tensor, input: Tensor) -> Tensor:
        table = grad.new_zeros(shape).index_add_(0, input.reshape(-1), grad.reshape(input.numel(), shape[1]))
        if padding_idx is not None:
            table[padding_idx] = 0
        return table

    rows = weight.detach().index_select(0, input.reshape(-1)).view(*input._shape, shape[1]).detach()
    return record(rows, "EmbeddingBackward0", (weight, derivative), input=input)


@function(top_level=False)
def normalize(input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12) -> Tensor:
    """Divide each vector along `dim` by its length, or by `eps` if that is larger.

    >>> torch.nn.functional.normalize(torch.tensor([[3.0, 4.0]]))
    tensor([[0.6000, 0.8000]])
    """
    return input / input.norm(p, dim, keepdim=True).clamp_min(eps).expand_as(input)
