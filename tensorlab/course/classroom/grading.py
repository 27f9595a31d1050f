"""A run of `tensorlab grade`: find the learners, mark each one's work, and write the reports."""

import functools
import multiprocessing
import os
import pickle
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.checker import checker_for
from tensorlab.course.classroom import gradescope, reports
from tensorlab.course.classroom.learners import Learner, gather, platform_name
from tensorlab.course.classroom.results import Result, assess
from tensorlab.course.classroom.roster import apply_roster, read_roster
from tensorlab.course.marking.answers.files import Walker
from tensorlab.course.marking.isolation.sandbox import Sandbox, make_sandbox
from tensorlab.course.marking.work import Work
from tensorlab.course.records.catalog import Catalog, Chapter


@dataclass
class Options:
    paths: Sequence[Path]
    output: Path
    chapters: Sequence[str] = ()
    roster: Path | None = None
    own_files: Sequence[Path] = ()
    encoding: str | None = None
    jobs: int | None = None
    for_gradescope: bool = False


@dataclass
class Marker:
    """All that it takes to grade a learner. It is sent once to each core."""

    options: Options
    chapter_names: list[str]
    sandbox: Sandbox
    prepared: dict[str, dict[str, Any]]  # Each exercise's cases and expected values.

    def adopt_prepared(self) -> None:
        """Spare this process the work on the cases that the first one has done."""
        for chapter in self.chapters:
            for name, exercise in chapter.exercises.items():
                checker_for(exercise).adopt(self.prepared[name])

    @functools.cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.options.own_files)

    @functools.cached_property
    def chapters(self) -> list[Chapter]:
        return [self.catalog.chapter(name) for name in self.chapter_names]

    def grade(self, learner: Learner, page: str) -> Result:
        work = Work(learner.files(), self.catalog)
        marks = list(work.mark(self.chapters, self.sandbox))
        result = assess(learner, work, marks, page)
        reports.write_learners_page(self.options.output, result, marks)
        if self.options.for_gradescope:
            gradescope.write_results(self.options.output / "results.json", result, marks)
        return result


def grade_class(options: Options) -> Iterator[str]:
    """Do it all, yielding what the teacher should be told."""
    catalog = Catalog(options.own_files)
    chosen = catalog.choose(options.chapters)
    roster = read_roster(options.roster, options.encoding) if options.roster else None
    if roster and roster.notice:
        yield roster.notice
    reports.require_usable(options.output, options.paths)
    ours = [options.output, *options.own_files, *filter(None, [options.roster])]
    walker = Walker(options.encoding, [path.resolve() for path in ours], is_platform_name=platform_name)
    with tempfile.TemporaryDirectory(prefix="tensorlab-class-") as store:
        learners = gather(options.paths, walker, catalog, Path(store), options.for_gradescope)
        if not options.for_gradescope:
            _require_submissions(learners)
        learners = apply_roster(learners, roster.people) if roster else learners
        learners.sort(key=lambda learner: (learner.name.casefold(), learner.platform_id))
        chapters = chosen or _attempted_by_anyone(learners, catalog)
        sandbox = make_sandbox([*options.paths, *ours, Path(store)])
        yield sandbox.description
        exercises = [exercise for chapter in chapters for exercise in chapter.exercises.values()]
        prepared = {exercise.name: checker_for(exercise).prepared() for exercise in exercises}
        marker = Marker(options, [chapter.name for chapter in chapters], sandbox, prepared)
        results = _with_progress_bar(_results(marker, learners, Path(store)), len(learners))
        summary = reports.write_class(options.output, results, chapters, sandbox)
    yield summary


def _with_progress_bar(results: Iterable[Result], count: int) -> Iterable[Result]:
    console = Console(stderr=True)
    return track(results, "Grading", count, console=console, disable=not console.is_terminal)


def _require_submissions(learners: list[Learner]) -> None:
    files = [entry.file for learner in learners for entry in learner.entries]
    if all(len(file.parts) == 1 and file.is_empty_folder for file in files):
        raise Unusable("\n".join(file.complaint for file in files))


def _attempted_by_anyone(learners: list[Learner], catalog: Catalog) -> list[Chapter]:
    """Or, if nobody attempted anything, the chapters that were handed in."""
    attempted: set[Chapter] = set()
    met: set[Chapter] = set()
    for learner in learners:
        if len(attempted) < len(catalog.chapters):
            work = Work(learner.files(), catalog)
            attempted.update(work.chapters_attempted())
            met.update(work.chapters_met())
    return [chapter for chapter in catalog.chapters if chapter in (attempted or met)]


def _results(marker: Marker, learners: list[Learner], store: Path) -> Iterator[Result]:
    pages = reports.page_names(learners)
    jobs = min(marker.options.jobs or _cores(), len(learners), 61)  # Windows cannot wait on more.
    if jobs == 1:
        yield from map(marker.grade, learners, pages)
        return
    # By file: handing a new process much through its pipe would hang if it died on starting.
    file = store / "marker"
    file.write_bytes(pickle.dumps(marker))
    try:
        with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
            yield from pool.map(functools.partial(_grade, file), learners, pages)
    except BrokenProcessPool as error:
        message = "A grading process died, perhaps for lack of memory. Try again with --jobs 1."
        raise Unusable(message) from error


def _grade(marker_file: Path, learner: Learner, page: str) -> Result:
    return _marker_in(marker_file).grade(learner, page)


@functools.cache
def _marker_in(file: Path) -> Marker:
    marker: Marker = pickle.loads(file.read_bytes())
    marker.adopt_prepared()
    return marker


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
