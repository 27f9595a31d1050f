"""The parts that networks are built from."""

from tensorlab.core.missing import make_public
from tensorlab.nn import functional
from tensorlab.nn.modules.containers import Sequential
from tensorlab.nn.modules.layers import Dropout, Embedding, Flatten, Linear, ReLU, Sigmoid, Softmax, Tanh
from tensorlab.nn.modules.losses import BCEWithLogitsLoss, CrossEntropyLoss, MSELoss
from tensorlab.nn.modules.module import Module
from tensorlab.nn.parameter import Parameter

__all__ = [
    "BCEWithLogitsLoss",
    "CrossEntropyLoss",
    "Dropout",
    "Embedding",
    "Flatten",
    "Linear",
    "MSELoss",
    "Module",
    "Parameter",
    "ReLU",
    "Sequential",
    "Sigmoid",
    "Softmax",
    "Tanh",
    "functional",
]
make_public(__name__)
