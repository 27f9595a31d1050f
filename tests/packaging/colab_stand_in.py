"""The little of `google.colab` that the course meets. A kernel runs this first. It is not Colab's page."""

import json
import sys
import types
from pathlib import Path

from IPython import get_ipython

colab = sys.modules["google.colab"] = types.ModuleType("google.colab")
colab.files = types.SimpleNamespace(
    upload=lambda: {path.name: path.read_bytes() for path in Path("to-upload").glob("*")},
    download=lambda path: print("Downloaded", Path(path).name),
)
colab._message = types.SimpleNamespace(
    blocking_request=lambda *_, **__: {"ipynb": json.loads(Path("../in-drive.ipynb").read_bytes())}
)
get_ipython().set_custom_exc((ImportError,), lambda shell, *_, **__: shell.showtraceback())
