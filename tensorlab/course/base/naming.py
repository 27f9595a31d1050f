"""Which exercise a learner means by `check(f)`. The notebook and a replay of it both ask here."""

import dis
from collections.abc import Callable
from types import FrameType

from tensorlab.course.base.library import callers_frame


def name_meant(answer: object, is_exercise: Callable[[str], object]) -> str | None:
    """The name that the caller holds it under, which outranks its own: a decorator may have changed that."""
    if isinstance(answer, str):
        return answer
    own, frame = getattr(answer, "__name__", None), callers_frame()
    if frame is not None and callable(answer):
        variables = (frame.f_globals | dict(frame.f_locals)).items()
        holders = [name for name, value in variables if value is answer and is_exercise(name)]
        if len(holders) > 1:  # One function answers two exercises.
            holders = _last_read(frame, holders) or [name for name in holders if name == own] or holders
        if holders:
            return holders[0]
    return own if isinstance(own, str) else None


def _last_read(frame: FrameType, names: list[str]) -> list[str]:
    done = (step for step in dis.get_instructions(frame.f_code) if step.offset < frame.f_lasti)
    return [step.argval for step in done if step.opname.startswith("LOAD") and step.argval in names][-1:]
