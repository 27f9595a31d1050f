"""`live_plot` draws while a loop runs, and leaves one picture that does not depend on the loop's speed."""

import math
from types import SimpleNamespace

import pytest

from tensorlab.course import live_plot
from tensorlab.course.pictures import plots


def follow(values, stop=None):
    losses = []
    for step in live_plot(range(len(values)), loss=losses, xlabel="step"):
        losses.append(values[step])
        if step == stop:
            break
    return losses


def test_each_redraw_shows_the_values_so_far_and_only_the_last_picture_stays(shown, monkeypatch):
    follow([3.0, 1.0, 2.0])
    updates = []
    handle = SimpleNamespace(update=lambda forms, raw: updates.append(forms["text/plain"]))
    monkeypatch.setattr(plots, "get_ipython", lambda: True)
    monkeypatch.setattr(plots, "display", lambda *_, **__: handle)
    monkeypatch.setattr(plots, "REDRAW_SECONDS", 0)
    follow([3.0, 1.0, 2.0])
    assert [words.rpartition(": ")[2] for words in updates] == ["loss 3", "loss 1", "loss 2", ""]
    first, second = shown
    assert first.html == second.html


def test_heights_are_in_proportion_to_the_values(shown):
    follow([4.0, 1.0, 2.0, 0.0])
    line = shown[0].pictures[0].find(".//{*}svg/{*}polyline")
    downs = [float(point.split(",")[1]) for point in line.get("points").split()]
    heights = [downs[-1] - down for down in downs]
    assert [4 * height / heights[0] for height in heights] == pytest.approx([4, 1, 2, 0], abs=0.01)


def test_a_loop_that_is_left_early_is_still_drawn(shown):
    assert follow([3.0, 1.0, 2.0], stop=1) == [3.0, 1.0]
    with pytest.raises(ZeroDivisionError):
        for step in live_plot(range(3), loss=[5.0]):
            print(1 / step)
    assert [output.words.rpartition(": ")[2] for output in shown] == ["loss 1", "loss 5"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([], "loss (empty)"),
        ([0.0], "loss 0"),
        ([1.0, 1.7e308, -1.7e308, math.inf, math.nan], "loss nan (2 nan or inf left out)"),
        (list(range(5000)), "loss 5e+03"),
    ],
)
def test_any_run_of_numbers_can_be_drawn(shown, values, words):
    follow(values)
    assert shown[0].words.endswith(words)
    assert words in shown[0].drawn and len(shown[0].html) < 40_000


def test_outside_a_notebook_it_prints_one_line(capsys):
    follow([3.0, 0.25])
    assert capsys.readouterr().out == "Curves by step, which end at: loss 0.25\n"


@pytest.mark.parametrize(("series", "message"), [({}, "Name the lists"), ({"loss": 0.5}, "must be a list")])
def test_bad_arguments_are_refused_before_the_loop_starts(series, message):
    with pytest.raises(TypeError, match=message):
        live_plot(range(3), **series)
