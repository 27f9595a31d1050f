"""A verdict in words and pictures, for the notebook and for a teacher's reports alike."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tensorlab.course.checking.checker import Verdict
from tensorlab.course.checking.judging.comparing import one_line
from tensorlab.course.checking.plain_data import Named, TensorData, map_leaves
from tensorlab.course.pictures import page
from tensorlab.course.pictures.comparison import comparison_html
from tensorlab.course.pictures.progress_page import STATUS_LOOKS


@dataclass
class Words:
    """Stands in a picture as plain words, with no quotation marks."""

    text: str

    def __repr__(self) -> str:
        return self.text


def _heading(name: str, status: str) -> str:
    sign, words, _ = STATUS_LOOKS[status]
    return f"{sign} `{name}`: {words}"


def verdict_text(name: str, verdict: Verdict) -> str:
    lines = [_heading(name, verdict.status).replace("`", ""), verdict.message]
    rows = dict(verdict.inputs)
    if difference := verdict.difference:
        results = {"expected": difference.expected, "yours": difference.actual}
        rows |= {label: value for label, value in results.items() if value is not None}
    lines += [f"  {label} = {one_line(value)}" for label, value in rows.items()]
    if verdict.printed:
        lines.append(f"It printed:\n{verdict.printed.rstrip()}")
    return "\n".join(filter(None, lines))


def verdict_html(name: str, verdict: Verdict, more: str = "", render: page.Render = page.inline) -> str:
    body = "".join(map(page.paragraph, verdict.diagnosis.splitlines()))
    body += "".join(map(_statement, [verdict.problem, *verdict.remarks]))
    if verdict.edge:
        body += page.paragraph(verdict.occasion)
    with suppress(Exception):  # A result can be anything at all, and the words stand without a picture.
        body += _picture(verdict, render)
    if verdict.printed:
        body += page.paragraph("It printed:") + page.code_block(verdict.printed)
    return page.callout(_heading(name, verdict.status), body + more, STATUS_LOOKS[verdict.status].colour)


def _statement(words: str) -> str:
    """An error's later lines may be a diagram, which has to keep its spacing."""
    first, _, rest = words.partition("\n")
    parts = [(page.paragraph, first), (page.code_block, rest.strip("\n"))]
    return "".join(render(part) for render, part in parts if part)


def _picture(verdict: Verdict, render: page.Render) -> str:
    difference = verdict.difference
    if difference is None:
        return ""
    inputs = {name: _drawable(value) for name, value in verdict.inputs.items()}
    if difference.expected is not None or difference.actual is not None:
        expected, yours = _drawable(difference.expected), _drawable(difference.actual)
        return comparison_html(inputs, expected, yours, difference.where, render)
    if difference.aspect == "error" and inputs:
        return comparison_html(inputs, None, Words("an error"), render=render)
    return ""


def _drawable(value: Any) -> Any:
    def convert(leaf: Any) -> Any:
        if isinstance(leaf, TensorData):
            return leaf.values
        return Words(one_line(leaf)) if isinstance(leaf, Named) else leaf

    return Words(one_line(value)) if isinstance(value, dict) else map_leaves(convert, value)
