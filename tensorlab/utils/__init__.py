"""Helpers that are not part of a network."""

from tensorlab.core.missing import make_public
from tensorlab.utils import data

__all__ = ["data"]
make_public(__name__)
