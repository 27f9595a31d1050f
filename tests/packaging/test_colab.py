"""The course on Colab's package versions, installed by a notebook's first cell. Needs the network."""

import shutil
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tensorlab.course import explore
from tensorlab.course.notebook.drills.practice import TOPICS
from tests.notebooks.outputs import assert_full_marks
from tests.packaging.environments import new_python, run, uv_install
from tools.notebook import INSTALLED_CHECK, chapters, execute, plain_text, read, with_solutions, write

HERE = Path(__file__).parent
STAND_IN = f"import runpy\n_ = runpy.run_path({str(HERE / 'colab_stand_in.py')!r})"
IMPORTS = "import tensorlab as torch\nfrom tensorlab.course import *"
# Prints whether the panel changed. What a callback raises becomes an output of the cell.
USE_EVERY_CONTROL = """
import ipywidgets as widgets

def use_every_control():
    parts = list(widgets.Widget.widgets.values())
    pages = set()
    look = lambda: pages.add("".join(part.value for part in parts if isinstance(part, widgets.HTML)))
    look()
    for part in parts:
        if isinstance(part, widgets.Button):
            part.click()
        elif isinstance(part, widgets.Checkbox):
            part.value = not part.value
        elif isinstance(part, widgets.IntSlider):
            part.value = part.min if part.value != part.min else min(part.min + 1, part.max)
        elif isinstance(part, widgets.Text):
            typed = part.value
            part.value = "["
            look()
            part.value = typed or "error"
        elif hasattr(part, "options"):
            part.index = (part.index - 1) % len(part.options)
        look()
    assert not [page for page in pages if "cannot be drawn" in page]
    print("changed" if len(pages) > 1 else "stood still")
    for part in parts:
        part.close()
"""


def on_colab(python, cells, folder):
    """Run the cells in a kernel that takes itself for Colab's."""
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in [STAND_IN, *cells]]
    notebook = execute(new_notebook(cells=cells), folder, save_progress=True, python=python)
    del notebook.cells[0]
    return notebook


def words(cell):
    return "\n".join(map(plain_text, cell.outputs))


@pytest.fixture(scope="module")
def set_up(source, tmp_path_factory):
    """Colab's Python, its packages before the course was installed, and what the first cell said."""
    folder = tmp_path_factory.mktemp("colab")
    python = new_python(folder / "environment")
    uv_install(python, "--requirement", HERE / "colab_versions.txt", cwd=folder)
    before = run(python, "-m", "pip", "freeze", cwd=folder).splitlines()
    (folder / "to-upload").mkdir()
    (folder / "to-upload" / "04_broadcasting.ipynb").write_text("{}")
    archive = shutil.make_archive(str(folder / "tensorlab-main (1)"), "zip", source.parent, source.name)
    with zipfile.ZipFile(archive, "a") as as_a_mac_makes_it:
        as_a_mac_makes_it.writestr(f"__MACOSX/{source.name}/._start.py", "")
    choose_the_zip = f"import shutil\n_ = shutil.move({archive!r}, 'to-upload')"
    cells = [INSTALLED_CHECK, choose_the_zip, INSTALLED_CHECK, INSTALLED_CHECK, IMPORTS]
    return python, before, [words(cell) for cell in on_colab(python, cells, folder).cells]


@pytest.fixture
def python(set_up):
    return set_up[0]


def test_one_cell_installs_the_course_with_no_restart_and_changes_none_of_colabs_packages(set_up, tmp_path):
    python, before, (wrong_file, _, right_file, run_again, _) = set_up
    assert "not a zip of the course" in wrong_file
    assert "The course is ready" in right_file
    assert run_again == ""
    assert "ipywidgets==7.7.1" in before
    assert set(before) < set(run(python, "-m", "pip", "freeze", cwd=tmp_path).splitlines())


@pytest.mark.parametrize("chapter", chapters(), ids=lambda path: path.stem)
def test_solved_chapter_passes_everything_and_saves_no_progress(chapter, python, tmp_path):
    solved = on_colab(python, with_solutions(read(chapter), chapter.stem).cells, tmp_path)
    assert not (tmp_path / ".tensorlab").exists()
    assert "Colab does not keep it" in str(solved)
    assert_full_marks(solved, tmp_path, python)


def test_every_explorer_drill_and_prediction_answers_its_controls(python, tmp_path):
    calls = [f"explore.{name}()" for name in explore.__all__] + [f"drill({topic!r})" for topic in TOPICS]
    calls.append("predict('torch.ones(2).shape', ['[2]', '[1]'], 'It has two elements.')")
    cells = [IMPORTS, USE_EVERY_CONTROL, *(f"{call}\nuse_every_control()" for call in calls)]
    for cell in on_colab(python, cells, tmp_path).cells[2:]:
        assert [output.output_type for output in cell.outputs] == ["display_data", "stream"], cell
        assert cell.outputs[1].text == "changed\n", cell.source


def test_a_lone_notebook_fails_takes_a_hint_passes_and_is_handed_in(python, tmp_path):
    steps = {
        "def double(x):\n    return x + 2\ncheck(double)": "double: not right yet",
        "hint(double, 2)": "Hint 2 of 3",
        "fresh_stub('double')": "Copy it from here",
        "def double(x):\n    return x * 2\ncheck(double)": "double: passed",
        "show_progress()": "Download .ipynb",
        "hand_in('Ada')": "Downloaded my-work.zip",
        "print(get_ipython().custom_exceptions)": "<class 'Exception'>",  # Tracebacks are shortened.
    }
    write(new_notebook(cells=list(map(new_code_cell, [IMPORTS, *steps]))), tmp_path / "in-drive.ipynb")
    (tmp_path / "content").mkdir()
    cells = on_colab(python, [IMPORTS, *steps], tmp_path / "content").cells[1:]
    for cell, expected in zip(cells, steps.values(), strict=True):
        assert expected in words(cell)
    for handed_in in ("in-drive.ipynb", "content/my-work.zip"):
        run(python, "-m", "tensorlab", "grade", handed_in, "-o", Path(handed_in).stem, cwd=tmp_path)
        assert ",1,3" in (tmp_path / Path(handed_in).stem / "grades.csv").read_text(encoding="utf-8-sig")
