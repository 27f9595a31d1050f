"""Carrying values from PyTorch to tensorlab, and saying how two outcomes differ."""

import warnings
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import torch

import tensorlab
from tests.backends.gpu_switch import REAL_GPU

assert torch.__version__.startswith("2.13.0") or REAL_GPU, "PyTorch 2.13.0 is the reference"
DEVICE = "cuda" if REAL_GPU else "cpu"
DTYPES = [getattr(torch, each._name) for each in tensorlab.core.dtypes.ALL]
# Relative, then absolute. Sums are taken in another order here, so the last digits may differ.
TOLERANCES = {
    "float64": (1e-9, 1e-9),
    "float32": (2e-5, 5e-5),
    "float16": (4e-3, 2e-2),
    "bfloat16": (3e-2, 1.6e-1),
}
NO_MEMORY = "a tensor with no memory: on the meta device, or broken by the error input before"


class LeftOut(Exception):
    """This case needs something that tensorlab says it does not have."""


@dataclass
class Tally:
    agreed: int = 0
    differences: list = field(default_factory=list)
    left_out: Counter = field(default_factory=Counter)

    def count(self, case, difference):
        if difference is None:
            self.agreed += 1
        else:
            self.differences.append((case, difference))

    @property
    def total(self):
        return self.agreed + len(self.differences)

    @property
    def share(self):
        return self.agreed / self.total

    def listing(self, most=20):
        return "\n".join(f"{case}: {difference}" for case, difference in self.differences[:most])


def name_of(dtype):
    return str(dtype).removeprefix("torch.")


def carried(value, storages, device=DEVICE):
    """The same value in tensorlab. Tensors keep their strides, and through `storages` what they share."""
    if isinstance(value, torch.Tensor):
        return _carried_tensor(value, storages, device)
    if isinstance(value, torch.dtype | torch.layout):
        if not hasattr(tensorlab, name_of(value)):
            raise LeftOut("a complex or other dtype that tensorlab lacks")
        return getattr(tensorlab, name_of(value))
    if isinstance(value, complex):
        raise LeftOut("a complex or other dtype that tensorlab lacks")
    if isinstance(value, torch.memory_format):
        raise LeftOut("memory_format=")
    if isinstance(value, torch.device) or (isinstance(value, str) and value == DEVICE):
        return device if str(value).startswith(DEVICE) else str(value)
    if isinstance(value, dict):
        return {key: carried(each, storages, device) for key, each in value.items()}
    if isinstance(value, tuple | list):
        kind = tensorlab.Size if isinstance(value, torch.Size) else type(value)
        return kind(carried(each, storages, device) for each in value)
    return value


def _carried_tensor(value, storages, device):
    if value.layout is not torch.strided:
        raise LeftOut("a sparse operand")
    if value.is_meta or (value.numel() and not value.untyped_storage().nbytes()):
        raise LeftOut(NO_MEMORY)
    if value.ndim > 64:
        raise LeftOut("more than 64 dimensions, which no tensor of ours can have")
    dtype, storage = carried(value.dtype, storages), value.untyped_storage()
    place = device if value.device.type == DEVICE else "cpu"
    if id(value) not in storages:
        if (storage._cdata, dtype) not in storages:
            cells = torch.empty(0, dtype=value.dtype, device=value.device).set_(storage)
            storages[storage._cdata, dtype] = tensorlab.tensor(values_of(cells), dtype=dtype, device=place)
        twin = storages[storage._cdata, dtype].as_strided(value.shape, value.stride(), value.storage_offset())
        storages[id(value)] = twin.detach().requires_grad_(value.requires_grad)
    return storages[id(value)]


def values_of(tensor):
    tensor = tensor.detach().to_dense().cpu()
    return (tensor.float() if name_of(tensor.dtype) == "bfloat16" else tensor).numpy()


def attempt(action):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return action()
        except LeftOut:
            raise
        except Exception as error:
            return error


def node_name(tensor):
    node = attempt(lambda: tensor.grad_fn)
    return node and type(node).__name__


def steps(tensor):
    """The strides that matter: nothing steps along a size of 1, or through an empty tensor."""
    return [
        step for size, step in zip(tensor.shape, tensor.stride(), strict=True) if size > 1 and tensor.numel()
    ]


def difference(theirs, ours, *, values=True, strides=True, history=True, precision=None):
    """None if the two outcomes agree, and otherwise the first way in which they do not."""
    if isinstance(theirs, Exception) or isinstance(ours, Exception):
        if type(theirs).__name__ == type(ours).__name__:
            return None
        return "outcome " + " != ".join(
            f"{type(each).__name__}({str(each)[:130]!r})" if isinstance(each, Exception) else "a result"
            for each in (theirs, ours)
        )
    if isinstance(theirs, tuple | list):
        if not isinstance(ours, tuple | list) or len(theirs) != len(ours):
            return f"structure {type(theirs).__name__} != {type(ours).__name__}"
        options = dict(values=values, strides=strides, history=history, precision=precision)
        return next(
            filter(None, (difference(*pair, **options) for pair in zip(theirs, ours, strict=True))), None
        )
    if not isinstance(theirs, torch.Tensor) or not isinstance(ours, tensorlab.Tensor):
        return None if repr(theirs) == repr(ours) else f"value {theirs!r} != {ours!r}"
    facts = {
        "dtype": lambda x: str(x.dtype),
        "shape": lambda x: tuple(x.shape),
        "layout": lambda x: str(x.layout),
    }
    if history:
        facts |= {"requires_grad": lambda x: x.requires_grad, "grad_fn": node_name}
    if strides and not theirs.is_sparse:
        facts["strides"] = steps
    for name, fact in facts.items():
        if fact(theirs) != fact(ours):
            return f"{name} {fact(theirs)} != {fact(ours)}"
    return _different_values(theirs, ours, precision) if values else None


def _different_values(theirs, ours, precision):
    expected, found = values_of(theirs), values_of(ours)
    if np.array_equal(expected, found, equal_nan=theirs.is_floating_point()):
        return None
    if not theirs.is_floating_point():
        wrong = expected != found
    else:
        relative, absolute = max(TOLERANCES[name_of(theirs.dtype)], TOLERANCES.get(precision, (0, 0)))
        wrong = ~np.isclose(found.astype(float), expected.astype(float), relative, absolute, equal_nan=True)
    return f"values {expected[wrong][:3]} != {found[wrong][:3]}" if wrong.any() else None


def tensors_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        return [tensor for each in value for tensor in tensors_in(each)]
    return [value] if isinstance(value, torch.Tensor | tensorlab.Tensor) else []


def sharing(outputs, inputs):
    """For each output and input: whether they are one object, share a storage, or neither."""

    def relation(output, input):
        if output is input or output.is_sparse or input.is_sparse or not output.numel():
            return "same" if output is input else "apart"
        shared = output.untyped_storage().data_ptr() == input.untyped_storage().data_ptr()
        return f"view at {output.storage_offset()}" if shared else "apart"

    return [relation(output, input) for output in tensors_in(outputs) for input in tensors_in(inputs)]
