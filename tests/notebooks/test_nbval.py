"""`pytest --nbval notebooks/` is strict. These tests run it on copies of the shortest chapter."""

import os
import shutil
import subprocess
import sys

import nbformat
import pytest

from tests.notebooks.outputs import masked
from tools.notebook import ROOT, code_cells, read, write


@pytest.fixture
def copy(tmp_path):
    folder = tmp_path / "notebooks"
    folder.mkdir()
    for name in ("conftest.py", "sanitize.cfg", "00_welcome.ipynb"):
        shutil.copy(ROOT / "notebooks" / name, folder)
    return folder / "00_welcome.ipynb"


def nbval(notebook, cwd):
    variables = {name: value for name, value in os.environ.items() if name != "TENSORLAB_PROGRESS"}
    variables |= {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--nbval", notebook.parent]
    return subprocess.run(command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_nbval_passes_from_another_folder_and_leaves_nothing_behind(copy, tmp_path):
    notebook = read(copy)
    address = nbformat.v4.new_output("stream", text="Address: 0\n")  # Passes only if the masks are found.
    answer = "def double(x):\n    return x * 2\n\n_ = check(double)"  # A pass is what would be saved.
    notebook.cells += [
        nbformat.v4.new_code_cell("print('Address:', id(torch))", outputs=[address], execution_count=98),
        nbformat.v4.new_code_cell(f"%%capture\n{answer}", execution_count=99),
    ]
    write(notebook, copy)
    (tmp_path / "elsewhere").mkdir()
    before = contents(tmp_path)
    result = nbval(copy, cwd=tmp_path / "elsewhere")
    assert result.returncode == 0, result.stdout
    assert contents(tmp_path) == before


def test_nbval_fails_on_each_stored_output_that_is_wrong(copy):
    notebook = read(copy)
    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    result = next(output for output in outputs if output.output_type == "execute_result")
    result.data["text/plain"] = result.data["text/plain"].replace("tensor([", "tensor([7")
    picture = next(output for output in outputs if "<img" in output.get("data", {}).get("text/html", ""))
    picture.data["text/html"] = picture.data["text/html"].replace("base64,", "base64,AAAA")
    write(notebook, copy)
    report = nbval(copy, cwd=copy.parent)
    assert report.returncode == 1
    assert "2 failed" in report.stdout


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Timing: 3 ms\nsum 6\n", "Timing: 41 ms\nsum 6\n", True),
        ("Timing: 3 ms\nsum 6\n", "Timing: 3 ms\nsum 7\n", False),
        ("Device: no GPU\n", "Device: a GPU\nDevice: 80 GB\n", True),
        ("Version: 1\n[2, 3]\n", "Version: 2\n[3, 2]\n", False),
        ("<Node at 0x7f00aa11bb22>", "<Node at 0x7f00aa11cc33>", True),
        ("/a/b.py:3: UserWarning: old", "C:\\b.py:9: UserWarning: old", True),
        ("/a/b.py:3: UserWarning: old", "/a/b.py:3: UserWarning: new", False),
        ("tensor([1.0001])", "tensor([1.0002])", False),
    ],
)
def test_masks_hide_only_what_varies_between_machines(one, other, alike):
    assert (masked(one) == masked(other)) == alike
