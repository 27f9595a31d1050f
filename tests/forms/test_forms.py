import inspect

import pytest

import tensorlab as torch

WITH_EVERY_FORM = [
    name
    for name in torch.__all__
    if f"{name}_" in vars(torch.Tensor)
    and callable(getattr(torch, name))
    and set(inspect.signature(getattr(torch, name)).parameters) == {"input", "out"}
]


@pytest.mark.parametrize("name", [name for name in WITH_EVERY_FORM if not name.startswith("bitwise")])
def test_function_method_in_place_and_out_agree(name, device):
    x, out = torch.tensor([[0.25, 0.5], [0.75, 0.125]]), torch.empty(0)
    expected, target = getattr(torch, name)(x).float(), x.clone()
    assert getattr(x, name)().float().equal(expected)
    assert getattr(target, f"{name}_")() is target and target.equal(expected)
    assert getattr(torch, name)(x, out=out) is out and out.equal(expected)


def test_help_shows_the_real_signature_and_source():
    assert list(inspect.signature(torch.ones(1).sum).parameters) == ["dim", "keepdim", "dtype"]
    assert list(inspect.signature(torch.add).parameters) == ["input", "other", "alpha", "out"]
    source = inspect.getsource(torch.ones(1).sigmoid_)
    assert "derivative=" in source and "xp.exp(-input)" in source


@pytest.mark.parametrize(
    "code", ["x.t()", "x.view(-1)", "x[1:, ::2]", "x[0].expand(5, 3)", "x.unbind(1)[1]", "x[None]"]
)
def test_a_write_through_a_view_reaches_the_base(code, device):
    x = torch.zeros(2, 3)
    view = eval(code)
    view[(0,) * view.ndim] = 1
    assert x.sum().item() == 1


def test_views_follow_a_storage_that_resize_moves(device):
    x = torch.arange(4)
    head = x[:2]
    x.resize_(1000)[0] = 9
    assert head.tolist() == [9, 1]
