"""Draw a tensor as an image, or as a batch of images."""

import base64
import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.drawing import GREY, SMALL, Box, Drawing
from tensorlab.course.pictures.excerpts import facts, number
from tensorlab.course.pictures.grids import heading

MAX_IMAGES = 24
BORDER = 5  # Room above and to the left of an image, for the bars that name its dims.
MAX_PIXELS = 50_000  # In all the images of one tensor. Beyond that, rows and columns are skipped.


def image_layout(shape: Sequence[int], insist: bool = False) -> str | None:
    """A letter for each dim (Number, Channel, Height, Width), or None if this looks like no image."""
    if 0 in shape:
        return None
    for layout in ("CHW", "HWC", "NCHW", "NHWC", "HW", "NHW"):
        if len(layout) == len(shape):
            size = dict(zip(layout, shape, strict=True))
            # With no channels to go by, it takes a larger table to look like an image.
            least = 8 if "C" in layout else 24
            if size.get("C", 1) in (1, 3) and (insist or min(size["H"], size["W"]) >= least):
                return layout
    return None


def images(tensor: Any, title: str, layout: str, names: Sequence[str] | None = None) -> Drawing:
    size = dict(zip(layout, tensor.shape, strict=True))
    count = min(size.get("N", 1), MAX_IMAGES)
    step = math.ceil(math.sqrt(count * size["H"] * size["W"] / MAX_PIXELS))
    step = max(step, math.ceil(max(size["H"], size["W"]) / 1024))
    wanted = {"N": slice(count), "C": slice(None), "H": slice(None, None, step), "W": slice(None, None, step)}
    batch = _as_batch(tensor[tuple(wanted[letter] for letter in layout)], layout)
    pixels, scale_note = _to_bytes(batch, is_float="float" in str(tensor.dtype))

    longest = max(size["H"], size["W"])
    room = _tile_side(count, longest)
    zoom = max(room // longest, 1) if longest <= 256 else room / longest
    box = Box(0, 0, max(size["W"] * zoom, 4), max(size["H"] * zoom, 4))
    tiles = [tile(image, box, layout) for image in pixels]
    if "N" in layout:
        numbers = [draw.chip(str(n), draw.dimension_colour(0), size=SMALL) for n in range(count)]
        tiles = [draw.column(pair, gap=3) for pair in zip(numbers, tiles, strict=True)]

    meanings = {"N": "image", "C": "channel", "H": "height", "W": "width"}
    notes = [" × ".join(map(str, names or [meanings[letter] for letter in layout])), scale_note]
    if count < size.get("N", 1):
        notes.append(f"the first {count} of {size['N']} images")
    if step > 1:
        notes.append(f"one pixel in {step} each way")
    if "C" not in layout and image_layout(tensor.shape):
        notes.append("images=False shows the numbers")
    notes = [note for note in notes if note]
    captions = [draw.label(note, size=SMALL, muted=True) for note in notes]
    parts = [heading(title, tensor.shape, facts(tensor)), draw.flow(tiles, gap=7), draw.column(captions, 0)]
    about = f"{title} {list(tensor.shape)} {facts(tensor)}, drawn in pixels: {'; '.join(notes)}"
    return draw.column(parts).described(about.strip())


def _tile_side(count: int, longest: int) -> int:
    """How many screen pixels each of `count` images may take along its longest side."""
    if count == 1:
        return 256
    return 128 if count <= 4 or longest > 64 else 64


def _as_batch(tensor: Any, layout: str) -> np.ndarray:
    array = tensor if isinstance(tensor, np.ndarray) else tensor.detach().cpu().double().numpy()
    for letter in "NC":
        if letter not in layout:
            array, layout = array[None], letter + layout
    return array.transpose([layout.index(letter) for letter in "NHWC"]).astype(np.float64)


def _to_bytes(batch: np.ndarray, is_float: bool) -> tuple[np.ndarray, str]:
    finite = np.isfinite(batch)
    low, high = (float(batch[finite].min()), float(batch[finite].max())) if finite.any() else (0.0, 0.0)
    is_colour = batch.shape[-1] == 3
    # Values that are already in a usual range keep it, so that a darkened photo looks dark.
    if low >= 0 and high <= 1 and (is_float or not is_colour):
        low, high = 0, 1
    elif low >= 0 and high <= 255 and (is_colour or high > 64):
        low, high = 0, 255
    with np.errstate(all="ignore"):
        shares = np.nan_to_num((batch - low) / ((high - low) or 1), nan=0, posinf=1, neginf=0)
    pixels = np.rint(shares.clip(0, 1) * 255).astype(np.uint8)
    note = f"black {number(low).rstrip('.')}, white {number(high).rstrip('.')}"
    if not finite.all():
        pixels = np.where(finite.all(-1, keepdims=True), pixels, np.array([255, 0, 255], np.uint8))
        note += f"; {np.count_nonzero(~finite)} nan or inf in magenta"
    return pixels, note


def tile(pixels: np.ndarray, box: Box, layout: str) -> Drawing:
    # GIF, because PNG's bytes vary with the machine's zlib, and stored outputs are compared exactly.
    file = io.BytesIO()
    Image.fromarray(pixels.squeeze(-1) if pixels.shape[-1] == 1 else pixels).quantize().save(file, "GIF")
    address = "data:image/gif;base64," + base64.b64encode(file.getvalue()).decode()
    box = box._replace(x=BORDER, y=BORDER)
    sharp = "image-rendering:pixelated"
    svg = draw.element("image", href=address, **box._asdict(), preserveAspectRatio="none", style=sharp)
    svg += draw.rectangle(box, "none", 0, radius=0, stroke=GREY, stroke_width=0.5)
    svg += draw.rectangle(Box(BORDER, 0, box.width, 3), draw.dimension_colour(layout.index("W")), 1, 1.5)
    svg += draw.rectangle(Box(0, BORDER, 3, box.height), draw.dimension_colour(layout.index("H")), 1, 1.5)
    return Drawing(*box.point(1, 1), svg)
