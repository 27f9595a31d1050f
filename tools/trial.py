"""Try the checks on answers that were written from the statements alone.

python -m tools.trial statements OUT.md     write the code exercises as a learner sees them, without cases
python -m tools.trial run FOLDER            check each answer, and list those that got the wrong verdict
    --pytorch  with `import torch`

An answer file is plain Python that starts with `import tensorlab as torch`. Its functions are named
`<exercise>__wrong_<anything>` or `<exercise>__right_<anything>`, and each docstring says why. They may use
the imports and functions of the notebooks, and may call other exercises, which stand for the model answers.
"""

import argparse
import ast
import importlib
import json
import linecache
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

import tensorlab
from tensorlab.course.base.definitions import parse
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.checker import Verdict, checker_for
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.observing.observer import observe
from tensorlab.course.checking.plain_data import Run
from tensorlab.course.pictures.verdicts import verdict_text
from tensorlab.course.records.catalog import Catalog, Chapter

LIBRARY_IMPORT = "import tensorlab as torch"
ANSWER_NAME = re.compile(r"(\w+?)__(wrong|right)(_\w*)?")
COMMON_TERMS = "### What every exercise assumes"
WANTED = {"wrong": 3, "right": 2}  # Answers to each exercise, in a full trial.


@dataclass
class Answer:
    file: Path
    name: str
    exercise: Exercise
    is_right: bool
    why: str
    function: Callable[..., Any]
    names: dict[str, Any]  # Its file's globals.

    def verdict(self) -> Verdict:
        return checker_for(self.exercise, self.names["torch"]).judge(self._observed())

    def never_runs(self) -> bool:
        return all(observation.failure for observation in self._observed().observations)

    def _observed(self) -> Run:
        library, model = self.names["torch"], self.names[self.exercise.name]
        self.names[self.exercise.name] = self.function  # As in a notebook, so that it can call itself.
        try:
            return observe(self.function, checker_for(self.exercise, library).task, library)
        finally:
            self.names[self.exercise.name] = model


def statements() -> str:
    """Each code exercise's Markdown cell and stub, and the terms that hold for all of them."""
    parts = []
    for chapter in Catalog().chapters:
        assert chapter.notebook
        cells = json.loads(chapter.notebook.read_text(encoding="utf-8"))["cells"]
        parts.append(f"# Chapter {chapter.title}")
        for text, following in pairwise("".join(cell["source"]) for cell in cells):
            heading = re.search(r"^### Exercise: `(\w+)`", text, re.MULTILINE)
            if heading and chapter.exercises[heading[1]].kind != "predict":
                parts += [text, f"```python\n{following}\n```", "---"]
            elif text.startswith(COMMON_TERMS):
                parts += [text, "---"]
    return "\n\n".join(parts) + "\n"


def answers_in(file: Path, library: ModuleType = tensorlab) -> Iterator[Answer]:
    source = file.read_text(encoding="utf-8")
    if LIBRARY_IMPORT not in source:
        raise Unusable(f"{file} should start with `{LIBRARY_IMPORT}`.")
    catalog, names = Catalog(), dict(_notebook_names(library))
    try:
        for statement in _statements_of(source, str(file), library):
            _run(statement, str(file), names)
            if isinstance(statement, ast.FunctionDef) and (match := ANSWER_NAME.fullmatch(statement.name)):
                exercise = catalog.find(match[1])
                if exercise is None:
                    raise Unusable(f"There is no exercise `{match[1]}`.{catalog.suggestion(match[1])}")
                why = ast.get_docstring(statement) or ""
                yield Answer(file, match[0], exercise, match[2] == "right", why, names[match[0]], names)
    except Exception as error:
        raise Unusable(f"Cannot load {file}: {error}") from error


@cache
def _notebook_names(library: ModuleType) -> dict[str, Any]:
    """What a learner who has solved everything else can call."""
    everything: dict[str, Any] = {}
    for chapter in Catalog().chapters:
        names: dict[str, Any] = {"__name__": "answers", "torch": library, "nn": library.nn}
        for statement in _lesson_helpers(chapter):
            _run(statement, f"<{chapter.name}>", names)
        for statement in _statements_of(chapter.model_answers, str(chapter.solutions), library):
            _run(statement, str(chapter.solutions), names)
        everything |= names
    return everything | {"F": library.nn.functional}


def _lesson_helpers(chapter: Chapter) -> Iterator[ast.stmt]:
    for tree in filter(None, map(parse, chapter.cells)):
        for statement in tree.body:
            is_helper = isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef)
            if is_helper and ast.unparse(statement) != LIBRARY_IMPORT:
                yield statement


def _statements_of(source: str, filename: str, library: ModuleType) -> list[ast.stmt]:
    source = re.sub(r"\b(import|from) tensorlab\b(?!\.course)", rf"\1 {library.__name__}", source)
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    return ast.parse(source, filename).body


def _run(statement: ast.stmt, filename: str, names: dict[str, Any]) -> None:
    exec(compile(ast.Module([statement], []), filename, "exec"), names)


def report(answers: list[Answer]) -> bool:
    """Print each answer that is misjudged, and then the shares. Return whether there was none."""
    judged = [(answer, answer.verdict()) for answer in answers]
    summary = []
    for is_right, title in ((False, "Wrong answers that pass"), (True, "Right answers that fail")):
        group = [(answer, verdict) for answer, verdict in judged if answer.is_right == is_right]
        misjudged = [pair for pair in group if (pair[1].status == "passed") != is_right]
        for answer, verdict in misjudged:
            print(f"{answer.file.name}: {answer.name}")
            print(textwrap.indent(f"{answer.why}\n{verdict_text(answer.exercise.name, verdict)}\n", "    "))
        summary.append(
            f"{title}: {len(misjudged)} of {len(group)} ({len(misjudged) / (len(group) or 1):.1%})"
        )
    print(*summary, *_cautions(judged), sep="\n")
    return all((verdict.status == "passed") == answer.is_right for answer, verdict in judged)


def _cautions(judged: list[tuple[Answer, Verdict]]) -> Iterator[str]:
    """What would make the shares look better than they are."""
    raised = [answer for answer, verdict in judged if not answer.is_right and verdict.status == "error"]
    if broken := [answer.name for answer in raised if answer.never_runs()]:
        yield f"Wrong answers that raise on every case, and so test little: {', '.join(broken)}"
    counts = Counter((answer.exercise.name, "right" if answer.is_right else "wrong") for answer, _ in judged)
    code = [name for name, exercise in Catalog().exercises.items() if exercise.kind != "predict"]
    short = [name for name in code if any(counts[name, kind] < wanted for kind, wanted in WANTED.items())]
    if short:
        yield f"Exercises with fewer than three wrong answers and two right ones: {len(short)} of {len(code)}"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.trial", usage=__doc__)
    commands = parser.add_subparsers(dest="command", required=True, prog=parser.prog)
    commands.add_parser("statements").add_argument("out", type=Path)
    command = commands.add_parser("run")
    command.add_argument("folder", type=Path)
    command.add_argument("--pytorch", action="store_true")
    options = parser.parse_args(arguments)
    try:
        if options.command == "statements":
            options.out.write_text(statements(), encoding="utf-8")
            return 0
        library = importlib.import_module("torch") if options.pytorch else tensorlab
        files = [options.folder] if options.folder.is_file() else sorted(options.folder.rglob("*.py"))
        answers = [answer for file in files for answer in answers_in(file, library)]
        if not answers:
            raise Unusable(f"There are no answers in {options.folder}.")
        return 0 if report(answers) else 1
    except (Unusable, OSError) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
