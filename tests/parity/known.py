"""Every difference from PyTorch that the suites meet. docs/pytorch.md describes them for a user.

A test fails on a difference that is not here, and on an entry that no longer applies. A name that ends in `_`
is an in-place form, and a name after a dot is the variant in PyTorch's samples.
"""

import torch

from tests.parity.programs import OVERLAPPING_WRITE
from tests.parity.verdict import Known

BOOL, HALF, BFLOAT = ("bool",), ("float16",), ("bfloat16",)
INTEGERS = ("uint8", "int8", "int16", "int32", "int64")
NARROW, WIDE = HALF + BFLOAT, ("float32", "float64")
NO_DTYPE = (None,)  # Error inputs, examples and programs bring their own dtypes.
REFUSED = "a result != NotImplementedError"


def operations(names, dtypes, what, why, **details):
    return Known(tuple(names.split()), dtypes, what, why, **details)


def case(subject, what, why, **details):
    return Known((subject,), NO_DTYPE, what, why, **details)


FROM_RESULT = "Both libraries start from the rounded result, and round the steps after it differently."
SHARES_ROUNDED = "Each share of the gradient is rounded before they are added."
ROUNDING = [
    operations(
        "cumprod cumprod_ dist linalg.vector_norm",
        NARROW,
        "gradient rounding",
        FROM_RESULT,
    ),
    operations("std_mean", NARROW, "gradient rounding", SHARES_ROUNDED),
    operations("var_mean", HALF, "gradient rounding", SHARES_ROUNDED),
    operations("logaddexp", HALF, "gradient rounding", SHARES_ROUNDED, cases=1),
    operations("norm linalg.norm nn.functional.cross_entropy", HALF, "gradient rounding", FROM_RESULT),
    operations(
        "matmul",
        NARROW,
        "gradient rounding",
        "Each batch's share is rounded before they are added.",
        saying="[1, 5, 5]",
    ),
]

BY_COLUMNS = "PyTorch lays a batch of vectors out column by column."
RESULTS = [
    operations(
        "cat",
        BOOL + INTEGERS + NARROW + WIDE,
        "strides [8, 1, 4, 2] != [8, 4, 2, 1]",
        "PyTorch keeps a channels-last layout. We have no memory formats.",
        cases=1,
    ),
    *[
        operations("linalg.solve", WIDE, strides, BY_COLUMNS)
        for strides in ("strides [1, 2] != [5, 1]", "strides [10, 1, 2] != [10, 5, 1]")
    ],
    operations("fill", NARROW + WIDE, "grad_fn FillBackward0 != FillBackward2", "It is built on fill_."),
    operations("to_sparse", WIDE, REFUSED, "Sparse tensors have no gradients.", saying="no gradients"),
]

BOTH = ("float32", "int64")  # The dtypes in which the input is also given permuted.
FOLLOWS = "Our result is laid out as the permuted input is. PyTorch's is row-major."
ROW_MAJOR = "Our result is row-major. PyTorch's is laid out as the permuted input is."
OTHER_FIRST = "PyTorch lets the left side of the subtraction choose the layout. We let `self` choose."
NEEDS_CONTIGUOUS = "PyTorch fails on an input that is not contiguous."
LAYOUTS = [
    operations("kron", BOTH, "RuntimeError != a result", NEEDS_CONTIGUOUS, cases=1, saying="view size"),
    operations("masked_fill", BOTH, "strides [5, 1] != [1, 5]", FOLLOWS, cases=2),
    operations("index_add", BOTH, "strides [5, 1] != [1, 5]", FOLLOWS, cases=3),
    operations("scatter scatter_add", BOTH, "strides [5, 1] != [1, 10]", FOLLOWS),
    operations(
        "nn.functional.binary_cross_entropy", ("float32",), "strides [1, 5] != [5, 1]", ROW_MAJOR, cases=2
    ),
    operations("sort argsort", BOTH, "strides [1, 5, 25] != [25, 5, 1]", ROW_MAJOR),
    operations("__rsub__", BOTH, "strides [1, 25, 5] != [1, 5, 50]", OTHER_FIRST, cases=1),
    operations("__rsub__", BOTH, "strides [50, 5, 1] != [1, 5, 50]", OTHER_FIRST, cases=1),
    operations(
        "nn.functional.linear",
        ("float32",),
        "grad_fn AddBackward0 != ViewBackward0",
        "PyTorch adds the bias separately when a batch is not contiguous.",
        cases=3,
    ),
    operations(
        "take_along_dim", BOTH, "RuntimeError != a result", NEEDS_CONTIGUOUS, cases=1, saying="view size"
    ),
    operations(
        "nn.functional.nll_loss",
        ("float32",),
        "gradient RuntimeError != a result",
        NEEDS_CONTIGUOUS,
        saying="must be contiguous",
    ),
]

NO_INTEGER_PRODUCT = "PyTorch refuses it on a GPU too, but the stand-in is compared with PyTorch's CPU."
ON_THE_STAND_IN = [
    operations(
        "addmm addmm_ addmm.decomposed addmm.decomposed_ bmm dot einsum matmul mm mv nn.functional.linear"
        " baddbmm baddbmm_ inner tensordot nn.functional.conv1d nn.functional.conv2d",
        INTEGERS,
        REFUSED,
        NO_INTEGER_PRODUCT,
        saying="addmm_cuda",
        device="cuda",
    ),
    operations(
        "addmm_ addmm.decomposed_ baddbmm_",
        INTEGERS,
        "RuntimeError != NotImplementedError",
        NO_INTEGER_PRODUCT,
        saying="addmm_cuda",
        device="cuda",
    ),
]

ALLOWED = "RuntimeError != a result"
OVERLAP = "single memory location"
READS_FIRST = "`out` overlaps an input. We compute the whole result before we write it."
SAFE_CAST = "`out` has another dtype, to which the result casts safely."
RESIZED = "`out` is expanded, but has the wrong shape. Once we have resized it, it repeats nothing."
UNBOUND = "The method is called on the class, with a number as `self`. No operator does that."
NOT_A_POSITION = "`start` is a tensor of several elements. We refuse it as we do any other non-integer."
ERROR_INPUTS = [
    operations("gather kthvalue take", NO_DTYPE, ALLOWED, READS_FIRST, cases=1, saying=OVERLAP),
    operations("cat masked_select", NO_DTYPE, ALLOWED, READS_FIRST, cases=2, saying=OVERLAP),
    operations("index_select", NO_DTYPE, ALLOWED, RESIZED, cases=1, saying=OVERLAP),
    operations("gather multinomial", NO_DTYPE, ALLOWED, SAFE_CAST, cases=1, saying="out=float64"),
    operations("aminmax", NO_DTYPE, ALLOWED, SAFE_CAST, cases=1, saying="float64"),
    operations("narrow", NO_DTYPE, "RuntimeError != TypeError", NOT_A_POSITION, cases=1, saying="int32[5]"),
    operations("narrow", NO_DTYPE, ALLOWED, "A bool `start` counts as 0 or 1.", cases=1, saying="bool[]"),
    operations(
        "__radd__ __rmul__ __rand__ __ror__ __rxor__",
        NO_DTYPE,
        "TypeError != AttributeError",
        UNBOUND,
        cases=2,
    ),
    operations("__rmod__ __rpow__ __rsub__", NO_DTYPE, "a result != AttributeError", UNBOUND, cases=1),
]

NO_KERNEL = "PyTorch has no kernel for bool here. Our definition serves every dtype."
NOTHING_TO_DO = "PyTorch returns before it looks at the dtype, as there is nothing to compute."
NO_OPTION = "Our embedding lacks max_norm, scale_grad_by_freq and sparse."
BOOL_ALLOWED = "NotImplementedError != a result"
REFUSED_DTYPES = [
    operations("cumsum cumprod", BOOL, BOOL_ALLOWED, NO_KERNEL, cases=1, saying="dtype=torch.bool"),
    operations(
        """geometric nn.functional.pad.reflect nn.functional.pad.replicate
        nn.functional.pad.replicate_negative""",
        BOOL,
        BOOL_ALLOWED,
        NO_KERNEL,
    ),
    operations("softmax log_softmax randn_like bernoulli", BOOL + INTEGERS, REFUSED, NOTHING_TO_DO, cases=1),
    operations(
        "nn.functional.conv1d nn.functional.conv2d",
        INTEGERS[:-1],
        BOOL_ALLOWED,
        "PyTorch's dilated convolution has no kernel for the small integers.",
        saying="slow_conv_dilated",
        device="cpu",
    ),
    operations("tensordot", BOOL, REFUSED, "PyTorch needs no matrix product for this sample.", cases=1),
    operations("mm", BOOL, REFUSED, NOTHING_TO_DO, cases=2),
    operations("matmul kthvalue", BOOL, REFUSED, NOTHING_TO_DO, cases=3),
    operations("nn.functional.linear", BOOL, REFUSED, NOTHING_TO_DO, cases=4),
    operations(
        "nn.functional.embedding",
        BOOL + INTEGERS,
        "RuntimeError != TypeError",
        NO_OPTION,
        cases=3,
        saying="unexpected keyword",
    ),
    operations(
        "nn.functional.embedding",
        BOOL + INTEGERS,
        "a result != TypeError",
        NO_OPTION,
        cases=2,
        saying="unexpected keyword",
    ),
]

OPERATIONS = ROUNDING + RESULTS + LAYOUTS + ON_THE_STAND_IN + ERROR_INPUTS + REFUSED_DTYPES
if torch.__version__ < "2.13":  # A machine with a GPU may have an older PyTorch.
    NO_GRADIENT = "It gives None as the gradient of an empty matrix."
    OPERATIONS.append(
        operations("linalg.det", WIDE, "gradient values", NO_GRADIENT, saying="None != tensor([]")
    )

EXAMPLES = [
    case(
        "linalg.LinAlgError: torch.linalg.inv(matrix)",
        "_LinAlgError != LinAlgError",
        "It has its public name.",
    ),
    case("linalg.solve: x = torch.linalg.solve(A, b)", "strides [1, 2] != [3, 1]", BY_COLUMNS),
    case("sort: x.sort()", "values", "PyTorch's sort is not stable unless asked. Ours always is."),
    case(
        "sparse.mm: a = torch.tensor([[1.0, 0, 2], [0, 3, 0]]).to_sparse().requires_grad_()",
        REFUSED,
        "Sparse tensors have no gradients.",
    ),
]

VIEWS = [
    case(OVERLAPPING_WRITE, "values", "We read everything first. PyTorch leaves the result undefined."),
    case(
        OVERLAPPING_WRITE,
        "a result != RuntimeError",
        "We refuse where the result or its gradient would be undefined.",
        saying="more than one element",
    ),
    case("seed 1715", ALLOWED, "A leaf was transposed in place under no_grad. Its gradient follows."),
    case(
        "seed 4993",
        "a result != RuntimeError",
        "Transposing this view in place under no_grad would transpose its gradient.",
        saying="wrong order",
    ),
]

FOLLOWS_INPUT = "When a list or a tensor indexes a permuted tensor, the result may lie in another order."
INDEXING = [
    case("seed 1785", "strides [2, 1] != [1, 2]", FOLLOWS_INPUT),
    case("seed 2696", "strides [48, 1, 3, 12] != [12, 1, 3, 24]", FOLLOWS_INPUT),
    case("seed 3402", "strides [4, 1] != [1, 2]", FOLLOWS_INPUT),
    case("seed 3893", "strides [9, 1, 3] != [3, 1, 12]", FOLLOWS_INPUT),
]
