"""How long `check` takes in a notebook, drawing included, over every exercise of the course.

python -m benchmarks.checks
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import chdir, redirect_stdout
from io import StringIO

from tensorlab.course import check
from tensorlab.course.checking.checker import checker_for
from tests.course.exercise_checks import CATALOG, EXERCISES, run
from tests.course.generated_class import HEADER, answers_to

FIRST_IN_A_KERNEL = """
import time, tensorlab as torch
from tensorlab.course import check
def {name}(*_): return None
start = time.perf_counter(); check({name}); print(time.perf_counter() - start)
"""


def milliseconds(name: str, source: str, status: str) -> float:
    answer = run(HEADER + source, f"<{status} {name}>")[name]
    with redirect_stdout(StringIO()) as shown:  # The picture is drawn even where only the words are shown.
        start = time.perf_counter()
        check(answer)
        elapsed = time.perf_counter() - start
    assert (f"{name}: passed" in shown.getvalue()) == (status == "passed"), shown.getvalue()
    return 1000 * elapsed


def main() -> None:
    os.environ["TENSORLAB_PROGRESS"] = "on"
    rows: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for exercise in EXERCISES:
        right, wrong = answers_to(CATALOG.chapter(exercise.chapter), exercise.name)
        for label, answer in {"passing": right[0], "failing, drawn": wrong[0]}.items():
            checker_for.cache_clear()
            for turn in ("first", "again"):  # The first makes the cases and the expected values.
                rows[f"{label}, {turn}"].append((milliseconds(exercise.name, *answer), exercise.name))
    print(f"{len(EXERCISES)} exercises\n{'check':24}{'median':>10}{'slowest':>10}")
    for label, times in rows.items():
        slowest, name = max(times)
        print(f"{label:24}{statistics.median(ms for ms, _ in times):7.1f} ms{slowest:7.0f} ms  {name}")
    script = FIRST_IN_A_KERNEL.format(name=EXERCISES[-1].name)
    seconds = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()[-1]
    print(f"{'first in a kernel':24}{1000 * float(seconds):7.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):  # Saving progress is part of a check.
        main()
