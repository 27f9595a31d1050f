"""The quick road for the usual element-by-element call gives what the general one gives."""

import pytest

import tensorlab as torch
from tensorlab.forms.pointwise import Pointwise

CALLS = [
    "x.exp()", "x + y", "x.sub(y, alpha=3)", "x * 0.1", "2 - x", "x / y[0, 0]", "x**2", "x % 3", "x > y",
    "x.clamp(y, -y)", "x.lerp(y, 0.3)", "x.addcdiv(x, y, value=2)", "x.where(mask, y)", "x.isclose(y)",
    "x.masked_fill(mask, 7)", "x.round(decimals=1)",
]  # fmt: skip


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("call", CALLS)
def test_the_shortcut_is_taken_and_agrees_with_the_general_road(call, dtype, device, monkeypatch):
    general, compute = [], Pointwise.compute
    monkeypatch.setattr(Pointwise, "compute", lambda *args: general.append(args) or compute(*args))
    x = torch.tensor([[0.25, -1.7, torch.nan], [torch.inf, 0.0, 3e-9]], dtype=dtype)
    y = torch.tensor([[0.3, -1.7, 2.0], [1.0, 0.0, -4.0]], dtype=dtype)
    mask = x > y
    quick = eval(call)
    assert not general

    x, y, mask = (each.t().contiguous().t() for each in (x, y, mask))
    torch.testing.assert_close(quick, eval(call), rtol=0, atol=0, equal_nan=True)
    assert general
