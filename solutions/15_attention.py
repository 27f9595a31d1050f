"""Model answers for chapter 15."""

import tensorlab as torch

F = torch.nn.functional


def next_token_batch(tokens, starts, length):
    """A column of starts plus a row of steps is a table of positions. The targets are one further on."""
    positions = starts[:, None] + torch.arange(length)
    return tokens[positions], tokens[positions + 1]


def embed_tokens(tokens, token_table, position_table):
    """The positions' vectors are `[time, width]`, so they stretch over the batch."""
    return token_table[tokens] + position_table[: tokens.shape[1]]


def mean_of_past(x):
    """Row `i` of the weights has `i + 1` equal entries. One such matrix serves the whole batch."""
    allowed = torch.ones(x.shape[1], x.shape[1]).tril()
    return (allowed / allowed.sum(1, keepdim=True)) @ x


def attend(queries, keys, values):
    """The last dimension of the scores runs over the keys, so that is where the weights add up to 1."""
    scores = queries @ keys.transpose(-2, -1) / queries.shape[-1] ** 0.5
    return scores.softmax(-1) @ values


def attend_to_past(queries, keys, values):
    """A score of 0 still gets weight. A score of `-inf` gets none, and the rest still add up to 1."""
    time, d = queries.shape[-2:]
    scores = queries @ keys.transpose(-2, -1) / d**0.5
    future = torch.ones(time, time).triu(1).bool()
    return scores.masked_fill(future, -torch.inf).softmax(-1) @ values


def attend_without_padding(queries, keys, values, lengths):
    """The mask is `[batch, 1, m]`: it differs between sentences, and is the same for all their queries."""
    scores = queries @ keys.transpose(-2, -1) / queries.shape[-1] ** 0.5
    padding = torch.arange(keys.shape[1]) >= lengths[:, None, None]
    return scores.masked_fill(padding, -torch.inf).softmax(-1) @ values


def predict_heads():
    """A product needs equal inner sizes: `[5, 4] @ [4, 5]` fits, and `[5, 4] @ [5, 4]` does not."""
    return {
        "x.view(2, 5, 3, 4).shape": [2, 5, 3, 4],
        "h.shape": [2, 3, 5, 4],
        "(h @ h.transpose(-2, -1)).shape": [2, 3, 5, 5],
        "(h @ h).shape": "RuntimeError",
        "h.transpose(1, 2).flatten(2).shape": [2, 5, 12],
    }


def split_into_heads(x, heads):
    """Cut the width where it lies, and only then move the heads in front of the time."""
    batch, time, width = x.shape
    return x.reshape(batch, time, heads, width // heads).transpose(1, 2)


def self_attention(x, w, heads):
    """The heads are only another batch dimension, so `attend_to_past` needs no change."""
    queries, keys, values = (x @ w["qkv.weight"].T + w["qkv.bias"]).chunk(3, -1)
    mixed = attend_to_past(
        split_into_heads(queries, heads), split_into_heads(keys, heads), split_into_heads(values, heads)
    )
    return mixed.transpose(1, 2).flatten(2) @ w["join.weight"].T + w["join.bias"]


def normalise_tokens(x, weight, bias):
    """`var` would divide by `width - 1`. The plain mean of the squares divides by `width`."""
    centred = x - x.mean(-1, keepdim=True)
    variance = (centred**2).mean(-1, keepdim=True)
    return centred / (variance + 1e-5).sqrt() * weight + bias


def transformer_block(x, w, heads):
    """Each half works on a normalised copy, and adds its result to the `x` that was not normalised."""
    x = x + self_attention(normalise_tokens(x, w["norm1.weight"], w["norm1.bias"]), w, heads)
    wide = normalise_tokens(x, w["norm2.weight"], w["norm2.bias"]) @ w["widen.weight"].T + w["widen.bias"]
    return x + F.gelu(wide, approximate="tanh") @ w["narrow.weight"].T + w["narrow.bias"]


def next_token_chances(logits, temperature, k):
    """Softmax of the `k` best gives their chances, and `scatter` puts each back at its own token."""
    last = logits[:, -1]
    best, tokens = last.topk(k)
    return torch.zeros_like(last).scatter(1, tokens, (best / temperature).softmax(1))


def gpt_logits(tokens, w, blocks, heads):
    """The table of tokens is used twice: to look vectors up, and to score them at the end."""
    x = embed_tokens(tokens, w["tokens.weight"], w["positions.weight"])
    for block in blocks:
        x = transformer_block(x, block, heads)
    return normalise_tokens(x, w["norm.weight"], w["norm.bias"]) @ w["tokens.weight"].T


def turn_gpt2_block(w):
    """The names do not say which to turn, as a layer norm has a `weight` too. The dimensions do."""
    return {name: tensor.T if tensor.ndim == 2 else tensor for name, tensor in w.items()}
