"""`check`, `hint`, `solution` and `show_progress`: what a learner calls from a notebook."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tensorlab.course.base import definitions
from tensorlab.course.base.disk import course_folder, solutions_withheld
from tensorlab.course.base.editors import editor, on_colab, running_shell
from tensorlab.course.base.library import callers_globals
from tensorlab.course.base.naming import name_meant
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.checker import Verdict, checker_for
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.observing.observer import library_used_by
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.notebook.offers import hints_html, next_html
from tensorlab.course.notebook.renames import Renames
from tensorlab.course.notebook.reopening import globals_used, which_cell_to_run
from tensorlab.course.pictures import page
from tensorlab.course.pictures.drawing import GREY, MARK
from tensorlab.course.pictures.progress_page import passes_in_words, progress_html
from tensorlab.course.pictures.verdicts import verdict_html, verdict_text
from tensorlab.course.records.catalog import Catalog
from tensorlab.course.records.progress import Progress, checks_version, is_saved

FunctionOrName = Callable[..., Any] | str
OwnFile = str | os.PathLike[str] | None
HOW_TO_HAND_IN = 'To hand your work in, save it, and run `hand_in("Your Name")` in a new cell.'
NOT_KEPT_ON_COLAB = (
    "This counts only the checks that you have run in this session, and Colab does not keep it. Your work is "
    "the notebook itself: save it in your Drive. To hand it in, choose File > Download > Download .ipynb."
)
NOT_ATTEMPTED = {
    "predict": "Write your prediction in the function, then run this cell again.",
    "repair": "Find the fault and mend it, then run this cell again.",
}


def check(answer: FunctionOrName, *, exercises: OwnFile = None) -> None:
    """Try your function on the exercise's cases, and show the first thing that is wrong with it, if any.

    `exercises` is a file of your teacher's own exercises, if you were given one.
    """
    with never_raising():
        catalog, exercise = look_up("check", answer, exercises)
        name = exercise.name
        function = callers_globals().get(answer) if isinstance(answer, str) else answer
        if not callable(function):
            raise Unusable(f"There is no function `{name}` yet. Run the cell that defines it.")
        _warn_if_renamed(name, function)
        definition = definitions.definition_of(function, name)
        if definition and definitions.is_stub(definition, catalog.stub(exercise)):
            advice = NOT_ATTEMPTED.get(exercise.kind, "Write your answer, then run this cell again.")
            verdict = Verdict("not_attempted", advice)
        else:
            verdict = checker_for(exercise, library_used_by(function)).check(function)
            fingerprint = definitions.fingerprint(definition) if definition else ""
            if verdict.status != "passed":
                _require_earlier_cells(catalog, exercise, function, fingerprint)
            checks = checks_version(catalog.chapter(exercise.chapter))
            _progress().record_verdict(name, verdict.status, fingerprint, checks)
        facts: dict[str, object] = {"exercise": name, "status": verdict.status}
        if verdict.status == "passed":
            source = _model_answer(catalog, exercise)
            offer = page.folded("Compare with the model answer", page.code_block(source)) if source else ""
            if is_saved() and (link := next_html(catalog, _progress().entries())):
                offer, facts["next"] = offer + link, True
        else:
            offer = hints_html(
                exercise.hint_texts, _progress().hints_seen(name), _last_resort(catalog, exercise)
            )
        page.publish(
            verdict_html(name, verdict, offer, page.still),
            verdict_text(name, verdict),
            metadata={"tensorlab": facts},
        )


def hint(answer: FunctionOrName, number: int | None = None, *, exercises: OwnFile = None) -> None:
    """Show an exercise's three hints, one at a time: the idea, the tool, and the shape of the answer.

    Click for the next one, or ask for it by its number: `hint(f, 2)`. Running the cell again gives no more.
    """
    with never_raising():
        catalog, exercise = look_up("hint", answer, exercises)
        name, hints = exercise.name, exercise.hint_texts
        if not hints:
            raise Unusable(f"`{name}` has no hints.")
        if number is None:  # Outside a notebook there is nothing to click, and no Run All.
            number = 1 if running_shell() else min(_progress().hints_seen(name) + 1, len(hints))
        if not isinstance(number, int) or not 1 <= number <= len(hints):
            raise Unusable(f"The hints for `{name}` have the numbers 1 to {len(hints)}.")
        _progress().record_hints(name, number)
        seen, last_resort = min(_progress().hints_seen(name), len(hints)), _last_resort(catalog, exercise)
        own = f", exercises={str(exercises)!r}" if exercises else ""
        lines = [f"{count}. {words}" for count, words in enumerate(hints[:seen], 1)]
        lines.append(f"`hint({name}, {seen + 1}{own})` shows the next." if seen < len(hints) else last_resort)
        title = f"Hint {seen} of {len(hints)} for `{name}`"
        html = page.callout(title, hints_html(hints, seen, last_resort), MARK)
        page.publish(html, "\n".join([title.replace("`", ""), *lines]).strip())


def solution(answer: FunctionOrName, *, exercises: OwnFile = None) -> None:
    """Show an exercise's model answer, and why it works."""
    with never_raising():
        catalog, exercise = look_up("solution", answer, exercises)
        source = _model_answer(catalog, exercise)
        if not source:
            raise Unusable(f"Your teacher has kept the model answer to `{exercise.name}` back.")
        title = f"A model answer to `{exercise.name}`"
        page.publish(page.callout(title, page.code_block(source), GREY), source)


def show_progress(*, exercises: OwnFile = None) -> None:
    """Show which exercises you have passed, chapter by chapter."""
    with never_raising():
        catalog, statuses = _catalog(exercises), _progress().statuses()
        chapters = [
            (chapter.title, [(name, statuses.get(name, "not_attempted")) for name in chapter.exercises])
            for chapter in catalog.chapters
        ]
        begun = [each for each in chapters if any(status != "not_attempted" for _, status in each[1])]
        lines = [f"{title}: {passes_in_words(members, catalog.optional)}" for title, members in begun]
        words = "\n".join(lines) or "No exercise has been attempted yet."
        html = page.paragraph(words)  # A stored notebook must not go stale when another chapter changes.
        if on_colab():  # Nothing is known there of the other chapters.
            advice = page.paragraph(NOT_KEPT_ON_COLAB)
            html = progress_html(begun, advice, catalog.optional) if begun else html + advice
            words += f"\n{NOT_KEPT_ON_COLAB}"
        elif is_saved():
            advice = next_html(catalog, _progress().entries()) + page.paragraph(HOW_TO_HAND_IN)
            html = progress_html(chapters, advice, catalog.optional)
        page.publish(html, words)


@contextmanager
def never_raising() -> Iterator[None]:
    try:
        yield
        notices = _progress().notices()
    except KeyboardInterrupt:
        print("Stopped. Run the cell again when you are ready.")
        return
    except Unusable as error:
        notices = [str(error)]
    except Exception as error:
        notices = [f"The course itself went wrong here, and it is not your fault: {error!r}"]
    for notice in notices:
        page.publish(page.callout(notice, "", MARK), notice)


def _catalog(own_file: OwnFile) -> Catalog:
    return Catalog([Path(own_file)] if own_file else [])


def look_up(tool: str, answer: FunctionOrName, own_file: OwnFile) -> tuple[Catalog, Exercise]:
    catalog = _catalog(own_file)
    name = name_meant(answer, catalog.find)
    if name is None:
        raise Unusable(f"Give `{tool}` the function itself, not its result: `{tool}(f)`, not `{tool}(f(x))`.")
    if name == "<lambda>":
        raise Unusable("Write your answer with `def`, under the exercise's own name.")
    if exercise := catalog.find(name):
        return catalog, exercise
    advice = "Keep the name that the notebook gave the function."
    raise Unusable(f"There is no exercise called `{name}`.{catalog.suggestion(name)} {advice}")


def _warn_if_renamed(name: str, function: object) -> None:
    if rename := _renames.of(name, function):
        advice = f"Give the function its name back, `def {name}`, and run its cell again."
        if rename.is_certain:
            cause = f"The cell that defined `{name}` now defines `{rename.new_name}` instead."
            raise Unusable(f"{cause} Only the old `{name}` is left to check, and it is not saved. {advice}")
        cause = f"This checks the old `{name}`, from a cell that ran earlier, and not `{rename.new_name}`."
        words = f"{cause} Did you rename it? {advice}"
        page.publish(page.callout(words, "", MARK), words)


def _require_earlier_cells(catalog: Catalog, exercise: Exercise, function: object, fingerprint: str) -> None:
    """An answer is not at fault, and keeps its recorded verdict, if a cell that it needs has not been run."""
    entry = _progress().entries().get(exercise.name, {})
    has_passed = entry.get("status") == "passed"
    statements = (each for cell in catalog.chapter(exercise.chapter).cells for each in statements_of(cell))
    imported = {name for each in statements if each.imports or each.alias_of for name in each.binds}
    for name, value in globals_used(function).items():
        earlier, advice = catalog.find(name), ""
        if value is ...:
            advice = which_cell_to_run(name)
            if (
                not advice
                and has_passed
                and (earlier or name in imported or entry.get("answer") == fingerprint)
            ):
                remedy = f"Run the cell that defines it, or choose {editor().run_above}."
                advice = f"`{name}` is not defined yet. {remedy}"
        elif has_passed and earlier:
            definition = definitions.definition_of(value, name)
            if definition and definitions.is_stub(definition, catalog.stub(earlier)):
                advice = f"It uses `{name}`, which has no answer at present. Answer that one first."
        if advice:
            raise Unusable(f"`{exercise.name}` cannot be checked. {advice}")


def _last_resort(catalog: Catalog, exercise: Exercise) -> str:
    if not _model_answer(catalog, exercise):
        return ""
    return f"That was the last hint. `solution({exercise.name})` shows the model answer."


def _model_answer(catalog: Catalog, exercise: Exercise) -> str:
    if solutions_withheld(course_folder()):
        return ""
    return catalog.chapter(exercise.chapter).model_answer(exercise.name)


def _progress() -> Progress:
    return _progress_of(course_folder())


_progress_of = functools.cache(Progress)  # One for each folder, as it holds what could not be saved.
_renames = Renames()
_renames.watch()
