"""Splitting a cell into statements, whatever IPython syntax or broken code it holds."""

import ast
import functools
import re
import warnings
from collections.abc import Iterator

from tensorlab.course.base import definitions
from tensorlab.course.marking.answers.statements import Statement

PYTHON_CELL_MAGICS = ("time", "capture", "prun", "debug")  # What they hold runs, and keeps its names.
CONTINUATION = re.compile(r"$|[\s#)\]}]|(else|elif|except|finally)\b")
LONGEST_REACH = 30  # How many unindented lines a string or a bracket is followed over.


@functools.lru_cache(maxsize=2048)  # A class's notebooks are mostly the same cells.
def statements_of(cell: str) -> tuple[Statement, ...]:
    if magic := re.match(r"\s*%%(\w+).*", cell):
        return statements_of(cell[magic.end() :]) if magic[1] in PYTHON_CELL_MAGICS else ()
    if (whole := _statements(cell, cell_parses=True)) is not None:
        return whole
    return tuple(statement for piece in pieces(cell) for statement in _salvaged(piece))


def pieces(cell: str) -> Iterator[str]:
    """Cut code that may not parse at the start of each top-level statement. The pieces join up again."""
    blocks = [""]
    for line in re.findall(r".*\n|.+", cell):
        only_decorators = re.fullmatch(r"(@.*\n)+", blocks[-1])
        if blocks[-1] and not only_decorators and not CONTINUATION.match(line):
            blocks.append("")
        blocks[-1] += line
    start = 0
    while start < len(blocks):
        may_continue = re.search(r"[(\[{\\]|'''|\"\"\"", blocks[start])
        ends = range(start + 1, min(start + (LONGEST_REACH if may_continue else 1), len(blocks)) + 1)
        end = next((end for end in ends if definitions.parse("".join(blocks[start:end]))), start + 1)
        yield "".join(blocks[start:end])
        start = end


def defined_name(piece: str) -> str | None:
    found = re.match(r"(?:@.*\n)*def\s+(\w+)", piece)
    return found[1] if found else None


def _salvaged(piece: str) -> tuple[Statement, ...]:
    if (statements := _statements(piece, cell_parses=False)) is not None:
        return statements
    # It is kept, so that an answer which needs the name is told of the syntax error.
    if name := defined_name(piece):
        return (Statement(None, piece, cell_parses=False, broken_name=name, is_broken_def=True),)
    bound = re.match(r"(\w+)\s*=|class\s+(\w+)|(?:import|from)\s.*?(\w+)\s*$", piece.partition("\n")[0])
    if bound is None:
        return ()
    return (Statement(None, piece, cell_parses=False, broken_name=bound[bound.lastindex or 0]),)


def _statements(source: str, cell_parses: bool) -> tuple[Statement, ...] | None:
    tree = definitions.parse(source)
    if tree is None:
        source = _without_ipython_syntax(source)
        tree = definitions.parse(source)
    if tree is None:
        return None
    lines = source.split("\n")
    return tuple(Statement(node, _text(node, lines), cell_parses) for node in tree.body)


def _text(node: ast.stmt, lines: list[str]) -> str:
    if hasattr(node, "body"):
        return definitions.text_of(node, lines)
    own = [line.encode() for line in lines[node.lineno - 1 : node.end_lineno]]  # Columns count bytes.
    own[-1] = own[-1][: node.end_col_offset]
    return b"\n".join(own)[node.col_offset :].decode()


def _without_ipython_syntax(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # Slow to import, and seldom needed.

    try:
        with warnings.catch_warnings(action="ignore"):
            return TransformerManager().transform_cell(re.sub(r"(?m)^([ \t]*)%time +", r"\1", source))
    except Exception:  # It gives up on some broken code, in several ways.
        return source
