"""A JupyterHub that gives each account in the group `learners` its own copy of the course.

Run it as root, from an environment that the learners can read: see docs/hosting.md.
"""

import os
import stat
import sys
from pathlib import Path

from tensorlab.course.commands.launching import CONFIGURATION, WELCOME
from tensorlab.course.records.catalog import CONTENT

c = get_config()  # noqa: F821
programs = Path(sys.executable).parent

# Otherwise the hub would start, and each learner's server would hang without saying why.
for needed in (Path(sys.executable), Path(sys.executable).resolve()):
    for folder in needed.parents:
        if not folder.stat().st_mode & stat.S_IXOTH:
            sys.exit(
                f"Learners could not run {needed}, because {folder} is closed to them. "
                "Make the environment again in an open folder, with a Python such as /usr/bin/python3."
            )

# Learners have a terminal, so hiding the model answers in the notebook would not be enough.
(CONTENT / "solutions").chmod(0o700)

c.PAMAuthenticator.allowed_groups = {"learners"}

c.Spawner.cmd = [
    "sh",
    "-c",
    '"$0" -m tensorlab start "$HOME/course" --copy-only --no-solutions'
    ' && exec "$0" -m jupyterhub.singleuser "$@"',
    sys.executable,
]
c.Spawner.args = ["--KernelManager.transport=ipc"]  # Over TCP, other accounts could read the outputs.
c.Spawner.notebook_dir = "~/course"
c.Spawner.default_url = f"/lab/tree/{WELCOME}"
c.Spawner.http_timeout = 120  # A whole class may log in within one minute.
c.Spawner.environment = {
    "PATH": os.pathsep.join([str(programs), os.defpath]),
    "JUPYTER_CONFIG_PATH": str(CONFIGURATION),
    # A socket's path must be short.
    "JUPYTER_RUNTIME_DIR": lambda spawner: os.path.expanduser(f"~{spawner.user.name}/.run"),
    "TENSORLAB_SOLUTIONS": "off",
    "OMP_NUM_THREADS": "1",  # The class shares the cores.
    "OPENBLAS_NUM_THREADS": "1",
}

# Passwords must not cross a network in the clear: set ssl_key and ssl_cert before you widen this.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"
