"""Automatic differentiation. Read `graph.py`, then `engine.py`."""

from tensorlab.autograd.engine import backward, grad
from tensorlab.autograd.function import Function
from tensorlab.autograd.gradcheck import gradcheck
from tensorlab.autograd.variable import Variable
from tensorlab.core.missing import make_public

__all__ = ["Function", "Variable", "backward", "functional", "grad", "gradcheck", "profiler"]
make_public(__name__)
