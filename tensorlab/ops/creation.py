"""Making tensors: from data, from a pattern, or in the likeness of another."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numpy as np

from tensorlab.core import dtypes, layouts
from tensorlab.core.arrays import blank_like, from_array
from tensorlab.core.devices import DeviceLike, device, usable
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.errors import explained, warn
from tensorlab.core.numbers import as_number, checked_scalar, dtype_of_number
from tensorlab.core.reading import read_data
from tensorlab.core.shapes import as_int, as_ints, checked_shape
from tensorlab.core.tensor import Number, Tensor
from tensorlab.ops.define import NOT_GIVEN, described, function, keyword, method, spreading
from tensorlab.ops.writing import into

F = TypeVar("F", bound=Callable[..., Tensor])


def with_options(definition: F, out: bool = False) -> F:
    """Add the keywords that every maker of tensors takes, beyond `dtype` and `device`."""

    def call(
        *args: Any, layout: Any = None, requires_grad: bool = False, pin_memory: bool = False, **kwargs: Any
    ) -> Tensor:
        if kwargs.get("device") is not None:
            kwargs["device"] = device(kwargs["device"])
        if out and (destination := kwargs.pop("out", None)) is not None:
            if (
                isinstance(destination, Tensor)
                and as_dtype(kwargs.get("dtype"), destination._dtype) is not destination._dtype
            ):
                raise RuntimeError(
                    f"dtype {kwargs['dtype']} does not match dtype of out parameter ({destination._dtype})"
                )
            like = (
                {"dtype": destination._dtype, "device": destination._device}
                if isinstance(destination, Tensor)
                else {}
            )
            made = into(destination, definition, args, kwargs | like)
        else:
            made = definition(*args, **kwargs)
        if pin_memory:
            made = made.pin_memory()
        if layout is not None and layouts.as_layout(layout) is layouts.sparse_coo:
            made = made.to_sparse()
        return made if requires_grad is False else made.requires_grad_(requires_grad)

    options = [
        ("layout", "layout | None", None),
        ("requires_grad", "bool", False),
        ("pin_memory", "bool", False),
    ]
    extra = [keyword(*each) for each in options + [("out", "Tensor | None", None)] * out]
    return cast(F, described(call, definition, *extra))


def factory(*, spread: bool = False, out: bool = True) -> Callable[[F], Callable[..., Tensor]]:
    return lambda definition: function(spread=spread)(with_options(definition, out))


@factory(out=False)
def tensor(data: Any, *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """A tensor with a copy of the data: a number, nested lists or a NumPy array.

    >>> torch.tensor([[1, 2], [3, 4]])
    tensor([[1, 2],
            [3, 4]])
    >>> torch.tensor([1, 2.5]).dtype
    torch.float32
    """
    if isinstance(data, Tensor):
        warn(
            "To copy construct from a tensor, "
            "it is recommended to use x.detach().clone(), not torch.tensor(x)."
        )
        return data.detach().to(device or data._device, as_dtype(dtype, data._dtype), copy=True)
    place = usable(device)
    array, dtype = read_data(data, None if dtype is None else as_dtype(dtype))
    return from_array(place._backend.from_host(array), dtype, place)


@factory(spread=True)
def empty(size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """A tensor of whatever happened to be in the memory. Write to it before you read it.

    >>> torch.empty(2, 3).shape
    torch.Size([2, 3])
    """
    place, dtype = usable(device), as_dtype(dtype)
    return from_array(
        place._backend.xp.empty(checked_shape(as_ints(size, "size")), dtype._numpy), dtype, place
    )


@factory()
def full(
    size: Sequence[int], fill_value: Number, *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """A tensor with one value everywhere. The value chooses the dtype.

    >>> torch.full((2, 3), 7)
    tensor([[7, 7, 7],
            [7, 7, 7]])
    """
    value = as_number(fill_value, "fill_value")
    return filled(size, value, as_dtype(dtype, dtype_of_number(value)), usable(device))


def filled(size: Sequence[int], value: Number, dtype: dtype, place: device) -> Tensor:
    shape, xp = checked_shape(as_ints(size, "size")), place._backend.xp
    if type(value) is int and value == 0:
        return from_array(xp.zeros(shape, dtype._numpy), dtype, place)
    array = xp.empty(shape, dtype._numpy)
    array.fill(value if type(value) is int and value == 1 else checked_scalar(value, dtype))
    return from_array(array, dtype, place)


@factory(spread=True)
def zeros(size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """A tensor of zeros.

    >>> torch.zeros(2, 3)
    tensor([[0., 0., 0.],
            [0., 0., 0.]])
    """
    return filled(size, 0, as_dtype(dtype), usable(device))


@factory(spread=True)
def ones(size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """A tensor of ones.

    >>> torch.ones(2, 3, dtype=torch.int64)
    tensor([[1, 1, 1],
            [1, 1, 1]])
    """
    return filled(size, 1, as_dtype(dtype), usable(device))


@factory()
def eye(
    n: int, m: int = NOT_GIVEN, *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """Ones on the diagonal and zeros elsewhere, in `n` rows and `m` columns. It is square without `m`.

    >>> torch.eye(2, 3)
    tensor([[1., 0., 0.],
            [0., 1., 0.]])
    """
    matrix = zeros((as_int(n, "n"), as_int(n if m is NOT_GIVEN else m, "m")), dtype=dtype, device=device)
    matrix.data.diagonal().fill_(1)
    return matrix


@factory()
def arange(
    start: Number = NOT_GIVEN,
    end: Number = NOT_GIVEN,
    step: Number = 1,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Count from `start` up to, but not including, `end`. One number alone is the end, counted to from 0.

    >>> torch.arange(4), torch.arange(1, 2, 0.25)
    (tensor([0, 1, 2, 3]), tensor([1.0000, 1.2500, 1.5000, 1.7500]))
    """
    start, end = (0, start) if end is NOT_GIVEN else (0 if start is NOT_GIVEN else start, end)
    start, end, step = _checked_range(start, end, step)
    whole = all(isinstance(each, int) for each in (start, end, step))
    dtype = as_dtype(dtype, dtypes.int64 if whole else None)
    if dtype is dtypes.int64 and not whole and int(step):
        start, end, step, whole = int(start), int(end), int(step), True
    return _counted(
        start,
        step,
        int(-((start - end) // step)) if whole else math.ceil((end - start) / step),
        dtype,
        device,
    )


@factory()
def range(
    start: Number,
    end: Number,
    step: Number = 1,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """Like `arange`, but `end` is included and the result is float. Deprecated.

    >>> torch.range(1, 3)
    tensor([1., 2., 3.])
    """
    warn("torch.range is deprecated because it includes its end, unlike Python's range. Use torch.arange.")
    start, end, step = _checked_range(start, end, step)
    return _counted(start, step, int((end - start) / step + 1), as_dtype(dtype), device)


def _checked_range(start: Any, end: Any, step: Any) -> tuple[Number, Number, Number]:
    start, end, step = as_number(start, "start"), as_number(end, "end"), as_number(step, "step")
    if not step or step != step:
        raise RuntimeError("step must be nonzero")
    if not (math.isfinite(start) and math.isfinite(end)):
        raise RuntimeError(f"unsupported range: {start} -> {end}")
    if (end - start) * step < 0:
        phrase = "upper bound and lower bound inconsistent with step sign"
        raise explained(RuntimeError, phrase, f"Steps of {step} lead from {start} away from {end}.")
    if abs((end - start) / step) >= 2**60:
        raise RuntimeError("invalid size, possible overflow?")
    return start, end, step


def _counted(start: Number, step: Number, count: int, dtype: dtype, device: DeviceLike | None) -> Tensor:
    if dtype is dtypes.bool:
        raise dtypes.not_implemented_for("arange", dtype, "Count in an integer or float dtype.")
    place = usable(device)
    if dtype.is_floating_point:
        return from_array(start + place._backend.xp.arange(count, dtype=np.float64) * step, dtype, place)
    return from_array(int(start) + place._backend.xp.arange(count, dtype=np.int64) * int(step), dtype, place)


@factory()
def linspace(
    start: Number, end: Number, steps: int, *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, both included.

    >>> torch.linspace(0, 1, 5)
    tensor([0.0000, 0.2500, 0.5000, 0.7500, 1.0000])
    """
    place, dtype = usable(device), as_dtype(dtype)
    start, end = _end(start, steps, dtype), _end(end, steps, dtype)
    spacing = dtype if dtype.is_floating_point else dtypes.float64
    return from_array(place._backend.from_host(_spaced(start, end, steps, spacing)), dtype, place)


@factory()
def logspace(
    start: Number,
    end: Number,
    steps: int,
    base: float = 10.0,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """`base` to the power of evenly spaced values: each is the last times a fixed factor.

    >>> torch.logspace(0, 3, 4)
    tensor([   1.,   10.,  100., 1000.])
    """
    place, dtype = usable(device), as_dtype(dtype)
    start, end = _end(start, steps, dtype), _end(end, steps, dtype)
    return from_array(
        place._backend.from_host(float(base) ** _spaced(start, end, steps, dtypes.float64)), dtype, place
    )


def _end(value: Any, steps: int, dtype: dtype) -> float:
    if isinstance(value, Tensor) and value._shape:
        raise RuntimeError(
            f"linspace only supports 0-dimensional start and end tensors, not {list(value._shape)}"
        )
    if dtype is dtypes.bool and steps > 1:
        raise dtypes.not_implemented_for("linspace", dtype, "Choose an integer or float dtype.")
    return checked_scalar(as_number(value, "start"), dtype).item()


def _spaced(start: float, end: float, steps: int, dtype: dtype) -> np.ndarray:
    if as_int(steps, "steps") < 0:
        raise RuntimeError("number of steps must be non-negative")
    number = dtype._numpy.type
    position = np.arange(checked_shape((steps,))[0])
    gap = float(number(number(end) - number(start)) / number(max(steps - 1, 1)))
    # Each half is counted from its own end, so that both ends are exact.
    return np.where(position < max(steps // 2, 1), start + gap * position, end - gap * (steps - 1 - position))


@factory(out=False)
def empty_like(input: Tensor, *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """An uninitialised tensor with the shape, dtype and device of another.

    >>> torch.empty_like(torch.ones(2, 3)).shape
    torch.Size([2, 3])
    """
    return blank_like(input, as_dtype(dtype, input._dtype), usable(device or input._device))


@factory(out=False)
def full_like(
    input: Tensor, fill_value: Number, *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """One value everywhere, with the shape, dtype and device of another tensor.

    >>> torch.full_like(torch.ones(3), 7)
    tensor([7., 7., 7.])
    """
    return empty_like(input, dtype=dtype, device=device).fill_(as_number(fill_value, "fill_value"))


@factory(out=False)
def zeros_like(input: Tensor, *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """Zeros, with the shape, dtype and device of another tensor.

    >>> torch.zeros_like(torch.tensor([[1, 2, 3]]))
    tensor([[0, 0, 0]])
    """
    return full_like(input, 0, dtype=dtype, device=device)


@factory(out=False)
def ones_like(input: Tensor, *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """Ones, with the shape, dtype and device of another tensor.

    >>> torch.ones_like(torch.tensor([0.5, 2.0]))
    tensor([1., 1.])
    """
    return full_like(input, 1, dtype=dtype, device=device)


@method
@spreading
@with_options
def new_zeros(
    self: Tensor, size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """Zeros of any shape, with this tensor's dtype and device.

    >>> torch.tensor([1, 2]).new_zeros(3)
    tensor([0, 0, 0])
    """
    return filled(size, 0, as_dtype(dtype, self._dtype), self._device if device is None else usable(device))


@method
@spreading
@with_options
def new_ones(
    self: Tensor, size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """Ones of any shape, with this tensor's dtype and device.

    >>> torch.tensor([1, 2]).new_ones(3)
    tensor([1, 1, 1])
    """
    return filled(size, 1, as_dtype(dtype, self._dtype), self._device if device is None else usable(device))


@method
@with_options
def new_full(
    self: Tensor,
    size: Sequence[int],
    fill_value: Number,
    *,
    dtype: dtype | None = None,
    device: DeviceLike | None = None,
) -> Tensor:
    """One value in any shape, with this tensor's dtype and device.

    >>> torch.tensor([0.5]).new_full((2, 2), 7)
    tensor([[7., 7.],
            [7., 7.]])
    """
    return full(size, fill_value, dtype=as_dtype(dtype, self._dtype), device=device or self._device)


@method
@with_options
def new_tensor(
    self: Tensor, data: Any, *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """A copy of the data, with this tensor's dtype and device.

    >>> torch.tensor([0.5]).new_tensor([1, 2])
    tensor([1., 2.])
    """
    return tensor(data, dtype=as_dtype(dtype, self._dtype), device=device or self._device)
