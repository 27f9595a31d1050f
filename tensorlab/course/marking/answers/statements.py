"""A top-level statement, and which names it binds, changes and uses."""

import ast
import symtable
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
PLAIN_BINDERS = (*DEFINITIONS, ast.Assign, ast.AnnAssign, ast.Import, ast.ImportFrom)


@dataclass(eq=False)
class Statement:
    node: ast.stmt | None  # None if it does not parse.
    text: str
    cell_parses: bool = True  # If not, it never ran in the learner's notebook.
    broken_name: str | None = None  # What it would bind if it did parse.
    is_broken_def: bool = False

    @cached_property
    def defines(self) -> str | None:
        if self.is_broken_def:
            return self.broken_name
        return self.node.name if isinstance(self.node, ast.FunctionDef) else None

    @cached_property
    def functions(self) -> set[str]:
        """Those that it defines, under an `if` or a `try` too."""
        nested = {node.name for node in self._run_now if isinstance(node, ast.FunctionDef)}
        return {self.defines} if self.defines else nested

    @cached_property
    def binds(self) -> set[str]:
        if self.node is None or isinstance(self.node, DEFINITIONS):
            return {getattr(self.node, "name", self.broken_name or "")}
        if isinstance(self.node, ast.AnnAssign) and self.node.value is None:
            return set()
        nodes = self._run_now
        names = {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
        names |= {n.asname or n.name.partition(".")[0] for n in nodes if isinstance(n, ast.alias)}
        return names | {n.name for n in nodes if isinstance(n, DEFINITIONS)}

    def replaces(self, name: str) -> bool:
        """Whether the name's earlier value is gone for certain. `import a.b` adds to `a`."""
        if isinstance(self.node, ast.Import) and any(a.name.startswith(f"{name}.") for a in self.node.names):
            return False
        return name in self.binds and isinstance(self.node, PLAIN_BINDERS)

    @cached_property
    def writes(self) -> set[str]:
        """The `a` of `a.b = 1` and `a[0] = 1`."""
        return _written(self._run_now)

    @cached_property
    def writes_later(self) -> set[str]:
        """The globals that its functions rebind or write to."""
        inside = list(ast.walk(self.node)) if self.node and self.uses_later else []
        declared = {name for node in inside if isinstance(node, ast.Global) for name in node.names}
        return declared | (_written(inside) & self.uses_later)

    @cached_property
    def calls_methods_of(self) -> set[str]:
        """The `a` of `a.anything()`, where the result is not used."""
        alone = (node.value for node in self._run_now if isinstance(node, ast.Expr))
        called = (node.func for node in alone if isinstance(node, ast.Call))
        return _roots(node for node in called if isinstance(node, ast.Attribute))

    @cached_property
    def checks(self) -> str | None:
        """The `f` of a statement that is just `check(f)`."""
        match self.node:
            case ast.Expr(ast.Call(ast.Name("check") | ast.Attribute(attr="check"), [first, *_])):
                return str(getattr(first, "id", None) or getattr(first, "value", ""))
        return None

    @cached_property
    def imports(self) -> set[str]:
        nodes = list(ast.walk(self.node)) if self.node and "import" in self.text else []
        plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
        return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}

    @cached_property
    def alias_of(self) -> str | None:
        """The `torch` of `nn = torch.nn`."""
        return min(_roots([self.node.value]), default=None) if isinstance(self.node, ast.Assign) else None

    @cached_property
    def uses_now(self) -> set[str]:
        """The globals that it reads as it runs."""
        names = {n.id for n in self._run_now if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        names |= _roots(node.target for node in self._run_now if isinstance(node, ast.AugAssign))
        return names if isinstance(self.node, ast.FunctionDef) else names | self.uses_later

    @cached_property
    def uses_later(self) -> set[str]:
        """The globals that its functions read when they are called."""
        try:
            with warnings.catch_warnings(action="ignore"):
                scopes = symtable.symtable(self.text, "<cell>", "exec").get_children()
        except (SyntaxError, ValueError, RecursionError):
            return set()
        for scope in scopes:
            scopes.extend(scope.get_children())
        return {symbol.get_name() for scope in scopes for symbol in scope.get_symbols() if symbol.is_global()}

    @cached_property
    def _run_now(self) -> list[ast.AST]:
        """Its nodes, without the insides of its functions and the variables of its comprehensions."""
        nodes: list[ast.AST] = [self.node] if self.node else []
        for node in nodes:
            nodes.extend(_parts_run_now(node))
        return nodes


def _parts_run_now(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        yield from getattr(node, "decorator_list", ())
        yield from node.args.defaults
        yield from filter(None, node.args.kw_defaults)
    elif isinstance(node, ast.ClassDef):
        yield from [*node.decorator_list, *node.bases]
    elif isinstance(node, ast.comprehension):
        yield from [node.iter, *node.ifs]
    else:
        yield from ast.iter_child_nodes(node)


def _roots(nodes: Iterable[ast.AST]) -> set[str]:
    """The `a` of each `a.b[0].c`."""
    names = set()
    for node in nodes:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            names.add(node.id)
    return names


def _written(nodes: list[ast.AST]) -> set[str]:
    parts = (node for node in nodes if isinstance(node, ast.Attribute | ast.Subscript))
    return _roots(node for node in parts if not isinstance(node.ctx, ast.Load))
