"""What all optimisers share. Each adds only its rule for moving one parameter."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from tensorlab.autograd.modes import enable_grad, no_grad
from tensorlab.core.errors import explained, type_name
from tensorlab.core.missing import missing_attribute
from tensorlab.core.tensor import Tensor
from tensorlab.nn.parameter import clear_gradients
from tensorlab.ops.creation.filled import zeros_like
from tensorlab.ops.creation.from_data import tensor

Settings = dict[str, Any]
GIVE_PARAMETERS = "Give it model.parameters(), with the parentheses."
NO_PARAMETERS = (
    "A model finds only the layers and nn.Parameters that are its attributes. Keep a list of layers in "
    "nn.ModuleList, and check the spelling of __init__, with two underscores on each side. "
    "The result of model.parameters() can be used only once."
)
NOT_A_LEAF = (
    "This tensor was computed from another, so no gradient is kept for it. Finish the arithmetic and any "
    ".to(...) first, and track it last: w = (torch.randn(3) * 0.1).requires_grad_(). "
    "Then use that same w in the model and in the optimiser."
)


class Optimizer:
    """What every optimiser has: groups of parameters with their settings, and a state for each parameter.

    >>> torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1).param_groups[0]["lr"]
    0.1
    """

    _has_stepped = False

    def __init__(self, params: Iterable[Any], defaults: Settings) -> None:
        if isinstance(params, Tensor):
            phrase = "params argument given to the optimizer should be an iterable of Tensors or dicts"
            raise explained(TypeError, phrase, "Put it in a list: [w].")
        if not isinstance(params, Iterable):
            raise explained(TypeError, f"'{type(params).__name__}' object is not iterable", GIVE_PARAMETERS)
        if not (listed := list(params)):
            raise explained(ValueError, "optimizer got an empty parameter list", NO_PARAMETERS)
        self.defaults = defaults
        self.param_groups: list[Settings] = []
        self.state: dict[Tensor, dict[str, Any]] = defaultdict(dict)
        for group in listed if isinstance(listed[0], dict) else [{"params": listed}]:
            self.add_param_group(group)

    def add_param_group(self, param_group: Settings) -> None:
        """Learn some more parameters, which may have settings of their own.

        >>> optimizer = torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1)
        >>> optimizer.add_param_group({"params": torch.zeros(3, requires_grad=True), "lr": 0.5})
        >>> [group["lr"] for group in optimizer.param_groups]
        [0.1, 0.5]
        """
        group = param_group | _members(param_group["params"])
        group |= {name: value for name, value in self.defaults.items() if name not in group}
        self._check_settings(group)
        if not set(self._parameters()).isdisjoint(group["params"]):
            raise ValueError("some parameters appear in more than one parameter group")
        if any(("param_names" in each) != ("param_names" in group) for each in self.param_groups):
            raise ValueError("all optimizer param groups should be with/without names")
        self.param_groups.append(group)

    def _check_settings(self, group: Settings) -> None:
        if group.get("differentiable"):
            raise NotImplementedError(
                f"tensorlab's {type(self).__name__} has no differentiable=True. PyTorch's does."
            )

    def __getattr__(self, name: str) -> Any:
        raise missing_attribute(f"'{type(self).__name__}' object", "torch.optim.Optimizer", name, dir(self))

    def __repr__(self) -> str:
        groups = [
            f"Parameter Group {number}\n"
            + "".join(f"    {name}: {group[name]}\n" for name in sorted(group) if name != "params")
            for number, group in enumerate(self.param_groups)
        ]
        return f"{type(self).__name__} (\n" + "\n".join(groups) + ")"

    def _parameters(self) -> list[Tensor]:
        return [parameter for group in self.param_groups for parameter in group["params"]]

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Clear the gradients, which would otherwise add up from step to step.

        >>> optimizer = torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1)
        >>> optimizer.zero_grad()
        """
        clear_gradients(self._parameters(), set_to_none)

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        """Move each parameter that has a gradient. A `closure` is called first, to compute the loss.

        >>> optimizer = torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1)
        >>> optimizer.step()
        """
        with enable_grad():
            loss = None if closure is None else closure()
        self._has_stepped = True
        with no_grad():
            for group in self.param_groups:
                for parameter in group["params"]:
                    if (grad := parameter.grad) is not None:
                        grad = self._decayed(parameter, -grad if group.get("maximize") else grad, group)
                        self._update(parameter, grad, group)
        return loss

    def _decayed(self, parameter: Tensor, grad: Tensor, settings: Settings) -> Tensor:
        """Weight decay pulls each parameter towards zero."""
        return grad.add(parameter, alpha=settings["weight_decay"]) if settings["weight_decay"] else grad

    def _update(self, parameter: Tensor, grad: Tensor, settings: Settings) -> None:
        raise NotImplementedError

    def _counted(self, parameter: Tensor, *means: str) -> dict[str, Any]:
        """The parameter's state, after one more step has been counted. Its running means start at zero."""
        state = self.state[parameter]
        if "step" not in state:
            state["step"] = tensor(0.0, device="cpu")
        state.update({name: zeros_like(parameter) for name in means if name not in state})
        state["step"].add_(1)
        return state

    def state_dict(self) -> dict[str, Any]:
        """What to save, so that training can go on from here.

        >>> optimizer = torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1)
        >>> sorted(optimizer.state_dict())
        ['param_groups', 'state']
        """
        numbers = {parameter: number for number, parameter in enumerate(self._parameters())}
        groups = [
            {name: value for name, value in group.items() if name != "params"}
            | {"params": [numbers[each] for each in group["params"]]}
            for group in self.param_groups
        ]
        return {"state": {numbers[each]: state for each, state in self.state.items()}, "param_groups": groups}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Go on from a saved `state_dict`.

        >>> optimizer = torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1)
        >>> optimizer.load_state_dict(optimizer.state_dict())
        """
        saved, parameters = copy.deepcopy(state_dict), self._parameters()
        for group in saved["param_groups"]:
            self._check_settings(group)
        if _group_sizes(saved["param_groups"]) != _group_sizes(self.param_groups):
            raise ValueError("loaded state dict contains parameter groups that don't match the optimizer's")
        for mine, theirs in zip(self.param_groups, saved["param_groups"], strict=True):
            mine.update(theirs | {"params": mine["params"]})
        # Older versions of PyTorch numbered the parameters by their addresses.
        numbers = [number for group in saved["param_groups"] for number in group["params"]]
        self.state.clear()
        for number, owner in zip(numbers, parameters, strict=True):
            if state := saved["state"].get(number):
                self.state[owner] = {name: _restored(name, value, owner) for name, value in state.items()}


def _restored(name: str, value: Any, owner: Tensor) -> Any:
    if name == "step":  # It stays on the CPU. It was once saved as an int.
        return value if isinstance(value, Tensor) else tensor(float(value), device="cpu")
    return value.to(owner) if isinstance(value, Tensor) else value


def _group_sizes(groups: list[dict[str, Any]]) -> list[int]:
    return [len(group["params"]) for group in groups]


def _members(params: Any) -> Settings:
    """Parameters may come with their names, as from `named_parameters()`."""
    if isinstance(params, set):
        raise TypeError("optimizer parameters need to be organized in ordered collections. Use a list.")
    listed = [params] if isinstance(params, Tensor) else list(params)
    if named := [isinstance(each, tuple) for each in listed].count(True):
        if named < len(listed):
            raise ValueError("all optimizer params should be with/without names")
        return _members([each for _, each in listed]) | {"param_names": [name for name, _ in listed]}
    for each in listed:
        if not isinstance(each, Tensor):
            phrase = f"optimizer can only optimize Tensors, but one of the params is {type_name(each)}"
            raise explained(TypeError, phrase, GIVE_PARAMETERS)
        if not each.is_leaf:
            raise explained(ValueError, "can't optimize a non-leaf Tensor", NOT_A_LEAF)
    return {"params": listed}


def not_negative(**settings: Any) -> Settings:
    """The settings of a built-in optimiser, none of which may be below zero.

    `foreach`, `fused` and `capturable` only choose how PyTorch carries out the same step. They are kept so
    that a state prints and crosses as PyTorch's does.
    """
    for name, value in settings.items():
        if isinstance(value, int | float) and not value >= 0:
            raise ValueError(f"Invalid {'learning rate' if name == 'lr' else name}: {value}")
    return settings
