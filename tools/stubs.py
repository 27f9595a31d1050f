"""Write the signatures of the operations' derived forms, for editors and type checkers.

python -m tools.stubs
"""

import ast
import inspect
import re
import subprocess
import sys
import textwrap
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

import tensorlab
from tensorlab import Tensor
from tensorlab.forms.define import FUNCTIONS

PACKAGE = Path(tensorlab.__file__).parent
HEADER = """# Written by `python -m tools.stubs`. Edit the definitions, not this file.
# ruff: noqa
# mypy: disable-error-code="override, misc, overload-overlap, overload-cannot-match"
import builtins
from collections.abc import Callable, Iterator, Sequence
from typing import Any, overload

import numpy as np

from tensorlab.autograd.graph import Hook, Node
from tensorlab.ops.attributes.tracking import RemovableHandle
from tensorlab.nn.functional.windows import Sizes
from tensorlab.core import devices, dtypes, layouts
from tensorlab.core.devices import DeviceLike
from tensorlab.core.shapes import Dims
from tensorlab.core.tensor import Number
from tensorlab.core.return_types import NamedTensors, ValuesAndIndices
"""
# Names such as `float` and `dtype` are taken in both files, so annotations say whose they mean.
OWNERS = dict.fromkeys(("bool", "int", "float"), "builtins") | {
    "dtype": "dtypes",
    "device": "devices",
    "layout": "layouts",
}


class Verbatim(str):
    def __repr__(self) -> str:
        return str(self)


def qualified(annotation: Any) -> Verbatim:
    text = "Any" if annotation is Parameter.empty else str(annotation)
    return Verbatim(
        re.sub(
            r"(?<![\w.])\w+",
            lambda word: f"{OWNERS[word[0]]}.{word[0]}" if word[0] in OWNERS else word[0],
            text,
        )
    )


def declaration(name: str, function: Any, is_method: bool) -> str:
    signature = inspect.signature(function)
    parameters = [
        each.replace(
            annotation=qualified(each.annotation),
            default=each.default
            if isinstance(each.default, int | float | str | None) or each.default is each.empty
            else Verbatim("..."),
        )
        for each in signature.parameters.values()
    ]
    if is_method and name != "__new__":
        parameters[0] = Parameter("self", parameters[0].kind)
    forms = [parameters]
    if any(
        each.annotation == "builtins.int | Sequence[builtins.int]" and each.kind is each.VAR_POSITIONAL
        for each in parameters
    ):
        forms.append(
            [
                each.replace(kind=each.KEYWORD_ONLY, annotation=qualified("Sequence[int]"))
                if each.kind is each.VAR_POSITIONAL
                else each
                for each in parameters
            ]
        )
    summary = (inspect.getdoc(function) or "").partition("\n")[0]
    body = f'\n    """{summary}"""' if summary else " ..."
    returns = qualified(signature.return_annotation)
    lines = [f"def {name}{Signature(form, return_annotation=returns)}:{body}" for form in forms]
    return "\n".join(f"@overload\n{line}" for line in lines) if len(lines) > 1 else lines[0]


def methods_stub() -> str:
    members = []
    for name, value in sorted(vars(Tensor).items()):
        function = value.fget if isinstance(value, property) else value
        if inspect.isfunction(function) and function.__module__ != Tensor.__module__:
            members.append("@property\n" * isinstance(value, property) + declaration(name, function, True))
            if isinstance(value, property) and value.fset:
                members.append(f"@{name}.setter\n" + declaration(name, value.fset, True))
    imports = (
        "from tensorlab.core.tensor import Tensor\nfrom tensorlab.ops.creation.generators import Generator\n"
    )
    return f"{HEADER}{imports}\nclass TensorMethods:\n{textwrap.indent(chr(10).join(members), '    ')}\n"


def package_stub() -> str:
    """Operations are spelt out. Every other name is imported from where the package gets it."""
    imports = [f"from tensorlab import {name} as {name}" for name in vars(tensorlab)["_LOADED_ON_FIRST_USE"]]
    for node in ast.parse((PACKAGE / "__init__.py").read_text(encoding="utf-8")).body:
        for alias in node.names if isinstance(node, ast.ImportFrom) else ():
            name, module = alias.asname or alias.name, getattr(node, "module", "")
            if name in tensorlab.__all__:
                imports.append(f"from {module} import {alias.name} as {name}")
    lines = [declaration(name, FUNCTIONS[name], False) for name in sorted(FUNCTIONS)]
    return "\n".join(
        [
            HEADER,
            "from tensorlab._version import VersionText",
            *imports,
            f"__all__ = {[*tensorlab.__all__, '__version__']}",
            "__version__: VersionText",
            "newaxis: None",
            *lines,
            "",
        ]
    )


def formatted(path: Path, text: str) -> str:
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(path)]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout


def stubs() -> dict[Path, str]:
    return {PACKAGE / "__init__.pyi": package_stub(), PACKAGE / "core" / "methods.pyi": methods_stub()}


if __name__ == "__main__":
    for path, text in stubs().items():
        path.write_text(formatted(path, text), encoding="utf-8", newline="\n")
