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
    return stepper(torch, model, torch.optim.SGD(model.parameters(), lr=0.01), inputs, labels)


def stepper(torch: Any, model: Any, optimizer: Any, inputs: Any, labels: Any) -> Callable[[], None]:
    def step() -> None:
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(inputs), labels).backward()
        optimizer.step()

    return step


def convolutional_step(
    torch: Any, shape: tuple[int, ...], channels: list[int], device: str
) -> Callable[[], None]:
    """LeNet, with batch norm. `shape` is that of a batch of images."""
    torch.manual_seed(0)
    nn, layers = torch.nn, []
    for pair in pairwise([shape[1], *channels]):
        layers += [nn.Conv2d(*pair, 5), nn.BatchNorm2d(pair[1]), nn.ReLU(), nn.MaxPool2d(2)]
    layers += [nn.Flatten(), nn.LazyLinear(120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)]
    model = nn.Sequential(*layers).to(device)
    inputs, labels = torch.randn(shape, device=device), torch.randint(10, shape[:1], device=device)
    return stepper(torch, model, torch.optim.AdamW(model.parameters()), inputs, labels)


def transformer_step(torch: Any, shape: tuple[int, ...], width: int, device: str) -> Callable[[], None]:
    """A GPT of four layers. `shape` is that of a batch of letters."""
    torch.manual_seed(0)
    nn, (batch, length), letters, head = torch.nn, shape, 65, 32

    class Block(nn.Module):  # type: ignore[name-defined]
        def __init__(self) -> None:
            super().__init__()
            self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
            self.join = nn.Linear(width, width)
            self.think = nn.Sequential(
                nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width)
            )

        def forward(self, x: Any) -> Any:
            heads = [
                each.view(batch, length, -1, head).transpose(1, 2) for each in self.project(x).chunk(3, 2)
            ]
            mixed = nn.functional.scaled_dot_product_attention(*heads, is_causal=True)
            x = x + self.join(mixed.transpose(1, 2).reshape(x.shape))
            return x + self.think(x)

    layers = [nn.Embedding(letters, width), *(Block() for _ in range(4)), nn.LayerNorm(width)]
    model = nn.Sequential(*layers, nn.Linear(width, letters), nn.Flatten(0, 1)).to(device)
    inputs, labels = torch.randint(letters, (2, *shape), device=device)
    return stepper(torch, model, torch.optim.AdamW(model.parameters()), inputs, labels.flatten())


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
