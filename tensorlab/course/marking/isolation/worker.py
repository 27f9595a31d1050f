"""The process in which one learner's answers run. It is sent cases, and never what they should give."""

import __future__

import builtins
import importlib
import importlib.util
import json
import linecache
import os
import pickle
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np

import tensorlab
from tensorlab import course
from tensorlab.course.base.disk import RESERVED_ON_WINDOWS, literally
from tensorlab.course.base.surroundings import start_case
from tensorlab.course.checking.observing.deadline import OutOfTime, run_within
from tensorlab.course.checking.observing.observer import (
    LONGEST_SOURCE_LINE,
    describe_failure,
    finish_importing,
    observe,
)
from tensorlab.course.checking.plain_data import Failure, Run
from tensorlab.course.marking.answers.cells import statements_of
from tensorlab.course.marking.answers.companions import as_saved
from tensorlab.course.marking.isolation import confinement
from tensorlab.course.marking.isolation.wire import READY, Job, Opening, Reached, Reply, encode

PYTORCH_MODULES = ("", ".nn", ".nn.functional", ".optim", ".autograd", ".linalg", ".cuda")


class NoShell:
    """What `get_ipython()` gives, so that a magic inside an answer does nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *arguments, **keywords: None


def main(secrets: list[str]) -> None:
    jobs, replies = _private_channel()
    confinement.limit_resources()
    if importlib.util.find_spec("torch") is None:
        for name in PYTORCH_MODULES:
            sys.modules[f"torch{name}"] = importlib.import_module(f"tensorlab{name}")
    vars(course).update(dict.fromkeys(("fresh_stub", "hand_in"), lambda *_, **__: None))
    confinement.install_guard(secrets)
    scratch = Path.cwd()
    _add_to_path(scratch)
    state = State()
    while jobs.peek(1):
        job: Job | Opening = pickle.load(jobs)
        _import_libraries(job.imports if isinstance(job, Opening) else _libraries_of(job))
        if isinstance(job, Opening):
            return _replay(job, jobs, replies)
        if state.module_count != len(sys.modules):
            state = State()
        _send(replies, READY)  # The limit starts now: importing PyTorch is not the learner's time.
        _write_modules(job, scratch)
        reply = _carry_out(job)
        reply.spoiled = bool(job.modules) or state.has_changed() or _ran_out_of_memory(reply)
        _report(replies, reply)


def _replay(opening: Opening, steps: Any, replies: IO[bytes]) -> None:
    from tensorlab.course.marking.isolation.replaying import Replaying  # Most workers need no IPython.

    confinement.refuse_downloads()
    replaying = Replaying(opening, partial(_report, replies))
    _send(replies, READY)
    while steps.peek(1):
        replaying.run(pickle.load(steps))
        _send(replies, READY)


class State:
    """Enough of the process to tell whether an answer has left it changed for the next."""

    def __init__(self) -> None:
        ours = [module for name, module in sys.modules.items() if name.startswith("tensorlab")]
        libraries: list[Any] = [tensorlab, *filter(None, [sys.modules.get("torch")])]
        owners = [builtins, np, json, *ours, *libraries, *(library.Tensor for library in libraries)]
        # Only functions and classes: a module may rebind its own settings and caches.
        self._namespaces = [(vars(owner), _callables(owner)) for owner in owners]
        self.module_count = len(sys.modules)
        self._vital = self._vital_signs()

    def has_changed(self) -> bool:
        rebound = (now.get(name) is not old for now, then in self._namespaces for name, old in then.items())
        return any(rebound) or self._vital_signs() != self._vital

    @staticmethod
    def _vital_signs() -> tuple[object, ...]:
        return threading.active_count(), sys.getrecursionlimit(), sys.stdout.closed


def _callables(owner: object) -> dict[str, Any]:
    return {name: value for name, value in vars(owner).items() if callable(value)}


def _ran_out_of_memory(reply: Reply) -> bool:
    failures = [reply.load_failure]
    for observation in reply.run.observations if reply.run else ():
        failures += [observation.failure, observation.backward_failure]
    return any(failure and MemoryError.__name__ in failure.types for failure in failures)


def _private_channel() -> tuple[Any, IO[bytes]]:
    """Keep the pipes for ourselves, so that whatever an answer prints or reads goes nowhere."""
    jobs, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    return jobs, replies


def _send(replies: IO[bytes], line: bytes) -> None:
    replies.write(line)
    replies.flush()


def _report(replies: IO[bytes], message: Reached | Reply) -> None:
    _send(replies, json.dumps(encode(message)).encode() + b"\n")


def _add_to_path(scratch: Path) -> None:
    """Where a notebook has its own folder: after the standard library, and before installed packages."""
    installed = (position for position, entry in enumerate(sys.path) if entry.endswith("-packages"))
    sys.path.insert(next(installed, 0), str(scratch))


def _libraries_of(job: Job) -> list[str]:
    """What the answer and its scripts import, but not the scripts: running those is the learner's time."""
    scripts = [job.modules[name] for name in job.imports if name in job.modules]
    indirect = [name for script in scripts for line in statements_of(script) for name in line.imports]
    return [name for name in [*job.imports, *indirect] if name.partition(".")[0] not in job.modules]


def _import_libraries(names: list[str]) -> None:
    for name in names:
        with suppress(Exception, SystemExit):  # The learner's own import will report it.
            importlib.import_module(name)
    library = sys.modules.get("torch", tensorlab)
    finish_importing(library)
    confinement.guard_saving(library)


def _write_modules(job: Job, scratch: Path) -> None:
    for name, source in job.modules.items():
        (literally(scratch) / f"{name}.py").write_bytes(as_saved(source))
        if RESERVED_ON_WINDOWS.fullmatch(name):
            _add_to_path(literally(scratch))
    importlib.invalidate_caches()


def _carry_out(job: Job) -> Reply:
    names: dict[str, Any] = {"__name__": "__main__", "get_ipython": NoShell, "display": print}
    start_case(tensorlab, 0)
    try:
        failures = run_within(job.task.time_limit, lambda: _load(job, names))
    except OutOfTime:
        return Reply(job.number, Run(timed_out=True))
    if job.definition in failures:
        return Reply(job.number, load_failure=failures[job.definition])
    return Reply(job.number, observe(names[job.task.name], job.task), next(iter(failures.values()), None))


def _load(job: Job, names: dict[str, Any]) -> dict[int, Failure]:
    """Run each statement. As in a notebook, one that raises does not stop the next."""
    failures, answer = {}, None
    for position, text in enumerate(job.program):
        file = f"<statement {position}>"
        linecache.cache[file] = (len(text), None, [f"{line}\n" for line in text.split("\n")], file)
        try:
            exec(compile(text, file, "exec", __future__.annotations.compiler_flag), names)
            if position == job.definition:
                answer = names[job.task.name]
        except OutOfTime:
            raise
        except SyntaxError as error:
            line = (error.text or "").strip()[:LONGEST_SOURCE_LINE]
            failures[position] = Failure([type(error).__name__], error.msg, line)
        except BaseException as error:
            failures[position] = describe_failure(error)
    names[job.task.name] = answer
    return failures
