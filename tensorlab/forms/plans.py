"""What an element-by-element operation must decide before it computes: dtype, shape, device and layout.

None of that depends on the elements. So a plan is worked out once, and serves all operands that are alike.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from operator import attrgetter
from typing import Any

from tensorlab.backends.plain import Array
from tensorlab.core import dtypes
from tensorlab.core.arrays import assemble, working_array
from tensorlab.core.broadcasting import joint_shape, stretched_strides
from tensorlab.core.devices import CPU, device, mixed_devices
from tensorlab.core.dtypes import dtype
from tensorlab.core.errors import not_a_tensor
from tensorlab.core.numbers import wrapped_scalar
from tensorlab.core.promotion import common_dtype
from tensorlab.core.shapes import Shape, contiguous_strides, inverse_order, memory_order
from tensorlab.core.storage import storage_of
from tensorlab.core.tensor import Tensor
from tensorlab.forms.operands import Operand

Reader = Callable[[Any], Any]  # From an operand to what the rule is given for it.
MOST_PLANS = 512


class Result(Enum):
    SAME = "the promoted dtype"
    FLOAT = "the promoted dtype, or the default float if that is not a float"
    BOOL = "bool"


@dataclass(slots=True)
class Plan:
    common: dtype  # What the operands are promoted to.
    result: dtype
    place: device
    shape: Shape
    strides: Shape
    walked: Shape  # The same sizes in the order of memory, outermost first. The rule sees this shape.
    readers: list[Reader]

    def tensor_of(self, array: Array) -> Tensor:
        """What the rule gave, as the result."""
        memory = self.place._backend.xp.asarray(array, self.result._numpy, "C")
        ready = memory if self.walked is self.shape else None
        return assemble(storage_of(memory, self.place), self.result, self.shape, self.strides, 0, ready)


@dataclass(eq=False)
class Planner:
    """Makes the plans of one operation."""

    name: str
    expected: Sequence[Operand]
    result: Result
    needs_tensor: bool
    exact_numbers: bool
    _plans: dict[tuple[Any, ...], Plan] = field(default_factory=dict)

    def plan_for(self, operands: Sequence[Any]) -> Plan:
        facts: tuple[Any, ...] = (dtypes._default,)  # All that a plan may depend on.
        for each in operands:
            if isinstance(each, Tensor):
                facts += (each._dtype, each._shape, each._strides, each._device is CPU)
            else:
                facts += (type(each),)
        plan = self._plans.get(facts)
        if plan is None:
            if len(self._plans) >= MOST_PLANS:
                self._plans.clear()
            plan = self._plans[facts] = self._work_out(operands)
        return plan

    def _work_out(self, operands: Sequence[Any]) -> Plan:
        common = self._promoted(operands)
        tensors = [each for each in operands if isinstance(each, Tensor)]
        place = _device_of(tensors)
        shape = joint_shape([each._shape for each in tensors])
        readers = [
            self._reader(each, expected.is_mask, common, place)
            for each, expected in zip(operands, self.expected, strict=True)
        ]
        result = dtypes.bool if self.result is Result.BOOL else common
        order = _order_of(tensors, shape)
        if order is None:
            return Plan(common, result, place, shape, contiguous_strides(shape), shape, readers)
        # Walk memory in the order that the operands lie in, and lay the result out alike.
        walked = tuple([shape[dim] for dim in order])
        strides = tuple([contiguous_strides(walked)[at] for at in inverse_order(order)])
        readers = [_permuting(each, order) for each in readers]
        return Plan(common, result, place, shape, strides, walked, readers)

    def _promoted(self, operands: Sequence[Any]) -> dtype:
        pairs = list(zip(operands, self.expected, strict=True))
        if not all(expected.accepts(each) for each, expected in pairs):
            raise TypeError("wrong arguments")  # explaining.py says which.
        if self.needs_tensor and not any(isinstance(each, Tensor) for each in operands):
            raise not_a_tensor(self.name, "input", operands[0])
        common = common_dtype(
            *[each for each, expected in pairs if each is not None and not expected.is_mask]
        )
        if self.result is Result.FLOAT and not common.is_floating_point:
            return dtypes.get_default_dtype()
        return common

    def _reader(self, operand: Any, is_mask: bool, common: dtype, place: device) -> Reader:
        """A rule wants an array or a NumPy number, of the dtype to compute in."""
        for_numbers = common._working if self.exact_numbers else common
        if isinstance(operand, Tensor):
            target = common if operand._shape else for_numbers
            as_it_is = is_mask or operand._dtype is target is target._working
            read = attrgetter("_array") if as_it_is else lambda tensor: working_array(tensor, target)
            return read if operand._device is place else lambda tensor: read(tensor)[()]
        if operand is None:
            return lambda _: None
        if for_numbers in (dtypes.float32, dtypes.float64):
            return for_numbers._numpy.type
        return lambda number: wrapped_scalar(number, for_numbers).astype(common._working._numpy)


def _device_of(tensors: list[Tensor]) -> device:
    """A 0-d tensor on the CPU counts as a number, and goes with tensors on any device."""
    places = [each._device for each in tensors if each._shape or each._device is not CPU] or [CPU]
    for other in places:
        if other is not places[0]:
            raise mixed_devices(places[0], other)
    return places[0]


def _order_of(tensors: list[Tensor], shape: Shape) -> Shape | None:
    """The dimensions as the operands lie in memory, outermost first. None if that is reading order."""
    if all(each._strides == contiguous_strides(each._shape) for each in tensors):
        return None
    if all(each._shape == shape and each.is_contiguous() for each in tensors):
        return None
    order = memory_order(shape, [stretched_strides(each._shape, each._strides, shape) for each in tensors])
    return None if order == tuple(range(len(shape))) else order


def _permuting(read: Reader, order: Shape) -> Reader:
    def read_permuted(operand: Any) -> Any:
        array = read(operand)
        if array is None or not array.ndim:
            return array
        return array[(None,) * (len(order) - array.ndim)].transpose(order)

    return read_permuted
