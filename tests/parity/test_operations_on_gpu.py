"""test_operations.py again, on the GPU or its stand-in. A file of its own can go to another worker."""

import pytest

from tests.parity.operations import complaints_about
from tests.parity.samples import offered, title


@pytest.mark.parametrize("op", offered(), ids=title)
def test_an_operation_differs_only_as_known(op, cuda):
    assert complaints_about(op, cuda) == []
