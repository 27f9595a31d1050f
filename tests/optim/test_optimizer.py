import pytest

import tensorlab as torch


def test_a_setting_that_only_pytorch_has_is_refused_in_a_group():
    with pytest.raises(NotImplementedError, match="SGD has no differentiable=True"):
        torch.optim.SGD([{"params": [torch.ones(1, requires_grad=True)], "differentiable": True}])


def test_a_saved_state_with_such_a_setting_is_refused_and_changes_nothing():
    optimiser = torch.optim.Adam([torch.ones(1, requires_grad=True)], lr=0.5)
    saved = optimiser.state_dict()
    saved["param_groups"][0].update(lr=9, differentiable=True)
    with pytest.raises(NotImplementedError, match="differentiable"):
        optimiser.load_state_dict(saved)
    assert optimiser.param_groups[0]["lr"] == 0.5


def test_an_optimiser_prints_the_settings_of_each_group():
    first, second = (torch.ones(1, requires_grad=True) for _ in range(2))
    optimiser = torch.optim.Optimizer([{"params": first}, {"params": second, "lr": 2}], {"lr": 1})
    assert repr(optimiser) == "Optimizer (\nParameter Group 0\n    lr: 1\n\nParameter Group 1\n    lr: 2\n)"
