"""Finding the parts of an answer that only look at values, such as `print(x.tolist())`. Rules skip them."""

import ast
import functools
import linecache
import re
from collections.abc import Iterator
from types import CodeType

from tensorlab.course.base.definitions import parse

Span = tuple[tuple[int, int], tuple[int, int]]  # From a line and column, to a line and column.
SHOWING = ("print", "pprint", "display", "show")
CHANGING = re.compile(r"append|extend|insert|update|pop|backward|\w*[a-z]_|__\w+__")  # Methods.


def debugging_offsets(code: CodeType) -> frozenset[int]:
    """The values that `f_lasti` has while this code is only showing or asserting something."""
    spans = _spans_in("".join(linecache.getlines(code.co_filename)))
    if not spans:
        return frozenset()
    return frozenset(
        2 * step
        for step, (line, _, column, _) in enumerate(code.co_positions())
        if any(start <= (line or 0, column or 0) < end for start, end in spans)
    )


@functools.lru_cache(maxsize=32)
def _spans_in(source: str) -> list[Span]:
    tree = parse(source) if any(word in source for word in (*SHOWING, "assert")) else None
    functions = (node for node in (ast.walk(tree) if tree else ()) if isinstance(node, ast.FunctionDef))
    return [
        ((node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0))
        for function in functions
        for node in _debugging_statements(function)
    ]


def _debugging_statements(function: ast.FunctionDef) -> Iterator[ast.stmt]:
    """Those that only look, and the assignments whose values go nowhere else."""
    nodes = list(ast.walk(function))
    reads = [node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    reads += [
        node.target for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)
    ]
    shared = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    excused: set[ast.AST] = set()

    def feeds_only_debugging(node: ast.AST) -> bool:
        match node:
            case ast.Assign([ast.Name(name)]) if name not in shared:
                uses = [read for read in reads if read.id == name]
                return bool(uses) and excused.issuperset(uses)
        return False

    statements = [node for node in nodes if isinstance(node, ast.stmt)]
    for node in sorted(statements, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        if (_only_looks(node) or feeds_only_debugging(node)) and not any(map(_changes, ast.walk(node))):
            excused.update(ast.walk(node))
            yield node


def _only_looks(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assert():
            return True
        case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(attr=name))):
            return name in SHOWING
        case ast.For(body=body, orelse=other) | ast.If(body=body, orelse=other):
            return all(map(_only_looks, [*body, *other]))
    return False


def _changes(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(attr=name)):
            return bool(CHANGING.fullmatch(name))
        case ast.NamedExpr() | ast.keyword("out"):
            return True
    return False
