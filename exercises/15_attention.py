"""How the exercises of chapter 15 are checked."""

from typing import Any

import numpy as np

import tensorlab as torch
from tensorlab.course.checking import (
    exercise,
    floats,
    forbid,
    indices,
    integer,
    no_loops,
    number,
    outcome,
    prediction,
    tensor,
)

F = torch.nn.functional
Weights = dict[str, np.ndarray]
NO_ATTENTION = forbid("scaled_dot_product_attention", "multi_head_attention_forward")


def _softmax(scores: np.ndarray) -> np.ndarray:
    positive = np.exp(scores - scores.max())
    return positive / positive.sum()


def _mixed(query: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    return _softmax(keys @ query / np.sqrt(len(query))) @ values


def _attention(queries: np.ndarray, keys: np.ndarray, values: np.ndarray, causal: bool) -> np.ndarray:
    if queries.ndim > 2:
        return np.stack([_attention(*each, causal) for each in zip(queries, keys, values, strict=True)])
    seen = [slice(at + 1 if causal else None) for at in range(len(queries))]
    return np.stack([_mixed(query, keys[s], values[s]) for query, s in zip(queries, seen, strict=True)])


def _layer(x: np.ndarray, w: Weights, name: str) -> np.ndarray:
    return x @ w[f"{name}.weight"].T + w[f"{name}.bias"]


def _self_attention(x: np.ndarray, w: Weights, heads: int) -> np.ndarray:
    slices = np.split(_layer(x, w, "qkv"), 3 * heads, -1)
    found = [_attention(*slices[head::heads], causal=True) for head in range(heads)]
    return _layer(np.concatenate(found, -1), w, "join")


def _normalised(x: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    return (
        np.apply_along_axis(lambda row: (row - row.mean()) / np.sqrt(row.var() + 1e-5), -1, x) * weight + bias
    )


def _norm(x: np.ndarray, w: Weights, name: str) -> np.ndarray:
    return _normalised(x, w[f"{name}.weight"], w[f"{name}.bias"])


def _block(x: np.ndarray, w: Weights, heads: int) -> np.ndarray:
    x = x + _self_attention(_norm(x, w, "norm1"), w, heads)
    wide = _layer(_norm(x, w, "norm2"), w, "widen")
    return x + _layer(wide / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (wide + 0.044715 * wide**3))), w, "narrow")


def _drawn(seed: int, *shape: int) -> np.ndarray:
    return np.random.default_rng([seed, *shape]).uniform(-1, 1, shape).round(2)


def _weights(width: int, seed: int = 0, only: tuple[str, ...] = ()) -> Weights:
    shapes = {"norm1": (width,), "qkv": (3 * width, width), "join": (width, width), "norm2": (width,)}
    shapes |= {"widen": (4 * width, width), "narrow": (width, 4 * width)}
    return {
        f"{name}.{part}": _drawn(100 * seed + 2 * at + offset, *shape[: 1 if offset else None])
        for at, (name, shape) in enumerate(shapes.items())
        for offset, part in enumerate(("weight", "bias"))
        if name in (only or shapes)
    }


# The batch, the time, the width and the heads.
_SIZES = [(1, 3, 4, 2), (2, 4, 6, 2), (3, 2, 6, 3), (2, 5, 3, 1), (1, 1, 4, 4), (2, 4, 4, 2), (2, 9, 12, 4)]


def _scores(queries, keys):
    return queries @ keys.transpose(-2, -1) / queries.shape[-1] ** 0.5


@exercise(
    cases=lambda rng, n: (rng.integers(0, 50, 2 * n + 4), rng.integers(0, n + 3, n + 2), n + 1),
    examples=[
        (np.arange(10, 16), np.array([2, 0]), 3),
        (np.array([7, 3, 9]), np.array([1, 1, 0]), 1),
        (np.array([5, 2, 8, 1]), np.array([0]), 3),
    ],
    difficulty=2,
    rules=[no_loops],
)
def next_token_batch(tokens: np.ndarray, starts: np.ndarray, length: int) -> tuple[np.ndarray, ...]:
    return tuple(np.stack([tokens[at + step : at + step + length] for at in starts]) for step in (0, 1))


next_token_batch.hints(
    "First make a table of positions, with a row for each start. Then index `tokens` with it.",
    "A column of starts plus the row `torch.arange(length)` stretches to that table.",
    "`positions = starts[:, None] + ___`, and then `tokens[positions], tokens[___]`.",
)


@next_token_batch.mistake("The targets are the next *tokens*. Add 1 to the positions, not to the tokens.")
def _(tokens, starts, length):
    inputs = tokens[starts[:, None] + torch.arange(length)]
    return inputs, inputs + 1


@next_token_batch.mistake(
    "The last target of each row went round to the row's first token. It comes from the text."
)
def _(tokens, starts, length):
    inputs = tokens[starts[:, None] + torch.arange(length)]
    return inputs, inputs.roll(-1, 1)


@exercise(
    inputs=[
        indices("batch time", "vocabulary"),
        floats("vocabulary width", requires_grad=True),
        floats("2*time width", requires_grad=True),
    ],
    examples=[(np.array([[1, 1]]), tensor([[1.0], [2.0]], requires_grad=True), np.array([[10.0], [20.0]]))],
    count=4,
    kind="build",
    rules=[no_loops, forbid("embedding")],
    backward=True,
)
def embed_tokens(tokens: np.ndarray, token_table: np.ndarray, position_table: np.ndarray) -> np.ndarray:
    return np.array(
        [[token_table[token] + position_table[at] for at, token in enumerate(row)] for row in tokens]
    )


embed_tokens.hints(
    "There are two tensors to add: one of shape `[batch, time, width]`, and one of `[time, width]`.",
    "Index the first table with `tokens`. From the second, take as many rows as there are positions.",
    "`token_table[___] + position_table[:___]`",
)
embed_tokens.mistake(
    lambda tokens, token_table, position_table: token_table[tokens],
    "The positions' vectors have not been added.",
)
embed_tokens.mistake(
    lambda tokens, token_table, position_table: token_table[tokens] + position_table[-tokens.shape[1] :],
    "Those are the last rows of `position_table`. Positions are counted from its first row.",
)


@exercise(inputs=floats("batch time width"), rules=[no_loops])
def mean_of_past(x: np.ndarray) -> np.ndarray:
    return np.stack([x[:, : at + 1].mean(1) for at in range(x.shape[1])], 1)


mean_of_past.hints(
    "Make the `[time, time]` table of weights from the picture, for any number of positions.",
    "`tril` gives the triangle. Divide each row by its sum. `@` stretches one matrix over the batch.",
    "`allowed = torch.ones(time, time).tril()`, and then `(allowed / ___) @ x`.",
)
mean_of_past.mistake(lambda x: x.cumsum(1), "Those are sums. Divide each by how many positions it holds.")
mean_of_past.mistake(
    lambda x: x.cumsum(1) / x.shape[1],
    "Early positions have fewer vectors, so each row needs its own divisor.",
)


@mean_of_past.mistake(
    "Each *row* of the weights must add up to 1. The sums need `keepdim=True` to stay a column."
)
def _(x):
    allowed = torch.ones(x.shape[1], x.shape[1]).tril()
    return (allowed / allowed.sum(1)) @ x


_TRACKED_VALUES = tensor(np.eye(2), requires_grad=True)
_LARGE_SCORES = {
    "the scores are large": [(np.array([[30.0], [-30.0]]), np.array([[9.0], [8.9]]), _TRACKED_VALUES)]
}


@exercise(
    inputs=[floats(f"... {dims}", -2, 2, requires_grad=True) for dims in ("n d", "m d", "m e")],
    ranks=[1, 0, 2],
    special=_LARGE_SCORES,
    count=4,
    kind="build",
    difficulty=2,
    rules=[no_loops, NO_ATTENTION],
    backward=True,
)
def attend(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    return _attention(queries, keys, values, causal=False)


attend.hints(
    "Three steps: the scores, of shape `[..., n, m]`, then the weights, and then the weighted mean.",
    "`.T` is only for a matrix. `transpose(-2, -1)` leaves a batch alone, and so does `softmax(-1)`.",
    "`scores = queries @ ___ / queries.shape[-1] ** 0.5`, and then `scores.softmax(___) @ values`.",
)
attend.mistake(
    lambda queries, keys, values: (queries @ keys.transpose(-2, -1)).softmax(-1) @ values,
    "The scores have not been divided by the square root of `d`.",
)
attend.mistake(
    lambda queries, keys, values: _scores(queries, keys).softmax(-2) @ values,
    "That softmax runs over the queries. Each query's weights must add up to 1 over the keys.",
)
attend.mistake(
    lambda queries, keys, values: _scores(queries, keys) @ values,
    "The scores are not weights yet. They need a softmax.",
)


@exercise(
    inputs=[floats(f"... time {last}", -2, 2, requires_grad=True) for last in "dde"],
    ranks=[1, 0, 2],
    special=_LARGE_SCORES
    | {
        "a score is 0, or far below it": [
            (np.array([[-2e3], [0.0]]), np.array([[9.0], [-1.0]]), _TRACKED_VALUES)
        ]
    },
    count=4,
    kind="repair",
    difficulty=2,
    rules=[no_loops, NO_ATTENTION],
    backward=True,
)
def attend_to_past(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    return _attention(queries, keys, values, causal=True)


def _triangle(queries):
    return torch.ones(queries.shape[-2], queries.shape[-2]).tril()


attend_to_past.hints(
    "The hidden scores become 0. What weight does softmax give to a score of 0?",
    "Put `-inf` in those places, with `masked_fill`. It takes a bool mask that is True for the future.",
    "`future = torch.ones(time, time).triu(___).bool()`, and then `scores.masked_fill(future, ___)`.",
)
attend_to_past.mistake(
    lambda queries, keys, values: (_scores(queries, keys).softmax(-1) * _triangle(queries)) @ values,
    "The mask comes after the softmax, so the weights no longer add up to 1, and still depend on the future.",
)


@attend_to_past.mistake(
    "That hides the past, and shows the future. The mask must be True *above* the diagonal."
)
def _(queries, keys, values):
    return _scores(queries, keys).masked_fill(_triangle(queries).T == 0, -torch.inf).softmax(-1) @ values


@attend_to_past.mistake(
    "Position 0 has no key left, which gives `nan`. A position may see itself: use `triu(1)`."
)
def _(queries, keys, values):
    return _scores(queries, keys).masked_fill(_triangle(queries).T == 1, -torch.inf).softmax(-1) @ values


@exercise(
    inputs=[
        *(floats(f"batch {dims}", -2, 2) for dims in ("n d", "m d", "m e")),
        indices("batch", "m").then(lambda below: below + 1),
    ],
    special={
        "the padding has a far higher score than the real keys": [
            (np.array([[[30.0]]]), np.array([[[-9.0], [-8.9], [9.0]]]), np.eye(3)[None], np.array([2]))
        ]
    },
    difficulty=2,
    rules=[no_loops, NO_ATTENTION],
)
def attend_without_padding(
    queries: np.ndarray, keys: np.ndarray, values: np.ndarray, lengths: np.ndarray
) -> np.ndarray:
    sentences = zip(queries, keys, values, lengths, strict=True)
    return np.stack([_attention(q, k[:length], v[:length], causal=False) for q, k, v, length in sentences])


def _hiding(queries, keys, values, hidden, score=-torch.inf):
    return _scores(queries, keys).masked_fill(hidden, score).softmax(-1) @ values


attend_without_padding.hints(
    "The scores are `[batch, n, m]`. The mask depends on the sentence and the key, but not on the query.",
    "Compare the keys' positions, `torch.arange(m)`, with `lengths`, stretched to `[batch, 1, 1]`.",
    "`padding = torch.arange(m) >= lengths[:, ___, ___]`, and then `masked_fill`, as for the future.",
)
attend_without_padding.mistake(
    lambda q, k, v, lengths: _hiding(q, k, v, torch.arange(k.shape[1]) > lengths[:, None, None]),
    "One key too many is used. With a length of 2, the real positions are 0 and 1.",
)
attend_without_padding.mistake(
    lambda q, k, v, lengths: _hiding(q, k, v, torch.arange(k.shape[1]) >= lengths[:, None, None], 0),
    "A score of 0 still gets weight. Use `-torch.inf`.",
)


@prediction()
def predict_heads() -> dict[str, Any]:
    x = torch.zeros(2, 5, 12)
    h = x.view(2, 5, 3, 4).transpose(1, 2)
    return {
        "x.view(2, 5, 3, 4).shape": list(x.view(2, 5, 3, 4).shape),
        "h.shape": list(h.shape),
        "(h @ h.transpose(-2, -1)).shape": outcome(lambda: list((h @ h.transpose(-2, -1)).shape)),
        "(h @ h).shape": outcome(lambda: list((h @ h).shape)),
        "h.transpose(1, 2).flatten(2).shape": outcome(lambda: list(h.transpose(1, 2).flatten(2).shape)),
    }


predict_heads.hints(
    "`transpose(1, 2)` swaps two sizes. In `@`, the last two dimensions are the matrices.",
    "Each matrix of `h` is `[5, 4]`. A product needs the two inner sizes to be equal.",
    "`flatten(2)` merges dimension 2 with all those after it: here, 3 and 4.",
)
predict_heads.mistake(
    {"(h @ h.transpose(-2, -1)).shape": [2, 3, 4, 4]},
    "The inner size, 4, is the one that is added up. There is a score for each pair of positions.",
)
predict_heads.mistake(
    {"(h @ h).shape": [2, 3, 5, 4]}, "That would be `h * h`. For `[5, 4] @ [5, 4]`, the inner sizes differ."
)


@exercise(
    cases=lambda rng, n: (rng.uniform(-5, 5, (n, n + 3, (n + 1) * (n + 2))).round(2), n + 1),
    examples=[(_drawn(0, *sizes[:3]), sizes[3]) for sizes in _SIZES],
    count=3,
    rules=[no_loops],
)
def split_into_heads(x: np.ndarray, heads: int) -> np.ndarray:
    return np.stack(np.split(x, heads, 2), 1)


split_into_heads.hints(
    "Two steps: cut the last dimension in two, and then move the heads in front of the time.",
    "`reshape` does the cutting, and keeps the order of the numbers. `transpose` does the moving.",
    "`x.reshape(batch, time, heads, ___).transpose(___, ___)`",
)
split_into_heads.mistake(
    lambda x, heads: x.reshape(len(x), heads, x.shape[1], -1),
    "The shape is right, but `reshape` alone gives head 0 the first *positions*. It needs a transpose.",
)
split_into_heads.mistake(
    lambda x, heads: x.reshape(*x.shape[:2], heads, -1), "The heads must come before the time."
)


def _attention_with(x, w, heads, *, causal=True, turn=True, scale=None):
    q, k, v = (
        third.unflatten(2, (heads, -1)).transpose(1, 2)
        for third in F.linear(x, w["qkv.weight"], w["qkv.bias"]).chunk(3, 2)
    )
    scores = _scores(q, k) if scale is None else q @ k.transpose(-2, -1) * scale
    mixed = scores.masked_fill((_triangle(q) == 0) & causal, -torch.inf).softmax(-1) @ v
    return F.linear(
        (mixed.transpose(1, 2) if turn else mixed).reshape(x.shape), w["join.weight"], w["join.bias"]
    )


@exercise(
    examples=[
        (2 * _drawn(1, *sizes[:3]), _weights(sizes[2], only=("qkv", "join") * (at % 3 < 2)), sizes[3])
        for at, sizes in enumerate(_SIZES)
    ],
    kind="build",
    difficulty=3,
    rules=[NO_ATTENTION],
)
def self_attention(x: np.ndarray, w: Weights, heads: int) -> np.ndarray:
    return _self_attention(x, w, heads)


self_attention.hints(
    "Follow the table, one line for each step, and print the shape after each.",
    "`chunk(3, -1)` is step 2, `split_into_heads` is step 3, and `attend_to_past` is step 4.",
    'Step 5 undoes step 3: `mixed.transpose(1, 2).flatten(___)`. Then `@ w["join.weight"].T + ___`.',
)
self_attention.mistake(
    lambda x, w, heads: _attention_with(x, w, heads, causal=False),
    "Positions can see the future. Use `attend_to_past`, and not `attend`.",
)
self_attention.mistake(
    lambda x, w, heads: _attention_with(x, w, heads, turn=False),
    "Before you merge the heads, move them back behind the time, with `transpose(1, 2)`.",
)
self_attention.mistake(
    lambda x, w, heads: _attention_with(x, w, heads, scale=x.shape[-1] ** -0.5),
    "The scores are divided by the root of the whole width. Use the width of one head.",
)


@exercise(
    inputs=[floats("batch time width"), floats("width"), floats("width")],
    special={
        "a vector's numbers are equal, or nearly so": [
            (
                np.array([[[2.0, 2.0, 2.0], [0.0, 0.004, -0.002]]]),
                np.array([1.0, 2, 3]),
                np.array([4.0, 5, 6]),
            )
        ]
    },
    kind="build",
    rules=[no_loops, forbid("layer_norm", "batch_norm")],
)
def normalise_tokens(x: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    return _normalised(x, weight, bias)


def _centred(x):
    return x - x.mean(-1, keepdim=True)


normalise_tokens.hints(
    "Each vector needs its own mean and variance, so both are taken along the last dimension.",
    "Use `keepdim=True`, so that they stretch back. The small number goes inside the square root.",
    "`centred / (___ + 1e-5).sqrt() * weight + ___`",
)
normalise_tokens.mistake(
    lambda x, weight, bias: _centred(x) / (x.var(-1, keepdim=True) + 1e-5).sqrt() * weight + bias,
    "`var` divides by `width - 1`. Layer norm divides by `width`: give `var` the setting `correction=0`.",
)
normalise_tokens.mistake(
    lambda x, weight, bias: _centred(x) / (x.std(-1, correction=0, keepdim=True) + 1e-5) * weight + bias,
    "Add the small number to the variance, before the square root.",
)


def _block_with(x, w, heads, *, keep=True, gelu="tanh", second="norm2"):
    def layer(name):
        return w[f"{name}.weight"], w[f"{name}.bias"]

    normalised = F.layer_norm(x, x.shape[2:], *layer("norm1"))
    x = (x if keep else normalised) + _attention_with(normalised, w, heads)
    normalised = F.layer_norm(x, x.shape[2:], *layer(second))
    bent = F.gelu(F.linear(normalised, *layer("widen")), approximate=gelu)
    return (x if keep else normalised) + F.linear(bent, *layer("narrow"))


@exercise(
    examples=[(2 * _drawn(2, *sizes[:3]), _weights(sizes[2]), sizes[3]) for sizes in _SIZES],
    kind="build",
    difficulty=2,
)
def transformer_block(x: np.ndarray, w: Weights, heads: int) -> np.ndarray:
    return _block(x, w, heads)


transformer_block.hints(
    "Write the two lines of the statement. The second uses the `x` that the first made.",
    '`norm1(x)` is `normalise_tokens(x, w["norm1.weight"], w["norm1.bias"])`.',
    '`x = x + self_attention(___, w, heads)`. Then `F.linear(___, w["widen.weight"], w["widen.bias"])`.',
)
transformer_block.mistake(
    lambda x, w, heads: _block_with(x, w, heads, keep=False),
    "Each half adds its result to the `x` from *before* the layer norm. Do not overwrite that `x`.",
)
transformer_block.mistake(
    lambda x, w, heads: _block_with(x, w, heads, gelu="none"),
    'That is the exact GELU, which is very close. GPT-2 needs `approximate="tanh"`.',
)
transformer_block.mistake(
    lambda x, w, heads: _block_with(x, w, heads, second="norm1"),
    "The second half has its own layer norm, `norm2`.",
)


@exercise(
    inputs=[floats("batch time vocabulary"), number(0.3, 2), integer(1, "vocabulary")],
    special={
        "the temperature is very low": [(np.array([[[5.0, 4.99, -3.0, 4.98]]]), 0.01, 2)],
        "the logits are far below 0, as GPT-2's are": [(np.array([[[-130.0, -131.0, -129.0]]]), 0.8, 2)],
    },
    difficulty=2,
    rules=[no_loops],
)
def next_token_chances(logits: np.ndarray, temperature: float, k: int) -> np.ndarray:
    chances = np.zeros(logits[:, -1].shape)
    for row, last in zip(chances, logits[:, -1], strict=True):
        best = np.argsort(-last)[:k]
        row[best] = _softmax(last[best] / temperature)
    return chances


def _only_best(last, k):
    return last.masked_fill(last < last.topk(k).values[:, -1:], -torch.inf)


next_token_chances.hints(
    "Take the last position first, which gives `[batch, vocabulary]`. Hiding a token is like hiding a key.",
    "`topk(k)` gives the best logits of each row. Whatever is below the last of them gets `-inf`.",
    "`lowest = last.topk(k).values[:, -1:]`, then `(last.masked_fill(___, -torch.inf) / ___).softmax(1)`.",
)
next_token_chances.mistake(
    lambda logits, temperature, k: (_only_best(logits[:, -1], k) * temperature).softmax(1),
    "The logits are *divided* by the temperature.",
)
next_token_chances.mistake(
    lambda logits, temperature, k: (_only_best(logits[:, 0], k) / temperature).softmax(1),
    "Those are the chances after the first position. The next token comes after the last.",
)
next_token_chances.mistake(
    lambda logits, temperature, k: (
        (logits[:, -1] / temperature).softmax(1) * _only_best(logits[:, -1], k).isfinite()
    ),
    "The chances no longer add up to 1. Hide the other tokens before the softmax.",
)


def _model(batch: int, time: int, width: int, heads: int, depth: int) -> tuple[Any, ...]:
    shapes = {"tokens.weight": (7, width), "positions.weight": (time + depth % 3, width)}
    shapes |= {"norm.weight": (width,), "norm.bias": (width,)}
    w = {name: _drawn(at + 3, *shape) for at, (name, shape) in enumerate(shapes.items())}
    tokens = np.random.default_rng(depth).integers(0, 7, (batch, time))
    return tokens, w, [_weights(width, seed + 1) for seed in range(depth)], heads


def _logits_with(tokens, w, blocks, heads, *, norm=True, chain=True):
    x = first = w["tokens.weight"][tokens] + w["positions.weight"][: tokens.shape[1]]
    for block in blocks:
        x = _block_with(x if chain else first, block, heads)
    return (F.layer_norm(x, x.shape[2:], w["norm.weight"], w["norm.bias"]) if norm else x) @ w[
        "tokens.weight"
    ].T


@exercise(
    examples=[_model(*sizes, depth) for sizes, depth in zip(_SIZES, (0, 1, 2, 3, 1, 2), strict=False)],
    kind="build",
    difficulty=2,
    tolerance=(1e-4, 1e-4),
)
def gpt_logits(tokens: np.ndarray, w: Weights, blocks: list[Weights], heads: int) -> np.ndarray:
    x = np.array(
        [
            [w["tokens.weight"][token] + w["positions.weight"][at] for at, token in enumerate(row)]
            for row in tokens
        ]
    )
    for block in blocks:
        x = _block(x, block, heads)
    return _norm(x, w, "norm") @ w["tokens.weight"].T


gpt_logits.hints(
    "Follow `GPT.forward`: embed, pass through each block, normalise, and score.",
    "You have functions for three of those: `embed_tokens`, `transformer_block` and `normalise_tokens`.",
    '`for block in blocks: x = transformer_block(x, ___, heads)`. At the end, `___ @ w["tokens.weight"].T`.',
)
gpt_logits.mistake(
    lambda *given: _logits_with(*given, norm=False), "There is one more layer norm, after the last block."
)
gpt_logits.mistake(
    lambda *given: _logits_with(*given, chain=False), "Each block takes the result of the block before it."
)


@exercise(
    examples=[
        ({name: values.T.copy() for name, values in _weights(width, only=only).items()},)
        for width, only in [(1, ("qkv",)), (2, ("norm1", "join")), (2, ()), (3, ())]
    ]
)
def turn_gpt2_block(w: Weights) -> Weights:
    return {name: values.T for name, values in w.items()}


turn_gpt2_block.hints(
    "Make a new dict, with one entry for each entry of `w`.",
    "`w.items()` gives each name with its tensor. `tensor.ndim` tells a matrix from a vector.",
    "`{name: ___ if tensor.ndim == 2 else ___ for name, tensor in w.items()}`",
)
turn_gpt2_block.mistake(
    lambda w: {name: each.reshape(each.shape[::-1]) for name, each in w.items()},
    "`reshape` gives the right shape, but keeps the numbers in their old order. Use a transpose.",
)
turn_gpt2_block.mistake(
    lambda w: {name: each if each.shape[0] == each.shape[-1] else each.T for name, each in w.items()},
    "The square weight has the right shape both ways, but it must be transposed too.",
)
