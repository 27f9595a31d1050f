"""Where the numbers live: NumPy on the CPU, CuPy on the GPU, behind one narrow interface (`plain.py`)."""

from tensorlab.backends import cuda, cudnn, mps

__all__ = ["cuda", "cudnn", "mps"]
