"""Deliberate errors, and tracebacks that end in the learner's cell."""

import subprocess
import sys

import pytest

import tensorlab as torch
from tensorlab.course import expect_error

pytestmark = pytest.mark.usefixtures("library")
RUN_CELLS = """
import sys
from IPython import InteractiveShell

shell = InteractiveShell.instance(colors="nocolor")
for cell in sys.argv[1:]:
    shell.run_cell(cell)
    print("END OF CELL")
"""


def test_an_expected_error_is_shown_with_its_line(shown):
    with expect_error():
        torch.ones(4, 3) + torch.ones(4)
    assert shown[0].words.startswith("RuntimeError: The size of tensor a (3)")
    assert "torch.ones(4, 3) + torch.ones(4)" in shown[0].html


def test_a_missing_error_is_reported(shown):
    with expect_error():
        pass
    assert "ran without one" in shown[0].words


@pytest.mark.parametrize(("types", "raised"), [((RuntimeError,), NameError), ((), KeyboardInterrupt)])
def test_other_errors_pass_through(types, raised):
    with pytest.raises(raised), expect_error(*types):
        raise raised


@pytest.mark.parametrize("library", ["tensorlab"], indirect=True)
def test_a_traceback_ends_at_the_learners_line_until_switched(library):
    cells = [
        "import tensorlab as torch\nfrom tensorlab.course import full_tracebacks",
        "class Net(torch.nn.Module):\n    def forward(self, x):\n        return x + torch.ones(4)",
        "Net()(torch.ones(3))",
        "full_tracebacks()\nNet()(torch.ones(3))",
        "full_tracebacks(False)\nNet()(torch.ones(3))",
    ]
    command = [sys.executable, "-X", "utf8", "-c", RUN_CELLS, *cells]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    outputs = printed.split("END OF CELL")
    assert all("return x + torch.ones(4)" in output and "RuntimeError" in output for output in outputs[2:5])
    assert [".py" in output for output in outputs[2:5]] == [False, True, False]
