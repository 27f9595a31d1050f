"""The picture of attention says what the weights are."""

import pytest

import tensorlab as torch
from tensorlab.course import explore
from tensorlab.course.pictures.explorers.models.attention_explorer import scene


@pytest.mark.parametrize(
    ("aim", "causal", "query", "looks_at"),
    [
        ("the same word", False, 0, "`a` at 0, `a` at 3."),
        ("the same word", True, 0, "100%, to `a` at 0."),
        ("the word just before it", False, 3, "to `c` at 2."),
        ("the first word", False, 4, "to `a` at 0."),
        ("what followed the same word", True, 3, "to `b` at 1."),
    ],
)
def test_each_word_finds_what_the_menu_says_that_it_looks_for(aim, causal, query, looks_at):
    assert scene(torch, "a b c a d", aim, causal, 6, query).note.endswith(looks_at)


def test_a_models_own_weights_are_shown_as_they_are(shown):
    explore.attention("a b", weights=torch.tensor([[[1, 0, 0], [0.5, 0.5, 0], [0.2, 0.7, 0.1]]]))
    assert "70%, to `␣` at 1" in shown[0].words


@pytest.mark.parametrize("weights", [torch.ones(3, 3), torch.ones(1, 2, 2), torch.full((1, 3, 3), torch.nan)])
def test_weights_that_do_not_fit_the_text_are_refused(weights):
    with pytest.raises(ValueError, match=r"\[heads, 3, 3\]"):
        explore.attention("abc", weights=weights)
