"""The model answers and the notebooks' lessons, with new tensors going to the GPU.

These run on the stand-in, unless TENSORLAB_TEST_DEVICE=cuda.
"""

import io
import re
from contextlib import redirect_stdout

import pytest

import tensorlab
from tensorlab.course.base import surroundings
from tensorlab.course.checking.checker import Checker
from tensorlab.course.checking.observing.observer import observe
from tensorlab.course.checking.plain_data import tensors_in
from tests.backends.gpu_switch import REAL_GPU
from tests.course.exercise_checks import CATALOG, EXERCISES, load
from tools.notebook import chapters, code_cells, read

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # The lessons show deprecated spellings.

NEED_THE_CPUS_RANDOM_NUMBERS = {"split_dataset", "replay_draws"}
ON_TENSORS = [e for e in EXERCISES if e.kind != "predict" and e.name not in NEED_THE_CPUS_RANDOM_NUMBERS]
ABOUT_ANSWERS = re.compile(r"^(check|hint|solution|show_progress)\(", re.MULTILINE)
LONG_RUN = re.compile(r"^steps = \d{3,}$", re.MULTILINE)  # On the stand-in, a few steps test as much.
NUMPY = r"(?s)convert cuda:0 device type tensor to numpy.*--- in the cell.*\.numpy\(\)"
# What a chapter teaches that holds on the CPU alone, in PyTorch too. Any other error fails the test.
REFUSED_ON_A_GPU = {
    "02_creation": [NUMPY, "only dense CPU tensors can be pinned"],
    "06_math": ["not implemented for integers"],
    "09_autograd": [NUMPY],
}


@pytest.mark.parametrize("exercise", ON_TENSORS, ids=lambda e: f"{e.chapter}-{e.name}")
def test_model_answer_passes_with_its_inputs_on_the_gpu(exercise, cuda, monkeypatch):
    answer = load(CATALOG.chapter(exercise.chapter).solutions, tensorlab)[exercise.name]
    checker = Checker(exercise)
    monkeypatch.setattr(surroundings, "_use_device", lambda *_: None)  # A check is always on the CPU.
    tensorlab.set_default_device(cuda)
    run = observe(answer, checker.task)
    verdict = checker.undiagnosed(run)
    assert verdict.status == "passed", verdict.message
    given = [data for seen in run.observations for data in tensors_in(seen.arguments) if not data.is_ndarray]
    assert {data.device for data in given} <= {"cuda"}


def run_lessons(chapter, default_device):
    """Run each lesson cell in turn. Return the names that they made, what they printed, and the errors."""
    names, printed, errors = {"__name__": "__main__"}, io.StringIO(), []
    for cell in code_cells(read(chapter)):
        if ABOUT_ANSWERS.search(cell.source):
            continue
        tensorlab.set_default_device(default_device)  # Each time, as a lesson may change it.
        try:
            with redirect_stdout(printed):
                exec(cell.source if REAL_GPU else LONG_RUN.sub("steps = 9", cell.source), names)
        except Exception as error:
            errors.append(f"{error}\n--- in the cell\n{cell.source}")
    return names, printed.getvalue(), errors


@pytest.mark.parametrize("chapter", chapters(), ids=lambda path: path.stem)
def test_lessons_run_with_new_tensors_on_the_gpu(chapter, cuda):
    names, _, errors = run_lessons(chapter, cuda)
    refusals = REFUSED_ON_A_GPU.get(chapter.stem, [])
    unexpected = [error for error in errors if not any(re.search(known, error) for known in refusals)]
    assert not unexpected, "\n\n".join(unexpected)
    assert all(any(re.search(known, error) for error in errors) for known in refusals)
    assert "cuda" in {value.device.type for value in names.values() if tensorlab.is_tensor(value)}


def test_chapter_on_devices_uses_the_gpu_and_skips_nothing(cuda):
    (chapter,) = [path for path in chapters() if path.stem == "10_devices"]
    names, printed, errors = run_lessons(chapter, "cpu")
    assert not errors, "\n\n".join(errors)
    assert "skipped" not in printed
    assert "Device: cuda:0 | get_device() gives 0" in printed
    assert "Device: Expected all tensors to be on the same device" in printed
    assert printed.count("Device: {'weights': tensor([ 0.5000, -1.5000], device='cuda:0'), 'step': 200}") == 2
    assert list(names["measured"]) == ["cpu", "gpu", "gpu_with_copies"]
