"""A run of `tensorlab grade`: add the files to the gradebook, run what is new, and derive the reports."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from tensorlab.course.base.disk import replace_patiently, unused_path
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.base.wording import counted
from tensorlab.course.classroom import gradescope
from tensorlab.course.classroom.gradebook import decisions, earlier, record, summary
from tensorlab.course.classroom.gradebook.examiner import Examiner
from tensorlab.course.classroom.gradebook.intake import Intake
from tensorlab.course.classroom.gradebook.jobs import Job, jobs_of
from tensorlab.course.classroom.gradebook.learners import FEEDBACK, Class, Learner
from tensorlab.course.classroom.gradebook.reports import Reports
from tensorlab.course.classroom.gradebook.results import Assessor, Result
from tensorlab.course.classroom.gradebook.store import HIDDEN, Changes, Store, changing, held_open
from tensorlab.course.classroom.people.roster import read_roster
from tensorlab.course.marking.isolation.sandbox import make_sandbox
from tensorlab.course.records.catalog import Catalog, Chapter, declarations_in, extras_of

BACKUPS = "backups"
DERIVED = ("grades.csv", "grades.json", "index.html", FEEDBACK)
Say = Callable[[str], None]


@dataclass
class Options:
    paths: Sequence[Path]
    output: Path
    chapters: Sequence[str] = ()
    rosters: Sequence[Path] = ()
    own_files: Sequence[Path] = ()
    encoding: str | None = None
    jobs: int | None = None
    for_gradescope: bool = False
    fresh: bool = False
    count_extras: bool = False


@dataclass
class Outcome:
    """The gradebook as a run leaves it."""

    group: Class
    results: list[Result]
    chapters: list[str]
    changes: Changes  # More files may be added to these.
    lines: list[str] = field(default_factory=list)  # For the teacher, once all is written.


def grade_class(options: Options, say: Say) -> None:
    with grading(options, say) as outcome:
        if options.for_gradescope:
            outcome.changes.write("results.json", gradescope.results_json(outcome.results[0]))
        noted = sum(bool(result.notes) for result in outcome.results)
        learners = counted(len(outcome.results), "learner")
        exercises = counted(len(outcome.results[0].rows), "exercise")
        outcome.lines += [
            f"The gradebook has {learners} and {exercises}; {noted} with notes.",
            f"Grades: {options.output / 'grades.csv'}\nClass page: {options.output / 'index.html'}",
        ]


@contextmanager
def grading(options: Options, say: Say) -> Iterator[Outcome]:
    """Nothing in the gradebook changes until the block ends well."""
    _require_usable(options)
    with _store_for(options, say) as store:
        run = Run(options, store)
        with changing(options.output, store) as changes:
            outcome = run.carry_out(changes)
            yield outcome
    for line in outcome.lines:
        say(line)


def _require_usable(options: Options) -> None:
    """Fail before the work, not after it."""
    output = options.output
    if output.resolve() in [path.resolve() for path in options.paths]:
        raise Unusable(f"{output} holds the submissions. Give -o a folder of its own.")
    if output.exists() and not output.is_dir():
        raise Unusable(f"{output} is a file. Give -o a folder.")
    for path in (*options.paths, *options.rosters):
        if not path.exists():
            raise Unusable(f"There is no file or folder at {path}.")
    has_gradebook = (output / record.NAME).exists() or (output / "grades.json").exists()
    if not options.paths and (options.fresh or options.for_gradescope or not has_gradebook):
        raise Unusable(f"There is nothing to grade. Give the files to add to {output}.")
    if options.for_gradescope and (output / record.NAME).exists():
        raise Unusable(f"{output} is a class's gradebook. With --gradescope, give -o a folder of its own.")
    if (output / "grades.csv").exists():
        try:
            (output / "grades.csv").open("ab").close()  # Windows refuses while a spreadsheet has it open.
        except PermissionError:
            raise held_open(output / "grades.csv") from None


@contextmanager
def _store_for(options: Options, say: Say) -> Iterator[Store]:
    """Gradescope keeps the marks itself, so each of its runs stands alone."""
    options.output.mkdir(parents=True, exist_ok=True)
    if options.for_gradescope:
        with tempfile.TemporaryDirectory(dir=options.output, prefix=HIDDEN) as folder:
            yield Store(Path(folder))
        return
    (options.output / HIDDEN).mkdir(exist_ok=True)
    lock = FileLock(options.output / HIDDEN / "lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say(f"Another run is adding to {options.output}. This one will start when that has finished.")
        lock.acquire()
    try:
        yield Store(options.output / HIDDEN)
    finally:
        lock.release()


class Run:
    def __init__(self, options: Options, store: Store) -> None:
        self.options, self.store, output = options, store, options.output
        self.lines: list[str] = []
        is_new = options.fresh or options.for_gradescope
        self._replaces_old = options.fresh or not (is_new or (output / record.NAME).exists())
        if not is_new and (output / record.NAME).exists():
            self.record = record.read(output / record.NAME)
        elif not is_new and (output / "grades.json").exists():
            self.record = earlier.record_from(output / "grades.json")
        else:
            self.record = record.Record()
        self.before = summary.earlier_grades(Path(store.folder) if is_new else output)
        self.decisions = (
            decisions.Decisions() if is_new else decisions.read_decisions(output / decisions.NAME)
        )
        self.own_files = self._own_files()
        self.catalog = Catalog(self.own_files)

    def carry_out(self, changes: Changes) -> Outcome:
        options = self.options
        chosen = self.catalog.choose(options.chapters)
        given = self._take_in()
        group = Class(self.record, self.decisions)
        hidden = [*options.paths, options.output, *options.own_files, *options.rosters]
        examiner = Examiner(self.own_files, self.store, make_sandbox(hidden))
        exercises, jobs, count = self._examine(examiner, group.learners, chosen, given)
        assessor = Assessor(self.record, self.store, self.catalog, exercises)
        results = [assessor.result_of(learner, jobs[learner]) for learner in group.learners]
        if not results:
            raise Unusable("Every file is set aside, so there is nobody to grade.")

        backup = self._back_up()
        reports = Reports(results, exercises, examiner.sandbox)
        reports.write_tables(changes)
        if not options.for_gradescope:
            changes.write(record.NAME, self.record.to_json())
            if options.fresh or not (options.output / decisions.NAME).exists():
                changes.write(decisions.NAME, decisions.BLANK)
        reports.write_pages(changes, options.output)

        news = list(summary.what_changed(self.before, results, list(exercises))) or ["No mark has changed."]
        ran = [f"Ran {counted(count, 'file')}. {examiner.sandbox.description}"] if count else []
        lines = [*summary.unsettled(group.learners, options.output), *self.lines, *backup, *ran, *news]
        return Outcome(group, results, list(exercises), changes, lines)

    def _own_files(self) -> list[Path]:
        """Those that are given, and the gradebook's copies of any that were given before."""
        given = {chapter.name: chapter.file for chapter in declarations_in(self.options.own_files).own}
        self.record.own_files |= {name: self.store.keep_exercises(file) for name, file in given.items()}
        return [given.get(name) or self.store.folder / copy for name, copy in self.record.own_files.items()]

    def _take_in(self) -> set[str]:
        """Returns the items that this run was given."""
        options = self.options
        for path in options.rosters:
            roster = read_roster(path, options.encoding)
            self.record.add_source(roster.source)
            self.lines += filter(None, [roster.notice])
        self.lines += filter(None, [self.decisions.notice])
        intake = Intake(self.record, self.store, self.catalog)
        if options.paths:
            ours = [options.output, *options.own_files, *options.rosters]
            intake.add(options.paths, options.encoding, ours, options.for_gradescope)
        return set(intake.given)

    def _examine(
        self, examiner: Examiner, learners: list[Learner], chosen: list[Chapter], given: set[str]
    ) -> tuple[dict[str, list[str]], dict[Learner, list[Job]], int]:
        """Run what is new. Returns the gradebook's exercises, each learner's files, and how many were run."""
        named = {*self.record.chapters, *(chapter.name for chapter in (*chosen, *self.catalog.own))}
        items = [self.record.items[key] for key in given]
        defined = {
            name for item in items if item.content for name in self.record.contents[item.content]["names"]
        }
        met = [] if chosen else [each for each in self.catalog.chapters if defined & each.exercises.keys()]
        possible = [chapter for chapter in self.catalog.chapters if chapter.name in named or chapter in met]
        jobs = {learner: jobs_of(learner, self.record, self.store, possible) for learner in learners}
        count = examiner.examine_all(jobs.values(), self.options.jobs)
        # With no chapters chosen, those are added that these files attempt, or failing that, that they hold.
        identities = set(map(id, items))
        ours = [job for each in jobs.values() for job in each if id(job.item) in identities]
        for chapter in met:
            names = (job.verdicts[chapter.name] for job in ours if chapter.name in job.verdicts)
            counting = set(chapter.exercises if self.options.count_extras else chapter.counted())
            if any(counting.intersection(self.store.facts(name)["exercises"]) for name in names):
                named.add(chapter.name)
        named = named or {chapter.name for chapter in met}
        graded = [chapter for chapter in possible if chapter.name in named]
        asked = extras_of(chosen or graded) if self.options.count_extras else []
        asked += self.catalog.extras_named(self.options.chapters)
        self.record.extras = list(dict.fromkeys([*self.record.extras, *asked]))
        exercises = {chapter.name: chapter.counted(self.record.extras) for chapter in graded}
        exercises |= {
            name: names for name, names in self.record.chapters_of_old.items() if name not in exercises
        }
        self.record.chapters = list(exercises)
        return exercises, jobs, count

    def _back_up(self) -> list[str]:
        """The store is left where it is. It only ever grows, so a record that is put back finds its files."""
        output = self.options.output
        present = [name for name in (*DERIVED, record.NAME, decisions.NAME) if (output / name).exists()]
        if not (self._replaces_old and {"grades.json", record.NAME} & set(present)):
            return []
        backup = unused_path(output / BACKUPS / f"{datetime.now():%Y-%m-%d-%H%M}")
        draft = self.store.folder / "drafts" / BACKUPS
        draft.mkdir()
        for name in present:
            (shutil.copytree if (output / name).is_dir() else shutil.copy2)(output / name, draft / name)
        backup.parent.mkdir(exist_ok=True)
        replace_patiently(draft, backup)
        return [f"The grades as they were are kept in {backup}."]
