"""`save` and `load`: PyTorch's `.pt` files, in both directions.

A file is a zip archive. `data.pkl` is a pickle of the object, in which each tensor names a storage;
`data/<key>` holds the bytes of each storage. Views of one storage therefore still share it after loading.
The format of PyTorch before 1.6 can be read too: see `old_format.py`.
"""

from tensorlab.serialization.loading import load
from tensorlab.serialization.saving import save

__all__ = ["load", "save"]
