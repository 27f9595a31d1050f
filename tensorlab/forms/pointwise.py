"""What all element-by-element operations share: promotion, broadcasting, devices and the graph.

A definition is only a rule on arrays, with a derivative for each operand. `rules.py` says how to write one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from tensorlab.autograd.graph import Derivative, attach, is_tracked, needs
from tensorlab.autograd.modes import mode
from tensorlab.backends.plain import Array
from tensorlab.core import dtypes
from tensorlab.core.arrays import from_array, from_permuted_array, working_array
from tensorlab.core.devices import CPU, device, mixed_devices
from tensorlab.core.dtypes import Kind, dtype
from tensorlab.core.errors import not_a_tensor
from tensorlab.core.numbers import is_number, wrapped_scalar
from tensorlab.core.promotion import common_dtype
from tensorlab.core.shapes import Shape, contiguous_strides, memory_order
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import described, operation
from tensorlab.forms.operands import RuleParameters
from tensorlab.forms.shortcut import shortcut_for
from tensorlab.ops.shapes.expanding import joint_shape, stretched_strides

TAKE_TWO_NUMBERS = ("add", "sub", "mul", "true_divide", "floor_divide", "rounded_divide")


class Result(Enum):
    SAME = "the promoted dtype"
    FLOAT = "the promoted dtype, or the default float if that is not a float"
    BOOL = "bool"


SAME, FLOAT, BOOL = Result.SAME, Result.FLOAT, Result.BOOL


def pointwise(
    *,
    result: Result = SAME,
    derivative: Derivative | None = None,
    refuses: Sequence[Kind] = (),
    check: Callable[..., None] | None = None,
    node: str | Callable[..., str] | None = None,
    exact_numbers: bool = False,
    in_place: bool = True,
    out: bool = True,
    aliases: Sequence[str] = (),
    **derivatives: Derivative,
) -> Callable[[Callable[..., Array]], Callable[..., Tensor]]:
    """Define an operation by its rule. Name each derivative after its operand, if there are several.

    `check` sees the promoted dtype and the arguments first. `node` names the `grad_fn`, if the rule's name
    does not: it is that name, or a function from the arguments to it.
    `exact_numbers` keeps a number from being rounded to float16. A rule called `_name` stays private.
    """

    def define(rule: Callable[..., Array]) -> Callable[..., Tensor]:
        by_operand = derivatives | ({"input": derivative} if derivative else {})
        definition = Pointwise(rule, result, by_operand, refuses, check, node, exact_numbers).definition()
        if rule.__name__.startswith("_"):
            return definition
        return operation(in_place=in_place, out=out, aliases=aliases)(definition)

    return define


@dataclass
class Pointwise:
    rule: Callable[..., Array]
    result: Result
    derivatives: dict[str, Derivative]
    refuses: Sequence[Kind]
    check: Callable[..., None] | None
    node: str | Callable[..., str] | None
    exact_numbers: bool

    def __post_init__(self) -> None:
        self.name = self.rule.__name__.lstrip("_")
        self.node_name = self.node or f"{self.name.title().replace('_', '')}Backward0"
        self.result_dtype = dtypes.bool if self.result is BOOL else None
        self.parameters = RuleParameters(self.rule)
        self.derivative_at = [
            (at, self.derivatives[name])
            for at, name in enumerate(self.parameters.operands)
            if name in self.derivatives
        ]
        needed = {name for derivative in self.derivatives.values() for name in needs(derivative)}
        self.saves_operands = not needed.isdisjoint(self.parameters.operands)

    def definition(self) -> Callable[..., Tensor]:
        parameters, shortcut = self.parameters, shortcut_for(self)

        def call(*operands: Any, **kwargs: Any) -> Tensor:
            options = parameters.default_options
            if kwargs or len(operands) != parameters.plain_count:
                operands, options = parameters.sorted_out(operands, kwargs)
            result = shortcut(operands, options)
            if result is None:
                result = self.compute(operands, options)
            for each in operands:
                if is_tracked(each):
                    self.record(result, operands, options)
                    break
            return result

        return described(call, self.rule, shown=parameters.shown)

    def compute(self, operands: Sequence[Any], options: dict[str, Any]) -> Tensor:
        tensors = [each for each in operands if isinstance(each, Tensor)]
        common = self.promoted(operands, options)
        place = _device_of(tensors)
        shape = joint_shape([each._shape for each in tensors])
        roles = self.parameters.roles
        arrays = [
            self.prepared(each, role, common, place) for each, role in zip(operands, roles, strict=True)
        ]
        result_dtype = self.result_dtype or common
        if all(each._strides == contiguous_strides(each._shape) for each in tensors) or len(shape) < 2:
            return from_array(
                place._backend.pointwise(self.rule, arrays, options, shape), result_dtype, place
            )
        # Walk memory in the order that the operands lie in, and lay the result out alike.
        order = _order_of(tensors, shape)
        arrays = [_permuted(each, order) for each in arrays]
        array = place._backend.pointwise(self.rule, arrays, options, tuple([shape[dim] for dim in order]))
        return from_permuted_array(array, result_dtype, place, order)

    def promoted(self, operands: Sequence[Any], options: dict[str, Any]) -> dtype:
        """The dtype to compute in, once the operands are known to be acceptable."""
        counted = []
        for each, role in zip(operands, self.parameters.roles, strict=True):
            if each is None and role.endswith("None"):
                continue
            if not (isinstance(each, Tensor) or (role.startswith("Operand") and is_number(each))):
                raise TypeError("wrong arguments")  # calls.py says which.
            if role != "Mask":
                counted.append(each)
        if self.name not in TAKE_TWO_NUMBERS and not any(isinstance(each, Tensor) for each in operands):
            raise not_a_tensor(self.name, "input", operands[0])
        common = common_dtype(*counted)
        if self.result is FLOAT and not common.is_floating_point:
            common = dtypes.get_default_dtype()
        if self.check:
            self.check(common, *operands, **options)
        if common._kind in self.refuses:
            raise dtypes.not_implemented_for(self.name, common)
        return common

    def prepared(self, operand: Any, role: str, common: dtype, place: device) -> Any:
        """The operand as the rule wants it: an array or a NumPy number, of the dtype to compute in."""
        if operand is None:
            return None
        for_numbers = common._working if self.exact_numbers else common
        if not isinstance(operand, Tensor):
            return wrapped_scalar(operand, for_numbers).astype(common._working._numpy)
        if role == "Mask":
            array = operand._array
        else:
            array = working_array(operand, common if operand._shape else for_numbers)
        return array if operand._device is place else array[()]

    def record(self, result: Tensor, operands: Sequence[Any], options: dict[str, Any]) -> None:
        if not (mode.recording and result._dtype.is_floating_point and self.derivatives):
            return
        name = self.node_name
        inputs = [(operands[at], derivative) for at, derivative in self.derivative_at]
        if not isinstance(name, str):
            # Such an operation has one node for tensors and another for numbers, which get no edge.
            name = name(*operands, **options)
            inputs = [pair for pair in inputs if isinstance(pair[0], Tensor)]
        values = dict(zip(self.parameters.operands, operands)) if self.saves_operands else options  # noqa: B905
        attach(result, name, inputs, values, options)


def _device_of(tensors: list[Tensor]) -> device:
    """A 0-d tensor on the CPU counts as a number, and goes with tensors on any device."""
    places = [each._device for each in tensors if each._shape or each._device is not CPU] or [CPU]
    for other in places:
        if other is not places[0]:
            raise mixed_devices(places[0], other)
    return places[0]


def _order_of(tensors: list[Tensor], shape: Shape) -> Shape:
    if all(each._shape == shape and each.is_contiguous() for each in tensors):
        return tuple(range(len(shape)))
    return memory_order(shape, [stretched_strides(each, shape) for each in tensors])


def _permuted(array: Any, order: Shape) -> Any:
    if array is None or not array.ndim:
        return array
    return array[(None,) * (len(order) - array.ndim)].transpose(order)
