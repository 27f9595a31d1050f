"""The paths that modules had in earlier releases.

A pickle names the module of each class and function in it, so those names must go on leading somewhere.
"""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each old module, and the modules that now hold what it held.
MOVED = {
    "autograd.checking": ["autograd.gradcheck"],
    "autograd.tracking": ["ops.attributes.tracking"],
    "course.catalog": ["course.records.catalog"],  # A hub's configuration imports it.
    "course.checking.data": ["course.checking.plain_data"],  # As may exercises that are modelled on ours.
    "course.cli": ["course.commands.cli"],  # An installed `tensorlab` script imports it.
    "nn.layers": [
        "nn.modules.layers",
        "nn.modules.activations",
        "nn.modules.containers",
        "nn.modules.losses",
    ],
    "nn.losses": ["nn.functional.losses", "nn.functional.classification"],
    "nn.module": ["nn.modules.module"],
    "nn.padding": ["nn.functional.padding"],
    "ops.arithmetic": ["ops.math.arithmetic"],
    "ops.broadcasting": ["ops.shapes.expanding"],
    "ops.comparisons": ["ops.statistics.comparisons"],
    "ops.conversion": ["ops.attributes.conversion"],
    "ops.copying": ["ops.attributes.copying"],
    "ops.counting": ["ops.statistics.counting"],
    "ops.creation": ["ops.creation.filled", "ops.creation.from_data"],
    "ops.diagonals": ["ops.shapes.diagonals"],
    "ops.einsum": ["ops.math.einsum"],
    "ops.extremes": ["ops.statistics.extremes"],
    "ops.functions": ["ops.math.functions"],
    "ops.generators": ["ops.creation.generators"],
    "ops.indexing": ["ops.indexing.brackets"],
    "ops.interop": ["ops.creation.interop"],
    "ops.joining": ["ops.shapes.joining"],
    "ops.legacy": ["ops.attributes.tensor_types"],
    "ops.limits": ["ops.math.limits"],
    "ops.lookup": ["ops.indexing.lookup"],
    "ops.norms": ["ops.statistics.norms"],
    "ops.ordering": ["ops.statistics.ordering"],
    "ops.pickling": ["ops.attributes.pickling"],
    "ops.products": ["ops.math.products"],
    "ops.random": ["ops.creation.random"],
    "ops.ranges": ["ops.creation.ranges"],
    "ops.rearranging": ["ops.shapes.rearranging"],
    "ops.reductions": ["ops.statistics.reductions"],
    "ops.running": ["ops.statistics.running"],
    "ops.scattering": ["ops.indexing.scattering"],
    "ops.selection": ["ops.indexing.selection"],
    "ops.sparse": ["ops.attributes.sparse"],
    "ops.strided": ["ops.shapes.strided"],
    "ops.views": ["ops.shapes.views"],
    "serialization.reading": ["serialization.loading"],
    "serialization.writing": ["serialization.saving"],
}
_HOMES = {f"tensorlab.{old}": [f"tensorlab.{each}" for each in new] for old, new in MOVED.items()}


class OldPathImporter:
    """Python asks this for a module that it cannot find. It makes one that only forwards."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _HOMES else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """An ordinary empty module will do."""

    def exec_module(self, module: ModuleType) -> None:
        def forward(name: str) -> Any:
            for home in map(import_module, _HOMES[module.__name__]):
                if name in vars(home) and not name.startswith("__"):
                    return vars(home)[name]
            raise AttributeError(f"module '{module.__name__}' has no attribute '{name}'")

        vars(module)["__getattr__"] = forward


def keep_old_paths() -> None:
    importer = OldPathImporter()
    sys.meta_path.append(importer)
    for name in _HOMES.keys() & sys.modules.keys():  # An old module's name may now be a folder's.
        importer.exec_module(sys.modules[name])
