"""What differs on a GPU. These run on the stand-in, unless TENSORLAB_TEST_DEVICE=cuda."""

import io
import types

import numpy as np
import pytest

import tensorlab as torch
from benchmarks import gpu as benchmark
from tests.backends.gpu_switch import cupy_replaced


def test_printing_names_the_device(cuda):
    assert (
        repr(torch.ones(2, dtype=torch.int32, device=cuda))
        == "tensor([1, 1], device='cuda:0', dtype=torch.int32)"
    )
    assert (
        repr(torch.ones(1, requires_grad=True).cuda())
        == "tensor([1.], device='cuda:0', grad_fn=<ToCopyBackward0>)"
    )


def test_types_and_numbers_name_the_gpu(cuda):
    x = torch.cuda.FloatTensor([1])
    assert (x.type(), x.get_device(), x.device) == ("torch.cuda.FloatTensor", 0, torch.device(0))
    assert isinstance(x, torch.cuda.FloatTensor) and not isinstance(x, torch.FloatTensor)
    assert x.cuda() is x and torch.ones(2).pin_memory().is_pinned()


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("g + c", RuntimeError),
        ("g[0] + c", RuntimeError),
        ("c.add_(g)", RuntimeError),
        ("torch.cat([g, c])", RuntimeError),
        ("g @ c", RuntimeError),
        ("c[g.long()]", RuntimeError),
        ("g.gather(0, c.long())", RuntimeError),
        ("g.where(c > 0, g)", RuntimeError),
        ("g.equal(c)", RuntimeError),
        ("g[c > 0] = c", RuntimeError),
        ("g.gather(0, g.long() * 2)", RuntimeError),
        ("g.scatter(0, -g.long(), 1)", RuntimeError),
        ("g[:1].expand(3).add_(1)", RuntimeError),
        ("g.long() ** -1", RuntimeError),
        ("torch.rand(2, device='cuda', generator=torch.Generator())", RuntimeError),
        ("g[[2]]", IndexError),
        ("g[g.long() * -3]", IndexError),
        ("g[[5]] = 0", IndexError),
        ("g.take(g.long() * 2)", IndexError),
        ("g.index_select(0, g.long() * 2)", IndexError),
        ("g.numpy()", TypeError),
        ("g.to('cuda:99')", torch.AcceleratorError),
        ("g.long() @ g.long()", NotImplementedError),
    ],
)
def test_what_cupy_would_let_through_is_refused(cuda, code, error):
    with pytest.raises(error) as raised:
        exec(code, {"torch": torch, "g": torch.ones(2, device=cuda), "c": torch.ones(2)})
    assert type(raised.value) is error


@pytest.mark.parametrize(
    "code", ["g + c[0]", "c[0] * g", "g[c.long()] * 1", "g[c > 0]", "g.copy_(c)", "g.fill_(c[0])"]
)
def test_numbers_and_indices_may_come_from_the_cpu(cuda, code):
    assert eval(code, {"g": torch.ones(2, device=cuda), "c": torch.ones(2)}).is_cuda


def test_cupys_traps_give_pytorchs_values(device):
    assert (torch.tensor([1e10]) % 1.7).item() == pytest.approx(float(np.float32(1e10) % np.float32(1.7)))
    assert torch.ones(1000, dtype=torch.bfloat16).sum().item() == 1000
    assert (torch.tensor([2, 1, -1]) ** torch.tensor(-1)).tolist() == [0, 1, -1]
    for dtype in (torch.int8, torch.uint8, torch.bool, torch.bfloat16):
        ones = torch.ones(2, dtype=dtype)
        assert (ones * 0).to(dtype).index_add(0, torch.tensor([1, 1]), ones).tolist() == [
            0,
            True if dtype is torch.bool else 2,
        ]


AS_ON_THE_CPU = [
    "T([1.0, 7.0, -1.0, 0.0, -0.0, inf, 0.05]) // 0.1",
    "T([[1.0], [-1.0], [0.0], [6.0]]).div(T([0.1, -0.1, 0.0, inf, -inf, -3.0]), rounding_mode='floor')",
    "1.0 // T([0.1], dtype=torch.float64)",
    "T([[2**62 + 1], [-(2**62) - 1], [20]]) % T([10, -10])",
    "T([[2**62 + 1], [-(2**62) - 1], [20]]).fmod(T([10, -10]))",
    "T([2**62 + 1, -(2**62) - 1]).div(10, rounding_mode='trunc')",
    "T([200, 7], dtype=torch.uint8) % 9",
    "T([[True, False], [False, True], [True, False]]).unique(dim=0)",
    "T([[100], [-100], [0]], dtype=torch.int8).unique(dim=0)",
    "T([[inf, 2.0], [inf, 1.0], [inf, 2.0]]).unique(dim=0)",
    "torch.cat(T([[3, 1, 3], [0, 2, 0]]).unique(dim=1, return_inverse=True, return_counts=True)[1:])",
    "torch.full((2,), -0.0)",
    "T(-0.0)",
    "T([-0.0])",
    "torch.ones(2).copy_(T(-0.0, device='cpu'))",
    "torch.ones(2).masked_fill(T([True, False]), -0.0)",
    "torch.ones(2, dtype=torch.float16).fill_(-0.0)",
    "T([[1, -2], [3, 4]]).t().scatter_add_(1, T([[0, 0], [1, 1]]), T([[-5, 2**62], [-7, -(2**62)]]))",
    "T([2.35, -2.35]).round(decimals=1)",
    "T([250.0, 351.0]).round(decimals=-2)",
]


@pytest.mark.parametrize("code", AS_ON_THE_CPU)
def test_where_cupy_differs_from_numpy_the_gpu_gives_the_cpus_value(code, cuda):
    names = {"torch": torch, "T": torch.tensor, "inf": torch.inf}
    with torch.device(cuda):
        found = eval(code, names)
    assert found.is_cuda and repr(found.tolist()) == repr(eval(code, names).tolist())


def test_gradients_cross_back_to_the_cpu(cuda):
    x = torch.ones(2, requires_grad=True)
    (x.cuda() * x[0]).sum().backward()
    assert repr(x.grad) == "tensor([3., 1.])"


def test_running_out_of_memory_leaves_the_library_usable(cuda):
    with pytest.raises(torch.OutOfMemoryError):
        torch.empty(2**42, device=cuda)
    before = torch.cuda.memory_allocated()
    x = torch.ones(1024, device=cuda)
    assert torch.cuda.max_memory_allocated() >= torch.cuda.memory_allocated() >= before + x.nbytes


def test_bookmark_replays_the_gpus_numbers_and_leaves_the_cpus_alone(cuda):
    torch.rand(3, device=cuda)
    bookmark = torch.cuda.get_rng_state()
    assert (bookmark.dtype, bookmark.device.type) == (torch.uint8, "cpu")
    first = torch.rand(5, device=cuda)
    torch.manual_seed(9)
    on_cpu = torch.get_rng_state()
    torch.cuda.set_rng_state(bookmark, 0)
    assert torch.equal(torch.rand(5, device=cuda), first)
    assert torch.equal(torch.get_rng_state(), on_cpu)
    with pytest.raises(RuntimeError, match="wrong size"):
        torch.cuda.set_rng_state(on_cpu)


def test_seeds_repeat_and_samplers_have_their_moments(cuda):
    draws = []
    for _ in range(2):
        torch.manual_seed(5)
        draws.append(
            torch.stack(
                [
                    torch.rand(9999, device=cuda),
                    torch.randn(9999, device=cuda),
                    torch.randint(3, 8, (9999,), device=cuda),
                ]
            )
        )
    assert draws[0].equal(draws[1])
    assert draws[0].mean(1).tolist() == pytest.approx([0.5, 0, 5], abs=0.06)
    assert sorted(torch.randperm(50, device=cuda).tolist()) == list(range(50))


def test_a_gpu_file_returns_to_the_gpu_or_says_how_to_load_it_without_one(cuda):
    file = io.BytesIO()
    torch.save(torch.ones(2, device=cuda), file)
    for map_location in (
        None,
        "cuda",
        {"cuda:1": "cpu"},
        lambda storage, location: storage.cuda(),
        lambda storage, location: None,
    ):
        assert torch.load(io.BytesIO(file.getvalue()), map_location).is_cuda
    with cupy_replaced({"cupy": None}), pytest.raises(RuntimeError, match="map_location='cpu'"):
        torch.load(io.BytesIO(file.getvalue()))


def no_driver(*args):
    raise RuntimeError("cudaErrorInsufficientDriver")


@pytest.mark.parametrize(
    ("cupy", "reason"),
    [
        (None, "is not installed"),
        (types.SimpleNamespace(__version__="14.2.0", zeros=no_driver), "cudaErrorInsufficientDriver"),
        (types.SimpleNamespace(__version__="13.6.0"), r"13\.6\.0 is installed, and tensorlab needs 14\.0"),
    ],
)
def test_without_a_gpu_asking_for_one_says_why_and_how_to_fix_it(cupy, reason):
    with cupy_replaced({"cupy": cupy}):
        assert not torch.cuda.is_available()
        with pytest.raises(AssertionError, match=f"{reason}.*tensorlab doctor"):
            torch.ones(1).cuda()


def test_the_gpu_benchmark_runs_every_row(cuda, capsys):
    benchmark.compare([torch, torch], shrink=64, budget=0)
    assert "median of 27; geometric mean" in capsys.readouterr().out
