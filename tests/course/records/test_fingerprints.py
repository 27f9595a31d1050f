"""A chapter's fingerprint follows what decides verdicts, and nothing else."""

import pytest

from tensorlab.course.records.fingerprints import checks_fingerprint

SOURCE = '''"""A chapter."""
from math import floor as whole
from tensorlab.course.checking import exercise, floats, no_loops

SCALE = 2


@exercise(inputs=floats("n"), rules=[no_loops])
def scale(x, by=None):
    """Scale it."""
    return x[..., :] * whole(SCALE)  # All of it.


scale.hints("Idea.", "Tool.", "Shape.")
scale.mistake(lambda x: x + 2, "That adds.")


@scale.mistake("That squares.")
def _(x):
    return x * x


@scale.accepts
def _(result, x):
    return None if result.size < 99 else f"{result.size:>{SCALE}} is {'too'!r} many: 多 🫨"
'''


def is_changed_by(old, new):
    assert old in SOURCE
    return checks_fingerprint(SOURCE.replace(old, new)) != checks_fingerprint(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Idea.", "Think."),
        ("That adds.", "It adds."),
        ("That squares.", "It squares."),
        ("return x * x", "return x**2"),
        ("# All of it.", ""),
        ('"""Scale it."""', ""),
        ('floats("n"), ', "\n    floats('n'),\n    "),
        ("\n", "\r\n"),
        ("course.checking import", "course.checking.inputs import"),
    ],
)
def test_advice_comments_and_layout_do_not_count(old, new):
    assert not is_changed_by(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("SCALE = 2", "SCALE = 2.0"),
        ("SCALE = 2", "SCALE = '2'"),
        ("floor as", "ceil as"),
        ('floats("n")', 'floats("n m")'),
        ("[no_loops]", "[]"),
        ("* whole", "+ whole"),
        ("< 99", "<= 99"),
        ("@scale.accepts", "@scale.also"),
    ],
)
def test_cases_rules_references_and_their_helpers_count(old, new):
    assert is_changed_by(old, new)


def test_fingerprint_is_the_one_that_submissions_hold_on_every_python():
    assert checks_fingerprint(SOURCE) == "c405984c04f67175"
