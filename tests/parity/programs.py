"""Generated programs, run a statement at a time on both libraries: views and writes, and indexing."""

import random

import torch

import tensorlab
from tests.parity.bridge import DEVICE, attempt
from tests.parity.comparing import difference, sharing
from tests.parity.tally import Tally

VIEWS = (
    "{a}.t()", "{a}.transpose(0, -1)", "{a}.view(-1)", "{a}.reshape(-1)", "{a}.reshape(2, -1)",
    "{a}.view(-1, 2)", "{a}[0]", "{a}[-1]", "{a}[1:]", "{a}[::2]", "{a}[..., 1]", "{a}[..., :2]",
    "{a}[None]", "{a}[:]", "{a}[...]", "{a}.unsqueeze(-1)", "{a}.squeeze()", "{a}.expand(2, *{a}.shape)",
    "{a}.flatten()", "{a}.diagonal()", "{a}.narrow(0, 0, 1)", "{a}.unfold(0, 2, 1)", "{a}.split(1)[0]",
    "{a}.unbind()[-1]", "{a}.chunk(2, -1)[0]", "{a}.movedim(0, -1)", "{a}.detach()", "{a}.contiguous()",
)  # fmt: skip
COPIES = (
    "{a}.clone()", "{a} * 2", "{a} + {b}", "{a} * {b}", "{a}.sin()", "{a}.tanh()", "{a}.sum(0)",
    "{a}[[0, 0]]", "{a}[{a} > 0]", "torch.cat([{a}, {a}])", "torch.zeros_like({a})", "{a}.relu()",
)  # fmt: skip
WRITES = (
    "{a}.mul_(2)", "{a}.add_({b})", "{a}.mul_({b})", "{a} += 1", "{a} -= {b}.sum()", "{a}.zero_()",
    "{a}.fill_(3)", "{a}.copy_({b})", "{a}.sin_()", "{a}.tanh_()", "{a}.relu_()", "{a}.clamp_(min=0)",
    "{a}[0] = 5", "{a}[0] = {b}", "{a}[-1] = {b}.sum()", "{a}[1:] *= 3", "{a}[..., 0] += {b}.mean()",
    "{a}[{a} > 0] = 0", "{a}[[0]] = {b}.sum()", "{a}.masked_fill_({a} < 0, 1)", "{a}.t_()",
    "{a}.unsqueeze_(0)", "{a}.squeeze_()", "{a}.cumsum_(0)",
)  # fmt: skip
START = """
v0 = torch.linspace(-1, 2, 12, dtype=torch.float64).view(3, 4).clone().requires_grad_()
v1 = torch.tensor([0.5, -1.5, 2.0, 0.25], dtype=torch.float64, requires_grad=True)
v2 = v0 * v1
v3 = torch.linspace(3, -2, 12, dtype=torch.float64).view(3, 4).clone()
"""
OVERLAPPING_WRITE = "a write to a view whose elements overlap"


class Pair:
    """One set of variables in each library."""

    def __init__(self, device):
        self.scopes, self.devices = [{"torch": torch}, {"torch": tensorlab}], [DEVICE, device]
        self.lines = []

    def run(self, line):
        self.lines.append(line)
        code = compile(
            line, "<program>", "exec"
        )  # A malformed line would fail alike in both, and so "agree".
        outcomes = []
        for scope, device in zip(self.scopes, self.devices, strict=True):
            with scope["torch"].device(device):
                outcomes.append(attempt(lambda: exec(code, scope)))  # noqa: B023
        return outcomes

    def values(self, expression):
        return [attempt(lambda: eval(expression, scope)) for scope in self.scopes]  # noqa: B023

    def differs(self, names):
        listed = f"[{', '.join(names)}]"
        theirs, ours = self.values(listed)
        shared = sharing(theirs, theirs) != sharing(ours, ours) and "sharing"
        return difference(theirs, ours) or shared or None


def overlaps(tensor):
    """Whether two of its elements are one cell of the storage, as after `expand` or `unfold`."""
    cells = torch.arange(tensor.untyped_storage().nbytes()).as_strided(tensor.shape, tensor.stride())
    return cells.unique().numel() < tensor.numel()


def view_program(seed, device):
    """What `known.py` would call the program, its lines, and the first difference."""
    chooser, pair, names = random.Random(seed), Pair(device), ["v0", "v1", "v2", "v3"]
    pair.run(START)
    for _ in range(chooser.randint(3, 10)):
        kind = chooser.choices([VIEWS, COPIES, WRITES], [4, 2, 4])[0]
        a, b = chooser.choices(names, range(1, len(names) + 1), k=2)
        line = chooser.choice(kind).format(a=a, b=b)
        line = line if kind is WRITES else f"v{len(names)} = {line}"
        outcomes = pair.run(f"with torch.no_grad(): {line}" if chooser.random() < 0.12 else line)
        if outcomes == [None, None] and kind is not WRITES:
            names.append(f"v{len(names)}")
        if found := difference(*outcomes) or pair.differs(names):
            overlapping = kind is WRITES and overlaps(pair.scopes[0][a])
            return OVERLAPPING_WRITE if overlapping else f"seed {seed}", pair.lines, found
    terms = " + ".join(f"({name} * {name}.detach().cos()).sum()" for name in chooser.sample(names, 3))
    outcomes = pair.run(f"({terms}).backward()")
    if outcomes != [None, None]:
        return f"seed {seed}", pair.lines, difference(*outcomes)
    found = difference(*pair.values("v0.grad, v1.grad"), strides=False)
    return f"seed {seed}", pair.lines, found and f"gradient {found}"


def run_views(seeds, device=DEVICE):
    tally = Tally()
    for seed in seeds:
        subject, lines, found = view_program(seed, device)
        tally.count(subject, found, case="; ".join(lines[1:]))
    return tally


def index_text(chooser, shape):
    parts, dim, picks = [], 0, chooser.choice([(2,), (2,), (3,), (2, 1), (1, 2), (0,)])
    while dim < len(shape) and (not parts or chooser.random() < 0.8):
        text, used = index_part(chooser, shape[dim:], picks, "..." in parts)
        parts, dim = [*parts, text], dim + used
    return ", ".join(parts) or chooser.choice(["...", "None", "()", "0", "True"])


def index_part(chooser, sizes, picks, has_ellipsis):
    """One part of an index, and how many of the remaining dimensions it uses up."""
    size, stray = sizes[0], chooser.random() < 0.04
    positions = [
        size + 1 if stray else chooser.randrange(-size, size or 1) for _ in range(torch.Size(picks).numel())
    ]
    one = positions[0] if positions else 0
    start, stop = (chooser.choice(["", chooser.randint(-size - 1, size + 1)]) for _ in range(2))
    return chooser.choice(
        [
            *[(str(one), 1), (f"{start}:{stop}:{chooser.choice(['', '', 2, 3, -1 if stray else 1])}", 1)] * 3,
            *[(str(positions[: picks[-1]]), 1)] * 2,
            (f"torch.tensor({one})", 1),
            (f"torch.tensor({positions}, dtype=torch.long).view({picks})", 1),
            (mask_text(chooser, sizes[:1]), 1),
            (mask_text(chooser, sizes[:2]), len(sizes[:2])),
            (chooser.choice(["None", "None", "None", "True", "True", "False"]), 0),
            ("None", 0) if has_ellipsis else ("...", chooser.randint(0, len(sizes))),
        ]
    )


def mask_text(chooser, shape):
    flags = [chooser.random() < 0.5 for _ in range(torch.Size(shape).numel())]
    return f"torch.tensor({flags}, dtype=torch.bool).view({shape})"


def index_program(seed, device):
    chooser, pair = random.Random(seed), Pair(device)
    shape = tuple(
        chooser.choices([0, 1, 2, 3, 4], [1, 3, 8, 8, 8], k=chooser.choices(range(5), [1, 4, 8, 8, 4])[0])
    )
    turned = len(shape) > 1 and chooser.random() < 0.3
    index = index_text(chooser, shape[::-1] if turned else shape)
    order = f".permute({tuple(reversed(range(len(shape))))})" * turned
    pair.run(
        f"leaf = torch.arange({torch.Size(shape).numel()}.0).view({shape}).clone().requires_grad_(); "
        f"x = (leaf * 1){order}"
    )
    value = chooser.choice(
        ["2.5", "w", "w[None]", "w * x.detach()[{0}]", "w * x.detach()[{0}][..., :1]"]
    ).format(index)
    steps = [
        (f"y = x[{index}]", "x y"),
        ("(y * y.detach()).sum().backward(retain_graph=True)", "leaf.grad"),
        (
            f"w = torch.tensor(-2.0, requires_grad=True); x[{index}] "
            f"{chooser.choice(['=', '=', '+='])} {value}",
            "x",
        ),
        ("(x * x.detach()).sum().backward()", "leaf.grad w.grad"),
    ]
    for line, results in steps:
        outcomes = pair.run(line)
        found = difference(*outcomes)
        if outcomes != [None, None]:
            break
        found = (
            difference(*pair.values(results.replace(" ", ",")))
            if "grad" in results
            else pair.differs(results.split())
        )
        if found:
            break
    return "; ".join(pair.lines), found


def run_indexing(seeds, device=DEVICE):
    tally = Tally()
    for seed in seeds:
        program, found = index_program(seed, device)
        tally.count(f"seed {seed}", found, case=program)
    return tally
