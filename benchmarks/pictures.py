"""How long an explorer takes to redraw, and `show` to draw 100 million elements.

python -m benchmarks.pictures

A redraw is timed in the kernel, from a control's change to the finished HTML. The browser is left out.
"""

import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from unittest import mock

import tensorlab as torch
from tensorlab.course import explore, show
from tensorlab.course.pictures import page

REPEATS = 20
LARGE_SHAPES = [(10**8,), (10**4, 10**4), (100, 100, 100, 100), (40, 40, 25, 50, 50), (100, 1, 1000, 1000)]
# For each explorer: the arguments of a picture as large as it allows, a control, and two values for that.
CASES: dict[str, tuple[dict[str, Any], str, Sequence[Any]]] = {
    "dtypes": ({}, "value", ["1.5", "300"]),
    "sampling": ({"count": 100_000}, "seed", ["1", "2"]),
    "storage": ({"shape": (4, 5, 6), "steps": ".permute(2, 0, 1).flatten(1)"}, "element of y", [2, 3]),
    "indexing": ({"shape": (4, 5, 6)}, "index", [":", "x > 3"]),
    "broadcasting": ({"a": (3, 4, 1)}, "shape of b", ["5", "4, 5"]),
    "joining": ({"a": (3, 4, 5), "b": (3, 4, 5)}, "dim", [1, 2]),
    "matmul": ({"a": (10, 12), "b": (12, 10)}, "output cell", [2, 3]),
    "reductions": ({"shape": (3, 4, 4)}, "output cell", [2, 3]),
    "gather": ({"operation": "where"}, "cell", [2, 3]),
    "backward": (
        {"code": "h = (w * x + b).tanh(); g = (w * h + b).tanh(); loss = (g - x) ** 2 + w * w"},
        "step",
        [2, 3],
    ),
    "descent": ({"steps": 60}, "learning rate", [0.2, 0.3]),
}


def milliseconds(actions: Sequence[Callable[[], object]]) -> str:
    times = []
    for action in actions:
        start = time.perf_counter()
        action()
        times.append((time.perf_counter() - start) * 1000)
    return f"{statistics.median(times):.0f}|{max(times):.0f}"


def main() -> None:
    print(f"|Task|Median of {REPEATS}, ms|Slowest, ms|\n|-|-|-|")
    with mock.patch.object(page, "publish") as publish:
        for name, (arguments, label, values) in CASES.items():
            getattr(explore, name)(**arguments)
            toolbar = publish.call_args.args[2].children[1]
            control = next(control for control in toolbar.children if control.description == label)
            changes = [partial(setattr, control, "value", values[n % 2]) for n in range(REPEATS)]
            print(f"|Redraw `explore.{name}`|{milliseconds(changes)}|")
        x = torch.rand(10**8)
        for shape in LARGE_SHAPES:
            print(f"|`show` of {list(shape)}|{milliseconds([partial(show, x.view(shape))] * REPEATS)}|")


if __name__ == "__main__":
    main()
