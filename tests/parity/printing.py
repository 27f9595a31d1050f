"""Generated tensors, printed by both libraries under generated print options."""

import random

import torch

import tensorlab
from tests.parity.bridge import DEVICE, DTYPES, attempt, carried, seed_pytorch
from tests.parity.tally import Tally

OPTIONS = {
    "precision": [0, 1, 2, 6, 10],
    "threshold": [0, 5, 50, 10**6],
    "edgeitems": [0, 1, 2, 5],
    "linewidth": [10, 30, 60, 200],
    "profile": ["short", "full"],
    "sci_mode": [True, False],
}
FORMS = (
    *[lambda x: x] * 8,
    lambda x: x.requires_grad_(),
    lambda x: x.requires_grad_() * 2,
    lambda x: x.max(0),
    lambda x: x.requires_grad_().sort(stable=True),
    lambda x: x.to_sparse(),
    lambda x: [x.shape, x.dtype, x.layout, x.device, f"{x}"],
    lambda x: (tensorlab if isinstance(x, tensorlab.Tensor) else torch).nn.Parameter(x),
)


def generated(chooser):
    shape = chooser.choices([0, 1, 2, 3, 7, 12], [1, 5, 9, 9, 5, 3], k=chooser.randint(0, 4))
    if chooser.random() < 0.1:
        shape = chooser.choice([[1001], [40, 30], [2, 600], [600, 2], [8, 9, 20]])
    values = torch.randn(shape, dtype=torch.float64) * 10.0 ** chooser.choice(
        [0, 0, 0, 1, 2, 4, 9, -2, -5, -12]
    )
    values = chooser.choice([values, values, values.round(), values.abs() + 1, values * 0])
    dtype = chooser.choice([torch.float32] * 5 + DTYPES)
    if not dtype.is_floating_point:
        return values.clamp(-1e15, 1e15).long().to(DEVICE, dtype)
    for special in (0.0, torch.nan, torch.inf, -torch.inf):
        if chooser.random() < 0.15:
            values = values.masked_fill(torch.rand(shape) < 0.3, special)
    return values.to(DEVICE, dtype)


def run(count):
    tally = Tally()
    for seed in range(count):
        chooser = random.Random(seed)
        seed_pytorch(seed)
        theirs, form = generated(chooser), chooser.choice(FORMS)
        options = {
            name: chooser.choice(values) for name, values in OPTIONS.items() if chooser.random() < 0.15
        }
        default = chooser.choice(["float32"] * 9 + ["float64"])
        texts = []
        for library, tensor in ((tensorlab, carried(theirs, {})), (torch, theirs)):
            library.set_printoptions(**options)
            library.set_default_dtype(getattr(library, default))
            text = attempt(lambda: repr(form(tensor)))  # noqa: B023
            texts.append(text if isinstance(text, str) else type(text).__name__)
            library.set_printoptions(profile="default")
            library.set_default_dtype(library.float32)
        found = None if texts[0] == texts[1] else f"text\n{texts[1]}\n!=\n{texts[0]}"
        tally.count(f"seed {seed}", found, case=options)
    return tally
