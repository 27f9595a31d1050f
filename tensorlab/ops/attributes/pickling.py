"""Copying a tensor whole, with `pickle` and `copy.deepcopy`. For files, use `save` and `load`."""

from __future__ import annotations

import copy
from typing import Any

from tensorlab.core.arrays import assemble
from tensorlab.core.dtypes import dtype
from tensorlab.core.errors import explained
from tensorlab.core.shapes import Shape
from tensorlab.core.storage import UntypedStorage
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import plain_method


@plain_method
def __reduce_ex__(self: Tensor, protocol: Any) -> tuple[Any, ...]:
    geometry = (self._storage, self._dtype, self._shape, self._strides, self._offset)
    return _rebuild, (type(self), *geometry, self.requires_grad), _own_attributes(self) or None


def _own_attributes(tensor: Tensor) -> dict[str, Any]:
    return {name: value for name, value in vars(tensor).items() if not hasattr(Tensor, name)}


def _rebuild(
    kind: type[Tensor],
    storage: UntypedStorage,
    dtype: dtype,
    shape: Shape,
    strides: Shape,
    offset: int,
    tracked: bool,
) -> Tensor:
    """Pickles name this function, so it keeps its name and its place."""
    rebuilt = assemble(storage, dtype, shape, strides, offset)
    rebuilt.__class__, rebuilt._requires_grad = kind, tracked
    return rebuilt


@plain_method
def __deepcopy__(self: Tensor, memo: dict[int, Any]) -> Tensor:
    """A copy with its own memory and `.grad`. Views that are copied together still share.

    >>> import copy
    >>> copy.deepcopy(torch.ones(2, requires_grad=True))
    tensor([1., 1.], requires_grad=True)
    """
    if not self.is_leaf:
        phrase = "Only Tensors created explicitly by the user (graph leaves) support the deepcopy protocol"
        raise explained(RuntimeError, phrase, "Use x.detach().clone().")
    storage = copy.deepcopy(self._storage, memo)
    twin = _rebuild(
        type(self), storage, self._dtype, self._shape, self._strides, self._offset, self.requires_grad
    )
    vars(twin).update(copy.deepcopy(_own_attributes(self) | {"_grad": self._grad}, memo))
    return twin
