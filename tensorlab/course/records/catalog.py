"""The course's chapters, and each one's exercises, stubs and model answers."""

import ast
import difflib
import functools
import json
import re
import string
import tokenize
import traceback
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tensorlab.course.base.definitions import definition_in, digest, function_in, with_helpers
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.records import samples
from tensorlab.course.records.fingerprints import FROM_WHOLE_TEXT, checks_fingerprint

_PACKAGED = Path(__file__).resolve().parents[1] / "content"
CONTENT = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).resolve().parents[3]
OPTIONAL = "(optional)"  # It ends the heading of each section and exercise that is off the core path.


@dataclass(eq=False)
class Chapter:
    """A file of exercises. A teacher's own has no notebook or model answers that we know of."""

    file: Path
    notebook: Path | None = None
    solutions: Path | None = None

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def title(self) -> str:
        words = self.name.lstrip(string.digits)
        number = self.name.removesuffix(words)
        return f"{number} {words.replace('_', ' ').strip().capitalize()}".strip()

    @functools.cached_property
    def source(self) -> str:
        try:
            with tokenize.open(self.file) as file:
                return file.read()
        except (OSError, SyntaxError, UnicodeError) as error:
            raise Unusable(f"Cannot read the exercises in {self.file}: {error}") from error

    @functools.cached_property
    def exercises(self) -> dict[str, Exercise]:
        source = self.source
        namespace: dict[str, Any] = {"__name__": f"exercises.{self.name}", "__file__": str(self.file)}
        try:
            exec(compile(source, self.file, "exec"), namespace)
        except Exception as error:
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(self.file)]
            where = f"{self.file}, line {frames[-1].lineno}" if frames else self.file
            raise Unusable(f"Cannot load {where}: {type(error).__name__}: {error}") from error
        found = {value.name: value for value in namespace.values() if isinstance(value, Exercise)}
        for exercise in found.values():
            exercise.chapter, exercise.has_further_cases = self.name, self.notebook is None
        return found

    @functools.cached_property
    def fingerprint(self) -> str:
        return checks_fingerprint(self.source)

    def has_fingerprint(self, stored: str) -> bool:
        """Whether a submission's fingerprint stands for these checks, whichever version wrote it."""
        is_same_text = stored == digest(self.source)  # The table cannot list a teacher's own files.
        return is_same_text or FROM_WHOLE_TEXT.get(stored, stored) == self.fingerprint

    @functools.cached_property
    def cells(self) -> list[str]:
        """The code of the notebook, as it is handed out."""
        return self._sources("code")

    @functools.cached_property
    def optional(self) -> set[str]:
        """The exercises that are off the core path: those whose headings say so, and the extras."""
        heading = rf"(?m)^### Exercise: `(\w+)`.*{re.escape(OPTIONAL)}$"
        marked = re.findall(heading, "\n".join(self._sources("markdown")))
        return {name for name, exercise in self.exercises.items() if exercise.extra or name in marked}

    def counted(self, extras: Container[str] = ()) -> list[str]:
        """The exercises that make up a total, with those extras that the teacher has asked for."""
        return [name for name, exercise in self.exercises.items() if not exercise.extra or name in extras]

    def _sources(self, cell_type: str) -> list[str]:
        if self.notebook is None or not self.notebook.is_file():
            return []
        cells = json.loads(self.notebook.read_text(encoding="utf-8"))["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == cell_type]

    @functools.cached_property
    def stubs(self) -> dict[str, ast.FunctionDef]:
        if self.notebook is None:
            return dict(self._broken_code())
        found = ((name, definition_in(cell, name)) for cell in self.cells[::-1] for name in self.exercises)
        return {name: stub for name, stub in found if stub}

    def _broken_code(self) -> Iterator[tuple[str, ast.FunctionDef]]:
        """With no notebook to say, a repair starts as its first known mistake."""
        for name, exercise in self.exercises.items():
            first = exercise.mistakes[0].function if exercise.kind == "repair" and exercise.mistakes else None
            if first and first.__code__.co_filename == str(self.file):
                broken = function_in(self.source, first)
                if isinstance(broken, ast.FunctionDef):
                    broken.name = name
                    yield name, broken

    @functools.cached_property
    def model_answers(self) -> str:
        """The source of the solutions; empty where they have been withheld."""
        try:
            return self.solutions.read_text(encoding="utf-8") if self.solutions else ""
        except OSError:
            return ""

    def model_answer(self, name: str) -> str:
        return with_helpers(self.model_answers, name)


class HandOut(Chapter):
    """A teacher's own chapter as learners have it."""

    @functools.cached_property
    def _stored(self) -> tuple[list[samples.Sample], str]:
        try:
            return samples.from_json(self.source)
        except (ValueError, KeyError, TypeError) as error:
            advice = "Download it again, or update the course."
            raise Unusable(f"{self.file} cannot be read as sample cases ({error}). {advice}") from error

    @functools.cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {each.name: replace(samples.exercise_of(each), chapter=self.name) for each in self._stored[0]}

    @functools.cached_property
    def fingerprint(self) -> str:
        return self._stored[1]

    @functools.cached_property
    def cells(self) -> list[str]:
        return [sample.stub for sample in self._stored[0]]

    def _broken_code(self) -> Iterator[tuple[str, ast.FunctionDef]]:
        for sample in self._stored[0]:
            if sample.settings["kind"] == "repair" and (stub := definition_in(sample.stub, sample.name)):
                yield sample.name, stub


class Catalog:
    """The chapters of the course, followed by any files of a teacher's own."""

    def __init__(self, own_files: Iterable[Path] = ()) -> None:
        self.own = [_own_chapter(file) for file in dict.fromkeys(Path(file).resolve() for file in own_files)]
        self.chapters = [*_course_chapters(CONTENT), *self.own]
        for chapter in self.own:
            if not chapter.exercises:
                raise Unusable(f"{chapter.file} declares no exercise: no function has @exercise(...).")
            if self.chapter(chapter.name) is not chapter:
                raise Unusable(f"There is a chapter called {chapter.name} already. Rename {chapter.file}.")
            for name, exercise in chapter.exercises.items():
                if (first := self.find(name)) and first is not exercise:
                    raise Unusable(f"{chapter.file}: {first.chapter} has an exercise called {name} already.")

    @property
    def exercises(self) -> dict[str, Exercise]:
        return {name: exercise for chapter in self.chapters for name, exercise in chapter.exercises.items()}

    @property
    def optional(self) -> set[str]:
        return {name for chapter in self.chapters for name in chapter.optional}

    def find(self, name: str) -> Exercise | None:
        """Look an exercise up, loading no chapter but its own."""
        likely = (chapter for chapter in self.chapters if name in chapter.source)
        return next((chapter.exercises[name] for chapter in likely if name in chapter.exercises), None)

    def stub(self, exercise: Exercise) -> ast.FunctionDef | None:
        return self.chapter(exercise.chapter).stubs.get(exercise.name)

    def chapter(self, words: str) -> Chapter:
        """The chapter that "04_broadcasting", "broadcasting", "04" or "4" stands for."""
        wanted = re.sub(r"\.(ipynb|py)$", "", words.strip().lower())
        for chapter in self.chapters:
            number, _, rest = chapter.name.lower().partition("_")
            short = (number, number.removeprefix("0"), rest) if number.isdigit() else ()
            if wanted and wanted in (chapter.name.lower(), *short):
                return chapter
        names = ", ".join(chapter.name for chapter in self.chapters)
        raise Unusable(f"There is no chapter {words!r}. The chapters are {names}.")

    def choose(self, choices: Sequence[str]) -> list[Chapter]:
        """The chapters that choices such as "1-4,7" stand for, in order. An extra stands for its chapter."""
        chosen = []
        extras = self.extras_named(choices)
        for part in (extras.get(part, part) for part in _parts_of(choices)):
            ends = part.split("-") if re.fullmatch(r"\d+ *- *\d+", part) else [part, part]
            first, last = sorted(self.chapters.index(self.chapter(end)) for end in ends)
            chosen += self.chapters[first : last + 1]
        return [chapter for chapter in self.chapters if chapter in chosen]

    def extras_named(self, choices: Sequence[str]) -> dict[str, str]:
        """The extra exercises that the choices name, each with its chapter."""
        found = (self.find(part) for part in _parts_of(choices) if part.isidentifier())
        return {exercise.name: exercise.chapter for exercise in found if exercise and exercise.extra}

    def suggestion(self, name: str) -> str:
        close = difflib.get_close_matches(name, self.exercises, n=1)
        return f" Did you mean `{close[0]}`?" if close else ""


def declarations_in(own_files: Iterable[Path]) -> Catalog:
    """A catalog for a teacher, who needs the declarations and not the samples that were made from them."""
    catalog = Catalog(own_files)
    for chapter in catalog.own:
        if isinstance(chapter, HandOut):
            raise Unusable(f"{chapter.file} has only the sample cases. Give {chapter.name}.py instead.")
    return catalog


def extras_of(chapters: Iterable[Chapter]) -> list[str]:
    return [name for chapter in chapters for name, exercise in chapter.exercises.items() if exercise.extra]


def _parts_of(choices: Sequence[str]) -> list[str]:
    return [part.strip() for choice in choices for part in choice.split(",") if part.strip()]


@functools.cache
def _course_chapters(content: Path) -> list[Chapter]:
    return [
        Chapter(file, content / "notebooks" / f"{file.stem}.ipynb", content / "solutions" / file.name)
        for file in sorted((content / "exercises").glob("[0-9]*.py"))
    ]


def _own_chapter(file: Path) -> Chapter:
    if not file.is_file():
        raise Unusable(f"There is no file of exercises at {file}.")
    return _chapter_as_of(file, file.stat().st_mtime_ns)


@functools.cache
def _chapter_as_of(file: Path, modified: int) -> Chapter:
    """`modified` is only part of the cache's key, so that an edited file is read again."""
    return HandOut(file) if file.suffix.lower() == samples.SUFFIX else Chapter(file)
