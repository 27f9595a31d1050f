"""Install the CuPy that matches the NVIDIA driver, where there is one."""

import re
import shutil

from tools.launcher.environment import Environment, SetupError, capture, say

FIND_CUPY = "import importlib.util, sys; sys.exit(importlib.util.find_spec('cupy') is None)"


def driver_cuda_version() -> int | None:
    """The newest major version of CUDA that the driver runs, or None without a working driver."""
    program = shutil.which("nvidia-smi")
    if program is None:
        return None
    found = re.search(r"CUDA(?: UMD)? Version\s*:\s*(\d+)", capture([program], timeout=20).stdout)
    return int(found[1]) if found else None


def _has_own_cupy(environment: Environment) -> bool:
    """Whether the learner installed one. What an interrupted install of ours left does not count."""
    is_found = capture([environment.python, "-c", FIND_CUPY]).returncode == 0
    return is_found and not environment.was_interrupted("cupy")


def add_cupy(environment: Environment, *, retry: bool = False) -> None:
    """Install CuPy if it would help. A failure is reported once, and leaves the CPU course working."""
    if environment.has("cupy") or (environment.has("cupy-failed") and not retry):
        return
    if _has_own_cupy(environment):
        return
    version = driver_cuda_version()
    if version is None:
        return
    if version < 12:
        say(f"The NVIDIA driver runs CUDA {version}, and CuPy needs 12. Update the driver to use the GPU.")
        return
    extra = f"cuda{min(version, 13)}"
    say("Found an NVIDIA driver. Installing CuPy for it: over 1 GB, once. (start.py --cpu skips this.)")
    try:
        with environment.step("cupy"):
            environment.install(environment.extra(extra))
    except SetupError as error:
        with environment.step("cupy-failed"):
            say(f"{error}\n\nCuPy was not installed, so the course runs on the CPU, where all of it works.")
            say(f'To try again: "{environment.python}" -m pip install -e ".[{extra}]"')
