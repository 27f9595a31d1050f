"""The three steps of a check, put together for one exercise."""

import inspect
import marshal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from types import ModuleType
from typing import Any

import tensorlab
from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.judging.comparing import Difference, one_line
from tensorlab.course.checking.judging.expectations import Expectation, expect, expect_prediction
from tensorlab.course.checking.judging.guesses import wrong_entries
from tensorlab.course.checking.judging.randomness import Chance, chance_in, judge_draws
from tensorlab.course.checking.judging.trials import Trial, behave_alike, judge
from tensorlab.course.checking.observing.deadline import PATIENCE
from tensorlab.course.checking.observing.observer import observe
from tensorlab.course.checking.plain_data import Case, Function, Run, Status, Task
from tensorlab.course.checking.rules import Breach
from tensorlab.course.checking.variants import variant_cases

READABLE_ELEMENTS = 40  # A case with more is a lot to take in.
PROVISIONAL = "This pass is provisional. Grading also uses cases and tests that are not handed out."


@dataclass
class Verdict:
    status: Status
    problem: str = ""  # What is wrong.
    diagnosis: str = ""  # Why, if the answer behaves like a known mistake.
    inputs: dict[str, Any] = field(default_factory=dict)  # Of the case on which it is wrong.
    edge: str = ""  # What is special about that case.
    difference: Difference | None = None
    printed: str = ""
    remarks: tuple[str, ...] = ()  # Sentences that follow the problem, such as the line that raised.
    is_further: bool = False  # The case is one that learners are not given.

    @property
    def occasion(self) -> str:
        return f"This happens when {self.edge}." if self.edge else ""

    @property
    def message(self) -> str:
        return "\n".join(filter(None, [self.diagnosis, self.problem, *self.remarks, self.occasion]))


class Checker:
    """Works out an exercise's cases and expected values once, and then judges any number of answers."""

    def __init__(
        self, exercise: Exercise, library: ModuleType = tensorlab, with_further_cases: bool = True
    ) -> None:
        self.exercise = exercise
        self.library = library
        self._has_further_cases = with_further_cases and exercise.has_further_cases
        self.adopt(exercise.sample or {})

    @cached_property
    def task(self) -> Task:
        exercise = self.exercise
        counts_work = any(rule.counts_work for rule in exercise.rules)
        probes = exercise.recipe.probes() if counts_work else []
        if counts_work and not probes:
            raise ValueError(f"{exercise.name}: no_loops needs a named size in inputs=, or else cases=.")
        return Task(
            exercise.name,
            [case for case, _ in self._cases],
            probes,
            watch_operations=any(rule.watches_operations for rule in exercise.rules),
            backward=exercise.backward,
            driver=marshal.dumps(exercise.call.__code__) if exercise.call else None,
            time_limit=exercise.time_limit,
            measure_tensors=any(rule.measures_tensors for rule in exercise.rules),
            find_sharing=bool(exercise.shares or exercise.copies or exercise.further_tests),
            # An exercise that wants a tracked copy, a new leaf, says so in one of these ways.
            follow_graph=bool(exercise.tracked and not (exercise.copies or exercise.further_tests)),
            repeats=[self._chance.case] * self._chance.calls if self._chance else [],
        )

    @cached_property
    def _cases(self) -> list[tuple[Case, Expectation]]:
        """Further cases come last, so that a fault which a sample can show is shown on one."""
        exercise = self.exercise
        further = exercise.recipe.further_cases() if self._has_further_cases else []
        return [
            *self._samples,
            *((replace(case, is_further=True), expect(exercise, case)) for case in further),
        ]

    @cached_property
    def _samples(self) -> list[tuple[Case, Expectation]]:
        exercise = self.exercise
        if exercise.kind == "predict":  # Its truth comes from observing it, which needs the task first.
            return [(Case([]), Expectation())]
        cases = exercise.recipe.cases()
        return [*((case, expect(exercise, case)) for case in cases), *variant_cases(exercise, cases)]

    @cached_property
    def _chance(self) -> Chance | None:
        return chance_in(self.exercise, *zip(*self._samples, strict=True))

    @cached_property
    def expectations(self) -> list[Expectation]:
        if self.exercise.kind == "predict":
            return [expect_prediction(self.observe_own(self.exercise.reference).observations[0])]
        return [expectation for _, expectation in self._cases]

    def validate(self) -> None:
        """Bring out a fault in the declaration now, so that it is never laid on a learner."""
        try:
            _ = self.task, self.expectations
        except Exception as error:
            message = f"{self.exercise.name} cannot be checked, as its declaration raised {error!r}"
            raise Unusable(message) from error

    def prepared(self) -> dict[str, Any]:
        """All that is worked out once, as plain data that another process's checker can `adopt`."""
        self.validate()
        return {name: getattr(self, name) for name in ("task", "expectations", "_chance", "_mistakes")}

    def adopt(self, prepared: dict[str, Any]) -> None:
        vars(self).update(prepared)

    def check(self, answer: Function) -> Verdict:
        """Observe an answer in this process, and judge it."""
        return self.judge(observe(answer, self.task, self.library))

    def judge(self, run: Run) -> Verdict:
        verdict = self.undiagnosed(run)
        if verdict.status in ("failed", "error"):
            known = (message for message, other in self._mistakes if self._same_mistake(run, other))
            verdict.diagnosis = next(known, "")
        if self.exercise.kind == "predict" and verdict.difference and not verdict.diagnosis:
            verdict.diagnosis = "\n".join(self._diagnoses_by_entry(run.observations[0].result))
        return verdict

    def _diagnoses_by_entry(self, guess: Any) -> Iterator[str]:
        """A prediction with several entries may make several known mistakes at once."""
        truth = self.expectations[0].result
        unexplained = set(wrong_entries(self.exercise, truth, guess))
        for message, run in self._mistakes:
            mistaken = run.observations[0].result if run.observations else None
            keys = wrong_entries(self.exercise, truth, mistaken)
            unlike_the_mistake = wrong_entries(self.exercise, mistaken, guess)
            if keys and unexplained.issuperset(keys) and set(keys).isdisjoint(unlike_the_mistake):
                unexplained.difference_update(keys)
                yield f"For {' and '.join(map(one_line, keys))}: {message}"

    def observe_own(self, function: Function) -> Run:
        """Observe a function from the exercise's own file, on this checker's library."""
        with _torch_meaning(self.library, inspect.unwrap(function).__globals__):
            run = observe(function, self.task, self.library)
        run.names = []  # The rule that a prediction is written down is only for learners.
        return run

    def _same_mistake(self, run: Run, other: Run) -> bool:
        if run.timed_out or other.timed_out:
            return False
        triples = zip(self.task.cases, run.observations, other.observations, strict=True)
        if not all(behave_alike(self.exercise, *triple) for triple in triples):
            return False
        return self._symptom(run) == self._symptom(other)

    def _symptom(self, run: Run) -> tuple[str, str]:
        """What tells apart two answers with the same results."""
        if found := self._first_wrong(run):
            difference = found[1]
            return difference.aspect, difference.message if difference.aspect == "further" else ""
        if breach := self._breach(run):
            return "rule", breach.what
        not_random = self._not_random(run)
        return not_random.aspect if not_random else "", ""

    @cached_property
    def _mistakes(self) -> list[tuple[str, Run]]:
        return [(mistake.message, self.observe_own(mistake.function)) for mistake in self.exercise.mistakes]

    def undiagnosed(self, run: Run) -> Verdict:
        """What is wrong, without the search for a known mistake that explains it."""
        if run.timed_out:
            return timeout_verdict(self.task.time_limit)
        if found := self._first_wrong(run):
            first, difference = found
            trial, difference = self._clearest(run, first, difference)
            return Verdict(
                "error" if difference.aspect == "error" else "failed",
                difference.message,
                inputs=self._named(trial.case) | difference.given,
                edge=first.case.edge,
                difference=difference,
                printed=trial.observed.printed,
                remarks=difference.remarks,
                is_further=first.case.is_further,
            )
        if breach := self._breach(run):
            preface = "" if self.exercise.kind == "predict" else "Your results are right. "
            return Verdict("failed", preface + breach.message)
        if self._chance and (not_random := self._not_random(run)):
            inputs = self._named(self.task.cases[self._chance.case])
            return Verdict("failed", not_random.message, inputs=inputs, difference=not_random)
        is_provisional = self.exercise.sample and self.exercise.kind != "predict"
        return Verdict("passed", PROVISIONAL if is_provisional else "")

    def _named(self, case: Case) -> dict[str, Any]:
        return dict(zip(self.exercise.parameters, case.arguments, strict=False))

    def _not_random(self, run: Run) -> Difference | None:
        if len(run.repeats) != len(self.task.repeats):
            raise ValueError("Some repeated calls are missing.")
        return judge_draws(self._chance, run.repeats) if self._chance else None

    def _first_wrong(self, run: Run) -> tuple[Trial, Difference] | None:
        if self.exercise.kind == "predict" and self._breach(run):
            return None  # Saying whether it is right would let the code make the prediction.
        return next(self._wrong(run), None)

    def _wrong(self, run: Run) -> Iterator[tuple[Trial, Difference]]:
        for parts in zip(self.task.cases, self.expectations, run.observations, strict=True):
            trial = Trial(self.exercise, *parts)
            if difference := judge(trial):
                yield trial, difference

    def _clearest(self, run: Run, first: Trial, difference: Difference) -> tuple[Trial, Difference]:
        """With many dimensions, even the smallest ordinary case is a lot to read. An edge case may do."""
        if first.case.edge or first.case.elements <= READABLE_ELEMENTS:
            return first, difference
        alike = (
            (trial, other)
            for trial, other in self._wrong(run)
            if other.aspect == difference.aspect
            and trial.case.elements > 1
            and trial.case.is_further == first.case.is_further
        )
        return min(alike, key=lambda pair: pair[0].case.elements)

    def _breach(self, run: Run) -> Breach | None:
        return next(filter(None, (rule.breach(run, self.task.cases) for rule in self.exercise.rules)), None)


@cache
def checker_for(exercise: Exercise, library: ModuleType = tensorlab) -> Checker:
    return Checker(exercise, library)


def timeout_verdict(seconds: float) -> Verdict:
    limits = f"it may compute for {seconds:g} s, or wait for {seconds * PATIENCE:g} s"
    return Verdict("timeout", f"Your function was stopped: {limits}. Does a loop in it never end?")


@contextmanager
def _torch_meaning(library: ModuleType, namespace: dict[str, Any]) -> Iterator[None]:
    """Point a file's `torch`, `nn` and `F` at a library for a while."""
    meanings = {"torch": library, "nn": library.nn, "F": library.nn.functional}
    before = {name: namespace[name] for name in meanings if isinstance(namespace.get(name), ModuleType)}
    namespace.update({name: meanings[name] for name in before})
    try:
        yield
    finally:
        namespace.update(before)
