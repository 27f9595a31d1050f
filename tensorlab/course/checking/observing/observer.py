"""Step 2 of a check: run an answer on the cases, and write down what happened as plain data."""

import builtins
import dis
import importlib
import io
import marshal
import traceback
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from types import FunctionType, ModuleType
from typing import Any

from tensorlab.course.base.library import library_in
from tensorlab.course.base.surroundings import settings_for_a_check, start_case
from tensorlab.course.checking.observing.deadline import OutOfTime, run_within
from tensorlab.course.checking.observing.translation import Recorder, to_library
from tensorlab.course.checking.observing.watching import (
    DRIVER_MODULE,
    Activity,
    SeenEnough,
    count_work,
    is_learners,
    source_line,
    watch_operations,
)
from tensorlab.course.checking.plain_data import (
    Case,
    Failure,
    Function,
    Observation,
    Run,
    Task,
    exception_names,
    leaves,
    names_in_code,
    upstream_gradient,
)

LONGEST_OUTPUT = 2_000  # Characters that are kept of what a case prints, and of an error's message.
LONGEST_SOURCE_LINE = 200


class Transcript(io.StringIO):
    """Keeps the start of what an answer prints."""

    def write(self, text: str) -> int:
        super().write(text[: max(LONGEST_OUTPUT - self.tell(), 0)])
        return len(text)


def finish_importing(library: ModuleType) -> None:
    """PyTorch spends seconds on imports when its first optimiser is made. That is not the learner's time."""
    if library.__name__ == "torch":
        with suppress(ImportError):
            importlib.import_module("torch._dynamo")
        with library.device(
            "cpu"
        ):  # The first use notes its factories for good, so it must see the real ones.
            library.empty(0)


def library_used_by(answer: Function) -> ModuleType:
    return library_in(_namespace(answer))


def observe(answer: Function, task: Task, library: ModuleType | None = None) -> Run:
    library = library or library_used_by(answer)
    code = marshal.loads(task.driver) if task.driver else _plain_driver.__code__
    driver = FunctionType(code, {"__name__": DRIVER_MODULE, "__builtins__": builtins})
    run = Run(names=names_in_code(getattr(answer, "__code__", None)))

    def call(arguments: list[Any]) -> Any:
        return driver(library, answer, *arguments)

    def run_cases() -> None:
        for seed, case in enumerate(task.cases):
            start_case(library, seed)
            activity.largest = 0 if task.measure_tensors else None
            run.observations.append(_observe_case(call, case, library, task))
            run.observations[-1].largest, activity.largest = activity.largest or 0, None
        run.operations = sorted(activity.operations)
        start_case(library, len(task.cases))
        run.repeats = [
            _observe_case(call, task.cases[position], library, task).result for position in task.repeats
        ]
        for probe in task.probes:
            start_case(library, 0)
            run.work.append(_work(call, to_library(probe.arguments, library), activity))

    finish_importing(library)
    with ExitStack() as stack:
        stack.enter_context(settings_for_a_check(library))
        activity = Activity()
        if task.watch_operations or task.probes:
            activity = stack.enter_context(watch_operations(library, _namespace(answer)))
        try:
            run_within(task.time_limit, run_cases)
        except OutOfTime:
            run.timed_out = True
    return run


def describe_failure(error: BaseException) -> Failure:
    """An exception as plain data, with the innermost line of the learner's own file."""
    frames = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if is_learners(frame)]
    own = [source_line(frame, line) for frame, line in frames if frame.f_globals is frames[0][0].f_globals]
    try:
        message = str(error)[:LONGEST_OUTPUT]
    except Exception:
        message = ""
    line = own[-1][:LONGEST_SOURCE_LINE] if own else ""
    return Failure(exception_names(error), message, line, bool(message) and _is_complaint(error))


def _is_complaint(error: BaseException) -> bool:
    """Whether it comes from a `raise` or an `assert` in the exercise's `call`."""
    innermost = error.__traceback__
    while innermost and innermost.tb_next:
        innermost = innermost.tb_next
    if innermost is None or innermost.tb_frame.f_globals.get("__name__") != DRIVER_MODULE:
        return False
    return dis.opname[innermost.tb_frame.f_code.co_code[innermost.tb_lasti]] == "RAISE_VARARGS"


def _plain_driver(library: ModuleType, answer: Function, *arguments: Any) -> Any:
    """What stands in for `call=` in an exercise that has none."""
    return answer(*arguments)


def _observe_case(call: Function, case: Case, library: ModuleType, task: Task) -> Observation:
    library.set_default_dtype(getattr(library, case.default_dtype))
    arguments = to_library(case.arguments, library)
    observation, transcript = Observation(), Transcript()
    try:
        with redirect_stdout(transcript), redirect_stderr(transcript):
            before = _settings(library)
            result = call(arguments)
            observation.settings = [name for name, now in _settings(library).items() if now != before[name]]
            observation.result = Recorder(library, arguments if task.find_sharing else ()).record(result)
            if task.backward:
                observation.backward_failure = _send_gradient_back(result, library)
            elif task.follow_graph:
                observation.is_cut_off = _is_cut_off(result, arguments, library)
            observation.arguments = Recorder(library).record(arguments)
    except (OutOfTime, KeyboardInterrupt):
        raise
    except BaseException as error:
        observation.failure = describe_failure(error)
    observation.printed = "" if transcript.closed else transcript.getvalue()
    return observation


def _settings(library: ModuleType) -> dict[str, Any]:
    """Those that change what later code computes. Print options and threads do not."""
    return {
        "set_grad_enabled": library.is_grad_enabled(),
        "set_default_dtype": library.get_default_dtype(),
        "set_default_device": library.get_default_device(),
    }


def _tracked(value: Any, library: ModuleType) -> list[Any]:
    return [leaf for leaf in leaves(value) if isinstance(leaf, library.Tensor) and leaf.requires_grad]


def _is_cut_off(result: Any, arguments: list[Any], library: ModuleType) -> bool:
    outputs, inputs = _tracked(result, library), _tracked(arguments, library)
    if not outputs or not inputs:
        return False
    try:
        ones = [library.ones_like(output) for output in outputs]
        return all(grad is None for grad in library.autograd.grad(outputs, inputs, ones, allow_unused=True))
    except RuntimeError:  # The graph was used up, or written to. Only `backward=True` forbids that.
        return False


def _send_gradient_back(result: Any, library: ModuleType) -> Failure | None:
    tracked = _tracked(result, library)
    library.set_grad_enabled(True)
    try:
        parts = [(part * library.tensor(upstream_gradient(tuple(part.shape)))).sum() for part in tracked]
        if parts:
            sum(parts[1:], parts[0]).backward()
    except Exception as error:
        return describe_failure(error)
    return None


def _work(call: Function, arguments: list[Any], activity: Activity) -> dict[str, int]:
    # A probe may lie outside the sizes that the statement allows, so its result and errors mean nothing.
    with (
        redirect_stdout(Transcript()),
        redirect_stderr(Transcript()),
        suppress(Exception, SystemExit, SeenEnough),
        count_work(activity) as work,
    ):
        call(arguments)
    return dict(work)


def _namespace(answer: Function) -> dict[str, Any]:
    while hasattr(answer, "__wrapped__"):  # As under @torch.no_grad().
        answer = answer.__wrapped__
    return getattr(answer, "__globals__", {})
