"""Carrying values from PyTorch to tensorlab."""

import warnings

import torch

import tensorlab
from tests.backends.gpu_switch import REAL_GPU

assert torch.__version__.startswith("2.13.0") or REAL_GPU, "PyTorch 2.13.0 is the reference"
DEVICE = "cuda" if REAL_GPU and torch.cuda.is_available() else "cpu"  # Where PyTorch runs.
DTYPES = [getattr(torch, each._name) for each in tensorlab.core.dtypes.ALL]
NO_MEMORY = "a tensor with no memory: on the meta device, or broken by the error input before"


class LeftOut(Exception):
    """This case needs something that tensorlab says it does not have."""


def seed_pytorch(seed):
    """`torch.manual_seed` records a stack trace for each absent device, which takes longer than a case."""
    (torch.default_generator if DEVICE == "cpu" else torch).manual_seed(seed)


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
    """A copy, because sharing a storage with NumPy would stop it from being resized."""
    tensor = tensor.detach().to_dense().cpu()
    return (tensor.float() if name_of(tensor.dtype) == "bfloat16" else tensor.clone()).numpy()


def attempt(action):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return action()
        except LeftOut:
            raise
        except Exception as error:
            return error


def tensors_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, tuple | list):
        return [tensor for each in value for tensor in tensors_in(each)]
    return [value] if isinstance(value, torch.Tensor | tensorlab.Tensor) else []
