"""Find the library that a notebook calls `torch`, so that the course runs on tensorlab and on PyTorch."""

import sys
from types import FrameType, ModuleType
from typing import Any

import tensorlab

LIBRARIES = ("tensorlab", "torch")


def callers_frame() -> FrameType | None:
    """The nearest caller outside the course tools."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__", "").startswith("tensorlab.course"):
        frame = frame.f_back
    return frame


def callers_globals() -> dict[str, Any]:
    frame = callers_frame()
    return frame.f_globals if frame else {}


def variable_name(value: object) -> str:
    """What the caller calls this value, if it has exactly one name there."""
    names = [name for name, other in callers_globals().items() if other is value and name[0] != "_"]
    return names[0] if len(names) == 1 else ""


def library_in(namespace: dict[str, Any]) -> Any:
    """The library that these globals call `torch`, or else tensorlab."""
    bound = namespace.get("torch")
    return bound if isinstance(bound, ModuleType) and bound.__name__ in LIBRARIES else tensorlab


def callers_library() -> Any:
    return library_in(callers_globals())


def library_of(value: object) -> Any:
    """The library whose tensor this is, or None."""
    for name in LIBRARIES:
        module = sys.modules.get(name)
        if isinstance(value, getattr(module, "Tensor", ())):
            return module
    return None


def is_tensor(value: object) -> bool:
    return library_of(value) is not None


def shares_storage(first: Any, second: Any) -> bool:
    return bool(first.untyped_storage().data_ptr() == second.untyped_storage().data_ptr())


def short_name(dtype_or_layout: object) -> str:
    """The "float32" of `torch.float32`."""
    return str(dtype_or_layout).rpartition(".")[2]
