"""`einsum`: products and sums, described by giving each dimension a letter."""

from __future__ import annotations

import math
import re
import string
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from tensorlab.core.errors import explained
from tensorlab.core.shapes import inverse_order
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.ops.shapes.joining import checked_tensors

LETTERS = string.ascii_uppercase + string.ascii_lowercase
TERM = re.compile(r"([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)")


@function()
def einsum(equation: str | Tensor, *operands: Any) -> Tensor:
    """Multiply the operands, matching dimensions by letter, and sum over letters that the result lacks.

    >>> a, b = torch.tensor([[1, 2], [3, 4]]), torch.tensor([10, 1])
    >>> torch.einsum("ij,j->i", a, b), torch.einsum("ii", a)
    (tensor([12, 34]), tensor(5))
    """
    if not isinstance(equation, str) or not operands:
        equation, operands = _as_equation(equation, operands)
    tensors = checked_tensors("einsum", operands[0] if isinstance(operands[0], list | tuple) else operands)
    terms, kept = _parsed(equation.replace(" ", ""), tensors)
    order = list(dict.fromkeys(chain(kept, *terms)))  # Each label once: the kept ones, then the summed.
    aligned = [_aligned(tensor, term, order) for tensor, term in zip(tensors, terms, strict=True)]
    for dim, label in enumerate(order):
        if (
            len(sizes := list(dict.fromkeys(each._shape[dim] for each in aligned if each._shape[dim] != 1)))
            > 1
        ):
            shapes = ", ".join(str(list(each._shape)) for each in tensors)
            name = label if label.isalpha() else "A dimension under ..."
            rule = f"{name} has size {sizes[0]} in one operand, but {sizes[1]} in another."
            phrase = "einsum(): a subscript has sizes that do not broadcast"
            raise explained(RuntimeError, phrase, f"{equation}: {shapes}", rule)
    summed, result = range(len(kept), len(order)), aligned[0]
    for step, other in enumerate(aligned[1:], start=2):
        finished = [dim for dim in summed if all(later._shape[dim] == 1 for later in aligned[step:])]
        result = _sum_of_products(result, other, finished)
    if not summed:
        return result
    return result.sum(list(summed)) if len(aligned) == 1 else result.view(result._shape[: len(kept)])


def _as_equation(first: Any, rest: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    """Read the other way of writing it, where each operand is followed by its dimensions, as numbers."""
    if not isinstance(first, Tensor) or not rest:
        raise ValueError("einsum(): must specify the equation string and at least one operand")
    arrow = "" if len(rest) % 2 else f"->{_spelt(rest[-1])}"
    return ",".join(map(_spelt, rest[::2])) + arrow, (first, *rest[1:-1:2])


def _spelt(numbers: Sequence[Any]) -> str:
    if not all(n is ... or n in range(len(LETTERS)) for n in numbers):
        raise ValueError(
            f"einsum(): a subscript in {numbers} is not within the valid range [0, {len(LETTERS)})"
        )
    return "".join("..." if n is ... else LETTERS[n] for n in numbers)


def _parsed(equation: str, tensors: Sequence[Tensor]) -> tuple[list[list[str]], list[str]]:
    """A label for each dimension of each operand, and of the result. Those under `...` get numbers."""
    left, arrow, right = equation.partition("->")
    if left.count(",") + 1 != len(tensors):
        raise RuntimeError(
            f"einsum(): the equation has {left.count(',') + 1} operands, but {len(tensors)} were provided"
        )
    terms = [_labels(text, tensor.ndim) for text, tensor in zip(left.split(","), tensors, strict=True)]
    counts = Counter(label for term in terms for label in term)
    unnamed = sorted((label for label in counts if label.isdigit()), key=int, reverse=True)
    if not arrow:
        return terms, unnamed + sorted(label for label in counts if counts[label] == 1 and label.isalpha())
    kept = _labels(right, len(right) - 3 + len(unnamed) if "..." in right else len(right))
    if len(set(kept)) < len(kept) or not set(kept) <= set(counts):
        raise RuntimeError(
            f"einsum(): each output subscript in '{right}' must appear once there, and in an operand"
        )
    return terms, kept


def _labels(text: str, ndim: int) -> list[str]:
    match = TERM.fullmatch(text)
    if match is None:
        raise RuntimeError(f"einsum(): invalid subscript in '{text}': use letters, and at most one '...'")
    before, dots, after = match.groups()
    unnamed = ndim - len(before + after)
    if unnamed < 0 or (unnamed and not dots):
        raise RuntimeError(
            f"einsum(): the number of subscripts in '{text}' does not match its operand's {ndim} dimensions"
        )
    return [*before, *map(str, reversed(range(unnamed))), *after]


def _aligned(tensor: Tensor, term: list[str], order: list[str]) -> Tensor:
    """The operand with one dimension for each label in `order`, of size 1 where it lacks that label."""
    labels = list(term)
    for label in order:
        while labels.count(label) > 1:
            first = labels.index(label)
            second = labels.index(label, first + 1)
            if tensor._shape[first] != tensor._shape[second]:
                raise RuntimeError(
                    f"einsum(): subscript {label} is repeated for an operand but the sizes don't match"
                )
            tensor = tensor.diagonal(0, first, second)
            labels = [each for at, each in enumerate(labels) if at not in (first, second)] + [label]
        if label not in labels:
            tensor, labels = tensor.unsqueeze(-1), [*labels, label]
    return tensor.permute([labels.index(label) for label in order])


def _sum_of_products(left: Tensor, right: Tensor, dims: list[int]) -> Tensor:
    """`(left * right).sum(dims, keepdim=True)`, done as a matrix product so that it needs little memory."""
    for dim in dims:
        if left._shape[dim] != right._shape[dim]:
            left, right = (x if x._shape[dim] == 1 else x.sum(dim, keepdim=True) for x in (left, right))
    inner = [dim for dim in dims if left._shape[dim] != 1]
    if not inner:
        return left * right
    # A dimension that is not summed is in both operands, only in the left, or only in the right.
    rest = [dim for dim in range(left.ndim) if dim not in inner]
    batch = [dim for dim in rest if 1 not in (left._shape[dim], right._shape[dim])]
    rows = [dim for dim in rest if dim not in batch and left._shape[dim] != 1]
    columns = [dim for dim in rest if dim not in batch + rows]

    def matrices(x: Tensor, *groups: list[int], unused: list[int]) -> Tensor:
        sizes = [math.prod(x._shape[dim] for dim in group) for group in groups]
        return x.permute([dim for group in (*groups, unused) for dim in group]).reshape(sizes)

    left_matrices = matrices(left, batch, rows, inner, unused=columns)
    right_matrices = matrices(right, batch, inner, columns, unused=rows)
    order = batch + rows + inner + columns
    sizes = [1 if dim in inner else (right if dim in columns else left)._shape[dim] for dim in order]
    return left_matrices.bmm(right_matrices).view(sizes).permute(inverse_order(tuple(order)))
