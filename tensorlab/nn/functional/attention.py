"""Attention: each query takes a weighted mean of the values. The keys that are most like it weigh most."""

from __future__ import annotations

import math

from tensorlab.autograd.derivatives import widened
from tensorlab.autograd.graph import is_tracked, renamed
from tensorlab.core import dtypes
from tensorlab.core.arrays import blank_like
from tensorlab.core.errors import explained, table
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.nn.functional.layers import dropout


@function(top_level=False)
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """`softmax(query @ key.mT / sqrt(width)) @ value`. Each is [..., positions, width].

    A bool mask is True where a query may look. A float mask is added to the scores. With `is_causal`, no
    query looks at a later position. With `enable_gqa`, several heads of queries share a head of keys.

    >>> same, values = torch.zeros(3, 2), torch.tensor([[3.0], [5.0], [10.0]])
    >>> torch.nn.functional.scaled_dot_product_attention(same, same, values, is_causal=True)
    tensor([[3.],
            [4.],
            [6.]])
    """
    _check(query, key, value, attn_mask)
    if enable_gqa:
        key, value = (each.repeat_interleave(query.size(-3) // each.size(-3), -3) for each in (key, value))
    scale = 1 / math.sqrt(query._shape[-1] or 1) if scale is None else scale
    scores = (widened(query) * scale) @ widened(key).mT
    if is_causal:
        scores = scores + scores.new_full(scores._shape[-2:], -math.inf).triu(1)
    weights = scores.softmax(-1) if attn_mask is None else _masked_softmax(scores, attn_mask)
    mixed = (dropout(weights, dropout_p) @ widened(value)).to(query._dtype)
    if _is_one_step_in_pytorch(query, key, value) and not dropout_p and not is_tracked(attn_mask):
        return renamed(blank_like(query).copy_(mixed), "ScaledDotProductFlashAttentionForCpuBackward0")
    return mixed


def as_penalty(forbidden: Tensor, like: Tensor) -> Tensor:
    """A mask to add to the scores: -inf where it is True, which `softmax` turns into a weight of 0."""
    return like.new_zeros(forbidden._shape).masked_fill(forbidden, -math.inf)


def _masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """A query that may look nowhere gets weights of 0, where `softmax` alone would give nan."""
    scores = scores + (as_penalty(~mask, scores) if mask._dtype is dtypes.bool else mask)
    blind = (scores == -math.inf).all(-1, keepdim=True)
    return scores.masked_fill(blind, 0).softmax(-1).masked_fill(blind, 0)


def _is_one_step_in_pytorch(query: Tensor, key: Tensor, value: Tensor) -> bool:
    """Its result is then laid out as the query is, and code that joins the heads by `view` relies on it."""
    alike = query._shape[:2] == key._shape[:2] and key._shape == value._shape
    return query.ndim == 4 and alike and query.numel() > 0 and query._strides[-1] == 1


def _check(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None) -> None:
    if not query._dtype is key._dtype is value._dtype:
        shown = table(query=query._dtype, key=key._dtype, value=value._dtype)
        raise explained(RuntimeError, "Expected query, key, and value to have the same dtype", shown)
    if not query.is_floating_point():
        raise explained(
            RuntimeError, f"expected scalar type Float but found {query._dtype._label}", "Use x.float()."
        )
    shapes = dict(query=query._shape, key=key._shape, value=value._shape)
    if (
        min(map(len, shapes.values())) < 2
        or query._shape[-1] != key._shape[-1]
        or key.size(-2) != value.size(-2)
    ):
        rule = "Each is [..., positions, width]. Queries and keys have one width, and each key has one value."
        raise explained(
            RuntimeError, "Expected query, key, and value to have sizes that match", table(**shapes), rule
        )
    if mask is not None and mask._dtype not in (dtypes.bool, dtypes.float32, query._dtype):
        phrase = (
            f"Expected attn_mask dtype to be bool or float or to match query dtype, but got {mask._dtype}"
        )
        raise explained(RuntimeError, phrase, "For a mask of zeros and ones, use mask.bool().")
