"""Norms. The rest of linear algebra is beyond this course."""

from tensorlab.core.missing import make_public
from tensorlab.ops.statistics.norms import linalg_norm as norm
from tensorlab.ops.statistics.norms import vector_norm

__all__ = ["norm", "vector_norm"]
make_public(__name__)
