"""Every explorer, driven from the keyboard in JupyterLab, in both themes and in a narrow window.

With TENSORLAB_SCREENSHOTS set to a folder, each is also photographed. docs/images comes from there.
"""

import io
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tools.notebook import read, tidy, write

IMPORTS = "import tensorlab as torch\nfrom tensorlab.course import *"
THEMES = ["light", "dark"]


class Panel:
    def __init__(self, output):
        self.box = output.locator(".tensorlab-panel")
        self.page = output.page

    def type(self, label, text):
        entry = self.box.get_by_label(label, exact=True)
        expect(entry).to_be_visible()
        entry.press("ControlOrMeta+a")
        self.page.keyboard.type(text)

    def choose(self, label, option):
        self.box.get_by_label(label, exact=True).select_option(option)

    def slide(self, label, notches):
        """Move a slider so many notches from its left end."""
        slider = self.box.locator(".widget-slider", has_text=label).get_by_role("slider")
        slider.press("Home")
        for _ in range(notches):
            slider.press("ArrowRight")

    def says(self, words):
        expect(self.box).to_contain_text(words)

    def draws(self, words):
        expect(self.box.get_by_role("img", name=words).first).to_be_visible()


def dtypes(panel):
    panel.type("value", "70000.5")
    panel.choose("a", "int32")
    panel.draws("b: float16 holds inf (overflowed) in 2 bytes")
    panel.draws("a: int32 holds 70000 (fraction cut off) in 4 bytes")


def sampling(panel):
    expect(panel.box.get_by_label("weights")).to_be_hidden()
    panel.choose("distribution", "multinomial")
    panel.type("weights", "[0, 5, 0]")
    panel.says("run from 1 to 1")
    panel.draws("[1000]")
    panel.choose("distribution", "normal")
    panel.type("mean", "170")
    panel.says("torch.normal(170, 1, (1000,))")


def storage(panel):
    panel.type("y = x", ".t().view(-1)")
    panel.says("the elements lie in cells 0, 4, 8, 1")
    panel.type("y = x", ".t()[1:]")
    panel.draws("[1:] shape [3, 3], strides (1, 4), offset 1, contiguous: no, a view")
    panel.slide("element of y", 4)
    panel.says("y[1, 1] reads cell 1 + 1×1 + 1×4 = 6")


def indexing(panel):
    panel.type("index", "[0, 2], [")
    panel.says("not complete yet")
    panel.type("index", "x % 3 == 0")
    panel.draws("y [7]: [0, 3, 6, 9, 12, 15, 18]")
    expect(panel.box).not_to_contain_text("not complete yet")


def broadcasting(panel):
    panel.type("shape of a", "3, 4")
    panel.says("4 and 3 differ, and neither is 1")
    panel.type("shape of a", "3, 1")
    panel.type("shape of b", "4")
    panel.draws("result [3, 4]: [[11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34]]")


def joining(panel):
    panel.choose("operation", "split")
    panel.choose("dim", "1")
    panel.draws("pieces[1] [2, 1]: [[2], [5]]")
    panel.choose("operation", "stack")
    panel.draws("result [2, 2, 3]: [[[0, 1, 2], [100, 101, 102]], [[3, 4, 5], [103, 104, 105]]]")


def matmul(panel):
    panel.type("shape of b", "2, 4")
    panel.says("cannot be paired")
    panel.type("shape of b", "3, 4")
    panel.draws("c [2, 4]")
    panel.slide("output cell", 2)
    expect(panel.box.get_by_role("status")).to_contain_text("c[0, 2] = 1×2 + 2×6 + 3×10 = 44")


def reductions(panel):
    panel.choose("operation", "max")
    panel.type("dim", "0")
    panel.box.get_by_label("keepdim").press("Space")
    panel.draws("y.values [1, 4]: [[6., 8., 9., 10.]]")
    panel.slide("output cell", 1)
    panel.says("y.values[0, 1] = max(7, 2, 8) = 8.")


def gather(panel):
    panel.choose("operation", "where")
    panel.type("condition", "x > 19")
    panel.draws("[-18, -19, 20, 21]")
    panel.choose("operation", "gather")
    panel.choose("dim", "0")
    panel.says("y[0, 0] = x[2, 0] = 18")
    panel.slide("cell", 3)
    panel.says("y[1, 1] = x[2, 1] = 19")


def backward(panel):
    panel.slide("step", 14)
    panel.draws("x = 3.; gradient 20.; .grad 40.")
    panel.slide("step", 4)
    panel.says("sends 30. to w and 20. to x")


def descent(panel):
    panel.slide("learning rate", 13)
    panel.says("It diverges")
    panel.slide("learning rate", 9)
    panel.says("w -= 0.55 * w.grad")
    panel.slide("steps", 12)
    panel.says("After 12 steps")
    panel.says("zigzags")


def einsum(panel):
    panel.type("equation", "ij,kj-")
    panel.says("and an arrow")
    panel.type("equation", "ij,kj->ki")
    panel.draws("y [4, 2]")
    panel.slide("output cell", 3)
    panel.slide("product", 2)
    panel.says("a[1, 2] × b[1, 2]")


def layers(panel):
    panel.type("shape of x", "7, 63")
    panel.says("0 (Linear) was given [7, 63], and raised an error")
    panel.type("shape of x", "7, 64")
    panel.draws("2 Linear [7, 10], 490 parameters")
    panel.slide("layer", 2)
    panel.says("turns [7, 48] into [7, 10]")


def convolution(panel):
    panel.choose("stride", "2")
    panel.choose("padding", "2")
    panel.says("(32 + 2×2 - 3) // 2 + 1 = 17")
    panel.slide("row of y", 3)
    panel.draws("x, padded [36, 46], marked at row 6, column 24")


def gradients(panel):
    panel.says("It vanishes")
    panel.choose("activation", "relu")
    panel.slide("weight scale", 6)
    panel.says("It explodes")
    panel.slide("weight scale", 1)
    panel.box.get_by_label("residual connections").press("Space")
    panel.says("h = h + (h @ w).relu()")
    panel.says("with a useful size")


DRIVERS = [
    dtypes,
    sampling,
    storage,
    indexing,
    broadcasting,
    joining,
    matmul,
    reductions,
    gather,
    backward,
    descent,
    einsum,
    layers,
    gradients,
    convolution,
]


def assert_readable(element, name, theme):
    """Nothing is cut off, no picture is shrunk, and the ink stands out from the theme's paper."""
    assert element.evaluate("e => e.scrollWidth <= e.clientWidth + 1"), name
    scales = (
        "es => es.map(e => e.getBoundingClientRect().width / (e.naturalWidth ?? e.getAttribute('width')))"
    )
    assert min(element.get_by_role("img").evaluate_all(scales), default=1) > 0.95, name
    element.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    for picture in element.get_by_role("img").all():
        grey = np.array(Image.open(io.BytesIO(picture.screenshot())).convert("L"))
        ink = grey if theme == "dark" else 255 - grey
        assert ink[0, 0] < 40, name
        assert ink.max() > 170, name
    if folder := os.environ.get("TENSORLAB_SCREENSHOTS"):
        element.page.evaluate("document.activeElement.blur()")
        element.screenshot(path=Path(folder) / f"{name}-{theme}.png")


@pytest.mark.parametrize("theme", THEMES)
def test_every_explorer_follows_its_controls_and_is_readable(lab, theme):
    cells = [IMPORTS, *(f"explore.{drive.__name__}()" for drive in DRIVERS)]
    notebook = lab.open(cells, theme=theme, width=800, height=1100)
    notebook.run(0)
    for index, drive in enumerate(DRIVERS, 1):
        panel = Panel(notebook.run(index))
        drive(panel)
        assert_readable(panel.box, drive.__name__, theme)

    # Stored as the course stores it, and opened with no widgets and no trust, it still has its pictures.
    notebook.save()
    write(tidy(read(notebook.path)), notebook.path)
    notebook.page.evaluate("window.jupyterapp.shell.currentWidget.context.revert()")
    expect(notebook.page.locator(".tensorlab-panel")).to_have_count(0)
    for index in range(1, len(cells)):
        expect(notebook.output(index).locator("img").first).not_to_have_js_property("naturalWidth", 0)


@pytest.mark.parametrize("theme", THEMES)
def test_pictures_questions_and_errors_work_in_a_notebook(lab, theme):
    cells = [
        IMPORTS,
        "photo = load_photo()\nshow(photo, scrambled=photo.reshape(3, 96, 128))",
        'scores = torch.arange(24).view(2, 3, 4)\nshow(scores, names=["class", "student", "exam"])',
        "w = torch.tensor([1., -2.], requires_grad=True)\nb = torch.tensor(0.5, requires_grad=True)\n"
        "h = w * 3 + b\nloss = (h * h).mean()\nshow_graph(loss, h=h)",
        'predict("torch.arange(6).chunk(4)[-1]", ["[5]", "[4, 5]", "error"], "It may make fewer.")',
        'drill("matmul", seed=3)',
        "torch.ones(4, 3) + torch.ones(4)",
    ]
    notebook = lab.open(cells, theme=theme, width=800, height=1100)
    notebook.run(0)
    for index, name, words in [
        (1, "show", "scrambled"),
        (2, "grids", "student"),
        (3, "graph", "gradient -2."),
    ]:
        output = notebook.run(index)
        expect(output.get_by_role("img", name=words)).to_be_visible()
        assert_readable(output.locator(".jp-OutputArea-output"), name, theme)

    prediction = Panel(notebook.run(4))
    expect(prediction.box).not_to_contain_text("fewer")
    prediction.box.get_by_role("button", name="[5]", exact=True).press("Enter")
    prediction.says("Not this time")
    prediction.says("tensor([4, 5])")
    assert_readable(prediction.box, "predict", theme)

    drill = Panel(notebook.run(5))
    first = drill.box.locator("pre").first.inner_text()
    for count in (1, 2, 3):
        drill.type("your answer", "[97]\n")
        drill.says(f"0 of {count} right")
        expect(drill.box.get_by_label("your answer")).to_have_value("")
    drill.says("Once more")
    assert drill.box.locator("pre").first.inner_text() == first
    assert_readable(drill.box, "drill", theme)

    error = notebook.run(6)
    expect(error).to_contain_text("The size of tensor a (3) must match")
    expect(error).to_contain_text("torch.ones(4, 3) + torch.ones(4)")
    expect(error).not_to_contain_text(".py:")


def test_live_curves_show_while_the_loop_runs_and_leave_one_picture(lab):
    loop = """\
losses = []
for step in live_plot(range(2), loss=losses):
    losses.append(float(input()) if step else 3.0)"""
    notebook = lab.open([IMPORTS, loop])
    notebook.run(0)
    notebook.cell(1).locator(".cm-content").click()
    notebook.page.keyboard.press("ControlOrMeta+Enter")
    pictures = notebook.output(1).locator("img")
    expect(pictures).to_have_attribute("alt", "Curves, which end at: loss 3")
    notebook.output(1).locator("input").fill("1")
    notebook.output(1).locator("input").press("Enter")
    expect(pictures.last).to_have_attribute("alt", "Curves, which end at: loss 1")
    expect(pictures).to_have_count(1)
