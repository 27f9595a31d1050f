"""First and second derivatives of the layers, against finite differences, on both devices."""

import pytest

import tensorlab as torch
from tensorlab.nn import functional as F

LAYERS = [
    (lambda x, w, b: F.conv2d(x, w, b, (2, 1), 1, (1, 2), 2), [(2, 2, 3, 3), (2, 1, 2, 2), (2,)]),
    (lambda x, w: F.conv1d(x, w, padding="same"), [(2, 4), (1, 2, 2)]),
    (lambda x: F.max_pool2d(x, 2, 1, 1), [(2, 1, 2, 3)]),
    (lambda x: F.avg_pool2d(x, 2, ceil_mode=True), [(1, 3, 3)]),
    (lambda x: F.adaptive_avg_pool2d(x, 2), [(1, 3, 3)]),
    (lambda x: F.fold(F.unfold(x, 2, padding=1).square(), (2, 3), 2, padding=1), [(1, 1, 2, 3)]),
    (lambda x, w, b: F.batch_norm(x, None, None, w, b, True), [(3, 2, 2), (2,), (2,)]),
    (lambda x, w: F.batch_norm(x, x.new_ones(2), x.new_full((2,), 3), w), [(3, 2), (2,)]),
    (lambda x, w, b: F.layer_norm(x, (3,), w, b), [(2, 3), (3,), (3,)]),
    (lambda q, k, v: F.scaled_dot_product_attention(q, k, v, is_causal=True), [(1, 1, 3, 2)] * 3),
    (lambda x: F.gelu(x) + F.gelu(x, approximate="tanh") + F.silu(x) + F.elu(x) + F.leaky_relu(x), [(5,)]),
    (lambda x: F.softplus(x, 2) + F.logsigmoid(x) + F.elu(x * 1, inplace=True), [(5,)]),
    (lambda x, y: F.huber_loss(x, y) + F.smooth_l1_loss(x, y, beta=2) + F.l1_loss(x, y), [(5,), (5,)]),
    (lambda x, y: F.binary_cross_entropy(x.sigmoid(), y.sigmoid()), [(3,), (3,)]),
]


@pytest.mark.parametrize(("layer", "shapes"), LAYERS)
def test_a_layer_has_the_right_first_and_second_derivatives(layer, shapes, device):
    torch.manual_seed(0)
    inputs = tuple(torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes)
    assert torch.autograd.gradcheck(layer, inputs)

    def slopes(*inputs):
        found = torch.autograd.grad(layer(*inputs).sin().sum(), inputs, create_graph=True)
        return torch.cat([each.flatten() for each in found])

    assert torch.autograd.gradcheck(slopes, inputs)


def test_a_weight_that_changes_before_the_backward_pass_is_noticed():
    x, weight = torch.ones(1, 1, 2, 2, requires_grad=True), torch.ones(1, 1, 1, 1)
    loss = F.conv2d(x, weight).sum()
    weight.mul_(2)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_a_query_that_may_look_nowhere_gives_zeros_and_no_nan():
    x = torch.ones(2, 3, requires_grad=True)
    mixed = F.scaled_dot_product_attention(x, x, x, torch.tensor([[False, False], [True, False]]))
    mixed.sum().backward()
    assert (mixed.tolist(), x.grad.tolist()) == ([[0] * 3, [1] * 3], [[1] * 3, [0] * 3])


def test_a_batch_that_is_convolved_in_parts_gives_the_same(monkeypatch):
    x, w, b = (torch.randn(shape).double().requires_grad_() for shape in [(5, 2, 4, 4), (3, 2, 2, 2), (3,)])

    def outcome():
        result = F.conv2d(x, w, b)
        return result, *torch.autograd.grad(result.sin().sum(), (x, w, b))

    whole = outcome()
    monkeypatch.setattr(x._backend, "scratch_size", 150)
    torch.testing.assert_close(outcome(), whole)
    assert outcome()[0].grad_fn.name() == whole[0].grad_fn.name()


@pytest.mark.parametrize(
    "loss",
    [
        F.mse_loss,
        F.l1_loss,
        F.huber_loss,
        F.binary_cross_entropy,
        F.binary_cross_entropy_with_logits,
        F.cross_entropy,
    ],
)
def test_the_mean_of_many_float16_losses_does_not_overflow(loss):
    x, target = torch.full((300_000, 2), 0.25), torch.ones(300_000, 2)
    assert loss(x.half(), target.half()).item() == pytest.approx(loss(x, target).item(), rel=2e-3)
