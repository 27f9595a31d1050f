"""Finding a `def` in source code, and telling an attempt from a stub by its syntax."""

import ast
import copy
import functools
import hashlib
import inspect
import textwrap
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from tensorlab.course.base.unusable import Unusable

PLACEHOLDERS = ("...", "pass", "return ...", "raise NotImplementedError", "raise NotImplementedError()")


def parse(source: str) -> ast.Module | None:
    """The syntax tree, or None if this is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def definition_in(source: str, name: str) -> ast.FunctionDef | None:
    tree = parse(source) if name in source else None
    functions = (node for node in (tree.body if tree else ()) if isinstance(node, ast.FunctionDef))
    return next((node for node in functions if node.name == name), None)


def definition_of(function: Callable[..., Any], name: str = "") -> ast.FunctionDef | None:
    """Its `def`. If it is a decorator's wrapper round a function of this name, that function's."""
    layers = [function]
    for layer in layers:
        for cell in getattr(layer, "__closure__", None) or ():
            with suppress(ValueError):  # The cell is empty.
                if inspect.isfunction(cell.cell_contents) and cell.cell_contents not in layers:
                    layers.append(cell.cell_contents)
    function = next((layer for layer in layers if getattr(layer, "__name__", None) == name), function)
    try:
        return definition_in(textwrap.dedent(inspect.getsource(function)), function.__name__)
    except (OSError, TypeError, AttributeError, ValueError):
        return None


@functools.lru_cache(maxsize=1024)  # Grading compares every answer with its stub, several times.
def fingerprint(definition: ast.FunctionDef) -> str:
    """The same for two definitions that differ only in layout, comments and docstring."""
    bare = copy.copy(definition)
    bare.body = body_of(definition)
    return digest(_unparsed(bare))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def function_in(source: str, function: Callable[..., Any]) -> ast.FunctionDef | ast.Lambda:
    """The `def`, less its decorators, or the `lambda` that this source made a function from."""
    code = function.__code__
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            decorators = getattr(node, "decorator_list", [])
            line = min(part.lineno for part in (node, *decorators))
            parameters = tuple(each.arg for each in (*node.args.posonlyargs, *node.args.args))
            if (line, parameters) == (code.co_firstlineno, code.co_varnames[: code.co_argcount]):
                decorators.clear()
                return node
    raise Unusable(f"The function at line {code.co_firstlineno} of {code.co_filename} cannot be handed out.")


def body_of(definition: ast.FunctionDef) -> list[ast.stmt]:
    """Its statements, without the docstring."""
    return definition.body if ast.get_docstring(definition) is None else definition.body[1:]


def text_of(statement: ast.stmt, lines: list[str]) -> str:
    """The lines of a statement, with its decorators."""
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    return "\n".join(lines[first - 1 : statement.end_lineno])


@functools.cache
def with_helpers(source: str, name: str) -> str:
    """The text of one function of a module, after that of the module's other definitions that it uses."""
    wanted, parts = {name}, []
    lines = source.splitlines()
    for statement in reversed(ast.parse(source).body):
        targets = getattr(statement, "targets", [])
        if wanted & {getattr(statement, "name", ""), *map(ast.unparse, targets)}:
            wanted |= {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            parts.append(text_of(statement, lines))
    return "\n\n\n".join(reversed(parts))


def is_stub(definition: ast.FunctionDef, stub: ast.FunctionDef | None) -> bool:
    """Where no notebook supplies a stub, as for a teacher's own exercises, a placeholder counts as one."""
    if stub is not None:
        return fingerprint(definition) == fingerprint(stub)
    return all(map(_is_placeholder, body_of(definition)))


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Return(ast.Dict(values=[_, *_] as values)):
            return all(_unparsed(value) == "..." for value in values)
    return _unparsed(statement) in PLACEHOLDERS


def _unparsed(node: ast.AST) -> str:
    try:
        return ast.unparse(node)
    except (RecursionError, ValueError):  # Python runs longer sums, and larger numbers, than it can write.
        return ""
