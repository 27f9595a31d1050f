"""No argument crashes, reads outside a storage, or lets NumPy's errors and warnings through."""

import inspect
import random
import traceback
import warnings

import pytest

import tensorlab as torch
from tensorlab.core.shapes import span

OPERATIONS = sorted(
    name
    for name, value in vars(torch.Tensor).items()
    if hasattr(value, "__wrapped__") and name not in ("cuda", "__new__")
)
NUMBERS = [0, 1, -1, 2, 3, -3, 7, 2**50, -(2**62), 2**63, 2**70, 0.5, float("nan"), True]
SIZES = [0, 1, -1, 2, 3, 6, -7, 2**61, 2**70]


def tensor(chooser):
    shape = chooser.choice([(), (0,), (3,), (2, 3), (3, 3), (1, 3), (2, 0), (2, 1, 3)])
    values = torch.arange(torch.Size(shape).numel()).view(shape) - chooser.choice([0, 0, 2])
    return values.to(
        chooser.choice(
            [torch.float32, torch.float32, torch.int64, torch.int64, torch.bool, torch.bfloat16, torch.uint8]
        )
    )


def argument(chooser, annotation):
    if "Tensor" in annotation and chooser.random() < 0.8:
        return [tensor(chooser)] if "Sequence[Tensor" in annotation else tensor(chooser)
    if ("Sequence" in annotation or "Dims" in annotation or annotation == "Any") and chooser.random() < 0.7:
        return tuple(chooser.choices(SIZES, k=chooser.randint(0, 3)))
    return chooser.choice([True, False] if annotation == "bool" else NUMBERS)


def raised_by_us(error):
    """The last frame is a `raise` statement of the library's, not a line that tripped."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return last.line.startswith("raise") and "numpy" not in last.filename


@pytest.mark.parametrize("name", OPERATIONS)
def test_any_arguments_give_a_sound_tensor_or_our_own_error(name):
    chooser, method = random.Random(name), getattr(torch.Tensor, name)
    parameters = [
        each
        for each in list(inspect.signature(method).parameters.values())[1:]
        if each.kind is not each.KEYWORD_ONLY
    ]
    for _ in range(60):
        used = [each for each in parameters if each.default is each.empty or chooser.random() < 0.5]
        args = [
            tensor(chooser),
            *[argument(chooser, str(each.annotation)) for each in parameters[: len(used)]],
        ]
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            warnings.simplefilter("ignore", UserWarning)
            try:
                result = method(*args)
            except Exception as error:
                assert raised_by_us(error) and not isinstance(error, Warning | AttributeError), (args, error)
                continue
        for each in result if isinstance(result, tuple) else [result]:
            if isinstance(each, torch.Tensor) and not each.is_sparse and each.numel():
                reach = each.storage_offset() + span(each.shape, each.stride())
                assert reach * each.element_size() <= each.untyped_storage().nbytes()
                assert each._array.shape == each.shape
