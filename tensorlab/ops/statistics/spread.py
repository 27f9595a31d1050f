"""How values are spread out, and how they vary together."""

from __future__ import annotations

from typing import Any

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import renamed
from tensorlab.core import dtypes, return_types
from tensorlab.core.errors import explained, table, warn
from tensorlab.core.numbers import as_number
from tensorlab.core.promotion import promote_types
from tensorlab.core.return_types import NamedTensors
from tensorlab.core.shapes import Dims, as_int, wrap_dim
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function, operation
from tensorlab.ops.statistics.extremes import extreme_values, require_elements
from tensorlab.ops.statistics.reductions import Reduction

ROUNDINGS = {"lower": Tensor.floor, "higher": Tensor.ceil, "nearest": Tensor.round}


@function()
def var_mean(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> tuple[Tensor, Tensor]:
    """`var` and `mean` together.

    >>> torch.var_mean(torch.tensor([2.0, 4.0, 6.0]))
    (tensor(4.), tensor(4.))
    """
    variance = input.var(dim, unbiased, keepdim, correction=correction)
    return _with_mean(variance, "VarMeanBackward0", input, dim, keepdim)


@function()
def std_mean(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> tuple[Tensor, Tensor]:
    """`std` and `mean` together.

    >>> torch.std_mean(torch.tensor([2.0, 4.0, 6.0]))
    (tensor(2.), tensor(4.))
    """
    deviation = input.std(dim, unbiased, keepdim, correction=correction)
    return _with_mean(deviation, "StdMeanBackward0", input, dim, keepdim)


def _with_mean(spread: Tensor, node: str, input: Tensor, dim: Any, keepdim: bool) -> tuple[Tensor, Tensor]:
    mean = input.mean(None if isinstance(dim, bool) else dim, keepdim)
    return renamed(spread, node), renamed(mean, node)


@operation(out=True)
def aminmax(input: Tensor, *, dim: int | None = None, keepdim: bool = False) -> NamedTensors:
    """The smallest and the largest value.

    >>> torch.tensor([4, 1, 9]).aminmax()
    torch.return_types.aminmax(
    min=tensor(1),
    max=tensor(9))
    """
    require_elements("aminmax", input, dim)
    dims = () if dim is None else as_int(dim, "dim")
    ends = [extreme_values(input, dims, keepdim, largest, "AminmaxBackward0") for largest in (False, True)]
    return return_types.aminmax(ends)


@operation(out=True)
def quantile(
    input: Tensor,
    q: float | Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    interpolation: str = "linear",
) -> Tensor:
    """The value that a share `q` of the elements lie below. Several shares make a new first dimension.

    Between two elements, `interpolation` is "linear", "lower", "higher", "nearest" or "midpoint".

    >>> torch.tensor([10.0, 20.0, 30.0]).quantile(torch.tensor([0.25, 0.5]))
    tensor([15., 20.])
    """
    shares = q if isinstance(q, Tensor) else input.new_tensor(as_number(q, "q"))
    _check_quantile(input, shares, interpolation)
    after = Reduction(input, None if dim is None else as_int(dim, "dim"), keepdim).after
    lines = (
        input.reshape(-1) if dim is None or not input._shape else input.movedim(wrap_dim(dim, input.ndim), -1)
    )
    lines = lines.sort().values.reshape(*after, lines.size(-1))
    last = lines.size(-1) - 1
    ranks = (shares * last).masked_fill(
        lines[..., -1:].isnan(), last
    )  # A nan sorts last, and spoils its line.
    if interpolation in ROUNDINGS:
        values = lines.gather(-1, ROUNDINGS[interpolation](ranks).long())
    else:
        below, above = (lines.gather(-1, each.long()) for each in (ranks.floor(), ranks.ceil()))
        values = below.lerp(above, 0.5 if interpolation == "midpoint" else ranks - ranks.detach().floor())
    return (values.unsqueeze_(0).transpose_(0, -1) if shares._shape else values).squeeze_(-1)


def _check_quantile(input: Tensor, shares: Tensor, interpolation: str) -> None:
    if input._dtype not in (dtypes.float32, dtypes.float64):
        phrase = "quantile() input tensor must be either float or double dtype"
        raise explained(RuntimeError, phrase, "Use x.float().quantile(q).")
    if not input.numel():
        raise RuntimeError("quantile() input tensor must be non-empty")
    if shares.ndim > 1 or shares._dtype is not input._dtype:
        raise RuntimeError(
            "quantile() q must be a scalar or 1D tensor, of the same dtype as the input tensor"
        )
    if not ((shares >= 0) & (shares <= 1)).all():
        phrase = f"quantile() q must be in the range [0, 1] but got {shares.tolist()}"
        raise explained(RuntimeError, phrase, "It is a share, not a percentage: the median is q=0.5.")
    if interpolation not in ("linear", "midpoint", *ROUNDINGS):
        raise RuntimeError(
            "quantile() interpolation must be one of linear, lower, higher, midpoint or nearest, "
            f"but got {interpolation}"
        )


@operation()
def cov(
    input: Tensor, *, correction: int = 1, fweights: Tensor | None = None, aweights: Tensor | None = None
) -> Tensor:
    """The covariance of each pair of rows. A row is a variable, and a column is one observation.

    `fweights` says how often each column was seen, and `aweights` how much it matters.

    >>> torch.cov(torch.tensor([[0.0, 1.0, 2.0], [4.0, 2.0, 0.0]]))
    tensor([[ 1., -2.],
            [-2.,  4.]])
    """
    if input.ndim > 2 or input._dtype is dtypes.bool:
        phrase = "cov(): expected input to have two or fewer dimensions, and to hold numbers"
        raise explained(RuntimeError, phrase, table(shape=input._shape, dtype=input._dtype))
    rows = input if input.ndim == 2 else input.reshape(1, input.numel())
    rows = rows if rows.is_floating_point() else rows.to(dtypes.get_default_dtype())
    weights = rows.new_ones(rows.size(1), dtype=dtypes.int64)
    for name, given in (("fweights", fweights), ("aweights", aweights)):
        if given is not None:
            _check_weights(name, given, len(weights))
            weights = weights * given
    dtype, rows = promote_types(rows._dtype, weights._dtype), widened(rows)
    total = weights.sum()
    if len(weights) and not total:
        raise RuntimeError("cov(): weights sum to zero, can't be normalized")
    divisor = total - as_int(correction, "correction") * (
        1 if aweights is None else (weights * aweights).sum() / total
    )
    if divisor <= 0:
        warn("cov(): degrees of freedom is <= 0: there are too few observations to measure a spread.")
    centred = rows - (rows * weights).sum(1, keepdim=True) / total
    return (centred @ (centred * weights).t() / divisor.clamp_min(0)).to(dtype).squeeze()


def _check_weights(name: str, weights: Tensor, count: int) -> None:
    if len(weights._shape) > 1 or weights.numel() != count:
        raise RuntimeError(
            f"cov(): expected {name} to have the same numel as there are observations ({count})"
        )
    if weights.is_floating_point() != (name == "aweights"):
        kind = "floating point" if name == "aweights" else "integral"
        raise RuntimeError(f"cov(): expected {name} to have {kind} dtype but got {weights._dtype}")
    if (weights < 0).any():
        raise RuntimeError(f"cov(): {name} cannot be negative")


@operation()
def corrcoef(input: Tensor) -> Tensor:
    """The correlation of each pair of rows: from -1, where one falls as the other rises, to 1.

    >>> torch.corrcoef(torch.tensor([[0.0, 1.0, 2.0], [4.0, 2.0, 0.0]]))
    tensor([[ 1., -1.],
            [-1.,  1.]])
    """
    covariance = cov(widened(input))
    dtype = input._dtype if input.is_floating_point() else covariance._dtype
    if not covariance._shape:
        return renamed((covariance / covariance).to(dtype), "DivBackward0")
    deviations = covariance.diagonal().sqrt()
    return (covariance / deviations[:, None] / deviations).to(dtype).clamp(-1, 1)
