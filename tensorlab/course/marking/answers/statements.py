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
    def binds(self) -> set[str]:
        if self.node is None or isinstance(self.node, DEFINITIONS):
            return {getattr(self.node, "name", self.broken_name or "")}
        if isinstance(self.node, ast.AnnAssign) and self.node.value is None:
            return set()
        names = set()
        for node in self._run_now:
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                names.add(node.id)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
            elif isinstance(node, DEFINITIONS):
                names.add(node.name)
        return names

    def replaces(self, name: str) -> bool:
        """Whether the name's earlier value is gone for certain. `import a.b` adds to `a`."""
        if isinstance(self.node, ast.Import) and any(a.name.startswith(f"{name}.") for a in self.node.names):
            return False
        return name in self.binds and isinstance(self.node, PLAIN_BINDERS)

    @cached_property
    def sets_attributes_of(self) -> set[str]:
        """The `a` of `a.b.c = 1`."""
        stores = (n for n in self._run_now if isinstance(n, ast.Attribute) and type(n.ctx) is not ast.Load)
        return set(filter(None, map(_owner, stores)))

    @cached_property
    def may_change(self) -> set[str]:
        """The names whose objects it may change in place."""
        return _written(self._run_now) | _receivers(self._run_now)

    @cached_property
    def calls(self) -> dict[str, set[str]]:
        """Each function that it calls by name, with the names that it hands to it."""
        found: dict[str, set[str]] = {}
        for node in self._run_now:
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                found.setdefault(node.func.id, set()).update(_roots(node.args))
        return found

    @cached_property
    def side_effects(self) -> set[str]:
        """For a function: the globals and parameters that a call may change."""
        inside = list(ast.walk(self.node)) if self.node else []
        declared = {name for node in inside if isinstance(node, ast.Global) for name in node.names}
        return declared | ((_written(inside) | _receivers(inside)) & (self.uses_later | self.parameters))

    @cached_property
    def parameters(self) -> set[str]:
        return {item.arg for item in self.node.args.args} if isinstance(self.node, ast.FunctionDef) else set()

    @cached_property
    def checks(self) -> set[str]:
        """The names that it calls `check` on."""
        return {
            str(getattr(node.args[0], "id", None) or getattr(node.args[0], "value", ""))
            for node in self._run_now
            if isinstance(node, ast.Call) and node.args and _called(node) == "check"
        }

    @cached_property
    def imports(self) -> set[str]:
        nodes = list(ast.walk(self.node)) if self.node and "import" in self.text else []
        plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
        return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}

    @cached_property
    def alias_of(self) -> str | None:
        """The `torch` of `nn = torch.nn`."""
        return _owner(self.node.value) if isinstance(self.node, ast.Assign) else None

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
        except (SyntaxError, ValueError):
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


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def _owner(node: ast.AST) -> str | None:
    """The `a` of `a.b.c`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _roots(nodes: Iterable[ast.AST]) -> set[str]:
    """The `a` of each `a.b[0].c()`."""
    names = set()
    for node in nodes:
        while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
            node = node.func if isinstance(node, ast.Call) else node.value
        if isinstance(node, ast.Name):
            names.add(node.id)
    return names


def _written(nodes: list[ast.AST]) -> set[str]:
    """The `a` of `a[0] = 1`, `f(out=a)` and `zeros_(a)`."""
    targets: list[ast.AST] = []
    for node in nodes:
        if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            targets.append(node)
        elif isinstance(node, ast.keyword) and node.arg == "out":
            targets.append(node.value)
        elif isinstance(node, ast.Call) and _called(node).endswith("_"):
            targets += node.args[:1]
    return _roots(targets)


def _receivers(nodes: list[ast.AST]) -> set[str]:
    """The `a` of `a.add_(1)`, `a.pop()`, and of `a.anything()` whose result is not used."""
    alone = [node.value for node in nodes if isinstance(node, ast.Expr)]
    calls = (node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute))
    changing = ("_", "pop", "setdefault")
    return _roots(call for call in calls if call in alone or _called(call).endswith(changing))
