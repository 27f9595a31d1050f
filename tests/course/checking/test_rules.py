"""The names in rules. tests/course/verdict_table.py has the verdicts that rules give."""

import pytest

import tensorlab
from tensorlab.course.checking import RESHAPING, forbid, only, uses
from tensorlab.course.checking.judging.guesses import as_written
from tensorlab.course.checking.observing.watching import watch_operations
from tensorlab.course.checking.operations import canonical
from tensorlab.course.checking.values import dtype


@pytest.mark.parametrize(
    ("layer", "function"),
    [
        ("LayerNorm", "layer_norm"),
        ("MaxPool2d", "max_pool2d"),
        ("LeakyReLU", "leaky_relu"),
        ("ReLU", "relu"),
        ("NLLLoss", "nll_loss"),
        ("CrossEntropyLoss", "cross_entropy"),
        ("BatchNorm2d", "batch_norm"),
        ("ZeroPad2d", "pad"),
        ("CosineSimilarity", "cosine_similarity"),
    ],
)
def test_layer_and_function_count_as_one(layer, function):
    assert canonical(layer) == canonical(function) == function


@pytest.mark.parametrize("rule", [forbid, only, uses])
def test_misspelt_operation_is_an_error_for_the_author(rule):
    with pytest.raises(ValueError, match=r"no operation 'sofmax'\. Did you mean 'softmax'\?"):
        rule("exp", "sofmax")


def test_rule_may_name_what_only_pytorch_has_and_any_spelling():
    assert forbid(*RESHAPING, "expit", "multi_dot", "LSTM", "__matmul__", "add_", "T", "shape").operations


@pytest.mark.parametrize("guess", [dtype("int64"), "int64", "torch.int64", "long", "torch.long"])
def test_predicted_dtype_may_be_spelt_in_any_way(guess):
    assert as_written(guess) == "int64"


def test_a_method_that_a_learner_adds_is_watched_and_keeps_its_latest_definition(monkeypatch):
    for factor in (2, 3):
        monkeypatch.setattr(tensorlab.Tensor, "scaled", lambda x, factor=factor: x * factor, raising=False)
        with watch_operations(tensorlab, {}) as activity:
            tensorlab.ones(()).scaled()
        assert "scaled" in activity.operations
        assert tensorlab.ones(()).scaled().item() == factor
