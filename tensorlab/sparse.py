"""Operations on sparse tensors."""

from tensorlab.core.missing import make_public
from tensorlab.ops.attributes.sparse import mm

__all__ = ["mm"]
make_public(__name__)
