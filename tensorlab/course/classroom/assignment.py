"""`tensorlab hand-out`: the notebook and the sample cases that learners get for a teacher's own exercises."""

import ast
import inspect
from collections.abc import Iterator
from pathlib import Path

from tensorlab.course.base.disk import write_atomically
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import in_words
from tensorlab.course.checking.checker import checker_for
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.folder.editions import is_stamped, stamped
from tensorlab.course.folder.notebook_files import Cell, code_cell, digests, read_notebook, write_notebook
from tensorlab.course.records import samples
from tensorlab.course.records.catalog import Chapter, declarations_in

IMPORTS = """import tensorlab as torch
import tensorlab.nn.functional as F
from tensorlab import nn
from tensorlab.course import check, fresh_stub, hand_in, hint"""
PREFACE = (
    "Keep `{cases}` beside this notebook. `check` tries your answers on the sample cases in it. "
    "Grading uses further cases, so a pass here is provisional."
)
CLOSING = 'Save this notebook, and hand it in. Or pack it with `hand_in("Your Name", exercises={cases!r})`.'
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def hand_out(file: Path, folder: Path) -> Iterator[str]:
    """Yields what the teacher should know."""
    (chapter,) = declarations_in([file]).own
    exercises = list(chapter.exercises.values())
    notebook, cases = (folder / f"{chapter.name}{suffix}" for suffix in (".ipynb", samples.SUFFIX))
    if folder.resolve() == chapter.file.parent:
        raise Unusable(
            f"{folder} holds {file.name}, which learners must not get. Give -o a folder of its own."
        )
    if lacking := [each.name for each in exercises if not each.reference.__doc__]:
        raise Unusable(f"Give {in_words(lacking)} a docstring. It is the statement that learners read.")
    _require_ours(notebook, cases)
    stubs = {
        each.name: f"{_stub(chapter, each)}\n\n\ncheck({each.name}, exercises={cases.name!r})"
        for each in exercises
    }
    data = samples.to_json(exercises, stubs, chapter.source, chapter.fingerprint)
    cells = list(_cells(chapter, stubs, cases.name))
    fresh = dict(cells=cells, metadata={"kernelspec": KERNEL}, nbformat=4, nbformat_minor=5)
    write_atomically(cases, data)
    write_notebook(notebook, stamped(fresh))

    yield f"Wrote {notebook} and {cases}. Give learners both, and keep {file} for grading."
    if partly := [each.name for each in exercises if samples.is_judged_only_in_part(each)]:
        yield f"Your own tests of {in_words(partly)} are not handed out, so only grading applies them."
    if same := [each.name for each in exercises if each.kind != "predict" and not _has_more_cases(each)]:
        yield f"Grading has no further cases for {in_words(same)}. Add some with inputs= or held_back=."


def _require_ours(notebook: Path, cases: Path) -> None:
    """An earlier hand-out is replaced, unless someone has written in it."""
    if notebook.exists():
        old = read_notebook(notebook)
        if not is_stamped(old, digests(old["cells"])):
            raise Unusable(f"{notebook} has been edited. Move it, or give -o another folder.")
    if cases.exists() and b'"samples"' not in cases.read_bytes()[:100]:
        raise Unusable(f"{cases} is not an earlier hand-out's. Move it, or give -o another folder.")


def _has_more_cases(exercise: Exercise) -> bool:
    return any(case.is_further for case in checker_for(exercise).task.cases)


def _stub(chapter: Chapter, exercise: Exercise) -> str:
    if broken := chapter.stubs.get(exercise.name):
        return ast.unparse(broken)
    if exercise.kind == "repair":
        raise Unusable(
            f"{exercise.name} is a repair. Write its broken code as its first mistake, with `def`."
        )
    body = "..."
    if exercise.kind == "predict":
        checker_for(exercise).validate()
        truth = checker_for(exercise).expectations[0].result
        entries = "".join(f"        {key!r}: ...,\n" for key in truth) if isinstance(truth, dict) else ""
        body = f"return {{\n{entries}    }}" if entries else "return ..."
    return f"def {exercise.name}({', '.join(exercise.parameters)}):\n    {body}"


def _cells(chapter: Chapter, stubs: dict[str, str], cases: str) -> Iterator[Cell]:
    opening = ast.get_docstring(ast.parse(chapter.source))
    yield _text(f"# {chapter.title}", opening or "", PREFACE.format(cases=cases))
    yield code_cell(IMPORTS)
    for name, exercise in chapter.exercises.items():
        rules = " ".join(filter(None, (rule.statement for rule in exercise.rules)))
        heading = f"### Exercise: `{name}` {exercise.stars}"
        yield _text(heading, inspect.getdoc(exercise.reference) or "", rules)
        yield code_cell(stubs[name])
    yield _text("## Handing in", CLOSING.format(cases=cases))


def _text(*paragraphs: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": "\n\n".join(filter(None, paragraphs))}
