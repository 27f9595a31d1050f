"""Every sample and error input of every operation, in every dtype, on the CPU."""

import pytest

from tests.parity import known
from tests.parity.operations import complaints_about
from tests.parity.samples import offered, title


@pytest.mark.parametrize("op", offered(), ids=title)
def test_an_operation_differs_only_as_known(op):
    assert complaints_about(op, "cpu") == []


def test_every_known_difference_names_an_operation_that_is_run():
    run = {title(op) + form for op in offered() for form in ("", "_")}
    assert {subject for entry in known.OPERATIONS for subject in entry.subjects} - run == set()
