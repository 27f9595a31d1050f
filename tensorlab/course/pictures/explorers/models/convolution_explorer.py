"""A kernel that slides over the photograph, one window at a time."""

from typing import Any

import numpy as np

from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.diagrams import sign
from tensorlab.course.pictures.drawing import MARK, SMALL, Box, Drawing
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch
from tensorlab.course.pictures.grids import grid, heading
from tensorlab.course.pictures.images import BORDER, tile

# Whole numbers, so that every result is exact, and can be checked by hand.
KERNELS = {
    "vertical edges": "torch.tensor([[-1., 0., 1.], [-1., 0., 1.], [-1., 0., 1.]])",
    "horizontal edges": "torch.tensor([[-1., -1., -1.], [0., 0., 0.], [1., 1., 1.]])",
    "spots": "torch.tensor([[0., -1., 0.], [-1., 4., -1.], [0., -1., 0.]])",
    "copy": "torch.tensor([[0., 0., 0.], [0., 1., 0.], [0., 0., 0.]])",
    "blur 2 × 2": "torch.ones(2, 2)",
    "blur 5 × 5": "torch.ones(5, 5)",
}
CODE = """\
from tensorlab.course import load_photo
x = load_photo()[::3, 2::3, 1].float()  # green, and smaller
kernel = {kernel}
y = torch.nn.functional.conv2d(x[None, None], kernel[None, None],
                               stride={stride}, padding={padding})[0, 0]"""
ZOOM = 5  # Screen pixels for one of the photograph's.


def convolution(kernel: str = "vertical edges", stride: int = 1, padding: int = 0) -> None:
    """Slide a kernel over the photograph, and see the window behind each pixel of the result."""
    inputs = {
        "kernel": controls.menu("kernel", list(KERNELS), kernel),
        "stride": controls.menu("stride", [1, 2, 3, 4], stride),
        "padding": controls.menu("padding", [0, 1, 2, 3], padding),
        "row": controls.slider("row of y", 11),
        "column": controls.slider("column of y", 12),
    }
    launch("convolution", scene, inputs)


def scene(torch: Any, kernel: str, stride: int, padding: int, row: int, column: int) -> Scene:
    code = CODE.format(kernel=KERNELS[kernel], stride=stride, padding=padding)
    names, error = execute(code, torch)
    if error:
        return Scene(code, error=error)
    x, weights, y = (np.rint(names[name].tolist()).astype(int) for name in ("x", "kernel", "y"))
    row, column, side = min(row, len(y) - 1), min(column, y.shape[1] - 1), len(weights)
    padded, top, left = np.pad(x, padding), row * stride, column * stride
    window = padded[top : top + side, left : left + side]

    source = _picture(padded, 0, 255, "x, padded" if padding else "x", Box(left, top, side, side))
    result = _picture(y, y.min(), y.max(), "y", Box(column, row, 1, 1))
    note = f"The window times the kernel adds up to `y[{row}, {column}] = {y[row, column]}`. "
    down, across = (
        f"`({n} + 2×{padding} - {side}) // {stride} + 1 = {m}`" for n, m in zip(x.shape, y.shape, strict=True)
    )
    note += f"It fits in {down} places down, and {across} across."
    rows = [[source, result], [grid(window, "window"), sign("×", grid(weights, "kernel"))]]
    return Scene(code, rows, note, slider_lengths={"row": len(y), "column": y.shape[1]})


def _picture(values: np.ndarray, black: int, white: int, title: str, marked: Box) -> Drawing:
    """Grey pixels under a heading, with an outline round some of them."""
    greys = ((values - black) * 255 // max(white - black, 1)).astype(np.uint8)
    height, width = values.shape
    pixels = tile(greys[..., None], Box(0, 0, width * ZOOM, height * ZOOM), "HW")
    left, top, across, down = (size * ZOOM for size in marked)
    outline = Box(BORDER + left - 1, BORDER + top - 1, across + 2, down + 2)
    pixels = pixels.overlaid(draw.rectangle(outline, "none", 0, radius=0, stroke=MARK, stroke_width=2.5))
    scale = f"black {black}, white {white}"
    picture = draw.column(
        [heading(title, values.shape, ""), pixels, draw.label(scale, size=SMALL, muted=True)]
    )
    return picture.described(
        f"{title} {list(values.shape)}, marked at row {marked.y}, column {marked.x}; {scale}"
    )
