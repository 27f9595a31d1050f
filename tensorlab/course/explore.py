"""Explorers: change a control, and see the code that it stands for and what the library makes of it.

Arguments only set where the controls start.
"""

from tensorlab.course.pictures.explorers.backward_explorer import backward
from tensorlab.course.pictures.explorers.broadcasting_explorer import broadcasting
from tensorlab.course.pictures.explorers.descent_explorer import descent
from tensorlab.course.pictures.explorers.dtypes_explorer import dtypes
from tensorlab.course.pictures.explorers.einsum_explorer import einsum
from tensorlab.course.pictures.explorers.gather_explorer import gather
from tensorlab.course.pictures.explorers.indexing_explorer import indexing
from tensorlab.course.pictures.explorers.joining_explorer import joining
from tensorlab.course.pictures.explorers.matmul_explorer import matmul
from tensorlab.course.pictures.explorers.models.attention_explorer import attention
from tensorlab.course.pictures.explorers.models.convolution_explorer import convolution
from tensorlab.course.pictures.explorers.models.gradients_explorer import gradients
from tensorlab.course.pictures.explorers.models.layers_explorer import layers
from tensorlab.course.pictures.explorers.reductions_explorer import reductions
from tensorlab.course.pictures.explorers.sampling_explorer import sampling
from tensorlab.course.pictures.explorers.storage_explorer import storage

__all__ = [
    "attention",
    "backward",
    "broadcasting",
    "convolution",
    "descent",
    "dtypes",
    "einsum",
    "gather",
    "gradients",
    "indexing",
    "joining",
    "layers",
    "matmul",
    "reductions",
    "sampling",
    "storage",
]
