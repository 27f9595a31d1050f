"""Each tuned path gives what the plain one gives, whatever the number of threads."""

import numpy as np
import pytest
import scipy.special

import tensorlab as torch
from tensorlab.backends.cpu import CpuBackend
from tensorlab.core.devices import CPU


def listed(expressions):
    return expressions.strip().replace("\n", "; ").split("; ")


EXACT = listed("""
x + y; x * x[0]; x.clamp(-1, 1); x.where(x > y, y); x.where(x > y, 0); x > 0; x.clone().mul_(y)
x.double(); x.mT.contiguous(); torch.cat([x, y], -1); torch.cat([x, y]); x.argmax(); x.max(-1); x.min(-1)
x.cumsum(-1); x.sort(-1); x.sort(0, True); x.topk(3, -1); x.topk(3, -1, False); x.gather(-1, y.argsort())
x.masked_select(y > 0); x.long().cumsum(-1); x[:3].argmax(0); x[:9].min(0); (x[:2] > 0).byte().argmax(0)
""")
ROUNDED = listed("""
x.sum(); x.sum(0); x.sum(-1); x.sum((0, -1)); x.sum(1); x[:, ::2].sum(0); x.norm(); x.norm(dim=0)
x.var(-1); x.var(); x.softmax(-1); x.erf(); x.exp(); x.double().sum(-1)
""")
SHAPES = {
    "square": (760, 776),
    "odd": (761, 779),
    "long rows": (9, 70001),
    "a few long rows": (3, 200003),
    "short rows": (120001, 5),
    "3-d": (33, 301, 60),
    "one row": (3, 1, 200000),
}


@pytest.fixture(scope="module", params=[*SHAPES, "transposed", "awkward values"])
def operands(request):
    stream, shape = np.random.default_rng(0), SHAPES.get(request.param, SHAPES["square"])
    x, y = (stream.standard_normal(shape, np.float32) for _ in "xy")
    if request.param == "awkward values":
        x = np.round(x, 1)
        x[::7] = -np.inf
        x[1::7, ::90], x[2::7, ::80], x[3::7, ::3] = np.nan, np.inf, -0.0
    x, y = (torch.from_numpy(each.T if request.param == "transposed" else each) for each in (x, y))
    return {"torch": torch, "x": x, "y": y}


def results(code, operands):
    found = eval(code, operands)
    return [each.numpy() for each in (found if isinstance(found, tuple) else [found])]


@pytest.mark.parametrize("code", EXACT + ROUNDED)
def test_tuned_equals_plain_on_any_number_of_threads(code, operands, monkeypatch):
    monkeypatch.setattr("tensorlab.backends.tuned.threads.pool.size", 3)
    tuned = results(code, operands)
    monkeypatch.setattr("tensorlab.backends.tuned.threads.pool.size", 1)
    alone = results(code, operands)
    monkeypatch.setattr(CPU, "_backend", CpuBackend())
    exact = code in EXACT
    plain = results(code, operands if exact else {"x": operands["x"].double()})
    for found, on_one_thread, expected in zip(tuned, alone, plain, strict=True):
        assert np.array_equal(found, on_one_thread, equal_nan=True)
        if exact:
            assert np.array_equal(found, expected, equal_nan=True)
        else:  # A sum's rounding grows with the size of its terms, not of its result.
            terms = operands["x"].numel() / found.size
            np.testing.assert_allclose(found, expected, rtol=2e-6, atol=1e-6 * terms**0.5 * ("sum" in code))


@pytest.mark.parametrize(
    "pick", [lambda x: x.sum(0), lambda x: x[:, :2].sum(0), lambda x: x.t().sum(1), lambda x: x.sum() / 3]
)
def test_a_long_float32_sum_does_not_drift(pick):
    np.testing.assert_allclose(pick(torch.full((10**6, 3), 0.1)).numpy(), 10**5, rtol=3e-6)


def test_float32_erf_is_accurate_everywhere():
    x = np.concatenate([np.linspace(-6, 6, 100_001), [1e-30, 1e30, np.inf, -np.inf, np.nan]]).astype(
        np.float32
    )
    np.testing.assert_allclose(
        torch.from_numpy(x).erf().numpy(), scipy.special.erf(x.astype(float)), rtol=4e-7
    )


PRODUCTS = {
    "tall": [(701, 300), (300, 130)],
    "wide": [(130, 300), (300, 701)],
    "one row": [(1, 4100), (4100, 4101)],
    "stack": [(7, 150, 140), (7, 140, 160)],
    "stack of one": [(1, 300, 260), (1, 260, 301)],
    "by a vector": [(4100, 4101), (4101,)],
}


@pytest.mark.parametrize("shapes", PRODUCTS.values(), ids=PRODUCTS)
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float32, np.int64])
def test_a_product_in_blocks_equals_the_whole(shapes, order, dtype, monkeypatch):
    monkeypatch.setattr("tensorlab.backends.tuned.threads.pool.size", 3)
    stream = np.random.default_rng(0)
    # Small whole numbers add up exactly, in any order.
    left, right = (stream.integers(-4, 5, shape, np.int8).astype(dtype, order) for shape in shapes)
    found = torch.from_numpy(left) @ torch.from_numpy(right)
    assert found.is_contiguous()
    np.testing.assert_array_equal(found.numpy(), left @ right, strict=True)
