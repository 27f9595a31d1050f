"""What `check` does that only a real kernel shows: the interrupt button, and cells that are run again."""

import pytest

from tensorlab.course.records.progress import Progress
from tests.course.kernel import kernel  # noqa: F401

RIGHT = "def double(x):\n    return x * 2\n"
RENAMED = "def twice(x):\n    return x * 3\n"
CHECK = "check(double)"


@pytest.fixture
def cell(kernel, here):  # noqa: F811
    kernel.start_afresh(here)
    assert kernel.words("from tensorlab.course import check, hint") == ""
    return kernel.words


@pytest.mark.parametrize(
    "loop", ["while True: pass", "while True:\n        try: sleep(1)\n        except: pass"]
)
def test_interrupt_gives_one_line_and_records_nothing(cell, here, loop):
    answer = f"from time import sleep\ndef double(x):\n    open('running', 'w')\n    {loop}\n"
    assert (
        cell(answer + CHECK, interrupt_at=here / "running")
        == "Stopped. Run the cell again when you are ready."
    )
    assert Progress().statuses() == {}
    assert cell(RIGHT + CHECK) == "✓ double: passed"
    assert Progress().statuses() == {"double": "passed"}


@pytest.mark.parametrize("check", [CHECK, ""], ids=["check in the same cell", "check in another"])
def test_old_function_is_not_judged_once_its_def_is_renamed(cell, check):
    cell(RIGHT + check, cell_id="a")
    words = cell(RENAMED + check, cell_id="a") or cell(CHECK, cell_id="b")
    assert "now defines `twice` instead" in words and "passed" not in words
    assert cell(RIGHT + CHECK, cell_id="a") == "✓ double: passed"


def test_rename_is_suspected_where_the_editor_sends_no_cell_ids(cell):
    cell(RIGHT + CHECK)
    assert "This checks the old `double`" in cell("def doubled(x):\n    return x * 3\n" + CHECK)


@pytest.mark.parametrize(
    ("first", "second", "cell_id"),
    [
        (RIGHT + CHECK, RENAMED + CHECK, "another"),
        (RIGHT + CHECK, CHECK, "a"),
        (RIGHT + CHECK, f"{RIGHT.replace('double', 'again')}double = again\n{CHECK}", "a"),
        ("def double(x):\n    return helper(x)", RIGHT.replace("double", "helper") + CHECK, None),
    ],
    ids=["another cell", "split cell", "assigned again", "helper"],
)
def test_other_edits_are_not_taken_for_a_rename(cell, first, second, cell_id):
    cell(first, cell_id="a")
    assert cell(second, cell_id=cell_id) == "✓ double: passed"


def test_function_is_known_by_the_name_that_holds_it(cell):
    cell("def logged(f):\n    def wrapper(*a):\n        return f(*a)\n    return wrapper")
    assert cell(f"@logged\n{RIGHT}{CHECK}") == "✓ double: passed"
    assert cell("hint(double)").startswith("Hint 1 of 3 for double")
    assert "to_fahrenheit: not right" in cell("to_fahrenheit = double\ncheck(to_fahrenheit)")
    assert cell(CHECK) == "✓ double: passed"
