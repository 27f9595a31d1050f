"""Modules that hold other modules."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import Any, Self

from tensorlab.core.errors import explained
from tensorlab.nn.modules.module import Module


class Sequential(Module):
    """Modules in a row: what one gives, the next takes.

    >>> torch.nn.Sequential(torch.nn.Linear(4, 8), torch.nn.ReLU())
    Sequential(
      (0): Linear(in_features=4, out_features=8, bias=True)
      (1): ReLU()
    )
    """

    _pytorch_name = "torch.nn.Sequential"

    def __init__(self, *args: Module | OrderedDict[str, Module]) -> None:
        super().__init__()
        named = args[0].items() if args and isinstance(args[0], OrderedDict) else enumerate(args)
        for name, layer in named:
            self._add(str(name), layer)

    def _add(self, name: str, layer: object) -> None:
        if not isinstance(layer, Module):
            phrase = f"{layer!r} is not a Module subclass"
            raise explained(TypeError, phrase, "Give each layer itself, such as nn.ReLU().")
        setattr(self, name, layer)

    def append(self, module: Module) -> Self:
        """Add a layer at the end.

        >>> len(torch.nn.Sequential().append(torch.nn.ReLU()))
        1
        """
        self._add(str(len(self)), module)
        return self

    def extend(self, sequential: Iterable[Module]) -> Self:
        """Add several layers at the end.

        >>> len(torch.nn.Sequential().extend([torch.nn.ReLU(), torch.nn.Tanh()]))
        2
        """
        for layer in list(sequential):
            self.append(layer)
        return self

    def forward(self, input: Any) -> Any:
        for layer in self:
            input = layer(input)
        return input

    def __iter__(self) -> Iterator[Module]:
        return iter(self._submodules().values())

    def __len__(self) -> int:
        return len(self._submodules())

    def __getitem__(self, position: int | slice) -> Any:
        layers = list(self._submodules().items())
        if isinstance(position, slice):
            return Sequential(OrderedDict(layers[position]))
        if not -len(layers) <= position < len(layers):
            raise IndexError(f"index {position} is out of range: this Sequential has {len(layers)} layers")
        return layers[position][1]
