"""test_operations.py again, on the GPU or its stand-in. A file of its own can go to another worker."""

import pytest

from tests.backends.gpu_switch import REAL_GPU
from tests.parity.operations import complaints_about
from tests.parity.samples import offered, title


@pytest.mark.parametrize("op", offered(), ids=title)
def test_an_operation_differs_only_as_known(op, cuda):
    # Max pooling has thousands of samples, which take the stand-in minutes. The CPU runs them all.
    share = 0.1 if "max_pool" in op.name and not REAL_GPU else 1
    assert complaints_about(op, cuda, share) == []
