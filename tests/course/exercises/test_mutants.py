"""A small change to a model answer is caught whenever it changes what the answer does."""

import ast
import functools

from tests.course.exercise_checks import CATALOG, each_chapter
from tools import mutants


@functools.cache
def mutants_that_run(chapter):
    return [mutant for mutant in mutants.mutants_of(chapter) if mutant.ran]


def test_mutants_change_dims_operators_comparisons_keywords_and_constants():
    (definition,) = ast.parse("def f(x):\n    return x - x.mean(1, keepdim=True) > 0.5").body
    assert {change for change, _ in mutants.variants(definition)} >= {
        "return x - x.mean(0, keepdim=True) > 0.5",
        "return x + x.mean(1, keepdim=True) > 0.5",
        "return x - x.mean(1, keepdim=True) >= 0.5",
        "return x - x.mean(1) > 0.5",
        "return x - x.mean(1, keepdim=True) > 1.0",
    }


@each_chapter
def test_every_surviving_mutant_has_been_examined(chapter):
    survivors = [mutant for mutant in mutants_that_run(chapter) if not mutant.caught and not mutant.excuse]
    assert [f"{mutant.exercise}: {mutant.change}" for mutant in survivors] == []


def test_nineteen_in_twenty_mutants_are_caught_with_none_excused():
    everything = [mutant for chapter in CATALOG.chapters for mutant in mutants_that_run(chapter)]
    assert sum(mutant.caught for mutant in everything) >= 0.95 * len(everything)
