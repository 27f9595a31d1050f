"""A Module: a step of a model, which knows its parameters and the modules inside it."""

from __future__ import annotations

import textwrap
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, Self, TypeVar

from tensorlab.core import dtypes
from tensorlab.core.devices import DeviceLike
from tensorlab.core.errors import explained, type_name
from tensorlab.core.missing import missing_attribute
from tensorlab.core.tensor import Tensor
from tensorlab.nn.modules.state import IncompatibleKeys, load_into
from tensorlab.nn.parameter import Parameter, Uninitialized, clear_gradients
from tensorlab.ops.attributes.tracking import RemovableHandle

Part = TypeVar("Part")
MAKE_IT_FIRST = "Make the module first, and then call it on your data: step = nn.{0}(); y = step(...)."


class Members(OrderedDict[str, Any]):
    """A module's attributes of one kind. What is stored here is stored in the module too."""

    def __init__(self, owner: Module, members: Iterable[tuple[str, Any]]) -> None:
        self.owner = owner
        for name, value in members:
            super().__setitem__(name, value)

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self.owner, name, value)
        super().__setitem__(name, value)

    def __repr__(self) -> str:
        return repr(dict(self))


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
    _without_forward = "Check the spelling of `def forward(self, x)`, and indent it as far as `def __init__`."
    _printed: tuple[str, ...] = ()  # The settings that are shown as name=value.
    _unsaved_buffers: frozenset[str] = frozenset()
    _forward_hooks: Mapping[object, Callable[..., Any]] = MappingProxyType({})
    _forward_pre_hooks: Mapping[object, Callable[..., Any]] = MappingProxyType({})

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if args or kwargs:
            raise _takes_no_arguments(type(self), args)
        self.training = True
        self._buffer_names: list[str] = []

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not hasattr(self, "forward"):
            phrase = f'Module [{type(self).__name__}] is missing the required "forward" function'
            raise explained(NotImplementedError, phrase, self._without_forward)
        for hook in tuple(self._forward_pre_hooks.values()):
            if (changed := hook(self, args)) is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        output = self.forward(*args, **kwargs)
        for hook in tuple(self._forward_hooks.values()):
            if (changed := hook(self, args, output)) is not None:
                output = changed
        return output

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, Parameter | Module) and "training" not in vars(self):
            raise AttributeError(
                "cannot assign before Module.__init__() call. Begin with super().__init__()."
            )
        if isinstance(vars(self).get(name), Parameter) and not isinstance(value, Parameter | None):
            raise _not_a_parameter(name, value)
        if isinstance(vars(self).get(name), Module) and not isinstance(value, Module | Parameter | None):
            phrase = f"cannot assign {type_name(value)} as child module '{name}'"
            advice = f"Keep a layer's result under another name: y = self.{name}(x)."
            raise explained(TypeError, phrase, advice)
        if name in vars(self).get("_buffer_names", ()):
            _check_buffer(name, value)
        elif isinstance(value, Parameter | Module) and not isinstance(
            vars(self).get(name), Parameter | Module
        ):
            vars(self).pop(name, None)  # Its place in the order is from now, not from when it was None.
        super().__setattr__(name, value)

    def __getattr__(self, name: str) -> Any:
        if hasattr(getattr(type(self), name, None), "__get__"):
            return object.__getattribute__(self, name)  # A property failed. Let it say why.
        subject = f"'{type(self).__name__}' object"
        if advice := misspelt_init(type(self)):
            raise explained(AttributeError, f"{subject} has no attribute '{name}'", advice)
        raise missing_attribute(subject, self._pytorch_name, name, dir(self))

    def _check_new(self, kind: str, name: str, others: Iterable[str]) -> None:
        if not isinstance(name, str):
            raise TypeError(f"{kind} name should be a string. Got {type_name(name)}")
        if not name or "." in name:
            raise KeyError(f"{kind} name can't be empty or contain a dot, got: {name!r}")
        if name not in others and (hasattr(type(self), name) or vars(self).get(name) is not None):
            raise KeyError(f"attribute '{name}' already exists")

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Keep a tensor that moves with the module, but is not learned. If `persistent`, it is saved too.

        >>> layer = torch.nn.ReLU()
        >>> layer.register_buffer("calls", torch.tensor(0))
        >>> list(layer.state_dict())
        ['calls']
        """
        _check_buffer(name, tensor)
        setattr(self, name, tensor)
        if name not in self._buffer_names:
            self._buffer_names.append(name)
        if persistent == (name in self._unsaved_buffers):
            self._unsaved_buffers ^= {name}

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Assign a parameter, under a name that is given as text.

        >>> layer = torch.nn.ReLU()
        >>> layer.register_parameter("gain", torch.nn.Parameter(torch.ones(1)))
        >>> list(layer.state_dict())
        ['gain']
        """
        self._check_new("parameter", name, self._parameters)
        if not isinstance(param, Parameter | None):
            raise _not_a_parameter(name, param)
        setattr(self, name, param)

    def add_module(self, name: str, module: Module | None) -> None:
        """Assign a module, under a name that is given as text.

        >>> model = torch.nn.Sequential()
        >>> model.add_module("bend", torch.nn.ReLU())
        >>> model.bend
        ReLU()
        """
        if module is not None:
            require_module(module)
        self._check_new("module", name, self._modules)
        setattr(self, name, module)

    def _attributes(self, kind: type[Part]) -> dict[str, Part]:
        return {name: value for name, value in vars(self).items() if isinstance(value, kind)}

    def _submodules(self) -> dict[str, Module]:
        return self._attributes(Module)

    def _own_buffers(self) -> dict[str, Tensor]:
        return {name: vars(self)[name] for name in self._buffer_names if vars(self).get(name) is not None}

    # These are private in PyTorch too, but tutorials look inside them.
    _modules = property(lambda self: Members(self, self._submodules().items()))
    _parameters = property(lambda self: Members(self, self._attributes(Parameter).items()))
    _buffers = property(lambda self: Members(self, self._own_buffers().items()))

    def get_submodule(self, target: str) -> Module:
        """The module that has this dotted name.

        >>> torch.nn.Sequential(torch.nn.Sequential(torch.nn.ReLU())).get_submodule("0.0")
        ReLU()
        """
        module = self
        for name in target.split(".") if target else ():
            module = getattr(module, name)
            if not isinstance(module, Module):
                raise AttributeError(f"`{name}` is not an nn.Module")
        return module

    def named_children(self) -> Iterator[tuple[str, Module]]:
        """The modules directly inside this one, each once, with their names.

        >>> list(torch.nn.Sequential(torch.nn.ReLU()).named_children())
        [('0', ReLU())]
        """
        return _each_once(self._submodules().items())

    def children(self) -> Iterator[Module]:
        """The modules directly inside this one.

        >>> list(torch.nn.Sequential(torch.nn.ReLU()).children())
        [ReLU()]
        """
        return (child for _, child in self.named_children())

    def _walk(self, prefix: str = "", above: tuple[Module, ...] = ()) -> Iterator[tuple[str, Module]]:
        """Each module, under each of its dotted names. One that holds its own parent does not lead back."""
        yield prefix, self
        for name, child in self._submodules().items():
            if not any(child is each for each in (*above, self)):
                yield from child._walk(_dotted(prefix, name), (*above, self))

    def named_modules(self, *, prefix: str = "") -> Iterator[tuple[str, Module]]:
        """This module and all those inside it, at any depth, each once, with their dotted names.

        >>> [name for name, _ in torch.nn.Sequential(torch.nn.Sequential(torch.nn.ReLU())).named_modules()]
        ['', '0', '0.0']
        """
        return _each_once(self._walk(prefix))

    def modules(self) -> Iterator[Module]:
        """This module and all those inside it, at any depth.

        >>> len(list(torch.nn.Sequential(torch.nn.ReLU()).modules()))
        2
        """
        return (module for _, module in self.named_modules())

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Call `fn` on each module inside, and then on this one. It is the usual way to set first weights.

        >>> model = torch.nn.Sequential(torch.nn.ReLU()).apply(lambda module: print(type(module).__name__))
        ReLU
        Sequential
        """
        for child in self.children():
            Module.apply(child, fn)
        fn(self)
        return self

    def _named(
        self, own: Callable[[Module], Mapping[str, Part]], prefix: str, recurse: bool = True
    ) -> Iterator[tuple[str, Part]]:
        for path, module in self._walk(prefix) if recurse else [(prefix, self)]:
            for name, part in own(module).items():
                yield _dotted(path, name), part

    def named_parameters(self, prefix: str = "", recurse: bool = True) -> Iterator[tuple[str, Parameter]]:
        """Each parameter here or in a module inside, once, with its dotted name.

        >>> [name for name, _ in torch.nn.Sequential(torch.nn.Linear(3, 1)).named_parameters()]
        ['0.weight', '0.bias']
        """
        return _each_once(self._named(lambda module: module._attributes(Parameter), prefix, recurse))

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """Everything that is to be learned. Hand this to an optimiser.

        >>> [each.shape for each in torch.nn.Linear(3, 1).parameters()]
        [torch.Size([1, 3]), torch.Size([1])]
        """
        return (parameter for _, parameter in Module.named_parameters(self, recurse=recurse))

    def named_buffers(self, prefix: str = "", recurse: bool = True) -> Iterator[tuple[str, Tensor]]:
        """Each buffer here or in a module inside, once, with its dotted name.

        >>> [name for name, _ in torch.nn.BatchNorm1d(3).named_buffers()]
        ['running_mean', 'running_var', 'num_batches_tracked']
        """
        return _each_once(self._named(Module._own_buffers, prefix, recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """The tensors that are kept but not learned.

        >>> next(torch.nn.BatchNorm1d(3).buffers())
        tensor([0., 0., 0.])
        """
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def _own_state(self) -> dict[str, Tensor]:
        saved = {
            name: each for name, each in self._own_buffers().items() if name not in self._unsaved_buffers
        }
        return {**self._attributes(Parameter), **saved}

    def state_dict(self, *, prefix: str = "", keep_vars: bool = False) -> OrderedDict[str, Tensor]:
        """The parameters and buffers by name, untracked but not copied. This is what to save.

        >>> list(torch.nn.Linear(3, 1).state_dict())
        ['weight', 'bias']
        """
        return OrderedDict(
            (prefix + name, tensor if keep_vars or isinstance(tensor, Uninitialized) else tensor.detach())
            for name, tensor in self._named(Module._own_state, "")
        )

    def load_state_dict(self, state_dict: Mapping[str, Tensor], strict: bool = True) -> IncompatibleKeys:
        """Copy in the values from a `state_dict`. If it does not fit, nothing changes.

        >>> torch.nn.Linear(3, 1).load_state_dict(torch.nn.Linear(3, 1).state_dict())
        <All keys matched successfully>
        """
        return load_into(dict(self._named(Module._own_state, "")), state_dict, strict, type(self).__name__)

    def register_forward_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Call `hook(module, inputs, output)` after each call. What it returns replaces the output.

        >>> layer = torch.nn.ReLU()
        >>> handle = layer.register_forward_hook(lambda module, inputs, output: output * 10)
        >>> layer(torch.ones(1))
        tensor([10.])
        >>> handle.remove()
        """
        return RemovableHandle(vars(self).setdefault("_forward_hooks", {}), hook)

    def register_forward_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Call `hook(module, inputs)` before each call. What it returns replaces the inputs.

        >>> layer = torch.nn.ReLU()
        >>> handle = layer.register_forward_pre_hook(lambda module, inputs: -inputs[0])
        >>> layer(torch.ones(1))
        tensor([0.])
        """
        return RemovableHandle(vars(self).setdefault("_forward_pre_hooks", {}), hook)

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

    def cuda(self, device: DeviceLike | None = None) -> Self:
        """`to("cuda")`.

        >>> model = torch.nn.Linear(3, 1).cuda() if torch.cuda.is_available() else None
        """
        return self.to("cuda" if device is None else f"cuda:{device}" if isinstance(device, int) else device)

    def double(self) -> Self:
        """`to(torch.float64)`.

        >>> torch.nn.Linear(3, 1).double().weight.dtype
        torch.float64
        """
        return self.to(dtypes.float64)

    def float(self) -> Self:
        """`to(torch.float32)`.

        >>> torch.nn.Linear(3, 1).float().weight.dtype
        torch.float32
        """
        return self.to(dtypes.float32)

    def half(self) -> Self:
        """`to(torch.float16)`.

        >>> torch.nn.Linear(3, 1).half().weight.dtype
        torch.float16
        """
        return self.to(dtypes.float16)

    def bfloat16(self) -> Self:
        """`to(torch.bfloat16)`.

        >>> torch.nn.Linear(3, 1).bfloat16().weight.dtype
        torch.bfloat16
        """
        return self.to(dtypes.bfloat16)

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
        """What a module prints between its parentheses.

        >>> torch.nn.Linear(3, 1).extra_repr()
        'in_features=3, out_features=1, bias=True'
        """
        return ", ".join(f"{name}={getattr(self, name)}" for name in self._printed)

    def _printed_children(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._submodules().items()]

    def __repr__(self) -> str:
        children = self._printed_children()
        lines = self.extra_repr().splitlines() + children
        inside = "\n".join(lines)
        if children or len(lines) > 1:
            inside = f"\n{textwrap.indent(inside, '  ')}\n"
        return f"{type(self).__name__}({inside})"


def require_module(layer: object) -> None:
    if isinstance(layer, Module):
        return
    if isinstance(layer, type):
        advice = f"That is the class. Make a layer from it, with parentheses: {layer.__name__}(...)."
    elif isinstance(layer, Iterable) and not isinstance(layer, Tensor | str):
        advice = "Give the layers one by one, or unpack a list with a star: nn.Sequential(*layers)."
    else:
        advice = "Give a layer, such as nn.ReLU(), and not a function or its result."
    raise explained(TypeError, f"{type_name(layer)} is not a Module subclass", advice)


def misspelt_init(kind: type) -> str:
    slips = [
        name for name in vars(kind) if name.strip("_") in ("init", "int") and "__init__" not in vars(kind)
    ]
    return (
        f"{kind.__name__} has a method {slips[0]}, which Python never calls. Name it __init__."
        if slips
        else ""
    )


def _takes_no_arguments(kind: type, args: tuple[Any, ...]) -> TypeError:
    is_data = any(isinstance(each, Tensor) for each in args)
    advice = misspelt_init(kind) or (MAKE_IT_FIRST.format(kind.__name__) if is_data else "")
    return explained(TypeError, f"{kind.__name__}.__init__() takes no arguments, but some were given", advice)


def _not_a_parameter(name: str, value: object) -> TypeError:
    advice = (
        f"To replace it, wrap the value: nn.Parameter(value). To change its numbers, and keep the "
        f"optimiser attached, write layer.{name}.copy_(value) under torch.no_grad()."
    )
    return explained(TypeError, f"cannot assign {type_name(value)} as parameter '{name}'", advice)


def _dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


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


def _each_once(named: Iterable[tuple[str, Part]]) -> Iterator[tuple[str, Part]]:
    """Something that is shared has several names. Only the first is given."""
    seen = set()
    for name, part in named:
        if id(part) not in seen:
            seen.add(id(part))
            yield name, part
