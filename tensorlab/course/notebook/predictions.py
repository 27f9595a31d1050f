"""`predict`: commit to an answer, then see what the code really gives."""

import textwrap
from collections.abc import Mapping, Sequence
from html import escape

import ipywidgets as widgets

from tensorlab.course.base.library import callers_library
from tensorlab.course.notebook import outcomes
from tensorlab.course.pictures import controls, page
from tensorlab.course.pictures.drawing import RIGHT, WRONG

QUESTION = "<b>Predict:</b> what does this give?"


def predict(code: str, choices: Sequence[str] | Mapping[str, str], why: str) -> None:
    """Ask what some code gives. Running it decides which choice is right; nothing is graded.

    The code sees only torch, nn, np and math. Choices are results ("[4, 3]", "float32", "RuntimeError"),
    or a dict from the words on each button to the result that they stand for.
    """
    code = textwrap.dedent(code).strip()
    meanings = dict(choices) if isinstance(choices, Mapping) else {str(c): c for c in choices}
    outcome = outcomes.run(code, callers_library())
    right = [words for words, meaning in meanings.items() if outcome.matches(str(meaning))]
    if len(right) != 1:
        raise ValueError(f"Exactly one choice must be right, but {len(right)} are. The code gives {outcome}")

    why = " ".join(why.split())
    explanation = page.code_block(str(outcome)) + page.paragraph(why)
    question = QUESTION + page.code_block(code)
    options = "".join(f"<li>{escape(words)}</li>" for words in meanings)
    still = f"{QUESTION} ({page.RUN_TO_USE}){page.code_block(code)}<ul>{options}</ul>"
    still += page.folded("Answer", explanation)
    words = f"Predict:\n{code}\nChoices: {' | '.join(meanings)}\nAnswer: {right[0]}\n{why}"
    page.publish(still, words, _widget(question, list(meanings), right[0], explanation))


def _widget(question: str, choices: list[str], right: str, explanation: str) -> widgets.Widget:
    buttons = {words: controls.button(words.replace("`", "")) for words in choices}
    verdict = widgets.HTML()

    def commit(chosen: widgets.Button) -> None:
        if verdict.value:
            return
        _mark(buttons[right], "✓", RIGHT)
        if chosen is buttons[right]:
            callout = page.callout("✓ Right. It gives:", explanation, RIGHT)
        else:
            _mark(chosen, "✗", WRONG)
            callout = page.callout("✗ Not this time. It gives:", explanation, WRONG)
        verdict.value = controls.announcement(callout)

    for button in buttons.values():
        button.add_class("tensorlab-choice").on_click(commit)
    return controls.panel([widgets.HTML(question), controls.toolbar(list(buttons.values())), verdict])


def _mark(button: widgets.Button, sign: str, colour: str) -> None:
    button.description = f"{sign} {button.description}"
    button.style.button_color = colour + "44"  # Translucent, to suit either theme.
