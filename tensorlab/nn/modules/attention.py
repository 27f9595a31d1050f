"""Attention with several heads, each of which looks at its own slice of the width."""

from __future__ import annotations

import math

from tensorlab.core import dtypes
from tensorlab.core.devices import DeviceLike
from tensorlab.core.errors import explained, table
from tensorlab.core.tensor import Tensor
from tensorlab.nn import functional, init
from tensorlab.nn.functional.attention import as_penalty
from tensorlab.nn.modules.layers import Linear
from tensorlab.nn.modules.module import Module
from tensorlab.nn.parameter import Parameter
from tensorlab.ops.creation.filled import empty, zeros
from tensorlab.ops.shapes.joining import cat


class NonDynamicallyQuantizableLinear(Linear):
    """A plain `Linear`, under the name that PyTorch prints for it here."""


class MultiheadAttention(Module):
    """Project the queries, keys and values, let each head attend, and project the joined heads.

    Inputs are [positions, batch, width], or [batch, positions, width] with `batch_first`. A bool mask is
    True where a query may NOT look: the opposite of `scaled_dot_product_attention`.

    >>> layer, x = torch.nn.MultiheadAttention(8, num_heads=2, batch_first=True), torch.ones(4, 5, 8)
    >>> output, weights = layer(x, x, x)
    >>> output.shape, weights.shape
    (torch.Size([4, 5, 8]), torch.Size([4, 5, 5]))
    """

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: DeviceLike | None = None,
        dtype: dtypes.dtype | None = None,
    ) -> None:
        super().__init__()
        if min(embed_dim, num_heads) < 1:
            raise ValueError("embed_dim and num_heads must be greater than 0")
        if embed_dim % num_heads:
            advice = f"Each of the {num_heads} heads gets an equal share of the width, which is {embed_dim}."
            raise explained(AssertionError, "embed_dim must be divisible by num_heads", advice)
        self.embed_dim, self.kdim, self.vdim = embed_dim, kdim or embed_dim, vdim or embed_dim
        self.num_heads, self.head_dim, self.dropout = num_heads, embed_dim // num_heads, dropout
        self.add_zero_attn, self.batch_first = add_zero_attn, batch_first

        def blank(*shape: int) -> Parameter:
            return Parameter(empty(shape, device=device, dtype=dtype))

        packed = self.kdim == self.vdim == embed_dim  # Then the three projections are one matrix.
        self.in_proj_weight = blank(3 * embed_dim, embed_dim) if packed else None
        self.q_proj_weight, self.k_proj_weight, self.v_proj_weight = (
            None if packed else blank(embed_dim, width) for width in (embed_dim, self.kdim, self.vdim)
        )
        weights = list(self.parameters())
        self.in_proj_bias = Parameter(zeros(3 * embed_dim, device=device, dtype=dtype)) if bias else None
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        for weight in weights:
            init.xavier_uniform_(weight)
        if self.out_proj.bias is not None:
            init.zeros_(self.out_proj.bias)
        self.bias_k, self.bias_v = (
            init.xavier_normal_(blank(1, 1, embed_dim)) if add_bias_kv else None for _ in "kv"
        )

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        if is_causal and attn_mask is None:
            raise RuntimeError("Need attn_mask if specifying the is_causal hint.")
        is_batch = query.ndim == 3
        inputs = self._positions_first(query, key, value)
        queries, keys, values = map(self._heads, self._projected(inputs))
        penalty = self._penalty(inputs, key_padding_mask, attn_mask, keys.size(-2), is_batch)
        dropout, weights = self.dropout if self.training else 0.0, None
        if need_weights:
            scores = (queries / math.sqrt(self.head_dim)) @ keys.mT
            weights = functional.dropout(
                (scores if penalty is None else scores + penalty).softmax(-1), dropout
            )
            mixed = weights @ values
            weights = weights.mean(1) if average_attn_weights else weights.view(weights.shape)
        else:
            mixed = functional.scaled_dot_product_attention(queries, keys, values, penalty, dropout)
        joined = mixed.permute(2, 0, 1, 3).reshape(-1, self.embed_dim)
        output = self.out_proj.forward(joined).view(inputs[0].shape)
        if not is_batch:
            return output.squeeze(1), None if weights is None else weights.squeeze(0)
        return output.transpose(0, 1) if self.batch_first else output, weights

    def _positions_first(self, *inputs: Tensor) -> list[Tensor]:
        query, key, value = inputs
        widths = self.embed_dim, self.kdim, self.vdim
        if query.ndim in (2, 3) and all(
            x.ndim == query.ndim and x.size(-1) == n for x, n in zip(inputs, widths, strict=True)
        ):
            if query.ndim == 2:
                laid_out = [each.unsqueeze(1) for each in inputs]
            else:
                laid_out = [each.transpose(0, 1) if self.batch_first else each for each in inputs]
            if laid_out[0].size(1) == laid_out[1].size(1) and key._shape[:-1] == value._shape[:-1]:
                return laid_out
        order = "batch, positions" if self.batch_first else "positions, batch"
        rule = f"Each is [{order}, width], with widths {list(widths)}, and each key has one value."
        rule += "" if self.batch_first else " If the batch comes first, make the layer with batch_first=True."
        shapes = table(query=query._shape, key=key._shape, value=value._shape)
        raise explained(
            AssertionError, f"was expecting embedding dimension of {self.embed_dim}", shapes, rule
        )

    def _projected(self, inputs: list[Tensor]) -> list[Tensor]:
        apart = self.q_proj_weight, self.k_proj_weight, self.v_proj_weight
        weights = apart if self.in_proj_weight is None else self.in_proj_weight.chunk(3)
        biases = [None] * 3 if self.in_proj_bias is None else self.in_proj_bias.chunk(3)
        queries, *remembered = map(functional.linear, inputs, weights, biases)  # type: ignore[arg-type]
        for at, learned in enumerate((self.bias_k, self.bias_v)):
            extra = [] if learned is None else [learned.expand(1, queries.size(1), -1)]
            extra += [queries.new_zeros(1, *queries.shape[1:])] if self.add_zero_attn else []
            remembered[at] = cat([remembered[at], *extra]) if extra else remembered[at]
        return [queries, *remembered]

    def _heads(self, projected: Tensor) -> Tensor:
        """[positions, batch, width] becomes [batch, heads, positions, a head's width]."""
        return projected.unflatten(2, (self.num_heads, self.head_dim)).permute(1, 2, 0, 3)

    def _penalty(
        self, inputs: list[Tensor], padding: Tensor | None, mask: Tensor | None, all_keys: int, is_batch: bool
    ) -> Tensor | None:
        """Both masks as one, to add to the scores."""
        (queries, batch), keys = inputs[0]._shape[:2], len(inputs[1])
        parts = []
        if padding is not None:
            _check_mask("key_padding_mask", padding, AssertionError, (batch, keys) if is_batch else (keys,))
            parts.append(padding.reshape(batch, 1, 1, keys))
        if mask is not None:
            _check_mask(
                "attn_mask", mask, RuntimeError, (queries, keys), (batch * self.num_heads, queries, keys)
            )
            parts.append(mask if mask.ndim == 2 else mask.unflatten(0, (batch, self.num_heads)))
        parts = [part if part.is_floating_point() else as_penalty(part, inputs[0]) for part in parts]
        return functional.pad(sum(parts[1:], parts[0]), (0, all_keys - keys)) if parts else None


def _check_mask(name: str, mask: Tensor, error: type[Exception], *shapes: tuple[int, ...]) -> None:
    if not mask.is_floating_point() and mask._dtype is not dtypes.bool:
        raise explained(
            AssertionError, f"only bool and floating types of {name} are supported", "Use mask.bool()."
        )
    if mask._shape not in shapes:
        expected = " or ".join(str(list(shape)) for shape in shapes)
        advice = "If the batch is the first dimension of your input, the layer needs batch_first=True."
        raise explained(
            error, f"The shape of {name} is {list(mask._shape)}, but should be {expected}.", advice
        )
