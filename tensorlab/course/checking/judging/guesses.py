"""Judging a prediction: a learner's guess, written as a literal, against what the code really did."""

from typing import Any

from tensorlab.course.base.wording import in_words
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.judging.comparing import EXACT, Difference, differences, one_line
from tensorlab.course.checking.plain_data import Named, leaves, map_leaves

ROUNDING = (1e-3, 5e-4)  # A prediction may be written to three decimal places.


def as_written(value: Any) -> Any:
    """One spelling for `torch.float32`, "torch.float32" and "float32", and for 2 and 2.0."""

    def spell(leaf: Any) -> Any:
        if isinstance(leaf, Named) and leaf.kind != "other":
            return leaf.name
        if isinstance(leaf, str):
            return leaf.strip().removeprefix("torch.")
        return float(leaf) if type(leaf) is int else leaf

    return map_leaves(spell, value)


def _mispredicts(exercise: Exercise, truth: Any, guess: Any) -> bool:
    if isinstance(truth, dict) and isinstance(guess, dict) and guess.keys() == truth.keys():
        return bool(wrong_entries(exercise, truth, guess))
    whole = not any(isinstance(leaf, float) for leaf in leaves(truth))
    tolerance = exercise.tolerance or (EXACT if whole else ROUNDING)
    return any(differences(as_written(truth), as_written(guess), "it", tolerance))


def wrong_entries(exercise: Exercise, truth: Any, guess: Any) -> list[Any]:
    """The keys on which two predictions differ, if both are dicts with the same keys."""
    if not isinstance(truth, dict) or not isinstance(guess, dict) or guess.keys() != truth.keys():
        return []
    return [key for key in truth if _mispredicts(exercise, truth[key], guess[key])]


def judge_guess(exercise: Exercise, truth: Any, guess: Any) -> Difference | None:
    """Say which parts are wrong, but not what is right: that would be the whole answer."""
    if not _mispredicts(exercise, truth, guess):
        return None
    advice = "Work it through again, or run the code in a new cell and see."
    if guess is None:
        return Difference("type", "Your function returned None. Is a `return` missing?")
    if not isinstance(truth, dict):
        return Difference("values", f"{one_line(guess)} is not what happens. {advice}")
    if not isinstance(guess, dict) or guess.keys() != truth.keys():
        return Difference("type", f"Return a dict with the keys {one_line(list(truth))}.")
    keys = [one_line(key) for key in wrong_entries(exercise, truth, guess)]
    subject = f"predictions for {in_words(keys)} are" if len(keys) > 1 else f"prediction for {keys[0]} is"
    return Difference("values", f"Your {subject} not what happens. {advice}")
