"""The checker's verdicts, rules included, are the same on PyTorch."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import torch

from tests.course import verdict_table


@verdict_table.each_row
def test_verdict(name, body, status, words):
    verdict_table.assert_verdict(torch, name, body, status, words)


@verdict_table.each_way_to_hold_an_operation
def test_rules_see_an_operation_that_was_put_aside_earlier(source):
    verdict_table.assert_a_held_operation_is_seen_and_put_back(torch, source)


def test_check_neither_disturbs_nor_depends_on_the_learners_settings():
    verdict_table.assert_settings_are_kept(torch)


def test_saved_answer_that_imports_pytorch_is_checked_on_it(tmp_path):
    file = tmp_path / "work.py"
    file.write_text(
        "import torch\n"
        "def sample_total(x, dim):\n"
        "    assert type(x).__module__ == 'torch'\n"
        "    return x.sum(dim)\n"
        "def sample_center(x): return torch.stack([row - row.mean() for row in x])\n",
        encoding="utf-8",
    )
    command = [
        sys.executable,
        "-m",
        "tensorlab",
        "check",
        file,
        "--json",
        "--exercises",
        verdict_table.SAMPLE_FILE,
    ]
    rows = {
        row["name"]: row
        for row in json.loads(subprocess.run(command, capture_output=True).stdout)["exercises"]
    }
    assert rows["sample_total"]["status"] == "passed"
    assert "allows no loops" in rows["sample_center"]["message"]


FIRST_OPTIMISER = """
import sys, torch
from tensorlab.course.checking.observing import observer
from tensorlab.course import check

def clocked(seconds, work):
    before = set(sys.modules)
    torch.optim.SGD([torch.zeros(1, requires_grad=True)]).step()
    print("imported on the clock:", len(set(sys.modules) - before), file=sys.__stdout__)

def training_step(*arguments):
    return None

observer.run_within = clocked
check(training_step)
"""


def test_pytorchs_late_imports_are_not_counted_against_an_answer(tmp_path):
    environment = os.environ | {"TENSORLAB_PROGRESS": "off", "PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-X", "utf8", "-c", FIRST_OPTIMISER]
    printed = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
    ).stdout
    assert int(re.search(r"imported on the clock: (\d+)", printed)[1]) < 20  # Hundreds, if left to itself.
