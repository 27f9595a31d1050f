"""The versions that tutorials print. `cuda` is None where no GPU works."""

from tensorlab import _version
from tensorlab.backends import cuda as _cuda
from tensorlab.core.missing import make_public

__version__ = _version.__version__
cuda = None if _cuda.why_unavailable() else _cuda.backend().version()

__all__ = ["cuda"]
make_public(__name__)
