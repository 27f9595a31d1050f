"""Write docs/reference.md: each operation, with its source and the chapter that teaches it.

python -m tools.reference
"""

import inspect
import json
import re
from collections import defaultdict
from collections.abc import Iterator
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
# Each chapter's own folders and modules. A name is credited to that chapter if it appears there, else to
# the first that uses it.
TOPICS = {
    "01": "core ops.attributes",
    "02": "ops.creation",
    "03": "ops.shapes ops.indexing.brackets ops.indexing.lookup",
    "04": "ops.shapes.expanding",
    "05": "ops.shapes.joining",
    "06": "ops.math",
    "07": "ops.statistics",
    "08": "ops.indexing",
    "09": "autograd ops.attributes.tracking",
    "10": "core.devices core.printing core.settings cuda ops.creation.generators serialization",
}
HOME = {f"tensorlab.{place}": number for number, places in TOPICS.items() for place in places.split()}
TENSOR_TYPES = "tensorlab.ops.attributes.tensor_types"  # They give their module as "torch", to print so.


def home_of(module: str) -> str:
    """The chapter of the module itself, or else of the nearest folder that has one."""
    return (HOME.get(module) or home_of(module.rpartition(".")[0])) if module else "11"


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
    for name, value in members_of_submodules(tensorlab):
        if callable(value):
            found[name] = value, "f"
    return found


def members_of_submodules(package: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name in package.__all__:
        if inspect.ismodule(value := getattr(package, name)) and name != "return_types":
            yield from members_of_submodules(value, f"{prefix}{name}.")
        elif prefix:
            yield prefix + name, value


def page() -> str:
    texts, rows = chapter_texts(), defaultdict(list)
    for name, (value, forms) in entries().items():
        module = value.__module__ if value.__module__.startswith("tensorlab") else TENSOR_TYPES
        home = home_of(module)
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
