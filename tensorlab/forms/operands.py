"""Reading the signature of an element-by-element rule. Its annotations say what each parameter is.

An `Array` is a tensor, an `Operand` is a tensor or a number, and a `Mask` is a tensor that takes no part
in promotion. Those are the operands. Anything else is an option.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature, signature
from typing import Any, TypeAlias

from tensorlab.backends.plain import Array
from tensorlab.core.numbers import as_number

Operand: TypeAlias = Any
Mask: TypeAlias = Any
SHOWN_AS = {
    "Array": "Tensor",
    "Mask": "Tensor",
    "Operand": "Tensor | Number",
    "Operand | None": "Tensor | Number | None",
}


class RuleParameters:
    def __init__(self, rule: Callable[..., Array]) -> None:
        _xp, *parameters = signature(rule).parameters.values()
        self._annotations = {each.name: each.annotation for each in parameters}
        self._positional = [each.name for each in parameters if each.kind is not Parameter.KEYWORD_ONLY]
        self._defaults = {each.name: each.default for each in parameters if each.default is not each.empty}

        self.operands = [each.name for each in parameters if each.annotation in SHOWN_AS]
        self.roles = [self._annotations[name] for name in self.operands]
        options = [each for each in parameters if each.name not in self.operands]
        self.default_options = {each.name: each.default for each in options}
        # How many arguments make a call that has nothing but operands, if there is such a call.
        self.plain_count = (
            len(self.operands) if all(each.name in self._defaults for each in options) else None
        )

        shown = [
            each.replace(annotation=SHOWN_AS.get(each.annotation, each.annotation)) for each in parameters
        ]
        self.shown = Signature(shown, return_annotation="Tensor")

    def sorted_out(
        self, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The operands in order, and the options by name."""
        given = dict(zip(self._positional, args, strict=False), **kwargs)
        options = self._defaults | given
        if len(given) != len(args) + len(kwargs) or options.keys() != self._annotations.keys():
            raise TypeError("wrong arguments")  # calls.py says which.
        operands = tuple([options.pop(name) for name in self.operands])
        for name, value in options.items():
            if type(value) is not float and self._annotations[name] in ("Number", "float"):
                options[name] = as_number(value, name)
        return operands, options
