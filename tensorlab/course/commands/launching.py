"""Opening JupyterLab on a learner's copy of the course."""

import importlib.util
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

from tensorlab.course.base.unusable import Unusable
from tensorlab.course.commands.terminal import say
from tensorlab.course.folder.whereabouts import Place, last_place

WELCOME = "00_welcome.ipynb"
CONFIGURATION = Path(__file__).with_name("jupyter")  # Keeps JupyterLab offline, and quick to start.


def jupyterlab_command(folder: Path, further: Sequence[str]) -> list[str]:
    place = last_place(folder) or Place(WELCOME)
    at_cell = f"/at/{place.cell}" if place.cell else ""  # jupyter/course_server.py answers this.
    settings = {
        "ServerApp.root_dir": str(folder.resolve()),
        "LabApp.default_url": f"{at_cell}/lab/tree/{quote(place.notebook)}",
    }
    given = {argument.lstrip("-").partition("=")[0] for argument in further}
    flags = [f"--{name}={value}" for name, value in settings.items() if name not in given]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "allow-root" not in given:
        flags.append("--allow-root")
    # -u: Jupyter logs a signal before it obeys, which fails if the signal came during a buffered write.
    return [sys.executable, "-P", "-u", str(CONFIGURATION / "serve.py"), *flags, *further]


def open_jupyterlab(folder: Path, further: Sequence[str]) -> int:
    if importlib.util.find_spec("jupyterlab") is None:
        raise Unusable(f'JupyterLab is missing. Install it: "{sys.executable}" -m pip install jupyterlab')
    if metadata.version("ipywidgets").startswith("7."):  # It is allowed only because Colab has it.
        say(
            "JupyterLab cannot show the explorers with ipywidgets 7, which is installed here. "
            f'Upgrade it, and start again: "{sys.executable}" -m pip install --upgrade ipywidgets',
            error=True,
        )
    command = jupyterlab_command(folder, further)
    # Otherwise a kernel called "python3" from another environment could take the place of this one's.
    variables = os.environ | {"JUPYTER_PREFER_ENV_PATH": "1"}
    variables.setdefault("PYTHONUTF8", "1")  # On Windows too, a notebook then reads text as grading does.
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(CONFIGURATION)]
    variables["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    os.chdir(folder)  # JupyterLab's terminals open where it was started.
    sys.stdout.flush()
    if os.name == "posix":  # Give way to JupyterLab, so that Ctrl-C and kill reach it.
        os.execve(command[0], command, variables)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.run(command, env=variables).returncode
