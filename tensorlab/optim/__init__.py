"""Optimisers: rules for moving each parameter against its gradient."""

from tensorlab.core.missing import make_public
from tensorlab.optim.adam import Adam
from tensorlab.optim.optimizer import Optimizer
from tensorlab.optim.sgd import SGD

__all__ = ["SGD", "Adam", "Optimizer"]
make_public(__name__)
