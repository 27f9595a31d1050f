"""A chapter's fingerprint, which changes when its checks do, and not when its advice is reworded."""

import ast
import json
from typing import Any

from tensorlab.course.base.definitions import digest

ADVICE = ("hints", "mistake")  # An exercise's methods that explain a verdict, and never decide one.

# Version 1.0.0 stored a digest of each chapter's whole text. Beside each is that same text's fingerprint.
# These describe files that people hold, so editing a chapter never changes them.
FROM_WHOLE_TEXT = {
    "626a4483ffa83929": "6706f32f3d719ffc",  # 00_welcome
    "aee2e6b097252a56": "aa2d77f0d2ab2be1",  # 01_attributes
    "6c8a3583f0ef1c6d": "91e6d35f2b83594c",  # 02_creation
    "394d500095b72b76": "b513b67beeeb6479",  # 03_dimension_changes
    "a1c5e3f8cc8def24": "fb8001674f2e177a",  # 04_broadcasting
    "662d0ffa0bf9871a": "7c9fe09029b4e5a7",  # 05_cat_stack_split
    "0dc9565e922629a2": "6f3171bf730d771f",  # 06_math
    "03431072e2355d10": "4839fb5d157cc188",  # 07_statistics
    "f7d74dd2b006298f": "a514897ee326345c",  # 08_where_gather
    "45aefc8e3e6544af": "16fabda03dc33265",  # 09_autograd
    "697865798f653396": "1224292ac30307b1",  # 10_devices
    "25cd3c5430a894fc": "e7998f15f4879056",  # 11_capstone
}


def checks_fingerprint(source: str) -> str:
    """Submissions store this, so it must stay the same in every later version, and on every Python."""
    return digest(json.dumps(_plain(ast.parse(source))))


def _plain(node: Any) -> Any:
    """A syntax tree as lists and dicts, since `ast.dump` and `ast.unparse` vary with Python's version."""
    if isinstance(node, list):
        return [_plain(item) for item in node if not _is_left_out(item)]
    if isinstance(node, ast.Constant):
        return ascii(node.value)
    if isinstance(node, ast.JoinedStr):  # Python 3.12 puts empty strings into some f-strings.
        return ["JoinedStr", _plain([part for part in node.values if getattr(part, "value", None) != ""])]
    if isinstance(node, ast.AST):  # A newer Python adds fields, which are empty for older syntax.
        fields = {name: _plain(value) for name, value in ast.iter_fields(node)}
        return [
            type(node).__name__,
            {name: value for name, value in fields.items() if value not in (None, [])},
        ]
    return node


def _is_left_out(node: object) -> bool:
    """Docstrings, hints, known mistakes, and where in the course a name is imported from."""
    match node:
        case ast.Expr(ast.Constant()):
            return True
        case ast.Expr(call) | ast.FunctionDef(name="_", decorator_list=[call]):
            return isinstance(call, ast.Call) and getattr(call.func, "attr", None) in ADVICE
        case ast.ImportFrom(str(module), names):
            return module.startswith("tensorlab.course") and not any(name.asname for name in names)
    return False
