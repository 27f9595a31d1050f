"""What is installed, what works, and the command that would mend the rest."""

import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata

import tensorlab
from tensorlab.backends import cuda
from tensorlab.course.marking.isolation.sandbox import make_sandbox
from tensorlab.course.records.catalog import CONTENT, Catalog

NEEDED = ("numpy", "scipy", "jupyterlab", "ipykernel", "ipywidgets", "matplotlib")
CUPY = ("cupy", "cupy-cuda11x", "cupy-cuda12x", "cupy-cuda13x")
INSTALL = f'"{sys.executable}" -m pip install'


@dataclass
class Finding:
    topic: str
    words: str
    fix: str = ""
    is_fatal: bool = False


def examine() -> Iterator[Finding]:
    yield Finding("Python", f"{platform.python_version()} at {sys.executable}")
    catalog = Catalog()
    course = f"{len(catalog.chapters)} chapters and {len(catalog.exercises)} exercises in {CONTENT}"
    yield Finding("tensorlab", f"{tensorlab.__version__}, with {course}", is_fatal=not catalog.chapters)
    for package in NEEDED:
        if version := _version(package):
            yield Finding(package, version)
        else:
            yield Finding(package, "missing", f"{INSTALL} {package}", is_fatal=True)
    yield Finding("PyTorch", _version("torch") or "not installed; the course does not need it")
    builds = [f"{name} {_version(name)}" for name in CUPY if _version(name)]
    yield Finding("CuPy", ", ".join(builds) or "not installed")
    yield _gpu()
    sandbox = make_sandbox()
    isolation = "isolated by bubblewrap" if sandbox.bubblewrap else f"not isolated ({sandbox.obstacle})"
    yield Finding("Grading", isolation, sandbox.remedy.replace("`", ""))


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def _gpu() -> Finding:
    obstacle = cuda.why_unavailable()
    if obstacle is None:
        try:  # CuPy compiles its first kernel here, which is where a missing CUDA library shows.
            (tensorlab.ones(2, device="cuda") * 2).sum().item()
            return Finding("GPU", f"works: {tensorlab.cuda.get_device_name()}")
        except Exception as error:
            obstacle = f"{type(error).__name__}: {error}"
    driver = _drivers_cuda_version()
    if driver is None:
        fix = "If this computer has an NVIDIA GPU, install its driver and run `tensorlab doctor` again."
        words = "none: no NVIDIA driver was found. The whole course runs on the CPU."
        return Finding("GPU", words, "" if sys.platform == "darwin" else fix)
    if driver < 12:
        words = f"the driver runs CUDA {driver}, and CuPy needs 12"
        return Finding("GPU", words, "Update the NVIDIA driver.")
    wanted = f"cupy-cuda{min(driver, 13)}x"
    others = [name for name in CUPY if name != wanted and _version(name)]
    removal = f'"{sys.executable}" -m pip uninstall -y {" ".join(others)}\n' if others else ""
    return Finding("GPU", f"does not work: {obstacle}", f'{removal}{INSTALL} --upgrade "{wanted}[ctk]"')


def _drivers_cuda_version() -> int | None:
    with suppress(OSError, subprocess.TimeoutExpired):
        program = shutil.which("nvidia-smi") or "nvidia-smi"
        report = subprocess.run([program], capture_output=True, timeout=20).stdout
        if found := re.search(rb"CUDA(?: UMD)? Version\s*:\s*(\d+)", report):
            return int(found[1])
    return None
