"""The base class that Tensor's operations are declared on, for editors and type checkers.

At run time it is empty: each operation attaches its own forms to Tensor (see `forms/define.py`).
Their signatures are listed in `methods.pyi`, which `python -m tools.stubs` writes.
"""


class TensorMethods:
    __slots__ = ()
