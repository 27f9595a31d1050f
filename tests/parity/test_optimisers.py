"""Optimisers, on PyTorch's own settings for them (its OptimizerInfo entries), and schedules."""

import io

import pytest
import torch
from torch.testing._internal.common_optimizers import optim_db

import tensorlab
from tests.parity.bridge import attempt, carried
from tests.parity.comparing import difference

OFFERED = [info for info in optim_db if info.optim_cls.__name__ in tensorlab.optim.__all__]
SETTINGS = [
    pytest.param(info.optim_cls.__name__, each.kwargs, id=f"{info.optim_cls.__name__}-{each.desc}")
    for info in OFFERED
    for each in info.optim_inputs_func(device="cpu")
]
SCHEDULES = [
    ("StepLR", dict(step_size=3, gamma=0.5)),
    ("MultiStepLR", dict(milestones=[0, 2, 2, 7])),
    ("ExponentialLR", dict(gamma=0.9)),
    ("LinearLR", dict(start_factor=0.1, total_iters=7)),
    ("LambdaLR", dict(lr_lambda=[lambda epoch: 1 / (epoch + 1), lambda epoch: 0.9**epoch])),
    ("CosineAnnealingLR", dict(T_max=3, eta_min=0.01)),
    ("ReduceLROnPlateau", dict(patience=1, cooldown=1, min_lr=[0.002, 0])),
    ("ReduceLROnPlateau", dict(mode="max", patience=0, threshold=0.2, threshold_mode="abs")),
]
CROSSINGS = [(tensorlab, tensorlab), (tensorlab, torch), (torch, tensorlab)]


def through_a_file(state, writer, reader):
    writer.save(state, file := io.BytesIO())
    return reader.load(io.BytesIO(file.getvalue()))


def descend(library, optimiser, weights, steps):
    def closure():
        optimiser.zero_grad()
        loss = sum((each.sin() * library.arange(each.size(-1))).square().sum() for each in weights)
        loss.backward()
        return loss

    return [optimiser.step(closure).item() for _ in range(steps)]


def optimised(first, second, name, settings):
    """Five steps in one library, and five more in another from what the first saved."""

    def made(library, values):
        weights = [each.detach().requires_grad_() for each in values]
        given = settings if library is torch else carried(settings, {}, "cpu")
        return weights, getattr(library.optim, name)(weights, **given)

    first.manual_seed(0)
    weights, optimiser = made(first, [first.randn(2, 3).double(), first.randn(4).double()])
    losses = descend(first, optimiser, weights, 5)
    values, state = through_a_file([weights, optimiser.state_dict()], first, second)
    weights, optimiser = made(second, values)
    optimiser.load_state_dict(state)
    losses += descend(second, optimiser, weights, 5)
    saved = optimiser.state_dict()
    return losses, repr(optimiser), [sorted(each) for each in saved["state"].values()]


@pytest.mark.parametrize(("name", "settings"), SETTINGS)
def test_an_optimiser_takes_pytorchs_steps_and_its_state_crosses_both_ways(name, settings):
    losses, *rest = optimised(torch, torch, name, settings)
    # A setting that is given as a float32 tensor is rounded at other places.
    tolerance = 1e-6 if "tensor(" in repr(settings) else 1e-9
    for first, second in CROSSINGS:
        assert list(optimised(first, second, name, settings)) == [pytest.approx(losses, rel=tolerance), *rest]


@pytest.mark.parametrize("info", OFFERED, ids=lambda info: info.optim_cls.__name__)
def test_an_optimiser_refuses_what_pytorchs_own_tests_expect_it_to(info):
    checked = 0
    for error in info.optim_error_inputs_func(device="cpu", dtype=torch.float32):
        given = error.optimizer_error_input
        if error.error_on.name != "CONSTRUCTION_ERROR" or issubclass(error.error_type, Warning):
            continue
        if "tensor(" in repr(given.kwargs) or given.kwargs.keys() & {"foreach", "fused"}:
            continue  # These are limits of PyTorch's faster ways to take a step.
        params = [torch.ones(1, requires_grad=True)] if given.params is None else given.params
        ours = attempt(
            lambda params=params, given=given: getattr(tensorlab.optim, info.optim_cls.__name__)(
                carried(params, {}, "cpu"), **given.kwargs
            )
        )
        assert difference(error.error_type(), ours) is None, given.desc
        checked += 1
    assert checked >= 4


def scheduled(first, second, name, settings):
    rates, saved = [], None
    for library in (first, second):
        groups = [{"params": [library.ones(1, requires_grad=True)], "lr": rate} for rate in (0.1, 2.0)]
        optimiser = library.optim.SGD(groups)
        schedule = getattr(library.optim.lr_scheduler, name)(optimiser, **settings)
        if saved:
            for owner, state in zip((optimiser, schedule), through_a_file(saved, first, second), strict=True):
                owner.load_state_dict(state)
        for epoch in range(5):
            optimiser.step()
            schedule.step(*[epoch % 3 / 4] * (name == "ReduceLROnPlateau"))
            rates += schedule.get_last_lr()
        saved = [optimiser.state_dict(), schedule.state_dict()]
    return rates, sorted(saved[1])


@pytest.mark.parametrize(("name", "settings"), SCHEDULES)
def test_a_schedule_gives_pytorchs_rates_and_its_state_crosses_both_ways(name, settings):
    rates, keys = scheduled(torch, torch, name, settings)
    assert len(set(rates)) > 2
    for first, second in CROSSINGS:
        assert scheduled(first, second, name, settings) == (pytest.approx(rates, rel=1e-12), keys)
