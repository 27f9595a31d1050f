"""What a run tells the teacher: first what they must settle, and then what has changed."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tensorlab.course.base.wording import counted, in_words
from tensorlab.course.classroom.gradebook import decisions
from tensorlab.course.classroom.gradebook.learners import Learner
from tensorlab.course.classroom.gradebook.results import Result

MOST_LISTED = 5


def earlier_grades(output: Path) -> dict[str, Any]:
    """What the teacher last saw. If that is lost, everything is news."""
    try:
        grades = json.loads((output / "grades.json").read_bytes())
        return {
            "chapters": grades["chapters"],
            "students": {each["feedback"]: each for each in grades["students"]},
        }
    except (OSError, ValueError, KeyError, TypeError):
        return {"chapters": [], "students": {}}


def unsettled(learners: Sequence[Learner], output: Path) -> Iterator[str]:
    doubtful = [learner for learner in learners if learner.unsettled]
    if not doubtful:
        return
    yield "Whose are these files? For now, they have rows of their own, and count for nobody else."
    for learner in doubtful:
        others = [each for each in learners if each.person in learner.person.candidates]
        options = [f"{each.handle} ({each.person.id})" if each.person.id else each.handle for each in others]
        could_be = f" It could be {in_words(options, 'or')}." if options else ""
        yield f"  {learner.person.name} ({learner.handle}): {learner.person.doubt}{could_be}"
        for key, item in learner.to_settle:
            yield f"    {decisions.line_that_settles(key, item.name)}"
    yield f"Add each of those lines to {output / decisions.NAME}, with a name, id or page in place of NAME."
    yield f"Then run: tensorlab grade -o {output}\n"


def what_changed(before: dict[str, Any], results: Sequence[Result], chapters: Sequence[str]) -> Iterator[str]:
    students = before["students"]
    if added := [name for name in chapters if name not in before["chapters"]]:
        yield f"Added {counted(len(added), 'chapter')}: {', '.join(added)}."
    if newcomers := [each.student for each in results if each.learner.page not in students]:
        yield f"Added {counted(len(newcomers), 'learner')}: {_some(newcomers)}."
    pages = {each.learner.page for each in results}
    if gone := [each["student"] for page, each in students.items() if page not in pages]:
        yield f"Removed {counted(len(gone), 'row')} whose files are now settled: {_some(gone)}."
    for result in results:
        if (then := students.get(result.learner.page)) and (changes := _changes(then, result)):
            yield f"{result.student}: {then['passed']} -> {result.passed} passed ({_some(changes)})."


def _changes(then: dict[str, Any], result: Result) -> list[str]:
    earlier = {row["name"]: (row["status"], row.get("mark")) for row in then["exercises"]}
    changes = []
    for row in result.rows:
        status, mark = earlier.get(row.name, ("not_attempted", None))
        if status != row.status or mark not in (None, row.mark):
            changes.append(f"{row.name} {row.mark if 0 < row.mark < 1 else row.status}")
    return changes


def _some(names: list[str]) -> str:
    more = len(names) - MOST_LISTED
    return "; ".join(names[:MOST_LISTED]) + (f"; and {more} more" if more > 0 else "")
