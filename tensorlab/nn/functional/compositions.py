"""What layers share, as compositions of operations."""

from __future__ import annotations

from tensorlab.core import dtypes
from tensorlab.core.errors import explained, table
from tensorlab.core.tensor import Tensor


def is_channels_last(images: Tensor) -> bool:
    """As a batch of photographs is, after `permute(0, 3, 1, 2)`. Layers keep that layout."""
    if images.ndim != 4:
        return False
    batch, channel, row, column = images._strides
    return 0 < channel <= column <= row <= batch and not images.is_contiguous()


def laid_out_as(images: Tensor, result: Tensor) -> Tensor:
    return (
        result.movedim(1, -1).contiguous().movedim(-1, 1) if is_channels_last(images) else result.contiguous()
    )


def require_floats(name: str, *inputs: Tensor) -> None:
    for input in inputs:
        if not input._dtype.is_floating_point:
            raise dtypes.not_implemented_for(name, input._dtype)


def require_one_dtype(phrase: str, input: Tensor, *parameters: Tensor | None) -> None:
    """A layer does not promote. `phrase` has a place for each of the two dtypes."""
    for parameter in parameters:
        if parameter is not None and parameter._dtype is not input._dtype:
            advice = f"Give the input the layer's dtype: x.to({parameter._dtype})."
            if input._dtype is dtypes.float64:
                advice += " Numbers that come from NumPy are usually float64."
            shown = table(input=input._dtype, layer=parameter._dtype)
            raise explained(
                RuntimeError, phrase.format(input._dtype._label, parameter._dtype._label), shown, advice
            )


def channels_advice(input: Tensor, expected: int, dim: int, setting: str) -> str:
    """For a layer that wants `expected` channels along `dim`, and finds another number."""
    rule = f"The layer was made for {expected} channels, and dimension {dim} holds {input._shape[dim]}."
    if input.ndim > dim + 1 and input._shape[-1] == expected:
        return f"{rule} Your channels seem to be last. Move them: x.movedim(-1, {dim})."
    if expected == 1 and dim == 0:
        return f"{rule} If this is a batch that has no dimension for channels, add one: x.unsqueeze(1)."
    return f"{rule} If the input is right, make the layer with {setting}={input._shape[dim]}."
