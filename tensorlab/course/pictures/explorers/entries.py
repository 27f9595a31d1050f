"""Read what a learner types into an explorer. It runs at every key, so it must be harmless half-typed."""

import ast
import math
import re
import warnings
from collections.abc import Collection, Sequence
from typing import Any

from tensorlab.course.base.wording import commas

MAX_ELEMENTS = 120
MAX_DIMS = 4
MAX_LENGTH = 300
MAX_INTEGER = 1000
PLAIN_SYNTAX = (
    *(ast.Module, ast.Expr, ast.Assign, ast.AugAssign, ast.Name, ast.Constant, ast.expr_context),
    *(ast.Attribute, ast.Call, ast.keyword, ast.Subscript, ast.Slice, ast.Tuple, ast.List),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.operator, ast.unaryop, ast.boolop, ast.cmpop),
)


class BadEntry(Exception):
    """Something typed cannot be used yet. The message says what would do."""


def shape_text(shape: Sequence[int] | int) -> str:
    return str(shape) if isinstance(shape, int | str) else commas(shape)


def shape(label: str, text: str, limit: int = MAX_ELEMENTS, dims: int = MAX_DIMS) -> tuple[int, ...]:
    """Sizes, as in "3, 4", "[3, 4]" or "3 x 4". No sizes at all make a scalar."""
    words = re.sub(r"[,x×()\[\]]", " ", text).split()
    if not all(re.fullmatch(r"[0-9]{1,6}", word) and int(word) for word in words):
        raise BadEntry(f"{label}: write sizes of 1 or more with commas between them, such as `3, 4`.")
    sizes = tuple(map(int, words))
    require_drawable(label, sizes, limit, dims)
    return sizes


def require_drawable(
    label: str, sizes: Sequence[int], limit: int = MAX_ELEMENTS, dims: int = MAX_DIMS
) -> None:
    if len(sizes) > dims or math.prod(sizes) > limit:
        room = f"There is room here for {limit:,} elements in {dims} dims."
        raise BadEntry(f"{label}: {list(sizes)} is too large. {room}")


def literal(label: str, text: str, example: str) -> Any:
    """A number, None, or lists of them."""
    try:
        value = ast.literal_eval(_parsed(text.strip(), "eval"))
    except (SyntaxError, ValueError, TypeError):
        value = ...  # Refused below.
    if not _is_numbers(value) and value is not None:
        raise BadEntry(f"{label}: write something like `{example}`.")
    return value


def _is_numbers(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_numbers, value))
    return isinstance(value, int | float) and abs(value) < 1e18


def number(label: str, text: str) -> int | float:
    for kind in (int, float):
        try:
            value = kind(text)
        except ValueError:
            continue
        if kind is float or abs(value) < 2**63:
            return value
    raise BadEntry(f"{label}: write a number, such as `3` or `0.5`.")


def integer(label: str, text: str, low: int, high: int) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", text.strip()) or not low <= int(text) <= high:
        raise BadEntry(f"{label}: write a whole number from {low:,} to {high:,}.")
    return int(text)


def code(label: str, text: str, example: str, attributes: Collection[str]) -> ast.Module:
    """Plain arithmetic and indexing, with no calls but to the given methods and functions."""
    try:
        tree = _parsed(text.strip(), "exec")
    except (SyntaxError, ValueError):
        raise BadEntry(f"{label}: that is not complete yet. Write something like `{example}`.") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr not in attributes:
            available = commas(f"`{name}`" for name in attributes)
            raise BadEntry(f"{label}: `{node.attr}` is not available here. Try {available}.")
    if not all(map(_is_harmless, ast.walk(tree))) or _largest_integer(tree, {}) == math.inf:
        raise BadEntry(f"{label}: keep to tensors and small numbers, as in `{example}`.")
    return tree


def expression(label: str, text: str, example: str, attributes: Collection[str]) -> ast.expr:
    statements = code(label, text, example, attributes).body
    if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
        raise BadEntry(f"{label}: write one expression, such as `{example}`.")
    return statements[0].value


def _parsed(text: str, mode: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise ValueError("too long")
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text, mode=mode)


def _largest_integer(node: ast.AST, names: dict[str, float]) -> float:
    """A bound on the plain integers that code works out: Python would never finish `9 ** 9 ** 9`."""
    parts = [_largest_integer(part, names) for part in ast.iter_child_nodes(node)]
    largest = max(parts, default=0.0)
    match node:
        case _ if largest == math.inf:
            return largest
        case ast.Constant(value=int(value)):
            return float(value)
        case ast.Name(id=name):
            return names.get(name, 0.0)
        case ast.Call() | ast.BinOp(op=ast.Div()):
            return 0.0  # A tensor, or a float.
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator):
            left, _, right = parts
            try:
                growth = {ast.Pow: lambda: left**right, ast.LShift: lambda: left * 2**right}
                largest = growth.get(type(operator), lambda: max(left * right, left + right))()
            except OverflowError:
                return math.inf
        case ast.Compare() | ast.UnaryOp(op=ast.Not() | ast.Invert()):
            return largest + 1
    stored = (part for part in ast.walk(node) if isinstance(part, ast.Name) and type(part.ctx) is ast.Store)
    names.update((part.id, max(largest, names.get(part.id, 0.0))) for part in stored)
    return largest


def _is_harmless(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=function):
            return isinstance(function, ast.Attribute)
        case ast.Attribute(ctx=ast.Store()):
            return False
        case ast.Constant(value=int(value)):
            return value <= MAX_INTEGER
        case ast.Constant(value=value):
            return isinstance(value, float) or value is None or value is ...
        case ast.BinOp(left=ast.List() | ast.Tuple()) | ast.BinOp(right=ast.List() | ast.Tuple()):
            return False
    return isinstance(node, PLAIN_SYNTAX)
