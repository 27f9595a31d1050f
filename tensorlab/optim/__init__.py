"""Optimisers: rules for moving each parameter against its gradient."""

from tensorlab.core.missing import make_public
from tensorlab.optim import lr_scheduler
from tensorlab.optim.adam import Adam, AdamW
from tensorlab.optim.adaptive import Adadelta, Adagrad, RMSprop
from tensorlab.optim.optimizer import Optimizer
from tensorlab.optim.sgd import SGD

__all__ = ["SGD", "Adadelta", "Adagrad", "Adam", "AdamW", "Optimizer", "RMSprop", "lr_scheduler"]
make_public(__name__)
