"""Other right answers for chapter 15."""

import math

import tensorlab as torch

F = torch.nn.functional


def next_token_batch(tokens, starts, length):
    pieces = tokens.unfold(0, length + 1, 1)[starts]
    return pieces[:, :-1], pieces[:, 1:]


def embed_tokens(tokens, token_table, position_table):
    chosen = F.one_hot(tokens, len(token_table)).to(token_table.dtype)
    return chosen @ token_table + position_table.index_select(0, torch.arange(tokens.size(1)))


def mean_of_past(x):
    return x.cumsum(1) / torch.arange(1, x.shape[1] + 1)[:, None]


def attend(queries, keys, values):
    scores = torch.einsum("...nd,...md->...nm", queries / math.sqrt(keys.size(-1)), keys)
    return torch.einsum("...nm,...me->...ne", scores.log_softmax(-1).exp(), values)


def attend_to_past(queries, keys, values):
    steps = torch.arange(keys.size(-2))
    scores = torch.where(steps <= steps[:, None], queries @ keys.mT * keys.size(-1) ** -0.5, -1e30)
    return F.softmax(scores, dim=-1) @ values


def attend_without_padding(queries, keys, values, lengths):
    real = (torch.arange(keys.size(1))[None] < lengths[:, None]).unsqueeze(1)
    return torch.bmm((queries.bmm(keys.mT) / keys.size(2) ** 0.5 + real.float().log()).softmax(2), values)


def split_into_heads(x, heads):
    return torch.stack(x.chunk(heads, 2), 1)


def self_attention(x, w, heads):
    slices = F.linear(x, w["qkv.weight"], w["qkv.bias"]).chunk(3 * heads, 2)
    found = [attend_to_past(*slices[head::heads]) for head in range(heads)]
    return F.linear(torch.cat(found, 2), w["join.weight"], w["join.bias"])


def normalise_tokens(x, weight, bias):
    variance, mean = x.var(2, unbiased=False, keepdim=True), x.mean(2, keepdim=True)
    return bias + weight * (x - mean) * torch.rsqrt(variance + 0.00001)


def transformer_block(x, w, heads):
    def layer(name):
        return w[f"{name}.weight"], w[f"{name}.bias"]

    thirds = F.linear(F.layer_norm(x, x.shape[2:], *layer("norm1")), *layer("qkv")).chunk(3, 2)
    mixed = F.scaled_dot_product_attention(*[split_into_heads(t, heads) for t in thirds], is_causal=True)
    x = x + F.linear(torch.cat(mixed.unbind(1), 2), *layer("join"))
    wide = F.linear(F.layer_norm(x, x.shape[2:], *layer("norm2")), *layer("widen"))
    return x + F.linear(torch.nn.GELU("tanh")(wide), *layer("narrow"))


def next_token_chances(logits, temperature, k):
    last = logits[:, -1, :] / temperature
    return last.masked_fill(last < last.sort(descending=True).values[:, k - 1 : k], -math.inf).softmax(-1)


def gpt_logits(tokens, w, blocks, heads):
    x = F.embedding(tokens, w["tokens.weight"]) + w["positions.weight"][: tokens.size(1)]
    for number in range(len(blocks)):
        x = transformer_block(x, blocks[number], heads)
    return F.linear(F.layer_norm(x, x.shape[2:], w["norm.weight"], w["norm.bias"]), w["tokens.weight"])


def turn_gpt2_block(w):
    return {name: w[name].t().contiguous() for name in w}
