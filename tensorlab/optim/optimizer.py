"""What all optimisers share. Each adds only its rule for moving one parameter."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from tensorlab.autograd.modes import no_grad
from tensorlab.core.errors import explained, type_name
from tensorlab.core.missing import missing_attribute
from tensorlab.core.tensor import Tensor
from tensorlab.nn.parameter import clear_gradients
from tensorlab.ops.creation.from_data import tensor

# Settings of PyTorch's that would change the steps. They can arrive in a group, or in a saved state.
UNSUPPORTED = ("maximize", "amsgrad", "decoupled_weight_decay", "differentiable")


class Optimizer:
    """What every optimiser has: groups of parameters with their settings, and a state for each parameter.

    >>> torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1).param_groups[0]["lr"]
    0.1
    """

    def __init__(self, params: Iterable[Any], defaults: dict[str, Any]) -> None:
        if isinstance(params, Tensor):
            phrase = "params argument given to the optimizer should be an iterable of Tensors or dicts"
            raise explained(TypeError, phrase, "Put it in a list: [w].")
        listed = list(params)
        if not listed:
            raise ValueError("optimizer got an empty parameter list")
        for name, value in defaults.items():
            if isinstance(value, int | float) and not value >= 0:
                raise ValueError(f"Invalid {'learning rate' if name == 'lr' else name}: {value}")
        groups = listed if isinstance(listed[0], dict) else [{"params": listed}]
        self.defaults = defaults
        self.param_groups: list[dict[str, Any]] = [
            defaults | group | {"params": _leaves(group["params"])} for group in groups
        ]
        self.state: dict[Tensor, dict[str, Any]] = defaultdict(dict)
        self._check_settings(self.param_groups)
        members = [set(group["params"]) for group in self.param_groups]
        if sum(map(len, members)) > len(set(self._parameters())):
            raise ValueError("some parameters appear in more than one parameter group")

    def _check_settings(self, groups: list[dict[str, Any]]) -> None:
        for name in UNSUPPORTED:
            if name not in self.defaults and any(group.get(name) for group in groups):
                raise NotImplementedError(
                    f"tensorlab's {type(self).__name__} has no {name}=True. PyTorch's does."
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

    def step(self) -> None:
        """Move each parameter that has a gradient.

        >>> optimizer = torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1)
        >>> optimizer.step()
        """
        with no_grad():
            for group in self.param_groups:
                for parameter in group["params"]:
                    if (grad := parameter.grad) is not None:
                        if group["weight_decay"]:
                            grad = grad.add(parameter, alpha=group["weight_decay"])
                        self._update(parameter, grad, group)

    def _update(self, parameter: Tensor, grad: Tensor, settings: dict[str, Any]) -> None:
        raise NotImplementedError

    def state_dict(self) -> dict[str, Any]:
        """What to save, so that training can go on from here.

        >>> optimizer = torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1)
        >>> sorted(optimizer.state_dict())
        ['param_groups', 'state']
        """
        numbers = {parameter: number for number, parameter in enumerate(self._parameters())}
        groups = [
            group | {"params": [numbers[each] for each in group["params"]]} for group in self.param_groups
        ]
        return {"state": {numbers[each]: state for each, state in self.state.items()}, "param_groups": groups}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Go on from a saved `state_dict`.

        >>> optimizer = torch.optim.SGD([torch.zeros(2, requires_grad=True)], lr=0.1)
        >>> optimizer.load_state_dict(optimizer.state_dict())
        """
        saved, parameters = copy.deepcopy(state_dict), self._parameters()
        self._check_settings(saved["param_groups"])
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


def _leaves(params: Tensor | Iterable[Tensor]) -> list[Tensor]:
    listed = [params] if isinstance(params, Tensor) else list(params)
    for each in listed:
        if not isinstance(each, Tensor):
            raise TypeError(
                f"optimizer can only optimize Tensors, but one of the params is {type_name(each)}"
            )
        if not each.is_leaf:
            raise explained(
                ValueError, "can't optimize a non-leaf Tensor", "Use x.detach().requires_grad_()."
            )
    return listed
