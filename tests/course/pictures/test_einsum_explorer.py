"""The einsum explorer's sums and marks are those of the equation."""

import math
import re

import numpy as np
import pytest

import tensorlab as torch
from tensorlab.course.pictures.explorers.einsum_explorer import scene
from tensorlab.course.pictures.explorers.entries import BadEntry
from tests.course.pictures.test_explorers import marked

SIZES = {"i": 2, "j": 3, "k": 4, "b": 2}


@pytest.mark.parametrize(
    "equation", ["ij,jk->ki", "jj->", "i,j->ij", "bij,bj->b", "ij,jk,k->i", ",i->i", "->"]
)
def test_the_products_that_are_written_add_up_to_numpys_cell(equation):
    shapes = [[SIZES[letter] for letter in term] for term in equation.partition("->")[0].split(",")]
    truth = np.einsum(equation, *(np.arange(1, math.prod(shape) + 1).reshape(shape) for shape in shapes))
    for cell, expected in enumerate(np.ravel(truth)):
        shown = scene(torch, equation, "j=3 k = 4", cell, 1)
        _, products, total = shown.note.split("`")[1].split(" = ")
        assert eval(products.replace("×", "*")) == int(total) == expected
        assert [marked(drawing) for drawing in shown.rows[0]] == [1] * (len(shapes) + 1)


def test_the_sliders_choose_the_letters_values():
    shown = scene(torch, "ij,jk->ki", "j=3, k=4", 7, 2)
    assert re.findall(r"`(\w = \d)`", shown.note) == ["k = 3", "i = 1", "j = 2"]
    assert "a[1, 2] × b[2, 3]" in shown.note
    assert "j, size 3, in a and b, summed away; k, size 4, in b, kept, as dim 0 of y" in shown.words()


@pytest.mark.parametrize("equation", ["ij->k", "ij->ii"])
def test_a_wrong_result_shows_the_librarys_error(equation):
    assert isinstance(scene(torch, equation, "", 0, 0).error, RuntimeError)


@pytest.mark.parametrize(
    ("equation", "sizes"), [("i,j,k->", "i=99, j=99"), ("i,j->ij", "i=99"), ("i->", "i=0")]
)
def test_sizes_that_cannot_be_drawn_are_refused(equation, sizes):
    with pytest.raises(BadEntry):
        scene(torch, equation, sizes, 0, 0)
