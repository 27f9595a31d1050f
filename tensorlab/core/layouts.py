"""Layouts: whether a tensor stores every element, or only those that are not zero."""

from __future__ import annotations

from tensorlab.core.errors import NamedAsInPyTorch, explained


class layout(metaclass=NamedAsInPyTorch):
    """How a tensor's elements are kept: `strided` stores them all, `sparse_coo` lists the non-zero ones.

    >>> torch.ones(2).layout, torch.ones(2).to_sparse().layout
    (torch.strided, torch.sparse_coo)
    """

    __slots__ = ("_name",)

    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> str:
        return self._name


strided = layout("strided")
sparse_coo = layout("sparse_coo")
sparse_csr = layout("sparse_csr")  # Only the name: it can be printed, and is refused when used.


def as_layout(value: layout | None) -> layout:
    if value is None or value is strided or value is sparse_coo:
        return value or strided
    if not isinstance(value, layout):
        raise TypeError(f"argument 'layout' must be torch.layout, not {type(value).__name__}")
    raise explained(
        NotImplementedError,
        f"tensorlab has no {value} tensors",
        "PyTorch does. Here, use torch.strided or torch.sparse_coo.",
    )
