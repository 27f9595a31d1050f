"""Sorting the arguments of an element-by-element operation into operands and options.

A rule's positional parameters, after `xp`, are its operands: it is given each as an array. Its keyword-only
parameters are options, and it is given those as they are.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import Signature, signature
from typing import Any, NamedTuple

from tensorlab.backends.plain import Array
from tensorlab.core.numbers import as_number, is_number
from tensorlab.core.tensor import Tensor


class Operand(NamedTuple):
    """What a caller may give for one operand, besides a tensor."""

    name: str
    may_be_number: bool
    may_be_none: bool
    is_mask: bool  # A mask keeps its own dtype, and has no say in the result's.

    def accepts(self, value: object) -> bool:
        if value is None:
            return self.may_be_none
        return isinstance(value, Tensor) or (self.may_be_number and is_number(value))


class RuleParameters:
    def __init__(self, rule: Callable[..., Array], numbers: Sequence[str], mask: str | None) -> None:
        _xp, *self._parameters = signature(rule).parameters.values()
        self.operands = [
            Operand(each.name, each.name in numbers, each.default is None, each.name == mask)
            for each in self._parameters
            if each.kind is not each.KEYWORD_ONLY
        ]
        self.operand_names = [each.name for each in self.operands]
        self._names = {each.name for each in self._parameters}
        self._defaults = {
            each.name: each.default for each in self._parameters if each.default is not each.empty
        }
        self.default_options = {
            name: value for name, value in self._defaults.items() if name not in self.operand_names
        }
        self._number_options = [name for name, value in self._defaults.items() if type(value) in (int, float)]

    def sorted_out(
        self, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The operands in order, and the options by name. An option whose default is a number must be one."""
        given = dict(zip(self.operand_names, args, strict=False), **kwargs)
        options = self._defaults | given
        if len(given) != len(args) + len(kwargs) or options.keys() != self._names:
            raise TypeError("wrong arguments")  # explaining.py says which.
        for name in self._number_options:
            if type(options[name]) is not float:
                options[name] = as_number(options[name], name)
        return tuple(map(options.pop, self.operand_names)), options

    def as_called(self) -> Signature:
        """The signature that help shows: tensors go in, and a tensor comes out."""
        kinds = {
            each.name: "Tensor" + " | Number" * each.may_be_number + " | None" * each.may_be_none
            for each in self.operands
        }
        shown = [each.replace(annotation=kinds.get(each.name, each.annotation)) for each in self._parameters]
        return Signature(shown, return_annotation="Tensor")
