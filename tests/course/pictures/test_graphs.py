"""`show_graph`, and the layout of its cards."""

import itertools
from random import Random

import pytest

import tensorlab as torch
from tensorlab.course import show_graph
from tensorlab.course.pictures.drawing import Box, Drawing
from tensorlab.course.pictures.graphs import nodes_behind
from tensorlab.course.pictures.networks import Edge, network

pytestmark = pytest.mark.usefixtures("library")


def small_graph():
    x = torch.tensor(3.0, requires_grad=True)
    h = x * x
    return x, h, h + x


def test_the_graph_shows_operations_values_and_gradients(shown):
    x, h, loss = small_graph()
    show_graph(loss, x=x, h=h, loss=loss, data=torch.ones(2))
    assert shown[0].words.splitlines()[:-1] == [
        "(1) x = 3.; gradient 7.; .grad None",
        "(2) h = 9.; MulBackward0; gradient 1.; from (1), (1)",
        "(3) loss = 12.; AddBackward0; gradient 1.; from (2), (1)",
        "data = [1., 1.]: not tracked",
    ]
    assert "gradient 7." in shown[0].drawn


def test_drawing_leaves_the_graph_and_every_grad_as_they_were(shown):
    x, unnamed, loss = small_graph()
    unnamed.retain_grad()
    show_graph(loss)
    assert x.grad is None
    assert unnamed.grad is None
    loss.backward(retain_graph=True)
    before = unnamed.grad
    show_graph(loss)
    assert unnamed.grad is before
    assert (x.grad.item(), unnamed.grad.item()) == (7, 1)


def test_a_freed_graph_still_draws_with_what_the_leaves_stored(shown):
    x, _, loss = small_graph()
    loss.backward()
    show_graph(loss, x=x)
    assert "x = 3.; .grad 7." in shown[0].words
    assert "freed" in shown[0].words


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda x: x.detach(), "does not require grad"),
        (lambda x: x, "is a leaf"),
        (lambda x: x * 2, "single number"),
        (lambda x: x.exp().mul_(2).sum(), "would fail"),
    ],
)
def test_the_picture_says_why_it_has_no_gradients(shown, make, words):
    show_graph(make(torch.ones(2, requires_grad=True)))
    assert words in shown[0].words
    assert shown[0].pictures


def test_a_node_is_listed_once_and_only_after_all_its_users():
    x = torch.ones((), requires_grad=True)
    h = x.exp()
    names = [node.name() for node in nodes_behind(h * h + h.sin().cos())[:-1]]
    assert names == [f"{name}Backward0" for name in ("Add", "Mul", "Cos", "Sin", "Exp")]


def test_a_large_tensor_is_titled_by_its_shape_whatever_its_name(shown):
    show_graph(torch.ones(()), **{"a = of shape": torch.ones(7)})
    assert "a = of shape of shape [7]: not tracked" in shown[0].words


def test_a_very_deep_graph_is_cut_short(shown):
    y = torch.ones((), requires_grad=True)
    for _ in range(2000):
        y = y + 1
    show_graph(y)
    assert "the last 40 of 2,001 nodes" in shown[0].words


def test_only_tensors_are_accepted():
    with pytest.raises(TypeError, match="h is a float"):
        show_graph(torch.ones(()), h=2.0)


@pytest.mark.parametrize("seed", range(10))
def test_cards_never_overlap_and_sources_lie_above_their_users(seed):
    random = Random(seed)
    sizes = [(random.randint(60, 200), random.randint(30, 70)) for _ in range(12)]
    cards = {n: Drawing(*size, anchors={("card", (n,)): Box(0, 0, *size)}) for n, size in enumerate(sizes)}
    edges = [Edge(random.randrange(n), n) for n in range(1, 12) for _ in range(random.randint(1, 2))]
    boxes = {index[0]: box for (_, index), box in network(cards, edges).anchors.items()}
    assert all(boxes[edge.source].point(down=1)[1] < boxes[edge.user].y for edge in edges)
    for a, b in itertools.combinations(boxes.values(), 2):
        assert a.x + a.width < b.x or b.x + b.width < a.x or a.y + a.height < b.y or b.y + b.height < a.y
