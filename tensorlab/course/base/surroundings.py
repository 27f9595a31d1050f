"""The same surroundings for every check, question and explorer, with the learner's own put back after."""

import builtins
import copy
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

# Neither library has a public way to read its print options.
PRINT_OPTIONS = {
    "torch": ("torch._tensor_str", "PRINT_OPTS"),
    "tensorlab": ("tensorlab.core.printing", "options"),
}


@contextmanager
def default_settings(library: ModuleType) -> Iterator[None]:
    """Give a block the library's default settings, then put the learner's settings and seed back."""
    module, attribute = PRINT_OPTIONS[library.__name__]
    printing = sys.modules[module]
    with ExitStack() as stack:
        stack.callback(library.set_rng_state, library.get_rng_state())
        stack.callback(library.set_default_dtype, library.get_default_dtype())
        stack.callback(library.set_grad_enabled, library.is_grad_enabled())
        stack.callback(_use_device, library, library.get_default_device())
        stack.callback(setattr, printing, attribute, copy.copy(getattr(printing, attribute)))
        stack.enter_context(library.inference_mode(False))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        library.set_printoptions(profile="default")
        _use_defaults(library)
        yield


@contextmanager
def settings_for_a_check(library: ModuleType) -> Iterator[None]:
    """The defaults, and more for a learner's code: it may draw from other generators, or wait for a key."""
    with default_settings(library), np.errstate(all="ignore"), ExitStack() as stack:
        stack.callback(np.random.set_state, np.random.get_state())
        stack.callback(random.setstate, random.getstate())
        stack.callback(_use_threads, library, library.get_num_threads())
        stack.callback(setattr, builtins, "input", builtins.input)
        stack.callback(setattr, sys, "breakpointhook", sys.breakpointhook)
        _use_threads(library, 1)  # On a busy machine, threads that wait for each other are 20 times slower.
        builtins.input = _refuse_input
        sys.breakpointhook = lambda *_, **__: None
        yield


def start_case(library: ModuleType, seed: int) -> None:
    """Start a case afresh, whatever the one before it changed."""
    library.default_generator.manual_seed(seed)
    np.random.seed(seed)
    random.seed(seed)
    _use_defaults(library)


def _use_defaults(library: ModuleType) -> None:
    library.set_default_dtype(library.float32)
    library.set_grad_enabled(True)
    _use_device(library, library.device("cpu"))


def _use_device(library: ModuleType, device: Any) -> None:
    if library.get_default_device() != device:
        library.set_default_device(None if device.type == "cpu" else device)


def _use_threads(library: ModuleType, count: int) -> None:
    if library.get_num_threads() != count:
        library.set_num_threads(count)


def _refuse_input(*_: object) -> NoReturn:
    raise EOFError("Nobody can type during a check. Use the function's arguments in place of input().")
