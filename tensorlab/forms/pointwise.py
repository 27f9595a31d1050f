"""What all element-by-element operations share. A definition is only a rule on arrays, and its derivatives.

`operands.py` sorts the arguments, and `plans.py` sees to promotion, broadcasting and devices.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from tensorlab.autograd.graph import Derivative, attach, is_tracked, needs
from tensorlab.autograd.modes import mode
from tensorlab.backends.plain import Array
from tensorlab.core.dtypes import Kind, not_implemented_for
from tensorlab.core.tensor import Tensor
from tensorlab.forms.define import operation
from tensorlab.forms.operands import RuleParameters
from tensorlab.forms.plans import Planner, Result
from tensorlab.forms.signatures import described

SAME, FLOAT, BOOL = Result.SAME, Result.FLOAT, Result.BOOL
NodeName = str | Callable[..., str]
Recorder = Callable[[Tensor, Sequence[Any], dict[str, Any]], None]


def pointwise(
    *,
    result: Result = SAME,
    derivative: Derivative | None = None,
    numbers: Sequence[str] = (),
    needs_tensor: bool = True,
    exact_numbers: bool = False,
    mask: str | None = None,
    refuses: Sequence[Kind] = (),
    check: Callable[..., None] | None = None,
    node: NodeName | None = None,
    in_place: bool = True,
    out: bool = True,
    aliases: Sequence[str] = (),
    **derivatives: Derivative,
) -> Callable[[Callable[..., Array]], Callable[..., Tensor]]:
    """Define an operation by its rule. Name each derivative after its operand, if there are several.

    numbers        The operands that may be plain numbers. With `needs_tensor=False`, all may be at once.
    exact_numbers  Keeps such a number from being rounded to float16.
    mask           The operand that takes no part in promotion.
    refuses        The kinds of dtype that the operation does not take.
    check          Sees the promoted dtype and the arguments, before the rule does.
    node           The `grad_fn`'s name, or a function from the arguments to it. By default, the rule's name.

    A rule called `_name` gets no public forms.
    """
    if derivative:
        derivatives["input"] = derivative

    def define(rule: Callable[..., Array]) -> Callable[..., Tensor]:
        name, parameters = rule.__name__.lstrip("_"), RuleParameters(rule, numbers, mask)
        planner = Planner(name, parameters.operands, result, needs_tensor, exact_numbers)
        node_name = node or f"{name.title().replace('_', '')}Backward0"
        record = _recorder(node_name, parameters.operand_names, derivatives)

        def definition(*operands: Any, **options: Any) -> Tensor:
            if options or len(operands) != len(parameters.operands):
                operands, options = parameters.sorted_out(operands, options)
            else:
                options = parameters.default_options
            plan = planner.plan_for(operands)
            if check:
                check(plan.common, *operands, **options)
            if plan.common._kind in refuses:
                raise not_implemented_for(name, plan.common)

            arrays = list(map(operator.call, plan.readers, operands))
            output = plan.tensor_of(plan.place._backend.pointwise(rule, arrays, options, plan.walked))
            if mode.recording and plan.result.is_floating_point:
                for each in operands:
                    if is_tracked(each):
                        record(output, operands, options)
                        break
            return output

        described(definition, rule, shown=parameters.as_called())
        if rule.__name__.startswith("_"):
            return definition
        return operation(in_place=in_place, out=out, aliases=aliases)(definition)

    return define


def _recorder(node: NodeName, operand_names: list[str], derivatives: dict[str, Derivative]) -> Recorder:
    """A function that gives a result its node, with an edge for each operand that has a derivative."""
    differentiable = [(at, derivatives[name]) for at, name in enumerate(operand_names) if name in derivatives]
    saves_operands = any(name in operand_names for each in derivatives.values() for name in needs(each))
    # An operation that chooses its node's name has one node for tensors, and another for numbers.
    numbers_have_edges = isinstance(node, str)

    def record(output: Tensor, operands: Sequence[Any], options: dict[str, Any]) -> None:
        name = node if isinstance(node, str) else node(*operands, **options)
        inputs = []
        for at, derivative in differentiable:
            if numbers_have_edges or isinstance(operands[at], Tensor):
                inputs.append((operands[at], derivative))
        values = dict(zip(operand_names, operands)) if saves_operands else options  # noqa: B905
        attach(output, name, inputs, values, options)

    return record
