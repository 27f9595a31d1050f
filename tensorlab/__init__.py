"""Tensors and autograd, small enough to read, and true to PyTorch: `import tensorlab as torch`.

This file only lists the public names. `__init__.pyi` gives their signatures to editors and type checkers.
"""

# ruff: noqa: F401
# fmt: off
# isort: off
from math import inf, nan, pi

from tensorlab._version import __version__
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
from tensorlab.core.settings import get_num_threads, set_flush_denormal, set_num_threads
from tensorlab.core.shapes import Size
from tensorlab.core.storage import TypedStorage, TypedStorage as Storage, UntypedStorage, is_storage
from tensorlab.core.tensor import Tensor, is_tensor
from tensorlab.autograd.modes import enable_grad, inference_mode, is_grad_enabled, no_grad, set_grad_enabled
from tensorlab.ops.attributes.tracking import detach
from tensorlab.ops.math.arithmetic import (
    abs, add, addcdiv, addcmul, div, div as divide, floor_divide, fmod, lerp, mul, mul as multiply, neg,
    pow, reciprocal, remainder, sign, square, sub, sub as subtract, true_divide,
)
from tensorlab.ops.shapes.expanding import broadcast_shapes, broadcast_tensors, broadcast_to
from tensorlab.ops.statistics.comparisons import (
    allclose, bitwise_and, bitwise_not, bitwise_or, bitwise_xor, eq, equal, ge, gt, isclose, isfinite,
    isinf, isnan, le, logical_and, logical_not, logical_or, logical_xor, lt, ne,
)
from tensorlab.ops.attributes.conversion import get_device, is_floating_point, numel
from tensorlab.ops.attributes.copying import clone, fill
from tensorlab.ops.statistics.counting import bincount, unique
from tensorlab.ops.creation.filled import (
    empty, empty_like, eye, full, full_like, ones, ones_like, tensor, zeros, zeros_like,
)
from tensorlab.ops.shapes.diagonals import diag, trace, tril, triu
from tensorlab.ops.math.einsum import einsum
from tensorlab.ops.statistics.extremes import amax, amin, argmax, argmin, max, min
from tensorlab.ops.math.functions import (
    acos, asin, atan, atan2, ceil, cos, cosh, erf, erfinv, exp, expm1, floor, frac, log, log1p, log2, log10,
    round, rsqrt, sigmoid, sin, sinh, sqrt, tan, tanh, trunc,
)
from tensorlab.ops.creation.generators import (
    Generator, default_generator, get_rng_state, initial_seed, manual_seed, seed, set_rng_state,
)
from tensorlab.ops.indexing.brackets import narrow, select
from tensorlab.ops.creation.interop import as_tensor, from_dlpack, from_numpy
from tensorlab.ops.shapes.joining import (
    cat, cat as concat, cat as concatenate, chunk, hstack, split, stack, unbind, vstack,
)
from tensorlab.ops.attributes.tensor_types import (
    BFloat16Tensor, BoolTensor, ByteTensor, CharTensor, DoubleTensor, FloatTensor, HalfTensor, IntTensor,
    LongTensor, ShortTensor, set_default_tensor_type,
)
from tensorlab.ops.math.limits import clamp, clamp as clip, maximum, minimum, nan_to_num, relu
from tensorlab.ops.indexing.lookup import index_put
from tensorlab.ops.statistics.norms import dist, norm
from tensorlab.ops.statistics.ordering import argsort, kthvalue, median, mode, sort, topk
from tensorlab.ops.math.products import addmm, bmm, dot, matmul, mm, mv, outer
from tensorlab.ops.creation.random import (
    bernoulli, multinomial, normal, rand, rand_like, randint, randint_like, randn, randn_like, randperm,
)
from tensorlab.ops.creation.ranges import arange, linspace, logspace, range
from tensorlab.ops.shapes.rearranging import flip, meshgrid, repeat_interleave, roll, tile
from tensorlab.ops.statistics.reductions import all, any, count_nonzero, mean, prod, std, sum, var
from tensorlab.ops.statistics.running import cumprod, cumsum, diff, log_softmax, logsumexp, softmax
from tensorlab.ops.indexing.scattering import index_add, scatter, scatter_add
from tensorlab.ops.indexing.selection import (
    gather, index_select, masked_fill, masked_select, nonzero, take, take_along_dim, where,
)
from tensorlab.ops.attributes.sparse import sparse_coo_tensor
from tensorlab.ops.shapes.strided import as_strided, diagonal
from tensorlab.ops.shapes.views import (
    flatten, movedim, permute, reshape, squeeze, swapaxes, t, transpose, unflatten, unsqueeze,
)
from tensorlab.serialization import load, save
# These add methods only.
from tensorlab.ops.math import operators as _operators
from tensorlab.ops.attributes import pickling as _pickling
from tensorlab.ops.creation import samplers as _samplers
from tensorlab import autograd, backends, cuda, linalg, nn, optim, return_types, sparse, testing
from tensorlab.moved import keep_old_paths as _keep_old_paths

newaxis = None

__all__ = [name for name in dir() if name[0] != "_" and name not in ("core", "forms", "moved", "ops", "serialization")]
_make_public(__name__)
# These cannot ask for themselves: backends import nothing from above.
_make_public(backends.__name__)
_make_public(backends.mps.__name__)
_keep_old_paths()
