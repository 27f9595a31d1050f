"""tensorlab beside PyTorch on an NVIDIA GPU: python -m benchmarks.gpu

Both run in one process, warmed up and synchronised.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import tensorlab
from benchmarks import workloads
from benchmarks.workloads import action, report

SIDE = 8192
ROWS = workloads.SHARED | {
    "copy": "x.clone()",
    "bias add": "x + bias",
    "sigmoid, composed": "1 / (1 + (-x).exp())",
    "randn": "torch.randn_like(x)",
    "sum dims (0,2,3)": "x.view(64, 64, 2, -1).sum((0, 2, 3))",
    "var": "x.var()",
    "matmul": "x @ y",
}
VARIANTS: dict[str, dict[str, Any]] = {
    "awkward size": {"shape": (8191, 4099)},
    "transposed": {"shape": (SIDE, SIDE), "turned": True},
    "float16": {"shape": (SIDE, SIDE), "dtype": "float16"},
    "many short rows": {"shape": (2**21, 32)},
    "few long rows": {"shape": (8, 2**23)},
}
SQUARE_ONLY = ("matmul", "sum dims (0,2,3)")
WIDTHS, BATCH, ROUNDS = [784, 4096, 4096, 10], 4096, 3
CHANNELS, IMAGES = [64, 128], 2048
TRANSFORMER_WIDTH, TEXTS = 512, (128, 256)


def timed(libraries: list[Any], runs: Sequence[Callable[[], object]], budget: float) -> list[float]:
    for run in runs:
        run()  # Compiles the kernels.
    pairs = list(zip(libraries, runs, strict=True))
    rounds = [
        [workloads.seconds_each(run, each.cuda.synchronize, budget) for each, run in pairs]
        for _ in range(ROUNDS)
    ]
    return workloads.medians(rounds)


def peak_bytes(library: Any, step: Callable[[], None]) -> int:
    library.cuda.reset_peak_memory_stats()
    step()
    return library.cuda.max_memory_allocated()


def compare(libraries: list[Any], shrink: int = 1, budget: float = 0.03) -> None:
    """`shrink` makes every size smaller, so that a test can run all of this quickly."""

    def rows(label: str, codes: dict[str, str], shape: tuple[int, int], **options: Any) -> list[float]:
        shape = (min(shape[0], SIDE**2 // shrink**3), min(shape[1], SIDE**2 // shrink**3))
        names = [workloads.operands(each, shape, "cuda", **options) for each in libraries]
        ratios = []
        for name, code in codes.items():
            ours, theirs = timed(libraries, [action(code, each) for each in names], budget)
            ratios.append(report(name + label, ours, theirs))
        return ratios

    workloads.heading()
    workloads.summary("Square float32", rows("", ROWS, (SIDE, SIDE)))
    general = {name: code for name, code in ROWS.items() if name not in SQUARE_ONLY}
    workloads.summary(
        "Variants",
        [ratio for label, options in VARIANTS.items() for ratio in rows(f", {label}", general, **options)],
    )
    tiny = [action(workloads.TINY["add"], workloads.tiny_operands(each, "cuda", False)) for each in libraries]
    ours, theirs = timed(libraries, tiny, budget)
    report("tiny add", ours, theirs, "µs", 1e6)
    widths = [max(width // shrink, 2) for width in WIDTHS]
    steps = [workloads.training_step(each, widths, BATCH // shrink, "cuda") for each in libraries]
    ours, theirs = timed(libraries, steps, budget)
    report("training step", ours, theirs)
    ours, theirs = map(peak_bytes, libraries, steps)
    report("its peak memory", ours, theirs, "MiB", 2**-20)
    images, channels = (IMAGES // shrink, 3, 32, 32), [max(each // shrink, 2) for each in CHANNELS]
    steps = [workloads.convolutional_step(each, images, channels, "cuda") for each in libraries]
    ours, theirs = timed(libraries, steps, budget)
    report("training step, convolutional", ours, theirs)
    texts, width = tuple(each // shrink for each in TEXTS), max(TRANSFORMER_WIDTH // shrink, 32)
    steps = [workloads.transformer_step(each, texts, width, "cuda") for each in libraries]
    ours, theirs = timed(libraries, steps, budget)
    report("training step, transformer", ours, theirs)


def main() -> None:
    import torch

    if not (tensorlab.cuda.is_available() and torch.cuda.is_available()):
        sys.exit("This needs an NVIDIA GPU, CuPy and a CUDA build of PyTorch. Run `tensorlab doctor`.")
    import cupy

    print(f"{tensorlab.cuda.get_device_name()}, CuPy {cupy.__version__}, PyTorch {torch.__version__}\n")
    compare([tensorlab, torch])


if __name__ == "__main__":
    main()
