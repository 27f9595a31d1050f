"""Putting the stub back in an exercise's cell, whatever state the cell is in."""

import ast
import builtins
import re
import textwrap
import warnings
from collections.abc import Collection
from difflib import SequenceMatcher

from tensorlab.course.base import definitions
from tensorlab.course.marking.answers.cells import pieces, statements_of

SET_ASIDE = "# The reset turned these lines into comments, as they would stop this cell:\n"
CHECK = re.compile(r"check\s*\(\s*[\"']?(\w*)")
DEFINITION = r"(?m)^(?:[ \t]*@.*\n)*{}def\s+{}\b"
LANDMARK = re.compile(r"@|(def|class|import|from|check)\b")


def mended(source: str, original: str, name: str, above: list[str], below: list[str]) -> str:
    """The cell with the answer, and what has broken off it, replaced by the stub. The rest of it stays.

    `original` is the cell as it was handed out. `above` and `below` are the code of the other cells.
    """
    stub = definitions.definition_in(original, name)
    assert stub
    source = textwrap.dedent(source) + "\n"
    written_as = _name_now(source, stub, "\n".join(above + below))
    head, tail = _without_definition(source, written_as)
    while re.search(DEFINITION.format("", written_as), tail):
        tail = "".join(_without_definition(tail, written_as))

    known = {*dir(builtins), "get_ipython", "check"}
    known.update(name for cell in above for statement in statements_of(cell) for name in statement.binds)
    head, tail = (_runnable(part, known, {name, written_as}) for part in (head, tail))
    imports = [each for each in statements_of(original) if each.imports and each.defines != name]
    lost = [f"{each.text}\n\n\n" for each in imports if each.binds - known]
    text = "".join([*lost, head.lstrip("\n"), definitions.text_of(stub, original.split("\n"))])
    rest = tail.strip("\n")
    return "\n\n\n".join(filter(None, [text, rest, f"check({name})"]))


def _name_now(source: str, stub: ast.FunctionDef, elsewhere: str) -> str:
    """The exercise's name, or what its `def` was renamed to. A function that something calls is a helper."""
    defined = dict(re.findall(r"(?m)^\s*def\s+(\w+)\s*\(([^)]*)", source))
    if re.search(DEFINITION.format("[ \t]*", stub.name), source):
        return stub.name
    for name, parameters in reversed(defined.items()):
        is_used = re.search(rf"(?<!def )\b{name}\s*\(", source) or re.search(rf"\b{name}\b", elsewhere)
        is_alike = SequenceMatcher(None, name.lower(), stub.name).ratio() > 0.7
        if not is_used and (is_alike or parameters == ast.unparse(stub.args)):
            return str(name)
    return stub.name


def _without_definition(source: str, name: str) -> tuple[str, str]:
    """What comes before a `def`, and after it."""
    found = re.search(DEFINITION.format("", name), source) or re.search(
        DEFINITION.format("[ \t]*", name), source
    )
    if found is None:
        return source, ""
    parts = list(pieces(source[found.start() :].lstrip(" \t")))
    # Lines that have lost their indentation end in one that cannot stand alone, such as a `return`.
    length = 1
    for count, part in enumerate(parts[1:], 2):
        if LANDMARK.match(part) or (_compiles(parts[0]) and _returns(parts[0]) and not _returns(part)):
            break
        if not _compiles(part) or parts[length - 1].rstrip().endswith(":"):
            length = count
    _, after = _split_off_comments(parts[length - 1])
    return source[: found.start()], after + "".join(parts[length:])


def _runnable(source: str, known: set[str], gone: Collection[str]) -> str:
    """Comment out what cannot run beside a stub. `known` gains the names that the rest binds."""
    kept = []
    for piece in pieces(source):
        code, after = _split_off_comments(piece)
        statements = statements_of(piece)
        needs = {name for each in statements for name in each.uses_now - each.binds}
        check = CHECK.match(piece)
        if check and (check[1] in gone or not check[1]):  # It is written afresh, but its comment is theirs.
            kept += [*re.findall(r"#.*\n", code), after]
        elif _compiles(piece) and needs.isdisjoint(gone) and (needs <= known or "*" in known):
            kept.append(piece)
            known.update(name for each in statements for name in each.binds)
        else:
            kept += [SET_ASIDE * (SET_ASIDE not in kept), textwrap.indent(code, "# "), after]
    return "".join(kept)


def _split_off_comments(piece: str) -> tuple[str, str]:
    """The code, and the blank lines and unindented comments that follow it."""
    lines = piece.splitlines(keepends=True)
    length = max((n for n, line in enumerate(lines, 1) if line.strip() and line[0] != "#"), default=0)
    return "".join(lines[:length]), "".join(lines[length:])


def _returns(piece: str) -> bool:
    return bool(re.search(r"\breturn\b", piece))


def _compiles(piece: str) -> bool:
    """Parsing is not enough: only the compiler objects to a `return` outside a function."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(re.sub(r"(?m)^[%!].*", "pass", piece), "<cell>", "exec")
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True
