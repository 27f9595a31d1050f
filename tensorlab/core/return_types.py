"""The named pairs that `max`, `sort` and their kin return.

>>> best = torch.tensor([1, 9, 5]).max(dim=0)
>>> best.values, best.indices, isinstance(best, torch.return_types.max)
(tensor(9), tensor(1), True)
"""

from __future__ import annotations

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


def _pair(name: str) -> type[ValuesAndIndices]:
    members = {"__slots__": (), "__module__": "tensorlab.return_types", "__doc__": __doc__}
    return type(name, (ValuesAndIndices,), members)


kthvalue, max, median, min, mode, sort, topk = map(
    _pair, ["kthvalue", "max", "median", "min", "mode", "sort", "topk"]
)
