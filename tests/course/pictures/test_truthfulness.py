"""What is drawn is what the code beside it does, and what is marked is in the picture."""

import re
from random import Random

import pytest

import tensorlab as torch
from tensorlab.course import show
from tensorlab.course.pictures.explorers import (
    backward_explorer,
    entries,
    indexing_explorer,
    matmul_explorer,
    reductions_explorer,
    storage_explorer,
)
from tensorlab.course.pictures.graphs import brief
from tests.course.pictures.test_explorers import marked

pytestmark = pytest.mark.usefixtures("library")
FORMS = ["({} + {})", "({} * {})", "({} - {})", "({} / (2 + {}.abs()))", "(1 + {}.abs()) ** (1 / 2)"]
FORMS += ["{}.tanh()", "{}.sum()", "(-{})", "(2 / (3 + {}.sin()))", "({} * x0)[0]", "({} * x0)[1:]"]


def expression(random, names, depth):
    if depth == 0:
        return random.choice(names)
    return random.choice(FORMS).format(*(expression(random, names, random.randrange(depth)) for _ in "ab"))


def programs():
    yield "y = w[0]*x + w[1]; loss = (y*y).sum()"
    yield "x = x*2; y = (x*x).sum()"
    yield "x_leaf = b*2; x = x*x_leaf; y = x.sum()"
    random = Random(0)
    for _ in range(60):
        names, name = ["w", "x", "b", "x0[0]"], random.choice("wxbh")
        yield f"{name} = {expression(random, names, 2)}; y = ({name} * {expression(random, names, 1)}).sum()"


@pytest.mark.parametrize("clear", [False, True])
def test_the_backward_explorer_draws_the_gradients_that_its_code_gives(clear):
    leaves = "w=[2., 1.], x=[3., 4.], b=-1.5, x0=[0.5, 2.]"
    for program in programs():
        scene = backward_explorer.scene(torch, program, leaves, 1000, clear)
        assert scene.error is None, program
        lines, names = scene.code.splitlines(), {"torch": torch}
        exec("\n".join(lines[:4]), names)
        made = {name: names[name] for name in ("w", "x", "b", "x0")}
        exec("\n".join(lines[4:]), names)
        cards = re.findall(r"\) (\w+) = [^;]*; gradient (.*); \.grad (.*)", scene.rows[0][0].description)
        used = {name: leaf.grad for name, leaf in made.items() if leaf.grad is not None}
        assert {name: grad for name, _, grad in cards} == {k: brief(v) for k, v in used.items()}, program
        once = {name: brief(grad if clear else grad / 2) for name, grad in used.items()}
        assert {name: arrived for name, arrived, _ in cards} == once, program


@pytest.mark.parametrize("code", ["9**9**9", "(999**99)**999", "a = 99**99; b = a**a", "x**(1 << 999**9)"])
def test_arithmetic_that_would_never_end_is_refused(code):
    with pytest.raises(entries.BadEntry):
        entries.code("code", code, "", ())


@pytest.mark.parametrize(
    ("scene", "settings", "counts"),
    [
        (indexing_explorer.scene, ("40", "10:30"), [20, 20]),
        (matmul_explorer.scene, ("2, 20", "20, 3", 4), [20, 20, 1]),
        (reductions_explorer.scene, ("sum", "0", False, "25, 2", 1), [25, 1]),
        (storage_explorer.scene, ("30", "[:]", 15), [0, 2]),
    ],
)
def test_an_explorer_draws_every_cell_that_it_marks(scene, settings, counts):
    assert [marked(drawing) for row in scene(torch, *settings).rows for drawing in row] == counts


def test_show_draws_the_highlight_and_says_if_it_does_not_all_fit(shown):
    x = torch.arange(2500).view(50, 50)
    show(x, highlight=(x == 1275) | (x == 1530))
    show(x, highlight=x > 1000)
    assert {"1275", "1530"} <= set(shown[0].drawn) and "fit" not in shown[0].words
    assert "1001" in shown[1].drawn and "of the 1,499 marked cells fit" in shown[1].words
