"""What each layer computes, as a function of its input and its parameters."""

from __future__ import annotations

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import record, renamed
from tensorlab.core import dtypes
from tensorlab.core.arrays import blank_like
from tensorlab.core.errors import explained, table
from tensorlab.core.promotion import common_dtype
from tensorlab.core.shapes import Dims, as_int
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.nn.functional.compositions import require_one_dtype
from tensorlab.ops.creation.ranges import arange
from tensorlab.ops.shapes.expanding import broadcast_tensors


@function(top_level=False)
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`input @ weight.t() + bias`.

    >>> torch.nn.functional.linear(torch.ones(4, 3), torch.ones(2, 3)).shape
    torch.Size([4, 2])
    """
    if input._shape[-1:] != weight._shape[-1:] and input.ndim and weight.ndim == 2:
        raise _does_not_fit(input, weight)
    if input._dtype is not weight._dtype:
        require_one_dtype("mat1 and mat2 must have the same dtype, but got {} and {}", input, weight)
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


def _does_not_fit(input: Tensor, weight: Tensor) -> RuntimeError:
    (outputs, expected), found = weight._shape, input._shape[-1]
    rows = input.shape[:-1].numel()
    phrase = f"mat1 and mat2 shapes cannot be multiplied ({rows}x{found} and {expected}x{outputs})"
    if input.ndim > 2 and input.shape[1:].numel() == expected:
        fix = "Make each example one row first: x.flatten(1), or nn.Flatten() before this layer."
    elif input.ndim == 1 and expected == 1:
        fix = "Make each number a row of its own: x.unsqueeze(1)."
    else:
        fix = f"If the input is right, make the layer nn.Linear({found}, {outputs})."
    rule = f"The layer takes rows of {expected} numbers, and the input's last dimension holds {found}."
    return explained(RuntimeError, phrase, table(input=input._shape, weight=weight._shape), f"{rule} {fix}")


@function(top_level=False)
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Zero each element with probability `p`, and scale up the rest so that the mean stays.

    >>> torch.nn.functional.dropout(torch.ones(3), p=1.0)
    tensor([0., 0., 0.])
    """
    require_probability(p)
    return _dropped(input, blank_like(input), p, inplace) if training and p and input.numel() else input


@function(top_level=False)
def dropout2d(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """As `dropout`, but a whole channel of an image is kept or dropped.

    >>> torch.nn.functional.dropout2d(torch.ones(1, 2, 1, 1), p=1.0).flatten()
    tensor([0., 0.])
    """
    require_probability(p)
    if not (training and p and input.numel()):
        return input
    if input.ndim < 2:
        raise RuntimeError("Feature dropout requires at least 2 dimensions in the input")
    return _dropped(input, input.new_empty(input._shape[:2] + (1,) * (input.ndim - 2)), p, inplace)


def _dropped(input: Tensor, blank: Tensor, p: float, inplace: bool) -> Tensor:
    factors = input.new_zeros(()) if p == 1 else blank.bernoulli_(1 - p).div_(1 - p)
    return input.mul_(factors) if inplace else input * factors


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
    if input.numel() and input._dtype in (dtypes.int32, dtypes.int64):
        _require_rows(input, len(weight))

    def derivative(grad: Tensor, input: Tensor) -> Tensor:
        sums = grad.new_zeros(shape).index_add_(0, input.reshape(-1), grad.reshape(input.numel(), shape[1]))
        if padding_idx is not None:
            sums[padding_idx] = 0
        return sums

    rows = weight.detach().index_select(0, input.reshape(-1)).view(*input._shape, shape[1]).detach()
    return record(rows, "EmbeddingBackward0", (weight, derivative), input=input)


def _require_rows(numbers: Tensor, rows: int) -> None:
    low, high = numbers._backend.bounds(numbers._array)
    if low < 0 or high >= rows:
        rule = f"The numbers run from {low} to {high}, and the table's {rows} rows are 0 to {rows - 1}."
        fix = f"Make the table larger: num_embeddings={high + 1}." if low >= 0 else "None may be negative."
        raise explained(IndexError, "index out of range in self", f"{rule} {fix}")


@function(top_level=False)
def normalize(input: Tensor, p: float = 2.0, dim: Dims = 1, eps: float = 1e-12) -> Tensor:
    """Divide each vector along `dim` by its length, or by `eps` if that is larger.

    >>> torch.nn.functional.normalize(torch.tensor([[3.0, 4.0]]))
    tensor([[0.6000, 0.8000]])
    """
    values = widened(input)
    directions = values / values.norm(p, dim, keepdim=True).clamp_min(eps).expand_as(input)
    return directions if values is input else renamed(directions.to(input._dtype), "DivBackward0")


@function()
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors: 1 if they point the same way, and 0 at a right angle.

    >>> torch.nn.functional.cosine_similarity(torch.tensor([[3.0, 4.0]]), torch.tensor([[1.0, 0.0]]))
    tensor([0.6000])
    """
    dtype = common_dtype(x1, x2)
    if not dtype.is_floating_point:
        raise explained(RuntimeError, "expected common dtype to be floating point", "Use x.float().")
    first, second = (normalize(widened(each.to(dtype)), 2, dim, eps) for each in broadcast_tensors(x1, x2))
    return (first * second).sum(dim, dtype=dtype)
