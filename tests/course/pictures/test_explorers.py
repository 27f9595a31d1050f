"""Explorers: what each says for its controls, and that nothing typed into them breaks one."""

import html
import re

import ipywidgets as widgets
import numpy as np
import pytest

import tensorlab as torch
from tensorlab.course import explore
from tensorlab.course.pictures.drawing import MARK
from tensorlab.course.pictures.explorers import (
    backward_explorer,
    gather_explorer,
    matmul_explorer,
    reductions_explorer,
    sampling_explorer,
    storage_explorer,
)

pytestmark = pytest.mark.usefixtures("library")
ODD_ENTRIES = ["", " ", "-", "-1", "0", "1", "2,", "1.5", "1e400", "nan", "None", "True", "٣", "\x00"]
ODD_ENTRIES += ["[", "[]", "[[]]", "()", "...", "[1, [2]]", "1, 1, 1, 1", "999, 999", "9" * 400, "9**9**9"]
ODD_ENTRIES += ["x", "x.", "x > ", "x][0", "0]; x[0", "x = 1", "x=1e30", "[:0]", "[::-1]"]
ODD_ENTRIES += ["<img src=x onerror=alert(1)>", "'<img src=x>'", "__import__('os')", "while True: pass"]
ODD_ENTRIES += [".t", ".view", ".view(-1", ".T()", ".repeat(999, 999, 999)", ".expand(999, 999, 3, 4)"]
ODD_ENTRIES += ["y = x / 0", "y = w.detach() * x", "x = x * x", "y = torch", "y = w; z = y * y"]
ODD_ENTRIES += ["w=[], x=1, b=[1, 2]"]


def text_of(page):
    return html.unescape(re.sub(r"<svg.*?</svg>|<style.*?</style>|<[^>]*>", "", page, flags=re.S))


def marked(drawing):
    """How many cells have a solid gold outline."""
    return drawing.svg.count(f'stroke="{MARK}" stroke-width="2"')


@pytest.mark.parametrize("name", explore.__all__)
def test_the_stored_output_is_a_repeatable_picture_with_a_text_alternative(shown, name):
    for _ in range(2):
        getattr(explore, name)()
    assert (shown[0].html, shown[0].words) == (shown[1].html, shown[1].words)
    assert shown[0].pictures
    assert 'alt=""' not in shown[0].html
    assert "Error" not in shown[0].words
    assert len(shown[0].html) < 40_000


@pytest.mark.parametrize("name", explore.__all__)
def test_each_control_has_a_label_of_its_own(shown, name):
    getattr(explore, name)()
    controls = [part for part in shown[0].parts(widgets.ValueWidget) if not isinstance(part, widgets.HTML)]
    labels = [control.description for control in controls]
    assert labels and all(labels)
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize("name", explore.__all__)
def test_the_code_that_is_shown_runs_by_itself(shown, name):
    getattr(explore, name)()
    names = {"torch": torch}
    exec(html.unescape(re.search(r"<pre[^>]*>(.*?)</pre>", shown[0].html, re.S)[1]), names)
    assert any(isinstance(value, torch.Tensor) for value in names.values())


@pytest.mark.parametrize("name", explore.__all__)
def test_no_setting_or_half_typed_entry_raises_or_injects_html(shown, name):
    getattr(explore, name)()
    (output,) = shown
    menus = output.parts(widgets.Dropdown)
    for mode in [value for _, value in menus[0].options] if menus else [None]:
        if menus:
            menus[0].value = mode
        for control in output.parts((widgets.Text, widgets.Dropdown, widgets.IntSlider, widgets.Checkbox)):
            if control.layout.display == "none" or control in menus[:1]:
                continue
            if isinstance(control, widgets.Text):
                settings = ODD_ENTRIES
            elif isinstance(control, widgets.Dropdown):
                settings = [value for _, value in control.options]
            else:
                settings = [False, True] if isinstance(control, widgets.Checkbox) else [0, control.max]
            for setting in [*settings, control.value]:
                control.value = setting
                assert "<img" not in output.live
                assert "cannot be drawn" not in output.live, (mode, control.description, setting)
    assert "✎" not in output.live


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("dtypes", {"value": "300", "a": "uint8", "b": "int8"}, "a + b is int16: neither"),
        ("dtypes", {"value": "inf"}, "no integer dtype can hold inf"),
        ("sampling", {"distribution": "bernoulli", "p": "1"}, "mean 1.00, and run from 1 to 1"),
        ("sampling", {"distribution": "randint", "high": "0"}, "✗ RuntimeError"),
        ("storage", {"y = x": ".t()[1:]", "element of y": 4}, "y[1, 1] reads cell 1 + 1×1 + 1×4 = 6"),
        ("storage", {"y = x": ".t().reshape(-1)"}, "y has its own storage"),
        ("storage", {"y = x": ".t().view(-1)"}, "cells 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11"),
        ("storage", {"y = x": "[0].expand(2, 4)", "element of y": 7}, "0 + 1×0 + 3×1 = 3"),
        ("indexing", {"index": "x > 16"}, "3 of 20 cells picked, into shape [3]. It is a copy"),
        ("indexing", {"index": "None, ..., 0"}, "4 of 20 cells picked, into shape [1, 4]. It is a view"),
        ("indexing", {"index": "7"}, "✗ IndexError"),
        ("indexing", {"index": "1:3, ["}, "not complete yet"),
        ("broadcasting", {"shape of a": "4, 3", "shape of b": "4"}, "3 and 4 differ, and neither is 1"),
        ("broadcasting", {"shape of a": "4x32x14x14", "shape of b": "[32,1,1]"}, "shape [4, 32, 14, 14]"),
        ("broadcasting", {"shape of b": ""}, "shape [4, 1]"),
        ("joining", {"operation": "stack", "dim": -1}, "shape [2, 3, 2]. stack adds a new dim 2"),
        ("joining", {"operation": "chunk", "shape of a": "6", "size or count": "4"}, "shapes [2], [2], [2]."),
        ("joining", {"operation": "split", "dim": 1, "size or count": "[1, 2]"}, "shapes [2, 1], [2, 2]."),
        ("matmul", {"output cell": 7}, "c[1, 3] = 4×3 + 5×7 + 6×11 = 113"),
        ("matmul", {"shape of b": "2, 3"}, "has 3 numbers and a column of b has 2"),
        ("reductions", {"dim": "0", "keepdim": True}, "Dim 0 stays, at size 1: [3, 4] → [1, 4]"),
        ("reductions", {"operation": "cumsum", "output cell": 2}, "y[0, 2] = cumsum(0, 7, 3) = 10."),
        ("gather", {"dim": 0, "cell": 3}, "y[1, 1] = x[2, 1] = 19"),
        ("gather", {"operation": "scatter", "index": "[[1, 1]]"}, "x[0, 0] goes to y[0, 1]. Another cell"),
        ("gather", {"operation": "where", "cell": 2}, "is True, so y[0, 2] = x[0, 2] = 12"),
        ("backward", {"step": 2}, "sends 5. to h and 5. to h. Gradients that meet are added"),
        ("backward", {"step": 14}, "x.grad was 20., and 20. is added: it is now 40."),
        ("backward", {"step": 14, "clear .grad between passes": True}, "it is now 20."),
        ("backward", {"leaves": "w=[1, 2], x=3, b=0"}, "✗ RuntimeError"),
        ("descent", {"learning rate": 0.7}, "It diverges"),
        ("descent", {"learning rate": 0.55}, "zigzags"),
        ("descent", {"learning rate": 0.3, "steps": 60}, "It has converged"),
        ("descent", {"learning rate": 0.7, "steps": 60}, "It diverges"),
    ],
)
def test_controls_change_what_is_shown(shown, name, settings, expected):
    getattr(explore, name)()
    assert expected not in text_of(shown[0].live)
    assert expected in text_of(shown[0].set(settings))


@pytest.mark.parametrize(
    ("value", "dtype", "fate"),
    [
        (300, "uint8", "holds 44 (wrapped round)"),
        (-2.7, "int8", "holds -2 (fraction cut off)"),
        (70000, "float16", "holds inf (overflowed)"),
        (1e-10, "float16", "holds 0.0 (underflowed)"),
        (257, "bfloat16", "holds 256.0 (rounded)"),
        (0.5, "float32", "holds 0.5 (exact)"),
    ],
)
def test_dtypes_say_what_became_of_the_value(shown, value, dtype, fate):
    explore.dtypes(dtype, "float64", value)
    assert f"a: {dtype} {fate}" in shown[0].words


def test_a_sum_of_overflowed_values_is_not_called_exact(shown):
    explore.dtypes("float16", "float32", 70000)
    assert "total: float32 holds inf (overflowed)" in shown[0].words


@pytest.mark.parametrize("distribution", sampling_explorer.DISTRIBUTIONS)
def test_a_histogram_accounts_for_every_draw_and_keeps_the_learners_seed(shown, distribution):
    torch.manual_seed(5)
    expected = torch.rand(2).tolist()
    torch.manual_seed(5)
    explore.sampling(distribution, count=500)
    assert torch.rand(2).tolist() == expected
    counted = sum(map(int, re.findall(r"\d+", shown[0].words.rpartition(":")[2])))
    assert counted + sum(map(int, re.findall(r"\((\d+) more", " ".join(shown[0].drawn)))) == 500


@pytest.mark.parametrize("shapes", [("3", "3"), ("2,3", "3"), ("3", "2,3,4"), ("2,1,2,3", "3,3,2")])
def test_the_marked_row_and_column_make_the_marked_cell(shapes):
    for cell in range(matmul_explorer.scene(torch, *shapes, 0).slider_lengths["cell"]):
        scene = matmul_explorer.scene(torch, *shapes, cell)
        _, terms, total = scene.note.split("`")[1].split(" = ")
        assert eval(terms.replace("×", "*")) == int(total)
        assert [marked(drawing) for drawing in scene.rows[0]] == [3, 3, 1]


@pytest.mark.parametrize("keepdim", [False, True])
@pytest.mark.parametrize("dim", ["None", "0", "-2", "0, 2"])
def test_the_marked_cells_add_up_to_the_marked_result(dim, keepdim):
    for cell in range(
        reductions_explorer.scene(torch, "sum", dim, keepdim, "2,3,4", 0).slider_lengths["cell"]
    ):
        scene = reductions_explorer.scene(torch, "sum", dim, keepdim, "2,3,4", cell)
        values, total = re.search(r"sum\((.*)\) = ([\d.]+)`", scene.note).groups()
        assert sum(map(int, values.split(","))) == float(total)
        assert marked(scene.rows[0][0]) == len(values.split(","))


@pytest.mark.parametrize("dim", [0, 1])
def test_the_path_of_gather_ends_at_the_cell_that_was_read(dim):
    for cell in range(6):
        note = gather_explorer.scene(torch, "gather", dim, str(gather_explorer.INDEX), "", cell).note
        row, column, value = map(int, re.search(r"x\[(\d), (\d)\] = (\d+)", note).groups())
        assert value == 10 + 4 * row + column


@pytest.mark.parametrize(
    "code", ["y = (w * x).tanh().sum() + w * w", "y = (2 / x - w).mean()", "y = x @ x * w", "(w - x[0]) ** 2"]
)
def test_what_flows_into_a_leaf_is_what_backward_stores_there(code):
    count = backward_explorer.scene(torch, code, "w=2, x=[0.5, 1]", 0, False).slider_lengths["step"]
    words = backward_explorer.scene(torch, code, "w=2, x=[0.5, 1]", count // 2, False).words()
    pairs = re.findall(r"gradient ([^;]*); \.grad (.*)", words)
    assert len(pairs) == 2
    assert all(flowed == stored != "None" for flowed, stored in pairs)


def test_descent_ends_at_the_least_squares_line(shown):
    explore.descent(0.3, 60)
    w, b = np.polyfit(np.linspace(-1, 2, 7), [-0.7, -0.3, 1.2, 1.7, 3.3, 3.8, 5.1], 1)
    assert f"`w = {w:.3g}` and `b = {b:.3g}`" in shown[0].words


def test_explorers_work_under_the_learners_settings_and_keep_them(shown):
    torch.set_default_dtype(torch.float64)
    try:
        with torch.no_grad():
            explore.backward()
            assert not torch.is_grad_enabled()
        assert torch.get_default_dtype() == torch.float64
    finally:
        torch.set_default_dtype(torch.float32)
    assert "MulBackward0" in shown[0].words


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore.storage((100, 100)), "too large"),
        (lambda: explore.reductions("total"), "must be one of sum"),
        (lambda: explore.sampling("rand", p=0.5), "no parameter called p"),
        (lambda: explore.descent(rate=-1), "above 0"),
    ],
)
def test_bad_starting_arguments_are_explained(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize(
    ("steps", "note"),
    [
        (".t().view(-1)", "`.view(-1)` is refused. In order, the elements lie in cells 0, 4, 8, 1,"),
        (".t().view(5)", "`.view(5)` is refused for shape [4, 3]."),
        (".permute(0)", "`.permute(0)` is refused for shape [3, 4]."),
    ],
)
def test_strides_are_blamed_for_a_refusal_only_when_the_sizes_are_right(steps, note):
    assert storage_explorer.scene(torch, "3, 4", steps, 0).note.startswith(note)
