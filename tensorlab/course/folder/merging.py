"""Bringing a chapter's new text into a learner's notebook. Their cells never move: ours change round them."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import product

from tensorlab.course.folder.editions import Edition
from tensorlab.course.folder.notebook_files import Cell, code_cell, code_of, digests, has_course_id
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.marking.answers.finding import Answer, Code
from tensorlab.course.records.catalog import Chapter

CARRIED_OVER = "# Kept by the update: `{}` uses these lines, and the lesson above has changed."


def merged(theirs: list[Cell], base: Edition, fresh: list[Cell], chapter: Chapter) -> list[Cell]:
    """Make the changes that lead from the edition `base` to `fresh`."""
    origins = origins_of(theirs, base)
    successors, unchanged = _successors(base, digests(fresh))
    places = {at: successors[origin] for at, origin in origins.items()}  # In `fresh`.
    outdated = {at for at, origin in origins.items() if origin not in unchanged}
    new = sorted(set(range(len(fresh))) - {successors[origin] for origin in unchanged})
    own = [at for at in range(len(theirs)) if at not in origins]
    for at in own:
        low = max((place for other, place in places.items() if other < at), default=0)
        high = min((place for other, place in places.items() if other > at), default=len(fresh) - 1)
        versions = (
            p for p in range(low, high + 1) if _is_version_of(theirs[at], fresh[p], p in new, chapter)
        )
        if (place := next(versions, None)) is not None:
            places[at] = place

    answered = _answered([theirs[at] for at in own], chapter)
    answered -= _answered([theirs[at] for at in outdated], chapter)  # Its stub is still there, untouched.
    new = [place for place in new if not _answered([fresh[place]], chapter) & answered]
    cells = []
    for at, cell in enumerate(theirs):
        # Ours goes first, so that a learner's edited version of it has the last word.
        while new and new[0] <= places.get(at, -1):
            cells.append(fresh[new.pop(0)])
        if at not in outdated:
            cells.append(cell)
    return _with_what_answers_need(cells + [fresh[place] for place in new], theirs, chapter)


def origins_of(theirs: list[Cell], base: Edition) -> dict[int, int]:
    """Which of a learner's cells are ours, unedited and in their order, and where each is in `base`."""
    keys, keeps_ids = digests(theirs), any(map(has_course_id, theirs))
    best: dict[tuple[int, int], tuple[int, tuple[tuple[int, int], ...]]] = {}
    for at, origin in product(reversed(range(len(keys))), reversed(range(len(base)))):
        options = [best.get(step, (0, ())) for step in ((at + 1, origin), (at, origin + 1))]
        is_pasted = keeps_ids and re.fullmatch(r"\w{8}(-\w+){4}", str(theirs[at].get("id")))  # A UUID.
        if keys[at] == base[origin] and not is_pasted:
            score, pairs = best.get((at + 1, origin + 1), (0, ()))
            options.insert(0, (score + 2 + has_course_id(theirs[at]), ((at, origin), *pairs)))
        best[at, origin] = max(options, key=lambda option: option[0])
    return dict(best.get((0, 0), (0, ()))[1])


def _successors(base: Edition, fresh: Edition) -> tuple[dict[int, int], set[int]]:
    """The place in `fresh` of each cell of `base`, or of what replaces it; and which are unchanged."""
    successors: dict[int, int] = {}
    unchanged: set[int] = set()
    for change, start, stop, new_start, new_stop in SequenceMatcher(None, base, fresh, False).get_opcodes():
        successors |= {at: max(min(new_start + at - start, new_stop - 1), 0) for at in range(start, stop)}
        if change == "equal":
            unchanged.update(range(start, stop))
    return successors, unchanged


def _is_version_of(own: Cell, ours: Cell, is_new: bool, chapter: Chapter) -> bool:
    if exercises := _answered([ours], chapter):
        return own.get("id", 0) == ours.get("id") or bool(exercises & _answered([own], chapter))
    if not is_new or own["cell_type"] != ours["cell_type"]:
        return False
    return SequenceMatcher(None, own["source"].split(), ours["source"].split(), False).ratio() > 0.5


def _answered(cells: list[Cell], chapter: Chapter) -> set[str]:
    defined = {statement.defines for cell in cells for statement in statements_of(code_of(cell))}
    return {name for name in chapter.exercises if name in defined}


def _with_what_answers_need(cells: list[Cell], theirs: list[Cell], chapter: Chapter) -> list[Cell]:
    """An answer may use a lesson's variable that has gone, or its own that a new lesson now sets."""
    before = Code(map(code_of, theirs))
    answers = {name: before.answer(name, chapter.stubs.get(name)) for name in chapter.exercises}
    attempts = [(name, answer) for name, answer in answers.items() if answer]
    for name, then in sorted(attempts, key=lambda attempt: attempt[1].point):
        after = Code(map(code_of, cells))
        now = after.answer(name, chapter.stubs.get(name))
        if now and list(_steps(now)) != list(_steps(then)):
            home = after.cell_of[now.point]
            beside = {statement.text for statement in statements_of(code_of(cells[home]))}
            lines = [each.text for each in then.program if each.cell_parses and each.text not in beside]
            if lines:
                cells.insert(home, code_cell("\n".join([CARRIED_OVER.format(name), *lines])))
    return cells


def _steps(answer: Answer) -> Iterator[str]:
    """What runs for an answer. Of an import, only the names that it needs count."""
    for statement in answer.program:
        if isinstance(node := statement.node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                if (alias.asname or alias.name.partition(".")[0]) in {*answer.needs, "torch", "*"}:
                    yield f"{getattr(node, 'module', '')} {ast.unparse(alias)}"
        else:
            yield statement.text
