"""Judging a prediction: a learner's guess, written as a literal, against what the code really did."""

import ast
import re
from typing import Any

from tensorlab.course.base.wording import in_words
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.judging.comparing import EXACT, Difference, differences, one_line
from tensorlab.course.checking.plain_data import UNFILLED, Named, leaves, map_leaves

ROUNDING = (1e-3, 5e-4)  # A prediction may be written to three decimal places.
DTYPE_ALIASES = {
    **{"half": "float16", "float": "float32", "double": "float64"},
    **{"short": "int16", "int": "int32", "long": "int64"},
}


def as_written(value: Any) -> Any:
    """One spelling for `torch.float32` and "float", for 2 and 2.0, and for "[4, 3]" and [4, 3]."""

    def spell(leaf: Any) -> Any:
        if isinstance(leaf, Named) and leaf.kind != "other":
            return leaf.name.lower()
        if isinstance(leaf, str):
            return _from_words(leaf.strip().removeprefix("torch."))
        return float(leaf) if type(leaf) is int else leaf

    return map_leaves(spell, value)


def _from_words(words: str) -> Any:
    """What a string stands for: the value as Python prints it, or else a name."""
    printed = re.fullmatch(r"(?:Size|tensor)\((.*)\)", words, re.DOTALL)
    try:
        value = ast.literal_eval(printed[1] if printed else words)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return DTYPE_ALIASES.get(words.lower(), words.lower())
    return as_written(value)


def _is_unfilled(guess: Any) -> bool:
    return any(isinstance(leaf, Named) and leaf == UNFILLED for leaf in leaves(guess))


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
    if _is_unfilled(guess) and not isinstance(guess, dict):
        return Difference("values", "Your prediction still has `...` in it. Write a value in its place.")
    if not isinstance(truth, dict):
        return Difference("values", f"{one_line(guess)} is not what happens. {advice}")
    if not isinstance(guess, dict) or guess.keys() != truth.keys():
        return Difference("type", f"Return a dict with the keys {one_line(list(truth))}.")
    unfilled = [key for key in truth if _is_unfilled(guess[key])]
    sentences = []
    if wrong := [key for key in wrong_entries(exercise, truth, guess) if key not in unfilled]:
        sentences.append(f"{_predictions_for(wrong)} not what happens. {advice}")
    if unfilled:
        others = " The rest is right." if not wrong and len(unfilled) < len(truth) else ""
        sentences.append(f"{_predictions_for(unfilled)} not filled in yet: replace each `...`.{others}")
    return Difference("values", sentences[0], remarks=tuple(sentences[1:]))


def _predictions_for(keys: list[Any]) -> str:
    listed = in_words(map(one_line, keys))
    return f"Your predictions for {listed} are" if len(keys) > 1 else f"Your prediction for {listed} is"
