"""Documented examples, and the first of the generated programs. The report runs more of those."""

import pytest
import torch

from tests.parity import examples, known, printing, programs
from tests.parity.verdict import complaints

GENERATED = 1000


def seeds(table):
    """A program with a known difference always runs, so that its entry cannot outlive it."""
    named = [subject for entry in table for subject in entry.subjects if subject.startswith("seed ")]
    return sorted({*range(GENERATED), *(int(subject.removeprefix("seed ")) for subject in named)})


@pytest.mark.skipif(not torch.__version__.startswith("2.13.0"), reason="another version has other examples")
def test_documented_examples_differ_only_as_known():
    tally = examples.run()
    assert tally.total > 1000
    assert complaints(tally.differences, known.EXAMPLES, "cpu") == []


def test_views_writes_and_their_gradients_differ_only_as_known(device):
    tally = programs.run_views(seeds(known.VIEWS), device)
    assert complaints(tally.differences, known.VIEWS, device) == []


def test_indexing_differs_only_as_known(device):
    tally = programs.run_indexing(seeds(known.INDEXING), device)
    assert complaints(tally.differences, known.INDEXING, device) == []


def test_printing_is_identical():
    assert printing.run(GENERATED).differences == []
