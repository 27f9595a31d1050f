"""`drill`: the widget that asks one question after another."""

from collections.abc import Sequence
from html import escape

import ipywidgets as widgets

from tensorlab.course.base.library import callers_library
from tensorlab.course.notebook.drills.practice import Practice, makers_for
from tensorlab.course.notebook.drills.questions import FORMS
from tensorlab.course.pictures import controls, page
from tensorlab.course.pictures.drawing import MARK, RIGHT, WRONG

OR_ERROR = "If it fails, write `error`."


def drill(topic: str | Sequence[str] = "mixed", seed: int | None = None) -> None:
    """Practise without end. Nothing is graded, and questions that you miss come back.

    Topics: attributes, creation, shape, indexing, strides, view or copy, broadcasting, joining, dtype,
    matmul, reductions, selection, gradient, einsum, einops, convolution. Give one, a list of them, or
    "mixed" for all the topics of chapters 1 to 11.
    """
    makers, torch = makers_for(topic), callers_library()
    title = f"Drill: {topic if isinstance(topic, str) else ', '.join(topic)}"
    # What is stored must be the same on every run, though the live questions are not.
    sample = Practice(makers, torch, seed or 0)
    question = sample.turn.question
    asked = FORMS[question.form].asked
    answer = page.paragraph(f"`{question.answer(sample.outcome)}`. {question.why}")
    still = f"<b>{escape(title)}</b> ({page.RUN_TO_USE}, for endless questions like this one)"
    still += page.paragraph(asked) + page.code_block(question.code) + page.folded("Answer", answer)
    widget = _Panel(title, Practice(makers, torch, seed)).widget
    page.publish(still, f"{title}\n{asked}\n{question.code}", widget)


class _Panel:
    """The verdict appears under the next question, so that a learner need only type and press Enter.

    No act does anything when repeated: only an answer, or Next after Show me, brings another question.
    """

    def __init__(self, title: str, practice: Practice) -> None:
        self.title, self.practice = title, practice
        self.question, self.verdict = widgets.HTML(), widgets.HTML()
        self.entry = controls.entry("your answer", "", 330)
        self.submit, self.reveal, self.skip = map(controls.button, ("Check", "Show me", "Next"))
        self.is_shown = False
        controls.on_enter(self.entry, self.check)
        self.submit.on_click(lambda button: self.check())
        self.reveal.on_click(lambda button: self.show())
        self.skip.on_click(lambda button: self.move_on() if self.is_shown else None)
        toolbar = controls.toolbar([self.entry, self.submit, self.reveal, self.skip])
        self.widget = controls.panel([self.question, toolbar, self.verdict])
        self.ask()

    def ask(self) -> None:
        self.entry.disabled = self.submit.disabled = self.reveal.disabled = self.is_shown
        self.skip.disabled = not self.is_shown
        turn = self.practice.turn
        asked, how_to_write = FORMS[turn.question.form]
        again = "Once more. " if turn.is_repeat else ""
        self.question.value = (
            f'<b>{escape(self.title)}</b><span style="float:right">{self.score()}</span>'
            + page.paragraph(f"{again}{asked} {how_to_write} {OR_ERROR}")
            + page.code_block(turn.question.code)
        )

    def score(self) -> str:
        practice, parts = self.practice, []
        if practice.answered:
            parts.append(f"{practice.right} of {practice.answered} right")
        if practice.streak > 1:
            parts.append(f"{practice.streak} in a row")
        if practice.to_revisit:
            parts.append(f"{practice.to_revisit} to revisit")
        return " · ".join(parts)

    def show(self) -> None:
        if not self.is_shown:
            self.is_shown = True
            self.settle(None)
            self.ask()

    def check(self) -> None:
        if self.is_shown or not self.entry.value.strip():
            return
        question = self.practice.turn.question
        answer = question.read(self.entry.value, self.practice.torch)
        if answer is None:
            advice = f"✎ That does not count yet. {FORMS[question.form].how_to_write} {OR_ERROR}"
            self.verdict.value = controls.announcement(page.callout(advice, "", MARK))
        else:
            self.settle(answer)
            self.move_on()

    def settle(self, answer: str | None) -> None:
        question, outcome = self.practice.turn.question, self.practice.outcome
        truth, is_right = question.answer(outcome), self.practice.mark(answer)
        if is_right:
            heading, colour = f"✓ Right: `{truth}`", RIGHT
        elif answer is None:
            heading, colour = f"The answer is `{truth}`. It will come back.", MARK
        else:
            typed = self.entry.value.strip()
            heading, colour = f"✗ It was `{truth}`, not `{typed}`. It will come back.", WRONG
        body = page.code_block(question.code) + page.paragraph(question.why)
        if outcome.error and not is_right:
            body += page.code_block(str(outcome))
        self.verdict.value = controls.announcement(page.callout(heading, body, colour))

    def move_on(self) -> None:
        self.is_shown = False
        self.entry.value = ""
        self.practice.advance()
        self.ask()
        controls.focus(self.entry)
