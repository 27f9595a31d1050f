"""A teacher's exercises as learners get them: sample cases and expected values, and no reference code.

Classes are stored field by field, in order, so a new field of one of them goes last and has a default.
"""

import ast
import inspect
import json
import marshal
from dataclasses import dataclass, replace
from typing import Any

from tensorlab.course.base.definitions import digest, function_in
from tensorlab.course.checking import plain_data, rules
from tensorlab.course.checking.cases import Recipe
from tensorlab.course.checking.checker import Checker
from tensorlab.course.checking.codec import Codec
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.judging.expectations import Expectation
from tensorlab.course.checking.judging.randomness import Chance
from tensorlab.course.checking.plain_data import Function, Observation, Run

FORMAT = 1
SUFFIX = ".json"
RULES = {
    rule.__name__: rule for rule in (rules.NoLoops, rules.Only, rules.Forbid, rules.Uses, rules.WrittenDown)
}
SETTINGS = (
    "kind",
    "difficulty",
    "shares",
    "copies",
    "tracked",
    "backward",
    "tolerance",
    "hint_texts",
    "extra",
)


@dataclass
class Sample:
    name: str
    parameters: list[str]
    settings: dict[str, Any]
    rules: list[tuple[str, list[str]]]
    call: str  # The source of the function that calls the answer, if there is one.
    stub: str
    has_several_answers: bool
    states_gradients: bool
    prepared: dict[str, Any]


CODEC = Codec(
    *(Sample, Expectation, Chance, Observation, Run, plain_data.Task, plain_data.Case, plain_data.Leeway),
    *(plain_data.Failure, plain_data.Named, plain_data.TensorData),
)


def is_judged_only_in_part(exercise: Exercise) -> bool:
    """Tests that are functions may hold the answer, so they stay with the teacher."""
    has_own_rule = any(type(rule).__name__ not in RULES for rule in exercise.rules)
    return bool(exercise.acceptance or exercise.further_tests or has_own_rule)


def to_json(exercises: list[Exercise], stubs: dict[str, str], source: str, fingerprint: str) -> str:
    samples = [_sample_of(exercise, stubs[exercise.name], source) for exercise in exercises]
    return json.dumps({"format": FORMAT, "fingerprint": fingerprint, "samples": CODEC.encode(samples)}) + "\n"


def from_json(text: str) -> tuple[list[Sample], str]:
    """The samples, and the fingerprint of the declarations that they came from."""
    if json.loads(text)["format"] > FORMAT:
        raise ValueError("a newer tensorlab wrote it")
    stored = json.loads(
        text, object_hook=lambda part: part if "format" in part else CODEC.decode_object(part)
    )
    return stored["samples"], stored["fingerprint"]


def _sample_of(exercise: Exercise, stub: str, source: str) -> Sample:
    prepared = Checker(exercise, with_further_cases=False).prepared()
    prepared["task"] = replace(prepared["task"], driver=None)  # It is compiled for one version of Python.
    prepared["_mistakes"] = [(message, _without_code(run)) for message, run in prepared["_mistakes"]]
    named_rules = [(type(rule).__name__, getattr(rule, "operations", [])) for rule in exercise.rules]
    return Sample(
        exercise.name,
        exercise.parameters,
        {name: getattr(exercise, name) for name in SETTINGS},
        [rule for rule in named_rules if rule[0] in RULES],
        ast.unparse(function_in(source, exercise.call)) if exercise.call else "",
        stub,
        exercise.acceptance is not None,
        exercise.expected_gradients is not None,
        prepared,
    )


def _without_code(run: Run) -> Run:
    """A known mistake is often close to the answer, so its lines are not quoted."""

    def unquoted(seen: Observation) -> Observation:
        failure, backward = (
            each and replace(each, line="") for each in (seen.failure, seen.backward_failure)
        )
        return replace(seen, failure=failure, backward_failure=backward)

    work = [{digest(step): count for step, count in probe.items()} for probe in run.work]
    return replace(run, observations=list(map(unquoted, run.observations)), work=work)


def exercise_of(sample: Sample) -> Exercise:
    def withheld(*_: Any) -> None:
        """Stands for a function that the teacher keeps. As a test, it finds no fault."""

    withheld.__name__ = sample.name
    withheld.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in sample.parameters]
    )
    call = _compiled(sample.call) if sample.call else None
    task = replace(sample.prepared["task"], driver=call and marshal.dumps(call.__code__))
    return Exercise(
        withheld,
        Recipe(sample.name),
        rules=[RULES[name](*operations) for name, operations in sample.rules],
        call=call,
        acceptance=withheld if sample.has_several_answers else None,
        expected_gradients=withheld if sample.states_gradients else None,
        sample=sample.prepared | {"task": task},
        **sample.settings,
    )


def _compiled(source: str) -> Function:
    namespace: dict[str, Any] = {}
    exec(f"call = {source}" if source.startswith("lambda") else source, namespace)
    return next(filter(inspect.isfunction, namespace.values()))
