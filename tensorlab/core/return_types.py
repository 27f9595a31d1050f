"""The named tuples that `max`, `sort` and their kin return.

>>> best = torch.tensor([1, 9, 5]).max(dim=0)
>>> best.values, best.indices, isinstance(best, torch.return_types.max)
(tensor(9), tensor(1), True)
"""

from __future__ import annotations

from operator import itemgetter
from typing import Any, NoReturn

from tensorlab.core.errors import explained, pick_one
from tensorlab.core.tensor import Tensor


class NamedTensors(tuple[Tensor, ...]):
    __slots__ = ()
    _fields: tuple[str, ...]

    def __repr__(self) -> str:
        lines = ",\n".join(f"{name}={each!r}" for name, each in zip(self._fields, self, strict=True))
        return f"torch.return_types.{type(self).__name__}(\n{lines})"

    def __getattr__(self, name: str) -> Tensor:
        phrase = f"'torch.return_types.{type(self).__name__}' object has no attribute '{name}'"
        raise explained(AttributeError, phrase, pick_one(self._fields) if hasattr(Tensor, name) else "")

    def __add__(self, other: Any) -> Any:
        return tuple(self) + other if isinstance(other, tuple) else self._not_a_tensor(other)

    def __radd__(self, other: Any) -> Any:
        return other + tuple(self) if isinstance(other, tuple) else self._not_a_tensor(other)

    def _not_a_tensor(self, other: object = None) -> NoReturn:
        phrase = f"unsupported operand type: 'torch.return_types.{type(self).__name__}'"
        raise explained(TypeError, phrase, pick_one(self._fields))

    __sub__ = __rsub__ = __truediv__ = __rtruediv__ = __pow__ = __neg__ = _not_a_tensor


class ValuesAndIndices(NamedTensors):
    __slots__ = ()


def _named(name: str, fields: str, base: type = NamedTensors) -> Any:
    members = {"__slots__": (), "__module__": "tensorlab.return_types", "__doc__": __doc__}
    getters = {field: property(itemgetter(at)) for at, field in enumerate(fields.split())}
    return type(name, (base,), {**members, **getters, "_fields": tuple(getters)})


kthvalue, max, median, min, mode, sort, topk = (
    _named(name, "values indices", ValuesAndIndices)
    for name in ("kthvalue", "max", "median", "min", "mode", "sort", "topk")
)
aminmax = _named("aminmax", "min max")
histogram = _named("histogram", "hist bin_edges")
svd = _named("svd", "U S V")
linalg_svd = _named("linalg_svd", "U S Vh")
linalg_eigh = _named("linalg_eigh", "eigenvalues eigenvectors")
