"""Automatic differentiation. Read `graph.py`, then `engine.py`."""

from tensorlab.autograd.engine import backward, grad
from tensorlab.autograd.function import Function
from tensorlab.autograd.gradcheck import gradcheck
from tensorlab.autograd.modes import enable_grad, no_grad, set_grad_enabled
from tensorlab.autograd.variable import Variable
from tensorlab.core.missing import make_public

__all__ = [
    "Function",
    "Variable",
    "backward",
    "enable_grad",
    "functional",
    "grad",
    "gradcheck",
    "no_grad",
    "profiler",
    "set_grad_enabled",
]
make_public(__name__)
