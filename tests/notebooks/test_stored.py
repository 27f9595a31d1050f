"""What can be told of the notebooks without running them."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.notebooks.outputs import masked
from tools.notebook import INSTALLED_CHECK, LIBRARY_IMPORT, ROOT, chapters, code_cells, plain_text, read, tidy

CHAPTERS = sorted(path.stem for path in (ROOT / "exercises").glob("[0-9]*.py"))


def test_every_chapter_has_its_notebook():
    assert [path.stem for path in chapters()] == CHAPTERS


def test_notebook_was_stored_after_one_clean_run_from_the_top(stored):
    cells = code_cells(stored)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not [output for cell in cells for output in cell.outputs if output.output_type == "error"]
    assert "An error was expected here" not in str(stored)


def test_notebook_is_small_and_holds_no_widget_state(chapter, stored):
    assert chapter.stat().st_size < 1_000_000
    assert "vnd.jupyter.widget" not in chapter.read_text(encoding="utf-8")
    assert stored == tidy(read(chapter)), "Store it with: python -m tools.notebook refresh"


def test_no_cell_but_the_download_is_hidden_from_nbval(chapter, stored):
    hidden = [cell for cell in stored.cells if cell.cell_type == "code" and cell not in code_cells(stored)]
    assert len(hidden) == (2 if chapter.stem == "15_attention" else 0)  # parity/test_gpt2.py runs them.
    for cell in code_cells(stored):
        assert set(cell.metadata.get("tags", [])) <= {"tensorlab-only"}
        assert not re.search(r"#\s*(NBVAL_|PYTEST_VALIDATE)", cell.source)


def test_nbval_compares_nine_in_ten_printing_cells_in_full():
    def is_compared(output):
        is_picture = {"image/png", "image/jpeg"} & set(output.get("data", {}))  # nbval skips these.
        return not is_picture and masked(plain_text(output)) == plain_text(output)

    printing = [cell for path in chapters() for cell in code_cells(read(path)) if cell.outputs]
    compared = [cell for cell in printing if all(map(is_compared, cell.outputs))]
    assert len(compared) / len(printing) >= 0.9


def test_notebook_opens_with_the_installation_check_and_the_library(stored):
    first, second, *rest = code_cells(stored)
    assert first.source == INSTALLED_CHECK
    assert not first.outputs
    assert second.source.splitlines()[0] == LIBRARY_IMPORT
    assert not [cell.source for cell in rest if LIBRARY_IMPORT in cell.source]


def test_first_cell_says_what_is_missing_on_a_python_without_the_course():
    bare_python = [sys.executable, "-I", "-S", "-c", INSTALLED_CHECK]
    result = subprocess.run(bare_python, capture_output=True, encoding="utf-8", check=True)
    assert "tensorlab is not installed" in result.stdout
    assert "start.py" in result.stdout


def test_files_that_a_notebook_points_to_exist(stored):
    prose = "\n".join(cell.source for cell in stored.cells if cell.cell_type == "markdown")
    pointers = re.findall(r"`(tensorlab/[\w/.]+)`", prose)
    assert set(re.findall(r"\]\((\w+)\.ipynb", prose)) <= set(CHAPTERS)
    assert [pointer for pointer in pointers if not (ROOT / pointer).exists()] == []


def defined_in(paths):
    sources = [path.read_text(encoding="utf-8") for path in paths]
    return {name for source in sources for name in re.findall(r"\b(?:def|class) (\w+)", source)}


def test_a_pointer_to_the_source_leads_to_the_names_that_it_gives(stored):
    in_library = defined_in(set(ROOT.glob("tensorlab/**/*.py")) - set(ROOT.glob("tensorlab/course/**/*.py")))
    prose = "\n\n".join(cell.source for cell in stored.cells if cell.cell_type == "markdown")
    for paragraph in re.findall(r"\*\*Read the source\.\*\*(.*?)(?:\n\n|$)", prose, re.DOTALL):
        files = [ROOT / pointer for pointer in re.findall(r"`(tensorlab/[\w/.]+)`", paragraph)]
        assert set(re.findall(r"`(\w+)`", paragraph)) & in_library <= defined_in(files)


def names_used(source):
    """Each attribute, dotted name and keyword in some code. Comments and strings do not count."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute):
            yield from (node.attr, ast.unparse(node))
        elif isinstance(node, ast.keyword):
            yield f"{node.arg}="


def core_names():
    text = Path(__file__).with_name("core_names.txt").read_text(encoding="utf-8")
    topics = re.findall(r"^# (.+)\n((?:[^#\n].*\n)+)", text, re.MULTILINE)
    return [pytest.param(names.split(), id=topic) for topic, names in topics]


@pytest.fixture(scope="module")
def names_that_run():
    """The body of a stub never runs, so it does not count."""
    used = set()
    for cell in (cell for path in chapters() for cell in code_cells(read(path))):
        if not re.search(r"^check\(", cell.source, re.MULTILINE):
            used.update(names_used(cell.source))
    return used


@pytest.mark.parametrize("names", core_names())
def test_every_core_name_is_used_in_a_cell_that_runs(names, names_that_run):
    assert [name for name in names if name not in names_that_run] == []
