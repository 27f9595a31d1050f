"""Devices: whose memory a tensor is in, and so which backend computes with it."""

from __future__ import annotations

import builtins
from typing import Any, TypeAlias

from tensorlab.backends import cuda
from tensorlab.backends.interrupts import sure_exit
from tensorlab.backends.plain import Backend
from tensorlab.backends.tuned.blocks import TunedCpuBackend
from tensorlab.core.errors import AcceleratorError, NamedAsInPyTorch, explained, type_name

# PyTorch knows all of these. A device object can name any; tensors live only on the first two.
DEVICE_TYPES = ("cpu", "cuda", "meta", "mps", "xpu", "xla", "hip", "hpu", "ipu", "mtia", "vulkan")
USE_WHAT_IS_THERE = 'To run anywhere, write: device = "cuda" if torch.cuda.is_available() else "cpu"'


class device(metaclass=NamedAsInPyTorch):
    """The name of a place where tensors can live.

    >>> torch.device("cuda:1") == torch.device("cuda", 1)
    True
    >>> torch.ones(2).device
    device(type='cpu')
    """

    __slots__ = ("_backend", "_earlier", "_index", "_type")
    _backend: Backend  # Set only on the devices that tensors are on: see `usable`.
    _type: str
    _index: int | None

    def __init__(self, type: str | int | device, index: int | None = None) -> None:
        if isinstance(type, device):
            type = str(type)
        elif isinstance(type, int):
            if type >= 0:
                require_accelerator()
            index = type
            type = "cuda"
        elif not isinstance(type, str):
            raise TypeError(f"a device is a string, a number or a torch.device, not {type_name(type)}")
        self._earlier: list[device] = []  # The default device from before each open `with` block.
        self._type, colon, number = type.partition(":")
        if colon and (index is not None or not (number.isascii() and number.isdigit())):
            raise RuntimeError(f"Invalid device string: '{type}'. Write 'cuda:0', or device('cuda', 0).")
        if self._type not in DEVICE_TYPES:
            phrase = (
                f"Expected one of {', '.join(DEVICE_TYPES)} device type at start of device string: {type}"
            )
            raise explained(RuntimeError, phrase, "An NVIDIA GPU is called 'cuda'.")
        self._index = int(number) if colon else index
        if self._index is not None and self._index < 0:
            raise RuntimeError("Device index must not be negative")

    @property
    def type(self) -> str:
        return self._type

    @property
    def index(self) -> int | None:
        return self._index

    def __str__(self) -> str:
        return self._type if self._index is None else f"{self._type}:{self._index}"

    def __repr__(self) -> str:
        return f"device(type='{self._type}'" + (")" if self._index is None else f", index={self._index})")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and (self._type, self._index) == (other._type, other._index)

    def __hash__(self) -> int:
        return hash((self._type, self._index))

    def __reduce__(self) -> tuple[builtins.type[device], tuple[str]]:
        return device, (str(self),)

    def __enter__(self) -> device:
        global _default
        self._earlier.append(_default)
        _default = self
        return self

    @sure_exit
    def __exit__(self, *exception: object) -> None:
        global _default
        _default = self._earlier[-1]
        self._earlier.pop()


DeviceLike: TypeAlias = str | int | device

CPU = device("cpu")
CPU._backend = TunedCpuBackend()
GPU = device("cuda", 0)
_default: device = CPU


def usable(request: Any) -> device:
    """Read a `device=` argument: the answer is CPU or GPU, ready for use."""
    if request is None:
        request = _default
    if request is CPU:
        return CPU
    named = device(request)
    if named.type == "cpu":
        return CPU
    if named.type != "cuda":
        advice = "PyTorch knows it, but tensorlab's tensors live on 'cpu' or 'cuda'."
        raise explained(NotImplementedError, f"tensorlab has no '{named.type}' device", advice)
    if reason := cuda.why_unavailable():
        raise explained(AssertionError, "Torch not compiled with CUDA enabled", reason, USE_WHAT_IS_THERE)
    if named.index:
        advice = "tensorlab uses one GPU, cuda:0. Choose which with the variable CUDA_VISIBLE_DEVICES."
        raise explained(AcceleratorError, "CUDA error: invalid device ordinal", advice)
    GPU._backend = cuda.backend()
    return GPU


def set_default_device(device: DeviceLike | None) -> None:
    """Choose where new tensors go when they are given no `device=`.

    >>> torch.set_default_device("cpu")
    """
    global _default
    _default = CPU if device is None else _named(device)


def _named(request: DeviceLike) -> device:
    named = device(request)
    return GPU if named == device("cuda") else named


def get_default_device() -> device:
    """Where new tensors go when they are given no `device=`.

    >>> torch.get_default_device()
    device(type='cpu')
    """
    return _default


def mixed_devices(first: device, second: device) -> RuntimeError:
    return explained(
        RuntimeError,
        "Expected all tensors to be on the same device, "
        f"but found at least two devices, {first} and {second}!",
        "An operation runs where its operands are, and never moves them for you. Move one: b.to(a.device).",
    )


def gpu_named(request: DeviceLike | None) -> device:
    """Read the argument of `.cuda()`."""
    named = device("cuda" if request is None else request)
    if named.type != "cuda":
        raise RuntimeError(f"Invalid device, must be cuda device, not {named}")
    return named


def require_accelerator() -> None:
    if reason := cuda.why_unavailable():
        raise explained(RuntimeError, "Cannot access accelerator device when none is available.", reason)
