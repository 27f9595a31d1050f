"""Helpers for training a network."""

from tensorlab.core.missing import make_public
from tensorlab.nn.utils import rnn
from tensorlab.nn.utils.clipping import clip_grad_norm_, clip_grad_value_

__all__ = ["clip_grad_norm_", "clip_grad_value_", "rnn"]
make_public(__name__)
