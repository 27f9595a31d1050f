"""Running one of PyTorch's samples on both libraries, forward and backward, and judging the outcomes."""

import random
from dataclasses import dataclass, field

import torch

import tensorlab
from tests.backends.gpu_switch import REAL_GPU
from tests.parity import known, signs, ties
from tests.parity.bridge import (
    DEVICE,
    NO_MEMORY,
    LeftOut,
    attempt,
    carried,
    name_of,
    seed_pytorch,
    tensors_in,
)
from tests.parity.comparing import difference, different_values, is_slight, sharing, worst
from tests.parity.samples import GROUPS, IN_PLACE_ONLY, Case, cases, find, title
from tests.parity.tally import Tally
from tests.parity.verdict import complaints

MOST_ELEMENTS = 2**20
NARROW = (torch.float16, torch.bfloat16)
# For a row of one element its gradient is 0, and PyTorch's is 1e-4 or less, according to the processor.
# A decomposition's gradient divides by the gaps between its values, which magnifies their rounding.
CANCELS_IN_FLOAT32 = ("nn.functional.layer_norm", *signs.PLACES)
UNINITIALISED = ("empty", "empty_like", "new_empty", "resize_", "resize_as_")
RANDOM = ("rand", "bernoulli", "multinomial", "normal", "nn.functional.dropout", *IN_PLACE_ONLY)
BY_TIES = "name others of several equal values"
BY_FLOAT64 = "are as near to the float64 result as PyTorch is"


@dataclass
class Run:
    """The arguments that one library was given, and what came of them."""

    args: tuple
    kwargs: dict
    leaves: list
    outcome: object

    @property
    def inputs(self):
        return tensors_in((self.args, self.kwargs))


@dataclass
class Comparison:
    op: object
    case: Case
    device: str
    judged_by: set = field(default_factory=set)
    our_columns: list | None = None  # Of a decomposition.

    def difference(self):
        call = self.case.args, self.case.kwargs
        if any(each.numel() > MOST_ELEMENTS for each in tensors_in(call)):
            raise LeftOut(f"more than {MOST_ELEMENTS} elements")
        if "meta" in str(self.case):
            raise LeftOut(NO_MEMORY)
        our_call = carried(call, {}, self.device)
        theirs, ours = self.run(torch, *call), self.run(tensorlab, *our_call)
        found = difference(theirs.outcome, ours.outcome, values=False)
        if isinstance(theirs.outcome, Exception) or (found and not is_slight(found)):
            return found
        relations = [sharing(each.outcome, each.inputs) for each in (theirs, ours)]
        if relations[0] != relations[1]:
            return f"sharing {relations[0]} != {relations[1]}"
        if self.op.name in UNINITIALISED or (self.is_random and "cuda" in (DEVICE, self.device)):
            return found
        if self.op.name in signs.PLACES:
            ours.outcome = self.our_columns = signs.as_columns(self.op.name, ours.outcome)
            if ours.outcome is None:
                return "vectors are not orthonormal"
            theirs.outcome = signs.with_our_signs(self.op.name, theirs.outcome, ours.outcome)
        return self.in_choice(theirs, ours) or worst(
            [
                found,
                self.in_values(theirs.outcome, ours.outcome, lambda: self.in_float64().outcome),
                self.in_inputs(theirs, ours),
                self.in_gradients(theirs, ours),
            ]
        )

    @property
    def is_random(self):
        return self.op.name.startswith(RANDOM) or bool(self.case.kwargs.get("dropout_p"))

    @property
    def coarse(self):
        return (*NARROW, torch.float32) if self.op.name in CANCELS_IN_FLOAT32 else NARROW

    def run(self, library, args, kwargs):
        in_place = self.case.group == "in place"
        function = getattr(library.Tensor, f"{self.op.name}_") if in_place else find(library, self.op)
        given = (args[0].clone(), *args[1:]) if in_place or self.op.name == "zero_" else args
        if self.is_random:
            (seed_pytorch if library is torch else library.manual_seed)(1)
        with library.device(DEVICE if library is torch else self.device):
            outcome = attempt(lambda: function(*given, **kwargs))
        return Run(given, kwargs, tracked((args, kwargs)), outcome)

    def in_float64(self):
        exact = self.run(torch, *widened((self.case.args, self.case.kwargs), {}, self.coarse))
        if self.our_columns:
            exact.outcome = signs.with_our_signs(self.op.name, exact.outcome, self.our_columns)
        return exact

    def in_choice(self, theirs, ours):
        if not ties.chose_otherwise(self.op.name, theirs.kwargs, theirs.outcome, ours.outcome):
            return None
        self.judged_by.add(BY_TIES)
        found, theirs.outcome = ties.with_our_choice(
            self.op.name, theirs.args, theirs.kwargs, theirs.outcome, ours.outcome
        )
        return found

    def in_values(self, theirs, ours, exactly, precision=None):
        """A narrow float that is not near PyTorch's may be the better rounded. `exactly()` decides."""
        pairs = list(zip(tensors_in(theirs), tensors_in(ours), strict=True))
        found = worst(different_values(*pair, precision) for pair in pairs)
        if not found or self.is_random or not any(each.dtype in self.coarse for each in tensors_in(theirs)):
            return found
        self.judged_by.add(BY_FLOAT64)
        exact = tensors_in(exactly())
        if len(exact) != len(pairs):
            return found
        return worst(
            different_values(*pair, precision, each) for pair, each in zip(pairs, exact, strict=True)
        )

    def in_inputs(self, theirs, ours):
        """In place, the first input is the outcome, which has been judged."""
        pairs = zip(theirs.inputs, ours.inputs, strict=True)
        found = worst(different_values(*pair) for pair in pairs if pair[0] is not theirs.outcome)
        return found and f"input {found}"

    def in_gradients(self, theirs, ours):
        outputs = tracked(theirs.outcome)
        if not outputs or not theirs.leaves:
            return None
        generator = torch.Generator().manual_seed(0)
        weights = [torch.randn(each.shape, generator=generator).to(each) for each in outputs]
        expected = gradients(torch, theirs, weights)
        ours = gradients(tensorlab, ours, carried(weights, {}, self.device))
        found = difference(expected, ours, values=False, strides=False) or self.in_values(
            expected,
            ours,
            lambda: gradients(torch, self.in_float64(), widened(weights, {}, self.coarse)),
            precision=name_of(outputs[0].dtype),
        )
        return found and f"gradient {found}"


def tracked(value):
    return [each for each in tensors_in(value) if each.requires_grad]


def gradients(library, run, weights):
    return attempt(
        lambda: library.autograd.grad(tracked(run.outcome), run.leaves, weights, allow_unused=True)
    )


def widened(value, twins, coarse):
    """The same numbers, with float64 in place of each `coarse` float."""
    if isinstance(value, torch.Tensor) and value.dtype in coarse:
        return twins.setdefault(id(value), value.detach().double().requires_grad_(value.requires_grad))
    if isinstance(value, dict):
        return {key: widened(each, twins, coarse) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return type(value)(widened(each, twins, coarse) for each in value)
    return torch.float64 if isinstance(value, torch.dtype) and value in coarse else value


def run(ops, device=DEVICE, share=1):
    """A tally for each group of cases, or for a seeded share of them."""
    lots = random.Random(0)
    tallies = {group: Tally() for group in GROUPS}
    for op in ops:
        for case in (each for each in cases(op) if lots.random() < share):
            tally, comparison = tallies[case.group], Comparison(op, case, device)
            try:
                found = comparison.difference()
            except LeftOut as reason:
                tally.left_out[str(reason)] += 1
                continue
            tally.count(title(op) + "_" * (case.group == "in place"), found, case.dtype, case)
            tally.judged_by.update(() if found else comparison.judged_by)
    return tallies


def complaints_about(op, device, share=1):
    with tensorlab.device(device):
        tallies = run([op], device, share)
    # Beside a real GPU, PyTorch is another build, whose refusals and layouts are not the reference's.
    groups = ("samples", "in place") if REAL_GPU else GROUPS
    differences = [each for group in groups for each in tallies[group].differences]
    return complaints(differences, known.OPERATIONS, device, subjects=(title(op), f"{title(op)}_"))
