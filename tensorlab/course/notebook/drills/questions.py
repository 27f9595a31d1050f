"""A question, how an answer to it is read and marked, and the pieces that questions are made from."""

import ast
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from tensorlab.course.base.wording import commas
from tensorlab.course.notebook.outcomes import Outcome


class Form(NamedTuple):
    """A form of answer."""

    asked: str
    how_to_write: str


FORMS = {
    "shape": Form("What is the shape?", "Write the sizes, as in `[2, 3]`, or `[]` for a scalar."),
    "strides": Form("What are the strides?", "Write a number for each dim, with commas between."),
    "value": Form(
        "What does this give?", "Write a number, a list as in `[1, 2]`, `True`, `False` or `None`."
    ),
    "dtype": Form("What is the dtype?", "Write a dtype, as in `float32`."),
    "sharing": Form("Is `y` a view of `x`, or a copy?", "Write `view` or `copy`."),
}
SHARING = {"view": "True", "copy": "False"}
SIZES = re.compile(r"[(\[ ]*[0-9][0-9,x× ]*[)\] ]*|[(\[ ]+[)\] ]+")  # As in "2 x 3", "(3,)" or "[]".


@dataclass(frozen=True)
class Question:
    code: str
    form: str
    why: str

    @property
    def program(self) -> str:
        """The code, ending in the expression whose value is the answer."""
        shared = "\ny.untyped_storage().data_ptr() == x.untyped_storage().data_ptr()"
        return self.code + (shared if self.form == "sharing" else "")

    def read(self, typed: str, torch: Any) -> str | None:
        """A typed answer in the spelling that outcomes understand, or None if it is no answer at all."""
        typed = typed.strip().strip("`")
        if re.fullmatch(r"(an |\w*)error", typed, re.IGNORECASE):
            return "error"
        if self.form == "sharing":
            return SHARING.get(typed.lower().removeprefix("a "))
        if self.form == "dtype":
            dtype = vars(torch).get(typed.lower().removeprefix("torch."))
            return str(dtype) if isinstance(dtype, torch.dtype) else None
        typed = re.sub(r"^(torch\.)?(Size|tensor)", "", typed)
        if self.form in ("shape", "strides"):
            is_shape = SIZES.fullmatch(typed)
            return f"[{commas(re.findall('[0-9]+', typed))}]" if is_shape else None
        try:
            return repr(ast.literal_eval(typed.capitalize()))
        except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            return None

    def answer(self, outcome: Outcome) -> str:
        """The right answer, as a learner would type it."""
        value = outcome.value
        if outcome.error is not None:
            return "error"
        if self.form == "sharing":
            return "view" if value else "copy"
        if self.form == "shape":
            return str(list(value))
        return str(value.tolist() if hasattr(value, "tolist") else value).removeprefix("torch.")


Maker = Callable[[Random], Question]


def sizes(random: Random, low: int, high: int) -> list[int]:
    """A shape of `low` to `high` dims. Its sizes all differ, so that no wrong dim gives the right answer."""
    return random.sample(range(2, 8), random.randint(low, high))


def any_dim(random: Random, rank: int) -> int:
    return random.randrange(rank) - (rank if random.random() < 0.25 else 0)


def ones(shape: Sequence[int]) -> str:
    return f"torch.ones({commas(shape) or '()'})"


def small_table(random: Random) -> str:
    """Code for a [2, 3] tensor of different digits."""
    digits = random.sample(range(1, 10), 6)
    return f"x = torch.tensor([{digits[:3]},\n                  {digits[3:]}])"
