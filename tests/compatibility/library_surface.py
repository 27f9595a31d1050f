"""The library's public names and signatures.

To record new ones: python -m tests.compatibility.library_surface
"""

import inspect
from pathlib import Path

import tensorlab

SNAPSHOT = Path(__file__).with_name("library_surface.txt")
WITH_MEMBERS = ("Tensor", "Generator", "UntypedStorage", "Size", "device", "nn.Module", "optim.Optimizer")
HOUSEKEEPING = (
    "__new__",
    "__init__",
    "__getattr__",
    "__setattr__",
    "__reduce__",
    "__reduce_ex__",
    "__array_wrap__",
)


def public_names(owner=tensorlab, prefix=""):
    """Each public name, with what it stands for."""
    found = {}
    for name in owner.__all__:
        value = found[prefix + name] = getattr(owner, name)
        if inspect.ismodule(value):
            found |= public_names(value, f"{prefix}{name}.")
        elif prefix + name in WITH_MEMBERS:
            own = {key: getattr(value, key) for key in vars(value)}
            members = {key: each for key, each in own.items() if callable(each) or isinstance(each, property)}
            public = [
                key for key in members if (key[0] != "_" or key.endswith("__")) and key not in HOUSEKEEPING
            ]
            found |= {f"{prefix}{name}.{key}": members[key] for key in public}
    return found


def facts():
    """One line for each promise: a name, and each parameter with its place and its default."""
    lines = set()
    for name, value in public_names().items():
        lines.add(name)
        if inspect.isfunction(value) or (inspect.isclass(value) and inspect.isfunction(value.__init__)):
            for place, each in enumerate(inspect.signature(value).parameters.values()):
                where = "" if each.kind is each.KEYWORD_ONLY else f"@{place}"
                lines.add(f"{name} {each.name}{where}")
                if each.default is not each.empty:
                    lines.add(f"{name} {each.name}={getattr(each.default, '__name__', each.default)}")
    return lines


def recorded():
    rows = [line.split("\t") for line in SNAPSHOT.read_text(encoding="utf-8").splitlines()]
    return {row[0] for row in rows} | {f"{name} {fact}" for name, *rest in rows for fact in rest}


if __name__ == "__main__":
    rows = {}
    for line in sorted(facts() | recorded()):  # A promise is never taken out.
        name, _, fact = line.partition(" ")
        rows.setdefault(name, [name]).extend([fact] if fact else [])
    SNAPSHOT.write_text(
        "".join("\t".join(row) + "\n" for row in rows.values()), encoding="utf-8", newline="\n"
    )
