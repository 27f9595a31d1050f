"""The steps of a network as plain functions, usually imported as `F`."""

from tensorlab.core.missing import make_public
from tensorlab.nn.functional.layers import (
    dropout,
    embedding,
    linear,
    log_softmax,
    normalize,
    one_hot,
    relu,
    softmax,
)
from tensorlab.nn.functional.losses import binary_cross_entropy_with_logits, cross_entropy, mse_loss, nll_loss
from tensorlab.nn.functional.padding import pad
from tensorlab.ops.math.functions import sigmoid, tanh

__all__ = [
    "binary_cross_entropy_with_logits",
    "cross_entropy",
    "dropout",
    "embedding",
    "linear",
    "log_softmax",
    "mse_loss",
    "nll_loss",
    "normalize",
    "one_hot",
    "pad",
    "relu",
    "sigmoid",
    "softmax",
    "tanh",
]
make_public(__name__)
