"""Optimisers: rules for moving each parameter against its gradient."""

from tensorlab.core.missing import make_public
from tensorlab.optim.optimizer import SGD, Adam, Optimizer

__all__ = ["SGD", "Adam", "Optimizer"]
make_public(__name__)
