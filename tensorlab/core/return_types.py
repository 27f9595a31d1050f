"""The named pairs that `max`, `sort` and their kin return.

>>> best = torch.tensor([1, 9, 5]).max(dim=0)
>>> best.values, best.indices, isinstance(best, torch.return_types.max)
(tensor(9), tensor(1), True)
"""

from __future__ import annotations

from typing import Any, NoReturn

from tensorlab.core.errors import PICK_FROM_PAIR, explained
from tensorlab.core.tensor import Tensor


class ValuesAndIndices(tuple[Tensor, Tensor]):
    __slots__ = ()
    _fields = ("values", "indices")

    @property
    def values(self) -> Tensor:
        return self[0]

    @property
    def indices(self) -> Tensor:
        return self[1]

    def __repr__(self) -> str:
        return f"torch.return_types.{type(self).__name__}(\nvalues={self[0]!r},\nindices={self[1]!r})"

    def __getattr__(self, name: str) -> NoReturn:
        phrase = f"'torch.return_types.{type(self).__name__}' object has no attribute '{name}'"
        raise explained(AttributeError, phrase, PICK_FROM_PAIR if hasattr(Tensor, name) else "")

    def __add__(self, other: Any) -> Any:
        return tuple(self) + other if isinstance(other, tuple) else self._not_a_tensor(other)

    def __radd__(self, other: Any) -> Any:
        return other + tuple(self) if isinstance(other, tuple) else self._not_a_tensor(other)

    def _not_a_tensor(self, other: object = None) -> NoReturn:
        phrase = f"unsupported operand type: 'torch.return_types.{type(self).__name__}'"
        raise explained(TypeError, phrase, PICK_FROM_PAIR)

    __sub__ = __rsub__ = __truediv__ = __rtruediv__ = __pow__ = __neg__ = _not_a_tensor


def _pair(name: str) -> type[ValuesAndIndices]:
    members = {"__slots__": (), "__module__": "tensorlab.return_types", "__doc__": __doc__}
    return type(name, (ValuesAndIndices,), members)


kthvalue, max, median, min, mode, sort, topk = map(
    _pair, ["kthvalue", "max", "median", "min", "mode", "sort", "topk"]
)
