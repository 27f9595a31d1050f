"""The types of the named pairs that `max`, `sort` and their kin return."""

from tensorlab.core.missing import make_public
from tensorlab.core.return_types import kthvalue, max, median, min, mode, sort, topk

__all__ = ["kthvalue", "max", "median", "min", "mode", "sort", "topk"]
make_public(__name__)
