"""The steps of a network as plain functions, usually imported as `F`."""

from tensorlab.core.missing import make_public
from tensorlab.nn.functional.activations import (
    elu,
    gelu,
    leaky_relu,
    log_softmax,
    logsigmoid,
    relu,
    silu,
    softmax,
    softplus,
)
from tensorlab.nn.functional.attention import scaled_dot_product_attention
from tensorlab.nn.functional.classification import (
    binary_cross_entropy,
    binary_cross_entropy_with_logits,
    cross_entropy,
    nll_loss,
)
from tensorlab.nn.functional.convolution import conv1d, conv2d
from tensorlab.nn.functional.layers import (
    cosine_similarity,
    dropout,
    dropout2d,
    embedding,
    linear,
    normalize,
    one_hot,
)
from tensorlab.nn.functional.losses import huber_loss, l1_loss, mse_loss, smooth_l1_loss
from tensorlab.nn.functional.normalisation import batch_norm, layer_norm
from tensorlab.nn.functional.padding import pad
from tensorlab.nn.functional.pooling import (
    adaptive_avg_pool2d,
    avg_pool1d,
    avg_pool2d,
    max_pool1d,
    max_pool2d,
)
from tensorlab.nn.functional.windows import fold, unfold
from tensorlab.ops.math.functions import sigmoid, tanh

__all__ = [
    "adaptive_avg_pool2d",
    "avg_pool1d",
    "avg_pool2d",
    "batch_norm",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "conv1d",
    "conv2d",
    "cosine_similarity",
    "cross_entropy",
    "dropout",
    "dropout2d",
    "elu",
    "embedding",
    "fold",
    "gelu",
    "huber_loss",
    "l1_loss",
    "layer_norm",
    "leaky_relu",
    "linear",
    "log_softmax",
    "logsigmoid",
    "max_pool1d",
    "max_pool2d",
    "mse_loss",
    "nll_loss",
    "normalize",
    "one_hot",
    "pad",
    "relu",
    "scaled_dot_product_attention",
    "sigmoid",
    "silu",
    "smooth_l1_loss",
    "softmax",
    "softplus",
    "tanh",
    "unfold",
]
make_public(__name__)
