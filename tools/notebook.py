"""Refresh the stored outputs of notebooks, or edit one as text.

python -m tools.notebook refresh [NOTEBOOK ...]      run, and store the outputs (default: every chapter)
python -m tools.notebook to-text NOTEBOOK TEXT.py    write the cells as a percent-format script
python -m tools.notebook from-text TEXT.py NOTEBOOK  read them back, then refresh
python -m tools.notebook run NOTEBOOK_OR_TEXT        run and print the outputs; stores nothing
    --pytorch  with `import torch`                   --solved  with the model answers filled in
"""

import argparse
import ast
import copy
import hashlib
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from nbformat.reader import NotJSONError

from tensorlab.course.pictures.page import WIDGET_VIEW

ROOT = Path(__file__).resolve().parents[1]
LIBRARY_IMPORT = "import tensorlab as torch"
DOWNLOADS = "nbval-skip"  # The tag of a cell that needs a download. It is stored without being run.
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
# Every chapter's first code cell. It cannot be a function of tensorlab's, which may be what is missing.
INSTALLED_CHECK = """\
# Run this cell first. It prints nothing if the course is installed. On Colab, it installs the course.
def _set_up():
    import importlib.util, io, pathlib, subprocess, sys, tempfile, zipfile

    if importlib.util.find_spec("tensorlab"):
        return
    if "google.colab" not in sys.modules:
        print("tensorlab is not installed in the Python that runs this notebook.")
        print("Run start.py once, then choose the kernel in the course's .venv folder.")
        return
    print("Choose the zip file of the whole course. You need it again each time Colab wipes its disk.")
    with tempfile.TemporaryDirectory() as folder:
        for upload in map(io.BytesIO, sys.modules["google.colab"].files.upload().values()):
            if zipfile.is_zipfile(upload):
                zipfile.ZipFile(upload).extractall(folder)
        for found in pathlib.Path(folder).rglob("tensorlab/course/__init__.py"):
            print("Installing...")
            command = [sys.executable, "-m", "pip", "install", "--quiet", found.parents[2]]
            result = subprocess.run(command, capture_output=True, text=True)
            importlib.invalidate_caches()
            print(result.stderr if result.returncode else "The course is ready. Carry on with the next cell.")
            return
    print("That was not a zip of the course's folder, which holds start.py. Run this cell again.")


_set_up()"""
# A question is folded because its code holds its answer.
FOLDED_CELL = re.compile(r"\A# Run this cell first|^predict\(", re.MULTILINE)
WARNING_PATH = re.compile(r"^\S.*:(\d+: \w*Warning: )", re.MULTILINE)
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def chapters() -> list[Path]:
    return sorted((ROOT / "notebooks").glob("*.ipynb"))


def read(path: Path) -> NotebookNode:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        return nbformat.reads(text, as_version=4)
    return jupytext.reads(text, "py:percent")


def write(notebook: NotebookNode, path: Path) -> None:
    nbformat.validate(notebook)
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


def to_text(notebook: NotebookNode) -> str:
    notebook = copy.deepcopy(notebook)
    notebook.metadata["jupytext"] = {
        "notebook_metadata_filter": "-all",
        "cell_metadata_filter": "tags,-all",
        "cell_markers": '"""',
    }
    return jupytext.writes(notebook, "py:percent")


def with_installed_check(notebook: NotebookNode) -> NotebookNode:
    """A copy whose first code cell is the present wording of INSTALLED_CHECK."""
    notebook = copy.deepcopy(notebook)
    opening = INSTALLED_CHECK.partition(".")[0]
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith(opening)]
    first = notebook.cells.index(code_cells(notebook)[0])
    notebook.cells.insert(first, nbformat.v4.new_code_cell(INSTALLED_CHECK))
    return notebook


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Those that run by themselves, with no download."""
    cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    return [cell for cell in cells if DOWNLOADS not in cell.metadata.get("tags", [])]


def on_pytorch(notebook: NotebookNode) -> NotebookNode:
    """A copy that imports PyTorch, with the cells that look inside tensorlab left empty."""
    notebook = copy.deepcopy(notebook)
    for cell in code_cells(notebook):
        inside = "tensorlab-only" in cell.metadata.get("tags", [])
        cell.source = "" if inside else cell.source.replace(LIBRARY_IMPORT, "import torch")
        cell.outputs = []
    return notebook


def with_solutions(notebook: NotebookNode, chapter: str) -> NotebookNode:
    """A copy in which each stub is replaced by the model answer, with what that answer needs."""
    source = (ROOT / "solutions" / f"{chapter}.py").read_text(encoding="utf-8")
    notebook = copy.deepcopy(notebook)
    checked = set(exercise_names(notebook))
    answers, helpers = {}, []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.FunctionDef) and statement.name in checked:
            answers[statement.name] = ast.unparse(statement)
        elif not isinstance(statement, ast.Expr) and ast.unparse(statement) != LIBRARY_IMPORT:
            helpers.append(ast.unparse(statement))
    for cell in code_cells(notebook):
        for name, answer in answers.items():
            if re.search(rf"^def {name}\(", cell.source, re.MULTILINE):
                lines = cell.source.splitlines()
                stub = next(node for node in ast.parse(cell.source).body if getattr(node, "name", "") == name)
                lines[stub.lineno - 1 : stub.end_lineno] = [*helpers, answer]
                cell.source, helpers = "\n".join(lines), []
    return notebook


def exercise_names(notebook: NotebookNode) -> list[str]:
    code = "\n".join(cell.source for cell in code_cells(notebook))
    return list(dict.fromkeys(re.findall(r"^check\((\w+)\)", code, re.MULTILINE)))


def execute(
    notebook: NotebookNode,
    folder: Path | None = None,
    *,
    save_progress: bool = False,
    python: str | Path = sys.executable,
) -> NotebookNode:
    """Run a copy from top to bottom, in `folder` or else in an empty one."""
    notebook = copy.deepcopy(notebook)
    variables = {name: value for name, value in os.environ.items() if name != "TENSORLAB_PROGRESS"}
    if not save_progress:
        variables["TENSORLAB_PROGRESS"] = "off"
    # With no folders to search, "python3" can only mean the kernel of this environment.
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    assert manager.kernel_spec
    manager.kernel_spec.argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    client = NotebookClient(notebook, km=manager, timeout=600, record_timing=False, store_widget_state=False)
    client.skip_cells_with_tag = DOWNLOADS
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        client.execute(cwd=str(folder or scratch), env=variables, cleanup_kc=True)
    return tidy(notebook)


def store(notebook: NotebookNode, path: Path) -> None:
    """Run a notebook and keep it at `path`. If a cell fails, the cells are kept all the same."""
    notebook = tidy(with_installed_check(notebook))
    write(notebook, path)  # First, as a check knows an untouched stub by reading this file.
    write(execute(notebook), path)


def tidy(notebook: NotebookNode) -> NotebookNode:
    """Drop whatever would differ between two runs, or mean nothing without a kernel."""
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        seen[cell.source] += 1
        cell["id"] = hashlib.sha256(f"{seen[cell.source]} {cell.source}".encode()).hexdigest()[:10]
        tags = cell.metadata.get("tags")
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
    for cell in code_cells(notebook):
        if FOLDED_CELL.search(cell.source):
            cell.metadata.update(jupyter={"source_hidden": True}, cellView="form")  # JupyterLab's, Colab's.
        cell.outputs = _join_streams(cell.outputs)
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET_VIEW, None)
            if output.get("name") == "stderr":
                output.text = WARNING_PATH.sub(r"<cell>:\1", output.text)
    return notebook


def _join_streams(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """A kernel sends printed text in pieces whose size depends on timing."""
    joined: list[NotebookNode] = []
    for output in outputs:
        if joined and output.output_type == "stream" and joined[-1].get("name") == output.name:
            joined[-1].text += output.text
        else:
            joined.append(output)
    return joined


def plain_text(output: NotebookNode) -> str:
    return output.text if output.output_type == "stream" else output.get("data", {}).get("text/plain", "")


def _print_outputs(notebook: NotebookNode) -> None:
    for cell in code_cells(notebook):
        if cell.outputs:
            print(f"--- [{cell.execution_count}] {cell.source.splitlines()[0]}")
            print("\n".join(plain_text(output).rstrip() for output in cell.outputs))


def _parse(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.notebook", usage=__doc__)
    commands = parser.add_subparsers(dest="command", required=True, prog=parser.prog)
    commands.add_parser("refresh").add_argument("notebooks", nargs="*", type=Path)
    for name in ("to-text", "from-text"):
        command = commands.add_parser(name)
        command.add_argument("source", type=Path)
        command.add_argument("target", type=Path)
    command = commands.add_parser("run")
    command.add_argument("source", type=Path)
    command.add_argument("--pytorch", action="store_true")
    command.add_argument("--solved", action="store_true")
    options = parser.parse_args(arguments)
    if "target" in options and (options.target.suffix == ".ipynb") != (options.command == "from-text"):
        parser.error("to-text goes from an .ipynb to a text file, and from-text the other way.")
    for path in getattr(options, "notebooks", []):
        if path.suffix != ".ipynb":
            parser.error(f"{path} is not a notebook. For a text file, use from-text.")
    return options


def main(arguments: list[str] | None = None) -> int:
    options = _parse(arguments)
    try:
        if options.command == "refresh":
            for path in options.notebooks or chapters():
                print(path)
                store(read(path), path)
        elif options.command == "to-text":
            options.target.write_text(to_text(read(options.source)), encoding="utf-8")
        elif options.command == "from-text":
            store(read(options.source), options.target)
        else:
            notebook = read(options.source)
            if options.solved:
                notebook = with_solutions(notebook, options.source.stem)
            _print_outputs(execute(on_pytorch(notebook) if options.pytorch else notebook))
    except (CellExecutionError, NotJSONError, OSError) as error:
        print(TERMINAL_COLOUR.sub("", str(error)), file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
