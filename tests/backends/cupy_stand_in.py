"""A strict stand-in for CuPy, with NumPy inside. It checks our logic; it is not a GPU.

It refuses what CuPy refuses, has CuPy's traps, and offers only the names listed here.
"""

import operator
import types
import weakref

import numpy as np
import scipy.special

# `remainder` is left out on purpose: CuPy's loses precision.
FUNCTIONS = """
abs arccos arcsin arctan arctan2 argsort broadcast_to ceil concatenate cos cosh cumprod cumsum exp
expm1 flatnonzero flip floor isfinite isinf hypot isnan ix_ log log10 log1p log2 logical_and
logical_not logical_or logical_xor matmul maximum minimum moveaxis nonzero power roll searchsorted sin sinh
exp2 isin logaddexp copysign negative rint sqrt stack tan tanh trunc where
""".split()  # noqa: SIM905
METHODS = "all any argmax argmin astype copy max min prod ravel reshape sum transpose view".split()  # noqa: SIM905
OPERATORS = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()  # noqa: SIM905
TAKE_LISTS = ("concatenate", "stack", "reshape", "transpose", "roll", "broadcast_to")
ATOMIC = ("int32", "uint32", "uint64", "float16", "float32", "float64")
CAPACITY = 2**31


class OutOfMemoryError(MemoryError):
    __module__ = "cupy.cuda.memory"


class Pool:
    used, allocator = 0, None

    def used_bytes(self):
        return self.used

    def malloc(self, size):
        self.used += size

    def free(self, size):
        self.used -= size

    def free_all_blocks(self):
        pass


pool = Pool()


class Pointer:
    def __init__(self, array, skipped=0):
        self.array, self.skipped, self.ptr = array, skipped, array.ctypes.data + skipped

    def __add__(self, count):
        return Pointer(self.array, self.skipped + count)


class ndarray:
    __array_ufunc__ = None
    __hash__ = None

    def __init__(self, shape, dtype, memptr, strides):
        self._host = np.ndarray(shape, dtype, memptr.array, memptr.skipped, strides)

    def __array__(self, *args, **kwargs):
        raise TypeError("Implicit conversion to a NumPy array is not allowed. Please use `.get()`.")

    def get(self):
        return self._host.copy()

    def __getitem__(self, key):
        return on_device(self._host[self._key(key)])

    def __setitem__(self, key, value):
        self._host[self._key(key)] = unwrapped(value)

    def _key(self, key):
        """Positions that are out of range wrap round silently."""
        parts, dim = list(unwrapped(key if isinstance(key, tuple) else (key,))), 0
        for at, part in enumerate(parts):
            if isinstance(part, np.ndarray) and part.dtype != bool and self.shape[dim]:
                parts[at] = part % self.shape[dim]
            dim += part is not None
        return tuple(parts) if any(part is ... for part in parts) else (*parts, ...)

    def take(self, indices, axis):
        return on_device(self._host.take(unwrapped(indices), axis, mode="wrap"))

    def fill(self, value):
        """Any zero is written as plain zeros, so -0.0 loses its sign."""
        self._host.fill(0 if value == 0 else value)

    def __iter__(self):
        return (self[row] for row in range(len(self)))

    data = property(lambda self: Pointer(self._host))


for name in ("shape", "strides", "dtype", "ndim", "size", "nbytes", "itemsize"):
    setattr(ndarray, name, property(operator.attrgetter(f"_host.{name}")))
for name in ("__len__", "__bool__", "__int__", "__float__", "item"):
    setattr(ndarray, name, lambda self, name=name: getattr(self._host, name)())


def unwrapped(value, lists=False):
    if isinstance(value, np.ndarray) or (isinstance(value, list) and not lists):
        raise TypeError(f"Unsupported type {type(value)}")
    if isinstance(value, tuple | list):
        return type(value)(unwrapped(each, lists) for each in value)
    return value._host if isinstance(value, ndarray) else value


def on_device(value):
    if isinstance(value, tuple):
        return tuple(map(on_device, value))
    if not isinstance(value, np.ndarray | np.generic):
        return value
    made = object.__new__(ndarray)
    made._host = np.asarray(value)
    if made._host.base is None:
        (pool.allocator or pool.malloc)(made.nbytes)
        weakref.finalize(made._host, pool.free, made.nbytes)
    return made


def strict(function, name=""):
    def call(*args, **kwargs):
        options = {key: unwrapped(value) for key, value in kwargs.items()}
        with np.errstate(all="ignore"):
            return on_device(function(*unwrapped(args, name in TAKE_LISTS), **options))

    return call


SPECIAL = [f"__{prefix}{name}__" for name in OPERATORS for prefix in ("", "r")]
SPECIAL += [f"__{name}__" for name in ("iadd", "lt", "le", "gt", "ge", "eq", "ne", "neg", "abs", "invert")]
for name in METHODS + SPECIAL:
    setattr(ndarray, name, strict(getattr(np.ndarray, name), name))
ndarray.__floordiv__ = strict(lambda a, b: floor_divide(a, b))
ndarray.__rfloordiv__ = strict(lambda b, a: floor_divide(a, b))


def maker(function):
    def make(shape, dtype=None):
        if np.prod(shape, dtype=float) * np.dtype(dtype).itemsize > CAPACITY:
            raise OutOfMemoryError("Out of memory allocating that many bytes")
        return on_device(function(shape, dtype))

    return make


def asarray(a, dtype=None, order=None):
    if not isinstance(a, ndarray):
        made = on_device(np.array(a, dtype, order=order))
        if not made.ndim:
            made.fill(made._host[()])
        return made
    converted = np.asarray(a._host, dtype, order)
    return a if converted is a._host else on_device(converted)


def add_at(a, indices, b):
    if a.dtype.name not in ATOMIC:
        raise TypeError(f"cupy.add.at only supports {', '.join(ATOMIC)} as data type")
    np.add.at(a._host, a._key(indices), unwrapped(b))


def floor_divide(a, b):
    return np.floor(a / b) if np.result_type(a, b).kind == "f" else np.floor_divide(a, b)


def fmod(a, b):
    """Integers go through float64."""
    dtype = np.result_type(a, b)
    return np.fmod(a, b, dtype=dtype if dtype.kind == "f" else np.float64).astype(dtype)


def around(a, decimals=0):
    return np.around(a.astype(np.float64), decimals).astype(a.dtype)


def unique(ar, *args, axis=None, **options):
    if axis is not None:
        raise NotImplementedError("Along an axis, CuPy's is wrong for bool, int8 and infinities.")
    return np.unique(ar, *args, **options)


def take_along_axis(a, indices, axis):
    return on_device(np.take_along_axis(a._host, indices._host % max(a.shape[axis], 1), axis))


class RandomState:
    def __init__(self, seed, method):
        self.seed(seed)

    def seed(self, seed):
        self._stream = np.random.default_rng(seed)

    def random_sample(self, size, dtype):
        return on_device(self._stream.random(size, dtype))

    def standard_normal(self, size, dtype):
        return on_device(self._stream.standard_normal(size, dtype))


def modules():
    """What to put in `sys.modules`."""
    group = types.SimpleNamespace
    cupy, cupyx, special = map(types.ModuleType, ("cupy", "cupyx", "cupyx.scipy.special"))
    vars(cupy).update(
        {name: strict(getattr(np, name), name) for name in FUNCTIONS},
        **{name: maker(getattr(np, name)) for name in ("empty", "zeros", "ones")},
        **{each.__name__: strict(each) for each in (floor_divide, fmod, around, unique)},
        __version__="14.0.1",
        ndarray=ndarray,
        asarray=asarray,
        arange=lambda stop, dtype=None: on_device(np.arange(stop, dtype=dtype)),
        isscalar=np.isscalar,
        take_along_axis=take_along_axis,
        add=group(at=add_at),
        random=group(RandomState=RandomState),
        get_default_memory_pool=lambda: pool,
        cuda=group(
            set_allocator=lambda allocator: setattr(pool, "allocator", allocator),
            curand=group(CURAND_RNG_PSEUDO_PHILOX4_32_10=161),
            runtime=group(
                runtimeGetVersion=lambda: 12080,
                deviceSynchronize=lambda: None,
                getDeviceProperties=lambda _: {"name": b"stand-in"},
            ),
        ),
    )
    vars(cupyx).update(empty_pinned=np.empty)
    vars(special).update(erf=strict(scipy.special.erf), erfinv=strict(scipy.special.erfinv))
    return {module.__name__: module for module in (cupy, cupyx, special)}
