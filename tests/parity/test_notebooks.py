"""With `import torch` as its first line, a notebook prints the same results, and its solutions pass."""

import pytest

from tests.notebooks.outputs import masked, verdicts
from tools.notebook import (
    chapters,
    code_cells,
    execute,
    exercise_names,
    on_pytorch,
    plain_text,
    read,
    with_solutions,
)


def results(cell):
    """What a cell printed. The wording of errors and warnings is each library's own."""
    return [
        output.get("metadata", {}).get("tensorlab", {}).get("error") or masked(plain_text(output))
        for output in cell.outputs
        if output.get("name") != "stderr"
    ]


def is_lesson(cell):
    about_answers = any(line.startswith(("check(", "show_progress(")) for line in cell.source.splitlines())
    return not about_answers and "tensorlab-only" not in cell.metadata.get("tags", [])


@pytest.mark.parametrize("chapter", chapters(), ids=lambda path: path.stem)
def test_notebook_prints_the_same_and_its_solutions_pass_on_pytorch(chapter):
    stored = read(chapter)
    run = execute(on_pytorch(with_solutions(stored, chapter.stem)))
    assert verdicts(run) == dict.fromkeys(exercise_names(stored), "passed")
    different = [
        f"{ours.source}\n--- tensorlab\n{results(ours)}\n--- PyTorch\n{results(theirs)}"
        for ours, theirs in zip(code_cells(stored), code_cells(run), strict=True)
        if is_lesson(ours) and "".join(results(ours)) != "".join(results(theirs))
    ]
    assert not different, "\n\n".join(different)
