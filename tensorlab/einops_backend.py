"""einops on our tensors, whichever of the two is imported first. tensorlab itself never imports einops."""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from types import ModuleType
from typing import Any

EINOPS_BACKENDS = "einops._backends"


def add_backend(backends: Any) -> None:
    """einops already knows how to drive PyTorch, and we have PyTorch's names."""

    class TensorlabBackend(backends.TorchBackend):
        framework_name = "tensorlab"

        def __init__(self) -> None:
            self.torch = sys.modules["tensorlab"]

    backends._loaded_backends["tensorlab"] = TensorlabBackend()


class EinopsWatcher:
    """Python asks this first about each import. It only takes an interest in two of einops' modules."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name == "einops.layers.tensorlab":  # What tutorials call einops.layers.torch.
            return spec_from_file_location(name, os.path.join(os.path.dirname(__file__), "einops_layers.py"))
        spec: Any = PathFinder.find_spec(name, path) if name == EINOPS_BACKENDS else None
        if spec is not None:
            run = spec.loader.exec_module

            def run_and_add(module: ModuleType) -> None:
                run(module)
                add_backend(module)

            spec.loader.exec_module = run_and_add
        return spec


def serve_einops() -> None:
    sys.meta_path.insert(0, EinopsWatcher())
    if EINOPS_BACKENDS in sys.modules:
        add_backend(sys.modules[EINOPS_BACKENDS])
