"""Explorers and drills tell a learner the same things on tensorlab as on PyTorch."""

from random import Random

import pytest
import torch as pytorch

import tensorlab
from tensorlab.course import explore
from tensorlab.course.notebook import outcomes
from tensorlab.course.notebook.drills.practice import makers_for
from tensorlab.course.pictures import page
from tensorlab.course.pictures.explorers.reductions_explorer import OPERATIONS

CALLS = [
    *(f"{name}()" for name in explore.__all__),
    *(f"reductions({name!r}, 0, shape=(2, 3, 4))" for name in OPERATIONS),
    *(
        f"sampling({name!r})"
        for name in ("rand", "randint", "normal", "bernoulli", "multinomial", "uniform_")
    ),
    *(f"joining({name!r}, 1)" for name in ("stack", "split", "chunk", "unbind")),
    *(
        f"storage(steps={steps!r})"
        for steps in (".t().view(-1)", "[1:, ::2][None]", ".t().clone()", ".flip(0)")
    ),
    "dtypes('uint8', 'bfloat16', 300)",
    "broadcasting((4, 32, 14, 14), (2, 32, 1, 1))",
    "gather('scatter', 0)",
    "gather('where')",
    "backward('y = (w * x).tanh().sum() / w', w=2.0, x=[0.1, 0.2])",
    "descent(0.55, 20)",
]


@pytest.mark.parametrize("call", CALLS)
def test_an_explorer_says_the_same_on_both_libraries(call, monkeypatch):
    said = []
    monkeypatch.setattr(page, "publish", lambda html, words, widget: said.append(words))
    for library in (tensorlab, pytorch):
        exec(f"explore.{call}", {"explore": explore, "torch": library})
    assert said[0] == said[1]


@pytest.mark.parametrize("maker", dict.fromkeys(makers_for("mixed")), ids=lambda maker: maker.__name__)
def test_a_drill_has_the_same_answers_on_both_libraries(maker):
    random = Random(0)
    for question in {maker(random) for _ in range(150)}:
        ours, theirs = (
            question.answer(outcomes.run(question.program, each)) for each in (tensorlab, pytorch)
        )
        assert ours == theirs, question.code
