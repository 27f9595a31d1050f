"""A plan is used again for operands that are alike. It must never serve operands that are not."""

from itertools import product

import pytest

import tensorlab as torch
from tensorlab.forms import plans

CALLS = """
x.exp(); x + y; x.sub(y, alpha=3); x * 0.1; x * 3; 2 - x; x / y[0, 0]; x**2; x % 3; x > y; x.clamp(y, -y)
x.clamp(max=1); x.addcmul(x, y, value=2); x.where(x > y, y); x * y[0]; x * y[:1]; x.masked_fill(x > y, 7)
x.round(decimals=1); x + y[0, 0].cpu(); x + y.cpu(); x.isclose(y)
""".strip().replace("\n", "; ").split("; ")  # fmt: skip
DTYPES = [torch.float32, torch.float64, torch.float16, torch.int16]


def outcome(call, x, y):
    try:
        result = eval(call)
    except RuntimeError as error:
        return str(error)
    return result.dtype, result.device, result.stride(), repr(result.tolist())


def outcomes(call):
    found = []
    for default, place, dtype, turned in product(DTYPES[:2], ["cpu", "cuda"], DTYPES, [False, True]):
        torch.set_default_dtype(default)
        x = torch.tensor([[1.25, -1.7, 3], [9, 0, 4]], device=place).to(dtype)
        y = torch.tensor([[2.3, -1.7, 2], [1, 5, -4]], device=place).to(dtype)
        found.append(outcome(call, x.t().contiguous().t() if turned else x, y))
    return found


@pytest.mark.parametrize("call", CALLS)
def test_a_remembered_plan_gives_what_a_new_one_gives(call, cuda, monkeypatch):
    remembered = outcomes(call) + outcomes(call)
    monkeypatch.setattr(plans.Planner, "plan_for", plans.Planner._work_out)
    assert remembered == outcomes(call) * 2


def test_plans_do_not_pile_up(monkeypatch):
    planners, work_out = set(), plans.Planner._work_out
    monkeypatch.setattr(plans.Planner, "_work_out", lambda *args: planners.add(args[0]) or work_out(*args))
    for length in range(3 * plans.MOST_PLANS):
        torch.ones(length).neg()
    (planner,) = planners
    assert len(planner._plans) <= plans.MOST_PLANS
