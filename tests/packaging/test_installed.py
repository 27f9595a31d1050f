"""Installed away from the checkout, by either route, the package is the whole product. Needs the network."""

import csv
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.packaging.environments import CONTENT, new_python, run, uv_install
from tools.notebook import read, with_solutions, write

USE_THE_DATA = """
import tensorlab
from tensorlab.course import load_digits, load_photo
print(tensorlab.__file__, list(load_photo().shape), list(load_digits()[0].shape))
"""


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """With neither --sdist nor --wheel, build makes the sdist and then the wheel from that."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, source, cwd=folder)
    (built,) = folder.glob("*.whl")
    return built


def test_wheel_holds_every_file_of_the_package_and_the_course_under_one_name(source, wheel):
    def files(folder):
        return {
            path.relative_to(source).as_posix() for path in (source / folder).rglob("*") if path.is_file()
        }

    content = {name for folder in CONTENT for name in files(folder) if Path(name).name[0].isdigit()}
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == files("tensorlab") | {f"tensorlab/course/content/{name}" for name in content}


@pytest.fixture(params=["wheel", "git"])
def scripts(request, source, tmp_path):
    """The scripts folder of a new environment, with the course installed in it."""
    environment = tmp_path / "environment"
    python, locked = new_python(environment), "--constraint=requirements.lock"
    if request.param == "wheel":
        uv_install(python, locked, request.getfixturevalue("wheel"), cwd=source)
    else:
        uv_install(
            python, locked, "--requirement", "pyproject.toml", cwd=source
        )  # pip would take a minute over these.
        run(python, "-m", "pip", "install", f"git+{source.as_uri()}", cwd=tmp_path)
    yield Path(python).parent
    shutil.rmtree(environment, ignore_errors=True)


def test_installed_course_is_started_solved_submitted_and_graded(scripts, source, tmp_path):
    python, tensorlab = (shutil.which(name, path=scripts) for name in ("python", "tensorlab"))
    report = run(python, "-c", USE_THE_DATA, cwd=tmp_path)
    assert "site-packages" in report
    assert "[96, 128, 3] [1797, 8, 8]" in report

    run(tensorlab, "start", "mine", "--copy-only", cwd=tmp_path)
    copies = sorted((tmp_path / "mine").glob("*.ipynb"))
    assert [path.name for path in copies] == sorted(path.name for path in source.glob("notebooks/*.ipynb"))

    welcome = copies[0]
    write(with_solutions(read(welcome), welcome.stem), welcome)
    run(python, "-m", "jupyter", "execute", welcome, cwd=welcome.parent)
    assert re.search(r"00_welcome +3 of +3", run(tensorlab, "progress", "mine", cwd=tmp_path))

    run(tensorlab, "submit", "mine", "-o", "work.zip", "--name", "learner", cwd=tmp_path)
    run(tensorlab, "grade", "work.zip", "-o", "grades", cwd=tmp_path)
    with (tmp_path / "grades" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["student"], row["passed"], row["total"]) == ("learner", "3", "3")
