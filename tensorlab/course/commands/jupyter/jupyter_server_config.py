"""Jupyter's settings for the course, on a laptop or a hub. The command line overrides them."""

import os
import sys
from pathlib import Path

c = get_config()  # type: ignore[name-defined]  # noqa: F821

c.LabApp.extension_manager = "readonly"  # The other kind goes to the network.

# The course has no language server and no classic notebook, and these slow the start.
c.ServerApp.jpserver_extensions.update({"jupyter_lsp": False, "notebook_shim": False})

if os.name == "posix":  # Jupyter may otherwise start a login shell, which drops `tensorlab` from PATH.
    c.ServerApp.terminado_settings.update({"shell_command": [os.environ.get("SHELL") or "sh"]})

here = Path(__file__).parent
sys.path.append(str(here))
c.ServerApp.contents_manager_class = "course_server.StillContents"
c.ServerApp.extra_services.append("course_server")

startup = str(here / "kernel_startup.py")
if os.environ.get("PYTHONSTARTUP") != startup:  # Jupyter reads this file more than once.
    os.environ.update(TENSORLAB_OWN_STARTUP=os.environ.get("PYTHONSTARTUP", ""), PYTHONSTARTUP=startup)
