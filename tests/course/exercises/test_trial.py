"""The tool for blind trials of the checks."""

import re

import pytest

from tests.course.exercise_checks import EXERCISES
from tools import trial

ANSWERS = '''import tensorlab as torch

def double__right_sum(x):
    """Twice is once and once more."""
    return x + x

def double__right_mislabelled(x):
    """It is said to be right."""
    return x + 2

def double__wrong_mislabelled(x):
    """It is said to be wrong."""
    return 2 * x

def double__wrong_broken(x):
    """It never runs."""
    return y

def nested_shape__wrong_calls_itself(data):
    """It would pass if the inner call went to the model answer."""
    if not isinstance(data, list):
        return [] if data in (7, 2.5) else nested_shape([])
    return [len(data), *nested_shape(data[0])] if data else [0]

def decode_text__right_on_an_earlier_answer(codes, vocabulary):
    """It uses another exercise, and a function of a lesson."""
    assert taxi_loss(4) == 0
    return "".join(vocabulary[code] for code in (double(codes) // 2).tolist())
'''


def test_statements_hold_every_code_exercise_and_nothing_of_its_check(tmp_path):
    assert trial.main(["statements", str(tmp_path / "out.md")]) == 0
    text = (tmp_path / "out.md").read_text(encoding="utf-8")
    code = [exercise for exercise in EXERCISES if exercise.kind != "predict"]
    assert re.findall(r"### Exercise: `(\w+)`", text) == [exercise.name for exercise in code]
    assert all(f"def {exercise.name}(" in text for exercise in code)
    assert trial.COMMON_TERMS in text
    assert "@exercise" not in text and not any(exercise.hint_texts[2] in text for exercise in code[:5])


def test_run_lists_the_misjudged_answers_and_their_shares(tmp_path, capsys):
    (tmp_path / "answers.py").write_text(ANSWERS, encoding="utf-8")
    assert trial.main(["run", str(tmp_path)]) == 1
    printed = capsys.readouterr().out
    listed = re.findall(r"^answers.py: (\w+)", printed, re.MULTILINE)
    assert listed == ["double__wrong_mislabelled", "double__right_mislabelled"]
    assert "It is said to be right." in printed and "That adds 2" in printed
    assert "Wrong answers that pass: 1 of 3 (33.3%)\nRight answers that fail: 1 of 3 (33.3%)" in printed
    assert "test little: double__wrong_broken\n" in printed


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("import tensorlab as torch\ndef doubel__wrong_a(x): pass", "Did you mean `double`?"),
        ("import tensorlab as torch\ndef (", "Cannot load"),
        ("def double__wrong_a(x): pass", "should start with"),
        ("import tensorlab as torch", "There are no answers"),
    ],
)
def test_unusable_file_is_refused(tmp_path, capsys, source, complaint):
    (tmp_path / "answers.py").write_text(source, encoding="utf-8")
    assert trial.main(["run", str(tmp_path)]) == 2
    assert complaint in capsys.readouterr().err
