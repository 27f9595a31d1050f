"""A Module: a step of a model, which knows its parameters and the modules inside it."""

from __future__ import annotations

import textwrap
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, Self, TypeVar

from tensorlab.autograd.modes import no_grad
from tensorlab.core.errors import explained, type_name
from tensorlab.core.missing import missing_attribute
from tensorlab.core.tensor import Tensor
from tensorlab.nn.parameter import Parameter, clear_gradients

Part = TypeVar("Part")


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not self.missing_keys and not self.unexpected_keys:
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys})"


class Module:
    """Subclass this: make the layers in `__init__`, use them in `forward`, and call the module itself.

    >>> class Tiny(torch.nn.Module):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.layer = torch.nn.Linear(3, 1)
    ...
    ...     def forward(self, x):
    ...         return self.layer(x).sigmoid()
    >>> Tiny()(torch.ones(5, 3)).shape
    torch.Size([5, 1])
    """

    forward: Callable[..., Any]
    _pytorch_name = "torch.nn.Module"

    def __init__(self) -> None:
        self.training = True
        self._buffer_names: list[str] = []

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not hasattr(self, "forward"):
            raise NotImplementedError(
                f'Module [{type(self).__name__}] is missing the required "forward" function'
            )
        return self.forward(*args, **kwargs)

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Parameter | Module) and "training" not in vars(self):
            raise AttributeError(
                "cannot assign before Module.__init__() call. Begin with super().__init__()."
            )
        if isinstance(vars(self).get(name), Parameter) and not isinstance(value, Parameter | None):
            raise TypeError(
                f"cannot assign {type_name(value)} as parameter '{name}'. Wrap it: nn.Parameter(value)."
            )
        if isinstance(vars(self).get(name), Module) and not isinstance(value, Module | Parameter | None):
            phrase = f"cannot assign {type_name(value)} as child module '{name}'"
            advice = f"Keep a layer's result under another name: y = self.{name}(x)."
            raise explained(TypeError, phrase, advice)
        if name in vars(self).get("_buffer_names", ()):
            _check_buffer(name, value)
        super().__setattr__(name, value)

    def __getattr__(self, name: str) -> Any:
        raise missing_attribute(f"'{type(self).__name__}' object", self._pytorch_name, name, dir(self))

    def register_buffer(self, name: str, tensor: Tensor | None) -> None:
        """Keep a tensor that is saved and moved with the module, but not learned.

        >>> layer = torch.nn.ReLU()
        >>> layer.register_buffer("calls", torch.tensor(0))
        >>> list(layer.state_dict())
        ['calls']
        """
        _check_buffer(name, tensor)
        setattr(self, name, tensor)
        self._buffer_names.append(name)

    def _submodules(self) -> dict[str, Module]:
        return {name: value for name, value in vars(self).items() if isinstance(value, Module)}

    def named_children(self) -> Iterator[tuple[str, Module]]:
        """The modules directly inside this one, each once, with their names.

        >>> list(torch.nn.Sequential(torch.nn.ReLU()).named_children())
        [('0', ReLU())]
        """
        return _each_once(self._submodules())

    def children(self) -> Iterator[Module]:
        """The modules directly inside this one.

        >>> list(torch.nn.Sequential(torch.nn.ReLU()).children())
        [ReLU()]
        """
        return (child for _, child in self.named_children())

    def _walk(self, prefix: str = "") -> Iterator[tuple[str, Module]]:
        yield prefix, self
        for name, child in self._submodules().items():
            yield from child._walk(f"{prefix}{name}.")

    def _tensors(self) -> dict[str, Tensor]:
        """Every parameter and buffer, under each of its dotted names."""
        found: dict[str, Tensor] = {}
        for prefix, module in self._walk():
            attributes = vars(module)
            learned = [name for name, value in attributes.items() if isinstance(value, Parameter)]
            buffers = [name for name in module._buffer_names if attributes.get(name) is not None]
            found |= {prefix + name: attributes[name] for name in learned + buffers}
        return found

    def named_parameters(self) -> Iterator[tuple[str, Parameter]]:
        """Each parameter here or in a module inside, once, with its dotted name.

        >>> [name for name, _ in torch.nn.Sequential(torch.nn.Linear(3, 1)).named_parameters()]
        ['0.weight', '0.bias']
        """
        return _each_once(
            {name: each for name, each in self._tensors().items() if isinstance(each, Parameter)}
        )

    def parameters(self) -> Iterator[Parameter]:
        """Everything that is to be learned. Hand this to an optimiser.

        >>> [each.shape for each in torch.nn.Linear(3, 1).parameters()]
        [torch.Size([1, 3]), torch.Size([1])]
        """
        return (parameter for _, parameter in self.named_parameters())

    def state_dict(self) -> OrderedDict[str, Tensor]:
        """The parameters and buffers by name, untracked but not copied. This is what to save.

        >>> list(torch.nn.Linear(3, 1).state_dict())
        ['weight', 'bias']
        """
        return OrderedDict((name, tensor.detach()) for name, tensor in self._tensors().items())

    def load_state_dict(self, state_dict: Mapping[str, Tensor], strict: bool = True) -> IncompatibleKeys:
        """Copy in the values from a `state_dict`. If it does not fit, nothing changes.

        >>> torch.nn.Linear(3, 1).load_state_dict(torch.nn.Linear(3, 1).state_dict())
        <All keys matched successfully>
        """
        if not isinstance(state_dict, Mapping):
            raise TypeError(f"Expected state_dict to be dict-like, got {type_name(state_dict)}.")
        mine = self._tensors()
        keys = IncompatibleKeys(
            [name for name in mine if name not in state_dict],
            [name for name in state_dict if name not in mine],
        )
        problems = [
            f"{kind} key(s) in state_dict: {names}."
            for kind, names in zip(("Missing", "Unexpected"), keys, strict=True)
            if names and strict
        ]
        shared = [name for name in mine if name in state_dict]
        for name in shared:
            if not isinstance(given := state_dict[name], Tensor) or given.shape != mine[name].shape:
                found = list(given.shape) if isinstance(given, Tensor) else type_name(given)
                problems.append(
                    f"size mismatch for {name}: the file has {found}, the model has {list(mine[name].shape)}."
                )
        if problems:
            raise RuntimeError(
                "\n\t".join([f"Error(s) in loading state_dict for {type(self).__name__}:", *problems])
            )
        with no_grad():
            for name in shared:
                mine[name].copy_(state_dict[name])
        return keys

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Clear the gradient of every parameter.

        >>> torch.nn.Linear(3, 1).zero_grad()
        """
        clear_gradients(self.parameters(), set_to_none)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Freeze or unfreeze every parameter.

        >>> torch.nn.Linear(3, 1).requires_grad_(False).weight.requires_grad
        False
        """
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Move or cast every parameter and buffer, as `Tensor.to` would. Unlike that, this works in place.

        >>> torch.nn.Linear(3, 1).to(torch.float64).weight.dtype
        torch.float64
        """
        for _, module in self._walk():
            for name, tensor in list(vars(module).items()):
                if isinstance(tensor, Parameter):
                    tensor.data = _moved(tensor.detach(), args, kwargs)
                    tensor._grad = None if tensor._grad is None else tensor._grad.to(tensor)
                elif name in module._buffer_names and tensor is not None:
                    setattr(module, name, _moved(tensor, args, kwargs))  # The old one may be the caller's.
        return self

    def cpu(self) -> Self:
        """`to("cpu")`.

        >>> torch.nn.Linear(3, 1).cpu().weight.device
        device(type='cpu')
        """
        return self.to("cpu")

    def cuda(self) -> Self:
        """`to("cuda")`.

        >>> model = torch.nn.Linear(3, 1).cuda() if torch.cuda.is_available() else None
        """
        return self.to("cuda")

    def train(self, mode: bool = True) -> Self:
        """Set `training` here and in every module inside. Layers such as Dropout look at it.

        >>> torch.nn.Dropout().train().training
        True
        """
        if not isinstance(mode, bool):
            raise ValueError("training mode is expected to be boolean")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        """`train(False)`. It does not stop tracking: `no_grad` does that.

        >>> torch.nn.Dropout().eval()(torch.ones(3))
        tensor([1., 1., 1.])
        """
        return self.train(False)

    def extra_repr(self) -> str:
        """What a module prints between its brackets.

        >>> torch.nn.Linear(3, 1).extra_repr()
        'in_features=3, out_features=1, bias=True'
        """
        return ""

    def __repr__(self) -> str:
        children = [f"({name}): {child!r}" for name, child in self._submodules().items()]
        lines = self.extra_repr().splitlines() + children
        inside = "\n".join(lines)
        if children or len(lines) > 1:
            inside = f"\n{textwrap.indent(inside, '  ')}\n"
        return f"{type(self).__name__}({inside})"


def _moved(tensor: Tensor, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Tensor:
    """Only floats are cast."""
    moved = tensor.to(*args, **kwargs)
    if tensor.is_floating_point() and not moved.is_floating_point():
        raise TypeError(
            f"nn.Module.to only accepts floating point dtypes, but got desired dtype={moved.dtype}"
        )
    return moved if tensor.is_floating_point() else tensor.to(moved.device)


def _check_buffer(name: str, value: object) -> None:
    if not isinstance(value, Tensor | None):
        raise TypeError(f"cannot assign {type_name(value)} to buffer '{name}': it holds a Tensor or None")


def _each_once(named: Mapping[str, Part]) -> Iterator[tuple[str, Part]]:
    """Something that is shared has several names. Only the first is given."""
    seen = set()
    for name, part in named.items():
        if id(part) not in seen:
            seen.add(id(part))
            yield name, part
