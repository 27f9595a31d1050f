"""The layers explorer reports what a model really does, and leaves the model as it was."""

import re

import pytest

import tensorlab as torch
from tensorlab.course import explore
from tests.course.pictures.test_explorers import text_of

pytestmark = pytest.mark.usefixtures("library")


def nested_model():
    nn = torch.nn

    class Model(nn.Module):
        def __init__(self):
            super().__init__()
            self.head = nn.Linear(6, 2)  # Made first and used last.
            self.body = nn.Sequential(nn.Linear(4, 6), nn.BatchNorm1d(6), nn.Dropout())
            self.gain = nn.Parameter(torch.ones(2))

        def forward(self, x):
            return self.head(self.body(x)) * self.gain

    return Model().double()


def test_rows_follow_the_forward_pass_and_account_for_every_parameter(shown):
    model = nested_model()
    explore.layers(model, (3, 4))
    rows = re.findall(r"^(\S+) \w+ (\[.*\]), (\d+) parameters", shown[0].words, re.MULTILINE)
    assert [name for name, _, _ in rows] == ["model", "body.0", "body.1", "body.2", "head"]
    assert [shape for _, shape, _ in rows] == ["[3, 2]", "[3, 6]", "[3, 6]", "[3, 6]", "[3, 2]"]
    assert sum(int(count) for *_, count in rows) == sum(each.numel() for each in model.parameters())
    assert "turns [9, 6] into [9, 2]" in text_of(shown[0].set({"shape of x": "9, 4", "layer": 4}))


def test_the_layer_that_fails_is_named_and_the_model_is_left_as_it_was(shown):
    model = nested_model()
    model.body[2].eval()
    before = {name: value.tolist() for name, value in model.state_dict().items()}
    explore.layers(model, (3, 4))
    assert "body.0 (Linear) was given [3, 5]" in text_of(shown[0].set({"shape of x": "3, 5"}))
    assert [module.training for module in model.body] == [True, True, False]
    assert {name: value.tolist() for name, value in model.state_dict().items()} == before
    assert not any(vars(module).get("_forward_hooks") for module in model.modules())


def test_a_tensor_gives_its_dtype_and_a_long_model_shows_the_chosen_layer(shown):
    model = torch.nn.Sequential(torch.nn.Embedding(9, 4), *(torch.nn.Tanh() for _ in range(40)))
    explore.layers(model, torch.ones(2, 3, dtype=torch.int64))
    assert "0 Embedding [2, 3, 4], 36 parameters" in shown[0].words
    assert "40 Tanh" not in shown[0].live
    assert "40 Tanh" in shown[0].set({"layer": 40})


def test_something_that_is_no_module_is_refused():
    with pytest.raises(TypeError, match=r"must be an nn\.Module"):
        explore.layers(torch.nn.Linear)
