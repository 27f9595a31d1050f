"""Linear algebra: norms, square matrices and decompositions."""

from tensorlab.core.missing import make_public
from tensorlab.ops.math.contractions import linalg_cross as cross
from tensorlab.ops.math.decompositions import eigh
from tensorlab.ops.math.decompositions import linalg_svd as svd
from tensorlab.ops.math.matrices import LinAlgError, det, matrix_power, solve
from tensorlab.ops.math.matrices import inverse as inv
from tensorlab.ops.statistics.norms import linalg_norm as norm
from tensorlab.ops.statistics.norms import vector_norm

__all__ = [
    "LinAlgError",
    "cross",
    "det",
    "eigh",
    "inv",
    "matrix_power",
    "norm",
    "solve",
    "svd",
    "vector_norm",
]
make_public(__name__)
