"""Which GPU the tests use: the real one under TENSORLAB_TEST_DEVICE=cuda, and otherwise the stand-in."""

import os
import sys
from contextlib import contextmanager

from tensorlab.backends import cuda
from tensorlab.ops.creation.generators import gpu_generator
from tests.backends import cupy_stand_in

REAL_GPU = os.environ.get("TENSORLAB_TEST_DEVICE") == "cuda"


def forget_gpu():
    cuda.why_unavailable.cache_clear()
    cuda.backend.cache_clear()
    gpu_generator.manual_seed(0)


@contextmanager
def cupy_replaced(modules):
    earlier = {name: sys.modules.pop(name) for name in modules if name in sys.modules}
    sys.modules.update(modules)
    forget_gpu()
    try:
        yield
    finally:
        for name in modules:
            del sys.modules[name]
        sys.modules.update(earlier)
        forget_gpu()


@contextmanager
def gpu():
    if REAL_GPU:
        assert cuda.why_unavailable() is None, cuda.why_unavailable()
        yield "cuda"
    else:
        with cupy_replaced(cupy_stand_in.modules()):
            yield "cuda"
