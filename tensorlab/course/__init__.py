"""What the notebooks use: checks, hints, pictures, explorers, drills and data.

Each name is imported when it is first asked for, so that a command which draws nothing starts quickly.
The submodules are private, apart from `explore` and the names that `checking` offers.
"""

import importlib as _importlib
import sys as _sys
import typing as _typing

if _typing.TYPE_CHECKING:
    from tensorlab.course import explore
    from tensorlab.course.notebook.datasets import load_digits, load_photo, load_text
    from tensorlab.course.notebook.datasets.pretrained import load_gpt2
    from tensorlab.course.notebook.drills import drill
    from tensorlab.course.notebook.errands import fresh_stub, hand_in
    from tensorlab.course.notebook.feedback import check, hint, show_progress, solution
    from tensorlab.course.notebook.predictions import predict
    from tensorlab.course.notebook.tracebacks import expect_error, full_tracebacks
    from tensorlab.course.pictures.graphs import show_graph
    from tensorlab.course.pictures.plots import live_plot, plot
    from tensorlab.course.pictures.tensors import show

__all__ = [
    "check",
    "drill",
    "expect_error",
    "explore",
    "fresh_stub",
    "full_tracebacks",
    "hand_in",
    "hint",
    "live_plot",
    "load_digits",
    "load_gpt2",
    "load_photo",
    "load_text",
    "plot",
    "predict",
    "show",
    "show_graph",
    "show_progress",
    "solution",
]

_HOMES = {
    "check": "notebook.feedback",
    "drill": "notebook.drills",
    "expect_error": "notebook.tracebacks",
    "explore": "explore",
    "fresh_stub": "notebook.errands",
    "full_tracebacks": "notebook.tracebacks",
    "hand_in": "notebook.errands",
    "hint": "notebook.feedback",
    "live_plot": "pictures.plots",
    "load_digits": "notebook.datasets",
    "load_gpt2": "notebook.datasets.pretrained",
    "load_photo": "notebook.datasets",
    "load_text": "notebook.datasets",
    "plot": "pictures.plots",
    "predict": "notebook.predictions",
    "show": "pictures.tensors",
    "show_graph": "pictures.graphs",
    "show_progress": "notebook.feedback",
    "solution": "notebook.feedback",
}


def _load(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"tensorlab.course has no {name!r}. It has {', '.join(__all__)}.")
    module = _importlib.import_module(f"{__name__}.{_HOMES[name]}")
    return module if name == _HOMES[name] else getattr(module, name)


def __dir__() -> list[str]:
    return __all__


if not _typing.TYPE_CHECKING:  # A type checker would take it to mean that every name exists.
    __getattr__ = _load

if "IPython" in _sys.modules:
    _importlib.import_module(f"{__name__}.notebook.tracebacks").install()
