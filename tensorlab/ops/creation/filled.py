"""Tensors filled with one value, in a shape that is given or in the likeness of another tensor."""

from __future__ import annotations

from collections.abc import Sequence

from tensorlab.core.arrays import blank_like, from_array
from tensorlab.core.devices import DeviceLike, device, usable
from tensorlab.core.dtypes import as_dtype, dtype
from tensorlab.core.numbers import as_number, checked_scalar, dtype_of_number
from tensorlab.core.shapes import as_int, as_ints, checked_shape
from tensorlab.core.tensor import Number, Tensor
from tensorlab.forms.define import NOT_GIVEN, method
from tensorlab.forms.factories import factory, with_options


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
    return _filled(size, value, as_dtype(dtype, dtype_of_number(value)), usable(device))


def _filled(size: Sequence[int], value: Number, dtype: dtype, place: device) -> Tensor:
    shape, xp = checked_shape(as_ints(size, "size")), place._backend.xp
    if type(value) is int and value == 0:  # The system hands out zeros without writing them.
        return from_array(xp.zeros(shape, dtype._numpy), dtype, place)
    array = xp.empty(shape, dtype._numpy)
    place._backend.fill(array, value if type(value) is int and value == 1 else checked_scalar(value, dtype))
    return from_array(array, dtype, place)


@factory(spread=True)
def zeros(size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """A tensor of zeros.

    >>> torch.zeros(2, 3)
    tensor([[0., 0., 0.],
            [0., 0., 0.]])
    """
    return _filled(size, 0, as_dtype(dtype), usable(device))


@factory(spread=True)
def ones(size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """A tensor of ones.

    >>> torch.ones(2, 3, dtype=torch.int64)
    tensor([[1, 1, 1],
            [1, 1, 1]])
    """
    return _filled(size, 1, as_dtype(dtype), usable(device))


@factory()
def eye(
    n: int, m: int = NOT_GIVEN, *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """Ones on the diagonal and zeros elsewhere, in `n` rows and `m` columns. It is square without `m`.

    >>> torch.eye(2, 3)
    tensor([[1., 0., 0.],
            [0., 1., 0.]])
    """
    rows = as_int(n, "n")
    columns = rows if m is NOT_GIVEN else as_int(m, "m")
    matrix = zeros((rows, columns), dtype=dtype, device=device)
    matrix.data.diagonal().fill_(1)
    return matrix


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


@method(spread=True)
@with_options
def new_empty(
    self: Tensor, size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """An uninitialised tensor of any shape, with this tensor's dtype and device.

    >>> torch.tensor([1, 2]).new_empty(3).dtype
    torch.int64
    """
    return empty(size, dtype=as_dtype(dtype, self._dtype), device=self._device if device is None else device)


@method(spread=True)
@with_options
def new_zeros(
    self: Tensor, size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """Zeros of any shape, with this tensor's dtype and device.

    >>> torch.tensor([1, 2]).new_zeros(3)
    tensor([0, 0, 0])
    """
    return _filled(size, 0, as_dtype(dtype, self._dtype), self._device if device is None else usable(device))


@method(spread=True)
@with_options
def new_ones(
    self: Tensor, size: Sequence[int], *, dtype: dtype | None = None, device: DeviceLike | None = None
) -> Tensor:
    """Ones of any shape, with this tensor's dtype and device.

    >>> torch.tensor([1, 2]).new_ones(3)
    tensor([1, 1, 1])
    """
    return _filled(size, 1, as_dtype(dtype, self._dtype), self._device if device is None else usable(device))


@method()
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
