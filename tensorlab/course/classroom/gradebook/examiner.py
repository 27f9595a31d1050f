"""Running the files whose verdicts are not in the store yet, on every core."""

import ast
import functools
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import track

from tensorlab.course.base import definitions
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.checker import Verdict, checker_for
from tensorlab.course.classroom.gradebook.jobs import Job
from tensorlab.course.classroom.gradebook.record import Item
from tensorlab.course.classroom.gradebook.store import Store
from tensorlab.course.marking.answers.files import File, Walker
from tensorlab.course.marking.isolation.runner import Runner
from tensorlab.course.marking.isolation.sandbox import Sandbox
from tensorlab.course.marking.work import Mark, Work
from tensorlab.course.pictures import page
from tensorlab.course.pictures.verdicts import verdict_html, verdict_text
from tensorlab.course.records.catalog import Catalog, Chapter

TRIVIAL = 40  # In syntax nodes. Two people may well write the same answer of this size or less.
LONGEST_ANSWER = 8_000  # Characters that a learner's page shows.


@dataclass
class Examiner:
    """All that it takes to run a learner's files. It is sent once to each core."""

    own_files: Sequence[Path]
    store: Store
    sandbox: Sandbox
    prepared: dict[str, dict[str, Any]] = field(default_factory=dict)  # Cases and expected values.

    @functools.cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.own_files)

    def examine_all(self, learners: Iterable[list[Job]], cores: int | None) -> int:
        """Returns how many files had to be run."""
        waiting = [todo for jobs in learners if (todo := [job for job in jobs if self._lacking(job)])]
        count = min(cores or _cores(), len(waiting), 61)  # Windows cannot wait on more.
        done = self._in_processes(waiting, count) if count > 1 else map(self.examine, waiting)
        console = Console(stderr=True)
        for _ in track(done, "Grading", len(waiting), console=console, disable=not console.is_terminal):
            pass
        return sum(map(len, waiting))

    def examine(self, jobs: list[Job]) -> None:
        with Runner(self.sandbox) as runner:
            for job in jobs:
                work = Work(
                    [self._file(job.item)], self.catalog, beside=list(map(self._file, job.companions))
                )
                chapters = list(map(self.catalog.chapter, self._lacking(job)))
                marks = list(work.mark(chapters, self.sandbox, runner))
                for chapter in chapters:
                    tried = (
                        each for each in marks if each.exercise.chapter == chapter.name and _is_attempt(each)
                    )
                    rows = {mark.exercise.name: self._described(mark, work) for mark in tried}
                    self.store.keep_facts(
                        job.verdicts[chapter.name], {"exercises": rows, "notes": work.notes([])}
                    )

    def _lacking(self, job: Job) -> list[str]:
        return [chapter for chapter, name in job.verdicts.items() if not self.store.has_facts(name)]

    def _file(self, item: Item) -> File:
        return Walker(item.encoding).read(File(tuple(item.own_path)), self.store.file(item.content))

    def _described(self, mark: Mark, work: Work) -> dict[str, Any]:
        if mark.verdict.is_further:
            mark = replace(mark, verdict=_without_the_case(mark.verdict))
        name, verdict = mark.exercise.name, mark.verdict
        fingerprint = mark.answer.fingerprint if mark.answer else ""
        described = {
            "status": verdict.status,
            "message": verdict.message,
            "mistake": _mistake(mark),
            "fingerprint": fingerprint,
            "is_model_answer": fingerprint in _distinctive(self.catalog.chapter(mark.exercise.chapter)),
            "is_further": verdict.is_further,
            "text": verdict_text(name, verdict),
        }
        if verdict.status != "passed":
            code = page.code_block(work.code_of(mark)[-LONGEST_ANSWER:])
            described["html"] = verdict_html(name, verdict, code)
        return described

    def _in_processes(self, waiting: list[list[Job]], count: int) -> Iterator[None]:
        for name in {name for jobs in waiting for job in jobs for name in self._lacking(job)}:
            exercises = self.catalog.chapter(name).exercises
            self.prepared |= {key: checker_for(each).prepared() for key, each in exercises.items()}
        # By file: handing a new process much through its pipe would hang if it died on starting.
        with tempfile.TemporaryDirectory(dir=self.store.folder, prefix="examiner-") as folder:
            file = Path(folder, "pickle")
            file.write_bytes(pickle.dumps(Examiner(self.own_files, self.store, self.sandbox, self.prepared)))
            pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _leave_with_parent)
            try:
                yield from pool.map(functools.partial(_examine, file), waiting)
            except BrokenProcessPool as error:
                message = "A grading process died, perhaps for lack of memory. Try again with --jobs 1."
                raise Unusable(message) from error
            finally:
                pool.shutdown(cancel_futures=True)


def _leave_with_parent() -> None:
    """Only the first process speaks of Ctrl-C. If that one is killed, the others must not stay behind."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(1))

    def wait() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _examine(file: Path, jobs: list[Job]) -> None:
    _examiner_in(file).examine(jobs)


@functools.cache
def _examiner_in(file: Path) -> Examiner:
    examiner: Examiner = pickle.loads(file.read_bytes())
    for name, prepared in examiner.prepared.items():  # The first process has done the work on the cases.
        checker_for(examiner.catalog.exercises[name]).adopt(prepared)
    return examiner


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _without_the_case(verdict: Verdict) -> Verdict:
    """Even an error's message, or what was printed, could give the case away."""
    what = "raised an error" if verdict.status == "error" else "is wrong"
    problem = f"Your function passes the sample cases, but {what} on one that was not handed out."
    return Verdict(verdict.status, problem, verdict.diagnosis, is_further=True)


def _is_attempt(mark: Mark) -> bool:
    return mark.verdict.status != "not_attempted"


def _mistake(mark: Mark) -> str:
    verdict = mark.verdict
    if verdict.status in ("passed", "not_attempted"):
        return ""
    if verdict.diagnosis:
        return verdict.diagnosis.partition("\n")[0]
    if verdict.is_further:
        return "Passed the samples, and not a further case."
    if verdict.status == "failed":
        aspect = verdict.difference.aspect if verdict.difference else "rule"
        named = {"rule": "Broke a rule.", "inputs": "Left an input wrong.", "further": verdict.problem}
        return named.get(aspect, f"Wrong {aspect}.")
    return "Took too long." if verdict.status == "timeout" else "Raised an error, or would not run."


@functools.cache
def _distinctive(chapter: Chapter) -> set[str]:
    """The fingerprints of the model answers that are too long to be written alike by chance."""
    names = [name for name, exercise in chapter.exercises.items() if exercise.kind in ("write", "build")]
    models = (definitions.definition_in(chapter.model_answers, name) for name in names)
    return {definitions.fingerprint(model) for model in models if model and _node_count(model) > TRIVIAL}


def _node_count(definition: ast.FunctionDef) -> int:
    return sum(1 for statement in definitions.body_of(definition) for _ in ast.walk(statement))
