"""The convolution explorer marks the window that really gives the marked result."""

import ast
import re

import numpy as np
import pytest

import tensorlab as torch
from tensorlab.course.pictures.drawing import MARK
from tensorlab.course.pictures.explorers.models.convolution_explorer import KERNELS, ZOOM, scene
from tensorlab.course.pictures.images import BORDER

pytestmark = pytest.mark.usefixtures("library")


def outlined(drawing):
    """The rows and columns of the pixels inside the gold outline."""
    numbers = re.search(rf'<rect x="(\d+)" y="(\d+)" width="(\d+)" height="(\d+)"[^>]*"{MARK}"', drawing.svg)
    x, y, width, height = map(int, numbers.groups())
    top, left = round((y - BORDER) / ZOOM), round((x - BORDER) / ZOOM)
    return slice(top, top + height // ZOOM), slice(left, left + width // ZOOM)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("settings", [(1, 0, 3, 7), (2, 1, 0, 0), (3, 3, 99, 99), (4, 2, 5, 2)])
def test_the_outlined_window_times_the_kernel_is_the_outlined_result(kernel, settings):
    shown, names = scene(torch, kernel, *settings), {"torch": torch}
    exec(shown.code, names)
    x, y = np.pad(names["x"].tolist(), settings[1]), np.array(names["y"].tolist())
    (source, result), grids = shown.rows
    window, weights = (np.array(ast.literal_eval(each.description.partition(": ")[2])) for each in grids)
    assert window.tolist() == x[outlined(source)].tolist()
    assert weights.tolist() == names["kernel"].tolist()
    assert y[outlined(result)].item() == pytest.approx((window * weights).sum(), abs=0.01)

    place, *sizes = shown.note.split("`")[1::2]
    assert eval(place.replace("=", "=="), {"y": y.round()})
    assert [eval(size.partition("=")[0].replace("×", "*")) for size in sizes] == list(y.shape)
    assert shown.slider_lengths == {"row": y.shape[0], "column": y.shape[1]}
