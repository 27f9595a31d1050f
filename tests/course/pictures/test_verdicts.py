"""How a verdict's words are laid out."""

import re

from tensorlab.course.checking import exercise, floats
from tensorlab.course.checking.checker import Checker
from tensorlab.course.pictures.verdicts import verdict_html


def test_an_errors_own_lines_keep_their_spacing_and_our_remarks_are_prose():
    def reference(x):
        raise KeyError

    def answer(x):
        raise ValueError("bad\n  a  b\nIt is so")

    verdict = Checker(exercise(inputs=floats("n"), raises=KeyError)(reference)).check(answer)
    html = verdict_html("f", verdict)
    assert re.findall(r"<pre[^>]*>(.*?)</pre>", html, re.S) == ["  a  b\nIt is so"]
    assert "It came from your line <code" in html and ">It should raise KeyError here.</p>" in html
    assert verdict.message.splitlines()[-3:] == [
        "It is so",
        r'It came from your line `raise ValueError("bad\n  a  b\nIt is so")`',
        "It should raise KeyError here.",
    ]
