"""Values that are easy to get silently wrong: spreads, long sums in narrow floats, and last digits."""

import numpy as np
import pytest

import tensorlab as torch
from tensorlab.backends.cpu import APPROXIMATE

SHAPES_AND_DIMS = [((100,), None), ((70, 4000), 1), ((70, 4000), 0), ((70, 4000), None), ((7, 9, 5), (0, 2))]


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize(("shape", "dim"), SHAPES_AND_DIMS)
def test_equal_values_have_no_spread(shape, dim, dtype):
    x = torch.full(shape, 1234.567, dtype=dtype)
    assert not x.std(dim).any() and not x.var(dim).any()


@pytest.mark.parametrize(("centre", "scale"), [(0, 1e20), (0, 1e-25), (1e4, 0.01), (0, 1)])
@pytest.mark.parametrize(("shape", "dim"), SHAPES_AND_DIMS)
def test_a_spread_is_right_at_any_scale(shape, dim, centre, scale):
    values = np.random.default_rng(0).normal(centre, scale, shape).astype(np.float32)
    expected = values.astype(np.float64).std(dim, ddof=1)
    np.testing.assert_allclose(torch.from_numpy(values).std(dim).numpy(), expected, rtol=5e-6)


@pytest.mark.parametrize("name", [*(each.replace("arc", "a") for each in APPROXIMATE), "erf", "sigmoid"])
def test_an_elements_value_does_not_depend_on_the_others(name):
    function, x = getattr(torch, name), torch.linspace(0.01, 0.99, 300_000)
    assert function(x)[::1000].equal(function(x[::1000]))
    assert function(x)[77].equal(function(x[77]))


TOTALS = [
    "zero.index_add(0, index, ones)",
    "zero.scatter_add(0, index, ones)",
    "zero.index_put((index,), ones, accumulate=True)",
    "torch.sparse_coo_tensor(index[None], ones, (1,)).to_dense()",
    "torch.autograd.grad(w[index].sum(), w)[0]",
    "torch.autograd.grad(w.gather(0, index).sum(), w)[0]",
    "torch.autograd.grad(w.repeat_interleave(4096).sum(), w)[0]",
]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("code", TOTALS)
def test_a_total_in_a_narrow_float_does_not_stall(code, dtype, device):
    zero, ones = torch.zeros(1, dtype=dtype), torch.ones(4096, dtype=dtype)
    names = {"zero": zero, "ones": ones, "index": ones.long() * 0, "w": zero.clone().requires_grad_()}
    assert eval(code, names | {"torch": torch}).item() == 4096


@pytest.mark.parametrize("code", ["x.max()", "x.amin()", "x.median()", "x.norm(torch.inf)", "x.nanmean()"])
def test_a_count_may_pass_the_largest_float16(code):
    x = torch.ones(2**17, dtype=torch.float16, requires_grad=True)
    result = eval(code)
    result.backward()
    assert (result.item(), x.grad.unique().tolist()) == (1, [2**-17])
