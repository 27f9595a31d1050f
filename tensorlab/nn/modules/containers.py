"""Modules that hold others. A plain list or dict would hide its contents from `parameters()`."""

from __future__ import annotations

import itertools
import operator
from collections import OrderedDict
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, Sequence, ValuesView
from typing import Any, Self

from tensorlab.core.devices import DeviceLike
from tensorlab.core.errors import type_name
from tensorlab.core.tensor import Tensor
from tensorlab.nn.modules.module import Module, require_module
from tensorlab.nn.parameter import Parameter

ONLY_HOLDS = "It only holds layers. Call each one in a loop, or use nn.Sequential, which does that for you."


class _Listed(Module):
    """A module that acts as a list. Its members are attributes named "0", "1" and so on."""

    def _members(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name.isdigit()}

    def _admitted(self, member: Any) -> Any:
        require_module(member)
        return member

    def _part(self, members: list[tuple[str, Any]]) -> Self:
        return type(self)([member for _, member in members])

    def _name_at(self, position: int) -> str:
        names = list(self._members())
        if not -len(names) <= operator.index(position) < len(names):
            raise IndexError(
                f"index {position} is out of range: this {type(self).__name__} holds {len(names)}"
            )
        return names[position]

    def _renumber(self, members: list[Any]) -> Self:
        for name in self._members():
            delattr(self, name)
        return self.extend(members)

    def __len__(self) -> int:
        return len(self._members())

    def __iter__(self) -> Iterator[Any]:
        return iter(self._members().values())

    def __getitem__(self, position: int | slice) -> Any:
        if isinstance(position, slice):
            return self._part(list(self._members().items())[position])
        return vars(self)[self._name_at(position)]

    def __setitem__(self, position: int, member: Any) -> None:
        setattr(self, self._name_at(position), self._admitted(member))

    def __delitem__(self, position: int | slice) -> None:
        members = list(self)
        del members[position]
        self._renumber(members)

    def __iadd__(self, others: Iterable[Any]) -> Self:
        return self.extend(others)

    def __add__(self, others: Iterable[Any]) -> Self:
        return self._part([]).extend([*self, *others])

    def append(self, module: Any) -> Self:
        """Add one at the end."""
        setattr(self, str(len(self)), self._admitted(module))
        return self

    def extend(self, sequential: Iterable[Any]) -> Self:
        """Add several at the end."""
        if not isinstance(sequential, Iterable) or isinstance(sequential, Tensor):
            raise TypeError(
                f"{type(self).__name__} takes a list, but got {type_name(sequential)}: write [a, b]."
            )
        for member in list(sequential):
            self.append(member)
        return self

    def insert(self, index: int, module: Any) -> Self:
        """Add one before this position."""
        members = list(self)
        members.insert(index, self._admitted(module))
        return self._renumber(members)

    def pop(self, key: int | slice) -> Any:
        """Take out the one at this position, and give it back."""
        member = self[key]
        del self[key]
        return member


class Sequential(_Listed):
    """Modules in a row: what one gives, the next takes. It has `append`, `extend`, `insert` and `pop`.

    >>> torch.nn.Sequential(torch.nn.Linear(4, 8)).append(torch.nn.ReLU())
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
            setattr(self, str(name), self._admitted(layer))

    def _members(self) -> dict[str, Any]:
        return self._submodules()

    def _part(self, members: list[tuple[str, Any]]) -> Any:
        return Sequential(OrderedDict(members))

    def forward(self, input: Any) -> Any:
        for layer in self:
            input = layer(input)
        return input


class ModuleList(_Listed):
    """A list of modules, which `forward` uses as it likes.

    >>> torch.nn.ModuleList(torch.nn.Linear(4, 4) for _ in range(3))
    ModuleList(
      (0-2): 3 x Linear(in_features=4, out_features=4, bias=True)
    )
    """

    _without_forward = ONLY_HOLDS

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        self.extend(() if modules is None else modules)

    def _admitted(self, member: Any) -> Any:
        return member if member is None else super()._admitted(member)

    def _printed_children(self) -> list[str]:
        lines, first = [], 0
        for text, run in itertools.groupby(map(repr, self)):
            count = len(list(run))
            lines.append(
                f"({first}-{first + count - 1}): {count} x {text}" if count > 1 else f"({first}): {text}"
            )
            first += count
        return lines


class ParameterList(_Listed):
    """A list of parameters. A tensor that is put in becomes one.

    >>> torch.nn.ParameterList([torch.ones(2, 3)])
    ParameterList(  (0): Parameter containing: [torch.float32 of size 2x3])
    """

    def __init__(self, values: Iterable[Any] | None = None) -> None:
        super().__init__()
        self.extend(() if values is None else values)

    def _admitted(self, member: Any) -> Any:
        return _as_parameter(member)

    def extra_repr(self) -> str:
        return "\n".join(_described(name, each, "dtype") for name, each in self._members().items())


class _Keyed(Module):
    """A module that acts as a dict. Its members are attributes named by their keys."""

    def _members(self) -> dict[str, Any]:
        raise NotImplementedError

    def __setitem__(self, key: str, member: Any) -> None:
        raise NotImplementedError

    def __getitem__(self, key: str) -> Any:
        return self._members()[key]

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def __len__(self) -> int:
        return len(self._members())

    def __iter__(self) -> Iterator[str]:
        return iter(self._members())

    def keys(self) -> KeysView[str]:
        return self._members().keys()

    def values(self) -> ValuesView[Any]:
        return self._members().values()

    def items(self) -> ItemsView[str, Any]:
        return self._members().items()

    def pop(self, key: str) -> Any:
        member = self[key]
        delattr(self, key)
        return member

    def clear(self) -> None:
        for key in self:
            delattr(self, key)

    def update(self, modules: Mapping[str, Any] | Iterable[tuple[str, Any]]) -> None:
        for key, member in dict(modules).items():
            self[key] = member


class ModuleDict(_Keyed):
    """A dict of modules.

    >>> torch.nn.ModuleDict({"bend": torch.nn.ReLU()})["bend"]
    ReLU()
    """

    _without_forward = ONLY_HOLDS

    def __init__(self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None) -> None:
        super().__init__()
        self.update(modules or {})

    def _members(self) -> dict[str, Any]:
        return self._submodules()

    def __setitem__(self, key: str, member: Any) -> None:
        self.add_module(key, member)


class ParameterDict(_Keyed):
    """A dict of parameters. The keys of a plain dict are sorted first, as PyTorch sorts them.

    >>> list(torch.nn.ParameterDict({"w": torch.ones(2), "b": torch.ones(1)}))
    ['b', 'w']
    """

    def __init__(self, parameters: Mapping[str, Tensor] | Iterable[tuple[str, Tensor]] | None = None) -> None:
        super().__init__()
        self.update(sorted(parameters.items()) if type(parameters) is dict else parameters or {})

    def _members(self) -> dict[str, Any]:
        return self._attributes(Parameter)

    def __setitem__(self, key: str, member: Any) -> None:
        self.register_parameter(key, _as_parameter(member))

    def extra_repr(self) -> str:
        return "\n".join(_described(name, each, "type") for name, each in self.items())


class DataParallel(Module):
    """In PyTorch it shares each batch among several GPUs. tensorlab has one device, and just calls `module`.

    >>> list(torch.nn.DataParallel(torch.nn.Linear(3, 1)).state_dict())
    ['module.weight', 'module.bias']
    """

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[DeviceLike] | None = None,
        output_device: DeviceLike | None = None,
        dim: int = 0,
    ) -> None:
        super().__init__()
        self.add_module("module", module)
        self.device_ids, self.output_device, self.dim = list(device_ids or ()), output_device, dim

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        home = next((each.device for each in self.module.parameters()), None)

        def moved(value: Any) -> Any:
            return value.to(home) if home and isinstance(value, Tensor) else value

        return self.module(*map(moved, args), **{name: moved(value) for name, value in kwargs.items()})


def _as_parameter(value: Any) -> Any:
    return Parameter(value) if isinstance(value, Tensor) and not isinstance(value, Parameter) else value


def _described(name: str, value: Any, by: str) -> str:
    if not isinstance(value, Tensor):
        return f"  ({name}): Object of type: {type(value).__name__}"
    kind, size = value.dtype if by == "dtype" else value.type(), "x".join(map(str, value.shape))
    return f"  ({name}): Parameter containing: [{kind} of size {size}{f' ({value.device})' * value.is_cuda}]"
