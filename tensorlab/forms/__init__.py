"""How one definition becomes a function, a method, `f_` and `out=`. Read `define.py`, then `pointwise.py`."""
