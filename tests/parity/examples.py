"""The `>>>` examples in PyTorch's docstrings of the names that tensorlab offers, run on both libraries."""

import ast
import contextlib
import copy
import io
import math
import re
import tempfile
from functools import reduce

import numpy as np
import torch

import tensorlab
from tests.compatibility.library_surface import public_names
from tests.parity.bridge import attempt, tensors_in, values_of
from tests.parity.comparing import difference
from tests.parity.tally import Tally

# Whether a float32 solution passes `allclose` turns on its last digit, and so on the processor.
UNREPEATABLE = re.compile(r"allclose\(A @ |empty|data_ptr|\.seed\(|initial_seed|(Storage|Tensor)\(\d")
LACKING = {
    "complex numbers": re.compile(r"complex|cfloat|cdouble|\dj\b"),
    "a device other than the CPU": re.compile(r"cuda|meta|mps|xpu"),
    "the sparse_csr layout": re.compile(r"sparse_csr"),
    "memory_format=": re.compile(r"memory_format"),
}


def statements(docstring):
    """PyTorch writes some continuation lines with `>>>`, so lines are joined until they parse."""
    block = ""
    for line in re.findall(r"^ *(?:>>>|\.\.\.) ?(.*)$|^(?: {6,})([\[(].*[,)])$", docstring, re.MULTILINE):
        code, bare = line
        unfinished = isinstance(attempt(lambda: ast.parse(block)), SyntaxError)  # noqa: B023
        if bare and not unfinished:
            continue
        if code and not unfinished and not code.startswith((" ", "else", "except")):
            yield from ast.parse(block).body
            block = ""
        block += (code or bare) + "\n"
    yield from getattr(attempt(lambda: ast.parse(block)), "body", [])


def scope_for(library):
    return {
        "torch": library,
        "nn": library.nn,
        "F": library.nn.functional,
        "np": np,
        "numpy": np,
        "io": io,
        "math": math,
        "copy": copy,
    }


def outcome(statement, scope):
    """The value of an expression, or of the names that a statement binds."""
    text = ast.unparse(statement)
    if isinstance(statement, ast.Import | ast.ImportFrom) and scope["torch"] is tensorlab:
        text = (
            "import tensorlab as torch" if text == "import torch" else re.sub(r"\btorch\b", "tensorlab", text)
        )
    with contextlib.redirect_stdout(io.StringIO()):
        if isinstance(statement, ast.Expr):
            return eval(text, scope)
        exec(text, scope)
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return [scope[node.id] for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)]


def comparable(value):
    if isinstance(value, tuple | list):
        return [comparable(each) for each in value]
    if isinstance(value, torch.Tensor | tensorlab.Tensor | Exception | int | str | None):
        return value
    text = re.sub(
        r"0x[0-9a-f]+|tensorlab|torch", "", f"{value:.6g}" if isinstance(value, float) else repr(value)
    )
    return "an object" if text.startswith("<") else text


def names_in(statement):
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)} - set(scope_for(torch))


def names_bound_by(statement):
    names = [node for node in ast.walk(statement) if isinstance(node, ast.Name)]
    defined = {statement.name} if hasattr(statement, "name") else set()
    return {node.id for node in names if isinstance(node.ctx, ast.Store)} | defined


def why_left_out(theirs, ours):
    if isinstance(theirs, NameError | FileNotFoundError):
        return "needs something that the example does not define"
    if "a small part of PyTorch" in str(ours) or isinstance(ours, ImportError):
        return "uses a name that tensorlab does not offer"
    return None


def why_not_run(statement, spoilt):
    """`spoilt` has the names that statements which were left out would have bound, each with the reason."""
    text = ast.unparse(statement)
    lacking = [reason for reason, pattern in LACKING.items() if pattern.search(text)]
    read = [
        name for name in sorted(names_in(statement)) if re.search(rf"(?<!^)\b{name}\b|^{name}\b(?! =)", text)
    ]
    return next(iter(lacking + [spoilt[name] for name in read if name in spoilt]), None)


def take_last_digits(theirs, ours):
    """Floats agree only to rounding, which a later statement would magnify by widening or viewing them."""
    for source, target in zip(tensors_in(theirs), tensors_in(ours), strict=True):
        if source.dtype is torch.float32 and not source.is_sparse and source.is_contiguous():
            target.detach().numpy()[...] = values_of(source)


def run_docstring(name, docstring, tally):
    scopes, spoilt, unrepeatable = [scope_for(torch), scope_for(tensorlab)], {}, set()
    for library in (torch, tensorlab):
        library.manual_seed(0)
    for statement in statements(docstring):
        text, bound = ast.unparse(statement), names_bound_by(statement)
        reason = why_not_run(statement, spoilt)
        if not reason:
            theirs, ours = (attempt(lambda: comparable(outcome(statement, scope))) for scope in scopes)  # noqa: B023
            reason = why_left_out(theirs, ours)
        spoilt = {key: value for key, value in spoilt.items() if key not in bound}
        if reason:
            spoilt |= dict.fromkeys(bound, reason)
            tally.left_out[reason] += 1
            tensorlab.set_rng_state(tensorlab.from_numpy(torch.get_rng_state().numpy()))
            continue
        reads_unrepeatable = UNREPEATABLE.search(text) or (names_in(statement) - bound) & unrepeatable
        varies = bool(reads_unrepeatable) and not re.search(r"[a-z]_\(", text)  # A write fills it in.
        unrepeatable = unrepeatable | bound if varies else unrepeatable - bound
        nothing_to_compare = varies and not tensors_in(theirs) and not isinstance(ours, Exception)
        found = None if nothing_to_compare else difference(theirs, ours, values=not varies)
        tally.count(f"{name}: {text}", found)
        if found:
            spoilt |= dict.fromkeys(bound, "follows a statement that differs")
        elif not varies:
            take_last_digits(theirs, ours)
    for library in (torch, tensorlab):
        library.set_default_dtype(library.float32)
        library.set_default_device(None)
        library.set_printoptions(profile="default")
        library.set_grad_enabled(True)
        library.set_flush_denormal(False)


def run():
    tally, seen = Tally(), set()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in public_names():
            docstring = getattr(attempt(lambda: reduce(getattr, name.split("."), torch)), "__doc__", None)  # noqa: B023
            if isinstance(docstring, str) and docstring not in seen:
                seen.add(docstring)
                run_docstring(name, docstring, tally)
    return tally
