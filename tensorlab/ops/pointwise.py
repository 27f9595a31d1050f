"""What all element-by-element operations share: promotion, broadcasting, devices and the graph.

A definition is only a rule on arrays, with a derivative for each operand. Its annotations say what
each parameter is: an `Array` is a tensor, an `Operand` is a tensor or a number, a `Mask` is a tensor
that takes no part in promotion, and anything else is an option that is passed on as it is.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from inspect import Parameter, signature
from typing import Any, TypeAlias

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
from tensorlab.ops.broadcasting import joint_shape, stretched_strides
from tensorlab.ops.define import described, operation

Operand: TypeAlias = Any
Mask: TypeAlias = Any
SHOWN_AS = {
    "Array": "Tensor",
    "Mask": "Tensor",
    "Operand": "Tensor | Number",
    "Operand | None": "Tensor | Number | None",
}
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

    `check` sees the promoted dtype and the arguments first. `node` names the `grad_fn`, if the rule does not.
    `exact_numbers` keeps a number from being rounded to float16. A rule called `_name` stays private.
    """

    def define(rule: Callable[..., Array]) -> Callable[..., Tensor]:
        by_operand = derivatives | ({"input": derivative} if derivative else {})
        definition = Pointwise(rule, result, by_operand, refuses, check, node, exact_numbers).definition()
        if rule.__name__.startswith("_"):
            return definition
        return operation(in_place=in_place, out=out, aliases=aliases)(definition)

    return define


class Pointwise:
    def __init__(
        self,
        rule: Callable[..., Array],
        result: Result,
        derivatives: dict[str, Derivative],
        refuses: Sequence[Kind],
        check: Callable[..., None] | None,
        node: str | Callable[..., str] | None,
        exact_numbers: bool,
    ) -> None:
        self.rule, self.result = rule, result
        self.refuses, self.check, self.exact_numbers = refuses, check, exact_numbers
        self.name = rule.__name__.lstrip("_")
        self.node = node or f"{self.name.title().replace('_', '')}Backward0"
        self.parameters = list(signature(rule).parameters.values())[1:]
        self.roles = {each.name: each.annotation for each in self.parameters if each.annotation in SHOWN_AS}
        self.positional = [each.name for each in self.parameters if each.kind is not Parameter.KEYWORD_ONLY]
        self.defaults = {
            each.name: each.default for each in self.parameters if each.default is not Parameter.empty
        }
        self.names = {each.name for each in self.parameters}
        self.default_options = {
            name: value for name, value in self.defaults.items() if name not in self.roles
        }
        # How many arguments make a call that has nothing but operands, if there is such a call.
        self.plain_count = len(self.roles) if self.names == {*self.roles, *self.default_options} else None
        self.kinds = list(self.roles.values())
        self.derivatives = [
            (at, derivatives[name]) for at, name in enumerate(self.roles) if name in derivatives
        ]
        self.saves = any(set(needs(each)) & set(self.roles) for each in derivatives.values())
        self.leader = int(self.kinds[0] == "Mask")  # A mask, if there is one, comes first.
        self.result_dtype = dtypes.bool if result is BOOL else None
        self.simple_dtypes = () if Kind.FLOAT in refuses else (dtypes.float32, dtypes.float64)

    def definition(self) -> Callable[..., Tensor]:
        def call(*args: Any, **kwargs: Any) -> Tensor:
            options = self.default_options
            if kwargs or len(args) != self.plain_count:
                args, options = self.bound(args, kwargs)
            result = self.compute_if_simple(args, options)
            if result is None:
                result = self.compute(args, options)
            for each in args:
                if is_tracked(each):
                    self.record(result, args, options)
                    break
            return result

        shown = [
            each.replace(annotation=SHOWN_AS.get(each.annotation, each.annotation))
            for each in self.parameters
        ]
        return described(
            call, self.rule, shown=signature(self.rule).replace(parameters=shown, return_annotation="Tensor")
        )

    def bound(self, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The operands in order, and the options by name."""
        given = dict(zip(self.positional, args, strict=False), **kwargs)
        options = self.defaults | given
        if len(given) != len(args) + len(kwargs) or options.keys() != self.names:
            raise TypeError("wrong arguments")  # calls.py says which.
        return tuple([options.pop(name) for name in self.roles]), options

    def compute_if_simple(self, operands: Sequence[Any], options: dict[str, Any]) -> Tensor | None:
        """A short path for the usual call: row-major floats of one shape and dtype, and perhaps numbers."""
        first = operands[self.leader]
        if not isinstance(first, Tensor) or first._dtype not in self.simple_dtypes:
            return None
        shape, common, place = first._shape, first._dtype, first._device
        arrays: list[Any] = []
        strides = contiguous_strides(shape)
        wanted = dtypes.bool if self.leader else common
        for each in operands:
            if isinstance(each, Tensor):
                if each._dtype is not wanted or each._device is not place:
                    return None
                if (each._strides != strides or each._shape != shape) and each._shape:
                    return None
                arrays.append(each._array)
            elif type(each) in (float, int) and self.kinds[len(arrays)] == "Operand" and abs(each) < 2**53:
                arrays.append(common._numpy.type(each))
            else:
                return None
            wanted = common
        if self.check and options is not self.default_options:
            self.check(common, *operands, **options)
        array = place._backend.pointwise(self.rule, arrays, options, shape)
        return from_array(array, self.result_dtype or common, place)

    def compute(self, operands: Sequence[Any], options: dict[str, Any]) -> Tensor:
        tensors = [each for each in operands if isinstance(each, Tensor)]
        common = self.promoted(operands, options)
        place = _device_of(tensors)
        shape = joint_shape([each._shape for each in tensors])
        arrays = [
            self.prepared(each, role, common, place) for each, role in zip(operands, self.kinds, strict=True)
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
        counted = []
        for each, role in zip(operands, self.kinds, strict=True):
            if isinstance(each, Tensor) or (role.startswith("Operand") and is_number(each)):
                counted += [each] * (role != "Mask")
            elif each is not None or not role.endswith("None"):
                raise TypeError("wrong arguments")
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
        if isinstance(operand, Tensor):
            exact = self.exact_numbers and not operand._shape
            array = (
                operand._array
                if role == "Mask"
                else working_array(operand, common._working if exact else common)
            )
            return array if operand._device is place else array[()]
        if operand is None:
            return None
        return wrapped_scalar(operand, common._working if self.exact_numbers else common).astype(
            common._working._numpy
        )

    def record(self, result: Tensor, operands: Sequence[Any], options: dict[str, Any]) -> None:
        if not (mode.recording and result._dtype.is_floating_point and self.derivatives):
            return
        name = self.node
        inputs = [(operands[at], derivative) for at, derivative in self.derivatives]
        if not isinstance(
            name, str
        ):  # The node depends on which operands are tensors. The others get no edge.
            name = name(*[isinstance(each, Tensor) for each in operands], **options)
            inputs = [pair for pair in inputs if isinstance(pair[0], Tensor)]
        attach(result, name, inputs, dict(zip(self.roles, operands)) if self.saves else options, options)  # noqa: B905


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
