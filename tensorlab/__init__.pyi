# Written by `python -m tools.stubs`. Edit the definitions, not this file.
# ruff: noqa
# mypy: disable-error-code="override, misc, overload-overlap, overload-cannot-match"
import builtins
from collections.abc import Callable, Iterator, Sequence
from typing import Any, overload

import numpy as np

from tensorlab.autograd.graph import Hook, Node
from tensorlab.ops.attributes.tracking import RemovableHandle
from tensorlab.nn.functional.windows import Sizes
from tensorlab.core import devices, dtypes, layouts
from tensorlab.core.devices import DeviceLike
from tensorlab.core.shapes import Dims
from tensorlab.core.tensor import Number
from tensorlab.core.return_types import NamedTensors, ValuesAndIndices

from tensorlab._version import VersionText
from tensorlab import accelerator as accelerator
from tensorlab import distributions as distributions
from tensorlab import linalg as linalg
from tensorlab import optim as optim
from tensorlab import random as random
from tensorlab import return_types as return_types
from tensorlab import sparse as sparse
from tensorlab import testing as testing
from tensorlab import utils as utils
from tensorlab import version as version
from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi
from tensorlab.core.devices import device as device
from tensorlab.core.devices import get_default_device as get_default_device
from tensorlab.core.devices import set_default_device as set_default_device
from tensorlab.core.dtypes import bfloat16 as bfloat16
from tensorlab.core.dtypes import bool as bool
from tensorlab.core.dtypes import dtype as dtype
from tensorlab.core.dtypes import finfo as finfo
from tensorlab.core.dtypes import float16 as float16
from tensorlab.core.dtypes import float32 as float32
from tensorlab.core.dtypes import float64 as float64
from tensorlab.core.dtypes import get_default_dtype as get_default_dtype
from tensorlab.core.dtypes import iinfo as iinfo
from tensorlab.core.dtypes import int8 as int8
from tensorlab.core.dtypes import int16 as int16
from tensorlab.core.dtypes import int32 as int32
from tensorlab.core.dtypes import int64 as int64
from tensorlab.core.dtypes import set_default_dtype as set_default_dtype
from tensorlab.core.dtypes import uint8 as uint8
from tensorlab.core.dtypes import float16 as half
from tensorlab.core.dtypes import float32 as float
from tensorlab.core.dtypes import float64 as double
from tensorlab.core.dtypes import int16 as short
from tensorlab.core.dtypes import int32 as int
from tensorlab.core.dtypes import int64 as long
from tensorlab.core.errors import AcceleratorError as AcceleratorError
from tensorlab.core.errors import OutOfMemoryError as OutOfMemoryError
from tensorlab.core.layouts import layout as layout
from tensorlab.core.layouts import sparse_coo as sparse_coo
from tensorlab.core.layouts import sparse_csr as sparse_csr
from tensorlab.core.layouts import strided as strided
from tensorlab.core.printing import set_printoptions as set_printoptions
from tensorlab.core.promotion import can_cast as can_cast
from tensorlab.core.promotion import promote_types as promote_types
from tensorlab.core.promotion import result_type as result_type
from tensorlab.core.settings import get_num_threads as get_num_threads
from tensorlab.core.settings import set_float32_matmul_precision as set_float32_matmul_precision
from tensorlab.core.settings import set_flush_denormal as set_flush_denormal
from tensorlab.core.settings import set_num_threads as set_num_threads
from tensorlab.core.shapes import Size as Size
from tensorlab.core.storage import TypedStorage as TypedStorage
from tensorlab.core.storage import TypedStorage as Storage
from tensorlab.core.storage import UntypedStorage as UntypedStorage
from tensorlab.core.storage import is_storage as is_storage
from tensorlab.core.tensor import Tensor as Tensor
from tensorlab.core.tensor import is_tensor as is_tensor
from tensorlab.autograd.modes import enable_grad as enable_grad
from tensorlab.autograd.modes import inference_mode as inference_mode
from tensorlab.autograd.modes import is_grad_enabled as is_grad_enabled
from tensorlab.autograd.modes import no_grad as no_grad
from tensorlab.autograd.modes import set_grad_enabled as set_grad_enabled
from tensorlab.ops.attributes.tensor_types import BFloat16Tensor as BFloat16Tensor
from tensorlab.ops.attributes.tensor_types import BoolTensor as BoolTensor
from tensorlab.ops.attributes.tensor_types import ByteTensor as ByteTensor
from tensorlab.ops.attributes.tensor_types import CharTensor as CharTensor
from tensorlab.ops.attributes.tensor_types import DoubleTensor as DoubleTensor
from tensorlab.ops.attributes.tensor_types import FloatTensor as FloatTensor
from tensorlab.ops.attributes.tensor_types import HalfTensor as HalfTensor
from tensorlab.ops.attributes.tensor_types import IntTensor as IntTensor
from tensorlab.ops.attributes.tensor_types import LongTensor as LongTensor
from tensorlab.ops.attributes.tensor_types import ShortTensor as ShortTensor
from tensorlab.ops.attributes.tensor_types import set_default_tensor_type as set_default_tensor_type
from tensorlab.ops.creation.generators import Generator as Generator
from tensorlab.ops.creation.generators import default_generator as default_generator
from tensorlab.ops.creation.generators import get_rng_state as get_rng_state
from tensorlab.ops.creation.generators import initial_seed as initial_seed
from tensorlab.ops.creation.generators import manual_seed as manual_seed
from tensorlab.ops.creation.generators import seed as seed
from tensorlab.ops.creation.generators import set_rng_state as set_rng_state
from tensorlab.serialization import load as load
from tensorlab.serialization import save as save
from tensorlab import autograd as autograd
from tensorlab import backends as backends
from tensorlab import cuda as cuda
from tensorlab import nn as nn

__all__ = [
    "AcceleratorError",
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CharTensor",
    "DoubleTensor",
    "FloatTensor",
    "Generator",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "OutOfMemoryError",
    "ShortTensor",
    "Size",
    "Storage",
    "Tensor",
    "TypedStorage",
    "UntypedStorage",
    "abs",
    "abs_",
    "accelerator",
    "acos",
    "acos_",
    "add",
    "addcdiv",
    "addcmul",
    "addmm",
    "all",
    "allclose",
    "amax",
    "amin",
    "aminmax",
    "any",
    "arange",
    "argmax",
    "argmin",
    "argsort",
    "argwhere",
    "as_strided",
    "as_tensor",
    "asin",
    "asin_",
    "atan",
    "atan2",
    "atan_",
    "autograd",
    "backends",
    "baddbmm",
    "bernoulli",
    "bfloat16",
    "bincount",
    "bitwise_and",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "block_diag",
    "bmm",
    "bool",
    "broadcast_shapes",
    "broadcast_tensors",
    "broadcast_to",
    "bucketize",
    "can_cast",
    "cat",
    "cdist",
    "ceil",
    "ceil_",
    "chunk",
    "clamp",
    "clamp_",
    "clamp_max",
    "clamp_max_",
    "clamp_min",
    "clamp_min_",
    "clip",
    "clip_",
    "clone",
    "column_stack",
    "concat",
    "concatenate",
    "conv1d",
    "conv2d",
    "corrcoef",
    "cos",
    "cos_",
    "cosh",
    "cosh_",
    "cosine_similarity",
    "count_nonzero",
    "cov",
    "cross",
    "cuda",
    "cumprod",
    "cumsum",
    "default_generator",
    "deg2rad",
    "det",
    "detach",
    "detach_",
    "device",
    "diag",
    "diagonal",
    "diff",
    "dist",
    "distributions",
    "div",
    "divide",
    "dot",
    "double",
    "dstack",
    "dtype",
    "e",
    "einsum",
    "empty",
    "empty_like",
    "enable_grad",
    "eq",
    "equal",
    "erf",
    "erf_",
    "erfinv",
    "exp",
    "exp2",
    "exp2_",
    "exp_",
    "expm1",
    "expm1_",
    "eye",
    "fill",
    "fill_",
    "finfo",
    "flatten",
    "flip",
    "fliplr",
    "flipud",
    "float",
    "float16",
    "float32",
    "float64",
    "floor",
    "floor_",
    "floor_divide",
    "fmod",
    "frac",
    "frac_",
    "from_dlpack",
    "from_numpy",
    "full",
    "full_like",
    "gather",
    "ge",
    "get_default_device",
    "get_default_dtype",
    "get_device",
    "get_num_threads",
    "get_rng_state",
    "gt",
    "half",
    "histc",
    "histogram",
    "hstack",
    "hypot",
    "iinfo",
    "index_add",
    "index_fill",
    "index_put",
    "index_select",
    "inf",
    "inference_mode",
    "initial_seed",
    "inner",
    "int",
    "int16",
    "int32",
    "int64",
    "int8",
    "inverse",
    "is_complex",
    "is_floating_point",
    "is_grad_enabled",
    "is_storage",
    "is_tensor",
    "isclose",
    "isfinite",
    "isin",
    "isinf",
    "isnan",
    "kron",
    "kthvalue",
    "layout",
    "le",
    "lerp",
    "linalg",
    "linspace",
    "load",
    "log",
    "log10",
    "log10_",
    "log1p",
    "log1p_",
    "log2",
    "log2_",
    "log_",
    "log_softmax",
    "logaddexp",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "logspace",
    "logsumexp",
    "long",
    "lt",
    "manual_seed",
    "masked_fill",
    "masked_select",
    "matmul",
    "matrix_power",
    "max",
    "maximum",
    "mean",
    "median",
    "meshgrid",
    "min",
    "minimum",
    "mm",
    "mode",
    "movedim",
    "mul",
    "multinomial",
    "multiply",
    "mv",
    "nan",
    "nan_to_num",
    "nan_to_num_",
    "nanmean",
    "nansum",
    "narrow",
    "ne",
    "neg",
    "neg_",
    "newaxis",
    "nn",
    "no_grad",
    "nonzero",
    "norm",
    "normal",
    "numel",
    "ones",
    "ones_like",
    "optim",
    "outer",
    "permute",
    "pi",
    "pow",
    "prod",
    "promote_types",
    "quantile",
    "rad2deg",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "random",
    "randperm",
    "range",
    "ravel",
    "reciprocal",
    "reciprocal_",
    "relu",
    "relu_",
    "remainder",
    "renorm",
    "repeat_interleave",
    "reshape",
    "result_type",
    "return_types",
    "roll",
    "rot90",
    "round",
    "round_",
    "rsqrt",
    "rsqrt_",
    "save",
    "scatter",
    "scatter_add",
    "searchsorted",
    "seed",
    "select",
    "set_default_device",
    "set_default_dtype",
    "set_default_tensor_type",
    "set_float32_matmul_precision",
    "set_flush_denormal",
    "set_grad_enabled",
    "set_num_threads",
    "set_printoptions",
    "set_rng_state",
    "short",
    "sigmoid",
    "sigmoid_",
    "sign",
    "sin",
    "sin_",
    "sinh",
    "sinh_",
    "softmax",
    "sort",
    "sparse",
    "sparse_coo",
    "sparse_coo_tensor",
    "sparse_csr",
    "split",
    "sqrt",
    "sqrt_",
    "square",
    "square_",
    "squeeze",
    "stack",
    "std",
    "std_mean",
    "strided",
    "sub",
    "subtract",
    "sum",
    "svd",
    "swapaxes",
    "t",
    "take",
    "take_along_dim",
    "tan",
    "tan_",
    "tanh",
    "tanh_",
    "tensor",
    "tensor_split",
    "tensordot",
    "testing",
    "tile",
    "topk",
    "trace",
    "transpose",
    "tril",
    "triu",
    "true_divide",
    "trunc",
    "trunc_",
    "uint8",
    "unbind",
    "unflatten",
    "unique",
    "unravel_index",
    "unsqueeze",
    "utils",
    "var",
    "var_mean",
    "version",
    "vstack",
    "where",
    "zero_",
    "zeros",
    "zeros_like",
    "__version__",
]
__version__: VersionText
newaxis: None

def abs(input: Tensor, *, out: Any = None) -> Tensor:
    """The distance of each element from zero."""

def abs_(input: Tensor) -> Tensor:
    """`abs` in place: the result is written into this tensor."""

def acos(input: Tensor, *, out: Any = None) -> Tensor:
    """The angle that has this cosine."""

def acos_(input: Tensor) -> Tensor:
    """`acos` in place: the result is written into this tensor."""

def add(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1, out: Any = None) -> Tensor:
    """`input + alpha * other`."""

def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1, out: Any = None) -> Tensor:
    """`input + value * tensor1 / tensor2`."""

def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1, out: Any = None) -> Tensor:
    """`input + value * tensor1 * tensor2`."""

def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Any = None
) -> Tensor:
    """`beta * input + alpha * mat1 @ mat2`: a whole linear layer as one step of the graph."""

def all(input: Tensor, dim: Dims | None = None, keepdim: builtins.bool = False, *, out: Any = None) -> Tensor:
    """Whether every element is non-zero."""

def allclose(
    input: Tensor,
    other: Tensor,
    rtol: builtins.float = 1e-05,
    atol: builtins.float = 1e-08,
    equal_nan: builtins.bool = False,
) -> builtins.bool:
    """One answer: whether every pair of elements `isclose`."""

def amax(input: Tensor, dim: Dims = ..., keepdim: builtins.bool = False, *, out: Any = None) -> Tensor:
    """The largest values over any dimensions, without their positions."""

def amin(input: Tensor, dim: Dims = ..., keepdim: builtins.bool = False, *, out: Any = None) -> Tensor:
    """The smallest values over any dimensions, without their positions."""

def aminmax(
    input: Tensor, *, dim: builtins.int | None = None, keepdim: builtins.bool = False, out: Any = None
) -> NamedTensors:
    """The smallest and the largest value."""

def any(input: Tensor, dim: Dims | None = None, keepdim: builtins.bool = False, *, out: Any = None) -> Tensor:
    """Whether at least one element is non-zero."""

def arange(
    start: Number = ...,
    end: Number = ...,
    step: Number = 1,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Count from `start` up to, but not including, `end`. One number alone is the end, counted to from 0."""

def argmax(
    input: Tensor, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, out: Any = None
) -> Tensor:
    """Where the first largest value is. Without `dim`, the position in the flattened tensor."""

def argmin(
    input: Tensor, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, out: Any = None
) -> Tensor:
    """Where the first smallest value is. Without `dim`, the position in the flattened tensor."""

def argsort(
    input: Tensor,
    dim: builtins.int = -1,
    descending: builtins.bool = False,
    *,
    stable: builtins.bool = False,
    out: Any = None,
) -> Tensor:
    """The positions that would put the values in order."""

def argwhere(input: Tensor) -> Tensor:
    """NumPy's name for `nonzero`."""

def as_strided(
    input: Tensor,
    size: Sequence[builtins.int],
    stride: Sequence[builtins.int],
    storage_offset: builtins.int | None = None,
) -> Tensor:
    """Read the storage with any sizes and strides. Every other view is a special case of this one."""

def as_tensor(data: Any, dtype: dtypes.dtype | None = None, device: DeviceLike | None = None) -> Tensor:
    """The data as a tensor, copied only if it has to be."""

def asin(input: Tensor, *, out: Any = None) -> Tensor:
    """The angle that has this sine."""

def asin_(input: Tensor) -> Tensor:
    """`asin` in place: the result is written into this tensor."""

def atan(input: Tensor, *, out: Any = None) -> Tensor:
    """The angle that has this tangent."""

def atan2(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """The angle of the point whose y is `input` and whose x is `other`."""

def atan_(input: Tensor) -> Tensor:
    """`atan` in place: the result is written into this tensor."""

def baddbmm(
    input: Tensor, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1, out: Any = None
) -> Tensor:
    """`beta * input + alpha * bmm(batch1, batch2)`."""

def bernoulli(
    input: Tensor, p: builtins.float | None = None, *, generator: Generator | None = None, out: Any = None
) -> Tensor:
    """Coin flips: each element is the probability of getting a 1 in its place."""

def bincount(input: Tensor, weights: Tensor | None = None, minlength: builtins.int = 0) -> Tensor:
    """How many 0s there are, how many 1s, and so on. With `weights`, each counts for its weight."""

def bitwise_and(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input & other`: for masks, where both hold. Integers combine bit by bit."""

def bitwise_left_shift(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input << other`: each integer is doubled, `other` times."""

def bitwise_not(input: Tensor, *, out: Any = None) -> Tensor:
    """`~input`: a mask turned inside out. In an integer, each bit flips."""

def bitwise_or(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input | other`: for masks, where either holds. Integers combine bit by bit."""

def bitwise_right_shift(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input >> other`: each integer is halved and rounded down, `other` times."""

def bitwise_xor(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input ^ other`: for masks, where exactly one holds. Integers combine bit by bit."""

def block_diag(*tensors: Tensor) -> Tensor:
    """A matrix with these matrices along its diagonal, and zeros elsewhere. A vector counts as a row."""

def bmm(input: Tensor, mat2: Tensor, *, out: Any = None) -> Tensor:
    """A batch of matrix products: [b, n, m] by [b, m, p] gives [b, n, p]."""

@overload
def broadcast_shapes(*shapes: builtins.int | Sequence[builtins.int]) -> Size:
    """The shape that tensors of these shapes would broadcast to."""

@overload
def broadcast_shapes(*, shapes: Sequence[builtins.int]) -> Size:
    """The shape that tensors of these shapes would broadcast to."""

def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """The tensors, each stretched to the shape that they share."""

def broadcast_to(input: Tensor, size: Sequence[builtins.int]) -> Tensor:
    """Stretch to this shape, without copying. The same as `expand`."""

def bucketize(
    input: Tensor | Number,
    boundaries: Tensor,
    *,
    out_int32: builtins.bool = False,
    right: builtins.bool = False,
    out: Any = None,
) -> Tensor:
    """The number of the bucket that each value falls in. The boundaries must be sorted."""

def cat(tensors: Sequence[Tensor], dim: builtins.int = 0, *, out: Any = None) -> Tensor:
    """Join tensors along a dimension that they already have. All their other sizes must match."""

def cdist(
    x1: Tensor, x2: Tensor, p: builtins.float = 2.0, compute_mode: str = "use_mm_for_euclid_dist_if_necessary"
) -> Tensor:
    """The distance from each row of x1 to each row of x2: [n, d] and [m, d] give [n, m]."""

def ceil(input: Tensor, *, out: Any = None) -> Tensor:
    """Round up."""

def ceil_(input: Tensor) -> Tensor:
    """`ceil` in place: the result is written into this tensor."""

def chunk(input: Tensor, chunks: builtins.int, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """Cut into at most `chunks` views of equal length. The last may be shorter."""

def clamp(
    input: Tensor, min: Tensor | Number | None = None, max: Tensor | Number | None = None, *, out: Any = None
) -> Tensor:
    """Raise what is below `min`, and lower what is above `max`. Either may be left out."""

def clamp_(input: Tensor, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Tensor:
    """`clamp` in place: the result is written into this tensor."""

def clamp_max(input: Tensor, max: Tensor | Number, *, out: Any = None) -> Tensor:
    """Lower what is above `max`."""

def clamp_max_(input: Tensor, max: Tensor | Number) -> Tensor:
    """`clamp_max` in place: the result is written into this tensor."""

def clamp_min(input: Tensor, min: Tensor | Number, *, out: Any = None) -> Tensor:
    """Raise what is below `min`."""

def clamp_min_(input: Tensor, min: Tensor | Number) -> Tensor:
    """`clamp_min` in place: the result is written into this tensor."""

def clip(
    input: Tensor, min: Tensor | Number | None = None, max: Tensor | Number | None = None, *, out: Any = None
) -> Tensor:
    """Raise what is below `min`, and lower what is above `max`. Either may be left out."""

def clip_(input: Tensor, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Tensor:
    """`clip` in place: the result is written into this tensor."""

def clone(input: Tensor) -> Tensor:
    """A copy with memory of its own. Gradients still flow back through it."""

def column_stack(tensors: Sequence[Tensor], *, out: Any = None) -> Tensor:
    """Join side by side. A vector counts as a column."""

def concat(tensors: Sequence[Tensor], dim: builtins.int = 0, *, out: Any = None) -> Tensor:
    """Join tensors along a dimension that they already have. All their other sizes must match."""

def concatenate(tensors: Sequence[Tensor], dim: builtins.int = 0, *, out: Any = None) -> Tensor:
    """Join tensors along a dimension that they already have. All their other sizes must match."""

def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: builtins.int = 1,
) -> Tensor:
    """Slide kernels along sequences. `weight` is [out channels, in channels, length]."""

def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: builtins.int = 1,
) -> Tensor:
    """Slide kernels over images. `weight` is [out channels, in channels, height, width]."""

def corrcoef(input: Tensor) -> Tensor:
    """The correlation of each pair of rows: from -1, where one falls as the other rises, to 1."""

def cos(input: Tensor, *, out: Any = None) -> Tensor:
    """The cosine of angles in radians."""

def cos_(input: Tensor) -> Tensor:
    """`cos` in place: the result is written into this tensor."""

def cosh(input: Tensor, *, out: Any = None) -> Tensor:
    """The hyperbolic cosine: half of `exp(x) + exp(-x)`."""

def cosh_(input: Tensor) -> Tensor:
    """`cosh` in place: the result is written into this tensor."""

def cosine_similarity(x1: Tensor, x2: Tensor, dim: builtins.int = 1, eps: builtins.float = 1e-08) -> Tensor:
    """The cosine of the angle between vectors: 1 if they point the same way, and 0 at a right angle."""

def count_nonzero(input: Tensor, dim: Dims | None = None) -> Tensor:
    """How many elements are not zero."""

def cov(
    input: Tensor,
    *,
    correction: builtins.int = 1,
    fweights: Tensor | None = None,
    aweights: Tensor | None = None,
) -> Tensor:
    """The covariance of each pair of rows. A row is a variable, and a column is one observation."""

def cross(input: Tensor, other: Tensor, dim: builtins.int | None = None, *, out: Any = None) -> Tensor:
    """`linalg.cross`, except that without a `dim` it takes the first dimension of size 3."""

def cumprod(
    input: Tensor, dim: builtins.int, *, dtype: dtypes.dtype | None = None, out: Any = None
) -> Tensor:
    """Running products along a dimension."""

def cumsum(input: Tensor, dim: builtins.int, *, dtype: dtypes.dtype | None = None, out: Any = None) -> Tensor:
    """Running totals along a dimension."""

def deg2rad(input: Tensor, *, out: Any = None) -> Tensor:
    """Turn degrees into radians."""

def det(input: Tensor, *, out: Any = None) -> Tensor:
    """The determinant: how many times larger the matrix makes an area or a volume."""

def detach(input: Tensor) -> Tensor:
    """The same elements, cut off from the graph. The memory is shared."""

def detach_(self: Tensor) -> Tensor:
    """Cut this tensor itself off from the graph."""

def diag(input: Tensor, diagonal: builtins.int = 0, *, out: Any = None) -> Tensor:
    """A matrix with this vector on its diagonal, or a copy of this matrix's diagonal."""

def diagonal(
    input: Tensor, offset: builtins.int = 0, dim1: builtins.int = 0, dim2: builtins.int = 1
) -> Tensor:
    """A view of the diagonal: one step along it is one step down plus one step across."""

def diff(
    input: Tensor,
    n: builtins.int = 1,
    dim: builtins.int = -1,
    prepend: Tensor | None = None,
    append: Tensor | None = None,
    *,
    out: Any = None,
) -> Tensor:
    """Each element minus the one before it, `n` times over."""

def dist(input: Tensor, other: Tensor, p: builtins.float = 2) -> Tensor:
    """The `norm` of the difference between two tensors."""

def div(
    input: Tensor | Number, other: Tensor | Number, *, rounding_mode: str | None = None, out: Any = None
) -> Tensor:
    """`input / other`, which can be rounded down ("floor") or towards zero ("trunc")."""

def divide(
    input: Tensor | Number, other: Tensor | Number, *, rounding_mode: str | None = None, out: Any = None
) -> Tensor:
    """`input / other`, which can be rounded down ("floor") or towards zero ("trunc")."""

def dot(input: Tensor, tensor: Tensor, *, out: Any = None) -> Tensor:
    """Multiply two vectors element by element, and add up."""

def dstack(tensors: Sequence[Tensor], *, out: Any = None) -> Tensor:
    """Join along dimension 2, as the colours of an image are."""

def einsum(equation: str | Tensor, *operands: Any) -> Tensor:
    """Multiply the operands, matching dimensions by letter, and sum over letters that the result lacks."""

@overload
def empty(
    *size: builtins.int | Sequence[builtins.int],
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """A tensor of whatever happened to be in the memory. Write to it before you read it."""

@overload
def empty(
    *,
    size: Sequence[builtins.int],
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """A tensor of whatever happened to be in the memory. Write to it before you read it."""

def empty_like(
    input: Tensor,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """An uninitialised tensor with the shape, dtype and device of another."""

def eq(input: Tensor, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """Where `input == other`."""

def equal(input: Tensor, other: Tensor) -> builtins.bool:
    """One answer: whether the shapes and all the elements are the same."""

def erf(input: Tensor, *, out: Any = None) -> Tensor:
    """The error function: the area under a bell curve from -x to x."""

def erf_(input: Tensor) -> Tensor:
    """`erf` in place: the result is written into this tensor."""

def erfinv(input: Tensor, *, out: Any = None) -> Tensor:
    """The inverse of `erf`."""

def exp(input: Tensor, *, out: Any = None) -> Tensor:
    """e to the power of each element."""

def exp2(input: Tensor, *, out: Any = None) -> Tensor:
    """2 to the power of each element."""

def exp2_(input: Tensor) -> Tensor:
    """`exp2` in place: the result is written into this tensor."""

def exp_(input: Tensor) -> Tensor:
    """`exp` in place: the result is written into this tensor."""

def expm1(input: Tensor, *, out: Any = None) -> Tensor:
    """`exp(x) - 1`, without losing a tiny x."""

def expm1_(input: Tensor) -> Tensor:
    """`expm1` in place: the result is written into this tensor."""

def eye(
    n: builtins.int,
    m: builtins.int = ...,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Ones on the diagonal and zeros elsewhere, in `n` rows and `m` columns. It is square without `m`."""

def fill(input: Tensor, value: Tensor | Number, *, out: Any = None) -> Tensor:
    """Put one value in every element."""

def fill_(input: Tensor, value: Tensor | Number) -> Tensor:
    """`fill` in place: the result is written into this tensor."""

def flatten(input: Tensor, start_dim: builtins.int = 0, end_dim: builtins.int = -1) -> Tensor:
    """Merge a run of dimensions into one: by default, all of them."""

def flip(input: Tensor, dims: Sequence[builtins.int]) -> Tensor:
    """A copy in reverse order along some dimensions."""

def fliplr(input: Tensor) -> Tensor:
    """`flip(1)`: the columns in reverse order."""

def flipud(input: Tensor) -> Tensor:
    """`flip(0)`: the rows in reverse order."""

def floor(input: Tensor, *, out: Any = None) -> Tensor:
    """Round down."""

def floor_(input: Tensor) -> Tensor:
    """`floor` in place: the result is written into this tensor."""

def floor_divide(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input // other`: the quotient, rounded down."""

def fmod(input: Tensor, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """What is left after dividing, with the sign of `input`."""

def frac(input: Tensor, *, out: Any = None) -> Tensor:
    """The part after the decimal point, with its sign."""

def frac_(input: Tensor) -> Tensor:
    """`frac` in place: the result is written into this tensor."""

def from_dlpack(ext_tensor: Any) -> Tensor:
    """A tensor on the memory of another library's array."""

def from_numpy(ndarray: np.ndarray, /) -> Tensor:
    """A tensor on the array's own memory: a write to either shows in both."""

def full(
    size: Sequence[builtins.int],
    fill_value: Number,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """A tensor with one value everywhere. The value chooses the dtype."""

def full_like(
    input: Tensor,
    fill_value: Number,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """One value everywhere, with the shape, dtype and device of another tensor."""

def gather(input: Tensor, dim: builtins.int, index: Tensor, *, out: Any = None) -> Tensor:
    """Look up one element for each place in `index`. For dim=1, `out[i][j] = input[i][index[i][j]]`."""

def ge(input: Tensor, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """Where `input >= other`."""

def get_device(input: Tensor) -> builtins.int:
    """The number of the GPU that holds the tensor, or -1 on the CPU."""

def gt(input: Tensor, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """Where `input > other`."""

def histc(
    input: Tensor,
    bins: builtins.int = 100,
    min: builtins.float = 0,
    max: builtins.float = 0,
    *,
    out: Any = None,
) -> Tensor:
    """How many values fall in each of some equal bins from `min` to `max`, which by default fit the values."""

def histogram(
    input: Tensor,
    bins: builtins.int | Tensor = 100,
    *,
    range: Sequence[builtins.float] | None = None,
    weight: Tensor | None = None,
    density: builtins.bool = False,
    out: Any = None,
) -> NamedTensors:
    """How many values fall in each bin, and the bins' edges. Give the number of bins, or their edges."""

def hstack(tensors: Sequence[Tensor], *, out: Any = None) -> Tensor:
    """Join side by side: vectors end to end, and anything larger along dimension 1."""

def hypot(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """The long side of a right triangle that has these two short sides."""

def index_add(
    input: Tensor, dim: builtins.int, index: Tensor, source: Tensor, *, alpha: Number = 1, out: Any = None
) -> Tensor:
    """Add whole slices of `source` to the slices that a vector of positions names."""

def index_fill(input: Tensor, dim: builtins.int, index: Tensor, value: Tensor | Number) -> Tensor:
    """Put one value in the whole of each slice that a vector of positions names."""

def index_put(
    input: Tensor,
    indices: Sequence[Tensor | None],
    values: Tensor,
    accumulate: builtins.bool = False,
    *,
    out: Any = None,
) -> Tensor:
    """What `x[indices] = values` does. With `accumulate`, a position that is named twice gets the sum."""

def index_select(input: Tensor, dim: builtins.int, index: Tensor, *, out: Any = None) -> Tensor:
    """Whole slices along a dimension, in the order that a vector of positions gives."""

def inner(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """The `dot` of each row of one tensor with each row of another."""

def inverse(input: Tensor, *, out: Any = None) -> Tensor:
    """The matrix that undoes this one."""

def is_complex(input: Tensor) -> builtins.bool:
    """Whether the dtype is complex. In tensorlab, none is."""

def is_floating_point(input: Tensor) -> builtins.bool:
    """Whether the dtype is a float."""

def isclose(
    input: Tensor,
    other: Tensor,
    rtol: builtins.float = 1e-05,
    atol: builtins.float = 1e-08,
    equal_nan: builtins.bool = False,
) -> Tensor:
    """Where `input` is within `atol + rtol * abs(other)` of `other`. Use it in place of == for floats."""

def isfinite(input: Tensor) -> Tensor:
    """Where an element is neither infinite nor nan."""

def isin(
    elements: Tensor | Number,
    test_elements: Tensor | Number,
    *,
    assume_unique: builtins.bool = False,
    invert: builtins.bool = False,
    out: Any = None,
) -> Tensor:
    """Whether each element is one of `test_elements`."""

def isinf(input: Tensor) -> Tensor:
    """Where an element is inf or -inf."""

def isnan(input: Tensor) -> Tensor:
    """Where an element is nan, "not a number". A nan is not even equal to itself."""

def kron(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """The Kronecker product: each element of `input` becomes a block, which is `other` times that element."""

def kthvalue(
    input: Tensor, k: builtins.int, dim: builtins.int = -1, keepdim: builtins.bool = False, *, out: Any = None
) -> ValuesAndIndices:
    """The k-th smallest value, counting from 1, and where it is."""

def le(input: Tensor, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """Where `input <= other`."""

def lerp(input: Tensor, end: Tensor, weight: Tensor | Number, *, out: Any = None) -> Tensor:
    """The point that lies `weight` of the way from `input` to `end`."""

def linspace(
    start: Number,
    end: Number,
    steps: builtins.int,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, both included."""

def log(input: Tensor, *, out: Any = None) -> Tensor:
    """The natural logarithm, which undoes `exp`."""

def log10(input: Tensor, *, out: Any = None) -> Tensor:
    """The logarithm to base 10."""

def log10_(input: Tensor) -> Tensor:
    """`log10` in place: the result is written into this tensor."""

def log1p(input: Tensor, *, out: Any = None) -> Tensor:
    """`log(1 + x)`, without losing a tiny x."""

def log1p_(input: Tensor) -> Tensor:
    """`log1p` in place: the result is written into this tensor."""

def log2(input: Tensor, *, out: Any = None) -> Tensor:
    """The logarithm to base 2."""

def log2_(input: Tensor) -> Tensor:
    """`log2` in place: the result is written into this tensor."""

def log_(input: Tensor) -> Tensor:
    """`log` in place: the result is written into this tensor."""

def log_softmax(
    input: Tensor, dim: builtins.int, dtype: dtypes.dtype | None = None, *, out: Any = None
) -> Tensor:
    """The logarithm of `softmax`, computed so that tiny probabilities do not become -inf."""

def logaddexp(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """`log(exp(input) + exp(other))`, which adds two probabilities that are kept as logarithms."""

def logical_and(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """Where both are non-zero."""

def logical_not(input: Tensor, *, out: Any = None) -> Tensor:
    """Where an element is zero."""

def logical_or(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """Where at least one is non-zero."""

def logical_xor(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """Where exactly one is non-zero."""

def logspace(
    start: Number,
    end: Number,
    steps: builtins.int,
    base: builtins.float = 10.0,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """`base` to the power of evenly spaced values: each is the last times a fixed factor."""

def logsumexp(input: Tensor, dim: Dims, keepdim: builtins.bool = False, *, out: Any = None) -> Tensor:
    """`log(sum(exp(x)))`, computed so that large values do not overflow."""

def lt(input: Tensor, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """Where `input < other`."""

def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """Put one value wherever the mask is True."""

def masked_select(input: Tensor, mask: Tensor, *, out: Any = None) -> Tensor:
    """The elements where the mask is True, as a vector."""

def matmul(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """`input @ other`. The last two dimensions multiply as matrices, and the rest broadcast."""

def matrix_power(input: Tensor, n: builtins.int, *, out: Any = None) -> Tensor:
    """The matrix times itself, n times in all. A negative n uses its inverse."""

def max(
    input: Tensor,
    dim: builtins.int | Tensor | None = None,
    keepdim: builtins.bool = False,
    *,
    other: Tensor | None = None,
    out: Any = None,
) -> Any:
    """The largest element; with a `dim`, the largest along it and where they are; with a tensor, `maximum`."""

def maximum(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """The larger of each pair of elements."""

def mean(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: builtins.bool = False,
    *,
    dtype: dtypes.dtype | None = None,
    out: Any = None,
) -> Tensor:
    """The average of all the elements, or of those along some dimensions. It needs floats."""

def median(
    input: Tensor, dim: builtins.int | None = None, keepdim: builtins.bool = False, *, out: Any = None
) -> Any:
    """The middle value: of two, the lower. With a `dim`, the middle values along it and where they are."""

def meshgrid(*tensors: Tensor | Sequence[Tensor], indexing: str | None = None) -> tuple[Tensor, ...]:
    """One grid for each vector, holding that coordinate of every point. "xy" swaps the first two dimensions."""

def min(
    input: Tensor,
    dim: builtins.int | Tensor | None = None,
    keepdim: builtins.bool = False,
    *,
    other: Tensor | None = None,
    out: Any = None,
) -> Any:
    """The smallest element; with a `dim`, the smallest along it and where they are; with a tensor, `minimum`."""

def minimum(input: Tensor, other: Tensor, *, out: Any = None) -> Tensor:
    """The smaller of each pair of elements."""

def mm(input: Tensor, mat2: Tensor, *, out: Any = None) -> Tensor:
    """The product of two matrices: [n, m] by [m, p] gives [n, p]."""

def mode(
    input: Tensor, dim: builtins.int = -1, keepdim: builtins.bool = False, *, out: Any = None
) -> ValuesAndIndices:
    """The commonest value (of several, the smallest), and the last place where it occurs."""

def movedim(input: Tensor, source: Dims, destination: Dims) -> Tensor:
    """Move dimensions to new places. The others keep their order."""

def mul(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input * other`, element by element. The matrix product is `matmul`."""

def multinomial(
    input: Tensor,
    num_samples: builtins.int,
    replacement: builtins.bool = False,
    *,
    generator: Generator | None = None,
    out: Any = None,
) -> Tensor:
    """Draw positions, each as likely as its weight. Without `replacement`, none is drawn twice."""

def multiply(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input * other`, element by element. The matrix product is `matmul`."""

def mv(input: Tensor, vec: Tensor, *, out: Any = None) -> Tensor:
    """A matrix times a vector: [n, m] by [m] gives [n]."""

def nan_to_num(
    input: Tensor,
    nan: builtins.float | None = 0.0,
    posinf: builtins.float | None = None,
    neginf: builtins.float | None = None,
    *,
    out: Any = None,
) -> Tensor:
    """Replace nan with zero and infinities with the dtype's extremes, or with values of your choice."""

def nan_to_num_(
    input: Tensor,
    nan: builtins.float | None = 0.0,
    posinf: builtins.float | None = None,
    neginf: builtins.float | None = None,
) -> Tensor:
    """`nan_to_num` in place: the result is written into this tensor."""

def nanmean(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: builtins.bool = False,
    *,
    dtype: dtypes.dtype | None = None,
    out: Any = None,
) -> Tensor:
    """The average of the elements that are not nan."""

def nansum(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: builtins.bool = False,
    *,
    dtype: dtypes.dtype | None = None,
    out: Any = None,
) -> Tensor:
    """Like `sum`, but a nan counts as 0."""

def narrow(input: Tensor, dim: builtins.int, start: builtins.int, length: builtins.int) -> Tensor:
    """A run of positions along a dimension. `x.narrow(1, 1, 2)` is `x[:, 1:3]`."""

def ne(input: Tensor, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """Where `input != other`."""

def neg(input: Tensor, *, out: Any = None) -> Tensor:
    """`-input`."""

def neg_(input: Tensor) -> Tensor:
    """`neg` in place: the result is written into this tensor."""

def nonzero(input: Tensor, *, as_tuple: builtins.bool = False, out: Any = None) -> Any:
    """The positions of the non-zero elements: one row for each, or with `as_tuple` one tensor a dimension."""

def norm(
    input: Tensor,
    p: builtins.float | str | None = "fro",
    dim: Dims | None = None,
    keepdim: builtins.bool = False,
    dtype: dtypes.dtype | None = None,
    *,
    out: Any = None,
) -> Tensor:
    """The length of the elements taken as one vector. p=2 is the straight line, and p=1 adds absolute values."""

def normal(
    mean: Tensor | builtins.float,
    std: Tensor | builtins.float = 1.0,
    size: Sequence[builtins.int] | None = None,
    *,
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Values from bell curves. Give tensors for a mean and a width per element, or two numbers and a size."""

def numel(input: Tensor) -> builtins.int:
    """The number of elements: the product of the sizes."""

@overload
def ones(
    *size: builtins.int | Sequence[builtins.int],
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """A tensor of ones."""

@overload
def ones(
    *,
    size: Sequence[builtins.int],
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """A tensor of ones."""

def ones_like(
    input: Tensor,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """Ones, with the shape, dtype and device of another tensor."""

def outer(input: Tensor, vec2: Tensor, *, out: Any = None) -> Tensor:
    """Every element of one vector times every element of another."""

def permute(input: Tensor, dims: Sequence[builtins.int]) -> Tensor:
    """Put the dimensions in a new order. `dims` lists, for each new dimension, the old one that it was."""

def pow(input: Tensor | Number, exponent: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input ** exponent`. Integers stay integers."""

def prod(
    input: Tensor,
    dim: builtins.int | None = None,
    keepdim: builtins.bool = False,
    *,
    dtype: dtypes.dtype | None = None,
    out: Any = None,
) -> Tensor:
    """Multiply all the elements, or those along one dimension."""

def quantile(
    input: Tensor,
    q: builtins.float | Tensor,
    dim: builtins.int | None = None,
    keepdim: builtins.bool = False,
    *,
    interpolation: str = "linear",
    out: Any = None,
) -> Tensor:
    """The value that a share `q` of the elements lie below. Several shares make a new first dimension."""

def rad2deg(input: Tensor, *, out: Any = None) -> Tensor:
    """Turn radians into degrees."""

@overload
def rand(
    *size: builtins.int | Sequence[builtins.int],
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Values spread evenly from 0 up to, but not including, 1."""

@overload
def rand(
    *,
    size: Sequence[builtins.int],
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Values spread evenly from 0 up to, but not including, 1."""

def rand_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """`rand`, with the shape, dtype and device of another tensor."""

def randint(
    low: Any = None,
    high: Any = None,
    size: Sequence[builtins.int] | None = None,
    *,
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Whole numbers from `low` up to, but not including, `high`. `low` may be left out, and is then 0."""

def randint_like(
    input: Tensor,
    low: builtins.int | None = None,
    high: builtins.int | None = None,
    *,
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """`randint`, with the shape, dtype and device of another tensor."""

@overload
def randn(
    *size: builtins.int | Sequence[builtins.int],
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Values from the bell curve with mean 0 and standard deviation 1."""

@overload
def randn(
    *,
    size: Sequence[builtins.int],
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Values from the bell curve with mean 0 and standard deviation 1."""

def randn_like(
    input: Tensor,
    *,
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """`randn`, with the shape, dtype and device of another tensor."""

def randperm(
    n: builtins.int,
    *,
    generator: Generator | None = None,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """The numbers from 0 to n - 1, shuffled."""

def range(
    start: Number,
    end: Number,
    step: Number = 1,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Like `arange`, but `end` is included and the result is float. Deprecated."""

def ravel(input: Tensor) -> Tensor:
    """All the elements as one contiguous vector."""

def reciprocal(input: Tensor, *, out: Any = None) -> Tensor:
    """`1 / input`."""

def reciprocal_(input: Tensor) -> Tensor:
    """`reciprocal` in place: the result is written into this tensor."""

def relu(input: Tensor) -> Tensor:
    """Replace what is negative with zero."""

def relu_(input: Tensor) -> Tensor:
    """`relu` in place: the result is written into this tensor."""

def remainder(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """What is left after dividing, with the sign of `other`. This is `%`."""

def renorm(
    input: Tensor, p: builtins.float, dim: builtins.int, maxnorm: builtins.float, *, out: Any = None
) -> Tensor:
    """Shrink each slice along `dim` whose `norm` is above `maxnorm`, until it is `maxnorm`."""

def repeat_interleave(
    input: Tensor,
    repeats: Tensor | builtins.int | None = None,
    dim: builtins.int | None = None,
    *,
    output_size: builtins.int | None = None,
) -> Tensor:
    """Repeat each element next to itself: the same number of times, or as often as a tensor says."""

def reshape(input: Tensor, shape: Sequence[builtins.int]) -> Tensor:
    """The same elements in another shape: a view if strides can do it, and otherwise a copy."""

def roll(input: Tensor, shifts: Dims, dims: Dims | None = None) -> Tensor:
    """Shift elements along. Those that fall off the end come back at the start."""

def rot90(input: Tensor, k: builtins.int = 1, dims: Sequence[builtins.int] = ...) -> Tensor:
    """Turn a picture to the left by `k` quarter turns."""

def round(input: Tensor, *, decimals: builtins.int | None = None, out: Any = None) -> Tensor:
    """Round to the nearest whole number, or to some decimal places. A half goes to the even neighbour."""

def round_(input: Tensor, *, decimals: builtins.int | None = None) -> Tensor:
    """`round` in place: the result is written into this tensor."""

def rsqrt(input: Tensor, *, out: Any = None) -> Tensor:
    """One over the square root."""

def rsqrt_(input: Tensor) -> Tensor:
    """`rsqrt` in place: the result is written into this tensor."""

def scatter(
    input: Tensor,
    dim: builtins.int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | None = None,
    reduce: str | None = None,
    out: Any = None,
) -> Tensor:
    """Send each value of `src` to where `index` says. For dim=1, `out[i][index[i][j]] = src[i][j]`."""

def scatter_add(input: Tensor, dim: builtins.int, index: Tensor, src: Tensor, *, out: Any = None) -> Tensor:
    """Like `scatter`, but each value is added to what is there."""

def searchsorted(
    sorted_sequence: Tensor,
    input: Tensor | Number,
    *,
    out_int32: builtins.bool = False,
    right: builtins.bool = False,
    side: str | None = None,
    sorter: Tensor | None = None,
    out: Any = None,
) -> Tensor:
    """Where each value would go in a sorted row: before its equals, or with `right` after them."""

def select(input: Tensor, dim: builtins.int, index: builtins.int) -> Tensor:
    """One position along a dimension, which disappears. `x.select(1, 2)` is `x[:, 2]`."""

def sigmoid(input: Tensor, *, out: Any = None) -> Tensor:
    """Squash each element into (0, 1)."""

def sigmoid_(input: Tensor) -> Tensor:
    """`sigmoid` in place: the result is written into this tensor."""

def sign(input: Tensor, *, out: Any = None) -> Tensor:
    """1 above zero, -1 below it, and 0 at zero."""

def sin(input: Tensor, *, out: Any = None) -> Tensor:
    """The sine of angles in radians."""

def sin_(input: Tensor) -> Tensor:
    """`sin` in place: the result is written into this tensor."""

def sinh(input: Tensor, *, out: Any = None) -> Tensor:
    """The hyperbolic sine: half of `exp(x) - exp(-x)`."""

def sinh_(input: Tensor) -> Tensor:
    """`sinh` in place: the result is written into this tensor."""

def softmax(
    input: Tensor, dim: builtins.int, dtype: dtypes.dtype | None = None, *, out: Any = None
) -> Tensor:
    """Turn scores into probabilities: `exp`, then divide so that they add up to 1 along `dim`."""

def sort(
    input: Tensor,
    dim: builtins.int = -1,
    descending: builtins.bool = False,
    *,
    stable: builtins.bool | None = None,
    out: Any = None,
) -> ValuesAndIndices:
    """The values in order, and where each came from. Equal values always keep their order."""

def sparse_coo_tensor(
    indices: Any,
    values: Any,
    size: Sequence[builtins.int] | None = None,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    check_invariants: builtins.bool | None = None,
) -> Tensor:
    """A sparse tensor. `indices`, which is always checked, has a column of coordinates for each value."""

def split(
    tensor: Tensor, split_size_or_sections: builtins.int | Sequence[builtins.int], dim: builtins.int = 0
) -> tuple[Tensor, ...]:
    """Cut into views: each of one length (the last may be shorter), or of the lengths listed."""

def sqrt(input: Tensor, *, out: Any = None) -> Tensor:
    """The square root."""

def sqrt_(input: Tensor) -> Tensor:
    """`sqrt` in place: the result is written into this tensor."""

def square(input: Tensor, *, out: Any = None) -> Tensor:
    """`input ** 2`."""

def square_(input: Tensor) -> Tensor:
    """`square` in place: the result is written into this tensor."""

def squeeze(input: Tensor, dim: Dims = ...) -> Tensor:
    """Drop every dimension of size 1, or only those named. A named one of another size stays."""

def stack(tensors: Sequence[Tensor], dim: builtins.int = 0, *, out: Any = None) -> Tensor:
    """Join tensors of one shape along a new dimension."""

def std(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: builtins.bool | None = None,
    keepdim: builtins.bool = False,
    *,
    correction: builtins.float | None = None,
    out: Any = None,
) -> Tensor:
    """The standard deviation: the square root of `var`."""

def std_mean(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: builtins.bool | None = None,
    keepdim: builtins.bool = False,
    *,
    correction: builtins.float | None = None,
) -> tuple[Tensor, Tensor]:
    """`std` and `mean` together."""

def sub(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1, out: Any = None) -> Tensor:
    """`input - alpha * other`."""

def subtract(input: Tensor | Number, other: Tensor | Number, *, alpha: Number = 1, out: Any = None) -> Tensor:
    """`input - alpha * other`."""

def sum(
    input: Tensor,
    dim: Dims | None = None,
    keepdim: builtins.bool = False,
    *,
    dtype: dtypes.dtype | None = None,
    out: Any = None,
) -> Tensor:
    """Add up all the elements, or those along some dimensions."""

def svd(
    input: Tensor, some: builtins.bool = True, compute_uv: builtins.bool = True, *, out: Any = None
) -> NamedTensors:
    """The older spelling of `linalg.svd`. It gives V, where that gives V transposed."""

def swapaxes(input: Tensor, axis0: builtins.int, axis1: builtins.int) -> Tensor:
    """NumPy's name for `transpose`."""

def t(input: Tensor) -> Tensor:
    """Swap the rows and columns of a matrix."""

def take(input: Tensor, index: Tensor, *, out: Any = None) -> Tensor:
    """Elements by their position in the flattened tensor. The result has the shape of `index`."""

def take_along_dim(
    input: Tensor, indices: Tensor, dim: builtins.int | None = None, *, out: Any = None
) -> Tensor:
    """Like `gather`, but the other dimensions broadcast."""

def tan(input: Tensor, *, out: Any = None) -> Tensor:
    """The tangent of angles in radians."""

def tan_(input: Tensor) -> Tensor:
    """`tan` in place: the result is written into this tensor."""

def tanh(input: Tensor, *, out: Any = None) -> Tensor:
    """Squash each element into (-1, 1)."""

def tanh_(input: Tensor) -> Tensor:
    """`tanh` in place: the result is written into this tensor."""

def tensor(
    data: Any,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """A tensor with a copy of the data: a number, nested lists, a NumPy array or a pandas column."""

def tensor_split(
    input: Tensor, indices_or_sections: builtins.int | Sequence[builtins.int] | Tensor, dim: builtins.int = 0
) -> tuple[Tensor, ...]:
    """Cut into exactly so many views, of nearly equal length; or cut at the positions listed."""

def tensordot(
    a: Tensor,
    b: Tensor,
    dims: builtins.int | Sequence[Sequence[builtins.int]] | Tensor = 2,
    *,
    out: Any = None,
) -> Tensor:
    """Multiply, and sum over the last `dims` dimensions of a and the first of b, or over two lists of them."""

def tile(input: Tensor, dims: Sequence[builtins.int]) -> Tensor:
    """Like `repeat`, but counts that are missing at the front are taken as 1."""

def topk(
    input: Tensor,
    k: builtins.int,
    dim: builtins.int = -1,
    largest: builtins.bool = True,
    sorted: builtins.bool = True,
    *,
    out: Any = None,
) -> ValuesAndIndices:
    """The `k` largest values, best first, and where they are. Of equal values, the earliest comes first."""

def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""

def transpose(input: Tensor, dim0: builtins.int, dim1: builtins.int) -> Tensor:
    """Swap two dimensions. No data moves: only sizes and strides change places."""

def tril(input: Tensor, diagonal: builtins.int = 0, *, out: Any = None) -> Tensor:
    """The lower triangle of a matrix, with zeros above it."""

def triu(input: Tensor, diagonal: builtins.int = 0, *, out: Any = None) -> Tensor:
    """The upper triangle of a matrix, with zeros below it."""

def true_divide(input: Tensor | Number, other: Tensor | Number, *, out: Any = None) -> Tensor:
    """`input / other`. The result is always a float."""

def trunc(input: Tensor, *, out: Any = None) -> Tensor:
    """Round towards zero."""

def trunc_(input: Tensor) -> Tensor:
    """`trunc` in place: the result is written into this tensor."""

def unbind(input: Tensor, dim: builtins.int = 0) -> tuple[Tensor, ...]:
    """One view for each position along a dimension, which disappears. It undoes `stack`."""

def unflatten(input: Tensor, dim: builtins.int, sizes: Sequence[builtins.int]) -> Tensor:
    """Split one dimension into several."""

def unique(
    input: Tensor,
    sorted: builtins.bool = True,
    return_inverse: builtins.bool = False,
    return_counts: builtins.bool = False,
    dim: builtins.int | None = None,
) -> Any:
    """The different values, in order; with a `dim`, the different slices along it."""

def unravel_index(indices: Tensor, shape: Dims) -> tuple[Tensor, ...]:
    """From positions in a flattened tensor, as `argmax` gives, to a position along each dimension."""

def unsqueeze(input: Tensor, dim: builtins.int) -> Tensor:
    """Add a dimension of size 1, which will be number `dim` of the result."""

def var(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: builtins.bool | None = None,
    keepdim: builtins.bool = False,
    *,
    correction: builtins.float | None = None,
    out: Any = None,
) -> Tensor:
    """The variance: the squared distances from the mean, summed and divided by n - 1, or by n - `correction`."""

def var_mean(
    input: Tensor,
    dim: Dims | None = None,
    unbiased: builtins.bool | None = None,
    keepdim: builtins.bool = False,
    *,
    correction: builtins.float | None = None,
) -> tuple[Tensor, Tensor]:
    """`var` and `mean` together."""

def vstack(tensors: Sequence[Tensor], *, out: Any = None) -> Tensor:
    """Join one above the other. A vector counts as a row."""

def where(
    condition: Tensor,
    input: Tensor | Number | None = None,
    other: Tensor | Number | None = None,
    *,
    out: Any = None,
) -> Any:
    """Take `input` where the condition is True and `other` where it is False. All three broadcast."""

def zero_(self: Tensor) -> Tensor:
    """Set every element to zero. This is how a gradient is cleared."""

@overload
def zeros(
    *size: builtins.int | Sequence[builtins.int],
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """A tensor of zeros."""

@overload
def zeros(
    *,
    size: Sequence[builtins.int],
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """A tensor of zeros."""

def zeros_like(
    input: Tensor,
    *,
    dtype: dtypes.dtype | None = None,
    device: DeviceLike | None = None,
    layout: layouts.layout | None = None,
    requires_grad: builtins.bool = False,
    pin_memory: builtins.bool = False,
) -> Tensor:
    """Zeros, with the shape, dtype and device of another tensor."""
