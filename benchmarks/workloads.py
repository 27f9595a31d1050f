"""What the CPU and GPU benchmarks time. Each is written once, and run with `torch` bound to each library."""

import math
import statistics
import time
from collections.abc import Callable
from itertools import pairwise
from typing import Any

SHARED = {
    "add": "x + y",
    "exp": "x.exp()",
    "sigmoid": "x.sigmoid()",
    "clamp": "x.clamp(-1, 1)",
    "where": "torch.where(mask, x, y)",
    "sum": "x.sum()",
    "sum dim 0": "x.sum(0)",
    "sum dim 1": "x.sum(1)",
    "var dim 1": "x.var(1)",
    "norm": "x.norm()",
    "argmax": "x.argmax()",
    "max dim 1": "x.max(1)",
    "cumsum dim 1": "x.cumsum(1)",
    "softmax": "x.softmax(1)",
    "top 5": "x.topk(5, 1)",
    "sort dim 1": "x.sort(1)",
    "gather": "x.gather(1, index)",
    "masked_select": "x.masked_select(mask)",
    "cat dim 1": "torch.cat([x, y], 1)",
    "t().contiguous()": "x.t().contiguous()",
}
TINY = {"add": "a + b", "index": "a[1]", "view": "a.view(12)", "sum": "a.sum()"}


def operands(
    torch: Any, shape: tuple[int, int], device: str, dtype: str = "float32", turned: bool = False
) -> dict[str, Any]:
    torch.manual_seed(0)

    def drawn() -> Any:
        values = torch.randn(shape[::-1] if turned else shape, device=device).to(getattr(torch, dtype))
        return values.t() if turned else values

    x, y = drawn(), drawn()
    index = torch.randint(shape[1], shape, device=device)
    return {"torch": torch, "x": x, "y": y, "bias": y[0].clone(), "mask": x > 0, "index": index}


def tiny_operands(torch: Any, device: str, tracked: bool) -> dict[str, Any]:
    return {name: torch.ones(3, 4, device=device, requires_grad=tracked) for name in "ab"}


def training_step(torch: Any, widths: list[int], batch: int, device: str) -> Callable[[], None]:
    torch.manual_seed(0)
    layers = [each for pair in pairwise(widths) for each in (torch.nn.Linear(*pair), torch.nn.ReLU())]
    model = torch.nn.Sequential(*layers[:-1]).to(device)
    inputs = torch.randn(batch, widths[0], device=device)
    labels = torch.randint(widths[-1], (batch,), device=device)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)

    def step() -> None:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(inputs), labels).backward()
        optimizer.step()

    return step


def action(code: str, names: dict[str, Any]) -> Callable[[], object]:
    return eval(f"lambda: {code}", names)


def seconds_each(
    run: Callable[[], object], wait: Callable[[], object] = lambda: None, budget: float = 0.05
) -> float:
    """The mean time of a call, over enough calls to fill the budget."""
    count = 1
    while True:
        wait()
        start = time.perf_counter()
        for _ in range(count):
            run()
        wait()
        if (taken := time.perf_counter() - start) >= budget:
            return taken / count
        count = max(2 * count, math.ceil(count * budget / max(taken, 1e-6) / 2))


def medians(rounds: list[list[float]]) -> list[float]:
    """Each library's median, from rounds in which the libraries took turns."""
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def report(name: str, ours: float, theirs: float, unit: str = "ms", scale: float = 1e3) -> float:
    print(f"|{name}|{ours * scale:.3g} {unit}|{theirs * scale:.3g} {unit}|{ours / theirs:.2f}|", flush=True)
    return ours / theirs


def heading() -> None:
    print("|Measure|tensorlab|PyTorch|Ratio|\n|-|-|-|-|")


def summary(name: str, ratios: list[float]) -> None:
    figures = statistics.median(ratios), statistics.geometric_mean(ratios), max(ratios)
    shown = "; ".join(f"{each:.2f}" for each in figures)
    print(f"|**{name}**: median of {len(ratios)}; geometric mean; worst|||{shown}|")
