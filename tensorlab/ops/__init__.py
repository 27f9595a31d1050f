"""The operations, in a folder for each group of chapters. Importing a module is what defines its forms."""

# ruff: noqa: F401
# isort: off
from tensorlab.ops.attributes import conversion, copying, pickling, sparse, tensor_types, tracking
from tensorlab.ops.creation import filled, from_data, generators, interop, random, ranges, samplers
from tensorlab.ops.indexing import brackets, lookup, scattering, selection
from tensorlab.ops.math import (
    arithmetic,
    contractions,
    decompositions,
    einsum,
    functions,
    limits,
    matrices,
    products,
)
from tensorlab.ops.shapes import diagonals, expanding, joining, rearranging, strided, views
from tensorlab.ops.statistics import (
    bins,
    comparisons,
    counting,
    extremes,
    norms,
    ordering,
    reductions,
    running,
    spread,
)
from tensorlab.ops.math import operators  # Last, as it gives other names to operations from all the above.
