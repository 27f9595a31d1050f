"""Each error names its operands or its rule, and the fix that it suggests really works."""

import re

import numpy as np
import pytest

import tensorlab as torch

# What is set up, the mistake, the error, a fix that the message must contain, and that fix in use (as {}).
CASES = [
    ("a, b = ones(4, 3), ones(4)", "a + b", RuntimeError, "b.unsqueeze(1)", "a + {}"),
    ("a, b = ones(3), ones(2, 3, 4, 5)", "a * b", RuntimeError, "a.unsqueeze(1).unsqueeze(2)", "{} * b"),
    ("a, b = ones(4, 3), ones(3, 4)", "a - b", RuntimeError, "b.t()", "a - {}"),
    ("a, b = ones(4), ones(3)", "a + b", RuntimeError, "a.unsqueeze(1)", "{} + b"),
    ("a, b = ones(4, 3), ones(5, 3)", "a @ b", RuntimeError, "a @ b.t()", "{}"),
    ("a, b = ones(3, 4), ones(3, 5)", "a @ b", RuntimeError, "a.t() @ b", "{}"),
    ("a, b = ones(2, 4, 3), ones(2, 5, 3)", "a @ b", RuntimeError, "a @ b.mT", "{}"),
    ("a, b = ones(2, 2), ones(2, 2).double()", "a @ b", RuntimeError, "a.to(b.dtype) @ b", "{}"),
    ("x = ones(4, 3)", "x.view(2, 5)", RuntimeError, "x.reshape(2, -1)", "{}"),
    ("x = ones(4, 3).t()", "x.view(-1)", RuntimeError, "x.reshape(12)", "{}"),
    ("x = ones(2, 3, 4)", "x.t()", RuntimeError, "x.transpose(-2, -1)", "{}"),
    ("a, b = ones(4, 4), ones(4, 3)", "torch.cat([a, b])", RuntimeError, "dim=1", "torch.cat([a, b], {})"),
    ("a, b = ones(4, 3), ones(3)", "torch.cat([a, b])", RuntimeError, "b.unsqueeze(0)", "torch.cat([a, {}])"),
    (
        "a, b = ones(3), ones(3, 2)",
        "torch.cat([a, b], 1)",
        IndexError,
        "a.unsqueeze(1)",
        "torch.cat([{}, b], 1)",
    ),
    ("mean = ones(2).long()", "torch.normal(mean)", NotImplementedError, "mean.float()", "torch.normal({})"),
    (
        "weights = ones(2).long()",
        "weights.multinomial(1)",
        RuntimeError,
        "weights.float()",
        "{}.multinomial(1)",
    ),
    ("a, b = ones(2), ones(2)", "torch.cat(a, b)", TypeError, "torch.cat([a, b])", "{}"),
    (
        "tensors = [ones(2, 3), ones(2, 4)]",
        "torch.stack(tensors)",
        RuntimeError,
        "torch.cat(tensors, dim=1)",
        "{}",
    ),
    ("tensors = [ones(()), ones(())]", "torch.cat(tensors)", RuntimeError, "torch.stack(tensors)", "{}"),
    ("x = ones(2, 3)", "x.sum(2)", IndexError, "dim=1", "x.sum({})"),
    ("x = ones(2, 3)", "x[0, 3]", IndexError, "is 2", "x[0, 2 if 2 {} else 9]"),
    ("x, i = ones(4), 4 / 2", "x[i]", IndexError, "x[int(i)]", "{}"),
    ("x, index = ones(4), ones(2)", "x[index]", IndexError, "index.long()", "x[{}]"),
    ("x = ones(2, 3)", "x[:, ::-1]", ValueError, "x.flip(1)", "{}"),
    (
        "x, index = ones(2, 3), ones(2).long()",
        "x.gather(1, index)",
        RuntimeError,
        "index.unsqueeze(1)",
        "x.gather(1, {})",
    ),
    (
        "x, index = ones(2, 3), ones(2, 1)",
        "x.gather(1, index)",
        RuntimeError,
        "index.long()",
        "x.gather(1, {})",
    ),
    ("x = ones(2).long()", "x.mean()", RuntimeError, "x.float().mean()", "{}"),
    ("a, b = ones(2).long(), 2", "a /= b", RuntimeError, "a = a / b", "{}"),
    ("a, b = ones(3), ones(2, 1)", "a += b", RuntimeError, "a = a + b", "{}"),
    ("x = ones(1).expand(3)", "x.add_(1)", RuntimeError, "x.clone()", "{}.add_(1)"),
    ("x = ones(2)", "x.item()", RuntimeError, "x.tolist()", "{}"),
    ("x = ones(2) > 0", "if x: pass", RuntimeError, "x.any()", "if {}: pass"),
    ("mask = ones(2) > 0", "1 - mask", RuntimeError, "~mask", "{}"),
    (
        "rows, longest = [[1, 2], [3]], 2",
        "torch.tensor(rows)",
        ValueError,
        "row + [0] * (longest - len(row))",
        "torch.tensor([{} for row in rows])",
    ),
    ("x = leaf(2)", "x.numpy()", RuntimeError, "x.detach().numpy()", "{}"),
    ("x = ones(2).cuda()", "x.numpy()", TypeError, "x.cpu().numpy()", "{}"),
    ("a, b = ones(2).cuda(), ones(2)", "a + b", RuntimeError, "b.to(a.device)", "a + {}"),
    ("y = leaf(2) * 2", "y.backward()", RuntimeError, "y.sum().backward()", "{}"),
    ("x = ones(2)", "x.sum().backward()", RuntimeError, "x.requires_grad_()", "{}.sum().backward()"),
    (
        "loss = leaf(1).exp()",
        "loss.backward(); loss.backward()",
        RuntimeError,
        "loss.backward(retain_graph=True)",
        "{}; loss.backward()",
    ),
    ("x = leaf(2)", "x -= 1", RuntimeError, "with torch.no_grad():", "{} x -= 1"),
    ("y = leaf(1).exp()", "y += 1; y.backward()", RuntimeError, "y = y + 1", "{}; y.backward()"),
    (
        "y = leaf(1) * 2",
        "y.backward(); y.grad",
        UserWarning,
        "y.retain_grad()",
        "{}; y.backward(); y.grad.item()",
    ),
    ("input = [1.0, 2.0]", "torch.exp(input)", TypeError, "torch.tensor(input)", "torch.exp({})"),
    ("x = ones(2, 3)", "x - x.max(0)", TypeError, ".values", "x - x.max(0){}"),
    ("", "torch.cat(seq=[ones(1)])", TypeError, "tensors", "torch.cat({}=[ones(1)])"),
    ("", "torch.full((2,), full_value=1)", TypeError, "fill_value", "torch.full((2,), {}=1)"),
    ("", "torch.linspace(0, 1, step=3)", TypeError, "steps", "torch.linspace(0, 1, {}=3)"),
    ("", "ones(2).sum(0, keep_dim=True)", TypeError, "keepdim", "ones(2).sum(0, {}=True)"),
    ("", "torch.sigmod", AttributeError, "sigmoid", "torch.{}(ones(1))"),
]


# What is set up, the mistake, a fix that the message must contain, that fix in use, and what was meant.
MEANT = [
    ("x = T([1.0, 3.0])", "x ^ 2", "x ** 2", "{}", [1, 9]),
    ("x = T([1.0, 3.0])", "x > 0 & x < 2", "(x > 0) & (x < 2)", "{}", [True, False]),
    ("x = T([1.0, -3.0])", "x > 0 | x < 2", "(x > 0) | (x < 2)", "{}", [True, True]),
    ("x = T([1.0, -3.0])", "~x > 0", "~(x > 0)", "{}", [False, True]),
    ("a, b = T([1, 2]), T([0.5, 0.25])", "a @ b", "a.to(b.dtype) @ b", "{}", 1),
    ("a, b = T([0.5, 0.25]), T([1, 2])", "a @ b", "a @ b.to(a.dtype)", "{}", 1),
    ("a, b = T([1]), T([1.5])", "a.isclose(b)", "a.to(b.dtype)", "{}.isclose(b)", [False]),
    ("a, b = T([1]), 0.5", "a.add_(b)", "a = a + b", "{}; a", [1.5]),
    ("a, b = T([3]), 0.5", "a *= b", "a = a * b", "{}; a", [1.5]),
    ("a, b = T([3]), T([1, 2])", "a -= b", "a = a - b", "{}; a", [2, 1]),
    ("x = T([4])", "x.sqrt_()", "x = x.sqrt(", "{}); x", [2]),
    (
        "x, values = T([1]), T([0.5])",
        "x[[0]] = values",
        "x = x.to(values.dtype)",
        "{}; x[[0]] = values; x",
        [0.5],
    ),
    ("x, values = T([0.5]), T([1])", "x[[0]] = values", "values.to(x.dtype)", "x[[0]] = {}; x", [1]),
    (
        "x, i, src = T([1]), T([0]), T([0.5])",
        "x.scatter(0, i, src)",
        "x = x.to(src.dtype)",
        "{}; x.scatter(0, i, src)",
        [0.5],
    ),
    ("x, index = T([5, 6]), T([0.0, 1.0])", "x[index]", "index.bool()", "x[{}]", [6]),
    ("x = T([0.2, 0.7, 0.7])", "x.bincount()", "x.unique(return_counts=True)", "{}[1]", [1, 2]),
    ("x = T([1.0, 3.0])", "np.std(x)", "np.std(x.detach().cpu().numpy())", "{}", 1),
    ("x = leaf(2)", "np.mean(x)", "np.mean(x.detach().cpu().numpy())", "{}", 1),
    ("x, a = T([2]), np.array([3])", "a * x", "'numpy.ndarray' and 'Tensor'", "T(a) * x # {}", [6]),
    ("array = np.array([1.5, True], object)", "T(array)", 'array.astype("float64")', "T({})", [1.5, 1]),
    ("x = ones(2, 3)", "x.shape(0)", "x.shape[0]", "T({})", 2),
    ("x = T([[1, 5]])", "x.max(1) + 1", ".values", "x.max(1){} + 1", [6]),
    ("x = T([[1, 5]])", "1 - x.max(1)", ".values", "1 - x.max(1){}", [-4]),
    ("x = T([1, 5])", "x.max(0).item()", ".values", "x.max(0){}", 5),
    (
        "data = [1]",
        "torch.Tensor(data, requires_grad=True)",
        "torch.tensor(data, dtype=torch.float32, requires_grad=True)",
        "{}",
        [1],
    ),
    ("x = torch.inference_mode()(ones)(1)", "leaf(1) * x", "x.clone()", "leaf(1) * {}", [1]),
]


def run(*code):
    names = {"torch": torch, "np": np, "T": torch.tensor, "ones": torch.ones}
    names["leaf"] = lambda n: torch.ones(n, requires_grad=True)
    exec("\n".join(code), names)
    return names


@pytest.mark.parametrize(
    ("setup", "mistake", "fix", "mended", "meant"), MEANT, ids=[case[1] for case in MEANT]
)
def test_the_suggested_fix_gives_what_was_meant(setup, mistake, fix, mended, meant):
    with pytest.raises(Exception, match=re.escape(fix)):
        run(setup, mistake)
    *steps, last = mended.format(fix).split("; ")
    assert run(setup, *steps, f"result = {last}")["result"].tolist() == meant


@pytest.mark.parametrize(
    "code", ["x.sum(2)", "torch.softmax(x, -3)", "x.size(2)", "x.nanmean(2)", "x.unsqueeze(3)"]
)
def test_a_dim_that_does_not_exist_shows_the_shape_once(code):
    with pytest.raises(IndexError) as raised:
        run("x = ones(4, 3)", code)
    assert str(raised.value).count("shape  [4, 3]") == 1


@pytest.mark.filterwarnings("error::UserWarning", "ignore::SyntaxWarning")
@pytest.mark.parametrize(
    ("setup", "mistake", "error", "fix", "mended"), CASES, ids=[case[1] for case in CASES]
)
def test_the_suggested_fix_works(setup, mistake, error, fix, mended, cuda):
    with pytest.raises(error, match=re.escape(fix)):
        run(setup, mistake)
    run(setup, mended.format(fix))


def test_a_failed_broadcast_marks_the_pair_that_clashes():
    with pytest.raises(RuntimeError) as raised:
        torch.ones(4, 32, 14) + torch.ones(5, 14)
    assert str(raised.value).splitlines()[:5] == [
        "The size of tensor a (32) must match the size of tensor b (5) at non-singleton dimension 1",
        "",
        "    a  [4, 32, 14]",
        "    b     [ 5, 14]",
        "            ^  32 and 5 differ, and neither is 1",
    ]


def test_clashing_batches_of_a_matmul_show_the_whole_shapes():
    with pytest.raises(RuntimeError, match=r"(?s)\[4, 3, 2, 5\].*\[4, 5, 6\].*batch.*3 and 4 differ"):
        torch.ones(4, 3, 2, 5) @ torch.ones(4, 5, 6)


def test_a_changed_saved_tensor_names_the_operation_that_saved_it():
    hidden = torch.ones(2, requires_grad=True) + 1
    loss = hidden.sin().sum()
    hidden.zero_()
    with pytest.raises(RuntimeError, match="SinBackward0 saved an input"):
        loss.backward()


def test_einsum_names_the_letter_whose_sizes_clash():
    with pytest.raises(RuntimeError, match="c has size 3 in one operand, but 4 in another"):
        torch.einsum("sc,ic->si", torch.ones(2, 3), torch.ones(3, 4))
