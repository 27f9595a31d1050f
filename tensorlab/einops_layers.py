"""`rearrange` and `reduce` as layers. Import them from `einops.layers.tensorlab`."""

from einops.layers import RearrangeMixin, ReduceMixin

from tensorlab.core.tensor import Tensor
from tensorlab.nn import Module


class Rearrange(RearrangeMixin, Module):
    """`einops.rearrange` with a fixed pattern, as in `Rearrange("b c h w -> b (c h w)")`."""

    def forward(self, input: Tensor) -> Tensor:
        return self._apply_recipe(input)


class Reduce(ReduceMixin, Module):
    """`einops.reduce` with a fixed pattern, as in `Reduce("b c h w -> b c", "mean")`."""

    def forward(self, input: Tensor) -> Tensor:
        return self._apply_recipe(input)
