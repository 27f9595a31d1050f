"""Type promotion: which dtype a result has when its operands' dtypes differ."""

from __future__ import annotations

from tensorlab.core import dtypes
from tensorlab.core.dtypes import dtype
from tensorlab.core.errors import not_a_tensor
from tensorlab.core.numbers import dtype_of_number, is_number
from tensorlab.core.tensor import Number, Tensor


def promote_types(type1: dtype, type2: dtype) -> dtype:
    """The dtype that two dtypes meet in: the higher kind, and within a kind the one that holds both.

    >>> torch.promote_types(torch.int64, torch.float16), torch.promote_types(torch.uint8, torch.int8)
    (torch.float16, torch.int16)
    """
    if type1 is type2:
        return type1
    type1, type2 = dtypes.as_dtype(type1), dtypes.as_dtype(type2)
    if type1._kind != type2._kind:
        return type1 if type1._kind > type2._kind else type2
    if type1.itemsize != type2.itemsize:
        return type1 if type1.itemsize > type2.itemsize else type2
    # The same size, yet neither holds the other: uint8 with int8, or float16 with bfloat16.
    return dtypes.float32 if type1.is_floating_point else dtypes.int16


def common_dtype(*operands: Tensor | Number) -> dtype:
    """Tensors with dimensions decide. 0-d tensors, then Python numbers, count only if of a higher kind."""
    ranks: list[dtype | None] = [None, None, None]  # The joint dtype of each of those three groups.
    for operand in operands:
        if isinstance(operand, Tensor):
            rank, found = (0 if operand._shape else 1), operand._dtype
        else:
            rank, found = 2, dtype_of_number(operand)
        ranks[rank] = promote_types(ranks[rank] or found, found)
    return max(filter(None, ranks), key=lambda candidate: candidate._kind)


def result_type(tensor: Tensor | Number, other: Tensor | Number) -> dtype:
    """The dtype of `tensor + other`.

    >>> torch.result_type(torch.tensor([1, 2]), 0.5)
    torch.float32
    """
    for name, value in (("tensor", tensor), ("other", other)):
        if not isinstance(value, Tensor) and not is_number(value):
            raise not_a_tensor("result_type", name, value)
    return common_dtype(tensor, other)


def cast_to_meet(a: dtype, b: dtype) -> tuple[str, str]:
    """For advice: how to write the operands `a` and `b` so that they have one dtype, and lose nothing."""
    common = promote_types(a, b)
    if common in (a, b):
        return ("a", "b.to(a.dtype)") if common is a else ("a.to(b.dtype)", "b")
    return f"a.to({common})", f"b.to({common})"


def cast_to_write(name: str, source: dtype, destination: dtype) -> str:
    """Advice for writing the tensor `name` into x, which has another dtype."""
    if source._kind <= destination._kind:
        return f"Use {name}.to(x.dtype)."
    return f"{destination} cannot hold these values, so widen the destination first: x = x.to({name}.dtype)."


def can_cast(from_: dtype, to: dtype) -> bool:
    """Whether a result may be written into a tensor of another dtype: not if that is of a lower kind.

    >>> torch.can_cast(torch.float64, torch.float32), torch.can_cast(torch.float32, torch.int64)
    (True, False)
    """
    return dtypes.as_dtype(from_)._kind <= dtypes.as_dtype(to)._kind
