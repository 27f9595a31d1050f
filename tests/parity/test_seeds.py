import pytest
import torch

import tensorlab
from tests.parity.comparing import difference

DRAWS = [
    *(
        f"torch.{name}({count}, dtype=torch.{dtype})"
        for name in ("rand", "randn")
        for count in (1, 5, 16, 37)
        for dtype in ("float32", "float64", "float16", "bfloat16")
    ),
    "torch.randint(-3, 9, (7,))",
    "torch.randint(2**28, (3,))",
    "torch.randint(2**40, (3,))",
    "torch.randperm(23)",
    "torch.bernoulli(torch.linspace(0, 1, 20))",
    "torch.normal(torch.arange(20.0), torch.linspace(1, 2, 20))",
    "torch.normal(2.0, 3.0, (2, 3))",
    "torch.empty(3, 6).t().uniform_(-2, 5)",
    "torch.empty(3, 6).t().normal_()",
    "torch.empty(20).cauchy_(1, 2)",
    "torch.empty(20).geometric_(0.2)",
    "torch.empty(20).log_normal_()",
    "torch.empty(5).random_(), torch.empty(5).long().random_(), torch.empty(5).char().random_(7)",
    "torch.multinomial(torch.tensor([[1.0, 5, 2, 0], [3, 3, 3, 1]]), 9, True)",
    "torch.multinomial(torch.tensor([1.0, 5, 2, 7, 4]), 3)",
    "torch.multinomial(torch.tensor([1.0, 5, 2, 7, 4]), 1)",
    "torch.empty(20).exponential_(2)",
    "torch.empty(20).bernoulli_(0.3)",
    "torch.nn.Dropout(0.3)(torch.ones(20))",
    "torch.nn.Linear(7, 3).state_dict()['bias'], torch.nn.Embedding(7, 3).weight",
    "torch.rand(3, generator=torch.Generator()), torch.randn(3, generator=torch.Generator().manual_seed(4))",
]


@pytest.mark.parametrize("code", DRAWS)
def test_a_seed_gives_pytorchs_numbers_and_leaves_the_stream_at_the_same_place(code):
    for seed in (*range(18), -1, 2**40 + 5):
        drawn = []
        for library in (torch, tensorlab):
            library.manual_seed(seed)
            drawn.append([eval(code, {"torch": library}), library.randn(3), library.rand(2)])
        assert difference(*drawn) is None


def test_a_saved_state_carries_on_in_the_other_library():
    for first, second in ((torch, tensorlab), (tensorlab, torch)):
        first.manual_seed(3)
        first.randn(701), first.randn(1)
        second.set_rng_state(second.tensor(first.get_rng_state().numpy()))
        assert difference(torch.randn(5), tensorlab.randn(5)) is None
