"""einops gives on our tensors what it gives on NumPy's arrays, and gradients flow through it."""

import copy
import subprocess
import sys

import einops
import numpy as np
import pytest

import tensorlab as torch

CALLS = [
    "rearrange(x, 'b (h two) w -> w two (b h)', two=2)",
    "rearrange([x, 2 * x], 'n b ... -> b ... n 1')",
    "reduce(x, 'b (h 2) w -> b h', 'max')",
    *(f"reduce(x, 'b h w -> h ()', '{name}')" for name in ("min", "sum", "mean", "prod")),
    "repeat(x, 'b h w -> b (h 2) w c', c=3)",
    "einsum(x, x, 'batch i d, batch j d -> batch i j')",
    "einsum(x, '... d -> ...')",
    "pack([x, x[:, 0]], 'b *')[0]",
    "unpack(x, [[], [3]], 'b * w')[1]",
]


@pytest.mark.parametrize("call", CALLS)
def test_values_and_gradients(call, device):
    array = np.random.default_rng(0).random((2, 4, 3))
    x, compute = torch.tensor(array, requires_grad=True), eval(f"lambda x: {call}", dict(vars(einops)))
    np.testing.assert_allclose(compute(x).detach().cpu().numpy(), compute(array))
    assert torch.autograd.gradcheck(compute, x)


def test_a_parameters_shape_is_parsed():
    assert einops.parse_shape(torch.nn.Linear(2, 5).weight, "rows _") == {"rows": 5}


def test_the_layers_are_modules():
    from einops.layers.tensorlab import Rearrange, Reduce

    model = torch.nn.Sequential(Rearrange("b (h w) -> b h w", w=2), Reduce("b h w -> b h", "sum"))
    assert copy.deepcopy(model)(torch.arange(4.0)[None]).tolist() == [[1.0, 5.0]]


@pytest.mark.parametrize(
    "imports", ["einops, tensorlab", "tensorlab, sys; assert 'einops' not in sys.modules; import einops"]
)
def test_either_may_be_imported_first(imports):
    code = f"import {imports}; print(einops.rearrange(tensorlab.ones(2, 3), 'a b -> b a').shape)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "torch.Size([3, 2])"
