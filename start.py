#!/usr/bin/env python3
"""Set tensorlab up in .venv, then open the course or run its tests.

python3 start.py [--cpu] [JUPYTERLAB OPTIONS]   open your copy of the course, in my-course/
python3 start.py test                           unit tests, solutions and notebooks
python3 start.py test --all                     also lint, types, PyTorch parity, browser and packaging
python3 start.py test --gpu                     the library, solutions and notebooks on an NVIDIA GPU

--cpu          do not install CuPy, even where there is an NVIDIA driver
--no-install   use the Python that runs this script as it is, such as a conda environment
--part NAME    with --gpu: only library, operations, course, programs or notebooks
--wheels DIR   with --gpu: as --no-install, but first add the missing test tools from DIR, offline
"""

# This file keeps to syntax that every Python understands, so that an old one can be told what to do.
import os
import sys

OLDEST_PYTHON = (3, 11)


def main():
    # type: () -> int
    if sys.version_info[:2] < OLDEST_PYTHON:
        sys.stderr.write(
            "tensorlab needs Python {}.{} or newer, and this is Python {}.{}.\n"
            "Install a newer one from https://www.python.org/downloads/ and run start.py with it,\n"
            "for example: python3.13 start.py (on Windows: py -3.13 start.py)\n".format(
                *(OLDEST_PYTHON + tuple(sys.version_info[:2]))
            )
        )
        return 1

    sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
    from tools.launcher.commands import run

    return run(sys.argv[1:], usage=__doc__)


if __name__ == "__main__":
    sys.exit(main())
