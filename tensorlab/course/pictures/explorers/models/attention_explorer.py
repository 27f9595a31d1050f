"""Attention weights over a sentence: who looks at whom."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.drawing import MARK, SMALL, Box, Drawing
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch

SENTENCE = "the cat saw the dog and the cat ran"
MAX_WORDS, MAX_TOKENS = 12, 24
CELL = 22
OWN_WORD, OWN_PLACE = "torch.eye({kinds})[tokens]", "torch.eye({count})"
# What each word may look for, as its query and its key.
AIMS = {
    "the same word": (OWN_WORD, OWN_WORD),
    "the word just before it": (f"{OWN_PLACE}.roll(1, 0).tril()", OWN_PLACE),
    "the first word": (f"{OWN_PLACE}[[0] * {{count}}]", OWN_PLACE),
    "what followed the same word": (OWN_WORD, f"torch.eye({{count}}).roll(1, 0).tril() @ {OWN_WORD}"),
}


def attention(sentence: str | Sequence[str] = SENTENCE, weights: Any = None) -> None:
    """See where each word of a sentence looks, with queries and keys that are made by hand.

    To see a model's own, give `weights` of shape [heads, time, time], and the text or its list of tokens.
    """
    if weights is not None:
        return _learned(list(sentence), weights.detach().cpu().double().numpy())
    inputs = {
        "sentence": controls.entry(
            "sentence", sentence if isinstance(sentence, str) else " ".join(sentence), 420
        ),
        "aim": controls.menu("each word looks for", list(AIMS), "the same word"),
        "causal": controls.switch("hide the future", False),
        "strength": controls.slider("strength", 4, 10),
        "query": controls.slider("query", 1),
    }
    return launch("attention", scene, inputs)


def scene(torch: Any, sentence: str, aim: str, causal: bool, strength: int, query: int) -> Scene:
    words = sentence.split()
    if not 1 <= len(words) <= MAX_WORDS:
        raise entries.BadEntry(f"sentence: write from 1 to {MAX_WORDS} words, with spaces between them.")
    kinds, count = list(dict.fromkeys(words)), len(words)
    queries, keys = (each.format(kinds=len(kinds), count=count) for each in AIMS[aim])
    code = f"tokens = torch.tensor({[kinds.index(word) for word in words]})\n"
    code += f"queries = {strength} * {queries}\nkeys = {keys}\nscores = queries @ keys.T\n"
    if causal:
        code += f"scores = scores.masked_fill(torch.ones({count}, {count}).triu(1).bool(), -torch.inf)\n"
    code += "weights = scores.softmax(-1)"
    return _shown(code, words, execute(code, torch)[0]["weights"].cpu().double().numpy(), query)


def _learned(tokens: list[str], weights: np.ndarray) -> None:
    if weights.shape[1:] != (len(tokens),) * 2 or not weights.size or not np.isfinite(weights).all():
        raise ValueError(
            f"For {len(tokens)} tokens, weights must be finite, "
            f"of shape [heads, {len(tokens)}, {len(tokens)}]. Their shape is {list(weights.shape)}."
        )
    if len(tokens) > MAX_TOKENS:
        raise ValueError(f"At most {MAX_TOKENS} tokens fit in the picture, and there are {len(tokens)}.")
    inputs = {
        "head": controls.slider("head", 0, len(weights) - 1),
        "query": controls.slider("query", len(tokens) - 1),
    }
    launch("learned attention", partial(_head, tokens, weights), inputs)


def _head(tokens: list[str], weights: np.ndarray, torch: Any, head: int, query: int) -> Scene:
    return _shown(f"weights[{head}]", [str(each).replace(" ", "␣") for each in tokens], weights[head], query)


def _shown(code: str, tokens: list[str], weights: np.ndarray, query: int) -> Scene:
    query, tokens = min(query, len(tokens) - 1), [draw.shorten(each.replace("`", "'"), 9) for each in tokens]
    percents = (100 * weights + 1e-4).round().astype(int)  # An exact half rounds alike in both libraries.
    row = percents[query]
    most = ", ".join(f"`{tokens[at]}` at {at}" for at in np.flatnonzero(row == row.max()))
    note = f"`{tokens[query]}` at position {query} gives its largest weight, {row.max()}%, to {most}."
    pictures = [[_sentence(tokens, row, query)], [_table(tokens, percents, query)]]
    return Scene(code, pictures, note, slider_lengths={"query": len(tokens)})


def _shade(box: Box, percent: int, **attributes: object) -> str:
    opacity = round(0.04 + 0.7 * min(max(percent, 0), 100) / 100, 2)
    return draw.rectangle(box, draw.dimension_colour(0), opacity, 3, **attributes)


def _sentence(tokens: list[str], row: np.ndarray, query: int) -> Drawing:
    """The sentence as this one query sees it."""
    chips = []
    for at, (token, percent) in enumerate(zip(tokens, row, strict=True)):
        box = Box(1, 1, max(draw.text_width(token) + 10, 30), 26)
        svg = _shade(box, percent, stroke=MARK if at == query else None, stroke_width=2)
        svg += draw.text(*box.point(), token) + draw.text(box.point()[0], 38, f"{percent}%", size=SMALL)
        chips.append(Drawing(box.width + 2, 46, svg))
    return draw.flow(chips, gap=3).described(
        f"Query {query} weighs {' '.join(tokens)} by {row.tolist()} percent"
    )


def _table(tokens: list[str], percents: np.ndarray, query: int) -> Drawing:
    """Every query: one row each."""
    widest = max(draw.text_width(token, SMALL) for token in tokens)
    left, top, step = widest + 8, 18, min(max(widest + 4, CELL + 4), 44)
    svg = ""
    for at, token in enumerate(tokens):
        svg += draw.text(left + (at + 0.5) * step, 8, draw.shorten(token, 6), size=SMALL)
        svg += draw.text(left - 6, top + (at + 0.5) * CELL, token, size=SMALL, anchor="end", bold=at == query)
    for (row, column), percent in np.ndenumerate(percents):
        if percent:
            box = Box(left + column * step + 1, top + row * CELL + 1, step - 2, CELL - 2)
            svg += _shade(box, percent) + draw.text(*box.point(), str(percent), size=10)
    width = len(tokens) * step
    svg += draw.rectangle(Box(left, top + query * CELL, width, CELL), MARK, 0, stroke=MARK, stroke_width=2)
    title = draw.label("weights, in %: a row for each query, a column for each key", size=SMALL, muted=True)
    table = draw.column([title, Drawing(left + width + 2, top + len(tokens) * CELL + 2, svg)])
    return table.described(f"The weights in percent, a row for each query: {percents.tolist()}")
