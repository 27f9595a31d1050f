"""Change each model answer in one small way at a time, and list the changes that its check misses.

python -m tools.mutants [CHAPTER ...]

A survivor either shows a hole in the check, or behaves as the original does. In that case, say why in
tests/course/exercises/equivalent_mutants.toml.
"""

import ast
import copy
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.checking.checker import checker_for
from tensorlab.course.checking.declaration import Exercise
from tensorlab.course.checking.observing.observer import observe
from tensorlab.course.records.catalog import Catalog, Chapter

EXAMINED = Path(__file__).resolve().parents[1] / "tests" / "course/exercises/equivalent_mutants.toml"
TIME_LIMIT = 2.0
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.Gt, ast.LtE],
    ast.LtE: [ast.GtE, ast.Lt],
    ast.Gt: [ast.Lt, ast.GtE],
    ast.GtE: [ast.LtE, ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
PAIRS = "min:max argmin:argmax amin:amax minimum:maximum any:all sum:mean cat:stack floor:ceil zeros:ones"
OPPOSITES = dict(pair.split(":") for pair in PAIRS.split())
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}


@dataclass
class Mutant:
    exercise: str
    change: str
    ran: bool  # It returned something on at least one case.
    caught: bool

    @property
    def excuse(self) -> str | None:
        """Why it behaves as the original does, if that has been worked out."""
        reasons = tomllib.loads(EXAMINED.read_text(encoding="utf-8")).get(self.exercise, {})
        return reasons.get(self.change)


def mutants_of(chapter: Chapter) -> Iterator[Mutant]:
    """Predictions are left out: any change to a literal is caught, which would flatter the rate."""
    module = ast.parse(chapter.model_answers)
    names: dict[str, Any] = {"__name__": "solutions"}
    exec(compile(module, "<solutions>", "exec"), names)
    for definition in module.body:
        exercise = chapter.exercises.get(getattr(definition, "name", ""))
        if exercise and exercise.kind != "predict":
            for change, variant in variants(definition):
                yield _tried(exercise, change, variant, dict(names))


def variants(definition: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    """Each changed copy of a definition, with the line that differs."""
    before = ast.unparse(definition).splitlines()
    seen = {tuple(before)}
    for position, node in enumerate(ast.walk(definition)):
        for replacement in _replacements(node):
            variant = copy.deepcopy(definition)
            target = list(ast.walk(variant))[position]
            target.__class__, target.__dict__ = type(replacement), vars(replacement)
            after = ast.unparse(variant).splitlines()
            if tuple(after) not in seen:
                seen.add(tuple(after))
                yield next(new.strip() for old, new in zip(before, after, strict=True) if old != new), variant


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: Any) -> ast.AST:
        twin = copy.copy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.Constant(value=bool(flag)):
            yield changed(value=not flag)
        case ast.Constant(value=int(number)):
            yield from (changed(value=number + 1), changed(value=number - 1))
        case ast.Constant(value=float(number)):
            yield changed(value=number * 2 or 1.0)
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (changed(op=other()) for other in OPERATORS.get(type(op), []))
        case ast.Compare(ops=ops):
            for at, old in enumerate(ops):
                for new in OPERATORS.get(type(old), []):
                    yield changed(ops=[*ops[:at], new(), *ops[at + 1 :]])
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Call(keywords=keywords):
            yield from (changed(keywords=[k for k in keywords if k is not dropped]) for dropped in keywords)
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield changed(attr=OPPOSITES[name])


def _tried(exercise: Exercise, change: str, variant: ast.stmt, names: dict[str, Any]) -> Mutant:
    checker = checker_for(exercise)
    exec(ast.unparse(variant), names)
    run = observe(names[exercise.name], replace(checker.task, time_limit=TIME_LIMIT))
    ran = any(observation.failure is None for observation in run.observations)
    return Mutant(exercise.name, change, ran, checker.undiagnosed(run).status != "passed")


def main(arguments: list[str]) -> int:
    catalog = Catalog()
    ran = caught = equivalent = 0
    for chapter in catalog.choose(arguments) or catalog.chapters:
        mutants = [mutant for mutant in mutants_of(chapter) if mutant.ran]
        survivors = [mutant for mutant in mutants if not mutant.caught]
        print(f"{chapter.name}: {len(mutants) - len(survivors)} of {len(mutants)} caught")
        for mutant in survivors:
            print(f"  {mutant.exercise}: {mutant.change}\n      {mutant.excuse or 'NOT EXAMINED'}")
        ran += len(mutants)
        caught += len(mutants) - len(survivors)
        equivalent += sum(bool(mutant.excuse) for mutant in survivors)
    print(f"\nCaught {caught} of {ran} that run ({caught / (ran or 1):.1%}); {equivalent} change nothing.")
    return int(caught + equivalent < ran)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except Unusable as error:
        sys.exit(str(error))
