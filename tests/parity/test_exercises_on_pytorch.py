"""Every exercise gives the same verdicts on PyTorch. For one chapter, add `-k 04_`."""

import torch

from tests.course import exercise_checks as checks


@checks.each_exercise
def test_right_answers_pass(exercise):
    checks.assert_right_answers_pass(exercise, torch)


@checks.each_exercise
def test_mistakes_fail_with_their_own_messages(exercise):
    checks.assert_mistakes_fail_with_their_own_messages(exercise, torch)


@checks.each_chapter
def test_answers_kept_from_trials_get_their_verdicts(chapter):
    checks.assert_trial_answers_get_their_verdicts(chapter, torch)
