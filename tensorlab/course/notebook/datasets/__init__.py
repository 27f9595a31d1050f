"""The course's photograph, digits and book. CREDITS.md gives their sources and licences."""

from importlib.resources import files
from typing import Any

import numpy as np
from PIL import Image

from tensorlab.course.base.library import callers_library


def load_photo() -> Any:
    """A photograph of a cat, as uint8 of shape [96, 128, 3]: height, width, and red-green-blue.

    By Stefan van der Walt (CC0).
    """
    with (files(__name__) / "cat.png").open("rb") as file:
        return callers_library().tensor(np.array(Image.open(file)))


def load_digits() -> tuple[Any, Any]:
    """Handwritten digits: float32 images [1797, 8, 8] with ink from 0 to 16, and int64 labels [1797].

    By E. Alpaydin and C. Kaynak, from the UCI Machine Learning Repository (CC BY 4.0).
    """
    torch = callers_library()
    with (files(__name__) / "digits.csv").open(encoding="utf-8") as file:
        table = np.loadtxt(file, delimiter=",", dtype=np.int64)
    images = table[:, :-1].reshape(-1, 8, 8).astype(np.float32)
    return torch.tensor(images), torch.tensor(table[:, -1].copy())


def load_text() -> str:
    """Alice's Adventures in Wonderland, by Lewis Carroll (public domain), as one long line."""
    return " ".join((files(__name__) / "alice.txt").read_text(encoding="utf-8").split())
