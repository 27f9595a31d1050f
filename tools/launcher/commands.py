"""The two things that start.py does: open the course, and test it."""

import argparse
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

from tools.launcher import suites
from tools.launcher.environment import Environment, SetupError, say
from tools.launcher.gpu import add_cupy
from tools.launcher.wheels import install_from_wheels

ROOT = Path(__file__).resolve().parents[2]


def run(arguments: list[str], usage: str, root: Path = ROOT) -> int:
    """Carry out a command line, and return its exit status."""
    encoding = "utf-8" if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING") else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # A console may lack the letters of the folder's name.
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if {"-h", "--help"} & set(arguments):
        say(usage)
        return 0
    try:
        if arguments[:1] == ["test"]:
            return run_tests(root, arguments[1:])
        return open_course(root, arguments)
    except (SetupError, OSError) as error:
        print(f"\n{error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. Run start.py again, and it will finish what it began.", file=sys.stderr)
        return 130


def open_course(root: Path, arguments: list[str]) -> int:
    parser = _parser("start.py")
    options, for_jupyter = parser.parse_known_args(arguments)
    if for_jupyter and not for_jupyter[0].startswith("-"):
        parser.error(f"unknown command {for_jupyter[0]!r}. The only command is 'test'; see --help.")

    python = Path(sys.executable)
    if not options.no_install:
        environment = Environment(root)
        environment.prepare()
        if not options.cpu:
            add_cupy(environment)
        python = environment.python

    command = [str(python), "-m", "tensorlab", "start", str(root / "my-course"), *for_jupyter]
    variables = os.environ | _activated(python)
    if os.name == "posix":  # Give way to the course, so that Ctrl-C and kill reach it.
        os.chdir(root)
        os.execve(python, command, variables)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for JupyterLab to answer.
    return subprocess.run(command, cwd=root, env=variables).returncode


def run_tests(root: Path, arguments: list[str]) -> int:
    parser = _parser("start.py test")
    parser.add_argument("--all", action="store_true")
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--part", action="append", choices=suites.GPU_PARTS)
    parser.add_argument("--wheels", type=Path)
    options = parser.parse_args(arguments)
    if options.gpu and options.cpu:
        parser.error("--gpu and --cpu contradict each other.")
    if not options.gpu and (options.part or options.wheels):
        parser.error("--part and --wheels go with --gpu.")
    if options.wheels:
        install_from_wheels(options.wheels, root)
        options.no_install = True
    if options.all:
        suites.require_chromium()

    python = Path(sys.executable)
    if not options.no_install:
        environment = Environment(root)
        environment.prepare(["test", *["dev"] * options.all, *["gpu"] * options.gpu])
        if options.gpu:
            add_cupy(environment, retry=True)
        python = environment.python

    variables = _activated(python) | {"TENSORLAB_TEST_DEVICE": "cuda" if options.gpu else "cpu"}
    if options.gpu and options.no_install:  # The notebooks' kernels must find this checkout.
        variables["PYTHONPATH"] = os.pathsep.join(filter(None, [str(root), os.environ.get("PYTHONPATH")]))
    if options.all:
        variables["TENSORLAB_TEST_ALL"] = "1"  # A test that lacks a program then fails, rather than skips.
    if options.gpu:
        suites.require(python, root, suites.PROBE_GPU, "--gpu needs a working GPU, so no test was run.")
    if options.all or options.gpu:
        if not options.no_install:
            _add_pytorch(environment)
        suites.require(python, root, "import torch", "The parity tests need PyTorch, so no test was run.")
    checks = suites.gpu_checks(options.part) if options.gpu else []
    if options.all or not options.gpu:
        checks += suites.choose_checks(everything=options.all)
    return suites.run_checks(checks, python, root, variables)


def _parser(name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=name, add_help=False, allow_abbrev=False)
    parser.add_argument("--cpu", action="store_true")
    parser.add_argument("--no-install", action="store_true")
    return parser


def _add_pytorch(environment: Environment) -> None:
    requirement = f"torch=={suites.REFERENCE_PYTORCH}"
    if not environment.has(requirement):
        say(f"Installing PyTorch {suites.REFERENCE_PYTORCH}, the reference for the parity tests.")
        with environment.step(requirement):
            # pip, as its settings may name a CPU build that is gigabytes smaller.
            environment.install([requirement], fast=False)


def _activated(python: Path) -> dict[str, str]:
    return {
        # So that `tensorlab` works in JupyterLab's terminal.
        "PATH": os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)]),
        # Containers often set this, and then every start and every kernel would compile Jupyter afresh.
        "PYTHONDONTWRITEBYTECODE": "",
    }
