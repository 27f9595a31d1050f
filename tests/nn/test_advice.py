"""A slip with a network gets advice, and following the advice works."""

# ruff: noqa: E501  # A row of the table reads best on one line.

import re

import pytest

import tensorlab as torch
from tensorlab import nn

SET_UP = """
class InAList(nn.Module):
    def __init__(self, kind=list):
        super().__init__()
        self.layers = kind([nn.Linear(2, 2)])

class Misspelt(nn.Module):
    def _init_(self):
        self.layer = nn.Linear(2, 2)

    def foward(self, x):
        return x

ones, F, SGD, data = torch.ones, nn.functional, torch.optim.SGD, torch.utils.data
layer, labels = nn.Linear(2, 2), torch.tensor([0, 1, 1])
ragged = [ones(2), ones(3)]
"""
# The slip, its error, what the advice must say, and the slip mended in that way.
SLIPS = [
    ("nn.Conv2d(3, 4, 3)(x := ones(2, 8, 9, 3))", RuntimeError, "x.movedim(-1, 1)", "nn.Conv2d(3, 4, 3)(x.movedim(-1, 1))"),
    ("nn.Conv2d(3, 4, 3)(x := ones(8, 9, 3))", RuntimeError, "x.movedim(-1, 0)", "nn.Conv2d(3, 4, 3)(x.movedim(-1, 0))"),
    ("nn.Conv1d(3, 4, 2)(x := ones(2, 9, 3))", RuntimeError, "x.movedim(-1, 1)", "nn.Conv1d(3, 4, 2)(x.movedim(-1, 1))"),
    ("nn.Conv2d(1, 4, 3)(x := ones(5, 8, 8))", RuntimeError, "x.unsqueeze(1)", "nn.Conv2d(1, 4, 3)(x.unsqueeze(1))"),
    ("nn.Conv2d(3, 4, 3)(x := ones(2, 6, 8, 8))", RuntimeError, "in_channels=6", "nn.Conv2d(6, 4, 3)(x)"),
    ("nn.Conv2d(1, 4, 3)(x := ones(2, 64))", RuntimeError, "x.reshape(-1, channels", "nn.Conv2d(1, 4, 3)(x.reshape(-1, 1, 8, 8))"),
    ("nn.Conv2d(1, 4, 5)(x := ones(1, 3, 3))", RuntimeError, "more padding", "nn.Conv2d(1, 4, 5, padding=1)(x)"),
    ("nn.Conv2d(1, 4, 1)(x := ones(1, 3, 3).byte())", RuntimeError, "x.to(torch.float32)", "nn.Conv2d(1, 4, 1)(x.to(torch.float32))"),
    ("nn.MaxPool2d(2)(x := ones(1, 1, 1))", RuntimeError, "smaller kernel", "nn.MaxPool2d(1)(x)"),
    ("nn.Linear(400, 10)(x := ones(4, 256))", RuntimeError, "nn.Linear(256, 10)", "nn.Linear(256, 10)(x)"),
    ("nn.Linear(64, 10)(x := ones(4, 1, 8, 8))", RuntimeError, "x.flatten(1)", "nn.Linear(64, 10)(x.flatten(1))"),
    ("nn.Linear(1, 1)(x := ones(5))", RuntimeError, "x.unsqueeze(1)", "nn.Linear(1, 1)(x.unsqueeze(1))"),
    ("layer(x := ones(2).double())", RuntimeError, "x.to(torch.float32)", "layer(x.to(torch.float32))"),
    ("nn.BatchNorm1d(3)(x := ones(1, 3))", ValueError, "model.eval()", "nn.BatchNorm1d(3).eval()(x)"),
    ("nn.BatchNorm1d(3)(x := ones(2, 5, 3))", RuntimeError, "x.movedim(-1, 1)", "nn.BatchNorm1d(3)(x.movedim(-1, 1))"),
    ("nn.BatchNorm2d(3)(x := ones(2, 3))", ValueError, "BatchNorm1d for rows", "nn.BatchNorm1d(3)(x)"),
    ("nn.LayerNorm(4)(x := ones(4, 3))", RuntimeError, "nn.LayerNorm([3])", "nn.LayerNorm([3])(x)"),
    ("nn.Embedding(1, 2)(labels)", IndexError, "num_embeddings=2", "nn.Embedding(2, 2)(labels)"),
    ("nn.MultiheadAttention(4, 2)(x := ones(2, 5, 4), x, x, m := ones(2, 5).tril().bool().logical_not())", AssertionError, "batch_first=True", "nn.MultiheadAttention(4, 2, batch_first=True)(x, x, x, m)"),
    ("F.cross_entropy(ones(3, 4), y := labels[:, None])", RuntimeError, "target.squeeze(1)", "F.cross_entropy(ones(3, 4), y.squeeze(1))"),
    ("F.cross_entropy(x := ones(1, 3, 4), labels[None])", RuntimeError, "scores.movedim(-1, 1)", "F.cross_entropy(x.movedim(-1, 1), labels[None])"),
    ("nn.BCEWithLogitsLoss()(x := ones(3, 1), ones(3))", ValueError, "target.view_as(input)", "nn.BCEWithLogitsLoss()(x, ones(3).view_as(x))"),
    ("nn.BCELoss()(x := ones(3) * 2, ones(3))", RuntimeError, "nn.BCEWithLogitsLoss", "nn.BCEWithLogitsLoss()(x, ones(3))"),
    ("nn.BCELoss()(ones(3), labels)", RuntimeError, "target.to(torch.float32)", "nn.BCELoss()(ones(3), labels.to(torch.float32))"),
    ("nn.CrossEntropyLoss(ones(3, 2), labels)", RuntimeError, "step = nn.CrossEntropyLoss()", "nn.CrossEntropyLoss()(ones(3, 2), labels)"),
    ("nn.MSELoss(ones(3), ones(3))", RuntimeError, "step = nn.MSELoss()", "nn.MSELoss()(ones(3), ones(3))"),
    ("nn.Sigmoid(ones(3))", TypeError, "step = nn.Sigmoid()", "nn.Sigmoid()(ones(3))"),
    ("nn.Sequential([layer])", TypeError, "nn.Sequential(*layers)", "nn.Sequential(*[layer])(ones(2))"),
    ("nn.Sequential(nn.ReLU)", TypeError, "with parentheses", "nn.Sequential(nn.ReLU())(ones(2))"),
    ("nn.ModuleList([layer])(ones(2))", NotImplementedError, "nn.Sequential", "nn.Sequential(layer)(ones(2))"),
    ("Misspelt()(ones(2))", NotImplementedError, "def forward", "Misspelt().foward(ones(2))"),
    ("Misspelt().layer", AttributeError, "Name it __init__", "type('Mended', (InAList,), {})().layers"),
    ("SGD(InAList().parameters())", ValueError, "nn.ModuleList", "SGD(InAList(nn.ModuleList).parameters())"),
    ("SGD(layer.parameters)", TypeError, "model.parameters()", "SGD(layer.parameters())"),
    ("SGD(nn.Sequential(layer))", TypeError, "model.parameters()", "SGD(nn.Sequential(layer).parameters())"),
    ("layer.load_state_dict('model.pt')", TypeError, "torch.load(path)", "layer.load_state_dict(layer.state_dict())"),
    ("layer.load_state_dict(c := {'model': layer.state_dict()})", RuntimeError, "checkpoint['model']", "layer.load_state_dict(c['model'])"),
    ("layer.load_state_dict(layer.state_dict())(ones(2))", TypeError, "no `model =`", "layer(ones(2))"),
    ("layer.load_state_dict(layer.state_dict()).eval()", AttributeError, "no `model =`", "layer.eval()"),
    ("nn.init.normal_((m := nn.LazyLinear(2)).weight)", ValueError, "on one batch first", "m(ones(3)), nn.init.normal_(m.weight)"),
    ("list(data.DataLoader(ragged, 2))", RuntimeError, "pad_sequence", "list(data.DataLoader(ragged, 2, collate_fn=nn.utils.rnn.pad_sequence))"),
    ("data.random_split(range(9), [7, 1])", ValueError, "add up to 9", "data.random_split(range(9), [7, 2])"),
]  # fmt: skip


@pytest.mark.parametrize(("slip", "error", "advice", "mended"), SLIPS, ids=[each[0] for each in SLIPS])
def test_a_slip_gets_advice_that_mends_it(slip, error, advice, mended):
    names = {"torch": torch, "nn": nn}
    exec(SET_UP, names)
    with pytest.raises(error, match=f"(?s)\n\n.*{re.escape(advice)}"):
        exec(slip, names)
    exec(mended, names)


def test_the_advice_for_a_parameter_that_is_not_a_leaf_gives_one_that_learns():
    with pytest.raises(ValueError, match="non-leaf") as caught:
        torch.optim.SGD([torch.randn(3, requires_grad=True) * 0.1])
    names = {"torch": torch}
    exec(re.search(r"w = .*requires_grad_\(\)", str(caught.value))[0], names)
    before = (w := names["w"]).detach().clone()
    w.sum().backward()
    torch.optim.SGD([w], lr=1).step()
    assert w.equal(before - 1)
