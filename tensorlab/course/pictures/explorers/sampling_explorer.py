"""Random draws, counted into a histogram."""

import math
from typing import Any

import numpy as np

from tensorlab.course.pictures import controls
from tensorlab.course.pictures import drawing as draw
from tensorlab.course.pictures.charts import Chart
from tensorlab.course.pictures.drawing import Box, Drawing
from tensorlab.course.pictures.explorers import entries
from tensorlab.course.pictures.explorers.frame import Scene, execute, launch

BINS = 30
MAX_LABELLED_BARS = 12
MAX_COUNT = 100_000
PARAMETERS: dict[str, object] = {  # Where each one's control starts.
    "low": 0,
    "high": 6,
    "mean": 0,
    "std": 1,
    "p": 0.3,
    "rate": 1,
    "median": 0,
    "sigma": 1,
    "weights": [1, 2, 7],
}
# For each distribution: its code, and what it draws.
DISTRIBUTIONS = {
    "rand": ("torch.rand({count})", "Evenly spread from 0 up to, but never reaching, 1."),
    "randn": ("torch.randn({count})", "The bell curve, with mean 0 and standard deviation 1."),
    "randint": ("torch.randint({low}, {high}, ({count},))", "Whole numbers; `high` itself never comes."),
    "normal": ("torch.normal({mean}, {std}, ({count},))", "A bell curve, moved and widened."),
    "bernoulli": ("torch.bernoulli(torch.full(({count},), {p}))", "Coin flips: 1 with probability `p`."),
    "multinomial": (
        "torch.multinomial(torch.tensor({weights}), {count}, replacement=True)",
        "Positions in the list, each as likely as its share of the weight.",
    ),
    "uniform_": ("torch.empty({count}).uniform_({low}, {high})", "Evenly spread from `low` to `high`."),
    "exponential_": ("torch.empty({count}).exponential_({rate})", "Waiting times, `1 / rate` on average."),
    "geometric_": ("torch.empty({count}).geometric_({p})", "How many flips it takes to get the first 1."),
    "log_normal_": (
        "torch.empty({count}).log_normal_({mean}, {std})",
        "`exp` of a bell curve: always above 0. The mean and std are those of the bell.",
    ),
    "cauchy_": (
        "torch.empty({count}).cauchy_({median}, {sigma})",
        "Tails so heavy that the mean never settles.",
    ),
}


def sampling(distribution: str = "randn", count: int = 1000, seed: int = 0, **parameters: Any) -> None:
    """Draw from a distribution and see the histogram. Keywords set its parameters, as in `p=0.5`."""
    inputs = {"distribution": controls.menu("distribution", list(DISTRIBUTIONS), distribution)}
    for name in parameters:
        if name not in PARAMETERS or name in _unused({"distribution": distribution}):
            raise TypeError(f"{distribution} has no parameter called {name}.")
    for name, value in (PARAMETERS | parameters).items():
        inputs[name] = controls.entry(name, value, 200 if name == "weights" else 115)
    inputs |= {"count": controls.entry("count", count, 125), "seed": controls.entry("seed", seed, 105)}
    launch("random sampling", scene, inputs, _unused)


def _unused(values: dict[str, Any]) -> list[str]:
    template, _ = DISTRIBUTIONS[values["distribution"]]
    return [name for name in PARAMETERS if f"{{{name}}}" not in template]


def scene(torch: Any, distribution: str, count: str, seed: str, **typed: str) -> Scene:
    template, meaning = DISTRIBUTIONS[distribution]
    values = {name: _parameter(name, text) for name, text in typed.items() if f"{{{name}}}" in template}
    call = template.format(count=entries.integer("count", count, 1, MAX_COUNT), **values)
    code = f"torch.manual_seed({entries.integer('seed', seed, 0, 2**32 - 1)})\nx = {call}"
    names, error = execute(code, torch)
    if error:
        return Scene(code, error=error)
    draws = names["x"].cpu().double().numpy()
    if not np.isfinite(draws).all():
        raise entries.BadEntry("Some of those draws are too large for float32. Try smaller parameters.")
    facts = f"These have mean {draws.mean():.2f}, and run from {draws.min():.4g} to {draws.max():.4g}."
    return Scene(code, [[_histogram(draws)]], f"{meaning} {facts}")


def _parameter(name: str, text: str) -> Any:
    if name == "weights":
        weights = entries.literal(name, text, "[1, 2, 7]")
        if not isinstance(weights, list | tuple) or not all(isinstance(w, int | float) for w in weights):
            raise entries.BadEntry("weights: write a list of numbers, such as `[1, 2, 7]`.")
        return [float(weight) for weight in weights]
    value = entries.number(name, text)
    if not abs(value) <= 1e6:
        raise entries.BadEntry(f"{name}: keep it between -1,000,000 and 1,000,000.")
    return float(value) if name == "p" else value


def _histogram(draws: np.ndarray) -> Drawing:
    low, high = float(draws.min()), float(draws.max())
    is_whole = bool((draws == draws.round()).all()) and high - low < 2 * BINS
    if is_whole or low == high:
        edges = np.arange(low - 0.5, high + 1)
    else:
        # A few wild draws would squeeze all the others into one bar.
        first, third = np.quantile(draws, [0.25, 0.75])
        reach = 6 * (third - first) or math.inf
        edges = np.linspace(max(low, first - reach), min(high, third + reach), BINS + 1)
    counts, _ = np.histogram(draws, edges)
    chart = Chart(530, 170, (edges[0], edges[-1]), (0, max(counts.max() * 1.15, 5)))
    bars = ""
    for left, right, count in zip(edges, edges[1:], counts, strict=False):
        (x, top), (end, bottom) = chart.at(left, count), chart.at(right, 0)
        margin = (end - x) * (0.12 if is_whole else 0.05)
        box = Box(round(x + margin, 1), round(top, 1), round(end - x - 2 * margin, 1), round(bottom - top, 1))
        bars += draw.rectangle(box, draw.dimension_colour(0), 0.8, radius=2)
        if len(counts) <= MAX_LABELLED_BARS:
            bars += draw.text((x + end) / 2, top - 8, str(count), size=10)
    beyond = len(draws) - counts.sum()
    xlabel = "value" + (f" ({beyond:,} more lie beyond the edges)" if beyond else "")
    xticks = list(edges[:-1] + 0.5) if len(counts) <= MAX_LABELLED_BARS else None
    picture = chart.framed(bars, "How many draws", xlabel, xticks)
    return picture.described(f"Histogram from {edges[0]:.3g} to {edges[-1]:.3g}: {counts.tolist()}")
