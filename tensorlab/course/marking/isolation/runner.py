"""The grader's side of a worker: it sends answers, keeps watch, and replaces a worker that is lost."""

import itertools
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.checker import Checker, Verdict, timeout_verdict
from tensorlab.course.checking.judging.trials import explain, origin
from tensorlab.course.checking.observing.deadline import LONGEST_TICK, PATIENCE
from tensorlab.course.marking.answers.finding import Answer
from tensorlab.course.marking.isolation.confinement import LARGEST_WRITTEN_FILE, MEMORY
from tensorlab.course.marking.isolation.sandbox import Sandbox
from tensorlab.course.marking.isolation.wire import (
    LONGEST_REPLY,
    READY,
    Job,
    Opening,
    Reply,
    Step,
    decode_object,
)

STARTING_SECONDS = 60
GRACE_SECONDS = 3  # For the worker to stop an answer itself, before it is killed.
WATCH_SECONDS = 0.05  # Between looks at a worker's memory and threads.
MOST_THREADS = 64  # In all its processes together.
READ = b""  # A request for a line. Any other is something to send.
GARBLED = "Your function interfered with the checker, so its result could not be read."


class WorkerLost(Exception):
    """The worker died, hung or broke a limit."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


class Runner:
    """Checks one learner's answers, in one worker for as long as that lasts."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._worker: Worker | None = None
        self._numbers = itertools.count()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_worker()

    def check(self, checker: Checker, answer: Answer, modules: dict[str, str]) -> tuple[Verdict, bool]:
        """The verdict, and whether all of the answer's program ran without an error."""
        checker.validate()
        program = [statement.text for statement in answer.program]
        position = len(program) - 1 - answer.program[::-1].index(answer.definition)
        job = Job(next(self._numbers), checker.task, program, position, answer.imports, modules)
        is_fresh = self._worker is None
        self._worker = self._worker or Worker(self._sandbox)
        try:
            reply = self._worker.carry_out(job)
            verdict = judge_reply(checker, reply)
        except WorkerLost as lost:
            self._end_worker()
            if is_fresh or lost.verdict.status == "timeout":
                return lost.verdict, True
            return self.check(checker, answer, modules)  # An earlier answer may have been to blame.
        if reply.spoiled or verdict.status == "timeout":
            self._end_worker()
        return verdict, reply.load_failure is None

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.kill()
        self._worker = None


def judge_reply(checker: Checker, reply: Reply) -> Verdict:
    run, failure = reply.run, reply.load_failure
    if run is None:
        if failure is None:
            return Verdict("error", GARBLED)
        return Verdict("error", f"Your function would not load: {explain(failure)}", remarks=origin(failure))
    try:
        if not run.timed_out and len(run.work) != len(checker.task.probes):
            raise ValueError("some probes are missing")
        verdict = checker.judge(run)
    except Exception as error:  # A reply can have the right types, and still make no sense.
        raise WorkerLost(Verdict("error", GARBLED)) from error
    if failure and verdict.status != "passed":
        verdict.remarks += (
            f"It needs other code of yours, which raised {explain(failure)}",
            *origin(failure),
        )
    return verdict


class Worker:
    def __init__(self, sandbox: Sandbox) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="tensorlab-", ignore_cleanup_errors=True)
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = psutil.Popen(
            sandbox.command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            cwd=self._scratch.name,
            env=sandbox.variables(self._scratch.name),
            start_new_session=True,
        )
        self.last_wait = 0.0  # What the last line cost, in seconds of processor time.
        self._is_fresh = True
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._converse, daemon=True).start()

    def carry_out(self, job: Job) -> Reply:
        self.prepare(job)
        reply = self.receive(job.task.time_limit)
        if not isinstance(reply, Reply) or reply.number != job.number:
            raise WorkerLost(Verdict("error", GARBLED))
        return reply

    def prepare(self, job: Job | Opening) -> None:
        """Send a job, and wait for what is not the learner's time: starting, and importing libraries."""
        is_fresh, self._is_fresh = self._is_fresh, False
        self.send(job)
        too_slow = Verdict("error", "An import that your function needs never finished.")
        if self._next_line(STARTING_SECONDS, too_slow) != READY:
            self._stderr.seek(0)
            if is_fresh and (stderr := self._stderr.read().decode(errors="replace")):
                raise Unusable(f"The process that runs answers would not start:\n{stderr}")
            raise WorkerLost(Verdict("error", "An import that your function needs ended the process."))

    def send(self, message: Job | Opening | Step) -> None:
        self._requests.put(pickle.dumps(message))

    def receive(self, seconds: float) -> object:
        """The next message, or None when the worker is ready for more."""
        line = self._next_line(seconds, timeout_verdict(seconds))
        if not line:
            raise WorkerLost(Verdict("error", "Your function crashed Python, or ended it."))
        self._enforce_file_size()
        try:
            return None if line == READY else json.loads(line, object_hook=decode_object)
        except Exception as error:
            raise WorkerLost(Verdict("error", f"{GARBLED} Or it returned far too much.")) from error

    def kill(self) -> None:
        family = self._family()
        if sys.platform != "win32":
            _quietly(lambda: os.killpg(self._process.pid, signal.SIGKILL))
        for member in family:
            _quietly(member.kill)
        self._process.wait()
        self._requests.put(None)
        self._stderr.close()
        self._scratch.cleanup()

    def _converse(self) -> None:
        """On a thread of its own, as a pipe may block and Windows cannot poll one."""
        jobs, replies = self._process.stdin, self._process.stdout
        while (request := self._requests.get()) is not None:
            if request == READ:
                self._lines.put(replies.readline(LONGEST_REPLY))
                continue
            with suppress(OSError):  # It has died, which the next line will show.
                jobs.write(request)
                jobs.flush()
        _quietly(jobs.close)
        replies.close()

    def _next_line(self, seconds: float, too_slow: Verdict) -> bytes:
        """Wait until the worker has had this much processor time, or far longer on the clock."""
        self._requests.put(READ)
        processor = clock = 0.0
        before: dict[int, float] = {}
        looked = time.monotonic()
        try:
            while processor < seconds + GRACE_SECONDS and clock < seconds * PATIENCE + GRACE_SECONDS:
                try:
                    return self._lines.get(timeout=WATCH_SECONDS)
                except queue.Empty:
                    used = self._enforce_limits()  # Most lines come before the first look, which is costly.
                    # Process by process, so that one which a look missed is not charged its whole life again.
                    processor += sum(max(now - before.get(pid, now), 0) for pid, now in used.items())
                    before |= used
                finally:
                    clock += min(time.monotonic() - looked, LONGEST_TICK)
                    looked = time.monotonic()
            raise WorkerLost(too_slow)
        finally:
            self.last_wait = max(processor, clock / PATIENCE)

    def _enforce_limits(self) -> dict[int, float]:
        """Those on files, memory and threads. Returns the processor time that each process has had."""
        self._enforce_file_size()
        memory, threads, seconds = 0, 0, {}
        for member in self._family():
            with suppress(OSError, psutil.Error), member.oneshot():
                memory += member.memory_info().rss
                threads += member.num_threads()
                seconds[member.pid] = sum(member.cpu_times()[:2])
        if memory > MEMORY:
            raise WorkerLost(Verdict("error", f"Your function used more than {MEMORY / 1e9:g} GB of memory."))
        if threads > MOST_THREADS:
            raise WorkerLost(Verdict("error", "Your function started too many processes or threads."))
        return seconds

    def _enforce_file_size(self) -> None:
        """Windows has no such limit for the worker to set on itself."""
        sizes = (file.lstat().st_size for file in Path(self._scratch.name).rglob("*"))
        with suppress(OSError):  # The worker may remove a file while we look.
            if any(size > LARGEST_WRITTEN_FILE for size in sizes):
                message = f"Your function wrote a file of more than {LARGEST_WRITTEN_FILE / 1e6:g} MB."
                raise WorkerLost(Verdict("error", message))

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._process, *self._process.children(recursive=True)]
        except (OSError, psutil.Error):
            return []


def _quietly(action: Callable[[], object]) -> None:
    """For what fails only because the process has gone already."""
    with suppress(OSError, psutil.Error):
        action()
