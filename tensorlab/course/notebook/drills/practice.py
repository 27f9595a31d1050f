"""Choose the next question: new ones without end, and again whatever was got wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from tensorlab.course.base.wording import commas
from tensorlab.course.notebook import outcomes
from tensorlab.course.notebook.drills import about_equations as equations
from tensorlab.course.notebook.drills import about_shapes as shapes
from tensorlab.course.notebook.drills import about_values as values
from tensorlab.course.notebook.drills import about_windows as windows
from tensorlab.course.notebook.drills.questions import Maker, Question

# A maker that is listed twice is asked twice as often.
TOPICS: dict[str, list[Maker]] = {
    "attributes": [shapes.attribute, shapes.attribute, shapes.brackets],
    "creation": [shapes.ranges, shapes.factory_shape, shapes.factory_dtype],
    "shape": [shapes.reshaping, shapes.size_one_dims, shapes.reordering, shapes.growing],
    "indexing": [shapes.index_shape, shapes.index_values],
    "strides": [shapes.strides],
    "view or copy": [shapes.sharing],
    "broadcasting": [*[shapes.broadcasting] * 4, shapes.broadcasting_in_place],
    "joining": [shapes.joining, shapes.cutting],
    "dtype": [values.promotion, values.result_dtype],
    "matmul": [values.product],
    "reductions": [values.reduced_shape, values.reduced_values],
    "selection": [values.gathering, values.selecting],
    "gradient": [values.slope, values.vector_gradient, values.accumulation],
}
FIRST_PART = list(TOPICS)  # What "mixed" asks about. The later topics must be asked for by name.
TOPICS["convolution"] = [*[windows.convolved] * 3, *[windows.pooled] * 2, windows.kernels, windows.unfolded]
TOPICS["einsum"] = [equations.equation]
TOPICS["einops"] = [equations.rearranging, equations.rearranging, equations.reducing, equations.repeating]
# After a miss, so many questions on: the same one again, and later a new one of its kind.
SAME_AGAIN, SIMILAR = 3, 6
REMEMBERED = 8  # A new question differs from this many before it.


@dataclass(frozen=True)
class Turn:
    question: Question
    maker: Maker
    is_repeat: bool = False


def makers_for(topic: str | Sequence[str]) -> list[Maker]:
    if topic == "mixed":
        topic = FIRST_PART
    topics = topic if isinstance(topic, list | tuple) else [topic]
    if not topics or not all(isinstance(name, str) and name in TOPICS for name in topics):
        known = commas(map(repr, TOPICS))
        raise ValueError(f"There is no drill for {topic!r}. The topics are {known} and 'mixed'.")
    return [maker for name in topics for maker in TOPICS[str(name)]]


class Practice:
    def __init__(self, makers: Sequence[Maker], torch: Any, seed: int | None) -> None:
        self.makers, self.torch, self.random = makers, torch, Random(seed)
        self.answered = self.right = self.streak = 0
        self.planned: dict[int, Turn] = {}
        self.recent: list[Question] = []
        self.advance()

    def advance(self) -> None:
        planned = self.planned.pop(self.answered, None)
        self.turn: Turn = planned or self._new(self.random.choice(self.makers))
        self.outcome = outcomes.run(self.turn.question.program, self.torch)

    def mark(self, answer: str | None) -> bool:
        """Count an answer to the current question. None means that the learner gave up."""
        is_right = answer is not None and self.outcome.matches(answer)
        if not is_right:
            self._plan(SAME_AGAIN, Turn(self.turn.question, self.turn.maker, is_repeat=True))
            if not self.turn.is_repeat:
                self._plan(SIMILAR, self._new(self.turn.maker))
        self.answered += 1
        self.right += is_right
        self.streak = self.streak + 1 if is_right else 0
        return is_right

    @property
    def to_revisit(self) -> int:
        return sum(turn.is_repeat for turn in self.planned.values())

    def _plan(self, delay: int, turn: Turn) -> None:
        while self.answered + delay in self.planned:
            delay += 1
        self.planned[self.answered + delay] = turn

    def _new(self, maker: Maker) -> Turn:
        question = maker(self.random)
        while question in self.recent:
            question = maker(self.random)
        self.recent = [*self.recent, question][-REMEMBERED:]
        return Turn(question, maker)
