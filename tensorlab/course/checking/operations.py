"""One name for each operation, however it is spelled."""

import re
from functools import cache

import tensorlab
from tensorlab.core.missing import pytorch_names

RESHAPING = (
    *("view", "reshape", "squeeze", "unsqueeze", "index", "expand", "t", "transpose", "permute", "movedim"),
    *("flatten", "unflatten", "contiguous", "broadcast_tensors"),
)
WAYS_OUT = ("tolist", "numpy")
EINOPS = "einops"  # Noted beside each operation that einops does for an answer.

_SPELLINGS = {
    "add": "radd iadd",
    "sub": "rsub isub subtract",
    "mul": "rmul imul multiply",
    "div": "truediv rtruediv itruediv rdiv idiv divide true_divide",
    "floor_divide": "floordiv rfloordiv ifloordiv",
    "remainder": "mod rmod imod",
    "pow": "rpow ipow",
    "matmul": "rmatmul imatmul",
    "neg": "negative",
    "abs": "absolute",
    "clamp": "clip clamp_min clamp_max",
    "cat": "concat concatenate",
    "transpose": "swapaxes swapdims mT",
    "t": "T",
    "movedim": "moveaxis",
    "view": "view_as",
    "reshape": "reshape_as",
    "expand": "expand_as broadcast_to",
    "norm": "vector_norm",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
    "ne": "not_equal",
    "logical_and": "and rand_operator iand bitwise_and",
    "logical_or": "or ror ior bitwise_or",
    "logical_xor": "xor rxor ixor bitwise_xor",
    "bitwise_left_shift": "lshift rlshift ilshift",
    "bitwise_right_shift": "rshift rrshift irshift",
    "logical_not": "invert bitwise_not",
    "index": "getitem setitem",
    "numpy": "array dlpack",
    "max_pool1d": "max_pool1d_with_indices",
    "max_pool2d": "max_pool2d_with_indices",
    # The layers that are not named after their function.
    "cross_entropy": "CrossEntropyLoss",
    "binary_cross_entropy": "BCELoss",
    "binary_cross_entropy_with_logits": "BCEWithLogitsLoss",
    "kl_div": "KLDivLoss",
    "softmax": "Softmax2d",
    "interpolate": "Upsample UpsamplingNearest2d UpsamplingBilinear2d",
    "batch_norm": "BatchNorm1d BatchNorm2d BatchNorm3d",
    "instance_norm": "InstanceNorm1d InstanceNorm2d InstanceNorm3d",
    "pad": " ".join(
        f"{mode}Pad{rank}d"
        for mode in ("Zero", "Constant", "Reflection", "Replication", "Circular")
        for rank in "123"
    ),
}
_CANONICAL = {spelling: name for name, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_QUESTION = re.compile(
    r"(is|get)_\w+|size|dim|ndimension|numel|nelement|stride|storage_offset|element_size|item|data_ptr"
    r"|set_printoptions|set_default_device"
)
_OPERATORS = re.compile(
    r"__([ri]?(add|sub|mul|truediv|floordiv|mod|pow|matmul|and|or|xor|lshift|rshift)"
    r"|neg|abs|invert|lt|le|gt|ge|eq|ne|getitem|setitem|iter|array|dlpack)__"
)


def canonical(spelling: str) -> str:
    """The name that `__iadd__`, `add_` and `add` share, as do `LayerNorm` and `layer_norm`."""
    bare = "rand_operator" if spelling == "__rand__" else spelling.strip("_")  # Not torch.rand.
    if bare in _CANONICAL or bare.islower():
        return _CANONICAL.get(bare, bare)
    return _functions_by_letters().get(bare.lower(), bare.lower())


@cache
def _functions_by_letters() -> dict[str, str]:
    names = sorted(pytorch_names()["torch.nn.functional"])
    return {name.replace("_", ""): name for name in names if name.islower() and not name.endswith("_")}


@cache
def known_operations() -> frozenset[str]:
    """Each name that a rule may mention: those of either library, as a verdict is the same on both."""
    owners = ("torch", "Tensor", "torch.nn", "torch.nn.functional", "torch.linalg", "torch.autograd")
    names = {name for owner in (*owners, "torch.special") for name in pytorch_names()[owner]}
    return frozenset(
        map(canonical, [*names, *dir(tensorlab), *dir(tensorlab.Tensor), *_SPELLINGS, "iter", EINOPS])
    )


def is_operation(attribute: str) -> bool:
    """Whether using this function or method counts as an operation. Asking about a tensor does not."""
    if attribute.startswith("_"):
        return bool(_OPERATORS.fullmatch(attribute))
    return not _QUESTION.fullmatch(attribute)
