"""Write docs/reference.md: each operation, with its source and the chapter that teaches it.

python -m tools.reference
"""

import inspect
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import tensorlab

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "reference.md"
INTRODUCTION = """# Reference

Written by `python -m tools.reference`. In a notebook, `x.sum?` gives the full help and `x.sum??` the source.

The forms are the **f**unction `torch.sum(x)`, the **m**ethod or attribute `x.sum()`, and **i**n place,
`x.add_(1)`.
A name with no chapter is not taught, and is here for other tutorials' sake.
"""
# Each chapter's own modules. A name is credited to that chapter if it appears there, else to the first
# that uses it.
TOPICS = {
    "01": "tensor dtypes storage shapes layouts promotion conversion copying legacy sparse",
    "02": "creation ranges random samplers interop",
    "03": "views strided indexing lookup rearranging diagonals",
    "04": "broadcasting",
    "05": "joining",
    "06": "arithmetic functions limits products einsum",
    "07": "reductions norms running extremes ordering counting comparisons",
    "08": "selection scattering",
    "09": "tracking modes engine function checking variable",
    "10": "devices cuda generators printing settings reading writing",
    "11": "module parameter layers functional padding losses optim",
}
HOME = {module: number for number, modules in TOPICS.items() for module in modules.split()}


def chapter_texts() -> dict[Path, str]:
    def code_in(cell: dict[str, Any]) -> str:
        text = "".join(cell["source"])
        return text if cell["cell_type"] == "code" else " .".join(["", *re.findall(r"`([^`]+)`", text)])

    paths = sorted((ROOT / "notebooks").glob("*.ipynb"))[1:]
    return {
        path: "\n".join(map(code_in, json.loads(path.read_text(encoding="utf-8"))["cells"])) for path in paths
    }


def entries() -> dict[str, tuple[Any, str]]:
    """Each name, with its definition and its forms."""
    members = {
        name: getattr(value, "fget", value)
        for name, value in vars(tensorlab.Tensor).items()
        if name[0] != "_"
    }
    found = {}
    for name in sorted({*tensorlab.__all__, *members}):
        is_function = name in tensorlab.__all__ and callable(getattr(tensorlab, name))
        if (is_function or name in members) and not (name.endswith("_") and name[:-1] in members):
            forms = "f" * is_function + "m" * (name in members) + "i" * (f"{name}_" in members)
            found[name] = getattr(tensorlab, name) if is_function else members[name], forms
    for prefix in ("autograd", "cuda", "linalg", "nn", "optim", "sparse", "testing"):
        module = getattr(tensorlab, prefix)
        found |= {f"{prefix}.{name}": (getattr(module, name), "f") for name in module.__all__}
    functional = tensorlab.nn.functional
    found |= {f"nn.functional.{name}": (getattr(functional, name), "f") for name in functional.__all__}
    return {name: entry for name, entry in found.items() if not inspect.ismodule(entry[0])}


def page() -> str:
    texts, rows = chapter_texts(), defaultdict(list)
    for name, (value, forms) in entries().items():
        module = (
            value.__module__
            if value.__module__.startswith("tensorlab")
            else "tensorlab.ops.attributes.tensor_types"
        )
        home = HOME.get(module.rpartition(".")[2], "11")
        using = [path for path, text in texts.items() if re.search(rf"\.{name.rpartition('.')[2]}_?\b", text)]
        taught = min(using, key=lambda path: (path.name[:2] != home, path.name), default=None)
        chapter = f"[{taught.name[:2]}](../notebooks/{taught.name})" if taught else ""
        summary = (inspect.getdoc(value) or "").partition("\n")[0].replace("|", "\\|")
        rows[home, module].append(f"|`{name}`|{' '.join(forms)}|{summary}|{chapter}|")
    sections = []
    for (_, module), lines in sorted(rows.items()):
        source = module.replace(".", "/") + ".py"
        heading = (
            f"## [{source.removeprefix('tensorlab/')}](../{source})\n\n|Name|Forms|Does|Chapter|\n|-|-|-|-|\n"
        )
        sections.append(heading + "\n".join(lines) + "\n")
    return "\n".join([INTRODUCTION, *sections])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
