"""From what an author writes (ndarrays and Python values) to plain data, and back."""

from typing import Any

import numpy as np

from tensorlab.course.checking.plain_data import DTYPES, FLOATS, Named, TensorData, map_leaves


class ArrayWithGrad(np.ndarray):
    """How a reference receives a tensor that already has a gradient."""

    grad: np.ndarray | None = None


def tensor(
    values: Any, dtype: str | None = None, *, requires_grad: bool = False, grad: Any = None
) -> TensorData:
    """A tensor with the strides of `values`. Unless a dtype is given, float64 becomes float32."""
    array = np.asarray(values)
    dtype = dtype or ("float32" if array.dtype == np.float64 else array.dtype.name)
    if dtype not in DTYPES:
        raise ValueError(f"A tensor in an exercise cannot have dtype {dtype}. Choose from {DTYPES}.")
    plain = array.flags.c_contiguous or min(array.strides) < 0
    return TensorData(
        array.astype(dtype, order="C"),
        strides=None if plain else tuple(step // array.itemsize for step in array.strides),
        contiguous=plain,
        requires_grad=requires_grad,
        grad=None if grad is None else np.asarray(grad).astype(dtype),
    )


def ndarray(values: Any) -> TensorData:
    """A value that is a NumPy array to the learner too."""
    return TensorData(np.array(values, order="C"), is_ndarray=True)


def dtype(name: str) -> Named:
    """The library's dtype of this name."""
    return Named("dtype", np.dtype(name).name)


def device(name: str) -> Named:
    """The library's device of this name."""
    return Named("device", name)


def to_data(value: Any, natural_float: str = "float32") -> Any:
    """Plain data from an author's value. NumPy's float64 becomes `natural_float`."""

    def convert(leaf: Any) -> Any:
        if isinstance(leaf, np.ndarray | np.generic):
            return tensor(leaf, natural_float if leaf.dtype == np.float64 else None)
        if isinstance(leaf, np.dtype):
            return dtype(leaf.name)
        if leaf is None or isinstance(leaf, bool | int | float | str | TensorData | Named):
            return leaf
        raise TypeError(f"An exercise cannot pass or expect a {type(leaf).__name__}. Use call= for it.")

    return map_leaves(convert, value)


def to_arrays(value: Any, *, precise: bool = False) -> Any:
    """Fresh ndarrays for an author's function. `precise` widens every float to float64."""

    def convert(leaf: Any) -> Any:
        if isinstance(leaf, Named):
            return np.dtype(leaf.name) if leaf.kind == "dtype" and leaf.name in DTYPES else leaf.name
        if not isinstance(leaf, TensorData):
            return leaf
        array = leaf.values.astype(np.float64) if precise and leaf.dtype in FLOATS else leaf.laid_out()[0]
        if leaf.grad is None:
            return array
        with_grad = array.view(ArrayWithGrad)
        with_grad.grad = leaf.grad.copy()
        return with_grad

    return map_leaves(convert, value)
