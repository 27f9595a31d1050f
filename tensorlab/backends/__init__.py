"""Where the numbers live: NumPy on the CPU, CuPy on the GPU, behind one narrow interface (`plain.py`)."""

from tensorlab.backends import cudnn, mps

__all__ = ["cudnn", "mps"]
