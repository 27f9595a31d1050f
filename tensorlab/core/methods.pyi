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
from tensorlab.core.tensor import Tensor
from tensorlab.ops.creation.generators import Generator

class TensorMethods:
    @property
    def T(self) -> Tensor:
        """A matrix with its rows and columns swapped."""
    def __abs__(self) -> Tensor:
        """The distance of each element from zero."""
    def __add__(self, other: Tensor | builtins.float) -> Tensor:
        """`input + alpha * other`."""
    def __and__(self, other: Tensor | builtins.float) -> Tensor:
        """`input & other`: for masks, where both hold. Integers combine bit by bit."""
    def __array__(self, dtype: Any = None, copy: builtins.bool | None = None) -> np.ndarray:
        """Lets NumPy and matplotlib read a tensor."""
    def __array_wrap__(
        self, array: np.ndarray, context: Any = None, return_scalar: builtins.bool = False
    ) -> Tensor: ...
    def __bool__(self) -> builtins.bool:
        """Whether the one element is non-zero. This is what `if x:` asks."""
    def __contains__(self, element: Tensor | builtins.float) -> builtins.bool:
        """Whether any element equals this one."""
    def __deepcopy__(self, memo: dict[builtins.int, Any]) -> Tensor:
        """A copy with its own memory and `.grad`. Views that are copied together still share."""
    def __dlpack__(self, **options: Any) -> Any:
        """Lets another array library share this tensor's memory."""
    def __dlpack_device__(self) -> tuple[builtins.int, builtins.int]:
        """Where the memory is, in DLPack's numbering."""
    def __eq__(self, other: Tensor | builtins.float) -> Tensor:
        """Where `input == other`."""
    def __float__(self) -> builtins.float:
        """The one element as a float."""
    def __floordiv__(self, other: Tensor | builtins.float) -> Tensor:
        """`input // other`: the quotient, rounded down."""
    def __format__(self, format_spec: str) -> str:
        """A 0-d tensor is formatted as its number."""
    def __ge__(self, other: Tensor | builtins.float) -> Tensor:
        """Where `input >= other`."""
    def __getitem__(self, key: Any) -> Tensor:
        """Pick elements: `x[0]`, `x[:, 1:3]`, `x[None]`, `x[[2, 0]]`, `x[x > 0]`."""
    def __gt__(self, other: Tensor | builtins.float) -> Tensor:
        """Where `input > other`."""
    def __iadd__(self, other: Tensor | builtins.float) -> Tensor:
        """`input + alpha * other`."""
    def __iand__(self, other: Tensor | builtins.float) -> Tensor:
        """`input & other`: for masks, where both hold. Integers combine bit by bit."""
    def __ifloordiv__(self, other: Tensor | builtins.float) -> Tensor:
        """`input // other`: the quotient, rounded down."""
    def __ilshift__(self, other: Tensor | builtins.float) -> Tensor:
        """`input << other`: each integer is doubled, `other` times."""
    def __imod__(self, other: Tensor | builtins.float) -> Tensor:
        """What is left after dividing, with the sign of `other`. This is `%`."""
    def __imul__(self, other: Tensor | builtins.float) -> Tensor:
        """`input * other`, element by element. The matrix product is `matmul`."""
    def __index__(self) -> builtins.int:
        """Lets one integer stand as a position or a size."""
    def __int__(self) -> builtins.int:
        """The one element as an int."""
    def __invert__(self) -> Tensor:
        """`~input`: a mask turned inside out. In an integer, each bit flips."""
    def __ior__(self, other: Tensor | builtins.float) -> Tensor:
        """`input | other`: for masks, where either holds. Integers combine bit by bit."""
    def __ipow__(self, other: Tensor | builtins.float) -> Tensor:
        """`input ** exponent`. Integers stay integers."""
    def __irshift__(self, other: Tensor | builtins.float) -> Tensor:
        """`input >> other`: each integer is halved and rounded down, `other` times."""
    def __isub__(self, other: Tensor | builtins.float) -> Tensor:
        """`input - alpha * other`."""
    def __iter__(self) -> Iterator[Tensor]:
        """Go through the first dimension. Each item is a view."""
    def __itruediv__(self, other: Tensor | builtins.float) -> Tensor:
        """`input / other`. The result is always a float."""
    def __ixor__(self, other: Tensor | builtins.float) -> Tensor:
        """`input ^ other`: for masks, where exactly one holds. Integers combine bit by bit."""
    def __le__(self, other: Tensor | builtins.float) -> Tensor:
        """Where `input <= other`."""
    def __lshift__(self, other: Tensor | builtins.float) -> Tensor:
        """`input << other`: each integer is doubled, `other` times."""
    def __lt__(self, other: Tensor | builtins.float) -> Tensor:
        """Where `input < other`."""
    def __matmul__(self, other: Tensor | builtins.float) -> Tensor:
        """`input @ other`. The last two dimensions multiply as matrices, and the rest broadcast."""
    def __mod__(self, other: Tensor | builtins.float) -> Tensor:
        """What is left after dividing, with the sign of `other`. This is `%`."""
    def __mul__(self, other: Tensor | builtins.float) -> Tensor:
        """`input * other`, element by element. The matrix product is `matmul`."""
    def __ne__(self, other: Tensor | builtins.float) -> Tensor:
        """Where `input != other`."""
    def __neg__(self) -> Tensor:
        """`-input`."""
    def __new__(cls: Any, *args: Any, device: DeviceLike | None = None, **others: Any) -> Tensor:
        """`Tensor(...)` is the constructor of the default tensor type."""
    def __or__(self, other: Tensor | builtins.float) -> Tensor:
        """`input | other`: for masks, where either holds. Integers combine bit by bit."""
    def __pos__(self) -> Tensor: ...
    def __pow__(self, other: Tensor | builtins.float) -> Tensor:
        """`input ** exponent`. Integers stay integers."""
    def __radd__(self, other: Tensor | builtins.float) -> Tensor:
        """`input + alpha * other`."""
    def __rand__(self, other: Tensor | builtins.float) -> Tensor:
        """`input & other`: for masks, where both hold. Integers combine bit by bit."""
    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]: ...
    def __repr__(self) -> str:
        """The elements, then whatever they do not give away."""
    def __reversed__(self) -> Tensor: ...
    def __rfloordiv__(self, other: Tensor | builtins.float) -> Tensor:
        """`input // other`: the quotient, rounded down."""
    def __rlshift__(self, other: Tensor | builtins.float) -> Tensor:
        """`input << other`: each integer is doubled, `other` times."""
    def __rmod__(self, other: Tensor | builtins.float) -> Tensor:
        """What is left after dividing, with the sign of `other`. This is `%`."""
    def __rmul__(self, other: Tensor | builtins.float) -> Tensor:
        """`input * other`, element by element. The matrix product is `matmul`."""
    def __ror__(self, other: Tensor | builtins.float) -> Tensor:
        """`input | other`: for masks, where either holds. Integers combine bit by bit."""
    def __rpow__(self, other: Tensor | builtins.float) -> Tensor:
        """`input ** exponent`. Integers stay integers."""
    def __rrshift__(self, other: Tensor | builtins.float) -> Tensor:
        """`input >> other`: each integer is halved and rounded down, `other` times."""
    def __rshift__(self, other: Tensor | builtins.float) -> Tensor:
        """`input >> other`: each integer is halved and rounded down, `other` times."""
    def __rsub__(self, other: Tensor | builtins.float) -> Tensor:
        """`input - alpha * other`."""
    def __rtruediv__(self, other: Tensor | builtins.float) -> Tensor:
        """`input / other`. The result is always a float."""
    def __rxor__(self, other: Tensor | builtins.float) -> Tensor:
        """`input ^ other`: for masks, where exactly one holds. Integers combine bit by bit."""
    def __setitem__(self, key: Any, value: Tensor | builtins.float) -> None:
        """Write into the elements that `x[key]` picks. The value is broadcast to fit them."""
    def __sub__(self, other: Tensor | builtins.float) -> Tensor:
        """`input - alpha * other`."""
    def __truediv__(self, other: Tensor | builtins.float) -> Tensor:
        """`input / other`. The result is always a float."""
    def __xor__(self, other: Tensor | builtins.float) -> Tensor:
        """`input ^ other`: for masks, where exactly one holds. Integers combine bit by bit."""
    def _has_lost_history(self) -> builtins.bool:
        """Whether this is a view whose `grad_fn` would be refused. It must still print."""
    @property
    def _version(self) -> builtins.int: ...
    def abs(self) -> Tensor:
        """The distance of each element from zero."""
    def abs_(self) -> Tensor:
        """`abs` in place: the result is written into this tensor."""
    def acos(self) -> Tensor:
        """The angle that has this cosine."""
    def acos_(self) -> Tensor:
        """`acos` in place: the result is written into this tensor."""
    def add(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """`input + alpha * other`."""
    def add_(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """`add` in place: the result is written into this tensor."""
    def addcdiv(self, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
        """`input + value * tensor1 / tensor2`."""
    def addcdiv_(self, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
        """`addcdiv` in place: the result is written into this tensor."""
    def addcmul(self, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
        """`input + value * tensor1 * tensor2`."""
    def addcmul_(self, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
        """`addcmul` in place: the result is written into this tensor."""
    def addmm(self, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`beta * input + alpha * mat1 @ mat2`: a whole linear layer as one step of the graph."""
    def addmm_(self, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`addmm` in place: the result is written into this tensor."""
    def all(self, dim: Dims | None = None, keepdim: builtins.bool = False) -> Tensor:
        """Whether every element is non-zero."""
    def allclose(
        self,
        other: Tensor,
        rtol: builtins.float = 1e-05,
        atol: builtins.float = 1e-08,
        equal_nan: builtins.bool = False,
    ) -> builtins.bool:
        """One answer: whether every pair of elements `isclose`."""
    def amax(self, dim: Dims = ..., keepdim: builtins.bool = False) -> Tensor:
        """The largest values over any dimensions, without their positions."""
    def amin(self, dim: Dims = ..., keepdim: builtins.bool = False) -> Tensor:
        """The smallest values over any dimensions, without their positions."""
    def aminmax(self, *, dim: builtins.int | None = None, keepdim: builtins.bool = False) -> NamedTensors:
        """The smallest and the largest value."""
    def any(self, dim: Dims | None = None, keepdim: builtins.bool = False) -> Tensor:
        """Whether at least one element is non-zero."""
    def apply_(self, callable: Callable[[Any], Any]) -> Tensor:
        """Replace each element with what a Python function makes of it. That is slow, and has no gradient."""
    def argmax(self, dim: builtins.int | None = None, keepdim: builtins.bool = False) -> Tensor:
        """Where the first largest value is. Without `dim`, the position in the flattened tensor."""
    def argmin(self, dim: builtins.int | None = None, keepdim: builtins.bool = False) -> Tensor:
        """Where the first smallest value is. Without `dim`, the position in the flattened tensor."""
    def argsort(
        self, dim: builtins.int = -1, descending: builtins.bool = False, *, stable: builtins.bool = False
    ) -> Tensor:
        """The positions that would put the values in order."""
    def argwhere(self) -> Tensor:
        """NumPy's name for `nonzero`."""
    def as_strided(
        self,
        size: Sequence[builtins.int],
        stride: Sequence[builtins.int],
        storage_offset: builtins.int | None = None,
    ) -> Tensor:
        """Read the storage with any sizes and strides. Every other view is a special case of this one."""
    def asin(self) -> Tensor:
        """The angle that has this sine."""
    def asin_(self) -> Tensor:
        """`asin` in place: the result is written into this tensor."""
    def atan(self) -> Tensor:
        """The angle that has this tangent."""
    def atan2(self, other: Tensor) -> Tensor:
        """The angle of the point whose y is `input` and whose x is `other`."""
    def atan2_(self, other: Tensor) -> Tensor:
        """`atan2` in place: the result is written into this tensor."""
    def atan_(self) -> Tensor:
        """`atan` in place: the result is written into this tensor."""
    def backward(
        self,
        gradient: Tensor | None = None,
        retain_graph: builtins.bool | None = None,
        create_graph: builtins.bool = False,
        inputs: Tensor | list[Tensor] | None = None,
    ) -> None:
        """Find how this number changes with each tracked leaf behind it, and add that to the leaf's `.grad`."""
    def baddbmm(self, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`beta * input + alpha * bmm(batch1, batch2)`."""
    def baddbmm_(self, batch1: Tensor, batch2: Tensor, *, beta: Number = 1, alpha: Number = 1) -> Tensor:
        """`baddbmm` in place: the result is written into this tensor."""
    def bernoulli(self, p: builtins.float | None = None, *, generator: Generator | None = None) -> Tensor:
        """Coin flips: each element is the probability of getting a 1 in its place."""
    def bernoulli_(self, p: Tensor | builtins.float = 0.5, *, generator: Generator | None = None) -> Tensor:
        """Fill with coin flips: 1 with probability `p`, and otherwise 0. What the tensor held does not matter."""
    def bfloat16(self) -> Tensor:
        """This tensor as torch.bfloat16."""
    def bincount(self, weights: Tensor | None = None, minlength: builtins.int = 0) -> Tensor:
        """How many 0s there are, how many 1s, and so on. With `weights`, each counts for its weight."""
    def bitwise_and(self, other: Tensor | Number) -> Tensor:
        """`input & other`: for masks, where both hold. Integers combine bit by bit."""
    def bitwise_and_(self, other: Tensor | Number) -> Tensor:
        """`bitwise_and` in place: the result is written into this tensor."""
    def bitwise_left_shift(self, other: Tensor | Number) -> Tensor:
        """`input << other`: each integer is doubled, `other` times."""
    def bitwise_left_shift_(self, other: Tensor | Number) -> Tensor:
        """`bitwise_left_shift` in place: the result is written into this tensor."""
    def bitwise_not(self) -> Tensor:
        """`~input`: a mask turned inside out. In an integer, each bit flips."""
    def bitwise_not_(self) -> Tensor:
        """`bitwise_not` in place: the result is written into this tensor."""
    def bitwise_or(self, other: Tensor | Number) -> Tensor:
        """`input | other`: for masks, where either holds. Integers combine bit by bit."""
    def bitwise_or_(self, other: Tensor | Number) -> Tensor:
        """`bitwise_or` in place: the result is written into this tensor."""
    def bitwise_right_shift(self, other: Tensor | Number) -> Tensor:
        """`input >> other`: each integer is halved and rounded down, `other` times."""
    def bitwise_right_shift_(self, other: Tensor | Number) -> Tensor:
        """`bitwise_right_shift` in place: the result is written into this tensor."""
    def bitwise_xor(self, other: Tensor | Number) -> Tensor:
        """`input ^ other`: for masks, where exactly one holds. Integers combine bit by bit."""
    def bitwise_xor_(self, other: Tensor | Number) -> Tensor:
        """`bitwise_xor` in place: the result is written into this tensor."""
    def bmm(self, mat2: Tensor) -> Tensor:
        """A batch of matrix products: [b, n, m] by [b, m, p] gives [b, n, p]."""
    def bool(self) -> Tensor:
        """This tensor as torch.bool."""
    @overload
    def broadcast_to(self, *size: builtins.int | Sequence[builtins.int]) -> Tensor:
        """Stretch to this shape, without copying. The same as `expand`."""
    @overload
    def broadcast_to(self, *, size: Sequence[builtins.int]) -> Tensor:
        """Stretch to this shape, without copying. The same as `expand`."""
    def byte(self) -> Tensor:
        """This tensor as torch.uint8."""
    def cauchy_(
        self, median: builtins.float = 0, sigma: builtins.float = 1, *, generator: Generator | None = None
    ) -> Tensor:
        """Fill from a bell-like curve whose tails are so heavy that it has no mean."""
    def ceil(self) -> Tensor:
        """Round up."""
    def ceil_(self) -> Tensor:
        """`ceil` in place: the result is written into this tensor."""
    def char(self) -> Tensor:
        """This tensor as torch.int8."""
    def chunk(self, chunks: builtins.int, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """Cut into at most `chunks` views of equal length. The last may be shorter."""
    def clamp(self, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Tensor:
        """Raise what is below `min`, and lower what is above `max`. Either may be left out."""
    def clamp_(self, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Tensor:
        """`clamp` in place: the result is written into this tensor."""
    def clamp_max(self, max: Tensor | Number) -> Tensor:
        """Lower what is above `max`."""
    def clamp_max_(self, max: Tensor | Number) -> Tensor:
        """`clamp_max` in place: the result is written into this tensor."""
    def clamp_min(self, min: Tensor | Number) -> Tensor:
        """Raise what is below `min`."""
    def clamp_min_(self, min: Tensor | Number) -> Tensor:
        """`clamp_min` in place: the result is written into this tensor."""
    def clip(self, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Tensor:
        """Raise what is below `min`, and lower what is above `max`. Either may be left out."""
    def clip_(self, min: Tensor | Number | None = None, max: Tensor | Number | None = None) -> Tensor:
        """`clip` in place: the result is written into this tensor."""
    def clone(self) -> Tensor:
        """A copy with memory of its own. Gradients still flow back through it."""
    def coalesce(self) -> Tensor:
        """A sparse tensor with its coordinates in order, and the values of repeated ones added up."""
    def contiguous(self) -> Tensor:
        """This tensor if its elements lie in reading order, and otherwise a copy where they do."""
    def copy_(self, other: Tensor, non_blocking: builtins.bool = False) -> Tensor:
        """Overwrite this tensor's elements with another's, which are broadcast, cast and moved as needed."""
    def corrcoef(self) -> Tensor:
        """The correlation of each pair of rows: from -1, where one falls as the other rises, to 1."""
    def cos(self) -> Tensor:
        """The cosine of angles in radians."""
    def cos_(self) -> Tensor:
        """`cos` in place: the result is written into this tensor."""
    def cosh(self) -> Tensor:
        """The hyperbolic cosine: half of `exp(x) + exp(-x)`."""
    def cosh_(self) -> Tensor:
        """`cosh` in place: the result is written into this tensor."""
    def count_nonzero(self, dim: Dims | None = None) -> Tensor:
        """How many elements are not zero."""
    def cov(
        self, *, correction: builtins.int = 1, fweights: Tensor | None = None, aweights: Tensor | None = None
    ) -> Tensor:
        """The covariance of each pair of rows. A row is a variable, and a column is one observation."""
    def cpu(self) -> Tensor:
        """This tensor in the computer's main memory."""
    def cross(self, other: Tensor, dim: builtins.int | None = None) -> Tensor:
        """`linalg.cross`, except that without a `dim` it takes the first dimension of size 3."""
    def cuda(self, device: DeviceLike | None = None, non_blocking: builtins.bool = False) -> Tensor:
        """This tensor on the GPU."""
    def cumprod(self, dim: builtins.int, *, dtype: dtypes.dtype | None = None) -> Tensor:
        """Running products along a dimension."""
    def cumprod_(self, dim: builtins.int, *, dtype: dtypes.dtype | None = None) -> Tensor:
        """`cumprod` in place: the result is written into this tensor."""
    def cumsum(self, dim: builtins.int, *, dtype: dtypes.dtype | None = None) -> Tensor:
        """Running totals along a dimension."""
    def cumsum_(self, dim: builtins.int, *, dtype: dtypes.dtype | None = None) -> Tensor:
        """`cumsum` in place: the result is written into this tensor."""
    @property
    def data(self) -> Tensor:
        """The same elements, untracked. Autograd does not notice writes through it, so prefer `detach`."""
    @data.setter
    def data(self, value: Tensor) -> None: ...
    def deg2rad(self) -> Tensor:
        """Turn degrees into radians."""
    def deg2rad_(self) -> Tensor:
        """`deg2rad` in place: the result is written into this tensor."""
    def det(self) -> Tensor:
        """The determinant: how many times larger the matrix makes an area or a volume."""
    def detach(self) -> Tensor:
        """The same elements, cut off from the graph. The memory is shared."""
    def detach_(self) -> Tensor:
        """Cut this tensor itself off from the graph."""
    def diag(self, diagonal: builtins.int = 0) -> Tensor:
        """A matrix with this vector on its diagonal, or a copy of this matrix's diagonal."""
    def diagonal(self, offset: builtins.int = 0, dim1: builtins.int = 0, dim2: builtins.int = 1) -> Tensor:
        """A view of the diagonal: one step along it is one step down plus one step across."""
    def diff(
        self,
        n: builtins.int = 1,
        dim: builtins.int = -1,
        prepend: Tensor | None = None,
        append: Tensor | None = None,
    ) -> Tensor:
        """Each element minus the one before it, `n` times over."""
    def dist(self, other: Tensor, p: builtins.float = 2) -> Tensor:
        """The `norm` of the difference between two tensors."""
    def div(self, other: Tensor | Number, *, rounding_mode: str | None = None) -> Tensor:
        """`input / other`, which can be rounded down ("floor") or towards zero ("trunc")."""
    def div_(self, other: Tensor | Number, *, rounding_mode: str | None = None) -> Tensor:
        """`div` in place: the result is written into this tensor."""
    def divide(self, other: Tensor | Number, *, rounding_mode: str | None = None) -> Tensor:
        """`input / other`, which can be rounded down ("floor") or towards zero ("trunc")."""
    def divide_(self, other: Tensor | Number, *, rounding_mode: str | None = None) -> Tensor:
        """`divide` in place: the result is written into this tensor."""
    def dot(self, tensor: Tensor) -> Tensor:
        """Multiply two vectors element by element, and add up."""
    def double(self) -> Tensor:
        """This tensor as torch.float64."""
    def eq(self, other: Tensor | Number) -> Tensor:
        """Where `input == other`."""
    def eq_(self, other: Tensor | Number) -> Tensor:
        """`eq` in place: the result is written into this tensor."""
    def equal(self, other: Tensor) -> builtins.bool:
        """One answer: whether the shapes and all the elements are the same."""
    def erf(self) -> Tensor:
        """The error function: the area under a bell curve from -x to x."""
    def erf_(self) -> Tensor:
        """`erf` in place: the result is written into this tensor."""
    def erfinv(self) -> Tensor:
        """The inverse of `erf`."""
    def erfinv_(self) -> Tensor:
        """`erfinv` in place: the result is written into this tensor."""
    def exp(self) -> Tensor:
        """e to the power of each element."""
    def exp2(self) -> Tensor:
        """2 to the power of each element."""
    def exp2_(self) -> Tensor:
        """`exp2` in place: the result is written into this tensor."""
    def exp_(self) -> Tensor:
        """`exp` in place: the result is written into this tensor."""
    @overload
    def expand(self, *size: builtins.int | Sequence[builtins.int]) -> Tensor:
        """Stretch dimensions of size 1, and add new ones in front, without copying. -1 keeps a size."""
    @overload
    def expand(self, *, size: Sequence[builtins.int]) -> Tensor:
        """Stretch dimensions of size 1, and add new ones in front, without copying. -1 keeps a size."""
    def expand_as(self, other: Tensor) -> Tensor:
        """Stretch to the shape of another tensor, without copying."""
    def expm1(self) -> Tensor:
        """`exp(x) - 1`, without losing a tiny x."""
    def expm1_(self) -> Tensor:
        """`expm1` in place: the result is written into this tensor."""
    def exponential_(self, lambd: builtins.float = 1, *, generator: Generator | None = None) -> Tensor:
        """Fill with waiting times between events that happen `lambd` times in a unit of time."""
    def fill_(self, value: Tensor | Number) -> Tensor:
        """`fill` in place: the result is written into this tensor."""
    def fill_diagonal_(self, fill_value: Number, wrap: builtins.bool = False) -> Tensor:
        """Put one value all along a matrix's diagonal. With `wrap`, it starts again lower down in a tall matrix."""
    def flatten(self, start_dim: builtins.int = 0, end_dim: builtins.int = -1) -> Tensor:
        """Merge a run of dimensions into one: by default, all of them."""
    @overload
    def flip(self, *dims: builtins.int | Sequence[builtins.int]) -> Tensor:
        """A copy in reverse order along some dimensions."""
    @overload
    def flip(self, *, dims: Sequence[builtins.int]) -> Tensor:
        """A copy in reverse order along some dimensions."""
    def fliplr(self) -> Tensor:
        """`flip(1)`: the columns in reverse order."""
    def flipud(self) -> Tensor:
        """`flip(0)`: the rows in reverse order."""
    def float(self) -> Tensor:
        """This tensor as torch.float32."""
    def floor(self) -> Tensor:
        """Round down."""
    def floor_(self) -> Tensor:
        """`floor` in place: the result is written into this tensor."""
    def floor_divide(self, other: Tensor | Number) -> Tensor:
        """`input // other`: the quotient, rounded down."""
    def floor_divide_(self, other: Tensor | Number) -> Tensor:
        """`floor_divide` in place: the result is written into this tensor."""
    def fmod(self, other: Tensor | Number) -> Tensor:
        """What is left after dividing, with the sign of `input`."""
    def fmod_(self, other: Tensor | Number) -> Tensor:
        """`fmod` in place: the result is written into this tensor."""
    def frac(self) -> Tensor:
        """The part after the decimal point, with its sign."""
    def frac_(self) -> Tensor:
        """`frac` in place: the result is written into this tensor."""
    def gather(self, dim: builtins.int, index: Tensor) -> Tensor:
        """Look up one element for each place in `index`. For dim=1, `out[i][j] = input[i][index[i][j]]`."""
    def ge(self, other: Tensor | Number) -> Tensor:
        """Where `input >= other`."""
    def ge_(self, other: Tensor | Number) -> Tensor:
        """`ge` in place: the result is written into this tensor."""
    def geometric_(self, p: builtins.float, *, generator: Generator | None = None) -> Tensor:
        """Fill with the number of tries that it takes to succeed, when each succeeds with probability `p`."""
    def get_device(self) -> builtins.int:
        """The number of the GPU that holds the tensor, or -1 on the CPU."""
    @property
    def grad(self) -> Tensor | None:
        """The sum of the gradients that `backward` has found for this tensor. None until the first."""
    @grad.setter
    def grad(self, value: Tensor | None) -> None: ...
    @property
    def grad_fn(self) -> Node | None:
        """The node of the operation that made this tensor, or None for a leaf."""
    def gt(self, other: Tensor | Number) -> Tensor:
        """Where `input > other`."""
    def gt_(self, other: Tensor | Number) -> Tensor:
        """`gt` in place: the result is written into this tensor."""
    def half(self) -> Tensor:
        """This tensor as torch.float16."""
    def histc(self, bins: builtins.int = 100, min: builtins.float = 0, max: builtins.float = 0) -> Tensor:
        """How many values fall in each of some equal bins from `min` to `max`, which by default fit the values."""
    def histogram(
        self,
        bins: builtins.int | Tensor = 100,
        *,
        range: Sequence[builtins.float] | None = None,
        weight: Tensor | None = None,
        density: builtins.bool = False,
    ) -> NamedTensors:
        """How many values fall in each bin, and the bins' edges. Give the number of bins, or their edges."""
    def hypot(self, other: Tensor) -> Tensor:
        """The long side of a right triangle that has these two short sides."""
    def hypot_(self, other: Tensor) -> Tensor:
        """`hypot` in place: the result is written into this tensor."""
    def index_add(self, dim: builtins.int, index: Tensor, source: Tensor, *, alpha: Number = 1) -> Tensor:
        """Add whole slices of `source` to the slices that a vector of positions names."""
    def index_add_(self, dim: builtins.int, index: Tensor, source: Tensor, *, alpha: Number = 1) -> Tensor:
        """`index_add` in place: the result is written into this tensor."""
    def index_fill(self, dim: builtins.int, index: Tensor, value: Tensor | Number) -> Tensor:
        """Put one value in the whole of each slice that a vector of positions names."""
    def index_fill_(self, dim: builtins.int, index: Tensor, value: Tensor | Number) -> Tensor:
        """`index_fill` in place: the result is written into this tensor."""
    def index_put(
        self, indices: Sequence[Tensor | None], values: Tensor, accumulate: builtins.bool = False
    ) -> Tensor:
        """What `x[indices] = values` does. With `accumulate`, a position that is named twice gets the sum."""
    def index_put_(
        self, indices: Sequence[Tensor | None], values: Tensor, accumulate: builtins.bool = False
    ) -> Tensor:
        """`index_put` in place: the result is written into this tensor."""
    def index_select(self, dim: builtins.int, index: Tensor) -> Tensor:
        """Whole slices along a dimension, in the order that a vector of positions gives."""
    def indices(self) -> Tensor:
        """The coordinates that a coalesced sparse tensor stores, a column for each value."""
    def inner(self, other: Tensor) -> Tensor:
        """The `dot` of each row of one tensor with each row of another."""
    def int(self) -> Tensor:
        """This tensor as torch.int32."""
    def inverse(self) -> Tensor:
        """The matrix that undoes this one."""
    def is_coalesced(self) -> builtins.bool:
        """Whether a sparse tensor is known to have its coordinates in order, with none repeated."""
    def is_complex(self) -> builtins.bool:
        """Whether the dtype is complex. In tensorlab, none is."""
    def is_floating_point(self) -> builtins.bool:
        """Whether the dtype is a float."""
    @property
    def is_leaf(self) -> builtins.bool:
        """Whether this tensor has no recorded history. Gradients collect in tracked leaves."""
    def is_pinned(self) -> builtins.bool:
        """Whether this tensor is in pinned memory."""
    def isclose(
        self,
        other: Tensor,
        rtol: builtins.float = 1e-05,
        atol: builtins.float = 1e-08,
        equal_nan: builtins.bool = False,
    ) -> Tensor:
        """Where `input` is within `atol + rtol * abs(other)` of `other`. Use it in place of == for floats."""
    def isfinite(self) -> Tensor:
        """Where an element is neither infinite nor nan."""
    def isinf(self) -> Tensor:
        """Where an element is inf or -inf."""
    def isnan(self) -> Tensor:
        """Where an element is nan, "not a number". A nan is not even equal to itself."""
    def item(self) -> Any:
        """The one element, as a Python number."""
    def kron(self, other: Tensor) -> Tensor:
        """The Kronecker product: each element of `input` becomes a block, which is `other` times that element."""
    def kthvalue(
        self, k: builtins.int, dim: builtins.int = -1, keepdim: builtins.bool = False
    ) -> ValuesAndIndices:
        """The k-th smallest value, counting from 1, and where it is."""
    def le(self, other: Tensor | Number) -> Tensor:
        """Where `input <= other`."""
    def le_(self, other: Tensor | Number) -> Tensor:
        """`le` in place: the result is written into this tensor."""
    def lerp(self, end: Tensor, weight: Tensor | Number) -> Tensor:
        """The point that lies `weight` of the way from `input` to `end`."""
    def lerp_(self, end: Tensor, weight: Tensor | Number) -> Tensor:
        """`lerp` in place: the result is written into this tensor."""
    def log(self) -> Tensor:
        """The natural logarithm, which undoes `exp`."""
    def log10(self) -> Tensor:
        """The logarithm to base 10."""
    def log10_(self) -> Tensor:
        """`log10` in place: the result is written into this tensor."""
    def log1p(self) -> Tensor:
        """`log(1 + x)`, without losing a tiny x."""
    def log1p_(self) -> Tensor:
        """`log1p` in place: the result is written into this tensor."""
    def log2(self) -> Tensor:
        """The logarithm to base 2."""
    def log2_(self) -> Tensor:
        """`log2` in place: the result is written into this tensor."""
    def log_(self) -> Tensor:
        """`log` in place: the result is written into this tensor."""
    def log_normal_(
        self, mean: builtins.float = 1, std: builtins.float = 2, *, generator: Generator | None = None
    ) -> Tensor:
        """Fill with positive values whose logarithms are normal, with this mean and standard deviation."""
    def log_softmax(self, dim: builtins.int, dtype: dtypes.dtype | None = None) -> Tensor:
        """The logarithm of `softmax`, computed so that tiny probabilities do not become -inf."""
    def logaddexp(self, other: Tensor) -> Tensor:
        """`log(exp(input) + exp(other))`, which adds two probabilities that are kept as logarithms."""
    def logical_and(self, other: Tensor) -> Tensor:
        """Where both are non-zero."""
    def logical_and_(self, other: Tensor) -> Tensor:
        """`logical_and` in place: the result is written into this tensor."""
    def logical_not(self) -> Tensor:
        """Where an element is zero."""
    def logical_not_(self) -> Tensor:
        """`logical_not` in place: the result is written into this tensor."""
    def logical_or(self, other: Tensor) -> Tensor:
        """Where at least one is non-zero."""
    def logical_or_(self, other: Tensor) -> Tensor:
        """`logical_or` in place: the result is written into this tensor."""
    def logical_xor(self, other: Tensor) -> Tensor:
        """Where exactly one is non-zero."""
    def logical_xor_(self, other: Tensor) -> Tensor:
        """`logical_xor` in place: the result is written into this tensor."""
    def logsumexp(self, dim: Dims, keepdim: builtins.bool = False) -> Tensor:
        """`log(sum(exp(x)))`, computed so that large values do not overflow."""
    def long(self) -> Tensor:
        """This tensor as torch.int64."""
    def lt(self, other: Tensor | Number) -> Tensor:
        """Where `input < other`."""
    def lt_(self, other: Tensor | Number) -> Tensor:
        """`lt` in place: the result is written into this tensor."""
    @property
    def mT(self) -> Tensor:
        """A batch of matrices, each with its rows and columns swapped."""
    def masked_fill(self, mask: Tensor, value: Tensor | Number) -> Tensor:
        """Put one value wherever the mask is True."""
    def masked_fill_(self, mask: Tensor, value: Tensor | Number) -> Tensor:
        """`masked_fill` in place: the result is written into this tensor."""
    def masked_select(self, mask: Tensor) -> Tensor:
        """The elements where the mask is True, as a vector."""
    def matmul(self, other: Tensor) -> Tensor:
        """`input @ other`. The last two dimensions multiply as matrices, and the rest broadcast."""
    def matrix_power(self, n: builtins.int) -> Tensor:
        """The matrix times itself, n times in all. A negative n uses its inverse."""
    def max(
        self,
        dim: builtins.int | Tensor | None = None,
        keepdim: builtins.bool = False,
        *,
        other: Tensor | None = None,
    ) -> Any:
        """The largest element; with a `dim`, the largest along it and where they are; with a tensor, `maximum`."""
    def maximum(self, other: Tensor) -> Tensor:
        """The larger of each pair of elements."""
    def mean(
        self, dim: Dims | None = None, keepdim: builtins.bool = False, *, dtype: dtypes.dtype | None = None
    ) -> Tensor:
        """The average of all the elements, or of those along some dimensions. It needs floats."""
    def median(self, dim: builtins.int | None = None, keepdim: builtins.bool = False) -> Any:
        """The middle value: of two, the lower. With a `dim`, the middle values along it and where they are."""
    def min(
        self,
        dim: builtins.int | Tensor | None = None,
        keepdim: builtins.bool = False,
        *,
        other: Tensor | None = None,
    ) -> Any:
        """The smallest element; with a `dim`, the smallest along it and where they are; with a tensor, `minimum`."""
    def minimum(self, other: Tensor) -> Tensor:
        """The smaller of each pair of elements."""
    def mm(self, mat2: Tensor) -> Tensor:
        """The product of two matrices: [n, m] by [m, p] gives [n, p]."""
    def mode(self, dim: builtins.int = -1, keepdim: builtins.bool = False) -> ValuesAndIndices:
        """The commonest value (of several, the smallest), and the last place where it occurs."""
    def movedim(self, source: Dims, destination: Dims) -> Tensor:
        """Move dimensions to new places. The others keep their order."""
    def mul(self, other: Tensor | Number) -> Tensor:
        """`input * other`, element by element. The matrix product is `matmul`."""
    def mul_(self, other: Tensor | Number) -> Tensor:
        """`mul` in place: the result is written into this tensor."""
    def multinomial(
        self,
        num_samples: builtins.int,
        replacement: builtins.bool = False,
        *,
        generator: Generator | None = None,
    ) -> Tensor:
        """Draw positions, each as likely as its weight. Without `replacement`, none is drawn twice."""
    def multiply(self, other: Tensor | Number) -> Tensor:
        """`input * other`, element by element. The matrix product is `matmul`."""
    def multiply_(self, other: Tensor | Number) -> Tensor:
        """`multiply` in place: the result is written into this tensor."""
    def mv(self, vec: Tensor) -> Tensor:
        """A matrix times a vector: [n, m] by [m] gives [n]."""
    def nan_to_num(
        self,
        nan: builtins.float | None = 0.0,
        posinf: builtins.float | None = None,
        neginf: builtins.float | None = None,
    ) -> Tensor:
        """Replace nan with zero and infinities with the dtype's extremes, or with values of your choice."""
    def nan_to_num_(
        self,
        nan: builtins.float | None = 0.0,
        posinf: builtins.float | None = None,
        neginf: builtins.float | None = None,
    ) -> Tensor:
        """`nan_to_num` in place: the result is written into this tensor."""
    def nanmean(
        self, dim: Dims | None = None, keepdim: builtins.bool = False, *, dtype: dtypes.dtype | None = None
    ) -> Tensor:
        """The average of the elements that are not nan."""
    def nansum(
        self, dim: Dims | None = None, keepdim: builtins.bool = False, *, dtype: dtypes.dtype | None = None
    ) -> Tensor:
        """Like `sum`, but a nan counts as 0."""
    def narrow(self, dim: builtins.int, start: builtins.int, length: builtins.int) -> Tensor:
        """A run of positions along a dimension. `x.narrow(1, 1, 2)` is `x[:, 1:3]`."""
    def ne(self, other: Tensor | Number) -> Tensor:
        """Where `input != other`."""
    def ne_(self, other: Tensor | Number) -> Tensor:
        """`ne` in place: the result is written into this tensor."""
    def neg(self) -> Tensor:
        """`-input`."""
    def neg_(self) -> Tensor:
        """`neg` in place: the result is written into this tensor."""
    def nelement(self) -> builtins.int:
        """The number of elements: the product of the sizes."""
    def new(self, *args: Any, device: DeviceLike | None = None) -> Tensor:
        """The older way to make a tensor of this dtype and device, from data or from sizes. See `new_tensor`."""
    @overload
    def new_empty(
        self,
        *size: builtins.int | Sequence[builtins.int],
        dtype: dtypes.dtype | None = None,
        device: DeviceLike | None = None,
        layout: layouts.layout | None = None,
        requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """An uninitialised tensor of any shape, with this tensor's dtype and device."""
    @overload
    def new_empty(
        self,
        *,
        size: Sequence[builtins.int],
        dtype: dtypes.dtype | None = None,
        device: DeviceLike | None = None,
        layout: layouts.layout | None = None,
        requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """An uninitialised tensor of any shape, with this tensor's dtype and device."""
    def new_full(
        self,
        size: Sequence[builtins.int],
        fill_value: Number,
        *,
        dtype: dtypes.dtype | None = None,
        device: DeviceLike | None = None,
        layout: layouts.layout | None = None,
        requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """One value in any shape, with this tensor's dtype and device."""
    @overload
    def new_ones(
        self,
        *size: builtins.int | Sequence[builtins.int],
        dtype: dtypes.dtype | None = None,
        device: DeviceLike | None = None,
        layout: layouts.layout | None = None,
        requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """Ones of any shape, with this tensor's dtype and device."""
    @overload
    def new_ones(
        self,
        *,
        size: Sequence[builtins.int],
        dtype: dtypes.dtype | None = None,
        device: DeviceLike | None = None,
        layout: layouts.layout | None = None,
        requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """Ones of any shape, with this tensor's dtype and device."""
    def new_tensor(
        self,
        data: Any,
        *,
        dtype: dtypes.dtype | None = None,
        device: DeviceLike | None = None,
        layout: layouts.layout | None = None,
        requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """A copy of the data, with this tensor's dtype and device."""
    @overload
    def new_zeros(
        self,
        *size: builtins.int | Sequence[builtins.int],
        dtype: dtypes.dtype | None = None,
        device: DeviceLike | None = None,
        layout: layouts.layout | None = None,
        requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """Zeros of any shape, with this tensor's dtype and device."""
    @overload
    def new_zeros(
        self,
        *,
        size: Sequence[builtins.int],
        dtype: dtypes.dtype | None = None,
        device: DeviceLike | None = None,
        layout: layouts.layout | None = None,
        requires_grad: builtins.bool = False,
        pin_memory: builtins.bool = False,
    ) -> Tensor:
        """Zeros of any shape, with this tensor's dtype and device."""
    def nonzero(self, *, as_tuple: builtins.bool = False) -> Any:
        """The positions of the non-zero elements: one row for each, or with `as_tuple` one tensor a dimension."""
    def norm(
        self,
        p: builtins.float | str | None = "fro",
        dim: Dims | None = None,
        keepdim: builtins.bool = False,
        dtype: dtypes.dtype | None = None,
    ) -> Tensor:
        """The length of the elements taken as one vector. p=2 is the straight line, and p=1 adds absolute values."""
    def normal_(
        self, mean: builtins.float = 0, std: builtins.float = 1, *, generator: Generator | None = None
    ) -> Tensor:
        """Fill from a bell curve with this centre and width."""
    def numel(self) -> builtins.int:
        """The number of elements: the product of the sizes."""
    def numpy(self, *, force: builtins.bool = False) -> np.ndarray:
        """A NumPy array on this tensor's own memory. `force` detaches it and brings it to the CPU first."""
    def outer(self, vec2: Tensor) -> Tensor:
        """Every element of one vector times every element of another."""
    @overload
    def permute(self, *dims: builtins.int | Sequence[builtins.int]) -> Tensor:
        """Put the dimensions in a new order. `dims` lists, for each new dimension, the old one that it was."""
    @overload
    def permute(self, *, dims: Sequence[builtins.int]) -> Tensor:
        """Put the dimensions in a new order. `dims` lists, for each new dimension, the old one that it was."""
    def pin_memory(self) -> Tensor:
        """A copy in main memory that the system may not move, which a GPU can read faster. It needs a GPU."""
    def pow(self, exponent: Tensor | Number) -> Tensor:
        """`input ** exponent`. Integers stay integers."""
    def pow_(self, exponent: Tensor | Number) -> Tensor:
        """`pow` in place: the result is written into this tensor."""
    def prod(
        self,
        dim: builtins.int | None = None,
        keepdim: builtins.bool = False,
        *,
        dtype: dtypes.dtype | None = None,
    ) -> Tensor:
        """Multiply all the elements, or those along one dimension."""
    def quantile(
        self,
        q: builtins.float | Tensor,
        dim: builtins.int | None = None,
        keepdim: builtins.bool = False,
        *,
        interpolation: str = "linear",
    ) -> Tensor:
        """The value that a share `q` of the elements lie below. Several shares make a new first dimension."""
    def rad2deg(self) -> Tensor:
        """Turn radians into degrees."""
    def rad2deg_(self) -> Tensor:
        """`rad2deg` in place: the result is written into this tensor."""
    def random_(
        self,
        low: builtins.int | None = None,
        /,
        to: builtins.int | None = ...,
        *,
        generator: Generator | None = None,
    ) -> Tensor:
        """Fill with whole numbers from `low` up to, but not including, `to`. One number alone is `to`."""
    def ravel(self) -> Tensor:
        """All the elements as one contiguous vector."""
    def reciprocal(self) -> Tensor:
        """`1 / input`."""
    def reciprocal_(self) -> Tensor:
        """`reciprocal` in place: the result is written into this tensor."""
    def register_hook(self, hook: Hook) -> RemovableHandle:
        """Call `hook` with this tensor's gradient when it is found. A tensor that it returns replaces that."""
    def relu(self) -> Tensor:
        """Replace what is negative with zero."""
    def relu_(self) -> Tensor:
        """`relu` in place: the result is written into this tensor."""
    def remainder(self, other: Tensor | Number) -> Tensor:
        """What is left after dividing, with the sign of `other`. This is `%`."""
    def remainder_(self, other: Tensor | Number) -> Tensor:
        """`remainder` in place: the result is written into this tensor."""
    def renorm(self, p: builtins.float, dim: builtins.int, maxnorm: builtins.float) -> Tensor:
        """Shrink each slice along `dim` whose `norm` is above `maxnorm`, until it is `maxnorm`."""
    def renorm_(self, p: builtins.float, dim: builtins.int, maxnorm: builtins.float) -> Tensor:
        """`renorm` in place: the result is written into this tensor."""
    @overload
    def repeat(self, *repeats: builtins.int | Sequence[builtins.int]) -> Tensor:
        """Copy the whole tensor so many times along each dimension. The arguments are counts, not sizes."""
    @overload
    def repeat(self, *, repeats: Sequence[builtins.int]) -> Tensor:
        """Copy the whole tensor so many times along each dimension. The arguments are counts, not sizes."""
    def repeat_interleave(
        self,
        repeats: Tensor | builtins.int | None = None,
        dim: builtins.int | None = None,
        *,
        output_size: builtins.int | None = None,
    ) -> Tensor:
        """Repeat each element next to itself: the same number of times, or as often as a tensor says."""
    @property
    def requires_grad(self) -> builtins.bool:
        """Whether operations on this tensor are recorded, so that it can have a gradient."""
    @requires_grad.setter
    def requires_grad(self, value: builtins.bool) -> None: ...
    def requires_grad_(self, requires_grad: builtins.bool = True) -> Tensor:
        """Start or stop tracking this tensor, and return it."""
    @overload
    def reshape(self, *shape: builtins.int | Sequence[builtins.int]) -> Tensor:
        """The same elements in another shape: a view if strides can do it, and otherwise a copy."""
    @overload
    def reshape(self, *, shape: Sequence[builtins.int]) -> Tensor:
        """The same elements in another shape: a view if strides can do it, and otherwise a copy."""
    def reshape_as(self, other: Tensor) -> Tensor:
        """`reshape`, with the shape of another tensor."""
    @overload
    def resize_(self, *size: builtins.int | Sequence[builtins.int]) -> Tensor:
        """Give this very tensor a new shape, of any size. Elements are cut off the end, or added uninitialised."""
    @overload
    def resize_(self, *, size: Sequence[builtins.int]) -> Tensor:
        """Give this very tensor a new shape, of any size. Elements are cut off the end, or added uninitialised."""
    def resize_as_(self, the_template: Tensor) -> Tensor:
        """`resize_` to the shape of another tensor."""
    def retain_grad(self) -> None:
        """Keep this result's gradient in its `.grad`, as a leaf does."""
    @property
    def retains_grad(self) -> builtins.bool:
        """Whether `retain_grad` was called on this result."""
    def roll(self, shifts: Dims, dims: Dims | None = None) -> Tensor:
        """Shift elements along. Those that fall off the end come back at the start."""
    def rot90(self, k: builtins.int = 1, dims: Sequence[builtins.int] = ...) -> Tensor:
        """Turn a picture to the left by `k` quarter turns."""
    def round(self, *, decimals: builtins.int | None = None) -> Tensor:
        """Round to the nearest whole number, or to some decimal places. A half goes to the even neighbour."""
    def round_(self, *, decimals: builtins.int | None = None) -> Tensor:
        """`round` in place: the result is written into this tensor."""
    def rsqrt(self) -> Tensor:
        """One over the square root."""
    def rsqrt_(self) -> Tensor:
        """`rsqrt` in place: the result is written into this tensor."""
    def scatter(
        self,
        dim: builtins.int,
        index: Tensor,
        src: Tensor | Number | None = None,
        *,
        value: Number | None = None,
        reduce: str | None = None,
    ) -> Tensor:
        """Send each value of `src` to where `index` says. For dim=1, `out[i][index[i][j]] = src[i][j]`."""
    def scatter_(
        self,
        dim: builtins.int,
        index: Tensor,
        src: Tensor | Number | None = None,
        *,
        value: Number | None = None,
        reduce: str | None = None,
    ) -> Tensor:
        """`scatter` in place: the result is written into this tensor."""
    def scatter_add(self, dim: builtins.int, index: Tensor, src: Tensor) -> Tensor:
        """Like `scatter`, but each value is added to what is there."""
    def scatter_add_(self, dim: builtins.int, index: Tensor, src: Tensor) -> Tensor:
        """`scatter_add` in place: the result is written into this tensor."""
    def select(self, dim: builtins.int, index: builtins.int) -> Tensor:
        """One position along a dimension, which disappears. `x.select(1, 2)` is `x[:, 2]`."""
    def short(self) -> Tensor:
        """This tensor as torch.int16."""
    def sigmoid(self) -> Tensor:
        """Squash each element into (0, 1)."""
    def sigmoid_(self) -> Tensor:
        """`sigmoid` in place: the result is written into this tensor."""
    def sign(self) -> Tensor:
        """1 above zero, -1 below it, and 0 at zero."""
    def sign_(self) -> Tensor:
        """`sign` in place: the result is written into this tensor."""
    def sin(self) -> Tensor:
        """The sine of angles in radians."""
    def sin_(self) -> Tensor:
        """`sin` in place: the result is written into this tensor."""
    def sinh(self) -> Tensor:
        """The hyperbolic sine: half of `exp(x) - exp(-x)`."""
    def sinh_(self) -> Tensor:
        """`sinh` in place: the result is written into this tensor."""
    def softmax(self, dim: builtins.int, dtype: dtypes.dtype | None = None) -> Tensor:
        """Turn scores into probabilities: `exp`, then divide so that they add up to 1 along `dim`."""
    def sort(
        self,
        dim: builtins.int = -1,
        descending: builtins.bool = False,
        *,
        stable: builtins.bool | None = None,
    ) -> ValuesAndIndices:
        """The values in order, and where each came from. Equal values always keep their order."""
    def split(
        self, split_size: builtins.int | Sequence[builtins.int], dim: builtins.int = 0
    ) -> tuple[Tensor, ...]:
        """Cut into views: each of one length (the last may be shorter), or of the lengths listed."""
    def sqrt(self) -> Tensor:
        """The square root."""
    def sqrt_(self) -> Tensor:
        """`sqrt` in place: the result is written into this tensor."""
    def square(self) -> Tensor:
        """`input ** 2`."""
    def square_(self) -> Tensor:
        """`square` in place: the result is written into this tensor."""
    def squeeze(self, dim: Dims = ...) -> Tensor:
        """Drop every dimension of size 1, or only those named. A named one of another size stays."""
    def squeeze_(self, dim: Dims = ...) -> Tensor:
        """`squeeze` in place: the result is written into this tensor."""
    def std(
        self,
        dim: Dims | None = None,
        unbiased: builtins.bool | None = None,
        keepdim: builtins.bool = False,
        *,
        correction: builtins.float | None = None,
    ) -> Tensor:
        """The standard deviation: the square root of `var`."""
    def sub(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """`input - alpha * other`."""
    def sub_(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """`sub` in place: the result is written into this tensor."""
    def subtract(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """`input - alpha * other`."""
    def subtract_(self, other: Tensor | Number, *, alpha: Number = 1) -> Tensor:
        """`subtract` in place: the result is written into this tensor."""
    def sum(
        self, dim: Dims | None = None, keepdim: builtins.bool = False, *, dtype: dtypes.dtype | None = None
    ) -> Tensor:
        """Add up all the elements, or those along some dimensions."""
    @overload
    def sum_to_size(self, *size: builtins.int | Sequence[builtins.int]) -> Tensor:
        """Undo a broadcast: add up along each dimension that was stretched or added. Autograd does this for you."""
    @overload
    def sum_to_size(self, *, size: Sequence[builtins.int]) -> Tensor:
        """Undo a broadcast: add up along each dimension that was stretched or added. Autograd does this for you."""
    def svd(self, some: builtins.bool = True, compute_uv: builtins.bool = True) -> NamedTensors:
        """The older spelling of `linalg.svd`. It gives V, where that gives V transposed."""
    def swapaxes(self, axis0: builtins.int, axis1: builtins.int) -> Tensor:
        """NumPy's name for `transpose`."""
    def t(self) -> Tensor:
        """Swap the rows and columns of a matrix."""
    def t_(self) -> Tensor:
        """`t` in place: the result is written into this tensor."""
    def take(self, index: Tensor) -> Tensor:
        """Elements by their position in the flattened tensor. The result has the shape of `index`."""
    def take_along_dim(self, indices: Tensor, dim: builtins.int | None = None) -> Tensor:
        """Like `gather`, but the other dimensions broadcast."""
    def tan(self) -> Tensor:
        """The tangent of angles in radians."""
    def tan_(self) -> Tensor:
        """`tan` in place: the result is written into this tensor."""
    def tanh(self) -> Tensor:
        """Squash each element into (-1, 1)."""
    def tanh_(self) -> Tensor:
        """`tanh` in place: the result is written into this tensor."""
    def tensor_split(
        self, indices_or_sections: builtins.int | Sequence[builtins.int] | Tensor, dim: builtins.int = 0
    ) -> tuple[Tensor, ...]:
        """Cut into exactly so many views, of nearly equal length; or cut at the positions listed."""
    @overload
    def tile(self, *dims: builtins.int | Sequence[builtins.int]) -> Tensor:
        """Like `repeat`, but counts that are missing at the front are taken as 1."""
    @overload
    def tile(self, *, dims: Sequence[builtins.int]) -> Tensor:
        """Like `repeat`, but counts that are missing at the front are taken as 1."""
    def to(
        self,
        device: DeviceLike | dtypes.dtype | Tensor | None = None,
        dtype: dtypes.dtype | None = None,
        non_blocking: builtins.bool = False,
        copy: builtins.bool = False,
    ) -> Tensor:
        """This tensor on another device, in another dtype, or both. If nothing would change, it is not copied."""
    def to_dense(self) -> Tensor:
        """This tensor with every element stored. Values at the same coordinates add up."""
    def to_sparse(
        self, sparse_dim: builtins.int | None = None, *, layout: layouts.layout | None = None
    ) -> Tensor:
        """This tensor with only its non-zero elements stored; with `sparse_dim`, its non-zero slices."""
    def tolist(self) -> Any:
        """The elements as nested Python lists."""
    def topk(
        self,
        k: builtins.int,
        dim: builtins.int = -1,
        largest: builtins.bool = True,
        sorted: builtins.bool = True,
    ) -> ValuesAndIndices:
        """The `k` largest values, best first, and where they are. Of equal values, the earliest comes first."""
    def trace(self) -> Tensor:
        """The sum of a matrix's diagonal."""
    def transpose(self, dim0: builtins.int, dim1: builtins.int) -> Tensor:
        """Swap two dimensions. No data moves: only sizes and strides change places."""
    def transpose_(self, dim0: builtins.int, dim1: builtins.int) -> Tensor:
        """`transpose` in place: the result is written into this tensor."""
    def tril(self, diagonal: builtins.int = 0) -> Tensor:
        """The lower triangle of a matrix, with zeros above it."""
    def tril_(self, diagonal: builtins.int = 0) -> Tensor:
        """`tril` in place: the result is written into this tensor."""
    def triu(self, diagonal: builtins.int = 0) -> Tensor:
        """The upper triangle of a matrix, with zeros below it."""
    def triu_(self, diagonal: builtins.int = 0) -> Tensor:
        """`triu` in place: the result is written into this tensor."""
    def true_divide(self, other: Tensor | Number) -> Tensor:
        """`input / other`. The result is always a float."""
    def true_divide_(self, other: Tensor | Number) -> Tensor:
        """`true_divide` in place: the result is written into this tensor."""
    def trunc(self) -> Tensor:
        """Round towards zero."""
    def trunc_(self) -> Tensor:
        """`trunc` in place: the result is written into this tensor."""
    def type(self, dtype: Any = None, non_blocking: builtins.bool = False) -> Any:
        """The name of this tensor's type. Given a type or a dtype, this tensor cast to that."""
    def type_as(self, other: Tensor) -> Tensor:
        """This tensor with the dtype and device of another."""
    def unbind(self, dim: builtins.int = 0) -> tuple[Tensor, ...]:
        """One view for each position along a dimension, which disappears. It undoes `stack`."""
    def unflatten(self, dim: builtins.int, sizes: Sequence[builtins.int]) -> Tensor:
        """Split one dimension into several."""
    def unfold(self, dimension: builtins.int, size: builtins.int, step: builtins.int) -> Tensor:
        """Slide a window along a dimension. The window's contents become a new last dimension."""
    def uniform_(
        self, low: builtins.float = 0, /, to: builtins.float = 1, *, generator: Generator | None = None
    ) -> Tensor:
        """Fill with values spread evenly from `low` up to, but not including, `to`."""
    def unique(
        self,
        sorted: builtins.bool = True,
        return_inverse: builtins.bool = False,
        return_counts: builtins.bool = False,
        dim: builtins.int | None = None,
    ) -> Any:
        """The different values, in order; with a `dim`, the different slices along it."""
    def unsqueeze(self, dim: builtins.int) -> Tensor:
        """Add a dimension of size 1, which will be number `dim` of the result."""
    def unsqueeze_(self, dim: builtins.int) -> Tensor:
        """`unsqueeze` in place: the result is written into this tensor."""
    def values(self) -> Tensor:
        """The values that a coalesced sparse tensor stores."""
    def var(
        self,
        dim: Dims | None = None,
        unbiased: builtins.bool | None = None,
        keepdim: builtins.bool = False,
        *,
        correction: builtins.float | None = None,
    ) -> Tensor:
        """The variance: the squared distances from the mean, summed and divided by n - 1, or by n - `correction`."""
    @overload
    def view(self, *size: builtins.int | Sequence[builtins.int]) -> Tensor:
        """The same elements in another shape, without copying. One size may be -1, to be worked out."""
    @overload
    def view(self, *, size: Sequence[builtins.int]) -> Tensor:
        """The same elements in another shape, without copying. One size may be -1, to be worked out."""
    def view_as(self, other: Tensor) -> Tensor:
        """`view`, with the shape of another tensor."""
    def where(self, condition: Tensor, other: Tensor | Number) -> Tensor:
        """This tensor where the condition is True, and `other` elsewhere."""
    def zero_(self) -> Tensor:
        """Set every element to zero. This is how a gradient is cleared."""
