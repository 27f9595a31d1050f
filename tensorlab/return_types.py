"""The types of the named tuples that `max`, `sort` and their kin return."""

from tensorlab.core.missing import make_public
from tensorlab.core.return_types import (
    aminmax,
    histogram,
    kthvalue,
    linalg_eigh,
    linalg_svd,
    max,
    median,
    min,
    mode,
    sort,
    svd,
    topk,
)

__all__ = [
    "aminmax",
    "histogram",
    "kthvalue",
    "linalg_eigh",
    "linalg_svd",
    "max",
    "median",
    "min",
    "mode",
    "sort",
    "svd",
    "topk",
]
make_public(__name__)
