"""The steps of a network as plain functions, usually imported as `F`."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.autograd.graph import record
from tensorlab.core import dtypes
from tensorlab.core.arrays import blank_like
from tensorlab.core.errors import explained, warn
from tensorlab.core.missing import make_public
from tensorlab.core.shapes import as_int, as_ints
from tensorlab.core.tensor import Tensor
from tensorlab.nn.losses import binary_cross_entropy_with_logits, cross_entropy, mse_loss, nll_loss
from tensorlab.ops.creation import arange
from tensorlab.ops.define import function
from tensorlab.ops.functions import sigmoid, tanh

__all__ = [
    "binary_cross_entropy_with_logits",
    "cross_entropy",
    "dropout",
    "embedding",
    "linear",
    "log_softmax",
    "mse_loss",
    "nll_loss",
    "one_hot",
    "pad",
    "relu",
    "sigmoid",
    "softmax",
    "tanh",
]
make_public(__name__)


@function()
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.t() + bias`.

    >>> torch.nn.functional.linear(torch.ones(4, 3), torch.ones(2, 3)).shape
    torch.Size([4, 2])
    """
    if bias is None:
        return input @ weight.t()
    if input.ndim == 2 and weight.ndim == 2:
        return bias.addmm(input, weight.t())
    if not input._shape or weight.ndim != 2 or bias.ndim != 1:
        return input @ weight.t() + bias
    rows = input.reshape(input.shape[:-1].numel(), input._shape[-1])
    return bias.addmm(rows, weight.t()).view(*input._shape[:-1], len(weight))


@function()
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


@function()
def softmax(input: Tensor, dim: int | None = None, *, dtype: dtypes.dtype | None = None) -> Tensor:
    """Turn scores into probabilities that add up to 1 along `dim`.

    >>> torch.nn.functional.softmax(torch.tensor([1.0, 1.0]), dim=0)
    tensor([0.5000, 0.5000])
    """
    return input.softmax(_class_dim("softmax", input, dim), dtype)


@function()
def log_softmax(input: Tensor, dim: int | None = None, *, dtype: dtypes.dtype | None = None) -> Tensor:
    """The logarithm of `softmax`, computed safely.

    >>> torch.nn.functional.log_softmax(torch.tensor([1.0, 1.0]), dim=0)
    tensor([-0.6931, -0.6931])
    """
    return input.log_softmax(_class_dim("log_softmax", input, dim), dtype)


@function()
def dropout(input: Tensor, p: float = 0.5, training: bool = True) -> Tensor:
    """Zero each element with probability `p`, and scale up the rest so that the mean stays.

    >>> torch.nn.functional.dropout(torch.ones(3), p=1.0)
    tensor([0., 0., 0.])
    """
    if not 0 <= p <= 1:
        raise ValueError(f"dropout probability has to be between 0 and 1, but got {p}")
    if not training or p == 0:
        return input
    return input * (0 if p == 1 else blank_like(input).bernoulli_(1 - p).div_(1 - p))


@function()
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
        phrase = (
            "Class values must be non-negative."
            if low < 0
            else "Class values must be smaller than num_classes."
        )
        raise explained(
            RuntimeError,
            phrase,
            f"They run from {low} to {high}, and {count} classes are numbered 0 to {count - 1}.",
        )
    return (input.unsqueeze(-1) == arange(count, device=input._device)).long().contiguous()


@function()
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


@function()
def pad(input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None) -> Tensor:
    """Add a border. `pad` is (before, after) for the last dimension, then for the one before it, and so on.

    The border holds `value`, or with another `mode` it will "reflect", "replicate" or be "circular".

    >>> torch.nn.functional.pad(torch.tensor([1, 2]), (1, 2))
    tensor([0, 1, 2, 0, 0])
    """
    widths = as_ints(pad, "pad")
    if len(widths) % 2 or len(widths) > 2 * input.ndim:
        raise RuntimeError(
            "Padding length must be divisible by 2, "
            f"and at most twice the {input.ndim} dimensions of the input"
        )
    borders = {input.ndim - 1 - n: (widths[2 * n], widths[2 * n + 1]) for n in range(len(widths) // 2)}
    if mode != "constant":
        return _padded_from_itself(input, borders, mode, value)
    inner = input.detach()
    for dim, (before, after) in borders.items():  # A negative width cuts.
        inner = inner.narrow(dim, max(-before, 0), inner.size(dim) + min(before, 0) + min(after, 0))
    padded = input.new_full(
        [size + sum(borders.get(dim, ())) for dim, size in enumerate(input._shape)], value or 0
    )
    starts = [max(borders.get(dim, (0,))[0], 0) for dim in range(input.ndim)]
    padded.data[
        tuple(slice(start, start + size) for start, size in zip(starts, inner._shape, strict=True))
    ] = inner
    return record(
        padded, "ConstantPadNdBackward0", (input, lambda grad: _pad(grad, [-width for width in widths]))
    )


_pad = pad  # Inside `pad`, that name is the argument.


def _padded_from_itself(
    input: Tensor, borders: dict[int, tuple[int, int]], mode: str, value: float | None
) -> Tensor:
    if (
        mode not in ("reflect", "replicate", "circular")
        or input.ndim - len(borders) not in (1, 2)
        or not 1 <= len(borders) <= 3
    ):
        raise NotImplementedError(
            f"Padding mode {mode!r} is unknown, or needs one or two leading dimensions that are not padded"
        )
    if value:
        raise RuntimeError(f'Padding mode "{mode}" doesn\'t take in value argument')
    sources = {}
    for dim, (before, after) in borders.items():
        size = input._shape[dim]
        if size + before + after < 1 or (
            mode != "replicate" and max(before, after) > size - (mode == "reflect")
        ):
            raise RuntimeError(
                f"Padding size ({before}, {after}) does not suit dimension {dim}, of size {size}"
            )
        positions = arange(-before, size + after, device=input._device)
        if mode == "circular":
            start = max(-before, 0)
            sources[dim] = (positions - start) % (size - start + min(after, 0)) + start
        else:
            sources[dim] = (
                positions.clamp(0, size - 1)
                if mode == "replicate"
                else size - 1 - (size - 1 - positions.abs()).abs()
            )
    padded, shape = input.detach(), input._shape
    for dim, positions in sources.items():
        padded = padded.index_select(dim, positions)

    def derivative(grad: Tensor) -> Tensor:
        for dim, positions in sources.items():
            grad = grad.new_zeros(*grad._shape[:dim], shape[dim], *grad._shape[dim + 1 :]).index_add_(
                dim, positions, grad
            )
        return grad

    kind = {"reflect": "Reflection", "replicate": "Replication"}.get(mode)
    return record(padded, f"{kind}Pad{len(borders)}DBackward0" if kind else "CopySlices", (input, derivative))
