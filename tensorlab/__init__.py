"""Tensors and autograd, small enough to read, and true to PyTorch: `import tensorlab as torch`.

This file only gathers the public names. `__init__.pyi` lists them all, for editors and type checkers.
"""

# ruff: noqa: F401
# fmt: off
# isort: off
from math import e, inf, nan, pi

from tensorlab import _version
from tensorlab.core.missing import explain_failed_imports as _explain_failed_imports
from tensorlab.core.missing import make_public as _make_public
from tensorlab.core.devices import device, get_default_device, set_default_device
from tensorlab.core.dtypes import (
    bfloat16, bool, dtype, finfo, float16, float32, float64, get_default_dtype, iinfo, int8, int16, int32,
    int64, set_default_dtype, uint8, float16 as half, float32 as float, float64 as double, int16 as short,
    int32 as int, int64 as long,
)
from tensorlab.core.errors import AcceleratorError, OutOfMemoryError
from tensorlab.core.layouts import layout, sparse_coo, sparse_csr, strided
from tensorlab.core.printing import set_printoptions
from tensorlab.core.promotion import can_cast, promote_types, result_type
from tensorlab.core.settings import (
    get_num_threads, set_float32_matmul_precision, set_flush_denormal, set_num_threads,
)
from tensorlab.core.shapes import Size
from tensorlab.core.storage import TypedStorage, TypedStorage as Storage, UntypedStorage, is_storage
from tensorlab.core.tensor import Tensor, is_tensor
from tensorlab.autograd.modes import enable_grad, inference_mode, is_grad_enabled, no_grad, set_grad_enabled
from tensorlab.forms.define import FUNCTIONS as _FUNCTIONS
from tensorlab.ops.attributes.tensor_types import (
    BFloat16Tensor, BoolTensor, ByteTensor, CharTensor, DoubleTensor, FloatTensor, HalfTensor, IntTensor,
    LongTensor, ShortTensor, set_default_tensor_type,
)
from tensorlab.ops.creation.generators import (
    Generator, default_generator, get_rng_state, initial_seed, manual_seed, seed, set_rng_state,
)
from tensorlab.serialization import load, save
from tensorlab import autograd, backends, cuda, nn
from tensorlab.einops_backend import serve_einops as _serve_einops
from tensorlab.moved import keep_old_paths as _keep_old_paths

__version__ = _version.VersionText(_version.__version__)
newaxis = None
globals().update(_FUNCTIONS)  # Every operation: `add`, `sum`, `zeros` and the rest.

_INNER = ("core", "einops_backend", "forms", "moved", "ops", "serialization")
_LOADED_ON_FIRST_USE = (
    "accelerator", "distributions", "linalg", "optim", "random", "return_types", "sparse", "testing",
    "utils", "version",
)
__all__ = sorted(name for name in {*dir(), *_LOADED_ON_FIRST_USE} if name[0] != "_" and name not in _INNER)
_make_public(__name__)
# These cannot ask for themselves: backends import nothing from above.
_make_public(backends.__name__)
_make_public(backends.cuda.__name__)
_make_public(backends.cudnn.__name__)
_make_public(backends.mps.__name__)
_keep_old_paths()
_explain_failed_imports()  # After the old paths, which are not failures.
_serve_einops()
