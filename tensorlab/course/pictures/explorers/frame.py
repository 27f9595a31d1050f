"""What every explorer shares: controls above, then the code that they stand for, a picture and a note."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import ipywidgets as widgets
import numpy as np

from tensorlab.course.base.library import callers_library
from tensorlab.course.base.surroundings import default_settings
from tensorlab.course.base.wording import commas
from tensorlab.course.pictures import controls, page
from tensorlab.course.pictures.drawing import MARK, WRONG, Drawing
from tensorlab.course.pictures.excerpts import Index
from tensorlab.course.pictures.explorers.entries import BadEntry


@dataclass(frozen=True)
class Scene:
    code: str
    rows: Sequence[Sequence[Drawing]] = ()
    note: str = ""
    error: Exception | None = None  # The library refused, which is a lesson too.
    slider_lengths: Mapping[str, int] = field(default_factory=dict)  # In positions, by the control's name.

    def html(self, draw: Callable[[Sequence[Drawing]], str]) -> str:
        # Two lines are kept for the note, so that the picture stands still while a slider moves.
        note = f'<div style="min-height:3em">{page.paragraph(self.note)}</div>' if self.note else ""
        html = page.code_block(self.code) + controls.announcement(note)
        html += "".join(draw(row) for row in self.rows)
        if self.error is not None:
            html += page.callout(f"✗ {type(self.error).__name__}", page.code_block(str(self.error)), WRONG)
        return html

    def words(self) -> str:
        lines = [self.code, self.note, *(drawing.description for row in self.rows for drawing in row)]
        lines += [type(self.error).__name__] if self.error else []  # Its wording depends on the library.
        return "\n".join(filter(None, lines))


def execute(code: str, torch: Any, **names: Any) -> tuple[dict[str, Any], Exception | None]:
    """Run the very code that is shown. Gives the names that it bound, and the error that stopped it."""
    names["torch"] = torch
    try:
        exec(code, names)
    except Exception as error:
        return names, error
    return names, None


def counting(shape: Sequence[int], start: int = 0, step: int = 1) -> str:
    """Code for a tensor of this shape whose elements count up, so that each can be recognised."""
    if not shape:
        return f"torch.tensor({start})"
    stop = start + math.prod(shape) * step
    if step != 1:
        code = f"torch.arange({start}, {stop}, {step})"
    else:
        code = f"torch.arange({start}, {stop})" if start else f"torch.arange({stop})"
    return code if len(shape) == 1 else f"{code}.view({commas(shape)})"


def subscript(name: str, index: Index) -> str:
    return f"{name}[{commas(index)}]" if index else name


def nth_index(shape: Sequence[int], position: int) -> Index:
    """The index at a slider's position, or the last one if the tensor has shrunk."""
    return tuple(int(i) for i in np.unravel_index(min(position, math.prod(shape) - 1), tuple(shape)))


def launch(
    title: str,
    scene: Callable[..., Scene],
    inputs: dict[str, Any],
    unused: Callable[[dict[str, Any]], Collection[str]] = lambda values: (),
) -> None:
    """Show an explorer. `scene` takes the library and the controls' values; `unused` names those to hide."""
    torch, picture = callers_library(), widgets.HTML()
    heading = f"<b>Explore: {title}</b>"
    latest = ""

    def update() -> Scene:
        nonlocal latest
        values = {name: control.value for name, control in inputs.items()}
        for name, control in inputs.items():
            control.layout.display = "none" if name in unused(values) else None
        with default_settings(torch):
            shown = scene(torch, **values)
        for name, count in shown.slider_lengths.items():
            inputs[name].max = max(count - 1, 0)
        picture.value = latest = shown.html(page.inline)
        return shown

    def redraw(change: object) -> None:
        try:
            update()
        except Exception as problem:
            # Jupyter hides what a callback raises, and the old picture would look current.
            words = f"✎ {problem}" if isinstance(problem, BadEntry) else f"This cannot be drawn: {problem!r}"
            advice = controls.announcement(page.callout(words, "", MARK))
            picture.value = f'{advice}<div aria-hidden="true" style="opacity:0.35">{latest}</div>'

    try:
        first = update()
    except BadEntry as problem:
        raise ValueError(str(problem)) from None
    for control in inputs.values():
        control.observe(redraw, "value")
    panel = controls.panel([widgets.HTML(heading), controls.toolbar(list(inputs.values())), picture])
    still = f"{heading} ({page.RUN_TO_USE}){first.html(page.still)}"
    page.publish(still, f"Explore: {title}\n{first.words()}", panel)
