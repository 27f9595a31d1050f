"""PyTorch's own samples for modules (its ModuleInfo entries): built from one seed, run, and saved."""

import pytest
import torch
from torch.testing._internal.common_modules import module_db

import tensorlab
from tests.parity.bridge import DEVICE, LeftOut, attempt, carried, seed_pytorch, tensors_in
from tests.parity.comparing import difference, worst
from tests.parity.samples import describe

OFFERED = [info for info in module_db if info.module_cls.__name__ in tensorlab.nn.__all__]
NOT_OFFERED = ("max_norm", "scale_grad_by_freq", "sparse")  # Options of Embedding.


def outcome(library, name, made_with, called_with, training):
    """All that can be seen of one use: the text, the result, the gradients and the state afterwards."""
    (seed_pytorch if library is torch else library.manual_seed)(3)
    module = getattr(library.nn, name)(*made_with[0], **made_with[1]).double().train(training)
    printed, result = repr(module), module(*called_with[0], **called_with[1])
    leaves = [each for each in [*tensors_in(called_with), *module.parameters()] if each.requires_grad]
    outputs = [each for each in tensors_in(result) if each.requires_grad]
    weights = [library.arange(each.numel()).double().cos().view(each.shape) for each in outputs]
    gradients = library.autograd.grad(outputs, leaves, weights, allow_unused=True) if outputs else ()
    state = module.state_dict()
    return [printed, repr(module), list(state)], result, [*gradients, *state.values()]


def sample_difference(name, sample, training):
    calls = [(each.args, each.kwargs) for each in (sample.constructor_input, sample.forward_input)]
    our_calls = carried(calls, {})
    theirs = attempt(lambda: outcome(torch, name, *calls, training))
    ours = attempt(lambda: outcome(tensorlab, name, *our_calls, training))
    if isinstance(theirs, Exception) or isinstance(ours, Exception):
        return difference(theirs, ours)
    return worst([difference(theirs[:2], ours[:2]), difference(theirs[2], ours[2], strides=False)])


@pytest.fixture
def in_float64():
    for library in (torch, tensorlab):
        library.set_default_dtype(library.float64)
    yield
    torch.set_default_dtype(torch.float32)


@pytest.mark.skipif(DEVICE != "cpu", reason="first weights are drawn on the CPU, where seeds agree")
@pytest.mark.parametrize("info", OFFERED, ids=lambda info: info.module_cls.__name__)
def test_a_module_agrees_on_every_sample(info, in_float64):
    found, agreed = [], 0
    for training in (True, False):
        seed_pytorch(0)
        for sample in info.module_inputs_func(info, "cpu", torch.float64, True, training):
            if any(name in sample.constructor_input.kwargs for name in NOT_OFFERED):
                continue
            try:
                differs = sample_difference(info.module_cls.__name__, sample, training)
            except LeftOut:
                continue
            agreed += not differs
            made, called = sample.constructor_input, sample.forward_input
            found += [f"{describe([made.args, made.kwargs, called.args, called.kwargs])}: {differs}"] * bool(
                differs
            )
    assert found == []
    assert agreed
