"""A faster road to the usual element-by-element call. It gives what `Pointwise.compute` gives.

The usual call has row-major floats of one shape, dtype and device, and perhaps numbers and a mask.
There is then nothing to promote, broadcast or lay out.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from tensorlab.core import dtypes
from tensorlab.core.arrays import from_array
from tensorlab.core.dtypes import Kind
from tensorlab.core.shapes import contiguous_strides
from tensorlab.core.tensor import Tensor

if TYPE_CHECKING:
    from tensorlab.forms.pointwise import Pointwise


def shortcut_for(operation: Pointwise) -> Callable[[Sequence[Any], dict[str, Any]], Tensor | None]:
    """A function that gives the result, or None if the call is not a usual one."""
    rule, check, roles = operation.rule, operation.check, operation.parameters.roles
    masks = roles.count("Mask")  # A mask comes first.
    usual_dtypes = () if Kind.FLOAT in operation.refuses else (dtypes.float32, dtypes.float64)

    def shortcut(operands: Sequence[Any], options: dict[str, Any]) -> Tensor | None:
        first = operands[masks]
        if not isinstance(first, Tensor) or first._dtype not in usual_dtypes:
            return None
        shape, common, place = first._shape, first._dtype, first._device
        strides = contiguous_strides(shape)
        arrays: list[Any] = []
        wanted = dtypes.bool if masks else common
        for each in operands:
            if isinstance(each, Tensor):
                if each._dtype is not wanted or each._device is not place:
                    return None
                if (each._strides != strides or each._shape != shape) and each._shape:
                    return None
                arrays.append(each._array)
            elif type(each) in (float, int) and roles[len(arrays)] == "Operand" and abs(each) < 2**53:
                arrays.append(common._numpy.type(each))
            else:
                return None
            wanted = common
        if check and options is not operation.parameters.default_options:
            check(common, *operands, **options)
        array = place._backend.pointwise(rule, arrays, options, shape)
        return from_array(array, operation.result_dtype or common, place)

    return shortcut
