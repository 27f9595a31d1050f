"""The gradients explorer reports what a backward pass written in NumPy gives."""

import numpy as np
import pytest

import tensorlab as torch
from tensorlab.course import explore
from tensorlab.course.pictures.explorers.models.gradients_explorer import ACTIVATIONS, scene


@pytest.mark.parametrize("residual", [False, True])
def test_the_sizes_are_those_of_the_chain_rule(residual):
    torch.manual_seed(0)
    shapes = [(16, 64), *[(64, 64)] * 4, (16, 64)]
    h, *weights, last = (torch.randn(shape, dtype=torch.float64).numpy() for shape in shapes)
    slopes = []
    for w in weights:
        activated = np.tanh(h @ w / 4)
        slopes.append(1 - activated**2)
        h = activated + residual * h
    first = last
    for w, slope in zip(weights[:0:-1], slopes[:0:-1], strict=True):
        first = (first * slope) @ w.T / 4 + residual * first
    shown = scene(torch, 4, 2, "tanh", residual)
    values, gradients = (drawing.description for drawing in shown.rows[0])
    assert f"and {abs(h).mean():.2g} in the last" in values
    assert f"size {abs(first).mean():.2g} in the first layer, and {abs(last).mean():.2g}" in gradients
    assert f"is {abs(first).mean() / abs(last).mean():.2g} times" in shown.note


@pytest.mark.parametrize(
    ("scale", "activation", "residual", "words"),
    [
        (0.58, "sigmoid", False, "vanishes"),
        (0.58, "relu", False, "vanishes"),
        (1.41, "relu", False, "useful size"),
        (3, "relu", False, "explodes"),
        (0.25, "relu", True, "useful size"),
        (0.58, "sigmoid", True, "useful size"),
    ],
)
def test_it_shows_what_the_chapter_says(scale, activation, residual, words):
    assert words in scene(torch, 12, scale, activation, residual).note


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("scale", [0.01, 10])
def test_the_extremes_can_be_drawn(activation, scale):
    assert "nan" not in scene(torch, 48, scale, activation, scale > 1).words()


@pytest.mark.parametrize("arguments", [{"depth": 1}, {"scale": 0}, {"activation": "cube"}])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(ValueError, match="must be"):
        explore.gradients(**arguments)
