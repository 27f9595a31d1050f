"""`show`, `plot`, the course's data, and the pictures of failed checks and of progress."""

import base64
import io
import math
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image, ImageColor

import tensorlab as torch
from tensorlab.course import load_digits, load_photo, plot, show
from tensorlab.course.pictures import plots
from tensorlab.course.pictures.comparison import comparison_html
from tensorlab.course.pictures.drawing import PAGE_WIDTH, dimension_colour
from tensorlab.course.pictures.excerpts import number, read
from tensorlab.course.pictures.progress_page import progress_html

pytestmark = pytest.mark.usefixtures("library")
HOSTILE = '<img src=x onerror="alert(1)">&\x00'


def pixels(output):
    addresses = [image.get("href") for image in output.pictures[0].findall(".//{*}image")]
    files = [io.BytesIO(base64.b64decode(address.partition(",")[2])) for address in addresses]
    return [np.array(Image.open(file).convert("RGB")).astype(int) for file in files]


@pytest.mark.parametrize("shape", [(), (5,), (2, 3), (2, 3, 4), (3, 2, 2, 4), (2, 1, 3, 2, 2)])
def test_every_element_of_a_small_tensor_is_drawn_in_order(shown, shape):
    x = (torch.arange(math.prod(shape)) + 500).view(shape)
    show(x=x)
    assert shown[0].words == f"x {list(shape)} int64 · cpu: {x.tolist()}"
    assert [int(t) for t in shown[0].drawn if t.isdigit() and int(t) >= 500] == x.reshape(-1).tolist()
    assert int(shown[0].pictures[0].get("width")) <= PAGE_WIDTH + 10


@pytest.mark.parametrize(
    "shape", [(10**8,), (10**4, 10**4), (500, 400, 500), (100,) * 4, (40,) * 5, (9,) * 8]
)
def test_a_huge_tensor_is_summarised_in_a_small_picture(shown, shape):
    show(torch.ones(()).expand(shape), images=False)
    assert "…" in shown[0].words
    assert len(shown[0].html) < 80_000


def test_a_summary_shows_the_right_corners():
    x = torch.arange(60 * 70 * 80).view(60, 70, 80).permute(2, 0, 1)
    values = read(x).values
    assert {(0, 0, 0), (79, 59, 69)} <= set(values)
    assert all(value == k + 5600 * i + 80 * j for (k, i, j), value in values.items())


def test_awkward_tensors_all_draw(shown):
    show(torch.ones(0, 3), torch.tensor([math.nan, -math.inf]), torch.tensor([True, False]))
    show(torch.eye(2).to_sparse(), torch.ones(1, dtype=torch.bfloat16), torch.ones(1, requires_grad=True))
    assert [line for output in shown for line in output.words.splitlines()] == [
        "[0, 3] float32 · cpu: no elements",
        "[2] float32 · cpu: [nan, -inf]",
        "[2] bool · cpu: [True, False]",
        "[2, 2] float32 · cpu · sparse_coo: [[1., 0.], [0., 1.]]",
        "[1] bfloat16 · cpu: [1.]",
        "[1] float32 · cpu · requires_grad: [1.]",
    ]
    assert [len(output.pictures) for output in shown] == [3, 3]


def test_pieces_and_pairs_are_unpacked(shown):
    x = torch.tensor([[1, 5], [7, 2]])
    show(rows=x.unbind(), top=x.max(1))
    titles = [line.split()[0] for line in shown[0].words.splitlines()]
    assert titles == ["rows[0]", "rows[1]", "top.values", "top.indices"]


def test_names_and_highlights_reach_the_text_too(shown):
    x = torch.tensor([[1, 5], [7, 2]])
    show(x, names=["student", "exam"], highlight=x > 4)
    assert shown[0].words.endswith("(student, exam): [[1, 5], [7, 2]]; marked: [[0, 1], [1, 0]]")
    assert {"student", "exam"} <= set(shown[0].drawn)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_a_photo_is_drawn_as_itself_with_channels_first_or_last(shown, order):
    photo = load_photo()
    show(photo.permute(*order))
    assert np.abs(pixels(shown[0])[0] - photo.numpy()).mean() < 3  # It is reduced to 256 colours.


def test_a_batch_shows_as_images_and_says_what_it_leaves_out(shown):
    images, _ = load_digits()
    show(images, images=True)
    assert "the first 24 of 1797 images" in shown[0].words
    assert np.array_equal(pixels(shown[0])[5][..., 0], np.rint(images[5].numpy() / 16 * 255))


def test_the_data_has_the_documented_form():
    (images, labels), photo = load_digits(), load_photo()
    assert isinstance(photo, torch.Tensor)
    assert (tuple(photo.shape), photo.dtype) == ((96, 128, 3), torch.uint8)
    assert (tuple(images.shape), images.dtype, images.max().item()) == ((1797, 8, 8), torch.float32, 16)
    assert (labels.dtype, set(labels.tolist())) == (torch.int64, set(range(10)))


def test_labels_stay_text(shown):
    show(names=[HOSTILE], **{HOSTILE: torch.ones(2)})
    pages = [shown[0].html, progress_html([(HOSTILE, [(HOSTILE, "failed")])])]
    pages.append(comparison_html({HOSTILE: HOSTILE}, np.ones(1), HOSTILE))
    parser, attributes = HTMLParser(), []
    parser.handle_starttag = lambda tag, pairs: attributes.extend(name for name, _ in pairs)
    parser.feed("".join(pages))
    assert "alt" in attributes
    assert "onerror" not in attributes
    assert any(text.startswith("<img") for text in shown[0].drawn)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: show(), "needs a tensor"),
        (lambda: show([1, 2]), "torch.tensor"),
        (lambda: show(y=None), "y is None"),
        (lambda: show(torch.ones(2), names=["a", "b"]), "one name for each"),
        (lambda: show(torch.ones(2), highlight=torch.ones(2)), "bool"),
        (lambda: show(torch.ones(2), highlight=torch.ones(3) > 0), r"shape \[3\]"),
        (lambda: show(torch.ones(2, 5, 6, 7), images=True), "cannot be drawn as images"),
        (lambda: plot([1, 2]), "Name what"),
        (lambda: plot([1, 2], y=[1]), "x has 2 values"),
        (lambda: plot(y=torch.ones(2, 2)), "one row"),
        (lambda: plot(loss=3.0), "loss must be one row of numbers, but it is 3.0"),
        (lambda: plot(loss=[[1], [2, 3]]), "loss must be one row"),
    ],
)
def test_bad_arguments_are_explained(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize(
    ("value", "written"),
    [(2.0, "2."), (-0.0, "0."), (1 / 3, "0.3333"), (1234.6, "1235."), (100.0, "100."), (1e-8, "1.00e-08")],
)
def test_numbers_are_short(value, written):
    assert number(value) == written


def test_a_failed_check_marks_only_the_wrong_cells_even_deep_in_a_large_result():
    expected = np.zeros((50, 60))
    yours = expected.copy()
    yours[25, 30] = 77
    html = comparison_html({}, expected, yours)
    assert html.count(">✗<") == 1
    assert ">77.<" in html
    assert "1 of 3000 wrong, the first at [25, 30]" in html


def test_cells_marked_as_different_never_read_the_same():
    html = comparison_html({}, np.array([1.0]), np.array([1.00002]))
    assert ">1.00002<" in html


def test_the_progress_page_counts_passes_and_gives_its_advice():
    html = progress_html([("One", [("a", "passed"), ("b", "error")]), ("Two", [("c", "timeout")])], "<p>Go")
    assert "1 of 3 exercises passed" in html
    assert "<p>Go" in html


def test_a_plot_is_a_png_with_a_text_alternative(monkeypatch):
    outputs = []
    monkeypatch.setattr(plots, "get_ipython", object)
    monkeypatch.setattr(plots, "display", lambda forms, **_: outputs.append(forms))
    losses = [torch.tensor(value, requires_grad=True) for value in (3.0, 1.0, 0.5)]
    plot(loss=losses, xlabel="step", title=r"$\unknown$", logy=True)
    assert outputs[0]["text/plain"] == r"$\unknown$: a plot of loss against step"
    image = Image.open(io.BytesIO(base64.b64decode(outputs[0]["image/png"])))
    colours = {colour for _, colour in image.getcolors(10**6)}
    assert ImageColor.getcolor(dimension_colour(0), "RGBA") in colours


def test_a_huge_sparse_tensor_is_read_without_making_it_dense():
    x = torch.sparse_coo_tensor([[0, 500], [99_999, 500]], [7.0, 8.0], (100_000, 100_000))
    assert {index: value for index, value in read(x).values.items() if value} == {(0, 99_999): 7}


@pytest.mark.parametrize("library", ["tensorlab"], indirect=True)
def test_cuda_tensors_draw_as_numbers_and_as_pixels(library, cuda, shown):
    show(torch.arange(3, device=cuda))
    show(torch.ones(3, 8, 8, device=cuda))
    assert shown[0].words == "[3] int64 · cuda:0: [0, 1, 2]"
    assert (pixels(shown[1])[0] == 255).all()
