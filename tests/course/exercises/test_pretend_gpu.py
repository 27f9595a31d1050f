"""With no GPU to fail on, `add_positions` still refuses answers that would fail on one."""

import pytest

import tensorlab
from tensorlab.course.checking.checker import checker_for
from tests.course.exercise_checks import CATALOG, run


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("return x + torch.arange(cols).to(x.dtype)", "still on the CPU"),
        ("return (x + torch.arange(cols)).to(x.device)", "still on the CPU"),
        ("return x.to(x.device) + torch.arange(cols)", "still on the CPU"),
        ("steps = torch.arange(cols); steps.to(x.device); return x + steps", "still on the CPU"),
        ("return x + torch.arange(cols, device=device)", "chooses a device for itself"),
    ],
)
def test_answer_that_is_right_only_on_a_cpu_is_refused(body, problem):
    source = f"import tensorlab as torch\ndevice = 'cpu'\ndef answer(x):\n    cols = x.shape[1]\n    {body}\n"
    checker = checker_for(CATALOG.chapter("10_devices").exercises["add_positions"], tensorlab)

    verdict = checker.check(run(source, f"<{body}>")["answer"])

    assert verdict.status == "error"
    assert problem in verdict.problem
