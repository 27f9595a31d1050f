"""PyTorch's own samples and error inputs (its OpInfo entries) for each operation that tensorlab offers."""

import random
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
import torch
from torch.testing._internal.opinfo.core import UnaryUfuncInfo

import tensorlab
from tests.parity.bridge import DEVICE, DTYPES, attempt, name_of, seed_pytorch

GROUPS = ("samples", "in place", "other layouts", "error inputs", "refused dtypes")
LAYOUT_DTYPES = (torch.float32, torch.int64)
IN_PLACE_ONLY = ("cauchy", "exponential", "geometric", "log_normal", "uniform")
AS_METHODS = ("where", "float", "double", "half", "bfloat16", "bool", "short", "int", "long")


class Case(NamedTuple):
    group: str
    dtype: str | None  # An error input brings its own dtypes.
    args: tuple
    kwargs: dict

    def __str__(self):
        return f"{describe(self.args)} {describe(self.kwargs)}"


def find(library, op):
    """The operation in this library, as a function of a sample's arguments. None if it lacks it."""
    name = op.name + "_" * (op.name in IN_PLACE_ONLY or op.variant_test_name == "in_place")
    if name in ("T", "mT"):
        return lambda x: getattr(x, name)
    if name == "einsum":
        return lambda tensors, equation: library.einsum(equation, tensors)
    if name == "nn.functional.embedding":
        return lambda weight, index, **options: library.nn.functional.embedding(index, weight, **options)
    if name.startswith("__") or name in AS_METHODS or not hasattr(tensorlab, name.split(".")[0]):
        return getattr(library.Tensor, name) if name in dir(tensorlab.Tensor) else None
    return reduce(lambda owner, part: getattr(owner, part, None), name.split("."), library)


@cache
def offered():
    from torch.testing._internal.common_methods_invocations import op_db

    return [op for op in op_db if callable(find(tensorlab, op))]


def title(op):
    return f"{op.name}.{op.variant_test_name}".rstrip(".")


def describe(value):
    if isinstance(value, torch.Tensor):
        return f"{name_of(value.dtype)}{list(value.shape)}"
    if isinstance(value, dict):
        return ", ".join(f"{key}={describe(each)}" for key, each in value.items())
    return f"({', '.join(map(describe, value))})" if isinstance(value, tuple | list) else repr(value)


def _seed_all():
    seed_pytorch(0)
    random.seed(0)
    np.random.seed(0)


def _samples_of(op, dtype):
    _seed_all()
    tracked = (
        op.supports_autograd and dtype in op.supported_backward_dtypes(DEVICE) and dtype.is_floating_point
    )
    # `op.sample_inputs` wraps this function in bookkeeping that is as slow as `torch.manual_seed`.
    samples = attempt(lambda: list(op.sample_inputs_func(op, DEVICE, dtype, tracked)))
    if isinstance(samples, Exception) and dtype in op.supported_dtypes(DEVICE):
        raise samples
    return [] if isinstance(samples, Exception) else samples


def _in_other_layouts(op, input):
    """The input with its dimensions reversed in memory, since nearly all the samples are contiguous.

    Some operations of one operand have only vectors as samples, so they get a matrix too. `as_strided`
    gets nothing, as it reads the storage and not the elements.
    """
    values = input.detach()
    if input.shape == (20,) and isinstance(op, UnaryUfuncInfo):
        values = values.view(4, 5)
        yield values.clone().requires_grad_(input.requires_grad)
    if values.ndim > 1 and values.layout is torch.strided and not op.name.startswith("as_strided"):
        backwards = list(reversed(range(values.ndim)))
        yield values.permute(backwards).contiguous().permute(backwards).requires_grad_(input.requires_grad)


def cases(op):
    """Every sample in every dtype, each followed by its variations, and then the error inputs."""
    has_in_place = (
        op.inplace_variant
        and hasattr(tensorlab.Tensor, f"{op.name}_")
        and op.name not in (*IN_PLACE_ONLY, "normal")
    )
    for dtype in DTYPES:
        supported = dtype in op.supported_dtypes(DEVICE)
        for sample in _samples_of(op, dtype):
            call = (sample.input, *sample.args), sample.kwargs
            yield Case("samples" if supported else "refused dtypes", name_of(dtype), *call)
            if supported and has_in_place and isinstance(sample.input, torch.Tensor):
                yield Case("in place", name_of(dtype), *call)
            if supported and dtype in LAYOUT_DTYPES and isinstance(sample.input, torch.Tensor):
                for input in _in_other_layouts(op, sample.input):
                    yield Case("other layouts", name_of(dtype), (input, *sample.args), sample.kwargs)
    _seed_all()
    for error in op.error_inputs_func(op, DEVICE) if op.error_inputs_func else ():
        sample = error.sample_input
        yield Case("error inputs", None, (sample.input, *sample.args), sample.kwargs)
