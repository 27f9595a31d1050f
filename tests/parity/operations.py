"""PyTorch's own samples and error inputs for each operation that tensorlab offers, run on both libraries."""

import random
from functools import cache, reduce

import torch

import tensorlab
from tests.parity.bridge import (
    DEVICE,
    DTYPES,
    NO_MEMORY,
    LeftOut,
    Tally,
    attempt,
    carried,
    difference,
    name_of,
    sharing,
    tensors_in,
)

MOST_ELEMENTS = 2**20
IN_PLACE_ONLY = ("cauchy", "exponential", "geometric", "log_normal", "uniform")
AS_METHODS = ("where", "float", "double", "half", "bfloat16", "bool", "short", "int", "long")
UNINITIALISED = ("empty", "empty_like", "resize_")
RANDOM = ("rand", "bernoulli", "multinomial", "normal", "nn.functional.dropout", *IN_PLACE_ONLY)
# Some builds of PyTorch draw these from MKL, so only their form can be compared.
BUILD_DEPENDENT = ("exponential", "multinomial", "nn.functional.dropout")


def find(library, op):
    """The operation in this library, as a function of a sample's arguments. None if it lacks it."""
    name = op.name + "_" * (op.name in IN_PLACE_ONLY or op.variant_test_name == "in_place")
    if name in ("T", "mT"):
        return lambda x: getattr(x, name)
    if name == "einsum":
        return lambda tensors, equation: library.einsum(equation, tensors)
    if name == "nn.functional.embedding":
        return lambda weight, index, **options: library.nn.functional.embedding(index, weight, **options)
    if name.startswith("__") or name in AS_METHODS or not hasattr(tensorlab, name.split(".")[0]):
        return getattr(library.Tensor, name) if name in dir(tensorlab.Tensor) else None
    return reduce(lambda owner, part: getattr(owner, part, None), name.split("."), library)


@cache
def offered():
    from torch.testing._internal.common_methods_invocations import op_db

    return [op for op in op_db if callable(find(tensorlab, op))]


def title(op):
    return f"{op.name}.{op.variant_test_name}".rstrip(".")


def describe(value):
    if isinstance(value, torch.Tensor):
        return f"{name_of(value.dtype)}{list(value.shape)}"
    if isinstance(value, dict):
        return ", ".join(f"{key}={describe(each)}" for key, each in value.items())
    return f"({', '.join(map(describe, value))})" if isinstance(value, tuple | list) else repr(value)


def compare(op, sample, device, in_place=False):
    theirs = ((sample.input, *sample.args), sample.kwargs)
    if any(each.numel() > MOST_ELEMENTS for each in tensors_in(theirs)):
        raise LeftOut(f"more than {MOST_ELEMENTS} elements")
    if "meta" in describe(theirs):
        raise LeftOut(NO_MEMORY)
    ours = carried(theirs, {}, device)
    leaves = [[each for each in tensors_in(call) if each.requires_grad] for call in (theirs, ours)]
    outcomes, relations = [], []
    for library, (args, kwargs) in ((torch, theirs), (tensorlab, ours)):
        function = getattr(library.Tensor, f"{op.name}_") if in_place else find(library, op)
        if in_place or op.name == "zero_":
            args = (args[0].clone(), *args[1:])
        library.manual_seed(1)
        with library.device(DEVICE if library is torch else device):
            outcomes.append(attempt(lambda: function(*args, **kwargs)))  # noqa: B023
        relations.append(sharing(outcomes[-1], (args, kwargs)))
    random_here = op.name in BUILD_DEPENDENT or (op.name.startswith(RANDOM) and device == "cuda")
    comparable = op.name not in UNINITIALISED and not random_here
    found = difference(*outcomes, values=comparable)
    if found or isinstance(outcomes[0], Exception):
        return found
    if relations[0] != relations[1]:
        return f"sharing {relations[0]} != {relations[1]}"
    return compare_gradients(outcomes, leaves, device) if comparable else None


def compare_gradients(outcomes, leaves, device):
    outputs = [[each for each in tensors_in(outcome) if each.requires_grad] for outcome in outcomes]
    if not outputs[0] or not leaves[0]:
        return None
    weights = [(torch.rand(each.shape) + 0.5).to(each) for each in outputs[0]]
    theirs = attempt(lambda: torch.autograd.grad(outputs[0], leaves[0], weights, allow_unused=True))
    ours = attempt(
        lambda: tensorlab.autograd.grad(
            outputs[1], leaves[1], carried(weights, {}, device), allow_unused=True
        )
    )
    found = difference(theirs, ours, strides=False, precision=name_of(outputs[0][0].dtype))
    return found and f"gradient {found}"


def samples_of(op, dtype):
    torch.manual_seed(0)
    random.seed(0)
    tracked = (
        op.supports_autograd and dtype in op.supported_backward_dtypes(DEVICE) and dtype.is_floating_point
    )
    samples = attempt(lambda: list(op.sample_inputs(DEVICE, dtype, requires_grad=tracked)))
    if isinstance(samples, Exception) and dtype in op.supported_dtypes(DEVICE):
        raise samples
    return [] if isinstance(samples, Exception) else samples


def cases(op, dtypes):
    """Each case with its group: a sample, its in-place form, an error input, or a refused dtype."""
    for dtype in dtypes:
        supported = dtype in op.supported_dtypes(DEVICE)
        for sample in samples_of(op, dtype):
            yield "samples" if supported else "refused dtypes", sample, False
            if (
                supported
                and op.inplace_variant
                and f"{op.name}_" in dir(tensorlab.Tensor)
                and op.name not in (*IN_PLACE_ONLY, "normal")
                and isinstance(sample.input, torch.Tensor)
            ):
                yield "in place", sample, True
    for error in op.error_inputs(DEVICE) if op.error_inputs_func else ():
        yield "error inputs", error.sample_input, False


def run(ops=None, share=1.0, device=DEVICE):
    """A tally for each group, from a seeded share of the cases."""
    tallies = {group: Tally() for group in ("samples", "in place", "error inputs", "refused dtypes")}
    for op in offered() if ops is None else ops:
        chooser = random.Random(title(op))
        dtypes = DTYPES if share == 1 else [torch.float32, *chooser.sample(DTYPES, 2)]
        for group, sample, in_place in cases(op, dtypes):
            if chooser.random() < share:
                case = (
                    f"{title(op)}{'_' * in_place} {describe((sample.input, *sample.args))} "
                    f"{describe(sample.kwargs)}"
                )
                try:
                    tallies[group].count(case, compare(op, sample, device, in_place))
                except LeftOut as reason:
                    tallies[group].left_out[str(reason)] += 1
    return tallies
