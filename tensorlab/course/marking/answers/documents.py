"""Reading the code out of a notebook or a script. A file's content decides what it is, more than its name."""

import io
import json
import re
import tokenize
from typing import Any

from tensorlab.course.base.decoding import decode, is_text_encoding
from tensorlab.course.base.unusable import Unusable

MOST_CODE = 2_000_000  # Characters in one file.
NOTEBOOK_NAME = re.compile(r"\.ipynb\b", re.IGNORECASE)
SCRIPT_NAME = re.compile(r"\.py(\.txt)?$", re.IGNORECASE)
SIGNATURES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a word processor's document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"PK\x03\x04": "an Office document or another packed file",
    b"Rar!": "a RAR archive (only zip can be opened)",
    b"7z\xbc\xaf": "a 7z archive (only zip can be opened)",
    b"\x1f\x8b": "a gzip archive (only zip can be opened)",
}
WEB_PAGE = re.compile(r"\s*<(!doctype|html|head|body|\?xml|!--|meta)", re.IGNORECASE)
Verdicts = dict[str, tuple[int, str]]  # The cell and the status of each exercise's last stored verdict.


def is_named_as_code(name: str) -> bool:
    return bool(NOTEBOOK_NAME.search(name) or SCRIPT_NAME.search(name))


def read_code(name: str, data: bytes, encoding: str | None = None) -> tuple[list[str], Verdicts]:
    """The code cells of a notebook, or a script as one cell. An error's message follows the file's name."""
    for signature, what in SIGNATURES.items():
        if data.startswith(signature):
            raise Unusable(f"is {what}, not a notebook or a Python file")
    text = decode(data, _declared_encoding(data) or encoding).text
    if not text.strip("\0 \t\r\n") and name != "__init__.py":
        raise Unusable("is empty")
    if WEB_PAGE.match(text):
        raise Unusable("is a web page, not a notebook (in JupyterLab, use File > Download)")
    if SCRIPT_NAME.search(name) and not re.match(r'\s*\{\s*"(cells|metadata|nbformat)', text):
        cells, outputs = [text], [None]
    elif text.lstrip().startswith("{"):
        cells, outputs = _code_cells(parse_notebook(text))
    else:
        raise Unusable("is not a notebook or a Python file")
    if sum(map(len, cells)) > MOST_CODE:
        raise Unusable(f"holds more than {MOST_CODE:,} characters of code")
    cells = [re.sub(r"\r\n?", "\n", cell).encode(errors="replace").decode() for cell in cells]
    return cells, _stored_verdicts(outputs)


def parse_notebook(text: str) -> dict[str, Any]:
    try:
        notebook, _ = json.JSONDecoder(strict=False).raw_decode(text.lstrip())
    except (ValueError, RecursionError) as error:
        if re.search(r"^<{7} ", text, re.MULTILINE):
            raise Unusable("is damaged: it holds git's marks of a merge conflict") from error
        raise Unusable(f"is truncated or damaged: it is not whole JSON ({error})") from error
    if not isinstance(notebook, dict) or not {"cells", "worksheets"} & notebook.keys():
        raise Unusable("is JSON, but not a notebook")
    return notebook


def _code_cells(notebook: dict[str, Any]) -> tuple[list[str], list[Any]]:
    """The source of each, and the outputs of each."""
    # nbformat would refuse much that is harmless, such as a repeated id or another program's metadata.
    try:
        sheets = [notebook] if "cells" in notebook else notebook["worksheets"]  # Before nbformat 4.
        cells = [cell for sheet in sheets for cell in sheet["cells"] if cell.get("cell_type") == "code"]
        sources = ["".join(cell.get("source") or cell.get("input") or "") for cell in cells]
        return sources, [cell.get("outputs") for cell in cells]
    except (TypeError, KeyError, AttributeError) as error:
        raise Unusable("is damaged: its cells are not laid out as a notebook's are") from error


def _stored_verdicts(outputs: list[Any]) -> Verdicts:
    verdicts = {}
    for number, shown in enumerate(outputs):
        for output in shown if isinstance(shown, list) else ():
            match output:
                case {"metadata": {"tensorlab": {"exercise": str(name), "status": str(status)}}}:
                    verdicts[name] = number, status
    return verdicts


def _declared_encoding(data: bytes) -> str | None:
    """What a script's `# coding:` line says. Python obeys that when a notebook imports the script."""
    try:
        name, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    except SyntaxError:
        return None
    return name if name != "utf-8" and is_text_encoding(name) else None  # It gives utf-8 for no such line.
