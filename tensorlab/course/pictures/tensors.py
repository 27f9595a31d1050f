"""`show`: tensors side by side."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tensorlab.course.base.library import is_tensor, variable_name
from tensorlab.course.pictures import images as pixels
from tensorlab.course.pictures import page
from tensorlab.course.pictures.drawing import SMALL, Drawing, column, label
from tensorlab.course.pictures.excerpts import MAX_WITH_FOCUS, is_sparse, read
from tensorlab.course.pictures.grids import MARKED, grid, shaded

MAX_TENSORS = 24


def show(
    *tensors: Any,
    names: Sequence[str] | None = None,
    highlight: Any = None,
    images: bool | None = None,
    **labelled: Any,
) -> None:
    """Draw tensors side by side, each with its shape, dtype and device: `show(x, flipped=x.t())`.

    names: what the dimensions mean, for each tensor that has that many.
    highlight: a bool mask. Its cells are marked in each tensor of the same shape.
    images: True draws pixels and False draws numbers. By default the shape decides.
    """
    given = [(variable_name(tensor), tensor) for tensor in tensors] + list(labelled.items())
    found = [pair for title, value in given for pair in _unpacked(title, value)]
    if not found:
        raise TypeError("show needs a tensor to draw, as in show(x) or show(before=x, after=y).")
    if names is not None and (isinstance(names, str) or all(len(names) != t.ndim for _, t in found)):
        raise ValueError(f"names must be a list with one name for each dimension, but it is {names!r}.")
    if highlight is not None:
        if "bool" not in str(getattr(highlight, "dtype", "")):
            raise TypeError("highlight must be a bool tensor, such as x > 5.")
        if all(tuple(highlight.shape) != tuple(tensor.shape) for _, tensor in found):
            raise ValueError(f"highlight has shape {list(highlight.shape)}, and no tensor here has.")
        images = bool(images)

    drawings = [
        _draw(tensor, title, names if names and len(names) == tensor.ndim else None, highlight, images)
        for title, tensor in found[:MAX_TENSORS]
    ]
    html, words = page.still(drawings), "\n".join(drawing.description for drawing in drawings)
    if len(found) > MAX_TENSORS:
        rest = f"And {len(found) - MAX_TENSORS} more."
        html, words = html + page.paragraph(rest), f"{words}\n{rest}"
    page.publish(html, words)


def _draw(tensor: Any, title: str, names: Sequence[str] | None, mask: Any, images: bool | None) -> Drawing:
    has_pixels = not is_sparse(tensor) and "complex" not in str(tensor.dtype) and 0 not in tensor.shape
    if has_pixels and images is not False:
        if layout := pixels.image_layout(tensor.shape, insist=bool(images)):
            return pixels.images(tensor, title, layout, names)
        if images and tensor.ndim > 1:
            raise ValueError(
                f"Shape {list(tensor.shape)} cannot be drawn as images. They are [height, width], with 1 or"
                " 3 channels before or after those if you like, and a batch dimension first."
            )
    if mask is None or tuple(mask.shape) != tuple(tensor.shape):
        excerpt = read(tensor)
        return grid(excerpt, title, shaded(excerpt), names=names, facts=True)
    mask = mask.to_dense() if is_sparse(mask) else mask
    everywhere = np.argwhere(mask) if isinstance(mask, np.ndarray) else mask.nonzero()
    focus = [tuple(index) for index in everywhere[:MAX_WITH_FOCUS].tolist()]
    excerpt = read(tensor, *focus)
    shade, marked = shaded(excerpt), [index for index, value in read(mask, *focus).values.items() if value]
    picture = grid(excerpt, title, lambda i: MARKED if i in marked else shade(i), names=names, facts=True)
    picture = picture.described(f"{picture.description}; marked: {[list(index) for index in marked]}")
    if len(marked) == len(everywhere):
        return picture
    rest = f"{len(marked):,} of the {len(everywhere):,} marked cells fit in this picture"
    return column([picture, label(rest, size=SMALL).described(rest)], gap=4)


def _unpacked(title: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The tensors in a value: itself, the pieces of a split, or a result's values and indices."""
    if is_tensor(value) or isinstance(value, np.ndarray):
        yield title, value
    elif isinstance(value, tuple | list) and value and all(is_tensor(item) for item in value):
        is_pair = len(value) == 2 and hasattr(value, "values") and hasattr(value, "indices")
        suffixes = [".values", ".indices"] if is_pair else [f"[{i}]" for i in range(len(value))]
        yield from zip([(title + suffix).lstrip(".") for suffix in suffixes], value, strict=True)
    elif isinstance(value, int | float | np.number):
        yield title, np.asarray(value)
    else:
        advice = " Make one with torch.tensor(…)." if isinstance(value, list | tuple) else ""
        found = "None" if value is None else f"a {type(value).__name__}"
        raise TypeError(f"show draws tensors, but {title or 'this'} is {found}.{advice}")
