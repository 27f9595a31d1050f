"""The widgets that explorers, predictions and drills share, sized to fit a narrow window.

Colab has ipywidgets 7, so only what versions 7 and 8 share may be used, here and in every explorer.
"""

import time
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from tensorlab.course.pictures.drawing import GREY
from tensorlab.course.pictures.page import MONOSPACE

KEY_TO_TEXT_SECONDS = 2  # Text that comes later than this was not sent by that key.
WHOLE_LABEL = {"description_width": "initial"}
FOCUS = "var(--jp-brand-color1, #1976d2)"
STYLE = f"""<style>
.tensorlab-panel {{ border: 1px solid {GREY}55; border-radius: 8px; padding: 8px 12px; max-width: 860px }}
.tensorlab-panel .widget-html-content {{ line-height: 1.5; min-width: 0; font-size: 14px }}
.tensorlab-panel .widget-text input, .tensorlab-choice {{ font-family: {MONOSPACE} }}
.tensorlab-panel .jupyter-button {{ border-radius: 5px; border: 1px solid {GREY}88 }}
.tensorlab-panel :is(button, .noUi-handle):focus-visible {{ outline: 2px solid {FOCUS} !important }}
.tensorlab-panel .widget-dropdown > select {{ appearance: auto; background-image: none; padding-right: 4px }}
.tensorlab-panel .widget-readout {{ min-width: 44px; text-align: left }}
.tensorlab-choice {{ white-space: pre-wrap; text-align: left; line-height: 1.4 !important }}
.tensorlab-panel .tensorlab-choice {{ padding: 6px 12px }}
</style>"""


def panel(children: Sequence[widgets.Widget]) -> widgets.VBox:
    box = widgets.VBox([*children, widgets.HTML(STYLE, layout={"display": "none"})])
    return box.add_class("tensorlab-panel")


def toolbar(children: Sequence[widgets.Widget]) -> widgets.Box:
    return widgets.Box(list(children), layout={"flex_flow": "row wrap", "grid_gap": "4px 12px"})


def announcement(html: str) -> str:
    """HTML that a screen reader reads out when it appears."""
    return f'<div role="status">{html}</div>'


def entry(label: str, value: object, width: int = 170) -> widgets.Text:
    return widgets.Text(str(value), description=label, style=WHOLE_LABEL, layout={"width": f"{width}px"})


def on_enter(text: widgets.Text, action: Callable[[], None]) -> None:
    """Call `action` when Enter is pressed, with all of the text: never for a part, or on leaving the box.

    The browser reports the key first and the changed text straight after it, so the key only arms the action.
    If the text had arrived before, because the box was left, no change follows and a second Enter acts.
    """
    text.continuous_update = False
    armed_at: float | None = None

    def act() -> None:
        nonlocal armed_at
        armed_at = None
        action()

    def receive_text(change: object) -> None:
        nonlocal armed_at
        if text.value and armed_at is not None and time.monotonic() - armed_at < KEY_TO_TEXT_SECONDS:
            act()
        armed_at = None

    def receive_key(widget: object, message: dict[str, Any], buffers: object) -> None:
        nonlocal armed_at
        if message.get("event") == "submit":
            if text.value and armed_at is not None:
                act()
            armed_at = time.monotonic()  # Whatever came before, text may follow this key.

    text.on_msg(receive_key)
    text.observe(receive_text, "value")


def focus(text: widgets.Text) -> None:
    text.send({"do": "focus"})  # What `focus()` sends. ipywidgets 7 lacks the method, and ignores this.


def menu(label: str, options: Sequence[Any], value: Any) -> widgets.Dropdown:
    if value not in options:
        raise ValueError(f"{label} must be one of {', '.join(map(str, options))}, not {value!r}.")
    return widgets.Dropdown(
        options=[(str(option), option) for option in options],
        value=value,
        description=label,
        style=WHOLE_LABEL,
        layout={"width": "max-content"},
    )


def slider(label: str, value: int, high: int = 100) -> widgets.IntSlider:
    return widgets.IntSlider(value, 0, high, description=label, style=WHOLE_LABEL, layout={"width": "290px"})


def slider_over(label: str, options: Sequence[float], value: float) -> widgets.SelectionSlider:
    return widgets.SelectionSlider(
        options=options, value=value, description=label, style=WHOLE_LABEL, layout={"width": "290px"}
    )


def switch(label: str, value: bool) -> widgets.Checkbox:
    return widgets.Checkbox(value, description=label, indent=False, layout={"width": "max-content"})


def button(words: str) -> widgets.Button:
    return widgets.Button(description=words, layout={"width": "auto", "height": "auto", "max_width": "100%"})
