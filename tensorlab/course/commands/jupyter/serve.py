"""`python -m jupyterlab`, but quicker to start. It runs as a script, so that tensorlab is not imported."""

import importlib
import runpy
import sys
from contextlib import suppress

# jsonschema imports this if it can, to check a kind of address that Jupyter's schemas do not use.
# That takes over a second, as it builds dozens of parsers.
SLOW_AND_OPTIONAL = "rfc3987_syntax"


def import_jsonschema_quickly() -> None:
    """If jsonschema ever insists on the slow package, Jupyter imports both in the usual way."""
    sys.modules[SLOW_AND_OPTIONAL] = None  # type: ignore[assignment]  # Python's mark for "not installed".
    with suppress(ImportError):
        importlib.import_module("jsonschema")
    del sys.modules[SLOW_AND_OPTIONAL]


if __name__ == "__main__":
    import_jsonschema_quickly()
    runpy.run_module("jupyterlab", run_name="__main__", alter_sys=True)
