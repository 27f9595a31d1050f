"""Copying a saved `state_dict` into a module's tensors, once it is known to fit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

from tensorlab.autograd.modes import no_grad
from tensorlab.core.errors import explained, type_name
from tensorlab.core.tensor import Tensor
from tensorlab.nn.parameter import Uninitialized

ONLY_A_REPORT = (
    "load_state_dict changes the model in place, and returns only this report. "
    "Write model.load_state_dict(state), with no `model =` in front."
)
# Batch norm's counter is younger than batch norm, so older files do not have it.
MAY_BE_ABSENT = "num_batches_tracked"


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not self.missing_keys and not self.unexpected_keys:
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self.missing_keys}, unexpected_keys={self.unexpected_keys})"

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise explained(TypeError, "'_IncompatibleKeys' object is not callable", ONLY_A_REPORT)

    def __getattr__(self, name: str) -> NoReturn:
        raise explained(
            AttributeError, f"'_IncompatibleKeys' object has no attribute '{name}'", ONLY_A_REPORT
        )


def load_into(
    mine: dict[str, Tensor], saved: Mapping[str, Any], strict: bool, owner: str
) -> IncompatibleKeys:
    if not isinstance(saved, Mapping):
        whole_model = hasattr(saved, "state_dict")
        fix = "model.load_state_dict(" + ("other.state_dict())" if whole_model else "torch.load(path))")
        raise explained(
            TypeError, f"Expected state_dict to be dict-like, got {type_name(saved)}.", f"Write {fix}."
        )
    keys = IncompatibleKeys(
        [name for name in mine if name not in saved and not name.endswith(MAY_BE_ABSENT)],
        [name for name in saved if name not in mine],
    )
    problems = [
        f"{kind} key(s) in state_dict: {names}."
        for kind, names in zip(("Missing", "Unexpected"), keys, strict=True)
        if names and strict
    ]
    shared = [name for name in mine if name in saved]
    problems += [
        _size_mismatch(name, mine[name], saved[name]) for name in shared if not _fits(mine[name], saved[name])
    ]
    if problems:
        heading = f"Error(s) in loading state_dict for {owner}:"
        raise explained(RuntimeError, "\n\t".join([heading, *problems]), _advice(mine, saved))
    with no_grad():
        for name in shared:
            if isinstance(tensor := mine[name], Uninitialized):
                tensor.materialize(saved[name]._shape)
            tensor.copy_(saved[name])
    return keys


def _fits(mine: Tensor, given: object) -> bool:
    return isinstance(given, Tensor) and (isinstance(mine, Uninitialized) or given._shape == mine._shape)


def _size_mismatch(name: str, mine: Tensor, given: object) -> str:
    found = list(given._shape) if isinstance(given, Tensor) else type_name(given)
    return f"size mismatch for {name}: the file has {found}, the model has {list(mine._shape)}."


def _advice(mine: dict[str, Tensor], saved: Mapping[str, Any]) -> str:
    for key, value in saved.items():
        if isinstance(value, Mapping) and value.keys() == mine.keys():
            return f"This is a whole checkpoint. The model's part of it is checkpoint[{key!r}]."
    return "Build the model with the same layers, names and sizes as the one that was saved."
