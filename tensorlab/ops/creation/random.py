"""New tensors of random numbers. `samplers.py` does the drawing, and `generators.py` holds the seeds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tensorlab.autograd.derivatives import zero_slope
from tensorlab.autograd.graph import record
from tensorlab.core import dtypes
from tensorlab.core.arrays import blank_like, from_array, result_like
from tensorlab.core.broadcasting import joint_shape
from tensorlab.core.devices import DeviceLike, usable
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.errors import explained
from tensorlab.core.numbers import as_number, checked_scalar
from tensorlab.core.shapes import as_int, as_ints, checked_shape
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation
from tensorlab.forms.factories import factory
from tensorlab.ops.creation.filled import empty, empty_like
from tensorlab.ops.creation.generators import Generator, source_for


@factory(spread=True)
def rand(
    size: Sequence[int],
    *,
    generator: Generator | None = None,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Values spread evenly from 0 up to, but not including, 1.

    >>> _ = torch.manual_seed(0)
    >>> torch.rand(2, 3)
    tensor([[0.4963, 0.7682, 0.0885],
            [0.1320, 0.3074, 0.6341]])
    """
    return empty(size, dtype=dtype, device=device).uniform_(generator=generator)


@factory(spread=True)
def randn(
    size: Sequence[int],
    *,
    generator: Generator | None = None,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Values from the bell curve with mean 0 and standard deviation 1.

    >>> _ = torch.manual_seed(0)
    >>> torch.randn(3)
    tensor([ 1.5410, -0.2934, -2.1788])
    """
    return empty(size, dtype=dtype, device=device).normal_(generator=generator)


@factory()
def randint(
    low: Any = None,
    high: Any = None,
    size: Sequence[int] | None = None,
    *,
    generator: Generator | None = None,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Whole numbers from `low` up to, but not including, `high`. `low` may be left out, and is then 0.

    >>> _ = torch.manual_seed(0)
    >>> torch.randint(1, 7, (5,))
    tensor([3, 4, 6, 1, 2])
    """
    if size is None and isinstance(high, tuple | list):
        low, high, size = 0, low, high
    elif high is None:
        low, high = 0, low
    if size is None:
        raise explained(
            TypeError,
            "randint() received an invalid combination of arguments",
            "Give a size too: randint(1, 7, (5,)).",
        )
    blank = empty(as_ints(size, "size"), dtype=as_dtype(dtype, dtypes.int64), device=device)
    return blank.random_(low or 0, as_int(high, "high"), generator=generator)


@factory(out=False)
def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """`rand`, with the shape, dtype and device of another tensor.

    >>> torch.rand_like(torch.zeros(2, 3)).shape
    torch.Size([2, 3])
    """
    return empty_like(input, dtype=dtype, device=device).uniform_(generator=generator)


@factory(out=False)
def randn_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """`randn`, with the shape, dtype and device of another tensor.

    >>> torch.randn_like(torch.zeros(2, 3)).shape
    torch.Size([2, 3])
    """
    return empty_like(input, dtype=dtype, device=device).normal_(generator=generator)


@factory(out=False)
def randint_like(
    input: Tensor,
    low: int | None = None,
    high: int | None = None,
    *,
    generator: Generator | None = None,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """`randint`, with the shape, dtype and device of another tensor.

    >>> torch.randint_like(torch.zeros(3), 5, 6)
    tensor([5., 5., 5.])
    """
    low, high = (0, low) if high is None else (low or 0, high)
    blank = empty_like(input, dtype=dtype, device=device)
    return blank.random_(low, as_int(high, "high"), generator=generator)


@factory()
def randperm(
    n: int,
    *,
    generator: Generator | None = None,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """The numbers from 0 to n - 1, shuffled.

    >>> _ = torch.manual_seed(0)
    >>> torch.randperm(5)
    tensor([4, 0, 1, 3, 2])
    """
    place = usable(device)
    dtype = as_dtype(dtype, dtypes.int64)
    (count,) = checked_shape((as_int(n, "n"),))
    checked_scalar(max(count - 1, 0), dtype)
    return from_array(source_for(place, generator).permutation(count), dtype, place)


@operation(out=True)
def bernoulli(input: Tensor, p: float | None = None, *, generator: Generator | None = None) -> Tensor:
    """Coin flips: each element is the probability of getting a 1 in its place.

    >>> torch.bernoulli(torch.tensor([0.0, 1.0]))
    tensor([0., 1.])
    """
    flips = input.new_zeros(input._shape).bernoulli_(input.detach() if p is None else p, generator=generator)
    return record(flips, "BernoulliBackward0", (input, zero_slope))


@factory()
def normal(
    mean: Tensor | float,
    std: Tensor | float = 1.0,
    size: Sequence[int] | None = None,
    *,
    generator: Generator | None = None,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Values from bell curves. Give tensors for a mean and a width per element, or two numbers and a size.

    >>> torch.normal(torch.tensor([0.0, 100.0]), torch.zeros(2))
    tensor([  0., 100.])
    """
    tensors = [each for each in (mean, std) if isinstance(each, Tensor)]
    if bool(tensors) == (size is not None):
        phrase = "normal() received an invalid combination of arguments"
        raise explained(TypeError, phrase, "Give a size if both are numbers, and only then.")
    if size is not None:
        blank = empty(as_ints(size, "size"), dtype=dtype, device=device)
        return blank.normal_(as_number(mean, "mean"), as_number(std, "std"), generator=generator)
    first = tensors[0]
    if not first.is_floating_point():
        advice = f"It draws floats. Use {'mean' if first is mean else 'std'}.float()."
        raise dtypes.not_implemented_for("normal_", first._dtype, advice)
    draws = empty(joint_shape([each._shape for each in tensors]), dtype=first._dtype, device=first._device)
    if isinstance(std, Tensor):
        if not (std >= 0).all():
            raise RuntimeError("normal expects all elements of std >= 0.0")
        draws.normal_(generator=generator).mul_(std.detach())
        name = "NormalBackward3" if isinstance(mean, Tensor) else "NormalBackward2"
    else:
        draws.normal_(0, std, generator=generator)
        name = "NormalBackward1"
    draws.add_(mean.detach() if isinstance(mean, Tensor) else mean)
    return record(draws, name, *[(each, zero_slope) for each in tensors])


@operation(out=True)
def multinomial(
    input: Tensor, num_samples: int, replacement: bool = False, *, generator: Generator | None = None
) -> Tensor:
    """Draw positions, each as likely as its weight. Without `replacement`, none is drawn twice.

    >>> torch.multinomial(torch.tensor([0.0, 9.0]), 3, replacement=True)
    tensor([1, 1, 1])
    """
    weights, count = input.detach(), as_int(num_samples, "num_samples")
    _check_weights(weights, count, replacement)
    if not replacement or count == 1:  # A race: each position waits a random time, shorter if it is heavier.
        return (weights / blank_like(weights).exponential_(generator=generator)).topk(count).indices
    xp, source = weights._backend.xp, source_for(weights._device, generator)
    totals = xp.cumsum(weights.to(weights._dtype._working)._array.reshape(-1, weights.size(-1)), axis=1)
    draws = xp.empty((len(totals), count), "int64")
    for row, ends in enumerate(totals / totals[:, -1:]):  # Each position owns a stretch of [0, 1).
        draws[row] = xp.searchsorted(ends.astype("float64"), source.uniform(count, 53))
    return result_like(weights, draws.reshape(*weights._shape[:-1], count), dtypes.int64)


def _check_weights(weights: Tensor, count: int, replacement: bool) -> None:
    if weights.ndim not in (1, 2):
        raise explained(
            RuntimeError, "prob_dist must be 1 or 2 dim", "Give one row of weights, or a matrix of rows."
        )
    if not weights.is_floating_point():
        raise explained(
            RuntimeError, "multinomial only supports floating-point dtypes for input", "Use weights.float()."
        )
    if count <= 0 or (count > weights.size(-1) and not replacement):
        raise RuntimeError(
            f"cannot sample n_sample={count} from {weights.size(-1)}: "
            "it must be positive, and to exceed that needs replacement=True"
        )
    if not (weights.isfinite() & (weights >= 0)).all():
        raise RuntimeError("probability tensor contains either `inf`, `nan` or element < 0")
    if not (weights.sum(-1) > 0).all():
        raise RuntimeError("invalid multinomial distribution (sum of probabilities <= 0)")
