"""What all makers of tensors share: `requires_grad=`, `layout=`, `pin_memory=` and `out=`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

from tensorlab.core import layouts
from tensorlab.core.devices import device
from tensorlab.core.dtypes import as_dtype
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import function
from tensorlab.forms.signatures import described, keyword
from tensorlab.forms.writing import into

F = TypeVar("F", bound=Callable[..., Tensor])
OPTIONS = (
    keyword("layout", "layout | None", None),
    keyword("requires_grad", "bool", False),
    keyword("pin_memory", "bool", False),
)
OUT = keyword("out", "Tensor | None", None)


def factory(*, spread: bool = False, out: bool = True) -> Callable[[F], Callable[..., Tensor]]:
    """Make a definition a function that makes tensors. It need only see to `dtype` and `device`."""
    return lambda definition: function(spread=spread)(with_options(definition, out))


def with_options(definition: F, out: bool = False) -> F:
    def call(
        *args: Any, layout: Any = None, requires_grad: bool = False, pin_memory: bool = False, **kwargs: Any
    ) -> Tensor:
        if kwargs.get("device") is not None:
            kwargs["device"] = device(kwargs["device"])
        if out and (destination := kwargs.pop("out", None)) is not None:
            made = into(destination, definition, args, _suiting(destination, kwargs))
        else:
            made = definition(*args, **kwargs)
        if pin_memory:
            made = made.pin_memory()
        if layout is not None and layouts.as_layout(layout) is layouts.sparse_coo:
            made = made.to_sparse()
        return made if requires_grad is False else made.requires_grad_(requires_grad)

    return cast(F, described(call, definition, *OPTIONS, *([OUT] if out else [])))


def _suiting(out: object, kwargs: dict[str, Any]) -> dict[str, Any]:
    """The keywords, with the dtype and device of `out`."""
    if not isinstance(out, Tensor):
        return kwargs  # `into` says what is wrong.
    if as_dtype(kwargs.get("dtype"), out._dtype) is not out._dtype:
        raise RuntimeError(f"dtype {kwargs['dtype']} does not match dtype of out parameter ({out._dtype})")
    return kwargs | {"dtype": out._dtype, "device": out._device}
